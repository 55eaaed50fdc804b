"""Generate a vault to lint, with a known set of broken links: python -m benchmarks.vaults DIR"""

import argparse
import datetime as dt
import itertools
import random
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from pydoc_data.topics import topics
from urllib.parse import quote

AREAS = ["Projects", "People", "Reading", "Work/Meetings", "Work/Specs", "Home", "Ideas", "Archive/Old"]
HEADINGS = ["Summary", "Background", "Open questions", "Next steps", "Details", "Sources"]
FILLERS = ["the", "of", "and", "to", "a", "in", "is", "that", "for", "it", "with", "as", "was", "on"]
NOTES_IN_A_FOLDER = 60
NOTES_TO_A_PICTURE = 20
NOTES_TO_A_BROKEN_LINK = 13


@cache
def vocabulary() -> list[str]:
    """Return some thousands of English words: those of Python's own help."""
    return sorted(set(re.findall(r"\b[a-z]{3,}\b", " ".join(topics.values()))))


@dataclass(frozen=True, order=True)
class Planted:
    note: str
    line: int
    target: str


def generate(root: Path, notes: int = 6500, seed: int = 0) -> list[Planted]:
    """Write about 2.3 kB a note, and return every link in them that Obsidian would show as broken."""
    writer = _Writer(notes, random.Random(seed))
    (root / ".obsidian").mkdir(parents=True)
    (root / "Attachments").mkdir()
    for picture in writer.pictures:
        (root / "Attachments" / picture).write_bytes(b"\x89PNG\r\n\x1a\n")
    planted = []
    for number, path in enumerate(writer.paths):
        lines = writer.note(number)
        if number % NOTES_TO_A_BROKEN_LINK == 0:
            target = writer.missing_title()
            lines += ["", f"See also [[{target}]]."]
            planted.append(Planted(path, len(lines), target))
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text("\n".join(lines) + "\n", encoding="utf-8")
    return sorted(planted)


class _Writer:
    def __init__(self, notes: int, chance: random.Random) -> None:
        self.chance = chance
        self.words = vocabulary()
        self.prose = self.words + FILLERS * 300 + ["café", "naïve", "—"] * 10
        self.taken: set[str] = set()
        self.titles = [self._title() for _ in range(notes)]
        folders = [f"{chance.choice(AREAS)}/{self._title()}" for _ in range(notes // NOTES_IN_A_FOLDER + 1)]
        self.paths = [f"{chance.choice(folders)}/{title}.md" for title in self.titles]
        self.pictures = [f"Pasted image {number}.png" for number in range(notes // NOTES_TO_A_PICTURE + 1)]
        # A few notes get most of the links, as in a real vault.
        self.popularity = list(itertools.accumulate((rank + 1) ** -0.6 for rank in range(notes)))

    def note(self, number: int) -> list[str]:
        lines = self._properties() if self.chance.random() < 0.8 else []
        lines += [f"# {self.titles[number]}", "", f"{self._sentence()} ^intro"]
        for heading in HEADINGS[: self.chance.randint(1, len(HEADINGS))]:
            lines += ["", f"## {heading}", "", self._paragraph(), "", *self._block()]
        return lines

    def missing_title(self) -> str:
        """A typo in a real title, or a note that was never written."""
        title = self.chance.choice(self.titles)
        typo = title[:3] + title[4:]
        return typo if self.chance.random() < 0.5 and typo.lower() not in self.taken else self._title()

    def _title(self) -> str:
        while True:
            title = " ".join(self.chance.choices(self.words, k=self.chance.randint(2, 4))).capitalize()
            if title.lower() not in self.taken:
                self.taken.add(title.lower())
                return title

    def _properties(self) -> list[str]:
        created = dt.date(2020, 1, 1) + dt.timedelta(self.chance.randrange(2000))
        lines = ["---", f"created: {created}", "tags:"]
        lines += [f"  - {tag}" for tag in self.chance.sample(self.words[:200], 2)]
        if self.chance.random() < 0.2:
            lines += [f"aliases: [{self._title()}]", f'up: "[[{self.titles[self._linked()]}]]"']
        return [*lines, "---"]

    def _linked(self) -> int:
        return self.chance.choices(range(len(self.titles)), cum_weights=self.popularity)[0]

    def _link(self) -> str:
        number = self._linked()
        title, path = self.titles[number], self.paths[number]
        forms = [f"[[{title}]]"] * 8 + [
            f"[[{title}|{self.chance.choice(self.words)}]]",
            f"[[{title.lower()}]]",
            f"[[{path.removesuffix('.md')}]]",
            f"[[{title}#Summary]]",
            f"![[{title}#^intro]]",
            f"[{title}](/{quote(path)})",
            f"[source](https://example.com/{number})",
        ]
        return self.chance.choice(forms)

    def _sentence(self) -> str:
        words = self.chance.choices(self.prose, k=self.chance.randint(7, 20))
        if self.chance.random() < 0.35:
            words.insert(self.chance.randrange(1, len(words)), self._link())
        if self.chance.random() < 0.1:
            words[0] = f"**{words[0]}**"
        return words[0].capitalize() + " " + " ".join(words[1:]) + "."

    def _paragraph(self) -> str:
        return " ".join(self._sentence() for _ in range(self.chance.randint(2, 7)))

    def _block(self) -> list[str]:
        match self.chance.randrange(10):
            case 0:
                return ["```bash", 'if [[ -f "$file" ]]; then echo "[[not a link]]"; fi', "```"]
            case 1:
                title = self.titles[self._linked()]
                return ["| Note | State |", "|---|---|", f"| [[{title}\\|this]] | `[[code]]` |"]
            case 2:
                return ["> [!note] Aside", f"> {self._sentence()}"]
            case 3:
                return [f"![[{self.chance.choice(self.pictures)}|300]]"]
            case _:
                return [f"- {self._sentence()}" for _ in range(self.chance.randint(1, 3))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="DIR", help="a folder that does not exist yet")
    parser.add_argument("--notes", type=int, default=6500)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if options.folder.exists():
        parser.error(f"{options.folder} exists already")
    planted = generate(options.folder, options.notes, options.seed)
    print(f"{options.notes:,} notes, {len(planted):,} broken links")


if __name__ == "__main__":
    main()
