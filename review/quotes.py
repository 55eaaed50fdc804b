"""Finds a quote in a source, forgiving only whitespace, Unicode form and typography."""

import bisect
import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import accumulate, pairwise

from facts.source import Line

# Indexes into a source's lines: first and last.
Span = tuple[int, int]

_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("‘’‚‛′ʼ´‹›", "'")
    | dict.fromkeys("“”„‟″«»", '"')
    | dict.fromkeys("‐‑‒–—―−", "-")
    | dict.fromkeys("\u00ad\u200b\u200c\u200d\u2060\ufeff\0", "")
    # Left to Unicode, 10² would become 102.
    | {raised: f"^{digit}" for digit, raised in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")}
)
# Whole words only, so that "can" is not found in "can't", nor "15" in "15,000".
_TOKEN = re.compile(r"[\u3040-\u9fff]|(?:[^\W\u3040-\u9fff]|(?<=\w)'(?=\w)|(?<=\d)[.,:](?=\d))+|\S")
_BULLET = re.compile(r"^[-*+•] +(?:\[ \] +)?(?=\S)")
_CHANGE_OF_SPEAKER = "\0 "


def fold(text: str) -> str:
    """Return the text's tokens, each followed by one space."""
    text = unicodedata.normalize("NFKC", text.translate(_TYPOGRAPHY))
    return "".join(f"{token} " for token in _TOKEN.findall(re.sub("-{2,3}", "-", text)))


def labelled(line: Line, before: Line) -> str:
    """Return a line as the file has it, with a name added if nothing else shows that the speaker changed."""
    changed = line.speaker and line.speaker != before.speaker
    return (line.label or (f"{line.speaker}: " if changed else "")) + line.text


def cut(lines: Sequence[Line]) -> str:
    """Return lines, or pieces of them, as a quote. Later lines keep their labels, as in the file."""
    quote = _BULLET.sub("", lines[0].text.strip())
    for before, line in pairwise(lines):
        quote += (
            f" {line.text.strip()}"
            if line.number == before.number
            else f"\n{labelled(line, before).rstrip()}"
        )
    return quote


class _Text:
    def __init__(self, pieces: list[str]) -> None:
        self._text = " " + "".join(pieces)
        self._ends = list(accumulate(map(len, pieces)))

    def find(self, folded: str) -> Span | None:
        start = self._text.find(f" {folded}")
        if start < 0:
            return None
        return bisect.bisect(self._ends, start), bisect.bisect_left(self._ends, start + len(folded))


class Quotable:
    """The lines of a source, ready to be searched."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self.lines = lines

    def locate(self, quote: str, near: tuple[int, int] | None = None) -> Span | None:
        """Return where the quote stands, preferring the lines numbered `near`."""
        folded = fold(quote)
        if not folded:
            return None
        if near:
            start = bisect.bisect_left(self.lines, near[0], key=lambda line: line.number)
            end = bisect.bisect(self.lines, near[1], key=lambda line: line.number)
            if found := Quotable(self.lines[start:end]).locate(quote):
                return start + found[0], start + found[1]
        return self._spoken.find(folded) or self._as_written.find(folded) or self._by_name.find(folded)

    def is_stitched(self, quote: str) -> bool:
        return self._text(lambda line: line.text).find(fold(quote)) is not None

    def nearest(self, quote: str) -> Line | None:
        """Return the line most like the quote. This explains a drop; it never admits a quote."""
        from rapidfuzz import fuzz, process, utils

        texts = [line.text[:2000] for line in self.lines]
        best = process.extractOne(quote[:300], texts, scorer=fuzz.ratio, processor=utils.default_process)
        # A sentence within a long line scores low against the whole of it.
        long = {index: text for index, text in enumerate(texts) if len(text) > len(quote)}
        inside = process.extractOne(quote[:300], long, scorer=fuzz.partial_ratio, score_cutoff=75)
        match = inside or best
        return self.lines[match[2]] if match else None

    @cached_property
    def _spoken(self) -> _Text:
        pieces = [fold(line.text) for line in self.lines]
        for index in range(len(pieces) - 1):
            if self.lines[index].speaker != self.lines[index + 1].speaker:
                pieces[index] += _CHANGE_OF_SPEAKER
        return _Text(pieces)

    @cached_property
    def _as_written(self) -> _Text:
        pairs = pairwise([Line(0, ""), *self.lines])
        return _Text([fold(labelled(line, before)) for before, line in pairs])

    @cached_property
    def _by_name(self) -> _Text:
        return self._text(spoken_by)

    def _text(self, render: Callable[[Line], str]) -> _Text:
        return _Text([fold(render(line)) for line in self.lines])


def spoken_by(line: Line) -> str:
    return f"{line.speaker}: {line.text}" if line.speaker else line.label + line.text
