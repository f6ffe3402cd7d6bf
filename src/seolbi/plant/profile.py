"""What `plant.toml` says of the plant itself."""

from datetime import datetime
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ConfigDict, Field


class Profile(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    name: str = ""
    timezone: ZoneInfo = ZoneInfo("Asia/Seoul")
    currency: str = "KRW"
    labor_rate: float | None = Field(default=None, ge=0)
    now: datetime | None = None
    recurring_count: int = Field(default=3, ge=2)
    recurring_days: int = Field(default=7, ge=1, le=3650)

    def clock(self) -> datetime:
        """The snapshot's moment if there is one, else the present, in the plant's zone."""
        if self.now is None:
            return datetime.now(self.timezone).replace(microsecond=0)
        return self.now.astimezone(self.timezone) if self.now.tzinfo else self.now.replace(tzinfo=self.timezone)
