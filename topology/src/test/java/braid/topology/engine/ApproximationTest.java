package braid.topology.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.assertj.core.api.InstanceOfAssertFactories.LIST;

import braid.topology.rig.Result;
import braid.topology.rig.Rig;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Samples and sketches. */
class ApproximationTest {
  private static final String LOGS =
      "CREATE STREAM logs (ts TIMESTAMP, id BIGINT, path VARCHAR) WITH (time = 'ts', lateness = '0 seconds');";
  private static final String SKETCHES =
      "approx_count_distinct(id) AS ids, approx_percentile(id, 0.9) AS p90, approx_top_k(path, 2) AS paths";

  /** One event in ten has the path a, one in twenty b, and each other one its own. */
  private static Rig feed(Rig rig, int from, int to) {
    for (int id = from; id < to; id++) {
      String path = id % 10 == 0 ? "a" : id % 20 == 1 ? "b" : "p" + id;
      rig.buffer("logs", 1 + Math.floorDiv(id, 100), "'id':" + id + ",'path':'" + path + "'");
    }
    return rig.pass(0);
  }

  private static List<Object> firstColumn(Rig rig, String query) {
    return rig.cluster.recording.results(query).stream().map(each -> each.row().get(0)).toList();
  }

  private static List<Object> lastRow(Rig rig, String query) {
    List<Result> results = rig.cluster.recording.results(query);
    return results.get(results.size() - 1).row();
  }

  @Test
  void aSampleHasItsShareAndIsTheSameAfterARestartAndOnAnyShards() {
    String queries =
        """
        CREATE QUERY tenth AS SELECT id FROM logs TABLESAMPLE (10 PERCENT);
        CREATE QUERY windowed AS SELECT DSTREAM(l.id) FROM logs [RANGE 1 SECOND] AS l TABLESAMPLE BERNOULLI (10);
        CREATE QUERY smaller AS SELECT id FROM logs TABLESAMPLE (2.5);
        CREATE QUERY other AS SELECT id FROM logs TABLESAMPLE SYSTEM (10) REPEATABLE (7);
        CREATE QUERY nothing AS SELECT id FROM logs TABLESAMPLE (0);
        CREATE QUERY everything AS SELECT id FROM logs TABLESAMPLE (100);
        CREATE STREAM half AS SELECT * FROM logs TABLESAMPLE (50);
        CREATE QUERY quarter AS SELECT id FROM half TABLESAMPLE (50);
        """;
    Rig rig = feed(new Rig(LOGS + queries), 0, 10_000);
    Rig restarted = feed(feed(new Rig(3, 1, LOGS + queries), 0, 5_050).restart(), 5_050, 10_000);

    List<Object> tenth = firstColumn(rig, "tenth");
    assertThat(tenth).hasSizeBetween(900, 1_100).containsAll(firstColumn(rig, "smaller"));
    assertThat(firstColumn(restarted, "tenth")).isEqualTo(tenth);
    assertThat(firstColumn(restarted.pass(9), "windowed").stream().sorted().toList())
        .isEqualTo(tenth);
    assertThat(firstColumn(rig, "smaller")).hasSizeBetween(200, 300);
    assertThat(firstColumn(rig, "other")).filteredOn(tenth::contains).hasSizeBetween(70, 130);
    assertThat(firstColumn(rig, "nothing")).isEmpty();
    assertThat(firstColumn(rig, "everything")).hasSize(10_000);
    assertThat(firstColumn(rig, "quarter")).hasSizeBetween(2_350, 2_650);
  }

  @Test
  void aRowsWindowHoldsTheLastEventsOfTheSample() {
    Rig rig =
        new Rig(
            LOGS
                + """
                CREATE QUERY tenth AS SELECT id FROM logs TABLESAMPLE (10);
                CREATE QUERY latest AS SELECT ISTREAM(collect(id) AS ids) FROM logs TABLESAMPLE (10) [ROWS 5];
                """);
    List<Object> tenth = firstColumn(feed(rig, 0, 500).pass(9), "tenth");
    assertThat(lastRow(rig, "latest").get(0))
        .isEqualTo(tenth.subList(tenth.size() - 5, tenth.size()));
  }

  @Test
  void onlyAStreamIsSampledAndOnlyByAPercentage() {
    Rig rig = new Rig(LOGS + "CREATE VIEW v AS SELECT id FROM logs [ROWS 1]");
    assertThatThrownBy(() -> rig.apply("CREATE QUERY q AS SELECT id FROM v TABLESAMPLE (10)"))
        .hasMessageContaining("v is a view, and only a stream can be sampled");
    for (String size : List.of("101", "10 ROWS", "-1")) {
      assertThatThrownBy(
              () -> rig.apply("CREATE QUERY q AS SELECT id FROM logs TABLESAMPLE (" + size + ")"))
          .hasMessageContaining("as in TABLESAMPLE (10 PERCENT)");
    }
  }

  @Test
  void sketchesStayWithinTheirErrorAndTheirMemoryAcrossARestart() {
    String query = LOGS + "CREATE QUERY q AS SELECT ISTREAM(" + SKETCHES + ") FROM logs";
    Rig rig = feed(new Rig(query), 0, 4_000);
    long earlyBytes = rig.usage("q").memoryBytes();
    feed(rig.restart(), 4_000, 40_000).pass(9);

    List<Object> row = lastRow(rig, "q");
    assertThat((Long) row.get(0)).isCloseTo(40_000L, withinPercentage(4));
    assertThat((Double) row.get(1)).isCloseTo(36_000.0, withinPercentage(1.01));
    assertThat(row.get(2)).isEqualTo(List.of("a", "b"));
    assertThat(rig.usage("q").memoryBytes()).isLessThan(earlyBytes * 11 / 10);
    assertThat(rig.tuples()).as("the one group, and no events").isLessThan(5);
    assertThat(rig.results("q")).isEqualTo(feed(new Rig(query), 0, 40_000).pass(9).results("q"));
  }

  @Test
  void whatHasLeftAWindowLeavesNoTraceInItsSketches() {
    String query =
        LOGS + "CREATE QUERY q AS SELECT ISTREAM(" + SKETCHES + ") FROM logs [RANGE 10 SECONDS]";
    Rig whole = feed(feed(new Rig(query), 0, 2_000).restart(), 2_000, 5_001);
    Rig onlyTheEnd = feed(new Rig(query), 4_000, 5_001);

    List<Object> row = lastRow(whole, "q");
    assertThat(row).isEqualTo(lastRow(onlyTheEnd, "q"));
    assertThat((Long) row.get(0)).isCloseTo(1_000L, withinPercentage(4));
    assertThat((Double) row.get(1)).isCloseTo(4_900.0, withinPercentage(1.01));
    assertThat(row.get(2)).isEqualTo(List.of("a", "b"));
  }

  @Test
  void theLeadersOfALargeWindowComeFromASampleThatHistoryDoesNotChange() {
    String from = " FROM logs [RANGE 5 MINUTES];";
    String query = LOGS + "CREATE QUERY q AS SELECT ISTREAM(approx_top_k(path, 9) AS paths)" + from;
    Rig rig = feed(new Rig(query), 0, 50_000);
    Rig restarted = feed(feed(new Rig(query), 0, 40_000).restart(), 40_000, 50_000);
    assertThat((List<?>) lastRow(rig, "q").get(0)).asInstanceOf(LIST).startsWith("a", "b");

    // As the window empties, the samples that had forgotten values become exact again.
    assertThat(restarted.pass(790).results("q")).isEqualTo(rig.pass(790).results("q"));
    Rig exact = feed(new Rig(query.replace("approx_", "")), 45_000, 50_000).pass(790);
    assertThat(lastRow(rig, "q")).isEqualTo(lastRow(exact, "q"));
  }

  @Test
  void theLeadersOfAWindowTakeMemoryByTheLogarithmOfItsSize() {
    Rig rig =
        new Rig(
            LOGS
                + "CREATE QUERY q AS SELECT ISTREAM(approx_top_k(id, 1) AS n) FROM logs [RANGE 1 HOUR]");
    long smallBytes = feed(rig, 0, 15_000).usage("q").memoryBytes();
    assertThat(feed(rig, 15_000, 120_000).usage("q").memoryBytes()).isLessThan(3 * smallBytes);
  }

  @Test
  void sketchesOverAWindowTakeLittleMemory() {
    String from = " FROM logs [RANGE 1 HOUR];";
    Rig rig =
        new Rig(
            LOGS
                + ("CREATE QUERY exact AS SELECT ISTREAM(count(DISTINCT id) AS n, median(id) AS m)"
                    + from)
                + ("CREATE QUERY q AS SELECT ISTREAM(approx_count_distinct(id) AS n, approx_percentile(id, 0.5) AS m)"
                    + from));
    List<Object> row = lastRow(feed(rig, 0, 60_001), "q");
    assertThat((Long) row.get(0)).isCloseTo(60_000L, withinPercentage(4));
    assertThat((Double) row.get(1)).isCloseTo(30_000.0, withinPercentage(1.01));
    assertThat(rig.usage("q").memoryBytes()).isLessThan(rig.usage("exact").memoryBytes() / 10);
  }
}
