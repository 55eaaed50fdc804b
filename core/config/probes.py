"""The `probes` section: one class for each kind of probe."""

import re
from typing import Annotated, Any, Literal, get_args

from pydantic import AfterValidator, BeforeValidator, Field

from core.clock import DAY
from core.config.fields import CommandLine, Location, Names, Seconds, Section, nearest

# The brief has a minute in all.
LONGEST_TIMEOUT = 18


def _web_address(url: str) -> str:
    if not re.match(r"https?://[^/\s]", url, re.IGNORECASE):
        raise ValueError("write the address like http://127.0.0.1:9090")
    return url


def _regular_expression(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f"{pattern!r} is not a regular expression: {error}") from None
    return pattern


def _without_percent_sign(value: Any) -> Any:
    return value.removesuffix("%").strip() if isinstance(value, str) else value


WebAddress = Annotated[str, AfterValidator(_web_address)]
Percent = Annotated[float, BeforeValidator(_without_percent_sign), Field(ge=0, le=100)]


class Probe(Section):
    name: str = Field(min_length=1)
    timeout: Seconds = Field(default=10, le=LONGEST_TIMEOUT)
    # The person's own words, shown after the result.
    note: str = ""


class DiskProbe(Probe):
    kind: Literal["disk"]
    name: str = "Disk"
    # The vault's disk when left out.
    path: Location | None = None
    # Whether `path` must be a mount point. Left out, that is worked out from the path.
    mount: bool | None = None
    warn: Percent = 90
    fail: Percent = 97


class MemoryProbe(Probe):
    kind: Literal["memory"]
    name: str = "Memory"
    warn: Percent = 92
    fail: Percent = 98


class LoadProbe(Probe):
    kind: Literal["load"]
    name: str = "Load"
    # For each core, over 15 minutes.
    warn: float = 2
    fail: float = 8


class GpuProbe(Probe):
    kind: Literal["gpu"]
    name: str = "GPU"
    # Degrees Celsius. Full memory is no fault on a machine that serves models.
    warn: float = 85
    fail: float = 95


class ModelsProbe(Probe):
    kind: Literal["models"]
    name: str = "Model"
    models: Names = []


class HttpProbe(Probe):
    kind: Literal["http"]
    url: WebAddress
    status: int | None = None
    contains: str = ""
    ca_file: Location | None = None


class FreshnessProbe(Probe):
    kind: Literal["freshness"]
    path: Location
    max_age: Seconds = DAY + 7200
    min_bytes: int = Field(default=1, ge=0)


class StatusProbe(Probe):
    kind: Literal["status"]
    path: Location
    max_age: Seconds = DAY + 7200


class ServicesProbe(Probe):
    kind: Literal["services"]
    name: str = "Services"
    match: Names = ["*"]
    ignore: Names = ["com.apple.*"]
    user: bool = False


class LogPattern(Section):
    match: Annotated[str, Field(min_length=1), AfterValidator(_regular_expression)]
    name: str = ""
    level: Annotated[Literal["INFO", "WARN", "FAIL"], BeforeValidator(lambda v: str(v).upper())] = "WARN"
    at_least: int = Field(default=1, ge=1)
    note: str = ""


class LogProbe(Probe):
    kind: Literal["log"]
    path: Location
    patterns: list[LogPattern] = Field(min_length=1)
    window: Seconds = DAY
    # For a log that is written only when something goes wrong.
    may_be_quiet: bool = False


class PrometheusProbe(Probe):
    kind: Literal["prometheus"]
    url: WebAddress
    query: str = Field(min_length=1)
    unit: str = ""
    warn_above: float | None = None
    fail_above: float | None = None
    warn_below: float | None = None
    fail_below: float | None = None
    ca_file: Location | None = None


class CommandProbe(Probe):
    kind: Literal["command"]
    run: CommandLine


AnyProbe = (
    DiskProbe
    | MemoryProbe
    | LoadProbe
    | GpuProbe
    | ModelsProbe
    | HttpProbe
    | FreshnessProbe
    | StatusProbe
    | ServicesProbe
    | LogProbe
    | PrometheusProbe
    | CommandProbe
)
KINDS = [get_args(probe.model_fields["kind"].annotation)[0] for probe in get_args(AnyProbe)]


def _known_kind(probe: Any) -> Any:
    if isinstance(probe, dict) and probe.get("kind") not in KINDS:
        if "kind" not in probe:
            raise ValueError(f"give its `kind`: one of {', '.join(KINDS)}")
        kind = str(probe["kind"])
        raise ValueError(f"there is no kind of probe `{kind}`. Did you mean `{nearest(kind, KINDS)}`?")
    return probe


ProbeConfig = Annotated[
    AnyProbe,
    Field(discriminator="kind"),
    BeforeValidator(_known_kind),
]
