"""The gate on public claims that people labelled as supported or not, beside plain word overlap."""

import json
import statistics
import zlib
from collections.abc import Callable
from functools import partial

from benchmarks.home import Home
from benchmarks.settings import Row, Settings
from benchmarks.tables import grouped, resampled, share, table
from facts.words import overlap

ORIGINS = {"wice": "WiCE", "summedits": "SummEdits", "begin": "BEGIN"}
Keeps = Callable[[Row], bool]
GATES: dict[str, Keeps] = {
    "Word overlap": lambda row: row["overlap_keeps"],
    "Filter alone": lambda row: row["verdict"] != "DROP",
    "Filter and builtin judge": lambda row: row["verdict"] == "KEEP",
}


def measure(settings: Settings) -> list[Row]:
    claims = [json.loads(line) for line in settings.dataset("claims.jsonl").read_bytes().splitlines()]
    for claim in claims:
        claim["origin"] = claim["origin"].partition("-")[0]
        claim["document"] = zlib.crc32(claim["evidence"].encode())
        claim["overlap"] = overlap(claim["claim"], claim["evidence"])
    threshold = _best_overlap([claim for claim in claims if claim["document"] % 2 == 0])
    side = [claim for claim in claims if claim["document"] % 2 == settings.held_out]
    kinds = grouped(side, lambda claim: (claim["origin"], claim["supported"]))
    chosen = [claim for kind in kinds for claim in kind[: settings.by_size(2, None, None)]]
    return [
        {key: claim[key] for key in ("id", "origin", "document", "supported")}
        | {"overlap_keeps": claim["overlap"] >= threshold}
        | {"verdict": finding["verdict"], "reason": finding["reason"]}
        for claim, finding in zip(chosen, _review(Home(settings.scratch), chosen), strict=True)
    ]


def _best_overlap(tuning: list[Row]) -> float:
    def accuracy(threshold: float) -> float:
        return mean_accuracy(tuning, lambda row: row["overlap"] >= threshold)

    return max((step / 100 for step in range(101)), key=accuracy)


def _review(home: Home, claims: list[Row]) -> list[Row]:
    """Hand the claims over as another program's report, each quoting the whole of its evidence."""
    sources, findings = [], []
    for number, claim in enumerate(claims):
        (home.root / f"{number}.txt").write_text(claim["evidence"], encoding="utf-8")
        sources.append({"id": number, "path": f"{number}.txt"})
        findings.append(
            {"claim": claim["claim"], "evidence": [{"source": number, "quote": claim["evidence"]}]}
        )
    report = home.root / "report.json"
    report.write_text(json.dumps({"lane": "claims", "sources": sources, "findings": findings}))
    home.run("review", report)
    return list(json.loads(report.read_bytes())["findings"])


def balanced_accuracy(rows: list[Row], keeps: Keeps) -> float:
    return statistics.fmean(
        statistics.fmean(keeps(row) == row["supported"] for row in side)
        for side in grouped(rows, lambda row: row["supported"])
    )


def mean_accuracy(rows: list[Row], keeps: Keeps) -> float:
    origins = grouped(rows, lambda row: row["origin"])
    return statistics.fmean(balanced_accuracy(origin, keeps) for origin in origins)


def tables(rows: list[Row]) -> str:
    origins = {name: [row for row in rows if row["origin"] == key] for key, name in ORIGINS.items()}
    sides = [[row for row in rows if row["supported"] == truth] for truth in (True, False)]
    return table(
        [
            "Balanced accuracy",
            *(f"{name} ({len(some)})" for name, some in origins.items()),
            *("Mean", "Supported, kept", "Unsupported, kept"),
        ],
        [
            [
                gate,
                *(
                    resampled(grouped(some, lambda row: row["document"]), partial(mean_accuracy, keeps=keeps))
                    for some in (*origins.values(), rows)
                ),
                *(share(sum(map(keeps, side)), len(side)) for side in sides),
            ]
            for gate, keeps in GATES.items()
        ],
    )
