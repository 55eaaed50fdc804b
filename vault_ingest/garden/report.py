"""The gardener's report: a note with what is new and a taste of the backlog, and JSON with everything."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from core import obsidian
from core.text.markdown import frontmatter, inline
from core.text.phrases import count, shorten
from vault_ingest.garden.problem import NOUNS, Problem

NEW_SHOWN = 50
BACKLOG_SHOWN = 15
NOTES_SHOWN = 3


@dataclass(frozen=True)
class GardenReport:
    vault: Path
    baseline: bool
    new: list[Problem]
    backlog: list[Problem]

    def as_json(self) -> str:
        head = {"format": 1, "step": "garden", "baseline": self.baseline}
        head |= {"new": len(self.new), "backlog": len(self.backlog)}
        # A problem a line, so that a night's difference is small and can be read.
        lines = [
            json.dumps(problem._asdict() | {"new": is_new})
            for is_new, problems in ((True, self.new), (False, self.backlog))
            for problem in problems
        ]
        return json.dumps(head).removesuffix("}") + ', "problems": [\n' + ",\n".join(lines) + "\n]}\n"

    def as_markdown(self) -> str:
        lines = ["# Garden", "", self._opening()]
        if self.new:
            lines += ["", "## New"]
        for noun, problems in _by_kind(self.new):
            lines += ["", f"### {count(len(problems), noun)}", "", *self._entries(problems, NEW_SHOWN)]
        if self.backlog:
            lines += ["", "## Backlog"]
        for noun, problems in _by_kind(self.backlog):
            lines += ["", f"> [!note]- {count(len(problems), noun)}"]
            lines += [f"> {entry}" for entry in self._entries(problems, BACKLOG_SHOWN)]
        if self.backlog:
            lines += ["", "To stop seeing some, set `garden.ignore`, `ignore_targets` or `ignore_kinds`."]
        properties = {"report": "garden", "new": len(self.new), "backlog": len(self.backlog)}
        return frontmatter(properties) + "\n".join(lines) + "\n"

    def _opening(self) -> str:
        if not self.new and not self.backlog:
            return "No problems."
        if self.baseline and not self.new:
            return f"A first look found {count(len(self.backlog), 'problem')}. New ones will come first."
        news = count(len(self.new), "new problem") if self.new else "Nothing new"
        return f"{news}; {len(self.backlog):,} in the backlog."

    def _entries(self, problems: list[Problem], limit: int) -> Iterator[str]:
        """A missing target is one entry however many notes ask for it, and the most wanted come first."""
        groups: dict[str, list[Problem]] = defaultdict(list)
        for problem in problems:
            is_missing_file = problem.kind in ("broken-link", "broken-embed")
            groups[problem.target.lower() if is_missing_file else f"{problem.note}/{problem.target}"].append(
                problem
            )
        ranked = sorted(groups.values(), key=len, reverse=True)
        yield from (f"- {self._entry(group)}" for group in ranked[:limit])
        if rest := sum(map(len, ranked[limit:])):
            yield f"- and {rest:,} more, in the JSON file beside this note"

    def _entry(self, group: list[Problem]) -> str:
        first = group[0]
        if first.kind.startswith("broken-"):
            lines = {problem.note: problem.line for problem in reversed(group)}
            places = [f"{self._link(note)} line {lines[note]}" for note in sorted(lines)[:NOTES_SHOWN]]
            more = f" and {len(group) - len(places):,} more" if group[len(places) :] else ""
            likely = f". Likely {_name(first.suggestion.removesuffix('.md'))}" if first.suggestion else ""
            return f"{_name(first.target)} in {', '.join(places)}{more}{likely}"
        entry = self._link(first.note)
        if first.line > 1:
            entry += f" line {first.line}"
        if first.target and first.kind != "ambiguous-name":
            entry += f", a copy of {_name(first.target.removesuffix('.md'))}"
        return f"{entry}: {inline(first.detail.replace('`', ''))}" if first.detail else entry

    def _link(self, path: str) -> str:
        # An address, not a wikilink: that would hide the orphan from Obsidian's own graph,
        # and break when the person deletes the file as advised.
        label = inline(path.rpartition("/")[2].removesuffix(".md"))
        return f"[{label}]({obsidian.address(self.vault, self.vault / path)})"


def tally(problems: list[Problem]) -> str:
    """Count by kind: 2 broken links, 1 orphan."""
    numbers = Counter(problem.kind for problem in problems)
    return ", ".join(count(numbers[kind], noun) for kind, noun in NOUNS.items() if numbers[kind])


def _by_kind(problems: list[Problem]) -> Iterator[tuple[str, list[Problem]]]:
    for kind, noun in NOUNS.items():
        if chosen := [problem for problem in problems if problem.kind == kind]:
            yield noun, chosen


def _name(text: str) -> str:
    return f"“{inline(shorten(text, 120))}”"
