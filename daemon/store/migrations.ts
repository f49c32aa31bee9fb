/** A store's format is the number of these that it has had. Add to the end, and never edit one that is released. */
export const MIGRATIONS = [
  `
  CREATE TABLE queue (paused INTEGER NOT NULL, reportedAt TEXT) STRICT;
  INSERT INTO queue VALUES (0, NULL);

  CREATE TABLE projects (
    id INTEGER PRIMARY KEY,
    folder TEXT NOT NULL UNIQUE,
    parallel INTEGER NOT NULL,
    paused INTEGER NOT NULL DEFAULT 0
  ) STRICT;

  CREATE TABLE tasks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    projectId INTEGER NOT NULL REFERENCES projects,
    state TEXT NOT NULL DEFAULT 'queued' CHECK (state IN ('queued', 'running', 'parked', 'done', 'discarded')),
    position INTEGER NOT NULL,
    attempt INTEGER NOT NULL DEFAULT 0,
    stage TEXT,
    stopping INTEGER NOT NULL DEFAULT 0,
    unpublished INTEGER NOT NULL DEFAULT 0,
    resumes INTEGER NOT NULL DEFAULT 0,
    workedMs INTEGER NOT NULL DEFAULT 0,
    "after" INTEGER REFERENCES tasks ON DELETE SET NULL,
    notBefore TEXT,
    behind INTEGER NOT NULL DEFAULT 0,
    merges INTEGER NOT NULL DEFAULT 0,
    conflicted INTEGER NOT NULL DEFAULT 0,
    agent TEXT NOT NULL,
    judge TEXT,
    wait TEXT,
    reason TEXT,
    root TEXT NOT NULL,
    target TEXT NOT NULL,
    origin TEXT NOT NULL,
    branch TEXT NOT NULL,
    base TEXT,
    head TEXT,
    landed TEXT,
    landedAt TEXT,
    pullRequest TEXT,
    landing TEXT,
    brought TEXT,
    undone TEXT,
    folderName TEXT NOT NULL,
    workspace TEXT,
    threadFormat TEXT,
    createdAt TEXT NOT NULL,
    changedAt TEXT NOT NULL,
    title TEXT NOT NULL,
    checks TEXT,
    allowTestChanges TEXT NOT NULL DEFAULT 'false',
    allowBaseFailures TEXT NOT NULL DEFAULT 'false',
    usage TEXT,
    spend TEXT,
    spent TEXT,
    caveats TEXT NOT NULL DEFAULT '[]',
    attachments TEXT NOT NULL,
    withheld TEXT NOT NULL DEFAULT '[]',
    source TEXT,
    evidence TEXT,
    criteria TEXT NOT NULL DEFAULT '[]',
    brief TEXT NOT NULL,
    originalBrief TEXT,
    CONSTRAINT only_parked_has_a_reason CHECK ((state = 'parked') = (reason IS NOT NULL)),
    CONSTRAINT only_queued_waits CHECK (state = 'queued' OR wait IS NULL),
    CONSTRAINT evidence_is_about_head CHECK (evidence IS NULL OR evidence ->> 'commit' IS head),
    CONSTRAINT done_has_evidence_or_was_accepted
      CHECK (state <> 'done' OR (head IS NOT NULL AND (evidence IS NOT NULL OR caveats ->> '$[0].code' IS 'accepted')))
  ) STRICT;
  CREATE INDEX tasks_in_order ON tasks (position);
  CREATE INDEX tasks_by_state ON tasks (state, position);
  CREATE INDEX tasks_by_project ON tasks (projectId, state, position);
  CREATE INDEX tasks_unpublished ON tasks (id) WHERE unpublished;
  CREATE INDEX tasks_with_a_wait ON tasks (id) WHERE wait IS NOT NULL;
  CREATE INDEX tasks_by_predecessor ON tasks ("after") WHERE "after" IS NOT NULL;
  CREATE INDEX tasks_by_start ON tasks (notBefore) WHERE state = 'queued' AND notBefore IS NOT NULL;
  CREATE INDEX tasks_to_land ON tasks (position, projectId) WHERE state = 'done' AND landed IS NULL;
  CREATE INDEX tasks_to_stack ON tasks (projectId, target, position) WHERE state = 'done' AND landed IS NULL;
  CREATE INDEX tasks_by_landing ON tasks (landedAt) WHERE landedAt IS NOT NULL;
  CREATE INDEX tasks_by_reason ON tasks (reason ->> 'code', position) WHERE state = 'parked';
  CREATE INDEX tasks_by_parking ON tasks (state, changedAt) WHERE state = 'parked';
  CREATE INDEX tasks_being_landed ON tasks (id) WHERE landing IS NOT NULL;
  CREATE INDEX tasks_by_source ON tasks (source) WHERE source IS NOT NULL;

  CREATE TABLE history (
    id INTEGER PRIMARY KEY,
    taskId INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
    at TEXT NOT NULL,
    state TEXT NOT NULL,
    code TEXT,
    spend TEXT,
    sentBack INTEGER NOT NULL DEFAULT 0
  ) STRICT;
  CREATE INDEX history_by_task ON history (taskId);
  CREATE INDEX history_by_time ON history (at);

  CREATE TABLE counts (
    state TEXT PRIMARY KEY,
    count INTEGER NOT NULL DEFAULT 0,
    unlanded INTEGER NOT NULL DEFAULT 0
  ) STRICT;
  INSERT INTO counts (state) VALUES ('queued'), ('running'), ('parked'), ('done'), ('discarded');
  CREATE TRIGGER count_insert AFTER INSERT ON tasks BEGIN
    UPDATE counts SET count = count + 1, unlanded = unlanded + (NEW.landed IS NULL) WHERE state = NEW.state;
  END;
  CREATE TRIGGER count_update AFTER UPDATE OF state, landed ON tasks BEGIN
    UPDATE counts SET count = count - 1, unlanded = unlanded - (OLD.landed IS NULL) WHERE state = OLD.state;
    UPDATE counts SET count = count + 1, unlanded = unlanded + (NEW.landed IS NULL) WHERE state = NEW.state;
  END;
  CREATE TRIGGER count_delete AFTER DELETE ON tasks BEGIN
    UPDATE counts SET count = count - 1, unlanded = unlanded - (OLD.landed IS NULL) WHERE state = OLD.state;
  END;

  CREATE TABLE turns (
    taskId INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
    n INTEGER NOT NULL,
    purpose TEXT NOT NULL,
    unsavedIn TEXT,
    outcome TEXT CHECK (outcome IN ('completed', 'cut')),
    cause TEXT,
    detail TEXT,
    "commit" TEXT,
    startedAt TEXT NOT NULL,
    endedAt TEXT,
    intents TEXT NOT NULL DEFAULT '[]',
    message TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (taskId, n),
    CONSTRAINT only_a_cut_has_a_cause CHECK ((outcome IS 'cut') = (cause IS NOT NULL)),
    CONSTRAINT saved_has_an_outcome CHECK (unsavedIn IS NOT NULL OR outcome IS NOT NULL)
  ) STRICT;
  CREATE UNIQUE INDEX one_turn_a_workspace ON turns (unsavedIn) WHERE unsavedIn IS NOT NULL;

  CREATE TABLE points (
    id INTEGER PRIMARY KEY,
    taskId INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
    name TEXT NOT NULL,
    json TEXT NOT NULL,
    UNIQUE (taskId, name)
  ) STRICT;

  CREATE TABLE messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    taskId INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
    kind TEXT NOT NULL,
    status TEXT NOT NULL DEFAULT 'pending' CHECK (status IN ('pending', 'sent', 'delivered')),
    attached TEXT NOT NULL,
    text TEXT NOT NULL
  ) STRICT;
  CREATE INDEX messages_by_task ON messages (taskId);

  CREATE TABLE threads (
    taskId INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
    n INTEGER NOT NULL,
    json TEXT NOT NULL,
    PRIMARY KEY (taskId, n)
  ) STRICT;

  CREATE TABLE holds (
    agent TEXT PRIMARY KEY,
    code TEXT NOT NULL,
    detail TEXT NOT NULL,
    until INTEGER,
    dueAt INTEGER,
    strikes INTEGER NOT NULL
  ) STRICT;

  CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    projectId INTEGER NOT NULL REFERENCES projects,
    key TEXT NOT NULL,
    passed INTEGER NOT NULL,
    at INTEGER NOT NULL,
    json TEXT NOT NULL,
    UNIQUE (projectId, key)
  ) STRICT;

  CREATE TABLE schedules (id INTEGER PRIMARY KEY AUTOINCREMENT, dueAt TEXT, json TEXT NOT NULL) STRICT;

  CREATE TABLE looks (
    taskId INTEGER PRIMARY KEY REFERENCES tasks ON DELETE CASCADE,
    base TEXT NOT NULL,
    head TEXT NOT NULL,
    at TEXT NOT NULL
  ) STRICT;

  CREATE TABLE days (day TEXT NOT NULL, agent TEXT NOT NULL, spend TEXT NOT NULL, PRIMARY KEY (day, agent)) STRICT;

  CREATE TABLE events (
    taskId INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
    seq INTEGER NOT NULL,
    json TEXT NOT NULL,
    PRIMARY KEY (taskId, seq)
  ) STRICT;
  `,
  // The keys of format 1's cached runs left inputs out.
  `
  ALTER TABLE tasks ADD COLUMN unmergedWork TEXT NOT NULL DEFAULT '[]';
  ALTER TABLE tasks ADD COLUMN unmarkedConflicts TEXT NOT NULL DEFAULT '[]';
  ALTER TABLE tasks ADD COLUMN removedHead TEXT;
  CREATE INDEX tasks_by_landed_target ON tasks (root, target, landed) WHERE brought IS NOT NULL;
  DELETE FROM runs;
  `,
];
