package braid.benchmarks.soak;

import braid.benchmarks.logs.Family;
import java.util.ArrayList;
import java.util.List;

/** Statements that keep a few passing queries of every family, each under a new name. */
final class Churn {
  private static final int PASSING = 12;

  private final List<String> selects = new ArrayList<>();
  private int made;

  Churn(int seed) {
    for (int i = 0; i < PASSING; i++) {
      for (Family family : Family.values()) {
        String query = family.queries(seed, i + 1).get(i);
        selects.add(query.substring(query.indexOf("SELECT")));
      }
    }
    selects.add("SELECT ISTREAM(count(DISTINCT path) / 100 AS hundreds) FROM logs;");
    selects.add(
        "SELECT ISTREAM(id) FROM logs [RANGE 20 SECONDS] ORDER BY latency_ms DESC, id LIMIT 3;");
  }

  /** Makes one query, drops the oldest, and edits another. */
  String next() {
    String statements =
        """
        CREATE QUERY passing_%s AS %s
        DROP QUERY IF EXISTS passing_%s;
        CREATE OR REPLACE QUERY edited AS SELECT ISTREAM(host) FROM logs [RANGE %s SECONDS]
          WHERE status >= 400 GROUP BY host HAVING count(*) >= %s;
        """
            .formatted(
                made + PASSING,
                selects.get(made % selects.size()),
                made,
                10 + made / 6 % 3 * 10,
                10 + made % 7);
    made++;
    return statements;
  }

  static boolean owns(String query) {
    return query.startsWith("passing_") || query.equals("edited");
  }

  int made() {
    return made;
  }
}
