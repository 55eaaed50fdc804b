"""The builtin judge on its real weights."""

import pytest

from core.config.models import BUILTIN_JUDGE
from core.report import DEFAULT_QUESTION, TASKS
from review.canaries import PASS_MARK, PLANTED, reserve
from review.exams import Exam

pytestmark = pytest.mark.real


def test_without_an_adapter_the_encoder_gives_the_librarys_states(judge_folder):
    import torch
    import transformers

    from core.models.encoder import Encoder, padded

    model = transformers.AutoModelForSequenceClassification.from_pretrained(judge_folder, dtype=torch.float32)
    tokenizer = transformers.AutoTokenizer.from_pretrained(judge_folder)
    # One row is mostly padding. The other is so long that far positions share a bucket.
    texts = ["Dana will send the form.", " ".join(f"Item {number} is late." for number in range(40))]
    tokens, mask = padded(tokenizer(texts)["input_ids"])
    assert mask[1].sum() > model.config.position_buckets // 2
    encoder = Encoder(model.eval(), {})
    with torch.inference_mode():
        ours = encoder.run(encoder.embed(tokens, mask), mask, range(model.config.num_hidden_layers))
        theirs = model.deberta(input_ids=tokens, attention_mask=mask).last_hidden_state
    torch.testing.assert_close(ours[mask == 1], theirs[mask == 1], atol=1e-3, rtol=1e-3)


def test_it_passes_the_true_and_the_false_task_canaries(home, judge_folder):
    home.configure(models={"judge": {"builtin": BUILTIN_JUDGE}})
    canaries = reserve(TASKS, DEFAULT_QUESTION)
    exams = {True: Exam(), False: Exam()}
    with home.open_run(budget=120) as run:
        judge = run.router.model("judge")
        for canary, score in zip(canaries, judge.judge([each.case for each in canaries]), strict=True):
            assert isinstance(score, float), score
            exams[canary.true].mark(canary, score, judge.grade.threshold)
    for exam in exams.values():
        assert exam.right / (exam.right + exam.wrong) >= PASS_MARK / PLANTED, exams
