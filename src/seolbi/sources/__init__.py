"""Where a plant's tables come from, behind one protocol."""
