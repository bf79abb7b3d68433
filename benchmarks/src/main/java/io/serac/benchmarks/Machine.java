package io.serac.benchmarks;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;

/** What the figures were measured on. */
final class Machine {
  private Machine() {}

  static String describe(SparkSession spark) {
    OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    return String.format(
        Locale.ROOT,
        "%d cores (%s), %d GB of memory, %s, Java %s, Spark %s with `%s`",
        system.getAvailableProcessors(),
        processor(system),
        Math.round(system.getTotalMemorySize() / 0x1p30),
        system.getName(),
        System.getProperty("java.version"),
        spark.version(),
        spark.sparkContext().master());
  }

  private static String processor(OperatingSystemMXBean system) {
    try (Stream<String> lines = Files.lines(Path.of("/proc/cpuinfo"))) {
      return lines
          .filter(line -> line.startsWith("model name"))
          .map(line -> line.substring(line.indexOf(':') + 1).strip())
          .findFirst()
          .orElse(system.getArch());
    } catch (IOException notLinux) {
      return system.getArch();
    }
  }
}
