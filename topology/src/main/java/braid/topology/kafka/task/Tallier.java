package braid.topology.kafka.task;

import braid.compiler.plan.Definition;
import braid.compiler.plan.Plan;
import braid.topology.kafka.report.Tally;
import braid.topology.quota.Usage;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Counts a task's results, and reports its {@link Tally} now and then, if that has changed. */
public final class Tallier {
  private static final long INTERVAL_MS = 5_000;
  private static final int TURNS = 8;

  /** Keeps a tally within one record. */
  private static final int MOST_QUERIES = 40_000;

  private static final int MOST_OPERATORS = 100_000;

  private final Task task;
  private final String reportKey;
  private final Map<String, long[]> results = new HashMap<>();
  private Tally beforeStart;
  private Tally sinceStart = Tally.NONE;
  private Tally reported = new Tally(Map.of(), Map.of(), -1);
  private long reportedMs;
  private long dueMs;

  /** The role tells apart the tasks of one partition number. */
  public Tallier(Task task, String role, LatestReports.Snapshot stored) {
    this.task = task;
    reportKey = Tally.KEY_PREFIX + role + "-" + task.partition();
    beforeStart = stored.get(reportKey, Tally.class, Tally.NONE);
    reportedMs = task.nowMs();
    // A tally goes through every query, so the tasks of one thread take turns.
    dueMs = reportedMs + INTERVAL_MS - task.partition() % TURNS * (INTERVAL_MS / TURNS);
  }

  void countResult(String query) {
    results.computeIfAbsent(query, unused -> new long[1])[0]++;
  }

  boolean isDue() {
    return task.nowMs() >= dueMs;
  }

  void report(Plan plan, Map<Integer, Long> rows, Map<String, Usage> usage, long migratedBytes) {
    double seconds = Math.max(1, task.nowMs() - reportedMs) / 1000.0;
    reportedMs = task.nowMs();
    dueMs += ((reportedMs - dueMs) / INTERVAL_MS + 1) * INTERVAL_MS;
    results.keySet().retainAll(plan.definitions().keySet());
    Map<Integer, Tally.Cost> queries = new HashMap<>();
    Set<String> counted = new HashSet<>(results.keySet());
    counted.removeIf(usage::containsKey);
    for (String key : Stream.concat(usage.keySet().stream(), counted.stream()).toList()) {
      Definition definition = plan.definition(key);
      if (definition.body() instanceof Definition.Results body
          && !body.roots().isEmpty()
          && queries.size() < MOST_QUERIES) {
        int root = body.roots().get(0);

        long[] counter = results.get(key);
        long count = counter == null ? 0 : counter[0];
        long before = sinceStart.queries().getOrDefault(root, Tally.Cost.NONE).results();
        Usage used = usage.get(key);
        Tally.Cost cost =
            new Tally.Cost(
                count,
                Math.round(Math.max(0, count - before) / seconds * 100) / 100.0,
                used == null ? 0 : used.work(),
                used == null ? 0 : used.stateBytes());
        if (!cost.equals(Tally.Cost.NONE)) {
          queries.put(root, cost);
        }
      }
    }
    sinceStart = new Tally(rows.size() > MOST_OPERATORS ? Map.of() : rows, queries, migratedBytes);
    beforeStart = beforeStart.totals(plan.nodes()::containsKey);
    Tally all = sinceStart.plus(beforeStart);
    boolean fits = all.rows().size() <= MOST_OPERATORS && all.queries().size() <= MOST_QUERIES;
    Tally tally = fits ? all : sinceStart;
    if (!tally.equals(reported)) {
      reported = tally;
      task.report(reportKey, tally);
    }
  }
}
