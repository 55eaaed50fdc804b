"""Who a task belongs to, by grammar and turn-taking. Small models turn "you" into "I", so code decides."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from facts.passages import without_fillers
from facts.source import Line, Source

_ADVERBS = (
    r"(?:(?:also|just|then|now|still|probably|definitely|actually|certainly|please|maybe|all|both) ){0,3}"
)
_WILL = (
    r"(?:['’]ll| will| shall| must| should| can| could|(?: has| have|['’]ve got|['’]s got| needs?) to"
    rf"|(?:['’](?:m|s|re)| am| is| are) {_ADVERBS}(?:going to|gonna|supposed to|planning to|to)"
    r"| (?:agreed|offered|promised|volunteered|plans?) to)"
)
_NAME = r"@?[A-ZÀ-Þ][a-zß-ÿ]+(?:-[A-Z][a-z]+)?(?: [A-ZÀ-Þ][a-zß-ÿ]+)?"
_NOT_NAMES = frozenset(
    """action actions actually after again agenda ah all alright also and another anybody anyone anyway as
    because before both but cause cool date deadline decision done due each either everybody everyone
    excellent fine first follow for good great he hello here hey hi how however idea if it item just last let
    like list listen look maybe meanwhile meeting need next no nobody not note nothing now oh ok okay one or
    otherwise owner people perfect perhaps plan please plus question remember reminder right second she so
    somebody someone something sorry status step sure task team thanks that the then there these they things
    this those time today todo tomorrow tonight try uh um update want we well what when where which who why
    yeah yep yes you monday tuesday wednesday thursday friday saturday sunday""".split()  # noqa: SIM905
)
_ITEM_START = (
    r"^\s*(?:[-*+•] |\d+[.)] )?(?:\[ \] )?(?:\**(?i:action(?: item)?|ai|to-?do|next steps?)\**:\** )?\**"
)
_FIRST = re.compile(rf"\bI{_WILL} |\b[Ll]et me |\b[Mm]y (?:task|job|action item) is to ")
_SECOND = re.compile(
    rf"(?i)\b(?:can|could|would|will) you {_ADVERBS}|\byou{_WILL} |\b(?:want|like|need|ask) you to |\bplease "
)
_ALL_OF_US = re.compile(rf"(?i)\b(?:we|someone|somebody|everyone|everybody){_WILL} |\blet['’]s ")
_ACCEPTS = re.compile(
    r"(?i)^(?:\w+[,.] )?(?:sure|will do|on it|can do|of course|no problem|yes|yep|i['’]ll|i can|i will)\b"
)
_REFUSES = re.compile(
    r"(?i)^(?:\w+[,.] )?(?:no\b(?! problem| worries)|nope|sorry|not this|i can['’]?t|i cannot|i won['’]t|i['’]d rather not)"
)


@dataclass(frozen=True)
class Ownership:
    # None where the words name nobody: "we should", or a "you" that could be anyone.
    owner: str | None
    # The words from the verb on.
    task: str
    # The lines that show the owner, as indexes.
    span: range
    refused: bool = False


def ownership(source: Source, index: int) -> Ownership | None:
    """Read the first commitment or assignment on a line. None if it has no such form."""
    lines = source.lines
    line = lines[index]
    text = without_fillers(line.text)
    here = range(index, index + 1)
    speakers = list(
        dict.fromkeys(each.speaker for each in lines[max(index - 300, 0) : index + 300] if each.speaker)
    )
    found: list[tuple[int, Ownership]] = []
    if named := _named(text, speakers, listed=source.kind != "transcript" or not line.speaker):
        found.append((named[0], Ownership(named[1], text[named[2] :], here)))
    if match := _FIRST.search(text):
        found.append((match.start(), Ownership(line.speaker or None, text[match.end() :], here)))
    if match := _SECOND.search(text):
        owner, span, refused = _addressee(lines, index, text, match, speakers)
        found.append((match.start(), Ownership(owner, text[match.end() :], span, refused)))
    if match := _ALL_OF_US.search(text):
        found.append((match.start(), Ownership(None, text[match.end() :], here)))
    return min(found, key=lambda each: (each[1].owner is None, each[0]))[1] if found else None


def _callings(speakers: Sequence[str]) -> dict[str, str]:
    """Map what people may call each speaker, in lower case, to the speaker."""
    callings: dict[str, set[str]] = {}
    for speaker in speakers:
        words = re.findall(r"[^\W\d]{2,}", speaker.lower())
        # Teams writes "Reyes, Dana".
        words = words[::-1] if "," in speaker else words
        for end in range(1, len(words) + 1):
            callings.setdefault(" ".join(words[:end]), set()).add(speaker)
    return {calling: next(iter(names)) for calling, names in callings.items() if len(names) == 1}


def _person(speakers: Sequence[str]) -> str:
    callings = sorted(_callings(speakers), key=len, reverse=True)
    known = rf"(?i:\b(?:{'|'.join(map(re.escape, callings))})(?: (?:design|person|guy|expert|manager)\w*)?)|"
    return rf"(?P<person>{known if callings else ''}@[a-z]\w+|{_NAME})"


def _resolve(said: str, speakers: Sequence[str]) -> str | None:
    words = said.lstrip("@").split()
    words = words[1:] if len(words) > 1 and words[0].lower() in _NOT_NAMES else words
    callings = _callings(speakers)
    for end in range(len(words), 0, -1):
        if speaker := callings.get(" ".join(words[:end]).lower()):
            # "The user can" is not the User Interface Designer, though "Marketing" is the Marketing Expert.
            return None if end == len(words) == 1 and words[0] in ("user", "project") else speaker
    return None if words[0].lower() in _NOT_NAMES else " ".join(word[0].upper() + word[1:] for word in words)


def _named(text: str, speakers: Sequence[str], *, listed: bool) -> tuple[int, str, int] | None:
    """Return where a named person is given something, who it is, and where the task starts."""
    person = _person(speakers)
    forms = [
        rf"{person}\**,?{_WILL} (?!you\b|I\b|we\b)",
        rf"\b(?:ask|asked|want|like|get) (?:the )?{person} to ",
    ]
    if listed:
        forms += [rf"{_ITEM_START}{person}\**(?: to|:\**| [-–—]) ", rf"{_ITEM_START}(?=@){person} "]
    for form in forms:
        for match in re.finditer(form, text):
            owner = _resolve(match["person"], speakers)
            # In talk, "Python will" and "Sales should" are as common as "Dana will".
            if owner and (
                owner in speakers or listed or not re.match(r"(?i)be\b|have\b", text[match.end() :])
            ):
                return match.start(), owner, match.end()
    if listed and (
        match := re.search(rf"(?:\((?:[Oo]wner: )?|[Oo]wner: | [-–—] | (?=@)){person}(?:[),]|\.?$)", text)
    ):
        owner = _resolve(match["person"], speakers)
        start = re.match(_ITEM_START, text)
        return (0, owner, start.end() if start else 0) if owner else None
    return None


def _addressee(
    lines: Sequence[Line], index: int, text: str, you: re.Match[str], speakers: Sequence[str]
) -> tuple[str | None, range, bool]:
    """Return who "you" is, the lines that show it, and whether they said no."""
    line = lines[index]
    others = [speaker for speaker in speakers if speaker != line.speaker]
    reply = next(
        (at for at in range(index + 1, min(index + 3, len(lines))) if lines[at].speaker in others), None
    )
    refused = reply is not None and bool(_REFUSES.search(lines[reply].text))
    here = range(index, index + 1)
    person = _person(others)
    called = re.search(rf"{person}[,:]? (?:\w+,? ){{0,2}}$", text[: you.start()]) or re.search(
        rf", {person}[?.]?$", text
    )
    if called and (owner := _resolve(called["person"], others)):
        return owner, here, refused
    if line.addressee:
        return line.addressee, here, False
    if index and lines[index - 1].speaker == line.speaker:
        before = re.search(rf"{person}[,.?]?$", without_fillers(lines[index - 1].text))
        if before and (owner := _resolve(before["person"], others)) in others:
            return owner, range(index - 1, index + 1), refused
    asked = text.rstrip().endswith("?") or you[0].lower().startswith(
        ("can", "could", "would", "will", "please")
    )
    if reply is not None and asked and (_ACCEPTS.search(lines[reply].text) or len(others) == 1):
        return lines[reply].speaker, range(index, reply + 1), refused
    return None, here, refused
