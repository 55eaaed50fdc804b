"""Which findings are only suggested, in what order, and for how long."""

import datetime as dt
import sqlite3
from collections import Counter, defaultdict
from functools import cached_property

from core import clock, state
from core.config import Config
from core.report import Finding
from facts.words import content_words
from review import queue

EXPIRE_AFTER = dt.timedelta(days=14)
LIKE_DISMISSED = "like items that you dismissed"
# So many dismissed items must be like a finding, and more of them than were done.
SEVERAL = 3
# The share of two tasks' words that both have.
ALIKE = 0.5
MOST_REMEMBERED = 500


def score(finding: Finding) -> float:
    """The reviewer's and the ranker's probabilities together. One that is not known counts as even odds."""
    probability = 0.5 if finding.probability is None else finding.probability
    return probability * (0.5 if finding.rank is None else finding.rank)


def expire(db: sqlite3.Connection, config: Config) -> None:
    today = clock.today()
    with state.transaction(db):
        for item in queue.items(db, config, "suggested"):
            kept_until = max(item.added + EXPIRE_AFTER, item.due or today.min, item.snoozed or today.min)
            if kept_until < today:
                queue.set_state(db, item, "dismissed", "expiry")


class Dismissals:
    """What the person has lately dismissed or done, of one lane's items."""

    def __init__(self, db: sqlite3.Connection, lane: str) -> None:
        self._db, self._lane = db, lane

    def speak_against(self, finding: Finding) -> bool:
        # What code finds is certain, and a deadline that is ahead is too costly to miss.
        if finding.origin == "code" or (finding.due and finding.due >= clock.today()):
            return False
        words = _subject(finding.claim, finding.owner)
        shared = Counter(each for word in words for each in self._closed_with.get(word, []))
        alike = Counter(
            closed_as
            for (_, closed_as, size), both in shared.items()
            if both / (len(words) + size - both) >= ALIKE
        )
        return alike["dismissed"] >= SEVERAL and alike["dismissed"] > alike["done"]

    @cached_property
    def _closed_with(self) -> dict[str, list[tuple[str, str, int]]]:
        """By each word, the items that have it: the id, the state and the number of words."""
        rows = self._db.execute(
            """SELECT id, claim, owner, state FROM queue
               WHERE lane = ? AND closed_at NOT NULL AND closed_by IN ('note', 'deletion', 'command')
               ORDER BY closed_at DESC LIMIT ?""",
            (self._lane, MOST_REMEMBERED),
        )
        index = defaultdict(list)
        for row in rows:
            words = _subject(row["claim"], row["owner"])
            for word in words:
                index[word].append((row["id"], row["state"], len(words)))
        return index


def _subject(claim: str, owner: str | None) -> set[str]:
    return content_words(claim) - content_words(owner or "")
