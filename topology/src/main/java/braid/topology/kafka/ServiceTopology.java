package braid.topology.kafka;

import braid.store.Tiers;
import braid.store.kafka.BraidStore;
import braid.store.kafka.Rebuilds;
import braid.topology.kafka.catalog.CatalogRole;
import braid.topology.kafka.client.TopicNames;
import braid.topology.kafka.ingest.IngestRole;
import braid.topology.kafka.shard.ShardRole;
import braid.topology.kafka.task.Instance;
import braid.topology.kafka.task.RoleWiring;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Repartitioned;
import org.apache.kafka.streams.processor.TimestampExtractor;

/**
 * The one topology, which no query changes.
 *
 * <pre>
 * control, reports ──► catalog ──► plan, status
 * users' topics ─────► ingest ───► exchange, results, dead letters, reports
 * exchange ──────────► shard ────► exchange, results, dead letters, reports
 * </pre>
 */
final class ServiceTopology {
  private static final Serde<byte[]> BYTES = Serdes.ByteArray();
  private static final String CATALOG = "catalog";

  private ServiceTopology() {}

  static Topology build(
      Instance instance,
      Tiers tiers,
      Rebuilds rebuilds,
      Map<String, String> changelogSettings,
      Duration longestRest) {
    TopicNames topics = instance.topics();
    StreamsBuilder builder = new StreamsBuilder();
    builder.addStateStore(
        BraidStore.builder(TopicNames.STORE, () -> tiers, rebuilds)
            .withLoggingEnabled(changelogSettings));
    builder.addStateStore(IdentityStore.builder());
    RoleWiring wiring = new RoleWiring(instance, longestRest);

    KStream<byte[], byte[]> commands =
        builder.stream(List.of(topics.control(), topics.reports()), raw("commands"));
    wiring.add(CATALOG, commands, CatalogRole::new, IdentityStore.NAME);

    // Roles write to the exchange by name. Being a repartition topic gets it made and purged.
    KStream<byte[], byte[]> batches =
        RoleWiring.emptyBranch(commands, "no-batches")
            .repartition(
                Repartitioned.<byte[], byte[]>as(TopicNames.EXCHANGE)
                    .withNumberOfPartitions(instance.plans().current().width())
                    .withKeySerde(BYTES)
                    .withValueSerde(BYTES));
    wiring.add("shard", batches, ShardRole::new, TopicNames.STORE);

    wiring.add("ingest", builder.stream(instance.usable(), raw("records")), IngestRole::new);
    return wiring.finish(builder.build());
  }

  /** Kafka Streams would stop at a record with no timestamp. */
  private static Consumed<byte[], byte[]> raw(String name) {
    TimestampExtractor orZero = (record, partitionTime) -> Math.max(0, record.timestamp());
    return Consumed.with(BYTES, BYTES).withTimestampExtractor(orZero).withName(name);
  }
}
