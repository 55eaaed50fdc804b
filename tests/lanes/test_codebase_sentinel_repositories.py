"""Repositories of every shape are read, and none is written in or obeyed."""

import os
import shutil
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from facts.repository import history
from facts.repository.checkout import on_disk, printable
from lanes.codebase_sentinel import scan as watching
from tests.support.repositories import Repository, claims, fact_sheet, made_up_key, watch

LEAK = {"a.env": f"TOKEN={made_up_key()}\n"}


def leak_in(name):
    return f"{name}: a secret (GitHub token) was committed in a.env."


@pytest.fixture
def app(home, monkeypatch):
    return Repository(home.root / "src/app", monkeypatch)


def snapshot(folder):
    return {
        path: (path.lstat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in folder.rglob("*")
    }


def test_nothing_is_written_and_nothing_that_the_config_names_is_run(home, app, monkeypatch):
    inner = Repository(app.path / "inner", monkeypatch)
    inner.commit({".gitattributes": "* filter=inner\n", "a.txt": "one\n"})
    app.commit({".gitattributes": "*.py filter=a=b diff=x\n*.env filter=long\n", "a.py": "x = 1\n"})
    app.commit({"a.py": "x = 2\n", **LEAK})
    ran = home.root / "ran"
    program = home.write("program", f"#!/bin/sh\necho $0 $@ >> {ran}\ncat\n")
    program.chmod(0o755)
    keys = (
        "core.fsmonitor core.pager core.sshCommand core.alternateRefsCommand diff.external diff.x.textconv "
        "diff.x.command filter.a=b.clean filter.a=b.smudge filter.long.process gpg.program pager.status"
    )
    for key in keys.split():
        app.git("config", key, str(program))
    inner.git("config", "filter.inner.clean", str(program))
    for key in ("log.showSignature", "filter.a=b.required", "core.untrackedCache", "status.submoduleSummary"):
        app.git("config", key, "true")
    for hook in ("post-index-change", "reference-transaction"):
        shutil.copy(program, app.path / ".git/hooks" / hook)
    # The same size with another date makes git look at the content.
    for file in (app.path / "a.py", app.path / "a.env", inner.path / "a.txt"):
        os.utime(file, (1e9, 1e9))
    before = snapshot(app.path)

    result = watch(home, app.path)

    assert claims(result) == [leak_in("app")]
    assert not ran.exists()
    assert snapshot(app.path) == before
    app.git("-c", "filter.long.process=", "status")
    assert ran.exists()


def test_a_filtered_file_that_was_only_touched_is_not_uncommitted_work(home, app):
    app.git("config", "filter.big.clean", "head -c 3")
    app.commit({".gitattributes": "*.bin filter=big\n", "same.bin": "123456", "other.bin": "123456"})
    app.write({"other.bin": "7654321"})
    for name in ("same.bin", "other.bin"):
        os.utime(app.path / name, (1e9, 1e9))

    (claim,) = claims(watch(home, app.path))

    assert claim.endswith(": other.bin")


@pytest.mark.parametrize("left_out", ["blob:none", "tree:0"])
def test_a_partial_clone_fetches_nothing_and_says_what_it_lacks(home, app, left_out):
    app.commit({"old.txt": "one\n"})
    app.commit({"old.txt": "two\n"})
    app.commit({"old.txt": "three\n"})
    app.git("config", "uploadpack.allowFilter", "true")
    app.git("clone", "-q", f"--filter={left_out}", app.path.as_uri(), "../partial")
    partial = app.path.with_name("partial")
    (partial / "a.env").write_text(LEAK["a.env"])
    Repository(partial, app._monkeypatch).commit({})
    before = snapshot(partial)

    result = watch(home, partial)

    assert claims(result) == [leak_in("partial")]
    assert "not in this partial clone" in fact_sheet(result)
    assert snapshot(partial) == before


def test_a_first_run_reads_a_bounded_window_and_later_runs_all_that_is_new(home, app, monkeypatch):
    monkeypatch.setattr(history, "WINDOW_COMMITS", 2)
    app.commit({"old.txt": "TODO: too old\n"}, days_ago=30)
    for name in "abc":
        app.commit({f"{name}.txt": f"TODO: {name}\n"})
    first = watch(home, app.path)
    for name in "def":
        app.commit({f"{name}.txt": f"TODO: {name}\n"}, days_ago=40)

    assert [claim[5] for claim in claims(first)] == ["b", "c"]
    assert "a first run reads" in fact_sheet(first)
    assert [claim[5] for claim in claims(watch(home))] == ["d", "e", "f"]


def test_a_night_with_nothing_new_leaves_no_report(home, app):
    app.commit(LEAK)
    watch(home, app.path)

    result = watch(home)

    assert (result.code, result.reports) == (0, [])


@pytest.mark.parametrize("pruned", [False, True])
def test_rewritten_history(home, app, pruned):
    app.commit({"a.txt": "TODO: once\n"})
    watch(home, app.path)
    app.write(LEAK)
    app.git("add", "-A")
    app.git("commit", "-q", "--amend", "-m", "Rewritten")
    if pruned:
        app.git("reflog", "expire", "--expire=now", "--all")
        app.git("gc", "-q", "--prune=now")

    result = watch(home)

    assert claims(result) == [leak_in("app")]
    assert "rewritten" in fact_sheet(result)


def test_of_a_flood_of_commits_only_the_recent_ones_are_read(home, app, monkeypatch):
    monkeypatch.setattr(history, "FLOOD", 2)
    watch(home, app.path)
    app.commit({"old.txt": "TODO: old\n"}, days_ago=100)
    for files in (LEAK, {}, {}):
        app.commit(files)

    result = watch(home)

    assert claims(result) == [leak_in("app")]
    assert "were left out" in fact_sheet(result)


def test_commits_that_the_time_budget_leaves_are_searched_by_the_next_run(home, app, monkeypatch):
    for files in ({}, {}, LEAK):
        app.commit(files)
    with monkeypatch.context() as patch:
        patch.setattr(watching, "COMMITS_AT_ONCE", 1)
        answers = iter([False])
        patch.setattr("core.run.Run.out_of_time", lambda _: next(answers, True))
        cut_short = watch(home, app.path)

    assert (cut_short.code, claims(cut_short)) == (75, [])
    assert claims(watch(home)) == [leak_in("app")]


def test_a_shallow_clone_does_not_take_its_whole_tree_for_new(home, app):
    app.commit({"a.py": "# TODO: from long ago\n"})
    app.commit(LEAK)
    app.git("clone", "-q", "--depth=1", app.path.as_uri(), "../shallow")

    assert claims(watch(home, app.path.with_name("shallow"))) == [leak_in("shallow")]


def test_an_empty_repository_and_its_first_commit(home, app):
    assert watch(home, app.path).code == 0
    app.commit(LEAK)
    assert claims(watch(home)) == [leak_in("app")]


def test_a_bare_repository_with_sha256_names(home, monkeypatch):
    app = Repository(home.root / "app", monkeypatch, "--object-format=sha256")
    app.commit(LEAK)
    app.git("clone", "-q", "--bare", ".", "../app.git")

    assert claims(watch(home, home.root / "app.git")) == [leak_in("app.git")]


def test_a_detached_head_and_a_branch_that_is_not_checked_out(home, app):
    app.commit({})
    app.git("checkout", "-qb", "side")
    app.commit(LEAK)
    app.git("checkout", "-q", "--detach", "main")
    app.commit({"a.txt": "TODO: here\n"})

    assert claims(watch(home, app.path)) == [leak_in("app"), "app: a.txt has a new TODO."]


@pytest.mark.parametrize("source", ["src", "src/*"])
def test_a_folder_of_repositories_and_worktrees_reports_each_leak_once(home, app, monkeypatch, source):
    app.commit(LEAK)
    app.git("worktree", "add", "-q", "../a-worktree")
    Repository(home.root / "src/group/tool", monkeypatch).commit(LEAK)
    home.write("src/notes/a.txt", "no repository")
    outside = Repository(home.root / "outside", monkeypatch)
    outside.commit(LEAK)
    (home.root / "src/link").symlink_to(outside.path)

    assert claims(watch(home, source)) == [leak_in("app"), leak_in("tool")]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("missing", "does not exist"),
        ("vault", "is not a git repository"),
        ("nightlanes.yaml", "is not a git repository"),
        ("src/app/docs", "Name the repository around it"),
        ("src/app/docs2", "git cannot read it"),
    ],
)
def test_a_bad_source_is_a_failure_that_costs_only_itself(home, app, source, cause):
    app.commit({**LEAK, "docs/a.txt": "a\n"})
    (app.path / "docs2/.git").mkdir(parents=True)

    result = watch(home, source, app.path)

    assert result.code == 1
    assert cause in result.json["summary"]
    assert claims(result) == [leak_in("app")]


def test_a_missing_object_is_a_failure_until_it_is_back(home, app):
    app.commit(LEAK)
    blob = app.git("rev-parse", "HEAD:a.env")
    file = app.path / ".git/objects" / blob[:2] / blob[2:]
    file.rename(home.root / "object")
    assert watch(home, app.path).code == 1

    (home.root / "object").rename(file)
    assert claims(watch(home)) == [leak_in("app")]


@given(st.binary().filter(lambda name: b"\0" not in name) | st.just(rb"a\xe9\\x5c"))
def test_any_name_can_be_printed_and_found_again(name):
    assert os.fsencode(on_disk(printable(os.fsdecode(name)).encode().decode())) == name


def test_it_runs_alone_with_no_config(app, temporary_home):
    app.commit(LEAK)

    done = subprocess.run(
        [sys.executable, "-m", "lanes.codebase_sentinel", app.path],
        capture_output=True,
        text=True,
        cwd=temporary_home,
    )

    assert done.returncode == 0
    assert leak_in("app") in done.stdout
