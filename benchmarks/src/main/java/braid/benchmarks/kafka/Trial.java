package braid.benchmarks.kafka;

import braid.benchmarks.harness.Bench;
import braid.benchmarks.harness.Braid;
import braid.benchmarks.workload.Digest;
import braid.benchmarks.workload.Events;
import braid.benchmarks.workload.Workload;
import java.io.IOException;
import java.time.Duration;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.DoubleStream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * Feeds one contestant stretch after stretch of a workload, and times it from outside, so that
 * Braid and its peers are timed by the same code.
 */
public final class Trial implements AutoCloseable {
  private static final long TICK_NS = 20_000_000;
  private static final long CLOCK_POLL_MS = 250;

  /**
   * A backlog, and the time from its appearing until all its offsets and results were committed.
   */
  public record Drained(long events, long results, double seconds) {
    public long rate() {
      return Math.round(events / seconds);
    }
  }

  /**
   * Delays in milliseconds, from when the event that settled a result was due to be sent until the
   * result was read.
   *
   * @param rate the events a second that were really sent
   */
  public record Paced(long rate, int results, double medianMs, double p99Ms, double longestMs) {}

  private final Broker broker;
  private final Contestant contestant;
  private final Feed feed;
  private final Arrivals arrivals;
  private final KafkaProducer<byte[], byte[]> loader;
  private final KafkaProducer<byte[], byte[]> pacer;
  private long settledMs = Long.MIN_VALUE;
  private long sent;

  /** The lateness is how long, in event time, the contestant holds results back. */
  public Trial(
      Bench bench, Broker broker, Contestant contestant, Workload workload, Duration lateness)
      throws IOException {
    this.broker = broker;
    this.contestant = contestant;
    feed = new Feed(contestant.name(), workload, lateness.toMillis());
    arrivals =
        new Arrivals(
            broker,
            Contestant.resultTopic(contestant.name()),
            bench.scratch().file("results.jsonl"));
    loader =
        producer(
            Map.of(
                "transactional.id",
                "load-" + contestant.name(),
                "transaction.timeout.ms",
                600_000,
                "linger.ms",
                50));
    loader.initTransactions();
    pacer = producer(Map.of("linger.ms", 5));
  }

  /** How many events have been sent. */
  public long sent() {
    return sent;
  }

  /**
   * Loads events in one transaction, which readers cannot see into. The clock starts as it commits,
   * so producing them is not timed, and takes no CPU from the contestant.
   */
  public Drained drain(long count) throws Exception {
    loader.beginTransaction();
    long events = feed.send(loader, count);
    loader.flush();
    Map<TopicPartition, Long> ends = broker.ends(feed.partitions());
    long startNs = System.nanoTime();
    loader.commitTransaction();
    LongSummaryStatistics endsNs = new LongSummaryStatistics();
    endsNs.accept(awaitOffsets(ends));
    settle(events, (timeMs, arrivedNs) -> endsNs.accept(arrivedNs));
    return new Drained(events, endsNs.getCount() - 1, (endsNs.getMax() - startNs) / 1e9);
  }

  /** Sends events at a steady rate, whether or not the contestant keeps up. */
  public Paced pace(long count, double eventsPerSecond) throws Exception {
    feed.partitions().forEach(partition -> pacer.partitionsFor(partition.topic()));
    NavigableMap<Long, Long> dueNsBySettledMs = new TreeMap<>();
    long startNs = System.nanoTime();
    long events = 0;
    for (long tick = 0; events < count && !feed.isExhausted(); tick++) {
      long dueNs = startNs + tick * TICK_NS;
      TimeUnit.NANOSECONDS.sleep(dueNs - System.nanoTime());
      events +=
          feed.send(
              pacer,
              Math.min(count, (long) Math.ceil((tick + 1) * TICK_NS / 1e9 * eventsPerSecond))
                  - events);
      dueNsBySettledMs.putIfAbsent(feed.settledMs(), dueNs);
    }
    pacer.flush();
    long rate = Math.round(events * 1e9 / (System.nanoTime() - startNs));
    awaitOffsets(broker.ends(feed.partitions()));
    DoubleStream.Builder delaysMs = DoubleStream.builder();
    settle(
        events,
        (timeMs, arrivedNs) ->
            delaysMs.add(
                (arrivedNs
                        - Objects.requireNonNull(dueNsBySettledMs.ceilingEntry(timeMs)).getValue())
                    / 1e6));
    double[] sorted = delaysMs.build().sorted().toArray();
    if (sorted.length == 0) {
      throw new IOException(events + " events gave no result to time");
    }
    return new Paced(
        rate,
        sorted.length,
        sorted[sorted.length / 2],
        sorted[(int) (sorted.length * 0.99)],
        sorted[sorted.length - 1]);
  }

  /** The time up to which all results have come. */
  public long settledMs() {
    return settledMs;
  }

  public Digest results() throws IOException {
    return arrivals.digest(settledMs);
  }

  /** Returns a cell that says whether the results so far are those of a run over files. */
  public String compare(Bench bench, String subject, Braid.Run file, Events fileEvents)
      throws IOException {
    long untilMs = Math.min(settledMs, fileEvents.lastMs());
    return bench
        .report()
        .compare(
            subject + ", through Kafka against the file",
            arrivals.digest(untilMs),
            file.results(untilMs));
  }

  @Override
  public void close() throws IOException {
    loader.close(Duration.ZERO);
    pacer.close(Duration.ZERO);
    arrivals.close();
    feed.close();
  }

  /** Returns the time at which they were first seen committed. */
  private long awaitOffsets(Map<TopicPartition, Long> ends) throws Exception {
    contestant
        .process()
        .awaitUntil(
            "read all events",
            () -> {
              Map<TopicPartition, OffsetAndMetadata> committed =
                  broker
                      .admin()
                      .listConsumerGroupOffsets(contestant.name())
                      .partitionsToOffsetAndMetadata()
                      .get();
              return ends.entrySet().stream()
                  .allMatch(
                      end -> {
                        OffsetAndMetadata offset = committed.get(end.getKey());
                        return offset != null && offset.offset() >= end.getValue();
                      });
            });
    return System.nanoTime();
  }

  /** Waits for the results of the latest stretch, and visits them. */
  private void settle(long events, Arrivals.Visitor results) throws Exception {
    long untilMs = feed.settledMs();
    contestant
        .process()
        .awaitUntil(
            "evaluate all events",
            () -> {
              Thread.sleep(CLOCK_POLL_MS); // Asking is costly, and the answer's time is not used.
              return contestant.hasEvaluated(untilMs);
            });
    arrivals.catchUp(contestant.process());
    arrivals.forEach(settledMs, untilMs, results);
    settledMs = untilMs;
    sent += events;
  }

  private KafkaProducer<byte[], byte[]> producer(Map<String, Object> own) {
    Map<String, Object> settings = broker.settings(own);
    settings.put("batch.size", 256 << 10);
    return new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
  }
}
