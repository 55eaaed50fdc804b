"""The step: code finds the first passages, a worker answers, and the gate judges the answer."""

import sys

from assistant.ask.first_look import PASSAGES, first_look
from assistant.ask.offered import Offered
from assistant.ask.result import Result, at_a_glance
from assistant.tools.arguments import MOST_CHARACTERS
from assistant.tools.corpus import Corpus
from assistant.tools.entries import Kind, Quote, ToolError
from core.errors import Held, UsageError
from core.run import Run
from core.text.phrases import count, one_line
from core.text.secrets import mask
from facts.words import content_words

INDEXING_SHARE = 0.25
MAY_BE_PARTIAL: dict[Kind, str] = {
    "source": "A list may be partial: more passages fit the question than were read.",
    "queue": "A list may be partial: the queue has more items than were read. See `nightlanes queue`.",
    "decision": "A list may be partial: more decisions fit than were read. See the note Decisions.",
    "fact": "A list may be partial: more facts fit than were read. See `nightlanes status`.",
}


def ask(run: Run, question: str) -> str:
    question = mask(one_line(question))
    if len(question) > MOST_CHARACTERS:
        raise UsageError(f"The question is over the limit of {MOST_CHARACTERS} characters. Shorten it.")
    corpus, result = Corpus(run.config, run.db, run.step.budget * INDEXING_SHARE), Result()
    try:
        offered = first_look(corpus, question)
    except ToolError as error:
        raise Held(str(error)) from None
    # "What do I have to do?" has no such word either, but the queue can answer it.
    if not content_words(question) and not (question and offered.entries):
        raise UsageError(
            'The question has no word to search for. Try: nightlanes ask "who sends the budget?"'
        )
    if sys.stderr.isatty() and (first := _closest([], offered)):
        print(at_a_glance(first), file=sys.stderr, flush=True)

    from assistant.ask.answering import answer

    answer(run, corpus, question, offered, result)
    cited = [quote for sentence in result.sentences for quote in sentence.quotes]
    result.passages = _closest(cited, offered)
    result.calls = [str(call) for call in offered.calls]
    _say_what_is_missing(run, corpus, offered, result)
    run.outcome.extra |= result.as_json()
    run.outcome.text = result.as_text()
    given = f"Answered in {count(len(result.sentences), 'sentence')}" if result.sentences else "No answer"
    return " ".join([f"{given}; {count(len(result.passages), 'passage')} found.", *result.remarks])


def _say_what_is_missing(run: Run, corpus: Corpus, offered: Offered, result: Result) -> None:
    result.remarks += corpus.unreadable()
    for why in corpus.missing_folders():
        run.fail(why)
    for why in filter(None, [*corpus.unindexed(), result.unfinished]):
        run.hold(why)
    kinds = {quote.kind for sentence in result.sentences for quote in sentence.quotes}
    if not (result.is_list or len(result.sentences) > 1):
        # One task is seldom all that a question about the queue is after.
        kinds = (kinds or {quote.kind for quote in result.passages}) & {"queue"}
    remarks = [MAY_BE_PARTIAL[kind] for kind in sorted(kinds & offered.partial)]
    result.partial = bool(remarks)
    result.remarks += remarks


def _closest(cited: list[Quote], offered: Offered) -> list[Quote]:
    touching = [entry.quote for entry in offered.entries.values() if entry.coverage > 0]
    return list(dict.fromkeys(cited + touching))[:PASSAGES]
