package braid.topology.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import braid.topology.kafka.cluster.JsonRecords;
import braid.topology.kafka.cluster.Log;
import braid.topology.kafka.report.Tally;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TallyTest {
  @Test
  void aTaskGoesOnCountingAfterARestart(@TempDir Path folder) {
    MemoryCluster cluster = new MemoryCluster();
    try (DrivenService first = new DrivenService(folder.resolve("first"), cluster)) {
      first.apply(
          """
          CREATE STREAM logs (ts TIMESTAMP, n BIGINT) WITH (time = 'ts');
          CREATE QUERY q AS SELECT n FROM logs;
          """);
      first.send("logs", 1, "\"n\":1");
      first.send("logs", 2, "\"n\":2");
      assertThat(results(first)).containsExactly(2L);
    }
    try (DrivenService second = new DrivenService(folder.resolve("second"), cluster)) {
      assertThat(results(second)).containsExactly(2L);
    }
  }

  private static List<Long> results(DrivenService service) {
    service.pass(Duration.ofSeconds(6));
    Map<String, byte[]> latest = new HashMap<>();
    service.cluster.readTo(
        DrivenService.TOPICS.reports(),
        0,
        0,
        service.cluster.endOffset(DrivenService.TOPICS.reports(), 0),
        Log.keyed(latest::put));
    Tally tally = JsonRecords.decode(latest.get(Tally.KEY_PREFIX + "ingest-0"), Tally.class);
    return tally.queries().values().stream().map(Tally.Cost::results).toList();
  }
}
