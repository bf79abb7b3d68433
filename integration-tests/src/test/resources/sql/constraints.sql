-- CHECK constraints.

-- case: a constraint guards every kind of write, and lets unknowns pass
-- modes: v2-cow v2-mor v3-mor
-- beyond Iceberg: it has no constraints
CREATE TABLE t (id INT, beds INT, CONSTRAINT roomy CHECK (beds > 0));
INSERT INTO t VALUES (1, 4), (2, NULL), (3, 6);
INSERT INTO t VALUES (4, 1), (5, 0);
-- error: CHECK_CONSTRAINT_VIOLATION
UPDATE t SET beds = beds - 5;
-- error: CHECK_CONSTRAINT_VIOLATION
MERGE INTO t USING (SELECT 9 AS id, -1 AS beds) s ON t.id = s.id WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT *;
-- error: CHECK_CONSTRAINT_VIOLATION
DELETE FROM t WHERE id = 3;
SELECT * FROM t;
-- rows: 1|4; 2|NULL

-- case: a constraint that demands a value does not stop deletes
-- modes: v2-mor
-- beyond Iceberg: it has no constraints
CREATE TABLE t (id INT, name STRING, CONSTRAINT named CHECK (name IS NOT NULL));
INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c');
DELETE FROM t WHERE id = 1;
MERGE INTO t USING (SELECT * FROM VALUES (2), (3) AS v(id)) s ON t.id = s.id
  WHEN MATCHED AND s.id = 2 THEN DELETE WHEN MATCHED THEN UPDATE SET name = 'z';
SELECT * FROM t;
-- rows: 3|z

-- case: a constraint is added only if the rows meet it, and can be dropped
-- beyond Iceberg: it has no constraints
CREATE TABLE t AS SELECT 5 AS n;
ALTER TABLE t ADD CONSTRAINT small CHECK (n < 5);
-- error: NEW_CHECK_CONSTRAINT_VIOLATION
ALTER TABLE t ADD CONSTRAINT small CHECK (n < 6);
INSERT INTO t VALUES (6);
-- error: CHECK_CONSTRAINT_VIOLATION
ALTER TABLE t DROP CONSTRAINT small;
INSERT INTO t VALUES (7);
SELECT * FROM t;
-- rows: 5; 7
