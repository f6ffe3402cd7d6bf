"""What must last. Unlike the indexes, it cannot be rebuilt, and changes only through migrations."""
