"""Who a task belongs to, by grammar and turn-taking. Small models turn "you" into "I", so code decides."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from facts.passages import without_fillers
from facts.people import People, Person, people
from facts.scout_features import word_classes
from facts.source import Source

_ADVERBS = (
    r"(?:(?:also|just|then|now|still|probably|definitely|actually|certainly|please|maybe|all|both) ){0,3}"
)
_WILL = (
    rf"(?:['’]ll| {_ADVERBS}(?:will|shall|must|should|can|gonna|(?:has|have|needs?) to)|['’](?:ve|s) got to"
    rf"|(?:['’](?:m|s|re)| am| is| are) {_ADVERBS}(?:going to|gonna|supposed to|planning to|to)"
    r"| (?:agreed|offered|promised|volunteered|plans?) to) "
)
_ASKING = r"\b(?:want|like|need|ask|asked|asking) "
_ITEM_START = (
    r"^\s*(?:[-*+•] |\d+[.)] )?(?:\[ \] )?"
    r"(?:\**(?i:action(?: item)?|to-?do|next steps?)\**:\** |TODO |ACTION )?\**"
)
# "So that I can" gives a reason, and "I'll ask you to" gives the work away.
_FIRST = re.compile(rf"(?i)(?<!so )(?<!that )(?<!if )\bI{_WILL}|(?<=so )I(?! can){_WILL}|\blet me ")
_SECOND = re.compile(
    rf"(?i)\b(?:can|could|would|will) you |\byou(?: guys| two| all)?{_WILL}"
    rf"|{_ASKING}you(?: guys)? to |\bplease "
)
_ALL_OF_US = re.compile(rf"(?i)\b(?:we|someone|somebody|everyone|everybody){_WILL}|\blet['’]s ")
# What follows a modal verb without being work.
_NO_WORK = re.compile(
    rf"(?i){_ADVERBS}(?:- )?(?:not|never|presume|assume|admit|say|tell you|be (?!\w+ing\b)"
    r"|you\b|I\b|we\b|see\b|know\b|ask you\b"
    r"|have (?!to\b|a look|a word|a go|(?:the|an?) \w+ (?:\w+ )?(?:ready|done))"
    r"|get (?:a chance|feedback|\w* ?instructions|asked)|receive\b"
    # A false start, which the speaker then begins again.
    r"|(?:\S+ ){0,3}I(?:['’]ll| will| can) )"
)
_ACCEPTS = re.compile(
    r"(?i)(?:\w+[,.] )?(?:sure|will do|on it|can do|of course|no problem|yes|yep|I(?:['’]ll| can| will))\b"
)
_REFUSES = re.compile(
    r"(?i)(?:\w+[,.] )?(?:no\b(?! problem| worries)|nope|sorry|not this"
    r"|I (?:can['’]t|cannot|won['’]t)|I['’]d rather)"
)


@dataclass(frozen=True)
class Ownership:
    # None where the words name nobody: "we should", or a "you" that could be anyone.
    owner: str | None
    # What a claim calls them; with no owner, "I" in a person's own note, "The team" or "Someone".
    subject: str
    # The words from the verb on.
    task: str
    # The lines that show the owner, as indexes.
    span: range
    refused: bool = False
    # The words before the task, which tell a promise from a request or a duty: "I'll", "could you".
    cue: str = ""


def ownership(source: Source, index: int) -> Ownership | None:
    """Read the first commitment or assignment on a line, or return None if it has no such form."""
    line = _Line(source, index)
    found = [*line.named(), *line.first_person(), *line.second_person(), *line.unowned()]
    found = [(at, each) for at, each in found if each.task and not _NO_WORK.match(each.task)]
    return min(found, key=lambda pair: (pair[1].owner is None, pair[0]))[1] if found else None


def _with_verb(item: str) -> str:
    """Give a verb to a list item that is only a topic, such as "new rota"."""
    first, second = (word_classes().get(word, "?") for word in [*item.lower().split(), "", ""][:2])
    # The classes of verbs, and of the articles and pronouns that follow one.
    return item if first in "VvsFMOCUPTIWYH" or second in "apo" or not item else f"handle {item}"


# Each reading, with where on the line it starts.
_Found = Iterator[tuple[int, Ownership]]


class _Line:
    def __init__(self, source: Source, index: int) -> None:
        self.lines, self.index, self.line = source.lines, index, source.lines[index]
        self.text = without_fillers(self.line.text)
        self.here = range(index, index + 1)
        self.written = source.kind != "transcript" or not self.line.speaker
        self.own_note = source.kind == "note" and not self.line.speaker
        nearby = self.lines[max(index - 300, 0) : index + 300]
        self.people: People = people(tuple(sorted({line.speaker for line in nearby} - {""})))

    def named(self) -> _Found:
        one = self.people.pattern
        who = rf"({one})(?: and (?:the )?({one}))?\**"
        forms = [
            rf"{who}(?: over here| here)?,?{_WILL}",
            rf"{_ASKING}(?:the )?{who} to ",
            rf"^(?i:and |then )(?:the )?{who} to ",
        ]
        if self.written:
            forms += [rf"{_ITEM_START}{who}(?: to|:\**| [-–—]) ", rf"{_ITEM_START}(?=@){who} "]
        for match in (match for form in forms for match in re.finditer(form, self.text)):
            named = [person for said in match.groups() if said and (person := self.people.resolve(said))]
            if named:
                owner, subject = (" and ".join(dict.fromkeys(names)) for names in zip(*named, strict=True))
                # "I'll ask Omar to" is the speaker's own task, unless Omar is in the room.
                handed_over = owner in self.people.speakers and match[0].startswith("ask ")
                yield -1 if handed_over else match.start(), self._reading(owner, subject, match)
        if self.written:
            yield from self._named_afterwards()

    def _named_afterwards(self) -> _Found:
        opening = r" ?(?:\((?:[Oo]wner: )?|[Oo]wner: | [-–—] | (?=@))"
        signed = re.search(rf"{opening}({self.people.pattern})(?:[),]|\.?$)", self.text)
        start = re.match(_ITEM_START, self.text)
        if signed and start and start.end() and (person := self.people.resolve(signed[1])):
            task = _with_verb(self.text[start.end() : signed.start()])
            yield len(self.text), Ownership(*person, task, self.here)

    def first_person(self) -> _Found:
        speaker = self.line.speaker
        for match in _FIRST.finditer(self.text):
            yield match.start(), self._reading(speaker or None, speaker or self._unnamed(), match)

    def second_person(self) -> _Found:
        for match in _SECOND.finditer(self.text):
            others = [speaker for speaker in self.people.speakers if speaker != self.line.speaker]
            following = range(self.index + 1, min(self.index + 3, len(self.lines)))
            reply = next((at for at in following if self.lines[at].speaker in others), None)
            refused = reply is not None and bool(_REFUSES.match(self.lines[reply].text))
            several = re.search(r"(?i)\byou (?:guys|two|all|both)\b|\btogether\b", self.text)
            person, span = (None, self.here) if several else self._addressee(match, reply, len(others))
            task = re.sub(rf", (?:{self.people.pattern})[?.]?$", "", self.text[match.end() :])
            owner, subject = person or (None, "Someone")
            yield match.start(), Ownership(owner, subject, task, span, refused, match[0])

    def unowned(self) -> _Found:
        for match in _ALL_OF_US.finditer(self.text):
            subject = "Someone" if match[0].lower().startswith("some") else "The team"
            yield match.start(), self._reading(None, subject, match)
        start = re.match(_ITEM_START, self.text)
        if self.written and start and re.search(r"\[ \]|:", start[0]):
            yield len(self.text), self._reading(None, "Someone", start)

    def _unnamed(self) -> str:
        return "I" if self.own_note else "Someone"

    def _reading(self, owner: str | None, subject: str, cue: re.Match[str]) -> Ownership:
        task = self.text[cue.end() :]
        if self.written and re.search(r"(?::\**|[-–—]) $", cue[0]):
            task = _with_verb(task)
        return Ownership(owner, subject, task, self.here, cue=cue[0])

    def _addressee(
        self, you: re.Match[str], reply: int | None, listeners: int
    ) -> tuple[Person | None, range]:
        """Return who "you" is, and the lines that show it."""
        one = self.people.pattern
        lead = r"(?:^|, |\. |(?i:\b(?:and|so|then|for|you|hi|hey|thanks|okay|as|our|the) ))"
        called = rf"{lead}(?=({one})(?:[,:]| (?:you|can|could|would|will|please|I)\b))"
        calls = re.findall(called, self.text[: you.end()])[::-1] + re.findall(rf", ({one})[?.]?$", self.text)
        if person := self._listener(calls):
            return person, self.here
        if self.line.addressee:
            return Person(self.line.addressee, self.line.addressee), self.here
        before = self.lines[self.index - 1]
        if self.index and before.speaker == self.line.speaker and len(before.text) < 60:
            person = self._listener(re.findall(rf"({one})[,.?]?$", without_fillers(before.text)))
            if person and person.name in self.people.speakers:
                return person, range(self.index - 1, self.index + 1)
        asked = re.match(r"(?i)can|could|would|will|please", you[0])
        if reply is not None and asked and (listeners == 1 or _ACCEPTS.match(self.lines[reply].text)):
            speaker = self.lines[reply].speaker
            return Person(speaker, speaker), range(self.index, reply + 1)
        return None, self.here

    def _listener(self, calls: list[str]) -> Person | None:
        named = (self.people.resolve(said) for said in calls)
        return next((person for person in named if person and person.name != self.line.speaker), None)
