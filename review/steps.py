"""The `filter` and `review` steps."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from core import state
from core.models.types import ModelUnavailable, name_mark
from core.report import Report
from core.run import Run
from core.schedule.due import is_running
from core.schedule.steps import lane_step
from core.state import runs
from core.text.phrases import count
from review.decision_log import write_log
from review.external import read_external, write_external
from review.filter import Passed, filter_report
from review.moved import MovedSources
from review.person_pages import write_pages
from review.queue import checklist
from review.queue.admission import admit
from review.reports import store
from review.reports.describe import tally
from review.reports.publish import publish
from review.reports.store import Stored


def filter_step(run: Run, report: Path | None = None) -> str:
    if report and not _is_ours(run, report):
        return _check_external(run, report.absolute(), reviewed=False)
    with state.lock(run.config.state, "gate"):
        reports = _pending(run)
        findings = [finding for each in reports for finding in each.report.with_verdict("PENDING", "HELD")]
        for stored in reports:
            _filter(run, stored)
        _publish(run, reports)
    return tally(findings).capitalize() if findings else "Nothing to filter"


def review_step(run: Run, report: Path | None = None) -> str:
    if report and not _is_ours(run, report):
        return _check_external(run, report.absolute(), reviewed=True)
    if run.db.execute("SELECT 1 FROM reports WHERE owed").fetchone():
        # A lane that is still reading holds the models, and its report is due here when it lets go.
        _wait_for_models(run)
    with state.lock(run.config.state, "gate"):
        reports = _pending(run)
        findings = [finding for each in reports for finding in each.report.with_verdict("PENDING", "HELD")]
        if passed := [each for stored in reports for each in _filter(run, stored)]:
            from review.reviewer import Review

            by_report = {id(stored.report): stored for stored in reports}
            Review(run, passed, lambda report, judged: _save(run, by_report[id(report)], judged)).judge_all()
        _say_what_is_held(run, [stored.report for stored in reports])
        _publish(run, reports)
    checklist.sync(run)
    write_pages(run)
    write_log(run)
    return tally(findings).capitalize() if findings else "Nothing to review"


def _wait_for_models(run: Run) -> None:
    try:
        run.router.wait_for_turn()
    except ModelUnavailable as error:
        run.hold(str(error))


def _is_ours(run: Run, report: Path) -> bool:
    note, vault = report.resolve().with_suffix(".md"), run.config.vault.resolve()
    if not note.is_relative_to(vault):
        return False
    return bool(store.select(run.db, run.config, "note = ?", note.relative_to(vault).as_posix()))


def _pending(run: Run) -> list[Stored]:
    """Return the reports that owe verdicts, except those that a lane is still adding to."""
    going = runs.unfinished(run.db)
    return [
        stored
        for stored in store.pending(run.db, run.config)
        if not (stored.run in going and is_running(run.config, lane_step(run.config, stored.report.lane)))
    ]


def _filter(run: Run, stored: Stored) -> list[Passed]:
    report = stored.report
    before = report.model_dump_json()
    open_findings = report.with_verdict("PENDING", "HELD")
    moved = MovedSources(run, report)
    moved.follow(open_findings)
    passed = filter_report(report)
    checked = {id(each.finding) for each in passed}
    moved.give_up_on([finding for finding in report.with_verdict("HELD") if id(finding) not in checked])
    with state.transaction(run.db):
        moved.read_again([finding for finding in open_findings if finding.verdict == "DROP"])
        if report.model_dump_json() != before:
            store.save(run.db, stored)
    return passed


def _save(run: Run, stored: Stored, judged: Sequence[Passed]) -> None:
    with state.transaction(run.db):
        admit(run.db, run.config, stored)
        store.save(run.db, stored, [passed.finding for passed in judged])


def _publish(run: Run, reports: list[Stored]) -> None:
    publish(run)
    for stored in store.select(run.db, run.config, f"id IN ({', '.join(str(each.id) for each in reports)})"):
        run.wrote(stored.note.with_suffix(".json"))


def _say_what_is_held(run: Run, reports: list[Report]) -> None:
    if held := [finding for report in reports for finding in report.with_verdict("HELD")]:
        run.hold(f"{count(len(held), 'finding')} held. {held[0].reason}")


def _check_external(run: Run, path: Path, *, reviewed: bool) -> str:
    report = read_external(path)
    if reviewed:
        from review.gate import judge_report

        _name_the_worker(run, report)
        judge_report(run, report, path.parent)
        _say_what_is_held(run, [report])
    else:
        filter_report(report, path.parent, me=run.config.my_name)
    write_external(run, path, report)
    return tally(report.findings).capitalize()


def _name_the_worker(run: Run, report: Report) -> None:
    """Keep a model from reviewing its own work, where the report says whose it is."""
    if not report.worker:
        return
    marks = {name_mark(report.worker)}
    if configured := run.config.models.get(report.worker):
        marks = {name_mark(configured.identity or configured.builtin or configured.name or report.worker)}
        with suppress(ModelUnavailable):
            marks |= run.router.model(report.worker).about.marks
    for finding in report.findings:
        finding.made_by = sorted(marks)
