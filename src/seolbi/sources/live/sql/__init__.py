"""An MES or ERP database, through the operator's own queries."""

from seolbi.sources.live.sql.feed import sql_feeds

__all__ = ["sql_feeds"]
