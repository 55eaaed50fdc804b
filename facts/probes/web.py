"""HTTP services and Prometheus queries. Only addresses from the config are asked, and no prompt is sent."""

import json
import math
import ssl
import time
from pathlib import Path
from typing import Any

import httpx

from core.config import Config
from core.config.probes import HttpProbe, PrometheusProbe
from core.fact import PROBLEMS, Fact, Level
from facts.probes.shared import BEST_FIRST, Unknown, some

MAX_BODY = 4 * 1024 * 1024


def http(probe: HttpProbe, config: Config) -> list[Fact]:
    trust, start = _trust(probe.ca_file), time.monotonic()
    try:
        status, body = _get(probe.url, trust, probe.timeout, follow=not 300 <= (probe.status or 0) < 400)
    except httpx.HTTPError as error:
        return [Fact(probe.name, "FAIL", f"{_host(probe.url)} cannot be reached: {error}")]
    if status != probe.status and (probe.status or not 200 <= status < 300):
        return [Fact(probe.name, "FAIL", f"HTTP {status}, expected {probe.status or 200}")]
    if probe.contains.encode() not in body:
        return [Fact(probe.name, "FAIL", f"HTTP {status}, but the page lacks “{probe.contains}”")]
    return [Fact(probe.name, "OK", f"HTTP {status} in {(time.monotonic() - start) * 1000:.0f} ms")]


def prometheus(probe: PrometheusProbe, config: Config) -> list[Fact]:
    readings = [(_level(probe, value), label, value) for label, value in _query(probe)]
    if not readings:
        raise Unknown("the query matches no series")
    readings.sort(key=lambda reading: -BEST_FIRST.index(reading[0]))
    bad = [reading for reading in readings if reading[0] in PROBLEMS]
    text = some([f"{label} {_figure(value)} {probe.unit}".strip() for _, label, value in bad or readings])
    if len(readings) > 1:
        text = f"{len(bad)} of {len(readings)} series out of range: {text}" if bad else text
    return [Fact(probe.name, readings[0][0], text)]


def _query(probe: PrometheusProbe) -> list[tuple[str, float]]:
    address = httpx.URL(probe.url.rstrip("/") + "/api/v1/query", params={"query": probe.query})
    try:
        status, body = _get(str(address), _trust(probe.ca_file), probe.timeout, follow=True)
    except httpx.HTTPError as error:
        raise Unknown(f"{_host(probe.url)} cannot be reached: {error}") from None
    try:
        answer = json.loads(body)
        if answer["status"] != "success":
            raise Unknown(f"Prometheus refused the query: {answer['error']}")
        kind, result = answer["data"]["resultType"], answer["data"]["result"]
        if kind not in ("scalar", "vector"):
            raise Unknown(f"the query gives a {kind}: it must give one number for each series")
        series: list[Any] = result if kind == "vector" else [{"metric": {}, "value": result}]
        return [(_label(each["metric"]), float(each["value"][1])) for each in series]
    except (ValueError, LookupError, TypeError):
        raise Unknown(f"HTTP {status} from {_host(probe.url)} is no Prometheus answer under 4 MB") from None


def _label(metric: dict[str, str]) -> str:
    values = "/".join(value for name, value in metric.items() if name != "__name__")
    return f"{values} =" if values else ""


def _figure(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"


def _level(probe: PrometheusProbe, value: float) -> Level:
    if math.isnan(value):
        return "UNKNOWN"
    limits: list[tuple[Level, float | None, float | None]] = [
        ("FAIL", probe.fail_below, probe.fail_above),
        ("WARN", probe.warn_below, probe.warn_above),
    ]
    for level, low, high in limits:
        if (low is not None and value < low) or (high is not None and value > high):
            return level
    # With no limit to hold it to, a number is only information.
    return "INFO" if all(low is None and high is None for _, low, high in limits) else "OK"


def _trust(ca_file: Path | None) -> ssl.SSLContext:
    try:
        # The system's own store, which knows a household's private authority.
        return ssl.create_default_context(cafile=ca_file)
    except OSError as error:
        raise Unknown(f"`ca_file`: {ca_file} cannot be read: {error.strerror}") from None


def _get(url: str, trust: ssl.SSLContext, seconds: float, follow: bool) -> tuple[int, bytes]:
    end = time.monotonic() + seconds
    body = bytearray()
    try:
        with httpx.stream(
            "GET", url, verify=trust, trust_env=False, follow_redirects=follow, timeout=seconds
        ) as response:
            for chunk in response.iter_bytes():
                body += chunk
                if time.monotonic() > end:
                    raise TimeoutError
                if len(body) > MAX_BODY:
                    break
            return response.status_code, bytes(body)
    except httpx.TimeoutException:
        raise TimeoutError from None


def _host(url: str) -> str:
    return httpx.URL(url).netloc.decode()
