package braid.topology.engine;

import static org.assertj.core.api.Assertions.assertThat;

import braid.schemas.type.Values;
import braid.store.Tiers;
import braid.topology.rig.Cluster;
import braid.topology.rig.Rig;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * State that outgrows the budget leaves the heap, and gives the results that it would have there.
 */
class OverflowTest {
  private static final String LOGS =
      "CREATE STREAM logs (ts TIMESTAMP, id BIGINT, n BIGINT) WITH (time = 'ts', lateness = '0 seconds');";
  private static final String WINDOW = " FROM logs [RANGE 100 SECONDS]";
  private static final int EVENTS = 12_000;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT min(n) AS low, max(n) AS high, median(n) AS middle, first(n) AS oldest" + WINDOW,
        "SELECT id % 2 AS side, count(DISTINCT n) AS c, top_k(n, 3) AS usual"
            + WINDOW
            + " GROUP BY 1",
        "SELECT approx_top_k(least(id % 11000, 10900), 3) AS usual FROM logs [RANGE 110 SECONDS]",
        "SELECT id, n" + WINDOW + " ORDER BY n DESC LIMIT 3 OFFSET 2",
        "SELECT ISTREAM(t.id) FROM (SELECT DISTINCT n % 4000 AS g"
            + WINDOW
            + ") AS k, LATERAL (SELECT id"
            + WINDOW
            + " WHERE n % 4000 = k.g ORDER BY n LIMIT 1) AS t",
        "SELECT RSTREAM(n) FROM logs [RANGE 100 SECONDS SLIDE 50 SECONDS]",
        "SELECT id, n FROM logs [PARTITION BY n ROWS 2]",
        "SELECT ISTREAM(id, lag(id) OVER (PARTITION BY n % 2 ORDER BY n) AS before)" + WINDOW,
        "SELECT ISTREAM(id)" + WINDOW + " WHERE ts < now() - INTERVAL '80' SECOND",
      })
  void itTakesLittleHeapAndChangesNoResult(String select, @TempDir Path folder) {
    // One instant's changes stay on the heap whatever the budget.
    String statements = LOGS + "CREATE QUERY q WITH (max_memory = 'unlimited') AS " + select;
    Rig roomy = new Rig(statements);
    Rig tight = new Rig(new Cluster(1, 1, 1, new Tiers(512 * 1024, folder)), statements);
    for (Rig rig : List.of(roomy, tight)) {
      feed(rig, 0, EVENTS * 3 / 4);
    }
    assertThat(tight.usage("q").memoryBytes()).isLessThan(roomy.usage("q").memoryBytes() / 2);
    assertThat(tight.restart().usage("q").memoryBytes())
        .isLessThan(roomy.usage("q").memoryBytes() / 2);
    for (Rig rig : List.of(roomy, tight)) {
      feed(rig, EVENTS * 3 / 4, EVENTS);
    }

    assertThat(tight.failed()).isEmpty();
    assertThat(sorted(tight)).isNotEmpty().isEqualTo(sorted(roomy));
    assertThat(tight.apply("DROP QUERY q").tuples()).isZero();
    tight.cluster.close();
  }

  /** A hundred events each second, some of whose values come again. */
  private static void feed(Rig rig, int from, int to) {
    for (int id = from; id < to; id++) {
      long n = Math.floorMod(Values.hash((long) id), 20_000);
      rig.buffer("logs", 1 + Math.floorDiv(id, 100), "'id':" + id + ",'n':" + n);
    }
    rig.pass(0);
  }

  private static List<String> sorted(Rig rig) {
    return rig.results("q").stream().sorted().toList();
  }
}
