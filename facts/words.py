"""The words of a text that carry its meaning."""

import re
from functools import cache
from typing import Any

STOP_WORDS = frozenset(
    """a about actually after again all also am an and any are as at basically be been before being
    both but by can could d did do does doing done each for from going gonna got had has have he
    her here hers him his hmm how i if in into is it its just kind kinda let like ll m may maybe
    me might mm more must my need of oh ok okay on or our out over please probably re really
    right s shall she should so some someone sort sure t than that the their them then there
    these they thing things this those to too uh um up us ve very wanna was we well were what
    when where which while who whom whose will with would yeah yep yes you your""".split()  # noqa: SIM905
)


@cache
def _stemmer() -> Any:
    import Stemmer

    return Stemmer.Stemmer("english")


def words(text: str) -> list[str]:
    return re.findall(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+", text.casefold())


def stem(word: str) -> str:
    return str(_stemmer().stemWord(word))


def content_words(text: str) -> set[str]:
    return set(_stemmer().stemWords([word for word in words(text) if word not in STOP_WORDS]))


def overlap(claim: str, evidence: str) -> float:
    """Return the share of the claim's content words that the evidence has too."""
    claimed = content_words(claim)
    return len(claimed & content_words(evidence)) / len(claimed) if claimed else 0.0
