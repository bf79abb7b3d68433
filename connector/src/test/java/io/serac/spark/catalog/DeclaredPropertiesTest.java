package io.serac.spark.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DeclaredPropertiesTest {
  @ParameterizedTest
  @CsvSource({
    "serac.maintenance.enable, serac.maintenance.enabled",
    "SERAC.maintenance, serac.maintenance.enabled",
    "Write.Delete.Mode, write.delete.mode",
    "write.delete_mode, write.delete.mode",
    "format-verison, format-version",
    "write.delete.mdoe, write.delete.mode",
    "gc.enable, gc.enabled",
    "write.target-file-size, write.target-file-size-bytes",
    "history.expire.max-snapshot-age, history.expire.max-snapshot-age-ms",
    "write.delete.granularty, write.delete.granularity",
    "write.metadata.metrics.columns.Name, write.metadata.metrics.column.Name"
  })
  void aNearMissIsRefusedWithTheRightName(String given, String right) {
    assertThatThrownBy(() -> DeclaredProperties.stored(given, "1"))
        .hasMessageContainingAll("[SERAC_INVALID_OPTION]", given, "Did you mean " + right + "?");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "team",
        "comment",
        "cdc.enabled",
        "qc.enabled",
        "format",
        "write.upsert.enabled",
        "write.delete.note",
        "write.delete.parquet.compression-codec",
        "write.spark.accept-any-schema",
        "write.object-storage.path",
        "write.location-provider.impl",
        "serac.erase.previous-versions-max",
        "",
      })
  void otherPropertiesAreKeptAsTheyAre(String key) {
    assertThat(DeclaredProperties.stored(key, " 1 MB")).isEqualTo(" 1 MB");
  }

  @ParameterizedTest
  @CsvSource({
    "write.delete.mode, ' Merge-On-Read', merge-on-read",
    "write.delete.granularity, FILE, file",
    "write.delete.target-file-size-bytes, 64 MB, 67108864",
    "read.split.open-file-cost, 1k, 1024",
    "write.metadata.metrics.column.a, Truncate(4), truncate(4)",
    "serac.txn.my-job, 7, 7",
    "write.wap.enabled, TRUE, true"
  })
  void valuesAreStoredAsIcebergReadsThem(String key, String given, String stored) {
    assertThat(DeclaredProperties.stored(key, given)).isEqualTo(stored);
    assertThatThrownBy(() -> DeclaredProperties.stored(key, "wrong"))
        .hasMessageContainingAll("[SERAC_INVALID_OPTION]", key);
  }
}
