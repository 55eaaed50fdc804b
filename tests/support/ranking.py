"""A stand-in for the line ranker, and a small worker that answers about the places it proposes."""

from core.models.router import Router
from tests.support.models import reconciling, task_fields
from tests.support.server import last_message


class ScriptedRanker:
    """`tasks` maps words in a line to its probability. A line with any of `changes` may change a task."""

    def __init__(self, tasks, changes=()):
        self.tasks, self.changes = tasks, changes

    def tokenize(self, texts):
        return [text.split() for text in texts]

    def rank(self, chunks):
        return [[self._scores(" ".join(line)) for line in chunk] for chunk in chunks]

    def _scores(self, text):
        task = max((odds for words, odds in self.tasks.items() if words in text), default=0.01)
        return {"task": task, "firm": task, "change": float(any(words in text for words in self.changes))}


def use_ranker(monkeypatch, tasks, changes=()):
    monkeypatch.setattr(Router, "ranker", ScriptedRanker(tasks, changes))


def stating(claims):
    """A small worker: `claims` maps words in the line that it is asked about to the task that it states."""

    def worker(body):
        line = last_message(body).rpartition("The line: ")[2]
        return reconciling(body) or {"items": [task_fields(claims[key]) for key in claims if key in line]}

    return worker
