"""Trains the line ranker: python -m training.ranker"""

import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import torch
from sklearn.metrics import average_precision_score
from torch.nn.functional import binary_cross_entropy_with_logits

from core.models.encoder import Encoder, Tensor
from core.models.ranker import KINDS, LAYERS, batch_of, line_logits
from facts.ranking import Chunk, chunks
from training import adapter
from training.labels import Labelled, labelled

FROZEN, BATCH, EPOCHS = 5, 6, 3
# Most chunks hold nothing, and teach little. These shares of them are kept.
EMPTY_TALK, EMPTY_WRITING = 0.1, 0.4
# The targets of a task that not every note-taker would list, and of such a decision.
OPTIONAL = 0.8
KIND_WEIGHTS = torch.tensor([1.0, 0.7, 0.5, 0.25, 0.25, 0.25, 0.5])


@dataclass
class Example:
    each: Labelled
    chunk: Chunk
    # For each line of the file: the positions of its pieces in the chunk, its targets and their weights.
    groups: list[list[int]]
    targets: Tensor
    weights: Tensor


def examples(each: Labelled, tokenizer: Any) -> Iterator[Example]:
    targets: dict[int, Tensor] = defaultdict(lambda: torch.zeros(len(KINDS)))
    weights: dict[int, Tensor] = defaultdict(lambda: torch.ones(len(KINDS)))
    best_piece: dict[int, int | None] = {}
    for label in each.labels:
        if label.kind == "change" and label.why == "same":
            continue
        if label.kind == "not":
            if label.why in ("done", "dropped"):
                targets[label.anchors[0]][KINDS.index("change")] = 1
            continue
        columns = [0, 1] if label.kind == "task" else [KINDS.index(label.kind)]
        for number in label.others:
            # A request and its acceptance both look like the task.
            weights[number][columns] = 0.15
        if label.kind == "change":
            # What is taken back later was a task where it was said.
            targets[label.others[0]][:2] = 1
        for number in label.anchors:
            best_piece[number] = each.piece(number, label.words) if label.words else None
            sure = label.must or label.kind not in ("task", "decision")
            values = [1.0 if sure else OPTIONAL, float(label.must)][: len(columns)]
            targets[number][columns] = torch.maximum(targets[number][columns], torch.tensor(values))
    lines = each.source.lines
    for chunk in chunks(each.source, lambda texts: tokenizer(texts, add_special_tokens=False)["input_ids"]):
        pieces = defaultdict(list)
        for position, index in enumerate(chunk.lines):
            if best_piece.get(lines[index].number) in (None, *chunk.lines):
                pieces[lines[index].number].append(position)
        if pieces:
            wanted = torch.stack([targets[number] for number in pieces])
            weighted = torch.stack([weights[number] for number in pieces])
            yield Example(each, chunk, list(pieces.values()), wanted, torch.where(wanted > 0, 2.0, weighted))


def is_kept(example: Example, rng: random.Random) -> bool:
    if example.each.name.startswith("made-up") or example.targets[:, :3].any():
        return True
    share = EMPTY_TALK if example.each.source.kind == "transcript" else EMPTY_WRITING
    return rng.random() < share * (2.5 if example.targets.any() else 1)


def main() -> None:
    model, tokenizer = adapter.base_model()
    width = model.config.hidden_size
    head = {
        "head.hidden": torch.randn(256, 2 * width) * 0.01,
        "head.hidden_bias": torch.zeros(256),
        "head.out": torch.randn(len(KINDS), 256) * 0.02,
        "head.out_bias": torch.full([len(KINDS)], -3.0),
    }
    encoder = Encoder(model, adapter.fresh_adapter(model, LAYERS[FROZEN:], head))
    rng = random.Random(0)
    everything = [example for each in labelled() for example in examples(each, tokenizer)]
    training = [each for each in everything if not each.each.is_for_tuning and is_kept(each, rng)]
    tuning = [each for each in everything if each.each.is_for_tuning and is_kept(each, rng)]
    rng.shuffle(training)
    print(f"{len(training)} chunks to train on, {len(tuning)} to tune on, of {len(everything)}")

    def batches(some: list[Example]) -> Iterator[tuple[list[Example], Tensor, Tensor]]:
        for start in range(0, len(some), BATCH):
            batch = some[start : start + BATCH]
            tokens, mask = batch_of([list(each.chunk.lines.values()) for each in batch], tokenizer)
            yield batch, adapter.frozen(encoder, tokens, mask, FROZEN), mask

    def logits_of(batch: list[Example], states: Tensor, mask: Tensor) -> Tensor:
        rows = []
        for example, each in zip(batch, encoder.run(states, mask, LAYERS[FROZEN:]), strict=True):
            logits = line_logits(encoder, each, list(map(len, example.chunk.lines.values())))
            # A label names a line of the file, so any one of its sentences may be what earns it.
            rows += [logits[group].logsumexp(0) for group in example.groups]
        return torch.stack(rows)

    def loss_of(prepared: tuple[list[Example], Tensor, Tensor]) -> Tensor:
        batch, states, mask = prepared
        logits = logits_of(batch, torch.dropout(states, 0.1, train=True), mask)
        targets, weights = (
            torch.cat([getattr(each, name) for each in batch]) for name in ("targets", "weights")
        )
        return binary_cross_entropy_with_logits(logits, targets, weights * KIND_WEIGHTS, reduction="sum") / 50

    tuning_batches = list(batches(tuning))

    @torch.no_grad()
    def report() -> None:
        logits = torch.cat([logits_of(*each) for each in tuning_batches])
        truth = torch.cat([each.targets for each in tuning]) > 0
        is_talk = torch.tensor(
            [each.each.source.kind == "transcript" for each in tuning for _ in each.groups]
        )
        for name, rows in (("talk", is_talk), ("writing", ~is_talk)):
            scores = (average_precision_score(truth[rows, at], logits[rows, at]) for at in range(len(KINDS)))
            print(name, *(f"{kind} {score:.2f}" for kind, score in zip(KINDS, scores, strict=True)), sep=", ")
        adapter.save(encoder.adapter, "ranker")

    adapter.train(
        encoder.adapter,
        list(batches(training)),
        loss_of,
        epochs=EPOCHS,
        rate=1e-3,
        head_rate=5e-4,
        after_epoch=report,
    )


if __name__ == "__main__":
    main()
