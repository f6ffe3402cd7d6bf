"""Databases and machines, read as they are now and merged with the files. Nothing here writes to the plant."""
