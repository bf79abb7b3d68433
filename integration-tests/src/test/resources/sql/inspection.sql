-- Metadata columns and metadata tables.

-- case: metadata columns say where a row is stored
-- modes: v1 v3-cow
CREATE TABLE t (id INT, ridge STRING) PARTITIONED BY (ridge);
INSERT INTO t VALUES (10, 'east'), (11, 'east'), (12, 'west');
SELECT id, _pos, _spec_id, _partition.ridge FROM t WHERE id > 10;
-- rows: 11|1|0|east; 12|0|0|west
SELECT r.id, f.record_count FROM (SELECT id, _file AS path FROM t) r JOIN db.t.files f ON r.path = f.file_path;
-- rows: 10|2; 11|2; 12|1

-- case: the column _deleted shows the rows that delete files hide
-- modes: v2-mor v3-mor
CREATE TABLE t AS SELECT * FROM range(3);
DELETE FROM t WHERE id = 1;
SELECT id, _deleted FROM t;
-- rows: 0|false; 1|true; 2|false
SELECT pos FROM db.t.position_deletes;
-- rows: 1

-- case: metadata tables describe commits
CREATE TABLE t (id INT, ridge STRING) PARTITIONED BY (ridge);
INSERT INTO t VALUES (1, 'east'), (2, 'east'), (3, 'west');
DELETE FROM t WHERE ridge = 'west';
UPDATE t SET id = 5 WHERE id = 1;
SELECT operation, summary['added-records'], summary['deleted-records'], summary['total-records'], parent_id IS NULL FROM db.t.snapshots;
-- rows: append|3|NULL|3|true; delete|NULL|1|2|false; overwrite|2|2|2|false
SELECT r.name, r.type, s.operation FROM db.t.refs r JOIN db.t.snapshots s USING (snapshot_id);
-- rows: main|BRANCH|overwrite
SELECT latest_sequence_number FROM db.t.metadata_log_entries;
-- rows: NULL; 1; 2; 3

-- case: metadata tables describe files
-- modes: v2-mor v3-mor
CREATE TABLE t (id INT, ridge STRING, wind DOUBLE) PARTITIONED BY (ridge);
INSERT INTO t VALUES (1, 'east', 2.5), (2, 'east', NULL), (3, 'east', double('NaN')), (4, 'west', -1);
DELETE FROM t WHERE id = 2;
SELECT partition.ridge, record_count, readable_metrics.id.upper_bound, readable_metrics.wind.lower_bound,
  readable_metrics.wind.null_value_count, readable_metrics.wind.nan_value_count FROM db.t.data_files;
-- rows: east|3|3|2.5|1|1; west|1|4|-1.0|0|0
SELECT partition.ridge, record_count, file_count, position_delete_record_count FROM db.t.partitions;
-- rows: east|3|1|1; west|1|1|0
SELECT content, added_data_files_count, added_delete_files_count, partition_summaries[0].upper_bound FROM db.t.manifests;
-- rows: 0|2|0|west; 1|0|1|east
SELECT status, sequence_number, data_file.content FROM db.t.entries;
-- rows: 1|1|0; 1|1|0; 1|2|1
