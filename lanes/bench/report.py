"""The bench's report, as a note and as JSON."""

import json
from collections.abc import Iterable
from pathlib import Path

from core import clock
from core.run import Run
from core.text.markdown import frontmatter, inline
from core.vault import free_report_name
from lanes.bench import history
from lanes.bench.result import LABELS, Result

HISTORY_SHOWN = 7
HISTORY_COLUMNS = ("output_speed", "extraction", "reviewing")


def publish(run: Run, results: list[Result]) -> Path:
    """Write a new report, and return its note."""
    note = free_report_name(run.vault.home / "Reports" / f"{clock.today()} bench.md")
    data = {"format": 1, "step": "bench", "models": [result.model_dump(mode="json") for result in results]}
    run.vault.write_report(note, _as_markdown(run, results), json.dumps(data, indent=1) + "\n")
    run.wrote(note.with_suffix(".json"))
    return note


def _as_markdown(run: Run, results: list[Result]) -> str:
    lines = ["# Bench", ""]
    lines += [f"- **{inline(result.model)}**: {result.standing()}." for result in results]
    for result in results:
        if result.regressions:
            lines += ["", f"> [!warning] {inline(result.model)} has become worse"]
            lines += [f"> - {inline(regression)}" for regression in result.regressions]
    if up := [result for result in results if result.available]:
        rows = [[label, *(getattr(result, name) for result in up)] for name, label in LABELS.items()]
        rows.append(["Review threshold", *(result.threshold if result.reviews else None for result in up)])
        lines += _table(["Measure", *(result.model for result in up)], rows)
    for result in results:
        lines += _details(run, result)
    lines += ["", f"Measured by {results[0].product}, on its model-labelled suite {results[0].suite}."]
    return frontmatter({"report": "bench", "date": clock.today()}) + "\n".join(lines) + "\n"


def _details(run: Run, result: Result) -> list[str]:
    said = [f"{result.identity} on {result.server}."] if result.identity else []
    if result.error:
        what = "Not measured in full" if result.available else "Not measured"
        said.append(f"{what}: {result.error.rstrip('.')}.")
        said.append("What was not measured stands as it did.")
    if result.not_capable:
        said.append(f"Not capable: {result.not_capable}.")
    stated = run.config.models[result.model].grade
    if stated and result.grade and stated != result.grade:
        said.append(f"The config states the grade {stated}, which overrules the bench.")
    lines = ["", f"## {inline(result.model)}", "", inline(" ".join(said))]
    past = history.earlier(run.db, result.model)[:HISTORY_SHOWN]
    if len(past) > 1:
        rows = (
            [f"{each.measured:%Y-%m-%d %H:%M}", each.standing(), *(getattr(each, n) for n in HISTORY_COLUMNS)]
            for each in past
        )
        lines += _table(["When", "Result", *(LABELS[name] for name in HISTORY_COLUMNS)], rows)
    return lines


def _table(head: list[str], rows: Iterable[list[object]]) -> list[str]:
    def line(cells: Iterable[object]) -> str:
        return f"| {' | '.join('–' if cell is None else inline(str(cell)) for cell in cells)} |"

    return ["", line(head), "|---" * len(head) + "|", *map(line, rows)]
