"""Commands that are one step."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from core.config.load import load
from core.execute import execute
from core.run import Outcome
from core.schedule.steps import Step, named_step

# Someone is waiting at a terminal, so these neither run long nor queue long behind the night.
ASK = Step("ask", "assistant.ask:ask", budget=180, max_wait=5, one_off=True)
DRAFT = Step("draft", "assistant.draft:draft", budget=90, max_wait=5, one_off=True)
NUDGE = Step("draft", "assistant.draft:nudge", budget=90, max_wait=5, one_off=True)


def step(name: str, config_file: Path | None, **options: Any) -> Outcome:
    config = load(config_file)
    return execute(config, named_step(config, name), **options)


def gate(name: str, config_file: Path | None, report: Path | None) -> Outcome:
    config = load(config_file, optional=report is not None)
    chosen = named_step(config, name)
    return execute(config, replace(chosen, one_off=report is not None), report=report)


def lane(_: str, config_file: Path | None, lane: str, paths: list[Path]) -> Outcome:
    from lanes.runner.step import run_lane

    return run_lane(config_file, lane, paths)


def ask(_: str, config_file: Path | None, question: list[str]) -> Outcome:
    return execute(load(config_file), ASK, question=" ".join(question))


def draft(_: str, config_file: Path | None, item: str | None, person: str | None) -> Outcome:
    if person is not None:
        return execute(load(config_file), NUDGE, name=person)
    return execute(load(config_file), DRAFT, item_id=item)
