"""Work in a child process that the system stops if it takes too much CPU time or memory."""

import multiprocessing
import resource
import traceback

import psutil

SECONDS, BYTES = 8, 2**30


def capped(work):
    """What the work returns. CPU time does not grow on a busy machine, as wall time would."""

    def run():
        resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))
        resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + BYTES,) * 2)
        try:
            sending.send((work(), None))
        except Exception:
            sending.send((None, traceback.format_exc(-5)))

    receiving, sending = multiprocessing.Pipe(duplex=False)
    child = multiprocessing.get_context("fork").Process(target=run)
    child.start()
    sending.close()
    try:
        result, failure = receiving.recv()
    except EOFError:
        result, failure = None, f"It was stopped at {SECONDS} s of CPU time."
    child.join()
    assert not failure, failure
    return result
