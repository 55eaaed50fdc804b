"""The parts of the codebase sentinel: what code finds, and the hunks that a worker reads."""
