"""What a contestant spent: the columns that the comparisons with a model share."""

from benchmarks.home import Home
from benchmarks.settings import Row
from core.config.models import BUILTIN_JUDGE

COLUMNS = ["Seconds", "Requests (cut off)", "Prompt tokens", "Output tokens", "Own share", "Peak MB"]
OWN_SHARE = 0.05


def served(url: str, model: str | None, grade: str | None = None) -> Row:
    """Return the config of someone with one model on a server, and the builtin judge to review it."""
    return {
        "models": {
            "served": {"url": url, "name": model, "grade": grade},
            "judge": {"builtin": BUILTIN_JUDGE},
        },
        "roles": {"worker": ["served"], "reviewer": ["judge"]},
    }


def judge_figures(home: Home) -> Row:
    with home.state() as db:
        query = "SELECT total(seconds), total(prompt_tokens) FROM calls WHERE model = 'judge'"
        seconds, tokens = db.execute(query).fetchone()
    return {"judge_seconds": seconds, "judge_tokens": int(tokens)}


def own_share(row: Row) -> float:
    """Return the share of the wall time in which no model was at work."""
    return float(1 - (row["server_seconds"] + row.get("judge_seconds", 0)) / row["seconds"])


def cells(row: Row) -> list[str]:
    judged = f" + {row['judge_tokens']:,} (judge)" if row.get("judge_tokens") else ""
    return [
        f"{row['seconds']:.1f}",
        f"{row['requests']} ({row['cut_off']})",
        f"{row['prompt_tokens']:,}{judged}",
        f"{row['output_tokens']:,}",
        f"{own_share(row):.1%}",
        f"{row['megabytes']:,.0f}",
    ]


def faster(ours: Row, peer: Row, times: float) -> tuple[str, str, bool]:
    ratio = peer["seconds"] / ours["seconds"]
    wanted = "faster" if times == 1 else f"{times}x faster"
    return f"{ours['name']}: {wanted} than {peer['name']}", f"{ratio:.1f}x", ratio >= times


def small_share(ours: Row) -> tuple[str, str, bool]:
    share = own_share(ours)
    return f"{ours['name']}: own share under {OWN_SHARE:.0%}", f"{share:.1%}", share < OWN_SHARE
