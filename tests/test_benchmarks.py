import json
import sys

import httpx
import pytest

from benchmarks import claims, cost, extraction, lane_quality, lint, meetings, meter, tables
from benchmarks.__main__ import main
from benchmarks.meetings import Score
from benchmarks.settings import Broken, Settings
from benchmarks.timing import timed


def finding(line, verdict="KEEP", **fields):
    return {"lines": line and [line, line], "verdict": verdict, "tentative": False, "verbatim": True} | fields


@pytest.mark.parametrize(
    ("spans", "hits"),
    [
        ([(8, 8)], 1),
        ([(7, 7)], 0),
        ([(4, 8)], 1),
        ([(3, 8)], 0),
        ([(10, 10), (11, 11)], 1),
        ([(10, 10), (43, 43), (30, 30)], 2),
    ],
)
def test_a_short_span_within_two_lines_hits_an_item_once(spans, hits):
    assert meetings.score(spans, [(10,), (30, 41)]) == Score(hits, len(spans), 2)


def test_one_finding_hits_one_item_and_a_meeting_without_gold_is_not_scored():
    assert meetings.score([(10, 11)], [(10,), (11,)]) == Score(1, 1, 2)
    assert meetings.score([(10, 11)], []) == Score()


def test_only_kept_findings_count_and_one_without_a_place_is_a_miss():
    row = {"gold": [[10], [20]], "findings": [finding(10), finding(20, "REJECT"), finding(None)]}

    assert lane_quality.total([row, row]) == Score(hits=2, kept=4, gold=4)
    assert lane_quality.f1(Score(1, 4, 2)) == pytest.approx(1 / 3)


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


@pytest.mark.parametrize(
    ("quote", "verbatim"),
    [
        ("I will  not send it", True),
        ("send it. Lee: Then I will", True),
        ("send it. then I will", True),
        ("I will send it", False),
        ("Dana: ", False),
    ],
)
def test_a_quote_is_verifiable_only_word_for_word(quote, verbatim):
    assert extraction.is_verbatim(quote, "Dana: I will not send it.\nLee: Then I will.\n") == verbatim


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


def contestant(name, seconds, *findings):
    spent = {"requests": 1, "cut_off": 0, "prompt_tokens": 1, "output_tokens": 1, "megabytes": 1}
    meeting = {"meeting": "M", "words": 9, "gold": [[10]], "findings": list(findings)}
    times = dict.fromkeys(["seconds", "server_seconds", "lane_seconds"], seconds)
    return {"name": name, **times, **spent, "meetings": [meeting]}


def test_targets_are_judged_against_the_fastest_chunk_size_and_no_hit_beats_nobody():
    printed = extraction.tables(
        [
            contestant(extraction.DEFAULTS, 10, finding(50, verbatim=False)),
            contestant(extraction.EVERY_LINE, 20),
            contestant("LangExtract, defaults", 90),
            contestant("LangExtract, chunks of 2,000", 50),
            contestant("LangExtract, chunks of 4,000", 30),
            contestant(extraction.ONE_PROMPT, 20),
        ]
    )

    assert "3x faster than LangExtract, defaults | 4.5x | met" in printed
    assert "2x faster than LangExtract, chunks of 4,000 | 1.5x | **missed**" in printed
    assert "F1 of LangExtract, defaults | 0.00 against 0.00 | **missed**" in printed
    assert "no unverifiable quote kept | 1 | **missed**" in printed


def test_a_peer_that_was_stopped_gives_a_lower_bound():
    row = {"name": "", "notes": 9, "planted": 1, "megabytes": 1, "found": 1, "false": 0, "finished": True}
    timings = [{"seconds": 1}, {"seconds": 60, "finished": False}, {"seconds": 4}, {"seconds": 2}]

    printed = lint.tables([row | each for each in timings])

    assert "over 15.0x | met" in printed
    assert "0.5x | **missed**" in printed


def test_saved_results_recount_to_the_same_tables_and_follow_an_edit(tmp_path, monkeypatch, capsys):
    rows = [{"meeting": "M", "corpus": "ami", "gold": [(10,), (20,)], "findings": [finding(10), finding(90)]}]
    monkeypatch.setattr(lane_quality, "action_items", lambda settings: rows)
    monkeypatch.setattr("compileall.compile_dir", lambda *_, **__: None)

    assert main(["action-items", "--save", str(tmp_path)]) == 0
    measured = capsys.readouterr().out
    assert main(["--recount", str(tmp_path)]) == 0
    assert capsys.readouterr().out == measured
    assert "| Kept | 0.50 (1/2;" in measured

    saved = json.loads((tmp_path / "action-items.json").read_text())
    saved["rows"][0]["findings"][1]["verdict"] = "REJECT"
    (tmp_path / "action-items.json").write_text(json.dumps(saved))
    main(["--recount", str(tmp_path)])
    assert "| Kept | 1.00 (1/1;" in capsys.readouterr().out


def test_a_part_that_cannot_run_says_why_and_costs_only_itself(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("compileall.compile_dir", lambda *_, **__: None)

    assert main(["claims", "ingest", "--data", str(tmp_path), "--save", str(tmp_path)]) == 1

    said = capsys.readouterr().err
    assert "claims: not measured" in said and "--data" in said
    assert "ingest: not measured" in said and "--url" in said
    assert not list(tmp_path.glob("*.json"))
