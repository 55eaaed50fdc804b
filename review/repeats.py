"""Tells a reworded task from another task."""

import re

from facts.words import content_words, stem

# Verbs that people swap when they say the same thing again.
_SAME_VERBS = [
    "send email mail share forward circulate get give pass submit deliver",
    "book reserve schedule arrange organise organize",
    "check review look verify read examine",
    "write draft prepare create make produce",
    "fix repair resolve correct",
    "call ring phone contact",
    "finish complete finalise finalize",
    "update revise refresh",
]
_FILLING = "agreed asked promised committed plans task action item due next copy"


def task_words(claim: str, owner: str | None) -> set[str]:
    from core import clock
    from facts.dates import find_dates

    # The due date is compared on its own.
    for mention in reversed(find_dates(claim, clock.today())):
        claim = claim[: mention.start] + claim[mention.end :]
    usual = {stem(verb): verbs for verbs in _SAME_VERBS for verb in verbs.split()}
    return {
        usual.get(word, word) for word in content_words(claim) - content_words(f"{owner or ''} {_FILLING}")
    }


def same_task(first: set[str], second: set[str], *, same_quote: bool = False) -> bool:
    shared = len(first & second)
    if same_quote:
        return shared * 2 >= min(len(first), len(second)) + 1
    # Each having a word of its own means another recipient, object or number.
    if first - second and second - first:
        return False
    extra = first ^ second
    return not extra or (
        shared >= max(2, 2 * len(extra)) and not any(re.search(r"\d|^not$", w) for w in extra)
    )


def same_owner(first: str | None, second: str | None) -> bool:
    """Whether two names can be one person's, as Dana and Dana Reyes can."""
    one, other = (set((name or "").casefold().split()) for name in (first, second))
    return one == other or (bool(one and other) and (one <= other or other <= one))
