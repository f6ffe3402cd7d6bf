"""What `plant.toml` says of the plant itself."""

import re
from datetime import datetime, time
from typing import Annotated
from zoneinfo import ZoneInfo

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field


def _hours(written: object) -> list[time]:
    """ "20:00-08:00", or the two times as a list."""
    found = re.findall(
        r"(\d\d?):(\d\d)(?::\d\d)?", " ".join(map(str, written)) if isinstance(written, list) else str(written)
    )
    if len(found) != 2:
        raise ValueError('write it as "20:00-08:00"')
    return [time(int(hour) if int(hour) != 24 else 0, int(minute)) for hour, minute in found]


class Profile(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    name: str = ""
    timezone: ZoneInfo = ZoneInfo("Asia/Seoul")
    currency: str = "KRW"
    labor_rate: float | None = Field(default=None, ge=0)
    now: datetime | None = None
    recurring_count: int = Field(default=3, ge=2)
    recurring_days: int = Field(default=7, ge=1, le=3650)
    stale_after_hours: int = Field(default=24, ge=1, le=1_000_000)
    shifts: dict[str, Annotated[tuple[time, time], BeforeValidator(_hours)]] = {}
    glossary: tuple[tuple[str, ...], ...] = ()

    def clock(self) -> datetime:
        """The snapshot's moment if there is one, else the present, in the plant's zone."""
        if self.now is None:
            return datetime.now(self.timezone).replace(microsecond=0)
        return self.now.astimezone(self.timezone) if self.now.tzinfo else self.now.replace(tzinfo=self.timezone)
