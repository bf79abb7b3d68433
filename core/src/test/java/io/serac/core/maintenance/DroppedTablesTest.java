package io.serac.core.maintenance;

import static io.serac.core.toy.Refusals.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import io.serac.core.catalog.Catalog;
import io.serac.core.catalog.FileSystemCatalog;
import io.serac.core.catalog.TableName;
import io.serac.core.codec.MetadataJson;
import io.serac.core.error.ErrorCode;
import io.serac.core.filter.Filter;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Locations;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.metadata.Update;
import io.serac.core.storage.Storage;
import io.serac.core.toy.AppendStatement;
import io.serac.core.toy.Client;
import io.serac.core.toy.MemoryStorage;
import io.serac.core.toy.Upkeep;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class DroppedTablesTest {
  private static final TableName OTHER = new TableName(List.of("db"), "u");

  private final MemoryStorage storage = new MemoryStorage();
  private final Client client = Client.of(storage);
  private final Catalog catalog = client.catalog();

  @Test
  void aPurgeFreesEverythingButOnlyOnceItsTimeHasCome() {
    createAndDrop(Map.of());
    Set<String> before = storage.paths();

    assertThat(new DroppedPurge(catalog, Upkeep.cleanup(client, false)).run(Instant.EPOCH))
        .isEmpty();
    assertThat(new DroppedPurge(catalog, Upkeep.cleanup(client, true)).run(Instant.MAX))
        .singleElement()
        .matches(result -> result.deletedFiles() == 3);
    assertThat(storage.paths()).isEqualTo(before);

    purge();
    assertThat(storage.paths()).isEmpty();
    assertFails(ErrorCode.TABLE_NOT_FOUND, this::undrop);
  }

  @Test
  void aTableInTheSameFolderKeepsAllItsFiles() {
    createAndDrop(Map.of());
    Set<String> old = storage.paths();
    client.create(2, Map.of());
    client.run(AppendStatement.of("b", 2));
    Set<String> own = Set.copyOf(Sets.difference(storage.paths(), old));

    purge();

    assertThat(storage.paths()).isEqualTo(own);
  }

  @Test
  void filesThatAnotherTableBorrowedStayWhileItIsLiveOrCanComeBack() throws InterruptedException {
    for (boolean dropsBorrower : List.of(false, true)) {
      ContentFile lent = createAndDrop(Map.of());
      Thread.sleep(2);
      Instant between = Instant.now().truncatedTo(ChronoUnit.MILLIS);
      TableMetadata borrower = client.create(2, Map.of());
      client.commit(borrower, client.append(borrower, List.of(lent)));
      if (dropsBorrower) {
        catalog.dropTable(Client.NAME, false);
      }

      assertThat(new DroppedPurge(catalog, Upkeep.cleanup(client, false)).run(between)).hasSize(1);

      if (dropsBorrower) {
        undrop();
      }
      assertThat(client.rows()).hasSize(1);
      catalog.dropTable(Client.NAME, true);
    }
  }

  @Test
  void aTableThatWasRegisteredUnderAnotherNameIsLeftAlone() {
    client.create(2, Map.of());
    catalog.register(OTHER, client.run(AppendStatement.of("a", 1)).file());
    catalog.dropTable(Client.NAME, false);
    Set<String> before = storage.paths();

    assertThat(purge()).containsExactly("It lives on as db.u.");
    assertFails(ErrorCode.TABLE_EXISTS, this::undrop);
    assertThat(storage.paths()).isEqualTo(before);
  }

  @Test
  void aTableThatAnotherCatalogWroteToBeforeTheDropIsLeftAlone() {
    client.create(2, Map.of());
    TableMetadata table = client.run(AppendStatement.of("a", 1));
    TableMetadata theirs =
        Proposal.of(new Update.SetProperties(Map.of("moved", "yes")))
            .applyTo(table, table.lastUpdatedMillis() + 1);
    String file = Locations.metadataFolder(table) + "/00002-theirs.metadata.json";
    catalog.dropTable(Client.NAME, false);
    // Put in place afterwards, since only this type of catalog sets such a file aside.
    storage.write(file, MetadataJson.write(theirs, false));
    assertThat(theirs.lastUpdatedMillis()).isLessThan(catalog.drops().all().get(0).droppedMillis());
    Set<String> before = storage.paths();

    assertThat(purge()).singleElement().asString().contains(file);
    assertThat(storage.paths()).isEqualTo(before);
  }

  @Test
  void aTableWhoseFilesMayBeSharedIsKept() {
    createAndDrop(Map.of("gc.enabled", "false"));

    assertThat(purge()).singleElement().asString().contains("gc.enabled");
    undrop();
    assertThat(client.rows()).hasSize(1);
  }

  @Test
  void aCopiedFolderDoesNotTakeTheOriginalsFilesWithIt() {
    client.create(2, Map.of());
    String file = client.run(AppendStatement.of("a", 1)).file();
    storage.write("/copy/t/metadata/v2.metadata.json", storage.read(file, Storage.UNKNOWN_LENGTH));
    Catalog copy = new FileSystemCatalog(storage, "/copy");
    copy.dropTable(Client.NAME, false);

    assertThat(new DroppedPurge(copy, Upkeep.cleanup(client, false)).run(Instant.MAX))
        .singleElement()
        .matches(result -> result.objection().contains("it is a copy"));
    assertThat(client.rows()).hasSize(1);
  }

  @Test
  void anUnreadableTableStopsAPurgeButNoUndrop() {
    createAndDrop(Map.of());
    storage.write("/warehouse/db/u/metadata/v1.metadata.json", new byte[1]);

    assertFails(ErrorCode.UNSAFE_CLEANUP, this::purge);
    undrop();
    assertThat(client.rows()).hasSize(1);
  }

  @Test
  void anInterruptedPurgeCanOnlyBeFinished() {
    storage.delete(createAndDrop(Map.of()).path());
    storage.write(catalog.drops().named(Client.NAME).get(0).claim(), new byte[0]);

    assertFails(ErrorCode.TABLE_NOT_FOUND, this::undrop);
    purge();
    assertThat(storage.paths()).isEmpty();
  }

  private ContentFile createAndDrop(Map<String, String> properties) {
    client.create(2, properties);
    TableMetadata table = client.run(AppendStatement.of("a", 1));
    catalog.dropTable(Client.NAME, false);
    return client.plan(table, Filter.allRows()).get(0).file();
  }

  private List<String> purge() {
    return Lists.transform(
        new DroppedPurge(catalog, Upkeep.cleanup(client, false)).run(Instant.MAX),
        DroppedPurge.Result::objection);
  }

  private void undrop() {
    new Undrop(catalog, Upkeep.cleanup(client, false)).run(Client.NAME);
  }
}
