package io.serac.spark.write;

import io.serac.core.metadata.ContentFile;
import io.serac.spark.compat.Packed;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.jspecify.annotations.Nullable;

/**
 * What tasks wrote.
 *
 * @param deletedRows the rows that a row-level statement takes out, by their data file's path
 */
public record TaskOutput(List<ContentFile> files, Map<String, List<RowSet>> deletedRows)
    implements Serializable {

  /** All that the tasks report. A task that failed has no message. */
  public static TaskOutput of(@Nullable WriterCommitMessage[] messages) {
    TaskOutput all = new TaskOutput(new ArrayList<>(), new LinkedHashMap<>());
    for (WriterCommitMessage message : messages) {
      if (message instanceof Packed<?> packed && packed.open() instanceof TaskOutput output) {
        all.files.addAll(output.files);
        output.deletedRows.forEach(
            (path, rows) ->
                all.deletedRows.computeIfAbsent(path, absent -> new ArrayList<>()).addAll(rows));
      }
    }
    return all;
  }
}
