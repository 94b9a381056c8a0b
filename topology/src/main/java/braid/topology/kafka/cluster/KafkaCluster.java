package braid.topology.kafka.cluster;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.MemberToRemove;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownMemberIdException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** A real cluster, through one admin client and a consumer for each thread that reads. */
public final class KafkaCluster implements Cluster, AutoCloseable {
  private static final Duration FETCH_WAIT = Duration.ofMillis(10);
  private static final long LIMIT_REFRESH_NS = Duration.ofSeconds(1).toNanos();
  private static final long LIMIT_EXPIRY_NS = Duration.ofSeconds(3).toNanos();

  private record Limit(int bytes, long askedNs) {}

  private record Shape(String id, int partitions, int replicas) {
    static Shape of(TopicDescription topic) {
      return new Shape(
          topic.topicId().toString(),
          topic.partitions().size(),
          topic.partitions().get(0).replicas().size());
    }
  }

  private final Admin admin;
  private final Map<String, String> kafka;
  private final int maxRequestBytes;
  private final Map<Thread, ConsumerLog> logs = new ConcurrentHashMap<>();
  private final Map<String, Limit> limits = new ConcurrentHashMap<>();

  /**
   * Takes over the admin client.
   *
   * @param maxRequestBytes the most that the service's producers send at once
   */
  public KafkaCluster(Admin admin, Map<String, String> kafka, int maxRequestBytes) {
    this.admin = admin;
    this.kafka = kafka;
    this.maxRequestBytes = maxRequestBytes;
  }

  @Override
  public Slice read(String topic, int partition, long fromOffset) {
    return log().read(topic, partition, fromOffset);
  }

  /** The end of what can be read now from a topic of one partition. */
  public long committedEnd(String topic) {
    return log().committedEnd(topic);
  }

  @Override
  public CompletableFuture<Map<String, End>> ends(Set<String> topics, int partition) {
    return describe(topics).thenCompose(described -> listEnds(described, partition));
  }

  private CompletableFuture<Map<String, End>> listEnds(Map<String, Shape> topics, int partition) {
    Map<TopicPartition, OffsetSpec> existing = new HashMap<>();
    Map<String, CompletableFuture<End>> ends = new HashMap<>();
    topics.forEach(
        (topic, shape) -> {
          ends.put(topic, CompletableFuture.completedFuture(End.MISSING));
          if (partition < shape.partitions()) {
            existing.put(new TopicPartition(topic, partition), OffsetSpec.latest());
          }
        });
    ListOffsetsResult listed = admin.listOffsets(existing);
    for (TopicPartition each : existing.keySet()) {
      String id = requireNonNull(topics.get(each.topic())).id();
      KafkaFuture<End> end = listed.partitionResult(each).thenApply(it -> new End(id, it.offset()));
      ends.put(each.topic(), orIfMissing(end, End.MISSING));
    }
    return all(ends);
  }

  @Override
  public long startOffset(String topic, int partition) {
    return offset(topic, partition, OffsetSpec.earliest());
  }

  @Override
  public long offsetAt(String topic, int partition, long timestampMs) {
    long offset = offset(topic, partition, OffsetSpec.forTimestamp(timestampMs));
    return offset < 0 ? Long.MAX_VALUE : offset;
  }

  private long offset(String topic, int partition, OffsetSpec spec) {
    TopicPartition wanted = new TopicPartition(topic, partition);
    ListOffsetsResult listed = admin.listOffsets(Map.of(wanted, spec));
    return orIfMissing(listed.partitionResult(wanted).thenApply(it -> it.offset()), 0L).join();
  }

  @Override
  public Set<String> topicNames() {
    return future(admin.listTopics().names()).join();
  }

  @Override
  public CompletableFuture<Map<String, Integer>> partitionCounts(Set<String> topics) {
    return describe(topics)
        .thenApply(
            described -> {
              Map<String, Integer> counts = new HashMap<>();
              described.forEach((topic, shape) -> counts.put(topic, shape.partitions()));
              return counts;
            });
  }

  @Override
  public int open(String topic, int partitionsIfNew, Map<String, String> settings) {
    int existing = partitions(topic);
    if (existing > 0) {
      return existing;
    }
    Optional<Short> replicas =
        Optional.ofNullable(kafka.get("replication.factor"))
            .map(Short::valueOf)
            .filter(count -> count > 0);
    NewTopic wanted = new NewTopic(topic, Optional.of(partitionsIfNew), replicas).configs(settings);
    try {
      future(admin.createTopics(List.of(wanted)).all()).join();
      awaitVisible(topic);
      return partitionsIfNew;
    } catch (CompletionException e) {
      if (e.getCause() instanceof TopicExistsException) {
        awaitVisible(topic);
        return partitions(topic);
      }
      throw e;
    }
  }

  @Override
  public List<String> missingAcls(String topic, boolean toWrite) {
    return Acls.missing(admin, Map.of(topic, toWrite ? Acls.TO_WRITE : Acls.TO_READ));
  }

  /** Answers from memory for a topic in steady use, and asks again in the background. */
  @Override
  public int maxRecordBytes(String topic) {
    long nowNs = System.nanoTime();
    Limit known = limits.get(topic);
    if (known == null || nowNs - known.askedNs() > LIMIT_EXPIRY_NS) {
      return askLimit(topic, nowNs).join();
    }
    if (nowNs - known.askedNs() > LIMIT_REFRESH_NS) {
      limits.put(topic, new Limit(known.bytes(), nowNs));
      var unused = askLimit(topic, nowNs);
    }
    return known.bytes();
  }

  /** False only for a topic that is known to lie on one broker. */
  public boolean isReplicated(String topic) {
    return requireNonNull(describe(Set.of(topic)).join().get(topic)).replicas() != 1;
  }

  /** Starts a consumer group that has never run at the present end of the topics that it reads. */
  public void skipBacklog(String group, Pattern topics) {
    if (!future(admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata())
        .join()
        .isEmpty()) {
      return;
    }
    List<String> matching = topicNames().stream().filter(topics.asMatchPredicate()).toList();
    Map<TopicPartition, OffsetSpec> partitions = new HashMap<>();
    partitionCounts(Set.copyOf(matching))
        .join()
        .forEach(
            (topic, count) -> {
              for (int partition = 0; partition < count; partition++) {
                partitions.put(new TopicPartition(topic, partition), OffsetSpec.latest());
              }
            });
    if (partitions.isEmpty()) {
      return;
    }
    Map<TopicPartition, OffsetAndMetadata> ends = new HashMap<>();
    future(admin.listOffsets(partitions).all())
        .join()
        .forEach((partition, end) -> ends.put(partition, new OffsetAndMetadata(end.offset())));
    try {
      future(admin.alterConsumerGroupOffsets(group, ends).all()).join();
    } catch (CompletionException e) {
      boolean anotherInstanceWasFirst = e.getCause() instanceof UnknownMemberIdException;
      if (!anotherInstanceWasFirst) {
        throw e;
      }
    }
  }

  /** Asks that a static member be removed from a group. Failing that, its session runs out. */
  public void removeMember(String group, String instanceId) {
    admin.removeMembersFromConsumerGroup(
        group, new RemoveMembersFromConsumerGroupOptions(List.of(new MemberToRemove(instanceId))));
  }

  /** To be called once no other thread reads. */
  @Override
  public void close() {
    logs.values().forEach(ConsumerLog::close);
    admin.close(Duration.ZERO);
  }

  private ConsumerLog log() {
    ConsumerLog log = logs.get(Thread.currentThread());
    if (log == null) {
      logs.keySet().stream().filter(thread -> !thread.isAlive()).forEach(this::closeLogOf);
      log = new ConsumerLog(kafka, FETCH_WAIT);
      logs.put(Thread.currentThread(), log);
    }
    return log;
  }

  private void closeLogOf(Thread ended) {
    ConsumerLog log = logs.remove(ended);
    if (log != null) {
      log.close();
    }
  }

  private CompletableFuture<Map<String, Shape>> describe(Set<String> topics) {
    Map<String, CompletableFuture<Shape>> shapes = new HashMap<>();
    admin
        .describeTopics(topics)
        .topicNameValues()
        .forEach(
            (topic, answer) ->
                shapes.put(topic, orIfMissing(answer.thenApply(Shape::of), new Shape("", 0, 0))));
    return all(shapes);
  }

  /** The controller answers before the brokers have heard. */
  private void awaitVisible(String topic) {
    long deadlineNs = System.nanoTime() + PATIENCE.toNanos();
    while (askLimit(topic, System.nanoTime()).join() == 0 && System.nanoTime() - deadlineNs < 0) {
      LockSupport.parkNanos(FETCH_WAIT.toNanos());
    }
  }

  private CompletableFuture<Integer> askLimit(String topic, long nowNs) {
    ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    KafkaFuture<Config> settings =
        requireNonNull(admin.describeConfigs(List.of(resource)).values().get(resource));
    return orIfMissing(settings.thenApply(KafkaCluster::maxMessageBytes), 0)
        .thenApply(
            topicBytes -> {
              int bytes = Math.min(topicBytes, maxRequestBytes);
              limits.put(topic, new Limit(bytes, nowNs));
              return bytes;
            });
  }

  private static int maxMessageBytes(Config settings) {
    return Integer.parseInt(settings.get(TopicConfig.MAX_MESSAGE_BYTES_CONFIG).value());
  }

  private static <T> CompletableFuture<T> orIfMissing(KafkaFuture<T> answer, T otherwise) {
    return future(answer)
        .exceptionally(
            failure -> {
              Throwable cause =
                  failure instanceof CompletionException ? failure.getCause() : failure;
              if (cause instanceof UnknownTopicOrPartitionException) {
                return otherwise;
              }
              throw new CompletionException(cause);
            });
  }

  private static <T> CompletableFuture<Map<String, T>> all(
      Map<String, CompletableFuture<T>> answers) {
    return CompletableFuture.allOf(answers.values().toArray(CompletableFuture<?>[]::new))
        .thenApply(
            done -> {
              Map<String, T> values = new HashMap<>();
              answers.forEach((topic, answer) -> values.put(topic, answer.join()));
              return values;
            });
  }

  private static <T> CompletableFuture<T> future(KafkaFuture<T> answer) {
    return answer.toCompletionStage().toCompletableFuture();
  }
}
