package io.serac.it.foreign;

import static org.assertj.core.api.Assertions.assertThat;

import io.serac.it.lake.Engine;
import io.serac.it.lake.Lake;
import io.serac.it.lake.Mode;
import io.serac.it.lake.SharedSpark;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Geometry and geography, which Spark has behind a setting. */
@ExtendWith(SharedSpark.class)
class SpatialTypesIT {
  private static final String POINT = "0101000000000000000000F03F0000000000000040";

  @Test
  void bothEnginesReadWhatTheOtherWrote(@TempDir Path folder) {
    Lake lake = new Lake(folder, Mode.V3_COW);
    lake.run(Engine.SERAC, "SET spark.sql.geospatial.enabled=true");
    lake.run(Engine.SERAC, "CREATE TABLE t (id INT, flat GEOMETRY(3857), round GEOGRAPHY(4326))");
    String insert =
        "INSERT INTO t VALUES (%d, CAST(st_setsrid(st_geomfromwkb(X'%2$s'), 3857) AS GEOMETRY(3857)), st_geogfromwkb(X'%2$s')), (0, NULL, NULL)";

    lake.run(Engine.SERAC, insert.formatted(1, POINT));
    lake.run(
        SharedSpark.WITHOUT_ICEBERG ? Engine.SERAC : Engine.ICEBERG, insert.formatted(2, POINT));
    lake.run(Engine.SERAC, "DELETE FROM t WHERE id = 0");

    assertThat(
            lake.agreedRows(
                "SELECT id, st_srid(flat), st_asbinary(flat), st_srid(round), st_asbinary(round) FROM t"))
        .containsExactly(
            "1|3857|%1$s|4326|%1$s".formatted(POINT), "2|3857|%1$s|4326|%1$s".formatted(POINT));
  }
}
