"""The five tools, all read-only."""
