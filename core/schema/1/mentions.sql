-- Each time that a source raises a pain, a request or a chore. `words`, `before` and `after` are hashes of
-- the line and its neighbours, which tell a copy. `theme` is the id of the first mention of the same thing,
-- and NULL until the mention has been sorted.
CREATE TABLE mentions (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    claim TEXT NOT NULL,
    quote TEXT NOT NULL,
    path TEXT NOT NULL,
    sha256 TEXT NOT NULL,
    -- Which message or day, where one file holds several.
    part TEXT NOT NULL,
    date TEXT NOT NULL,
    speaker TEXT NOT NULL,
    words TEXT NOT NULL,
    before TEXT,
    after TEXT,
    made_by TEXT NOT NULL,
    tentative INTEGER NOT NULL,
    theme INTEGER
);
CREATE INDEX mentions_by_words ON mentions (words);
CREATE INDEX mentions_by_theme ON mentions (theme);

-- The last finding about each theme, and how many sources it counted.
CREATE TABLE themes (
    id INTEGER PRIMARY KEY,
    sources INTEGER NOT NULL,
    report INTEGER NOT NULL,
    position INTEGER NOT NULL,
    -- How many sources the last finding that was kept before that one counted.
    known INTEGER NOT NULL
);
