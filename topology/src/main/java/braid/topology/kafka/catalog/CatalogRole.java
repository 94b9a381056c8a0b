package braid.topology.kafka.catalog;

import braid.compiler.plan.Node;
import braid.compiler.plan.Plan;
import braid.schemas.format.RawRecord;
import braid.topology.kafka.cluster.JsonRecords;
import braid.topology.kafka.cluster.Log;
import braid.topology.kafka.report.Fault;
import braid.topology.kafka.report.Mark;
import braid.topology.kafka.task.Bookmark;
import braid.topology.kafka.task.Errand;
import braid.topology.kafka.task.Instance;
import braid.topology.kafka.task.LatestReports;
import braid.topology.kafka.task.Role;
import braid.topology.kafka.task.Task;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/**
 * Carries out commands in the control topic's order. A plan version, its verdicts and the place in
 * the control topic commit together, so each command takes effect once. A verdict is published only
 * when every task has reported its version.
 */
public final class CatalogRole implements Role {
  private static final long COUNTING_MS = 1000;
  private static final long SETTLING_MS = 10_000;
  private static final long RETIRING_MS = 500;

  /** So long a verdict waits for its queries to fill, so that the events after it are theirs. */
  private static final long FILLING_MS = 5000;

  private static final int MOST_ORDERS_PER_STEP = 1000;

  private final Task task;
  private final Instance instance;
  private final ControlLog control;
  private final StatusBoard board;
  private final TopicWatch topics;
  private final SpannedTopics spanned;
  private final Bookmark reportsRead;
  private final AlertDesk alerts;
  private final TaskReports reports = new TaskReports();
  private final Ages ages = new Ages();
  private final Errand<Planner.Step> planning = new Errand<>("change the plan");
  private final Deque<Pending> pending = new ArrayDeque<>();
  private final List<Planner.Step> unwritten = new ArrayList<>();
  private final List<Pending> published = new ArrayList<>();
  private Plan plan;

  /** Whether any edition of the plan has yet to take over. */
  private boolean isChanging;

  private boolean upkeepWentLast;
  private long countedMs;
  private long settledMs;
  private long retiredMs;
  private long verdictDueMs = Long.MAX_VALUE;

  public CatalogRole(Task task) {
    this.task = task;
    instance = task.instance();
    LatestReports.Snapshot stored = instance.reports().read();
    plan = instance.plans().caughtUp().plan();
    isChanging = plan.isChanging();
    control = new ControlLog(task, stored);
    board = new StatusBoard(task);
    topics = new TopicWatch(task);
    spanned = new SpannedTopics(task);
    reportsRead =
        Bookmark.open(
            instance.cluster(), instance.topics().reports(), 0, new Mark("", stored.nextOffset()));
    stored.values().forEach(reports::add);
    alerts = new AlertDesk(task, stored.values(), reports, () -> plan);
    stored.values().entrySet().stream()
        .filter(each -> each.getKey().startsWith(Pending.KEY_PREFIX))
        .map(each -> JsonRecords.decode(each.getValue(), Pending.class))
        .sorted(Pending.IN_ORDER)
        .forEach(pending::add);
    settledMs = task.nowMs();
  }

  @Override
  public void receive(RawRecord record) {
    if (record.topic().equals(instance.topics().control())) {
      control.receive(record);
    } else if (reportsRead.take(record)) {
      Log.keyed(reports::add).andThen(Log.keyed(alerts::add)).accept(record);
      publishAdopted();
    }
  }

  @Override
  public void tick() {
    if (planning.isFree()) {
      startPlanning();
    }
    Planner.Step step = planning.poll();
    if (step != null) {
      plan = step.plan();
      isChanging = step.isChanging();
      control.done(step.orders());
      pending.addAll(step.pending());
      unwritten.add(step);
      task.hurry();
    }
    topics.tick(plan);
    alerts.tick();
    publishAdopted();
    if (task.nowMs() - countedMs >= COUNTING_MS) {
      countedMs = task.nowMs();
      new Counters(plan, reports, topics, alerts, task.nowMs()).publish(board);
    }
  }

  @Override
  public void flush() {
    for (Planner.Step step : unwritten) {
      step.records().forEach((key, value) -> task.put(instance.topics().plan(), key, value));
      step.pending().forEach(each -> task.report(each.key(), each));
    }
    unwritten.clear();
    published.forEach(each -> task.report(each.key(), null));
    published.clear();
    control.flush();
    alerts.flush();
    board.flush();
  }

  private void startPlanning() {
    List<Fault> faults = reports.faults(plan);
    Map<String, Map<String, Integer>> grown = spanned.grown(plan);
    if (!faults.isEmpty()) {
      start(planner -> planner.fail(faults));
    } else if (!grown.isEmpty()) {
      start(planner -> planner.span(grown));
    } else {
      // They take turns, since on a busy thread either could always be due.
      boolean ordersFirst = upkeepWentLast && control.hasOrders();
      upkeepWentLast = !ordersFirst && startUpkeep();
      if (!upkeepWentLast && control.hasOrders()) {
        List<Order> orders = control.orders(MOST_ORDERS_PER_STEP);
        start(planner -> planner.carryOut(orders));
      }
    }
  }

  /** Returns whether any was due. */
  private boolean startUpkeep() {
    if (task.nowMs() - settledMs >= SETTLING_MS) {
      settledMs = task.nowMs();
      ToLongFunction<Node> ageMs = ages.measure(plan, reports, topics);
      start(planner -> planner.settle(ageMs));
    } else if (isChanging && task.nowMs() - retiredMs >= RETIRING_MS) {
      retiredMs = task.nowMs();
      start(Planner::retire);
    } else {
      return false;
    }
    return true;
  }

  private void start(Function<Planner, Planner.Step> work) {
    Planner planner =
        new Planner(instance, plan, new Standing(plan, reports, topics), task.nowMs());
    planning.await(CompletableFuture.supplyAsync(() -> work.apply(planner), instance.planner()));
  }

  private void publishAdopted() {
    if (pending.isEmpty()) {
      return;
    }
    int ingestTasks = plan.sources().values().stream().mapToInt(topics::partitions).max().orElse(0);
    int adopted = reports.adopted(plan.width(), ingestTasks);
    while (!pending.isEmpty() && pending.getFirst().version() <= adopted && !waitsToFill()) {
      verdictDueMs = Long.MAX_VALUE;
      Pending next = pending.removeFirst();
      if (next.status().answersCommand()) {
        board.answer(next.status());
      } else {
        board.fail(next.status());
      }
      published.add(next);
      task.hurry();
    }
  }

  private boolean waitsToFill() {
    verdictDueMs = Math.min(verdictDueMs, task.nowMs() + FILLING_MS);
    return task.nowMs() < verdictDueMs
        && reports.shards().stream().anyMatch(shard -> !shard.filling().isEmpty())
        && new Standing(plan, reports, topics).isFilling(pending.getFirst().version());
  }
}
