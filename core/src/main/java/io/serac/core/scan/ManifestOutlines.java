package io.serac.core.scan;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.Lists;
import io.serac.core.filter.Filter;
import io.serac.core.filter.Match;
import io.serac.core.filter.ValueRange;
import io.serac.core.metadata.FileFacts;
import io.serac.core.metadata.Manifest;
import io.serac.core.type.Bytes;
import io.serac.core.type.Type;
import io.serac.core.type.Values;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Remembers, for large manifests and the columns that filters have named, which values their files
 * may hold. A manifest never changes, so a later filter that misses them all need not read it. An
 * outline is a few ranges, however many files there are.
 */
final class ManifestOutlines {
  private static final int MIN_FILES = 100;
  private static final int MAX_RANGES = 256;
  private static final int BYTES_PER_RANGE = 64;

  private static final Cache<Key, Outline> KNOWN =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(64 << 20)
          .<Key, Outline>weigher((key, outline) -> 2 * key.path().length() + outline.weight())
          .build();

  private record Key(String path, long length, long addedSnapshotId, int fieldId, Type type) {
    static Key of(Manifest manifest, Filter.Predicate predicate) {
      return new Key(
          manifest.path(),
          manifest.length(),
          manifest.addedSnapshotId(),
          predicate.fieldId(),
          predicate.type());
    }
  }

  private record Outline(List<ValueRange> ranges) {
    int weight() {
      return ranges.stream()
          .mapToInt(range -> BYTES_PER_RANGE + length(range.lower()) + length(range.upper()))
          .sum();
    }

    private static int length(@Nullable Object bound) {
      return bound instanceof Bytes bytes ? bytes.length() : 0;
    }
  }

  private ManifestOutlines() {}

  /** Whether what is remembered of a manifest shows that none of its files can pass. */
  static boolean rulesOut(Manifest manifest, Filter filter) {
    return isLarge(manifest)
        && filter.match(
                predicate -> {
                  Outline outline = KNOWN.getIfPresent(Key.of(manifest, predicate));
                  boolean misses =
                      outline != null
                          && outline.ranges().stream()
                              .allMatch(range -> predicate.condition().match(range) == Match.NONE);
                  return misses ? Match.NONE : Match.MAYBE;
                })
            == Match.NONE;
  }

  private static boolean isLarge(Manifest manifest) {
    return manifest.counts() != null
        && manifest.counts().addedFiles() + manifest.counts().existingFiles() >= MIN_FILES;
  }

  /** Gathers the outlines that are missing for a filter, while a manifest is read. */
  static final class Recorder {
    private final Sketch[] sketches;

    Recorder(Manifest manifest, Filter filter) {
      sketches =
          filter
              .predicates()
              .filter(predicate -> isLarge(manifest))
              .map(predicate -> Key.of(manifest, predicate))
              .distinct()
              .filter(key -> KNOWN.getIfPresent(key) == null)
              .map(Sketch::new)
              .toArray(Sketch[]::new);
    }

    /** Takes each live file, with its statistics for the filter's columns. */
    void add(FileFacts file) {
      for (Sketch sketch : sketches) {
        sketch.add(file.range(sketch.key.fieldId(), sketch.key.type()));
      }
    }

    void finish() {
      for (Sketch sketch : sketches) {
        KNOWN.put(sketch.key, sketch.outline());
      }
    }
  }

  /** The ranges of one column in one manifest's files. */
  private static final class Sketch {
    private final Key key;
    private final List<ValueRange> bounded = new ArrayList<>();
    private boolean unbounded;
    private boolean nulls;
    private boolean nans;

    Sketch(Key key) {
      this.key = key;
    }

    void add(ValueRange range) {
      nulls |= range.mayHaveNull();
      nans |= range.mayHaveNaN();
      unbounded |= range.mayHaveOrdinary() && (range.lower() == null || range.upper() == null);
      if (range.mayHaveOrdinary() && !unbounded) {
        bounded.add(range);
      }
    }

    /** At most {@link #MAX_RANGES} ranges, and one for nulls and NaN, that cover all the others. */
    Outline outline() {
      List<ValueRange> cover = new ArrayList<>();
      cover.add(new ValueRange(null, null, unbounded, nulls, nans));
      if (!unbounded) {
        bounded.sort(
            (a, b) -> Values.compare(requireNonNull(a.lower()), requireNonNull(b.lower())));
        Lists.partition(bounded, bounded.size() / MAX_RANGES + 1)
            .forEach(run -> cover.add(span(run)));
      }
      return new Outline(cover);
    }

    private static ValueRange span(List<ValueRange> sorted) {
      Object upper = requireNonNull(sorted.get(0).upper());
      for (ValueRange range : sorted) {
        Object other = requireNonNull(range.upper());
        upper = Values.compare(other, upper) > 0 ? other : upper;
      }
      return new ValueRange(sorted.get(0).lower(), upper, true, false, false);
    }
  }
}
