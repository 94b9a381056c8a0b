package braid.app.observe;

import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;

import braid.compiler.plan.Plan;
import braid.compiler.stored.PlanRecords;
import braid.topology.kafka.ServiceConfig;
import braid.topology.kafka.client.Brokers;
import braid.topology.kafka.client.ServiceException;
import braid.topology.kafka.client.Status;
import braid.topology.kafka.client.TopicNames;
import braid.topology.kafka.cluster.ConsumerLog;
import braid.topology.kafka.cluster.JsonRecords;
import braid.topology.kafka.cluster.Log;
import braid.topology.kafka.report.ShardReport;
import braid.topology.kafka.report.Tally;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiConsumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Follows a service's topics when it is asked, and costs nothing otherwise. Thread-safe. */
public final class Observer implements AutoCloseable {
  private static final long FRESH_NS = SECONDS.toNanos(2);

  /** Well under the time for which the topics keep a tombstone. */
  private static final long KEPT_NS = MINUTES.toNanos(10);

  private static final long QUEUE_PATIENCE_S = 30;

  private final ServiceConfig config;
  private final TopicNames topics;
  private final ReentrantLock lock = new ReentrantLock();
  private @Nullable Following following;
  private @Nullable Snapshot latest;
  private long takenNs;

  public Observer(ServiceConfig config) {
    this.config = config;
    topics = new TopicNames(config.name());
  }

  /** At most a few seconds old. Throws {@link ServiceException}. */
  public Snapshot snapshot() {
    try {
      if (!lock.tryLock(QUEUE_PATIENCE_S, SECONDS)) {
        throw new ServiceException("Kafka does not answer");
      }
      try {
        if (latest == null || System.nanoTime() - takenNs > FRESH_NS) {
          latest = take();
          takenNs = System.nanoTime();
        }
        return latest;
      } finally {
        lock.unlock();
      }
    } catch (ExecutionException | KafkaException e) {
      throw new ServiceException("cannot read the service's topics", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ServiceException("interrupted while waiting for Kafka", e);
    }
  }

  /** Does not wait for a reader that Kafka holds up, since the process is ending. */
  @Override
  public void close() {
    if (lock.tryLock()) {
      try {
        stopFollowing();
      } finally {
        lock.unlock();
      }
    }
  }

  private Snapshot take() throws ExecutionException, InterruptedException {
    if (latest != null && System.nanoTime() - takenNs > KEPT_NS) {
      stopFollowing();
    }
    if (following == null) {
      following = new Following();
    }
    return following.catchUp();
  }

  private void stopFollowing() {
    if (following != null) {
      following.log.close();
      following.admin.close(Duration.ZERO);
      following = null;
    }
  }

  private final class Following {
    final Admin admin = Brokers.connect(config.kafka());
    final ConsumerLog log = new ConsumerLog(config.kafka(), Duration.ofMillis(10));
    final Map<String, Long> positions = new HashMap<>();
    final PlanRecords.Reader plans = new PlanRecords.Reader(1);
    final Map<String, Status> statuses = new TreeMap<>();
    final Map<String, byte[]> reports = new HashMap<>();

    Snapshot catchUp() throws ExecutionException, InterruptedException {
      read(
          topics.status(),
          (name, value) ->
              statuses.compute(
                  name,
                  (same, old) -> value == null ? null : JsonRecords.decode(value, Status.class)));
      read(topics.plan(), plans::add);
      read(topics.reports(), (key, value) -> reports.compute(key, (same, old) -> value));
      Plan plan = plans.plan();
      return new Snapshot(
          plan,
          statuses.values().stream()
              .filter(each -> !each.answersCommand() && each.state() != Status.State.DROPPED)
              .filter(each -> plan.definitions().containsKey(each.key()))
              .toList(),
          lag(),
          tally(),
          store());
    }

    void read(String topic, BiConsumer<String, byte @Nullable []> into) {
      long from = positions.getOrDefault(topic, 0L);
      positions.put(topic, log.readTo(topic, 0, from, log.committedEnd(topic), Log.keyed(into)));
    }

    Map<String, Long> lag() throws ExecutionException, InterruptedException {
      Map<TopicPartition, OffsetAndMetadata> committed =
          admin.listConsumerGroupOffsets(config.name()).partitionsToOffsetAndMetadata().get();
      var existing = admin.listTopics().names().get();
      Map<TopicPartition, OffsetSpec> wanted = new HashMap<>();
      committed.keySet().stream()
          .filter(each -> existing.contains(each.topic()))
          .forEach(each -> wanted.put(each, OffsetSpec.latest()));
      Map<String, Long> lag = new TreeMap<>();
      admin
          .listOffsets(wanted, new ListOffsetsOptions(IsolationLevel.READ_COMMITTED))
          .all()
          .get()
          .forEach(
              (partition, end) -> {
                OffsetAndMetadata next = committed.get(partition);
                lag.merge(
                    partition.topic(),
                    next == null ? 0 : Math.max(0, end.offset() - next.offset()),
                    Long::sum);
              });
      return lag;
    }

    Tally tally() {
      return reports.entrySet().stream()
          .filter(report -> report.getKey().startsWith(Tally.KEY_PREFIX))
          .map(report -> JsonRecords.decode(report.getValue(), Tally.class))
          .reduce(Tally.NONE, Tally::plus);
    }

    ShardReport.Store store() {
      return reports.entrySet().stream()
          .filter(report -> report.getKey().startsWith(ShardReport.KEY_PREFIX))
          .map(report -> JsonRecords.decode(report.getValue(), ShardReport.class).store())
          .reduce(
              new ShardReport.Store(0, 0, 0, 0),
              (a, b) ->
                  new ShardReport.Store(
                      a.tuples() + b.tuples(),
                      a.liveBytes() + b.liveBytes(),
                      a.allocatedBytes() + b.allocatedBytes(),
                      a.spilledBytes() + b.spilledBytes()));
    }
  }
}
