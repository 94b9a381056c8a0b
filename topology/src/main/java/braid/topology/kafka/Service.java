package braid.topology.kafka;

import static java.util.Objects.requireNonNull;

import braid.compiler.stored.UnreadablePlanException;
import braid.store.Tiers;
import braid.store.kafka.Rebuilds;
import braid.topology.kafka.client.Brokers;
import braid.topology.kafka.client.ServiceException;
import braid.topology.kafka.client.TopicNames;
import braid.topology.kafka.cluster.ConsumerLog;
import braid.topology.kafka.cluster.KafkaCluster;
import braid.topology.kafka.serde.ConfiguredSerdes;
import braid.topology.kafka.shard.ShardRole;
import braid.topology.kafka.task.Instance;
import braid.topology.kafka.task.PlanFollower;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One instance of the service. Whatever keeps it from starting or going on is a {@link
 * ServiceException}. Thread-safe.
 */
public final class Service implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Service.class);
  private static final Duration CLOSING_TIME = Duration.ofSeconds(20);
  private static final Duration PLAN_FETCH_WAIT = Duration.ofMillis(500);

  /** Well under the time for which a shard believes that a partition is idle. */
  private static final Duration LONGEST_REST = Duration.ofMillis(500);

  private static final int READER_THREADS = 2;

  private final ServiceConfig config;
  private final ExecutorService readers = threads(READER_THREADS, "braid-reader");
  private final ExecutorService planner = threads(1, "braid-planner");
  private final ExecutorService follower = threads(1, "braid-plan-follower");
  private final CompletableFuture<Boolean> ready = new CompletableFuture<>();
  private final CompletableFuture<Boolean> stopped = new CompletableFuture<>();
  private final AtomicInteger rebalances = new AtomicInteger();
  private volatile @Nullable KafkaCluster cluster;
  private volatile @Nullable ConfiguredSerdes serdes;
  private volatile @Nullable KafkaStreams streams;

  public Service(ServiceConfig config) {
    this.config = config;
  }

  /** Creates the service's topics, reads the plan, and returns while the tasks are starting. */
  public synchronized void start() {
    try {
      Properties settings = StreamsSettings.of(config);
      int threads = new StreamsConfig(settings).getInt(StreamsConfig.NUM_STREAM_THREADS_CONFIG);
      Instance instance = connect();
      Tiers tiers = new Tiers(config.memoryBytes(), config.dataDir().resolve("spill"));
      Rebuilds rebuilds = ShardRole.rebuilds(instance);
      boolean replicated = requireNonNull(cluster).isReplicated(instance.topics().plan());
      Map<String, String> changelog = StreamsSettings.ofChangelog(config, replicated);
      KafkaStreams created =
          new KafkaStreams(
              ServiceTopology.build(instance, tiers, rebuilds, changelog, LONGEST_REST),
              settings,
              new OffsetClients(instance));
      streams = created;
      created.setGlobalStateRestoreListener(rebuilds);
      created.setStateListener((now, before) -> enter(now));
      created.setUncaughtExceptionHandler(
          new ThreadFailures(threads, this::fail, () -> leaveGroup(settings)));
      follower.execute(() -> follow(instance.plans()));
      created.start();
    } catch (KafkaException
        | CompletionException
        | UnreadablePlanException
        | IllegalArgumentException e) {
      throw new ServiceException("cannot start the service '" + config.name() + "'", e);
    }
  }

  /** Whether it has joined its group and is at work, so that commands are taken. */
  public boolean isReady() {
    return ready.isDone() && !stopped.isDone();
  }

  /** Returns once it is ready, or has been closed. */
  public void awaitReady() {
    await(CompletableFuture.anyOf(ready, stopped));
  }

  /** Returns once it has been closed. */
  public void awaitStop() {
    await(stopped);
  }

  /** How often its tasks have been assigned, the first time included. */
  public int rebalances() {
    return rebalances.get();
  }

  /** Kafka Streams' metrics, and those of its clients. Empty before the start. */
  public Map<MetricName, ? extends Metric> kafkaMetrics() {
    KafkaStreams running = streams;
    return running == null ? Map.of() : running.metrics();
  }

  /** Commits, and leaves the group, so that other instances take over at once. */
  @Override
  public synchronized void close() {
    stopped.complete(true);
    KafkaStreams running = streams;
    if (running != null) {
      running.close(
          CloseOptions.timeout(CLOSING_TIME)
              .withGroupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP));
    }
    List<ExecutorService> pools = List.of(follower, readers, planner);
    pools.forEach(ExecutorService::shutdownNow);
    try {
      for (ExecutorService pool : pools) {
        pool.awaitTermination(CLOSING_TIME.toMillis(), TimeUnit.MILLISECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    ConfiguredSerdes configured = serdes;
    if (configured != null) {
      configured.close();
    }
    KafkaCluster connected = cluster;
    if (connected != null) {
      connected.close();
    }
  }

  private Instance connect() {
    ConfiguredSerdes configured = new ConfiguredSerdes(config.kafka(), ConfiguredSerdes.BRIEFLY);
    serdes = configured;
    TopicNames topics = new TopicNames(config.name());
    KafkaCluster connected =
        new KafkaCluster(
            Brokers.connect(config.kafka()),
            config.kafka(),
            StreamsSettings.maxRequestBytes(config));
    cluster = connected;
    OwnTopics.open(connected, topics);
    int existingWidth = connected.partitions(topics.exchange());
    int width = existingWidth > 0 ? existingWidth : config.shards();
    Instance instance =
        new Instance(
            topics,
            config.topics(),
            connected,
            width,
            configured,
            config.alertmanagers(),
            readers,
            planner);
    // Not the high watermark: a transaction that this instance left open ends only once it starts.
    if (instance.plans().readTo(connected.committedEnd(topics.plan())).version() == 0) {
      connected.skipBacklog(config.name(), instance.usable());
    }
    return instance;
  }

  private void follow(PlanFollower plans) {
    try (ConsumerLog log = new ConsumerLog(config.kafka(), PLAN_FETCH_WAIT)) {
      while (!stopped.isDone()) {
        try {
          plans.follow(log);
        } catch (RetriableException e) {
          LOG.warn("Cannot read the plan, and will try again: {}", e.getMessage());
        }
      }
    } catch (RuntimeException | Error e) {
      fail(e);
    }
  }

  /** A dying thread's successor has another name, and would wait for the old one's session. */
  private void leaveGroup(Properties settings) {
    String thread = Thread.currentThread().getName();
    String member =
        settings.get(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG)
            + thread.substring(Math.max(0, thread.lastIndexOf('-')));
    requireNonNull(cluster).removeMember(config.name(), member);
  }

  private void enter(KafkaStreams.State state) {
    switch (state) {
      case RUNNING -> ready.complete(true);
      case REBALANCING -> rebalances.incrementAndGet();
      case ERROR -> fail(new IllegalStateException("Kafka Streams has failed"));
      default -> {}
    }
  }

  private void fail(Throwable cause) {
    stopped.completeExceptionally(cause);
  }

  private void await(CompletableFuture<?> event) {
    try {
      event.get();
    } catch (ExecutionException e) {
      throw new ServiceException("the service '" + config.name() + "' has stopped", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ServiceException("interrupted while waiting for the service", e);
    }
  }

  private static ExecutorService threads(int count, String name) {
    return Executors.newFixedThreadPool(
        count,
        work -> {
          Thread thread = new Thread(work, name);
          thread.setDaemon(true);
          return thread;
        });
  }
}
