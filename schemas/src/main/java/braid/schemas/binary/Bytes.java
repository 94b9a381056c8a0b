package braid.schemas.binary;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;

/** Searches in part of a byte array, eight bytes at a step where that pays. */
public final class Bytes {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;

  private Bytes() {}

  /** The first place of an ASCII character, or {@code end}. */
  public static int find(byte[] bytes, int start, int end, char wanted) {
    int at = start;
    for (int last = end - 2 * Long.BYTES; at <= last; at += 2 * Long.BYTES) {
      long first = zeros(word(bytes, at) ^ (ONES * wanted));
      long second = zeros(word(bytes, at + Long.BYTES) ^ (ONES * wanted));
      if ((first | second) != 0) {
        return at + (first != 0 ? firstMarked(first) : Long.BYTES + firstMarked(second));
      }
    }
    while (at < end && bytes[at] != wanted) {
      at++;
    }
    return at;
  }

  /**
   * The first place of one byte that has another so far after it, or else a place from {@code end}
   * on. It reads up to a word past them.
   */
  public static int findPair(
      byte[] bytes, int start, int end, byte first, int distance, byte second) {
    long firsts = ONES * (first & 0xFF);
    long seconds = ONES * (second & 0xFF);
    for (int at = start; at < end; at += Long.BYTES) {
      long marks = zeros((word(bytes, at) ^ firsts) | (word(bytes, at + distance) ^ seconds));
      if (marks != 0) {
        return at + firstMarked(marks);
      }
    }
    return end;
  }

  /** Whether this is a space, tab or line break. */
  public static boolean isSpace(byte next) {
    return next == ' ' || next == '\t' || next == '\r' || next == '\n';
  }

  /** The first byte that is not white space, or {@code end}. */
  public static int afterSpace(byte[] bytes, int start, int end) {
    int at = start;
    while (at < end && isSpace(bytes[at])) {
      at++;
    }
    return at;
  }

  /** The number that up to nine digits spell, or -1 if there are none, or anything else. */
  public static int digits(byte[] bytes, int start, int end) {
    int number = 0;
    for (int at = start; at < end; at++) {
      if (bytes[at] < '0' || bytes[at] > '9') {
        return -1;
      }
      number = number * 10 + bytes[at] - '0';
    }
    return start < end ? number : -1;
  }

  /** Where the text begins, which is at {@code start} unless UTF-8's byte-order mark is there. */
  public static int afterByteOrderMark(byte[] bytes, int start, int end) {
    boolean marked =
        end - start >= 3
            && bytes[start] == (byte) 0xEF
            && bytes[start + 1] == (byte) 0xBB
            && bytes[start + 2] == (byte) 0xBF;
    return marked ? start + 3 : start;
  }

  /** The first quote, backslash, control character or byte outside ASCII, or {@code end}. */
  public static int endOfPlainText(byte[] bytes, int start, int end) {
    int at = start;
    for (; at < end && at + Long.BYTES <= bytes.length; at += Long.BYTES) {
      long word = word(bytes, at);
      long quotes = (word ^ (ONES * '"')) - ONES;
      long backslashes = (word ^ (ONES * '\\')) - ONES;
      long found = (word | quotes | backslashes | (word - ONES * ' ')) & HIGH_BITS;
      if (found != 0) {
        return Math.min(end, at + firstMarked(found));
      }
    }
    while (at < end && bytes[at] >= ' ' && bytes[at] != '"' && bytes[at] != '\\') {
      at++;
    }
    return Math.min(end, at);
  }

  /** How many of a word's first bytes are digits. */
  public static int leadingDigits(long word) {
    long values = word ^ (ONES * '0');
    return firstMarked((values | (values + ONES * (0x80 - 10))) & HIGH_BITS);
  }

  /** The number that a word's first digits spell, of which there must be at least one. */
  public static long number(long word, int digits) {
    long values = (word & (ONES * 0x0F)) << (Long.SIZE - Byte.SIZE * digits);
    long pairs = (values * 10 + (values >>> 8)) & 0x00FF00FF00FF00FFL;
    long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000FFFF0000FFFFL;
    return (fours * 10_000 + (fours >>> 32)) & 0xFFFFFFFFL;
  }

  /** Whether {@code part} stands at {@code start}, with at least one more byte after it. */
  public static boolean continuesWith(byte[] bytes, int start, int end, byte[] part) {
    if (part.length >= end - start) {
      return false;
    }
    int i = 0;
    for (; i + Long.BYTES <= part.length; i += Long.BYTES) {
      if (word(bytes, start + i) != word(part, i)) {
        return false;
      }
    }
    for (; i < part.length; i++) {
      if (bytes[start + i] != part[i]) {
        return false;
      }
    }
    return true;
  }

  /** The same as {@link #text} for bytes that are ASCII. */
  @SuppressWarnings("deprecation") // The one constructor that is small enough to be inlined.
  public static String ascii(byte[] bytes, int start, int end) {
    return new String(bytes, 0, start, end - start);
  }

  public static String text(byte[] bytes, int start, int end) {
    return new String(bytes, start, end - start, StandardCharsets.UTF_8);
  }

  /** Eight bytes, of which the first is the lowest. */
  public static long word(byte[] bytes, int at) {
    return (long) WORDS.get(bytes, at);
  }

  public static void setWord(byte[] bytes, int at, long word) {
    WORDS.set(bytes, at, word);
  }

  private static long zeros(long word) {
    return (word - ONES) & ~word & HIGH_BITS;
  }

  private static int firstMarked(long marks) {
    return Long.numberOfTrailingZeros(marks) / Byte.SIZE;
  }
}
