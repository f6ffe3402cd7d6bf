"""What every request shares."""

from collections.abc import Callable
from dataclasses import dataclass, field

from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from seolbi.app.team.desk import Desk
from seolbi.ui.web.metrics import Metrics
from seolbi.ui.web.queue import Queue


@dataclass(frozen=True)
class Server:
    desk: Desk
    queue: Queue
    urls: tuple[str, ...] = ()  # by which people reach it; the first goes on the labels
    is_on_loopback: bool = True
    rate: int | None = None  # requests a minute for each user
    is_watching: Callable[[], bool] | None = None  # None: it was not asked to
    metrics: Metrics = field(default_factory=Metrics)
    limiter: FixedWindowRateLimiter = field(default_factory=lambda: FixedWindowRateLimiter(MemoryStorage()))
