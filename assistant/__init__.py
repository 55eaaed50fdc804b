"""The commands that a person runs by hand: `ask` and `draft`."""
