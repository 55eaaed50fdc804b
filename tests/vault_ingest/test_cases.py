"""Small made-up files, each of a kind that was once misread."""

import datetime as dt
from pathlib import Path

from vault_ingest.bookmarks.stores import read_store

CASES = Path(__file__).parents[1] / "cases"


def marks(name):
    return [(mark.title, mark.url, mark.added, mark.keywords) for mark in read_store(CASES / name)]


def test_an_address_in_a_record_of_its_own():
    assert marks("bookmarks-nested-json.json") == [
        ("Sourdough basics", "https://example.com/sourdough", 1798700000, "baking"),
        ("Pruning pears", "https://example.org/pears", 1798800000, "garden"),
    ]


def test_a_table_with_a_printed_list_of_tags():
    saved = dt.datetime(2025, 3, 9, 8, 15, tzinfo=dt.UTC).timestamp()

    assert marks("bookmarks-fields-lost.csv") == [
        ("Cold frames", "https://example.com/frames", saved, "garden,diy")
    ]


def test_a_picture_that_a_plug_in_shows_is_in_use(home):
    home.write("vault/a.md", (CASES / "garden-plugin-embeds.md").read_text())
    home.write("vault/b.md", "[[a]]\n\n```leaflet\nimage: site map.png\n```\n")
    for name in ("wiring.png", "site map.png", "spare.png"):
        home.write(f"vault/{name}", name)

    (report,) = home.run("garden").reports

    assert [problem["note"] for problem in report["problems"]] == ["spare.png"]
