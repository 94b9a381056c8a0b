package braid.store;

import braid.schemas.binary.ByteReader;
import braid.schemas.binary.ByteWriter;

/**
 * The key of a block's record. Like every key, it starts with the format version that introduced
 * its kind, so that tombstones have one too.
 *
 * <pre>
 * key                       version, block, part
 * value of part 0           n, bitmap     of the ordinals below n, those whose bit is 0 are dead
 * value of a later part     TUPLES, then for each: ordinal, length, bytes
 *                           FRAGMENT, the tuple's length, offset, bytes
 * </pre>
 *
 * Numbers are unsigned varints. Only part 0 is ever overwritten, and a block's parts are tombstoned
 * together.
 */
record RecordKey(long block, int part) {
  static final int VERSION = 1;
  static final int LIVENESS_PART = 0;
  static final int TUPLES = 0;
  static final int FRAGMENT = 1;

  static RecordKey parse(byte[] key) {
    ByteReader in = new ByteReader(key);
    long version = in.readUnsigned();
    RecordKey parsed = new RecordKey(in.readUnsigned(), in.readInt());
    if (version != VERSION || in.remaining() != 0) {
      throw new IllegalArgumentException("unknown key");
    }
    return parsed;
  }

  byte[] toBytes() {
    ByteWriter out = new ByteWriter();
    out.writeUnsigned(VERSION);
    out.writeUnsigned(block);
    out.writeUnsigned(part);
    return out.toByteArray();
  }
}
