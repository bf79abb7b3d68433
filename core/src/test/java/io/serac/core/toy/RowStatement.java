package io.serac.core.toy;

import com.google.common.collect.Lists;
import io.serac.core.commit.Command;
import io.serac.core.commit.FileChange;
import io.serac.core.commit.Isolation;
import io.serac.core.commit.ReadSet;
import io.serac.core.commit.Removal;
import io.serac.core.error.ErrorCode;
import io.serac.core.filter.Filter;
import io.serac.core.metadata.Positions;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.scan.PlannedFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A DELETE, UPDATE or MERGE of the rows with some keys. */
public record RowStatement(
    String name, Action action, List<Integer> keys, Mode mode, Isolation isolation)
    implements Statement {
  public enum Mode {
    COPY_ON_WRITE,
    MERGE_ON_READ
  }

  public enum Action {
    DELETE(Command.DELETE),
    UPDATE(Command.UPDATE),
    /** Updates the key, so that the row changes its partition. */
    MOVE(Command.UPDATE),
    UPSERT(Command.MERGE),
    INSERT_MISSING(Command.MERGE);

    private final Command command;

    Action(Command command) {
      this.command = command;
    }
  }

  @Override
  public FileChange prepare(Client client, TableMetadata seen) {
    Filter filter = ToyRow.keyIn(keys);
    List<FoundRow> found = client.scan(seen, filter);
    RowDelta delta = effectOn(Lists.transform(found, FoundRow::row));
    Map<String, Positions> positions = new HashMap<>();
    Map<String, PlannedFile> targets = new LinkedHashMap<>();
    for (FoundRow each : found) {
      if (delta.removed().contains(each.row())) {
        targets.put(each.file().path(), each.file().withoutStats());
        positions.computeIfAbsent(each.file().path(), path -> new Positions()).add(each.position());
      }
    }
    List<ToyRow> written = new ArrayList<>(delta.added());
    Removal removal = new Removal.Rows(List.copyOf(targets.values()), positions::get);
    if (mode == Mode.COPY_ON_WRITE) {
      removal = new Removal.WholeFiles(removal.targets());
      found.stream()
          .filter(each -> targets.containsKey(each.file().path()))
          .map(FoundRow::row)
          .filter(row -> !delta.removed().contains(row))
          .forEach(written::add);
    }
    ReadSet read = Client.readSet(seen, filter, client.files().probeFor(keys));
    return client.change(
        seen, action.command, isolation, read, client.write(written, found), removal);
  }

  /** A statement that changes nothing takes its place in history at the moment it read. */
  @Override
  public RowDelta owed(List<ToyRow> read, List<ToyRow> now) {
    RowDelta planned = effectOn(read);
    return isolation == Isolation.SNAPSHOT || planned.isEmpty() ? planned : effectOn(now);
  }

  @Override
  public boolean mayFailWith(ErrorCode code, boolean schemaChanged) {
    return code == ErrorCode.COMMIT_CONFLICT;
  }

  private RowDelta effectOn(List<ToyRow> rows) {
    List<ToyRow> matched = rows.stream().filter(row -> keys.contains(row.key())).toList();
    Stream<ToyRow> updated = matched.stream().map(row -> row.updated(name, newKey(row.key())));
    Stream<ToyRow> missing =
        keys.stream()
            .filter(key -> matched.stream().noneMatch(row -> row.key() == key))
            .map(key -> ToyRow.inserted(name, key));
    return switch (action) {
      case DELETE -> new RowDelta(matched, List.of());
      case UPDATE, MOVE -> new RowDelta(matched, updated.toList());
      case UPSERT -> new RowDelta(matched, Stream.concat(updated, missing).toList());
      case INSERT_MISSING -> new RowDelta(List.of(), missing.toList());
    };
  }

  private int newKey(int key) {
    int width = ToyRow.PARTITION_WIDTH;
    return action == Action.MOVE ? (key + width) % (2 * width) : key;
  }
}
