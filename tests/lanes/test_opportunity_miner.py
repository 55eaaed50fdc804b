import random
import string

import pytest

from lanes.opportunity_miner.mentions import Mention
from lanes.opportunity_miner.themes import ALIKE, COMPARED, Themes, likeness, vectors_of
from tests.support.models import use_pair
from tests.support.stating import use_small_worker

LANE = "opportunity-miner"
LANES = {LANE: {"sources": ["Meetings"]}}
CHORE = "Priya: I still copy the shop orders into the stock sheet by hand.\n"
CHORE_AGAIN = "Mei: Copying shop orders into the stock sheet is so tedious.\n"
COVER = [
    "Mei: Customers keep complaining that the port cover falls off.\n",
    "Ines: The port cover fell off again on a display light.\n",
    "Lukas: It is annoying how the port cover falls off.\n",
    "Dana: Two shops complained that the port cover falls off.\n",
]
FALLS_OFF = "The port cover falls off."
CLAIMS = {
    "port cover": FALLS_OFF,
    "still copy": "Shop orders are copied into the stock sheet by hand.",
    "so tedious": "Copying shop orders into the stock sheet is tedious.",
    "coffee": "The coffee machine is broken.",
}


@pytest.fixture
def mine(home, server, monkeypatch):
    """Add files and run the lane and the review; return the report, if there is one."""

    def run(files=None, *, claims=CLAIMS, grade="capable", says=lambda prompt: "yes", review=True):
        use_pair(home, server, monkeypatch, claims, says, lanes=LANES)
        home.settings["models"]["big"]["grade"] = grade
        home.configure()
        for name, text in (files or {}).items():
            opening = f"Omar: This is the meeting that we file under {name[:10]}.\nAnn: Yes.\nOmar: Go on.\n"
            home.write(f"Meetings/{name}", opening * name.endswith(".txt") + text)
        result = home.run("lane", LANE)
        assert result.code == 0, result.out
        reviewed = home.run("review").reports if review else []
        return next(iter(reviewed or result.reports), None)

    return run


def fact(report, name):
    return [each["text"] for each in report["facts"] if each["name"] == name]


def test_what_recurs_is_quoted_from_each_source_and_ranked_by_count(mine, home):
    report = mine(
        {
            "2027-01-04 a.txt": CHORE + COVER[0] + "Dana: The coffee machine is broken.\n",
            "2027-01-05 b.txt": COVER[1] + CHORE_AGAIN,
            "2027-01-12 c.txt": COVER[2],
        }
    )

    cover, chore = report["findings"]
    assert cover["detail"] == "3 sources, 3 people, 2 weeks, last on 2027-01-12"
    assert len({evidence["source"] for evidence in cover["evidence"]}) == 3
    assert chore["claim"] == CLAIMS["so tedious"]
    assert chore["detail"] == "2 sources, 2 people, last on 2027-01-05"
    assert (report["status"], report["canary_set"]) == ("PASS", "opportunities")
    assert fact(report, "Mentions") == ["6 new, 6 in all"]


def mail(sender, day, body):
    return (
        f"From: {sender} <{sender}@example.com>\nDate: {day} Jan 2027 09:00 +0000\nSubject: Light\n\n{body}\n"
    )


COMPLAINT = "Several customers complained that the port cover falls off."
NOTE = f"We met the three shops in the old town.\n{COMPLAINT}\nAll of them will order more in spring.\n"


@pytest.mark.parametrize(
    "files",
    [
        {"a.txt": COVER[0] + COVER[1]},
        {"a.md": NOTE, "Copy of a.md": NOTE},
        {"2027-01-04 a.md": NOTE, "2027-01-11 a.md": NOTE},
        {"2027-01-04 a.md": NOTE, "2027-01-11 a.md": f"{NOTE}One more line was added later.\n"},
        {"1.eml": mail("ines", 4, COMPLAINT), "2.eml": mail("omar", 5, f"Thanks.\n\n> {COMPLAINT}")},
        {"1.eml": mail("ines", 4, COMPLAINT), "2027-01-06 note.md": f"From the mail:\n\n> {COMPLAINT}\n"},
        {"1.eml": mail("ines", 4, COMPLAINT), "2027-01-06 note.md": f"Ines wrote this.\n\n{COMPLAINT}\n"},
    ],
)
def test_a_copy_or_a_quotation_is_no_second_source(mine, files):
    assert mine(files)["findings"] == []


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (f"> {COMPLAINT}", "Quotations: 1"),
        (COMPLAINT, "Copies of a known mention: 1"),
        ("It is sunny in Porto.", "Claims that share no word with their lines: 1"),
    ],
)
def test_a_mention_that_is_not_counted_is_in_the_fact_sheet(mine, text, why):
    report = mine(
        {"2027-01-05 a.md": NOTE, "2027-01-04 b.md": f"From the call:\n\n{text}\n"},
        claims=CLAIMS | {"sunny": FALLS_OFF},
    )

    assert report["findings"] == []
    assert (fact(report, "Mentions"), fact(report, "Not counted")) == (["1 new, 1 in all"], [why])


@pytest.mark.parametrize(
    ("one", "other", "alike"),
    [
        ("The search fails on mobile.", "Mobile search is failing.", True),
        ("Der Drucker im Lager klemmt.", "Der Drucker klemmt ständig.", True),
        ("The build is slow.", "The printer is slow.", False),
        ("The port cover falls off.", "The port cover is ugly.", False),
        ("It is.", "It is.", False),
    ],
)
def test_mentions_are_alike_by_their_weighted_words(one, other, alike):
    assert (likeness(*vectors_of([one, other])) >= ALIKE) == alike


@pytest.mark.parametrize("grade", ["capable", "small"])
def test_two_messages_of_one_mailbox_are_two_sources(mine, grade):
    messages = [mail("ines", 4, COMPLAINT), mail("karl", 6, "The port cover keeps falling off.")]

    report = mine(
        {"support.mbox": "".join(f"From x Mon Jan  4 09:00:00 2027\n{each}\n" for each in messages)},
        grade=grade,
    )

    assert [finding["verdict"] for finding in report["findings"]] == ["KEEP"]


def test_a_theme_is_found_across_runs_told_once_and_told_again_when_doubled(mine):
    weeks = [mine({f"2027-01-{4 + 7 * week:02} a.txt": line}) for week, line in enumerate(COVER)]

    assert [[finding["group"] for finding in report["findings"]] for report in weeks] == [
        [],
        ["New"],
        [],
        ["Grown since last reported"],
    ]
    assert "Now 3 sources" in fact(weeks[2], "Known, and raised again")[0]
    assert weeks[3]["findings"][0]["detail"].endswith("up from 2 sources")


def test_a_rejected_theme_is_tried_again_only_with_more_evidence(mine):
    rejected = mine({"a.txt": COVER[0], "b.txt": COVER[1]}, says=lambda prompt: "no")

    assert rejected["status"] == "FAIL"
    assert mine({"c.txt": CHORE})["findings"] == []
    assert [finding["group"] for finding in mine({"d.txt": COVER[2]})["findings"]] == ["New"]


@pytest.mark.parametrize("added", ["", "Omar: A line that was added later.\n"])
def test_a_mention_follows_its_file(mine, home, added):
    mine({"2027-01-04 a.txt": COVER[0]})
    old = home.root / "Meetings/2027-01-04 a.txt"
    home.write("Meetings/Archive/2027-01-04 renamed.txt", old.read_text() + added)
    old.unlink()

    report = mine({"2027-01-11 b.txt": COVER[1]})

    assert report["status"] == "PASS"
    assert any(source["path"].endswith("renamed.txt") for source in report["sources"])


def test_deleted_words_no_longer_count(mine):
    mine({"2027-01-04 a.txt": COVER[0]})

    assert mine({"2027-01-04 a.txt": CHORE, "2027-01-11 b.txt": COVER[1]})["findings"] == []


def test_a_theme_whose_file_was_away_during_the_review_is_not_lost(mine, home):
    mine({"a.txt": COVER[0], "b.txt": COVER[1]}, review=False)
    away = (home.root / "Meetings/a.txt").rename(home.root / "a.txt")
    (dropped,) = home.run("review").reports[0]["findings"]
    assert (dropped["verdict"], dropped["drop_cause"]) == ("DROP", "source_gone")
    away.rename(home.root / "Meetings/c.txt")
    (home.root / "Meetings/d.txt").write_text("Omar: There is nothing more to add today.\n")

    assert mine()["status"] == "PASS"


def test_mentions_of_a_killed_run_are_reported_by_the_next(mine, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("lanes.opportunity_miner.report_themes", lambda job: None)
        mine({"a.txt": COVER[0], "b.txt": COVER[1]})

    assert mine()["status"] == "PASS"


def test_the_reviewer_sees_every_source_of_a_theme(mine, server):
    report = mine(
        {
            "a.txt": "Mei: The bracket wobbles on cobbles.\n",
            "b.txt": "Ines: Mine shakes loose on its bracket.\n",
        },
        claims={"wobbles": "The bracket wobbles.", "shakes": "The bracket wobbles loose."},
    )

    (finding,) = report["findings"]
    assert (finding["verdict"], len(finding["evidence"])) == ("KEEP", 2)
    assert any("wobbles on cobbles" in asked and "shakes loose" in asked for asked in server.asked("judge"))


def test_a_small_workers_mentions_meet_and_the_line_with_their_subject_is_cited(home, server, monkeypatch):
    said = {"drops off": {"kind": "pain", "claim": "The port cover drops off."}}
    use_small_worker(home, server, monkeypatch, said, lanes=LANES)
    for day, name in ((4, "Mei"), (5, "Ines")):
        talk = (
            f"Omar: How is the port cover?\n{name}: It drops off, {day} times now.\nOmar: Oh.\n{name}: Yes.\n"
        )
        home.write(f"Meetings/2027-01-0{day} a.txt", talk)

    home.run("lane", LANE)

    (finding,) = home.run("review").reports[0]["findings"]
    assert (finding["verdict"], finding["tentative"]) == ("KEEP", False)
    assert [evidence["quote"] for evidence in finding["evidence"]] == [
        "It drops off, 5 times now.",
        "It drops off, 4 times now.",
        "How is the port cover?",
    ]


def test_a_night_with_nothing_new_asks_no_model(mine, server):
    mine({"a.txt": COVER[0], "b.txt": COVER[1]})
    server.prompts.clear()

    assert mine() is None
    assert server.prompts == []


def test_each_mention_is_compared_with_a_bounded_number_of_others(monkeypatch):
    rng = random.Random(1)
    vocabulary = ["".join(rng.choices(string.ascii_lowercase, k=7)) for _ in range(60)]
    blank = dict.fromkeys(("quote", "path", "sha256", "part", "date", "speaker", "words", "made_by"), "")
    mentions = [
        Mention(
            "pain",
            " ".join(rng.sample(vocabulary, 5)),
            **blank,
            before=None,
            after=None,
            tentative=False,
            id=n,
        )
        for n in range(1, 1001)
    ]
    compared, compare = [], Themes.likeness
    monkeypatch.setattr(Themes, "likeness", lambda *pair: compared.append(1) or compare(*pair))

    themes = Themes(mentions)

    assert sum(map(len, themes.members.values())) == 1000
    assert len(compared) <= 1000 * (COMPARED + 1)
