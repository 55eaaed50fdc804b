"""Has a worker answer, and keeps the sentences that pass the gate."""

from assistant.ask.loop import get_answer
from assistant.ask.offered import Offered
from assistant.ask.prompts import MOST_SENTENCES, Said
from assistant.ask.restating import Unanswered, restated
from assistant.ask.result import Loss, Result, Sentence
from assistant.tools.corpus import Corpus
from assistant.tools.entries import Entry, Quote, evidence_for
from core.models.model import Model
from core.models.types import ModelError
from core.report import Finding, Report, ReportSource, Verdict
from core.run import Run, log
from core.text.phrases import one_line
from core.text.secrets import mask
from review.gate import judge_report

# The worker's share of the time that is left. The rest is for checking.
WORKERS_SHARE = 0.7


def answer(run: Run, corpus: Corpus, question: str, offered: Offered, result: Result) -> None:
    try:
        with run.limited_to(run.seconds_left() * WORKERS_SHARE):
            answered = get_answer(run, corpus, question, offered)
    except ModelError as error:
        result.unfinished = str(error)
        return
    if answered is None:
        return
    worker, reply = answered
    log.info("%s: %s", worker.name, mask(str(reply)))
    if not reply.answered:
        return
    result.is_list = reply.is_list
    proposed = {one_line(mask(said.text)): _cited(said, offered) for said in reply.sentences}
    for text in list(proposed)[MOST_SENTENCES:]:
        result.dropped.append(Loss(text, "DROP", f"It is over the limit of {MOST_SENTENCES} sentences."))
        del proposed[text]
    claims = {text: cited for text, cited in proposed.items() if not cited or any(e.passage for e in cited)}
    report = _judged(run, worker, question, claims)
    findings = {finding.claim: finding for finding in report.findings}
    kept = report.with_verdict("KEEP")
    if kept and report.reviewer and not _reads_questions(run, report.reviewer):
        _check_that_it_answers(run, worker, question, kept, claims)
    for text, cited in proposed.items():
        _settle(findings.get(text), cited, result)


def _cited(said: Said, offered: Offered) -> list[Entry]:
    letters = dict.fromkeys(letter.strip("[] ").upper() for letter in [said.passage, said.also or ""])
    return [offered.entries[letter] for letter in letters if letter in offered.entries]


def _judged(run: Run, worker: Model, question: str, claims: dict[str, list[Entry]]) -> Report:
    report = Report(
        lane="ask", queued=False, question=f"Does the evidence give this as an answer to “{question}”?"
    )
    for claim, cited in claims.items():
        finding = Finding(claim=claim, made_by=sorted(worker.about.marks))
        for passage in {entry.quote: entry.passage for entry in cited if entry.passage}.values():
            source, number = passage.source, len(report.sources) + 1
            report.sources.append(ReportSource(id=number, path=str(source.path), sha256=source.sha256))
            finding.evidence.append(evidence_for(passage, number))
        report.findings.append(finding)
    judge_report(run, report, titled=True, reuse_pass=True)
    return report


def _reads_questions(run: Run, reviewer: str) -> bool:
    try:
        return run.router.model(reviewer).about.chats
    except ModelError:
        return False


def _check_that_it_answers(
    run: Run, worker: Model, question: str, kept: list[Finding], claims: dict[str, list[Entry]]
) -> None:
    """Give the kept sentences the verdict on the question, restated with their answer."""
    cited = [entry for finding in kept for entry in claims[finding.claim]]
    verdict: Verdict
    try:
        statement = mask(restated(worker, question, " ".join(finding.claim for finding in kept)))
    except Unanswered as why:
        verdict, reason = "REJECT", mask(str(why))
    except ModelError as error:
        verdict, reason = "HELD", f"It could not be checked for answering the question: {error}."
    else:
        (judged,) = _judged(run, worker, question, {statement: cited}).findings
        log.info("%s, restated: %s %s", judged.verdict, statement, judged.reason)
        verdict, reason = (
            judged.verdict,
            f"As an answer to the question it says “{statement}” {judged.reason}",
        )
        # A copied line, with its "I" and "that", is no whole sentence. It is quoted below the answer anyway.
        if verdict == "KEEP" and len(kept) == 1 and any(kept[0].claim in entry.shown for entry in cited):
            kept[0].claim = statement
    for finding in kept:
        finding.verdict, finding.reason = verdict, reason


def _settle(finding: Finding | None, cited: list[Entry], result: Result) -> None:
    """Give the sentence if it was kept, and otherwise the records that it cites, in their own words.

    A queue item or a decision has passed the gate already, and code measured a fact.
    """
    if finding and finding.verdict == "KEEP":
        quotes = [entry.quote for entry in cited if entry.passage]
        result.sentences.append(Sentence(finding.claim, quotes, finding.claim))
        for newer in (entry.newer for entry in cited if entry.newer):
            _give_record(newer, result)
        return
    if finding:
        log.info("%s: %s %s", finding.verdict, finding.claim, finding.reason)
        result.dropped.append(Loss(finding.claim, finding.verdict, finding.reason))
        if finding.verdict == "HELD":
            result.unfinished = finding.reason
    for entry in (entry for entry in cited if not entry.passage):
        for quote in filter(None, [entry.newer, entry.quote]):
            _give_record(quote, result)


def _give_record(quote: Quote, result: Result) -> None:
    sentence = Sentence(quote.task or f"{quote.text.rstrip('.')}.", [quote])
    if sentence not in result.sentences:
        result.sentences.append(sentence)
