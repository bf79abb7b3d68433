package io.serac.core.option;

import static io.serac.core.toy.Refusals.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.serac.core.codec.MetadataJson;
import io.serac.core.define.Alteration;
import io.serac.core.define.TableChanges;
import io.serac.core.error.ErrorCode;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.metadata.Update;
import io.serac.core.toy.Client;
import io.serac.core.toy.MemoryStorage;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptionTest {
  @ParameterizedTest
  @CsvSource({
    "a-bytes, 64MB, 67108864",
    "a.target-size, ' 1.5 GiB ', 1610612736",
    "a-bytes, ' 12 ', 12",
    "a-ms, 7 Days, 604800000",
    "a-ms, 5m, 300000",
    "a-ms, 0.5 ms, 1"
  })
  void unitsAreStoredAsPlainNumbers(String key, String given, String stored) {
    assertThat(number(key).stored(key, given)).isEqualTo(stored);
  }

  @ParameterizedTest
  @CsvSource({
    "a-bytes, 7 days",
    "a-ms, 1 GB",
    "a-count, 1k",
    "a-bytes, 9999999999 TB",
    "a-ms, -1s"
  })
  void otherUnitsAreRefused(String key, String given) {
    assertFails(ErrorCode.INVALID_OPTION, () -> number(key).stored(key, given))
        .hasMessageContaining(given);
  }

  @Test
  void onlyIdleCapitalsAreLowered() {
    assertThat(TableProperties.GC_ENABLED.stored("gc.enabled", " False")).isEqualTo("false");
    assertThat(TableProperties.DATA_PATH.stored("write.data.path", "/Data")).isEqualTo("/Data");
  }

  @Test
  void anotherEnginesBadValuesCanBeCorrectedOneByOne() {
    MemoryStorage storage = new MemoryStorage();
    Client client = Client.of(storage);
    TableMetadata table = client.create(2, Map.of());
    List<Option<?>> read =
        Option.declaredIn(TableProperties.class).stream()
            .filter(option -> option.key().matches("commit.*|write.metadata.[cd].*|.*-max"))
            .toList();
    Map<String, String> bad = Maps.toMap(Lists.transform(read, Option::key), key -> "bad");
    TableMetadata spoiled = Proposal.of(new Update.SetProperties(bad)).applyTo(table, 1);
    storage.write(
        table.location() + "/metadata/v2.metadata.json", MetadataJson.write(spoiled, false));

    for (String key : bad.keySet()) {
      assertThat(client.load().properties()).containsKey(key);
      client.commit(client.load(), Alteration.of(TableChanges.unsetProperty(key)));
    }

    assertThat(client.load().properties()).isEqualTo(table.properties());
  }

  private static Option<Long> number(String key) {
    return new Option<>(key, null, Parser.POSITIVE_LONG, "");
  }
}
