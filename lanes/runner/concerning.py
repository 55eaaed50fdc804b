"""Which lines of a source may concern a task from an earlier one. No model is asked here."""

import datetime as dt
import math
from collections import Counter
from dataclasses import dataclass

from facts.names import same_people, same_person
from facts.outline import as_written, is_heading, parents
from facts.source import Source
from facts.structure import Marked, marked_lines
from facts.words import content_words
from lanes.runner import reconcile
from lanes.runner.citing import said_at
from lanes.runner.known_tasks import KnownTasks, Task, gist
from lanes.runner.series import is_mail
from lanes.runner.showing import sentence

# The weighted share of a task's words that a line must have.
BY_ITS_OWNER, IN_ITS_SERIES, ELSEWHERE = 0.2, 0.3, 0.5
# A second line is asked about only if it fits well, or nearly as well as the best.
RUNNER_UP = 0.7
TERSE = 3
TASKS_A_LINE = 3
LINES_COMPARED = 8
# An older task has to be named well. Otherwise each new source would cost more questions than the last.
RECENT = dt.timedelta(days=45)


@dataclass(frozen=True)
class Mention:
    task: Task
    index: int
    # 0 for a reply that is tied to the task by its thread alone.
    fit: float
    # Set where the line is this very task, ticked or struck out.
    closed: Marked | None = None


def mentions_in(source: Source, known: KnownTasks, wanted: set[Task]) -> list[Mention]:
    """Return the lines that may say what became of the `wanted` tasks, in the source's order."""
    said = reconcile.lines_by_word(source)
    people = {name for line in source.lines for name in (line.speaker, line.addressee) if name}
    found = []
    for task in known.sharing(said):
        if task in wanted:
            found += _best_lines(source, known, task, people)
    ticks = _ticks(source, found)
    ticked = {mention.task for mention in ticks}
    asked: list[Mention] = []
    on_line: Counter[int] = Counter()
    taken = {mention.index for mention in ticks}
    for mention in sorted(found, key=lambda mention: -mention.fit):
        if (
            mention.task not in ticked
            and mention.index not in taken
            and on_line[mention.index] < TASKS_A_LINE
        ):
            on_line[mention.index] += 1
            asked.append(mention)
    if is_mail(source.path) and source.lines:
        asked += _replies(source, known, wanted - {mention.task for mention in asked} - ticked)
    return sorted(ticks + asked, key=lambda mention: mention.index)


def _best_lines(source: Source, known: KnownTasks, task: Task, people: set[str]) -> list[Mention]:
    lines_with = reconcile.lines_by_word(source)
    # A word that is all over the source says little about which line is meant.
    weights = {
        word: known.weight(word) / (1 + math.log(len(lines_with.get(word, "1"))) / 2) for word in task.subject
    }
    whole = sum(weights.values())
    if sum(weights[word] for word in task.subject if word in lines_with) < BY_ITS_OWNER * whole:
        return []
    in_series = known.series(task.said.path) == known.series(source.path)
    names = content_words(task.owner)
    if not (in_series or names & lines_with.keys() or _any_involved(task, people)):
        return []
    counts = reconcile.count_mentions(task.subject, source)
    later = [index for index, _ in counts.most_common() if _is_later(source, index, task)]
    found = []
    for index in {sentence(source, index).start for index in later[:LINES_COMPARED]}:
        text = content_words(said_at(source, index))
        shared = task.subject & text
        fit = sum(weights[word] for word in shared) / whole
        # A status is often only a label and a word, as in "Website: done".
        is_terse = in_series and len(text) <= TERSE * len(shared) and not is_heading(source.lines[index])
        if source.date_of(source.lines[index]) - task.said.date > RECENT:
            needed = ELSEWHERE
        elif is_terse or names & (text | _names_over(source, index)):
            needed = BY_ITS_OWNER
        else:
            needed = IN_ITS_SERIES if in_series else ELSEWHERE
        if fit >= needed and (in_series or len(shared) >= 2 or fit >= BY_ITS_OWNER * 2):
            found.append(Mention(task, index, fit))
    found.sort(key=lambda mention: (-mention.fit, is_heading(source.lines[mention.index]), -mention.index))
    good = [each for each in found if each.fit >= min(RUNNER_UP * found[0].fit, ELSEWHERE)]
    return good[: reconcile.MOST_ASKED]


def _any_involved(task: Task, people: set[str]) -> bool:
    return any(same_person(name, person) for name in (task.owner, task.said.speaker) for person in people)


def _names_over(source: Source, index: int) -> set[str]:
    above = [as_written(source.lines[at]) for at in parents(source)[index]]
    return content_words(" ".join([source.lines[index].speaker, *above]))


def _is_later(source: Source, index: int, task: Task) -> bool:
    line = source.lines[index]
    day = source.date_of(line)
    if source.path == task.said.path:
        # Saving a file moves the date of all its lines, unless they have their own.
        return day > task.said.date and (source.dated or line.date is not None)
    # A mail often answers on the same day. A renamed file has the task's own line on that day.
    return day > task.said.date or (day == task.said.date and line.text.strip() not in task.said.quote)


def _ticks(source: Source, mentions: list[Mention]) -> list[Mention]:
    """Return the closed lines that are one task's own words. Anything less sure is left to a model."""
    marked = marked_lines(source)
    still_open = {
        (source.date_of(source.lines[index]), gist(mark.text, ""))
        for index, mark in marked.items()
        if not mark.closed
    }
    by_line: dict[int, dict[str, Mention]] = {}
    for mention in mentions:
        task, mark, line = mention.task, marked.get(mention.index), source.lines[mention.index]
        day = source.date_of(line)
        if not (mark and mark.closed and (source.dated or line.date) and day > task.said.date):
            continue
        if _is_the_task(mark, as_written(line), task) and (day, gist(mark.text, "")) not in still_open:
            by_line.setdefault(mention.index, {})[task.first_id] = Mention(task, mention.index, 1, mark)
    return [tick for ticks in by_line.values() if len(ticks) == 1 for tick in ticks.values()]


def _is_the_task(mark: Marked, row: str, task: Task) -> bool:
    if mark.owner and task.owner and not same_people(mark.owner, task.owner):
        return False
    if gist(row, task.owner) == gist(task.said.quote, task.owner):
        return True
    # Another date makes it another turn of a recurring task.
    same_date = not (mark.deadline and task.due) or mark.deadline == str(task.due)
    return same_date and gist(mark.text, task.owner) in (
        gist(task.words, task.owner),
        gist(task.said.quote, task.owner),
    )


def _replies(source: Source, known: KnownTasks, tasks: set[Task]) -> list[Mention]:
    """A reply may have no word of its task, but it comes in the task's thread from one of its people."""
    sender = {source.lines[0].speaker}
    answered = [
        task
        for task in tasks
        if task.said.path
        and is_mail(task.said.path)
        and source.date - task.said.date <= RECENT
        and _is_later(source, 0, task)
        and _any_involved(task, sender)
        and known.series(task.said.path) == known.series(source.path)
    ]
    answered.sort(key=lambda task: (task.said.date, task.id), reverse=True)
    return [Mention(task, 0, 0) for task in answered[:TASKS_A_LINE]]
