package io.serac.core.define;

import com.google.common.collect.Maps;
import io.serac.core.commit.Transaction;
import io.serac.core.keyed.DeletedKeys;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.Ref;
import io.serac.core.metadata.Requirement;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.metadata.Update;
import io.serac.core.option.TableProperties;
import io.serac.core.option.UpsertProperties;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a user says of a table to create or replace it.
 *
 * @param columns their ids are ignored
 * @param sortColumns each by the names that lead to it, as those of {@code primaryKey} are
 */
public record TableDefinition(
    Type.Struct columns,
    List<Term> partitioning,
    List<List<String>> sortColumns,
    Map<String, String> properties,
    List<CheckConstraint> constraints,
    List<List<String>> primaryKey) {
  private static final String CODEC = "write.parquet.compression-codec";

  public TableDefinition(
      Type.Struct columns, List<Term> partitioning, Map<String, String> properties) {
    this(columns, partitioning, List.of(), properties, List.of(), List.of());
  }

  /** Creates the table if {@code base} is blank. Else replaces it, keeping history and refs. */
  Proposal proposeOn(TableMetadata base) {
    Revision revision = new Revision(base);
    if (base.schemas().isEmpty()) {
      revision.formatVersion =
          UpsertProperties.ENABLED.from(properties)
              ? 3
              : TableProperties.FORMAT_VERSION.from(properties);
      // Stored, because other engines take a table without it to mean gzip.
      revision.properties.put(CODEC, "zstd");
    }
    // SHOW CREATE TABLE prints the derived properties, and its output must run.
    Maps.filterKeys(properties, key -> !TableChanges.DERIVED_PROPERTIES.contains(key))
        .forEach((key, value) -> TableChanges.setProperty(key, value).applyTo(revision));
    CheckConstraint.in(base.properties()).forEach(old -> revision.properties.remove(old.key()));
    // The rows of the writes that these record are not in the new table.
    revision.properties.keySet().removeIf(Transaction.RECORDS::covers);
    constraints.forEach(constraint -> TableChanges.add(revision, constraint));

    Type numbered = revision.withIds(columns, revision.before.struct());
    revision.schema = new Schema(0, new Type.Struct(numbered.fields()), Set.of());
    KeyedRules.identify(revision, primaryKey, properties);
    revision.partitioning = Partitioning.fieldsFor(revision, partitioning);
    TableChanges.sortBy(sortColumns).applyTo(revision);

    List<Update> updates = new ArrayList<>(revision.propose().updates());
    Stream.of(Ref.MAIN, DeletedKeys.BRANCH)
        .filter(base.refs()::containsKey)
        .forEach(ref -> updates.add(new Update.RemoveRef(ref)));
    return new Proposal(Requirement.sameLayout(base), updates);
  }
}
