package braid.compiler.function;

import static org.assertj.core.api.Assertions.assertThat;

import braid.schemas.binary.ByteReader;
import braid.schemas.binary.ByteWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecentCountsTest {
  private static final int MOST_VALUES = 8;

  private record Row(long value, long timeMs) {}

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void isExactJustWhenTheRowsHaveFewValuesHoweverLateTheyCame(int seed) {
    Random random = new Random(seed);
    RecentCounts counts = new RecentCounts(MOST_VALUES);
    List<Row> window = new ArrayList<>();
    int exactTimes = 0;
    for (long nowMs = 0; nowMs < 3_000; nowMs++) {
      int busy = (int) (nowMs / 25 % 6);
      for (int left = random.nextInt(1 + busy * busy); left > 0; left--) {
        Row row = new Row(random.nextInt(4 << seed), nowMs - random.nextInt(1 + 3 * seed));
        window.add(row);
        counts.add(row.value, row.timeMs, 1);
      }
      for (Row row : List.copyOf(window)) {
        if (row.timeMs <= nowMs - 10) {
          window.remove(row);
          counts.add(row.value, row.timeMs, -1);
        }
      }
      if (nowMs % 7 == 0) {
        counts = copy(counts);
      }

      Map<Long, Long> expected = new TreeMap<>();
      window.forEach(row -> expected.merge(row.value, 1L, Long::sum));
      assertThat(counts.isExact()).isEqualTo(expected.size() <= MOST_VALUES);
      if (counts.isExact()) {
        exactTimes++;
        List<Long> ranked = new ArrayList<>(expected.keySet());
        ranked.sort(Comparator.comparingLong(value -> -expected.get(value)));
        assertThat(counts.top(MOST_VALUES)).isEqualTo(ranked);
      }
    }
    assertThat(exactTimes).isGreaterThan(500);
  }

  private static RecentCounts copy(RecentCounts counts) {
    ByteWriter out = new ByteWriter();
    counts.write(out);
    RecentCounts copy = new RecentCounts(MOST_VALUES);
    copy.read(new ByteReader(out.toByteArray()));
    return copy;
  }
}
