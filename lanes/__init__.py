"""The report lanes, their runner, the bench, and the one-off questions."""
