import datetime as dt

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from facts.dates import due_date, find_dates

MONDAY = dt.date(2027, 1, 4)


def day(written):
    return written and dt.date.fromisoformat(written if len(written) > 5 else f"2027-{written}")


@pytest.mark.parametrize(
    ("words", "likeliest"),
    [
        ("Friday", "01-08"),
        ("Monday", "01-11"),
        ("this Monday", "01-04"),
        ("next Tuesday", "01-12"),
        ("Tuesday next week", "01-12"),
        ("last Friday", "01-01"),
        ("tomorrow", "01-05"),
        ("day after tomorrow", "01-06"),
        ("tonight", "01-04"),
        ("EOD", "01-04"),
        ("EOD Thursday", "01-07"),
        ("EOW", "01-08"),
        ("end of the week", "01-08"),
        ("end of next week", "01-15"),
        ("end of the month", "01-31"),
        ("end of February", "02-28"),
        ("end of the quarter", "03-31"),
        ("end of Q2", "06-30"),
        ("mid-March", "03-15"),
        ("next week", "01-15"),
        ("in two weeks", "01-18"),
        ("in a couple of days", "01-06"),
        ("within 5 business days", "01-11"),
        ("a week from Friday", "01-15"),
        ("3 days ago", "01-01"),
        ("the 15th", "01-15"),
        ("the 2nd", "02-02"),
        ("Friday the 15th", "01-15"),
        ("Friday, 22 January", "01-22"),
        ("Jan 8", "01-08"),
        ("Jan.\xa08th, 2028", "2028-01-08"),
        ("Dec 20", "2026-12-20"),
        ("October 1", "10-01"),
        ("January twenty-first", "01-21"),
        ("second of May", "05-02"),
        ("8 January 2027", "01-08"),
        ("08-Jan-27", "01-08"),
        ("2027-01-08", "01-08"),
        ("8.1.2027", "01-08"),
        ("13/1/2027", "01-13"),
    ],
)
def test_a_date_is_found_with_its_place(words, likeliest):
    (mention,) = find_dates(f"So: {words}.", MONDAY)

    assert (mention.start, mention.end) == (4, 4 + len(words))
    assert mention.dates[0] == day(likeliest)


@pytest.mark.parametrize(
    ("words", "also"),
    [("next Friday", "01-08"), ("Friday", "01-01"), ("1/8/2027", "08-01"), ("next week", "01-12")],
)
def test_every_fair_reading_is_given(words, also):
    assert day(also) in find_dates(words, MONDAY)[0].dates[1:]


@pytest.mark.parametrize(
    "text",
    [
        "We may march on. Step 5 may fail.",
        "He sat on the sun deck for a second.",
        "Take the 2nd option, or the first.",
        "Version 1.2.3 at 10.0.0.1 is up 24/7, and 1/2 of it works.",
        "February 30, 2027 and 2027-13-01",
        "It takes two weeks, twice a month.",
        "At the end of the day it is a remote.",
        "In the last week of the project",
    ],
)
def test_ordinary_words_are_no_dates(text):
    assert find_dates(text, MONDAY) == []


@pytest.mark.parametrize(
    ("text", "due"),
    [
        ("I'll send it by Friday.", "01-08"),
        ("I'll do it tomorrow", "01-05"),
        ("I'll send the notes from Monday by 5pm on Thursday", "01-07"),
        ("As we discussed on Tuesday, I'll call them Wednesday", "01-06"),
        ("I said I'll do it Friday", "01-08"),
        ("I'll start today and finish no later than Thursday", "01-07"),
        ("I'll have it before Friday's meeting", "01-08"),
        ("I'll do it Thursday, not Friday", "01-07"),
        ("I can't do Tuesday but I'll send it Wednesday", "01-06"),
        ("It was due Tuesday; I'll send it tomorrow", "01-05"),
        ("- [ ] Send the budget 📅 2027-01-08", "01-08"),
        ("Send the budget (due: 1/15)", "01-15"),
        ("Send it by Friday 1/8/2027", "01-08"),
        ("Pay by 8 Jan 2027 or we lose the discount", "01-08"),
        ("Send it by 1/8/2027", None),
        ("I'll send the notes from Monday", None),
        ("I'll write up Friday's meeting", None),
        ("I'll fix what broke on Tuesday", None),
        ("I'll check what happened last week", None),
        ("I'll do it by Tuesday or Wednesday", None),
        ("I'll look at it after Friday", None),
        ("I'll send it", None),
    ],
)
def test_the_deadline_of_a_commitment(text, due):
    assert due_date(text, MONDAY) == day(due)


WORDS = "by next last the of end week Friday sat May 29 feb 31st 0 999 in days ago from 2/29 2027 ſ İ ٣"


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.lists(st.sampled_from(WORDS.split()), max_size=12).map(" ".join),
    st.dates(dt.date(1970, 1, 1), dt.date(2100, 1, 1)),
)
def test_mentions_never_overlap_and_hold_the_deadline(text, today):
    mentions = find_dates(text, today)

    edges = [edge for mention in mentions for edge in (mention.start, mention.end)]
    assert edges == sorted(edges)
    assert due_date(text, today) in {None, *(date for mention in mentions for date in mention.dates)}
