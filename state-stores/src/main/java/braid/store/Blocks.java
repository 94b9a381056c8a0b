package braid.store;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the compacted changelog holds, and which segments have changed since it was written. It
 * refers only to live segments and to records that exist, so it does not grow in a store that never
 * flushes.
 */
final class Blocks {
  /** What a record is taken to cost beside its tuples. Counting it gets tiny records merged. */
  static final int RECORD_BYTES = 256;

  private static final int SLACK_BYTES = 4096;

  final Set<Segment> changed = new LinkedHashSet<>();
  final Set<Block> obsolete = new LinkedHashSet<>();
  private final Set<Block> sparse = new LinkedHashSet<>();
  private final List<Map<Long, Block>> stripes =
      Stream.<Map<Long, Block>>generate(TreeMap::new).limit(Roster.STRIPES).toList();
  private long nextId;
  private long bytes;
  private long liveBytes;
  private boolean behind;

  long bytes() {
    return bytes;
  }

  /** Whether something durable has changed since the changelog was last written or read. */
  boolean isBehind() {
    return behind;
  }

  void caughtUp() {
    for (Segment segment : changed) {
      segment.changed = false;
    }
    changed.clear();
    behind = false;
  }

  void markChanged(Segment segment) {
    if (!segment.changed) {
      segment.changed = true;
      changed.add(segment);
      behind = true;
    }
  }

  /** Notes that a tuple has died or been forgotten. */
  void endDurability(Segment segment, long place) {
    int ordinal = Place.ordinal(place);
    if (!segment.durable.get(ordinal)) {
      return;
    }
    segment.durable.clear(ordinal);
    markChanged(segment);
    Block block = segment.block;
    if (block != null && ordinal < segment.flushedOrdinals) {
      block.hasNewDeaths = true;
      block.liveBytes -= Segment.HEADER_BYTES + segment.length(place);
      liveBytes -= Segment.HEADER_BYTES + segment.length(place);
    }
  }

  /** Notes that none of a segment's entries is left. */
  void emptied(Segment segment) {
    detach(segment);
    segment.durable.clear();
  }

  void freed(Segment segment) {
    emptied(segment);
    changed.remove(segment);
  }

  /** Makes the segment's block obsolete, so that none of its tuples counts as written. */
  void detach(Segment segment) {
    segment.flushedSize = 0;
    segment.flushedOrdinals = 0;
    Block block = segment.block;
    if (block != null) {
      liveBytes -= block.liveBytes;
      block.liveBytes = 0;
      block.segment = null;
      segment.block = null;
      bytes -= block.bytes;
      block.bytes = 0;
      sparse.remove(block);
      obsolete.add(block);
      behind = true;
    }
  }

  void attach(Block block, Segment segment) {
    block.segment = segment;
    segment.block = block;
    obsolete.remove(block);
  }

  @Nullable Block find(long id) {
    return stripeOf(id).get(id);
  }

  Block create() {
    return create(nextId);
  }

  Block create(long id) {
    Block block = new Block(id);
    stripeOf(id).put(id, block);
    obsolete.add(block);
    nextId = Math.max(nextId, id + 1);
    return block;
  }

  /** Forgets an obsolete block whose records are all tombstoned. */
  void remove(Block block) {
    stripeOf(block.id).remove(block.id);
    obsolete.remove(block);
  }

  /** The rosters that say that the obsolete blocks are dead. */
  List<Roster> rostersOfObsolete() {
    return obsolete.stream()
        .mapToInt(block -> Roster.stripeOf(block.id))
        .distinct()
        .mapToObj(this::roster)
        .toList();
  }

  /** The known blocks that the roster says are dead. No id that it covers is given out again. */
  List<Block> strikeOff(Roster roster) {
    nextId = Math.max(nextId, roster.nextId());
    return stripes.get(roster.stripe()).values().stream()
        .filter(block -> roster.saysDead(block.id))
        .toList();
  }

  /** Notes a record, which holds so many bytes of tuples that the block did not have. */
  void recorded(Block block, int part, int tupleBytes) {
    int cost = tupleBytes + (block.parts.get(part) ? 0 : RECORD_BYTES);
    block.parts.set(part);
    if (block.segment == null) {
      return;
    }
    block.bytes += cost;
    bytes += cost;
    block.liveBytes += tupleBytes;
    liveBytes += tupleBytes;
    if (block.bytes > 2 * block.liveBytes + RECORD_BYTES) {
      sparse.add(block);
    } else {
      sparse.remove(block);
    }
  }

  /** A segment to write afresh, for as long as the changelog is over twice its live bytes. */
  @Nullable Segment nextToRewrite() {
    boolean needed = bytes > 2 * liveBytes + SLACK_BYTES && !sparse.isEmpty();
    return needed ? sparse.iterator().next().segment : null;
  }

  private Roster roster(int stripe) {
    long[] living =
        stripes.get(stripe).values().stream()
            .filter(block -> block.segment != null)
            .mapToLong(block -> block.id)
            .toArray();
    return new Roster(stripe, nextId, living);
  }

  private Map<Long, Block> stripeOf(long id) {
    return stripes.get(Roster.stripeOf(id));
  }
}
