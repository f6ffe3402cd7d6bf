"""From a reader's blocks to entries. Nothing here knows a file format."""
