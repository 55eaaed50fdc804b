"""What a step is handed: its config, state, clock, models and vault, and the ways to report back."""

import logging
import sqlite3
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from core.config import Config
from core.fact import Fact, Level
from core.schedule.steps import Step
from core.text.secrets import mask
from core.vault import Vault

if TYPE_CHECKING:
    from core.models.router import Router

log = logging.getLogger("nightlanes")

Status = Literal["ok", "held", "failed"]
EXIT_CODES: dict[Status, int] = {"ok": 0, "held": 75, "failed": 1}


@dataclass
class Outcome:
    step: str
    status: Status = "ok"
    summary: str = ""
    # The JSON reports it wrote or changed.
    reports: list[Path] = field(default_factory=list)
    # More keys for --json.
    extra: dict[str, Any] = field(default_factory=dict)
    # What the person asked to see. Unlike the summary, it is printed off a terminal too.
    text: str = ""


@dataclass
class Run:
    config: Config
    step: Step
    db: sqlite3.Connection
    id: int
    outcome: Outcome
    deadline: float
    # Why `db` is an empty stand-in, for a resilient step.
    state_error: str = ""
    facts: list[Fact] = field(default_factory=list)
    troubles: list[str] = field(default_factory=list)

    @cached_property
    def vault(self) -> Vault:
        """The vault writer. Raises Failed if the vault is not there."""
        return Vault(self.config, self.db, self.step.name)

    @cached_property
    def router(self) -> "Router":
        from core.models.router import Router

        return Router(self)

    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()

    def out_of_time(self) -> bool:
        return self.seconds_left() <= 0

    @contextmanager
    def limited_to(self, seconds: float) -> Iterator[None]:
        """Give the block at most so many of the run's seconds. The rest are there again after it."""
        kept_back = max(self.seconds_left() - max(seconds, 0), 0)
        self.deadline -= kept_back
        try:
            yield
        finally:
            self.deadline += kept_back

    def note(self, name: str, level: Level, text: str) -> None:
        """Tell the brief a fact."""
        self.facts.append(Fact(mask(name), level, mask(text)))
        log.info("%s %s: %s", level, name, text)

    def note_edited(self, edited: Path, new: Path) -> None:
        """Tell the brief that a note was left as the person edited it, and where it goes on."""
        self.note(
            f"edited {edited.stem}", "INFO", f"You edited {edited.stem}, so its update is in {new.stem}."
        )

    def hold(self, why: str) -> None:
        """Go on, but end as held: some work waits for a later run."""
        self._trouble("failed" if self.outcome.status == "failed" else "held", why)

    def fail(self, why: str) -> None:
        """Go on, but end as failed."""
        self._trouble("failed", why)

    def wrote(self, report: Path) -> None:
        if report not in self.outcome.reports:
            self.outcome.reports.append(report)

    @contextmanager
    def progress(self, label: str, total: float) -> Iterator[Callable[[float], None]]:
        """Show a bar on a terminal; yield the function that advances it."""
        if not total or not sys.stderr.isatty():
            yield lambda amount: None
            return
        from rich.console import Console
        from rich.progress import Progress

        with Progress(console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task(label, total=total)
            yield lambda amount: bar.advance(task, amount)

    def close(self) -> None:
        if "router" in self.__dict__:
            self.router.close()
        self.db.close()

    def _trouble(self, status: Status, why: str) -> None:
        self.outcome.status = status
        if why not in self.troubles:
            self.troubles.append(why)
            log.warning("%s", why)
