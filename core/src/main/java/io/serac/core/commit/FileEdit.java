package io.serac.core.commit;

import io.serac.core.metadata.ContentFile;
import io.serac.core.scan.PlannedFile;
import io.serac.core.scan.PlannedFile.PlannedDelete;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A {@link Removal} in terms of manifest entries.
 *
 * @param removed the files that leave, by the manifest that lists them
 */
public record FileEdit(Map<String, Set<ContentFile.Key>> removed, List<ContentFile> addedDeletes) {

  FileEdit() {
    this(new HashMap<>(), new ArrayList<>());
  }

  static FileEdit removing(Collection<PlannedFile> files) {
    FileEdit edit = new FileEdit();
    files.forEach(edit::removeWithDeletes);
    return edit;
  }

  /** Removes a data file, and the deletes that apply to it alone. */
  void removeWithDeletes(PlannedFile file) {
    remove(file.manifestPath(), file.file());
    removeExclusiveDeletes(file);
  }

  void removeExclusiveDeletes(PlannedFile file) {
    for (PlannedDelete delete : file.deletes()) {
      if (delete.exclusive()) {
        remove(delete.manifestPath(), delete.file());
      }
    }
  }

  void remove(String manifestPath, ContentFile file) {
    removed.computeIfAbsent(manifestPath, absent -> new HashSet<>()).add(file.key());
  }
}
