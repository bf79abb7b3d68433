package io.serac.spark.compat;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SparkVersionsTest {
  @ParameterizedTest
  @ValueSource(strings = {"4.1.0", "4.2.17", "4.3.0-vendor-1"})
  void anyPatchOfASupportedVersionPasses(String version) {
    assertThatCode(() -> SparkVersions.check(version)).doesNotThrowAnyException();
  }

  @ParameterizedTest
  @ValueSource(strings = {"3.5.7", "4.0.1", "4.4.0", "4.10.0", "5.0.0-preview1", "<unknown>"})
  void anyOtherIsRefused(String version) {
    assertThatThrownBy(() -> SparkVersions.check(version))
        .hasMessageContainingAll("[SERAC_UNSUPPORTED_SPARK_VERSION]", version, "4.1, 4.2, 4.3");
  }
}
