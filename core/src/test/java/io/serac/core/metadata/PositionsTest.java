package io.serac.core.metadata;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PositionsTest {
  @Test
  void aComplementSpansTheHighBits() {
    long edge = 1L << 32;

    assertThat(Positions.of(3, edge - 1, edge + 1).complement(edge - 2, edge + 3))
        .isEqualTo(Positions.of(edge - 2, edge, edge + 2));
    assertThat(Positions.of(5).complement(5, 5).isEmpty()).isTrue();
  }
}
