"""The library's format. Its version is the number of steps taken, and a released step never changes."""

APPLICATION_ID = 0x51545241  # "QTRA", which tells a library from any other SQLite file.


def holder_kind(table: str) -> str:
    """Write the statements that make each row of a new table a holder, for the step that creates the table.

    A holder can keep copies, annotations and search entries under its id. They go when its row goes, and
    come back with it from a backup. Released steps use this text, so it never changes.
    """
    return f"""
    INSERT OR IGNORE INTO holders SELECT id, '{table}' FROM {table};
    CREATE TRIGGER {table}_held AFTER INSERT ON {table} BEGIN
        INSERT INTO holders SELECT new.id, '{table}' WHERE new.id NOT IN (SELECT id FROM holders);
    END;
    CREATE TRIGGER {table}_let_go AFTER DELETE ON {table} BEGIN
        DELETE FROM holders WHERE id = old.id;
    END;
    """


MIGRATIONS = (
    """
    CREATE TABLE folders (
        id TEXT PRIMARY KEY,
        name TEXT NOT NULL,
        capture INTEGER,
        profile TEXT NOT NULL
    );
    CREATE TABLE conversations (
        id TEXT PRIMARY KEY,
        title TEXT NOT NULL,
        created_at TEXT NOT NULL,
        updated_at TEXT NOT NULL,
        folder_id TEXT REFERENCES folders ON DELETE SET NULL,
        batch_id TEXT,
        capture INTEGER,
        again_of_conversation TEXT,
        again_of_turn TEXT,
        tip_id TEXT,
        pinned INTEGER NOT NULL DEFAULT 0,
        deleted_by TEXT,  -- The owner that can still undo the deletion.
        -- Derived from the current branch, for the list.
        sources INTEGER NOT NULL DEFAULT 0,
        claims INTEGER NOT NULL DEFAULT 0,
        reviewed INTEGER NOT NULL DEFAULT 0,
        doubts INTEGER NOT NULL DEFAULT 0
    );
    CREATE INDEX conversations_listed ON conversations (folder_id, batch_id, pinned, updated_at);
    CREATE INDEX conversations_newest ON conversations (updated_at);
    CREATE INDEX conversations_again ON conversations (again_of_conversation)
        WHERE again_of_conversation IS NOT NULL;
    CREATE INDEX conversations_deleted ON conversations (deleted_by) WHERE deleted_by IS NOT NULL;

    CREATE TABLE turns (
        id TEXT PRIMARY KEY,
        conversation_id TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
        parent_id TEXT,
        answered_by TEXT,  -- The owner that is streaming it.
        checked_by TEXT,   -- The owner that is downloading and checking its pages.
        claims INTEGER NOT NULL DEFAULT 0,
        reviewed INTEGER NOT NULL DEFAULT 0,
        doubts INTEGER NOT NULL DEFAULT 0,
        question TEXT NOT NULL,  -- Also in the record, so that it outlives damage there.
        record BLOB NOT NULL     -- The turn as JSON, without its annotations.
    );
    CREATE INDEX turns_of_conversation ON turns (conversation_id);
    CREATE INDEX turns_answering ON turns (conversation_id, answered_by) WHERE answered_by IS NOT NULL;
    CREATE INDEX turns_checking ON turns (checked_by) WHERE checked_by IS NOT NULL;

    -- Checks, reviews, opinions and saved pages. A row each, so that no write undoes another's.
    CREATE TABLE annotations (
        turn_id TEXT NOT NULL REFERENCES turns ON DELETE CASCADE,
        kind TEXT NOT NULL,
        key NOT NULL,
        value BLOB NOT NULL,
        PRIMARY KEY (turn_id, kind, key)
    );
    CREATE TABLE numbers (
        conversation_id TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
        source TEXT NOT NULL,
        number INTEGER NOT NULL,
        PRIMARY KEY (conversation_id, source),
        UNIQUE (conversation_id, number)
    );
    CREATE TABLE drafts (
        conversation_id TEXT PRIMARY KEY,  -- Empty for a new question.
        text TEXT NOT NULL
    );

    CREATE TABLE files (
        sha256 TEXT PRIMARY KEY,
        content_type TEXT NOT NULL,
        body BLOB NOT NULL
    );
    CREATE TABLE pages (  -- The text that highlights point into.
        sha256 TEXT NOT NULL REFERENCES files ON DELETE CASCADE,
        content_type TEXT NOT NULL,
        page BLOB NOT NULL,
        PRIMARY KEY (sha256, content_type)
    );
    CREATE TABLE turn_files (
        turn_id TEXT NOT NULL REFERENCES turns ON DELETE CASCADE,
        sha256 TEXT NOT NULL REFERENCES files,
        PRIMARY KEY (turn_id, sha256)
    );
    CREATE INDEX turn_files_of_file ON turn_files (sha256);

    CREATE TABLE batches (
        id TEXT PRIMARY KEY,
        title TEXT NOT NULL,
        updated_at TEXT NOT NULL,
        cap_usd REAL,
        deleted_usd REAL NOT NULL DEFAULT 0,  -- Spent on rows that have been deleted.
        run_by TEXT,                          -- The owner that is running it.
        cancelled INTEGER NOT NULL DEFAULT 0,
        problem TEXT NOT NULL DEFAULT '',
        terms BLOB NOT NULL
    );
    CREATE TABLE batch_files (  -- Attachments, which no turn holds until a row has been asked.
        batch_id TEXT NOT NULL REFERENCES batches ON DELETE CASCADE,
        sha256 TEXT NOT NULL REFERENCES files,
        PRIMARY KEY (sha256, batch_id)
    );
    CREATE TABLE tranches (
        id TEXT PRIMARY KEY,
        batch_id TEXT NOT NULL REFERENCES batches ON DELETE CASCADE,
        record BLOB NOT NULL
    );
    CREATE TABLE batch_rows (
        batch_id TEXT NOT NULL REFERENCES batches ON DELETE CASCADE,
        position INTEGER NOT NULL,
        conversation_id TEXT NOT NULL UNIQUE,  -- Chosen before the conversation exists.
        earlier_id TEXT,
        tranche_id TEXT,
        state TEXT NOT NULL,
        revision INTEGER NOT NULL DEFAULT 0,
        -- Derived from the conversation, and again whenever they are stale.
        stale INTEGER NOT NULL DEFAULT 0,
        usd REAL NOT NULL DEFAULT 0,
        exact INTEGER NOT NULL DEFAULT 1,
        outcome BLOB,
        cells TEXT NOT NULL,
        PRIMARY KEY (batch_id, position)
    );
    CREATE INDEX batch_rows_counted ON batch_rows (batch_id, state, exact, usd);
    CREATE INDEX batch_rows_by_state ON batch_rows (batch_id, state, position);
    CREATE INDEX batch_rows_stale ON batch_rows (stale) WHERE stale;
    CREATE INDEX batch_rows_again ON batch_rows (earlier_id) WHERE earlier_id IS NOT NULL;
    CREATE INDEX batch_rows_queued ON batch_rows (tranche_id) WHERE tranche_id IS NOT NULL;
    CREATE TRIGGER row_asked AFTER INSERT ON turns WHEN new.parent_id IS NULL BEGIN
        UPDATE batch_rows SET state = 'answering', stale = 1
        WHERE conversation_id = new.conversation_id AND state = 'waiting';
    END;
    CREATE TRIGGER row_outdated AFTER UPDATE ON conversations WHEN new.batch_id IS NOT NULL BEGIN
        UPDATE batch_rows SET stale = 1 WHERE conversation_id = new.id OR earlier_id = new.id;
    END;
    CREATE TRIGGER row_revised AFTER UPDATE OF state, outcome ON batch_rows BEGIN
        UPDATE batch_rows SET revision = revision + 1 WHERE rowid = new.rowid;
    END;

    CREATE TABLE ledger (  -- Holds no text, and outlives deletion.
        id TEXT PRIMARY KEY,
        at TEXT NOT NULL,
        usd REAL NOT NULL,
        exact INTEGER NOT NULL,
        charge BLOB NOT NULL
    );
    CREATE INDEX ledger_by_time ON ledger (at, usd, exact);

    CREATE TABLE entries (  -- What each row of the search index stands for.
        id INTEGER PRIMARY KEY,
        subject TEXT NOT NULL,
        conversation_id TEXT REFERENCES conversations ON DELETE CASCADE,
        turn_id TEXT,
        sha256 TEXT REFERENCES files ON DELETE CASCADE,
        punctuation TEXT NOT NULL  -- Each run of it in the text, once. FTS5 indexes none.
    );
    CREATE INDEX entries_by_subject ON entries (subject);
    CREATE INDEX entries_of_conversation ON entries (conversation_id);
    CREATE INDEX entries_of_file ON entries (sha256);
    CREATE VIRTUAL TABLE search USING fts5(
        text, prefix = '2 3', tokenize = "unicode61 remove_diacritics 2 tokenchars '&+#%$€£¥'"
    );
    CREATE TRIGGER entry_removed AFTER DELETE ON entries BEGIN
        DELETE FROM search WHERE rowid = old.id;
    END;

    CREATE TABLE scrubs_due (id TEXT PRIMARY KEY);  -- One for each deletion whose traces may remain.
    """,
    # A turn says whether it was imported. Until now, only its lack of a setup did.
    """
    UPDATE turns SET record = CAST(json_set(CAST(record AS TEXT), '$.is_imported', json('true')) AS BLOB)
    WHERE iif(json_valid(CAST(record AS TEXT)), json_type(CAST(record AS TEXT), '$.setup') = 'null', 0);
    """,
    # Each request reserves what it could cost. Rows that are in the queue already get a rough figure.
    """
    CREATE TABLE reservations (  -- Holds no text, and outlives deletion.
        id TEXT PRIMARY KEY,
        job_id TEXT,
        state TEXT NOT NULL,  -- running, queued or settled
        held_by TEXT,         -- The owner that is running it.
        at TEXT NOT NULL,
        likely_usd REAL NOT NULL DEFAULT 0,
        most_usd REAL NOT NULL DEFAULT 0,
        paid_usd REAL NOT NULL DEFAULT 0,
        guessed_usd REAL NOT NULL DEFAULT 0  -- What a broken attempt probably cost beyond that.
    );
    CREATE INDEX reservations_of_job ON reservations (job_id, state, paid_usd, guessed_usd, most_usd);
    CREATE INDEX reservations_by_state ON reservations (state);
    CREATE INDEX reservations_guessed ON reservations (at, guessed_usd) WHERE guessed_usd > 0;
    INSERT INTO reservations (id, job_id, state, at, likely_usd, most_usd)
    SELECT tranche_id || '-' || position, batch_id, 'queued', updated_at, 0.1, 0.6
    FROM batch_rows JOIN batches ON id = batch_id WHERE state = 'queued' AND tranche_id IS NOT NULL;
    """,
    # Copies and their index leave the file (see `packing`), and anything can be a holder.
    f"""
    CREATE TABLE holders (id TEXT PRIMARY KEY, kind TEXT NOT NULL);
    {holder_kind("turns")}
    {holder_kind("batches")}
    ALTER TABLE batches ADD COLUMN deleted_by TEXT;

    ALTER TABLE files RENAME TO packed_files;
    ALTER TABLE pages RENAME TO packed_pages;
    CREATE TABLE files (sha256 TEXT PRIMARY KEY, content_type TEXT NOT NULL);
    INSERT INTO files SELECT sha256, content_type FROM packed_files;
    CREATE TABLE pages (
        sha256 TEXT NOT NULL REFERENCES files ON DELETE CASCADE,
        content_type TEXT NOT NULL,
        shard INTEGER NOT NULL,
        PRIMARY KEY (sha256, content_type)
    );
    CREATE INDEX pages_of_shard ON pages (shard);
    CREATE TABLE holdings (
        holder_id TEXT NOT NULL REFERENCES holders ON DELETE CASCADE,
        sha256 TEXT NOT NULL REFERENCES files,
        PRIMARY KEY (holder_id, sha256)
    );
    CREATE INDEX holdings_of_file ON holdings (sha256);
    INSERT OR IGNORE INTO holdings SELECT * FROM turn_files UNION ALL SELECT * FROM batch_files;
    DROP TABLE turn_files;
    DROP TABLE batch_files;
    CREATE TRIGGER file_let_go AFTER DELETE ON holdings
    WHEN NOT EXISTS (SELECT 1 FROM holdings WHERE sha256 = old.sha256) BEGIN
        DELETE FROM files WHERE sha256 = old.sha256;
        DELETE FROM packed_files WHERE sha256 = old.sha256;
    END;

    ALTER TABLE annotations RENAME TO old_annotations;
    CREATE TABLE annotations (
        holder_id TEXT NOT NULL REFERENCES holders ON DELETE CASCADE,
        kind TEXT NOT NULL,
        key NOT NULL,
        value BLOB NOT NULL,
        at TEXT,  -- When it was made, by which a restore tells the later of two.
        PRIMARY KEY (holder_id, kind, key)
    );
    INSERT INTO annotations SELECT *, NULL FROM old_annotations;
    DROP TABLE old_annotations;

    DROP TRIGGER entry_removed;
    ALTER TABLE entries RENAME TO old_entries;
    ALTER TABLE search RENAME TO old_search;
    CREATE TABLE entries (
        id INTEGER PRIMARY KEY,
        subject TEXT NOT NULL,
        conversation_id TEXT REFERENCES conversations ON DELETE CASCADE,
        holder_id TEXT REFERENCES holders ON DELETE CASCADE,
        punctuation TEXT NOT NULL
    );
    CREATE VIRTUAL TABLE search USING fts5(
        text, prefix = '2 3', tokenize = "unicode61 remove_diacritics 2 tokenchars '&+#%$€£¥'"
    );
    INSERT INTO entries SELECT id, subject, conversation_id, turn_id, punctuation FROM old_entries
    WHERE sha256 IS NULL AND (turn_id IS NULL OR turn_id IN (SELECT id FROM holders));
    INSERT INTO search (rowid, text)
    SELECT id, text FROM entries CROSS JOIN old_search ON old_search.rowid = id;
    DROP TABLE old_entries;
    DROP TABLE old_search;
    CREATE INDEX entries_by_subject ON entries (subject);
    CREATE INDEX entries_of_conversation ON entries (conversation_id);
    CREATE INDEX entries_of_holder ON entries (holder_id);
    CREATE TRIGGER entry_removed AFTER DELETE ON entries BEGIN
        DELETE FROM search WHERE rowid = old.id;
    END;
    """,
    # A folder is now a project. It also holds jobs, whose conversations go where they go, and sources.
    f"""
    ALTER TABLE batches ADD COLUMN folder_id TEXT REFERENCES folders ON DELETE SET NULL;
    CREATE INDEX batches_listed ON batches (folder_id, updated_at);
    CREATE INDEX conversations_of_batch ON conversations (batch_id) WHERE batch_id IS NOT NULL;
    CREATE TRIGGER batch_moved AFTER UPDATE OF folder_id ON batches BEGIN
        UPDATE conversations SET folder_id = new.folder_id WHERE batch_id = new.id;
    END;
    DROP TRIGGER row_outdated;
    CREATE TRIGGER row_outdated AFTER UPDATE ON conversations
    WHEN new.batch_id IS NOT NULL AND new.folder_id IS old.folder_id BEGIN
        UPDATE batch_rows SET stale = 1 WHERE conversation_id = new.id OR earlier_id = new.id;
    END;

    CREATE TABLE added_sources (  -- A row for each copy.
        id TEXT PRIMARY KEY,
        folder_id TEXT NOT NULL REFERENCES folders ON DELETE CASCADE,
        sha256 TEXT NOT NULL,
        record BLOB NOT NULL
    );
    CREATE INDEX added_sources_of_folder ON added_sources (folder_id);
    {holder_kind("added_sources")}
    CREATE TABLE highlights (
        id TEXT PRIMARY KEY,
        sha256 TEXT NOT NULL REFERENCES files ON DELETE CASCADE,
        start INTEGER NOT NULL,
        text TEXT NOT NULL,
        at TEXT NOT NULL
    );
    CREATE INDEX highlights_of_file ON highlights (sha256);
    """,
    # Memos.
    f"""
    CREATE TABLE memos (
        id TEXT PRIMARY KEY,
        title TEXT NOT NULL,
        folder_id TEXT REFERENCES folders ON DELETE SET NULL,
        capture INTEGER,
        created_at TEXT NOT NULL,
        updated_at TEXT NOT NULL,
        revision INTEGER NOT NULL,
        deleted_by TEXT,
        checked_by TEXT,
        -- Derived from the text, for the list.
        sources INTEGER NOT NULL DEFAULT 0,
        claims INTEGER NOT NULL DEFAULT 0,
        reviewed INTEGER NOT NULL DEFAULT 0,
        doubts INTEGER NOT NULL DEFAULT 0,
        body BLOB NOT NULL,   -- The text as a tree, in JSON.
        record BLOB NOT NULL  -- Its citations and their numbers.
    );
    CREATE INDEX memos_listed ON memos (folder_id, updated_at);
    {holder_kind("memos")}
    CREATE TABLE memo_versions (
        id TEXT PRIMARY KEY,
        memo_id TEXT NOT NULL REFERENCES memos ON DELETE CASCADE,
        at TEXT NOT NULL,
        kept_at TEXT NOT NULL,
        reason TEXT NOT NULL,
        body BLOB NOT NULL
    );
    CREATE INDEX memo_versions_of_memo ON memo_versions (memo_id, kept_at);
    CREATE TABLE memo_origins (  -- The conversations that a memo has taken something from.
        origin_id TEXT NOT NULL,
        memo_id TEXT NOT NULL REFERENCES memos ON DELETE CASCADE,
        PRIMARY KEY (origin_id, memo_id)
    );
    """,
    # Earlier copies can be found by their address, and pictures of pages are counted.
    """
    CREATE TABLE copies_of_address (
        url TEXT NOT NULL,
        holder_id TEXT NOT NULL,
        sha256 TEXT NOT NULL,
        taken_at REAL NOT NULL,
        copy TEXT NOT NULL,
        PRIMARY KEY (holder_id, sha256, url),
        FOREIGN KEY (holder_id, sha256) REFERENCES holdings ON DELETE CASCADE
    );
    CREATE INDEX copies_by_address ON copies_of_address (url);
    WITH
        own AS (
            SELECT id FROM turns WHERE NOT iif(
                json_valid(CAST(record AS TEXT)),
                ifnull(json_extract(CAST(record AS TEXT), '$.is_imported'), 0),
                1
            )
        ),
        kept AS (
            SELECT holder_id, iif(
                json_valid(CAST(value AS TEXT)),
                json_extract(CAST(value AS TEXT), iif(kind = 'checks', '$.copy', '$')),
                NULL
            ) AS copy
            FROM annotations WHERE kind IN ('checks', 'saved_pages') AND holder_id IN own
        )
    INSERT OR IGNORE INTO copies_of_address
    SELECT json_extract(copy, '$.final_url'), holder_id, sha256,
        strftime('%s', json_extract(copy, '$.taken_at')), copy
    FROM kept JOIN holdings USING (holder_id) WHERE sha256 = json_extract(copy, '$.sha256');

    CREATE TABLE pictures (sha256 TEXT PRIMARY KEY REFERENCES files ON DELETE CASCADE, size INTEGER NOT NULL);
    """,
    # A row of a table can be put in line for some of its columns.
    """
    ALTER TABLE batch_rows ADD COLUMN due TEXT;  -- Their names as a JSON list, or NULL for all.
    """,
    # Jobs of other kinds than batches, and watches.
    """
    ALTER TABLE batches ADD COLUMN kind TEXT NOT NULL DEFAULT 'batch';
    CREATE TABLE watches (
        id TEXT PRIMARY KEY REFERENCES batches ON DELETE CASCADE,
        conversation_id TEXT REFERENCES conversations ON DELETE CASCADE,
        turn_id TEXT UNIQUE REFERENCES turns ON DELETE CASCADE,
        table_id TEXT UNIQUE REFERENCES batches ON DELETE CASCADE,
        every TEXT NOT NULL,
        cap_usd REAL NOT NULL,
        due_on TEXT,
        latest_id TEXT,
        pending_id TEXT,
        news_id TEXT
    );
    CREATE TRIGGER watch_removed AFTER DELETE ON watches BEGIN
        DELETE FROM batches WHERE id = old.id;
    END;
    """,
    # Fetched PDFs leave the records (see `fetched` and `upgrading`), and batch rows count their doubts.
    """
    CREATE TABLE fetched_documents (
        turn_id TEXT NOT NULL REFERENCES turns ON DELETE CASCADE,
        place TEXT NOT NULL,
        sha256 TEXT NOT NULL,
        is_decoded INTEGER NOT NULL,
        PRIMARY KEY (turn_id, place)
    );
    CREATE TABLE packed_turns (id TEXT PRIMARY KEY REFERENCES turns ON DELETE CASCADE);
    INSERT INTO packed_turns SELECT id FROM turns WHERE instr(CAST(record AS TEXT), '"type":"base64"');
    CREATE TABLE rewrite_due (id INTEGER PRIMARY KEY);  -- Has a row after pages were freed as they were.
    UPDATE batch_rows SET stale = 1 WHERE outcome IS NOT NULL;
    """,
    # A charge says what it was for, and the whole library is listed without passing the rows of its tables.
    """
    ALTER TABLE ledger ADD COLUMN entry_id TEXT;  -- The conversation, memo or research run.
    UPDATE ledger SET entry_id = charged.conversation_id FROM (
        SELECT conversation_id, json_extract(charge.value, '$.id') AS charge_id
        FROM turns, json_each(
            iif(json_valid(CAST(record AS TEXT)), CAST(record AS TEXT), '{}'), '$.charges'
        ) AS charge
        WHERE charge.type = 'object'
    ) AS charged WHERE charge_id = ledger.id;
    CREATE INDEX ledger_by_entry ON ledger (entry_id, usd, exact);

    CREATE INDEX conversations_own ON conversations (updated_at, doubts, batch_id, deleted_by)
        WHERE batch_id IS NULL AND deleted_by IS NULL;
    CREATE INDEX batches_newest ON batches (updated_at);
    CREATE INDEX memos_newest ON memos (updated_at);
    """,
)
