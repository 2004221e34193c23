import asyncio

import pytest

from formalist.reasoning.translation.agreement import all_of


async def test_a_failure_stops_the_rest_and_leaves_later_time_outs_alone():
    stopped = []

    async def fail():
        raise LookupError

    async def wait():
        try:
            await asyncio.Event().wait()
        finally:
            stopped.append(True)

    with pytest.raises(TimeoutError):
        async with asyncio.timeout(None) as limit:
            with pytest.raises(LookupError):
                await all_of([wait(), fail()])
            assert stopped
            limit.reschedule(0)
            await asyncio.Event().wait()
