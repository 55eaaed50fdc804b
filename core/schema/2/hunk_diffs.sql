-- See `Hunk` in lanes/codebase_sentinel/memory.py. A hunk from state 1 has only its added lines.
ALTER TABLE hunks ADD COLUMN old_blob TEXT NOT NULL DEFAULT '';
ALTER TABLE hunks ADD COLUMN removed TEXT NOT NULL DEFAULT '[]';
ALTER TABLE hunks ADD COLUMN blame TEXT NOT NULL DEFAULT '{}';
