"""Trains the judge of tasks: python -m training.judge STAGE"""

import argparse
import random
import statistics
import zlib
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from core.models.encoder import Adapter, Encoder, Tensor, load_adapter, padded
from core.models.task_judge import LAYERS, logits_of, pair_of
from facts.words import overlap
from review.context import Citation, context
from training import adapter
from training.labels import LABELS, Label, Labelled, labelled

FROZEN, BATCH = 7, 12
# The epochs and the learning rate of each stage.
STAGES = {"real": (2, 6e-4), "everyday": (1, 4e-4)}
# Real claims among the everyday ones, so that the first stage is not forgotten.
REHEARSED = 600
# Longer evidence costs most of the time and teaches no more.
LONGEST = 256
# What a weak worker says when it has not found the subject.
VAGUE = (
    "Take a look at it",
    "Do that",
    "Follow up on this",
    "Check it",
    "Work on it",
    "Look into that",
    "Send it",
)


class Example(NamedTuple):
    kind: str
    evidence: str
    claim: str
    true: bool


class Maker:
    """Makes right and spoilt claims from one labelled source."""

    def __init__(self, each: Labelled, rng: random.Random) -> None:
        self.each, self.rng = each, rng
        self.index_of = {line.number: index for index, line in enumerate(each.whole.lines)}
        self.tasks = [task for task in each.of("task") if task.anchors[0] in self.index_of]
        speakers = {line.speaker for line in each.whole.lines} - {""}
        self.people = sorted(speakers | {task.owners[0] for task in self.tasks if task.owners} - {"Everyone"})

    def examples(self) -> Iterator[Example]:
        rng = self.rng
        for task in self.tasks:
            if not task.must and rng.random() < 0.3:
                continue
            evidence = self.evidence(task)
            owner = task.owners[0] if task.owners else ""
            called = rng.choice(task.owners) if task.owners and rng.random() < 0.25 else owner
            kind = "must" if task.must else "optional"
            words = task.words
            if self.each.whole.kind == "note" and rng.random() < 0.15:
                kind, words = "verbatim", self.verbatim(task.anchors[0], task.words)
            yield Example(kind, evidence, self.claim(called, words, task.due), True)
            if owner and rng.random() < 0.55 and (other := self.other_person(task, evidence)):
                yield Example("swapped owner", evidence, self.claim(other, task.words, task.due), False)
            if rng.random() < 0.3 and (another := self.other_task(task, evidence)):
                yield Example("swapped task", evidence, self.claim(owner, another.words), False)
            if rng.random() < 0.04:
                yield Example("vague", evidence, self.claim(owner, rng.choice(VAGUE)), False)
            if rng.random() < 0.05:
                turned = rng.choice(("Do not ", "Refuse to ", "Cancel the plan to ")) + _lower_first(
                    task.words
                )
                yield Example("turned round", evidence, self.claim(owner, turned), False)
        taken = {number for task in self.tasks for number in task.anchors + task.others}
        for label in self.each.of("not"):
            if label.anchors[0] in self.index_of and rng.random() < 0.8:
                owner = label.owners[0] if label.owners else ""
                yield Example("no task", self.evidence(label), self.claim(owner, label.words), False)
        others = [line for line in self.each.whole.lines if line.number not in taken and len(line.text) > 15]
        if others and rng.random() < 0.6:
            line = rng.choice(others)
            said = Label("not", [line.number], words=self.verbatim(line.number, line.text))
            yield Example("only entailed", self.evidence(said), self.claim(line.speaker, said.words), False)

    def evidence(self, label: Label) -> str:
        numbers = [number for number in (label.anchors[0], *label.others) if number in self.index_of][:4]
        if self.rng.random() < 0.2:
            numbers.sort()
        return context([self.cite(number, label.words) for number in numbers])

    def cite(self, number: int, words: str) -> Citation:
        index, piece = self.index_of[number], self.each.piece(number, words)
        return Citation(self.each.whole, range(index, index + 1), self.each.source.lines[piece or 0].text)

    def verbatim(self, number: int, words: str) -> str:
        return " ".join(self.cite(number, words).quote.strip(" *-#").split()[:24])

    def claim(self, owner: str, task: str, due: str = "") -> str:
        """Other programs word their claims in other ways, so the judge meets several."""
        owner = owner.replace(" & ", " and ")
        if due and self.rng.random() < 0.5:
            task += self.rng.choice((f" (deadline: {due})", f" {due}"))
        if not owner:
            return task if self.rng.random() < 0.85 else f"Someone will {_lower_first(task)}."
        return f"{owner}: {task}" if self.rng.random() < 0.7 else f"{owner} will {_lower_first(task)}."

    def other_person(self, task: Label, evidence: str) -> str | None:
        if "Everyone" in task.owners:
            return None
        wrong = [name for name in self.people if not overlap(name, " ".join(task.owners))]
        nearby = [name for name in wrong if overlap(name, evidence)]
        among = nearby if nearby and self.rng.random() < 0.75 else wrong
        return self.rng.choice(among) if among else None

    def other_task(self, task: Label, evidence: str) -> Label | None:
        wrong = [
            other
            for other in self.tasks
            if overlap(other.words, task.words) < 0.5
            and (abs(other.anchors[0] - task.anchors[0]) > 4 or other.owners[:1] != task.owners[:1])
            and (task.owners or overlap(other.words, evidence) < 0.5)
        ]
        return self.rng.choice(wrong) if wrong else None


def _lower_first(text: str) -> str:
    return text[:1].lower() + text[1:]


def everyday(tuning: bool) -> Iterator[Example]:
    """Yield the short made-up claims. One excerpt in seven is kept for tuning."""
    for block in (LABELS / "claims.txt").read_text().split("\n===\n"):
        evidence, _, claims = block.strip("\n").rpartition("\n---\n")
        if (zlib.crc32(evidence.encode()) % 7 == 0) == tuning:
            for row in claims.splitlines():
                true = row.startswith("+")
                yield Example(f"everyday, {'right' if true else 'wrong'}", evidence, row[2:], true)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stage", choices=STAGES, help="`everyday` goes on from the adapter that `real` saved")
    stage = parser.parse_args().stage
    epochs, rate = STAGES[stage]
    model, tokenizer = adapter.base_model()
    rng = random.Random(0)
    real = [(each.is_for_tuning, example) for each in labelled() for example in Maker(each, rng).examples()]
    training = [example for is_for_tuning, example in real if not is_for_tuning]
    tuning = [example for is_for_tuning, example in real if is_for_tuning]
    if stage == "real":
        encoder = Encoder(model, adapter.fresh_adapter(model, LAYERS[FROZEN:], _entailment_head(model)))
    else:
        encoder = Encoder(
            model, {name: value.requires_grad_() for name, value in load_adapter("judge").items()}
        )
        training = [*everyday(tuning=False), *rng.sample(training, REHEARSED)]
        tuning = [*everyday(tuning=True), *tuning[::3]]

    def batches(examples: list[Example], longest: int) -> Iterator[tuple[list[Example], Tensor, Tensor]]:
        pairs = [(each, pair_of(tokenizer, each.evidence, each.claim)) for each in examples]
        pairs = [each for each in pairs if len(each[1]) <= longest]
        rng.shuffle(pairs)
        pairs.sort(key=lambda each: -(-len(each[1]) // 32))
        for start in range(0, len(pairs), BATCH):
            batch = pairs[start : start + BATCH]
            tokens, mask = padded([pair for _, pair in batch])
            yield [example for example, _ in batch], adapter.frozen(encoder, tokens, mask, FROZEN), mask

    def loss_of(prepared: tuple[list[Example], Tensor, Tensor]) -> Tensor:
        batch, states, mask = prepared
        states = encoder.run(torch.dropout(states, 0.05, train=True), mask, LAYERS[FROZEN:])
        truths = torch.tensor([float(each.true) for each in batch])
        return binary_cross_entropy_with_logits(logits_of(encoder, states), truths)

    @torch.no_grad()
    def report() -> None:
        by_kind = defaultdict(list)
        for batch, states, mask in batches(tuning, 2 * LONGEST):
            scores = logits_of(encoder, encoder.run(states, mask, LAYERS[FROZEN:])).sigmoid().tolist()
            for example, score in zip(batch, scores, strict=True):
                by_kind[example.kind].append(score)
        for kind, scores in sorted(by_kind.items()):
            kept = (statistics.fmean(score >= cut for score in scores) for cut in (0.1, 0.2, 0.3, 0.4, 0.5))
            print(f"{kind} ({len(scores)}), kept from 0.1 to 0.5:", *(f"{share:.2f}" for share in kept))

    prepared = list(batches(training, LONGEST))
    adapter.train(encoder.adapter, prepared, loss_of, epochs=epochs, rate=rate, head_rate=5e-5)
    adapter.save(encoder.adapter, "judge")
    report()


def _entailment_head(model: Any) -> Adapter:
    """Return the model's own verdict as a head: entailed, against the two other answers."""
    return {
        "head.hidden": model.pooler.dense.weight,
        "head.hidden_bias": model.pooler.dense.bias,
        "head.out": torch.tensor([[0.5, -0.25, -0.25]]) @ model.classifier.weight.float(),
        "head.out_bias": torch.zeros(1),
    }


if __name__ == "__main__":
    main()
