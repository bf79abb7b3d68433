package io.serac.it.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.management.ManagementFactory;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;

/** Other Java processes, which live for seconds. */
public final class Jvm {
  /** Such a process spends most of its life on loading classes. */
  public static final List<String> QUICK_START =
      List.of(
          "-XX:TieredStopAtLevel=1",
          "-XX:+UseSerialGC",
          "-XX:-UsePerfData",
          "-XX:+UnlockDiagnosticVMOptions",
          "-XX:-BytecodeVerificationRemote");

  private Jvm() {}

  /** Runs a class with this process's class path, logging and open modules. */
  public static ProcessBuilder running(Class<?> main, String... args) {
    return running(List.of(), main, args);
  }

  /** As above, with options that override those. */
  public static ProcessBuilder running(List<String> options, Class<?> main, String... args) {
    List<String> command = new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/java"));
    ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(option -> option.startsWith("--add-opens"))
        .forEach(command::add);
    command.addAll(QUICK_START);
    command.add("-Dlog4j2.configurationFile=" + System.getProperty("log4j2.configurationFile"));
    command.addAll(List.of("-Xmx1g", "-cp", System.getProperty("java.class.path")));
    command.addAll(options);
    command.add(main.getName());
    command.addAll(List.of(args));
    return new ProcessBuilder(command);
  }

  /** The jar or folder that a class came from. */
  public static Path sourceOf(Class<?> type) throws URISyntaxException {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
  }

  /** An entry of the class path as a jar. A folder is packed into {@code target}. */
  public static Path asJar(Path entry, Path target) {
    if (!Files.isDirectory(entry)) {
      return entry;
    }
    String[] args = {"--create", "--file", target.toString(), "-C", entry.toString(), "."};
    assertThat(ToolProvider.findFirst("jar").orElseThrow().run(System.out, System.err, args))
        .isZero();
    return target;
  }
}
