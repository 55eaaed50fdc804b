import json
import time

import pytest

from core.text import frontmatter
from vault_ingest.bookmarks import bookmarks, notes


def export(home, *rows, name="links.json", inbox="inbox", **settings):
    home.write(
        name, json.dumps([dict(zip(("title", "url", "added", "folder"), row, strict=False)) for row in rows])
    )
    home.configure(ingest={"inbox": inbox}, bookmarks={"sources": [name], **settings})


def urls(folder):
    return sorted(frontmatter.split(note.read_text()).properties["url"] for note in folder.glob("*.md"))


@pytest.mark.parametrize("inbox", ["inbox", "vault/In/box"])
def test_each_link_becomes_one_note_once(home, inbox):
    first = [("A", "https://a.example/?utm_source=x"), ("a", "https://b.example/"), ("JS", "javascript:1")]
    export(home, *first, inbox=inbox)
    assert home.run("bookmarks").json["status"] == "ok"
    assert urls(home.root / inbox) == ["https://a.example/", "https://b.example/"]
    assert "generated_by" not in (home.root / inbox / "A.md").read_text()
    (home.root / inbox / "A.md").unlink()
    export(home, *first, ("Again", "http://www.a.example?fbclid=1"), ("C", "https://c.example/"), inbox=inbox)
    home.run("bookmarks")
    assert urls(home.root / inbox) == ["https://b.example/", "https://c.example/"]
    assert home.run("bookmarks").json["summary"] == "No new links."


def test_first_look_at_a_browser_takes_recent_ones_and_an_export_takes_the_rest(home):
    rows = [("Old", "https://old.example/", 1e9), ("New", "https://new.example/", time.time())]
    export(home, *rows, name="Bookmarks")
    assert "left 1 older" in home.run("bookmarks").json["summary"]
    export(home, *rows, ("Undated", "https://later.example/"), name="Bookmarks")
    home.run("bookmarks")
    assert urls(home.root / "inbox") == ["https://later.example/", "https://new.example/"]
    export(home, *rows)
    home.run("bookmarks")
    assert "https://old.example/" in urls(home.root / "inbox")


def test_folders_limit_it_and_a_wrong_name_is_pointed_out(home):
    rows = [
        ("A", "https://a.example/", 0, "Bar/To read/Deep"),
        ("B", "https://b.example/", 0, "Bar/To ready"),
    ]
    export(home, *rows, folders="to reed")
    assert "is in to reed" in home.run("bookmarks").json["summary"]
    export(home, *rows, folders="to read")
    home.run("bookmarks")
    assert urls(home.root / "inbox") == ["https://a.example/"]


def test_a_missing_store_fails_without_costing_the_others(home):
    export(home, ("A", "https://a.example/"))
    home.configure(bookmarks={"sources": ["gone.html", "links.json"]})
    result = home.run("bookmarks")
    assert result.code == 1
    assert "gone.html: does not exist" in result.json["summary"]
    assert urls(home.root / "inbox") == ["https://a.example/"]
    assert "No new" not in home.run("bookmarks").json["summary"]


def test_a_note_in_the_vault_takes_no_name_and_no_link(home):
    home.write("vault/Notes/Plan.md", "See [[Some day#Soon|later]].")
    titles = ["plan", "Some day", "../a/b: c?"]
    export(home, *[(title, f"https://a.example/{n}") for n, title in enumerate(titles)], inbox="vault/In")
    home.run("bookmarks")
    assert {note.name for note in (home.vault / "In").iterdir()} == {
        "plan (link).md",
        "Some day (link).md",
        "a b c.md",
    }


def test_a_link_that_is_already_clipped_gets_no_second_note(home):
    home.write("inbox/Clip.md", "---\nurl: https://a.example/?utm_source=x\n---\nText")
    export(home, ("A", "https://a.example/"))
    home.run("bookmarks")
    assert [note.name for note in (home.root / "inbox").iterdir()] == ["Clip.md"]


def test_secrets_and_markup_do_not_reach_the_note(home):
    url = "https://dana:hunter2pw@a.example/?access_token=a8Kq93LmZx07Pw&q=<%x%>![a](//b)"
    export(home, ("![x](https://t.example/p) <% run() %> [[Plan]]\n---\nurl: forged", url), (url, url + "2"))
    home.run("bookmarks")
    assert len(urls(home.root / "inbox")) == 2
    for note in (home.root / "inbox").iterdir():
        text = note.name + note.read_text()
        assert not [mark for mark in ("hunter2", "a8Kq93", "<", "![", "[[", "\nurl: forged") if mark in text]


@pytest.mark.parametrize("inbox", ["inbox", "vault/In"])
def test_a_run_that_dies_after_a_write_leaves_no_duplicate(home, monkeypatch, inbox):
    export(home, ("A", "https://a.example/"), ("A", "https://b.example/"), inbox=inbox)
    put = notes.put

    def dying(*arguments):
        put(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, home.open_run() as run, pytest.raises(KeyboardInterrupt):
        patch.setattr(notes, "put", dying)
        bookmarks(run)
    assert home.run("bookmarks").code == 0
    assert urls(home.root / inbox) == ["https://a.example/", "https://b.example/"]
