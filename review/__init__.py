"""The gate: filter, reviewer, canaries, queue and approval."""
