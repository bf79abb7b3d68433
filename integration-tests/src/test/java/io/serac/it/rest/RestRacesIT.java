package io.serac.it.rest;

import static io.serac.it.rest.BareClient.COMMIT;
import static io.serac.it.rest.BareClient.DB;
import static io.serac.it.rest.BareClient.T;
import static io.serac.it.rest.BareClient.failure;
import static io.serac.it.rest.BareClient.head;
import static org.assertj.core.api.Assertions.assertThat;

import io.serac.core.catalog.TableName;
import io.serac.core.codec.ManifestLists;
import io.serac.core.commit.Environment;
import io.serac.core.define.Alteration;
import io.serac.core.define.SchemaChanges;
import io.serac.core.error.ErrorCode;
import io.serac.core.maintenance.BranchMove;
import io.serac.core.maintenance.Cleanup;
import io.serac.core.maintenance.Expiry;
import io.serac.core.maintenance.LocalSweeper;
import io.serac.core.maintenance.Retention;
import io.serac.core.maintenance.Spellings;
import io.serac.core.metadata.Ref;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.metadata.Update;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Commits that the server applies to a newer version than they were planned on. */
class RestRacesIT {
  @TempDir Path folder;
  private RestServer server;
  private BareClient client;

  @BeforeEach
  void start() throws IOException {
    server = new RestServer(folder);
    client = BareClient.of(server);
  }

  @AfterEach
  void stop() {
    server.close();
  }

  /** Runs after the next commit has been planned, and before the server applies it. */
  private void meanwhile(Runnable rival) {
    server.on(
        COMMIT,
        1,
        (call, behind) -> {
          rival.run();
          return behind.get();
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void aLostRaceIsPlannedAgain(int version) {
    assertThat(client.start(version).formatVersion()).isEqualTo(version);
    meanwhile(() -> client.append("main"));
    client.append("main");
    assertThat(client.rows()).isEqualTo(20);
  }

  @ParameterizedTest
  @ValueSource(ints = {409, 400})
  void aBranchThatNoRequirementNamesStillTakesItsNumbers(int staleStatus) {
    client.start(3);
    long first = head(client.append("main"));
    server.on(
        COMMIT,
        1,
        (call, behind) -> {
          client.update(new Update.SetRef("new", Ref.branch(first)));
          client.append("new");
          assertThat(behind.get().status()).isEqualTo(409);
          return Answer.error(staleStatus, "stale sequence number");
        });
    TableMetadata table = client.append("main");
    assertThat(table.snapshots().values())
        .extracting(Snapshot::sequenceNumber)
        .containsExactly(1L, 2L, 3L);
    assertThat(table.snapshots().values())
        .extracting(Snapshot::firstRowId)
        .containsExactly(0L, 10L, 20L);
  }

  @Test
  void aFirstSnapshotDoesNotReuseAnotherBranchsSequenceNumber() {
    client.start(2);
    client.update(
        new Update.SetRef("side", Ref.branch(head(client.append("main")))),
        new Update.RemoveRef("main"));
    meanwhile(() -> client.append("side"));
    assertThat(client.append("main").snapshots().values())
        .extracting(Snapshot::sequenceNumber)
        .containsExactly(1L, 2L, 3L);
  }

  @Test
  void anUpgradeMeanwhileGivesTheRowsTheirIds() {
    client.start(2);
    meanwhile(() -> client.update(new Update.UpgradeFormat(3)));
    assertThat(client.append("main").nextRowId()).isEqualTo(10);
  }

  @Test
  void rowsAreCheckedAgainstASchemaThatChangedMeanwhile() {
    client.start(2);
    meanwhile(
        () ->
            server
                .behind()
                .loadTable(TableIdentifier.of("db", "t"))
                .updateSchema()
                .allowIncompatibleChanges()
                .requireColumn("id")
                .commit());
    failure(ErrorCode.COMMIT_CONFLICT, () -> client.append("main"));
    assertThat(client.load().snapshots()).isEmpty();
  }

  @Test
  void aSchemaChangeThatWasUndoneDoesNotTakeOurs() {
    client.start(2);
    meanwhile(
        () ->
            Stream.of("theirs", "id")
                .forEach(name -> client.commit(Alteration.of(SchemaChanges.rename(1, name)))));
    assertThat(client.commit(Alteration.of(SchemaChanges.rename(1, "ours"))).schema().nameOf(1))
        .isEqualTo("ours");
  }

  @Test
  void aTableThatTookTheNameMeanwhileIsLeftAlone() {
    client.start(2);
    meanwhile(
        () -> {
          client.catalog().dropTable(T, false);
          client.create(T, 2);
        });
    failure(ErrorCode.COMMIT_CONFLICT, () -> client.append("main"));
    assertThat(client.load().snapshots()).isEmpty();

    meanwhile(() -> client.catalog().dropTable(T, false));
    failure(ErrorCode.TABLE_NOT_FOUND, () -> client.append("main"));
  }

  @Test
  void aRollbackToASnapshotThatExpiresMeanwhileSaysSo() {
    client.start(2);
    long first = head(client.append("main"));
    long second = head(client.append("main"));
    meanwhile(() -> client.update(new Update.RemoveSnapshots(Set.of(first))));
    failure(
        ErrorCode.SNAPSHOT_NOT_FOUND, () -> client.commit(new BranchMove("main", second, first)));
  }

  @Test
  void expirySparesTheSnapshotThatATagIsMovedTo() {
    client.start(2);
    long first = head(client.append("main"));
    client.update(tag("kept", head(client.append("main"))));
    meanwhile(() -> client.update(tag("kept", first)));
    expire();
    assertThat(client.load().snapshotOf("kept").id()).isEqualTo(first);
  }

  @Test
  void expiryDeletesNothingIfTheServerDroppedANewTag() {
    client.start(2);
    Snapshot first = client.append("main").currentSnapshot().orElseThrow();
    client.append("main");
    AtomicReference<String> withTag = new AtomicReference<>();
    meanwhile(() -> withTag.set(client.update(tag("late", first.id())).file()));
    assertThat(failure(ErrorCode.UNSAFE_CLEANUP, this::expire))
        .hasMessageContaining("late", withTag.get());
    TableMetadata restored =
        client.catalog().register(new TableName(DB, "restored"), withTag.get());
    assertThat(ManifestLists.read(BareClient.STORAGE, restored.snapshotOf("late"))).hasSize(1);
  }

  private void expire() {
    Environment environment = Environment.of(BareClient.STORAGE);
    Cleanup cleanup =
        new Cleanup(
            environment,
            Spellings.of(path -> "file:" + path),
            new LocalSweeper(environment, Optional.empty(), 1000, null),
            false);
    new Expiry(
            cleanup,
            new Retention(Optional.of(Instant.now().plusSeconds(60)), Optional.empty(), Set.of()),
            false)
        .run(client.load(), client::commit, client::load);
  }

  private static Update tag(String name, long snapshotId) {
    return new Update.SetRef(name, new Ref(snapshotId, false, null, null, null));
  }
}
