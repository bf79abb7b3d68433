package io.serac.core.commit;

import static org.assertj.core.api.Assertions.assertThat;

import io.serac.core.metadata.Ref;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.toy.AppendStatement;
import io.serac.core.toy.Client;
import io.serac.core.toy.MemoryStorage;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TransactionTest {
  private final Client client = Client.of(new MemoryStorage());

  @Test
  void theWritersLatestSummaryDecidesWhereNoPropertyDoes() {
    client.create(2, Map.of());
    append(new Transaction("job", 3).record());
    append(new Transaction("job", 5).streamSummary());
    append(new Transaction("other", 9).record());

    assertThat(lands(5)).isFalse();
    assertThat(lands(6)).isTrue();
    assertThat(lands(6)).isFalse();
  }

  private void append(Map<String, String> summary) {
    TableMetadata seen = client.load();
    client.commit(seen, AppendStatement.of("a", 1).prepare(client, seen).summarizedBy(summary));
  }

  private boolean lands(long version) {
    TableMetadata seen = client.load();
    Operation write = AppendStatement.of("b", 2).prepare(client, seen);
    Operation named = new Transaction("job", version).once(write, Ref.MAIN, false, () -> {});
    return !client.commit(seen, named).equals(seen);
  }
}
