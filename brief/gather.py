"""Fills the sheet. Each part is read apart from the others, so one that fails or hangs costs only itself."""

import sqlite3
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from brief.cost import cost_card
from brief.findings import read_findings
from brief.history import History
from brief.sheet import Brief, Findings, lines
from brief.watch import watch
from core import clock, deadline, state
from core.errors import Failed
from core.fact import Fact
from core.run import Outcome, Run, log
from facts.probes import run_probes
from review.queue import checklist

Result = TypeVar("Result")

PROBE_SECONDS = 21
VAULT_SECONDS = 4
STATE_SECONDS = 5


def with_timeout(run: Run, work: Callable[[Run], Result], seconds: float) -> Result:
    """Do work that may hang, on a database connection of its own. Raises TimeoutError."""

    def with_own_run() -> Result:
        file = ":memory:" if run.state_error else run.config.state / state.DATABASE
        own = replace(
            run, db=state.connect(file, max_wait=2), outcome=Outcome(run.step.name), facts=[], troubles=[]
        )
        with closing(own):
            return work(own)

    return deadline.within(seconds, with_own_run)


def explain(error: Exception) -> str:
    log.warning("%r", error, exc_info=error)
    if isinstance(error, TimeoutError):
        return "no answer in time"
    if isinstance(error, sqlite3.Error):
        return f"the database cannot be used ({error})"
    return str(error).rstrip(".") if isinstance(error, OSError | Failed) else repr(error)


def gather(run: Run, history: History, config_error: str) -> Brief:
    previous = history.previous
    brief = Brief(
        date=clock.today(),
        trend=history.trend(),
        told_until=previous.told_until,
        findings=Findings(told=previous.findings.told),
    )
    probes, probes_end = deadline.start(partial(run_probes, run.config)), time.monotonic() + PROBE_SECONDS
    blind = [Fact("Config", "FAIL", config_error)] if config_error else []
    vault = _check_vault(run)
    if run.state_error:
        blind.append(Fact("Database", "FAIL", run.state_error))
    else:
        if not vault and not config_error:
            # The queue as the last step left it will do, if the person's ticks cannot be read now.
            with suppress(Exception):
                with_timeout(run, checklist.sync, VAULT_SECONDS)
        blind += _read_state(run, brief, previous)
        if not vault:
            _link_sources(brief.findings, run.config.vault)
    try:
        brief.facts += lines("probe", *probes.result(probes_end - time.monotonic()))
    except Exception as error:
        blind.append(Fact("Probes", "UNKNOWN", f"They could not be run: {explain(error)}."))
    if blind:
        brief.told_until = previous.told_until
    brief.facts[:0] = lines("pipeline", *blind, *vault)
    # A step's "fine" from an hour ago does not stand beside what is wrong now.
    wrong = {line.name.lower() for line in brief.issues}
    brief.facts = [
        line
        for line in brief.facts
        if (line.kind, line.level) != ("note", "OK") or line.name.lower() not in wrong
    ]
    history.date_issues(brief)
    brief.resolved = history.resolved(brief, saw_everything=not blind)
    return brief


def _check_vault(run: Run) -> list[Fact]:
    try:
        with_timeout(run, lambda own: own.vault, VAULT_SECONDS)
    except TimeoutError:
        return [Fact("Vault", "FAIL", f"The vault {run.config.vault} does not answer. Is it mounted?")]
    except Failed as error:
        return [Fact("Vault", "FAIL", str(error))]
    except (OSError, sqlite3.Error) as error:
        # The state's fault and not the vault's. It is named where the state is read or written.
        explain(error)
    return []


def _link_sources(findings: Findings, vault: Path) -> None:
    """Sources are known by their real paths, and the vault may be behind a symbolic link."""
    real = vault.resolve()
    for entry in findings.due + findings.new + findings.waiting:
        if entry.source and Path(entry.source).is_relative_to(real):
            entry.source = str(vault / Path(entry.source).relative_to(real))


def _read_state(run: Run, brief: Brief, previous: Brief) -> list[Fact]:
    """Add what the database holds to the brief. Return a fact about what could not be read."""
    unread: dict[str, Exception] = {}
    try:
        watched = with_timeout(run, lambda own: watch(own.db, own.config, previous.told_until), STATE_SECONDS)
        brief.facts += lines("pipeline", *watched.night) + lines("step", *watched.steps)
        brief.facts += lines("note", *watched.notes) + lines("delivery", *watched.briefs)
        brief.told_until = watched.until
    except Exception as error:
        unread["the runs"] = error
    try:
        brief.findings, facts = with_timeout(
            run, lambda own: read_findings(own.db, own.config, previous), STATE_SECONDS
        )
        brief.facts += lines("finding", *facts)
    except Exception as error:
        unread["the findings"] = error
    try:
        brief.cost = with_timeout(run, lambda own: cost_card(own.db, own.config.brief), STATE_SECONDS)
    except Exception as error:
        unread["the cost"] = error
    if not unread:
        return []
    why = "; ".join(dict.fromkeys(map(explain, unread.values())))
    advice = f"If {run.config.state / state.DATABASE} is damaged, restore it or move it aside."
    return [Fact("Database", "FAIL", f"Could not read {', '.join(unread)}: {why}. {advice}")]
