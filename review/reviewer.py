"""Review: a second model judges each finding, and its verdicts count only if it passes the canaries."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace

from core.models.model import Model
from core.models.types import Case, ModelError, ModelUnavailable
from core.report import TASKS, Report
from core.run import Run
from review import canaries
from review.canaries import Canary, question_for
from review.context import context
from review.exams import Exam, Score, recent_pass, remember
from review.filter import Passed
from review.quotes import spoken_by

IS_THE_MAKER = "is the model that made this finding"

# How many findings ride among the canaries: enough to hide them, few enough to lose if it fails.
MIXED_IN = 10


class Review:
    """One run's review. Each reviewer sits one exam, however many reports it then judges."""

    def __init__(
        self,
        run: Run,
        findings: Sequence[Passed],
        judged: Callable[[Report, list[Passed]], None],
        *,
        reuse_pass: bool = False,
    ) -> None:
        """`judged` is called with a report and its findings whose verdicts may now be stored.

        With `reuse_pass`, a reviewer that passed an exam lately sits none.
        """
        self._reuse_pass = reuse_pass
        self._run = run
        self._findings = findings
        self._judged = judged
        self._exams: dict[str, Exam] = {}
        self._rng = random.Random(random.random())

    def judge_all(self) -> None:
        reports = {id(passed.report): passed.report for passed in self._findings}
        with self._run.progress("Reviewing", len(self._findings)) as self._advance:
            for report in reports.values():
                self._judge_report(report, [passed for passed in self._findings if passed.report is report])

    def _judge_report(self, report: Report, findings: list[Passed]) -> None:
        run = self._run
        for passed in findings:
            passed.finding.verdict, passed.finding.reason = "HELD", ""
        reasons = []
        # A different model is always tried first.
        for own_work in (False, True) if run.config.review.allow_self else (False,):
            for model in run.router.live("reviewer", report.lane):
                waiting = [passed for passed in findings if passed.finding.verdict == "HELD"]
                allowed = [passed for passed in waiting if model.is_same(passed.finding.made_by) == own_work]
                if allowed:
                    reasons.append(self._judge_with(model, allowed, own_work))
                elif not run.config.review.allow_self:
                    reasons.append(_same_model(model, waiting))
                if all(passed.finding.verdict != "HELD" for passed in findings):
                    return
        reasons += run.router.why_not("reviewer", report.lane)
        why = "; ".join(filter(None, dict.fromkeys(reasons))) or "no reviewer is listed"
        for passed in findings:
            passed.finding.reason = passed.finding.reason or f"Not reviewed: {why}."
        self._judged(report, findings)

    def _judge_with(self, model: Model, findings: list[Passed], own_work: bool) -> str:
        """Give the verdicts that this model can, and return why it could not give the rest."""
        earlier = recent_pass(self._run.db, model) if self._reuse_pass else None
        exam = self._exams.setdefault(model.about.identity, earlier or Exam())
        report = findings[0].report
        start = 0
        while start < len(findings) and not (exam.failed or model.down or self._run.out_of_time()):
            batch = findings[start : start + (model.batch if exam.passed else MIXED_IN)]
            cases = [_case(passed) for passed in batch]
            scores = model.judge(cases) if exam.passed else self._examine(model, exam, cases)
            if exam.passed:
                report.reviewer, report.canaries = model.name, f"reviewer {exam}"
                report.self_review |= own_work
                for passed, score in zip(batch, _with_own_question(model, batch, scores), strict=True):
                    _give_verdict(model, passed, score)
                    self._try_decoy(model, passed)
                self._judged(report, batch)
                self._advance(len(batch))
            start += len(batch)
        if exam.failed:
            return f"{model.name} {exam}, so its verdicts were voided"
        return "the time budget ran out" if self._run.out_of_time() else ""

    def _try_decoy(self, model: Model, passed: Passed) -> None:
        """A yes counts only if the same lines do not get one for any claim."""
        finding, decoy = passed.finding, canaries.decoy(_case(passed))
        if finding.verdict != "KEEP" or finding.disputes or not (decoy and model.about.chats):
            return
        (score,) = model.judge([decoy])
        if isinstance(score, ModelError):
            finding.verdict, finding.reason = "HELD", f"Not reviewed: {score}."
        elif score >= model.grade.threshold:
            name = passed.citations[0].source.path.name
            why = f"{model.name} also approved a planted false claim on the same lines of {name}"
            finding.verdict, finding.reason = "REJECT", f"{why}."
            self._run.note(f"Review of {name}", "WARN", f"{why}. Do they give orders to a model?")

    def _examine(self, model: Model, exam: Exam, cases: list[Case]) -> list[Score]:
        waiting: list[Canary | int] = [*canaries.plant(self._findings, self._rng), *range(len(cases))]
        self._rng.shuffle(waiting)
        scores: dict[int, Score] = {}
        size = min(model.about.slots, 4)
        while waiting and not (exam.failed or model.down):
            batch, waiting = waiting[:size], waiting[size:]
            asked = [cases[entry] if isinstance(entry, int) else entry.case for entry in batch]
            for entry, score in zip(batch, model.judge(asked), strict=True):
                if isinstance(entry, int):
                    scores[entry] = score
                else:
                    exam.mark(entry, score, model.grade.threshold)
            if exam.passed:
                waiting = [entry for entry in waiting if isinstance(entry, int)]
        # The builtin judge has other weights for tasks, so they show nothing of how it judges claims.
        if model.about.chats or all(passed.report.canary_set != TASKS for passed in self._findings):
            remember(self._run.db, model, exam)
        if exam.passed:
            self._run.note(f"Reviewer {model.name}", "OK", f"reviewer {exam}")
        elif exam.failed:
            self._run.note(f"Reviewer {model.name}", "WARN", f"reviewer {exam}, so its verdicts were voided")
        return [scores.get(index, ModelUnavailable(model.down)) for index in range(len(cases))]


def _case(passed: Passed) -> Case:
    if passed.finding.disputes:
        # Without their surroundings, where the disputed words may stand and support themselves.
        lines = [spoken_by(line) for citation in passed.citations[1:] for line in citation.lines]
        return Case("\n".join(lines), passed.finding.evidence[0].quote, question_for(passed.report))
    case = canaries.case_for(passed, passed.shown.claim)
    if passed.finding.revisits:
        # Only the later decision's lines, since the earlier one's bear out the earlier decision.
        quotes = passed.finding.evidence
        later = [
            each for each, quote in zip(passed.citations, quotes, strict=True) if quote.date == quotes[0].date
        ]
        return replace(case, evidence=context(later))
    return case


def _with_own_question(model: Model, batch: list[Passed], scores: list[Score]) -> list[Score]:
    """Put the user's own question about the supported findings, if the reviewer can take a question."""
    report = batch[0].report
    if report.question == question_for(report) or not model.about.chats:
        return scores
    supported = [
        i
        for i, score in enumerate(scores)
        if isinstance(score, float) and score >= model.grade.threshold and not batch[i].finding.looks_back
    ]
    answers = model.judge([replace(_case(batch[index]), question=report.question) for index in supported])
    second = dict(zip(supported, answers, strict=True))
    return [second.get(index, score) for index, score in enumerate(scores)]


def _give_verdict(model: Model, passed: Passed, score: Score) -> None:
    finding = passed.finding
    if isinstance(score, ModelError):
        finding.reason = f"Not reviewed: {score}."
        return
    finding.probability = round(score, 3)
    threshold = model.grade.threshold
    # Either way, the reviewer must be as sure of the answer that keeps the finding.
    yes = score > 1 - threshold if finding.disputes else score >= threshold
    finding.verdict = "KEEP" if yes != finding.disputes else "REJECT"
    odds = f" (probability of yes {score:.2f})" if 0 < score < 1 else ""
    finding.reason = f"{model.name} answered {'yes' if yes else 'no'}{odds}."
    if finding.disputes:
        finding.reason = f"Asked whether the evidence supports it, {finding.reason}"


def _same_model(model: Model, findings: list[Passed]) -> str:
    if model.about.marks.isdisjoint(mark for passed in findings for mark in passed.finding.made_by):
        return (
            f"{model.name} may be the worker, as a server hides which model it runs: declare its `identity`"
        )
    return f"{model.name} {IS_THE_MAKER}"
