"""What code can see is wrong with a report's own text."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from facts.readers.report import ParsedReport

_SUMMARY = r"(?:overall|status|summary|results?|verdict|conclusions?|outcome|tl;?dr|bottom line)"
_LEAD = rf"(?i)\W*(?:{_SUMMARY}(?: {_SUMMARY})?\W+)?"
_GOOD = r"(?:pass(?:ed|ing)?|ok|green|fine|good|healthy|succe\w+|normal|operational)"
_ALL_CLEAR = (
    rf"{_LEAD}(?:all[ _-](?:clear|good|ok|green)|everything (?:\w+ ){{0,2}}{_GOOD}"
    rf"|all (?:\d+ )?(?:checks|tests|systems|jobs|services|backups|steps|tasks) (?:\w+ ){{0,2}}{_GOOD})\b"
)
# These may speak for one section only.
_CLEAR = (
    rf"{_LEAD}(?:no (?:issues|problems|errors|failures)(?: were)?(?: found| detected)?|nothing to report)\W*$"
    rf"|\W*{_SUMMARY}\W+{_GOOD}\W*$|(?:ok|success|passed|healthy): true$"
)
_QUALIFIED = r"(?i)\b(?:except|but|apart|other than|if|once|when|unless|not|should)\b|\?"
_FAILED = (
    r"\b(?:FAIL(?:ED|URE)?|ERROR|CRITICAL|FATAL|TIMEOUT)\b(?![\w,`])|❌|✗|^Traceback"
    r"|(?i:\b[1-9]\d* (?:\w+ )?(?:failed|failing|failures?|errors?)\b|\b(?:failed|failures|errors): [1-9]"
    r"|[:|] ?\**(?:fail(?:ed|ure)?|error|down|timeout)\** ?(?:[|;(,.]|$)|\bexit (?:code|status):? [1-9]"
    r"|\b(?:ok|success|passed): false|^\W*errors?: \w)"
)
_TOLD_OF_FAILURE = r"\b(?i:failed|timed out|crashed|unreachable|could not|couldn't|permission denied)\b"
_NO_FAILURE = (
    r"(?i)\b(?:0|no|zero|none|nothing|without|never)(?: \w+){0,3} (?:fail\w*|errors?|timed out|crashed)"
    r"|\b(?:fail\w*|errors?|critical)\W{1,6}(?:0|none|false|no|null)\b|\bexpected (?:failures?|errors?)"
)
_MENDED = (
    r"(?i)\b(?:fixed|resolved|previously|before the|now pass"
    r"|retr(?:y|ied)|recovered|yesterday|last (?:week|run))"
)
_THINKING = (
    r"</?(?:think|thinking|reasoning|scratchpad)>|<\|(?:channel|im_start|im_end|start|end|eot_id)\|>|\[/?THINK\]"
    r"|^(?:Okay|Ok|Alright|Hmm+|Wait),? (?:so,? )?(?:the user|let me|let's see|I need to|I should)\b"
    r"|^The user (?:wants|is asking|asked) (?:me|for a)\b|^Let me think\b|^Thinking(?: Process:|\.\.\.)"
)
_DANGLING = (
    r"(?:[,(]|\b(?:the|a|an|and|or|but|of|to|with|that|because|which|for|from|is|are|was|were|by|than))$"
)
_WHEN = r"\d{4}-\d\d-\d\d(?:T[\d:.+Z-]+)?|\b\d\d?:\d\d(?::\d\d)?"
LOOP = 4


class Fault(NamedTuple):
    # Completes "<report> …".
    what: str
    # The indexes of the lines that show it.
    lines: tuple[int, ...] = ()
    doubtful: bool = False


def faults_in(parsed: ParsedReport) -> Iterator[Fault]:
    if is_empty(parsed):
        yield Fault("is empty")
        return
    # Quotes and verdicts' reasons are left out, since the report's author did not write them.
    own = [
        index
        for index, line in enumerate(parsed.source.lines)
        if not (parsed.is_json and re.search(r"\.(?:quote|reason)$", line.place))
    ]
    yield from _cut_off(parsed)
    yield from _thinking(parsed, own)
    if not parsed.is_json:
        yield from _looping(parsed)
    yield from _all_clear(parsed, own)


def is_empty(parsed: ParsedReport) -> bool:
    if isinstance(parsed.data, dict) and "findings" in parsed.data and len(parsed.data) > 1:
        return False
    body = [line.text for line in parsed.source.lines if line.place != "properties"]
    headings = [text for text in body if re.match(r"#+ ", text)]
    return len(headings) <= 9 and not any(re.search(r"\w", text) for text in body if text not in headings)


def gist(parsed: ParsedReport) -> str:
    """Return a hash that reports share if they differ only in dates and times."""
    text = " ".join(parsed.text(index) for index in range(len(parsed.source.lines)))
    return hashlib.sha256(" ".join(re.sub(_WHEN, "", text).split()).encode()).hexdigest()


def _tells_of_failure(text: str) -> bool:
    return bool(re.search(f"{_FAILED}|{_TOLD_OF_FAILURE}", re.sub(_NO_FAILURE, "", text)))


def _cut_off(parsed: ParsedReport) -> Iterator[Fault]:
    lines = parsed.source.lines
    last = len(lines) - 1
    if parsed.broken:
        closed = lines[last].text.endswith(("}", "]")) and "Unterminated" not in parsed.broken
        yield Fault(f"is {'not valid JSON' if closed else 'cut off'} ({parsed.broken})")
    elif parsed.is_json:
        for index in range(len(lines)):
            if re.search(r"(?:finish|done|stop)_reason: (?:length|max_tokens)", parsed.text(index)):
                yield Fault("is cut off: its model ran out of tokens", (index,))
    elif parsed.ends_in_code:
        yield Fault("is cut off inside a code block", (last,))
    elif last not in parsed.fenced:
        text = lines[last].text
        before = lines[last - 1].text if last else ""
        half_a_row = text.startswith("|") and before.endswith("|") and not text.endswith("|")
        if half_a_row or re.search(_DANGLING, text) or re.search(r"\]\([^)]*$", text):
            yield Fault("is cut off in mid-sentence", (last,))
        elif re.match(r"#+ ", text) or text.endswith(":"):
            yield Fault("is cut off: nothing follows its last heading or colon", (last,))
        elif _stops_short(text, [line.text for line in lines[:last]]):
            yield Fault("seems cut off: its last sentence does not end", (last,), doubtful=True)


def _stops_short(text: str, earlier: list[str]) -> bool:
    def is_sentence(row: str) -> bool:
        return len(row.split()) >= 6 and row[0].isalpha() and not re.match(r"[\w ]{1,25}:|Generated", row)

    ended = [row[-1] in ".!?:" for row in earlier if is_sentence(row)]
    return is_sentence(text) and text.split()[-1].isalpha() and 2 * sum(ended) >= len(ended)


def _thinking(parsed: ParsedReport, own: list[int]) -> Iterator[Fault]:
    for index in own:
        text = re.sub(r"`[^`]*`", "", parsed.source.lines[index].text)
        if index not in parsed.fenced and re.search(_THINKING, text.strip()):
            yield Fault("has a model's thinking text in it", (index,))
            return


def _looping(parsed: ParsedReport) -> Iterator[Fault]:
    lines = parsed.source.lines
    prose = [i for i, line in enumerate(lines) if i not in parsed.fenced and len(line.text.split()) >= 5]
    texts = [re.sub(r"^\W*\d*\W*", "", lines[index].text) for index in prose]
    for text, times in Counter(texts).most_common(1):
        # A line may recur under each heading. It is a loop only if most of the text is repeats.
        if times >= LOOP and 2 * len(set(texts)) <= len(texts):
            yield Fault(f"repeats one line {times} times", (prose[texts.index(text)],))


def _all_clear(parsed: ParsedReport, own: list[int]) -> Iterator[Fault]:
    section = _sections(parsed)
    texts = {index: parsed.text(index) for index in own}
    failures = [i for i, text in texts.items() if _tells_of_failure(text) and not re.search(_MENDED, text)]
    plain = [i for i in failures if re.search(_FAILED, re.sub(_NO_FAILURE, "", texts[i]))]
    first_in = {section[index]: index for index in reversed([*plain, *failures])}
    for index, text in texts.items() if failures else ():
        sweeping = re.match(_ALL_CLEAR, text)
        if index in parsed.fenced or not (sweeping or re.match(_CLEAR, text)) or re.search(_QUALIFIED, text):
            continue
        local = section[index] and not re.search(rf"(?i)\b{_SUMMARY}\b", section[index])
        beside = first_in.get(section[index]) if local else (plain or failures)[0]
        if beside is not None:
            # A report may tell of a failure that it then mended.
            story = any(re.search(_MENDED, each) for each in texts.values())
            doubtful = story or (beside not in plain and len(texts[beside].split()) > 20)
            yield Fault(
                "says that all is clear beside a failure", tuple(dict.fromkeys((index, beside))), doubtful
            )
            return


def _sections(parsed: ParsedReport) -> list[str]:
    """Return the heading that each line stands under, below the title. In JSON it is the enclosing key."""
    if parsed.is_json:
        return [line.place.rpartition(".")[0] for line in parsed.source.lines]
    found: list[str] = []
    heading = ""
    for index, line in enumerate(parsed.source.lines):
        if index not in parsed.fenced and re.match(r"#{2,} " if not any(found[-1:]) else "#+ ", line.text):
            heading = line.text
        found.append(heading)
    return found
