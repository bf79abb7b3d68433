package io.serac.core.upkeep;

import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * How a sample fared under some settings.
 *
 * @param properties the table properties that give them
 */
public record Trial(
    String codec,
    String encoding,
    Map<String, String> properties,
    long bytes,
    long writeNanos,
    long readNanos)
    implements Serializable {
  private static final double MAX_SLOWDOWN = 1.25;
  private static final double MAX_SIZE = 0.98;

  /** A sample is read from memory, but a table from storage: at about 100 MB/s a task. */
  private static final long FETCH_NANOS_PER_BYTE = 10;

  /** A difference in time below this is noise. */
  private static final long NOISE_NANOS = 1_000_000;

  /** The smallest that reads about as fast as this one, unless the gain is too small to matter. */
  public Trial orBestOf(List<Trial> rivals) {
    return rivals.stream()
        .filter(rival -> rival.scanNanos() <= MAX_SLOWDOWN * scanNanos() + NOISE_NANOS)
        .filter(rival -> rival.bytes <= MAX_SIZE * bytes)
        .min(Comparator.comparingLong(Trial::bytes))
        .orElse(this);
  }

  private long scanNanos() {
    return readNanos + bytes * FETCH_NANOS_PER_BYTE;
  }
}
