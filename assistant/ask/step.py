"""The step: code finds the passages, a worker answers from them, and the gate judges the answer."""

from assistant.ask.offer import Offer, from_a_file
from assistant.ask.result import Quote, Result
from assistant.ask.sheet import from_the_sheet
from assistant.ask.sources import refreshed_index
from assistant.ask.tasks import current_items, from_the_queue
from core.errors import UsageError
from core.run import Run
from core.text.phrases import count, one_line
from core.text.secrets import mask
from facts.search.retrieval import Search
from facts.words import content_words

PASSAGES = 5
MAX_QUESTION_CHARACTERS = 500


def ask(run: Run, question: str) -> str:
    if len(question) > MAX_QUESTION_CHARACTERS:
        raise UsageError(
            f"The question is over the limit of {MAX_QUESTION_CHARACTERS} characters. Shorten it."
        )
    question = mask(one_line(question))
    items = current_items(run)
    tasks, more_tasks = from_the_queue(run, question, items)
    # "What do I have to do?" has no such word either, but the queue can answer it.
    if not content_words(question) and not (question and tasks):
        raise UsageError(
            'The question has no word to search for. Try: nightlanes ask "who sends the budget?"'
        )
    result = Result()
    hits = Search(refreshed_index(run, result.remarks), question).best(PASSAGES)
    offers = _best_first([from_a_file(hit, items) for hit in hits], from_the_sheet(run, question) + tasks)
    if offers:
        from assistant.ask.answering import answer

        answer(run, question, offers, result)
    cited = [quote for sentence in result.sentences for quote in sentence.quotes]
    result.passages = _closest(cited, offers)
    if more_tasks and any(quote.kind == "queue" for quote in cited or result.passages):
        result.remarks.append(more_tasks)
    if result.unfinished:
        run.hold(result.unfinished)
    run.outcome.extra |= result.as_json()
    run.outcome.text = result.as_text()
    given = f"Answered in {count(len(result.sentences), 'sentence')}" if result.sentences else "No answer"
    return " ".join([f"{given}; {count(len(result.passages), 'passage')} found.", *result.remarks])


def _best_first(found: list[Offer], records: list[Offer]) -> list[Offer]:
    """A record goes before the files' passages if it touches as much of the question as any of them."""
    best = max((offer.coverage for offer in found), default=0)
    records = sorted(records, key=lambda offer: -offer.coverage)
    leading = sum(offer.coverage >= best for offer in records)
    return records[:leading] + found + records[leading:]


def _closest(cited: list[Quote], offers: list[Offer]) -> list[Quote]:
    touching = [offer.quote for offer in offers if offer.coverage > 0]
    return list(dict.fromkeys(cited + touching))[:PASSAGES]
