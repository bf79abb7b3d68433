package io.serac.it.crash;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;

/** One writer's seeded statements. Its writes keep to its partition; its maintenance does not. */
final class Workload {
  private static final String KEYED = "keyed";

  /** The tables, by name, with how they differ from format 3 and merge-on-read. */
  private static final Map<String, String> TABLES =
      Map.of(
          "cow",
          """
          'write.delete.mode' = 'copy-on-write', 'write.update.mode' = 'copy-on-write', 'write.merge.mode' = 'copy-on-write'""",
          "mor",
          "'format-version' = 2",
          KEYED,
          """
          'serac.upsert.enabled' = true, 'serac.upsert.order-by' = 'v', 'serac.upsert.delete-column' = 'gone'""");

  static final List<String> NAMES = TABLES.keySet().stream().sorted().toList();
  private static final int BATCH = 20;

  private final int writer;
  private final Random random;
  private long unusedId;

  /** The value of written rows. It outgrows any that UPDATE can reach, so an upsert always wins. */
  private long stamp;

  Workload(int writer, Random random) {
    this.writer = writer;
    this.random = random;
  }

  /** The table maintains itself, and then expires all that it may. */
  static String creating(String table) {
    return """
        CREATE TABLE %s (writer INT, id BIGINT, v BIGINT, gone BOOLEAN, PRIMARY KEY (writer, id)) PARTITIONED BY (writer)
        TBLPROPERTIES (%s, 'serac.maintenance.enabled' = true, 'history.expire.max-snapshot-age-ms' = 1,
          'write.metadata.delete-after-commit.enabled' = true, 'write.metadata.previous-versions-max' = 5)"""
        .formatted(table, TABLES.get(table));
  }

  Step next() {
    String table = NAMES.get(random.nextInt(NAMES.size()));
    long from = random.nextLong(unusedId - BATCH + 1);
    return switch (random.nextInt(10)) {
      case 0, 1 -> table.equals(KEYED) ? upsert(from) : insert(table);
      case 2 -> upsert(from);
      case 3, 4 -> merge(table, from);
      case 5 -> update(table, from);
      case 6 -> delete(table, from);
      case 7 -> call("rewrite_data_files", table, ", options => map('min-input-files', '2')");
      case 8 -> call("rewrite_manifests", table, "");
      default -> call("expire_snapshots", table, ", current_timestamp(), retain_last => 5");
    };
  }

  /** Adds new ids, in two files. */
  Step insert(String table) {
    long from = unusedId;
    unusedId += BATCH;
    long value = ++stamp << 20;
    return new Step(
        "INSERT",
        table,
        "INSERT INTO %s WITH (`distribution-mode` = 'none') %s"
            .formatted(table, source(from, value, "false")),
        rows -> batch(from).forEach(id -> rows.put(id, value)));
  }

  private Step upsert(long from) {
    long value = ++stamp << 20;
    return new Step(
        "upsert",
        KEYED,
        "INSERT INTO %s %s".formatted(KEYED, source(from, value, "id % 5 = 0")),
        rows ->
            batch(from).forEach(id -> rows.compute(id, (key, v) -> id % 5 == 0 ? null : value)));
  }

  private Step merge(String table, long from) {
    long value = ++stamp << 20;
    return new Step(
        "MERGE",
        table,
        """
        MERGE INTO %s t USING (%s) s ON t.writer = s.writer AND t.id = s.id
        WHEN MATCHED AND s.id %% 4 = 0 THEN DELETE WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *"""
            .formatted(table, source(from, value, "false")),
        rows ->
            batch(from)
                .forEach(
                    id -> rows.compute(id, (key, v) -> v != null && id % 4 == 0 ? null : value)));
  }

  private Step update(String table, long from) {
    return new Step(
        "UPDATE",
        table,
        "UPDATE %s SET v = v + 1 WHERE writer = %d AND id >= %d".formatted(table, writer, from),
        rows -> rows.replaceAll((id, v) -> id >= from ? v + 1 : v));
  }

  private Step delete(String table, long from) {
    return new Step(
        "DELETE",
        table,
        "DELETE FROM %s WHERE writer = %d AND id %% 11 = %d".formatted(table, writer, from % 11),
        rows -> rows.keySet().removeIf(id -> id % 11 == from % 11));
  }

  private static Step call(String procedure, String table, String arguments) {
    return new Step(
        procedure,
        table,
        "CALL system.%s('%s'%s)".formatted(procedure, table, arguments),
        rows -> {});
  }

  private String source(long from, long value, String gone) {
    return "SELECT %d AS writer, id, %dL AS v, %s AS gone FROM range(%d, %d, 1, 2)"
        .formatted(writer, value, gone, from, from + BATCH);
  }

  private static LongStream batch(long from) {
    return LongStream.range(from, from + BATCH);
  }
}
