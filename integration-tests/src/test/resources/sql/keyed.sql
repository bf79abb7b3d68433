-- case: a keyed table has its defaults, and the later row of a key wins across partitions
-- beyond Iceberg: it has no keyed tables
-- modes: v3-mor
CREATE TABLE t (id INT, day INT, v STRING, PRIMARY KEY (ID)) PARTITIONED BY (day) TBLPROPERTIES ('serac.upsert.enabled' = 'True');
INSERT INTO t VALUES (1, 3, 'a'), (1, 1, 'b'), (1, 2, 'c'), (2, 1, 'd');
SELECT _row_id FROM t WHERE id = 1;
-- keep as: row
ALTER TABLE t ALTER COLUMN id TYPE BIGINT;
INSERT INTO t VALUES (1, 1, 'e'), (3, 1, 'f');
SELECT *, _row_id = ${row} FROM t;
-- rows: 1|1|e|true; 2|1|d|false; 3|1|f|false
UPDATE t SET id = 2 WHERE id = 3;
-- error: SERAC_DUPLICATE_KEY
MERGE INTO t USING (VALUES (7, 1, 'x'), (7, 2, 'y') s(id, day, v)) s ON t.id = s.id WHEN NOT MATCHED THEN INSERT *;
-- error: SERAC_DUPLICATE_KEY
UPDATE t SET id = id + 1;
INSERT OVERWRITE t PARTITION (day = 1) VALUES (2, 'x');
-- error: SERAC_UNSUPPORTED_FEATURE
INSERT OVERWRITE t VALUES (9, 1, 'x'), (9, 2, 'y');
SELECT * FROM t;
-- rows: 9|2|y
ALTER TABLE t DROP IDENTIFIER FIELDS id;
-- error: SERAC_INVALID_SCHEMA

-- case: partial updates fold in order, and a delete clears what came before
-- beyond Iceberg: it has no keyed tables
CREATE TABLE t (id STRING, a INT, b ARRAY<INT>, at STRUCT<n: INT>, gone BOOLEAN, PRIMARY KEY (id)) TBLPROPERTIES (
  'serac.upsert.enabled' = 'true', 'serac.upsert.merge' = 'partial', 'serac.upsert.order-by' = 'AT.n', 'serac.upsert.delete-column' = 'gone');
INSERT INTO t VALUES ('x', 1, NULL, struct(5), NULL), ('y', 1, array(1), struct(5), NULL), ('z', 1, NULL, struct(5), NULL);
ALTER TABLE t RENAME COLUMN at TO time;
INSERT INTO t VALUES ('x', NULL, array(7), struct(7), NULL), ('x', 2, array(6), struct(5), NULL), ('x', 0, NULL, struct(4), NULL),
  ('y', NULL, NULL, struct(6), true), ('y', 3, NULL, struct(7), NULL), ('z', 9, NULL, NULL, NULL);
SELECT id, a, b[0], time.n FROM t;
-- rows: x|2|7|7; y|3|NULL|7; z|1|NULL|5
ALTER TABLE t DROP COLUMN gone;
-- error: SERAC_COLUMN_NOT_FOUND
ALTER TABLE t ADD CONSTRAINT positive CHECK (a > 0);
-- error: SERAC_UNSUPPORTED_FEATURE
INSERT INTO t VALUES ('z', NULL, NULL, struct(9), true);
INSERT OVERWRITE t VALUES ('w', NULL, NULL, struct(9), true);
INSERT INTO t VALUES ('z', 1, NULL, struct(1), NULL), ('w', 1, NULL, struct(1), NULL);
SELECT id FROM t;
-- rows: z

-- case: a query can create a keyed table, and nothing else doubles its keys
-- beyond Iceberg: it has no keyed tables
CREATE TABLE t (id INT) TBLPROPERTIES ('serac.upsert.enabled' = 'true');
-- error: SERAC_INVALID_SCHEMA
CREATE TABLE t TBLPROPERTIES ('serac.upsert.enabled' = 'true', 'identifier-fields' = 'id')
  AS SELECT * FROM VALUES (1, 'a'), (1, 'b') v(id, v);
SELECT * FROM t;
-- rows: 1|b
CREATE OR REPLACE TABLE t AS SELECT * FROM VALUES (2, 'a'), (2, 'c') v(id, v);
ALTER TABLE t CREATE BRANCH b;
INSERT INTO db.t.branch_b VALUES (3, 'x');
INSERT INTO t VALUES (3, 'y');
SELECT snapshot_id FROM db.t.refs WHERE name = 'b';
-- keep as: picked
CALL system.cherrypick_snapshot('db.t', ${picked});
-- error: SERAC_COMMIT_CONFLICT
ALTER TABLE t SET TBLPROPERTIES ('serac.upsert.enabled' = 'false');
INSERT INTO t VALUES (2, 'd');
ALTER TABLE t SET TBLPROPERTIES ('serac.upsert.enabled' = 'true');
-- error: SERAC_DUPLICATE_KEY
SELECT * FROM t;
-- rows: 2|c; 2|d; 3|y

-- case: a named write lands once, also as a MERGE, and a replaced table starts afresh
-- beyond Iceberg: it has no repeatable writes
CREATE TABLE t AS SELECT 1 id, 0 n;
INSERT INTO t WITH (txnAppId = 'job') VALUES (2, 0);
-- error: SERAC_INVALID_OPTION
SET spark.serac.txnAppId=job;
SET spark.serac.txnVersion=3;
MERGE INTO t USING (SELECT 1 id) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET n = n + 1;
MERGE INTO t USING (SELECT 1 id) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET n = n + 1;
INSERT INTO t WITH (TXNVERSION = '2') VALUES (2, 0);
ALTER TABLE t CREATE BRANCH b;
INSERT INTO db.t.branch_b WITH (txnAppId = 'other') VALUES (3, 0);
ALTER TABLE t DROP BRANCH b;
ALTER TABLE t CREATE BRANCH b;
INSERT INTO db.t.branch_b WITH (txnAppId = 'other') VALUES (3, 0);
CALL system.fast_forward('db.t', 'main', 'b');
INSERT INTO t WITH (txnAppId = 'other') VALUES (3, 0);
SELECT * FROM t;
-- rows: 1|1; 3|0
REPLACE TABLE t AS SELECT 4 id, 0 n;
SELECT * FROM t;
-- rows: 4|0
