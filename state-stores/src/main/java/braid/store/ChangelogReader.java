package braid.store;

import braid.schemas.binary.ByteReader;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Applies changelog records one by one, making a segment of each block. Compaction may have removed
 * any record that a later one replaces, and a record that was already applied changes nothing.
 */
final class ChangelogReader {
  private final MasterLog log;
  private final Blocks blocks;

  // The fragments of a tuple are adjacent in the log, so only one tuple is ever incomplete.
  private @Nullable ByteBuffer incomplete;
  private long incompleteBlock;

  ChangelogReader(MasterLog log, Blocks blocks) {
    this.log = log;
    this.blocks = blocks;
  }

  void apply(byte[] key, byte @Nullable [] value) {
    try {
      long version = new ByteReader(key).readUnsigned();
      if (version > Roster.VERSION) {
        throw new IllegalStateException(
            "the stored state has format version %s, and this Braid reads only up to version %s: upgrade Braid"
                .formatted(version, Roster.VERSION));
      }
      if (version == Roster.VERSION && value != null) {
        blocks.strikeOff(Roster.parse(key, value)).forEach(this::dropTuples);
      } else {
        apply(RecordKey.parse(key), value);
      }
    } catch (IndexOutOfBoundsException | IllegalArgumentException e) {
      // With a cause, the operator would be shown only that.
      IllegalStateException damaged =
          new IllegalStateException(
              "the changelog holds a record that is damaged or was not written by Braid");
      damaged.addSuppressed(e);
      throw damaged;
    }
    blocks.caughtUp();
  }

  private void apply(RecordKey key, byte @Nullable [] value) {
    Block block = blocks.find(key.block());
    if (value == null) {
      if (block != null) {
        applyTombstone(block, key.part());
      }
      return;
    }
    if (block == null) {
      block = blocks.create(key.block());
    }
    ByteReader in = new ByteReader(value);
    if (key.part() == RecordKey.LIVENESS_PART) {
      applyLiveness(block, in);
      blocks.recorded(block, key.part(), 0);
    } else if (!block.parts.get(key.part())) {
      int tupleBytes =
          switch (in.readInt()) {
            case RecordKey.TUPLES -> applyTuples(block, in);
            case RecordKey.FRAGMENT -> applyFragment(block, in);
            default -> throw new IllegalArgumentException("unknown kind of part");
          };
      blocks.recorded(block, key.part(), tupleBytes);
    }
  }

  private void applyTombstone(Block block, int part) {
    dropTuples(block);
    block.parts.clear(part);
    if (block.parts.isEmpty()) {
      blocks.remove(block);
    }
  }

  private void dropTuples(Block block) {
    if (block.segment != null) {
      log.forEach(block.segment, 0, log::remove);
    }
    if (block.id == incompleteBlock) {
      incomplete = null;
    }
  }

  private void applyLiveness(Block block, ByteReader in) {
    int ordinals = in.readInt();
    BitSet alive = BitSet.valueOf(ByteBuffer.wrap(in.array(), in.position(), in.remaining()));
    if (block.segment != null) {
      log.forEach(
          block.segment,
          0,
          (handle, place) -> {
            if (Place.ordinal(place) < ordinals && !alive.get(Place.ordinal(place))) {
              log.remove(handle, place);
            }
          });
    }
    block.hasNewDeaths = false;
  }

  private int applyTuples(Block block, ByteReader in) {
    int tupleBytes = measureTuples(block, in);
    Segment segment = withRoom(block, tupleBytes);
    while (in.remaining() > 0) {
      segment.nextOrdinal = in.readInt();
      int length = in.readInt();
      log.appendTo(segment, in.array(), in.position(), length, true);
      in.skip(length);
    }
    markWritten(segment);
    return tupleBytes;
  }

  /** Checks a part before any of it is applied, and returns the room that it needs. */
  private static int measureTuples(Block block, ByteReader part) {
    ByteReader in = new ByteReader();
    in.reset(part.array(), part.position(), part.remaining());
    int nextOrdinal = block.segment == null ? 0 : block.segment.nextOrdinal;
    int room = Segment.MAX_BYTES - (block.segment == null ? 0 : block.segment.size);
    int tupleBytes = 0;
    do {
      int ordinal = in.readInt();
      int length = in.readInt();
      Objects.checkFromToIndex(nextOrdinal, ordinal, Segment.MAX_TUPLES - 1);
      Objects.checkIndex(length, Math.min(in.remaining(), Segment.LONGEST_SHARED_TUPLE) + 1);
      nextOrdinal = ordinal + 1;
      tupleBytes += Segment.HEADER_BYTES + length;
      Objects.checkIndex(tupleBytes, room + 1);
      in.skip(length);
    } while (in.remaining() > 0);
    return tupleBytes;
  }

  private int applyFragment(Block block, ByteReader in) {
    int length = in.readInt();
    int offset = in.readInt();
    Objects.checkFromIndexSize(offset, in.remaining(), length);
    if (offset == 0) {
      incomplete = ByteBuffer.allocate(length);
      incompleteBlock = block.id;
    }
    ByteBuffer tuple = incomplete;
    if (tuple == null || incompleteBlock != block.id || tuple.position() != offset) {
      // Compaction took an earlier fragment, so the block's tombstones are to come.
      return 0;
    }
    tuple.put(offset, in.array(), in.position(), in.remaining()).position(offset + in.remaining());
    if (tuple.hasRemaining()) {
      return 0;
    }
    incomplete = null;
    Segment segment = withRoom(block, Segment.HEADER_BYTES + length);
    log.appendTo(segment, tuple.array(), tuple.arrayOffset(), length, true);
    markWritten(segment);
    return segment.size;
  }

  private Segment withRoom(Block block, int moreBytes) {
    Segment segment = block.segment;
    if (segment == null) {
      segment = log.newSegment(moreBytes);
      blocks.attach(block, segment);
    } else {
      log.resize(segment, segment.size + moreBytes);
    }
    return segment;
  }

  private void markWritten(Segment segment) {
    segment.flushedSize = segment.size;
    segment.flushedOrdinals = segment.nextOrdinal;
    log.review(segment);
  }
}
