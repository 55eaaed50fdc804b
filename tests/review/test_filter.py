import json
import unicodedata

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from core.report import Report
from facts.source import Line
from review.filter import filter_report
from review.quotes import Quotable

BUDGET = "I'll send the revised budget to Omar by Friday"
WORDS = ["we", "can't", "can", "not", "ship", "café", "naïve", "15", "15,000", "3.5", "well-known", '"soon"']
sentences = st.lists(st.sampled_from(WORDS), min_size=4, max_size=12)


def found(quote, *texts):
    lines = [Line(number, text, speaker=f"S{number}") for number, text in enumerate(texts, start=1)]
    return Quotable(lines).locate(quote) is not None


@given(sentences, st.data())
def test_whitespace_unicode_form_and_typography_are_forgiven(words, data):
    gaps = st.sampled_from([" ", "  ", "\n", "\r\n", "\t", "\u00a0", "\u2009"])
    quote = "".join(word + data.draw(gaps) for word in words)
    for plain, fancy in (("'", "'’‘"), ('"', '"“”'), ("-", "-–—‑")):
        quote = quote.replace(plain, data.draw(st.sampled_from(fancy)))
    quote = unicodedata.normalize(data.draw(st.sampled_from(["NFC", "NFD", "NFKC", "NFKD"])), quote)
    assert found(quote, " ".join(words))
    assert found(" ".join(words), quote)


@given(sentences, st.data())
def test_one_changed_or_added_word_is_not(words, data):
    at, other = data.draw(st.integers(0, len(words) - 1)), data.draw(st.sampled_from(WORDS))
    assume(other != words[at])
    assert not found(" ".join([*words[:at], other, *words[at + 1 :]]), " ".join(words))
    assert not found(" ".join([*words[:at], other, *words[at:]]), " ".join(words))


@given(sentences, sentences)
def test_a_dropped_word_is_not(before, after):
    assert not found(" ".join([*before, *after]), " ".join([*before, "never", *after]))


@given(st.integers(10, 10**7), st.data())
def test_one_changed_added_or_lost_digit_is_not(number, data):
    digits = str(number)
    at, digit = data.draw(st.integers(0, len(digits) - 1)), data.draw(st.sampled_from(["", *"0123456789"]))
    for altered in {digits[:at] + digit + digits[at + 1 :], digits + digit} - {digits}:
        assume(altered)
        assert not found(f"it costs {altered}", f"it costs {digits} euros")


@given(sentences, sentences)
def test_words_of_two_speakers_are_not_one_quote(first, second):
    assert not found(" ".join([*first, "end", *second]), " ".join([*first, "end"]), " ".join(second))


def test_a_true_finding_passes_and_gets_its_lines(filtered):
    finding = filtered("Dana will send the budget.", BUDGET, owner="Dana", due="2027-01-08")
    assert (finding.verdict, finding.evidence[0].lines) == ("PENDING", (4, 4))


@pytest.mark.parametrize(
    ("claim", "quote"),
    [
        ("At most 40 units can ship.", "We can’t ship more than forty units"),
        ("The supplier wants fifteen thousand euros.", "The supplier wants 15,000 euros"),
        ("The supplier wants 15k.", "The supplier wants 15,000 euros"),
        ("Dana will send the budget by 8 January.", BUDGET),
        ("Dana will send the budget by 2027-01-08.", BUDGET),
        ("Dana answers Omar.", f"Where are we with the money?\nDana: {BUDGET}"),
    ],
)
def test_other_spellings_back_a_claim(filtered, claim, quote):
    assert filtered(claim, quote).verdict == "PENDING"


@pytest.mark.parametrize(
    ("claim", "quote", "why", "nearest"),
    [
        ("Dana will send it.", BUDGET.replace("revised", "final"), "not in the source", "revised budget"),
        ("We can ship.", "We can ship more than forty units", "not in the source", "can't ship"),
        ("It is cheap.", "The supplier wants 15", "not in the source", "15,000"),
        ("Money is short.", "with the money? I'll send the revised", "different speakers", "Nearest text"),
        ("Omar agrees.", "Fine.", "too short", "Omar: Fine."),
        ("Zora will send the budget.", BUDGET, "name “Zora”", BUDGET),
        ("Dana will send the budget to Ines.", BUDGET, "name “Ines”", BUDGET),
        ("Dana will send the budget by Thursday.", BUDGET, "date “Thursday”", BUDGET),
        ("At most 14 units can ship.", "We can't ship more than forty units", "number “14”", "forty"),
    ],
)
def test_a_drop_says_why_and_shows_the_real_text(filtered, claim, quote, why, nearest):
    finding = filtered(claim, quote)
    assert finding.verdict == "DROP"
    assert why in finding.reason
    assert nearest in finding.reason


@pytest.mark.parametrize("header", ["{}  0:{:02}\n", "{}:\n", "{}: "])
def test_a_quote_may_run_over_a_speakers_name_as_the_file_has_it(filtered, header):
    turns = [("Omar", "Who has the budget?"), ("Dana", f"I do.\n{BUDGET}."), ("Omar", "I am glad.")]
    text = "\n\n".join(header.format(name, second) + said for second, (name, said) in enumerate(turns))
    assert filtered("Dana will send the budget.", text, text=text).verdict == "PENDING"


def test_a_quoted_link_backs_its_own_numbers(filtered):
    text = "I'll upload the plan to https://example.com/v1.2.3/plan today."
    assert (
        filtered("Upload the plan to https://example.com/v1.2.3/plan", text, text=text).verdict == "PENDING"
    )


def test_a_dates_year_may_stand_apart(filtered):
    text = "The plan for 2011 is set. The fair opens on Oct 9th."
    assert filtered("The fair opens on October 9, 2011.", text, text=text).verdict == "PENDING"
    assert filtered("The fair opens on October 8, 2011.", text, text=text).verdict == "DROP"


@pytest.mark.parametrize("field", [{"owner": "Zora"}, {"owner": "Dana and Zora"}, {"due": "2027-01-15"}])
def test_owner_and_due_date_need_evidence_too(filtered, field):
    assert filtered("The budget will be sent.", BUDGET, **field).verdict == "DROP"


LONG_TALK = (
    "Date: 2027-01-04\n\nMei: Ingrid at the bank wants all 12 pages.\n"
    + "Omar: The weather is lovely.\nMei: So it is.\n" * 5
    + "Omar: Dana, can you send the budget by Friday?\nDana: Sure.\n"
)


@pytest.fixture
def shown(home, external):
    """Return what the reviewer is shown of a finding about LONG_TALK, which must pass."""

    def run(claim, *quotes, **fields):
        finding = {"claim": claim, "evidence": [{"source": 1, "quote": quote} for quote in quotes], **fields}
        report = Report.model_validate_json(external(finding, text=LONG_TALK).read_text())
        (passed,) = filter_report(report, home.root)
        return passed.shown

    return run


@pytest.mark.parametrize(
    ("claim", "needs_it"),
    [("Send the budget to Ingrid", True), ("Send 12 pages of budget", True), ("Send the budget", False)],
)
def test_a_name_or_number_from_elsewhere_in_the_source_passes_and_its_line_is_shown(shown, claim, needs_it):
    evidence = shown(claim, "can you send the budget").evidence
    assert ("Mei: Ingrid at the bank wants all 12 pages.\n…\n" in evidence) == needs_it


def test_a_short_acceptance_passes_beside_a_real_quote(shown):
    evidence = shown("Dana: Send the budget", "Sure.", "can you send the budget").evidence
    assert evidence.endswith("Omar: Dana, can you send the budget by Friday?\nDana: Sure.")


def test_the_reviewer_is_shown_the_owner_and_the_words_of_the_deadline(shown):
    claim = shown("Send the budget", "send the budget by Friday", owner="Dana", due="2027-01-08").claim
    assert claim.startswith("Dana: Send the budget (deadline: ") and claim.endswith("Friday)")


def test_a_copy_of_the_prompts_example_is_dropped(home, external):
    example = "Dana will order the tulip bulbs."
    (report,) = home.run("filter", external((example, BUDGET), examples=[example])).reports
    assert "copies an example" in report["findings"][0]["reason"]


def test_a_quote_with_a_secret_is_verified_and_masked(home, external):
    line = "the staging password is Xk29!vbq77Lm, so change it"
    path = external(("The staging password must change.", line), text=f"Dana: {line}\nOmar: Will do.\n")
    (report,) = home.run("filter", path).reports
    assert report["findings"][0]["verdict"] == "PENDING"
    assert "Xk29" not in path.read_text()


def test_another_programs_verdicts_are_ignored_and_its_fields_kept(home, external):
    invented = {"source": 1, "quote": "I will fly to the moon"}
    path = external(
        {"claim": "Dana will fly.", "evidence": [invented], "verdict": "KEEP", "origin": "code", "rank": 3},
        {"claim": "Unlisted source.", "evidence": [{"source": 7, "quote": BUDGET}], "verdict": "KEEP"},
        {"claim": "No evidence.", "verdict": "KEEP"},
        {"claim": "Malformed.", "evidence": "trust me"},
        ("Dana will send the budget.", BUDGET),
        status="PASS",
    )
    result = home.run("filter", path)
    (report,) = result.reports
    assert result.json["reports"] == [str(path)]
    assert [finding["verdict"] for finding in report["findings"]] == ["DROP"] * 4 + ["PENDING"]
    assert (report["status"], report["findings"][0]["rank"]) == ("PENDING", 3)


def test_a_missing_source_drops_its_findings(home, external):
    path = external(("Dana will send the budget.", BUDGET), sources=[{"id": 1, "path": "gone/sync.txt"}])
    (report,) = home.run("filter", path).reports
    assert (report["status"], report["findings"][0]["verdict"]) == ("FAIL", "DROP")


@pytest.mark.parametrize(
    "content", ["", "{", "[]", '{"findings": []}', json.dumps("[" * 10**5)[1:-1]], ids=len
)
def test_a_broken_report_is_refused_and_left_alone(home, content):
    path = home.write("theirs.json", content)
    result = home.cli("filter", path)
    assert result.code == 2
    assert str(path) in result.err
    assert path.read_text() == content
