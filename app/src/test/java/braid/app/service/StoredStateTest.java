package braid.app.service;

import static braid.app.service.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import braid.topology.kafka.Service;
import braid.topology.kafka.client.ServiceException;
import braid.topology.kafka.client.Status;
import braid.topology.kafka.cluster.ConsumerLog;
import braid.topology.kafka.cluster.Log;
import braid.topology.kafka.report.ShardReport;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A service's topics, as an earlier build left them, are restored into an empty cluster. If a
 * format has changed on purpose, write them again with {@code -Dtest=StoredStateTest
 * -Dfixture=write}.
 */
@Timeout(300)
class StoredStateTest {
  private static final Path FIXTURE = Path.of("src/test/resources/braid/app/service/stored-v1.txt");
  private static final String NAME = "stored";
  private static final String PLAN = ".plan";
  private static final String REPORTS = ".reports";
  private static final String STATUS = ".status";
  private static final String CHANGELOG = "-tuple-store-changelog";
  private static final String EXCHANGE = "-tuple-exchange-repartition";

  /** One record. In the file its key and value are in Base64, and a dash is null. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Stored(String suffix, int partition, byte[] key, byte[] value) {
    static Stored parse(String line) {
      String[] fields = line.split(" ", -1);
      return new Stored(
          fields[0], Integer.parseInt(fields[1]), decode(fields[2]), decode(fields[3]));
    }

    String line() {
      return String.join(" ", suffix, Integer.toString(partition), encode(key), encode(value));
    }

    private static byte[] decode(String text) {
      return text.equals("-") ? null : Base64.getDecoder().decode(text);
    }

    private static String encode(byte[] bytes) {
      return bytes == null ? "-" : Base64.getEncoder().encodeToString(bytes);
    }
  }

  @TempDir Path folder;

  @Test
  @EnabledIfSystemProperty(
      named = "fixture",
      matches = "write",
      disabledReason = "it rewrites the fixture")
  void write() throws IOException {
    try (Deployment braid = new Deployment(folder, NAME);
        ConsumerLog log = new ConsumerLog(braid.kafka, Duration.ofMillis(20))) {
      Service service = braid.start();
      braid.apply(
          """
          CREATE STREAM logs (ts TIMESTAMP, host VARCHAR) WITH (topic = '~logs', partitions = 1, time = 'ts', lateness = '1 second', idle = 'never');
          CREATE VIEW totals AS SELECT host, count(*) AS c FROM logs GROUP BY host;
          CREATE QUERY thrice AS SELECT ISTREAM(host) FROM totals WHERE c >= 3;
          CREATE QUERY expired AS SELECT DSTREAM(host) FROM logs [RANGE 1 MINUTE];
          CREATE QUERY resting AS SELECT host FROM logs;
          PAUSE QUERY resting;
          """);
      braid.send(
          "~logs",
          0,
          event(1, "a"),
          event(2, "a"),
          event(3, "b"),
          event(4, "b"),
          event(5, "b"),
          event(9, "c"));
      braid.awaitRows("thrice", row("b"));
      service.close();

      List<String> lines = new ArrayList<>();
      for (String suffix : List.of(PLAN, REPORTS, STATUS)) {
        lines.addAll(compacted(braid, log, suffix, 0, 0));
      }
      for (ShardReport shard : braid.client().shards()) {
        lines.addAll(compacted(braid, log, CHANGELOG, shard.shard(), 0));
        lines.addAll(compacted(braid, log, EXCHANGE, shard.shard(), shard.mark().nextOffset()));
      }
      Files.createDirectories(FIXTURE.getParent());
      Files.write(FIXTURE, lines);
    }
  }

  @Test
  @DisabledIfSystemProperty(named = "fixture", matches = "write")
  void queriesWindowsAndGroupsAreBack() throws Exception {
    try (Deployment braid = new Deployment(folder, NAME)) {
      load(braid, stored -> stored);
      braid.start();
      braid.send("~logs", 0, event(10, "a"), event(11, "b"), event(100, "z"));

      braid.awaitRows("thrice", row("a"));
      braid.awaitRows(
          "expired", row("a"), row("a"), row("a"), row("b"), row("b"), row("b"), row("b"),
          row("c"));
      assertThat(braid.status("resting").state()).isEqualTo(Status.State.PAUSED);
      assertThat(braid.rows("resting")).isEmpty();
      eventually(
          () ->
              assertThat(braid.status("logs").input())
                  .isNotNull()
                  .returns(9L, Status.Input::events));
    }
  }

  @ParameterizedTest
  @CsvSource({PLAN + ", has format 2", REPORTS + ", has format 2", CHANGELOG + ", version 3"})
  @DisabledIfSystemProperty(named = "fixture", matches = "write")
  void aFormatFromTheFutureIsRefused(String suffix, String words) throws Exception {
    try (Deployment braid = new Deployment(folder)) {
      load(braid, stored -> stored.suffix().equals(suffix) ? inNextFormat(stored) : stored);
      assertThatThrownBy(() -> braid.start().awaitStop())
          .isInstanceOf(ServiceException.class)
          .hasMessageContainingAll("format", words);
    }
  }

  private static Stored inNextFormat(Stored stored) {
    switch (stored.suffix()) {
      case PLAN -> stored.value()[0] += (byte) 2; // An Avro int, which is doubled.
      case CHANGELOG -> stored.key()[0] = 3;
      default -> stored.value()[stored.value().length - "1}".length()]++;
    }
    return stored;
  }

  private static void load(Deployment braid, UnaryOperator<Stored> edit) throws Exception {
    String name = braid.topics.service();
    List<NewTopic> topics =
        new ArrayList<>(List.of(new NewTopic(braid.topic("~logs"), 1, (short) 1)));
    for (String suffix : List.of(PLAN, REPORTS, STATUS, CHANGELOG, EXCHANGE)) {
      topics.add(
          new NewTopic(name + suffix, suffix.startsWith(".") ? 1 : Deployment.SHARDS, (short) 1));
    }
    braid.admin.createTopics(topics).all().get();
    for (String line : Files.readAllLines(FIXTURE)) {
      Stored stored = edit.apply(Stored.parse(line));
      braid.send(
          new ProducerRecord<>(
              name + stored.suffix(), stored.partition(), stored.key(), stored.value()));
    }
    braid.flush();
  }

  /** The last value of each key, and every record that has no key. */
  private static Collection<String> compacted(
      Deployment braid, Log log, String suffix, int partition, long from) {
    TopicPartition wanted = new TopicPartition(NAME + suffix, partition);
    long end =
        braid
            .admin
            .listOffsets(Map.of(wanted, OffsetSpec.latest()))
            .partitionResult(wanted)
            .toCompletionStage()
            .toCompletableFuture()
            .join()
            .offset();
    Map<Object, String> lines = new LinkedHashMap<>();
    log.readTo(
        wanted.topic(),
        partition,
        from,
        end,
        record -> {
          Object key = record.key() == null ? record.offset() : ByteBuffer.wrap(record.key());
          lines.remove(key);
          if (record.buffer() != null) {
            lines.put(key, new Stored(suffix, partition, record.key(), record.buffer()).line());
          }
        });
    return lines.values();
  }

  private static String event(int seconds, String host) {
    return "{\"ts\":%s,\"host\":\"%s\"}".formatted(1_767_225_600 + seconds, host);
  }

  private static String row(String host) {
    return "{\"host\":\"" + host + "\"}";
  }
}
