"""Trains the judge of tasks: python -m training.judge"""

import random
import statistics
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from core.models.encoder import Encoder, Tensor, padded
from core.models.task_judge import LAYERS, logits_of, pair_of
from facts.words import overlap
from review.context import Citation, context
from training import adapter
from training.labels import Label, Labelled, labelled

FROZEN, BATCH, EPOCHS = 7, 12, 2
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


def main() -> None:
    model, tokenizer = adapter.base_model()
    # It starts as the entailment model's own verdict: entailed against the two other answers.
    verdict = torch.tensor([[1.0, -0.5, -0.5]])
    head = {
        "head.hidden": model.pooler.dense.weight,
        "head.hidden_bias": model.pooler.dense.bias,
        "head.out": 0.5 * verdict @ model.classifier.weight.float(),
        "head.out_bias": torch.zeros(1),
    }
    encoder = Encoder(model, adapter.fresh_adapter(model, LAYERS[FROZEN:], head))
    rng = random.Random(0)
    sets: dict[bool, list[tuple[Example, list[int]]]] = {False: [], True: []}
    for each in labelled():
        for example in Maker(each, rng).examples():
            pair = pair_of(tokenizer, example.evidence, example.claim)
            if len(pair) <= LONGEST or each.is_for_tuning:
                sets[each.is_for_tuning].append((example, pair))
    print(f"{len(sets[False])} claims of {sum(len(pair) for _, pair in sets[False])} tokens to train on")

    def batches(some: list[tuple[Example, list[int]]]) -> Iterator[tuple[list[Example], Tensor, Tensor]]:
        rng.shuffle(some)
        some.sort(key=lambda each: -(-len(each[1]) // 32))
        for start in range(0, len(some), BATCH):
            batch = some[start : start + BATCH]
            tokens, mask = padded([pair for _, pair in batch])
            yield [example for example, _ in batch], adapter.frozen(encoder, tokens, mask, FROZEN), mask

    def loss_of(prepared: tuple[list[Example], Tensor, Tensor]) -> Tensor:
        batch, states, mask = prepared
        logits = logits_of(
            encoder, encoder.run(torch.dropout(states, 0.05, train=True), mask, LAYERS[FROZEN:])
        )
        return binary_cross_entropy_with_logits(logits, torch.tensor([float(each.true) for each in batch]))

    tuning = list(batches(sets[True]))

    @torch.no_grad()
    def report() -> None:
        by_kind = defaultdict(list)
        for batch, states, mask in tuning:
            scores = logits_of(encoder, encoder.run(states, mask, LAYERS[FROZEN:])).sigmoid().tolist()
            for example, score in zip(batch, scores, strict=True):
                by_kind[example.kind].append(score)
        for kind, scores in sorted(by_kind.items()):
            kept = (statistics.fmean(score >= cut for score in scores) for cut in (0.3, 0.4, 0.5, 0.6, 0.7))
            print(f"{kind} ({len(scores)}), kept from 0.3 to 0.7:", *(f"{share:.2f}" for share in kept))
        adapter.save(encoder.adapter, "judge")

    training = list(batches(sets[False]))
    adapter.train(
        encoder.adapter, training, loss_of, epochs=EPOCHS, rate=6e-4, head_rate=5e-5, after_epoch=report
    )


if __name__ == "__main__":
    main()
