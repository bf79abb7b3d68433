-- SessionCatalogIT runs each line with and without SeracSessionCatalog. None names a Serac table.
CREATE TABLE bare (a INT, b STRING)
INSERT INTO bare VALUES (1, 'x')
ALTER TABLE bare ADD COLUMNS (c INT)
ALTER TABLE bare SET TBLPROPERTIES (k = 'v')
ALTER TABLE bare RENAME TO files
SELECT * FROM files
SHOW CREATE TABLE files
CREATE TABLE files (a INT) -- fails
CREATE OR REPLACE TABLE files USING parquet AS SELECT 1 a -- fails
UPDATE files SET a = 2 -- fails
SELECT * FROM files VERSION AS OF 1 -- fails
SELECT * FROM ${db}.files.snapshots -- fails
CREATE TABLE parts USING json PARTITIONED BY (p) AS SELECT 1 a, 2 p
ALTER TABLE parts ADD PARTITION (p = 3)
ALTER TABLE parts DROP PARTITION (p = 2)
SHOW PARTITIONS parts
CREATE TABLE stored (a INT) STORED AS TEXTFILE
INSERT INTO stored VALUES (7)
CREATE VIEW seen AS SELECT a + 1 b FROM stored
SELECT * FROM seen
SHOW VIEWS
SET spark.sql.dropTableOnView.enabled = false
DROP TABLE seen -- fails
CREATE FUNCTION shout AS 'org.apache.hadoop.hive.ql.udf.generic.GenericUDFUpper'
SELECT shout('a')
SHOW USER FUNCTIONS
SELECT bucket(4, 1) -- fails
CREATE TABLE sink USING io.serac.it.catalog.DiscardingSource AS SELECT 1 a
INSERT INTO sink VALUES (2)
CREATE OR REPLACE TABLE sink USING io.serac.it.catalog.DiscardingSource AS SELECT 'x' b
DESCRIBE TABLE sink
CREATE TABLE failed USING io.serac.it.catalog.DiscardingSource AS SELECT int(raise_error('no')) a -- fails
SHOW TABLES
ALTER DATABASE ${db} SET DBPROPERTIES (k = 'v')
DESCRIBE DATABASE EXTENDED ${db}
DROP DATABASE ${db} -- fails
DROP TABLE files
DROP TABLE stored PURGE
DROP TABLE absent -- fails
CREATE TABLE absent.t (a INT) -- fails
