"""What a worker makes of changed code, and how the gate checks it."""

import datetime as dt
import json
import os
from pathlib import Path

import pytest

from facts.repository.hazards import hazard_weight
from facts.source import Line, Source
from lanes.codebase_sentinel.hunks import FEW
from tests.support.models import pointing_at, use_pair
from tests.support.repositories import Repository, everything_written, findings, made_up_key, watch

BEFORE = "def find(db, name):\n    check(name)\n"
QUERY = "    return db.execute(f\"SELECT * FROM users WHERE name = '{name}'\")\n"
CLAIM = "find builds SQL from the name, which allows injection."


@pytest.fixture
def app(home, server, monkeypatch):
    use_pair(home, server, monkeypatch, {"SELECT": CLAIM})
    app = Repository(home.root / "app", monkeypatch)
    app.commit({"users.py": BEFORE}, days_ago=30)
    watch(home, app.path)
    return app


def risks(result):
    return [finding for finding in findings(result) if finding["origin"] == "model"]


def test_a_risk_is_cited_by_file_and_line_and_verified_at_its_commit(home, server, app):
    commit = app.commit({"users.py": BEFORE + QUERY})
    watch(home)
    app.commit({"users.py": None})

    result = home.run("review")

    (risk,) = risks(result)
    assert (risk["verdict"], risk["claim"], risk["evidence"][0]["lines"]) == ("KEEP", CLAIM, [3, 3])
    (source,) = result.reports[0]["sources"]
    assert (source["path"], source["commit"]) == (str(app.path / "users.py"), commit)
    assert "5 +     return db.execute" in server.asked("big")[0]


@pytest.mark.parametrize(
    "name", [b"a b/-c:*.py", b'new\nline "\t.py', b"caf\xe9.py", rb"a\xe9.py", "é.py".encode()]
)
def test_odd_file_names(home, app, name):
    try:
        app.commit({os.fsdecode(name): (BEFORE + "    # café\n" + QUERY).encode("cp1252")})
    except OSError:
        pytest.skip("this file system takes only Unicode names")
    watch(home)

    assert "KEEP" in [risk["verdict"] for risk in risks(home.run("review")) if risk["claim"] == CLAIM]


def test_a_quote_with_a_secret_is_masked_everywhere_and_still_verified(home, server, app):
    key = made_up_key()
    app.commit({"users.py": BEFORE + QUERY.replace('")', f'", token="{key}")')})
    watch(home)

    (risk,) = risks(home.run("review"))

    assert risk["verdict"] == "KEEP"
    assert "[masked]" in risk["evidence"][0]["quote"]
    assert key not in json.dumps(server.prompts)
    assert key.encode() not in everything_written(home)


def test_hunks_stay_owed_while_the_worker_is_down_and_code_findings_are_not_repeated(home, server, app):
    app.commit({"users.py": f"# TODO: page it\n{BEFORE}{QUERY}"})
    worker, server.script["big"] = server.script["big"], lambda _: lambda handler: handler.send_json({}, 400)
    first, second = watch(home), watch(home)
    assert (first.code, second.code) == (75, 75)
    assert (len(findings(first)), findings(second)) == (1, [])

    server.script["big"] = worker
    later = watch(home)

    assert (later.code, [finding["claim"] for finding in findings(later)]) == (0, [CLAIM])


def test_an_owed_hunk_follows_a_rewrite(home, server, app):
    app.commit({"users.py": BEFORE + QUERY})
    worker, server.script["big"] = server.script["big"], "no JSON"
    watch(home)
    app.git("commit", "-q", "--amend", "-m", "Reworded")
    app.git("reflog", "expire", "--expire=now", "--all")
    app.git("gc", "-q", "--prune=now")
    server.script["big"] = worker
    watch(home)

    assert [risk["verdict"] for risk in risks(home.run("review"))] == ["KEEP"]


def test_no_model_is_asked_about_a_rebase_prose_tests_or_nothing(home, server, app):
    app.commit({"users.py": BEFORE + QUERY})
    watch(home)
    server.prompts.clear()
    watch(home)
    app.git("commit", "-q", "--amend", "-m", "Reworded")
    app.commit({"README.md": QUERY, "tests/test_users.py": QUERY})

    assert watch(home).code == 0
    assert server.prompts == []


def test_the_same_risk_in_two_files_is_queued_twice(home, app):
    app.commit({"users.py": BEFORE + QUERY, "admins.py": "def find(db, name):\n" + QUERY})
    watch(home)
    home.run("review")

    assert len(home.run("queue").json["items"]) == 2


def test_a_small_worker_gets_the_riskiest_hunks_and_a_capable_one_the_rest_later(home, server, app):
    models = home.settings["models"]
    worker = pointing_at({"len(xs)": "mean divides by zero on an empty list.", "SELECT": CLAIM})
    home.configure(models=models | {"big": server.model("big", worker, grade="small")})
    plain = {f"a{number}.py": f"size = {number}\n" for number in range(FEW)}
    app.commit(
        {**plain, "users.py": BEFORE + QUERY, "mean.py": "def mean(xs):\n    return sum(xs) / len(xs)\n"}
    )
    first = watch(home)
    assert (first.code, [risk["claim"] for risk in risks(first)], len(server.asked("big"))) == (
        0,
        [CLAIM],
        FEW,
    )
    assert first.reports[0]["coverage"]["words_skipped"] == 9
    assert watch(home).reports == []

    home.configure(models=models)

    assert "mean divides by zero on an empty list." in [risk["claim"] for risk in risks(watch(home))]
    home.run("review")
    assert len(home.run("queue").json["items"]) == 2


@pytest.mark.parametrize("after", ["", "    account.pay(amount)\n"], ids=["at the end", "in the middle"])
def test_a_removed_check_is_shown_and_its_commit_and_author_are_named(home, server, app, monkeypatch, after):
    start, check = (
        "def withdraw(account, amount):\n    log(amount)\n",
        "    assert amount <= account.balance\n",
    )
    app.commit({"bank.py": start + check + after})
    watch(home)
    server.script["big"] = pointing_at({"assert amount": "withdraw no longer checks the balance."})
    with monkeypatch.context() as patch:
        patch.setenv("GIT_AUTHOR_NAME", "Ines Roth")
        culprit = app.commit({"bank.py": start + after}, "Speed up withdrawals")
    app.commit({"bank.py": "import logging\n" + start + after})
    watch(home)

    (risk,) = risks(home.run("review"))

    assert risk["verdict"] == "KEEP"
    assert risk["detail"] == f"app, commit {culprit[:8]} by Ines Roth, removed “{check.strip()}”"
    for shown in ("File: bank.py", "Commit message: Speed up withdrawals", f"- {check}"):
        assert shown in server.asked("big")[-1]


def test_a_secret_in_a_removed_line_or_a_message_is_masked(home, server, app):
    key = made_up_key()
    app.commit({"users.py": f'{BEFORE}    login("{key}")\n'})
    watch(home)
    server.script["big"] = pointing_at({"login": "find no longer logs in."})
    app.commit({"users.py": BEFORE}, f"Drop {key}")

    assert "[masked]" in risks(watch(home))[0]["detail"]
    assert key not in json.dumps(server.prompts)
    assert key.encode() not in everything_written(home)


def test_a_comment_on_an_old_line_or_moved_code_is_no_hunk(home, server, app):
    app.commit({"users.py": BEFORE + QUERY, "old.py": "import os\nos.system(command)\n"})
    watch(home)
    server.prompts.clear()
    commented = f"{BEFORE}{QUERY.rstrip()}  # by name\n"
    app.commit({"users.py": commented, "old.py": "import os\n", "new.py": "os.system(command)\n"})

    assert (watch(home).code, server.prompts) == (0, [])


def test_a_finding_about_an_unchanged_line_is_dropped_with_its_reason(home, server, app):
    server.script["big"] = pointing_at({"check(name)": "check is too slow."})
    app.commit({"users.py": BEFORE + QUERY})

    (risk,) = risks(watch(home))

    assert (risk["verdict"], risk["reason"]) == ("DROP", "It cites no line that changed.")


def test_the_filter_waits_for_a_repository_that_is_away(home, app):
    app.commit({"users.py": BEFORE + QUERY})
    watch(home)
    app.path.rename(home.root / "away")
    assert [risk["verdict"] for risk in risks(home.run("review"))] == ["HELD"]

    (home.root / "away").rename(app.path)
    assert [risk["verdict"] for risk in risks(home.run("review"))] == ["KEEP"]


@pytest.mark.parametrize(
    ("commit", "verdict"), [("new", "PENDING"), ("old", "DROP"), ("--all", "DROP"), ("f" * 40, "DROP")]
)
def test_another_programs_quote_is_checked_at_the_commit_it_cites(home, app, commit, verdict):
    commits = {"old": app.git("rev-parse", "HEAD"), "new": app.commit({"users.py": BEFORE + QUERY})}
    source = {"id": 1, "path": "app/users.py", "repository": "app", "commit": commits.get(commit, commit)}
    finding = {"claim": CLAIM, "evidence": [{"source": 1, "quote": QUERY}]}
    report = home.write("r.json", json.dumps({"lane": "x", "sources": [source], "findings": [finding]}))

    assert findings(home.run("filter", report))[0]["verdict"] == verdict


@pytest.mark.parametrize(
    ("row", "risky"),
    [
        (QUERY, True),
        ('db.query("DELETE FROM users WHERE id = " + id)', True),
        ("requests.get(url, verify=False)", True),
        ("os.system('ping ' + host)", True),
        ("yaml.load(file)", True),
        ("rm -rf $BUILD/*", True),
        ('db.execute("SELECT * FROM users WHERE name = ?", (name,))', False),
        ('db.execute("SELECT * FROM users WHERE name = %s", (name,))', False),
        ('db.execute(f"SELECT {columns} FROM users")', False),
        ("yaml.load(file, SafeLoader)", False),
        ("model.eval()", False),
        ("# never pass shell=True", False),
        ('warn("shell=True is unsafe")', False),
    ],
)
def test_hazards(row, risky):
    source = Source(Path("a.py"), "", "code", "a.py", (Line(1, row),), dt.date.min, dated=False)

    assert bool(hazard_weight(source, 0)) == risky
