-- The reports that report-qa has judged. `gist` is a hash of the text without dates and times, `checked`
-- the verdict from code's checks alone. depth, of its claims: 0 unread, 1 skipped by a small worker, 2 read.
CREATE TABLE judged_reports (
    path TEXT PRIMARY KEY,
    size INTEGER NOT NULL,
    mtime_ns INTEGER NOT NULL,
    sha256 TEXT NOT NULL,
    gist TEXT NOT NULL,
    checked TEXT NOT NULL,
    depth INTEGER NOT NULL
) WITHOUT ROWID;
CREATE INDEX judged_reports_by_gist ON judged_reports (gist);
