package io.serac.it.rest;

import static io.serac.it.rest.BareClient.COMMIT;
import static io.serac.it.rest.BareClient.DB;
import static io.serac.it.rest.BareClient.LOAD;
import static io.serac.it.rest.BareClient.T;
import static io.serac.it.rest.BareClient.failure;
import static io.serac.it.rest.BareClient.head;
import static org.assertj.core.api.Assertions.assertThat;

import io.serac.core.catalog.TablePointer;
import io.serac.core.define.Alteration;
import io.serac.core.define.DefineTable;
import io.serac.core.define.SchemaChanges;
import io.serac.core.error.ErrorCode;
import io.serac.core.metadata.Locations;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.metadata.Update;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Commits that the server refuses, or leaves in doubt. */
class RestOutcomesIT {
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

  private void appliedThen(Supplier<Answer> answer) {
    server.on(
        COMMIT,
        1,
        (call, behind) -> {
          behind.get();
          return answer.get();
        });
  }

  @Test
  void aCommitInDoubtIsFoundAndNotSentAgain() {
    client.start(2);
    int commits = 0;
    for (Answer answer :
        List.of(
            Answer.error(500, "failed"),
            Answer.error(502, "gateway"),
            Answer.error(503, "busy"),
            Answer.error(504, "gateway"),
            Answer.HANG_UP,
            new Answer(200, Map.of(), "<html>"))) {
      appliedThen(() -> answer);
      client.append("main");
      commits++;
      assertThat(client.rows()).as("%s", answer).isEqualTo(10L * commits);
      assertThat(server.calls(COMMIT)).as("%s", answer).hasSize(commits);
    }
  }

  @Test
  void aCommitThatTimesOutIsFound() {
    client.start(2);
    appliedThen(() -> Answer.SILENCE);
    BareClient.of(server, "rest.client.socket-timeout-ms", "1500").append("main");
    assertThat(client.rows()).isEqualTo(10);
  }

  @Test
  void aCommitThatMayStillArriveKeepsItsFiles() {
    client.start(2);
    AtomicReference<Supplier<Answer>> late = new AtomicReference<>();
    server.on(
        COMMIT,
        1,
        (call, behind) -> {
          late.set(behind);
          return Answer.error(504, "gateway");
        });
    failure(ErrorCode.COMMIT_STATE_UNKNOWN, () -> client.append("main"));
    assertThat(late.get().get().status()).isEqualTo(200);
    assertThat(client.rows()).isEqualTo(10);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void aCommitInDoubtThatRivalsOvertookIsPlannedAgain(int version) {
    client.start(version);
    server.on(
        COMMIT,
        1,
        (call, behind) -> {
          client.append("main");
          client.append("main");
          return Answer.error(500, "failed");
        });
    client.append("main");
    assertThat(client.rows()).isEqualTo(30);
  }

  @Test
  void aCommitInDoubtThatHasAlreadyExpiredIsNotRepeated() {
    client.start(2);
    appliedThen(
        () -> {
          long ours = head(client.load());
          client.append("main");
          client.update(new Update.RemoveSnapshots(Set.of(ours)));
          return Answer.error(500, "failed");
        });
    failure(ErrorCode.COMMIT_STATE_UNKNOWN, () -> client.append("main"));
    assertThat(client.rows()).isEqualTo(20);
  }

  @Test
  void aCommitThatConflictsWithItsOwnRepeatCountsOnce() {
    client.start(2);
    appliedThen(() -> Answer.error(503, "busy").withHeader("Retry-After", "0"));
    client.append("main");
    assertThat(server.calls(COMMIT)).hasSize(2);

    appliedThen(() -> Answer.error(409, "a proxy sent it twice"));
    client.append("main");
    assertThat(client.rows()).isEqualTo(20);
  }

  @Test
  void aConflictIsNotBelievedUntilTheTableCanBeRead() {
    client.start(2);
    appliedThen(
        () -> {
          server.on("GET .*/tables/.*", 1, (call, behind) -> Answer.error(403, "not just now"));
          return Answer.error(409, "a proxy sent it twice");
        });
    client.append("main");
    assertThat(client.rows()).isEqualTo(10);
  }

  @Test
  void anAlterationInDoubtIsKnownByItsEffect() {
    client.start(2);
    appliedThen(() -> Answer.error(500, "failed"));
    assertThat(client.commit(Alteration.of(SchemaChanges.rename(1, "key"))).schema().nameOf(1))
        .isEqualTo("key");

    server.on(
        COMMIT,
        1,
        (call, behind) -> {
          client.update(new Update.SetProperties(Map.of("theirs", "1")));
          return Answer.error(500, "failed");
        });
    failure(
        ErrorCode.COMMIT_STATE_UNKNOWN,
        () -> client.update(new Update.SetProperties(Map.of("ours", "1"))));
  }

  @Test
  void aDoubtStaysWhileTheServerIsDown() {
    client.start(2);
    appliedThen(
        () -> {
          server.on(LOAD, 3, (call, behind) -> Answer.error(503, "down"));
          return Answer.HANG_UP;
        });
    failure(
        ErrorCode.COMMIT_STATE_UNKNOWN,
        () -> BareClient.of(server, "rest.client.max-retries", "0").append("main"));
    assertThat(client.rows()).isEqualTo(10);
  }

  @ParameterizedTest
  @CsvSource({"400, INVALID_ARGUMENT", "401, ACCESS_DENIED", "403, ACCESS_DENIED"})
  void aRefusedCommitLeavesNoFile(int status, ErrorCode code) {
    TableMetadata table = client.start(2);
    server.always(COMMIT, (call, behind) -> Answer.error(status, "not today"));
    assertThat(failure(code, () -> client.append("main"))).hasMessageContaining("not today");
    assertThat(BareClient.STORAGE.list(Locations.metadataFolder(table))).hasSize(1);
    assertThat(server.calls(COMMIT)).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void aStagedTableAppearsWithItsRowsEvenIfTheAnswerIsLost(int version) {
    client.catalog().createNamespace(DB, Map.of());
    TablePointer pointer = client.catalog().table(T);
    DefineTable wanted = client.define(T, version);
    DefineTable staged =
        new DefineTable(pointer.stage(wanted.seen(), wanted.preview()), wanted.definition());
    assertThat(pointer.current()).isEmpty();

    appliedThen(() -> Answer.error(500, "failed"));
    TableMetadata table =
        BareClient.loop(pointer)
            .commit(staged.seen(), staged.andThen(BareClient.appendTo(staged.preview(), "main")));
    assertThat(table.formatVersion()).isEqualTo(version);
    assertThat(table.uuid()).isEqualTo(staged.seen().uuid()).isNotEqualTo(wanted.seen().uuid());
    assertThat(table.properties()).containsKey("created-at");
    assertThat(client.rows()).isEqualTo(10);
  }

  @Test
  void aCreationInDoubtTellsOurTableFromAnothers() {
    server.on(
        "POST .*/tables",
        1,
        (call, behind) -> {
          behind.get();
          return Answer.HANG_UP;
        });
    client.start(2);
    client.catalog().dropTable(T, false);

    server.on(
        "POST .*/tables",
        1,
        (call, behind) -> {
          client.create(T, 2);
          return Answer.HANG_UP;
        });
    failure(ErrorCode.TABLE_EXISTS, () -> client.create(T, 2));
  }
}
