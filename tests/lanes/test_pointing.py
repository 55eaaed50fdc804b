from tests.support.models import pointing_at, use_pair

TALK = """Omar: Um, let us start.
Omar: The printer is fine.
Omar: I will book the stand for the fair.
Omar: And I will send the invoice to Priya.
Lukas: Yeah.
Priya: Could you order the brackets, Lukas?
Lukas: Okay.
"""


def read(home, server, monkeypatch, claims):
    use_pair(home, server, monkeypatch, {}, lanes={"action-items": {"sources": ["Meetings"]}})
    server.script["big"] = pointing_at(claims)
    home.write("Meetings/2027-01-04 sync.txt", TALK)
    return home.run("lane", "action-items").reports[0]["findings"]


def test_a_turn_is_one_row_and_a_murmur_stays_only_as_an_answer(home, server, monkeypatch):
    read(home, server, monkeypatch, {})

    assert server.asked("big")[0].splitlines() == [
        "1 Omar: let us start. The printer is fine. I will book the stand for the fair. "
        "And I will send the invoice to Priya.",
        "2 Priya: Could you order the brackets, Lukas?",
        "3 Lukas: Okay.",
    ]


def test_two_claims_about_one_row_each_quote_their_own_line(home, server, monkeypatch):
    claims = {"stand": "Omar will book the stand.", "invoice": "Omar will send the invoice to Priya."}

    findings = read(home, server, monkeypatch, claims)

    assert [finding["evidence"][0]["lines"] for finding in findings] == [[3, 3], [4, 4]]
