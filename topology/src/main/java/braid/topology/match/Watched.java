package braid.topology.match;

import braid.schemas.binary.Bytes;
import org.jspecify.annotations.Nullable;

/** A needle that terms look for. Checking a short one reads nothing but this and the text. */
final class Watched {
  final Needle needle;
  final int number;
  int watchers;
  int filers;

  /** Where its table has it: how far before its key it starts, its slot, and the next one there. */
  int offset;

  int slot;
  @Nullable Watched next;

  // As FoldedText has it, with the edges that it must touch. The two words may overlap.
  private final int length;
  private final long firstWord;
  private final long lastWord;
  private final byte @Nullable [] between;

  private final byte edgesBefore;
  private final boolean needsConfirming;

  Watched(Needle needle, int number) {
    this.needle = needle;
    this.number = number;
    edgesBefore = (byte) (needle.atStart() ? 1 : 0);
    FoldedText text = FoldedText.of(needle.text());
    int from = FoldedText.START - edgesBefore;
    int to = needle.atEnd() ? text.end() : text.end(0);
    length = to - from;
    firstWord = text.word(from);
    lastWord = text.word(Math.max(from, to - Long.BYTES));
    between = length > 2 * Long.BYTES ? text.copy(from + Long.BYTES, to - Long.BYTES) : null;
    needsConfirming = !needle.ignoreCase() || !FoldedText.isUnambiguous(needle.text());
  }

  /** Checks each place that has its first and last byte, until it is found. It touches no edge. */
  void seek(FoldedText text, FoundNeedles found) {
    byte last = (byte) (lastWord >>> (Byte.SIZE * (Math.min(length, Long.BYTES) - 1)));
    int end = text.end() - length;
    for (int at = FoldedText.START; !found.has(number); at++) {
      at = Bytes.findPair(text.bytes(), at, end, (byte) firstWord, length - 1, last);
      if (at >= end) {
        return;
      }
      check(text, at, found);
    }
  }

  /** Adds it to what was found, if it stands at {@code start}. */
  void check(FoldedText text, int start, FoundNeedles found) {
    int at = start - edgesBefore;
    if (start < FoldedText.START || at + length > text.end()) {
      return;
    }
    int wordLength = Math.min(length, Long.BYTES);
    long differences =
        (text.word(at) ^ firstWord) | (text.word(at + length - wordLength) ^ lastWord);
    if (differences << (Long.SIZE - Byte.SIZE * wordLength) == 0
        && (between == null || text.has(between, at + Long.BYTES))
        && (!needsConfirming || found.has(number) || text.confirms(needle, start))) {
      found.add(number);
    }
  }
}
