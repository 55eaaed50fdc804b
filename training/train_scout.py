"""Train the scout and write facts/scout_weights/. Run as `python -m training.train_scout`."""

import argparse
import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple, get_args

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer  # type: ignore[import-untyped]
from sklearn.linear_model import LogisticRegression  # type: ignore[import-untyped]

from benchmarks import meetings
from benchmarks.meetings import Meeting
from facts import scout
from facts.scout import Target, Weights
from facts.scout_features import WEIGHTS, damping, features
from facts.scout_sentences import cut, read_sentences
from training import examples

LABELS = Path(__file__).with_name("labels")
FOLDS = 5
MOST_FEATURES = 12_000
# Scikit-learn's C: lower is smoother.
FREEDOM = {"actions": 0.035, "tasks": 0.2, "decisions": 0.03}
# Runs of classes and frames overlap a lot, so they are held back more. By a feature's first character.
SCALE = {"=": 0.5, ">": 0.7}
# Weights, against 1 for a meeting line that nobody marked.
MARKED_WEIGHT = 4.0
EXAMPLE_WEIGHT = 11.0
WANTED_EXAMPLE_WEIGHT = 35.0
MAIL_WEIGHT = 0.2


class Row(NamedTuple):
    text: str
    positive: bool
    weight: float
    # Empty for rows that every fold trains on.
    team: str = ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out-of-fold", type=Path, metavar="FILE", help="also write held-out scores as JSON")
    arguments = parser.parse_args()
    training = [one for one in meetings.load("ami") + meetings.load("icsi") if not one.test]
    _write("english", common_words(training))
    scores = {}
    for target in get_args(Target):
        weights, scores[target] = train(target, training)
        _write(target, asdict(weights))
    if arguments.out_of_fold:
        arguments.out_of_fold.write_text(json.dumps(scores), encoding="utf-8")


def train(target: Target, training: Sequence[Meeting]) -> tuple[Weights, dict[str, list[float]]]:
    """The weights, and each meeting's scores by file line from a ranker that never saw its team."""
    rows = [row for meeting in training for row in meeting_rows(target, meeting)] + list(other_rows(target))
    teams = sorted({meeting.team for meeting in training})
    folds = [teams[start::FOLDS] for start in range(FOLDS)]
    final, *partial = fit_sentences(target, rows, [[], *folds])
    unseen = {team: weights for fold, weights in zip(folds, partial, strict=True) for team in fold}
    context = fit_context(target, training, unseen)
    scores = {}
    for meeting in training:
        ranked = scout.rank_with(replace(unseen[meeting.team], context=context), meeting.lines)
        scores[meeting.name] = [0.0] * meeting.lines[-1].number
        for line, score in zip(meeting.lines, ranked, strict=True):
            scores[meeting.name][line.number - 1] = round(score, 4)
    return replace(final, context=context), scores


def fit_sentences(target: Target, rows: list[Row], left_out: list[list[str]]) -> list[Weights]:
    """One sentence ranker for each list of teams to leave out."""
    seen = [features(row.text) for row in rows]
    vectorizer = CountVectorizer(analyzer=sorted, min_df=3, dtype=float)
    table = vectorizer.fit_transform(seen)
    names = vectorizer.get_feature_names_out()
    scale = np.array([SCALE.get(name[0], 1.0) for name in names])
    table = table.multiply(scale).multiply([[damping(found)] for found in seen]).tocsr()
    _, positive, weight, team = map(np.array, zip(*rows, strict=True))
    fitted = []
    for teams in left_out:
        used = ~np.isin(team, teams)
        model = LogisticRegression(C=FREEDOM[target], solver="liblinear", intercept_scaling=10, tol=1e-3)
        model.fit(table[used], positive[used], sample_weight=weight[used])
        found = model.coef_[0] * scale
        kept = sorted(np.argsort(-np.abs(found))[:MOST_FEATURES])
        sentence = {names[index]: round(float(found[index]), 3) for index in kept}
        fitted.append(Weights(target, round(float(model.intercept_[0]), 3), sentence, context=[]))
    return fitted


def fit_context(target: Target, training: Sequence[Meeting], unseen: dict[str, Weights]) -> list[float]:
    """How far a sentence's surroundings should shift its odds."""
    table, positive, weight = [], [], []
    for meeting in training:
        rows = list(meeting_rows(target, meeting))
        table += scout.surroundings(scout.sentence_odds(unseen[meeting.team], read_sentences(meeting.lines)))
        positive += [row.positive for row in rows]
        weight += [row.weight for row in rows]
    found = LogisticRegression(fit_intercept=False, max_iter=500).fit(table, positive, weight).coef_[0]
    # The second value is the sentence's own odds, which the shift is added to.
    found[1] -= 1
    return [round(float(value), 3) for value in found]


def meeting_rows(target: Target, meeting: Meeting) -> Iterator[Row]:
    """A row for each sentence. A line's mark goes to its longest sentence."""
    marks = _marks(target, meeting)
    for line in meeting.lines:
        parts = cut(line.text)
        positive, weight = marks.get(line.number, (False, 1.0))
        if target == "decisions" and not meeting.decisions:
            # Nobody marked the decisions here, so an unmarked line is weak evidence.
            weight = 0.2
        for part in parts:
            marked = part == max(parts, key=len)
            yield Row(part, positive and marked, weight if marked else 1.0, meeting.team)


def _marks(target: Target, meeting: Meeting) -> dict[int, tuple[bool, float]]:
    """For each marked line: whether it is a positive, and its weight."""
    if target == "decisions":
        return {number: (True, MARKED_WEIGHT) for item in meeting.decisions for number in item}
    labels = _labels().get(meeting.name, {})
    label_of = {number: label for label, numbers in labels.items() for number in numbers}
    gold = {number for item in meeting.actions for number in item}
    if target == "tasks":
        worth = {"task": (True, MARKED_WEIGHT), "vague": (True, 0.25), "none": (False, 2.0)}
        return dict.fromkeys(gold, (False, 0.3)) | {n: worth[label] for n, label in label_of.items()}
    worth = {"task": (True, MARKED_WEIGHT / 2), "vague": (True, 0.5), "none": (False, 1.5)}
    marks = {number: worth[label] for number, label in label_of.items()}
    # Gold items also take in fragments and replies, which say little on their own.
    for number in gold:
        marks[number] = (True, MARKED_WEIGHT * (0.5 if label_of.get(number, "none") == "none" else 1.5))
    return marks


def other_rows(target: Target) -> Iterator[Row]:
    """The project's own examples, and the e-mail sentences."""
    wanted = {"actions": ("task", "vague"), "tasks": ("task",), "decisions": ("decision",)}[target]
    own = examples.filled("tasks") + examples.filled("spoken") + examples.filled("rambling")
    # A decision may well set a task, so only the decision ranker learns from decisions.
    for label, text, share in own + (examples.filled("decisions") if target == "decisions" else []):
        yield Row(
            text, label in wanted, share * (WANTED_EXAMPLE_WEIGHT if label in wanted else EXAMPLE_WEIGHT)
        )
    for text, actionable in _mail():
        # Many requests are advertisements or small talk, which are no tasks.
        if target == "actions" or not actionable:
            yield Row(text, actionable, MAIL_WEIGHT)


def common_words(training: Sequence[Meeting]) -> list[str]:
    texts = [line.text for meeting in training for line in meeting.lines] + [text for text, _ in _mail()]
    texts += [text for _, text, _ in examples.filled("tasks")]
    counts = Counter(word for text in texts for word in re.findall(r"\b[a-z]{3,}\b", text))
    return sorted(word for word, count in counts.items() if count >= 3)


@cache
def _labels() -> dict[str, dict[str, list[int]]]:
    return dict(json.loads((LABELS / "meetings.json").read_text(encoding="utf-8")))


@cache
def _mail() -> list[tuple[str, bool]]:
    with (meetings.DATA / "email-requests.jsonl").open(encoding="utf-8") as file:
        return [(row["text"], row["actionable"]) for row in map(json.loads, file) if row["split"] == "train"]


def _write(name: str, value: object) -> None:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    (WEIGHTS / f"{name}.json").write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
