-- The full-text index of `ask`. `path` is bytes, as a file name need not be Unicode.
CREATE TABLE index_files (
    id INTEGER PRIMARY KEY,
    path BLOB NOT NULL UNIQUE,
    size INTEGER NOT NULL,
    mtime_ns INTEGER NOT NULL,
    -- Why it cannot be read.
    problem TEXT
);

-- A run of sentences with a few of their neighbours, as JSON.
CREATE TABLE index_blocks (
    id INTEGER PRIMARY KEY,
    file INTEGER NOT NULL REFERENCES index_files ON DELETE CASCADE,
    date TEXT NOT NULL,
    json TEXT NOT NULL
);
CREATE INDEX index_blocks_by_date ON index_blocks (date);
CREATE INDEX index_blocks_by_file ON index_blocks (file);

-- The word stems of each block and of its speakers' names, under the block's id.
CREATE VIRTUAL TABLE index_stems USING fts5 (words, speakers, tokenize = ascii);
CREATE TRIGGER index_block_removed AFTER DELETE ON index_blocks BEGIN
    DELETE FROM index_stems WHERE rowid = old.id;
END;
