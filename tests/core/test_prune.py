import time

from core.state.prune import prune

DAY = 86400
TOTALS = "SELECT estimated, sum(requests), sum(prompt_tokens), sum(output_tokens) FROM calls GROUP BY 1"


def test_years_of_nights_stay_small_and_the_totals_right(home):
    now = time.time()
    old, recent = (
        home.write("state/outbox/2001-01-01-001-a.eml", ""),
        home.write("state/outbox/2999-01-01.json", ""),
    )
    with home.open_run() as run:
        for age in reversed(range(1000)):
            at = now - age * DAY - 60
            row = run.db.execute("INSERT INTO runs (step, started) VALUES ('review', ?)", (at,))
            run.db.execute(
                "INSERT INTO run_facts (run, name, level, text) VALUES (?, 'n', 'OK', 't')", (row.lastrowid,)
            )
            run.db.execute(
                """INSERT INTO calls (at, run, step, model, identity,
                       requests, prompt_tokens, output_tokens, estimated, seconds, outcome)
                   VALUES (?, 1, 's', 'm', 'i', 1, ?, 7, ?, 1, 'ok')""",
                (at, age, age % 2),
            )
        run.db.execute("INSERT INTO runs (step, started) VALUES ('job yearly', ?)", (now - 400 * DAY,))
        before = home.query(TOTALS)
        for _ in range(2):
            prune(run.db, home.state)
    assert home.query(TOTALS) == before
    sizes = [len(home.query(f"SELECT 1 FROM {table}")) for table in ("runs", "run_facts", "calls")]
    assert sizes == [91, 90, 92]
    assert (old.exists(), recent.exists()) == (False, True)


def test_only_old_settled_reports_are_forgotten(home):
    old = time.time() - 91 * DAY
    rows = {
        "settled": (old, 0, 0),
        "recent": (time.time(), 0, 0),
        "owed": (old, 1, 0),
        "unwritten": (old, 0, 1),
    }
    with home.open_run() as run:
        for note, row in (rows | {"of a theme": (old, 0, 0)}).items():
            report = run.db.execute(
                """INSERT INTO reports (id, run, lane, head, note, changed, owed, stale)
                   VALUES (NULL, 1, '', '', ?, ?, ?, ?)""",
                (note, *row),
            )
            run.db.execute(
                "INSERT INTO report_parts (report, kind, position, json) VALUES (?, 'findings', 0, '')",
                (report.lastrowid,),
            )
        run.db.execute(
            "INSERT INTO themes (id, sources, report, position, known) VALUES (1, 2, ?, 0, 0)",
            (report.lastrowid,),
        )
        prune(run.db, home.state)
    kept = home.query("SELECT note FROM report_parts LEFT JOIN reports ON id = report ORDER BY report")
    assert [row["note"] for row in kept] == ["recent", "owed", "unwritten", "of a theme"]
