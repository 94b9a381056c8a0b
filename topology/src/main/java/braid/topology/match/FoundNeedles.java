package braid.topology.match;

import java.util.Arrays;

/**
 * The numbers of the needles that a row has. They are bits in words, and each group of 64 words has
 * a summary with a bit for each word that is not empty. The others hold what earlier rows left.
 */
final class FoundNeedles {
  long[] words = {};
  long[] summaries = {};

  void makeRoomFor(int number) {
    int word = number / Long.SIZE;
    if (word >= words.length) {
      words = Arrays.copyOf(words, word + word / 2 + 1);
      summaries = Arrays.copyOf(summaries, (words.length - 1) / Long.SIZE + 1);
    }
  }

  void add(int number) {
    int word = number >>> 6;
    words[word] = current(word) | 1L << number;
    summaries[word >>> 6] |= 1L << word;
  }

  boolean has(int number) {
    return (current(number >>> 6) & (1L << number)) != 0;
  }

  void clear() {
    summaries[0] = 0;
    if (summaries.length > 1) {
      Arrays.fill(summaries, 0);
    }
  }

  private long current(int word) {
    return words[word] & -((summaries[word >>> 6] >>> word) & 1);
  }
}
