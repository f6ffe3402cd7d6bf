"""A `[tables.*]` block of plant.toml: what to do where a plant's own names are not recognised."""

from typing import Literal, Self, get_args

from pydantic import BaseModel, ConfigDict, Field, model_validator

from seolbi.plant.records import SEVERITIES, State
from seolbi.sources.dates import DateOrder


class ColumnMapping(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    columns: dict[str, str] = {}  # our field: the file's header
    values: dict[Literal["state", "severity", "type", "cleared_at"], dict[str, str]] = {}  # the file's word: ours
    date_order: DateOrder | None = None

    @model_validator(mode="after")
    def _values_are_ours(self) -> Self:
        allowed = {"state": get_args(State), "severity": SEVERITIES, "cleared_at": ("",)}
        for field, meanings in self.values.items():
            for theirs, ours in meanings.items():
                if field in allowed and ours not in allowed[field]:
                    raise ValueError(f"values.{field}.{theirs}: {ours!r} ∉ {{{', '.join(map(repr, allowed[field]))}}}")
        return self


class TableMapping(ColumnMapping):
    file: str | None = Field(default=None, min_length=1)  # relative to the plant folder; may hold * and ?
    sheet: str | None = Field(default=None, min_length=1)  # of a workbook; likewise
