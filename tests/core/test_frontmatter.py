import datetime as dt

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.text.frontmatter import split

ALIAS_BOMB = "a0: &a0 {k: v}\n" + "".join(
    f"a{level}: &a{level} {{<<: [{', '.join([f'*a{level - 1}'] * 9)}]}}\n" for level in range(1, 12)
)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_properties_are_parted_from_the_body(end):
    text = end.join(["---", "date: 2027-01-04", "tags: [a]", "--- ", "Body"])

    assert split(text) == ({"date": dt.date(2027, 1, 4), "tags": ["a"]}, "Body", 5, None)


@pytest.mark.parametrize("text", ["", "Body", "---\nnever closed", "\n---\na: 1\n---\n"])
def test_a_note_without_properties_is_all_body(text):
    assert split(text) == ({}, text, 1, None)


def test_empty_properties_are_no_error():
    assert split("---\n---\nBody") == ({}, "Body", 3, None)


def test_prose_between_two_rules_stays_in_the_body():
    text = "---\nSend the budget.\n---\nMore"

    assert split(text).body == text


def test_values_are_read_as_obsidian_reads_them():
    text = "---\na: [no, 12:30, 2027-02-30, true, 7]\nb: =\nc: {{date}}\n---\n"

    assert split(text).properties == {"a": ["no", "12:30", "2027-02-30", True, 7], "b": "=", "c": ""}


def test_an_ordinary_alias_is_read():
    assert split("---\na: &x [1]\nb: *x\n---\n").properties == {"a": [1], "b": [1]}


@pytest.mark.parametrize(
    ("block", "cause"),
    [
        ("a: 1\ntitle: Re: budget\n", "line 3"),
        ("a: !!float much\n", "much"),
        ("a: !!python/object/apply:os.getcwd []\n", "not valid YAML"),
        (ALIAS_BOMB, "expand"),
        ("a: &a [*a]\n", "expand"),
        ("a: " + "[" * 40_000 + "]" * 40_000 + "\n", "nest"),
        ("a: " + "b" * 100_000 + "\n", "longer"),
    ],
    ids=lambda value: value[:12],
)
def test_bad_properties_name_the_cause_and_cost_only_themselves(block, cause):
    properties, body, _, error = split(f"---\n{block}---\nBody")

    assert (properties, body) == ({}, "Body")
    assert cause in error


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from([*"a1:-[]{}&*?|>'\"\n\r \0é", ": ", "!!int ", "!!timestamp ", "<<: ", "---\n"]))
)
def test_any_block_leaves_the_end_of_the_note_as_body(pieces):
    text = f"---\n{''.join(pieces)}\n---\nBody"

    body = split(text).body

    assert body.endswith("Body") and text.endswith(body)
