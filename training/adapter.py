"""What both trainings share: the base model, a fresh adapter, the frozen layers' output, and the loop."""

import random
import time
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import torch
import transformers
from safetensors.torch import save_file

from core.config.models import BUILTIN_JUDGE
from core.models.encoder import ADAPTERS, MAPS, Adapter, Encoder, Tensor

RANK = 16
Batch = TypeVar("Batch")


def base_model() -> tuple[Any, Any]:
    torch.manual_seed(0)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(
        BUILTIN_JUDGE, dtype=torch.bfloat16
    )
    return model.eval().requires_grad_(False), transformers.AutoTokenizer.from_pretrained(BUILTIN_JUDGE)


def fresh_adapter(model: Any, layers: range, head: Adapter) -> Adapter:
    adapter = dict(head)
    for number in layers:
        for name, path in MAPS.items():
            outputs, inputs = model.deberta.encoder.layer[number].get_submodule(path).weight.shape
            adapter[f"{number}.{name}.down"] = torch.randn(RANK, inputs) * inputs**-0.5
            adapter[f"{number}.{name}.up"] = torch.zeros(outputs, RANK)
    return {name: value.float().clone().requires_grad_() for name, value in adapter.items()}


@torch.no_grad()
def frozen(encoder: Encoder, tokens: Tensor, mask: Tensor, layers: int) -> Tensor:
    """Return the output of the layers that are not trained. Keeping it is what makes a CPU enough."""
    return encoder.run(encoder.embed(tokens, mask), mask, range(layers))


def train(
    adapter: Adapter,
    batches: Sequence[Batch],
    loss_of: Callable[[Batch], Tensor],
    *,
    epochs: int,
    rate: float,
    head_rate: float,
    after_epoch: Callable[[], None] = lambda: None,
) -> None:
    groups = [
        {
            "params": [value for name, value in adapter.items() if name.startswith("head") == is_head],
            "lr": each,
        }
        for is_head, each in ((False, rate), (True, head_rate))
    ]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.01, betas=(0.9, 0.98), fused=True)
    steps = epochs * len(batches)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 30, 1 - step / steps)
    )
    rng, start = random.Random(0), time.monotonic()
    for epoch in range(epochs):
        total = 0.0
        for step, batch in enumerate(rng.sample(batches, len(batches)), 1):
            loss = loss_of(batch)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(adapter.values(), 1.0)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
            total += loss.item()
            if step % 100 == 0:
                print(f"epoch {epoch + 1}, step {step}: {total / step:.3f}, {time.monotonic() - start:.0f} s")
        after_epoch()


def save(adapter: Adapter, name: str) -> None:
    save_file(
        {key: value.detach().half() for key, value in adapter.items()}, ADAPTERS / f"{name}.safetensors"
    )
