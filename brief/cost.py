"""The cost card: what the recorded tokens would have cost at cloud rates."""

import sqlite3
import time

from brief.sheet import Cost, Usage
from core.clock import DAY
from core.config.brief import BriefConfig

MILLION = 1_000_000


def cost_card(db: sqlite3.Connection, config: BriefConfig) -> Cost:
    return Cost(
        currency=config.currency,
        last_24_hours=_usage(db, config, since=time.time() - DAY),
        all_time=_usage(db, config, since=0),
    )


def _usage(db: sqlite3.Connection, config: BriefConfig, since: float) -> Usage:
    prompt, output, estimated = db.execute(
        """SELECT total(prompt_tokens), total(output_tokens),
                  total((prompt_tokens + output_tokens) * estimated)
           FROM calls WHERE at >= ?""",
        (since,),
    ).fetchone()
    return Usage(
        measured_tokens=prompt + output - estimated,
        estimated_tokens=estimated,
        prices={
            name: round((prompt * rate.input + output * rate.output) / MILLION, 6)
            for name, rate in config.rates.items()
        },
    )
