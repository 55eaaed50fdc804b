import shutil
import subprocess

import pytest

from autocommit import step
from autocommit.repository import git_facts
from tests.support.home import Home, git
from tests.support.models import use_pair

REPORT = "Nightlanes/Reports/2027-01-04 garden.md"
NOTE = "Nightlanes/Sources/Slow bread.md"


@pytest.fixture
def repository(home, monkeypatch):
    monkeypatch.setattr(step, "LOCK_WAIT", 0)
    home.run("autocommit")  # Writes the empty queue note.
    home.write("vault/Mine.md", "one\n")
    home.write("vault/Other.md", "one\n")
    start(home.vault)
    return home.vault


def start(folder):
    git(folder, "init")
    git(folder, "add", ".")
    git(folder, "commit", "-m", "First")


def generate(home, *paths, text="Generated.\n"):
    with home.open_run() as run:
        for path in paths:
            run.vault.write(home.vault / path, text)


def committed(folder):
    paths = git(folder, "show", "--name-only", "--format=", "-z").strip("\0").split("\0")
    return sorted(path for path in paths if not path.endswith("Queue.md"))


def persons_work(folder):
    return git(folder, "diff", "--cached"), git(folder, "diff")


def stop_in(folder, *command):
    """Run a git command into a conflict between two branches."""
    for switch, text in ((["-c", "side"], "side\n"), (["main"], "main\n")):
        git(folder, "switch", *switch)
        (folder / "Mine.md").write_text(text)
        git(folder, "commit", "-am", text)
    with pytest.raises(subprocess.CalledProcessError):
        git(folder, *command)


def test_it_commits_its_own_files_and_leaves_the_persons_work(home, repository):
    home.write("vault/Mine.md", "staged\n")
    home.write("vault/New.md", "staged\n")
    git(repository, "add", "Mine.md", "New.md")
    home.write("vault/Mine.md", "staged, then changed\n")
    (repository / "Other.md").unlink()
    home.write("vault/Nightlanes/Sources/My own.md", "untracked\n")
    generate(home, REPORT, NOTE)
    before = persons_work(repository)
    assert home.run("autocommit").code == 0
    assert committed(repository) == [REPORT, NOTE]
    assert persons_work(repository) == before
    assert git(repository, "ls-files", "--others") == "Nightlanes/Sources/My own.md"
    message = git(repository, "log", "-1", "--format=%an %cn|%s|%(trailers:key=Generated-by)")
    assert message == "nightlanes nightlanes|Add 1 note and garden report|Generated-by: nightlanes"
    assert home.run("autocommit").json["summary"] == "Nothing to commit."
    assert git(repository, "rev-list", "--count", "HEAD") == "2"


def test_a_generated_file_that_was_edited_or_deleted_is_the_persons(home, repository):
    generate(home, REPORT, NOTE)
    home.run("autocommit")
    generate(home, "Nightlanes/a.md", "Nightlanes/b.md")
    home.write("vault/Nightlanes/a.md", "Edited before any commit.")
    home.write(f"vault/{NOTE}", "Edited after one.")
    (repository / REPORT).unlink()
    assert "2 files edited since" in home.run("autocommit").json["summary"]
    assert committed(repository) == ["Nightlanes/b.md"]


def test_a_staged_version_of_a_generated_file_is_not_lost(home, repository):
    home.write(f"vault/{NOTE}", "Only the index has this.")
    git(repository, "add", NOTE)
    (repository / NOTE).unlink()
    generate(home, NOTE)
    assert "1 file with staged changes" in home.run("autocommit").json["summary"]
    assert git(repository, "show", f":{NOTE}") == "Only the index has this."


@pytest.mark.parametrize("name", ["*.md", "-rf.md", ":(top)x.md", 'Café "é".md', "a\nb.md"])
def test_a_name_is_only_a_name(home, repository, name):
    home.write("vault/Mine.md", "two\n")
    generate(home, name)
    assert home.run("autocommit").code == 0
    assert committed(repository) == [name]


def test_ignored_files_stay_ignored(home, repository):
    home.write("vault/.gitignore", "Reports/\n")
    generate(home, REPORT, NOTE)
    assert "1 file ignored by git" in home.run("autocommit").json["summary"]
    assert committed(repository) == [NOTE]


def test_included_folders_are_committed_whole_and_a_wrong_one_is_named(home, repository):
    home.write("vault/Agents/old.md", "old")
    home.write("vault/Agents too/x.md", "not listed")
    home.configure(autocommit={"include": ["Agents/", "Agnets"]})
    home.run("autocommit")
    (repository / "Agents/old.md").unlink()
    home.write("vault/Agents/deep/new.json", "{}")
    assert "`Agnets`" in home.run("autocommit").json["summary"]
    assert committed(repository) == ["Agents/deep/new.json", "Agents/old.md"]
    shutil.rmtree(repository / "Agents")
    assert home.run("autocommit").json["summary"].startswith("Nothing to commit")


def test_no_hook_no_signing_and_no_push(home, repository, monkeypatch):
    ran = home.root / "ran"
    script = f"#!/bin/sh\ntouch '{ran}'\nexit 1\n"
    hooks = ("pre-commit", "commit-msg", "post-commit", "post-index-change", "reference-transaction")
    git(home.root, "init", "--bare", "remote.git")
    git(repository, "remote", "add", "origin", str(home.root / "remote.git"))
    for name in hooks:
        home.write(f"vault/.git/hooks/{name}", script).chmod(0o755)
    git(repository, "config", "commit.gpgsign", "true")
    git(repository, "config", "gpg.program", str(repository / ".git/hooks/pre-commit"))
    monkeypatch.setenv("GIT_AUTHOR_NAME", "Person")
    generate(home, NOTE)
    assert home.run("autocommit").code == 0
    assert not ran.exists()
    assert git(repository, "log", "-1", "--format=%an") == "nightlanes"
    assert git(home.root / "remote.git", "for-each-ref") == ""


@pytest.mark.parametrize("command", ["merge", "rebase", "cherry-pick"])
def test_it_waits_for_unfinished_work_and_then_catches_up(home, repository, command):
    stop_in(repository, command, "side")
    generate(home, NOTE)
    head, before = git(repository, "rev-parse", "HEAD"), persons_work(repository)
    result = home.run("autocommit")
    assert (result.code, f"a {command} is under way" in result.json["summary"]) == (75, True)
    assert (git(repository, "rev-parse", "HEAD"), persons_work(repository)) == (head, before)
    git(repository, command, "--abort")
    generate(home, REPORT)
    assert home.run("autocommit").code == 0
    assert committed(repository) == [REPORT, NOTE]


def test_a_conflict_from_a_stash_is_left_as_it_is(home, repository):
    home.write("vault/Mine.md", "stashed\n")
    git(repository, "stash")
    stop_in(repository, "stash", "pop")
    generate(home, NOTE)
    before = git(repository, "ls-files", "--unmerged")
    assert home.run("autocommit").code == 0
    assert (committed(repository), git(repository, "ls-files", "--unmerged")) == ([NOTE], before)


def test_a_detached_head_waits_and_the_brief_says_why(home, repository):
    git(repository, "switch", "--detach")
    generate(home, NOTE)
    assert home.run("autocommit").code == 75
    facts = home.run("brief").reports[0]["facts"]
    assert any("HEAD is detached" in fact["text"] and fact["level"] != "OK" for fact in facts)


@pytest.mark.parametrize("name", ["index.lock", "HEAD.lock", "refs/heads/main.lock"])
def test_a_lock_is_waited_for_and_never_removed(home, repository, name):
    lock = home.write(f"vault/.git/{name}", "")
    generate(home, NOTE)
    result = home.run("autocommit")
    assert (result.code, name in result.json["summary"], lock.exists()) == (75, True, True)
    assert git(repository, "ls-files", NOTE) == ""
    lock.unlink()
    assert (home.run("autocommit").code, committed(repository)) == (0, [NOTE])


def test_the_callers_git_variables_do_not_redirect_the_commit(home, repository, monkeypatch):
    git(home.root, "init", "other")
    generate(home, NOTE)
    with monkeypatch.context() as patch:
        patch.setenv("GIT_DIR", str(home.root / "other/.git"))
        patch.setenv("GIT_INDEX_FILE", str(home.root / "other/.git/index"))
        assert home.run("autocommit").code == 0
    assert committed(repository) == [NOTE]
    assert git(home.root / "other", "ls-files") == ""


def test_a_git_that_hangs_is_stopped_and_leaves_no_lock(home, repository, monkeypatch):
    monkeypatch.setattr("autocommit.vault_git.SECONDS", 1)
    home.write("vault/.git/info/attributes", "Nightlanes/** filter=slow\n")
    git(repository, "config", "filter.slow.clean", "sleep 30")
    generate(home, NOTE)
    result = home.run("autocommit")
    assert (result.code, "did not finish" in result.json["summary"]) == (1, True)
    assert list((repository / ".git").glob("*.lock")) == []


def test_a_run_killed_between_add_and_commit_is_finished(home, repository):
    generate(home, NOTE)
    git(repository, "add", "--intent-to-add", NOTE)
    assert (home.run("autocommit").code, committed(repository)) == (0, [NOTE])


def test_a_flood_of_files_takes_several_runs(home, repository, monkeypatch):
    monkeypatch.setattr(step, "MOST_FILES", 1)
    generate(home, REPORT, NOTE)
    assert (home.run("autocommit").code, committed(repository)) == (75, [REPORT])
    assert (home.run("autocommit").code, committed(repository)) == (0, [NOTE])


def test_a_vault_inside_a_larger_repository(home):
    home.write("code.py", "one")
    start(home.root)
    home.write("code.py", "two")
    generate(home, NOTE)
    assert (home.run("autocommit").code, committed(home.root)) == (0, [f"vault/{NOTE}"])


def test_a_repository_with_no_commits(home):
    git(home.vault, "init")
    git(home.vault, "add", ".")
    generate(home, NOTE)
    assert (home.run("autocommit").code, committed(home.vault)) == (0, [NOTE])
    assert git(home.vault, "diff", "--cached", "--name-only") == ".obsidian/app.json"


def test_a_linked_worktree_behind_a_symlink(home, repository):
    git(repository, "worktree", "add", "-b", "notes", str(home.root / "tree"))
    repository.rename(home.root / "main")
    git(home.root / "main", "worktree", "repair")
    home.vault.symlink_to("tree")
    generate(home, NOTE)
    assert (home.run("autocommit").code, committed(home.root / "tree")) == (0, [NOTE])


def test_a_vault_without_git_is_no_failure(home):
    generate(home, NOTE)
    result = home.run("autocommit")
    assert (result.code, "not under git" in result.json["summary"]) == (0, True)
    assert not (home.vault / ".git").exists()


def test_a_repository_of_dotfiles_does_not_get_the_vault(temporary_home):
    home = Home(temporary_home)
    git(temporary_home, "init")
    generate(home, NOTE)
    assert "not under git" in home.run("autocommit").json["summary"]


def test_a_damaged_repository_fails_with_the_cause(home, repository):
    home.write("vault/.git/index", "junk")
    generate(home, NOTE)
    result = home.run("autocommit")
    assert (result.code, "index" in result.json["summary"]) == (1, True)


def test_a_damaged_repository_does_not_send_the_notes_to_the_one_above(home, repository):
    git(home.root, "init")
    (repository / ".git/HEAD").unlink()
    generate(home, NOTE)
    assert home.run("autocommit").code == 1
    assert git(home.root, "for-each-ref") == ""


def test_the_doctor_says_when_a_plug_in_would_push_the_commits(home, repository):
    home.write("vault/.obsidian/plugins/obsidian-git/data.json", '{"autoSaveInterval": 10}')
    assert [fact.name for fact in git_facts(repository)] == ["vault git"]
    git(repository, "remote", "add", "origin", str(home.root / "remote.git"))
    assert [fact.name for fact in git_facts(repository)] == ["vault git", "obsidian-git"]


def test_the_queue_note_is_committed_with_its_ticks(home, repository, server, monkeypatch):
    home.write("meetings/sync.txt", "Dana: I'll send the budget to Omar by Friday.\nOmar: Thanks.\n")
    claims = {"send the budget": "Dana will send the budget to Omar."}
    use_pair(home, server, monkeypatch, claims, lanes={"action-items": {"sources": ["meetings"]}})
    for command in (["lane", "action-items"], ["review"], ["autocommit"]):
        assert home.run(*command).code == 0
    (queue,) = home.vault.glob("Nightlanes/*ueue*.md")
    queue.write_text(queue.read_text().replace("- [ ]", "- [x]"))
    assert home.run("autocommit").code == 0
    assert "- [x]" in git(repository, "show", f"HEAD:Nightlanes/{queue.name}")
    assert git(repository, "status", "--porcelain") == ""


def narrate(home, server, says):
    home.configure(models={"n": server.model("n", says)}, roles={"narrator": ["n"]})
    generate(home, REPORT, NOTE)
    assert home.run("autocommit").code == 0
    return git(home.vault, "log", "-1", "--format=%s")


def test_the_model_phrases_the_subject(home, repository, server):
    said = "add garden report and a note on slow bread."
    assert narrate(home, server, {"subject": said}) == "Add garden report and a note on slow bread"


@pytest.mark.parametrize(
    "says",
    [
        "junk",
        {"subject": ""},
        {"subject": "#!"},
        lambda _: lambda handler: handler.send_json({}, 503),
    ],
)
def test_without_a_usable_subject_code_writes_it(home, repository, server, says):
    assert narrate(home, server, says) == "Add 1 note and garden report"


@pytest.mark.parametrize(
    ("said", "subject"),
    [
        ("Add report\n\nSigned-off-by: Person", "Add report"),
        ("fixup! Add report", "Fixup Add report"),
        ("Add report [skip ci] closes #12 @dana \x1b", "Add report skip ci closes 12 dana"),
        ("Add token ghp_" + "a1b2c3d4e5f6" * 3, "Add token masked"),
        ("Add" + " a report" * 20, "Add" + " a report" * 7 + " a…"),
    ],
)
def test_the_subject_is_one_short_line_of_plain_words(home, repository, server, said, subject):
    assert narrate(home, server, {"subject": said}) == subject


def test_an_edit_made_while_the_model_writes_is_not_committed(home, repository, server):
    def edits(_):
        home.write(f"vault/{NOTE}", "Mine now.")
        return {"subject": "Add garden report and a note on slow bread"}

    assert narrate(home, server, edits) == "Add garden report"
    assert committed(repository) == [REPORT]


def test_the_queue_note_is_left_alone_while_head_is_detached(home, repository):
    git(repository, "switch", "--detach")
    note = home.write("vault/Nightlanes/Queue.md", "An old copy.\n")
    home.run("autocommit")
    assert note.read_text() == "An old copy.\n"


def test_a_generated_file_left_unmerged_is_told(home, repository):
    generate(home, NOTE)
    home.run("autocommit")
    home.write(f"vault/{NOTE}", "stashed\n")
    git(repository, "stash")
    home.write(f"vault/{NOTE}", "committed\n")
    git(repository, "commit", "-am", "Edit")
    with pytest.raises(subprocess.CalledProcessError):
        git(repository, "stash", "pop")
    result = home.run("autocommit")
    assert result.code == 75
    assert "Slow bread.md has a conflict" in result.json["summary"]


def test_a_folder_that_is_a_submodule_gets_the_commit(home):
    home.run("autocommit")
    start(home.vault / "Nightlanes")
    start(home.vault)
    generate(home, NOTE)
    assert home.run("autocommit").code == 0
    assert committed(home.vault / "Nightlanes") == ["Sources/Slow bread.md"]


def test_a_commit_that_another_overtakes_waits(home, repository, monkeypatch):
    generate(home, NOTE)
    said = "fatal: cannot lock ref 'HEAD': is at 1111111 but expected 2222222"
    script = f'#!/bin/sh\ncase " $* " in *" commit "*) echo "{said}" >&2; exit 128;; esac\n'
    stand_in = home.write("bin/git", f'{script}exec {shutil.which("git")} "$@"\n')
    stand_in.chmod(0o755)
    monkeypatch.setenv("PATH", str(stand_in.parent), prepend=":")
    assert home.run("autocommit").code == 75


def test_an_included_file_with_a_secret_is_not_committed(home, repository):
    token = "ghp_" + "a1b2c3d4e5f6" * 3
    home.configure(autocommit={"include": ["Agents"]})
    for name, text in {"fine": "x", "leak": token, token: "x"}.items():
        home.write(f"vault/Agents/{name}.md", text)
    assert "2 files with a secret" in home.run("autocommit").json["summary"]
    assert committed(repository) == ["Agents/fine.md"]
