import json
import plistlib
import sqlite3
from contextlib import closing, suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from facts.source import UnreadableSource
from tests.support.home import SHARED
from vault_ingest.bookmarks.bookmark import clean, instant, key_of
from vault_ingest.bookmarks.browsers import find_stores
from vault_ingest.bookmarks.stores import read_store

MANIFEST = SHARED / "formats" / "manifest.json"
PUBLIC = json.loads(MANIFEST.read_text()) if MANIFEST.exists() else []
NESTED = """<!DOCTYPE NETSCAPE-Bookmark-file-1><DL><p>
<DT><H3>Work</H3><DD>About the folder
<DL><p><DT><H3>Café</H3>
<DL><p><DT><A HREF="https://a.example/?x=1&copy=2" ADD_DATE="1700000000" TAGS="a,b">R&amp;D</A><DD>Why
</DL><p></DL><p>
<DT><A HREF="https://b.example/">Top</A>
</DL>"""


@pytest.mark.parametrize(
    "export", [each for each in PUBLIC if each["file"].startswith("bookmarks")], ids=lambda each: each["file"]
)
def test_public_exports_give_their_links(export):
    marks = read_store(SHARED / "formats" / export["file"])
    assert len(marks) == export["count"]
    assert all(mark.title and (clean(mark.url) or mark.url.startswith("place:")) for mark in marks)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_html_export_keeps_folders_dates_and_notes(home, encoding):
    inner, top = read_store(home.write("b.html", NESTED.replace("\n", "\r\n").encode(encoding)))
    assert (inner.url, inner.title, inner.folders) == (
        "https://a.example/?x=1&copy=2",
        "R&D",
        ("Work", "Café"),
    )
    assert (inner.added, inner.keywords, inner.description) == (1700000000, "a,b", "Why")
    assert top.folders == ()


@pytest.mark.parametrize(
    "text",
    [
        'title,url\n"A, b",https://a.example/\n',
        "My links\r\n\r\nURL;Title\r\nhttps://a.example/;A, b\r\n",
        "\ufeff Name \tLink\rA, b\thttps://a.example/\r\t\r",
        'sep=;\n"Title";"Url"\n"A, b";"https://a.example/"',
        '[{"href": "https://a.example/", "description": "A, b", "extended": ""}]',
    ],
)
def test_tables_read_the_same_however_they_were_saved(home, text):
    assert [(m.title, m.url) for m in read_store(home.write("b.csv", text))] == [
        ("A, b", "https://a.example/")
    ]


def test_firefox_is_read_while_it_holds_its_lock(home):
    with closing(sqlite3.connect(home.root / "places.sqlite", isolation_level=None)) as db:
        db.executescript(
            """PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL;
            CREATE TABLE moz_places (id, url);
            CREATE TABLE moz_bookmarks (id, type, fk, parent, title, dateAdded, guid);
            INSERT INTO moz_places VALUES (1, 'https://a.example/'), (2, 'https://only-visited.example/');
            INSERT INTO moz_bookmarks VALUES (1, 2, NULL, 0, '', 0, 'root________'),
                (2, 2, NULL, 1, 'tags', 0, 'tags________'), (3, 2, NULL, 2, 'bread', 0, 'a'),
                (4, 1, 1, 3, NULL, 0, 'b'), (5, 2, NULL, 1, 'Later', 0, 'c'),
                (6, 1, 1, 5, 'A', 1700000000000000, 'd');"""
        )
        (mark,) = read_store(home.root / "places.sqlite")
    assert (mark.title, mark.folders, mark.keywords, mark.added) == ("A", ("Later",), "bread", 1700000000)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"roots": {"other": {"chi', "damaged"),
        ('{"weather": 3}', "no list of bookmarks"),
        ("a,b\n1,2\n", "a column named `url`"),
        ("<html><p>Hello</p></html>", "no links"),
        ("", "empty"),
        ("[" * 5000, "nested"),
        ("<DL>" * 500, "nested"),
        (b"mozLz40\0abc", "compressed"),
    ],
    ids=range(8),
)
def test_a_file_that_is_no_store_says_why(home, content, cause):
    with pytest.raises(UnreadableSource, match=cause):
        read_store(home.write("store", content))


def test_safari_reading_list_is_a_folder(home):
    leaf = {"URLString": "https://a.example/", "URIDictionary": {"title": "A"}}
    tree = {"Children": [{"Title": "com.apple.ReadingList", "Children": [leaf]}]}
    (mark,) = read_store(home.write("Bookmarks.plist", plistlib.dumps(tree)))
    assert (mark.title, mark.folders) == ("A", ("Reading List",))


@given(st.integers(0, len(NESTED)), st.text(max_size=20))
def test_damage_gives_links_or_a_clear_error(tmp_path, cut, noise):
    (tmp_path / "b").write_text(NESTED[:cut] + noise + NESTED[cut + 9 :], errors="replace")
    with suppress(UnreadableSource):
        for url in filter(None, (clean(mark.url) for mark in read_store(tmp_path / "b"))):
            assert key_of(url)
            assert not set(url) & set(" <>`\n")


@pytest.mark.parametrize(
    "url",
    [
        "http://www.Example.com:80/a/?b=2&a=1",
        "https://example.com/a?utm_source=x&a=1&fbclid=y&b=2#section",
        "https://example.com/%61?a=1&b=2&ref=news.example.org#utm_medium=rss",
        "https://dana:hunter2@example.com/a?a=1&b=2",
    ],
)
def test_spellings_of_a_link_are_one_link(url):
    assert key_of(clean(url)) == key_of("https://example.com/a?a=1&b=2")


def test_different_pages_stay_different():
    pages = ["/a", "/A", "/a?id=1", "/a?id=2", "/a?ref=main", "/a?s=x", "/#/one", "/#/two", ":8080/a"]
    assert len({key_of(clean("https://example.com" + page)) for page in pages}) == len(pages)


@pytest.mark.parametrize("url", ["javascript:go()", "place:type=6", "file:///a", "http://", "http://a:b/"])
def test_only_web_links_count(url):
    assert clean(url) is None


def test_every_clock_gives_the_same_instant():
    spellings = [1700000000, "1700000000000", 1700000000000000, "13344473600000000", "2023-11-14T22:13:20Z"]
    assert {instant(value) for value in spellings} == {1700000000}
    assert {instant(value) for value in ("0", "", "nan", "1e99", None)} == {None}


@pytest.mark.parametrize("text", ["24.12.2026", "12/24/2026", "2026/12/24", "24 Dec 2026", "46380"])
def test_a_date_that_a_spreadsheet_saved_is_read_unless_it_has_two_readings(text):
    assert instant(text) == instant("2026-12-24")
    assert instant("01/02/2026") is None


def test_profiles_are_found(temporary_home):
    names = [".config/chromium/Profile 2/AccountBookmarks", ".mozilla/firefox/x.default/places.sqlite"]
    for name in names:
        (temporary_home / name).parent.mkdir(parents=True)
        (temporary_home / name).touch()
    (temporary_home / ".mozilla/firefox/profiles.ini").write_text("[Profile0]\nPath=x.default\n")
    assert find_stores() == [temporary_home / name for name in names]
