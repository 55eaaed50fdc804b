-- status: running, ok, held, failed or killed. Times are Unix seconds.
CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    step TEXT NOT NULL,
    started REAL NOT NULL,
    finished REAL,
    status TEXT NOT NULL DEFAULT 'running',
    summary TEXT NOT NULL DEFAULT '',
    on_terminal INTEGER NOT NULL DEFAULT 0,
    one_off INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX runs_by_step ON runs (step, started);

-- What a run wants the brief to say.
CREATE TABLE run_facts (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    name TEXT NOT NULL,
    level TEXT NOT NULL,
    text TEXT NOT NULL
);
CREATE INDEX run_facts_by_run ON run_facts (run);

-- outcome: ok, invalid or down. Pruning folds old rows into one a model, so `requests` can exceed 1.
CREATE TABLE calls (
    at REAL NOT NULL,
    run INTEGER,
    step TEXT NOT NULL,
    model TEXT NOT NULL,
    identity TEXT NOT NULL,
    requests INTEGER NOT NULL DEFAULT 1,
    prompt_tokens INTEGER NOT NULL,
    output_tokens INTEGER NOT NULL,
    estimated INTEGER NOT NULL,
    seconds REAL NOT NULL,
    outcome TEXT NOT NULL
);
CREATE INDEX calls_by_time ON calls (at);

-- What the latest bench decided about a model.
CREATE TABLE grades (
    identity TEXT PRIMARY KEY,
    worker TEXT,
    reviews INTEGER,
    threshold REAL
);

-- Paths are relative to the vault. `previous` is the content being replaced, until the write has landed.
CREATE TABLE written (
    path TEXT PRIMARY KEY,
    sha256 TEXT NOT NULL,
    previous TEXT,
    step TEXT NOT NULL,
    at REAL NOT NULL
);
