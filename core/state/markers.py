"""What a run leaves when it cannot leave a record: an empty file, which needs no free space."""

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Literal

from core.config import Config
from core.schedule.steps import Step

# It gave way to another run of its step, or it could not write to the database.
Trace = Literal["gave-way", "unrecorded"]


def leave(config: Config, step: Step, trace: Trace) -> None:
    if not step.one_off:
        with suppress(OSError):
            _file(config, step, trace).touch(mode=0o600)
            os.utime(_file(config, step, trace), (time.time(), time.time()))


def left_at(config: Config, step: Step, trace: Trace) -> float:
    """Return when a run last left this trace; 0 if none has."""
    with suppress(OSError):
        return _file(config, step, trace).stat().st_mtime
    return 0


def _file(config: Config, step: Step, trace: Trace) -> Path:
    return config.state / "locks" / f"{step.slug}.{trace}"
