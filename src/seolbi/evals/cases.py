"""A file of questions, each with the calls and facts that are expected of its answer."""

import hashlib
from collections import Counter
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from seolbi.messages import SeolbiError, opening
from seolbi.plant.urgency import Urgency
from seolbi.report.findings import Outcome
from seolbi.sources.text import read_text

NEW_CONVERSATION = "/new"
LARGEST_FILE = 5_000_000


def _number(written: object) -> object:
    if not isinstance(written, str):
        return written
    return None if written.lower() in ("null", "~", "") else written.replace(",", "")


Number = Annotated[float | None, BeforeValidator(_number)]
Texts = Annotated[list[str], BeforeValidator(lambda written: [written] if isinstance(written, str) else written)]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, str_strip_whitespace=True)


class ExpectedCall(_Strict):
    tool: str
    args: dict[str, str] = {}  # only those that matter

    @model_validator(mode="before")
    @classmethod
    def _from_short_form(cls, written: Any) -> Any:
        """`search_manual`, or `search_manual: {query: X}`."""
        if isinstance(written, str):
            return {"tool": written}
        if isinstance(written, dict) and len(written) == 1 and "tool" not in written:
            [(tool, args)] = written.items()
            return {"tool": tool, "args": args or {}}
        return written


class ExpectedTally(_Strict):
    of: Literal["alarms", "work_orders"]
    total: Number = None
    cost: Number = None
    top_equipment: str = ""
    top_code: str = ""
    downtime_hours: Number = None
    mtbf_hours: Number = None
    mttr_hours: Number = None


class Expected(_Strict):
    """Of the last answer. A fact that is left out is not checked, except that the outcome is `answered`."""

    outcome: Outcome = "answered"
    urgency: dict[str, Urgency] = {}
    only_machines: bool = False
    total_cost: Number = None
    cites: str = ""
    cites_all: Texts = []
    stock: dict[str, Number] = {}
    only_parts: bool = False
    tallies: list[ExpectedTally] = []
    suggestions: Texts = []
    text: Texts = []


class Case(_Strict):
    id: str = Field(min_length=1, max_length=100)
    ask: Texts = Field(min_length=1, max_length=40)
    expect: Expected
    calls: list[ExpectedCall] | None = None  # of the whole conversation; None: not scored
    failing: Texts = []  # tools whose source is down
    part: str = "dev"
    note: str = ""

    @model_validator(mode="after")
    def _can_fail(self) -> "Case":
        facts = self.expect.model_dump(exclude_unset=True).values()
        if all(fact is False or fact in ("", [], {}, [""]) for fact in facts):
            raise ValueError("`expect` needs at least one fact")
        if self.ask[-1] == NEW_CONVERSATION or not all(self.ask):
            raise ValueError("`ask` needs a question")
        return self

    @property
    def digest(self) -> str:
        """Changes with anything that a saved result depends on."""
        written = self.model_dump_json(exclude={"part", "note"}, exclude_unset=True)
        return hashlib.sha256(written.encode()).hexdigest()[:12]


def read_cases(path: Path) -> list[Case]:
    cases = []
    for number, written in enumerate(_read_list(path), 1):
        try:
            cases.append(Case.model_validate({"id": str(number)} | written if isinstance(written, dict) else written))
        except ValidationError as error:
            problem = error.errors()[0]
            where, cause = ".".join(map(str, problem["loc"])), problem["msg"].removeprefix("Value error, ")
            raise SeolbiError("evals.bad_case", path=str(path), case=number, where=where or "-", cause=cause) from error
    if repeated := [id for id, count in Counter(case.id for case in cases).items() if count > 1]:
        raise SeolbiError("evals.repeated_id", path=str(path), id=repeated[0])
    return cases


def in_part(cases: list[Case], part: str | None) -> list[Case]:
    if chosen := [case for case in cases if part in (None, case.part)]:
        return chosen
    raise SeolbiError("evals.no_such_part", part=part or "", known=", ".join(sorted({case.part for case in cases})))


class _Loader(yaml.BaseLoader):
    """Keeps every value as text, so that the codes 00450, 1E87 and NO stay what they are."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        mapping = super().construct_mapping(node, deep)
        if len(mapping) < len(node.value):  # a forgotten dash would drop a case without a word
            raise yaml.MarkedYAMLError(problem="a key is given twice", problem_mark=node.start_mark)
        return mapping


def _read_list(path: Path) -> list[object]:
    with opening(path):
        if path.stat().st_size > LARGEST_FILE:
            raise SeolbiError("evals.too_large", path=str(path), limit=LARGEST_FILE // 1_000_000)
        text = read_text(path)
    try:
        written = yaml.load(text, _Loader)
    except (yaml.YAMLError, RecursionError) as error:
        raise SeolbiError("evals.bad_yaml", path=str(path), cause=" ".join(str(error).split())[:300]) from error
    if not written or not isinstance(written, list):
        raise SeolbiError("evals.no_cases", path=str(path))
    return written
