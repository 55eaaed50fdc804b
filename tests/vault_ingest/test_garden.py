import json
import random
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.vaults import generate
from facts.vault.resolve import Resolver
from tests.support.home import SHARED
from vault_ingest.garden import cache, garden
from vault_ingest.garden import scan as scanning

TARGET = """---
aliases: [Nickname]
---
# Plan: the (big) one?

A paragraph. ^first

## Steps & `code`

### Detail

> [!note]
> ## In a callout

| a |
|---|

^table

Underlined
---

## [[Sub/Deep|Deep]] dive ##

```
# Not a heading
Not a block ^fenced
```
"""


def problems(home, *kinds):
    result = home.run("garden")
    assert result.code == 0, result.out
    found = json.loads(Path(result.json["report"]).read_text())["problems"]
    return [problem for problem in found if not kinds or problem["kind"].startswith(kinds)]


def notes_with(home, kind):
    return [problem["note"] for problem in problems(home, kind)]


def broken(home, text):
    files = {"Plan.md": TARGET, "Sub/Deep.md": "x", "Cafe\u0301 v1.2.md": "x", "pics/a b.png": "x"}
    files |= {"Paper.pdf": "x", "Books.base": "views:\n  - name: Top rated\n", "100% (sure).md": "x"}
    files |= {"Board.canvas": "{}", ".trash/Gone.md": "x", "Sub/From.md": f"{text}\n\n# Here\n"}
    for name, content in files.items():
        home.write(f"vault/{name}", content)
    return problems(home, "broken")


@pytest.mark.parametrize(
    "text",
    [
        "[[Plan]] [[plan]] [[Plan.md]] [[ Plan |label]] [[/Plan]] [[../Plan]] [[./Deep]] [[sub/deep]]",
        "[[Café v1.2]] [[Café\u00a0v1.2]] [[100% (sure)]] [[Board.canvas]] [[Paper.pdf#page=3]]",
        "![[a b.png|200]] ![[pics/A B.PNG]] ![](a%20b.png) ![x](<../pics/a b.png> 'title')",
        "[x](Plan.md) [x](Plan) [x](../Plan.md#Detail) [x](Caf%C3%A9%20v1.2.md) [x](#Here) [x]()",
        "[[Plan#Plan the big one]] [[Plan#steps & code#Detail]] [[Plan#Underlined]] [[#Here]] [[Plan#]]",
        "[[Plan#In a callout]] [[Plan#Sub/Deep Deep dive]] [[Plan#^first]] [[Plan#^TABLE]]",
        "![[Books.base#Top rated]]",
        "| a |\n|---|\n| [[Plan\\|label]] ![[a b.png\\|20]] |",
        "`[[No]]` ``a ` [[No]]``\n\n```\n[[No]]\n```\n\n~~~\n[x](No.md)\n~~~\n\n    [[No]]",
        "> ```\n> [[No]]\n> ```\n\n- a\n  ```\n  [[No]]\n  ```\n\n````\n```\n[[No]]\n```\n````",
        "$[[1,2]]$\n\n$$\n[[3]]\n\n[[4]]\n$$\n\n%% [[No]] %% <!-- [[No]] --> \\[[No]]",
        "[x](https://a.example/b.md) [x](mailto:a@b.example) <a@b.example> [x](obsidian://open?file=No)",
        "[[1]](https://a.example) [[{{date}}]] [[<% tp.file.title %>]] a[^1]\n\n[^1]: Note",
        '---\nup: "[[Plan]]"\nsaid: "see [[No]] later"\n---',
    ],
)
def test_what_works_in_obsidian_is_not_reported(home, text):
    assert broken(home, text) == []


@pytest.mark.parametrize(
    ("text", "kind", "line", "target", "suggestion"),
    [
        ("é\r\n\r\n[[Plann|x]]", "link", 3, "Plann", "Plan.md"),
        ("[[Nickname]]", "link", 1, "Nickname", "Plan.md"),
        ("[[Old/Deep]]", "link", 1, "Old/Deep", "Sub/Deep.md"),
        ("[[/Deep]]", "link", 1, "/Deep", "Sub/Deep.md"),
        ("[[Paper]]", "link", 1, "Paper", "Paper.pdf"),
        ("[[Gone]]", "link", 1, "Gone", ""),
        ("[[Café v1.3]]", "link", 1, "Café v1.3", ""),
        ("[x](No%20such.md)", "link", 1, "No such.md", ""),
        ("- a\n\t- b\n\t\t- [[No]]", "link", 3, "No", ""),
        ("It was $5, [[No]] says, or $6.", "link", 1, "No", ""),
        ("```\n$$\n```\n[[No]]\n\n$$x$$", "link", 4, "No", ""),
        ('---\na: 1\nup:\n  - "[[No]]"\n---', "link", 4, "No", ""),
        ("![[a b.jpg]]", "embed", 1, "a b.jpg", "pics/a b.png"),
        ("[[Plan#Details]]", "heading", 1, "Plan#Details", "Plan#Detail"),
        ("[[Plan#Not a heading]]", "heading", 1, "Plan#Not a heading", ""),
        ("[[#There now]]", "heading", 1, "#There now", ""),
        ("![[Books.base#Unread]]", "heading", 1, "Books.base#Unread", ""),
        ("[[Plan#^second]]", "block", 1, "Plan#^second", ""),
        ("[[Plan#^frist]]", "block", 1, "Plan#^frist", "Plan#^first"),
        ("[[Plan#^fenced]]", "block", 1, "Plan#^fenced", ""),
    ],
)
def test_a_broken_link_is_found_with_its_likely_target(home, text, kind, line, target, suggestion):
    found = [(p["kind"], p["line"], p["target"], p["suggestion"]) for p in broken(home, text)]
    assert found == [(f"broken-{kind}", line, target, suggestion)]


@pytest.mark.parametrize(
    ("link", "note", "opens"),
    [
        ("Root", "A/x.md", "Root.md"),
        ("./Root", "A/x.md", "A/Root.md"),
        ("Twin", "A/x.md", "A/Long/Twin.md"),
        ("Twin", "C/x.md", "B/Twin.md"),
        ("Long/Twin", "B/x.md", "A/Long/Twin.md"),
        ("a.png", "x.md", "a.png"),
    ],
)
def test_namesakes_are_chosen_in_obsidians_order(link, note, opens):
    resolver = Resolver(["Root.md", "A/Root.md", "A/Long/Twin.md", "B/Twin.md", "a.png.md", "a.png"])
    assert resolver.resolve(link, note)[0] == opens


def test_a_name_is_ambiguous_where_a_link_could_mean_either(home):
    for name in ("A/Twin", "B/Twin", "A/Index", "B/Index"):
        home.write(f"vault/{name}.md", "x")
    home.write("vault/From.md", "[[Twin]] [[A/Index]]")
    (problem,) = problems(home, "ambiguous")
    assert (problem["note"], "B/Twin.md" in problem["detail"]) == ("A/Twin.md", True)


def test_orphans_empty_notes_and_unused_attachments(home):
    files = {"Hub.md": "[[Spoke]] <img src='html.png'>", "Spoke.md": "---\ncover: cover.jpg\n---\n"}
    files |= {"Alone.md": "[[#x]]\n# x", "Blank.md": "---\ntags:\n---\n \n", "2027-01-04.md": "A day."}
    files |= {"Templates/T.md": "", "Pinned.md": "x", "Nightlanes/R.md": "[[Alone]] [[No]]", "run.py": "x"}
    files |= {"B.canvas": json.dumps({"nodes": [{"file": "Pinned.md"}, {"text": "![[card.png]]"}]})}
    files |= dict.fromkeys(["html.png", "cover.jpg", "card.png", "spare.png"], "x")
    for name, content in files.items():
        home.write(f"vault/{name}", content)
    assert [(p["kind"], p["note"]) for p in problems(home)] == [
        ("empty", "Blank.md"),
        ("orphan", "Alone.md"),
        ("unused-attachment", "spare.png"),
    ]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("---\na: 1\ntitle: Plan: two\n---\nx", 3),
        ("---\ntags: [a]\ntags: [b]\n---\nx", 3),
        ("---\ntags: [a]\n\nx", 1),
        ("---\n- a\n- b\n---\nx", 1),
        ("---\ndue: 2027-02-30\nop: =\nup: [[Plan]]\ncreated: {{date}}\n---\nx", None),
        ("\ufeff---\r\na: 1\r\n---\r\nx", None),
        ("---\n---\nx", None),
    ],
)
def test_frontmatter_is_bad_only_if_obsidian_cannot_read_it(home, text, line):
    home.write("vault/Note.md", text)
    assert [problem["line"] for problem in problems(home, "bad")] == ([line] if line else [])


def test_sync_conflicts(home):
    copies = ["Plan (Dana's conflicted copy 2027-01-04).md", "Plan.sync-conflict-20270104-101500-ABC.md"]
    for name in ["Plan.md", "Conflict (theory).md", *copies]:
        home.write(f"vault/{name}", "x")
    markers = "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> side\n"
    home.write("vault/Merged.md", markers)
    home.write("vault/Howto.md", f"```\n{markers}```\n")
    assert notes_with(home, "sync") == ["Merged.md", *copies]


def prose(chance, words=150):
    vocabulary = [f"word{number}{ending}" for number in range(300) for ending in "aesx"]
    return [chance.choice(vocabulary) + chance.choice(["", "", "", "", ",", "."]) for _ in range(words)]


def test_near_duplicates_are_found_and_a_shared_template_is_not_one(home):
    chance = random.Random(0)
    template = " ".join(prose(chance, 60))
    for number in range(20):
        words = prose(chance)
        home.write(f"vault/N{number}.md", " ".join(words))
        for _ in range(number // 4):
            words[chance.randrange(len(words))] = "changed"
        home.write(f"vault/N{number} copy.md", " ".join(words))
        home.write(f"vault/Filled {number}.md", f"{template}\n{' '.join(prose(chance, 60))}")
    found = {(p["note"], p["target"]) for p in problems(home, "duplicate")}
    assert found == {(f"N{number} copy.md", f"N{number}.md") for number in range(20)}


def test_the_first_run_is_a_baseline_and_new_problems_come_first(home):
    home.write("vault/Old.md", "[[Old gap]] [[Hub]]")
    home.write("vault/Hub.md", "[[Old]]")
    assert [problem["new"] for problem in problems(home)] == [False]
    assert home.run("garden").json["reports"] == []
    (home.vault / "Old.md").unlink()
    home.write("vault/Moved/Old.md", "\n\n[[Old gap]] [[Zed gap]]")
    assert [(p["target"], p["new"]) for p in problems(home)] == [("Zed gap", True), ("Old gap", False)]
    assert any("1 broken link" in fact["text"] for fact in home.run("brief").reports[0]["facts"])
    home.write("vault/Zed gap.md", "x")
    assert [(p["target"], p["new"]) for p in problems(home)] == [("Old gap", False)]


def test_the_backlog_can_be_ignored_by_pattern(home):
    home.write("vault/Archive/2020/A.md", "[[One]]")
    home.write("vault/B.md", "[[2027-02-01]] [[Two]]")
    patterns = {"ignore": "archive/", "ignore_targets": ["20??-*"], "ignore_kinds": ["orphan"]}
    home.configure(garden=patterns)
    assert [problem["target"] for problem in problems(home)] == ["Two"]
    assert "4 ignored" in home.run("garden").json["summary"]


def test_only_changed_notes_are_read_and_links_into_them_are_checked_again(home, monkeypatch):
    home.write("vault/A.md", "[[B#Part]]")
    home.write("vault/B.md", "# Part")
    assert problems(home) == problems(home) == []
    read, scan = [], scanning.scan
    monkeypatch.setattr(scanning, "scan", lambda path, data: read.append(path) or scan(path, data))
    home.write("vault/B.md", "# Renamed")
    assert (notes_with(home, "broken"), read) == (["A.md"], ["B.md"])


def test_an_edited_report_is_kept_and_names_in_a_report_stay_text(home):
    home.write("vault/<% x %> `$= y`.md", "[[<iframe src=x>]] ![[![a](b)]]")
    report = Path(home.run("garden").json["report"]).with_suffix(".md")
    assert not any(mark in report.read_text() for mark in ("<", "![", "[[", " `$"))
    report.write_text("Mine.")
    home.write("vault/New.md", "[[No]]")
    assert Path(home.run("garden").json["report"]).stem != report.stem
    assert report.read_text() == "Mine."


def test_what_cannot_be_read_is_reported_and_no_link_into_it_is(home, monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 100)
    home.write("vault/Big.md", "x" * 101)
    home.write("vault/Binary.md", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
    home.write("vault/Bad.canvas", "[")
    home.write("vault/A.md", "[[Big#Part]]")
    assert {problem["kind"] for problem in problems(home)} == {"unreadable"}
    assert notes_with(home, "unreadable") == ["Bad.canvas", "Big.md", "Binary.md"]


def test_out_of_time_is_no_clean_report(home):
    home.write("vault/A.md", "x")
    with home.open_run(budget=0) as run, pytest.raises(Exception, match="1 note left to read"):
        garden(run)
    assert not (home.vault / "Nightlanes").exists()


def test_exactly_the_planted_links_are_found(home):
    shutil.rmtree(home.vault)
    planted = generate(home.vault, notes=300)
    found = sorted((p["note"], p["line"], p["target"]) for p in problems(home, "broken", "bad", "dup"))
    assert found == [(link.note, link.line, link.target) for link in planted]


@pytest.mark.skipif(not SHARED.exists(), reason="needs the public data")
def test_a_real_vault(home):
    shutil.copytree(SHARED / "vault", home.vault, dirs_exist_ok=True, copy_function=shutil.copyfile)
    home.vault.chmod(0o755)
    before = {file: file.read_bytes() for file in home.vault.rglob("*") if file.is_file()}
    assert [problem["kind"] for problem in problems(home)] == ["broken-link"] * 62 + ["orphan"]
    assert before == {file: file.read_bytes() for file in before}


PIECES = ["[[", "]]", "![", "](", ")", "#", "^", "|", "\\", "`", "```", "$$", "%%", "---\n", "\n", "\r", ": "]


@given(
    st.lists(st.sampled_from([*PIECES, "é", "a", " ", "<", '"', "{", "\0", "- ", "> "]), max_size=60),
    st.sampled_from([".md", ".base", ".canvas"]),
)
def test_any_file_can_be_scanned(pieces, suffix):
    data = "".join(pieces).encode()
    found = scanning.scan(f"a{suffix}", data)
    assert all(1 <= link.line <= len(data.splitlines()) for link in found.links)
