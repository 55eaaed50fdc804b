"""Proposes the places that a small worker is asked about: structure's, and the ranker's."""

from collections.abc import Collection

from core.models.types import Ranker
from facts.outline import is_heading
from facts.ranking import chunks
from facts.source import Source
from facts.structure import Marked, marked_lines
from lanes.runner.showing import sentence
from lanes.runner.spec import LaneSpec
from lanes.runner.stating import Place

# For each line that was ranked, by its index: the probability of each kind.
Ranks = dict[int, dict[str, float]]

# Beside a likelier line, a line is mostly that task's request or acceptance, unless it is nearly as likely.
NEARBY, NEARLY_AS_LIKELY = 2, 0.8
# By how much an item of an action list has better odds than its words alone give it.
IN_AN_ACTION_LIST = 10


def rank_lines(ranker: Ranker, source: Source, unread: Collection[int]) -> Ranks:
    """Raises ModelUnavailable."""
    wanted = set(unread)
    shown = [chunk for chunk in chunks(source, ranker.tokenize) if not wanted.isdisjoint(chunk.scored)]
    return {
        index: line
        for chunk, lines in zip(
            shown, ranker.rank([list(chunk.lines.values()) for chunk in shown]), strict=True
        )
        for index, line in zip(chunk.lines, lines, strict=True)
        if index in chunk.scored
    }


def propose(spec: LaneSpec, source: Source, unread: Collection[int], ranks: Ranks) -> list[Place]:
    """Return the places, by kind and then in the source's order."""
    marked = marked_lines(source) if spec.tasks else {}
    candidates = []
    for index in unread:
        kind = max(spec.kinds, key=lambda kind: _rank(ranks[index], kind) / spec.kinds[kind].ask_from)
        rank = _rank(ranks[index], kind)
        if mark := marked.get(index):
            rank = _with_structure(rank, mark)
        if rank >= spec.kinds[kind].ask_from:
            candidates.append(Place(index, kind, rank))
    chosen: dict[int, Place] = {}
    for place in sorted(candidates, key=lambda place: -place.rank):
        if not _is_covered(source, place, chosen):
            chosen[place.index] = place
    return sorted(chosen.values(), key=lambda place: (place.kind, place.index))


def _rank(line: dict[str, float], kind: str) -> float:
    # Work that every note-taker would list comes before work that some would.
    return (line["task"] + line["firm"]) / 2 if kind == "task" else line[kind]


def _with_structure(rank: float, mark: Marked) -> float:
    if mark.closed or mark.is_task:
        return 0.0 if mark.closed else 1.0
    # An action list has remarks in it too, so it only raises the odds.
    return rank * IN_AN_ACTION_LIST / (rank * IN_AN_ACTION_LIST + 1 - rank)


def _is_covered(source: Source, place: Place, chosen: dict[int, Place]) -> bool:
    if any(index in chosen for index in sentence(source, place.index)):
        return True
    if source.kind == "note":
        return is_heading(source.lines[place.index]) and place.index + 1 in chosen
    beside = (chosen.get(place.index + step) for step in range(-NEARBY, NEARBY + 1))
    return any(other and place.rank < other.rank * NEARLY_AS_LIKELY for other in beside)
