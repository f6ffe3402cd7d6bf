import asyncio
from itertools import count

import pytest

from seolbi.agent import (
    Agent,
    Called,
    Choice,
    Decision,
    Finished,
    Limits,
    Observed,
    Offer,
    Result,
    Thought,
    Tool,
)
from seolbi.agent.exchange import Exchange, Reply, Request, Usage
from seolbi.agent.switches import switches_without

from scripted import Script, call


def weather(city: str, days: int = 1) -> Result:
    """The forecast."""
    return Result({"city": city, "days": days}, brief=f"{city}: rain")


def run(policy, tools=(weather,), off=("menu",), **settings):
    return asyncio.run(Agent(tools, policy, switches=switches_without(off), **settings).run("?"))


def statuses(finished):
    return [seen.status for seen in finished.observations]


class Restless:
    """Rewords its search for ever."""

    name = "restless"

    def __init__(self, pause=0):
        self.numbers, self.pause = count(), pause

    async def decide(self, run):
        await asyncio.sleep(self.pause)
        run.exchanges.append(Exchange(Request([]), Reply("", (), Usage(1, 900, 100))))
        return Decision((call("weather", city=f"city {next(self.numbers)}"),))


def test_events_tell_the_run_in_order():
    async def collect():
        policy = Script(Decision((call("weather", city="Ulsan"),), "check the sky"), Decision(text="Rain."))
        return [event async for event in Agent([weather], policy).events("Umbrella?")]

    events = asyncio.run(collect())
    assert [type(event) for event in events] == [Thought, Called, Observed, Finished]
    assert events[2].observation.result.data == {"city": "Ulsan", "days": 1}
    assert events[3].run.conclusion.text == "Rain."


def test_calls_of_one_step_run_concurrently():
    barrier = asyncio.Barrier(3)

    async def meet(who: int) -> int:
        await barrier.wait()
        return who

    finished = run(Script([call("meet", who=n) for n in range(3)]), [meet], limits=Limits(seconds=5))
    assert [seen.result.data for seen in finished.observations] == [0, 1, 2]


def test_a_default_spelt_out_is_the_same_call():
    same = [
        call("weather", city="Ulsan"),
        call("weather", city="Ulsan ", days=1),
        call("weather", days="1", city="Ulsan"),
    ]
    assert statuses(run(Script(*same))) == ["ok", "ok", "blocked"]


def test_alternating_calls_are_stopped():
    finished = run(Script(*[call("weather", city=city) for city in "ABABABAB"]))
    assert (finished.stop, statuses(finished)) == ("guard", ["ok"] * 4 + ["blocked"])


@pytest.mark.parametrize("invalid", [call("weather"), call("weather", city="A", colour="red"), call("nothing")])
def test_one_invalid_call_over_and_over_is_stopped(invalid):
    finished = run(Script(*[invalid] * 8))
    assert (finished.stop, statuses(finished), finished.source_reads) == (
        "guard",
        ["error", "error", "blocked"],
        0,
    )


def test_without_the_guard_only_the_limits_hold():
    finished = run(Script(*[call("weather", city="A")] * 20), off=["menu", "guard"], limits=Limits(steps=6))
    assert (finished.stop, statuses(finished)) == ("steps", ["ok"] * 6)


@pytest.mark.parametrize(
    ("limits", "stop", "reads"),
    [(Limits(steps=4), "steps", 4), (Limits(tokens=2500), "tokens", 3), (Limits(calls=2), "calls", 2)],
)
def test_a_search_reworded_for_ever_meets_a_limit(limits, stop, reads):
    finished = run(Restless(), limits=limits)
    assert (finished.stop, finished.source_reads) == (stop, reads)


def test_the_time_limit_stops_a_slow_policy():
    assert run(Restless(pause=60), limits=Limits(seconds=0.05)).stop == "time"


def test_the_time_limit_keeps_the_results_that_came_in_time():
    async def hang() -> None:
        await asyncio.sleep(60)

    async def quick() -> str:
        return "here"

    finished = run(Script([call("hang"), call("quick")]), [hang, quick], limits=Limits(seconds=0.3))
    assert (finished.stop, statuses(finished)) == ("time", ["blocked", "ok"])


def test_a_tool_that_raises_is_an_observation():
    def broken() -> None:
        raise TimeoutError("the MES is down")

    finished = run(Script(call("broken"), call("weather", city="A")), [broken, weather])
    assert (finished.stop, statuses(finished)) == (None, ["error", "ok"])
    assert finished.observations[0].result.brief == "the MES is down"


def test_the_menu_holds_ones_own_tool_to_its_offer_and_the_guard_counts_blocked_calls():
    tool = Tool(weather, offers=lambda run: Offer({"city": Choice(["A", "B"])}))
    finished = run(Script(*[call("weather", city=city) for city in "ACAAB"]), [tool], off=())
    assert [seen.refusal for seen in finished.observations] == [None, "menu", "menu", "guard"]


def test_a_fallback_takes_over_from_a_policy_that_hangs(monkeypatch):
    monkeypatch.setattr("seolbi.agent.loop._FALLBACKS_SHARE", 0.99)
    finished = run(Restless(pause=60), fallback=Script(call("weather", city="A")), limits=Limits(seconds=10))
    assert (finished.stop, finished.rescued, statuses(finished)) == ("time", True, ["ok"])


def test_a_tool_is_described_by_its_signature():
    tool = Tool(weather)
    assert (tool.name, tool.description, tool.parameters["required"]) == (
        "weather",
        "The forecast.",
        ["city"],
    )
    assert tool.parameters["properties"]["days"] == {"type": "integer", "default": 1}
