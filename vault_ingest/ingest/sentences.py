"""A source as sentences, and those in parts that each fit one prompt."""

import textwrap
import zlib
from dataclasses import dataclass
from functools import cached_property

from sentencex import segment

from core.files import sha256
from facts.language import language_of
from facts.source import Source
from facts.words import content_words
from vault_ingest.prose import Paragraph

LONGEST_SENTENCE = 600
# Characters cut at once. Splitting after unclosed quotes and wrapping an endless word take quadratic time.
SLICE = 50_000


@dataclass(frozen=True)
class Sentence:
    text: str
    # "line 12", "page 3" or "00:12:31"; empty where a person could not find it by that.
    place: str
    speaker: str = ""

    @cached_property
    def words(self) -> set[str]:
        return content_words(self.text)

    @property
    def said(self) -> str:
        return f"{self.speaker}: {self.text}" if self.speaker else self.text


@dataclass(frozen=True)
class Part:
    sentences: list[Sentence]

    @cached_property
    def text(self) -> str:
        return "\n".join(sentence.said for sentence in self.sentences)

    @property
    def key(self) -> str:
        return sha256(self.text.encode(errors="replace"))


def sentences_of(source: Source, paragraphs: list[Paragraph]) -> list[Sentence]:
    """Return each sentence once. Headings and code count only in a source that has nothing else."""
    prose = [paragraph for paragraph in paragraphs if paragraph.kind in ("text", "item")]
    has_lines = source.path.suffix.lower() in (".md", ".markdown", ".txt", ".text")
    language = language_of(source) or "en"
    found: dict[str, Sentence] = {}
    for paragraph in prose or paragraphs:
        first, last = paragraph.first.number, paragraph.last.number
        lines = f"line {first}" if first == last else f"lines {first}–{last}"
        place = paragraph.first.place or (lines if has_lines else "")
        for text in cut(paragraph.text, language):
            sentence = Sentence(text, place, paragraph.speaker)
            found.setdefault(sentence.said, sentence)
    return list(found.values())


def cut(text: str, language: str = "en") -> list[str]:
    text = text.encode(errors="replace").decode()
    pieces = []
    for start in range(0, len(text), SLICE):
        for sentence in map(str.strip, segment(language, text[start : start + SLICE])):
            if len(sentence) > LONGEST_SENTENCE:
                pieces += textwrap.wrap(sentence, LONGEST_SENTENCE // 2, break_on_hyphens=False)
            elif sentence:
                pieces.append(sentence)
    return pieces


def parts_of(sentences: list[Sentence], size: int) -> list[Part]:
    """Cut into parts of about `size` bytes, none a quarter larger but for its last sentence."""
    sizes = [len(sentence.said.encode(errors="replace")) + 6 for sentence in sentences]
    left = sum(sizes)
    parts: list[Part] = []
    start = filled = 0
    for index, sentence in enumerate(sentences):
        filled += sizes[index]
        left -= sizes[index]
        # The text chooses the cuts, so that after an edit they fall where they did and only one part is new.
        is_landmark = filled > size * 0.75 and zlib.crc32(sentence.text.encode(errors="replace")) % 8 == 0
        if not left or ((is_landmark or filled >= size) and filled + left > size * 1.25):
            parts.append(Part(sentences[start : index + 1]))
            start, filled = index + 1, 0
    return parts
