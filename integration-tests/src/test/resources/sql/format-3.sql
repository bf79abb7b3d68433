-- Row lineage, deletion vectors, defaults, VARIANT, and the way up from older formats.

-- case: a row keeps its id through every rewrite, and its sequence number until it changes
-- modes: v3-cow v3-mor
CREATE TABLE t (k INT, part INT) PARTITIONED BY (part);
INSERT INTO t VALUES (10, 0), (11, 0), (12, 0), (13, 0), (14, 0);
DELETE FROM t WHERE k = 10;
UPDATE t SET part = 1 WHERE k = 12;
MERGE INTO t USING (SELECT * FROM VALUES (13), (15) AS v(k)) s ON t.k = s.k
  WHEN MATCHED THEN UPDATE SET k = 130 WHEN NOT MATCHED THEN INSERT (k, part) VALUES (s.k, 0);
SELECT k, least(_row_id, 5), _last_updated_sequence_number FROM t;
-- rows: 11|1|1; 12|2|3; 130|3|4; 14|4|1; 15|5|4
CALL iceberg.system.rewrite_data_files('db.t', options => map('rewrite-all', 'true'));
UPDATE t SET k = 110 WHERE k = 11;
SELECT k, _row_id, _last_updated_sequence_number FROM t WHERE _row_id < 5;
-- rows: 110|1|6; 12|2|3; 130|3|4; 14|4|1

-- case: a statement that picks rows by metadata columns keeps their ids
-- modes: v3-cow v3-mor
-- beyond Iceberg: its UPDATE fails on a metadata column
CREATE TABLE t AS SELECT id, 'old' AS v FROM range(5);
UPDATE t SET v = 'by id' WHERE _row_id = 1;
UPDATE t SET v = 'by age' WHERE _last_updated_sequence_number = 1 AND id = 2;
MERGE INTO t USING (SELECT 3 AS wanted) s ON t._row_id = s.wanted WHEN MATCHED THEN UPDATE SET v = 'merged';
DELETE FROM t WHERE _row_id = 4;
SELECT _row_id, * FROM t;
-- rows: 0|0|old; 1|1|by id; 2|2|by age; 3|3|merged

-- case: a table goes from format 1 to 3 in place
-- modes: v1
CREATE TABLE t AS SELECT id FROM range(8);
ALTER TABLE t SET TBLPROPERTIES ('format-version' = '2', 'write.delete.mode' = 'merge-on-read');
DELETE FROM t WHERE id IN (1, 2);
ALTER TABLE t SET TBLPROPERTIES ('format-version' = '3');
SELECT count(*), count(_row_id) FROM t;
-- rows: 6|0
DELETE FROM t WHERE id = 5;
SELECT file_format, record_count FROM db.t.delete_files;
-- rows: PUFFIN|3
SELECT id, _row_id FROM t;
-- rows: 0|0; 3|3; 4|4; 6|6; 7|7
ALTER TABLE t SET TBLPROPERTIES ('format-version' = '2');
-- error: SERAC_UNSUPPORTED_FORMAT_VERSION

-- case: a vector takes over its file's share of a delete file that covers a partition
-- modes: v2-mor
SET spark.sql.shuffle.partitions = 1;
CREATE TABLE t TBLPROPERTIES ('write.delete.granularity' = 'partition') AS SELECT id FROM range(0, 8, 1, 2);
DELETE FROM iceberg.db.t WHERE id IN (1, 5);
SELECT record_count FROM db.t.delete_files;
-- rows: 2
ALTER TABLE t SET TBLPROPERTIES ('format-version' = '3');
DELETE FROM t WHERE id = 2;
SELECT * FROM t;
-- rows: 0; 3; 4; 6; 7

-- case: old rows keep a column's first default, and new rows take its latest
-- modes: v3-cow v3-mor
-- beyond Iceberg: its Spark catalog cannot set defaults
CREATE TABLE t (id INT, unit STRING DEFAULT 'm');
INSERT INTO t (id) VALUES (1), (2);
ALTER TABLE t ADD COLUMNS (fee DECIMAL(5,2) NOT NULL DEFAULT 2.50, since DATE DEFAULT DATE '1965-01-01');
ALTER TABLE t ALTER COLUMN fee SET DEFAULT 9;
INSERT INTO t VALUES (3, NULL, DEFAULT, NULL);
SELECT id FROM t WHERE fee = 2.5 AND since IS NOT NULL;
-- rows: 1; 2
SELECT min(fee), count(since) FROM t;
-- rows: 2.50|2
MERGE INTO t USING (SELECT * FROM VALUES (1), (4) AS v(id)) s ON t.id = s.id
  WHEN MATCHED THEN UPDATE SET fee = DEFAULT WHEN NOT MATCHED THEN INSERT (id) VALUES (s.id);
SELECT * FROM t;
-- rows: 1|m|9.00|1965-01-01; 2|m|2.50|1965-01-01; 3|NULL|9.00|NULL; 4|m|9.00|1965-01-01

-- case: variants survive row-level changes, nested too
-- modes: v3-cow v3-mor
CREATE TABLE t (id INT, v VARIANT, s STRUCT<v: VARIANT>);
INSERT INTO t SELECT id, parse_json(text), named_struct('v', parse_json(text)) FROM VALUES
  (1, '{"route":{"pitches":[4,5.5]}}'), (2, 'null'), (3, NULL), (4, '"gone"') AS v(id, text);
DELETE FROM t WHERE try_variant_get(v, '$', 'string') = 'gone';
UPDATE t SET v = parse_json('[true]') WHERE variant_get(v, '$.route.pitches[0]', 'int') = 4;
SELECT id, to_json(v), to_json(s.v) FROM t;
-- rows: 1|[true]|{"route":{"pitches":[4,5.5]}}; 2|null|null; 3|NULL|NULL

-- case: variants that Iceberg shredded are put together again
-- modes: v3-cow
-- beyond Iceberg: its DELETE fails on a shredded file
CREATE TABLE t (id INT, v VARIANT) TBLPROPERTIES ('write.parquet.shred-variants' = 'true');
INSERT INTO iceberg.db.t SELECT id, parse_json(text) FROM VALUES
  (1, '{"hut":"Hörnli","m":3260,"tags":["a","b"],"at":{"lat":45.98}}'), (2, '{"hut":null,"m":"unknown","tags":[]}'),
  (3, '{"hut":"Solvay","m":4003,"rare":true}'), (4, '{}'), (5, NULL) AS v(id, text);
SET spark.sql.parquet.ignoreVariantAnnotation = true;
SELECT file_path FROM db.t.files;
-- keep as: file
CREATE TEMPORARY VIEW stored (id INT, v STRUCT<typed_value: STRUCT<hut: STRUCT<typed_value: STRING>>>)
  USING parquet OPTIONS (path '${file}');
SELECT v.typed_value.hut.typed_value FROM stored WHERE id = 3;
-- rows: Solvay
SELECT id, variant_get(v, '$.tags[1]', 'string'), try_variant_get(v, '$.m', 'int') FROM t;
-- rows: 1|b|3260; 2|NULL|NULL; 3|NULL|4003; 4|NULL|NULL; 5|NULL|NULL
DELETE FROM t WHERE id = 3;
SELECT id, to_json(v) FROM t;
-- rows: 1|{"at":{"lat":45.98},"hut":"Hörnli","m":3260,"tags":["a","b"]}
-- rows: 2|{"hut":null,"m":"unknown","tags":[]}; 4|{}; 5|NULL
