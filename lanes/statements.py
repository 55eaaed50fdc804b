"""What the lanes that report statements share: claims that stay close to the source's words."""

import re

from core.models.types import Prompt
from facts.passages import Passage, without_fillers
from facts.scout import LONG_TEXT
from facts.source import Line, Source
from facts.words import content_words, words
from lanes.lane import Lane
from lanes.pointing import wording_prompt

# A line of up to so many words is its own claim, and costs no call.
SHORT = 24

_MARKUP = re.compile(r"^\s*(?:[-*+•]|\d+[.)]) +(?:\[.\] +)?|\*\*|\[\[(?:[^\]|]{0,200}\|)?|\]\]")
_PADDING = re.compile(
    r"(?i)\b(?:actually|basically|kinda|(?<!what )I mean)\b,? "
    r"|\b\w{1,12}-+ (?!and |or )|(?<!\S)(?<!plan )(?-i:([b-z]) (?=\1))"
)
_RUN_UP = re.compile(
    r"(?i)(?:(?:so(?! far| many| much)|and|but|then|also|okay|ok|yeah|yes|oh|because|'cause|anyway"
    r"|alright|'kay)"
    r"[,.]? |(?:good|great|right|fine|well|thanks|no|now|like|one thing, though|by the way)[,.!] )+"
)
_LOOSE_END = re.compile(r"(?: (?:and|or|but|the|because|'cause|yeah|um|uh)|, (?:so|okay|you know)|[,.;:-])+$")
# In halting speech: padding, a stray letter that names nothing, and a word broken off and begun again.
_HALTING = re.compile(
    r"(?<!what )(?<!this )(?<!that )(?<!same )(?<!any )\b(?:sort|kind) of |(?<!do )(?<!if )\b[Yy]ou know |"
    r"(?<!\S)(?<!plan )(?<!option )(?<!type )[b-z] |(?<!\S)([a-z]{2,6}) (?=\1[a-z]{3})"
    r"(?<!\bin )(?<!\bto )(?<!\bno )(?<!\bnot )(?<!\bthe )(?<!\bfor )(?<!\bwe )(?<!\bon )(?<!\bbe )(?<!\ban )"
)
# Dropping one of these turns a statement into another.
_QUALIFIER = re.compile(
    r"(?i)\b(?:no|not|never|without|if|unless|whether|maybe|might|could|only|against|instead|than|or)\b"
    r"|n['’]t"
)
_LEANS = re.compile(
    r"^(?:It|That|This|They|Them|These|Those|He|She|What|Which|Where|If|Or)\b|\b(?:I|[Yy]ou|like|cause)\b"
)
_BROKEN_OFF = re.compile(
    r"^(?:To|Of|Like|Which|Would|Are|Is|Do|When|Given|Or)\b(?!.*, we )|\b(?:is|it's|to|we|if|as|an?|of"
    r"|And so)\.$"
)
# Words that fill talk and notes on any subject.
GENERIC = frozenset(
    content_words(
        """able across actually ago already always another anybody anyone anything anyway around ask away back
        bad because best better big bit came come couple course day definitely didn different doesn don down
        else enough even ever every everybody everyone everything example fact far feel few find fine first
        get give go goes good gotta great guess guy half happen haven hour idea important instead isn issue
        keep know last least less little long look lot made make many mean meeting mention minute moment month
        morning most much never new next nice no nobody not nothing now obviously off often old once one only
        other own part people perhaps person place point possible pretty problem put question quite rather
        real reason said same say second see seem several since somebody something sometimes somewhere start
        still stuff such take talk team tell think though thought three through time today told tomorrow took
        try two type use usually want wasn way week went whatever whether whole why without won work wouldn
        year yesterday yet cause monday tuesday wednesday thursday friday afternoon"""
    )
)


class StatementLane(Lane):
    """Code picks a small worker's lines and tidies them. The worker only shortens the long ones."""

    wording = "Shorten the note to one plain sentence, in its own words. Add nothing."
    wording_examples = (
        (
            "The thing with the hose, the hose in the greenhouse leaks at the tap, like whenever you turn it "
            "on or whatever, which is what I was saying before",
            "The hose in the greenhouse leaks at the tap.",
        ),
        (
            "What we said there, we will plant the tulips along the south fence, those yellow ones, and that "
            "is that one dealt with as far as that goes",
            "We will plant the tulips along the south fence.",
        ),
    )

    def wording_prompt(self, passage: Passage) -> Prompt | None:
        draft = tidy(passage.lines[0])
        return wording_prompt(self, draft) if len(draft.split()) > SHORT else None

    def claim(self, passage: Passage, claim: str) -> str:
        """Return a worker's claim, or code's wording where a small worker's strays from the line."""
        if not passage.picked:
            return claim
        draft = tidy(passage.lines[0])
        return _sentence(claim) if len(draft.split()) > SHORT and _only_shortens(claim, draft) else draft

    def unranked(self) -> float:
        """The score of a line without a cue: a capable worker may still find something in each."""
        return self.cutoff / 2


def tidy(line: Line) -> str:
    """Return a line as a sentence, without markup, fillers and false starts."""
    text = _MARKUP.sub("", line.text).strip()
    if line.speaker:
        if without_fillers(text) != text:
            text = _HALTING.sub("", without_fillers(text))
        text = without_fillers(_PADDING.sub("", text))
        text = re.sub(r"\b(?:[A-Z]_)+", lambda spelt: spelt[0].replace("_", ""), text)
        text = _LOOSE_END.sub("", text)
    return _sentence(text[run_up.end() :] if (run_up := _RUN_UP.match(text)) else text)


def is_long_talk(source: Source) -> bool:
    """In an hour of talk every phrase turns up by chance, so a cue is worth less than in writing."""
    return source.kind == "transcript" and len(source.lines) > LONG_TEXT


def is_broken_off(said: str) -> bool:
    """Whether a tidied line of speech is only a part of a sentence."""
    return bool(_BROKEN_OFF.search(said))


def stands_alone(claim: str) -> bool:
    """Whether a claim can be read without knowing who spoke, or what came before."""
    return not _LEANS.search(claim)


def subject_words(text: str) -> set[str]:
    """Return the stems that say what a text is about."""
    return {word for word in content_words(text) - GENERIC if len(word) > 1 or not word.isascii()}


def _sentence(text: str) -> str:
    text = text.strip().rstrip(",;: ")
    # "iPhone" keeps its spelling.
    text = text if text[1:2].isupper() else text[:1].upper() + text[1:]
    return text if text.endswith((".", "?", "!")) else f"{text}."


def _only_shortens(claim: str, draft: str) -> bool:
    remaining = iter(words(draft))
    return (
        all(word in remaining for word in words(claim))
        and len(_QUALIFIER.findall(claim)) == len(_QUALIFIER.findall(draft))
        and 2 * len(subject_words(claim)) >= len(subject_words(draft))
    )
