"""The database's format. A row's `body` is its model dataclass as JSON; the other columns find it."""

# One script for each format version. A released script never changes: add another.
MIGRATIONS = (
    """
    CREATE TABLE projects (folder TEXT PRIMARY KEY, body TEXT NOT NULL);
    CREATE TABLE chats (id TEXT PRIMARY KEY, body TEXT NOT NULL);
    CREATE TABLE drafts (key TEXT PRIMARY KEY, body TEXT NOT NULL);

    CREATE TABLE turns (
        id TEXT PRIMARY KEY,
        chat TEXT NOT NULL REFERENCES chats ON DELETE CASCADE,
        number INTEGER,
        is_open INTEGER NOT NULL,
        body TEXT NOT NULL
    );
    CREATE UNIQUE INDEX turns_in_order ON turns (chat, number);
    CREATE INDEX open_turns ON turns (id) WHERE is_open;

    CREATE TABLE requests (id TEXT PRIMARY KEY, turn TEXT NOT NULL REFERENCES turns ON DELETE CASCADE);
    CREATE INDEX requests_by_turn ON requests (turn);

    CREATE TABLE items (
        id INTEGER PRIMARY KEY,
        turn TEXT NOT NULL REFERENCES turns ON DELETE CASCADE,
        position INTEGER NOT NULL,
        kind TEXT NOT NULL,
        is_indexed INTEGER NOT NULL,
        has_attachments INTEGER NOT NULL,
        body TEXT NOT NULL,
        text TEXT NOT NULL,
        UNIQUE (turn, position)
    );
    CREATE INDEX items_with_attachments ON items (id) WHERE has_attachments;

    CREATE TABLE details (
        turn TEXT NOT NULL REFERENCES turns ON DELETE CASCADE,
        position INTEGER NOT NULL,
        body TEXT NOT NULL,
        PRIMARY KEY (turn, position)
    );

    CREATE TABLE decisions (
        id TEXT PRIMARY KEY,
        turn TEXT NOT NULL REFERENCES turns ON DELETE CASCADE,
        status TEXT NOT NULL,
        body TEXT NOT NULL
    );
    CREATE INDEX decisions_by_turn ON decisions (turn);

    CREATE TABLE comments (
        id TEXT PRIMARY KEY,
        chat TEXT NOT NULL REFERENCES chats ON DELETE CASCADE,
        body TEXT NOT NULL
    );
    CREATE INDEX comments_by_chat ON comments (chat);

    CREATE TABLE viewed (
        chat TEXT NOT NULL REFERENCES chats ON DELETE CASCADE,
        path TEXT NOT NULL,
        version TEXT NOT NULL,
        PRIMARY KEY (chat, path, version)
    );

    CREATE TABLE observations (agent TEXT NOT NULL, at REAL NOT NULL, body TEXT NOT NULL);
    CREATE INDEX observations_in_order ON observations (agent, at);

    CREATE VIRTUAL TABLE words USING fts5(text, content=items, content_rowid=id);
    CREATE TRIGGER index_new_item AFTER INSERT ON items WHEN new.is_indexed BEGIN
        INSERT INTO words (rowid, text) VALUES (new.id, new.text);
    END;
    CREATE TRIGGER index_changed_item AFTER UPDATE ON items BEGIN
        INSERT INTO words (words, rowid, text) SELECT 'delete', old.id, old.text WHERE old.is_indexed;
        INSERT INTO words (rowid, text) SELECT new.id, new.text WHERE new.is_indexed;
    END;
    CREATE TRIGGER forget_item AFTER DELETE ON items WHEN old.is_indexed BEGIN
        INSERT INTO words (words, rowid, text) VALUES ('delete', old.id, old.text);
    END;
    """,
    """
    CREATE TABLE diary (
        id INTEGER PRIMARY KEY,
        turn TEXT NOT NULL REFERENCES turns ON DELETE CASCADE,
        session TEXT NOT NULL,
        entry TEXT NOT NULL
    );
    CREATE INDEX diary_by_turn ON diary (turn);

    CREATE TABLE memories (
        number INTEGER PRIMARY KEY,
        id TEXT NOT NULL UNIQUE,
        scope TEXT NOT NULL,
        project TEXT,
        chat TEXT,
        text TEXT NOT NULL,
        body TEXT NOT NULL
    );
    CREATE INDEX memories_by_project ON memories (project);
    CREATE TABLE overruled_facts (id TEXT PRIMARY KEY);

    CREATE VIRTUAL TABLE memory_words USING fts5(
        text, content=memories, content_rowid=number, tokenize='porter unicode61'
    );
    CREATE TRIGGER index_new_memory AFTER INSERT ON memories BEGIN
        INSERT INTO memory_words (rowid, text) VALUES (new.number, new.text);
    END;
    CREATE TRIGGER index_changed_memory AFTER UPDATE ON memories BEGIN
        INSERT INTO memory_words (memory_words, rowid, text) VALUES ('delete', old.number, old.text);
        INSERT INTO memory_words (rowid, text) VALUES (new.number, new.text);
    END;
    CREATE TRIGGER forget_memory AFTER DELETE ON memories BEGIN
        INSERT INTO memory_words (memory_words, rowid, text) VALUES ('delete', old.number, old.text);
    END;
    """,
)

APPLICATION_ID = int.from_bytes(b"Rost")
