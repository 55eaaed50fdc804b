-- A task is named by the id of the first finding that was made of it, which may never become an item.

-- The queue items that may stand for a task. An item has the id of the finding that made it.
CREATE TABLE same_tasks (
    task TEXT NOT NULL,
    item TEXT NOT NULL,
    PRIMARY KEY (task, item)
) WITHOUT ROWID;

-- Kept findings on what became of a task. Each waits here until the task is on the queue.
CREATE TABLE task_updates (
    finding TEXT PRIMARY KEY,
    task TEXT NOT NULL,
    now TEXT NOT NULL,
    owner TEXT,
    due TEXT,
    citation TEXT NOT NULL,
    added TEXT NOT NULL,
    applied INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX task_updates_waiting ON task_updates (added) WHERE NOT applied;

-- What a lane has compared: a task with all later sources, a source with all tasks, or one task with one line.
CREATE TABLE followed (
    lane TEXT NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('task', 'source', 'line')),
    key TEXT NOT NULL,
    PRIMARY KEY (lane, kind, key)
) WITHOUT ROWID;
