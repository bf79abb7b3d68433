-- Every type keeps its values, at its limits too.

-- case: numbers keep their extremes
-- modes: v1 v3-cow
CREATE TABLE t (flag BOOLEAN, i INT, l BIGINT, f FLOAT, d DOUBLE, d9 DECIMAL(9,3), d18 DECIMAL(18,0), d38 DECIMAL(38,37));
INSERT INTO t VALUES
  (false, -2147483648, -9223372036854775808, float('-Infinity'), double('-0.0'), -999999.999, -999999999999999999,
   -9.9999999999999999999999999999999999999),
  (true, 2147483647, 9223372036854775807, float('NaN'), 4.9E-324D, 0.001, 999999999999999999,
   0.5000000000000000000000000000000000001),
  (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
SELECT * FROM t;
-- rows: false|-2147483648|-9223372036854775808|-Infinity|-0.0|-999999.999|-999999999999999999|-9.9999999999999999999999999999999999999
-- rows: true|2147483647|9223372036854775807|NaN|4.9E-324|0.001|999999999999999999|0.5000000000000000000000000000000000001
-- rows: NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL

-- case: dates and times use one calendar, and only instants move with the time zone
CREATE TABLE t (d DATE, instant TIMESTAMP, clock TIMESTAMP_NTZ);
INSERT INTO t VALUES
  (DATE '1582-10-10', TIMESTAMP '1960-06-01 23:00:00.000001', TIMESTAMP_NTZ '0001-01-01 00:00:00'),
  (DATE '9999-12-31', TIMESTAMP '2031-01-15 20:30:00', TIMESTAMP_NTZ '9999-12-31 23:59:59.999999');
SET TIME ZONE 'Asia/Tokyo';
SELECT * FROM t;
-- rows: 1582-10-10|1960-06-02 08:00:00.000001|0001-01-01 00:00:00
-- rows: 9999-12-31|2031-01-16 05:30:00|9999-12-31 23:59:59.999999

-- case: empty text and bytes are not null
CREATE TABLE t (id INT, s STRING, b BINARY);
INSERT INTO t VALUES (1, '', X''), (2, NULL, NULL), (3, 'Þórsmörk 🏔', X'80FE00');
SELECT * FROM t;
-- rows: 1||; 2|NULL|NULL; 3|Þórsmörk 🏔|80FE00

-- case: narrow integers and sized text are stored as the wider type
CREATE TABLE t (a TINYINT, b SMALLINT, c VARCHAR(4));
INSERT INTO t VALUES (-128Y, 32767S, 'peak');
SELECT *, typeof(a), typeof(b), typeof(c) FROM t;
-- rows: -128|32767|peak|int|int|string

-- case: nested values tell null from empty at each level
-- modes: v1 v3-cow
CREATE TABLE t (id INT, legs ARRAY<STRUCT<hut: STRING, climbs: ARRAY<INT>>>,
  stock MAP<STRING, MAP<INT, DECIMAL(20,1)>>, site STRUCT<at: STRUCT<day: DATE, open: BOOLEAN>>);
INSERT INTO t VALUES
  (1, array(named_struct('hut', 'a', 'climbs', array(NULL, 7)), NULL, named_struct('hut', NULL, 'climbs', array())),
   map('rope', map(1, 2.5, 2, NULL), 'tent', map(), 'axe', NULL), named_struct('at', named_struct('day', NULL, 'open', true))),
  (2, array(), map(), named_struct('at', NULL)),
  (3, NULL, NULL, NULL);
SELECT * FROM t;
-- rows: 1|[{a, [null, 7]}, null, {null, []}]|{rope -> {1 -> 2.5, 2 -> null}, tent -> {}, axe -> null}|{{null, true}}
-- rows: 2|[]|{}|{null}; 3|NULL|NULL|NULL
SELECT id, legs.hut, site.at.open FROM t;
-- rows: 1|[a, null, null]|true; 2|[]|NULL; 3|NULL|NULL

-- case: a map's keys can be structs
CREATE TABLE t (m MAP<STRUCT<x: INT, y: INT>, STRING>);
INSERT INTO t VALUES (map(named_struct('x', 1, 'y', NULL), 'col', named_struct('x', 2, 'y', 3), 'top'));
SELECT m, map_values(m) FROM t;
-- rows: {{1, null} -> col, {2, 3} -> top}|[col, top]

-- case: every primitive type can be a partition value
-- modes: v1 v3-cow
CREATE TABLE t (id INT, flag BOOLEAN, l BIGINT, f FLOAT, d DOUBLE, n DECIMAL(24,2), day DATE, instant TIMESTAMP,
  clock TIMESTAMP_NTZ, s STRING, b BINARY) PARTITIONED BY (flag, l, f, d, n, day, instant, clock, s, b);
INSERT INTO t VALUES
  (1, true, -5, 0.25F, -1.5D, -0.07, DATE '1953-05-29', TIMESTAMP '1953-05-29 11:30:00', TIMESTAMP_NTZ '2001-02-03 04:05:06.7',
   'null', X'FF01'),
  (2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
SELECT * FROM t WHERE n = -0.07 AND b = X'FF01' AND s = 'null';
-- rows: 1|true|-5|0.25|-1.5|-0.07|1953-05-29|1953-05-29 11:30:00|2001-02-03 04:05:06.7|null|FF01
-- files scanned: 1

-- case: a null in a required column fails the whole write
CREATE TABLE t (id BIGINT NOT NULL, s STRUCT<n: BIGINT NOT NULL>);
INSERT INTO t SELECT nullif(id, 3), named_struct('n', id) FROM range(0, 4, 1, 2);
-- error: NOT_NULL_ASSERT_VIOLATION
INSERT INTO t SELECT id, named_struct('n', nullif(id, 3)) FROM range(0, 4, 1, 2);
-- error: NOT_NULL_ASSERT_VIOLATION
SELECT * FROM t;
-- rows: none

-- case: types that the format version lacks are refused
CREATE TABLE t (v VARIANT);
-- error: SERAC_UNSUPPORTED_TYPE
CREATE TABLE t (v INTERVAL DAY);
-- error: SERAC_UNSUPPORTED_TYPE
SHOW TABLES;
-- rows: none
