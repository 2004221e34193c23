"""Each process here is in a group of its own, so only descent leads to it, as on Windows."""

import asyncio
import sys

import psutil

from formalist.provers.watchdog import Watchdog
from tests.provers.lean.test_session import gone

PARENT = """
import subprocess
child = subprocess.Popen(["sleep", "3600"], start_new_session=True, stdout=subprocess.DEVNULL)
print(child.pid, flush=True)
child.wait()
"""
OWNER = f"""
import asyncio, sys
from formalist.provers.watchdog import Watchdog

async def main():
    watchdog = Watchdog(await asyncio.create_subprocess_exec(sys.executable, "-c", {PARENT!r}))
    print(0, flush=True)
    await asyncio.Event().wait()

asyncio.run(main())
"""


def python(script):
    return asyncio.create_subprocess_exec(sys.executable, "-c", script, stdout=asyncio.subprocess.PIPE)


async def test_killing_reaches_a_grandchild():
    parent = await python(PARENT)
    watchdog, grandchild = Watchdog(parent), psutil.Process(int(await parent.stdout.readline()))
    await watchdog.kill()
    await gone([grandchild])


async def test_a_killed_owner_leaves_no_grandchild():
    owner = await python(OWNER)
    for _ in range(2):
        await owner.stdout.readline()
    descendants = psutil.Process(owner.pid).children(recursive=True)
    assert len(descendants) == 3
    owner.kill()
    await gone(descendants)
    await owner.wait()
