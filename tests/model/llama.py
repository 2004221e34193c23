"""A real llama.cpp server on loopback."""

import re
import subprocess
import threading
from contextlib import contextmanager

from platformdirs import user_data_path

TOOLS = user_data_path("formalist") / "tools"


@contextmanager
def serving(model, *options):
    """Gives its origin. It has one slot, so that a request that is left running blocks the next."""
    command = [TOOLS / "llama/bin/llama-server", "--model", model, "--host", "127.0.0.1", "--port", "0"]
    command += ["--parallel", "1", "--ctx-size", "8192", "--threads", "1", *options]
    with subprocess.Popen(command, stderr=subprocess.STDOUT, stdout=subprocess.PIPE, text=True) as server:
        try:
            announced = (re.search(r"listening on (http://127\.0\.0\.1:\d+)", line) for line in server.stdout)
            address = next(filter(None, announced))[1]
            threading.Thread(target=server.stdout.read, daemon=True).start()
            yield address
        finally:
            server.kill()
