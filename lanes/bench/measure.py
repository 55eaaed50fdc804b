"""Puts a model through the suite, with the prompts that the lanes and the review use."""

import secrets
from collections.abc import Sequence
from typing import TypeVar

from core.models.model import Model
from core.models.types import ModelError, Prompt, UnusableReply
from core.run import Run
from facts.passages import Passage
from lanes.action_items import ActionItems
from lanes.bench import scoring, suite
from lanes.bench.result import Rate, Result, Speed
from lanes.pointing import point

Answer = TypeVar("Answer")

# One more than any meeting of the suite has. It ends a small model that would list every line.
MOST_CLAIMS = 4
TIMED_OUTPUT_TOKENS = 32


def reviewing(run: Run, model: Model, result: Result) -> None:
    cases = suite.load().cases()
    first_call = _next_call(run)
    scores = _answered(model.judge(list(cases)))
    result.threshold, kept, rejected = scoring.score_reviewing(list(cases.values()), scores)
    result.true_kept, result.false_rejected = kept, rejected
    result.reviewing = Rate(count=kept.count + rejected.count, of=len(cases))
    result.reviews = scoring.may_review(result.reviewing, kept, rejected)
    if not model.about.chats:
        sums = "SELECT sum(prompt_tokens), sum(seconds) FROM calls WHERE run = ? AND rowid >= ?"
        tokens, seconds = run.db.execute(sums, (run.id, first_call)).fetchone()
        result.prompt_speed = Speed(tokens=tokens, seconds=round(seconds, 3))


def working(run: Run, model: Model, result: Result) -> None:
    texts, lane = suite.load(), ActionItems()
    lines = [Passage(suite.transcript(line), range(1), (0,), picked=True) for line in texts.wording]
    passages = []
    for meeting in texts.reading:
        source = suite.transcript(meeting.text)
        span = range(len(source.lines))
        passages.append(Passage(source, span, tuple(span), most=MOST_CLAIMS))
    first_call = _next_call(run)
    worded = [claims[0][1] if claims else "" for claims in _answered(point(model, lane, lines))]
    read = [claims or [] for claims in _answered(point(model, lane, passages))]
    counts = "SELECT sum(outcome = 'ok'), count(*) FROM calls WHERE run = ? AND rowid >= ?"
    usable, replies = run.db.execute(counts, (run.id, first_call)).fetchone()
    result.schema_compliance = Rate(count=usable, of=replies)
    result.wording_invention = scoring.score_wording(texts.wording, worded)
    result.extraction, result.invention = scoring.score_reading(texts.reading, read)
    result.grade = scoring.worker_grade(result.extraction, result.invention, result.wording_invention)


def speed(run: Run, model: Model, result: Result) -> None:
    """Time one long prompt and one long reply. It comes last, so that loading is not counted."""
    # A new first word each time, or the server's cache would read the prompt.
    text = "".join(meeting.text for meeting in suite.load().reading[:2])
    long_prompt = Prompt(f"{secrets.token_hex(3)} Summarise.", text, max_tokens=1)
    prompt_tokens, _, seconds = model.time(long_prompt)
    result.prompt_speed = Speed(tokens=prompt_tokens, seconds=round(seconds, 3))
    long_reply = Prompt(secrets.token_hex(3), "Tell a long story.", max_tokens=TIMED_OUTPUT_TOKENS)
    prompt_tokens, output_tokens, seconds = model.time(long_reply)
    reading = min(prompt_tokens / max(result.prompt_speed.per_second, 0.1), seconds / 2)
    result.output_speed = Speed(tokens=output_tokens, seconds=round(seconds - reading, 3))


def _answered(answers: Sequence[Answer | ModelError]) -> list[Answer | None]:
    """Count an unusable reply against the model, as None. A server's fault is raised: it proves nothing."""
    for answer in answers:
        if isinstance(answer, ModelError) and not isinstance(answer, UnusableReply):
            raise answer
    return [None if isinstance(answer, ModelError) else answer for answer in answers]


def _next_call(run: Run) -> int:
    return int(run.db.execute("SELECT coalesce(max(rowid), 0) + 1 FROM calls").fetchone()[0])
