"""Finishes a run on paths: reviews at once, and shows the findings in the terminal."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path

from core.config import Config
from core.execute import execute
from core.fact import PROBLEMS
from core.report import Finding, Report
from core.run import Outcome
from core.schedule.steps import named_step
from core.state import open_state
from core.text.phrases import one_line, shorten
from review.reports import describe, store


def review_and_show(config: Config, name: str, paths: list[Path], outcome: Outcome) -> None:
    reviewed = execute(config, replace(named_step(config, "review"), one_off=True))
    outcome.reports = list(dict.fromkeys(outcome.reports + reviewed.reports))
    if reviewed.status != "ok":
        outcome.status = "failed" if outcome.status == "failed" else reviewed.status
        outcome.summary += f" {reviewed.summary}"
    with closing(open_state(config.state)) as db:
        reports = store.select(db, config, "lane = ?", name)
    lines: list[str] = []
    findings: list[Finding] = []
    notes = []
    # Earlier reports count too: asking again about the same files shows what was found in them.
    for stored in reports:
        fresh = stored.note.with_suffix(".json") in outcome.reports
        about = [
            each for each in stored.report.findings if _is_about(stored.report, each, paths, fresh=fresh)
        ]
        findings += about
        for finding in sorted(about, key=lambda finding: finding.tentative):
            lines += _shown(stored.report, finding) if finding.verdict == "KEEP" else []
        notes += [
            f"{each.verdict}: {each.name}"
            for each in stored.report.judged
            if any(Path(each.path).is_relative_to(path) for path in paths)
        ]
        if fresh:
            notes += [f"{fact.name}: {fact.text}" for fact in stored.report.facts if fact.level in PROBLEMS]
            notes += [describe.coverage(stored.report.coverage)] if stored.report.coverage else []
        if about or fresh:
            notes.append(f"Report: {stored.note}")
    tally = f"{describe.tally(findings).capitalize()}."
    if outcome.status == "ok":
        outcome.summary = tally
    outcome.text = "\n".join([*lines, tally, *map(one_line, notes)])


def _is_about(report: Report, finding: Finding, paths: list[Path], *, fresh: bool) -> bool:
    cited = [Path(source.path) for evidence in finding.evidence if (source := report.source(evidence))]
    return any(file.is_relative_to(path) for file in cited for path in paths) if cited else fresh


def _shown(report: Report, finding: Finding) -> list[str]:
    remarks = [finding.due and f"due {finding.due}", finding.detail, finding.tentative and "tentative"]
    remarks.append(finding.not_queued and f"not queued: {finding.not_queued}")
    lines = [
        "- " + one_line(finding.claim) + "".join(f" ({one_line(str(each))})" for each in remarks if each)
    ]
    for evidence in finding.evidence:
        source = report.source(evidence)
        origin = [evidence.speaker, Path(source.path).name if source else "", describe.where(evidence)]
        lines += [f"    “{shorten(evidence.quote, 300)}”", f"    {one_line(', '.join(filter(None, origin)))}"]
    return [*lines, ""]
