package braid.store.kafka;

import braid.store.Tiers;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.streams.state.StoreBuilder;

/** Builds stores that are always logged and never cached. */
final class BraidStoreBuilder implements StoreBuilder<BraidStore> {
  // Kafka compacts only the log segments that it has rolled, so they must roll soon, and by the
  // broker's clock: Streams stamps a changelog record with the time of whatever caused it.
  // A broker that is away for longer than markers are kept can take aborted records for committed.
  private static final Map<String, String> DEFAULT_LOG_CONFIG =
      Map.of(
          TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG, "LogAppendTime",
          TopicConfig.SEGMENT_BYTES_CONFIG, Integer.toString(32 << 20),
          TopicConfig.SEGMENT_MS_CONFIG, Long.toString(Duration.ofMinutes(2).toMillis()),
          TopicConfig.DELETE_RETENTION_MS_CONFIG, Long.toString(Duration.ofHours(4).toMillis()),
          TopicConfig.MAX_COMPACTION_LAG_MS_CONFIG, Long.toString(Duration.ofHours(6).toMillis()));

  private final String name;
  private final Supplier<Tiers> tiers;
  private final Rebuilds rebuilds;
  private final Map<String, String> logConfig = new HashMap<>(DEFAULT_LOG_CONFIG);

  BraidStoreBuilder(String name, Supplier<Tiers> tiers, Rebuilds rebuilds) {
    this.rebuilds = rebuilds;
    this.name = name;
    this.tiers = tiers;
  }

  @Override
  public BraidStore build() {
    return new BraidStore(name, tiers, rebuilds);
  }

  @Override
  public StoreBuilder<BraidStore> withCachingEnabled() {
    throw new UnsupportedOperationException("a BraidStore cannot be cached");
  }

  @Override
  public StoreBuilder<BraidStore> withCachingDisabled() {
    return this;
  }

  @Override
  public StoreBuilder<BraidStore> withLoggingEnabled(Map<String, String> config) {
    logConfig.putAll(config);
    return this;
  }

  @Override
  public StoreBuilder<BraidStore> withLoggingDisabled() {
    throw new UnsupportedOperationException("a BraidStore needs its changelog");
  }

  @Override
  public Map<String, String> logConfig() {
    return logConfig;
  }

  @Override
  public boolean loggingEnabled() {
    return true;
  }

  @Override
  public String name() {
    return name;
  }
}
