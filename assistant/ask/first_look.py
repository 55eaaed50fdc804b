"""The first search, which is code's: every tool is tried with the question's words."""

from assistant.ask.offered import Offered
from assistant.tools import run_tool
from assistant.tools.corpus import Corpus
from assistant.tools.entries import Entry, Kind
from assistant.tools.status import entry_for
from core.config import Config
from facts.words import content_words, overlap

PASSAGES, MOST_TASKS, MOST_DECISIONS, MOST_FACTS = 5, 5, 3, 3
# "What is on my plate?" shares no word with any task, so a few are offered whatever the question.
FEWEST_TASKS = 3


def first_look(corpus: Corpus, question: str) -> Offered:
    offered = Offered()

    def call(tool: str, kind: Kind, limit: int) -> list[Entry]:
        found = run_tool(corpus, tool, {"words": question, "limit": limit})
        if found.partial:
            offered.partial.add(kind)
        return found.entries

    tasks = call("tasks", "queue", MOST_TASKS)
    records = tasks[: max(sum(entry.coverage > 0 for entry in tasks), FEWEST_TASKS)]
    if len(records) < len(tasks):
        offered.partial.add("queue")
    passages = []
    if content_words(question):
        passages = call("search", "source", PASSAGES)
        records += call("decisions", "decision", MOST_DECISIONS)
        probed = _probed(corpus.config, question)
        # A fact's text opens with its name. What was probed now outdates what the brief said of it.
        fresh = tuple(entry.quote.text.partition(": ")[0] + ": " for entry in probed)
        recorded = call("status", "fact", MOST_FACTS)
        records += probed + [entry for entry in recorded if not entry.quote.text.startswith(fresh)]
    for entry in _best_first(passages, records):
        offered.add(entry)
    return offered


def _probed(config: Config, question: str) -> list[Entry]:
    """A probe may start a program, so it is no tool: only the person's own words run one."""
    names = [probe.name for probe in config.probes if overlap(probe.name, question)]
    if not names:
        return []
    from facts.probes import run_probes

    names.sort(key=lambda name: -overlap(name, question))
    facts = run_probes(config, names[:MOST_FACTS])
    entries = [entry_for(fact, "probed just now", question) for fact in facts]
    return sorted(entries, key=lambda entry: -entry.coverage)[:MOST_FACTS]


def _best_first(passages: list[Entry], records: list[Entry]) -> list[Entry]:
    """A record goes before the files' passages if it touches as much of the question as any of them."""
    best = max((entry.coverage for entry in passages), default=0)
    records = sorted(records, key=lambda entry: -entry.coverage)
    leading = sum(entry.coverage >= best for entry in records)
    return records[:leading] + passages + records[leading:]
