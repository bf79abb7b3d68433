-- The procedures that move a branch to another snapshot.

-- case: a rollback goes to an ancestor, and can be taken back
CREATE TABLE t AS SELECT 1 AS id;
SELECT snapshot_id FROM db.t.refs;
-- keep as: one
INSERT INTO t VALUES (2);
SELECT snapshot_id FROM db.t.refs;
-- keep as: two
CALL system.rollback_to_snapshot('db.t', ${one});
SELECT id FROM t;
-- rows: 1
CALL system.set_current_snapshot(snapshot_id => ${two}, table => 'db.t');
SELECT id FROM t;
-- rows: 1; 2

-- case: procedures report what they did, and refresh cached tables
-- beyond Iceberg: its errors have no codes
CREATE TABLE t AS SELECT 1 AS id;
SELECT snapshot_id FROM db.t.refs;
-- keep as: one
INSERT INTO t VALUES (2);
SELECT snapshot_id FROM db.t.refs;
-- keep as: two
SELECT committed_at FROM db.t.snapshots WHERE snapshot_id = ${two};
-- keep as: then
SELECT unix_millis(committed_at) FROM db.t.snapshots WHERE snapshot_id = ${one};
-- keep as: millis
CACHE TABLE hot AS SELECT id FROM t;
CALL system.rollback_to_timestamp('t', TIMESTAMP '${then}');
-- rows: ${two}|${one}
SELECT id FROM hot;
-- rows: 1
UNCACHE TABLE hot;
CALL system.ancestors_of('serac.db.t');
-- rows: ${one}|${millis}
CALL system.rollback_to_snapshot('db.t', ${two});
-- error: SERAC_INVALID_ARGUMENT
CALL system.rollback_to_timestamp('db.t', current_timestamp() - INTERVAL 7 DAYS);
-- error: SERAC_SNAPSHOT_NOT_FOUND
CALL system.set_current_snapshot('db.t');
-- error: SERAC_INVALID_ARGUMENT
CALL system.ancestors_of('db.missing');
-- error: SERAC_TABLE_NOT_FOUND

-- case: a fast-forward makes a branch, publishes it, and never drops a commit
-- beyond Iceberg: its errors have no codes
CREATE TABLE t AS SELECT 1 AS id;
CALL system.fast_forward('db.t', 'audit', 'main');
INSERT INTO db.t.branch_audit VALUES (2);
SELECT id FROM t;
-- rows: 1
CALL system.fast_forward('db.t', 'main', 'audit');
INSERT INTO t VALUES (3);
CALL system.fast_forward('db.t', 'main', 'audit');
-- error: SERAC_INVALID_ARGUMENT
SELECT id FROM t;
-- rows: 1; 2; 3

-- case: a branch has its own ancestors, and its cache follows the procedure that moves it
-- beyond Iceberg: it refreshes only the table
CREATE TABLE t AS SELECT 1 AS id;
ALTER TABLE t CREATE BRANCH side;
CACHE TABLE behind AS SELECT id FROM db.t.branch_side;
SELECT snapshot_id, unix_millis(committed_at) FROM db.t.snapshots;
-- keep as: first
INSERT INTO t VALUES (2);
CALL system.ancestors_of('db.t.branch_side');
-- rows: ${first}
CALL system.fast_forward('t', 'side', 'main');
SELECT id FROM behind;
-- rows: 1; 2
UNCACHE TABLE behind;
