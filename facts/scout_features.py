"""What the scout sees of a sentence. Training and ranking share it: retrain after any change here.

Each word has a one-letter class (scout_weights/word_classes.json), so a sentence has a shape:
"I'll send the budget by Friday" is IFVaABE. Shapes carry over to topics the training never saw.
"""

import json
import math
import re
from functools import cache, lru_cache
from itertools import pairwise, repeat
from pathlib import Path

WEIGHTS = Path(__file__).with_name("scout_weights")
# The number of features in a sentence of ordinary length.
PLAIN_SENTENCE = 60

_WORD = re.compile(r"^[-*+•](?= )|\[[ xX]\]|~~|@?[^\W_]+(?:'[a-zA-Z]+)?|[?:]")
# Spoken padding, and a word broken off: "th- the".
_ASIDE = re.compile(
    r"\b(?:you know|[iI] mean|[iI] guess|sort of|kind of|go ahead and|try and)\b| \w{1,12}-(?= )"
)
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
    r"(?P<force>[bh:]?X?[FMOCUTP]{0,3}X?b?)(?P<verb>[VvsGD]|(?<=[FMCP])[xA]|(?<=NT)[xA])"
)

# After "will not", "cannot" or "not going to" and one more word, up to the next clause.
_REFUSED = re.compile(r"(?:[FCU]X|XF).(?P<what>(?:(?![NHY]F)[^cIWP])+)")
_WHOLE = re.compile(r"[A-Z].*[.?!]")
# The classes that change what a frame means: a deadline, a hedge, a tick.
_QUALIFIERS = frozenset("EBRQfXZdD?AKJ[]*ngmr")
# The kinds of frame that can bind someone to work.
_BINDING = ("one will", "some will", "one M", "asked", "listed", "one C")


@cache
def word_classes() -> dict[str, str]:
    groups = json.loads((WEIGHTS / "word_classes.json").read_text(encoding="utf-8"))
    return {word: name[0] for name, words in groups.items() for word in words.split()} | _MARKS


def features(sentence: str) -> set[str]:
    """Words and word pairs, then by prefix: # sizes, = runs of classes, > frames, ! what is promised."""
    words, shape = _words_and_shape(sentence)
    classes = set(shape)
    edged = f"^{shape}$"
    found = {
        f"#content{min(_content(shape), 5)}",
        f"#length{len(words).bit_length()}",
        *words,
        *map(" ".join, pairwise(words)),
        *map("=".__add__, classes),
        *map("".join, zip(repeat("="), edged, edged[1:], strict=False)),
        *map("".join, zip(repeat("="), edged, edged[1:], edged[2:], strict=False)),
    }
    binding = False
    for frame in _FRAME.finditer(shape):
        before, verb, rest = shape[: frame.start()], frame["verb"], shape[frame.end() :]
        kind = _kind(frame, before)
        told = f"object{min(_content(rest[:8]), 3)}"
        found.update((f">{frame[0]}", f">{kind}", f">{kind} {told}", f">{kind} next{rest[:1]}"))
        found.add(f">{kind} after{before[-1:]}")
        found.update([f">{kind}+{letter}" for letter in classes & _QUALIFIERS])
        if kind.startswith(_BINDING):
            binding = True
            found.update(
                (f"!{verb}", f"!{told}", f"!{verb} {told}", f"!{verb}{rest[:1]}", f"!{verb}{rest[:2]}")
            )
            found.update((f"!verb {words[frame.end() - 1]}", f"!lead{len(before).bit_length()}"))
            found.update(map("!before ".__add__, before[-5:]))
            found.update(map("!then ".__add__, [*rest[:8], *words[frame.end() : frame.end() + 5]]))
    if not binding:
        found.add("!none")
    elif _WHOLE.fullmatch(sentence) and _FILLERS.isdisjoint(sentence.lower().replace(",", "").split()):
        found.add("!whole")
    return found


def damping(found: set[str]) -> float:
    """Keeps a long sentence from scoring high merely by having many words."""
    return math.sqrt(PLAIN_SENTENCE / max(len(found), PLAIN_SENTENCE))


def _content(shape: str) -> int:
    return shape.count("x") + shape.count("A") + shape.count("N")


def _kind(frame: re.Match[str], before: str) -> str:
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
        listed = before.endswith(("[", "*", ":"))
        return f"{'listed' if listed else 'order'}{who}{force[-1:]} {verb}"
    person = "one" if who in ("I", "Y", "N", "H") else "some"
    if "F" in force or who + force in ("NT", "N:", "NbT"):
        return f"{person} will {verb}"
    return f"{person} {force[-1:]} {verb}"


def _words_and_shape(sentence: str) -> tuple[list[str], str]:
    """The words without fillers, stutters or short forms, and the class of each."""
    words: list[str] = []
    shape: list[str] = []
    last = last_letter = ""
    for written in _WORD.findall(_ASIDE.sub("", sentence.lstrip().replace("’", "'"))):
        for word, letter in _read(written):
            if word == last:
                continue
            if word == "to" and last in _BEFORE_TO:
                word, letter = f"{last}-to", _BEFORE_TO[last]
                if last_letter != "-":
                    del words[-1], shape[-1]
            elif letter in "Vvs" and shape and shape[-1] == "a":
                # After an article, a verb's spelling is a noun: "the review".
                letter = "A"
            elif letter == "N" == last_letter:
                continue
            last, last_letter = word, letter
            if letter != "-":
                words.append(word)
                shape.append(letter)
    # What someone will not do says nothing for the sentence, however much it sounds like work.
    for refused in reversed(list(_REFUSED.finditer("".join(shape)))):
        del words[slice(*refused.span("what"))], shape[slice(*refused.span("what"))]
    return words, "".join(shape)


@lru_cache(maxsize=50_000)
def _read(written: str) -> tuple[tuple[str, str], ...]:
    """The words that one written word stands for, each with its class."""
    classes = word_classes()
    lower = written.lower()
    if lower in _FILLERS:
        return ()
    return tuple((word, classes.get(word) or _guessed_class(written)) for word in _spelt_out(lower))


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
    if written.startswith("re") and word_classes().get(written[2:]) in ("V", "v"):
        return "V"
    return "e" if written.endswith("ed") else "x"
