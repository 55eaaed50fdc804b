-- The files a lane has seen. depth: 0 not finished, 1 finished by a small worker, 2 read whole.
CREATE TABLE ledger_files (
    lane TEXT NOT NULL,
    path TEXT NOT NULL,
    size INTEGER NOT NULL,
    mtime_ns INTEGER NOT NULL,
    sha256 TEXT NOT NULL,
    date TEXT NOT NULL,
    depth INTEGER NOT NULL,
    -- Words not read yet, whether waiting or skipped.
    words_left INTEGER NOT NULL,
    -- Why it cannot be read.
    problem TEXT,
    PRIMARY KEY (lane, path)
) WITHOUT ROWID;

-- Lines by a hash of their lane and content. depth: 1 skipped, 2 read. `origin` is from the file's hash.
CREATE TABLE ledger_lines (
    key INTEGER PRIMARY KEY,
    depth INTEGER NOT NULL,
    origin INTEGER NOT NULL
);
