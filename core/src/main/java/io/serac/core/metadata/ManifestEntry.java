package io.serac.core.metadata;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A file, and when it entered or left the table. Entries that were read have every inherited value
 * filled in; a new one has {@link #INHERITED} sequence numbers.
 *
 * @param snapshotId of the commit that added the file or, if it is deleted, removed it
 * @param dataSequenceNumber the age of its rows, which decides what deletes apply
 * @param fileSequenceNumber that of the commit that added the file; null if no writer recorded it
 */
public record ManifestEntry(
    Status status,
    long snapshotId,
    long dataSequenceNumber,
    @Nullable Long fileSequenceNumber,
    ContentFile file)
    implements Serializable {

  /** Stands for the sequence number that the commit will get. */
  public static final long INHERITED = -1;

  /** In the order of their codes in the spec. */
  public enum Status {
    EXISTING,
    ADDED,
    DELETED
  }

  public static ManifestEntry added(long snapshotId, ContentFile file) {
    return new ManifestEntry(Status.ADDED, snapshotId, INHERITED, null, file);
  }

  public boolean isLive() {
    return status != Status.DELETED;
  }

  public ManifestEntry asExisting() {
    return new ManifestEntry(
        Status.EXISTING, snapshotId, dataSequenceNumber, fileSequenceNumber, file);
  }

  public ManifestEntry deletedBy(long snapshot) {
    return new ManifestEntry(
        Status.DELETED, snapshot, dataSequenceNumber, fileSequenceNumber, file);
  }

  public ManifestEntry withFile(ContentFile other) {
    return new ManifestEntry(status, snapshotId, dataSequenceNumber, fileSequenceNumber, other);
  }
}
