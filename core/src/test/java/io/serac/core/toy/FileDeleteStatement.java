package io.serac.core.toy;

import static java.util.stream.Collectors.toSet;

import io.serac.core.commit.Command;
import io.serac.core.commit.FileChange;
import io.serac.core.commit.Isolation;
import io.serac.core.commit.ReadSet;
import io.serac.core.commit.Removal;
import io.serac.core.error.ErrorCode;
import io.serac.core.filter.Condition;
import io.serac.core.filter.Filter;
import io.serac.core.metadata.TableMetadata;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Deletes the keys below a limit by dropping whole files, and is refused if it cannot. */
public record FileDeleteStatement(int limit, Isolation isolation) implements Statement {
  @Override
  public FileChange prepare(Client client, TableMetadata seen) {
    Filter filter = new Filter.Predicate(ToyRow.KEY, Condition.Compare.lessThan(limit));
    ReadSet read = Client.readSet(seen, filter, (file, among) -> true);
    return client.change(
        seen, Command.BLIND_OVERWRITE, isolation, read, List.of(), new Removal.Matching(filter));
  }

  /** Under snapshot isolation, rows that were inserted meanwhile may stay. */
  @Override
  public RowDelta owed(List<ToyRow> read, List<ToyRow> now) {
    Set<String> known = read.stream().map(ToyRow::tag).collect(toSet());
    Map<Boolean, List<ToyRow>> mustGo =
        now.stream()
            .filter(row -> row.key() < limit)
            .collect(
                Collectors.partitioningBy(
                    row -> isolation == Isolation.SERIALIZABLE || known.contains(row.tag())));
    return new RowDelta(mustGo.get(true), List.of(), mustGo.get(false));
  }

  @Override
  public boolean mayFailWith(ErrorCode code, boolean schemaChanged) {
    boolean splitsPartition = limit % ToyRow.PARTITION_WIDTH != 0;
    return (code == ErrorCode.COMMIT_CONFLICT && (splitsPartition || schemaChanged))
        || (code == ErrorCode.INVALID_ARGUMENT && splitsPartition);
  }
}
