"""An OPC UA server: mapped nodes, and Alarms & Conditions."""

from seolbi.sources.live.opcua.feed import OpcuaFeed

__all__ = ["OpcuaFeed"]
