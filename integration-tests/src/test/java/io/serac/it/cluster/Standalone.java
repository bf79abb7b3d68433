package io.serac.it.cluster;

import com.google.common.util.concurrent.Uninterruptibles;
import io.serac.it.process.Jvm;
import io.serac.it.servers.Servers;
import java.io.IOException;
import java.io.Writer;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** A standalone Spark master and two workers of one core, all on the loopback address. */
final class Standalone implements AutoCloseable {
  private static final String LOOPBACK = "127.0.0.1";

  /** Two names for that address: Spark speculates only on another host. */
  private static final List<String> WORKER_HOSTS = List.of(LOOPBACK, "localhost");

  private final Path folder;
  private final int port;
  private final List<Process> daemons = new CopyOnWriteArrayList<>();

  Standalone(Path folder) throws IOException {
    this.folder = folder;
    try (ServerSocket free = new ServerSocket(0, 0, InetAddress.getByName(LOOPBACK))) {
      port = free.getLocalPort();
    }
    Files.copy(
        Path.of(System.getProperty("log4j2.configurationFile")),
        folder.resolve("log4j2.properties"));
    Files.writeString(folder.resolve("spark-defaults.conf"), "spark.master.rest.enabled false\n");
    // Nothing else would end the daemons of a run that is interrupted.
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));

    start("master.Master", LOOPBACK, "--port", String.valueOf(port));
    await("the master", this::masterListens);
    for (String host : WORKER_HOSTS) {
      String work = folder.resolve("work-" + host).toString();
      start("worker.Worker", host, "--cores", "1", "--memory", "1g", "--work-dir", work, url());
    }
  }

  private String url() {
    return "spark://" + LOOPBACK + ":" + port;
  }

  private void start(String daemon, String host, String... args) throws IOException {
    ProcessBuilder builder =
        script(
            "spark-class",
            "org.apache.spark.deploy." + daemon,
            "--host",
            host,
            "--webui-port",
            "0");
    builder.command().addAll(List.of(args));
    Path log = folder.resolve(daemon + "-" + host + ".log");
    daemons.add(builder.redirectErrorStream(true).redirectOutput(log.toFile()).start());
  }

  private boolean masterListens() {
    try (Socket socket = new Socket(LOOPBACK, port)) {
      return socket.isConnected();
    } catch (IOException e) {
      return false;
    }
  }

  /** The {@code spark-submit} of a test class, which waits for an executor on each worker. */
  ProcessBuilder submitting(Class<?> main, Path library, Map<String, String> settings)
      throws Exception {
    Properties all = new Properties();
    all.put("spark.cores.max", String.valueOf(WORKER_HOSTS.size()));
    all.put("spark.scheduler.minRegisteredResourcesRatio", "1");
    all.putAll(settings);
    Path file = folder.resolve("application.conf");
    try (Writer out = Files.newBufferedWriter(file)) {
      all.store(out, null);
    }
    return script(
        "spark-submit",
        "--master",
        url(),
        "--properties-file",
        file.toString(),
        "--jars",
        library.toString(),
        "--class",
        main.getName(),
        Jvm.asJar(Jvm.sourceOf(main), folder.resolve("application.jar")).toString());
  }

  /** Executors inherit their worker's environment. */
  private ProcessBuilder script(String name, String... args) {
    List<String> command = new ArrayList<>(List.of(Servers.sparkHome() + "/bin/" + name));
    command.addAll(List.of(args));
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    String options = String.join(" ", Jvm.QUICK_START) + " -Djava.io.tmpdir='" + folder + "'";
    builder
        .environment()
        .putAll(
            Map.of(
                "JAVA_HOME", System.getProperty("java.home"),
                "JAVA_TOOL_OPTIONS", options,
                "SPARK_HOME", Servers.sparkHome().toString(),
                "SPARK_CONF_DIR", folder.toString(),
                "SPARK_LOCAL_IP", LOOPBACK));
    return builder;
  }

  /** Sends SIGKILL to a process that one of the workers started. */
  void killExecutor(long pid) {
    ProcessHandle executor =
        daemons.stream()
            .flatMap(Process::children)
            .filter(child -> child.pid() == pid)
            .findFirst()
            .orElseThrow(() -> new AssertionError("No worker has started process " + pid));
    executor.destroyForcibly();
    executor.onExit().join();
  }

  static void await(String what, BooleanSupplier condition) {
    Instant deadline = Instant.now().plus(Duration.ofMinutes(2));
    while (!condition.getAsBoolean()) {
      if (Instant.now().isAfter(deadline)) {
        throw new AssertionError("Waited in vain for " + what);
      }
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
    }
  }

  /** The master goes first, or it would have each killed executor replaced. */
  @Override
  public void close() {
    for (Process daemon : daemons) {
      Stream.concat(Stream.of(daemon.toHandle()), daemon.descendants())
          .toList()
          .forEach(ProcessHandle::destroyForcibly);
      daemon.onExit().join();
    }
    daemons.clear();
  }
}
