"""Finds a task's line again when it has no id: by its words, or as the one line that rewords them."""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence

from review.queue.task_line import TaskLine

# Of 100, as rapidfuzz scores two wordings.
REWORDED = 75
# Beyond so many comparisons, a reworded line counts as a new one.
MOST_COMPARED = 250_000

_KEYS: list[Callable[[TaskLine], Hashable]] = [
    lambda line: line.id,
    lambda line: (line.words, line.values.get("due"), line.state),
    # A recurring task that is ticked gets a twin with the next date.
    lambda line: (line.words, line.values.get("due")),
    lambda line: line.words,
]


def pair(
    known: Mapping[str, Sequence[TaskLine]], lines: Mapping[int, TaskLine], may_be_reworded: Collection[str]
) -> dict[str, int]:
    """Return each item's place among `lines`. `known` has the forms that its line has had."""
    paired: dict[str, int] = {}
    free = dict(lines)
    for key in _KEYS:
        places: dict[Hashable, deque[int]] = defaultdict(deque)
        for at, line in free.items():
            if key(line):
                places[key(line)].append(at)
        for item_id, forms in known.items():
            if item_id not in paired and (
                fitting := next(filter(None, map(places.get, map(key, forms))), None)
            ):
                paired[item_id] = fitting.popleft()
                del free[paired[item_id]]
    lost = {item_id: known[item_id][-1].words for item_id in may_be_reworded if item_id not in paired}
    # A ticked line with other words may be another task, and would close this one.
    unticked = {at: line.words for at, line in free.items() if line.state == "open" and not line.id}
    if 0 < len(lost) * len(unticked) <= MOST_COMPARED:
        paired |= _rewordings(lost, unticked)
    return paired


def _rewordings(lost: dict[str, str], lines: dict[int, str]) -> dict[str, int]:
    from rapidfuzz import fuzz

    claimants = defaultdict(list)
    for item_id, old in lost.items():
        alike = [
            at for at, new in lines.items() if new.startswith(f"{old} ") or fuzz.ratio(old, new) >= REWORDED
        ]
        if len(alike) == 1:
            claimants[alike[0]].append(item_id)
    return {ids[0]: at for at, ids in claimants.items() if len(ids) == 1}
