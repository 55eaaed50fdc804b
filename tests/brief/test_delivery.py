import re
import threading
import time

import pytest

from brief.delivery import command
from tests.support.home import PROJECT
from tests.support.mailbox import body
from tests.support.mornings import fact, finding

KEEPS_IT = """#!/bin/sh
if [ -e broken ]; then echo "no network" >&2; exit 7; fi
printf '%s|%s|%s\\n' "$NIGHTLANES_STATUS" "$NIGHTLANES_SUBJECT" "$*" >> calls
cat > text
"""


@pytest.fixture(autouse=True)
def good_night(home, mailbox, mornings):
    home.write("notify", KEEPS_IT).chmod(0o755)
    home.write("calls", "")
    home.configure(brief={"command": "./notify 'one word'"})
    mornings.night()


def calls(home):
    return [line.split("|") for line in (home.root / "calls").read_text().splitlines()]


def test_the_command_gets_the_mails_words_as_data(home, mailbox, mornings):
    mornings.probe(2, "Größe $(touch ran) `touch ran`; touch ran")
    mornings.brief()
    (message,) = mailbox.messages
    assert calls(home) == [["ATTENTION", message["Subject"], "one word"]]
    assert "Größe $(touch ran)" in message["Subject"]
    assert (home.root / "text").read_text().splitlines() == body(message).splitlines()
    assert not (home.root / "ran").exists()


def test_a_failed_command_is_retried_by_catch_up_without_a_second_mail(home, mailbox, mornings):
    mornings.brief()
    mornings.next_night()
    home.write("broken", "")
    assert "code 7: no network" in fact(mornings.brief(), "Command")["text"]
    assert (mornings.result.code, len(mailbox.messages), len(calls(home))) == (75, 2, 1)
    (home.root / "broken").unlink()
    mornings.wait(minutes=17)
    assert [step["step"] for step in home.run("night", "--catch-up").json["steps"]] == ["brief"]
    assert (len(mailbox.messages), len(calls(home))) == (2, 2)
    assert home.run("night", "--catch-up").json["steps"] == []


def test_a_failed_mail_is_retried_without_a_second_call(home, mailbox, mornings):
    mailbox.answer = "451 Try later"
    mornings.brief()
    assert (mornings.result.code, len(calls(home))) == (75, 1)
    mailbox.answer = "250 OK"
    mornings.brief()
    assert (mornings.result.code, len(mailbox.messages), len(calls(home))) == (0, 1, 1)


def test_a_hung_command_costs_only_itself(home, mailbox, mornings, monkeypatch):
    monkeypatch.setattr(command, "SECONDS", 0.2)
    home.configure(brief={"command": "sleep 600"})
    assert "did not finish" in fact(mornings.brief(), "Command")["text"]
    assert len(mailbox.messages) == 1


def test_a_slow_server_gets_one_copy_and_holds_up_nothing_else(home, mailbox, mornings):
    home.configure(mail=mailbox.settings(timeout="0.5s"))
    mailbox.seconds_to_confirm = 1.5
    first = threading.Thread(target=mornings.brief)
    first.start()
    while first.is_alive() and not (mailbox.messages and calls(home)):
        time.sleep(0.02)
    assert list(home.vault.rglob("* brief.md"))
    assert list(home.state.glob("outbox/*.unsent"))
    first.join()
    assert mornings.result.code == 0
    mornings.brief()
    assert len(mailbox.messages) == 1


def test_a_brief_that_is_refused_for_good_holds_up_no_later_one_and_never_follows_it(home, mornings):
    home.write("notify", KEEPS_IT.replace("[ -e broken ]", '[ -e "$NIGHTLANES_STATUS" ]'))
    home.write("ALL_CLEAR", "")
    mornings.brief()
    mornings.next_night()
    mornings.probe(2)
    assert "An earlier brief" in fact(mornings.brief(), "Command")["text"]
    (home.root / "ALL_CLEAR").unlink()
    mornings.brief()
    assert [status for status, *_ in calls(home)] == ["ATTENTION"]
    mornings.next_night()
    mornings.brief()
    assert [status for status, *_ in calls(home)] == ["ATTENTION", "ALL_CLEAR", "ATTENTION"]


def test_closing_an_item_is_no_news(home, mailbox, mornings):
    mornings.found(finding(1), finding(2, "Owner2 will book the hall.", "I'll book the hall"))
    mornings.brief()
    assert home.run("done", home.run("queue").json["items"][0]["id"]).code == 0
    mornings.brief()
    assert len(mailbox.messages) == 1


def test_a_date_that_comes_round_again_has_its_mail(mailbox, mornings):
    for mails, days in enumerate([0, 1, -1, 1], start=1):
        mornings.wait(days=days)
        mornings.night()
        mornings.brief()
        mornings.brief()
        assert len(mailbox.messages) == mails


def test_a_broken_config_reaches_the_command_without_mail(home):
    home.configure(mail=None, probes=[{"kind": "dsik"}])
    assert home.run("brief").code == 0
    assert [status for status, *_ in calls(home)] == ["ATTENTION"]


def test_the_doctor_checks_each_channel_and_sends_nothing(home, mailbox):
    def levels():
        checks = {check["name"]: check["level"] for check in home.run("doctor").json["checks"]}
        return checks["mail"], checks["command"]

    assert levels() == ("OK", "OK")
    (home.root / "notify").chmod(0o644)
    assert levels() == ("OK", "FAIL")
    assert mailbox.messages == calls(home) == []


def test_the_documented_script_pushes_and_pings(home, mornings):
    (script,) = re.findall(r"(?s)```sh\n(#!/bin/sh.*?)```", (PROJECT / "docs/delivery.md").read_text())
    home.write("curl", '#!/bin/sh\nprintf "%s|" "$@" >> calls; echo >> calls\n').chmod(0o755)
    home.write("notify", script.replace("curl ", "./curl "))
    mornings.probe(2, "degraded")
    mornings.brief()
    ping, push = calls(home)
    assert ping[-2].startswith("https://hc-ping.com/")
    assert "Priority: high" in push
    assert any("degraded" in word for word in push)
