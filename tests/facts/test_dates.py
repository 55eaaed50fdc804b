import datetime as dt

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from facts.dates import deadline, find_dates

MONDAY = dt.date(2027, 1, 4)


def day(written):
    return written and dt.date.fromisoformat(written if len(written) > 5 else f"2027-{written}")


@pytest.mark.parametrize(
    ("words", "likeliest"),
    [
        ("Friday", "01-08"),
        ("Monday", "01-11"),
        ("this Monday", "01-04"),
        ("next Tuesday", "01-12"),
        ("Tuesday next week", "01-12"),
        ("last Friday", "01-01"),
        ("tomorrow", "01-05"),
        ("day after tomorrow", "01-06"),
        ("tonight", "01-04"),
        ("EOD", "01-04"),
        ("EOD Thursday", "01-07"),
        ("EOW", "01-08"),
        ("end of the week", "01-08"),
        ("end of next week", "01-15"),
        ("end of the month", "01-31"),
        ("end of February", "02-28"),
        ("end of the quarter", "03-31"),
        ("end of Q2", "06-30"),
        ("mid-March", "03-15"),
        ("next week", "01-15"),
        ("in two weeks", "01-18"),
        ("in a couple of days", "01-06"),
        ("within 5 business days", "01-11"),
        ("a week from Friday", "01-15"),
        ("3 days ago", "01-01"),
        ("the 15th", "01-15"),
        ("the 2nd", "02-02"),
        ("Friday the 15th", "01-15"),
        ("Friday, 22 January", "01-22"),
        ("Jan 8", "01-08"),
        ("Jan.\xa08th, 2028", "2028-01-08"),
        ("Dec 20", "2026-12-20"),
        ("October 1", "10-01"),
        ("January twenty-first", "01-21"),
        ("second of May", "05-02"),
        ("8 January 2027", "01-08"),
        ("08-Jan-27", "01-08"),
        ("2027-01-08", "01-08"),
        ("8.1.2027", "01-08"),
        ("13/1/2027", "01-13"),
    ],
)
def test_a_date_is_found_with_its_place(words, likeliest):
    (mention,) = find_dates(f"So: {words}.", MONDAY)

    assert (mention.start, mention.end) == (4, 4 + len(words))
    assert mention.dates[0] == day(likeliest)


@pytest.mark.parametrize(
    ("words", "also"),
    [("next Friday", "01-08"), ("Friday", "01-01"), ("1/8/2027", "08-01"), ("next week", "01-12")],
)
def test_every_fair_reading_is_given(words, also):
    assert day(also) in find_dates(words, MONDAY)[0].dates[1:]


@pytest.mark.parametrize(
    "text",
    [
        "We may march on. Step 5 may fail.",
        "He sat on the sun deck for a second.",
        "Take the 2nd option, or the first.",
        "Version 1.2.3 at 10.0.0.1 is up 24/7, and 1/2 of it works.",
        "February 30, 2027 and 2027-13-01",
        "Bug in 3.11 fixed",
        "It takes two weeks, twice a month.",
        "At the end of the day it is a remote.",
        "In the last week of the project",
    ],
)
def test_ordinary_words_are_no_dates(text):
    assert find_dates(text, MONDAY) == []


@pytest.mark.parametrize(
    ("words", "due"),
    [
        ("Thursday", "01-07"),
        ("📅 2027-01-15", "01-15"),
        ("by the first Monday of February", "02-01"),
        ("the last Friday of the month", "01-29"),
        ("last working day of January", "01-29"),
        ("a week before March 15", "03-08"),
        ("two business days after Friday", "01-12"),
        ("the Friday before March 15", "03-12"),
        ("the day before the end of the month", "01-30"),
        ("the Friday after next", "01-15"),
        ("a week on Friday", "01-15"),
        ("Friday in two weeks", "01-22"),
        ("in two weeks' time", "01-18"),
        ("1st of next month", "02-01"),
        ("by the end of the quarter", "03-31"),
        ("no later than 5pm on Thursday", "01-07"),
        ("Friday EOD", "01-08"),
        ("by end of day tomorrow", "01-05"),
        ("tomorrow morning at the latest", "01-05"),
        ("before Friday's meeting", "01-08"),
        ("Friday 1/8/2027", "01-08"),
        ("1/15", "01-15"),
        ("Wed", "01-06"),
        ("2026-12-20", "2026-12-20"),
        ("Dec 20", None),
        ("end of December", None),
        ("last Friday", None),
        ("Friday, 14 January", None),
        ("1/8/2027", None),
        ("Tuesday or Wednesday", None),
        ("January 8-10", None),
        ("after Friday", None),
        ("early next week", None),
        ("before next week", None),
        ("a few days before March 15", None),
        ("within two weeks of signing", None),
        ("next meeting", None),
        ("asap", None),
        ("⏳ 2027-01-15", None),
        ("bis Freitag", "01-08"),
        ("bis nächsten Freitag", "01-15"),
        ("bis Freitag nächster Woche", "01-15"),
        ("15.1.", "01-15"),
        ("bis zum 15. März", "03-15"),
        ("eine Woche vor dem 15. April", "04-08"),
        ("bis Ende des Monats", "01-31"),
        ("in zwei Wochen", "01-18"),
        ("morgen früh", "01-05"),
        ("ab Freitag", None),
        ("Dienstag oder Mittwoch", None),
        ("d'ici vendredi", "01-08"),
        ("mardi de la semaine prochaine", "01-12"),
        ("avant le 1er février", "02-01"),
        ("d'ici la fin du mois", "01-31"),
        ("dans deux semaines", "01-18"),
        ("antes del viernes", "01-08"),
        ("mañana por la mañana", "01-05"),
        ("el 15 de enero de 2027", "01-15"),
        ("el martes de la semana que viene", "01-12"),
        ("a finales de mes", "01-31"),
        ("entro venerdì", "01-08"),
        ("tra due settimane", "01-18"),
        ("entro fine mese", "01-31"),
        ("até sexta", "01-08"),
        ("até o dia 15 de março", "03-15"),
        ("depois de amanhã", "01-06"),
        ("volgende week vrijdag", "01-15"),
        ("eind van de maand", "01-31"),
        ("over twee weken", "01-18"),
        ("do piątku", "01-08"),
        ("do 15 stycznia", "01-15"),
        ("do końca miesiąca", "01-31"),
        ("za tydzień", "01-11"),
        ("к пятнице", "01-08"),
        ("в среду на следующей неделе", "01-13"),
        ("до 15 января", "01-15"),
        ("через две недели", "01-18"),
        ("来週の金曜日までに", "01-15"),
        ("1月15日まで", "01-15"),
        ("今月末", "01-31"),
        ("2週間後", "01-18"),
        ("下周五前", "01-15"),
        ("三月十五号之前", "03-15"),
        ("月底前", "01-31"),
        ("两周内", "01-18"),
        ("周五以后", None),
    ],
)
def test_the_day_that_a_deadlines_words_mean(words, due):
    assert deadline(words, MONDAY) == day(due)


@pytest.mark.parametrize(
    ("words", "line", "due"),
    [
        ("March 15", "I'll send it a week before March 15.", "03-08"),
        ("Friday", "I will confirm by the Friday after next.", "01-15"),
        ("Monday", "Submit it by the first Monday of February.", "02-01"),
        ("by Friday", "I'll do it on Friday next week.", "01-15"),
        ("by January 8", "Due Jan 8", "01-08"),
        ("Fri", "Send it by Fri 1/15.", "01-15"),
        ("Monday", "On the second Monday of next quarter.", None),
        ("in two weeks", "It ships in two weeks and three days.", None),
        ("Friday", "At the end of the day on Friday.", "01-08"),
        ("周五", "我们周五一起看", "01-08"),
        ("5pm", "Send it by 5pm on Thursday.", "01-07"),
        ("Tuesday", "I'll send the draft on Tuesday and book the hall by Friday.", "01-05"),
        ("Thursday", "Yes, but Thursday is more realistic.", "01-07"),
        ("Thursday", "I'll do it Thursday, not Friday.", "01-07"),
        ("Friday", "Pay by **Friday** or we lose the discount.", "01-08"),
        ("1/15", "| Tom | Send the quote | 1/15 |", "01-15"),
        ("2027-01-15", "- [ ] Send the list ➕ 2027-01-04 📅 2027-01-15", "01-15"),
        ("2027-01-04", "- [ ] Send the list ➕ 2027-01-04 📅 2027-01-15", None),
        ("2027-01-18", "- [ ] Repair the bins [start:: 2027-01-18]", None),
        ("Wednesday", "By Tuesday or Wednesday.", None),
        ("Tuesday", "By Tuesday morning or Wednesday.", None),
        ("Friday", "I'll do it the Friday before the launch.", None),
        ("Friday", "I'll do it a few days before Friday.", None),
        ("Friday", "Some Friday in March.", None),
        ("Friday", "I'll send it soon.", None),
        ("March 15", "It is due March 20.", None),
        ("bis Freitag", "Ja, ich schicke das Angebot bis Freitag an Frau Berger.", "01-08"),
        ("bis Freitag", "Ich schicke am Freitag nächster Woche ein Angebot.", "01-15"),
        ("15.1.", "Ich schicke es bis 15.1. an dich.", "01-15"),
        ("morgen", "Guten Morgen, ich mache das.", None),
        ("viernes", "Lo envío el viernes a la oficina.", "01-08"),
        ("vendredi", "Je l'envoie vendredi de la semaine prochaine.", "01-15"),
        ("周五", "我下周五前把报告发给你。", "01-15"),
        ("金曜日", "来週の金曜日までに資料を送ります。", "01-15"),
    ],
)
def test_the_whole_phrase_in_the_line_decides(words, line, due):
    assert deadline(words, MONDAY, line) == day(due)


WORDS = "by next last the of end week Friday sat May 29 feb 31st 0 999 in days ago from 2/29 2027 ſ İ ٣"
WORDS += " a before after first 0th bis Freitag 15.1. Woche vor 下周五 十 月 0月 来週 ² 0001-01-01 2099-12-31"


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.lists(st.sampled_from(WORDS.split()), max_size=12).map(" ".join),
    st.dates(dt.date(1970, 1, 1), dt.date(2100, 1, 1)),
)
def test_mentions_never_overlap_and_hold_the_deadline(text, today):
    mentions = find_dates(text, today)

    edges = [edge for mention in mentions for edge in (mention.start, mention.end)]
    assert edges == sorted(edges)
    for words in text.split():
        assert deadline(words, today, text) in {
            None,
            *(date for mention in mentions for date in mention.dates),
        }
