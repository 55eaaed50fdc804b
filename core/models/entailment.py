"""How likely a claim follows from its evidence, by an entailment model or a yes-or-no T5."""

import re
import time
from typing import Any, NamedTuple

from core.models.types import Case, Reply

# Tokens of evidence read at once. Longer evidence is read in overlapping windows.
WINDOW = 768
# These models learnt on short premises, so evidence of more characters is also read as its best sentences.
LONG, GIST = 500, 4


class Score(NamedTuple):
    follows: float
    # The probability of a contradiction, from a model that tells that from silence.
    against: float
    tokens: int


def entailment(model: Any, tokenizer: Any, case: Case) -> Reply:
    start = time.monotonic()
    windows = _windows(tokenizer, case.evidence)
    # One false sentence makes the claim false; any one window may back a sentence.
    probability, tokens = 1.0, 0
    for sentence in re.split(r"(?<=[a-z0-9]{3}[.!?])\s+(?=[A-Z])", case.claim):
        views = [windows, [gist]] if (gist := _gist(case.evidence, sentence)) else [windows]
        scored = [[_score(model, tokenizer, text, sentence) for text in view] for view in views]
        best = [max(view) for view in scored]
        # Either view may back the sentence, unless one of them contradicts it.
        agreed = min if any(score.against > 0.5 for score in best) else max
        probability = min(probability, agreed(best).follows)
        tokens += sum(score.tokens for view in scored for score in view)
    return Reply("", time.monotonic() - start, tokens, 0, odds={"yes": probability})


def _windows(tokenizer: Any, evidence: str) -> list[str]:
    spans = tokenizer(evidence, add_special_tokens=False, return_offsets_mapping=True)["offset_mapping"]
    if len(spans) <= WINDOW:
        return [evidence]
    starts = range(0, len(spans) - WINDOW // 4, WINDOW * 3 // 4)
    return [evidence[spans[start][0] : spans[start : start + WINDOW][-1][1]] for start in starts]


def _gist(evidence: str, claim: str) -> str:
    """Return the few sentences of long evidence that between them have most of the claim's words."""
    sentences = [sentence for sentence in re.split(r"(?<=[.!?])\s+|\n", evidence) if sentence.strip()]
    if len(evidence) < LONG or len(sentences) <= GIST:
        return ""
    claimed = _stems(claim)
    shared = {index: _stems(sentence) & claimed for index, sentence in enumerate(sentences)}
    chosen, covered = [], set[str]()
    for _ in range(GIST):
        best = max(shared, key=lambda index: len(shared[index] - covered) + 0.3 * len(shared[index]))
        covered |= shared.pop(best)
        chosen.append(best)
    return "\n".join(sentences[index] for index in sorted(chosen))


def _stems(text: str) -> set[str]:
    return {word[:5].lower() for word in re.findall(r"\w{4,}|[A-Z]\w\w|\d+", text)}


def _score(model: Any, tokenizer: Any, evidence: str, claim: str) -> Score:
    import torch

    with torch.inference_mode():
        if model.config.architectures[0].endswith("ForSequenceClassification"):
            inputs = tokenizer(evidence, claim, truncation=True, max_length=1024, return_tensors="pt")
            odds = model(**inputs).logits[0].float().softmax(0)
            by_label = {label.lower()[:6]: odds[index] for index, label in model.config.id2label.items()}
            probability, against = by_label["entail"], by_label.get("contra", 0)
        else:
            question = f'{evidence}\n\nBased on the text above, can we conclude that "{claim}"? Yes or no.'
            inputs = tokenizer(question, return_tensors="pt")
            first = torch.tensor([[model.config.decoder_start_token_id]])
            odds = model(**inputs, decoder_input_ids=first).logits[0, 0].float().softmax(0)
            yes, no = (
                sum(odds[tokenizer.encode(word, add_special_tokens=False)[0]] for word in words)
                for words in (("yes", "Yes"), ("no", "No"))
            )
            probability, against = yes / (yes + no), 0
    return Score(float(probability), float(against), inputs["input_ids"].shape[1])
