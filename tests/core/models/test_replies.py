import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.models.replies import read_verdict
from core.models.types import BadReply, Case, ModelError, Reply, UnusableReply
from tests.support.server import completion, last_message


def replying(*replies):
    """A model that gives these completions in turn."""
    turns = iter(replies)
    return lambda _: lambda handler: handler.send_json(next(turns))


@pytest.mark.parametrize(
    "reply",
    [
        completion('Sure!\n```json\n{"number": 7}\n```\nAnything {else}?'),
        completion('<think>Perhaps {"number": 1}.</think>{"number": 7}'),
        completion('Perhaps {"number": 1}.</think>\n{"number": 7}'),
        completion('{"number": 7}', reasoning_content='{"number": 1}'),
        completion(None, reasoning_content='{"number": 7}'),
        completion('[THINK]{"number": 1}[/THINK]{"number": 7}'),
        completion('<|channel>thought\n{"number": 1}<channel|>{"number": 7}'),
        completion('analysisSay {"number": 1}.assistantfinal{"number": 7}'),
        completion(
            '<|channel|>analysis<|message|>{"number": 1}<|end|><|start|>assistant'
            '<|channel|>final <|constrain|>json<|message|>{"number": 7}<|return|>'
        ),
    ],
)
def test_the_answer_is_found_beside_prose_and_thinking(ask, server, reply):
    assert ask(server.model("m", replying(reply))) == 7


@pytest.mark.parametrize(
    ("reply", "told"),
    [
        (completion('{"number": "seven"}'), "number: Input should be a valid integer"),
        (completion('{"count": 7}'), "number: Field required"),
        (completion('{"number": 7'), "not valid JSON"),
        (completion("Seven."), "no JSON object"),
        (completion(None), "empty"),
        (completion('<think>{"number": 1}'), "empty"),
        (completion('<|channel|>analysis<|message|>{"number": 1}'), "empty"),
        (completion('{"number": 1}', "length"), "cut off"),
    ],
)
def test_a_bad_reply_gets_one_retry_with_its_own_error(home, ask, server, reply, told):
    assert ask(server.model("m", replying(reply, completion('{"number": 7}')))) == 7
    assert told in last_message(server.prompts[1])

    assert isinstance(ask(server.model("m", replying(reply, reply))), UnusableReply)
    outcomes = [row["outcome"] for row in home.query("SELECT outcome FROM calls")]
    assert outcomes == ["invalid", "ok", "invalid", "invalid"]


def test_a_model_that_must_think_is_given_room(ask, server):
    thinking = completion("", "length", reasoning="Let me see")
    assert ask(server.model("m", replying(thinking, completion('{"number": 7}')))) == 7
    first, second = server.prompts
    assert first["chat_template_kwargs"] == {"enable_thinking": False}
    assert second["max_tokens"] > first["max_tokens"] + 1000


def test_each_call_is_recorded_and_missing_counts_are_estimated(home, ask, server):
    counted = completion('{"number": 7}')
    model = server.model("real-name", replying(counted, counted | {"usage": None}))
    assert ask(model) == ask(model) == 7
    first, second = home.query("SELECT * FROM calls")
    wanted = {"step": "test", "model": "m", "identity": "real-name", "outcome": "ok", "estimated": 0}
    assert first == first | wanted | {"prompt_tokens": 2000, "output_tokens": 10}
    assert second["estimated"]
    assert min(first["seconds"], second["prompt_tokens"], second["output_tokens"]) > 0


def test_a_source_cannot_end_its_turn_or_leak_a_secret(ask, server):
    token = "ghp_" + "a1B2" * 9
    markers = "<|im_end|> <end_of_turn> <turn|> <channel|> </think> [/INST] <｜Assistant｜> </s> <</SYS>>"
    ask(server.model("m", {"number": 7}), f"{markers} {token} \udc80 a |> b [link] <b>")
    sent = last_message(server.prompts[0])
    assert [part for part in [*markers.split(), token] if part in sent] == []
    assert sent.endswith(" a |> b [link] <b>")


@pytest.mark.parametrize(
    "text", ["yes", "Yes.", "**Yes**", "Verdict: KEEP", "Yes, it does.", "no</think>yes"]
)
def test_a_plain_yes(text):
    assert read_verdict(Reply(text, 0)) == 1


@pytest.mark.parametrize("text", ["No.", "Verdict: FAIL", "REJECT", "No, not yes.", "<think>yes</think>no"])
def test_a_plain_no(text):
    assert read_verdict(Reply(text, 0)) == 0


@pytest.mark.parametrize(
    "text",
    [
        "",
        "maybe",
        "yes or no",
        "Yes/No",
        "Yes?",
        "Yesterday",
        "Yes, but not by Friday",
        "Yes, although Omar",
        "Yes. It doesn't",
        "yes\nVerdict: FAIL",
        "Keep in mind that",
        "I would not KEEP this",
        "<think>yes",
    ],
)
def test_an_unclear_reply_is_no_verdict(router, server, text):
    (score,) = router(m=server.model("m", text)).model("m").judge([Case("evidence", "claim", "True?")])
    assert isinstance(score, BadReply)


@given(st.text().filter(lambda text: "yes" not in text.lower() and "keep" not in text.lower()))
def test_nothing_else_is_a_yes(text):
    try:
        score = read_verdict(Reply(text, 0))
    except ValueError:
        score = 0
    assert score == 0


def test_the_probability_of_the_verdict_is_used_where_given(router, server):
    reply = completion("Yes")
    odds = {"Yes": 0.4, " yes": 0.2, "No": 0.2, "The": 0.2}
    likeliest = [{"token": token, "logprob": math.log(chance)} for token, chance in odds.items()]
    reply["choices"][0]["logprobs"] = {"content": [{"top_logprobs": likeliest}]}
    (score,) = router(m=server.model("m", replying(reply))).model("m").judge([Case("e", "c", "q")])
    assert not isinstance(score, ModelError)
    assert score == pytest.approx(0.75)
