"""What the worker has been shown: code's first look, and then what its own calls brought."""

import json
from dataclasses import dataclass, field
from string import ascii_uppercase
from typing import Any

from assistant.tools import run_tool
from assistant.tools.corpus import Corpus
from assistant.tools.entries import Entry, Kind, ToolError
from core.text.phrases import shorten
from core.text.secrets import mask

# Of one call's entries, so many are shown.
MOST_A_CALL = 10


@dataclass
class Call:
    tool: str
    arguments: dict[str, Any]
    # What the worker was told of it.
    outcome: str = ""

    def __str__(self) -> str:
        return shorten(mask(f"{self.tool} {json.dumps(self.arguments, ensure_ascii=False)}"), 600)


@dataclass
class Offered:
    # By letter: asked for numbers, a small model counts its own sentences.
    entries: dict[str, Entry] = field(default_factory=dict)
    # The kinds of which there were more than were shown.
    partial: set[Kind] = field(default_factory=set)
    calls: list[Call] = field(default_factory=list)

    def add(self, entry: Entry) -> str:
        """Return its letter, which it keeps if it comes again."""
        for letter, known in self.entries.items():
            if known.quote == entry.quote:
                return letter
        rounds, at = divmod(len(self.entries), len(ascii_uppercase))
        letter = ascii_uppercase[at] * (rounds + 1)
        self.entries[letter] = entry
        return letter

    def make(self, call: Call, corpus: Corpus) -> None:
        """Run the worker's call. A mistake in it costs the step, and is told to the worker."""
        try:
            if any(str(call) == str(earlier) for earlier in self.calls):
                raise ToolError("You made this call before. Make another, or answer.")
            found = run_tool(corpus, call.tool, call.arguments)
        except ToolError as error:
            call.outcome = f"Error: {error}"
        else:
            shown, partial = found.entries[:MOST_A_CALL], found.partial
            if len(shown) < len(found.entries):
                partial = f"A call gives at most {MOST_A_CALL}. Narrow it to get others."
            if partial and shown:
                self.partial.add(shown[0].quote.kind)
            letters = ", ".join(self.add(entry) for entry in shown)
            call.outcome = " ".join([f"Gave {letters or 'nothing'}.", partial, *found.gaps]).strip()
        self.calls.append(call)
