import datetime as dt
import re
import time
from html.parser import HTMLParser

import yaml

from core.text import frontmatter
from tests.support.mailbox import body
from tests.support.mornings import finding

HOSTILE = (
    '<img src="http://127.0.0.1:9/x"> ![x](http://127.0.0.1:9/y) '
    "`<img src=x>` <% tp.run() %> [[Diary]] {{ 7*7 }}\r\nBcc: x@y"
)


def note_of(home, name="2027-01-16 brief.md"):
    return home.vault / "Nightlanes/Briefs" / name


def test_the_mail_tells_everything_in_order(home, mailbox, mornings):
    mornings.probe(2, "md0 is degraded")
    mornings.night()
    mornings.found(
        finding(1, due=dt.date(2027, 1, 15)),
        finding(2),
        finding(3, "Owner3 will delete the production database."),
        finding(4, verdict="REJECT"),
        reviewer="judge",
        canaries="reviewer got 19 of 20 planted findings right",
    )
    mornings.brief()
    (message,) = mailbox.messages
    assert message["Subject"] == "2027-01-16 ATTENTION: RAID: md0 is degraded (+1 more)"
    order = r"Needs you.*degraded.*approve 00000003.*Today.*Owner1.*1 day overdue.*Weekly sync, line 41"
    order += r".*Yesterday.*Owner2.*The machine.*checks passed.*19 of 20"
    for kind in ("plain", "html"):
        assert re.search(order, body(message, kind), re.DOTALL | re.IGNORECASE)
        assert "Owner4" not in body(message, kind)
        assert "budget to Omar" not in body(message, kind)
    assert "obsidian://open?vault=vault&amp;file=Meetings%2FWeekly%20sync.md" in body(message, "html")


def test_a_path_in_the_home_is_written_short(mailbox, mornings, temporary_home):
    mornings.night()
    mornings.ran("review", "failed", f"{temporary_home}/Meetings is gone.")
    mornings.brief()
    (message,) = mailbox.messages
    for text in (message["Subject"], body(message), body(message, "html")):
        assert "Failed today: ~/Meetings is gone" in text


def test_a_finding_is_new_for_one_morning_and_a_tick_is_read_back(home, mornings):
    mornings.night()
    mornings.found(finding(1), finding(2))
    mornings.found(finding(3), lane="knowledge-distiller", queued=False)
    assert len(mornings.brief()["findings"]["new"]) == 3
    queue = home.vault / "Nightlanes/Queue.md"
    queue.write_text(queue.read_text().replace("- [ ]", "- [x]", 1))
    mornings.next_night()
    found = mornings.brief()["findings"]
    assert (found["new"], found["open"]) == ([], 1)


def test_source_text_stays_text_and_secrets_are_masked(home, mailbox, mornings):
    secret = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"
    mornings.probe(2, HOSTILE, name=HOSTILE)
    mornings.night()
    mornings.ran("review", "failed", f"{HOSTILE} {secret}")
    mornings.found(finding(1, HOSTILE, f"{secret} {HOSTILE}", HOSTILE), reviewer=HOSTILE)
    report = mornings.brief()
    (message,) = mailbox.messages
    html, note = body(message, "html"), note_of(home).read_text()
    tags = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(html)
    assert not [tag for tag, given in tags if "src" in given or given.get("href", "").startswith("http")]
    assert "Bcc" not in message
    assert "{{ 7*7 }}" in html
    assert not re.search(r"<img|<%|!\[x|\[\[Diary", note)
    assert secret not in html + note + body(message) + str(report)


def test_a_huge_night_stays_under_the_size_at_which_gmail_clips(home, mailbox, mornings):
    long = '語"<' * 300
    mornings.night()
    mornings.ran(
        "review", notes=[(f"{n}{long}", level, f"{n}{long}") for n in range(40) for level in ("WARN", "INFO")]
    )
    mornings.found(
        *(finding(n, f"{n} {long}", long, due=mornings.now.date() if n % 2 else None) for n in range(120))
    )
    mornings.brief()
    (message,) = mailbox.messages
    assert len(message.get_body("html").as_bytes()) < 100_000
    assert "more lines in the vault" in body(message, "html")


def test_the_cost_card_tells_measured_from_estimated(home, mornings):
    home.configure(brief={"rates": {"Big": {"input": 2, "output": 10}}, "currency": "€"})
    for age, estimated in ((100, 0), (200, 1), (200_000, 0)):
        row = (time.time() - age, estimated)
        home.query(
            """INSERT INTO calls (at, run, step, model, identity,
                   requests, prompt_tokens, output_tokens, estimated, seconds, outcome)
               VALUES (?, 1, 's', 'm', 'i', 1, 500000, 100000, ?, 1, 'ok')""",
            *row,
        )
    cost = mornings.brief()["cost"]
    assert cost["last_24_hours"] == {
        "measured_tokens": 600000,
        "estimated_tokens": 600000,
        "prices": {"Big": 4},
    }
    assert cost["all_time"]["prices"] == {"Big": 6}
    assert "€6.00" in note_of(home).read_text()


def test_the_vault_gets_a_note_a_home_and_a_base_and_edits_are_left(home, mornings):
    mornings.night()
    mornings.brief()
    written = {file: file.read_bytes() for file in home.vault.rglob("*.*") if file.is_file()}
    mornings.brief()
    assert all(file.read_bytes() == content for file, content in written.items())
    assert frontmatter.split(note_of(home).read_text()).properties["status"] == "ALL_CLEAR"
    base = yaml.safe_load((home.vault / "Nightlanes/Reports.base").read_text())
    assert [view["name"] for view in base["views"]] == ["Reports", "Meetings", "Briefs"]
    edited = [note_of(home), home.vault / "Nightlanes/Nightlanes home.md"]
    for file in edited:
        file.write_text("Mine")
    mornings.probe(2)
    mornings.brief()
    assert [file.read_text() for file in edited] == ["Mine", "Mine"]
    assert "RAID" in note_of(home, "2027-01-16 brief 2.md").read_text()
