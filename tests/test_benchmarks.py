import sys

import httpx
import pytest

from benchmarks import claims, cost, extraction, lint, meter, tables
from benchmarks.__main__ import main
from benchmarks.settings import Broken, Settings
from benchmarks.timing import timed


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
