"""The step: retrieve with code, answer from code's own records if they can, and only then ask a model."""

from core.errors import UsageError
from core.run import Run
from core.secrets import mask
from core.wording import count, one_line
from facts.retrieval import Search
from lanes.ask.question import read_question
from lanes.ask.result import Result, quote_of
from lanes.ask.sheet import from_the_sheet
from lanes.ask.sources import refreshed_index
from lanes.ask.tasks import current_items, from_the_queue

PASSAGES = 5
# Of the passages, how many may be facts and queue items that do not answer the question.
RECORDS = 2
MAX_QUESTION_CHARACTERS = 500


def ask(run: Run, question: str) -> str:
    if len(question) > MAX_QUESTION_CHARACTERS:
        raise UsageError(
            f"The question is over the limit of {MAX_QUESTION_CHARACTERS} characters. Shorten it."
        )
    asked = read_question(mask(one_line(question)))
    if not asked.terms and asked.kind not in ("tasks", "decision"):
        raise UsageError(
            'The question has no word to search for. Try: nightlanes ask "who sends the budget?"'
        )
    result = Result()
    hits = Search(refreshed_index(run, result.remarks), asked.query).best(PASSAGES)
    items = current_items(run)
    facts, near_facts = from_the_sheet(run, asked)
    tasks, near_tasks = from_the_queue(run, asked, items)
    result.sentences = tasks or facts
    records = [sentence.quote for sentence in result.sentences] or (near_facts + near_tasks)[:RECORDS]
    found = [quote_of(hit.passage) for hit in hits]
    result.passages = (records + found if result.sentences else found[:3] + records + found[3:])[:PASSAGES]
    if not result.sentences and hits:
        from lanes.ask.answering import answer

        answer(run, asked, hits, items, result)
    if result.unfinished:
        run.hold(result.unfinished)
    run.outcome.extra |= result.as_json()
    run.outcome.text = result.as_text()
    given = f"Answered in {count(len(result.sentences), 'sentence')}" if result.sentences else "No answer"
    return " ".join([f"{given}; {count(len(result.passages), 'passage')} found.", *result.remarks])
