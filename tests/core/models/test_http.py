import socket

import pytest

from core.config.models import ModelConfig
from core.loopback import require_loopback
from core.models import http
from core.models.types import BadReply, ModelUnavailable, Prompt
from tests.support.server import ScriptedServer, completion

SEVEN = {"number": 7}


@pytest.fixture
def no_network(monkeypatch):
    def forbidden(*arguments):
        pytest.fail(f"the network was used: {arguments}")

    monkeypatch.setattr(socket.socket, "connect", forbidden)
    monkeypatch.setattr(socket, "getaddrinfo", forbidden)


@pytest.fixture
def elsewhere():
    """A second server, which stands for wherever a prompt must not go."""
    other = ScriptedServer()
    other.script["m"] = SEVEN
    yield other
    other.stop()


@pytest.mark.parametrize(
    "url",
    [
        "http://example.invalid",
        "https://127.0.0.1:8080",
        "127.0.0.1:8080",
        "http://192.0.2.1:11434",
        "http://0.0.0.0:8080",
        "http://[2001:db8::1]",
        "http://127.0.0.1.example.invalid",
        "http://localhost.example.invalid",
        "http://127.0.0.1@example.invalid",
        "http://example.invalid\\@127.0.0.1",
        "http://example.invalid#@127.0.0.1",
        "http://127.0.0.1:80.example.invalid",
        "file:///tmp/socket",
    ],
)
def test_only_plain_http_to_loopback_is_accepted(home, no_network, url):
    home.configure(models={"m": {"url": url}})
    result = home.run("bench")
    assert result.code == 2
    assert "models.m.url" in result.err
    with pytest.raises(ValueError):
        http.Server(ModelConfig.model_construct(url=url), 1)


@pytest.mark.parametrize(
    ("given", "base"),
    [
        ("http://127.0.0.1:8080/v1/", "http://127.0.0.1:8080"),
        ("HTTP://LocalHost:1234", "http://localhost:1234"),
        ("http://[::1]:8080/upstream/big", "http://[::1]:8080/upstream/big"),
    ],
)
def test_addresses_as_people_write_them(given, base):
    assert require_loopback(given) == base


def test_a_localhost_that_leads_elsewhere_is_refused(no_network, monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_: [(0, 0, 0, "", ("192.0.2.1", 0))])
    with pytest.raises(ModelUnavailable, match="not loopback"):
        http.Server(ModelConfig(url="http://localhost:8080"), 1)


def test_proxy_variables_are_ignored(ask, server, elsewhere, monkeypatch):
    for name in ("http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"):
        monkeypatch.setenv(name, elsewhere.url)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    assert ask(server.model("m", SEVEN)) == 7
    assert (len(server.prompts), elsewhere.prompts) == (1, [])


@pytest.mark.parametrize("status", [302, 307, 308])
def test_redirects_are_not_followed(ask, server, elsewhere, status):
    target = f"{elsewhere.url}/v1/chat/completions"
    answer = ask(server.model("m", lambda _: lambda h: h.send_json({}, status, Location=target)))
    assert isinstance(answer, BadReply)
    assert elsewhere.prompts == []


@pytest.mark.parametrize("limit", ["timeout", "budget"])
def test_a_dripping_reply_meets_a_total_deadline(router, shape, server, limit):
    def drip(handler):
        handler.send_response(200)
        handler.end_headers()
        while not server.stopping.wait(0.02):
            handler.wfile.write(b" ")

    model = router(m=server.model("m", lambda _: drip, timeout=2 if limit == "timeout" else 300)).model("m")
    if limit == "budget":
        model._run.deadline -= 29
    answers = model.ask([Prompt("Count.", "a"), Prompt("Count.", "b")], shape)
    assert all(isinstance(answer, ModelUnavailable) for answer in answers)
    assert "did not answer within" in model.down
    assert len(server.prompts) <= 1


def test_an_endless_reply_is_cut(ask, server, monkeypatch):
    monkeypatch.setattr(http, "MAX_REPLY_BYTES", 1000)
    assert "does not stop" in str(ask(server.model("m", "x" * 2000)))


def test_a_loading_model_is_waited_for(ask, server):
    replies = iter([lambda h: h.send_json({"error": {"message": "Loading model"}}, 503), SEVEN])
    assert ask(server.model("m", lambda _: next(replies))) == 7


@pytest.mark.parametrize(
    ("respond", "error"),
    [
        (lambda h: h.send_json({"error": "context exceeded"}, 400), BadReply),
        (lambda h: h.send_json({"error": "out of memory"}, 500), BadReply),
        (lambda h: h.send_json({"error": "overflow"}), BadReply),
        (lambda h: h.send_json({"choices": []}), BadReply),
        (lambda h: h.send_json([]), BadReply),
        (lambda h: h.send_json(completion(["parts"])), BadReply),
        (lambda h: h.send_json(completion("") | {"usage": {"prompt_tokens": "many"}}), BadReply),
        (lambda h: h.send_json({"error": "bad key"}, 401), ModelUnavailable),
        (lambda h: h.send_json({"error": "queue full"}, 503), ModelUnavailable),
        (lambda h: h.connection.shutdown(socket.SHUT_RDWR), ModelUnavailable),
    ],
)
def test_a_fault_costs_one_request_and_an_outage_the_model(ask, server, respond, error):
    assert isinstance(ask(server.model("m", lambda _: respond)), error)


def test_the_api_key_is_sent(ask, server):
    def respond(handler):
        handler.send_json(
            completion('{"number": 7}'), 200 if handler.headers["Authorization"] == "Bearer k" else 401
        )

    assert ask(server.model("m", lambda _: respond, api_key="k")) == 7
