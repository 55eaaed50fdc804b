"""Has a worker answer from the passages, and keeps the sentences that pass the gate."""

from string import ascii_uppercase

from assistant.ask.offer import Offer
from assistant.ask.prompts import MOST_SENTENCES, Answer, Said, prompt_for
from assistant.ask.result import Loss, Result, Sentence, evidence_for
from core.models.model import Model
from core.models.types import ModelError
from core.report import Finding, Report, ReportSource
from core.run import Run, log
from core.text.phrases import one_line
from core.text.secrets import mask
from review.gate import judge_report

# The worker's share of the time that is left. The rest is the reviewer's.
WORKERS_SHARE = 0.7


def answer(run: Run, question: str, offers: list[Offer], result: Result) -> None:
    lettered = dict(zip(ascii_uppercase, offers, strict=False))
    try:
        with run.limited_to(run.seconds_left() * WORKERS_SHARE):
            worker, reply = run.router.ask("worker", prompt_for(question, lettered, run.config.me), Answer)
    except ModelError as error:
        result.unfinished = str(error)
        return
    log.info("%s: %s", worker.name, mask(str(reply)))
    if not reply.answered:
        return
    report = Report(
        lane="ask", queued=False, question=f"Does the evidence give this as an answer to “{question}”?"
    )
    proposed = {one_line(mask(said.text)): _cited(said, lettered) for said in reply.sentences}
    findings = {}
    for number, (text, cited) in enumerate(proposed.items()):
        if number >= MOST_SENTENCES:
            result.dropped.append(Loss(text, "DROP", f"It is over the limit of {MOST_SENTENCES} sentences."))
        elif not cited or any(offer.passage for offer in cited):
            findings[text] = _add_finding(report, text, cited, worker)
    judge_report(run, report, titled=True)
    for text, cited in proposed.items():
        _settle(findings.get(text), cited, result)


def _cited(said: Said, lettered: dict[str, Offer]) -> list[Offer]:
    letters = dict.fromkeys(letter.strip("[] ").upper() for letter in [said.passage, said.also or ""])
    return [lettered[letter] for letter in letters if letter in lettered]


def _add_finding(report: Report, text: str, cited: list[Offer], worker: Model) -> Finding:
    finding = Finding(claim=text, made_by=sorted(worker.about.marks))
    for offer in cited:
        if offer.passage:
            source, number = offer.passage.source, len(report.sources) + 1
            report.sources.append(ReportSource(id=number, path=str(source.path), sha256=source.sha256))
            finding.evidence.append(evidence_for(offer.passage, number))
    report.findings.append(finding)
    return finding


def _settle(finding: Finding | None, cited: list[Offer], result: Result) -> None:
    """Give the sentence if it was kept, and otherwise the records that it cites, in their own words.

    A queue item has passed the gate already, and code measured a fact.
    """
    if finding and finding.verdict == "KEEP":
        quotes = [offer.quote for offer in cited if offer.passage]
        result.sentences.append(Sentence(finding.claim, quotes, finding.claim))
        return
    if finding:
        log.info("%s: %s %s", finding.verdict, finding.claim, finding.reason)
        result.dropped.append(Loss(finding.claim, finding.verdict, finding.reason))
        if finding.verdict == "HELD":
            result.unfinished = finding.reason
    for quote in (offer.quote for offer in cited if not offer.passage):
        sentence = Sentence(quote.task or f"{quote.text.rstrip('.')}.", [quote])
        if sentence not in result.sentences:
            result.sentences.append(sentence)
