-- What each of the user's own lanes looked for when it last ran.
CREATE TABLE own_lanes (name TEXT PRIMARY KEY, find TEXT NOT NULL) WITHOUT ROWID;
