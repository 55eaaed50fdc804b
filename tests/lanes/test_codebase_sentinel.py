"""What code finds in a repository, with no model at all."""

import os
import time

import pytest

from facts.repository.signs import todo_in
from tests.support.repositories import (
    Repository,
    claims,
    everything_written,
    fact_sheet,
    findings,
    made_up_key,
    watch,
)

KEY = made_up_key()
TESTS = "def test_adds():\n    assert add(1, 2) == 3\n\n\ndef test_divides():\n    assert divide(6, 2) == 3\n"
CONFLICT = "<<<<<<< HEAD\nlimit = 1\n=======\nlimit = 2\n>>>>>>> other\n"


@pytest.fixture
def app(home, monkeypatch):
    """A repository that has been read once."""
    app = Repository(home.root / "app", monkeypatch)
    app.commit({"README.md": "Hello\n", "tests/test_sums.py": TESTS})
    assert claims(watch(home, app.path)) == []
    return app


def test_a_secret_reaches_report_queue_and_brief_masked_with_every_model_down(home, app):
    commit = app.commit({"settings.py": f'DEBUG = False\nTOKEN = "{KEY}"\n'})

    result = watch(home)
    brief = home.run("brief")

    (finding,) = findings(result)
    assert result.code == 75
    assert finding["claim"] == "app: a secret (GitHub token) was committed in settings.py."
    assert (finding["verdict"], finding["origin"]) == ("KEEP", "code")
    assert (finding["evidence"][0]["quote"], finding["evidence"][0]["lines"]) == (
        'TOKEN = "[masked]"',
        [2, 2],
    )
    assert result.reports[0]["sources"][0]["commit"] == commit
    assert [item["claim"] for item in home.run("queue").json["items"]] == [finding["claim"]]
    assert "settings.py" in str(brief.reports[0]["facts"])
    assert KEY.encode() not in everything_written(home)


def test_a_secret_that_a_later_commit_removed_is_still_a_leak(home, app):
    leaked = app.commit({".env": f"TOKEN={KEY}\n"})
    app.commit({".env": None})

    (finding,) = findings(watch(home))

    assert leaked[:8] in finding["detail"]


def test_a_secret_is_told_once_through_amends_and_renames_but_its_replacement_is_news(home, app):
    app.commit({"a.env": f"TOKEN={KEY}\n"})
    assert len(claims(watch(home))) == 1

    app.git("commit", "--amend", "-m", "Reworded")
    app.commit({"a.env": None, "b.env": f"TOKEN={KEY}\n"})
    assert claims(watch(home)) == []

    app.commit({"a.env": f"TOKEN={made_up_key('two')}\n"})
    assert len(claims(watch(home))) == 1


def test_a_replaced_private_key_is_found_though_its_first_line_did_not_change(home, app):
    def pem(seed):
        body = made_up_key(seed)[4:]
        return f"-----BEGIN RSA PRIVATE KEY-----\n{body}\n{body[::-1]}\n-----END RSA PRIVATE KEY-----\n"

    for seed in ("old", "new"):
        app.commit({"id_rsa": pem(seed)})
        assert claims(watch(home)) == ["app: a secret (private key) was committed in id_rsa."]
        assert made_up_key(seed)[4:].encode() not in everything_written(home)


def test_a_secret_in_a_commit_message(home, app):
    app.commit({}, f"Use {KEY} for now")

    assert "is in the message of commit" in claims(watch(home))[0]
    assert KEY.encode() not in everything_written(home)


def test_a_password_in_a_test_stays_out_of_the_queue(home, app):
    app.commit({"tests/test_login.py": 'password = "hunter2hunter2"\n'})

    assert [finding["tentative"] for finding in findings(watch(home))] == [True]
    assert home.run("queue").json["items"] == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252", "shift_jis"])
def test_any_encoding_and_line_ending(home, app, encoding):
    word = "設定" if encoding == "shift_jis" else "café"
    app.commit({"deploy.ps1": f'# {word}\r\n\r\n$token = "{KEY}"\r\n'.encode(encoding)})

    (evidence,) = findings(watch(home))[0]["evidence"]

    assert (evidence["quote"], evidence["lines"]) == ('$token = "[masked]"', [3, 3])


def test_attributes_cannot_hide_a_secret_and_a_long_line_is_not_quoted_whole(home, app):
    app.commit({".gitattributes": "*.js binary\n", "a.js": "x=1;" * 9000 + f't="{KEY}";' + "y=2;" * 9000})

    quote = findings(watch(home))[0]["evidence"][0]["quote"]

    assert "[masked]" in quote
    assert len(quote) <= 300


def test_conflict_markers_that_a_merge_left(home, app):
    app.commit({"limits.txt": "limit = 0\n"})
    app.git("checkout", "-qb", "other")
    app.commit({"limits.txt": "limit = 2\n"})
    app.git("checkout", "-q", "main")
    app.commit({"limits.txt": "limit = 1\n"})
    watch(home)
    app.git("merge", "--no-commit", "-s", "ours", "other")
    app.commit({"limits.txt": CONFLICT})

    assert claims(watch(home)) == ["app: limits.txt has merge conflict markers."]


def test_what_was_mended_or_only_looks_like_a_fault_is_not_news(home, app):
    app.commit({"a.txt": CONFLICT, "b.txt": "TODO: soon\n"})
    app.commit({"a.txt": "limit = 2\n", "b.txt": "Done\n"})
    app.commit({"git.md": f"Title\n=======\n\n```\n{CONFLICT}```\n", "vendor/x.js": "// TODO: theirs\n"})

    assert claims(watch(home)) == []


def test_only_a_new_todo_is_reported_and_the_brief_hears_of_it(home, app):
    app.commit({"a.py": "# TODO: old\nx = 1\n"})
    watch(home)
    app.commit({"a.py": "x = 1  # FIXME: wrong on Sundays\n", "b.py": "    # TODO: old\n"})

    (finding,) = findings(watch(home))

    assert finding["evidence"][0]["quote"] == "x = 1  # FIXME: wrong on Sundays"
    assert "1 new TODO or FIXME" in str(home.run("brief").reports[0]["facts"])


@pytest.mark.parametrize(
    "row", ["# TODO(ida): x", "y(); // FIXME", " * TODO x", "<!-- TODO -->", "# slow. TODO: x"]
)
def test_todo_comments(row):
    assert todo_in(row)


@pytest.mark.parametrize(
    "row", ['s = "# TODO: x"', "TODO = 1", "TODOS.pop()", "It lists new TODO and FIXME."]
)
def test_not_todo_comments(row):
    assert not todo_in(row)


def test_a_huge_file_is_reported_once_even_if_deleted(home, app):
    app.commit({"dump.bin": bytes(6_000_000)})
    app.commit({"dump.bin": bytes(7_000_000)})
    app.commit({"dump.bin": None})

    result = watch(home)

    assert claims(result) == ["app: dump.bin was committed at 6 MB."]
    assert "not searched: 1 file over 5 MB" in fact_sheet(result)


def test_a_removed_test_is_cited_where_it_last_stood(home, app):
    before = app.git("rev-parse", "HEAD")
    app.commit({"tests/test_sums.py": TESTS.split("\n\n\n")[0]})

    result = watch(home)

    assert claims(result) == ["app: the test test_divides was removed from tests/test_sums.py."]
    assert result.reports[0]["sources"][0]["commit"] == before


@pytest.mark.parametrize(
    "files",
    [
        {"tests/test_sums.py": TESTS.replace("test_divides", "test_halves")},
        {"tests/test_sums.py": None, "tests/test_maths.py": TESTS},
        {"tests/test_sums.py": None, "tests/test_maths.py": TESTS.replace("test_", "test_it_")},
        {"tests/test_sums.py": TESTS.replace("def test_adds", "@pytest.mark.skipif(WINDOWS)\ndef test_adds")},
        {"tests/test_sums.py": TESTS.replace("():\n", "():\n    if WINDOWS:\n        pytest.skip('no')\n")},
    ],
)
def test_renamed_moved_and_conditionally_skipped_tests_are_not_news(home, app, files):
    app.commit(files)

    assert claims(watch(home)) == []


def test_each_newly_skipped_test_is_named(home, app):
    text = TESTS
    for name in ("test_adds", "test_divides"):
        text = text.replace(f"def {name}", f"@pytest.mark.skip\ndef {name}")
        app.commit({"tests/test_sums.py": text})
        assert claims(watch(home)) == [f"app: the test {name} in tests/test_sums.py is now skipped."]


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("a.test.js", "it('adds', () => {\n});\n", "it.skip('adds', () => {\n});\n"),
        ("a_test.go", "func TestAdds(t *T) {\n}\n", 'func TestAdds(t *T) {\n\tt.Skip("later")\n}\n'),
        ("lib.rs", "#[test]\nfn adds() {}\n", "#[test]\n#[ignore]\nfn adds() {}\n"),
        ("SumTest.java", "@Test\nvoid adds() {\ncheck(1);\n}\n", "\n"),
    ],
)
def test_other_languages(home, app, name, before, after):
    app.commit({name: before})
    watch(home)
    app.commit({name: after})

    (claim,) = claims(watch(home))

    assert name in claim


def test_uncommitted_work_is_reported_once_it_has_aged_and_only_once(home, app):
    app.write({"README.md": "Changed\n", ".DS_Store": "x"})
    assert watch(home).json["summary"].startswith("Nothing new")

    for name in ("README.md", ".DS_Store"):
        os.utime(app.path / name, (time.time() - 5 * 86400,) * 2)
    (claim,) = claims(watch(home))

    assert claim.startswith("app: 1 file uncommitted since") and claim.endswith("README.md")
    assert claims(watch(home)) == []


def test_a_file_that_is_saved_daily_or_deleted_ages_too(home, app, monkeypatch):
    app.write({"README.md": "Changed\n", "tests/test_sums.py": None})
    watch(home)
    later = time.time() + 4 * 86400
    os.utime(app.path / "README.md", (later, later))
    monkeypatch.setattr(time, "time", lambda: later)

    assert "2 files uncommitted" in claims(watch(home))[0]


def test_unpushed_work(home, app, monkeypatch):
    app.git("clone", "-q", ".", "../clone")
    clone = Repository(home.root / "clone", monkeypatch)
    clone.commit({"a.txt": "a\n"}, days_ago=5)
    clone.git("checkout", "-qb", "fresh", "origin/main")
    clone.commit({"b.txt": "b\n"})
    clone.git("checkout", "-qb", "squashed", "--track", "origin/main")
    clone.git("config", "branch.squashed.merge", "refs/heads/deleted")
    clone.commit({"c.txt": "c\n"}, days_ago=5)

    (claim,) = claims(watch(home, clone.path))

    assert claim.startswith("clone: 1 commit on main unpushed since")
    assert watch(home).reports == []


def test_an_import_does_not_flood_the_queue(home, app):
    app.commit({f"{number}.env": f"TOKEN={made_up_key(str(number))}\n" for number in range(30)})

    result = watch(home)

    assert len(claims(result)) == 30
    assert len(home.run("queue").json["items"]) == 10
    assert "20 more are in the report only" in fact_sheet(result)


def test_our_own_reports_in_a_watched_vault_are_not_read(home, monkeypatch):
    vault = Repository(home.vault, monkeypatch)
    vault.git("init", "-q")
    vault.commit({"Nightlanes/Reports/a.md": "TODO: quoted\n", "Plan.md": "TODO: mine\n"})

    assert claims(watch(home, home.vault)) == ["vault: Plan.md has a new TODO."]
