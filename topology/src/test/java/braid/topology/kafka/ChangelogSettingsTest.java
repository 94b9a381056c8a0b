package braid.topology.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import braid.store.Tiers;
import braid.store.kafka.BraidStore;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class ChangelogSettingsTest {
  private static final String RETENTION = "delete.retention.ms";

  private static Map<String, String> settings(Map<String, String> given, boolean replicated) {
    ServiceConfig config =
        new ServiceConfig("braid", Pattern.compile(".*"), Path.of("data"), given);
    return BraidStore.builder("store", Tiers::unlimited)
        .withLoggingEnabled(StreamsSettings.ofChangelog(config, replicated))
        .logConfig();
  }

  @Test
  void markersExpireSoonOnlyWhereNoReplicaCanMissThem() {
    assertThat(settings(Map.of(), false)).containsEntry(RETENTION, "60000");
    assertThat(settings(Map.of(), true)).containsEntry(RETENTION, "14400000");
  }

  @Test
  void theOperatorsTopicSettingsWin() {
    assertThat(settings(Map.of("topic." + RETENTION, "7", "topic.segment.ms", "9"), false))
        .containsEntry(RETENTION, "7")
        .containsEntry("segment.ms", "9");
  }
}
