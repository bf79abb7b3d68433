package io.serac.core.toy;

import com.google.common.collect.Lists;
import io.serac.core.catalog.Catalog;
import io.serac.core.catalog.FileSystemCatalog;
import io.serac.core.catalog.TableName;
import io.serac.core.catalog.TablePointer;
import io.serac.core.commit.Command;
import io.serac.core.commit.CommitLoop;
import io.serac.core.commit.Environment;
import io.serac.core.commit.FileChange;
import io.serac.core.commit.Isolation;
import io.serac.core.commit.Operation;
import io.serac.core.commit.ReadSet;
import io.serac.core.commit.Removal;
import io.serac.core.define.DefineTable;
import io.serac.core.define.TableDefinition;
import io.serac.core.define.Term;
import io.serac.core.filter.Filter;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Partition;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.Ref;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.metadata.Update;
import io.serac.core.option.TableProperties;
import io.serac.core.scan.PlannedFile;
import io.serac.core.scan.Planner;
import io.serac.core.storage.Storage;
import io.serac.core.transform.Truncate;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One process's access to a table in a filesystem catalog. */
public record Client(Environment environment, String warehouse) {
  public static final TableName NAME = new TableName(List.of(), "t");

  public Client(Environment environment) {
    this(environment, "/warehouse");
  }

  /** A client with a simulated clock and seeded randomness, that starts no thread. */
  public static Client of(Storage storage) {
    return new Client(new Environment(storage, new SimulatedTime(), new Random(0), Runnable::run));
  }

  public Catalog catalog() {
    return new FileSystemCatalog(environment.storage(), warehouse);
  }

  public TablePointer pointer() {
    return catalog().table(NAME);
  }

  public TableMetadata load() {
    return pointer().current().orElseThrow();
  }

  /** Creates the table of {@link ToyRow}s. */
  public TableMetadata create(int formatVersion, Map<String, String> properties) {
    Map<String, String> all = new TreeMap<>(properties);
    all.put(TableProperties.FORMAT_VERSION.key(), "" + formatVersion);
    Term tens = new Term(List.of(ToyRow.KEY.name()), new Truncate(ToyRow.PARTITION_WIDTH));
    return create(new TableDefinition(ToyRow.COLUMNS, List.of(tens), all));
  }

  public TableMetadata create(TableDefinition definition) {
    TableMetadata blank = TableMetadata.blank(environment.newUuid().toString(), location());
    return commit(blank, new DefineTable(blank, definition));
  }

  public TableMetadata commit(TableMetadata seen, Operation operation) {
    return new CommitLoop(NAME.toString(), pointer(), environment).commit(seen, operation);
  }

  public TableMetadata update(Update... updates) {
    return commit(load(), (base, staging) -> Proposal.of(updates));
  }

  public TableMetadata run(Statement statement) {
    TableMetadata seen = load();
    return commit(seen, statement.prepare(this, seen));
  }

  public void perform(Actor actor) {
    TableMetadata seen = load();
    actor.perform(this, seen, operation -> commit(seen, operation));
  }

  public ToyFiles files() {
    return new ToyFiles(environment.storage());
  }

  public Planner planner(TableMetadata table) {
    return environment.planner(table);
  }

  public List<PlannedFile> plan(TableMetadata table, Filter filter) {
    return planner(table).plan(table.currentSnapshot().orElse(null), filter, Set.of()).files();
  }

  /** Every live row of the files that the filter does not rule out. */
  public List<FoundRow> scan(TableMetadata table, Filter filter) {
    return plan(table, filter).stream().flatMap(file -> files().liveRows(file).stream()).toList();
  }

  public List<ToyRow> rows() {
    return Lists.transform(scan(load(), Filter.allRows()), FoundRow::row);
  }

  /** Writes a file for each partition. A row keeps the id of the row of its tag in {@code old}. */
  public List<ContentFile> write(Collection<ToyRow> rows, List<FoundRow> old) {
    Map<String, @Nullable Long> ids = new HashMap<>();
    old.forEach(found -> ids.put(found.row().tag(), found.rowId()));
    Map<Partition, Map<ToyRow, @Nullable Long>> files = new LinkedHashMap<>();
    for (ToyRow row : rows) {
      files
          .computeIfAbsent(ToyRow.partitionOf(row.key()), absent -> new LinkedHashMap<>())
          .put(row, ids.get(row.tag()));
    }
    return files.values().stream().map(file -> files().writeRows(newPath(), file)).toList();
  }

  private String location() {
    return warehouse + "/" + NAME;
  }

  public String newPath() {
    return location() + "/data/" + environment.newUuid();
  }

  /** A change to main. */
  public FileChange change(
      TableMetadata seen,
      Command command,
      Isolation isolation,
      ReadSet read,
      List<ContentFile> added,
      Removal removal) {
    return new FileChange(
        seen, Ref.MAIN, command, isolation, read, added, removal, files(), Map.of());
  }

  public FileChange append(TableMetadata seen, List<ContentFile> added) {
    ReadSet nothing = ReadSet.of(null, Filter.noRows());
    return change(seen, Command.APPEND, Isolation.SNAPSHOT, nothing, added, Removal.none());
  }

  static ReadSet readSet(TableMetadata seen, Filter filter, ReadSet.Probe probe) {
    return new ReadSet(seen.currentSnapshot().map(Snapshot::id).orElse(null), filter, probe);
  }
}
