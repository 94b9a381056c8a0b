package braid.store;

import braid.schemas.binary.ByteReader;
import braid.schemas.binary.ByteWriter;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.LongStream;

/**
 * A changelog record that lists the living blocks of one stripe. Kafka removes a tombstone after a
 * while, so a slow reader may never see it. A roster is only ever replaced, and tells the same.
 *
 * <pre>
 * key      VERSION, stripe
 * value    nextId, then each living id less the one before
 * </pre>
 *
 * @param nextId the stripe's blocks below this are dead unless they are listed
 * @param living in ascending order
 */
@SuppressWarnings("ArrayRecordComponent") // Rosters are never compared.
record Roster(int stripe, long nextId, long[] living) {
  /** The format that introduced rosters. */
  static final int VERSION = 2;

  /** A block's death rewrites only its own stripe's roster, which keeps that cheap. */
  static final int STRIPES = 32;

  /** Blocks that were made together mostly die together. */
  private static final int NEIGHBOURS = 64;

  static int stripeOf(long block) {
    return (int) (block / NEIGHBOURS % STRIPES);
  }

  static Roster parse(byte[] key, byte[] value) {
    ByteReader in = new ByteReader(key);
    in.readUnsigned();
    int stripe = Objects.checkIndex(in.readInt(), STRIPES);
    if (in.remaining() != 0) {
      throw new IllegalArgumentException("unknown key");
    }
    in = new ByteReader(value);
    long nextId = in.readUnsigned();
    LongStream.Builder living = LongStream.builder();
    for (long id = 0; in.remaining() > 0; ) {
      id += in.readUnsigned();
      living.add(Objects.checkIndex(id, nextId));
    }
    return new Roster(stripe, nextId, living.build().toArray());
  }

  boolean saysDead(long block) {
    return block < nextId && Arrays.binarySearch(living, block) < 0;
  }

  byte[] key() {
    ByteWriter out = new ByteWriter();
    out.writeUnsigned(VERSION);
    out.writeUnsigned(stripe);
    return out.toByteArray();
  }

  byte[] value() {
    ByteWriter out = new ByteWriter();
    out.writeUnsigned(nextId);
    for (int i = 0; i < living.length; i++) {
      out.writeUnsigned(living[i] - (i == 0 ? 0 : living[i - 1]));
    }
    return out.toByteArray();
  }
}
