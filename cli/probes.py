"""`probes`: runs the probes now, for trying one out without sending a brief."""

import sys
from dataclasses import asdict
from pathlib import Path

from core.config.fields import nearest
from core.config.load import load
from core.errors import UsageError
from core.fact import PROBLEMS
from core.run import Outcome
from core.terminal import table
from core.text.phrases import count
from facts.probes import run_probes


def probes(name: str, config_file: Path | None, names: list[str]) -> Outcome:
    config = load(config_file)
    known = [probe.name for probe in config.probes]
    if not known:
        raise UsageError(f"{config.file} lists no probes. Add one, such as `probes: [{{kind: disk}}]`.")
    for wanted in names:
        if wanted not in known:
            raise UsageError(f"There is no probe `{wanted}`. Did you mean `{nearest(wanted, known)}`?")
    facts = run_probes(config, names or None)
    problems = sum(fact.level in PROBLEMS for fact in facts)
    return Outcome(
        name,
        summary=f"{count(len(facts), 'fact')}, {count(problems, 'problem')}.",
        extra={"facts": [asdict(fact) for fact in facts]},
        text=table([(fact.level, fact.name, fact.text) for fact in facts], sys.stdout),
    )
