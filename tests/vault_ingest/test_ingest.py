import json
import re
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.text import frontmatter
from core.vault import Vault
from tests.support.home import SHARED
from tests.support.server import completion
from vault_ingest.ingest import ingest
from vault_ingest.ingest.sentences import Sentence, cut, parts_of

BREAD = """# Slow bread

A sourdough starter is a culture of **wild yeast** and [bacteria](https://b.example/).
Fermentation of the dough takes 12 hours in a cool room.

Slow fermentation does not weaken the crust. Dana Reyes bakes sourdough on Fridays.
"""
KIMCHI = "Kimchi is preserved by fermentation of cabbage. Warm rooms speed up fermentation a great deal.\n"
LONG = "\n\n".join(
    f"Cellar {n} keeps barrel {n * 7} cool through the long summer months." for n in range(900)
)


def asked_text(body):
    return next(message["content"] for message in body["messages"] if message["role"] == "user")


def summary_of(*pairs, topics=()):
    return {"summary": [{"sentence": said, "quote": quote} for said, quote in pairs], "topics": list(topics)}


def faithful(body):
    first = re.search(r"\n(.{30,})", asked_text(body))[1]
    return summary_of((first, first[:40]), topics=["fermentation", "made up"])


def set_up(home, server, says=faithful, inbox="inbox", **sources):
    home.configure(models={"big": server.model("big", says, context=8192)}, ingest={"inbox": inbox})
    for name, text in sources.items():
        home.write(f"{inbox}/{name}.md", text)


def notes(home, folder="Sources"):
    return {note.stem: note.read_text() for note in (home.vault / "Nightlanes" / folder).glob("*.md")}


def warnings(home):
    latest = "SELECT text FROM run_facts WHERE level = 'WARN' AND run = (SELECT max(id) FROM runs)"
    return [row["text"] for row in home.query(latest)]


def test_a_source_becomes_a_note_with_quotes_tags_and_links(home, server):
    home.write(
        "vault/People/Dana Reyes.md", "---\ntags: [Sourdough, places/dough]\n---\n#chess `#fermentation`"
    )
    says = summary_of(
        ("Sourdough rises by slow fermentation", "a sourdough starter is a culture"),
        ("The dough needs 12 hours.", "the dough takes 12 hrs in a cool room"),
    )
    set_up(home, server, says, bread=BREAD)
    assert home.run("ingest").code == 0
    note = notes(home)["Slow bread"]
    assert frontmatter.split(note).properties["tags"] == ["Sourdough"]
    assert "\nSourdough rises by slow fermentation. The dough needs 12 hours.\n" in note
    assert "- “A sourdough starter is a culture of wild yeast and bacteria.” (line 3)" in note
    assert "- “Fermentation of the dough takes 12 hours" in note
    assert "[[People/Dana Reyes|Dana Reyes]]" in note
    assert (home.root / "inbox/bread.md").read_text() == BREAD


@pytest.mark.parametrize(
    ("invention", "quote", "reason"),
    [
        ("The dough takes 30 hours.", "Fermentation of the dough", "the number 30"),
        ("Omar says sourdough is a culture.", "A sourdough starter", "the name “Omar”"),
        ("Volcanoes erupt under glaciers.", "Volcanoes erupt in winter", "its quote is not in the text"),
        ("Volcanoes erupt under glaciers.", "", "its quote is not in the text"),
        ("Slow fermentation does weaken the crust.", "Slow fermentation", "the opposite"),
        ("More is at https://bacteria.example/dough.", "A sourdough starter", "an address"),
    ],
)
def test_what_the_source_does_not_back_is_dropped_with_its_reason(home, server, invention, quote, reason):
    says = summary_of(("Dana Reyes bakes on Fridays.", "Dana Reyes bakes"), (invention, quote))
    set_up(home, server, says, a=BREAD)
    home.run("ingest")
    note = notes(home)["Slow bread"]
    assert "## Summary\n\nDana Reyes bakes on Fridays.\n\nThe checks left out 1 " in note
    assert re.findall("^- (.*)", note.partition("## Key")[2], re.MULTILINE) == [
        "“Dana Reyes bakes sourdough on Fridays.” (line 6)"
    ]
    assert reason in "".join(log.read_text() for log in home.state.rglob("*.log"))


def test_a_paraphrase_is_not_dropped_for_its_words(home, server):
    said = "A long rise leaves the outside just as firm."
    set_up(home, server, summary_of((said, "Slow fermentation does not weaken the crust. Dana")), a=BREAD)
    home.run("ingest")
    assert f"{said}\n\n## Key points\n\n- “Slow fermentation does not" in notes(home)["Slow bread"]


def test_parts_stored_by_the_first_release_are_used(home, server):
    set_up(home, server, bread=BREAD)
    home.run("ingest")
    old = {"summary": "Bread is slow.", "points": [{"index": 1, "label": "Long"}], "topics": [], "model": "m"}
    home.query("UPDATE ingest_parts SET gist = ?", json.dumps(old))
    home.write("inbox/bread.md", f"{BREAD}\n")
    assert (home.run("ingest").code, len(server.prompts)) == (0, 1)
    assert "Bread is slow.\n\n## Key points\n\n- “Fermentation of" in notes(home)["Slow bread"]


def test_nothing_new_asks_no_model_and_neither_do_a_rename_and_a_copy(home, server):
    set_up(home, server, bread=BREAD)
    home.run("ingest")
    before = notes(home)
    assert home.run("ingest").json["summary"] == "Nothing new in the inbox."
    (home.root / "inbox/bread.md").rename(home.root / "inbox/loaf.md")
    home.run("ingest")
    home.write("inbox/copy.md", BREAD)
    home.run("ingest")
    assert (len(server.prompts), notes(home)) == (1, before)


def test_a_new_file_under_an_old_name_leaves_the_old_note(home, server):
    set_up(home, server, clip=BREAD)
    home.run("ingest")
    (home.root / "inbox/clip.md").unlink()
    home.run("ingest")
    home.write("inbox/clip.md", KIMCHI)
    home.run("ingest")
    assert notes(home).keys() == {"Slow bread", "clip (summary)"}


def test_a_long_source_is_read_whole_resumes_and_pays_only_for_what_changed(home, server):
    def dies_after_two(body):
        return faithful(body) if len(server.prompts) <= 2 else lambda handler: handler.send_json({}, 503)

    set_up(home, server, dies_after_two, Cellars=LONG)
    assert (home.run("ingest").code, notes(home)) == (75, {})
    answered, server.prompts[:] = server.prompts[:2], []
    server.script["big"] = faithful
    assert home.run("ingest").code == 0
    read = re.findall(r"Cellar (\d+)", " ".join(map(asked_text, answered + server.prompts)))
    assert sorted(map(int, read)) == list(range(900))
    server.prompts.clear()
    home.write("inbox/Cellars.md", LONG + "\n\nThe last cellar is empty.")
    home.run("ingest")
    assert len(server.prompts) == 1
    assert list(notes(home)) == ["Cellars"]


def test_work_past_the_time_budget_waits(home, server):
    set_up(home, server, bread=BREAD)
    with home.open_run(budget=0) as run:
        ingest(run)
        assert run.troubles == ["1 source left for the next run. The time budget ran out."]
    home.run("ingest")
    assert list(notes(home)) == ["Slow bread"]


@pytest.mark.parametrize(
    "says",
    [
        "junk",
        summary_of(),
        summary_of(("", "A sourdough starter")),
        lambda _: lambda h: h.send_json(completion("{", "length")),
    ],
)
def test_a_bad_reply_is_warned_of_and_requeued(home, server, says):
    set_up(home, server, says, bread=BREAD)
    assert (home.run("ingest").code, notes(home)) == (75, {})
    assert "bread.md has no checked summary" in warnings(home)[0]
    server.script["big"] = faithful
    assert (home.run("ingest").code, list(notes(home))) == (0, ["Slow bread"])


def test_with_the_model_down_no_unlisted_model_stands_in(home, server):
    set_up(home, server, bread=BREAD)
    down = server.model("big", lambda _: lambda handler: handler.send_json({}, 503))
    home.configure(models={"big": down, "spare": server.model("spare", faithful)})
    assert (home.run("ingest").code, notes(home), server.asked("spare")) == (75, {}, [])
    assert "No summarizer is available" in warnings(home)[0]
    home.configure(roles={"summarizer": ["big", "spare"]})
    assert home.run("ingest").code == 0
    assert "summarized_by: spare" in notes(home)["Slow bread"]


def test_a_source_that_keeps_failing_is_named_and_blocks_nothing(home, server):
    set_up(
        home, server, lambda body: "junk" if "Kimchi" in asked_text(body) else faithful(body), kimchi=KIMCHI
    )
    home.write("inbox/broken.pdf", b"%PDF-1.4 nothing")
    home.run("ingest")
    home.write("inbox/bread.md", BREAD)
    home.run("ingest")
    assert list(notes(home)) == ["Slow bread"]
    assert sorted(text.split()[0] for text in warnings(home) if "2 times" in text) == [
        "broken.pdf",
        "kimchi.md",
    ]


def test_one_stubborn_part_does_not_hold_a_long_source_for_ever(home, server):
    def stubborn(body):
        return "junk" if re.search(r"Cellar \d ", asked_text(body)) else faithful(body)

    set_up(home, server, stubborn, Cellars=LONG)
    assert [home.run("ingest").code for _ in range(3)] == [75, 75, 0]
    assert "got no summary that passed the checks" in notes(home)["Cellars"]


def test_a_model_gets_three_nights_before_its_quote_stands_in(home, server):
    set_up(home, server, summary_of(("A greeting from Omar.", "Hello")), hello="Hello")
    assert [home.run("ingest").code for _ in range(3)] == [75, 75, 0]
    assert "## Summary\n\n“Hello”" in notes(home)["hello"]


def test_a_missing_inbox_is_not_nothing_new(home, server):
    set_up(home, server)
    result = home.run("ingest")
    assert result.code == 1
    assert "Nothing new" not in result.json["summary"]


def test_links_without_text_are_listed_with_no_model(home):
    home.write(
        "links.json", json.dumps([{"title": "A *b* [c]", "url": "https://a.example/x_(y)", "note": "Why"}])
    )
    home.configure(ingest={"inbox": "vault/In"}, bookmarks={"sources": "links.json"})
    home.write("vault/In/pasted.txt", "https://b.example/\n")
    home.write("vault/In/empty.md", "")
    assert (home.run("bookmarks").code, home.run("ingest").code, notes(home)) == (0, 0, {})
    listed = notes(home, ".")["Saved links"]
    assert "(https://a.example/x_%28y%29): Why" in listed
    assert "https://b.example/" in listed


def test_topic_pages_and_the_index_grow_and_link_to_their_sources(home, server):
    set_up(home, server, bread=BREAD)
    home.run("ingest")
    assert notes(home, "Topics") == {}
    home.write("inbox/Kimchi.md", KIMCHI)
    home.run("ingest")
    assert list(notes(home, "Topics")) == ["Fermentation"]
    statements = re.findall(r"^- “.*ermentation.*” \(\[\[(.*)\|", notes(home, "Topics")["Fermentation"], re.M)
    assert sorted(statements) == ["Nightlanes/Sources/Kimchi", "Nightlanes/Sources/Slow bread"]
    assert "[[Nightlanes/Topics/Fermentation|Fermentation]] (2 sources)" in notes(home, ".")["Source index"]


def test_a_word_used_in_another_sense_stays_off_the_topic_page(home, server):
    cells = "Cold slows the chemistry of a cell. Heat shortens the life of a cell, and cold does not."
    prison = "Guards open cell doors at seven each morning. Prisoners sweep cell floors before lunch."

    def says(body):
        if "Guards" in asked_text(body):
            return summary_of(("Doors open early.", "Guards open"), topics=["prisoners"])
        return summary_of(("Heat does harm.", "Heat shortens"), topics=["cells"])

    set_up(home, server, says, a=cells, b=cells.replace("slows", "stalls"), prison=prison)
    home.run("ingest")
    assert sorted(re.findall(r"Sources/(\w+)", notes(home, "Topics")["Cells"])) == ["a", "b"]


def test_a_note_with_an_everyday_title_is_linked_only_from_a_text_about_it(home, server):
    for title in ("Battery", "Door"):
        home.write(f"vault/{title}.md", "Mine.")
    text = "Heat shortens the life of a battery. Keep a spare battery in the cellar, away from the door."
    says = summary_of(("Heat does harm.", "Heat shortens"), topics=["battery"])
    set_up(home, server, says, a=text, b=text.replace("spare", "full"))
    home.run("ingest")
    assert re.findall(r"\[\[(\w+)\|", notes(home)["a"]) == ["Battery"]
    assert "See also [[Battery|Battery]]" in notes(home, "Topics")["Battery (topic)"]


def test_edits_survive_and_a_moved_note_is_followed(home, server):
    set_up(home, server, bread=BREAD, Kimchi=KIMCHI)
    home.run("ingest")
    edited = [home.vault / "Nightlanes" / name for name in ("Sources/Slow bread.md", "Source index.md")]
    for note in edited:
        note.write_text("Mine.")
    (home.vault / "Nightlanes/Sources/Kimchi.md").rename(home.vault / "Kimchi.md")
    home.write("inbox/bread.md", BREAD.replace("wild yeast", "rye yeast"))
    assert home.run("ingest").code == 0
    assert [note.read_text() for note in edited] == ["Mine.", "Mine."]
    index = notes(home, ".")["Source index (new)"]
    assert "[[Kimchi|Kimchi]]" in index
    assert "[[Nightlanes/Sources/Slow bread (summary)|" in index


def test_a_new_note_takes_no_name_and_no_link(home, server):
    home.write("vault/Cafe\u0301.md", '---\nup: "[[Wanted]]"\n---\n[x](Also%20wanted.md)')
    titles = ["CAFÉ", "wanted", "Also wanted", "Same", "same", "../a/b: c?"]
    set_up(home, server, **{f"s{n}": f"# {title}\n\n{KIMCHI}" for n, title in enumerate(titles)})
    home.run("ingest")
    assert {name.lower() for name in notes(home)} == {
        *(f"{title} (summary)" for title in ("café", "wanted", "also wanted", "same")),
        "same",
        "a b c",
    }


def test_source_and_model_text_stays_text(home, server):
    trap = (
        "Fermentation ![p](https://t.example/p.png) <iframe src=x> <% run() %> `$= dv.go()` [[Plan]] "
        "[due:: now] #urgent password: hunter2Xq99 and more fermentation."
    )
    set_up(home, server)
    home.write(
        "inbox/a.txt",
        f"---\ntitle: {json.dumps(trap)}\n---\n{trap}\n\n- [ ] Fermentation forged 📅 2027-01-01",
    )
    home.write("inbox/b.txt", f"{trap} Again, fermentation.\n```dataviewjs\ndv.go()\n```")
    assert home.run("ingest").code == 0
    written = list((home.vault / "Nightlanes").rglob("*.md"))
    assert len(written) >= 4
    for note in written:
        assert not re.search(
            r"<|!\[|(?<!\\)`|\[\[Plan|due::|^- \[ \]|📅|hunter2", note.read_text(), re.MULTILINE
        )
    assert "hunter2" not in json.dumps(server.prompts)


@pytest.mark.parametrize("after", [True, False])
@pytest.mark.parametrize("write", range(4))
def test_a_run_that_dies_at_any_write_is_finished_by_the_next(home, server, monkeypatch, write, after):
    set_up(home, server, bread=BREAD, Kimchi=KIMCHI)
    real, writes = Vault.write, iter(range(9))

    def dying(*arguments, **options):
        is_last = next(writes) == write
        if after or not is_last:
            real(*arguments, **options)
        if is_last:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, home.open_run() as run, pytest.raises(KeyboardInterrupt):
        patch.setattr(Vault, "write", dying)
        ingest(run)
    assert home.run("ingest").code == 0
    names = sorted(note.stem for note in home.vault.rglob("*.md"))
    assert names == ["Fermentation", "Kimchi", "Slow bread", "Source index"]
    assert len(server.prompts) == 2


@pytest.mark.skipif(not SHARED.exists(), reason="needs the public data")
def test_a_real_vault_is_left_byte_for_byte(home, server):
    shutil.copytree(SHARED / "vault", home.vault, dirs_exist_ok=True, copy_function=shutil.copyfile)
    home.vault.chmod(0o755)
    before = {file: file.read_bytes() for file in home.vault.rglob("*") if file.is_file()}
    set_up(home, server, inbox="vault/Clippings")
    assert home.run("ingest").code == 0
    assert "[[Clippings/Buy wisely|" in notes(home)["Buy wisely (summary)"]
    assert before == {file: file.read_bytes() for file in before}


@given(st.text(alphabet="aB .!?”。", max_size=900), st.integers(20, 300))
def test_cutting_loses_no_text(text, size):
    parts = parts_of([Sentence(piece, "") for piece in cut(text)], size)
    assert "".join("".join(part.text for part in parts).split()) == "".join(text.split())


TAX = "# Tax notice\n\nThe assessment for last year is payable within thirty days of this letter.\n"


@pytest.mark.parametrize("other", [TAX, TAX.replace("Tax notice", "Slow bread")])
def test_another_document_under_the_same_name_gets_a_note_of_its_own(home, server, other):
    set_up(home, server, download=BREAD)
    home.run("ingest")
    bread = notes(home)["Slow bread"]
    home.write("inbox/download.md", other)
    assert home.run("ingest").code == 0
    assert len(notes(home)) == 2
    assert notes(home)["Slow bread"] == bread
    assert "2 sources" in notes(home, "")["Source index"]


def test_a_formatter_that_adds_blank_lines_causes_no_second_index(home, server):
    set_up(home, server, bread=BREAD)
    home.run("ingest")
    home.write("vault/Nightlanes/Source index.md", notes(home, "")["Source index"] + "\n\n")
    home.write("inbox/kimchi.md", KIMCHI)
    home.run("ingest")
    assert list(notes(home, "")) == ["Source index"]
    assert "2 sources" in notes(home, "")["Source index"]


@pytest.mark.parametrize("states_its_source", [True, False])
def test_after_a_lost_database_no_note_is_written_twice(home, server, states_its_source):
    set_up(home, server, bread=BREAD, kimchi=KIMCHI)
    home.run("ingest")
    if not states_its_source:
        for name, text in notes(home).items():
            home.write(f"vault/Nightlanes/Sources/{name}.md", re.sub("source_sha256: .*\n", "", text))
    before, topics, asked = notes(home), set(notes(home, "Topics")), len(server.asked("big"))
    shutil.rmtree(home.state)
    home.write("inbox/tax.md", TAX)
    assert home.run("ingest").code == 0
    assert notes(home) == before | {"Tax notice": notes(home)["Tax notice"]}
    assert len(server.asked("big")) == asked + 1
    assert set(notes(home, "Topics")) == topics
    assert list(notes(home, "")) == ["Source index"]
    assert "3 sources" in notes(home, "")["Source index"]
