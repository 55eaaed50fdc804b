"""Holds a narration against the sheet it was worded from, clause by clause."""

import re
from dataclasses import dataclass

from core.text.phrases import first_sentence, one_line
from facts.words import content_words
from review.claim_details import unbacked

MAX_CHARACTERS = 250
# How many words a narration may use that are not in the sheet.
MAX_OWN_WORDS = 2

# Words that join facts without adding one.
GLUE = """status today morning night overnight currently additionally however meanwhile only still remain
    total report show indicate bring include other main because since now one no not last already yet"""
GLUE_OF_TROUBLE = "problem issue attention require check fail failure warning"
GLUE_OF_CALM = "clear fine good everything nothing quiet smoothly successfully problem issue attention"

CALM = re.compile(
    r"\b(?:clear|fine|ok|okay|good|well|healthy|green|normal(?:ly)?|smooth(?:ly)?|success\w*|pass(?:ed|es|ing)?"
    r"|resolved|fixed|recovered|restored|repaired|harmless|ignored?|working|operational|stable)\b"
)
ALL_IS_WELL = re.compile(
    r"""
      \ball[\W_]* (?:is\ |are\ )? (?:clear|well|good|fine|ok)    # all clear, all is well
    | \beverything\b
    | \b(?:no|not|n't|nothing|zero|without) \W+ (?:\w+\W+){0,2}  # no real problems
      (?:problem|issue|attention|action|concern|worry|wrong)
    """,
    re.VERBOSE,
)
TROUBLE = re.compile(
    r"\b(?:problem|issue|attention|fail|error|warn|down\b|broke|critical|miss|urgent|wrong|crash|outage)"
)
NEGATION = re.compile(r"\b(?:no|not|never|none|nothing|cannot|without)\b|n['’]t\b")
CLAUSE_END = re.compile(r"[.!?;] |,? (?:and|but|while|with) |, ")


@dataclass(frozen=True)
class Sheet:
    # Name and text, the worst first.
    problems: list[tuple[str, str]]
    # Whole sentences.
    counts: list[str]

    @property
    def text(self) -> str:
        problems = [f"Problem: {name}: {text}" for name, text in self.problems]
        return "\n".join([*problems, *self.counts])


def objection(text: str, sheet: Sheet) -> str | None:
    """Say what is wrong with a narration, without repeating any of it; None if it may stand."""
    text = one_line(text)
    if not text.endswith(".") or len(text) > MAX_CHARACTERS or first_sentence(text) != text:
        return "was not one short, whole sentence"
    if re.search(r"://|www\.|[<>\[\]{}]", text):
        return "held a link or markup"
    if unbacked(text, sheet.text, known="nothing everything"):
        return "had a name or number that is not on the sheet"
    if _contradicts_status(text.lower(), sheet):
        return "contradicted the status"
    said = content_words(text)
    if sheet.problems and not content_words(sheet.problems[0][0]) <= said:
        return "left out the worst issue"
    glue = content_words(f"{GLUE} {GLUE_OF_TROUBLE if sheet.problems else GLUE_OF_CALM}")
    if len(said - content_words(sheet.text) - glue) > MAX_OWN_WORDS:
        return "said things that are not on the sheet"
    if any(_twists(clause, line) for clause, line in _with_their_lines(text, sheet)):
        return "mixed up the facts"
    return None


def _contradicts_status(text: str, sheet: Sheet) -> bool:
    if not sheet.problems:
        return any(TROUBLE.search(part) and not NEGATION.search(part) for part in CLAUSE_END.split(text))
    # Not even a probe's own "all clear" may be repeated on a bad night.
    return bool(ALL_IS_WELL.search(text)) or not set(CALM.findall(text)) <= set(
        CALM.findall(sheet.text.lower())
    )


def _with_their_lines(text: str, sheet: Sheet) -> list[tuple[str, str]]:
    """Pair each clause with the line that it speaks of: the one it names, or shares most words with."""
    lines = [f"{name}: {said}" for name, said in sheet.problems] + sheet.counts
    names = [content_words(name) for name, _ in sheet.problems] + [set()] * len(sheet.counts)
    pairs = []
    current = 0
    for clause in CLAUSE_END.split(text):
        words = content_words(clause)
        scores = [
            (
                bool(name) and name <= words,
                len({word for word in words if word.isalpha()} & content_words(line)),
                at == current,
            )
            for at, (name, line) in enumerate(zip(names, lines, strict=True))
        ]
        current = scores.index(max(scores))
        if any(scores[current][:2]) or re.search(r"\d", clause):
            pairs.append((clause, lines[current]))
    return pairs


def _twists(clause: str, line: str) -> bool:
    """Whether a clause gives its line another's number, or turns a yes into a no or back."""
    if unbacked(clause.lower(), line):
        return True
    line, clause = line.lower(), clause.lower()
    denied = _denied(line)
    if NEGATION.search(clause):
        return not denied and bool(_denied(clause) & content_words(line))
    return bool(denied & content_words(clause))


def _denied(text: str) -> set[str]:
    """Return the first word of meaning after each negation."""
    denied: set[str] = set()
    for match in NEGATION.finditer(text):
        denied |= next(filter(None, map(content_words, text[match.end() :].split())), set())
    return denied
