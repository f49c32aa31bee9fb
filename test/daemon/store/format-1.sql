-- A store as xone 0.1.0 wrote it, dumped by sqlite3, with {project} for its repository and {tip} for a commit.
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE queue (paused INTEGER NOT NULL, reportedAt TEXT) STRICT;
INSERT INTO queue VALUES(1,NULL);
CREATE TABLE projects (
    id INTEGER PRIMARY KEY,
    folder TEXT NOT NULL UNIQUE,
    parallel INTEGER NOT NULL,
    paused INTEGER NOT NULL DEFAULT 0
  ) STRICT;
INSERT INTO projects VALUES(1,'{project}',1,0);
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
INSERT INTO tasks VALUES(1,1,'done',1,1,NULL,0,0,0,812,NULL,NULL,0,0,0,'local',NULL,NULL,NULL,'{project}','main','57531745d276c7fd96ebace535a11a9997c77d25','xone/1-write-the-cafes-name','57531745d276c7fd96ebace535a11a9997c77d25','8a39d18441cfbe24f591ae68c5fed334e34bf668','{tip}','2027-01-05T20:22:12.229Z',NULL,NULL,'{"base":"57531745d276c7fd96ebace535a11a9997c77d25","head":"{tip}"}',NULL,'c79562eb-43f9-4afa-88c2-ef749d3790a5','1/agent-1','model','2027-01-05T20:22:11.286Z','2027-01-05T20:22:12.109Z','Write the café''s name',NULL,'false','false','{"input":3463,"output":30,"cacheRead":0,"cacheWrite":0}','{"ms":491,"tokens":3493,"usd":null,"usdIsPartial":true}','{"ms":491,"tokens":3493,"usd":null,"usdIsPartial":true}','[]','[]','[]',NULL,'{"commit":"8a39d18441cfbe24f591ae68c5fed334e34bf668","base":"57531745d276c7fd96ebace535a11a9997c77d25","changes":{"files":1,"additions":1,"deletions":0},"protectedPaths":[],"unresolved":[],"setupFailure":null,"checks":[{"command":"true","status":"passed","exitCode":0,"durationMs":14,"output":""}],"flaky":[],"baseChecks":[],"baseFailing":[],"testChanges":null,"proof":{"result":"untested","tests":[]},"unchecked":["Which tests ran in `true`: no test runner reported."],"verdict":"pass","judge":{"agent":"local","summary":"The scripted judge says pass.","findings":[]}}','[]','Write the café''s name',NULL);
INSERT INTO tasks VALUES(2,1,'parked',2,1,NULL,0,0,0,270,NULL,NULL,0,0,0,'local',NULL,NULL,'{"code":"question","message":"The agent asks:\nWhich colour?","next":"xonectl feedback 2 \"…\""}','{project}','main','{tip}','xone/2-paint-it','{tip}','2b81ffd9ffc82b0dd30f3e3bff4dc415187bd324',NULL,NULL,NULL,NULL,NULL,NULL,'bd68e544-8295-45b8-9a95-df84b70dce7f','1/agent-1','model','2027-01-05T20:22:12.242Z','2027-01-05T20:22:12.518Z','Paint it',NULL,'false','false','{"input":2551,"output":20,"cacheRead":0,"cacheWrite":0}','{"ms":142,"tokens":2571,"usd":null,"usdIsPartial":true}','{"ms":142,"tokens":2571,"usd":null,"usdIsPartial":true}','[]','[]','[]',NULL,NULL,'[]','Paint it',NULL);
INSERT INTO tasks VALUES(3,1,'queued',3,0,NULL,0,0,0,0,2,NULL,0,0,0,'local',NULL,NULL,NULL,'{project}','main','{tip}','xone/3-go-on-from-there',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'cbf342a7-ba39-4748-bf29-6b2ac99e1731',NULL,NULL,'2027-01-05T20:22:12.613Z','2027-01-05T20:22:12.613Z','Go on from there',NULL,'false','false',NULL,NULL,NULL,'[]','[]','[]',NULL,NULL,'[]','Go on from there',NULL);
INSERT INTO tasks VALUES(4,1,'discarded',4,0,NULL,0,0,0,0,NULL,NULL,0,0,0,'local',NULL,NULL,NULL,'{project}','main','{tip}','xone/4-never-mind',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'c46d41d5-ecd1-4f17-aa48-1999fa8a6b9f',NULL,NULL,'2027-01-05T20:22:12.634Z','2027-01-05T20:22:12.646Z','Never mind',NULL,'false','false',NULL,NULL,NULL,'[]','[]','[]',NULL,NULL,'[]','Never mind',NULL);
INSERT INTO tasks VALUES(5,1,'queued',5,0,NULL,0,0,0,0,NULL,NULL,0,0,0,'local','none',NULL,NULL,'{project}','main','{tip}','xone/5-take-a-note',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'d298eff3-6a1f-4232-9234-856a4afb950f',NULL,NULL,'2027-01-05T20:22:12.661Z','2027-01-05T20:22:12.661Z','Take a note',NULL,'false','false',NULL,NULL,NULL,'[]','[]','[]',NULL,NULL,'[]','Take a note',NULL);
CREATE TABLE history (
    id INTEGER PRIMARY KEY,
    taskId INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
    at TEXT NOT NULL,
    state TEXT NOT NULL,
    code TEXT,
    spend TEXT,
    sentBack INTEGER NOT NULL DEFAULT 0
  ) STRICT;
INSERT INTO history VALUES(1,1,'2027-01-05T20:22:11.286Z','queued',NULL,'{"ms":0,"tokens":null,"usd":null,"usdIsPartial":false}',0);
INSERT INTO history VALUES(2,1,'2027-01-05T20:22:11.293Z','running',NULL,'{"ms":0,"tokens":null,"usd":null,"usdIsPartial":false}',0);
INSERT INTO history VALUES(3,1,'2027-01-05T20:22:12.109Z','done',NULL,'{"ms":491,"tokens":3493,"usd":null,"usdIsPartial":true}',0);
INSERT INTO history VALUES(4,2,'2027-01-05T20:22:12.242Z','queued',NULL,'{"ms":0,"tokens":null,"usd":null,"usdIsPartial":false}',0);
INSERT INTO history VALUES(5,2,'2027-01-05T20:22:12.245Z','running',NULL,'{"ms":0,"tokens":null,"usd":null,"usdIsPartial":false}',0);
INSERT INTO history VALUES(6,2,'2027-01-05T20:22:12.518Z','parked','question','{"ms":142,"tokens":2571,"usd":null,"usdIsPartial":true}',0);
INSERT INTO history VALUES(7,3,'2027-01-05T20:22:12.613Z','queued','paused','{"ms":0,"tokens":null,"usd":null,"usdIsPartial":false}',0);
INSERT INTO history VALUES(8,4,'2027-01-05T20:22:12.634Z','queued','paused','{"ms":0,"tokens":null,"usd":null,"usdIsPartial":false}',0);
INSERT INTO history VALUES(9,4,'2027-01-05T20:22:12.646Z','discarded',NULL,'{"ms":0,"tokens":null,"usd":null,"usdIsPartial":false}',0);
INSERT INTO history VALUES(10,5,'2027-01-05T20:22:12.661Z','queued','paused','{"ms":0,"tokens":null,"usd":null,"usdIsPartial":false}',0);
CREATE TABLE counts (
    state TEXT PRIMARY KEY,
    count INTEGER NOT NULL DEFAULT 0,
    unlanded INTEGER NOT NULL DEFAULT 0
  ) STRICT;
INSERT INTO counts VALUES('queued',2,2);
INSERT INTO counts VALUES('running',0,0);
INSERT INTO counts VALUES('parked',1,1);
INSERT INTO counts VALUES('done',1,0);
INSERT INTO counts VALUES('discarded',1,1);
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
INSERT INTO turns VALUES(1,1,'brief',NULL,'completed',NULL,NULL,'8a39d18441cfbe24f591ae68c5fed334e34bf668','2027-01-05T20:22:11.438Z','2027-01-05T20:22:11.907Z','["a.txt"]','Written.');
INSERT INTO turns VALUES(2,1,'brief',NULL,'completed',NULL,NULL,'2b81ffd9ffc82b0dd30f3e3bff4dc415187bd324','2027-01-05T20:22:12.299Z','2027-01-05T20:22:12.444Z','["b.txt"]','QUESTION: Which colour?');
CREATE TABLE points (
    id INTEGER PRIMARY KEY,
    taskId INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
    name TEXT NOT NULL,
    json TEXT NOT NULL,
    UNIQUE (taskId, name)
  ) STRICT;
INSERT INTO points VALUES(1,1,'0','{"at":"2027-01-05T20:22:11.438Z","base":"57531745d276c7fd96ebace535a11a9997c77d25","outcome":null,"cause":null,"changes":{"files":0,"additions":0,"deletions":0},"name":"0","kind":"base","commit":"57531745d276c7fd96ebace535a11a9997c77d25","summary":"The tip of main"}');
INSERT INTO points VALUES(2,1,'1.1','{"at":"2027-01-05T20:22:11.870Z","base":"57531745d276c7fd96ebace535a11a9997c77d25","outcome":null,"cause":null,"changes":{"files":1,"additions":1,"deletions":0},"name":"1.1","kind":"checkpoint","commit":"c2ea986176389372200fb744435b69825feedcb1","summary":"Checkpoint"}');
INSERT INTO points VALUES(3,1,'1','{"at":"2027-01-05T20:22:11.954Z","base":"57531745d276c7fd96ebace535a11a9997c77d25","outcome":"completed","cause":null,"changes":{"files":1,"additions":1,"deletions":0},"name":"1","kind":"turn","commit":"8a39d18441cfbe24f591ae68c5fed334e34bf668","summary":"Written."}');
INSERT INTO points VALUES(4,2,'0','{"at":"2027-01-05T20:22:12.299Z","base":"{tip}","outcome":null,"cause":null,"changes":{"files":0,"additions":0,"deletions":0},"name":"0","kind":"base","commit":"{tip}","summary":"The tip of main"}');
INSERT INTO points VALUES(5,2,'1.1','{"at":"2027-01-05T20:22:12.418Z","base":"{tip}","outcome":null,"cause":null,"changes":{"files":1,"additions":1,"deletions":0},"name":"1.1","kind":"checkpoint","commit":"e73f45749def612abc030cb358dca1d325198d3b","summary":"Checkpoint"}');
INSERT INTO points VALUES(6,2,'1','{"at":"2027-01-05T20:22:12.490Z","base":"{tip}","outcome":"completed","cause":null,"changes":{"files":1,"additions":1,"deletions":0},"name":"1","kind":"turn","commit":"2b81ffd9ffc82b0dd30f3e3bff4dc415187bd324","summary":"QUESTION: Which colour?"}');
CREATE TABLE messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    taskId INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
    kind TEXT NOT NULL,
    status TEXT NOT NULL DEFAULT 'pending' CHECK (status IN ('pending', 'sent', 'delivered')),
    attached TEXT NOT NULL,
    text TEXT NOT NULL
  ) STRICT;
INSERT INTO messages VALUES(1,5,'feedback','pending','[]','Keep it short');
CREATE TABLE threads (
    taskId INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
    n INTEGER NOT NULL,
    json TEXT NOT NULL,
    PRIMARY KEY (taskId, n)
  ) STRICT;
INSERT INTO threads VALUES(1,0,'{"kind":"pinned","messages":[{"role":"user","content":[{"type":"text","text":"Write the café''s name"}]}]}');
INSERT INTO threads VALUES(1,1,'{"kind":"round","messages":[{"role":"assistant","content":[{"type":"tool-call","toolCallId":"call_YpQVoVH77pe2dCbk","toolName":"write","input":{"path":"a.txt","content":"Café\n"}}]},{"role":"tool","content":[{"type":"tool-result","toolCallId":"call_YpQVoVH77pe2dCbk","toolName":"write","output":{"type":"text","value":"Created a.txt."}}]}],"counted":1256}');
INSERT INTO threads VALUES(1,2,'{"kind":"round","messages":[{"role":"assistant","content":[{"type":"text","text":"Written."}]}],"counted":1323}');
INSERT INTO threads VALUES(2,0,'{"kind":"pinned","messages":[{"role":"user","content":[{"type":"text","text":"Paint it"}]}]}');
INSERT INTO threads VALUES(2,1,'{"kind":"round","messages":[{"role":"assistant","content":[{"type":"tool-call","toolCallId":"call_CqyhdcO4NtBV7t71","toolName":"write","input":{"path":"b.txt","content":"b\n"}}]},{"role":"tool","content":[{"type":"tool-result","toolCallId":"call_CqyhdcO4NtBV7t71","toolName":"write","output":{"type":"text","value":"Created b.txt."}}]}],"counted":1252}');
INSERT INTO threads VALUES(2,2,'{"kind":"round","messages":[{"role":"assistant","content":[{"type":"text","text":"QUESTION: Which colour?"}]}],"counted":1319}');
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
INSERT INTO runs VALUES(1,1,'4025936ed1ecf750bdcd36af35a34d53b69a6571 a6b0ead95db788ff427ad6824a610bc5e4846a74f85ee8474e8a36ccaf30dfb5',1,1799180532038,'{"passed":true,"setupFailure":null,"outcomes":[{"check":{"command":"true","status":"passed","exitCode":0,"durationMs":14,"output":""},"report":null}],"flaky":[]}');
CREATE TABLE schedules (id INTEGER PRIMARY KEY AUTOINCREMENT, dueAt TEXT, json TEXT NOT NULL) STRICT;
INSERT INTO schedules VALUES(1,'2028-02-29T02:00:00.000Z','{"cron":"0 3 29 2 *","tz":"Europe/Paris","wish":{"project":"{project}","brief":"Update the dependencies","onto":"main"},"lastTask":null,"skipped":0}');
CREATE TABLE looks (
    taskId INTEGER PRIMARY KEY REFERENCES tasks ON DELETE CASCADE,
    base TEXT NOT NULL,
    head TEXT NOT NULL,
    at TEXT NOT NULL
  ) STRICT;
INSERT INTO looks VALUES(2,'{tip}','2b81ffd9ffc82b0dd30f3e3bff4dc415187bd324','2027-01-05T20:22:12.575Z');
CREATE TABLE days (day TEXT NOT NULL, agent TEXT NOT NULL, spend TEXT NOT NULL, PRIMARY KEY (day, agent)) STRICT;
INSERT INTO days VALUES('2027-01-05','local','{"ms":633,"tokens":6064,"usd":null,"usdIsPartial":true}');
CREATE TABLE events (
    taskId INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
    seq INTEGER NOT NULL,
    json TEXT NOT NULL,
    PRIMARY KEY (taskId, seq)
  ) STRICT;
INSERT INTO events VALUES(1,1,'{"taskId":1,"seq":1,"at":"2027-01-05T20:22:11.289Z","type":"state","state":"queued","reason":null,"waiting":null,"caveats":[]}');
INSERT INTO events VALUES(1,2,'{"taskId":1,"seq":2,"at":"2027-01-05T20:22:11.293Z","type":"state","state":"running","reason":null,"waiting":null,"caveats":[]}');
INSERT INTO events VALUES(1,3,'{"taskId":1,"seq":3,"at":"2027-01-05T20:22:11.327Z","type":"stage","stage":"workspace"}');
INSERT INTO events VALUES(1,4,'{"taskId":1,"seq":4,"at":"2027-01-05T20:22:11.436Z","type":"stage","stage":"turn"}');
INSERT INTO events VALUES(1,5,'{"taskId":1,"seq":5,"at":"2027-01-05T20:22:11.438Z","type":"point","point":{"at":"2027-01-05T20:22:11.438Z","base":"57531745d276c7fd96ebace535a11a9997c77d25","outcome":null,"cause":null,"changes":{"files":0,"additions":0,"deletions":0},"name":"0","kind":"base","commit":"57531745d276c7fd96ebace535a11a9997c77d25","summary":"The tip of main"}}');
INSERT INTO events VALUES(1,6,'{"taskId":1,"seq":6,"at":"2027-01-05T20:22:11.438Z","type":"turn-start","turn":1,"agent":"local","purpose":"brief"}');
INSERT INTO events VALUES(1,7,'{"taskId":1,"seq":7,"at":"2027-01-05T20:22:11.464Z","type":"request","text":"Write the café''s name","fresh":true}');
INSERT INTO events VALUES(1,8,'{"taskId":1,"seq":8,"at":"2027-01-05T20:22:11.663Z","type":"usage","input":1246,"output":10,"cacheRead":0,"cacheWrite":0}');
INSERT INTO events VALUES(1,9,'{"taskId":1,"seq":9,"at":"2027-01-05T20:22:11.686Z","type":"tool-call","callId":"call_YpQVoVH77pe2dCbk","tool":"write","title":"a.txt","writes":"a.txt","preview":"+Café"}');
INSERT INTO events VALUES(1,10,'{"taskId":1,"seq":10,"at":"2027-01-05T20:22:11.742Z","type":"tool-result","callId":"call_YpQVoVH77pe2dCbk","ok":true,"text":"Created a.txt."}');
INSERT INTO events VALUES(1,11,'{"taskId":1,"seq":11,"at":"2027-01-05T20:22:11.870Z","type":"point","point":{"at":"2027-01-05T20:22:11.870Z","base":"57531745d276c7fd96ebace535a11a9997c77d25","outcome":null,"cause":null,"changes":{"files":1,"additions":1,"deletions":0},"name":"1.1","kind":"checkpoint","commit":"c2ea986176389372200fb744435b69825feedcb1","summary":"Checkpoint"}}');
INSERT INTO events VALUES(1,12,'{"taskId":1,"seq":12,"at":"2027-01-05T20:22:11.898Z","type":"text","text":"Written."}');
INSERT INTO events VALUES(1,13,'{"taskId":1,"seq":13,"at":"2027-01-05T20:22:11.898Z","type":"usage","input":1313,"output":10,"cacheRead":0,"cacheWrite":0}');
INSERT INTO events VALUES(1,14,'{"taskId":1,"seq":14,"at":"2027-01-05T20:22:11.953Z","type":"turn-end","turn":1,"outcome":"completed","cause":null,"detail":null,"commit":"8a39d18441cfbe24f591ae68c5fed334e34bf668","changes":{"files":1,"additions":1,"deletions":0}}');
INSERT INTO events VALUES(1,15,'{"taskId":1,"seq":15,"at":"2027-01-05T20:22:11.954Z","type":"point","point":{"at":"2027-01-05T20:22:11.954Z","base":"57531745d276c7fd96ebace535a11a9997c77d25","outcome":"completed","cause":null,"changes":{"files":1,"additions":1,"deletions":0},"name":"1","kind":"turn","commit":"8a39d18441cfbe24f591ae68c5fed334e34bf668","summary":"Written."}}');
INSERT INTO events VALUES(1,16,'{"taskId":1,"seq":16,"at":"2027-01-05T20:22:11.990Z","type":"stage","stage":"workspace"}');
INSERT INTO events VALUES(1,17,'{"taskId":1,"seq":17,"at":"2027-01-05T20:22:12.028Z","type":"stage","stage":"checks"}');
INSERT INTO events VALUES(1,18,'{"taskId":1,"seq":18,"at":"2027-01-05T20:22:12.029Z","type":"check-start","command":"true","setup":false}');
INSERT INTO events VALUES(1,19,'{"taskId":1,"seq":19,"at":"2027-01-05T20:22:12.038Z","type":"check","setup":false,"command":"true","status":"passed","exitCode":0,"durationMs":14,"output":""}');
INSERT INTO events VALUES(1,20,'{"taskId":1,"seq":20,"at":"2027-01-05T20:22:12.043Z","type":"stage","stage":"judge"}');
INSERT INTO events VALUES(1,21,'{"taskId":1,"seq":21,"at":"2027-01-05T20:22:12.099Z","type":"text","text":"```json\n{\"commit\":\"8a39d18441cfbe24f591ae68c5fed334e34bf668\",\"verdict\":\"pass\",\"summary\":\"The scripted judge says pass.\",\"findings\":[]}\n```","by":"judge"}');
INSERT INTO events VALUES(1,22,'{"taskId":1,"seq":22,"at":"2027-01-05T20:22:12.099Z","type":"usage","input":904,"output":10,"cacheRead":0,"cacheWrite":0,"by":"judge"}');
INSERT INTO events VALUES(1,23,'{"taskId":1,"seq":23,"at":"2027-01-05T20:22:12.106Z","type":"verdict","commit":"8a39d18441cfbe24f591ae68c5fed334e34bf668","verdict":"pass","agent":"local","summary":"The scripted judge says pass.","findings":[]}');
INSERT INTO events VALUES(1,24,'{"taskId":1,"seq":24,"at":"2027-01-05T20:22:12.109Z","type":"state","state":"done","reason":null,"waiting":null,"caveats":[]}');
INSERT INTO events VALUES(1,25,'{"taskId":1,"seq":25,"at":"2027-01-05T20:22:12.229Z","type":"notice","text":"Landed on main as 5aa4a1c."}');
INSERT INTO events VALUES(2,1,'{"taskId":2,"seq":1,"at":"2027-01-05T20:22:12.243Z","type":"state","state":"queued","reason":null,"waiting":null,"caveats":[]}');
INSERT INTO events VALUES(2,2,'{"taskId":2,"seq":2,"at":"2027-01-05T20:22:12.245Z","type":"state","state":"running","reason":null,"waiting":null,"caveats":[]}');
INSERT INTO events VALUES(2,3,'{"taskId":2,"seq":3,"at":"2027-01-05T20:22:12.270Z","type":"stage","stage":"workspace"}');
INSERT INTO events VALUES(2,4,'{"taskId":2,"seq":4,"at":"2027-01-05T20:22:12.299Z","type":"stage","stage":"turn"}');
INSERT INTO events VALUES(2,5,'{"taskId":2,"seq":5,"at":"2027-01-05T20:22:12.299Z","type":"point","point":{"at":"2027-01-05T20:22:12.299Z","base":"{tip}","outcome":null,"cause":null,"changes":{"files":0,"additions":0,"deletions":0},"name":"0","kind":"base","commit":"{tip}","summary":"The tip of main"}}');
INSERT INTO events VALUES(2,6,'{"taskId":2,"seq":6,"at":"2027-01-05T20:22:12.299Z","type":"turn-start","turn":1,"agent":"local","purpose":"brief"}');
INSERT INTO events VALUES(2,7,'{"taskId":2,"seq":7,"at":"2027-01-05T20:22:12.314Z","type":"request","text":"Paint it","fresh":true}');
INSERT INTO events VALUES(2,8,'{"taskId":2,"seq":8,"at":"2027-01-05T20:22:12.335Z","type":"usage","input":1242,"output":10,"cacheRead":0,"cacheWrite":0}');
INSERT INTO events VALUES(2,9,'{"taskId":2,"seq":9,"at":"2027-01-05T20:22:12.342Z","type":"tool-call","callId":"call_CqyhdcO4NtBV7t71","tool":"write","title":"b.txt","writes":"b.txt","preview":"+b"}');
INSERT INTO events VALUES(2,10,'{"taskId":2,"seq":10,"at":"2027-01-05T20:22:12.350Z","type":"tool-result","callId":"call_CqyhdcO4NtBV7t71","ok":true,"text":"Created b.txt."}');
INSERT INTO events VALUES(2,11,'{"taskId":2,"seq":11,"at":"2027-01-05T20:22:12.419Z","type":"point","point":{"at":"2027-01-05T20:22:12.418Z","base":"{tip}","outcome":null,"cause":null,"changes":{"files":1,"additions":1,"deletions":0},"name":"1.1","kind":"checkpoint","commit":"e73f45749def612abc030cb358dca1d325198d3b","summary":"Checkpoint"}}');
INSERT INTO events VALUES(2,12,'{"taskId":2,"seq":12,"at":"2027-01-05T20:22:12.438Z","type":"text","text":"QUESTION: Which colour?"}');
INSERT INTO events VALUES(2,13,'{"taskId":2,"seq":13,"at":"2027-01-05T20:22:12.438Z","type":"usage","input":1309,"output":10,"cacheRead":0,"cacheWrite":0}');
INSERT INTO events VALUES(2,14,'{"taskId":2,"seq":14,"at":"2027-01-05T20:22:12.490Z","type":"turn-end","turn":1,"outcome":"completed","cause":null,"detail":null,"commit":"2b81ffd9ffc82b0dd30f3e3bff4dc415187bd324","changes":{"files":1,"additions":1,"deletions":0}}');
INSERT INTO events VALUES(2,15,'{"taskId":2,"seq":15,"at":"2027-01-05T20:22:12.490Z","type":"point","point":{"at":"2027-01-05T20:22:12.490Z","base":"{tip}","outcome":"completed","cause":null,"changes":{"files":1,"additions":1,"deletions":0},"name":"1","kind":"turn","commit":"2b81ffd9ffc82b0dd30f3e3bff4dc415187bd324","summary":"QUESTION: Which colour?"}}');
INSERT INTO events VALUES(2,16,'{"taskId":2,"seq":16,"at":"2027-01-05T20:22:12.518Z","type":"state","state":"parked","reason":{"code":"question","message":"The agent asks:\nWhich colour?\nA retry continues the same thread.","next":"xonectl feedback 2 \"…\""},"waiting":null,"caveats":[]}');
INSERT INTO events VALUES(3,1,'{"taskId":3,"seq":1,"at":"2027-01-05T20:22:12.614Z","type":"state","state":"queued","reason":null,"waiting":{"code":"paused","message":"The queue is paused. To go on: xonectl resume","until":null,"needsPerson":true},"caveats":[]}');
INSERT INTO events VALUES(4,1,'{"taskId":4,"seq":1,"at":"2027-01-05T20:22:12.634Z","type":"state","state":"queued","reason":null,"waiting":{"code":"paused","message":"The queue is paused. To go on: xonectl resume","until":null,"needsPerson":true},"caveats":[]}');
INSERT INTO events VALUES(4,2,'{"taskId":4,"seq":2,"at":"2027-01-05T20:22:12.647Z","type":"state","state":"discarded","reason":null,"waiting":null,"caveats":[]}');
INSERT INTO events VALUES(5,1,'{"taskId":5,"seq":1,"at":"2027-01-05T20:22:12.661Z","type":"state","state":"queued","reason":null,"waiting":{"code":"paused","message":"The queue is paused. To go on: xonectl resume","until":null,"needsPerson":true},"caveats":[]}');
INSERT INTO events VALUES(5,2,'{"taskId":5,"seq":2,"at":"2027-01-05T20:22:12.675Z","type":"feedback","text":"Keep it short"}');
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('tasks',5);
INSERT INTO sqlite_sequence VALUES('messages',1);
INSERT INTO sqlite_sequence VALUES('schedules',1);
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
CREATE INDEX history_by_task ON history (taskId);
CREATE INDEX history_by_time ON history (at);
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
CREATE UNIQUE INDEX one_turn_a_workspace ON turns (unsavedIn) WHERE unsavedIn IS NOT NULL;
CREATE INDEX messages_by_task ON messages (taskId);
COMMIT;
PRAGMA user_version = 1;
