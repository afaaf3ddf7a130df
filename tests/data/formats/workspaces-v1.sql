BEGIN TRANSACTION;
CREATE TABLE assignments (
        workspace_id INTEGER NOT NULL REFERENCES workspaces (id) ON DELETE CASCADE,
        session_id TEXT NOT NULL,
        source TEXT NOT NULL,
        root TEXT NOT NULL,
        title TEXT,
        assigned_at REAL NOT NULL,
        seen INTEGER NOT NULL,
        PRIMARY KEY (workspace_id, session_id)
    );
INSERT INTO "assignments" VALUES(1,'10338c87-d4eb-4fce-a94a-a2259c660e1b','copilot','/home/dev/.copilot','Bundle size audit',1.79819579644637727732e+09,1);
INSERT INTO "assignments" VALUES(1,'f66de849-84ab-4c84-a282-dad40a7d8fb7','copilot','/home/dev/.copilot',NULL,1.79819579644652771947e+09,1);
INSERT INTO "assignments" VALUES(2,'88ff4348-3d59-44eb-9b8e-4473edcf3c19','copilot','/home/dev/.copilot','Postgres upgrade: plan',1.79819579664805746085e+09,1);
CREATE TABLE dismissals (session_id TEXT PRIMARY KEY);
INSERT INTO "dismissals" VALUES('ff284203-d868-4113-8d1a-cc10656cd617');
CREATE TABLE imports (
        name_key TEXT NOT NULL,
        session_id TEXT NOT NULL,
        workspace_id INTEGER NOT NULL,
        PRIMARY KEY (name_key, session_id)
    );
CREATE TABLE revision (number INTEGER NOT NULL);
INSERT INTO "revision" VALUES(5);
CREATE TABLE workspaces (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL,
        name_key TEXT NOT NULL UNIQUE,
        created_at REAL NOT NULL
    );
INSERT INTO "workspaces" VALUES(1,'Contoso','contoso',1.79819579601206064227e+09);
INSERT INTO "workspaces" VALUES(2,'Café 日本','café 日本',1.79819579622851753232e+09);
CREATE INDEX assignments_by_session ON assignments (session_id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('workspaces',2);
COMMIT;
PRAGMA user_version = 1;
