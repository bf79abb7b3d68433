package io.serac.it.servers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.serac.core.error.ErrorCode;
import io.serac.core.storage.Storage;
import io.serac.it.lake.SharedSpark;
import io.serac.it.process.Jvm;
import io.serac.it.servers.S3Proxy.Reply;
import io.serac.spark.storage.S3Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The filesystem catalog's commits on MinIO, as Iceberg reads them. */
@Tag(Servers.TAG)
class S3CommitsIT {
  @AutoClose private final S3Proxy proxy = new S3Proxy();
  private final String folder = Servers.newS3Folder();
  private final Table table = IcebergTables.create(folder);
  private final Storage storage = new S3Storage(new Configuration(), proxy.options());
  private final Appender appender = new Appender(storage, folder);

  S3CommitsIT() throws IOException {}

  @Test
  @Timeout(600)
  void fourProcessesLoseNothing(@TempDir Path logs) throws Exception {
    int commits = SharedSpark.LONG_RUN ? 50 : 8;
    List<String> expected = new ArrayList<>();
    Map<String, Process> writers = new HashMap<>();
    try {
      for (String name : List.of("a", "b", "c", "d")) {
        IntStream.range(0, commits).forEach(n -> expected.add(name + "-" + n));
        writers.put(name, startWriter(name, commits, logs.resolve(name)));
      }
      for (String name : writers.keySet()) {
        int status = writers.get(name).waitFor();
        assertThat(status).as(Files.readString(logs.resolve(name))).isZero();
      }
    } finally {
      writers.values().forEach(Process::destroyForcibly);
    }

    assertThat(IcebergTables.dataFileNames(table)).containsExactlyInAnyOrderElementsOf(expected);
    assertThat(table.snapshots()).hasSize(4 * commits);
  }

  @Test
  void ourOwnSuccessComingBackAsAFailedConditionIsACommit() throws IOException {
    onNextVersion(
        pass -> {
          pass.get();
          return Reply.of(500, "InternalError");
        });

    assertThat(proxy.during(() -> appender.append("once")))
        .filteredOn(S3CommitsIT::createsAVersion)
        .hasSize(2);
    assertThat(IcebergTables.dataFileNames(table)).containsExactly("once");
  }

  @Test
  void aWriterThatSlipsInIsNotOverwritten() throws IOException {
    onNextVersion(
        pass -> {
          appender.append("quick");
          return pass.get();
        });

    appender.append("slow");

    assertThat(IcebergTables.dataFileNames(table)).containsExactlyInAnyOrder("quick", "slow");
  }

  @Test
  void aConflictOfRequestsIsTriedAgain() throws IOException {
    onNextVersion(pass -> Reply.of(409, "ConditionalRequestConflict"));

    appender.append("once");

    assertThat(IcebergTables.dataFileNames(table)).containsExactly("once");
  }

  @ParameterizedTest
  @CsvSource({"200, ''", "501, NotImplemented"})
  void aStoreWithoutTheConditionIsRefused(int status, String code) {
    List<Storage.Listed> before = storage.walk(folder).toList();
    proxy.answerBy(
        (request, pass) -> request.isConditional() ? Reply.of(status, code) : pass.get());

    assertThatThrownBy(() -> appender.append("unsafe"))
        .hasFieldOrPropertyWithValue("code", ErrorCode.UNSUPPORTED_FEATURE)
        .hasMessageContaining("If-None-Match");
    assertThat(storage.walk(folder)).isEqualTo(before);
  }

  private void onNextVersion(Function<Supplier<Reply>, Reply> answer) {
    AtomicBoolean done = new AtomicBoolean();
    proxy.answerBy(
        (request, pass) ->
            createsAVersion(request) && !done.getAndSet(true) ? answer.apply(pass) : pass.get());
  }

  private static boolean createsAVersion(S3Proxy.Request request) {
    return request.isConditional() && request.path().endsWith(".metadata.json");
  }

  private Process startWriter(String name, int commits, Path log) throws IOException {
    return Jvm.running(Appender.class, folder, name, String.valueOf(commits))
        .redirectErrorStream(true)
        .redirectOutput(log.toFile())
        .start();
  }
}
