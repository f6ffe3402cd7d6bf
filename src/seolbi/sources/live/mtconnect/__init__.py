"""An MTConnect agent, versions 1.2 to 2.7: probe, current and sample."""

from seolbi.sources.live.mtconnect.feed import MtconnectFeed

__all__ = ["MtconnectFeed"]
