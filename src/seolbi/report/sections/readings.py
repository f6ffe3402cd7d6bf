"""Current readings: those that were asked for, and any that is out of its limits."""

from collections.abc import Iterator

from seolbi.plant.records import Gauge
from seolbi.report.document import Block, Heading, Table
from seolbi.report.findings import Findings
from seolbi.report.wording import Wording


def sentences(found: Findings, say: Wording) -> Iterator[str]:
    beyond = [gauge for gauge in found.gauges if gauge.is_out_of_limits]
    if shown := beyond or found.gauges:
        listed = [f"{gauge.equipment} {gauge.name} {_value(gauge, say)}" for gauge in shown]
        yield say("out_of_limits" if beyond else "readings_are", readings=say.some(listed, 4))


def blocks(found: Findings, say: Wording) -> Iterator[Block]:
    def row(gauge: Gauge) -> list[str]:
        limits = ["-" if limit is None else f"{limit:,.10g}" for limit in (gauge.low, gauge.high)]
        is_judged = gauge.value is not None and limits != ["-", "-"]
        verdict = say("beyond" if gauge.is_out_of_limits else "within") if is_judged else "-"
        return [gauge.equipment, gauge.name, _value(gauge, say), *limits, verdict]

    if found.gauges:
        yield Heading(say("readings"))
        yield Table(say.header("readings_header"), list(map(row, found.gauges)), frozenset({2, 3, 4}))


def _value(gauge: Gauge, say: Wording) -> str:
    return say("unknown") if gauge.value is None else f"{gauge.value:,.7g} {gauge.unit}".strip()
