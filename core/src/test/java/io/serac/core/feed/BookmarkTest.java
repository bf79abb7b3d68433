package io.serac.core.feed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BookmarkTest {
  @Test
  void readsAndWritesIcebergsOffsets() {
    String json =
        "{\"version\":1,\"snapshot_id\":6069391889930355518,\"position\":2,\"scan_all_files\":false}";
    assertThat(Bookmark.parse(json)).isEqualTo(new Bookmark(6069391889930355518L, 2, false));
    assertThat(Bookmark.parse(json).json()).isEqualTo(json);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "7",
        "{\"logOffset\":0}",
        "{\"version\":2,\"snapshot_id\":1,\"position\":0,\"scan_all_files\":false}"
      })
  void refusesAnotherSourcesOffset(String json) {
    assertThatThrownBy(() -> Bookmark.parse(json)).hasMessageContaining("SERAC_CORRUPT_FILE");
  }
}
