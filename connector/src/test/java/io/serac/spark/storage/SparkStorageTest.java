package io.serac.spark.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.serac.core.error.ErrorCode;
import io.serac.core.storage.Storage;
import io.serac.spark.testing.SharedSpark;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SharedSpark.class)
class SparkStorageTest {
  @Test
  void qualifiesLocalPaths(SparkSession spark) {
    SparkStorage storage = SparkStorage.of(spark, Map.of());

    assertThat(storage.qualify("file:///a/../b c/%20/")).isEqualTo("file:/b c/%20");
    assertThat(storage.qualify("here")).isEqualTo("file:" + Path.of("here").toAbsolutePath());
  }

  @Test
  void isSmallAndStillReachesHdfsOnceSerialized(SparkSession spark, @TempDir Path local) {
    String folder = LoopbackHdfs.newFolder();
    URI uri = URI.create(folder);
    byte[] serialized =
        SerializationUtils.serialize(
            SparkStorage.of(spark, Map.of("fs.defaultFS", "hdfs://" + uri.getAuthority())));
    SparkStorage storage = SerializationUtils.deserialize(serialized);

    storage.createFolder(uri.getPath());
    storage.write("file:" + local + "/f", new byte[1]);

    assertThat(serialized.length).isLessThan(2000);
    assertThat(storage.qualify(uri.getPath() + "/")).isEqualTo(folder);
    assertThat(storage.exists(folder)).isTrue();
    assertThat(local.resolve("f")).exists();
  }

  @Test
  void refusesToPublishWhereNothingIsAtomic(@TempDir Path local) {
    Storage hadoopLocal = new HadoopStorage(LoopbackHdfs.client());

    assertThatThrownBy(() -> hadoopLocal.publish("file:" + local + "/f", new byte[1]))
        .hasFieldOrPropertyWithValue("code", ErrorCode.UNSUPPORTED_FEATURE)
        .hasMessageContaining("'file'");
    assertThat(local).isEmptyDirectory();
  }
}
