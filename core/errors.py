"""The ways a step can end badly. Each message says where, what, and what to do."""


class UsageError(Exception):
    """The command or the config is wrong: exit 2."""


class Failed(Exception):
    """The step could not do its job: exit 1."""


class Held(Exception):
    """The work is safe and waits for a later run: exit 75."""
