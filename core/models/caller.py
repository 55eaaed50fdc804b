"""What the models need of the run that asks them."""

import sqlite3
from typing import Protocol

from core.config import Config
from core.schedule.steps import Step


class Caller(Protocol):
    """A `core.run.Run`, which cannot be named here because it holds the router."""

    config: Config
    step: Step
    db: sqlite3.Connection
    id: int
    deadline: float

    def seconds_left(self) -> float: ...
