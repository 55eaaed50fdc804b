"""Turns the words of a commitment into a task, and tells a usable task from a vague one."""

import re

from facts.owners import Ownership
from facts.passages import without_fillers
from facts.words import content_words, stem, words

_PADDING = re.compile(
    r"(?i)\b(?:just|actually|basically|sort of|kind of|you know|I guess|I think|I mean|probably|maybe|perhaps"
    r"|definitely|certainly|yeah|go ahead and|please),? |\b\w{1,6}-+ (?:- )?|(?<= )- "
)
# Words broken off and begun again: "the s the look", "User Interf Interface".
_FALSE_START = re.compile(r"\b(the|a|to) [b-z]{1,2} (?=\1 )|\b([A-Z][a-z]{3,}) (?=\2[a-z]{2})|^(?:[b-z]|-) ")
_RUN_UP = re.compile(
    r"(?i)(?:(?:also|then|now|still|all|both|have to|need to|try (?:to|and)|go and|be able to|do is|to),? )+"
)
# Where a speaker moves from the task to its reason, or to the next thought.
_MOVES_ON = re.compile(
    r"(?i),? (?:so(?! on| far)|because|'cause|which|but|since|I mean|and then"
    r"|(?:when|if) you (?:can|get|have)|and (?:I|we|you|he|she|they|that|it))\b"
    r"|, (?:I|we|you|he|she|they|it|that|right|okay|yeah)\b|[;?!]|\.(?: |$)| [–—] "
)
_LOOSE_END = re.compile(
    r"(?i)(?:[ ,]+(?:and|or|so|to|the|a|an|of|in|for|with|as well|too|then|now|again|anyway|yeah|okay|right"
    r"|and stuff|or something|and so on|[b-z]))*[ ,]*$"
)
_POINTS_AWAY = re.compile(
    r"(?:\w+ ){1,2}(?:(?:a look|a closer look) at )?"
    r"(?:(?:it|them|him|her|this one|that one)\b|(?:that|this|those|these)"
    r"(?: (?:to|in|into|on|by|up|out|with|for|and|over|off|today|tomorrow|next)\b|$))"
)
_REQUEST = re.compile(
    r"(?i)(?:can|could|would|will) you |you (?:\w+ )?can |please |(?:want|like|need|ask\w*) "
)
_DUTY = re.compile(r"(?i)\b(?:must|(?:have|has|needs?|got) to)\b")
_GOES_STALE = re.compile(
    r"(?: by| before| until| later)?(?<! for)(?<! of)(?<! to)(?<! after)(?<! from)"
    r" (?:today|tonight|tomorrow(?: morning| afternoon)?|(?:this|next) (?:week|month|afternoon))(?=\.?$)"
)
# The subject was said some other time, or the speaker began again.
_HALF_SAID = re.compile(
    r"(?i)\b(?:and ask(?: him| her| them)?|about (?:that|this|it)|^check with \w+)\W*$"
    r"|\bstuff\b|(?<!\bas) well \w|\ba lot of\b|\bwhat\b.*\bwhere\b"
)
RAMBLING_WORDS = 20
_EMPTY = content_words(
    "work do make get take look give try go come put start begin continue bit stuff something anything one "
    "way time next meeting today tomorrow week minute hour soon later possible individual together little "
    "monday tuesday wednesday thursday friday afternoon morning late idea think see thought guys part back "
    "twenty thirty five ten half email mail ask"
)


def plain_task(task: str, subject: str, speaker: str) -> str:
    """Return the task as it reads after "will": no padding, no reasons, and nobody called "me"."""
    task = without_fillers(_PADDING.sub("", re.sub(r"\*\*|📅.*", "", task)))
    task = _FALSE_START.sub("", task)
    task = task[run_up.end() :] if (run_up := _RUN_UP.match(task)) else task
    ends = (match.start() for match in _MOVES_ON.finditer(task) if task.count(" ", 0, match.start()) >= 2)
    task = _LOOSE_END.sub("", task[: next(ends, len(task))][:300]).rstrip(".?!")
    if speaker and speaker != subject:
        task = re.sub(r"\bme\b", lambda _: speaker, task)
    if subject != "I":
        own = "[Mm]y" if speaker == subject else "[Yy]our"
        task = re.sub(rf"\b{own}self\b ?", "", re.sub(rf"\b{own}\b", "their", task))
        task = re.sub(r"\b[Mm]y\b", lambda _: f"{speaker}'s", task) if speaker else task
    task = re.sub(r"\b(?:[A-Z]_){2,}", lambda spelt: spelt[0].replace("_", ""), task)
    return task[:1].lower() + task[1:] if task[1:2].islower() else task


def without_stale_date(claim: str) -> str:
    """Drop a closing "tomorrow", which reads wrongly a day later. The due date stands in for it."""
    return _GOES_STALE.sub("", claim)


def modal(said: Ownership, subject: str, *, unanswered: bool) -> str:
    """Return what stands for "will". A request or a duty does not show what will happen."""
    be, have = ("are", "have") if " and " in subject else ("am", "have") if subject == "I" else ("is", "has")
    if _REQUEST.match(said.cue):
        return f"{be} asked to" if unanswered else f"{be} to"
    if _DUTY.search(f"{said.cue}{said.task[:8]}"):
        return f"{have} to"
    return "should" if " should " in said.cue else "will"


def is_half_said(task: str) -> bool:
    """Whether a task in a speaker's own words rambles, or leaves its subject to the talk around it."""
    return len(task.split()) > RAMBLING_WORDS or bool(_HALF_SAID.search(task))


def is_concrete(task: str) -> bool:
    """Whether someone who was not there could tell what to do. "Send it" and "do some work" fail."""
    said = words(task)
    verb = 2 if said[:1] == ["be"] else 1
    if _POINTS_AWAY.match(" ".join(said[verb - 1 :])) or "i" in said:
        return False
    return bool({stem(word) for word in said[verb:]} & content_words(task) - _EMPTY)
