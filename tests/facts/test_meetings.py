import pytest

from facts.meetings import meeting_of, series_of
from facts.readers import read_source


def meeting(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    return meeting_of(read_source(tmp_path / name))


@pytest.mark.parametrize(
    "text",
    [
        "Ida Berg: I have the plan.\nPer: Good, I like it.\nIda Berg: Then we start.\nPer: Yes.\n",
        "Attendees: Ida Berg (chair) and Per\n\nThe pond leaks.\n",
        "## Present\n\n- Ida Berg, chair\n- Per\n\nThe pond leaks.\n\n- Buy clay\n",
        '---\nattendees: ["[[People/Ida Berg|Ida]]", Per]\n---\nThe pond leaks.\n',
    ],
)
def test_the_people_are_its_speakers_or_attendees(tmp_path, text):
    found = meeting(tmp_path, "2027-01-04 garden sync.md", text)
    assert (found.title, str(found.date), found.people) == ("Garden sync", "2027-01-04", ["Ida Berg", "Per"])


@pytest.mark.parametrize("name", ["2027-01-04.md", "Ideas.md"])
def test_a_diary_page_and_an_undated_note_are_no_meetings(tmp_path, name):
    assert meeting(tmp_path, name, "People like the pond.\n") is None


def test_a_series_is_its_title_without_date_or_number():
    titles = ["2027-01-04 Garden sync", "garden-sync_20270111_0930", "Garden Sync #12", "Garden sync, 4 May"]
    assert set(map(series_of, titles)) == {"garden sync"}
    assert series_of("Q1 plan") != series_of("Q2 plan")
