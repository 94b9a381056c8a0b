package braid.topology.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import braid.compiler.plan.Plan;
import braid.schemas.format.RawRecord;
import braid.store.Tiers;
import braid.topology.kafka.client.DeadLetter;
import braid.topology.kafka.client.Status;
import braid.topology.kafka.client.TopicNames;
import braid.topology.kafka.cluster.JsonRecords;
import braid.topology.kafka.cluster.Log;
import braid.topology.kafka.paging.Alertmanagers;
import braid.topology.kafka.report.IngestReport;
import braid.topology.kafka.serde.ConfiguredSerdes;
import braid.topology.kafka.shard.ShardRole;
import braid.topology.kafka.task.Instance;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.test.TestRecord;

/** The service's topology in a {@link TopologyTestDriver}, on a wall clock that the test moves. */
final class DrivenService implements AutoCloseable {
  static final TopicNames TOPICS = new TopicNames("braid");

  /** 2026-01-01T00:00:00Z, an hour before the wall clock starts. */
  static final long EVENTS_MS = 1_767_225_600_000L;

  private static final Duration STEP = Duration.ofMillis(100);
  private static final Serde<byte[]> BYTES = Serdes.ByteArray();

  final MemoryCluster cluster;
  private final Instance instance;
  private final TopologyTestDriver driver;
  private final Set<String> inputs = new HashSet<>(Set.of(TOPICS.control()));
  private final Deque<RawRecord> undelivered = new ArrayDeque<>();
  private long nowMs = EVENTS_MS + Duration.ofHours(1).toMillis();

  DrivenService(Path folder) {
    this(folder, new MemoryCluster());
  }

  /** On the topics that another has left. Its store starts empty. */
  DrivenService(Path folder, MemoryCluster cluster) {
    this.cluster = cluster;
    OwnTopics.open(cluster, TOPICS);
    cluster.open(TOPICS.exchange(), 1, Map.of());
    instance =
        new Instance(
            TOPICS,
            Pattern.compile("[a-z.]+"),
            cluster,
            1,
            new ConfiguredSerdes(Map.of(), ConfiguredSerdes.BRIEFLY),
            Alertmanagers.NONE,
            Runnable::run,
            Runnable::run);
    ServiceConfig config =
        new ServiceConfig(
            "braid", instance.usable(), folder, Map.of("bootstrap.servers", "127.0.0.1:1"));
    driver =
        new TopologyTestDriver(
            ServiceTopology.build(
                instance, Tiers.unlimited(), ShardRole.rebuilds(instance), Map.of(), Duration.ZERO),
            StreamsSettings.of(config),
            Instant.ofEpochMilli(nowMs));
    cluster.beforeReading(this::collect);
    pass(STEP);
  }

  long nowMs() {
    return nowMs;
  }

  Plan plan() {
    return instance.plans().caughtUp().plan();
  }

  void pass(Duration time) {
    pass(time, STEP);
  }

  /** The tasks tick once in each step. */
  void pass(Duration time, Duration step) {
    for (long left = time.toMillis(); left > 0; left -= step.toMillis()) {
      nowMs += step.toMillis();
      driver.advanceWallClockTime(step);
      plan();
    }
  }

  /** Publishes a control record, and returns its verdict, or null if it has none yet. */
  Status command(byte[] value) {
    long offset = produce(TOPICS.control(), null, value).offset();
    deliver(TOPICS.control());
    pass(STEP.multipliedBy(3));
    return status(Status.verdictKey(offset));
  }

  Status attempt(String statements) {
    return command(statements.getBytes(UTF_8));
  }

  void apply(String statements) {
    String verdict = Status.verdictKey(cluster.records(TOPICS.control()).size());
    attempt(statements);
    for (int steps = 0; status(verdict) == null && steps < 100; steps++) {
      pass(STEP);
    }
    assertThat(status(verdict).error()).isNull();
  }

  /** Writes a record that Kafka Streams gets only with {@link #deliver}. */
  RawRecord produce(String topic, String key, byte[] value) {
    inputs.add(topic);
    cluster.open(topic, 1, Map.of());
    RawRecord record =
        cluster.append(topic, key == null ? null : key.getBytes(UTF_8), value, nowMs);
    undelivered.add(record);
    return record;
  }

  /** Produces an event, whose {@code ts} is so many seconds after {@link #EVENTS_MS}. */
  void produce(String topic, long seconds, String fields) {
    produce(
        topic,
        null,
        ("{\"ts\":" + (EVENTS_MS + 1000 * seconds) + "," + fields + "}").getBytes(UTF_8));
  }

  void send(String topic, long seconds, String fields) {
    produce(topic, seconds, fields);
    deliver(topic);
  }

  void deliver(String topic) {
    for (RawRecord record : List.copyOf(undelivered)) {
      if (record.topic().equals(topic)) {
        undelivered.remove(record);
        driver
            .createInputTopic(topic, BYTES.serializer(), BYTES.serializer())
            .pipeInput(record.key(), record.buffer(), record.timestampMs());
      }
    }
  }

  Status status(String name) {
    Map<String, byte[]> latest = new HashMap<>();
    cluster.records(TOPICS.status()).forEach(Log.keyed(latest::put));
    return latest.get(name) == null ? null : JsonRecords.decode(latest.get(name), Status.class);
  }

  /** The {@code row} of each of a query's results. */
  List<String> rows(String query) {
    return cluster.records(TOPICS.results()).stream()
        .map(record -> new String(record.buffer(), UTF_8))
        .filter(line -> line.startsWith("{\"query\":\"" + query + "\""))
        .map(line -> line.substring(line.indexOf("\"row\":") + 6, line.length() - 1))
        .toList();
  }

  List<DeadLetter> deadLetters() {
    return cluster.records(TOPICS.deadLetters()).stream()
        .map(record -> JsonRecords.decode(record.buffer(), DeadLetter.class))
        .toList();
  }

  /** Speaks for an ingest task that the driver does not have. */
  void report(IngestReport report) {
    driver
        .createInputTopic(TOPICS.reports(), BYTES.serializer(), BYTES.serializer())
        .pipeInput(report.key().getBytes(UTF_8), JsonRecords.encode(report));
  }

  @Override
  public void close() {
    driver.close();
  }

  private void collect(String topic) {
    if (!inputs.contains(topic) && driver.producedTopicNames().contains(topic)) {
      for (TestRecord<byte[], byte[]> record :
          driver
              .createOutputTopic(topic, BYTES.deserializer(), BYTES.deserializer())
              .readRecordsToList()) {
        cluster.append(topic, record.key(), record.value(), nowMs);
      }
    }
  }
}
