"""Whether words name a speaker, and the name without what people add to it in a meeting app."""

import re
import unicodedata
from functools import lru_cache

from facts.words import STOP_WORDS

# What a recorder calls the person who runs it.
USER_LABELS = ("me", "you")

_PARTICLES = frozenset(["al", "bin", "da", "de", "del", "der", "di", "dos", "du", "la", "le", "van", "von"])
# A label that starts or ends with one of these names a part of a note, not a person.
_FIELDS = frozenset(
    """
    absent action actions agenda agreed also answer apologies approved assignee attachment attachments
    attendees attending author background bcc blocked blocker blockers budget bug call cause cc chair
    comment comments conclusion cons context cost created date day deadline decided decision decisions
    description details done due duration edit email error example facilitator feedback fix fixme
    follow-up followup from fyi goal goals idea ideas impact important info issue issues item items key
    learning lesson lessons link links location meeting minutes name nb next note notes objective option
    outcome overview owner owners participants password people phone photo photograph place plan point
    points present pricing priority problem progress project proposal pros ps purpose question questions
    re reason recap recorded recording reference reminder request resolution resolved result results risk
    risks scope secret sent solution source speakers status step steps subject summary tag tags takeaway
    takeaways task tasks the time timeline tip title to to-do todo today token tomorrow topic topics total
    transcript type update updated updates url version warning what when where who why yesterday monday
    tuesday wednesday thursday friday saturday sunday
    """.split()  # noqa: SIM905
)
_ROLES = frozenset(["manager", "lead", "owner", "chair", "facilitator", "room"])
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|（[^（）]*）")
_PRONOUNS = r"(?i:[, -]+(?:s?he|they)/(?:her|him|they|them)\b)"
_AFFILIATION = re.compile(rf"(?:\| | \||\s[/@•·]\s|{_PRONOUNS}).*")
_PHONE_NUMBER = re.compile(r"\+?\d[\d\s()*‑-]{6,24}")
# Emoji with their modifiers, and marks of writing direction.
_DECORATION = re.compile("[\ufe0f\U0001f3fb-\U0001f3ff\u200b\u200d-\u200f\u202a-\u202e\u2066-\u2069]")


@lru_cache(maxsize=4096)
def is_name(words: str) -> bool:
    parts = words.replace(",", " ").split()
    if not 1 <= len(parts) <= 5 or re.search(r"\b20\d\d\b|,$", words):
        return False
    first, last = parts[0].lower(), parts[-1].lower().rstrip(".")
    is_role = last in ("chair", "facilitator") or (len(parts) > 1 and last in _ROLES)
    if not is_role and (first in _FIELDS or last in _FIELDS - {"day"}):
        return False
    return len(parts) == 1 or all(not part[0].islower() or part in _PARTICLES for part in parts)


@lru_cache(maxsize=4096)
def could_be_name(shown: str) -> bool:
    """Whether it may be a display name, which is free text, and is neither a phrase nor a field."""
    name = display_name(shown)
    if _PHONE_NUMBER.fullmatch(name):
        return True
    if not re.match(r"[^\W\d]", name) or re.search(r"\b20\d\d\b|[,;?!=`\"“]$", name) or is_field(name):
        return False
    parts = name.split()
    is_phrase = any(part.lower() in STOP_WORDS for part in parts) or name.endswith(".")
    return is_name(name) or (len(parts) <= 5 and not is_phrase)


def is_field(words: str) -> bool:
    parts = words.lower().split()
    return all(part in _FIELDS for part in parts) and not is_name(words)


@lru_cache(maxsize=4096)
def display_name(shown: str) -> str:
    """Return "Dana Reyes" for "Dana Reyes (she/her) | Acme 🌻". A name that is all decoration stays whole."""
    shown = " ".join(_DECORATION.sub("", shown).split()).removeprefix("**").removesuffix("**")
    if _PHONE_NUMBER.fullmatch(shown):
        return shown
    name = _AFFILIATION.sub("", _ASIDE.sub(" ", shown))
    name = "".join(letter for letter in name if unicodedata.category(letter) != "So")
    return unicodedata.normalize("NFC", " ".join(name.split()).strip("~@*[], ") or shown)
