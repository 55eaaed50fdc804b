-- The sources that a lane has had its first look at, for what it seeks now (`edition`).
-- State 1 knew only files: an `inherited` row is one, until the next run finds the source that holds it.
CREATE TABLE first_looks (
    lane TEXT NOT NULL,
    edition TEXT NOT NULL,
    source BLOB NOT NULL,
    inherited INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (lane, edition, source, inherited)
) WITHOUT ROWID;

-- What was there on the day of a first look. `sha256` is '' until the file has been opened.
CREATE TABLE first_look_files (
    lane TEXT NOT NULL,
    path BLOB NOT NULL,
    sha256 TEXT NOT NULL,
    day TEXT NOT NULL,
    PRIMARY KEY (lane, path, sha256)
) WITHOUT ROWID;
CREATE INDEX first_look_files_by_content ON first_look_files (lane, sha256);

INSERT INTO first_looks (lane, edition, source, inherited)
SELECT lane, coalesce((SELECT find FROM own_lanes WHERE name = lane), ''), CAST(path AS BLOB), 1
FROM ledger_files;

-- Text that was skipped may be read years later. The lane's earliest known run stands for its first look.
INSERT INTO first_look_files (lane, path, sha256, day)
SELECT lane, CAST(path AS BLOB), sha256, coalesce(
    (SELECT date(min(started), 'unixepoch', 'localtime') FROM runs WHERE step = 'lane ' || lane),
    date('now', 'localtime')
)
FROM ledger_files;
