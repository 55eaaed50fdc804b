import pytest

from facts.names import same_people, same_person


@pytest.mark.parametrize(
    ("first", "second", "one", "all_of_them"),
    [
        ("Reyes, Dana", "dana reyes", True, True),
        ("Dana", "Dana Reyes", True, True),
        ("@dana", "Dana", True, True),
        ("Dana Reyes", "Dana Smith", False, False),
        ("Speaker 1", "Speaker 2", False, False),
        ("Marie", "Anne-Marie", False, False),
        ("Ana and Ben", "Ben Okafor", True, False),
        ("Ana, Ben and Cy", "Cy & Ben & Ana", True, True),
        ("Ana Reyes and Ben Okafor", "Ana Okafor", False, False),
        ("Reyes, Ana and Okafor, Ben", "Ben and Ana", True, True),
        (None, "Dana", False, False),
        (None, "", False, True),
    ],
)
def test_names_are_compared_by_the_people_they_mean(first, second, one, all_of_them):
    assert same_person(first, second) == same_person(second, first) == one
    assert same_people(first, second) == same_people(second, first) == all_of_them
