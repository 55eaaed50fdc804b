import pytest

from cli import demo
from core.config.load import load
from core.config.models import BUILTIN_JUDGE
from core.models.builtin import is_installed


@pytest.fixture
def downloads(monkeypatch):
    fetched = []
    monkeypatch.setattr("cli.init.download.download", lambda name, say: fetched.append(name))
    monkeypatch.setattr("cli.init.download.bytes_to_fetch", lambda name: 400_000_000)
    return fetched


@pytest.mark.skipif(not is_installed(), reason="needs the builtin extra")
def test_with_a_server_only_the_judge_is_fetched_and_tasks_come_first(home, server, downloads):
    server.model("small-3b", {"items": []})
    server.model("large-30b", {"items": []})

    result = home.run("demo", home.root / "demo", "--url", server.url, "--model", "small-3b")

    assert downloads == [BUILTIN_JUDGE]
    assert server.asked("small-3b") and not server.asked("large-30b")
    assert [step["step"] for step in result.json["steps"]] == [*demo.TASKS_FIRST, *demo.THE_REST]
    said = [result.err.index(words) for words in ("To download", "radio test report", "(garden)", "(brief)")]
    assert said == sorted(said)
    assert load(home.root / "demo/nightlanes.yaml").models_for("reviewer") == ["builtin-judge"]

    again = home.cli("demo", home.root / "demo", "--url", server.url, "--model", "large-30b")
    assert again.code == 2 and "another worker" in again.err


def test_bad_options_are_refused_before_anything_is_made(home, server, downloads):
    server.model("small-3b", "")
    for options, words in [
        (["--model", "small-3b"], "with --url"),
        (["--url", server.url, "--model", "other"], "found: small-3b"),
    ]:
        result = home.cli("demo", home.root / "demo", *options)
        assert result.code == 2 and words in result.err
    assert not downloads and not (home.root / "demo").exists()


def test_a_folder_that_holds_other_files_is_left_alone(home, downloads):
    home.write("demo/mine.md", "Mine")

    assert home.cli("demo", home.root / "demo").code == 2
    assert [path.name for path in (home.root / "demo").iterdir()] == ["mine.md"]
