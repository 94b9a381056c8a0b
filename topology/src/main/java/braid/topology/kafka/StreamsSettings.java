package braid.topology.kafka;

import braid.topology.kafka.client.ServiceException;
import braid.topology.kafka.cluster.ClientSettings;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.streams.StreamsConfig;

/**
 * Kafka Streams' settings: Braid's defaults, then the operator's, then what cannot be otherwise.
 */
final class StreamsSettings {
  /** What the service's own topics take, which is the most that hosted clusters commonly allow. */
  static final int LARGEST_RECORD_BYTES = 8 << 20;

  private static final String IDENTITY_FILE = "instance-id";

  private StreamsSettings() {}

  static Properties of(ServiceConfig config) {
    Properties settings = new Properties();
    settings.putAll(defaults());
    settings.put(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG, identity(config.dataDir()));
    settings.put(StreamsConfig.STATE_DIR_CONFIG, config.dataDir().resolve("streams").toString());
    settings.putAll(config.kafka());
    settings.put(StreamsConfig.APPLICATION_ID_CONFIG, config.name());
    // Only the classic protocol takes a pattern.
    settings.put(StreamsConfig.GROUP_PROTOCOL_CONFIG, "classic");
    // The cache holds only the tokens that flush the roles, and must never evict one.
    settings.put(StreamsConfig.STATESTORE_CACHE_MAX_BYTES_CONFIG, 10 << 20);
    settings.put(
        StreamsConfig.mainConsumerPrefix(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG), "earliest");
    return settings;
  }

  /** What wins over the store's own settings for its topic, the operator's above all. */
  static Map<String, String> ofChangelog(ServiceConfig config, boolean replicated) {
    Map<String, String> settings = new HashMap<>();
    if (!replicated) {
      // Only another broker could miss a tombstone or a transaction's marker to any harm.
      settings.put(TopicConfig.DELETE_RETENTION_MS_CONFIG, "60000");
    }
    config
        .kafka()
        .forEach(
            (name, value) -> {
              if (name.startsWith(StreamsConfig.TOPIC_PREFIX)) {
                settings.put(name.substring(StreamsConfig.TOPIC_PREFIX.length()), value.toString());
              }
            });
    return settings;
  }

  /** The most that the service's producers send at once. */
  static int maxRequestBytes(ServiceConfig config) {
    Object given =
        ClientSettings.producer(config.kafka()).get(ProducerConfig.MAX_REQUEST_SIZE_CONFIG);
    return given == null ? LARGEST_RECORD_BYTES : Integer.parseInt(given.toString().strip());
  }

  private static Map<String, Object> defaults() {
    Map<String, Object> settings = new HashMap<>();
    settings.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
    // Watermarks order the events, so nothing is gained by waiting for a quiet partition.
    settings.put(StreamsConfig.MAX_TASK_IDLE_MS_CONFIG, StreamsConfig.MAX_TASK_IDLE_MS_DISABLED);
    settings.put(StreamsConfig.POLL_MS_CONFIG, 25);
    // A partition that was paused is not fetched again until the fetch for the quiet ones returns.
    settings.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 50);
    settings.put(ConsumerConfig.RECEIVE_BUFFER_CONFIG, 1 << 20);
    // How soon a new topic is read.
    settings.put(ConsumerConfig.METADATA_MAX_AGE_CONFIG, 1000);
    // How soon the work of an instance that died for good moves, and a rebalance is noticed.
    settings.put(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, 10_000);
    settings.put(ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG, 500);
    // The lag counts blocks of tuples.
    settings.put(StreamsConfig.ACCEPTABLE_RECOVERY_LAG_CONFIG, 1000);
    settings.put(StreamsConfig.PROBING_REBALANCE_INTERVAL_MS_CONFIG, 60_000);
    // By then the transaction has timed out. Without these, a write to a deleted topic never ends.
    settings.put(StreamsConfig.producerPrefix(ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG), 10_000);
    settings.put(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, 12_000);
    settings.put(ProducerConfig.MAX_BLOCK_MS_CONFIG, 15_000);
    // A transaction that begins while the last is still ending must try again, and all waits for
    // it.
    settings.put(StreamsConfig.producerPrefix(ProducerConfig.RETRY_BACKOFF_MS_CONFIG), 20);
    settings.put(ProducerConfig.COMPRESSION_TYPE_CONFIG, "lz4");
    settings.put(ProducerConfig.BATCH_SIZE_CONFIG, 128 << 10);
    settings.put(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, LARGEST_RECORD_BYTES);
    settings.put(
        StreamsConfig.topicPrefix(TopicConfig.MAX_MESSAGE_BYTES_CONFIG), LARGEST_RECORD_BYTES);
    // What has been read of the exchange leaves the disk only with a segment that has been rolled.
    settings.put(StreamsConfig.topicPrefix(TopicConfig.SEGMENT_MS_CONFIG), 120_000);
    settings.put(StreamsConfig.ENABLE_METRICS_PUSH_CONFIG, false);
    return settings;
  }

  /** Under its old name in the group, a restarted instance need not wait for its session to end. */
  private static String identity(Path dataDir) {
    Path file = dataDir.resolve(IDENTITY_FILE);
    try {
      String kept =
          Files.exists(file) ? Files.readString(file, StandardCharsets.ISO_8859_1).strip() : "";
      if (kept.matches("[0-9a-f-]{36}")) {
        return kept;
      }
      String fresh = UUID.randomUUID().toString();
      Files.createDirectories(dataDir);
      Files.writeString(file, fresh + "\n");
      return fresh;
    } catch (IOException e) {
      throw new ServiceException("cannot write to the data directory " + dataDir, e);
    }
  }
}
