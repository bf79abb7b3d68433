package io.serac.it.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.serac.it.process.Reply.Outcome;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A {@link SqlShell} in another process. It takes one statement at a time. */
public final class SqlProcess implements AutoCloseable {
  private static final int PATIENCE_MINUTES = 4;

  private final Process process;
  private final Path log;
  private final PrintWriter statements;
  private final Iterator<String> replies;

  public SqlProcess(ProcessBuilder shell, Path log) throws IOException {
    this.log = log;
    process = shell.redirectError(log.toFile()).start();
    statements = new PrintWriter(process.outputWriter(UTF_8), true);
    // The JVM prints its own warnings there too.
    replies =
        process.inputReader(UTF_8).lines().filter(line -> line.startsWith(Reply.MARK)).iterator();
  }

  public CompletableFuture<Reply> submit(String sql) {
    statements.println(sql.replace('\n', ' '));
    return CompletableFuture.supplyAsync(this::nextReply, task -> new Thread(task).start())
        .orTimeout(PATIENCE_MINUTES, TimeUnit.MINUTES);
  }

  private Reply nextReply() {
    try {
      return replies.hasNext()
          ? Reply.decode(replies.next())
          : new Reply(Outcome.UNANSWERED, Files.readAllLines(log));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The rows of a statement that must succeed. */
  public List<String> run(String sql) {
    return rowsOf(submit(sql).join());
  }

  public static List<String> rowsOf(Reply reply) {
    assertThat(reply.outcome()).as(reply::text).isEqualTo(Outcome.DONE);
    return reply.lines();
  }

  /** Sends SIGKILL, and waits for the end. A reply that was on its way still arrives. */
  public void kill() {
    process.toHandle().destroyForcibly();
    process.onExit().join();
  }

  /** Lets the process end by itself. */
  public void finish() throws InterruptedException {
    statements.close();
    assertThat(process.waitFor(PATIENCE_MINUTES, TimeUnit.MINUTES)).isTrue();
  }

  @Override
  public void close() {
    kill();
    statements.close();
  }
}
