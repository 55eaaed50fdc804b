"""`status`: last night at a glance, from the records alone."""

import sys
import time
from collections import Counter
from dataclasses import asdict
from pathlib import Path

from brief.watch import watch
from cli.running import STATE_ERRORS, opened
from core import clock
from core.clock import DAY
from core.config import Config
from core.config.load import load
from core.errors import Failed
from core.execute import state_trouble
from core.fact import PROBLEMS, Fact
from core.run import Outcome
from core.schedule import due, steps
from core.terminal import table
from core.text.phrases import count
from review import queue


def status(name: str, config_file: Path | None) -> Outcome:
    config = load(config_file)
    try:
        with opened(config) as db:
            watched = watch(db, config, since=time.time() - DAY, with_brief=True)
            states = Counter(item.state for item in queue.items(db, config, "open", "waiting"))
    except STATE_ERRORS as error:
        raise Failed(state_trouble(config, error)) from None
    facts = watched.night + watched.steps
    facts += [fact for fact in watched.notes + watched.briefs if fact.level != "OK"]
    problems = sum(fact.level in PROBLEMS for fact in facts)
    summary = (
        f"{count(problems, 'problem')} in the night's steps." if problems else "The night's steps are well."
    )
    summary += f" Queue: {states['open']} open, {states['waiting']} waiting for approval."
    text = "\n\n".join([summary, _listing(facts), _next(config)]).strip()
    return Outcome(name, summary=summary, extra={"facts": [asdict(fact) for fact in facts]}, text=text)


def _listing(facts: list[Fact]) -> str:
    return table([(fact.level, fact.name, fact.text) for fact in facts], sys.stdout)


def _next(config: Config) -> str:
    moment = due.next_due(steps.named_step(config, "brief").schedule, time.time())
    return f"The next brief is due {clock.local(moment):%a at %H:%M}." if moment else ""
