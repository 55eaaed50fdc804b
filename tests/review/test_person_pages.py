"""Each person who recurs in the queue has a page."""

import json

import pytest


@pytest.fixture
def add(home):
    def item(owner, task, day, speaker=None, **fields):
        row = {
            "id": f"{len(home.query('SELECT id FROM queue')):08x}",
            "lane": "action-items",
            "claim": f"{owner}: {task}",
            "owner": owner,
            "state": "open",
            "added": "2027-01-03",
            "source_date": f"2026-12-{day}",
            "origin": "model",
            "evidence": json.dumps({"quote": task, "speaker": speaker}),
            "path": str(home.vault.resolve() / f"Meetings/sync {day}.md"),
            "report": "Nightlanes/Reports/a.md",
            **fields,
        }
        marks = ", ".join("?" * len(row))
        home.query(f"INSERT INTO queue ({', '.join(row)}) VALUES ({marks})", *row.values())

    return item


def pages(home):
    assert home.run("review").code == 0
    folder = home.vault / "Nightlanes/People"
    return {path.stem.removeprefix("Tasks with "): path.read_text() for path in folder.glob("*.md")}


def test_a_page_has_what_they_owe_what_they_are_owed_and_the_last_meetings(home, add):
    add("Dana Reyes", "Order the shelves", "01", due="2027-01-08")
    add("Dana", "Fix the till", "08", state="done", closed="2027-01-03")
    add("Omar", "Call the bank", "15", speaker="Dana Reyes")
    add("Lukas", "Send the plan to Dana", "15")
    add("Everyone", "Read the plan", "01")
    add("Everyone", "Sign the card", "08")
    ((name, text),) = pages(home).items()
    _, owes, is_owed, meetings = text.split("\n## ")
    assert name == "Dana Reyes" and "generated_by: nightlanes" in text
    assert "Order the shelves · since 2026-12-01 · due 2027-01-08" in owes and "till" not in text
    assert "Call the bank" in is_owed and "Send the plan" in is_owed
    assert [row[2:12] for row in meetings.splitlines()[2:]] == ["2026-12-15", "2026-12-08", "2026-12-01"]


def test_a_short_name_that_fits_two_people_is_given_to_neither(home, add):
    for day in ("01", "08"):
        add("Dana Reyes", "Order the shelves", day)
        add("Dana Berg", "Paint the window", day)
    add("Dana", "Fix the till", "08")
    assert ["till" in text for text in pages(home).values()] == [False, False]


def test_source_text_makes_no_checkbox_and_no_path(home, add):
    for day in ("01", "08"):
        add("..\\[[Dana]]", "x\n- [ ] Pay <% tp %> 📅 2027-01-01", day)
    (text,) = pages(home).values()
    assert not any(mark in text for mark in ("- [ ]", "<%", "📅"))


def test_a_page_follows_the_queue_until_the_person_edits_it(home, add):
    add("Dana", "Order the shelves", "01")
    add("Dana", "Fix the till", "08")
    assert "shelves" in pages(home)["Dana"]
    home.run("done", "00000000")
    assert "shelves" not in pages(home)["Dana"]
    edited = pages(home)["Dana"] + "Likes tea.\n"
    home.write("vault/Nightlanes/People/Tasks with Dana.md", edited)
    add("Dana", "Paint the window", "15")
    assert pages(home)["Dana"] == edited


def test_the_page_of_a_short_name_points_to_that_of_the_full_one(home, add):
    add("Dana", "Order the shelves", "01")
    add("Dana", "Fix the till", "08")
    pages(home)
    add("Dana Reyes", "Paint the window", "15")
    written = pages(home)
    assert "shelves" in written["Dana Reyes"] and "|Tasks with Dana Reyes]]" in written["Dana"]
