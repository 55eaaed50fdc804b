"""What each kind of server says about itself, and what is made of it."""

import pytest

from core.models.types import BadReply, ModelUnavailable
from tests.support.server import completion

SEVEN = {"number": 7}
REMOTE = {"remote_host": "https://example.invalid", "remote_model": "big"}


def as_ollama(server, *models, show=None):
    server.pages["/api/tags"] = {"models": [{"digest": f"d-{model['name']}"} | model for model in models]}
    server.pages["/api/show"] = show or {"model_info": {}}
    server.pages["/api/version"] = {"version": "0.24.0"}
    server.script |= {model["name"]: SEVEN for model in models}


def listing(server, *entries):
    server.pages["/v1/models"] = {"data": list(entries)}
    server.script |= {entry["id"]: SEVEN for entry in entries}


def swap(name, **meta):
    return {"id": name, "meta": {"llamaswap": meta}}


def test_ollama_is_told_not_to_truncate_or_think(ask, server):
    info = {"general.architecture": "llama", "llama.context_length": 4096}
    as_ollama(server, {"name": "small:latest"}, show={"model_info": info})
    assert ask({"url": f"{server.url}/v1", "name": "Small"}) == 7
    (body,) = server.prompts
    assert [body[key] for key in ("truncate", "shift", "think", "stream")] == [False] * 4
    assert body["options"] == {"temperature": 0, "num_ctx": 4096, "num_predict": 256}
    assert body["format"]["required"] == ["number"]


@pytest.mark.parametrize(
    ("billions", "trained", "stated", "context"),
    [
        (None, 131_072, {}, 8192),
        (4.3, 131_072, {}, 8192),
        (7.2, 131_072, {}, 16_384),
        (11.8, 131_072, {}, 32_768),
        (27.2, 8192, {}, 8192),
        (30.5, 131_072, {"context": 12_000}, 12_000),
    ],
)
def test_ollamas_context_follows_the_models_size(ask, server, billions, trained, stated, context):
    info = {"general.architecture": "llama", "llama.context_length": trained}
    if billions:
        info["general.parameter_count"] = int(billions * 1e9)
    as_ollama(server, {"name": "m:latest"}, show={"model_info": info})
    ask({"url": server.url, "name": "m", **stated})
    assert server.prompts[0]["options"]["num_ctx"] == context


@pytest.mark.parametrize(
    ("name", "set_up", "said"),
    [
        ("big:120b-cloud", lambda s: as_ollama(s, {"name": "big:120b-cloud"}), "refused"),
        ("big:cloud", lambda s: listing(s, {"id": "big:cloud"}), "refused"),
        ("tame", lambda s: as_ollama(s, {"name": "tame", **REMOTE}), "refused"),
        ("tame", lambda s: as_ollama(s, {"name": "tame"}, show=REMOTE), "refused"),
        ("tame", lambda s: as_ollama(s, {"name": "tame"}, show=lambda h: h.send_json({}, 500)), "HTTP 500"),
        ("tame", lambda s: listing(s, swap("tame", type="peer")), "refused"),
        ("tame", lambda s: listing(s, swap("tame", peerID="far")), "refused"),
        ("a", lambda s: listing(s, swap("far", type="peer", aliases=["a"])), "refused"),
        ("tame", lambda s: listing(s, swap("tame", type="selector")), "refused"),
        ("a", lambda s: listing(s, swap("a", type="alias", modelID="b"), swap("b", type="peer")), "refused"),
        (None, lambda s: listing(s, {"id": "near"}, swap("far", type="peer")), "refused"),
        # A request for either of these could start a download.
        ("absent", lambda s: as_ollama(s, {"name": "other"}), "Pull it"),
        ("org/absent", lambda s: listing(s, {"id": "org/other"}), "does not list"),
        (None, lambda s: as_ollama(s, {"name": "other"}), "needs the model's `name`"),
        ("a", lambda s: listing(s, swap("a", type="alias", modelID="a")), "does not list"),
        ("a", lambda s: s.pages.update({"/v1/models": {"data": [1]}}), "describes itself oddly"),
        ("a", lambda s: s.pages.update({"/v1/models": {"hello": 1}}), "not a model server"),
    ],
)
def test_a_remote_or_absent_model_gets_no_prompt(ask, server, name, set_up, said):
    set_up(server)
    with pytest.raises(ModelUnavailable, match=said):
        ask({"url": server.url, "name": name})
    assert server.prompts == []


def test_an_ollama_whose_own_list_fails_is_not_trusted_through_its_openai_pages(ask, server):
    server.pages["/api/tags"] = lambda h: h.send_json({"error": "busy"}, 500)
    with pytest.raises(ModelUnavailable):
        ask(server.model("tame", SEVEN))
    assert server.prompts == []


def test_a_reply_that_reveals_a_remote_model_is_not_used(ask, server):
    as_ollama(server, {"name": "m"})
    reply = {"message": {"content": '{"number": 7}'}, **REMOTE}
    assert isinstance(ask(server.model("m", lambda _: lambda h: h.send_json(reply))), ModelUnavailable)


def test_a_reply_from_another_model_is_not_used(ask, server):
    server.script["loaded"] = SEVEN
    reply = completion('{"number": 7}') | {"model": "loaded"}
    assert "answered with `loaded`" in str(ask(server.model("m", lambda _: lambda h: h.send_json(reply))))


@pytest.mark.parametrize("name", [None, "default_model"])
def test_an_unnamed_model_is_asked_for_by_no_name(ask, server, name):
    listing(server, {"id": "org/cached"})
    server.script[None] = SEVEN
    assert ask({"url": server.url, "name": name}) == 7
    assert "model" not in server.prompts[0]


LM_STUDIO = {"models": [{"key": "m", "loaded_instances": [{"id": "m", "config": {"context_length": 2048}}]}]}


@pytest.mark.parametrize(
    "pages",
    [
        {"/props": {"model_path": "/m.gguf", "default_generation_settings": {"n_ctx": 2048}}},
        {"/v1/models": {"data": [{"id": "m", "max_model_len": 2048}]}},
        {"/api/v1/models": LM_STUDIO},
        {
            "/v1/models": {"data": [{"id": "m", "owned_by": "llamacpp", "status": {"value": "loaded"}}]},
            "/props?model=m&autoload=false": {"default_generation_settings": {"n_ctx": 2048}},
        },
    ],
    ids=["llama-server", "vLLM", "LM Studio", "router mode"],
)
def test_a_prompt_beyond_the_servers_context_is_not_sent(ask, server, pages):
    server.pages |= pages
    answer = ask(server.model("m", SEVEN, context=32768), "word " * 2000)
    assert isinstance(answer, BadReply)
    assert "2048-token context" in str(answer)
    assert server.prompts == []


@pytest.mark.parametrize(("lines", "read"), [(60, 512), (130, 1024), (400, 4096), (2000, 2048)])
def test_silent_truncation_is_noticed_at_any_size(ask, server, lines, read):
    def reading(tokens):
        reply = completion('{"number": 7}', read=tokens)
        model = server.model("m", lambda _: lambda handler: handler.send_json(reply), context=65536)
        return ask(model, "Dana: Well, I will send the budget to Omar by Friday.\n" * lines)

    assert f"read only {read}" in str(reading(read))
    # Ten words and three marks a line: no tokenizer needs fewer.
    assert reading(13 * lines) == 7


@pytest.mark.parametrize(
    ("set_up", "names", "same"),
    [
        (lambda s: as_ollama(s, {"name": "a", "digest": "1"}, {"name": "b", "digest": "1"}), "ab", True),
        (
            lambda s: as_ollama(s, {"name": "a"}, {"name": "b"}, show={"modelfile": "FROM /sha256-1"}),
            "ab",
            True,
        ),
        (lambda s: as_ollama(s, {"name": "a"}, {"name": "b"}), "ab", False),
        (lambda s: s.pages.update({"/props": {"model_path": "/one.gguf"}}), "ab", True),
        (lambda s: listing(s, swap("a", type="alias", modelID="b"), {"id": "b"}), "ab", True),
        (lambda s: listing(s, swap("b", type="model", aliases=["a"])), "ab", True),
        (lambda s: listing(s, {"id": "a", "root": "org/b"}, {"id": "b"}), "ab", True),
        (None, ["qwen3:4b", "unsloth/Qwen3-4B-Q4_K_M.gguf"], True),
        (None, ["gemma3:4b", "mlx-community/gemma-3-4b-it-4bit"], True),
        (None, ["gpt-oss:20b", "gpt-oss-20b-MXFP4-Q8"], True),
        (None, ["Qwen3-8B-4bit-OptiQ", "Qwen3-8B-4bit-DWQ"], True),
        (None, ["qwen/qwen3-8b:2", "qwen_qwen3-8b"], True),
        (None, ["qwen3:30b", "qwen3-30b-a3b@nvfp4"], True),
        (None, ["llama3.1:8b", "Meta-Llama-3.1-8B-Instruct-int4"], True),
        (None, ["phi-4-mini-mxfp8", "microsoft_Phi-4-mini-instruct"], True),
        (None, ["phi-4", "phi-4-mini"], False),
        (None, ["gemma-3n-e2b", "gemma-3n-e4b"], False),
        (None, ["qwen3-30b-a3b", "qwen3-coder-30b-a3b"], False),
        (None, ["qwen3:4b", "qwen3:14b"], False),
        (None, ["qwen3:4b", None], True),
    ],
)
def test_two_names_do_not_prove_two_models(router, server, set_up, names, same):
    server.script |= {name: SEVEN for name in names if name}
    if set_up:
        set_up(server)
    opened = router(**{key: {"url": server.url, "name": name} for key, name in zip("xy", names, strict=True)})
    first, second = opened.model("x"), opened.model("y")
    assert first.is_same(second.about.marks) == second.is_same(first.about.marks) == same


@pytest.mark.parametrize(("declared", "same"), [("Qwen3-4B", True), ("gemma3-4b", False)])
def test_the_config_can_declare_a_hidden_model(router, server, declared, same):
    opened = router(x=server.model("qwen3:4b", SEVEN), y={"url": server.url, "identity": declared})
    assert opened.model("y").about.identity == declared
    assert opened.model("y").is_same(opened.model("x").about.marks) == same


def test_a_model_is_known_by_the_mark_that_the_first_release_stored(router, server):
    assert router(m=server.model("gpt-oss-20b-MXFP4-Q8", SEVEN)).model("m").is_same(["name:gptoss20bmxfp4"])


@pytest.mark.parametrize("stated", [{"context_length": 16384}, {"meta": {"n_ctx": 16384}}])
def test_a_context_in_the_list_is_used(router, server, stated):
    listing(server, {"id": "m", **stated})
    assert router(m={"url": server.url, "name": "m"}).model("m").about.context == 16384


def test_mlx_without_a_cache_folder_is_a_model_server(ask, server):
    server.pages["/v1/models"] = lambda handler: (handler.send_response(200), handler.end_headers())
    server.script[None] = SEVEN
    assert ask({"url": server.url, "identity": "Qwen3-8B"}) == 7


def test_a_night_step_never_downloads_a_builtin_model(router):
    with pytest.raises(ModelUnavailable, match=r"not downloaded|not installed"):
        router(m={"builtin": "org/absent"}).model("m")
