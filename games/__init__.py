"""The games, in plain Python: no Django, no clock, no global randomness and no floats."""
