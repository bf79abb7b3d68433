package io.serac.core.codec;

import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.metadata.FileFacts;
import io.serac.core.metadata.Manifest;
import io.serac.core.metadata.ManifestEntry;
import io.serac.core.storage.Storage;
import io.serac.core.storage.StorageErrors;
import io.serac.core.type.Type;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.Predicate;

/** Reads manifests of any format version and writer, straight from Avro's binary encoding. */
public final class ManifestReader {
  /**
   * More threads than cores may fetch manifests, but not sift them: they would starve the JIT
   * compiler, which a process's first large plan waits for.
   */
  private static final Semaphore CORES = new Semaphore(Runtime.getRuntime().availableProcessors());

  private ManifestReader() {}

  /**
   * Hands every entry, deleted ones too, to the sink in order, with all that it inherits filled in.
   *
   * @param partitionType the type of the manifest's spec, to which stored values are promoted
   * @param statsFields the ids of the fields whose statistics are wanted
   */
  public static void read(
      Storage storage,
      Manifest manifest,
      Type.Struct partitionType,
      IntPredicate statsFields,
      Consumer<ManifestEntry> sink) {
    read(
        open(storage, manifest),
        manifest,
        partitionType,
        statsFields,
        at -> sink.accept(at.entry()));
  }

  /**
   * As {@link #read}, for just the live entries that pass a sieve. What the sieve is given holds
   * only during its call. Neither it nor the sink may wait for anything.
   */
  public static void sift(
      Storage storage,
      Manifest manifest,
      Type.Struct partitionType,
      IntPredicate statsFields,
      Predicate<FileFacts> sieve,
      Consumer<ManifestEntry> sink) {
    AvroFile file = open(storage, manifest);
    CORES.acquireUninterruptibly();
    try {
      read(
          file,
          manifest,
          partitionType,
          statsFields,
          at -> {
            if (at.isLive() && sieve.test(at)) {
              sink.accept(at.entry());
            }
          });
    } finally {
      CORES.release();
    }
  }

  public static void read(
      EncodedManifest encoded, Type.Struct partitionType, Consumer<ManifestEntry> sink) {
    Manifest manifest = encoded.manifest();
    read(
        AvroFile.parse(manifest.path(), encoded.content().array()),
        manifest,
        partitionType,
        id -> true,
        at -> sink.accept(at.entry()));
  }

  private static void read(
      AvroFile file,
      Manifest manifest,
      Type.Struct partitionType,
      IntPredicate statsFields,
      Consumer<EntryDecoder> sink) {
    boolean fixedHasLength = hasLengthsBeforeFixed(file, manifest, partitionType);
    file.forEach(
        SpecField.Owner.ENTRY,
        shape ->
            new EntryDecoder(manifest, shape, partitionType, statsFields, fixedHasLength)::next,
        sink);
  }

  /**
   * Iceberg 1.12 declares a fixed partition value as Avro's fixed, but writes a length before it.
   * Nothing tells its files from those of releases that do not, except whether they decode so.
   */
  private static boolean hasLengthsBeforeFixed(
      AvroFile file, Manifest manifest, Type.Struct partitionType) {
    if (file.property("iceberg.schema").isEmpty()
        || partitionType.fields().stream().noneMatch(field -> field.type() instanceof Type.Fixed)) {
      return false;
    }
    try {
      file.forEach(
          SpecField.Owner.ENTRY,
          shape -> new EntryDecoder(manifest, shape, partitionType, id -> false, true)::next,
          entry -> {});
      return true;
    } catch (SeracException e) {
      return false;
    }
  }

  private static AvroFile open(Storage storage, Manifest manifest) {
    try {
      return open(storage, manifest, manifest.length());
    } catch (SeracException e) {
      // Tools that rewrite a table's paths leave stale lengths. The counts still reveal a cut file.
      if (e.code() == ErrorCode.CORRUPT_FILE && manifest.counts() != null) {
        return open(storage, manifest, Storage.UNKNOWN_LENGTH);
      }
      throw e;
    }
  }

  private static AvroFile open(Storage storage, Manifest manifest, long length) {
    AvroFile file = AvroFile.read(storage, manifest.path(), length);
    Manifest.Counts counts = manifest.counts();
    boolean isShort =
        counts == null
            ? file.length() < manifest.length()
            : file.recordCount()
                < (long) counts.addedFiles() + counts.existingFiles() + counts.deletedFiles();
    if (isShort) {
      throw StorageErrors.truncated(manifest.path());
    }
    return file;
  }
}
