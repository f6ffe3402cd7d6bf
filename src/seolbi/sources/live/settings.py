"""The `[[sources]]` of plant.toml."""

import os
import re
from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Literal, Self
from urllib.parse import quote
from zoneinfo import ZoneInfo

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from seolbi.messages import SeolbiError, missing_extra
from seolbi.plant.records import Severity, State
from seolbi.sources.live.feed import Feed
from seolbi.sources.mapping import ColumnMapping

_VARIABLE = re.compile(r"\$\{(\w+)\}")


def with_secrets(text: str, written_as: Callable[[str], str] = str) -> str:
    """Each `${NAME}` filled in from the environment, through `written_as`."""

    def value(match: re.Match[str]) -> str:
        if match[1] not in os.environ:
            raise SeolbiError("live.unset_variable", name=match[1])
        return written_as(os.environ[match[1]])

    return _VARIABLE.sub(value, text)


def address(url: str) -> str:
    """With its secrets, of which one in the login may hold any character."""
    login = re.match(r"[^/]*://[^/]*@", url)
    end = login.end() if login else 0
    return with_secrets(url[:end], partial(quote, safe="")) + with_secrets(url[end:])


def secrets_in(*texts: str) -> list[str]:
    """The variables' values, and any password that stands in an address."""
    values = [os.environ.get(name, "") for text in texts for name in _VARIABLE.findall(text)]
    passwords = [each for text in (*texts, *values) for each in re.findall(r"://[^/:@]*:(.+)@", text)]
    quoted = [quote(value, safe="") for value in values]
    return sorted(filter(None, {*values, *quoted, *passwords}), key=len, reverse=True)


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


class SourceSettings(Settings):
    """A kind of source adds `kind` and its own keys, and imports its libraries only in `feeds`."""

    url: str = Field(min_length=1)
    name: str = ""
    timeout: float = Field(default=5, gt=0, le=300)

    @abstractmethod
    def feeds(self, name: str, folder: Path, zone: ZoneInfo) -> Sequence[Feed]: ...


class Query(ColumnMapping):
    query: str = Field(min_length=1)  # a SELECT, or the name of a view


_Query = Annotated[Query | None, BeforeValidator(lambda each: {"query": each} if isinstance(each, str) else each)]


class SqlSettings(SourceSettings):
    kind: Literal["sql"]
    equipment: _Query = None
    alarms: _Query = None
    parts: _Query = None
    work_orders: _Query = None
    readings: _Query = None
    parameters: dict[str, str | int | float] = {}
    max_rows: int = Field(default=50_000, ge=1, le=5_000_000)
    timezone: ZoneInfo | None = None  # of times that carry none; by default the plant's

    @model_validator(mode="after")
    def _has_a_query(self) -> Self:
        if not (self.equipment or self.alarms or self.parts or self.work_orders or self.readings):
            raise ValueError("give a query or view as equipment, alarms, parts, work_orders or readings")
        return self

    def feeds(self, name: str, folder: Path, zone: ZoneInfo) -> Sequence[Feed]:
        from seolbi.sources.live.sql import sql_feeds

        return sql_feeds(self, name, folder, zone)


class GaugeSettings(Settings):
    name: str = Field(min_length=1)
    unit: str = ""
    low: float | None = None
    high: float | None = None


class DataItem(GaugeSettings):
    item: str  # its id or name
    machine: str = ""  # by default every machine that has it


class MessageAlarms(Settings):
    pattern: re.Pattern[str] = re.compile(".")  # a group named `code` is the alarm's code
    severity: Severity = "fault"


class MtconnectSettings(SourceSettings):
    kind: Literal["mtconnect"]
    machines: dict[str, str] = {}  # the agent's name: the plant's id
    readings: list[DataItem] = []
    messages: MessageAlarms | None = None
    history: bool = True  # False where a database already keeps these alarms

    def feeds(self, name: str, folder: Path, zone: ZoneInfo) -> Sequence[Feed]:
        from seolbi.sources.live.mtconnect import MtconnectFeed

        return [MtconnectFeed(self, zone)]


def _node(written: object) -> object:
    if not re.fullmatch(r"nsu=.+;[isgb]=.+", str(written)):
        raise ValueError('write it as "nsu=NAMESPACE_URI;s=NAME": a namespace index can change with a restart')
    return written


Node = Annotated[str, BeforeValidator(_node)]


class GaugeNode(GaugeSettings):
    node: Node


class OpcuaMachine(Settings):
    id: str = Field(min_length=1)
    state: Node | None = None
    states: dict[str, State] = {}  # the node's value: ours
    alarm_code: Node | None = None  # for a controller that shows its alarm as a value; 0 or empty is none
    source_names: list[str] = []  # of its conditions; by default its id
    readings: list[GaugeNode] = []


class OpcuaSettings(SourceSettings):
    kind: Literal["opcua"]
    machines: list[OpcuaMachine] = Field(min_length=1)
    conditions: bool = True
    fault_severity: int = Field(default=667, ge=1, le=1000)
    warning_severity: int = Field(default=201, ge=1, le=1000)
    history: bool = True
    user: str = ""
    password: str = ""
    policy: Literal["Basic256Sha256", "Aes128Sha256RsaOaep", "Aes256Sha256RsaPss"] = "Basic256Sha256"
    mode: Literal["Sign", "SignAndEncrypt"] = "SignAndEncrypt"
    certificate: str = ""
    private_key: str = ""
    server_certificate: str = ""

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        files = (self.certificate, self.private_key, self.server_certificate)
        if any(files) and not all(files):
            raise ValueError("certificate, private_key and server_certificate go together")
        if not self.conditions and (blank := [m.id for m in self.machines if not (m.state or m.alarm_code)]):
            raise ValueError(f"without conditions, {blank[0]} needs a state or an alarm_code node")
        return self

    def feeds(self, name: str, folder: Path, zone: ZoneInfo) -> Sequence[Feed]:
        if not find_spec("asyncua"):
            raise missing_extra("opcua")
        from seolbi.sources.live.opcua import OpcuaFeed

        return [OpcuaFeed(self, folder, zone)]
