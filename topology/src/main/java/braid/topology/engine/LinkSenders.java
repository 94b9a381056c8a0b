package braid.topology.engine;

import static java.util.Objects.requireNonNull;

import braid.compiler.logical.Addition;
import braid.compiler.logical.Form;
import braid.compiler.plan.Declaration;
import braid.compiler.plan.Node;
import braid.compiler.plan.Op;
import braid.compiler.plan.Plan;
import braid.compiler.plan.Source;
import braid.compiler.plan.Stage;
import braid.compiler.shape.Revision;
import braid.compiler.shape.Survey;
import braid.schemas.binary.ByteReader;
import braid.schemas.binary.ByteWriter;
import braid.topology.link.LinkTime;
import braid.topology.link.LinkWriter;
import braid.topology.operator.Instants;
import braid.topology.quota.Warden;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;

/** The links that one shard sends: their writers, and what each may say of time. */
final class LinkSenders {
  private static final long NOT_RESTED = Long.MAX_VALUE;

  private static final class Sender {
    final Node node;
    final Op.Link link;
    final LinkWriter writer;

    /** Whether time alone can make it send for ever, as it does a sliding RSTREAM. */
    final boolean restless;

    /** While its sources are idle: an instant by which it had taken in all of their events. */
    long restedAtMs = NOT_RESTED;

    long restedWithMs;

    Sender(Node node, LinkWriter writer, boolean restless) {
      this.node = node;
      this.link = (Op.Link) node.op();
      this.writer = writer;
      this.restless = restless;
    }
  }

  private final int shard;
  private final Output output;
  private final Warden warden;
  private final Stages stages;
  private final Map<Integer, Sender> senders = new TreeMap<>();
  private final Int2ObjectMap<Sender> byShip = new Int2ObjectOpenHashMap<>();
  private final Map<Integer, byte[]> restored = new HashMap<>();
  private long wallMs;

  LinkSenders(int shard, Output output, Warden warden, Stages stages) {
    this.shard = shard;
    this.output = output;
    this.warden = warden;
    this.stages = stages;
  }

  void adopt(Survey survey, Revision revision) {
    Plan plan = survey.plan();
    for (Sender sender : List.copyOf(senders.values())) {
      if (!plan.nodes().containsKey(sender.node.id()) || warden.isHalted(sender.node.id())) {
        senders.remove(sender.node.id());
        sender.node.inputs().forEach(input -> byShip.remove((int) input));
        sender.writer.close();
      }
    }
    for (Node node : revision.touched()) {
      if (node.op() instanceof Op.Link link
          && link.shard() == shard
          && !warden.isHalted(node.id())
          && !senders.containsKey(node.id())) {
        open(node, plan.definition(link.name()).declaration(), plan);
      }
    }
    restored.clear();
  }

  LinkWriter writer(int linkId) {
    return requireNonNull(senders.get(linkId)).writer;
  }

  /** Takes an event from the {@link Op.Ship} with this id. It waits for no clock. */
  void ship(int shipId, long entryMs, ByteReader row) {
    Sender sender = byShip.get(shipId);
    if (sender != null) {
      sender.writer.add(entryMs, 1, row.readRow());
    }
  }

  void setWall(long nowMs) {
    wallMs = nowMs;
  }

  /**
   * Sends all that is buffered. The function gives the last event's time, once a stage has ended.
   */
  void flush(ToLongFunction<Stage> lastEventMs) {
    for (Sender sender : senders.values()) {
      // The last instant of a halted operator is not whole.
      if (!warden.isHalted(sender.node.id())) {
        sender.writer.flush(time(sender, lastEventMs), wallMs);
      }
    }
  }

  void write(ByteWriter out) {
    StoredParts.write(
        senders,
        (sender, own) -> {
          sender.writer.write(own);
          own.writeSigned(sender.restedAtMs);
          own.writeSigned(sender.restedWithMs);
        },
        out);
  }

  /** It comes before the first {@link #adopt}. */
  void restore(ByteReader in) {
    restored.putAll(StoredParts.read(in));
  }

  private void open(Node node, Declaration query, Plan plan) {
    LinkWriter writer =
        new LinkWriter(query.name(), (Op.Link) node.op(), record -> output.link(query, record));
    Sender sender = new Sender(node, writer, isRestless(node.id(), plan));
    byte[] state = restored.get(node.id());
    if (state != null) {
      ByteReader in = new ByteReader(state);
      writer.restore(in);
      sender.restedAtMs = in.readSigned();
      sender.restedWithMs = in.readSigned();
    }
    senders.put(node.id(), sender);
    if (!sender.link.shape().changes()) {
      node.inputs().forEach(ship -> byShip.put((int) ship, sender));
    }
  }

  private LinkTime time(Sender sender, ToLongFunction<Stage> lastEventMs) {
    StageClock clock = stages.clock(sender.node.stage());
    SourceClocks.Reading sources = clock.sources();
    // Silence may have taken the stage further than its sources, which have since woken.
    long passedMs = Math.min(sources.passedMs(), clock.scheduler.evaluatedMs());
    if (passedMs == Instants.END) {
      return LinkTime.ended(lastEventMs.applyAsLong(sender.node.stage()));
    }
    if (!sources.idle() || sources.idleAtMs() == Long.MAX_VALUE) {
      sender.restedAtMs = NOT_RESTED;
      return LinkTime.active(passedMs);
    }
    return new LinkTime(
        rests(sender, clock) ? LinkTime.Activity.RESTING : LinkTime.Activity.DRAINING,
        passedMs,
        sources.largestMs(),
        sources.idleAtMs());
  }

  /** Whether a sender whose sources are idle has nothing left that time alone would bring out. */
  private static boolean rests(Sender sender, StageClock clock) {
    if (!sender.link.shape().changes() && clock.upstreams.isEmpty()) {
      return true;
    }
    long evaluatedMs = clock.scheduler.evaluatedMs();
    if (sender.restedAtMs == NOT_RESTED || sender.restedWithMs != clock.sources().largestMs()) {
      sender.restedAtMs = clock.isResting() ? evaluatedMs : NOT_RESTED;
      sender.restedWithMs = clock.sources().largestMs();
    }
    return sender.restedAtMs != NOT_RESTED
        && (!Instants.isTime(evaluatedMs)
            || (!sender.restless
                && evaluatedMs >= sender.restedAtMs + sender.link.shape().horizonMs()));
  }

  private static boolean isRestless(int root, Plan plan) {
    for (Node node : plan.beneath(List.of(root))) {
      Op op = node.op();
      if ((op instanceof Op.Extend extend && !(extend.addition() instanceof Addition.Lag))
          || (op instanceof Op.Sink sink
              && (sink.form() == Form.RSTREAM || !sink.stamps().isEmpty()))
          || (op instanceof Op.Reader reader && hasRestlessFeeder(reader.source(), plan))) {
        return true;
      }
    }
    return false;
  }

  private static boolean hasRestlessFeeder(int source, Plan plan) {
    return plan.source(source).kind() == Source.Kind.COMPUTED
        && plan.nodes().values().stream()
            .filter(node -> node.op() instanceof Op.Sink sink && sink.feeds() == source)
            .anyMatch(node -> isRestless(node.id(), plan));
  }
}
