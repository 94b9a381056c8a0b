package braid.topology.kafka;

import braid.topology.kafka.client.ServiceException;
import braid.topology.kafka.client.TopicNames;
import braid.topology.kafka.cluster.Cluster;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.config.TopicConfig;

/** Creates the service's topics, other than those that Kafka Streams makes. */
final class OwnTopics {
  private static final int RESULT_PARTITIONS = 4;

  private static final Map<String, String> ROOMY =
      Map.of(
          TopicConfig.MAX_MESSAGE_BYTES_CONFIG,
          Integer.toString(StreamsSettings.LARGEST_RECORD_BYTES));

  private OwnTopics() {}

  static void open(Cluster cluster, TopicNames topics) {
    openOrdered(cluster, topics.control(), Map.of());
    openOrdered(cluster, topics.reports(), compacted(Duration.ofHours(1)));
    cluster.open(topics.results(), RESULT_PARTITIONS, Map.of());
    cluster.open(topics.deadLetters(), 1, ROOMY);
    // Clients take these two as the sign that the service exists. A broker that came back after the
    // plan's tombstones had gone would bring dropped queries back.
    openOrdered(cluster, topics.plan(), compacted(Duration.ofDays(7)));
    openOrdered(cluster, topics.status(), compacted(Duration.ofHours(1)));
  }

  private static void openOrdered(Cluster cluster, String topic, Map<String, String> settings) {
    int partitions = cluster.open(topic, 1, settings);
    if (partitions != 1) {
      throw new ServiceException(
          "the topic %s has %s partitions, and must have one; delete it, and the service will create it"
              .formatted(topic, partitions));
    }
  }

  /**
   * Every task that starts reads these whole, and Kafka compacts only the segments it has rolled.
   */
  private static Map<String, String> compacted(Duration tombstonesKept) {
    Map<String, String> settings = new HashMap<>(ROOMY);
    settings.put(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT);
    settings.put(
        TopicConfig.SEGMENT_BYTES_CONFIG,
        Integer.toString(2 * StreamsSettings.LARGEST_RECORD_BYTES));
    settings.put(TopicConfig.SEGMENT_MS_CONFIG, Long.toString(Duration.ofMinutes(2).toMillis()));
    settings.put(TopicConfig.DELETE_RETENTION_MS_CONFIG, Long.toString(tombstonesKept.toMillis()));
    return settings;
  }
}
