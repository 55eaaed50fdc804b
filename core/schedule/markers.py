"""What a run leaves when it cannot leave a record: an empty file, which needs no free space."""

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Literal

from core import clock
from core.config import Config
from core.schedule.steps import Step

# It gave way to another run of its step, or it could not write to the database.
Marker = Literal["gave-way", "unrecorded"]


def leave(config: Config, step: Step, marker: Marker) -> None:
    if not step.one_off:
        with suppress(OSError):
            _file(config, step, marker).touch(mode=0o600)
            os.utime(_file(config, step, marker), (time.time(), time.time()))


def left_at(config: Config, step: Step, marker: Marker) -> float:
    """Return when a run last left this marker; 0 if none has, or its clock was ahead."""
    with suppress(OSError):
        moment = _file(config, step, marker).stat().st_mtime
        return moment if moment <= time.time() + clock.SLACK else 0
    return 0


def _file(config: Config, step: Step, marker: Marker) -> Path:
    return config.state / "locks" / f"{step.slug}.{marker}"
