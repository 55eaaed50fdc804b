"""A worker that answers from the labels, and a reviewer that approves it. Neither gives a quality figure."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

import httpx

from benchmarks import stand_in
from benchmarks.labelled import Document, owner_of
from benchmarks.settings import Row
from core.report import TASK_QUESTION, TASKS
from facts.passages import in_pieces
from facts.readers import read_source
from facts.words import overlap
from lanes.runner import reconcile
from lanes.runner.citing import MOST_SPANS
from lanes.runner.showing import numbered
from review import canaries

CONTEXT = 65_536


class Replay:
    def __init__(self, documents: Sequence[Document], paths: Sequence[Path]) -> None:
        sources = [in_pieces(read_source(path)) for path in paths]
        self._shown = [
            (set(numbered(source, range(len(source.lines))).split("\n")), document)
            for source, document in zip(sources, documents, strict=True)
        ]

    def answer(self, method: str, path: str, body: bytes) -> httpx.Response:
        if path != "/v1/chat/completions":
            return stand_in.answer(method, path, body)
        request = json.loads(body)
        system, prompt = request["messages"][0]["content"], request["messages"][-1]["content"]
        if request["model"] == "reviewer":
            return stand_in.saying("yes" if _is_true(prompt) else "no")
        # Each label is one task, as it stands at the end of its source.
        if system == reconcile.SAME.instructions:
            return stand_in.saying('{"same":false}')
        if system == reconcile.CHANGE.instructions:
            return stand_in.saying('{"now":"unchanged","owner":"","due":""}')
        return stand_in.saying(json.dumps({"items": self._items(prompt)}))

    def _items(self, prompt: str) -> list[Row]:
        rows = set(prompt.split("\n"))
        _, document = max(self._shown, key=lambda each: len(each[0] & rows))
        numbers = set(map(int, re.findall(r"(?m)^(\d+) ", prompt)))
        return [
            {"lines": lines, "owner": owner_of(label), "task": label["task"], "due": label.get("due") or ""}
            for label in document.labels["tasks"]
            if label["lines"][0] in numbers
            if (lines := [number for number in label["lines"] if number in numbers][:MOST_SPANS])
        ]


def _is_true(prompt: str) -> bool:
    """It knows the canaries in reserve. The other planted claims have no word in common with the evidence."""
    for canary in canaries.reserve(TASKS, TASK_QUESTION):
        if f"{canary.case.evidence}\n\nClaim: {canary.case.claim}\n" in prompt:
            return canary.true
    evidence, _, rest = prompt.removeprefix("Evidence:\n").rpartition("\n\nClaim: ")
    claim = rest.partition("\n\n")[0]
    return claim != canaries.DECOY and overlap(claim, evidence) > 0
