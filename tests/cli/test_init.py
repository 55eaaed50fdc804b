import json
import re
import sys

import pytest

from cli.init import servers, trial
from cli.init.dialogue import Dialogue
from core.config.load import parse
from core.models import builtin
from tests.support.mailbox import Mailbox, free_port
from tests.support.models import honest_reviewer, task_fields


@pytest.fixture(autouse=True)
def machine(home, server, monkeypatch, temporary_home):
    """No config, no builtin runtime, and only the test's own server at the usual ports."""
    home.file.unlink()
    monkeypatch.chdir(temporary_home)
    monkeypatch.setattr(servers, "USUAL_SERVERS", [server.url, f"http://127.0.0.1:{free_port()}"])
    monkeypatch.setattr(builtin, "is_installed", lambda: False)


@pytest.fixture
def serve(server, monkeypatch):
    reviewer = honest_reviewer(monkeypatch)

    def says(body):
        return {"items": [task_fields(trial.CLAIM)]} if "response_format" in body else reviewer(body)

    return lambda *names: [server.model(name, says) for name in names]


def init(home, *options):
    return home.run("init", "--vault", home.vault, *options)


def list_in_obsidian(user, *vaults):
    listing = {str(order): {"path": str(vault), "ts": order} for order, vault in enumerate(vaults)}
    (user / ".config/obsidian").mkdir(parents=True)
    (user / ".config/obsidian/obsidian.json").write_text(json.dumps({"vaults": listing}))


def type_in(monkeypatch, *answers):
    left = list(answers)
    monkeypatch.setattr(Dialogue, "__init__", lambda self, asks: vars(self).update(asks=True, said=[]))
    monkeypatch.setattr(sys, "stdin", type("Keys", (), {"readline": lambda _: left.pop(0)})())
    return left


def test_it_finds_the_vault_meetings_and_models_and_tries_the_gate(home, server, serve, temporary_home):
    home.write("vault/30 Meetings/sync.md", "")
    list_in_obsidian(temporary_home, home.vault, home.root / "deleted")
    serve("gemma3-4b", "nomic-embed-text", "qwen3-14b", "llama-70b", "gpt-oss:120b-cloud")
    result = home.run("init")
    config = home.config
    assert result.code == 0
    assert (config.vault, config.lanes["action-items"].sources) == (home.vault, [home.vault / "30 Meetings"])
    assert (config.models_for("worker")[0], config.models_for("reviewer")[0]) == ("qwen3-14b", "gemma3-4b")
    assert {body["model"] for body in server.prompts} == {"qwen3-14b", "gemma3-4b"}
    (asked,) = server.asked("qwen3-14b")
    assert trial.QUOTE in asked
    assert "The sample was kept" in result.json["notes"][-1]
    assert home.file.stat().st_mode & 0o077 == 0
    assert not config.home.exists()


def test_the_config_is_short_and_its_commented_examples_load(home):
    init(home, "--builtin")
    text = home.file.read_text()
    assert len(text.splitlines()) < 50
    config = parse(re.sub(r"(?m)^# (\w+:| )", r"\1", text), home.file)
    assert config.mail and config.bookmarks and config.lanes


@pytest.mark.parametrize("exists", ["file", "dangling link"])
def test_a_config_is_never_overwritten(home, exists):
    home.file.write_text("mine") if exists == "file" else home.file.symlink_to("gone")
    assert init(home).code == 2
    assert home.file.is_symlink() or home.file.read_text() == "mine"


def test_several_vaults_are_not_guessed_between(home, temporary_home):
    list_in_obsidian(temporary_home, home.vault, home.root)
    assert "several vaults" in home.cli("init").err
    assert not home.file.exists()


def test_a_lone_model_gets_the_builtin_judge(home, serve, monkeypatch):
    monkeypatch.setattr(builtin, "is_installed", lambda: True)
    # Looking for weights takes the builtin extra.
    monkeypatch.setattr(builtin, "gguf_of", lambda name: [])
    monkeypatch.setattr(builtin, "folder_of", lambda name: None)
    serve("qwen3-8b")
    result = init(home, "--no-download")
    assert home.config.models_for("reviewer")[0] == "builtin-judge"
    assert result.code == 75
    assert "did not pass the gate" in result.json["summary"]


def test_a_lone_model_reviews_itself_only_when_told_to(home, serve):
    serve("qwen3-8b")
    assert init(home).code == 75
    assert not home.config.review.allow_self
    home.file.unlink()
    assert "Self-review" in init(home, "--self-review").json["notes"][-1]


def test_a_reviewer_that_approves_everything_fails_the_trial(home, server, serve):
    serve("qwen3-8b")
    server.model("gemma3-4b", "yes")
    result = init(home)
    assert (result.code, "did not pass the gate" in result.json["summary"]) == (75, True)


def test_a_worker_that_says_nothing_fails_the_trial(home, server, serve):
    serve("gemma3-4b")
    server.model("qwen3-8b", "")
    result = init(home)
    assert (result.code, "the reply was empty" in result.json["summary"]) == (75, True)


@pytest.mark.parametrize(
    ("listed", "identity"),
    [([], None), (["org/Big-32B", "org/Small-4B"], None), (["org/Big-32B", "/models/Qwen3-8B"], "Qwen3-8B")],
)
def test_mlx_is_asked_only_for_the_model_it_was_started_with(home, server, serve, listed, identity):
    serve(None)
    server.pages["/v1/models"] = {"data": [{"id": name, "object": "model", "created": 1} for name in listed]}
    server.pages["/health"] = {"status": "ok"}
    assert init(home, "--self-review").code == 0
    assert [(model.name, model.identity) for model in home.config.models.values()] == [(None, identity)]
    assert {body.get("model") for body in server.prompts} == {None}


@pytest.mark.parametrize(("options", "worker"), [([], "gemma3-4b"), (["--worker", "qwen3-14b"], "qwen3-14b")])
def test_a_loaded_model_is_not_swapped_out_unasked(home, server, serve, options, worker):
    serve("qwen3-14b", "gemma3-4b")
    states = {"qwen3-14b": "unloaded", "gemma3-4b": "loaded"}
    server.pages["/v1/models"] = {
        "data": [{"id": name, "status": {"value": states[name]}} for name in states]
    }
    assert init(home, "--self-review", *options).code == 0
    assert home.config.models_for("worker")[0] == worker
    assert {body["model"] for body in server.prompts} == {worker, "gemma3-4b"}


def test_a_test_mail_is_sent_and_a_failed_one_keeps_the_config(home, serve):
    serve("qwen3-8b", "gemma3-4b")
    with Mailbox() as mailbox:
        options = ["--mail-to", "me@example.com", "--mail-host", "127.0.0.1", "--mail-port", mailbox.port]
        assert init(home, *options).code == 0
    assert [message["To"] for message in mailbox.messages] == ["me@example.com"]
    home.file.unlink()
    assert "not sent" in init(home, *options).json["summary"]
    assert home.config.mail.port == mailbox.port


@pytest.mark.parametrize(
    "options",
    [
        ["--meetings", "nowhere"],
        ["--worker", "absent"],
        ["--mail-to", "not an address"],
        ["--mail-host", "127.0.0.1"],
    ],
)
def test_a_bad_option_writes_nothing(home, options):
    result = init(home, *options)
    assert result.code == 2
    assert options[0][:6] in result.err
    assert not home.file.exists()


def test_a_person_is_asked_the_rest(home, serve, monkeypatch, temporary_home):
    meetings = home.write("My: #meetings/sync.txt", "").parent
    (temporary_home / ".config/chromium/Default").mkdir(parents=True)
    (temporary_home / ".config/chromium/Default/Bookmarks").write_text("{}")
    serve("qwen3-8b", "gemma3-4b")
    answers = ["nowhere", home.vault, f"'{meetings}'", "No", "y", "9", "2", ""]
    left = type_in(monkeypatch, *(f"{answer}\n" for answer in answers))
    assert home.cli("init").code == 0
    config = home.config
    assert (left, config.me, config.lanes["action-items"].sources) == ([], ["No"], [meetings])
    assert config.models_for("worker")[0] == "gemma3-4b"
    assert config.ingest.inbox.is_dir()
    assert not config.bookmarks.fetch


def test_leaving_half_way_writes_nothing(home, monkeypatch):
    type_in(monkeypatch, "")
    assert init(home).code == 75
    assert not home.file.exists()
