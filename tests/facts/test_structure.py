"""What a note's outline and structure say, with no model."""

import time

import pytest

from facts.outline import continues, parents
from facts.structure import Marked, marked_lines
from lanes.runner.unread import open_source


@pytest.fixture
def note(tmp_path):
    def read(text):
        path = tmp_path / "2027-01-04 sync.md"
        path.write_text(text)
        return open_source(str(path))

    return read


@pytest.fixture
def marked(note):
    return lambda text: list(marked_lines(note(text)).values())


@pytest.mark.parametrize(
    ("row", "closed"),
    [
        *((f"- [{mark}] Order the glaze", False) for mark in " /!"),
        *((f"- [{mark}] Order the glaze", True) for mark in "xX-"),
        ("1. \\[ \\] Order the glaze", False),
        ("☐ Order the glaze", False),
        ("☑ Order the glaze", True),
    ],
)
def test_a_box_is_a_task_and_its_mark_is_its_status(marked, row, closed):
    assert marked(row) == [Marked("Order the glaze", is_task=True, closed=closed, cancelled="[-]" in row)]


@pytest.mark.parametrize("row", ["- ~~Order the glaze~~", "- [ ] ~~Order the glaze~~"])
def test_what_is_struck_out_is_closed(marked, row):
    assert [each.closed for each in marked(row)] == [True]


@pytest.mark.parametrize(
    "text",
    [
        "- Order the glaze",
        "[1] Smith wrote on glazes",
        "- [a](https://example.com) is the shop",
        "## Present\n\n- [x] Ines Falk\n- [ ] Tom Weir",
        "| Name | Role |\n|---|---|\n| Ines | Chair |",
    ],
)
def test_plain_lists_notes_links_and_attendees_are_not_marked(marked, text):
    assert marked(text) == []


@pytest.mark.parametrize(
    ("row", "owner", "deadline"),
    [
        ("Send the list ➕ 2027-01-04 📅 2027-01-15", "", "2027-01-15"),
        ("Send the list 🛫 2027-01-18 ⏳ 2027-01-19", "", ""),
        ("Send the list ⏫ 🔁 every week 🆔 abc123 ^block-1", "", ""),
        ("Send the list [due:: 2027-01-15] [owner:: [[Ines Falk]]]", "Ines Falk", "2027-01-15"),
        ("Send the list (assignee:: Tom) [created:: 2027-01-01]", "Tom", ""),
        ("@ines: Send the list", "@ines", ""),
        ("Send the list (@ines, @tom)", "@ines, @tom", ""),
        ("\\[Ines Falk\\] Send the list", "Ines Falk", ""),
    ],
)
def test_fields_and_handles_give_owner_and_deadline_and_leave_the_text(marked, row, owner, deadline):
    assert marked(f"- [ ] {row}") == [Marked("Send the list", True, False, owner, deadline)]


@pytest.mark.parametrize("row", ["Ask @tom about the list", "[Draft] Send the list"])
def test_a_mention_or_a_tag_is_no_owner(marked, row):
    assert marked(f"- [ ] {row}") == [Marked(row, is_task=True)]


def test_an_action_table_is_read_by_its_column_titles(marked):
    table = (
        "| Status | **Owner** | Task | Due | Segment |\n| --- | --- | --- | --- | --- |\n"
        "| open | Ines | Order the panes | Friday | 03:22 |\n| Done | Tom | Send the quote | - | 07:45 |\n"
    )
    assert marked(table) == [
        Marked("Order the panes", True, False, "Ines", "Friday"),
        Marked("Send the quote", True, True, "Tom", ""),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "## Actions\n\n- Priya\n  - book the venue\n  - order the badges\n",
        "## Next steps\n\n**Priya**\n\n- book the venue\n- order the badges\n",
        "## Action items\n\nPriya:\n- book the venue\n- order the badges\n",
    ],
)
def test_a_name_above_an_action_list_owns_it(marked, text):
    assert marked(text) == [
        Marked("book the venue", owner="Priya"),
        Marked("order the badges", owner="Priya"),
    ]


@pytest.mark.parametrize("title", ["### Suggested next steps", "**Action Items**", "TODO:", "## Aufgaben"])
def test_an_action_list_proposes_its_items_until_the_next_heading(marked, title):
    assert marked(f"{title}\n\n- book the venue\n\n## Weather\n\n- it rained") == [Marked("book the venue")]


def test_a_wrapped_box_is_one_task(marked):
    first, rest = "Send the new postcard prices to the supplier of the till and", "ask for a receipt"
    assert marked(f"- [ ] {first}\n  {rest}\n") == [Marked(f"{first} {rest}", is_task=True)]


def test_a_line_stands_under_its_heading_lead_in_and_outer_items(note):
    source = note("# Fair\n\nStill open:\n- stand\n  - lights\n- flyers\n\nIt was sunny.\n\n# Shop\n- till\n")
    assert parents(source) == [(), (0,), (0, 1), (0, 1, 2), (0, 1), (0,), (), (6,)]


def test_only_a_full_line_runs_on(note):
    source = note("We went through the plan for the spring fair and agreed on\nmost of it\nand left early\n")
    assert [continues(source.lines, index) for index in range(3)] == [False, True, False]


def test_a_long_box_does_not_swallow_the_next(marked):
    first = "Send the new postcard prices to the supplier of the till"
    assert marked(f"☐ {first}\n☑ Count the posters\n") == [
        Marked(first, is_task=True),
        Marked("Count the posters", is_task=True, closed=True),
    ]


SLOW_SHAPES = {
    "a long list": ("- [ ] Send the list (@ines)\n" * 10_000, 10_000),
    "one wrapped paragraph": (
        "we went through the plan for the spring fair and agreed on most\n" * 10_000,
        0,
    ),
    "deep nesting": ("".join(f"{' ' * depth}- [ ] send it\n" for depth in range(300)), 300),
    **{
        f"a long row of {part}": (f"- [ ] send {part * 30_000} it", 1)
        for part in ("[", "[[a", "[a:: [[", "@a ", " - @a.a.a", "~~a", "](a", "🔁 ")
    },
}


@pytest.mark.parametrize("shape", SLOW_SHAPES)
def test_no_shape_of_note_makes_the_patterns_crawl(marked, shape):
    text, tasks = SLOW_SHAPES[shape]
    start = time.process_time()
    assert len(marked(text)) == tasks
    assert time.process_time() - start < 5
