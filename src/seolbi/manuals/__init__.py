"""A plant's manuals: readers, entries and the search index."""
