-- Skipping files never changes a result. Without column statistics, only partitions can prune.

-- case: time transforms round down before 1970
CREATE TABLE t (id INT, y DATE, m TIMESTAMP_NTZ, d TIMESTAMP, h TIMESTAMP) PARTITIONED BY (years(y), months(m), days(d), hours(h))
  TBLPROPERTIES ('write.metadata.metrics.default' = 'none');
INSERT INTO t SELECT id, date(v), v, v, v FROM VALUES
  (1, TIMESTAMP '1968-12-31 23:59:59.999999'), (2, TIMESTAMP '1969-01-01 00:00:00'),
  (3, TIMESTAMP '1969-12-31 23:59:59.999999'), (4, TIMESTAMP '1970-01-01 00:00:00') AS v(id, v);
SELECT id, _partition FROM t;
-- rows: 1|{-2, -13, 1968-12-31, -8761}; 2|{-1, -12, 1969-01-01, -8760}; 3|{-1, -1, 1969-12-31, -1}; 4|{0, 0, 1970-01-01, 0}
SELECT id FROM t WHERE y >= DATE '1969-01-01' AND m < TIMESTAMP_NTZ '1970-01-01 00:00:00';
-- rows: 2; 3
SELECT id FROM t WHERE h = TIMESTAMP '1968-12-31 23:59:59.999999' OR d > TIMESTAMP '1969-12-31 23:59:59.999999';
-- rows: 1; 4
SELECT id FROM t WHERE h >= TIMESTAMP '1970-01-01 00:00:00';
-- rows: 4
-- files scanned: 1

-- case: partitions are days of UTC in any time zone
SET TIME ZONE 'America/Denver';
CREATE TABLE t (id INT, ts TIMESTAMP) PARTITIONED BY (days(ts)) TBLPROPERTIES ('write.metadata.metrics.default' = 'none');
INSERT INTO t VALUES (1, TIMESTAMP '2023-11-04 23:00:00'), (2, TIMESTAMP '2023-11-05 16:59:59'), (3, TIMESTAMP '2023-11-05 17:00:00'),
  (4, TIMESTAMP '2023-11-07 12:00:00');
SELECT id, _partition.ts_day FROM t WHERE date(ts) = DATE '2023-11-05';
-- rows: 2|2023-11-05; 3|2023-11-06
SELECT id FROM t WHERE ts >= '2023-11-05 17:00:00';
-- rows: 3; 4
-- files scanned: 2

-- case: buckets are those of the specification's test values
CREATE TABLE t (i INT, n DECIMAL(4,2), d DATE, ts TIMESTAMP, s STRING, b BINARY)
  PARTITIONED BY (bucket(100, i), bucket(100, n), bucket(100, d), bucket(100, ts), bucket(100, s), bucket(100, b))
  TBLPROPERTIES ('write.metadata.metrics.default' = 'none');
INSERT INTO t VALUES (34, 14.20, DATE '2017-11-16', TIMESTAMP '2017-11-16 22:31:08', 'iceberg', X'00010203'),
  (NULL, NULL, NULL, NULL, NULL, NULL);
SELECT _partition FROM t WHERE i IN (34, 35) AND n = 14.2 AND s = 'iceberg';
-- rows: {79, 59, 26, 7, 89, 41}
-- files scanned: 1
SELECT i FROM t WHERE i <> 33 AND i > 0 AND s LIKE 'ice%';
-- rows: 34
SELECT i FROM t WHERE system.bucket(100, i) = 79;
-- rows: 34

-- case: truncated numbers round down
CREATE TABLE t (n INT, cost DECIMAL(6,2)) PARTITIONED BY (truncate(50, n), truncate(25, cost))
  TBLPROPERTIES ('write.metadata.metrics.default' = 'none');
INSERT INTO t VALUES (-51, -0.26), (-50, -0.25), (-1, -0.01), (0, 0), (49, 0.24), (50, 0.25);
SELECT partition, record_count FROM db.t.partitions;
-- rows: {-100, -0.50}|1; {-50, -0.25}|2; {0, 0.00}|2; {50, 0.25}|1
SELECT n FROM t WHERE n > -2 AND cost < 0.24;
-- rows: -1; 0
-- files scanned: 2
SELECT n FROM t WHERE n NOT IN (-50, 0, 50);
-- rows: -51; -1; 49

-- case: truncation that wraps round hides no row
-- beyond Iceberg: it drops the wrapped partition
CREATE TABLE t (n BIGINT) PARTITIONED BY (truncate(10, n));
INSERT INTO t VALUES (-9223372036854775807), (5);
SELECT n FROM t WHERE n < 0;
-- rows: -9223372036854775807

-- case: truncated text is cut by code points and prunes LIKE
CREATE TABLE t (s STRING) PARTITIONED BY (truncate(2, s)) TBLPROPERTIES ('write.metadata.metrics.default' = 'none');
INSERT INTO t VALUES ('c'), ('co'), ('col'), ('cornice'), ('crag'), ('🧗🧗🧗'), (NULL);
SELECT partition.s_trunc FROM db.t.partitions;
-- rows: c; co; cr; 🧗🧗; NULL
SELECT s FROM t WHERE s LIKE 'cor%';
-- rows: cornice
-- files scanned: 1
SELECT s FROM t WHERE s NOT LIKE 'cor%';
-- rows: c; co; col; crag; 🧗🧗🧗
SELECT s FROM t WHERE s NOT LIKE 'c%' OR s LIKE 'c_l' OR s LIKE '%ag';
-- rows: col; crag; 🧗🧗🧗

-- case: null is neither equal nor unequal, by partition and by statistics
CREATE TABLE t (part INT, n INT) PARTITIONED BY (part);
INSERT INTO t VALUES (1, 1), (2, 2), (NULL, NULL), (3, 3), (3, NULL);
SELECT * FROM t WHERE part NOT IN (1, 3) OR n NOT IN (1, 2, 3);
-- rows: 2|2
SELECT * FROM t WHERE n NOT IN (1, NULL) OR part IN (2, NULL);
-- rows: 2|2
SELECT * FROM t WHERE NOT (part <=> 3) AND NOT (n <=> 1);
-- rows: 2|2; NULL|NULL
SELECT * FROM t WHERE n <=> NULL;
-- rows: NULL|NULL; 3|NULL
-- files scanned: 2
SELECT * FROM t WHERE NOT (n < 3 AND part < 3);
-- rows: 3|3; 3|NULL

-- case: a required field is null where its struct is
CREATE TABLE t (id INT, fix STRUCT<grid: INT NOT NULL>);
INSERT INTO t VALUES (1, named_struct('grid', 7)), (2, NULL);
SELECT id FROM t WHERE fix.grid IS NULL;
-- rows: 2
SELECT id FROM t WHERE fix.grid IS NOT NULL;
-- rows: 1
SELECT count(fix.grid) FROM t;
-- rows: 1

-- case: NaN is above every number and equals itself
CREATE TABLE t (file INT, x FLOAT) PARTITIONED BY (file);
INSERT INTO t VALUES (1, 1), (1, float('NaN')), (2, float('NaN')), (3, float('Infinity')), (4, -7);
SELECT * FROM t WHERE x > float('Infinity');
-- rows: 1|NaN; 2|NaN
-- files scanned: 2
SELECT * FROM t WHERE x IN (float('NaN'), -7F);
-- rows: 1|NaN; 2|NaN; 4|-7.0
SELECT * FROM t WHERE x < float('NaN') AND x <> 1;
-- rows: 3|Infinity; 4|-7.0
SELECT min(x), max(x) FROM t;
-- rows: -7.0|NaN

-- case: negative zero equals zero, by partition and by statistics
CREATE TABLE t (part DOUBLE, x DOUBLE) PARTITIONED BY (part);
INSERT INTO t VALUES (double('-0.0'), double('-0.0'));
INSERT INTO t VALUES (0D, 0D), (1D, 1D);
SELECT * FROM t WHERE part = 0D AND x = double('-0.0');
-- rows: -0.0|-0.0; 0.0|0.0
-- files scanned: 2
SELECT * FROM t WHERE x < 0D OR part > double('-0.0');
-- rows: 1.0|1.0

-- case: bounds that were cut short still hold their values
CREATE TABLE t (file INT, s STRING, b BINARY) PARTITIONED BY (file) TBLPROPERTIES ('write.metadata.metrics.default' = 'truncate(2)');
INSERT INTO t VALUES (1, 'abyss', X'01FFFF'), (2, 'a\U0010FFFFz', X'FFFF01'), (3, '\uFFFD\uD7FF!', X'7F'), (4, '🧊', X'80');
SELECT file FROM t WHERE s = 'abyss' OR s = 'a\U0010FFFFz' OR s = '\uFFFD\uD7FF!';
-- rows: 1; 2; 3
SELECT file FROM t WHERE s > '\uFFFE';
-- rows: 4
-- files scanned: 1
SELECT file FROM t WHERE b > X'7F' OR b = X'01FFFF';
-- rows: 1; 2; 4
SELECT min(s), max(b) FROM t;
-- rows: abyss|FFFF01
