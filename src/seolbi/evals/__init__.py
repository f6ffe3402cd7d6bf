"""`seolbi eval`: the same questions under different switches, scored by code."""
