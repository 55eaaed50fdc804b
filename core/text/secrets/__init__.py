"""Find and mask credentials in text: by their own shape, by the name beside them, or by their column."""

import json
import re
from itertools import chain

from core.text.secrets import named, shaped, tables
from core.text.secrets.values import MASK, Secret, is_public

__all__ = ["MASK", "Secret", "find", "mask", "mask_json"]

# A secret that runs into the next can hide it from one search. The limit keeps the time linear.
MOST_SEARCHES = 8
_JSON_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"')


def find(text: str) -> list[Secret]:
    """Return the secrets in order. Overlapping ones are one, named after the first."""
    # İ is the one letter that grows in lower case, which would shift every position after it.
    lowered = text.replace("İ", "i").lower()
    names = list(named.names_in(text, lowered))
    found = chain(shaped.find(text, lowered), named.find(text, names), tables.find(text, names))
    secrets: list[Secret] = []
    for secret in sorted(found, key=lambda secret: secret.start):
        if MASK[:-1] in text[secret.start : secret.end] or is_public(text, secret):
            continue
        if secrets and secret.start <= secrets[-1].end:
            secrets[-1] = secrets[-1]._replace(end=max(secret.end, secrets[-1].end))
        else:
            secrets.append(secret)
    return secrets


def mask(text: str) -> str:
    """Replace each secret with MASK, once on each of its lines, so that line numbers hold."""
    for _ in range(MOST_SEARCHES):
        secrets = find(text)
        if not secrets:
            break
        text = _replace(text, secrets)
    return text


def mask_json(document: str) -> str:
    """Mask each string of a JSON document, which stays valid and keeps its layout."""

    def masked(literal: re.Match[str]) -> str:
        text = json.loads(literal[0])
        safe = mask(text)
        return literal[0] if safe == text else json.dumps(safe, ensure_ascii=False)

    return _JSON_STRING.sub(masked, document)


def _replace(text: str, secrets: list[Secret]) -> str:
    pieces = []
    position = 0
    for secret in secrets:
        pieces.append(text[position : secret.start])
        pieces.append(re.sub(r"[^\r\n]+", MASK, text[secret.start : secret.end]))
        position = secret.end
    return "".join(pieces) + text[position:]
