import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import meetings
from benchmarks.meetings import Score
from facts import scout
from facts.scout import ACTION_THRESHOLD, DECISION_THRESHOLD, TASK_THRESHOLD, rank
from facts.source import Line

PROMISE = "I'll send the signed lease to Marta by Thursday."
CHAT = [
    "Morning all, sorry about the noise here.",
    "The office move went better than we feared.",
    "Yes, the new desks are much nicer.",
    "That was my impression as well.",
]
GERMAN = [
    "Ich schicke dir das Angebot bis Freitag.",
    "Ja.",
    "Kannst du bitte auch den Raum für nächste Woche buchen?",
]
needs_data = pytest.mark.skipif(not (meetings.DATA / "ami").is_dir(), reason="needs the public meetings")


def lines(*texts):
    return [Line(number, text) for number, text in enumerate(texts, start=1)]


def turns(*texts):
    return [replace(line, speaker=("Ada", "Ben")[line.number % 2]) for line in lines(*texts)]


def score(text, target="tasks"):
    return rank(lines(*CHAT, text), target)[-1]


@pytest.mark.parametrize(
    "text",
    [
        PROMISE,
        PROMISE.replace("'", "’"),
        PROMISE.lower().rstrip("."),
        "Rosa, could you update the price list before Monday?",
        "Idris will review the fire drill plan.",
        "- [ ] Dana: send budget",
        "Action: Omar to book the room",
    ],
)
def test_a_commitment_passes_both_thresholds(text):
    assert score(text, "actions") >= ACTION_THRESHOLD
    assert score(text, "tasks") >= TASK_THRESHOLD


@pytest.mark.parametrize(
    "text",
    [
        "I won't send the signed lease to Marta by Thursday.",
        "I already sent the signed lease to Marta.",
        "Maybe we could repaint the lobby someday.",
        "I'll show you the next slide.",
        "Let's have lunch.",
        "We'll make it yellow.",
        "- [x] Dana: send budget by Friday",
        "- ~~Omar to book the room by Friday~~",
        f"{PROMISE} Actually, scratch that.",
    ],
)
def test_what_only_sounds_like_a_task_scores_low(text):
    assert score(text, "tasks") < 0.5
    assert score(text, "actions") < ACTION_THRESHOLD


def test_a_promise_that_names_no_work_is_tentative():
    assert score("I'll do that.") < TASK_THRESHOLD


def test_a_request_is_dropped_when_refused_but_not_when_put_off():
    request = "Could you write the release notes by Friday?"
    assert rank(turns(request, "Sorry, I can't, I'm away all week."), "tasks")[0] < 0.5
    assert rank(turns(request, "I can't today, but I'll do it tomorrow."), "tasks")[0] >= TASK_THRESHOLD


def test_a_heading_says_what_its_list_is():
    item = "- Rosa: rota for the spring fair"
    scores = rank(
        lines("## Action items", item, "## Updates from the team", item, "**Done:**", item), "tasks"
    )
    assert scores[1] >= TASK_THRESHOLD > scores[3]
    assert scores[5] < 0.5


def test_a_tick_counts_when_a_reader_put_it_in_the_label():
    line = Line(1, "send the budget by Friday", speaker="Dana", label="- [ ] Dana: ")
    assert rank([line], "tasks")[0] >= TASK_THRESHOLD
    assert rank([replace(line, label="- [x] Dana: ")], "tasks")[0] < 0.5


def test_a_long_turn_scores_as_its_best_sentence():
    assert score(" ".join([*CHAT, PROMISE, *CHAT])) == score(PROMISE)
    assert score(" ".join(CHAT * 5)) == max(map(score, CHAT))


@pytest.mark.parametrize("length", [8, 2000])
@pytest.mark.parametrize("position", [0, 0.5, 1])
def test_a_clear_commitment_is_found_anywhere(length, position):
    texts = CHAT * (length // len(CHAT))
    place = int(position * length)
    texts.insert(place, PROMISE)
    for target, threshold in (("actions", ACTION_THRESHOLD), ("tasks", TASK_THRESHOLD)):
        scores = rank(turns(*texts), target)
        assert [index for index, value in enumerate(scores) if value >= threshold] == [place]


def test_decisions_are_told_from_open_questions():
    assert score("Decision: the fair moves to the town hall", "decisions") >= DECISION_THRESHOLD
    assert score("We agreed to keep the Saturday opening.", "decisions") >= DECISION_THRESHOLD
    assert score("We haven't decided whether to open on Saturdays.", "decisions") < DECISION_THRESHOLD
    assert score(PROMISE, "decisions") < DECISION_THRESHOLD


@pytest.mark.parametrize(
    "texts",
    [
        GERMAN,
        ["Je vais envoyer le budget à Marie avant vendredi.", "Merci, c'est parfait pour nous."],
        ["Mañana te mando el informe.", "Vale, y yo llamo al cliente por la tarde."],
        ["Я отправлю отчёт в пятницу.", "Хорошо, спасибо."],
        ["金曜日までに予算を送ります。", "ありがとうございます。"],
        ["- Anna: Angebot schicken"],
    ],
)
def test_another_language_is_not_ranked(texts):
    assert rank(lines(*texts), "actions") is None


def test_a_stretch_in_another_language_is_not_hidden():
    scores = rank(lines(*CHAT, *GERMAN, *CHAT), "actions")
    assert [value >= ACTION_THRESHOLD for value in scores] == [False] * 4 + [True] * 3 + [False] * 4


@pytest.mark.parametrize(
    "text",
    [
        "No no no no no.",
        "nginx kubectl systemd",
        "Zoë Müller, José de la Cruz",
        "https://example.org/de/la/un",
    ],
)
def test_names_jargon_links_and_stutters_are_not_another_language(text):
    assert score(text, "actions") < ACTION_THRESHOLD


PIECES = st.sampled_from(["I'll", "going", "to", "- [x]", "Dana:", "don't", "'", ".", "um", "th-", "## Done"])


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.lists(PIECES | st.text(min_size=1), min_size=1).map(" ".join), max_size=4))
def test_any_text_gets_one_score_a_line(texts):
    scores = rank(lines(*CHAT, *texts), "tasks")
    assert len(scores) == len(CHAT) + len(texts)
    assert all(0 <= value <= 1 for value in scores)


def test_no_lines_give_no_scores():
    assert rank([], "actions") == []


def test_a_gold_item_is_hit_once_and_only_from_near_by():
    gold = [(10,), (30, 31)]
    assert meetings.score([(12, 12), (10, 10), (34, 34)], gold) == Score(hits=1, kept=3, gold=2)
    assert meetings.score([(24, 28)], gold).hits == 1
    assert meetings.score([(24, 29)], gold).hits == 0
    assert meetings.score([(10, 11)], [(10,), (11,)]).hits == 1
    assert meetings.score([(1, 1)], []) == Score()


@needs_data
def test_held_out_meetings_are_unlabelled_and_ranked_well():
    labelled = json.loads((scout.WEIGHTS.parents[1] / "training/labels/meetings.json").read_text())
    totals = {"ami": Score(), "icsi": Score()}
    for meeting in meetings.load("ami") + meetings.load("icsi"):
        if meeting.test:
            assert meeting.name not in labelled
            ranked = zip(meeting.lines, rank(meeting.lines, "actions"), strict=True)
            spans = [(line.number, line.number) for line, value in ranked if value >= ACTION_THRESHOLD]
            totals[meeting.corpus] += meetings.score(spans, meeting.actions)
    assert totals["ami"].recall >= 0.4
    assert totals["ami"].precision >= 0.25
    assert totals["icsi"].precision >= 0.6
