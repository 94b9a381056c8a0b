package braid.topology.kafka.shard;

import static java.util.Objects.requireNonNull;

import braid.compiler.plan.Stage;
import braid.schemas.format.RawRecord;
import braid.store.StoreStats;
import braid.store.kafka.BraidStore;
import braid.store.kafka.Rebuilds;
import braid.topology.engine.Blueprint;
import braid.topology.engine.Shard;
import braid.topology.kafka.client.TopicNames;
import braid.topology.kafka.report.ShardReport;
import braid.topology.kafka.task.Bookmark;
import braid.topology.kafka.task.Budget;
import braid.topology.kafka.task.Instance;
import braid.topology.kafka.task.LatestReports;
import braid.topology.kafka.task.Role;
import braid.topology.kafka.task.Tallier;
import braid.topology.kafka.task.Task;
import braid.topology.kafka.task.TopicOutput;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Runs one {@link Shard} over its partition of the exchange, and keeps its changelog current. */
public final class ShardRole implements Role {
  /** Evaluating as batches come slows their reading, but a transaction must also end in time. */
  private static final Duration EVALUATION_PER_COMMIT = Duration.ofMillis(250);

  private static final Duration MIGRATION_PER_TICK = Duration.ofMillis(10);
  private static final int INSTANTS_AT_A_TIME = 64;
  private static final int ALERT_RESULTS_AT_ONCE = 500;
  private static final int MIGRATION_SLICE_BYTES = 256 * 1024;

  private final Task task;
  private final BraidStore store;
  private final Bookmark bookmark;
  private final TopicOutput output;
  private final Shard shard;
  private final AlertReporter alerts;
  private ShardReport reported;
  private Duration evaluationLeft = EVALUATION_PER_COMMIT;

  public ShardRole(Task task) {
    this.task = task;
    Instance instance = task.instance();
    ShardReport none = ShardReport.none(task.partition());
    LatestReports.Snapshot stored = instance.reports().read();
    alerts = new AlertReporter(task, stored);
    reported = stored.get(none.key(), ShardReport.class, none);
    store = task.store(TopicNames.STORE, BraidStore.class);
    bookmark =
        Bookmark.open(
            instance.cluster(), instance.topics().exchange(), task.partition(), reported.mark());
    RebuiltShard rebuilt = store.takeRebuilt(RebuiltShard.class);
    if (rebuilt == null) {
      rebuilt = new RebuiltShard(instance, task.partition(), store.restoredTuples());
    }
    output =
        new TopicOutput(
            task,
            rebuilt.plan(),
            new Tallier(task, "shard", stored),
            reported.failures(),
            reported.late(),
            reported.faults());
    shard = rebuilt.connect(output);
    shard.paceAlerts(ALERT_RESULTS_AT_ONCE);
  }

  /** Has each shard replay its tuples as part of its restore. */
  public static Rebuilds rebuilds(Instance instance) {
    return new Rebuilds((partition, tuples) -> new RebuiltShard(instance, partition, tuples));
  }

  @Override
  public void receive(RawRecord record) {
    if (bookmark.take(record)) {
      byte[] batch = requireNonNull(record.buffer());
      adopt(task.instance().plans().atLeast(Shard.versionOf(batch)));
      shard.receive(batch);
      evaluate();
    }
  }

  @Override
  public void tick() {
    adopt(task.instance().plans().newest());
    evaluate();
    output.tally(shard::emitted, shard::usage, () -> store.tuples().stats().migratedBytes());
    Budget.spend(MIGRATION_PER_TICK, () -> store.tuples().migrate(MIGRATION_SLICE_BYTES));
  }

  @Override
  public void flush() {
    shard.sendLinks(task.nowMs());
    shard.flush();
    output.flush();
    store.writeChangelog();
    alerts.flush(shard);
    evaluationLeft = EVALUATION_PER_COMMIT;
    ShardReport report = report();
    if (!report.equals(reported)) {
      reported = report;
      task.report(report.key(), report);
    }
  }

  private void adopt(Blueprint next) {
    if (next.version() > shard.version()) {
      output.adopt(next.plan(), next.since(shard.blueprint()));
      shard.adopt(next);
      task.hurry();
    }
  }

  private void evaluate() {
    if (!evaluationLeft.isNegative()) {
      long startNs = System.nanoTime();
      Budget.spend(evaluationLeft, () -> shard.advance(INSTANTS_AT_A_TIME));
      evaluationLeft = evaluationLeft.minusNanos(System.nanoTime() - startNs);
    }
    if (evaluationLeft.isNegative()) {
      task.hurry();
    }
  }

  private ShardReport report() {
    List<ShardReport.Clock> clocks = new ArrayList<>();
    for (Shard.Clock clock : shard.clocks()) {
      Stage stage = clock.stage();
      clocks.add(
          new ShardReport.Clock(
              stage.sources(), stage.round(), clock.evaluatedMs(), clock.heldBy()));
    }
    StoreStats stats = store.tuples().stats();
    return new ShardReport(
        task.partition(),
        shard.version(),
        bookmark.mark(),
        output.failures(),
        output.lateCounts(),
        output.faults(),
        clocks,
        shard.filling(),
        shard.tookOver(),
        shard.links(),
        new ShardReport.Store(
            stats.tuples(), stats.liveBytes(), stats.allocatedBytes(), stats.spilledBytes()));
  }
}
