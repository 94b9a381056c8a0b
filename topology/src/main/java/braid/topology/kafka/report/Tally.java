package braid.topology.kafka.report;

import java.util.HashMap;
import java.util.Map;
import java.util.function.IntPredicate;

/**
 * What one task has done, for people to look at. No result depends on it.
 *
 * @param rows by operator id, the changes that it has passed on
 * @param queries by the id of the query's first root
 */
public record Tally(Map<Integer, Long> rows, Map<Integer, Cost> queries, long migratedBytes) {
  public static final String KEY_PREFIX = "tally-";
  public static final Tally NONE = new Tally(Map.of(), Map.of(), 0);

  public Tally plus(Tally other) {
    Map<Integer, Long> allRows = new HashMap<>(rows);
    other.rows.forEach((id, count) -> allRows.merge(id, count, Long::sum));
    Map<Integer, Cost> allQueries = new HashMap<>(queries);
    other.queries.forEach((id, cost) -> allQueries.merge(id, cost, Cost::plus));
    return new Tally(allRows, allQueries, migratedBytes + other.migratedBytes);
  }

  /** What a task goes on counting from: no rates or sizes, and only operators that still exist. */
  public Tally totals(IntPredicate exists) {
    Map<Integer, Long> keptRows = new HashMap<>(rows);
    keptRows.keySet().removeIf(id -> !exists.test(id));
    Map<Integer, Cost> keptQueries = new HashMap<>(queries);
    keptQueries.keySet().removeIf(id -> !exists.test(id));
    keptQueries.replaceAll((id, cost) -> new Cost(cost.results, 0, cost.work, 0));
    return new Tally(keptRows, keptQueries, migratedBytes);
  }

  /** What a query gives and takes. Work and state that it shares count in full. */
  public record Cost(long results, double resultsPerSecond, long work, long stateBytes) {
    public static final Cost NONE = new Cost(0, 0, 0, 0);

    public Cost plus(Cost other) {
      return new Cost(
          results + other.results,
          resultsPerSecond + other.resultsPerSecond,
          work + other.work,
          stateBytes + other.stateBytes);
    }
  }
}
