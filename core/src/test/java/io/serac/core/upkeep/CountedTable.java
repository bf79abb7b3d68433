package io.serac.core.upkeep;

import io.serac.core.commit.Command;
import io.serac.core.commit.Compaction;
import io.serac.core.commit.Isolation;
import io.serac.core.commit.Operation;
import io.serac.core.commit.ReadSet;
import io.serac.core.commit.Removal;
import io.serac.core.compaction.RowOrder;
import io.serac.core.define.TableDefinition;
import io.serac.core.filter.Filter;
import io.serac.core.maintenance.Cleanup;
import io.serac.core.maintenance.Cluster;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Partition;
import io.serac.core.metadata.PartitionStatisticsFile;
import io.serac.core.metadata.Positions;
import io.serac.core.metadata.Ref;
import io.serac.core.metadata.StatisticsFile;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.scan.PlannedFile;
import io.serac.core.toy.Client;
import io.serac.core.toy.MemoryStorage;
import io.serac.core.toy.ToyRow;
import io.serac.core.toy.Upkeep;
import io.serac.core.type.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;

/** A table whose data files have only a count of rows. All else about it is real. */
final class CountedTable implements Workshop {
  static final int ROW_BYTES = 40;

  final MemoryStorage storage = new MemoryStorage();
  final Client client = Client.of(storage);
  long rewrittenRows;

  private final Random random = new Random(1);

  CountedTable(Map<String, String> properties) {
    Map<String, String> all = new HashMap<>(properties);
    all.put("format-version", "3");
    client.create(new TableDefinition(Type.Struct.of(ToyRow.KEY), List.of(), all));
  }

  TableMetadata append(long rows) {
    TableMetadata seen = client.load();
    return client.commit(seen, client.append(seen, List.of(file(rows))));
  }

  /** Replaces some live rows, picked at random. */
  TableMetadata upsert(int rows) {
    TableMetadata seen = client.load();
    List<PlannedFile> files = files();
    long stored = files.stream().mapToLong(file -> file.file().recordCount()).sum();
    Map<String, Positions> gone = new HashMap<>();
    Map<String, Positions> hit = new HashMap<>();
    for (int found = 0; found < rows; ) {
      long row = random.nextLong(stored);
      for (PlannedFile file : files) {
        if (row < file.file().recordCount()) {
          Positions dead =
              gone.computeIfAbsent(file.path(), path -> client.files().deletedRows(file));
          if (!dead.contains(row)) {
            dead.add(row);
            hit.computeIfAbsent(file.path(), path -> new Positions()).add(row);
            found++;
          }
          break;
        }
        row -= file.file().recordCount();
      }
    }
    Removal removal =
        new Removal.Rows(
            files.stream().filter(file -> hit.containsKey(file.path())).toList(), hit::get);
    ReadSet read = ReadSet.of(seen.snapshotOf(Ref.MAIN).id(), Filter.noRows());
    return client.commit(
        seen,
        client.change(seen, Command.MERGE, Isolation.SNAPSHOT, read, List.of(file(rows)), removal));
  }

  /** As a write does once it has committed. */
  void maintainAfter(TableMetadata committed) {
    Set<Check> due = Rhythm.due(committed);
    if (!due.isEmpty()) {
      due.forEach(Maintenance.automatic(committed, this)::treat);
    }
  }

  Maintenance visit(long maxBytes) {
    return Maintenance.of(client.load(), this, new SqlText(List.of("lake", "t")), maxBytes);
  }

  void pass(long millis) throws InterruptedException {
    client.environment().time().sleep(millis);
  }

  List<PlannedFile> files() {
    return client.plan(client.load(), Filter.allRows());
  }

  static long liveRows(List<PlannedFile> files) {
    return files.stream().map(PlannedFile::liveRows).mapToLong(OptionalLong::getAsLong).sum();
  }

  private ContentFile file(long rows) {
    String path = client.newPath();
    storage.write(path, new byte[0]);
    return ContentFile.written(
        ContentFile.Content.DATA,
        path,
        ContentFile.Format.PARQUET,
        Partition.of(0),
        rows,
        rows * ROW_BYTES,
        Map.of(),
        List.of(),
        null,
        ContentFile.Deletes.NONE);
  }

  @Override
  public TableMetadata commit(Operation operation) {
    return client.commit(client.load(), operation);
  }

  @Override
  public Cleanup cleanup() {
    return Upkeep.cleanup(client, false);
  }

  @Override
  public Cluster cluster() {
    return Cluster.local(storage);
  }

  @Override
  public long targetFileSize(TableMetadata table) {
    return 64 << 20;
  }

  @Override
  public Rewritten rewrite(TableMetadata table, List<List<PlannedFile>> groups, RowOrder order) {
    List<Compaction.Group> written =
        groups.stream()
            .map(group -> new Compaction.Group(group, List.of(file(liveRows(group))), null))
            .toList();
    new Compaction(
            table, Ref.MAIN, table.snapshotOf(Ref.MAIN), written, true, client.files(), Map.of())
        .commit(this::commit, storage);
    rewrittenRows += groups.stream().mapToLong(CountedTable::liveRows).sum();
    return new Rewritten(groups.stream().mapToInt(List::size).sum(), groups.size());
  }

  @Override
  public StatisticsFile sketch(TableMetadata table, List<String> columns) {
    throw new AssertionError("This table has no statistics");
  }

  @Override
  public PartitionStatisticsFile totalPartitions(TableMetadata table) {
    throw new AssertionError("This table has no statistics");
  }
}
