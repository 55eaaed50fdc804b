"""Gives each due report its verdict: code's checks first, then a worker's doubts about its claims."""

import os
from dataclasses import dataclass, field, replace
from itertools import groupby, islice
from pathlib import Path
from typing import TYPE_CHECKING

from core.models.types import ModelError
from core.report import Evidence, Finding, Judged
from core.state import transaction
from core.text.phrases import count, shorten
from facts.ledger import READ, SKIPPED, UNREAD
from facts.readers.report import ParsedReport, read_report
from facts.repository.checkout import on_disk, printable
from facts.source import UnreadableSource
from lanes.report_qa.citations import Citations, standing_findings
from lanes.report_qa.claims import Claim, check_stated, check_text, stated_claims
from lanes.report_qa.faults import Fault, faults_in, gist, is_empty
from lanes.report_qa.pending import Due, Judgement, due_reports
from lanes.runner.job import Job, finding_id
from lanes.runner.workers import depth_of, why_left

if TYPE_CHECKING:
    from core.models.model import Model

REPORTS_AT_ONCE = 20
# Listed for one report.
MOST_FAULTS = 10


@dataclass
class _Case:
    due: Due
    name: str
    record: Judgement
    parsed: ParsedReport | None = None
    faults: list[Fault] = field(default_factory=list)
    # The claims that go to the reviewer, and the worker that doubts them.
    doubted: list[Claim] = field(default_factory=list)
    worker: "Model | None" = None
    # Whether every claim was checked.
    whole: bool = True
    remark: str = ""
    # Whether there is anything to say that no earlier report has said.
    news: bool = True


class ReportJudge:
    def __init__(self, job: Job) -> None:
        self._job = job
        config = job.run.config
        watched = config.lanes.get("codebase-sentinel")
        self._citations = Citations(config.vault, watched.sources if watched else [])
        self._opened: list[Judgement] = []
        self._last_error = ""

    def judge_all(self) -> None:
        job, run = self._job, self._job.run
        due = sorted(due_reports(job), key=lambda each: bool(each.earlier and each.earlier.depth != READ))
        left = 0
        for start in range(0, len(due), REPORTS_AT_ONCE):
            if run.out_of_time():
                job.outage(f"{count(len(due) - start, 'report')} not opened yet: the time budget ran out")
                break
            self._opened = []
            cases = [self._examine(each) for each in due[start : start + REPORTS_AT_ONCE]]
            with job.storing() if any(case.news for case in cases) else transaction(run.db):
                for case in cases:
                    self._store(case)
            left += sum(case.record.depth == UNREAD for case in cases)
        if left:
            why = why_left(job, self._last_error) or "no worker is listed"
            job.outage(f"The claims of {count(left, 'report')} are left for a later run ({why})")
        if faulty := [each.name for each in job.report.judged if each.checked == "FAIL"]:
            listed = ", ".join(faulty[:3]) + (", …" if len(faulty) > 3 else "")
            job.fact("Faulty reports", "WARN", f"{len(faulty):,} of {len(job.report.judged):,}: {listed}")

    def _examine(self, due: Due) -> _Case:
        path, earlier = Path(due.file.path), due.earlier
        record = Judgement(printable(path), due.file.size, due.file.mtime_ns, "", "", "PASS", READ)
        case = _Case(due, path.stem if due.ours else printable(f"{path.parent.name}/{path.name}"), record)
        try:
            parsed = case.parsed = read_report(path)
        except UnreadableSource as error:
            case.faults = [Fault(str(error).rstrip("."))]
            case.record = record._replace(size=due.file.after(error).size, checked="FAIL")
            return case
        record = case.record = record._replace(sha256=parsed.source.sha256, gist=gist(parsed))
        twins = self._twins(record)
        same = earlier if earlier and earlier.sha256 == record.sha256 else _renamed_from(twins, record)
        if parsed.source.generated or _is_a_verdict(parsed):
            case.news = False
        elif same:
            case.record, case.news = record._replace(checked=same.checked, depth=same.depth), False
            if same.depth != READ:
                self._doubt(case, parsed)
        else:
            self._check(case, parsed, twins)
            self._doubt(case, parsed)
        self._opened.append(case.record)
        return case

    def _twins(self, record: Judgement) -> list[Judgement]:
        rows = self._job.run.db.execute(
            f"SELECT {', '.join(Judgement._fields)} FROM judged_reports WHERE gist = ? LIMIT 50",
            (record.gist,),
        )
        return [
            *(Judgement(**row) for row in rows),
            *(each for each in self._opened if each.gist == record.gist),
        ]

    def _check(self, case: _Case, parsed: ParsedReport, twins: list[Judgement]) -> None:
        faults = [
            *faults_in(_as_written(parsed) if case.due.ours else parsed),
            *islice(self._citations.faults_in(parsed), 10 * MOST_FAULTS),
        ]
        # Reports with no findings may well be identical, so that is no fault.
        quiet = isinstance(parsed.data, dict) and parsed.data.get("findings") == []
        if twins and not (quiet or is_empty(parsed)):
            exact = next((twin for twin in twins if twin.sha256 == case.record.sha256), None)
            other = Path((exact or twins[-1]).path).name
            if exact:
                faults.append(Fault(f"repeats {other} word for word"))
            else:
                faults.append(Fault(f"repeats {other} but for its dates and times", doubtful=True))
        case.faults = sorted(dict.fromkeys(faults), key=lambda fault: fault.doubtful)
        if faults:
            case.record = case.record._replace(checked="DOUBTFUL" if case.faults[0].doubtful else "FAIL")

    def _doubt(self, case: _Case, parsed: ParsedReport) -> None:
        """Have the first worker that answers check the claims, or a capable one if that leaves some."""
        job = self._job
        claims = stated_claims(parsed)
        # In our own reports only the findings come from a model, so nothing else needs a worker.
        if parsed.broken or is_empty(parsed) or (case.due.ours and not claims):
            return
        before = UNREAD if case.news else case.record.depth
        depth = before
        for worker in job.run.router.live("worker", job.lane.name):
            if depth == SKIPPED and not worker.capable:
                continue
            try:
                check = (
                    check_stated(worker, job.lane, parsed, claims)
                    if claims
                    else check_text(worker, job.lane, parsed)
                )
            except ModelError as error:
                self._last_error = "" if worker.down else str(error)
                continue
            case.doubted, case.whole, case.remark = check
            case.worker, job.report.worker = worker, worker.name
            depth = READ if check.whole else depth_of(worker)
            if depth == READ:
                break
        case.record = case.record._replace(depth=depth)
        case.news = case.news or depth > before

    def _store(self, case: _Case) -> None:
        job = self._job
        job.run.db.execute(
            """REPLACE INTO judged_reports (path, size, mtime_ns, sha256, gist, checked, depth)
               VALUES (?, ?, ?, ?, ?, ?, ?)""",
            case.record,
        )
        if not case.news:
            return
        findings = [self._of_fault(case, fault) for fault in case.faults[:MOST_FAULTS]]
        findings += [self._of_doubt(case, claim) for claim in case.doubted]
        for finding in findings:
            finding.id = finding_id(
                case.record.path, finding.claim, [each.quote for each in finding.evidence]
            )
            finding.group = case.name
            job.add(finding)
        listed = f"only {MOST_FAULTS} faults are listed" if len(case.faults) > MOST_FAULTS else ""
        remarks = [listed or (case.faults and count(len(case.faults), "fault")), case.remark]
        checked = case.record.checked
        if case.record.depth == UNREAD and checked != "FAIL":
            checked = "HELD"
        elif checked == "PASS" and not case.whole:
            checked = "UNCHECKED"
        job.report.judged.append(
            Judged(
                name=case.name,
                path=case.record.path,
                checked=checked,
                findings=[finding.id for finding in findings],
                remark="; ".join(str(each) for each in remarks if each),
            )
        )

    def _of_fault(self, case: _Case, fault: Fault) -> Finding:
        return Finding(
            claim=f"{case.name} {shorten(fault.what, 300)}.",
            evidence=[self._cite(case, range(index, index + 1)) for index in fault.lines],
            origin="code",
            tentative=fault.doubtful,
        )

    def _of_doubt(self, case: _Case, claim: Claim) -> Finding:
        said = self._cite(case, range(claim.line, claim.line + 1))
        runs = [
            [i for _, i in run] for _, run in groupby(enumerate(claim.evidence), lambda at: at[1] - at[0])
        ]
        quotes = [self._cite(case, range(run[0], run[-1] + 1)) for run in runs]
        assert case.worker
        finding = Finding(
            claim=f"The report's own evidence does not support “{said.quote}”",
            evidence=[said, *quotes],
            disputes=True,
            # Ours were first judged with the lines around each quote, which this reviewer does not see.
            # A small worker may choose the wrong lines, which support nothing.
            tentative=case.due.ours or not (claim.stated or case.worker.capable),
            made_by=sorted(case.worker.about.marks),
        )
        if not quotes:
            # Shown no evidence, the reviewer would uphold the doubt whatever the truth.
            finding.verdict, finding.reason = "DROP", "The worker named no evidence to check it against."
        return finding

    def _cite(self, case: _Case, span: range) -> Evidence:
        assert case.parsed
        source = replace(case.parsed.source, path=Path(case.record.path))
        evidence = self._job.cite(source, span)
        self._job.report.sources[int(evidence.source) - 1].is_report = True
        evidence.quote = evidence.quote if len(evidence.quote) < 5000 else shorten(evidence.quote, 5000)[:-1]
        return evidence


def _renamed_from(twins: list[Judgement], record: Judgement) -> Judgement | None:
    gone = (twin for twin in twins if twin.sha256 == record.sha256 and not os.path.exists(on_disk(twin.path)))  # noqa: PTH110
    # A rename keeps the time of saving; the same words saved anew are a repeat.
    return next((twin for twin in gone if twin.mtime_ns == record.mtime_ns), None)


def _is_a_verdict(parsed: ParsedReport) -> bool:
    return (
        isinstance(parsed.data, dict) and parsed.data.get("lane") == "report-qa" and "judged" in parsed.data
    )


def _as_written(parsed: ParsedReport) -> ParsedReport:
    """Blank all of one of our reports but the kept claims. Its status is a tally, and no all-clear."""
    kept = {
        f"{place}.claim" for place, finding in standing_findings(parsed) if finding.get("origin") != "code"
    }
    lines = tuple(
        line if line.place in kept else replace(line, text="-", label="") for line in parsed.source.lines
    )
    return replace(parsed, source=replace(parsed.source, lines=lines))
