"""Models that must think, and servers that choke on a field. Each script follows its server's source."""

import json

import pytest

from core.models.types import Case, Prompt, UnusableReply
from tests.support.server import completion

THOUGHT = "Okay, so " + 'maybe {"number": 1} or no. ' * 40


def answer_to(body):
    return "yes" if body.get("logprobs") else '{"number": 7}'


def written(body, text):
    """Return as much of the text as the request has room for, and why it ended."""
    room = 4 * (body.get("max_tokens") or body.get("options", {}).get("num_predict", 10_000))
    return text[:room], "length" if len(text) > room else "stop"


def sending(value, status=200):
    return lambda handler: handler.send_json(value, status)


def ollama(server, architecture, says, capabilities=("completion", "thinking")):
    server.pages["/api/tags"] = {"models": [{"name": "m", "digest": "1"}]}
    info = {"general.architecture": architecture}
    server.pages["/api/show"] = {"model_info": info, "capabilities": capabilities}

    def chat(body):
        if body["think"] and "thinking" not in capabilities:
            return sending({"error": "does not support thinking"}, 400)
        text, reason = written(body, says(body))
        thinking, _, content = text.partition("</think>") if body["think"] else ("", "", text)
        return sending({"message": {"content": content, "thinking": thinking}, "done_reason": reason})

    return server.model("m", chat)


def gpt_oss_on_ollama(server):
    def says(body):
        is_gagged = body["think"] is False and "format" in body
        return "" if is_gagged else f"{THOUGHT}</think>{answer_to(body)}"

    return ollama(server, "gptoss", says)


def thinking_qwen_on_ollama(server):
    def says(body):
        is_forced = body["think"] is False and "format" in body
        return answer_to(body) if is_forced else f"{THOUGHT}</think>{answer_to(body)}"

    return ollama(server, "qwen3", says)


def on_mlx(server, template):
    server.script[None] = lambda body: sending(completion(*written(body, template + answer_to(body))))
    server.pages["/v1/models"] = {"data": [{"id": "org/cached", "object": "model"}]}
    return {"url": server.url}


def gpt_oss_on_mlx(server):
    final = "<|end|><|start|>assistant<|channel|>final<|message|>"
    return on_mlx(server, f"<|channel|>analysis<|message|>{THOUGHT}{final}")


def untagged_thinking_on_mlx(server):
    return on_mlx(server, f"{THOUGHT * 3}</think>")


def lm_studio(server, architecture, thinks, thought=THOUGHT):
    server.pages["/api/v1/models"] = {"models": [{"key": "m", "architecture": architecture}]}

    def chat(body):
        if architecture == "gpt_oss" and "response_format" in body:
            return '{"number": 0}'
        text, reason = written(body, f"{thought if thinks(body) else ''}</think>{answer_to(body)}")
        thinking, _, content = text.partition("</think>")
        return sending(completion(content, reason, reasoning_content=thinking))

    return server.model("m", chat)


def gpt_oss_on_lm_studio(server):
    return lm_studio(server, "gpt_oss", lambda _: True)


def long_thinker_on_lm_studio(server):
    return lm_studio(server, "qwen3", lambda _: True, THOUGHT * 10)


@pytest.mark.parametrize(
    "serve",
    [
        gpt_oss_on_ollama,
        thinking_qwen_on_ollama,
        gpt_oss_on_mlx,
        untagged_thinking_on_mlx,
        gpt_oss_on_lm_studio,
        long_thinker_on_lm_studio,
    ],
)
def test_a_model_that_must_think_works_and_reviews(router, server, shape, serve):
    config = serve(server)
    assert router(m=config).model("m").ask([Prompt("Count.", "How many?")], shape) == [shape(number=7)]
    reviewer, cases = router(m=config).model("m"), [Case("e", "c", "q")] * 2
    assert reviewer.judge(cases) == [1, 1]
    server.prompts.clear()
    assert reviewer.judge(cases) == [1, 1]
    assert len(server.prompts) == 2


@pytest.mark.parametrize(
    ("serve", "settings", "field"),
    [
        (gpt_oss_on_ollama, {}, '"think": "low"'),
        (gpt_oss_on_lm_studio, {}, '"reasoning_effort": "low"'),
        (gpt_oss_on_mlx, {"identity": "gpt-oss-20b"}, '"reasoning_effort": "low"}'),
    ],
)
def test_gpt_oss_thinks_little_and_has_room_at_once(ask, server, serve, settings, field):
    assert ask(serve(server) | settings) == 7
    (body,) = server.prompts
    assert field in json.dumps(body)


def test_a_model_that_only_rambles_is_given_up_and_not_asked_to_think(router, server):
    model = router(m=ollama(server, "llama", lambda _: THOUGHT, ["completion"])).model("m")
    for _ in range(2):
        assert isinstance(model.judge([Case("e", "c", "q")])[0], UnusableReply)
    assert [body["options"]["num_predict"] for body in server.prompts] == [6, 12, 1512] * 2


def test_lm_studio_gets_no_bounds_and_no_thinking(router, server, shape):
    config = lm_studio(server, "qwen3", lambda body: body.get("reasoning_effort") != "none")
    bounded = {"type": "array", "maxItems": 4, "minItems": 1, "items": {"type": "string", "maxLength": 80}}
    prompt = Prompt("Count.", "How many?", max_tokens=10, schema={"properties": {"pattern": bounded}})
    assert router(m=config).model("m").ask([prompt], shape) == [shape(number=7)]
    (body,) = server.prompts
    sent = body["response_format"]["json_schema"]["schema"]
    assert sent == {"properties": {"pattern": {"type": "array", "items": {"type": "string"}}}}


@pytest.mark.parametrize("broken", ["", "final{{", sending({"error": "cannot compile the grammar"}, 400)])
def test_a_second_try_goes_without_the_schema(ask, server, broken):
    assert ask(server.model("m", lambda body: broken if "response_format" in body else {"number": 7})) == 7


def test_llama_server_keeps_its_schema_and_gets_no_new_field(ask, server):
    server.pages["/props"] = {"model_path": "/gpt-oss-20b.gguf"}
    ask(server.model("gpt-oss-20b", lambda _: sending(completion('{"number": 1', "length"))))
    assert [body["max_tokens"] for body in server.prompts] == [256, 512]
    for body in server.prompts:
        assert body["chat_template_kwargs"] == {"enable_thinking": False}
        assert "response_format" in body
        assert "reasoning_effort" not in body


def test_a_field_that_the_server_refuses_is_left_out_from_then_on(router, server, shape):
    refusal = sending({"error": {"message": "chat_template is not supported for Mistral tokenizers."}}, 400)
    config = server.model("m", lambda body: refusal if "chat_template_kwargs" in body else {"number": 7})
    model = router(m=config).model("m")
    for _ in range(2):
        assert model.ask([Prompt("Count.", "How many?")], shape) == [shape(number=7)]
    assert len(server.prompts) == 3


def test_room_to_think_does_not_pass_vllms_context(ask, server):
    server.pages["/v1/models"] = {"data": [{"id": "gpt-oss-20b", "max_model_len": 2048}]}

    def chat(body):
        return (
            sending({"error": "too long"}, 400) if 600 + body.get("max_tokens", 0) > 2048 else {"number": 7}
        )

    assert ask(server.model("gpt-oss-20b", chat), "word " * 600) == 7
