package io.serac.core.error;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The stable codes of Serac's errors, from which {@code docs/errors.md} is generated. A name, once
 * released, keeps its meaning.
 */
public enum ErrorCode {
  CORRUPT_FILE(
      "A metadata, manifest, data or delete file is cut short or damaged.",
      "Restore the file from a backup, or read an earlier snapshot. `verify` with `deep`"
          + " looks for others."),
  FILE_NOT_FOUND(
      "A file that the table needs is gone.",
      "If its snapshot expired while the statement ran, run the statement again. Otherwise"
          + " restore the file, or call `repair`."),
  STORAGE_FAILURE(
      "The file system or object store failed, or did not answer.",
      "Check the store that the message names, and run the statement again."),
  CATALOG_FAILURE(
      "A metastore, database or REST server failed or did not answer, or Hive's lock was not"
          + " granted.",
      "Check the service and the catalog's `uri`. After DDL, check whether the change was"
          + " made before you repeat it."),
  ACCESS_DENIED(
      "A catalog or store refused the credentials, or what they were used for.",
      "Check the credentials and their rights."),
  UNSUPPORTED_SPARK_VERSION(
      "Serac does not run on this version of Spark.", "Use a version that the message names."),
  UNSUPPORTED_FORMAT_VERSION(
      "A file has a later format version than this release reads, or a table cannot take the"
          + " version that was set.",
      "Use a later release of Serac, or a version that the message names."),
  ENCRYPTED_TABLE(
      "The table is encrypted, and Serac cannot read or write such tables.",
      "Use an engine that has the table's keys."),
  UNKNOWN_TRANSFORM(
      "The table is partitioned or sorted by a transform that Serac does not know, so Serac"
          + " cannot write to it.",
      "Write with the engine that added the transform, or remove it from the table."),
  UNSUPPORTED_TYPE(
      "The table format, the table's format version or Spark lacks a column's type.",
      "Cast the column, leave it out, or raise `format-version`."),
  UNSUPPORTED_FEATURE(
      "Serac, or this table, catalog or store, cannot do what was asked.",
      "Use the alternative that the message names."),
  LIMIT_EXCEEDED(
      "A schema, row, batch or file is past one of Serac's limits.",
      "Bring it within the limit. For wide rows, lower the read option `batch-size`."),
  INVALID_OPTION(
      "A property, option or setting is misspelled, is missing, has a bad value, or"
          + " contradicts another.",
      "Correct the one that the message names."),
  INVALID_ARGUMENT(
      "An argument of a procedure or statement is not valid, or does not fit the table.",
      "Correct the argument. `DESCRIBE PROCEDURE` lists those of a procedure."),
  INVALID_NAME(
      "A name or path is not valid in this catalog or store, or names no procedure.",
      "Use a name that follows the rule in the message."),
  INVALID_SYNTAX(
      "A statement of the SQL extensions, or the query of a view, is malformed.",
      "Correct the statement where the message says."),
  INVALID_SCHEMA(
      "A column or a change of columns breaks a rule of the table format.",
      "Change the definition. Where a column cannot change, add a new one and copy the"
          + " values."),
  INVALID_PARTITIONING(
      "A partition field or sort key is not valid, or the table has no such field.",
      "Correct it. `DESCRIBE TABLE` shows the present partitioning."),
  INVALID_VALUE(
      "A value cannot be stored in, or read as, its column's type.",
      "Correct the value, or widen the column or make it nullable."),
  SCHEMA_MISMATCH(
      "A file's columns cannot be read as the table's, or a column changed under a running"
          + " stream.",
      "Rewrite the file, or set `schema.name-mapping.default`. Define a stream again, on the"
          + " same checkpoint."),
  DUPLICATE_KEY(
      "The statement would leave one key in several rows of a keyed table. Nothing was"
          + " committed.",
      "Change the statement, or delete the other rows first."),
  COLUMN_NOT_FOUND(
      "A statement or property names a column that the table lacks, or the name is ambiguous.",
      "Spell the name as `DESCRIBE TABLE` does."),
  PARTITION_NOT_FOUND(
      "`DROP PARTITION` names a partition that the table lacks. Nothing was dropped.",
      "See `SHOW PARTITIONS`, or write `DROP IF EXISTS`."),
  SNAPSHOT_NOT_FOUND(
      "A snapshot does not exist, has expired, or is not in the history that is being read.",
      "Choose one from the table's `snapshots`. A stream needs a new checkpoint, and"
          + " `consumer-id` keeps its snapshots from expiring."),
  REF_NOT_FOUND(
      "The table has no such branch or tag.", "Choose one from the table's `refs`, or create it."),
  REF_EXISTS(
      "The table already has a branch or tag of that name.",
      "Replace or drop it, or choose another name."),
  TABLE_NOT_FOUND(
      "The table does not exist, or was dropped while the statement ran.",
      "See `SHOW TABLES`. `undrop` brings a dropped table back."),
  TABLE_EXISTS(
      "A table already has that name or folder.",
      "Choose another name, or drop or rename that table."),
  VIEW_NOT_FOUND("The view does not exist, or the name is a table's.", "See `SHOW VIEWS`."),
  VIEW_EXISTS(
      "A view already has that name.",
      "Use `CREATE OR REPLACE VIEW`, drop the view, or choose another name."),
  NAMESPACE_NOT_FOUND("The namespace does not exist.", "See `SHOW NAMESPACES`, or create it."),
  NAMESPACE_EXISTS("A namespace already has that name.", "Choose another name."),
  NAMESPACE_NOT_EMPTY(
      "The namespace still holds tables, views or other namespaces.",
      "Drop those first, or use `CASCADE`."),
  READ_ONLY(
      "The target of a change is a view, tag, past snapshot, metadata table or reserved"
          + " branch.",
      "Name the table itself, or one of your branches."),
  NOT_STAGED(
      "The session stages its writes for audit, and this statement cannot be staged. Nothing"
          + " was committed.",
      "Set `write.wap.enabled` on the table, or reset `spark.wap.id` and `spark.wap.branch`."),
  ALREADY_PUBLISHED(
      "Main already has the change that was to be published.",
      "Nothing is needed. To publish another change, stage it under a new id."),
  UNSAFE_CLEANUP(
      "A cleanup stopped, because it could have deleted files that something still needs.",
      "Settle the doubt that the message names, and run it again."),
  MIGRATION_REFUSED(
      "An import would not give the answers that its source gives, or could lose its files."
          + " Nothing was changed.",
      "`dry_run => true` lists the obstacles. `rewrite => true` gets past most of them by"
          + " copying the rows."),
  COMMIT_CONFLICT(
      "Another commit changed what this statement depends on. Nothing was committed.",
      "Run the statement again. If it keeps failing, use merge-on-read, the session extension"
          + " or `snapshot` isolation."),
  MAINTENANCE_CONFLICT(
      "A compaction moved rows that the statement changes. Nothing was committed.",
      "Run the statement again. The session extension does that by itself."),
  UNSTABLE_SOURCE(
      "A MERGE's source changed between two reads, and the statement could not be run again."
          + " Nothing was committed.",
      "Cache the source, or set `spark.serac.mergePruning.enabled` to false."),
  COMMIT_RETRIES_EXHAUSTED(
      "Other writers won every race until the retry limit. Nothing was committed.",
      "Run the statement again, or raise the table's `commit.retry.*` limits."),
  COMMIT_STATE_UNKNOWN(
      "The commit may or may not have happened. No file was deleted.",
      "Look for it in the table's `snapshots` before you run the statement again, or rows may"
          + " be doubled.");

  final String meaning;
  final String wayOut;

  ErrorCode(String meaning, String wayOut) {
    this.meaning = meaning;
    this.wayOut = wayOut;
  }

  /** An error whose message is {@code format} filled in: the cause, then the way out. */
  public SeracException error(String format, @Nullable Object... arguments) {
    return new SeracException(this, String.format(Locale.ROOT, format, arguments), null);
  }

  public SeracException error(Throwable cause, String format, @Nullable Object... arguments) {
    return new SeracException(this, String.format(Locale.ROOT, format, arguments), cause);
  }
}
