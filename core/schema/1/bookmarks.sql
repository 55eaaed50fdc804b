-- `folders` is the limit it was read under, and `signature` its size and time then.
CREATE TABLE bookmark_stores (
    path TEXT NOT NULL,
    folders TEXT NOT NULL,
    signature TEXT NOT NULL,
    PRIMARY KEY (path, folders)
);

-- state: old (in a browser before its first run), new (owed a note), link (noted without its page),
-- or done (the page is saved, or never will be). `name` is its note's path in the inbox.
CREATE TABLE bookmarks (
    key TEXT PRIMARY KEY,
    url TEXT NOT NULL,
    title TEXT NOT NULL,
    added REAL,
    folder TEXT NOT NULL,
    keywords TEXT NOT NULL,
    description TEXT NOT NULL,
    state TEXT NOT NULL,
    name TEXT,
    tries INTEGER NOT NULL DEFAULT 0,
    tried_on TEXT NOT NULL DEFAULT ''
);
CREATE INDEX bookmarks_by_state ON bookmarks (state);
