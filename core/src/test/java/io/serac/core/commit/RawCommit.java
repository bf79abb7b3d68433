package io.serac.core.commit;

import io.serac.core.codec.ManifestLists;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Manifest;
import io.serac.core.metadata.Ref;
import io.serac.core.scan.PlannedFile;
import java.util.List;
import java.util.Map;

/** Snapshots that no statement of Serac makes, committed under no conflict rule. */
public final class RawCommit {
  private RawCommit() {}

  /** Adds data and delete files, in place of some data files. */
  public static Operation adding(
      String operation, List<ContentFile> files, List<PlannedFile> removed) {
    return (base, staging) -> {
      List<Manifest> inherited =
          base.currentSnapshot()
              .map(head -> ManifestLists.read(staging.environment().storage(), head))
              .orElse(List.of());
      FileEdit edit = FileEdit.removing(removed);
      files.stream().filter(file -> !file.isData()).forEach(edit.addedDeletes()::add);
      List<ContentFile> data = files.stream().filter(ContentFile::isData).toList();
      return new NextSnapshot(base, Ref.MAIN, staging)
          .propose(operation, inherited, data, edit, Map.of());
    };
  }
}
