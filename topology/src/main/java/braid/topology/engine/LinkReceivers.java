package braid.topology.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import braid.compiler.logical.EventColumn;
import braid.compiler.plan.LinkShape;
import braid.compiler.plan.Plan;
import braid.compiler.plan.Source;
import braid.schemas.binary.ByteReader;
import braid.schemas.binary.ByteWriter;
import braid.schemas.format.RawRecord;
import braid.schemas.type.Json;
import braid.schemas.type.Type;
import braid.schemas.type.Values;
import braid.topology.link.LinkMessage;
import braid.topology.link.LinkReader;
import braid.topology.link.LinkRecord;
import braid.topology.link.LinkState;
import braid.topology.link.LinkTime;
import braid.topology.operator.Instants;
import braid.topology.operator.Tuples;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The links that one shard receives. Their records may lie in any partition, so ingest only sends
 * them here. Once they are in order, this shard does for them what ingest does for a topic: it
 * routes the events, and then tells all shards the time.
 */
final class LinkReceivers {
  private static final int MESSAGES_AT_A_TIME = 4;

  private final int shard;
  private final Tuples tuples;
  private final Output output;
  private final Outbox outbox;
  private final SourceClocks clocks;
  private final Map<Integer, Router> routers;
  private final Map<Integer, LinkReader> readers = new TreeMap<>();
  private final Event event = new Event();
  private Plan plan;

  LinkReceivers(
      int shard,
      Plan plan,
      Tuples tuples,
      Output output,
      Outbox outbox,
      SourceClocks clocks,
      Map<Integer, Router> routers) {
    this.shard = shard;
    this.plan = plan;
    this.tuples = tuples;
    this.output = output;
    this.outbox = outbox;
    this.clocks = clocks;
    this.routers = routers;
    openNew();
  }

  /** For ingest: sends a record to the shard that receives its link. */
  static void forward(Source source, LinkRecord record, long nowMs, Outbox outbox) {
    int to = shardOf(source, outbox.width());
    ByteWriter message = outbox.begin(to, Batch.LINK);
    message.writeUnsigned(source.id());
    message.writeSigned(nowMs);
    record.write(message);
    outbox.end(to);
  }

  /** An event that came too late for a window, as a dead letter has it. */
  static RawRecord asRecord(Source source, long sequence, @Nullable Object[] event) {
    List<@Nullable Object> columns = Arrays.asList(event).subList(0, source.columns().size());
    byte[] json = Json.write(columns, new Type.RowOf(source.columns())).getBytes(UTF_8);
    return new RawRecord(source.topic(), 0, sequence, 0, null, json, 0, json.length, Map.of());
  }

  /** Reads what {@link #forward} sent. */
  void hear(ByteReader message) {
    LinkReader reader = readers.get(message.readInt());
    long nowMs = message.readSigned();
    LinkRecord record = LinkRecord.read(message);
    if (reader != null) {
      reader.offer(record, nowMs);
    }
  }

  /** It comes after the routers have adopted the plan. */
  void adopt(Plan next, int previousVersion) {
    plan = next;
    for (int id : List.copyOf(readers.keySet())) {
      if (!plan.sources().containsKey(id)) {
        requireNonNull(readers.remove(id)).close();
      }
    }
    openNew();
    readers.forEach(
        (id, reader) -> {
          Source source = plan.source(id);
          if (Instants.isTime(reader.time().passedMs())) {
            router(source)
                .startNewQueries(
                    Math.max(previousVersion, source.version()),
                    plan.version(),
                    reader.time().passedMs() + 1);
          }
          readers.forEach(
              (otherId, other) -> {
                if (plan.source(otherId).name().equals(source.name())) {
                  reader.follow(other);
                }
              });
        });
  }

  /** Passes on some of the messages that are in order. Returns whether there were any. */
  boolean step() {
    boolean stepped = false;
    for (Map.Entry<Integer, LinkReader> each : readers.entrySet()) {
      for (int left = MESSAGES_AT_A_TIME; left > 0; left--) {
        LinkMessage message = each.getValue().poll();
        if (message == null) {
          break;
        }
        stepped = true;
        pass(plan.source(each.getKey()), each.getValue(), message);
      }
    }
    return stepped;
  }

  /** By source id. It is {@link Instants#END} for a link that has not ended. */
  Map<Integer, Long> lastEventsMs() {
    Map<Integer, Long> lastMs = new HashMap<>();
    readers.forEach((id, reader) -> lastMs.put(id, reader.lastEventMs()));
    return lastMs;
  }

  List<LinkState> states() {
    return readers.values().stream().map(LinkReader::state).toList();
  }

  /** Takes back a tuple after a restart, if it is a record that was waiting. */
  boolean restoreOwned(int owner, int handle, long sequence) {
    LinkReader reader = readers.get(owner);
    if (reader != null) {
      reader.restoreWaiting(handle, sequence);
    }
    return reader != null;
  }

  void write(ByteWriter out) {
    StoredParts.write(readers, LinkReader::write, out);
  }

  void restore(ByteReader in) {
    StoredParts.read(in)
        .forEach(
            (id, part) -> {
              LinkReader reader = readers.get(id);
              if (reader != null) {
                reader.restore(new ByteReader(part));
              }
            });
  }

  /** All readings of one link share a shard, and so can agree on its sender. */
  private static int shardOf(Source source, int width) {
    return Math.floorMod(source.name().hashCode(), width);
  }

  private void openNew() {
    for (Source source : plan.sources().values()) {
      if (source.isLink() && shardOf(source, plan.width()) == shard) {
        readers.computeIfAbsent(source.id(), id -> new LinkReader(source, tuples));
      }
    }
  }

  private void pass(Source source, LinkReader reader, LinkMessage message) {
    Router router = router(source);
    event.admittedVersion = plan.version();
    event.offset = reader.sequence();
    event.live = !source.carriesChanges();
    for (long beatMs : message.beatsMs()) {
      router.route(at(beatMs, beatMs, newRow(source, beatMs)));
    }
    for (@Nullable Object[] row : message.rows()) {
      long entryMs = (Long) requireNonNull(row[0]);
      if (source.carriesChanges()) {
        router.route(at(entryMs, entryMs, change(source, entryMs, row)));
      } else {
        passEvent(
            source, router, entryMs, Arrays.copyOfRange(row, LinkMessage.FIRST_COLUMN, row.length));
      }
    }
    router.flush();
    LinkTime time = message.time();
    if (time != null) {
      long nowMs = reader.heardMs();
      clocks.hear(source.id(), time, nowMs);
      outbox.broadcast(
          Batch.LINK_TIME,
          out -> {
            out.writeUnsigned(source.id());
            time.write(out);
            out.writeSigned(nowMs);
          });
    }
  }

  private void passEvent(Source source, Router router, long entryMs, @Nullable Object[] row) {
    int width = source.columns().size();
    long timeMs = (Long) requireNonNull(row[EventColumn.TIME.index(width)]);
    if (source.isReplay() && timeMs < source.startMs()) {
      router.beatAll(source.startMs());
      return;
    }
    // Equal identities must meet on one shard.
    long identity =
        Values.combine(
            Values.hash(row[EventColumn.ORIGIN.index(width)]),
            Values.hash(row[EventColumn.OFFSET.index(width)]));
    event.partition = Math.floorMod(identity, plan.width());
    if (router.route(at(timeMs, entryMs, row)) && !source.isReplay()) {
      output.deadLetter(source, asRecord(source, event.offset, row), "late");
    }
  }

  /** The sender's hidden columns become one, which is NULL if the row was made of no event. */
  private static @Nullable Object[] change(Source source, long timeMs, @Nullable Object[] sent) {
    @Nullable Object[] row = newRow(source, timeMs);
    int columns = source.columns().size() - LinkShape.CHANGE_COLUMNS.size();
    System.arraycopy(sent, LinkMessage.FIRST_COLUMN, row, 0, columns);
    List<@Nullable Object> events =
        Arrays.asList(sent).subList(LinkMessage.FIRST_COLUMN + columns, sent.length);
    row[columns] = Collections.frequency(events, null) == events.size() ? null : events;
    row[columns + 1] = sent[1];
    return row;
  }

  private static @Nullable Object[] newRow(Source source, long timeMs) {
    @Nullable Object[] row = new Object[source.columns().size() + EventColumn.COUNT];
    row[EventColumn.TIME.index(source.columns().size())] = timeMs;
    return row;
  }

  private Event at(long timeMs, long entryMs, @Nullable Object[] row) {
    event.row = row;
    event.timeMs = timeMs;
    event.entryMs = entryMs;
    event.beatMs = entryMs;
    return event;
  }

  private Router router(Source source) {
    return requireNonNull(routers.get(source.id()));
  }
}
