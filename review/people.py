"""The people of the queue: what each owes, what is owed to them, and where they last appeared."""

import datetime as dt
import re
import sqlite3
from dataclasses import dataclass, field
from pathlib import Path

from core.config import Config
from facts.names import EVERYONE, each_person, same_person
from facts.words import words
from review import queue
from review.queue import Item, history

# Only its owners, and those on the user's own lines, are people who promised something.
LANE = "action-items"


@dataclass
class Person:
    name: str
    owes: list[Item] = field(default_factory=list)
    # What they asked of someone else, and what names them: "Send the budget to Omar".
    is_owed: list[Item] = field(default_factory=list)
    # The sources in which a task of theirs, or from them, came up.
    meetings: set[tuple[dt.date, Path]] = field(default_factory=set)


class People:
    def __init__(self, db: sqlite3.Connection, config: Config) -> None:
        items = [
            item
            for item in queue.items(db, config, "open", "waiting", "done")
            if item.lane in (LANE, queue.OWN)
        ]
        names = {name for item in items for said in (item.owner, item.speaker) for name in each_person(said)}
        # By the words of a name. The spelling that sorts first has the capitals.
        self._spellings = {frozenset(words(name)): name for name in sorted(names - {EVERYONE}, reverse=True)}
        self._by_word: dict[str, list[frozenset[str]]] = {}
        for spelling in self._spellings:
            for word in spelling:
                self._by_word.setdefault(word, []).append(spelling)
        self._people: dict[str, Person] = {}
        for item in items:
            self._add(item, history.events(db, item.id))

    def all(self) -> list[Person]:
        return sorted(self._people.values(), key=lambda person: person.name)

    def fullest(self, name: str) -> list[str]:
        """Return the full names that this may be short for: "Dana" gives two if there are two Danas."""
        said = frozenset(words(name))
        fitting = [each for each in self._by_word.get(min(said, default=""), []) if said <= each]
        return sorted(self._spellings[each] for each in fitting if not any(each < other for other in fitting))

    def named(self, name: str) -> Person:
        """A short name that fits two people stays a person of its own."""
        full = self.fullest(name)
        name = full[0] if len(full) == 1 else self._spellings.get(frozenset(words(name)), name)
        return self._people.setdefault(name, Person(name))

    def _add(self, item: Item, events: list[history.Event]) -> None:
        owners = {person.name: person for person in self._among(item.owner)}
        askers = {person.name: person for person in self._among(item.speaker)}
        sources = {
            (event.day, event.citation.path) for event in events if event.citation and event.citation.path
        }
        if item.path and item.lane == LANE:
            sources.add((item.source_date, item.path))
        for person in (owners | askers).values():
            person.meetings |= sources
        if item.state != "open":
            return
        for person in owners.values():
            person.owes.append(item)
        for name, person in (askers | self._named_in(item)).items():
            if not (name in owners or same_person(name, item.owner)):
                person.is_owed.append(item)

    def _among(self, names: str | None) -> list[Person]:
        return [self.named(name) for name in each_person(names) if name != EVERYONE]

    def _named_in(self, item: Item) -> dict[str, Person]:
        # Not the first word, whose capital says nothing: "Mark the boxes".
        capitals = re.findall(r"(?<= )[^\W\d]\w+", item.task)
        said = {word.casefold() for word in capitals if word[0].isupper()}
        full = {each for word in said for each in self._by_word.get(word, []) if each <= said}
        spelt = set().union(*full)
        names = [self._spellings[each] for each in full if not any(each < other for other in full)]
        for word in said - spelt:
            fitting = self.fullest(word)
            if len(fitting) == 1 and words(fitting[0])[0] == word:
                names += fitting
        return {person.name: person for person in map(self.named, names)}
