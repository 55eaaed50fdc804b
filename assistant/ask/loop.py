"""Gets the worker's answer. A capable worker may first call tools, within caps on steps, time and size."""

from assistant.ask.offered import Call, Offered
from assistant.ask.prompts import Answer, Turn, first_passages_prompt, turn_prompt
from assistant.tools.corpus import Corpus
from core.models.model import Model
from core.models.replies import Shape
from core.models.types import ModelError, ModelUnavailable, Prompt, UnusableReply, estimate_tokens
from core.run import Run, log

MOST_CALLS = 4
# No call is offered once this share of the worker's time, or of its context, is used.
TIME_FOR_CALLS, CONTEXT_FOR_CALLS = 0.5, 0.5


def get_answer(run: Run, corpus: Corpus, question: str, offered: Offered) -> tuple[Model, Answer] | None:
    """Return who answered what; None if there is nothing to answer from. Raises ModelError."""
    first = dict(offered.entries)
    kept_for_the_answer = run.seconds_left() * (1 - TIME_FOR_CALLS)
    if not (first or any(worker.capable for worker in run.router.live("worker"))):
        return None
    while True:
        worker = run.router.pick("worker")
        try:
            if worker.capable:
                return worker, _with_tools(run, worker, corpus, question, offered, kept_for_the_answer)
            if not first:
                return None
            return worker, reply_to(worker, first_passages_prompt(question, first, run.config.me), Answer)
        except ModelUnavailable as error:
            log.warning("%s: %s", worker.name, error)


def _with_tools(
    run: Run, worker: Model, corpus: Corpus, question: str, offered: Offered, kept_seconds: float
) -> Answer:
    while len(offered.calls) < MOST_CALLS and run.seconds_left() > kept_seconds:
        prompt = turn_prompt(question, offered, run.config.me, may_call=True)
        if estimate_tokens(prompt.instructions + prompt.text) > worker.about.context * CONTEXT_FOR_CALLS:
            break
        turn = reply_to(worker, prompt, Turn)
        if not turn.call:
            return turn
        offered.make(Call(turn.call.tool, turn.call.arguments), corpus)
        log.info("%s: %s", offered.calls[-1], offered.calls[-1].outcome)
    last = reply_to(worker, turn_prompt(question, offered, run.config.me, may_call=False), Turn)
    if last.call:
        raise UnusableReply(f"{worker.name} went on calling tools, and gave no answer")
    return last


def reply_to(worker: Model, prompt: Prompt, shape: type[Shape]) -> Shape:
    (reply,) = worker.ask([prompt], shape)
    if isinstance(reply, ModelError):
        raise reply
    return reply
