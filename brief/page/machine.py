"""The machine: two lines when all is well."""

from brief.links import from_home
from brief.narration.opening import NAME as NARRATION
from brief.page.rows import Group, Part, Row, part, ranked
from brief.sheet import Brief, Cost
from core.text.phrases import count, shorten, some_of


def machine(brief: Brief) -> Part:
    resolved = [shorten(line.text if line.entry else line.name, 60).rstrip(".") for line in brief.resolved]
    remarks = [Row(lead="Resolved", text=f"{some_of(resolved, 5)}.")] if resolved else []
    remarks += [
        Row(lead=line.name, text=shorten(from_home(line.text), 200))
        for line in brief.facts
        if line.level == "INFO" and line.kind in ("pipeline", "delivery") and line.name != NARRATION
    ]
    lines = [Row(aside=text) for text in (_work(brief), _review_and_cost(brief)) if text]
    return part("The machine", Group("", ranked(remarks, 3, 1) + lines))


def money(amount: float, currency: str) -> str:
    return f"under {currency}0.01" if 0 < amount < 0.005 else f"{currency}{amount:,.2f}"


def _work(brief: Brief) -> str:
    passed = sum(line.level == "OK" for line in brief.facts)
    failed = sum(line.entry is None for line in brief.issues)
    text = (
        f"{passed:,} of {count(passed + failed, 'check')} passed."
        if failed
        else f"{count(passed, 'check')} passed."
    )
    words = brief.findings.words_read
    return f"{text} {count(words, 'word')} read." if words else text


def _review_and_cost(brief: Brief) -> str:
    reviews = dict.fromkeys(shorten(report.review, 120) for report in brief.findings.reports if report.review)
    return " ".join([*list(reviews)[-2:], _cost(brief.cost)]).strip()


def _cost(cost: Cost | None) -> str:
    prices = sorted(cost.last_24_hours.prices.values()) if cost else []
    if not (cost and any(prices)):
        return ""
    span = dict.fromkeys(money(price, cost.currency) for price in (prices[0], prices[-1]))
    return f"At cloud rates: {' to '.join(span)}."
