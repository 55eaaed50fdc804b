import json
import shutil
import sys
from functools import partial

import httpx
import pytest

from benchmarks import claims, cost, extraction, follow, gate, labelled, lint, meter, scoring, tables
from benchmarks.__main__ import main
from benchmarks.settings import DATA, Broken, Settings
from benchmarks.timing import timed
from tests.support.models import pointing_at

TALK = [
    "Ida Berg: The tulip bulbs for the north bed are not ordered.",
    "Per Holm: I'll order those by Friday.",
    *(f"Ida Berg: It rained on day {day} of the month." for day in range(9)),
    "Uma Roy: I will mend the greenhouse door soon.",
]


def label(task, owner, lines, about, due=None):
    return {"task": task, "owner": [owner], "lines": lines, "about": [[about]], "must": True, "due": due}


@pytest.fixture
def data(tmp_path, monkeypatch):
    """A folder of public data with one meeting in each set. Its last label names what nobody said."""
    if not (DATA.parent / "tools/score.py").exists():
        pytest.skip("needs the scorer")
    monkeypatch.setattr("compileall.compile_dir", lambda *_, **__: None)
    (tmp_path / "tools").mkdir()
    shutil.copy(DATA.parent / "tools/score.py", tmp_path / "tools")
    tasks = [
        label("Order the tulip bulbs", "Per Holm", [2, 1], "tulip", "by Friday"),
        label("Mend the greenhouse door with Zebedee", "Uma Roy", [12], "door"),
    ]
    for name in labelled.SETS:
        folder = tmp_path / "data/tasks" / name
        (folder / "labels").mkdir(parents=True)
        (folder / "garden.txt").write_text("\n".join(TALK))
        (folder / "labels/garden.json").write_text(json.dumps({"tasks": tasks, "decisions": []}))
        entry = {"name": "garden", "file": "garden.txt", "date": "2015-05-04"}
        (folder / "manifest.json").write_text(json.dumps([entry]))
    return Settings(tmp_path / "data", "standard", True, None, None, tmp_path, tmp_path / "saved")


def test_a_replay_queues_an_old_task_with_its_date_explains_the_loss_and_recounts(data, capsys):
    options = ["--scripted-reviewer", "--data", str(data.data), "--save", str(data.save)]
    assert main(["replay", *options]) == 0
    measured = capsys.readouterr().out

    queued, lost, *_ = json.loads((data.save / "replay.json").read_text())["rows"]
    assert (queued["loss"], queued["date"]) == ("", "2015-05-08")
    assert lost["loss"] and lost["reason"] in measured
    assert "| Spoken | 0.50 (1/2;" in measured
    assert main(["--recount", str(data.save)]) == 0
    assert capsys.readouterr().out == measured


def test_a_swap_changes_the_owner_or_the_task_and_keeps_the_quotes(data):
    (document,) = labelled.sets(data)["spoken"]

    own, owner, task, *_ = (finding for _, finding in gate.findings_of(document, document.path, 0))

    assert own["claim"] == "Per Holm: Order the tulip bulbs"
    assert [each["quote"] for each in own["evidence"]] == [row.partition(": ")[2] for row in TALK[1::-1]]
    assert owner["owner"] in ("Ida Berg", "Uma Roy") and owner["claim"].endswith("tulip bulbs")
    assert task["claim"].startswith("Per Holm: Mend")
    assert own["evidence"] == owner["evidence"] == task["evidence"]


def test_a_peers_items_are_scored_like_queued_ones_and_an_invented_quote_is_wrong(data):
    items = [
        {"task": task, "owner": owner, "lines": extraction.place_of(quote, "\n".join(TALK))}
        for task, owner, quote in [
            ("Order tulips", "Per Holm", "I will order those by friday"),
            ("Mend the door", "Uma Roy", "Somebody ought to fix that thing"),
        ]
    ]

    row = scoring.score(data, [extraction.as_report({"garden": items})], labelled.sets(data)["spoken"])

    assert [item["outcome"] for item in row["items"]] == ["right", "no task"]
    assert scoring.cells(row)[2] == "0.50"


def test_wilson_interval_matches_the_textbook():
    assert tables.wilson(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert tables.share(0, 20) == "0.00 (0/20; 0.00–0.16)"


def test_claims_of_one_document_are_resampled_together():
    def mean(values):
        return sum(values) / len(values)

    assert tables.resampled([[1] * 50, [0] * 50], mean) == "0.50 (0.00–1.00)"
    assert tables.resampled([[1], [0]] * 50, mean).startswith("0.50 (0.4")


def test_each_origin_and_each_label_weighs_the_same():
    rows = [{"origin": "wice", "supported": True, "kept": True}] * 9
    rows += [{"origin": "wice", "supported": False, "kept": True}]
    rows += [{"origin": "begin", "supported": truth, "kept": truth} for truth in (True, False)]

    assert claims.mean_accuracy(rows, lambda row: row["kept"]) == 0.75


def test_characters_become_lines():
    assert extraction.lines_of("ab\ncd\nef", 3, 6) == [2, 2]
    assert extraction.lines_of("ab\ncd\nef", 0, 7) == [1, 3]


def test_parallel_requests_are_not_counted_twice():
    assert meter.covered([(5, 6), (0, 3), (1, 2), (2, 4)]) == 5
    assert cost.own_share({"seconds": 10, "server_seconds": 5, "judge_seconds": 4}) == pytest.approx(0.1)


def test_the_meter_counts_both_protocols_alike():
    replies = {
        "/api/chat": {"prompt_eval_count": 100, "eval_count": 7, "done_reason": "length"},
        "/v1/chat/completions": {
            "choices": [{"finish_reason": "stop"}],
            "usage": {"prompt_tokens": 20, "completion_tokens": 3},
        },
        "/v1/models": {"data": []},
    }
    with meter.serving(lambda method, path, body: httpx.Response(200, json=replies[path])) as counting:
        for path, reply in replies.items():
            assert httpx.post(counting.url + path, json={}, trust_env=False).json() == reply

    counted = {"requests": 2, "cut_off": 1, "prompt_tokens": 120, "output_tokens": 10}
    assert counted.items() <= counting.figures().items()


def test_a_turn_is_refused_where_ollama_would_give_the_peers_less_context(tmp_path):
    loaded = {"models": [{"name": "m:latest", "context_length": 4096}]}
    with meter.serving(
        lambda _, path, __: httpx.Response(200, json=loaded if "ps" in path else {})
    ) as server:
        settings = Settings(tmp_path, "smoke", False, server.url, "m", tmp_path)
        with pytest.raises(Broken, match="OLLAMA_CONTEXT_LENGTH"), meter.metered(settings):
            pass


def test_a_failed_command_is_no_measurement_and_memory_is_the_commands_own(tmp_path):
    with pytest.raises(Broken, match="ended with 1: no luck"):
        timed([sys.executable, "-c", "raise SystemExit('no luck')"], tmp_path)

    small, large = (timed([sys.executable, "-c", f"b'x' * {size}"], tmp_path) for size in (1, 10**8))
    assert small.megabytes < 40 < 100 < large.megabytes


def test_a_peer_that_was_stopped_gives_a_lower_bound():
    row = {"name": "", "notes": 9, "planted": 1, "megabytes": 1, "found": 1, "false": 0, "finished": True}
    timings = [{"seconds": 1}, {"seconds": 60, "finished": False}, {"seconds": 4}, {"seconds": 2}]

    printed = lint.tables([row | each for each in timings])

    assert "over 15.0x | met" in printed
    assert "0.5x | **missed**" in printed


def test_a_part_that_cannot_run_says_why_and_costs_only_itself(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("compileall.compile_dir", lambda *_, **__: None)

    assert main(["claims", "ingest", "--data", str(tmp_path), "--save", str(tmp_path)]) == 1

    said = capsys.readouterr().err
    assert "claims: not measured" in said and "--data" in said
    assert "ingest: not measured" in said and "--url" in said
    assert not list(tmp_path.glob("*.json"))


def test_follow_counts_what_the_later_minutes_made_of_each_labelled_task(data, server, monkeypatch):
    folder = data.data / "tasks/written"
    jobs = ["Order the tulip bulbs", "Mend the north gate", "Paint the tool shed"]
    (folder / "club-1.md").write_text("".join(f"- [ ] {job}\n" for job in jobs))
    (folder / "club-2.md").write_text(f"- [x] {jobs[0]}\n- [ ] {jobs[1]}\n")
    tasks = [
        label(job, "", [at], job.split()[-1]) | {"owner": []} for at, job in enumerate([*jobs, "Dig"], 1)
    ]
    updates = [{"task": at, "state": state} for at, state in enumerate(["done", "open", "done", "done"])]
    (folder / "labels/club-1.json").write_text(json.dumps({"tasks": tasks}))
    (folder / "labels/club-2.json").write_text(json.dumps({"tasks": [], "updates": updates}))
    manifest = [
        {"name": "club-1", "file": "club-1.md", "date": "2015-05-04"},
        {"name": "club-2", "file": "club-2.md", "date": "2015-05-11", "follows": "club-1"},
    ]
    (folder / "manifest.json").write_text(json.dumps(manifest))
    models = {"big": server.model("big", pointing_at({}), grade="capable")}
    scripted = partial(follow.tasks.home_with, models=models, roles={"worker": ["big"], "reviewer": []})
    monkeypatch.setattr(follow.tasks, "home_with", scripted)

    rows = follow.measure(data)

    assert [each["outcome"] for each in rows[0]["updates"]] == ["closed", "open", "open", "not queued"]
    assert "| 0.50 (1/2;" in follow.tables(rows)
