package braid.topology.match;

import braid.schemas.binary.Bytes;

/**
 * A bit for each hash of a key, which rules out most other keys with one load. A key is the first
 * bytes of a word. Its shifts are constants, which leaves a scan's loop with little else to do.
 */
final class KeyFilter {
  private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;
  private static final int FEWEST_WORDS = 16;
  private static final int MOST_WORDS = 1 << 18;
  private static final int WORD_SHIFT = 40;
  private static final int BIT_SHIFT = 58;

  private final long[] words;
  private final long keyMask;

  KeyFilter(int keys, int keyBytes) {
    words = new long[Math.min(2 * Integer.highestOneBit(Math.max(keys, FEWEST_WORDS)), MOST_WORDS)];
    keyMask = -1L >>> (Long.SIZE - Byte.SIZE * keyBytes);
  }

  void add(long key) {
    long hash = (key & keyMask) * MULTIPLIER;
    words[wordOf(hash)] |= 1L << (hash >>> BIT_SHIFT);
  }

  boolean mayHave(long key) {
    return bit(key) != 0;
  }

  /**
   * A bit for each of up to 64 keys that stand a stride apart. A branch on each would often be
   * guessed wrong.
   */
  long bits(byte[] bytes, int from, int keys, int stride) {
    long bits = 0;
    for (int i = 0, at = from + (keys - 1) * stride; i < keys; i++, at -= stride) {
      bits = 2 * bits + bit(Bytes.word(bytes, at));
    }
    return bits;
  }

  /** 1 if it may have the key, and otherwise 0. */
  long bit(long key) {
    long hash = (key & keyMask) * MULTIPLIER;
    return (words[wordOf(hash)] >>> (hash >>> BIT_SHIFT)) & 1;
  }

  private int wordOf(long hash) {
    return (int) (hash >>> WORD_SHIFT) & (words.length - 1);
  }
}
