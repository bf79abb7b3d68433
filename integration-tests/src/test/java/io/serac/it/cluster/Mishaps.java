package io.serac.it.cluster;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.SparkPlugin;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.util.TaskCompletionListener;

/** Makes tasks fail and stall. The test, the driver and the executors talk through a folder. */
public record Mishaps(Path folder) {
  private static final String FOLDER = "spark.mishaps.folder";
  private static final String SPARED = "spared";
  private static final String STALLED = "stalled";
  private static final String RELEASED = "released";
  private static final String ENDINGS = "endings";

  /**
   * An attempt that has stalled.
   *
   * @param task its stage and partition
   */
  record Stalled(long pid, String task, long attemptId) {}

  private static Mishaps of(SparkConf settings) {
    return new Mishaps(Path.of(settings.get(FOLDER)));
  }

  Map<String, String> settings() {
    return Map.of(
        FOLDER,
        folder.toString(),
        "spark.plugins",
        FirstAttemptsFail.class.getName(),
        "spark.extraListeners",
        Recorder.class.getName());
  }

  /** Lets first attempts succeed meanwhile. */
  void sparing(Runnable work) throws IOException {
    Files.createFile(folder.resolve(SPARED));
    try {
      work.run();
    } finally {
      Files.delete(folder.resolve(SPARED));
    }
  }

  /** SQL that is true, but never ends in the first attempt that evaluates it. */
  String newStall() throws IOException {
    Files.deleteIfExists(folder.resolve(STALLED));
    Files.deleteIfExists(folder.resolve(RELEASED));
    return "boolean(reflect('%s', 'stall'))".formatted(Mishaps.class.getName());
  }

  /** Later attempts wait for {@link #release}, so that none overtakes a kill. */
  public static boolean stall() throws IOException, InterruptedException {
    Mishaps mishaps = of(SparkEnv.get().conf());
    TaskContext task = TaskContext.get();
    if (mishaps.folder.resolve(STALLED).toFile().createNewFile()) {
      mishaps.append(
          STALLED,
          "%d %d.%d %d"
              .formatted(
                  ProcessHandle.current().pid(),
                  task.stageId(),
                  task.partitionId(),
                  task.taskAttemptId()));
      Thread.sleep(Long.MAX_VALUE);
    }
    while (!Files.exists(mishaps.folder.resolve(RELEASED))) {
      Thread.sleep(50);
    }
    return true;
  }

  void release() throws IOException {
    Files.createFile(folder.resolve(RELEASED));
  }

  Optional<Stalled> stalled() {
    return lines(STALLED).stream()
        .map(line -> line.split(" "))
        .map(words -> new Stalled(Long.parseLong(words[0]), words[1], Long.parseLong(words[2])))
        .findFirst();
  }

  /** How each attempt has ended, as in {@code 7.0 speculative 31 Success}, where 31 is its id. */
  List<String> endings() {
    return lines(ENDINGS);
  }

  private List<String> lines(String file) {
    Path path = folder.resolve(file);
    try {
      return Files.exists(path) ? Files.readAllLines(path) : List.of();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void append(String file, String line) {
    try {
      Files.write(folder.resolve(file), List.of(line), CREATE, APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Fails each task's first attempt when its work is done, so the next one meets its files. */
  public static final class FirstAttemptsFail implements SparkPlugin, ExecutorPlugin {
    @Override
    public DriverPlugin driverPlugin() {
      return new DriverPlugin() {};
    }

    @Override
    public ExecutorPlugin executorPlugin() {
      return this;
    }

    @Override
    public void onTaskStart() {
      TaskContext task = TaskContext.get();
      if (task.attemptNumber() == 0
          && !Files.exists(of(SparkEnv.get().conf()).folder.resolve(SPARED))) {
        TaskCompletionListener failure =
            ended -> {
              throw new IllegalStateException("Every first attempt fails");
            };
        task.addTaskCompletionListener(failure);
      }
    }
  }

  /** Keeps the {@link #endings}. */
  public static final class Recorder extends SparkListener {
    private final Mishaps mishaps;

    public Recorder(SparkConf settings) {
      mishaps = of(settings);
    }

    @Override
    public void onTaskEnd(SparkListenerTaskEnd end) {
      mishaps.append(
          ENDINGS,
          "%d.%d %s %d %s"
              .formatted(
                  end.stageId(),
                  end.taskInfo().partitionId(),
                  end.taskInfo().speculative() ? "speculative" : "plain",
                  end.taskInfo().taskId(),
                  end.reason().getClass().getSimpleName().replace("$", "")));
    }
  }
}
