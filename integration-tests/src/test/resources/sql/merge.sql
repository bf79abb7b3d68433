-- MERGE.

-- case: the first clause that applies decides a row
-- modes: all
CREATE TABLE t PARTITIONED BY (bucket(3, id)) AS
  SELECT * FROM VALUES (1, 10), (2, 20), (3, 30), (4, 40), (5, 50), (6, 60), (NULL, 70) AS v(id, kg);
MERGE INTO t USING (SELECT * FROM VALUES (1, 0), (2, 5), (3, -1), (7, 1), (8, 99), (9, -1), (NULL, 2) AS v(id, kg)) s ON t.id = s.id
  WHEN MATCHED AND s.kg = 0 THEN DELETE
  WHEN MATCHED AND s.kg >= 0 THEN UPDATE SET kg = t.kg + s.kg
  WHEN NOT MATCHED AND s.kg > 50 THEN INSERT (id) VALUES (s.id)
  WHEN NOT MATCHED AND s.kg > 0 THEN INSERT *
  WHEN NOT MATCHED BY SOURCE AND t.id = 4 THEN DELETE
  WHEN NOT MATCHED BY SOURCE AND t.kg < 55 THEN UPDATE SET kg = -t.kg;
SELECT * FROM t;
-- rows: 2|25; 3|30; 5|-50; 6|60; NULL|70; 7|1; 8|NULL; NULL|2

-- case: each kind of clause works alone
-- modes: v2-cow v3-mor
CREATE TABLE t (id INT, v STRING);
CREATE TEMPORARY VIEW s AS SELECT * FROM VALUES (1, 'x'), (2, 'y') AS v(id, v);
MERGE INTO t USING s ON t.id = s.id WHEN MATCHED THEN DELETE;
INSERT INTO t VALUES (1, 'a'), (3, 'c');
MERGE INTO t USING s ON t.id = s.id WHEN NOT MATCHED THEN INSERT *;
SELECT * FROM t;
-- rows: 1|a; 2|y; 3|c
MERGE INTO t USING s ON t.id = s.id WHEN MATCHED THEN UPDATE SET *;
MERGE INTO t USING s ON t.id = s.id WHEN NOT MATCHED BY SOURCE THEN DELETE;
SELECT * FROM t;
-- rows: 1|x; 2|y

-- case: a row with two matches is refused, unless both only delete it
-- modes: v2-cow v3-mor
CREATE TABLE t AS SELECT id, 'old' AS v FROM range(2);
CREATE TEMPORARY VIEW s AS SELECT * FROM VALUES (1L, 'p'), (1L, 'q') AS v(id, v);
MERGE INTO t USING s ON t.id = s.id WHEN MATCHED THEN UPDATE SET *;
-- error: MERGE_CARDINALITY_VIOLATION
MERGE INTO t USING s ON t.id = s.id WHEN MATCHED THEN DELETE;
SELECT * FROM t;
-- rows: 0|old

-- case: the condition may be null-safe, unequal, or about the target alone
-- modes: v2-mor v3-cow
CREATE TABLE t PARTITIONED BY (part) AS SELECT * FROM VALUES (1, 'a', 0), (NULL, 'a', 0), (1, 'b', 0), (7, 'b', 0) AS v(k, part, hits);
MERGE INTO t USING (SELECT * FROM VALUES (1), (NULL), (7) AS v(k)) s ON t.k <=> s.k AND t.part = 'a'
  WHEN MATCHED THEN UPDATE SET hits = 1 WHEN NOT MATCHED THEN INSERT (k, part, hits) VALUES (s.k, 'c', 0);
MERGE INTO t USING (SELECT 5 AS floor) s ON t.k > s.floor WHEN MATCHED THEN UPDATE SET hits = 2;
SELECT * FROM t;
-- rows: 1|a|1; NULL|a|1; 1|b|0; 7|b|2; 7|c|2

-- case: the source may be the target, and rows may change partition and nested fields
-- modes: v2-mor v3-cow
CREATE TABLE t PARTITIONED BY (truncate(10, id)) AS SELECT id, named_struct('was', -1L, 'note', 'n') AS s FROM range(3);
MERGE INTO t USING (SELECT id + 1 AS id FROM t WHERE id IN (SELECT id FROM t WHERE id > 0)) src ON t.id = src.id
  WHEN MATCHED THEN UPDATE SET id = t.id + 20, s.was = t.id
  WHEN NOT MATCHED THEN INSERT (id) VALUES (src.id);
SELECT *, _partition.id_trunc FROM t;
-- rows: 0|{-1, n}|0; 1|{-1, n}|0; 22|{2, n}|20; 3|NULL|0

-- case: schema evolution adds the source's columns and fields
-- modes: v2-cow v3-mor
CREATE TABLE t AS SELECT id, named_struct('a', 1) AS s FROM range(2);
MERGE WITH SCHEMA EVOLUTION INTO t USING (SELECT id, named_struct('a', 2, 'b', 3) AS s, 'new' AS extra FROM range(1, 3)) src
  ON t.id = src.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;
SELECT * FROM t;
-- rows: 0|{1, null}|NULL; 1|{2, 3}|new; 2|{2, 3}|new

-- case: a source that changes between readings loses and doubles no row
-- modes: v2-cow v3-mor
-- beyond Iceberg: its copy-on-write reads the source twice
CREATE TABLE t PARTITIONED BY (bucket(8, id)) AS SELECT id, 0 AS v FROM range(16);
MERGE INTO t USING (SELECT pmod(hash(reflect('java.util.UUID', 'randomUUID')), 16) AS id) s ON t.id = s.id
  WHEN MATCHED THEN UPDATE SET v = 1 WHEN NOT MATCHED THEN INSERT (id, v) VALUES (s.id, 2);
SELECT count(*), count(DISTINCT id), sum(v) FROM t;
-- rows: 16|16|1
