package braid.topology.engine;

import static org.assertj.core.api.Assertions.assertThat;

import braid.schemas.type.Values;
import braid.topology.rig.Rig;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** ORDER BY … LIMIT over windows of many more rows than are shown. */
class RankingTest {
  private static final int EVENTS_A_SECOND = 50;
  private static final int WINDOW_SECONDS = 20;
  private static final int SECONDS = 80;

  /** Rows leave from the top, from the bottom, from anywhere, and among many ties. */
  static Stream<LongUnaryOperator> values() {
    return Stream.of(id -> id, id -> -id, id -> Values.hash(id) % 5_000, id -> id / 300 * 7 % 5);
  }

  @ParameterizedTest
  @MethodSource("values")
  void showsTheLeastOfTheWindowWheneverTheyChange(LongUnaryOperator value) {
    Rig rig =
        new Rig(
            """
            CREATE STREAM logs (ts TIMESTAMP, n BIGINT) WITH (time = 'ts', lateness = '0 seconds');
            CREATE QUERY q AS SELECT RSTREAM(n) FROM logs [RANGE %s SECONDS] ORDER BY n LIMIT 3 OFFSET 1;
            """
                .formatted(WINDOW_SECONDS));
    List<List<?>> expected = new ArrayList<>();
    for (int second = 0; second < SECONDS; second++) {
      long end = (second + 1L) * EVENTS_A_SECOND;
      for (long id = end - EVENTS_A_SECOND; id < end; id++) {
        rig.buffer("logs", 1 + second, "'n':" + value.applyAsLong(id));
      }
      addIfNew(
          expected,
          LongStream.range(Math.max(0, end - WINDOW_SECONDS * EVENTS_A_SECOND), end)
              .map(value)
              .sorted()
              .skip(1)
              .limit(3)
              .boxed()
              .toList());
    }
    rig.buffer("logs", 1 + SECONDS, "'n':0");

    List<Object> values =
        rig.pass(0).cluster.recording.results("q").stream().map(each -> each.row().get(0)).toList();
    List<List<?>> shown = new ArrayList<>();
    for (int first = 0; first < values.size(); first += 3) {
      addIfNew(shown, values.subList(first, first + 3));
    }
    assertThat(shown).isEqualTo(expected);
  }

  private static void addIfNew(List<List<?>> rankings, List<?> ranking) {
    if (rankings.isEmpty() || !rankings.get(rankings.size() - 1).equals(ranking)) {
      rankings.add(ranking);
    }
  }
}
