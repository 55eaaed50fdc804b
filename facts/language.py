"""Which language a text is in."""

from functools import cache
from typing import Any

from facts.ranking import without_urls
from facts.source import Source, once_a_source

# Less text than this is too often taken for a neighbouring language.
SHORTEST, SAMPLE = 40, 4000
SURE = 0.8


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


@once_a_source
def language_of(source: Source) -> str | None:
    """Return the two-letter code of a source's language, or None if it is not plain."""
    step = max(len(source.lines) // 100, 1)
    text = without_urls(" ".join(line.text for line in source.lines[::step]))[:SAMPLE]
    return language_in(text, SURE) if len(text.encode(errors="replace")) >= SHORTEST else None


def language_in(text: str, sure: float = 0.0) -> str | None:
    code, probability = _identifier().classify(text)
    return str(code) if probability >= sure else None


def name_of(code: str) -> str:
    """Return a language's name in English, for a prompt."""
    from babel import Locale

    return str(Locale("en").languages.get(code, code))
