"""Puts a model through the suite, with the prompts that the lanes and the review use."""

import secrets
from collections.abc import Sequence
from typing import TypeVar

from core.models.model import Model
from core.models.types import ModelError, Prompt, UnusableReply
from core.run import Run
from facts.passages import Passage
from lanes.bench import scoring, suite
from lanes.bench.result import Rate, Result, Speed
from lanes.runner.listing import list_findings
from lanes.runner.spec import builtin_spec
from lanes.runner.stating import Place, state

Answer = TypeVar("Answer")

LANE = "action-items"
TIMED_OUTPUT_TOKENS = 32


def reviewing(run: Run, model: Model, result: Result) -> None:
    cases = suite.load().cases()
    first_call = _next_call(run)
    scores = _answered(model.judge(list(cases)))
    # A judge that does not chat was calibrated on far more cases than these.
    result.threshold, kept, rejected = scoring.score_reviewing(
        list(cases.values()), scores, fit=model.about.chats
    )
    result.true_kept, result.false_rejected = kept, rejected
    result.reviewing = Rate(count=kept.count + rejected.count, of=len(cases))
    result.reviews = scoring.may_review(result.reviewing, kept, rejected)
    if not model.about.chats:
        sums = "SELECT sum(prompt_tokens), sum(seconds) FROM calls WHERE run = ? AND rowid >= ?"
        tokens, seconds = run.db.execute(sums, (run.id, first_call)).fetchone()
        result.prompt_speed = Speed(tokens=tokens, seconds=round(seconds, 3))


def working(run: Run, model: Model, result: Result) -> None:
    """Grade a worker. Each test ends once its outcome is certain, since weak models are often slow too."""
    first_call = _next_call(run)
    listed = _listing(model)
    result.extraction = Rate(count=listed.found, of=listed.found + listed.missed)
    result.invention = Rate(count=listed.invented, of=listed.found + listed.invented)
    result.not_capable = listed.why_not_capable() or None
    if result.not_capable:
        result.wording_invention, words_well = _wording(model)
        result.grade = "small" if words_well else "demoted"
    else:
        result.grade = "capable"
    counts = "SELECT sum(outcome = 'ok'), count(*) FROM calls WHERE run = ? AND rowid >= ?"
    usable, replies = run.db.execute(counts, (run.id, first_call)).fetchone()
    result.schema_compliance = Rate(count=usable, of=replies)


def _listing(model: Model) -> scoring.Listing:
    meetings = suite.load().reading
    listed = scoring.Listing(tasks=sum(len(meeting.tasks) for meeting in meetings))
    for meeting in meetings:
        source = meeting.source()
        span = range(len(source.lines))
        (statements,) = _answered(
            list_findings(model, builtin_spec(LANE), [Passage(source, span, tuple(span))])
        )
        listed.add(meeting, statements)
        if listed.why_not_capable():
            break
    return listed


def _wording(model: Model) -> tuple[Rate, bool]:
    """Return the share of places that it worded wrongly, and whether it worded enough rightly."""
    meetings = suite.load().reading
    places = [(meeting.source(), task) for meeting in meetings for task in meeting.placed_tasks()]
    needed = scoring.WORDS_ENOUGH * len(places)
    right = wrong = 0
    for source, task in places:
        index = max(at for at, line in enumerate(source.lines) if line.number == task.place)
        (statements,) = _answered(state(model, builtin_spec(LANE), source, [Place(index, "task", 1)]))
        if scoring.is_worded(task, statements or []):
            right += 1
        else:
            wrong += 1
        if right >= needed or len(places) - wrong < needed:
            break
    return Rate(count=wrong, of=right + wrong), right >= needed


def speed(run: Run, model: Model, result: Result) -> None:
    """Time one long prompt and one long reply. It comes last, so that loading is not counted."""
    # A new first word each time, or the server's cache would read the prompt.
    text = suite.load().reading[0].text()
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
