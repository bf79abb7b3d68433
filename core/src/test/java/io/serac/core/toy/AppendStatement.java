package io.serac.core.toy;

import io.serac.core.commit.FileChange;
import io.serac.core.error.ErrorCode;
import io.serac.core.metadata.TableMetadata;
import java.util.List;
import java.util.stream.IntStream;

/** An INSERT. */
public record AppendStatement(List<ToyRow> rows) implements Statement {
  public static AppendStatement of(String name, int... keys) {
    return new AppendStatement(
        IntStream.of(keys).mapToObj(key -> ToyRow.inserted(name, key)).toList());
  }

  @Override
  public FileChange prepare(Client client, TableMetadata seen) {
    return client.append(seen, client.write(rows, List.of()));
  }

  @Override
  public RowDelta owed(List<ToyRow> read, List<ToyRow> now) {
    return new RowDelta(List.of(), rows);
  }

  @Override
  public boolean mayFailWith(ErrorCode code, boolean schemaChanged) {
    return code == ErrorCode.COMMIT_CONFLICT && schemaChanged;
  }
}
