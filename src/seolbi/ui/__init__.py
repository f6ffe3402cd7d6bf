"""The surfaces. They are thin: each reads the one stream of events and shows the one answer."""
