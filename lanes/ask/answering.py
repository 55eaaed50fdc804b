"""Has a worker answer from each passage, and keeps what fits the question and passes the gate."""

from collections.abc import Iterator
from dataclasses import replace

from core import clock
from core.models.types import ModelUnavailable, Prompt
from core.report import Finding, Report, ReportSource
from core.run import Run, log
from facts.owners import ownership
from facts.passages import Passage
from facts.retrieval import Hit
from facts.source import Source
from facts.words import overlap
from lanes.ask.fitting import Fitted, fit
from lanes.ask.options import options_in
from lanes.ask.prompts import EXAMPLE_SENTENCES, Answer, prompt_for
from lanes.ask.question import Question
from lanes.ask.result import Result, Sentence, evidence_for, quote_of
from lanes.ask.tasks import owed_by
from review.admission import RECENT
from review.gate import judge_report
from review.queue import Item

# A small worker answers whatever it is shown, so it sees only passages with this much of the question.
LEAST_COVERAGE = 0.5
# Of the time that is left. The rest is the reviewer's, so that what was found by then can be given.
WORKERS_SHARE = 0.6
# A near miss gets a hesitant yes, and no answer is better than a wrong one.
SURE = 0.9
REPEAT = 0.7


def answer(run: Run, question: Question, hits: list[Hit], items: list[Item], result: Result) -> None:
    report = Report(
        lane="ask",
        queued=False,
        question=f"Does the evidence give this as the answer to “{question.text}?”",
        examples=EXAMPLE_SENTENCES,
    )
    if question.kind == "tasks":
        hits = [] if question.due_by else _promises(run, question, hits, items)
    if not hits:
        return
    proposed: list[Fitted] = []
    reserved = max(run.seconds_left(), 0) * (1 - WORKERS_SHARE)
    run.deadline -= reserved
    for fitted, marks in _proposals(run, question, hits, result):
        proposed.append(fitted)
        source = fitted.passage.source
        report.sources.append(ReportSource(id=len(proposed), path=str(source.path), sha256=source.sha256))
        evidence = evidence_for(fitted.passage, len(proposed))
        report.findings.append(Finding(claim=fitted.claim, evidence=[evidence], made_by=marks))
    run.deadline += reserved
    judge_report(run, report, titled=True)
    for fitted, finding in zip(proposed, report.findings, strict=True):
        log.info("%s: %s %s", finding.verdict, finding.claim, finding.reason)
        if finding.verdict == "HELD":
            result.unfinished = result.unfinished or finding.reason
        kept = finding.verdict == "KEEP" and (finding.probability or 0) >= SURE
        # Each further passage is another chance for the reviewer to slip, so a second answer needs more.
        if result.sentences and not question.is_open:
            kept = kept and question.is_about(
                " ".join([fitted.passage.source.title, finding.evidence[0].quote])
            )
        if kept and not any(_repeats(fitted.text, each.text) for each in result.sentences):
            result.sentences.append(Sentence(fitted.text, quote_of(fitted.passage), fitted.claim))


def _repeats(text: str, other: str) -> bool:
    return text == other or max(overlap(text, other), overlap(other, text)) >= REPEAT


def _proposals(
    run: Run, question: Question, hits: list[Hit], result: Result
) -> Iterator[tuple[Fitted, list[str]]]:
    """Yield each answer that fits, with the marks of its worker. The next worker takes what one left."""
    for worker in run.router.live("worker"):
        hits, prompts = _prompts(question, hits, capable=worker.capable)
        replies = worker.ask(prompts, Answer)
        for hit, reply in zip(hits, replies, strict=True):
            log.info("%s: %s", worker.name, reply)
            if isinstance(reply, Answer):
                if fitted := fit(question, hit.passage, reply.answer, "".join(run.config.me[:1])):
                    yield fitted, sorted(worker.about.marks)
            elif not isinstance(reply, ModelUnavailable):
                result.unfinished = str(reply)
        hits = [hit for hit, reply in zip(hits, replies, strict=True) if isinstance(reply, ModelUnavailable)]
        if not hits:
            return
    result.unfinished = (
        f"No worker is available ({'; '.join(run.router.why_not('worker')) or 'none is listed'})"
    )


def _prompts(question: Question, hits: list[Hit], *, capable: bool) -> tuple[list[Hit], list[Prompt]]:
    """Return the passages that are worth asking about, and a prompt for each."""
    asked, prompts = [], []
    for hit in hits:
        options = None if capable else options_in(question, hit.passage)
        if capable or (options and hit.coverage >= LEAST_COVERAGE):
            asked.append(hit)
            prompts.append(prompt_for(question, hit.passage, options))
    return asked, prompts


def _promises(run: Run, question: Question, hits: list[Hit], items: list[Item]) -> list[Hit]:
    """Narrow the passages to the promises that are asked about, and that the queue has not heard of."""
    return [
        replace(hit, passage=Passage(hit.passage.source, range(at, at + 1), (at,)))
        for hit in hits
        for at in hit.passage.span
        if _is_owed(run, question, hit.passage.source, at, items)
    ][: len(hits)]


def _is_owed(run: Run, question: Question, source: Source, at: int, items: list[Item]) -> bool:
    line = source.lines[at]
    if clock.today() - source.date_of(line) > RECENT or "[x]" in (line.label + line.text).lower():
        return False
    for item in items:
        if item.path == source.path and (item.quote in line.text or line.text in item.quote):
            return False
    task = ownership(source, at)
    return bool(task and task.owner and not task.refused and owed_by(question, run.config.me)(task.owner))
