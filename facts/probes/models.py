"""Whether the configured models answer. No prompt is sent, so none is loaded."""

import time
from collections.abc import Mapping
from functools import partial

from core import deadline
from core.config import Config
from core.config.models import ModelConfig
from core.config.probes import ModelsProbe
from core.fact import Fact
from core.models.router import connect
from core.models.types import About, ModelUnavailable, TimedOut


def look_at_models(listed: Mapping[str, ModelConfig], seconds: float) -> dict[str, About | ModelUnavailable]:
    """Return what each model is, or why it cannot be used."""
    end = time.monotonic() + seconds + 1
    tasks = {name: deadline.start(partial(connect, model, seconds)) for name, model in listed.items()}
    found: dict[str, About | ModelUnavailable] = {}
    for name, task in tasks.items():
        try:
            found[name] = task.result(end - time.monotonic()).about
        except ModelUnavailable as error:
            found[name] = error
        except TimeoutError:
            found[name] = TimedOut(f"did not answer within {seconds:g} s")
    return found


def models(probe: ModelsProbe, config: Config) -> list[Fact]:
    names = probe.models or list(config.models)
    found = look_at_models({n: model for n, model in config.models.items() if n in names}, probe.timeout)
    facts = []
    for name in names:
        about = found.get(name)
        label = f"{probe.name} {name}"
        if isinstance(about, About):
            facts.append(Fact(label, "OK", f"up: {about.identity.partition('@')[0]} on {about.server}"))
        elif about is None:
            facts.append(Fact(label, "UNKNOWN", f"the config has no model `{name}`"))
        else:
            facts.append(Fact(label, "UNKNOWN" if isinstance(about, TimedOut) else "FAIL", str(about)))
    return facts
