"""Recognises the people that a line names, and which speaker each one is."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

_NAME = r"[A-ZÀ-Þ][a-zß-ÿ]+(?:-[A-Z][a-z]+)?(?: [A-ZÀ-Þ][a-zß-ÿ]+)?"
_TRADE = r"(?: (?:design|person|guy|expert|manager|executive|lead)\w*)?"
# Words that stand where a name could, with a capital.
_NOT_NAMES = frozenset(
    """action actions actually after afterwards again agenda ah all alright also and another anybody anyone
    anyway as ask basically because before both but buy call can cause check cool could date
    deadline decision did do does done due each either everybody everyone excellent finally fine
    first follow for from good great he hello here hey hi hopefully how however idea if in it item
    just kay last later let like list listen look maybe meanwhile meeting mister move need next no
    nobody not note nothing now oh ok okay one or otherwise owner people perfect perhaps plan please
    plus question remember reminder reply right second shall she should so somebody someone
    something sorry speak status step sure talk task team thanks that the then there these they
    things this those time today todo tomorrow tonight try uh um update urgent want we well what
    when where which who why would write yeah yep yes you monday tuesday wednesday thursday friday
    saturday sunday january february march september october november december""".split()  # noqa: SIM905
)
# Alone, these are ordinary nouns rather than short for a role.
_NOT_SHORT_FORMS = {"user", "project", "product", "speaker", "the"}


class Person(NamedTuple):
    # The speaker's full name, where it is a speaker.
    name: str
    # As the line has it, so that a claim says no more than its evidence.
    called: str


class People:
    def __init__(self, speakers: Sequence[str]) -> None:
        self.speakers = speakers
        forms: dict[str, set[str]] = {}
        for speaker in speakers:
            for form in _forms(speaker):
                forms.setdefault(form, set()).add(speaker)
        self._by_form = {form: names.pop() for form, names in forms.items() if len(names) == 1}
        known = [
            f"(?i:{re.escape(form)}{_TRADE})" if form.islower() else re.escape(form)
            for form in sorted(self._by_form, key=len, reverse=True)
        ]
        # A pattern for one person, with no groups of its own.
        self.pattern = rf"(?<![\w'’])(?:{'|'.join([*known, '@[A-Za-z]+', _NAME])})\b"

    def resolve(self, said: str) -> Person | None:
        """Return who these words mean, or None if they are no name."""
        words = [
            word[0].upper() + word[1:] for word in said.lstrip("@").split() if word.lower() not in _NOT_NAMES
        ]
        if not words:
            return None
        called = " ".join(words)
        short = re.sub(f"(?i){_TRADE}$", "", called)
        for form in (called, called.lower(), short.lower()):
            if speaker := self._by_form.get(form):
                return Person(speaker, speaker if speaker.lower() == called.lower() else called)
        # A job title that is nobody's here is a slip of the tongue, and a long -ly or -ing word is no name.
        return (
            None if short != called or re.fullmatch(r"\w{6,}(?:ly|ing)", called) else Person(called, called)
        )


@lru_cache(maxsize=16)
def people(speakers: tuple[str, ...]) -> People:
    return People(speakers)


def _forms(speaker: str) -> set[str]:
    words = re.findall(r"[^\W_]{2,}", speaker.lower())
    # Teams writes "Reyes, Dana".
    words = words[::-1] if "," in speaker else words
    forms = {" ".join(words[:end]) for end in range(1, len(words) + 1)} - _NOT_SHORT_FORMS
    if len(words) > 1:
        forms |= {" ".join(words[-2:]), "".join(word[0] for word in words).upper()}
    # "Will" and "Mark" count as names only with their capital.
    return {form.title() if form in ("will", "mark", "bill", "may", "pat", "rob") else form for form in forms}
