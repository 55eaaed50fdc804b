"""What the scout sees of a sentence. Training and ranking share it: retrain after any change here.

Each word has a one-letter class (scout_weights/word_classes.json), so a sentence has a shape:
"I'll send the budget by Friday" is IFVaABE. Shapes carry over to topics the training never saw.
"""

import json
import re
from functools import cache
from itertools import pairwise
from pathlib import Path

WEIGHTS = Path(__file__).with_name("scout_weights")
# A longer run of words is speech without punctuation, and is scored piece by piece.
LONGEST_SENTENCE = 60

_SENTENCE_END = re.compile(r"(?<=[a-z0-9)]{2}[.!?])(?<!\b[DM]r\.)(?<!\bMs\.)(?<!\bMrs\.)\s+")
_WORD = re.compile(r"^[-*+•](?= )|\[[ xX]\]|~~|@?[^\W_]+(?:'[a-zA-Z]+)?|[?:]")
_FILLERS = frozenset({"um", "uh", "mm", "hmm", "er", "erm", "ah", "eh", "huh"})
_SHORT_FORMS = {
    "won't": ("will", "not"),
    "can't": ("can", "not"),
    "cannot": ("can", "not"),
    "shan't": ("shall", "not"),
    "let's": ("lets",),
    "gonna": ("going", "to"),
    "gotta": ("have", "to"),
    "wanna": ("want", "to"),
}
_ENDINGS = {"ll": "will", "m": "am", "re": "are", "ve": "have", "d": "would", "s": "is"}
_MARKS = {"[ ]": "[", "[x]": "]", "~~": "]", "?": "?", ":": ":"} | dict.fromkeys("-*+•", "*")
# With "to" after them, these act as one word of the given class.
_BEFORE_TO = {
    **dict.fromkeys(("going", "plan", "planning", "intend", "promise", "happy", "agreed"), "F"),
    **dict.fromkeys(("have", "has", "need", "needs", "got", "remember"), "M"),
    **dict.fromkeys(("try", "able", "sure", "ahead"), "-"),
}
# Who, with what force, and the verb: "I will not send", "Dana to book", "can you check", "Send".
_FRAME = re.compile(
    r"(?P<who>[IWYHSN]|[CUF][YSNW]|Lo?|P|^|(?<=[\[\]:*c]))"
    r"(?P<force>[bh:]?X?[FMOCUTP]{0,3}X?b?)(?P<verb>[VvsGD])"
)


@cache
def word_classes() -> dict[str, str]:
    groups = json.loads((WEIGHTS / "word_classes.json").read_text(encoding="utf-8"))
    return {word: name[0] for name, words in groups.items() for word in words.split()} | _MARKS


def sentences(text: str) -> list[str]:
    """The parts of a line that are scored on their own; at least one."""
    parts = []
    for sentence in _SENTENCE_END.split(text):
        if sentence.count(" ") < LONGEST_SENTENCE:
            parts.append(sentence)
            continue
        words = sentence.split()
        step = LONGEST_SENTENCE // 3
        parts += [" ".join(words[start : start + 2 * step]) for start in range(0, len(words) - step, step)]
    return parts or [text]


def features(sentence: str) -> set[str]:
    words, shape = _words_and_shape(sentence)
    content = min(shape.count("x") + shape.count("A") + shape.count("N"), 5)
    found = {f"#content{content}", f"#length{len(words).bit_length()}", *words}
    found.update(map(" ".join, pairwise(words)))
    edged = f"^{shape}$"
    found.update(["=" + edged[start : start + 2] for start in range(len(shape) + 1)])
    found.update(["=" + edged[start : start + 3] for start in range(len(shape))])
    classes = set(shape)
    found.update(["=" + letter for letter in classes])
    for frame in _FRAME.finditer(shape):
        kind = _kind(frame)
        rest = shape[frame.end() :]
        told = min(rest.count("x") + rest.count("A") + rest.count("N"), 3)
        found.update((f">{frame[0]}", f">{kind}", f">{kind} object{told}", f">{kind} next{rest[:1]}"))
        found.update([f">{kind}+{letter}" for letter in classes.intersection("EBRQfXZdD?AKJ[]*n")])
        found.add(f">{kind} after{shape[frame.start() - 1 : frame.start()]}")
    return found


def _kind(frame: re.Match[str]) -> str:
    """A frame in coarse terms, so that rare wordings share what common ones learnt."""
    who, force, verb = frame["who"], frame["force"], frame["verb"]
    if "X" in force:
        return "denied"
    if verb == "D":
        return "past"
    if who in ("CY", "UY", "FY", "P"):
        return f"asked {verb}"
    if who in ("", "L", "Lo"):
        # Speech is full of fragments that begin with a verb. After a bullet or a box, it is an order.
        listed = frame.string[frame.start() - 1 : frame.start()] in ("[", "*", ":")
        return f"{'listed' if listed else 'order'}{who}{force[-1:]} {verb}"
    person = "one" if who in ("I", "Y", "N", "H") else "some"
    if "F" in force or who + force in ("NT", "N:", "NbT"):
        return f"{person} will {verb}"
    return f"{person} {force[-1:]} {verb}"


def _words_and_shape(sentence: str) -> tuple[list[str], str]:
    """The words without fillers, stutters or short forms, and the class of each that has one."""
    classes = word_classes()
    words: list[str] = []
    shape: list[str] = []
    previous = ""
    for written in _WORD.findall(sentence.lstrip().replace("’", "'")):
        lower = written.lower()
        if lower == previous or lower in _FILLERS:
            continue
        for word in _spelt_out(lower) if "'" in lower or lower in _SHORT_FORMS else (lower,):
            if word == "to" and previous in _BEFORE_TO:
                shape[-1] = _BEFORE_TO[previous]
            else:
                shape.append(classes.get(word) or _guessed_class(written))
            words.append(word)
            previous = word
    return words, _tidied("".join(shape))


def _spelt_out(word: str) -> tuple[str, ...]:
    if word in _SHORT_FORMS:
        return _SHORT_FORMS[word]
    stem, _, ending = word.partition("'")
    if ending == "t":
        return (stem[:-1], "not")
    return (stem, _ENDINGS[ending]) if ending in _ENDINGS else (stem,)


def _guessed_class(written: str) -> str:
    if written[0].isdigit():
        return "9"
    if written[0] == "@" or (len(written) > 1 and written[0].isupper()):
        return "N"
    if len(written) < 3:
        return "-"
    return "e" if written.endswith("ed") else "x"


# After an article or a preposition, a verb's spelling is a noun: "the review", "for release".
_NOUN = re.compile(r"(?<=a)[Vvs]|(?<=ax)[Vv]")
_FULL_NAME = re.compile(r"N(?:c?N)+")


def _tidied(shape: str) -> str:
    return _FULL_NAME.sub("N", _NOUN.sub("A", shape.replace("-", "")))
