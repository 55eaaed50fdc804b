"""Groups findings by topic, and links them to the person's own notes."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from facts.scout_features import word_classes

from core.config import Config
from core.report import Finding
from facts.notes import Layout, NoteIndex, is_note, list_vault, title_of
from facts.words import stem
from lanes.statements import subject_words

MOST_LINKS = 3
# Up to three words after an article or a preposition: where the nouns are.
_PHRASE = re.compile(
    r"(?i)\b(?:the|an?|our|their|its|every|each|no|of|for|with|on|in|about)(?=((?: [^\W\d_]{2,30}\b){1,3}))"
)
_PEOPLE = re.compile(r"(?i)\b(?:people|persons|contacts)/")
# The scout's classes of words that can be nouns; most nouns have none.
_NOUN_CLASSES = (None, "A", "V")
_NO_TOPIC = subject_words(
    "end percent word retrospect hindsight option side number level "
    "decision lesson open main basic simple normal small larger large extra certain final general high low"
)


def nouns(text: str) -> dict[str, str]:
    """Return the likely nouns of a text and their pairs: the words as written, by their stems."""
    found = {}
    for phrase in _PHRASE.finditer(text):
        run: list[str] = []
        for word in phrase[1].split():
            is_noun = word_classes().get(word.lower()) in _NOUN_CLASSES and not word.endswith(("ed", "ly"))
            if is_noun and subject_words(word) - _NO_TOPIC:
                run.append(word)
                for name in (run[-1:], run[-2:]):
                    found[" ".join(stem(each.lower()) for each in name)] = " ".join(name)
            elif run or word.lower() in word_classes():
                break
    return found


class Notes:
    def __init__(self, config: Config) -> None:
        files, layout = list_vault(config.vault), Layout(config)
        self._vault = config.vault
        self._index = NoteIndex(config, files)
        # The index leaves out titles that are everyday words, such as Battery. As a claim's noun, they count.
        self._by_word: dict[str, list[str]] = defaultdict(list)
        for path, _, _ in files:
            if is_note(path) and not (layout.is_own(path) or layout.is_template(path)):
                self._by_word[stem(title_of(path).lower())].append(path)

    def about(self, text: str) -> list[str]:
        """Return the vault-relative paths of the notes that the text names."""
        named = [note.path.relative_to(self._vault).as_posix() for note in self._index.related_notes(text)]
        plain = [paths[0] for noun in nouns(text) if len(paths := self._by_word.get(noun, [])) == 1]
        return list(dict.fromkeys(named + plain))[:MOST_LINKS]


def topics(findings: Sequence[Finding], people: set[str]) -> list[str | None]:
    """Name each finding's topic: a note it links to or a noun it shares with others, else None."""
    people = people | {title_of(note) for each in findings for note in each.related if _PEOPLE.search(note)}
    names: dict[str, str] = {}
    notes: set[str] = set()
    candidates = []
    for finding in findings:
        own = nouns(finding.claim)
        linked = {
            " ".join(map(stem, title.lower().split())): title for title in map(title_of, finding.related)
        }
        notes |= linked.keys()
        names |= {key: name for key, name in own.items() if key not in names} | linked
        candidates.append([key for key, name in (own | linked).items() if name not in people])
    shared = Counter(key for keys in candidates for key in keys)

    def merit(key: str) -> tuple[bool, bool, float, str]:
        # A word that is in most findings, such as the product's name, sorts nothing.
        everywhere = shared[key] > max(len(findings) / 3, 5)
        return not everywhere, key in notes, shared[key] * (1.6 if " " in key else 1), key

    def choose(among: Counter[str]) -> list[str]:
        usable = ([key for key in keys if among[key] > 1 or key in notes] for keys in candidates)
        return [max(keys, key=merit, default="") for keys in usable]

    # The others with a finding's noun may have gone to a better topic, and left it alone there.
    chosen = choose(Counter(choose(shared)))
    return [names[key][0].upper() + names[key][1:] if key else None for key in chosen]
