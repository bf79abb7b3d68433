package io.serac.core.maintenance;

import static java.util.Objects.requireNonNull;

import com.google.common.math.LongMath;
import io.serac.core.codec.EncodedManifest;
import io.serac.core.codec.ManifestLists;
import io.serac.core.commit.ManifestSwap;
import io.serac.core.error.ErrorCode;
import io.serac.core.metadata.Manifest;
import io.serac.core.metadata.PartitionSpec;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.option.TableProperties;
import io.serac.core.scan.Bins;
import io.serac.core.storage.Storage;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lists main's files of one spec anew, sorted by partition, in manifests of the target size. Data
 * and delete manifests are rewritten apart, each a target's worth of bytes at a time.
 */
public final class ManifestRewrite {
  private static final Logger LOG = LoggerFactory.getLogger(ManifestRewrite.class);
  private static final int SAMPLES_PER_MANIFEST = 100;

  private final TableMetadata table;
  private final Storage storage;
  private final PartitionSpec spec;
  private final ManifestOrder order;
  private final long targetSize;
  private final List<Batch> batches;

  /** The manifests of one kind of content, and how many they are to become. */
  private record Batch(List<Manifest> sources, long files, int parts) {}

  private record Written(ManifestOrder order, Map<Integer, Manifest> byPart) {}

  public ManifestRewrite(
      TableMetadata table, Storage storage, int specId, Optional<List<String>> sortBy) {
    if (!table.specs().containsKey(specId)) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "Invalid spec id %d. The table's specs are %s.", specId, table.specs().keySet());
    }
    this.table = table;
    this.storage = storage;
    this.spec = table.spec(specId);
    this.order = ManifestOrder.by(spec, sortBy);
    this.targetSize = TableProperties.MANIFEST_TARGET_SIZE.from(table.properties());
    this.batches =
        table.currentSnapshot().stream()
            .flatMap(head -> ManifestLists.read(storage, head).stream())
            .filter(manifest -> manifest.specId() == specId)
            .collect(Collectors.partitioningBy(Manifest::holdsDeletes))
            .values()
            .stream()
            .map(this::batchOf)
            .filter(batch -> batch.sources().size() > 1 || batch.parts() > 1)
            .toList();
  }

  private Batch batchOf(List<Manifest> sources) {
    long files = sources.stream().mapToLong(Manifest::liveFiles).sum();
    long bytes = sources.stream().mapToLong(Manifest::length).sum();
    return new Batch(
        sources,
        files,
        (int) Math.min(files, LongMath.divide(bytes, targetSize, RoundingMode.CEILING)));
  }

  /** The manifests to replace; none if there is nothing to gain. */
  public List<Manifest> sources() {
    return batches.stream().flatMap(batch -> batch.sources().stream()).toList();
  }

  /** How many manifests {@link #write} makes at most. */
  public int plannedCount() {
    return batches.stream().mapToInt(Batch::parts).sum();
  }

  /** Writes the new manifests: on the cluster, unless one task would do all the reading. */
  public ManifestSwap write(Cluster cluster) {
    Map<Boolean, Written> byContent = new TreeMap<>();
    batches.forEach(
        batch -> byContent.put(batch.sources().get(0).holdsDeletes(), write(batch, cluster)));
    return new ManifestSwap(
        table,
        spec.id(),
        sources(),
        byContent.values().stream().flatMap(each -> each.byPart().values().stream()).toList(),
        file -> {
          Written written = requireNonNull(byContent.get(!file.isData()));
          return requireNonNull(written.byPart().get(written.order().partOf(file)));
        });
  }

  private Written write(Batch batch, Cluster cluster) {
    LOG.info(
        "Sorting {} files from {} manifests of {} into {}",
        batch.files(),
        batch.sources().size(),
        table.location(),
        batch.parts());
    List<List<Manifest>> inputs = Bins.pack(batch.sources(), Manifest::length, targetSize, 1);
    Cluster runner =
        batch.sources().stream().mapToLong(Manifest::length).sum() <= targetSize
            ? Cluster.local(storage)
            : cluster;
    ManifestCopier copier = ManifestCopier.of(table, spec);
    ManifestOrder cut = batch.parts() < 2 ? order : cut(order, batch, inputs, copier, runner);
    Map<Integer, Manifest> byPart =
        runner.<List<Manifest>, EncodedManifest, Manifest>regroup(
            inputs,
            cut.cuts().size() + 1,
            (files, manifests) -> copier.route(files, manifests, cut),
            (files, pieces) -> copier.write(files, pieces, cut));
    LOG.info("Wrote {} manifests of {}", byPart.size(), table.location());
    return new Written(cut, new TreeMap<>(byPart));
  }

  private static ManifestOrder cut(
      ManifestOrder order,
      Batch batch,
      List<List<Manifest>> inputs,
      ManifestCopier copier,
      Cluster runner) {
    int step = (int) Math.max(1, batch.files() / batch.parts() / SAMPLES_PER_MANIFEST);
    List<ManifestOrder.Key> sample = new ArrayList<>();
    runner
        .map(inputs, (files, manifests) -> copier.sample(files, manifests, order, step))
        .forEach(sample::addAll);
    return order.cutInto(batch.parts(), sample);
  }
}
