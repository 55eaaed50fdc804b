"""The probes that ask a server: http, prometheus and models."""

import pytest

from tests.support.mailbox import free_port
from tests.support.probes import facts_of, probe


def answering(status, **headers):
    return lambda handler: handler.send_json({"database": "up"}, status, **headers)


@pytest.mark.parametrize(
    ("status", "settings", "level"),
    [
        (200, {"contains": '"up"'}, "OK"),
        (200, {"contains": "ready"}, "FAIL"),
        (503, {}, "FAIL"),
        (401, {"status": 401}, "OK"),
        (200, {"status": 401}, "FAIL"),
        (302, {}, "FAIL"),
        (302, {"status": 302}, "OK"),
    ],
)
def test_a_service_must_give_the_expected_answer(home, server, monkeypatch, status, settings, level):
    monkeypatch.setenv("HTTP_PROXY", f"http://127.0.0.1:{free_port()}")
    server.pages["/health"] = answering(status, Location="/missing")
    assert probe(home, "http", url=f"{server.url}/health", **settings).level == level


def test_a_service_that_is_down_fails_without_showing_its_password(home):
    fact = probe(home, "http", url=f"http://me:sesame@127.0.0.1:{free_port()}/")
    assert fact.level == "FAIL"
    assert "sesame" not in fact.text


def test_a_service_that_drips_is_unknown(home, server):
    def drip(handler):
        handler.send_response(200)
        handler.end_headers()
        while not server.stopping.wait(0.05):
            handler.wfile.write(b" ")

    server.pages["/"] = drip
    assert probe(home, "http", url=server.url, timeout=0.3).level == "UNKNOWN"


def test_a_missing_authority_file_is_named(home, server):
    fact = probe(home, "http", url=server.url, ca_file="ca.pem")
    assert fact.level == "UNKNOWN"
    assert "ca.pem" in fact.text


def vector(**values):
    result = [
        {"metric": {"__name__": "up", "job": job}, "value": [1, value]} for job, value in values.items()
    ]
    return {"status": "success", "data": {"resultType": "vector", "result": result}}


@pytest.mark.parametrize(
    ("answer", "limits", "level", "words"),
    [
        (vector(node="1"), {"fail_below": 1}, "OK", "node = 1"),
        (vector(node="1", nas="0"), {"fail_below": 1}, "FAIL", "1 of 2 series out of range: nas = 0"),
        (vector(node="71"), {"warn_above": 70, "fail_above": 90, "unit": "°C"}, "WARN", "71 °C"),
        (vector(node="12345.6"), {}, "INFO", "12,346"),
        (vector(node="NaN"), {"fail_below": 1}, "UNKNOWN", "nan"),
        (vector(), {"fail_below": 1}, "UNKNOWN", "no series"),
        ({"status": "success", "data": {"resultType": "scalar", "result": [1, "3"]}}, {}, "INFO", "3"),
        ({"status": "success", "data": {"resultType": "matrix", "result": []}}, {}, "UNKNOWN", "matrix"),
        ({"status": "error", "error": "parse error"}, {}, "UNKNOWN", "parse error"),
        (["something else"], {}, "UNKNOWN", "no Prometheus answer"),
    ],
)
def test_a_prometheus_query_is_held_to_its_limits(home, server, answer, limits, level, words):
    server.pages["/api/v1/query?query=up"] = answer
    fact = probe(home, "prometheus", url=server.url, query="up", **limits)
    assert fact.level == level
    assert words in fact.text


def test_prometheus_being_down_says_nothing_about_what_it_watches(home):
    assert probe(home, "prometheus", url=f"http://127.0.0.1:{free_port()}", query="up").level == "UNKNOWN"


def test_each_model_is_a_fact_and_none_is_prompted(home, server):
    down = {"url": f"http://127.0.0.1:{free_port()}", "name": "down"}
    home.configure(models={"up": server.model("up", "yes"), "down": down})
    assert [(fact.name, fact.level) for fact in facts_of(home, "models")] == [
        ("Probe up", "OK"),
        ("Probe down", "FAIL"),
    ]
    assert probe(home, "models", models="other").level == "UNKNOWN"
    assert server.prompts == []


def test_having_no_models_is_unknown(home):
    assert probe(home, "models").level == "UNKNOWN"
