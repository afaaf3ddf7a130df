"""The tables of `workspaces.db`, as the migrations that build them.

A released migration is never edited. `user_version` is the number that have been applied.
"""

MIGRATIONS = (
    """
    CREATE TABLE workspaces (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL,
        name_key TEXT NOT NULL UNIQUE,
        created_at REAL NOT NULL
    );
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
    CREATE INDEX assignments_by_session ON assignments (session_id);
    CREATE TABLE dismissals (session_id TEXT PRIMARY KEY);
    CREATE TABLE imports (
        name_key TEXT NOT NULL,
        session_id TEXT NOT NULL,
        workspace_id INTEGER NOT NULL,
        PRIMARY KEY (name_key, session_id)
    );
    CREATE TABLE revision (number INTEGER NOT NULL);
    INSERT INTO revision VALUES (0)
    """,
    """
    ALTER TABLE workspaces ADD COLUMN keep INTEGER NOT NULL DEFAULT 0;
    CREATE TABLE kept_copies (
        session_id TEXT PRIMARY KEY,
        source TEXT NOT NULL,
        root TEXT NOT NULL,
        version INTEGER NOT NULL,
        content BLOB NOT NULL
    )
    """,
    "ALTER TABLE workspaces ADD COLUMN private INTEGER NOT NULL DEFAULT 0",
    """
    CREATE TABLE rules (
        workspace_id INTEGER NOT NULL REFERENCES workspaces (id) ON DELETE CASCADE,
        kind TEXT NOT NULL,
        glob TEXT NOT NULL,
        PRIMARY KEY (workspace_id, kind, glob)
    );
    CREATE TABLE removals (
        workspace_id INTEGER NOT NULL REFERENCES workspaces (id) ON DELETE CASCADE,
        session_id TEXT NOT NULL,
        PRIMARY KEY (workspace_id, session_id)
    );
    CREATE TABLE labels (session_id TEXT PRIMARY KEY, title TEXT NOT NULL, note TEXT NOT NULL)
    """,
    # Released removals do not say why they were made. Kept copies are renewed in their new format.
    """
    CREATE TABLE private_marks (
        workspace_id INTEGER NOT NULL REFERENCES workspaces (id) ON DELETE CASCADE,
        session_id TEXT NOT NULL,
        first_turn_hash INTEGER NOT NULL,
        PRIMARY KEY (workspace_id, session_id, first_turn_hash)
    );
    ALTER TABLE removals ADD COLUMN by_prune INTEGER NOT NULL DEFAULT 1;
    CREATE TABLE pins (session_id TEXT PRIMARY KEY);
    CREATE TABLE archived_sessions (session_id TEXT PRIMARY KEY);
    ALTER TABLE workspaces ADD COLUMN archived_at REAL;
    CREATE TABLE saved_views (name_key TEXT PRIMARY KEY, name TEXT NOT NULL, query TEXT NOT NULL);
    CREATE TABLE former_homes (path TEXT PRIMARY KEY);
    CREATE TABLE backup_facts (home TEXT NOT NULL, made_at REAL NOT NULL, checksum TEXT NOT NULL);
    CREATE TABLE restorations (
        session_id TEXT PRIMARY KEY,
        original_id TEXT NOT NULL,
        origin TEXT,
        first_turn_hash INTEGER NOT NULL
    );
    ALTER TABLE revision ADD COLUMN lineage INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE revision ADD COLUMN privacy_stamp INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE assignments ADD COLUMN launched INTEGER NOT NULL DEFAULT 0;
    CREATE TABLE awaited_forks (
        id INTEGER PRIMARY KEY,
        parent_id TEXT NOT NULL,
        earlier_ids TEXT NOT NULL,
        title TEXT NOT NULL,
        asked_at REAL NOT NULL
    );
    UPDATE kept_copies SET version = 0
    """,
)
