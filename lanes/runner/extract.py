"""Has one worker read the unread lines of one source. Its grade decides only who proposes the places."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import TYPE_CHECKING

from core.models.types import BadReply, ModelError, ModelUnavailable, Ranker, estimate_tokens
from facts.passages import Passage, stretches, word_count
from facts.source import Source
from facts.structure import marked_lines
from lanes.runner import reconcile
from lanes.runner.citing import owner_named
from lanes.runner.listing import list_findings
from lanes.runner.places import Ranks, propose, rank_lines
from lanes.runner.showing import numbered
from lanes.runner.spec import LaneSpec
from lanes.runner.statement import Statement
from lanes.runner.stating import state
from lanes.runner.structured import needs_no_worker, with_structure

if TYPE_CHECKING:
    from core.models.model import Model

# Words in one prompt: over an hour of talk, or as much as a small model lists without looping.
CAPABLE_WORDS, SMALL_WORDS = 12_000, 300
# A passage that gets no usable list is halved, down to so many words.
FEWEST_WORDS = 100
# Of the context. The rest is for the question, the reply and the error in counting tokens.
TEXT_SHARE = 0.55


@dataclass
class Extraction:
    statements: list[Statement] = field(default_factory=list)
    # Indexes of the lines that were answered for, and of those that the ranker passed over.
    read: list[int] = field(default_factory=list)
    passed_over: list[int] = field(default_factory=list)
    ranks: Ranks = field(default_factory=dict)
    # Why other lines are still unread.
    error: ModelError | None = None


def extract(
    worker: "Model",
    ranker: Ranker | None,
    spec: LaneSpec,
    source: Source,
    unread: Sequence[int],
    out_of_time: Callable[[], bool] = lambda: False,
) -> Extraction:
    """With a ranker, the worker is asked about the places that it proposes. Else it lists them itself."""
    found = Extraction()
    if not unread:
        return found
    try:
        if ranker:
            _ask_about_places(worker, ranker, spec, source, unread, found, out_of_time)
        else:
            _have_listed(worker, spec, source, unread, found, out_of_time)
    except ModelUnavailable as error:
        found.error = error
    for statement in found.statements:
        statement.owner = owner_named(statement.owner, source, statement.index)
    if spec.tasks:
        found.statements = with_structure(source, found.statements, set(found.read))
    try:
        _reconcile(worker, spec, source, found, saw_all=not ranker and worker.capable)
    except ModelUnavailable as error:
        # Half reconciled, a task that was called off could be queued. It is all read again instead.
        return Extraction(error=error)
    return found


def _ask_about_places(
    worker: "Model",
    ranker: Ranker,
    spec: LaneSpec,
    source: Source,
    unread: Sequence[int],
    found: Extraction,
    out_of_time: Callable[[], bool],
) -> None:
    found.ranks = rank_lines(ranker, source, unread)
    places = propose(spec, source, unread, found.ranks)
    proposed = {place.index for place in places}
    found.passed_over = [index for index in unread if index not in proposed]
    if spec.tasks:
        marked = marked_lines(source)
        found.read = [index for index in proposed if needs_no_worker(marked.get(index))]
        places = [place for place in places if not needs_no_worker(marked.get(place.index))]
    for _, of_one_kind in groupby(places, lambda place: place.kind):
        asked = list(of_one_kind)
        if out_of_time():
            return
        for place, answer in zip(asked, state(worker, spec, source, asked), strict=True):
            if isinstance(answer, ModelError):
                found.error = answer
            else:
                found.statements += answer
                found.read.append(place.index)


def _have_listed(
    worker: "Model",
    spec: LaneSpec,
    source: Source,
    unread: Sequence[int],
    found: Extraction,
    out_of_time: Callable[[], bool],
) -> None:
    waiting = list(stretches(source, unread, _words_a_prompt(worker, source)))
    while waiting and not (worker.down or out_of_time()):
        passages, waiting = waiting[: worker.about.slots], waiting[worker.about.slots :]
        for passage, answer in zip(passages, list_findings(worker, spec, passages), strict=True):
            if not isinstance(answer, ModelError):
                # A statement that cites no new line was reported by an earlier reading.
                new = set(passage.new)
                found.statements += [each for each in answer if new & {each.index, *each.others}]
                found.read += passage.new
            elif isinstance(answer, BadReply) and (halves := _halves(passage)):
                waiting = halves + waiting
            else:
                found.error = answer


def _words_a_prompt(worker: "Model", source: Source) -> int:
    sample = range(min(len(source.lines), 300))
    tokens_a_word = estimate_tokens(numbered(source, sample)) / sum(
        word_count(source.lines[at]) for at in sample
    )
    fitting = int(worker.about.context * TEXT_SHARE / tokens_a_word)
    return min(CAPABLE_WORDS if worker.capable else SMALL_WORDS, fitting)


def _halves(passage: Passage) -> list[Passage]:
    words = sum(word_count(passage.source.lines[index]) for index in passage.new)
    halves = list(stretches(passage.source, passage.new, words * 2 // 3)) if words >= 2 * FEWEST_WORDS else []
    return halves if len(halves) > 1 else []


def _reconcile(worker: "Model", spec: LaneSpec, source: Source, found: Extraction, *, saw_all: bool) -> None:
    """`saw_all`: the worker was asked to reconcile whatever one prompt held."""
    if not (saw_all and len({statement.window for statement in found.statements}) <= 1):
        found.statements = reconcile.merge_repeats(worker, found.statements)
    if not spec.tasks:
        return
    if not saw_all:
        reconcile.give_deadlines_back(found.statements)
    for statement in found.statements:
        if not (statement.dropped or statement.by_code):
            last_said = max([statement.index, *statement.others])
            start = statement.window.stop if saw_all else last_said + 1
            reconcile.apply_changes(worker, statement, source, range(start, len(source.lines)), found.ranks)
