-- Aggregates and limits read less only where the answer stays the same.

-- case: count, min and max come from statistics
-- modes: v1 v3-cow
CREATE TABLE t (part INT, n BIGINT, day DATE) PARTITIONED BY (part);
SELECT count(*), max(n) FROM t;
-- rows: 0|NULL
INSERT INTO t VALUES (1, 5, DATE '1965-07-14'), (1, -5, NULL), (2, NULL, NULL), (3, 40, DATE '2015-07-14');
SELECT count(*), count(n), min(n), max(n), min(day) FROM t;
-- rows: 4|3|-5|40|1965-07-14
-- files scanned: 0
SELECT count(*), max(n) FROM t WHERE part < 3;
-- rows: 3|5
-- files scanned: 0
SELECT count(*), min(n) FROM t WHERE n > 0;
-- rows: 2|5
SELECT part, count(n) FROM t GROUP BY part;
-- rows: 1|2; 2|0; 3|1

-- case: deleted rows count in no aggregate
-- modes: v2-mor v3-mor
CREATE TABLE t AS SELECT * FROM range(10);
DELETE FROM t WHERE id IN (0, 9);
SELECT count(*) FROM t;
-- rows: 8
SELECT count(id), min(id), max(id) FROM t;
-- rows: 8|1|8

-- case: a file without statistics is read
CREATE TABLE t AS SELECT 1 AS n;
ALTER TABLE t SET TBLPROPERTIES ('write.metadata.metrics.column.n' = 'none');
INSERT INTO t VALUES (7), (NULL);
SELECT count(n), max(n) FROM t;
-- rows: 2|7

-- case: a limit stops at enough live rows
-- modes: v2-mor v3-mor
CREATE TABLE t PARTITIONED BY (part) AS SELECT id, id % 3 AS part FROM range(12);
SELECT count(id) FROM (SELECT id FROM t LIMIT 4);
-- rows: 4
-- files scanned: 1
SELECT count(id) FROM (SELECT id FROM t WHERE id > 8 LIMIT 3);
-- rows: 3
DELETE FROM t WHERE id < 9;
SELECT id FROM t LIMIT 3;
-- rows: 9; 10; 11
SELECT id FROM t ORDER BY id DESC LIMIT 1 OFFSET 1;
-- rows: 10
