package io.serac.core.keyed;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.math.LongMath;
import io.serac.core.error.SeracException;
import io.serac.core.filter.Condition;
import io.serac.core.filter.Filter;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Positions;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.storage.Storage;
import io.serac.core.type.Field;
import io.serac.core.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Uses the record index for a scan whose filter names whole keys. */
public final class KeyLookup {
  private static final Logger LOG = LoggerFactory.getLogger(KeyLookup.class);

  /** Lists of values for several key columns are multiplied out up to this many keys. */
  private static final long MAX_COMBINATIONS = 100_000;

  private KeyLookup() {}

  /** At least the keys of the rows that pass a filter, if it limits each key column to a list. */
  public static Optional<Collection<List<Object>>> keysIn(Filter filter, List<Field> key) {
    List<List<Object>> columns = new ArrayList<>();
    long combinations = 1;
    for (Field field : key) {
      Optional<List<Object>> values = valuesOf(filter, field);
      if (values.isEmpty()) {
        return Optional.empty();
      }
      columns.add(values.get());
      combinations = LongMath.saturatedMultiply(combinations, values.get().size());
    }
    return key.size() == 1 || (!key.isEmpty() && combinations <= MAX_COMBINATIONS)
        ? Optional.of(Lists.cartesianProduct(columns))
        : Optional.empty();
  }

  private static Optional<List<Object>> valuesOf(Filter filter, Field field) {
    return filter.fold(
        new Filter.Cases<>() {
          @Override
          public Optional<List<Object>> and(List<Filter> parts) {
            return parts.stream()
                .flatMap(part -> part.fold(this).stream())
                .min(Comparator.comparingInt(List::size));
          }

          @Override
          public Optional<List<Object>> or(List<Filter> parts) {
            List<Optional<List<Object>>> each =
                parts.stream().map(part -> part.fold(this)).toList();
            return each.contains(Optional.empty())
                ? Optional.empty()
                : Optional.of(
                    each.stream()
                        .flatMap(values -> values.orElseThrow().stream())
                        .distinct()
                        .toList());
          }

          @Override
          public Optional<List<Object>> predicate(Filter.Predicate predicate) {
            return predicate.fieldId() == field.id()
                    && predicate.condition() instanceof Condition.In in
                    && !in.negated()
                ? Optional.of(
                    in.values().stream()
                        .flatMap(value -> asStored(value, field.type()).stream())
                        .toList())
                : Optional.empty();
          }
        });
  }

  /** A decimal of another scale may equal a stored one, but would hash to something else. */
  private static Optional<Object> asStored(Object value, Type type) {
    if (value instanceof BigDecimal decimal && type instanceof Type.Decimal stored) {
      BigDecimal scaled = decimal.setScale(stored.scale(), RoundingMode.DOWN);
      return scaled.compareTo(decimal) == 0 ? Optional.of(scaled) : Optional.empty();
    }
    return Optional.of(value);
  }

  /** For each file that the index covers, by path, the rows that have one of the keys. */
  public static Map<String, Positions> rowsWith(
      Collection<List<Object>> keys,
      Storage storage,
      TableMetadata table,
      List<Field> key,
      List<ContentFile> files) {
    try {
      List<Coverage> runs = new RecordIndex(storage, table, key, files).runs();
      Map<String, Positions> found = new HashMap<>();
      runs.forEach(
          run ->
              run.numbers()
                  .values()
                  .forEach(file -> found.put(files.get(file).path(), new Positions())));
      if (!runs.isEmpty()) {
        KeyHasher hasher = new KeyHasher();
        Entries hashes = new Entries();
        keys.forEach(each -> hashes.add(hasher.hash(each), 0));
        Coverage.find(
            storage,
            runs,
            hashes,
            (hash, place) ->
                requireNonNull(found.get(files.get(place.file()).path())).add(place.position()));
      }
      return found;
    } catch (LostShardException | SeracException e) {
      LOG.warn("Reading {} without its record index", table.location(), e);
      return Map.of();
    }
  }
}
