package braid.topology.match;

import braid.compiler.function.CaseFolding;
import braid.compiler.function.Leaves;
import braid.schemas.binary.Bytes;
import java.util.Arrays;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The leaves of a value, end to end with an {@link #EDGE} around each, as a byte for each char. It
 * is read eight bytes at a time. Chars that differ only in case read the same, and so do some that
 * are not ASCII.
 */
final class FoldedText {
  /** No char reads as a capital. */
  static final byte EDGE = 'A';

  /** Where the first leaf starts. A word can be read on either side of any leaf. */
  static final int START = Long.BYTES + 1;

  private static final long ONES = 0x0101010101010101L;
  private static final int ROOM_AFTER = 2 * Long.BYTES;
  private static final int MOST_BYTES_KEPT = 1 << 16;

  private final Predicate<String> append = this::append;
  private byte[] bytes = {};
  private String[] leaves = {};
  private int[] starts = {START};
  private int count;

  static FoldedText of(String text) {
    FoldedText folded = new FoldedText();
    folded.read(text);
    return folded;
  }

  /** Whether whatever reads as this folded text is equal to it, ignoring case. */
  static boolean isUnambiguous(String folded) {
    return folded.chars().allMatch(next -> next < 0x80);
  }

  void read(@Nullable Object value) {
    if (bytes.length > MOST_BYTES_KEPT) {
      bytes = new byte[0];
      leaves = new String[0];
      starts = new int[] {START};
    }
    int before = count;
    count = 0;
    Leaves.any(value, append);
    if (count < before && before <= leaves.length) {
      Arrays.fill(leaves, count, before, "");
    }
    for (int at = START, end = end(); at < end; at += Long.BYTES) {
      long word = word(at);
      long low = word & (ONES * 0x7F);
      long capitals = (low + ONES * (0x80 - 'A')) & ~(low + ONES * (0x7F - 'Z')) & ~word;
      long latinCapitals = word & (word << 1); // And a few other bytes from 0xC0 on, harmlessly.
      Bytes.setWord(bytes, at, word | ((capitals | latinCapitals) & (ONES << 7)) >>> 2);
    }
    for (int leaf = 0; leaf < count; leaf++) {
      bytes[end(leaf)] = EDGE;
    }
  }

  int leaves() {
    return count;
  }

  int start(int leaf) {
    return starts[leaf];
  }

  /** The place of the edge after the leaf. */
  int end(int leaf) {
    return starts[leaf + 1] - 1;
  }

  /** Just past the last edge. */
  int end() {
    return starts[count];
  }

  /** The first byte is the lowest. */
  long word(int at) {
    return Bytes.word(bytes, at);
  }

  byte[] bytes() {
    return bytes;
  }

  byte[] copy(int from, int to) {
    return Arrays.copyOfRange(bytes, from, to);
  }

  boolean has(byte[] part, int at) {
    return Arrays.equals(bytes, at, at + part.length, part, 0, part.length);
  }

  /** Whether the needle is really where its bytes are. */
  boolean confirms(Needle needle, int at) {
    int found = Arrays.binarySearch(starts, 0, count, at);
    int leaf = found >= 0 ? found : -found - 2;
    for (int i = 0; i < needle.text().length(); i++) {
      char next = leaves[leaf].charAt(at - starts[leaf] + i);
      if ((needle.ignoreCase() ? CaseFolding.fold(next) : next) != needle.text().charAt(i)) {
        return false;
      }
    }
    return true;
  }

  /** Returns false, to go on to the next leaf. */
  @SuppressWarnings("deprecation") // The one way to copy Latin-1 text without an array between.
  private boolean append(String text) {
    int start = end();
    int end = start + text.length();
    if (end + ROOM_AFTER > bytes.length || count == leaves.length) {
      grow(end);
    }
    if (isLatin1(text)) {
      text.getBytes(0, text.length(), bytes, start);
    } else {
      for (int i = 0; i < text.length(); i++) {
        bytes[start + i] = byteOf(text.charAt(i));
      }
    }
    leaves[count++] = text;
    starts[count] = end + 1;
    return false;
  }

  private void grow(int end) {
    if (end + ROOM_AFTER > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(end + ROOM_AFTER, 2 * bytes.length));
      bytes[START - 1] = EDGE;
    }
    if (count == leaves.length) {
      leaves = Arrays.copyOf(leaves, 2 * count + 1);
      starts = Arrays.copyOf(starts, leaves.length + 1);
    }
  }

  /** The JIT drops the loop for a string that is stored as Latin-1. */
  private static boolean isLatin1(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) > 0xFF) {
        return false;
      }
    }
    return true;
  }

  /** Greek mu must read as the micro sign, which differs from it only in case. */
  private static byte byteOf(char next) {
    int folded = CaseFolding.fold(next);
    return (byte) (folded <= 0xFF ? folded : 0x80 | (folded - 'μ' + 'µ'));
  }
}
