"""The derived index of entries, and finding them in it by code or by words."""
