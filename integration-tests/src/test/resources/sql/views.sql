-- case: a view keeps its columns and its namespace
-- beyond Iceberg: its Hadoop catalog has no views
CREATE TABLE t AS SELECT 1 AS id, 'a' AS name;
CREATE VIEW everything AS SELECT * FROM t;
CREATE VIEW renamed (n COMMENT 'a count', m) AS
  WITH everything AS (SELECT * FROM everything UNION ALL SELECT 2, 'b')
  SELECT count(*), (SELECT max(system.bucket(1, id)) FROM db.t) FROM everything;
ALTER TABLE t ADD COLUMN added INT FIRST;
ALTER TABLE t ALTER COLUMN id TYPE BIGINT;
CREATE TEMPORARY VIEW t AS SELECT 9 AS id, 'hidden' AS name;
CREATE NAMESPACE other;
USE other;
SELECT *, typeof(everything.id) FROM db.everything;
-- rows: 1|a|int
SELECT a.n, b.m FROM db.renamed a JOIN db.renamed b USING (n);
-- rows: 2|0
DESCRIBE db.renamed;
-- rows: n|bigint|a count; m|int|NULL
USE db;
DROP VIEW t;

-- case: a view is read under the reader's settings
-- beyond Iceberg: its Hadoop catalog has no views
CREATE VIEW v AS SELECT hour(TIMESTAMP '2026-01-01 00:00:00Z') AS h;
SET TIME ZONE '+03:00';
SELECT h FROM v;
-- rows: 3

-- case: views are replaced, altered, renamed and dropped
-- beyond Iceberg: its Hadoop catalog has no views
CREATE VIEW v COMMENT 'first' TBLPROPERTIES ('a' = '1', 'b' = '2') AS SELECT 1 AS x;
CREATE VIEW v AS SELECT 2 AS x;
-- error: SERAC_VIEW_EXISTS
CREATE VIEW IF NOT EXISTS v AS SELECT 2 AS x;
SELECT x FROM v;
-- rows: 1
CACHE TABLE v;
CREATE OR REPLACE VIEW v (y) TBLPROPERTIES ('b' = '3') AS SELECT 3;
SELECT y FROM v;
-- rows: 3
ALTER VIEW v AS SELECT 4 AS z;
ALTER VIEW v SET TBLPROPERTIES ('c' = '4');
ALTER VIEW v UNSET TBLPROPERTIES ('a', 'absent');
-- error: SERAC_INVALID_OPTION
ALTER VIEW v UNSET TBLPROPERTIES IF EXISTS ('a', 'absent');
ALTER VIEW v RENAME TO w;
SHOW TBLPROPERTIES w;
-- rows: b|3; c|4; comment|first
SHOW TBLPROPERTIES w ('c');
-- rows: c|4
SELECT z FROM w;
-- rows: 4
CREATE TEMPORARY VIEW w AS SELECT 5 AS z;
CREATE VIEW unlisted AS SELECT 1 AS x;
SHOW VIEWS LIKE 'w*';
-- rows: db|w|false; |w|true
DROP VIEW w;
SELECT z FROM w;
-- rows: 4
DROP VIEW IDENTIFIER('db.w');
DROP VIEW w;
-- error: SERAC_VIEW_NOT_FOUND
DROP VIEW IF EXISTS w;
SELECT z FROM w;
-- error: TABLE_OR_VIEW_NOT_FOUND
DROP NAMESPACE db CASCADE;
CREATE NAMESPACE db;
SHOW VIEWS IN serac.db;
-- rows: none

-- case: a view is not a table
-- beyond Iceberg: its Hadoop catalog has no views
CREATE TABLE t AS SELECT 1 AS id;
CREATE VIEW v AS SELECT id FROM t;
CREATE OR REPLACE VIEW t AS SELECT 1 AS id;
-- error: SERAC_TABLE_EXISTS
CREATE OR REPLACE TABLE v AS SELECT 1 AS id;
-- error: SERAC_VIEW_EXISTS
INSERT INTO v VALUES (2);
-- error: SERAC_READ_ONLY
DELETE FROM v;
-- error: SERAC_READ_ONLY
DROP VIEW IF EXISTS t;
-- error: SERAC_VIEW_NOT_FOUND
DROP TABLE v;
-- error: TABLE_OR_VIEW_NOT_FOUND
SELECT id FROM v;
-- rows: 1

-- case: a view that could not be read is not stored
-- beyond Iceberg: its Hadoop catalog has no views
CREATE TEMPORARY VIEW fleeting AS SELECT 1 AS x;
CREATE TEMPORARY FUNCTION magnitude AS 'org.apache.hadoop.hive.ql.udf.generic.GenericUDFAbs';
DECLARE VARIABLE setting INT DEFAULT 1;
CREATE VIEW v AS SELECT (SELECT x FROM fleeting) AS x;
-- error: SERAC_INVALID_ARGUMENT
CREATE VIEW v AS WITH c AS (SELECT magnitude(1) AS x) SELECT x FROM c;
-- error: SERAC_INVALID_ARGUMENT
CREATE VIEW v AS SELECT setting AS x;
-- error: SERAC_INVALID_ARGUMENT
CREATE VIEW v (a, b) AS SELECT 1;
-- error: SERAC_INVALID_SCHEMA
CREATE VIEW v AS SELECT 1 AS a, 2 AS A;
-- error: SERAC_INVALID_SCHEMA
CREATE VIEW v WITH SCHEMA EVOLUTION AS SELECT 1 AS x;
-- error: SERAC_UNSUPPORTED_FEATURE
CREATE VIEW v AS SELECT x FROM absent;
-- error: TABLE_OR_VIEW_NOT_FOUND
DROP VIEW fleeting;
SHOW VIEWS;
-- rows: none

-- case: a cycle of views is refused, or else ends at the depth limit
-- beyond Iceberg: its Hadoop catalog has no views
CREATE VIEW a AS SELECT 1 AS x;
CREATE VIEW b AS SELECT x FROM a;
ALTER VIEW a AS SELECT 1 AS x WHERE EXISTS (SELECT x FROM b);
-- error: SERAC_INVALID_ARGUMENT
DROP VIEW a;
ALTER VIEW b RENAME TO serac.db.a;
SET spark.sql.view.maxNestedViewDepth = 10;
SELECT x FROM a;
-- error: VIEW_EXCEED_MAX_NESTED_DEPTH

-- case: a bound view refuses a wider column
-- beyond Iceberg: its Hadoop catalog has no views
CREATE TABLE t AS SELECT 1 AS id;
CREATE VIEW v WITH SCHEMA BINDING AS SELECT id FROM t;
ALTER TABLE t ALTER COLUMN id TYPE BIGINT;
SELECT id FROM v;
-- error: CANNOT_UP_CAST_DATATYPE
