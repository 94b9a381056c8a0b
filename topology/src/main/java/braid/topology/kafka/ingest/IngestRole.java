package braid.topology.kafka.ingest;

import static java.util.Objects.requireNonNull;

import braid.compiler.plan.Plan;
import braid.compiler.plan.Source;
import braid.schemas.format.RawRecord;
import braid.topology.engine.Arrival;
import braid.topology.engine.Blueprint;
import braid.topology.engine.Ingest;
import braid.topology.kafka.cluster.Cluster.End;
import braid.topology.kafka.report.IngestReport;
import braid.topology.kafka.report.IngestReport.Position;
import braid.topology.kafka.task.Errand;
import braid.topology.kafka.task.LatestReports;
import braid.topology.kafka.task.PlanFollower;
import braid.topology.kafka.task.Role;
import braid.topology.kafka.task.Tallier;
import braid.topology.kafka.task.Task;
import braid.topology.kafka.task.TopicOutput;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Reads one partition of every topic that the service may use. It adopts a plan version together
 * with the partitions' ends, which it asks for after it has seen the version and before it reports
 * it. So a new query sees no record from before its command, and all from after {@code running}.
 */
public final class IngestRole implements Role {
  private static final long URGENT_ENDS_MS = 300;

  /** Often enough to notice a topic that has grown or been made again. */
  private static final long ROUTINE_ENDS_MS = 3000;

  /** The ends of a plan's topics, at some moment after {@code askedMs}. */
  private record Ends(Blueprint blueprint, long askedMs, Map<String, End> byTopic) {}

  /** One of a source's partitions. */
  private record Slot(int source, int number) {}

  /** What reads this task's partition of one topic. */
  private static final class Readers {
    final List<Feed> feeds = new ArrayList<>();

    /** Sources that were declared before the topic had this partition. */
    final List<Source> waiting = new ArrayList<>();

    /** Past the last record that came since the ends were asked for. */
    long passedOffset;
  }

  private final Task task;
  private final TopicOutput output;
  private final Ingest ingest;
  private final Errand<Ends> ends = new Errand<>("learn where the topics end");
  private final Map<Slot, Feed> feeds = new LinkedHashMap<>();
  private final Map<String, Readers> byTopic = new HashMap<>();
  private Plan plan;
  private IngestReport reported;
  private long askedMs;

  public IngestRole(Task task) {
    this.task = task;
    IngestReport none = IngestReport.none(task.partition());
    LatestReports.Snapshot stored = task.instance().reports().read();
    reported = stored.get(none.key(), IngestReport.class, none);
    PlanFollower plans = task.instance().plans();
    Blueprint first = plans.caughtUp();
    plan = first.plan();
    Tallier tallier = new Tallier(task, "ingest", stored);
    output = new TopicOutput(task, plan, tallier, reported.failures(), Map.of(), reported.faults());
    ingest = new Ingest(first, output, task.instance().serdes());
    for (Position position : reported.sources()) {
      if (plan.sources().containsKey(position.source())) {
        open(plan.source(position.source()), position);
      }
    }
    follow(askEnds(first).join(), reported.version());
  }

  @Override
  public void receive(RawRecord record) {
    Readers readers = readers(record.topic());
    if (!readers.waiting.isEmpty()) {
      openWaiting(readers, new End(topicId(record), record.offset()));
    }
    readers.passedOffset = record.offset() + 1;
    long nowMs = task.nowMs();
    for (int i = 0; i < readers.feeds.size(); i++) {
      readers.feeds.get(i).receive(record, nowMs);
    }
  }

  @Override
  public void tick() {
    output.tally(Map::of, Map::of, () -> 0);
    Blueprint newest = task.instance().plans().newest();
    if (ends.isFree() && (newest.version() > plan.version() || needsEnds())) {
      ends.await(askEnds(newest));
    }
    Ends answer = ends.poll();
    if (answer != null) {
      int previousVersion = plan.version();
      Blueprint next = answer.blueprint();
      if (next.version() > previousVersion) {
        plan = next.plan();
        output.adopt(plan, next.since(ingest.blueprint()));
        ingest.adopt(next);
        task.hurry();
      }
      follow(answer, previousVersion);
    }
    feeds.forEach((slot, feed) -> feed.tick(plan.source(slot.source).idleMs()));
  }

  @Override
  public void flush() {
    ingest.flush();
    output.flush();
    List<Position> positions = feeds.values().stream().map(Feed::position).toList();
    IngestReport report =
        new IngestReport(
            task.partition(), plan.version(), positions, output.failures(), output.faults());
    if (!report.equals(reported)) {
      reported = report;
      task.report(report.key(), report);
    }
  }

  private boolean needsEnds() {
    long waitedMs = task.nowMs() - askedMs;
    return waitedMs >= ROUTINE_ENDS_MS
        || (waitedMs >= URGENT_ENDS_MS
            && feeds.entrySet().stream()
                .anyMatch(
                    each -> each.getValue().needsEnd(plan.source(each.getKey().source).idleMs())));
  }

  private CompletableFuture<Ends> askEnds(Blueprint of) {
    long nowMs = task.nowMs();
    askedMs = nowMs;
    byTopic.values().forEach(readers -> readers.passedOffset = 0);
    Set<String> topics =
        onTopics(of.plan()).flatMap(source -> source.topics().stream()).collect(Collectors.toSet());
    return task.instance()
        .cluster()
        .ends(topics, task.partition())
        .thenApply(found -> new Ends(of, nowMs, found));
  }

  /** Brings the feeds in step with the plan, and tells them where their partitions end. */
  private void follow(Ends answer, int previousVersion) {
    feeds.keySet().removeIf(slot -> !plan.sources().containsKey(slot.source));
    for (Readers readers : byTopic.values()) {
      readers.feeds.clear();
      readers.waiting.clear();
    }
    for (Source source : onTopics(plan).toList()) {
      int[] numbers =
          source.spansTopics()
              ? IntStream.range(0, source.places().size())
                  .filter(at -> source.place(at).partition() == task.partition())
                  .toArray()
              : new int[] {task.partition()};
      for (int number : numbers) {
        follow(source, number, answer, previousVersion);
      }
    }
  }

  private void follow(Source source, int number, Ends answer, int previousVersion) {
    String topic = source.place(number).topic();
    Readers readers = readers(topic);
    End end = requireNonNull(answer.byTopic().get(topic));
    long fromOffset = Math.max(end.offset(), readers.passedOffset);
    Feed feed = feeds.get(new Slot(source.id(), number));
    if (feed != null) {
      readers.feeds.add(feed);
      feed.see(end, answer.askedMs());
      if (plan.version() > previousVersion) {
        feed.admit(plan.version(), fromOffset);
      }
    } else if (number < source.partitions()) {
      open(source, Feed.start(source, number, plan.version(), new End(end.topicId(), fromOffset)));
    } else {
      readers.waiting.add(source);
      if (end.exists()) {
        boolean live = source.startMs() == Source.LIVE && !source.isLink();
        openWaiting(readers, new End(end.topicId(), live ? readers.passedOffset : fromOffset));
      }
    }
  }

  private void openWaiting(Readers readers, End from) {
    readers.waiting.forEach(
        source -> open(source, Feed.start(source, task.partition(), plan.version(), from)));
    readers.waiting.clear();
  }

  private void open(Source source, Position position) {
    Feed feed =
        new Feed(task, source, ingest.open(source.id(), position.number(), Arrival.LIVE), position);
    feeds.put(new Slot(source.id(), position.number()), feed);
    readers(feed.topic()).feeds.add(feed);
  }

  private String topicId(RawRecord record) {
    return task.instance().cluster().end(record.topic(), record.partition()).topicId();
  }

  private Readers readers(String topic) {
    return byTopic.computeIfAbsent(topic, name -> new Readers());
  }

  private static Stream<Source> onTopics(Plan plan) {
    return plan.sources().values().stream().filter(source -> source.kind() != Source.Kind.COMPUTED);
  }
}
