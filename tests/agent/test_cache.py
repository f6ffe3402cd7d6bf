import asyncio

import pytest

from seolbi.agent import Result, Tool
from seolbi.agent.cache import Cache

from scripted import call

READ = call("read")


def counting_tool(*outcomes, **settings):
    reads = []

    async def read() -> object:
        reads.append(None)
        outcome = outcomes[len(reads) - 1] if outcomes else len(reads)
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    return Tool(read, **{"ttl": 60} | settings), reads


def test_a_failure_is_not_cached():
    async def scenario():
        tool, _ = counting_tool(OSError("down"), Result(status="error"), "up")
        cache = Cache()
        with pytest.raises(OSError, match="down"):
            await cache.get(tool, READ)
        assert (await cache.get(tool, READ))[0].status == "error"
        assert await cache.get(tool, READ) == (Result("up"), None)
        result, age = await cache.get(tool, READ)
        assert result.data == "up" and age >= 0

    asyncio.run(scenario())


def test_fifty_callers_share_one_read_though_the_first_is_cancelled():
    async def scenario():
        reads, started, release = [], asyncio.Event(), asyncio.Event()

        async def read() -> str:
            reads.append(None)
            started.set()
            await release.wait()
            return "value"

        tool, cache = Tool(read, ttl=60), Cache()
        callers = [asyncio.create_task(cache.get(tool, READ)) for _ in range(50)]
        await started.wait()
        callers[0].cancel()
        await asyncio.sleep(0)
        release.set()
        assert [result.data for result, _ in await asyncio.gather(*callers[1:])] == ["value"] * 49
        assert len(reads) == 1

    asyncio.run(scenario())


def test_a_result_ends_with_its_lifetime_or_its_version():
    async def scenario():
        version = [1]
        brief, _ = counting_tool(ttl=0.01)
        versioned, _ = counting_tool(version=lambda: version[0])
        cache = Cache()
        await cache.get(brief, READ), await cache.get(versioned, READ)
        await asyncio.sleep(0.03)
        assert (await cache.get(brief, READ))[0].data == 2
        assert (await cache.get(versioned, READ))[0].data == 1
        version[0] = 2
        assert (await cache.get(versioned, READ))[0].data == 2

    asyncio.run(scenario())


@pytest.mark.parametrize(("live", "expected"), [(True, 2), (False, 1)])
def test_now_reads_only_live_tools_again(live, expected):
    async def scenario():
        (tool, _), cache = counting_tool(live=live), Cache()
        await cache.get(tool, READ)
        assert (await cache.get(tool, READ, fresh=True))[0].data == expected

    asyncio.run(scenario())


def test_the_cache_is_bounded():
    async def scenario():
        async def echo(n: int) -> int:
            return n

        tool, cache = Tool(echo, ttl=60), Cache(size=2)
        ages = [(await cache.get(tool, call("echo", n=n)))[1] for n in (1, 2, 3, 3, 1)]
        assert [age is not None for age in ages] == [False, False, False, True, False]

    asyncio.run(scenario())
