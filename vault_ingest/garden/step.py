"""The `garden` step."""

import fnmatch
import re
import time
from dataclasses import replace

from core.config.vault import GardenConfig
from core.run import Run
from core.text.phrases import count
from core.vault import Edited
from facts.vault.notes import fold, list_vault
from vault_ingest.garden import cache, history
from vault_ingest.garden.problem import NOUNS, Problem
from vault_ingest.garden.report import GardenReport, tally
from vault_ingest.garden.survey import Survey

# How long the brief calls a problem new: past a second run that day, but not into the next night.
NEWS_SECONDS = 20 * 3600


def garden(run: Run) -> str:
    files = list_vault(run.vault.root)
    for failure in cache.refresh(run, files, run.deadline):
        run.fail(failure)
    survey = Survey(run.config, run.db, files)
    everything = set(survey.problems())
    order = list(NOUNS)
    problems = sorted(_wanted(everything, run.config.garden), key=lambda p: (order.index(p.kind), p))

    keys = {problem: problem.key for problem in everything}
    found, saved = history.remember(run, set(keys.values()), {keys[problem] for problem in problems})
    report = GardenReport(run.config.vault, saved.baseline, [], [])
    for problem in problems:
        (report.new if found[keys[problem]] >= saved.since else report.backlog).append(problem)
    is_first_showing = not saved.written
    saved = _publish(run, report, saved)

    recent = [problem for problem in problems if found[keys[problem]] > time.time() - NEWS_SECONDS]
    where = f"See {run.vault.relative(saved.files(run)[0])}"
    if recent:
        run.note("garden", "INFO", f"New in the vault: {tally(recent)}. {where}.")
    elif is_first_showing and saved.baseline and problems:
        run.note("garden", "INFO", f"A first look at the vault found {tally(problems)}. {where}.")
    new = len(report.new) if is_first_showing else 0
    counts = f"{count(new, 'new problem')}, {len(problems) - new:,} in the backlog"
    if is_first_showing and saved.baseline and not new:
        counts = f"a first look found {count(len(problems), 'problem')}"
    summary = f"{count(survey.notes, 'note')}: {counts}"
    ignored = len(everything) - len(problems)
    return summary + (f", {ignored:,} ignored" if ignored else "") + (f". {where}" if problems else "")


def _wanted(problems: set[Problem], config: GardenConfig) -> list[Problem]:
    notes, targets = _pattern(config.ignore), _pattern(config.ignore_targets)
    return [
        problem
        for problem in problems
        if problem.kind not in config.ignore_kinds
        and not notes.match(fold(problem.note))
        and not (problem.target and targets.match(fold(problem.target)))
    ]


def _pattern(globs: list[str]) -> re.Pattern[str]:
    """Match a path, a note without its suffix, or anything in a folder, in any letter case."""
    names = [fold(glob).removeprefix("./").strip("/") for glob in globs]
    names += [name.removeprefix("**/") for name in names if name.startswith("**/")]
    forms = [fnmatch.translate(name + ending) for name in names for ending in ("", ".md", "/*")]
    return re.compile("|".join(forms) or "(?!)")


def _publish(run: Run, report: GardenReport, saved: history.SavedReport) -> history.SavedReport:
    """Write the report, or bring it up to date. One that a person edited is left, and another written."""
    note, data = saved.files(run)
    text = report.as_json()
    if saved.written and note.exists() and data.exists() and data.read_bytes() == text.encode():
        run.outcome.extra["report"] = str(data)
        return saved
    try:
        run.vault.write_report(note, report.as_markdown(), text)
    except Edited:
        saved = replace(saved, name=history.free_name(run), written=False)
        history.save(run.db, saved)
        return _publish(run, report, saved)
    history.save(run.db, replace(saved, written=True))
    run.wrote(data)
    run.outcome.extra["report"] = str(data)
    return saved
