package io.serac.core.toy;

import com.google.common.collect.Lists;
import io.serac.core.commit.Command;
import io.serac.core.commit.FileChange;
import io.serac.core.commit.Isolation;
import io.serac.core.commit.ReadSet;
import io.serac.core.commit.Removal;
import io.serac.core.error.ErrorCode;
import io.serac.core.filter.Condition;
import io.serac.core.filter.Filter;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Partition;
import io.serac.core.metadata.TableMetadata;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Replaces the partition of a key with one new row. If it is {@link Command#OVERWRITE} it also
 * writes a changed copy of each row that it read there, so its result depends on them.
 */
public record OverwriteStatement(
    String name, int key, boolean dynamic, Command command, Isolation isolation)
    implements Statement {
  @Override
  public FileChange prepare(Client client, TableMetadata seen) {
    int first = key - key % ToyRow.PARTITION_WIDTH;
    Filter filter =
        Filter.and(
            new Filter.Predicate(ToyRow.KEY, Condition.Compare.atLeast(first)),
            new Filter.Predicate(
                ToyRow.KEY, Condition.Compare.lessThan(first + ToyRow.PARTITION_WIDTH)));
    List<ToyRow> old = Lists.transform(client.scan(seen, filter), FoundRow::row);
    List<ContentFile> added = client.write(replacing(old), List.of());
    Set<Partition> partitions = Set.of(ToyRow.partitionOf(key));
    ReadSet read =
        Client.readSet(
            seen,
            dynamic ? Filter.allRows() : filter,
            (file, among) -> !dynamic || partitions.contains(file.partition()));
    Removal removal = dynamic ? new Removal.Partitions(partitions) : new Removal.Matching(filter);
    return client.change(seen, command, isolation, read, added, removal);
  }

  @Override
  public RowDelta owed(List<ToyRow> read, List<ToyRow> now) {
    boolean atCommit = command == Command.BLIND_OVERWRITE || isolation == Isolation.SERIALIZABLE;
    List<ToyRow> basis = inPartition(atCommit ? now : read);
    List<ToyRow> removed = Stream.concat(basis.stream(), inPartition(now).stream()).toList();
    return new RowDelta(removed, replacing(basis));
  }

  @Override
  public boolean mayFailWith(ErrorCode code, boolean schemaChanged) {
    return code == ErrorCode.COMMIT_CONFLICT && (schemaChanged || command == Command.OVERWRITE);
  }

  private List<ToyRow> inPartition(List<ToyRow> rows) {
    Partition partition = ToyRow.partitionOf(key);
    return rows.stream().filter(row -> ToyRow.partitionOf(row.key()).equals(partition)).toList();
  }

  private List<ToyRow> replacing(List<ToyRow> old) {
    List<ToyRow> rows = new ArrayList<>(List.of(ToyRow.inserted(name, key)));
    if (command == Command.OVERWRITE) {
      old.forEach(
          row ->
              rows.add(
                  new ToyRow(row.tag() + "/" + name, row.key(), row.value())
                      .updated(name, row.key())));
    }
    return rows;
  }
}
