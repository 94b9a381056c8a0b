package braid.store;

import braid.schemas.binary.ByteWriter;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One flush: writes what has changed as the records that {@link RecordKey} and {@link Roster}
 * describe. Tuples come first, then deaths, then tombstones, so that a flush cut short outside a
 * transaction can repeat a tuple but never lose one.
 */
final class ChangelogWriter {
  private static final int FRAGMENT_BYTES = 256 * 1024;

  private final MasterLog log;
  private final Blocks blocks;
  private final BiConsumer<byte[], byte @Nullable []> records;
  private final ByteWriter value = new ByteWriter();
  private int tupleBytes;

  ChangelogWriter(MasterLog log, Blocks blocks, BiConsumer<byte[], byte @Nullable []> records) {
    this.log = log;
    this.blocks = blocks;
    this.records = records;
  }

  void flush() {
    for (Segment segment : blocks.changed) {
      if (segment.block != null && segment.block.liveBytes == 0) {
        blocks.detach(segment);
      }
      writeNewTuples(segment);
    }
    for (Segment segment : blocks.changed) {
      if (segment.block != null && segment.block.hasNewDeaths) {
        writeLiveness(segment.block, segment);
      }
    }
    for (Segment sparse = blocks.nextToRewrite(); sparse != null; sparse = blocks.nextToRewrite()) {
      blocks.detach(sparse);
      writeNewTuples(sparse);
    }
    for (Roster roster : blocks.rostersOfObsolete()) {
      records.accept(roster.key(), roster.value());
    }
    for (Block block : List.copyOf(blocks.obsolete)) {
      writeTombstones(block);
    }
    blocks.caughtUp();
  }

  private void writeNewTuples(Segment segment) {
    if (segment.durable.length() > segment.flushedOrdinals) {
      Block block = segment.block != null ? segment.block : blocks.create();
      blocks.attach(block, segment);
      if (segment.isLarge()) {
        writeFragments(block, segment);
      } else {
        value.clear();
        value.writeUnsigned(RecordKey.TUPLES);
        tupleBytes = 0;
        log.forEach(segment, segment.flushedSize, (handle, place) -> addIfDurable(segment, place));
        write(block, nextPart(block), tupleBytes);
      }
    }
    segment.flushedSize = segment.size;
    segment.flushedOrdinals = segment.nextOrdinal;
  }

  private void addIfDurable(Segment segment, long place) {
    if (segment.durable.get(Place.ordinal(place))) {
      int length = segment.length(place);
      value.writeUnsigned(Place.ordinal(place));
      value.writeUnsigned(length);
      value.writeBytes(segment.page.read(), Place.offset(place) + Segment.HEADER_BYTES, length);
      tupleBytes += Segment.HEADER_BYTES + length;
    }
  }

  private void writeFragments(Block block, Segment segment) {
    int length = segment.size - Segment.HEADER_BYTES;
    for (int offset = 0; offset < length; ) {
      int taken = Math.min(FRAGMENT_BYTES, length - offset);
      value.clear();
      value.writeUnsigned(RecordKey.FRAGMENT);
      value.writeUnsigned(length);
      value.writeUnsigned(offset);
      value.writeBytes(segment.page.read(), Segment.HEADER_BYTES + offset, taken);
      write(block, nextPart(block), taken + (offset == 0 ? Segment.HEADER_BYTES : 0));
      offset += taken;
    }
  }

  private void writeLiveness(Block block, Segment segment) {
    byte[] bitmap = segment.durable.toByteArray();
    value.clear();
    value.writeUnsigned(segment.flushedOrdinals);
    value.writeBytes(bitmap, 0, bitmap.length);
    write(block, RecordKey.LIVENESS_PART, 0);
    block.hasNewDeaths = false;
  }

  /** Liveness goes last, since without it the dead of any part that is left would come back. */
  private void writeTombstones(Block block) {
    for (int part = block.parts.length() - 1; part >= 0; part--) {
      if (block.parts.get(part)) {
        records.accept(new RecordKey(block.id, part).toBytes(), null);
      }
    }
    blocks.remove(block);
  }

  private void write(Block block, int part, int newTupleBytes) {
    records.accept(new RecordKey(block.id, part).toBytes(), value.toByteArray());
    blocks.recorded(block, part, newTupleBytes);
  }

  private static int nextPart(Block block) {
    return Math.max(RecordKey.LIVENESS_PART + 1, block.parts.length());
  }
}
