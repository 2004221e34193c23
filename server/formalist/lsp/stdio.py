"""The server's process. However it is asked to end, it stops its provers first."""

import asyncio
import logging
import os
import signal
import sys
import threading
from contextlib import aclosing, suppress
from typing import BinaryIO, NoReturn

from pygls.io_ import StdinAsyncReader, StdoutWriter, run_async

from formalist.lsp.server import create_server
from formalist.provers.registry import Provers


def serve() -> NoReturn:
    logging.basicConfig(format="%(levelname)s %(name)s: %(message)s")
    # It warns of each cancel that arrives after the answer.
    logging.getLogger("pygls").setLevel(logging.ERROR)
    status = asyncio.new_event_loop().run_until_complete(_run(*_claim_streams()))
    # A thread may still be blocked on standard input, and Python would wait for it.
    os._exit(status)


def _claim_streams() -> tuple[BinaryIO, BinaryIO]:
    """Keep the protocol's pipes from child processes and from any stray `print`."""
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(sys.stderr.fileno(), 1)
    return incoming, outgoing


async def _run(incoming: BinaryIO, outgoing: BinaryIO) -> int:
    async with aclosing(Provers()) as provers:
        server = create_server(provers)
        server.protocol.set_writer(StdoutWriter(outgoing))

        async def listen() -> int:
            try:
                await run_async(threading.Event(), StdinAsyncReader(incoming), server.protocol)
            except SystemExit as request:
                return int(request.code or 0)
            return 1

        listening = asyncio.create_task(listen())
        if sys.platform != "win32":
            for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
                asyncio.get_running_loop().add_signal_handler(number, listening.cancel)
        status = 1
        with suppress(asyncio.CancelledError):
            status = await listening
        return status
