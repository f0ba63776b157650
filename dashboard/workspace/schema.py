"""The database's tables."""

FORMAT = 1
SCHEMA = f"""
PRAGMA journal_mode = WAL;
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS secrets (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS users (
    id TEXT PRIMARY KEY,  -- 'owner' for the first administrator
    name TEXT NOT NULL,
    login TEXT UNIQUE,  -- the name, folded; NULL until there is a password
    password TEXT,  -- a hash
    admin INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE IF NOT EXISTS sign_ins (
    digest TEXT PRIMARY KEY,  -- of the key that one browser holds
    user TEXT NOT NULL REFERENCES users ON DELETE CASCADE,
    expires REAL NOT NULL
);
CREATE TABLE IF NOT EXISTS invitations (
    digest TEXT PRIMARY KEY,  -- of the link's token
    maker TEXT NOT NULL REFERENCES users ON DELETE CASCADE,
    user TEXT REFERENCES users ON DELETE CASCADE,  -- whose password it resets; NULL invites
    note TEXT NOT NULL DEFAULT '',
    expires REAL NOT NULL
);
CREATE TABLE IF NOT EXISTS projects (
    id TEXT PRIMARY KEY,
    owner TEXT,  -- NULL for a demo
    name TEXT NOT NULL,
    contents TEXT NOT NULL,
    changed REAL NOT NULL,
    binned REAL  -- when it was put in the bin
);
CREATE TABLE IF NOT EXISTS members (
    project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
    user TEXT NOT NULL REFERENCES users ON DELETE CASCADE,
    role TEXT NOT NULL,
    PRIMARY KEY (project, user)
);
CREATE TABLE IF NOT EXISTS links (
    token TEXT PRIMARY KEY,
    project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
    made REAL NOT NULL
);
CREATE TABLE IF NOT EXISTS jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
    user TEXT,  -- who started it; NULL for a demo's
    kind TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT 'running',
    stage TEXT NOT NULL DEFAULT 'Waiting to start',
    share REAL NOT NULL DEFAULT 0,
    message TEXT NOT NULL DEFAULT ''
);
INSERT OR IGNORE INTO users (id, name, admin) VALUES ('owner', 'Owner', 1);
PRAGMA user_version = {FORMAT};
COMMIT;
"""
