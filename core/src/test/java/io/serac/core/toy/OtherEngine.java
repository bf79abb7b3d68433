package io.serac.core.toy;

import io.serac.core.commit.Operation;
import io.serac.core.commit.RawCommit;
import io.serac.core.commit.Staging;
import io.serac.core.filter.Filter;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Locations;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.metadata.Update;
import io.serac.core.scan.PlannedFile;
import io.serac.core.type.Field;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What other engines do to a table. They work on whichever version is the latest. */
public final class OtherEngine {
  private OtherEngine() {}

  public record EqualityDelete(int key) implements Statement {
    @Override
    public Operation prepare(Client client, TableMetadata seen) {
      return (base, staging) -> {
        ContentFile delete = client.files().writeEqualityDelete(newPath(base, staging), key);
        return RawCommit.adding(Snapshot.DELETE, List.of(delete), List.of()).plan(base, staging);
      };
    }

    @Override
    public RowDelta owed(List<ToyRow> read, List<ToyRow> now) {
      return new RowDelta(now.stream().filter(row -> row.key() == key).toList(), List.of());
    }
  }

  /** Rewrites the files that may hold a key as one, without their deleted rows. */
  public record Compaction(int key) implements Statement {
    @Override
    public Operation prepare(Client client, TableMetadata seen) {
      return (base, staging) -> {
        List<PlannedFile> old = client.plan(base, ToyRow.keyIn(List.of(key)));
        Map<ToyRow, @Nullable Long> rows = new LinkedHashMap<>();
        for (PlannedFile file : old) {
          client.files().liveRows(file).forEach(found -> rows.put(found.row(), found.rowId()));
        }
        List<ContentFile> added =
            rows.isEmpty()
                ? List.of()
                : List.of(client.files().writeRows(newPath(base, staging), rows));
        return RawCommit.adding(Snapshot.REPLACE, added, old).plan(base, staging);
      };
    }
  }

  public record Upgrade() implements Statement {
    @Override
    public Operation prepare(Client client, TableMetadata seen) {
      return (base, staging) ->
          base.formatVersion() == TableMetadata.LATEST_FORMAT_VERSION
              ? Proposal.of()
              : Proposal.of(new Update.UpgradeFormat(base.formatVersion() + 1));
    }
  }

  /** Makes the value column NOT NULL if it holds no null, and otherwise nullable. */
  public record ToggleNotNull() implements Statement {
    @Override
    public Operation prepare(Client client, TableMetadata seen) {
      return (base, staging) -> {
        boolean required =
            !base.schema().field(ToyRow.VALUE.id()).required()
                && client.scan(base, Filter.allRows()).stream()
                    .allMatch(found -> found.row().value() != null);
        List<Field> columns = new ArrayList<>(base.schema().columns());
        columns.replaceAll(
            field -> field.id() == ToyRow.VALUE.id() ? field.withRequired(required) : field);
        Schema schema = new Schema(base.schemas().size(), new Type.Struct(columns), Set.of());
        return Proposal.of(new Update.AddSchema(schema), new Update.SetCurrentSchema(schema.id()));
      };
    }
  }

  private static String newPath(TableMetadata base, Staging staging) {
    String path = staging.newPath(Locations.dataFolder(base), "", "");
    staging.use(path);
    return path;
  }
}
