"""Probes: small checks of this machine and its services, each giving facts with their numbers counted."""

import pkgutil
import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import Future
from functools import partial

from core import deadline
from core.config import Config
from core.config.probes import ProbeConfig
from core.fact import Fact
from core.text.phrases import one_line, shorten
from core.text.secrets import mask
from facts.probes.shared import Unknown, explain

# Each takes its own settings and the config, and returns facts. Imported only when used.
PROBES = {
    "disk": "facts.probes.machine:disk",
    "memory": "facts.probes.machine:memory",
    "load": "facts.probes.machine:load",
    "gpu": "facts.probes.gpu:gpu",
    "models": "facts.probes.models:models",
    "http": "facts.probes.web:http",
    "prometheus": "facts.probes.web:prometheus",
    "freshness": "facts.probes.files:freshness",
    "status": "facts.probes.files:status",
    "log": "facts.probes.logs:log",
    "services": "facts.probes.programs:services",
    "command": "facts.probes.programs:command",
}
TEXT_WIDTH = 300
# Lets a probe meet its own deadline first, so that it stops its program and says what was slow.
TIME_TO_STOP = 1.5


def run_probes(config: Config, names: Sequence[str] | None = None) -> list[Fact]:
    """Run the configured probes, or those named, all at once. Returns within 20 s, and never raises."""
    chosen = [probe for probe in config.probes if names is None or probe.name in names]
    start = time.monotonic()
    tasks = [deadline.start(partial(_run, probe, config)) for probe in chosen]
    facts = []
    seen: Counter[str] = Counter()
    for probe, task in zip(chosen, tasks, strict=True):
        for fact in _facts_of(probe, task, start):
            seen[fact.name] += 1
            # The brief follows a fact from night to night by its name.
            name = fact.name if seen[fact.name] == 1 else f"{fact.name} ({seen[fact.name]})"
            text = shorten(mask(fact.text), TEXT_WIDTH) + (f" ({probe.note})" if probe.note else "")
            facts.append(Fact(one_line(name), fact.level, one_line(text)))
    return facts


def _run(probe: ProbeConfig, config: Config) -> list[Fact]:
    facts: list[Fact] = pkgutil.resolve_name(PROBES[probe.kind])(probe, config)
    if not facts:
        raise Unknown("found nothing to check")
    return facts


def _facts_of(probe: ProbeConfig, task: Future[list[Fact]], start: float) -> list[Fact]:
    try:
        return task.result(start + probe.timeout + TIME_TO_STOP - time.monotonic())
    except TimeoutError:
        why = f"no answer within {probe.timeout:g} s"
    except Exception as error:  # whatever went wrong costs this probe alone
        why = explain(error)
    return [Fact(probe.name, "UNKNOWN", why)]
