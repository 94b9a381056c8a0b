package braid.topology.match;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Numbers of needles, laid out as {@link FoundNeedles} has them but without the empty words. So
 * what the two have in common costs little to find, however large either is.
 */
final class NeedleSet {
  private static final int GROUP_SIZE = Long.SIZE * Long.SIZE;

  private final int group;
  private final long summary;

  /** Each word of the group, and after it how many members come before it. */
  private final long[] wordsAndRanks;

  private final @Nullable NeedleSet laterGroups;

  private NeedleSet(int[] ascending, int from, int to, @Nullable NeedleSet laterGroups) {
    this.laterGroups = laterGroups;
    group = ascending[from] / GROUP_SIZE;
    summary =
        Arrays.stream(ascending, from, to)
            .mapToLong(number -> 1L << (number / Long.SIZE))
            .reduce(0, (a, b) -> a | b);
    wordsAndRanks = new long[2 * Long.bitCount(summary)];
    for (int rank = to - 1; rank >= from; rank--) {
      int place = placeOf(ascending[rank] / Long.SIZE);
      wordsAndRanks[place] |= 1L << ascending[rank];
      wordsAndRanks[place + 1] = rank;
    }
  }

  /** Of at least one number. */
  static NeedleSet of(int[] ascending) {
    NeedleSet set = null;
    for (int to = ascending.length, from = to - 1; from >= 0; from--) {
      if (from == 0 || ascending[from - 1] / GROUP_SIZE != ascending[from] / GROUP_SIZE) {
        set = new NeedleSet(ascending, from, to, set);
        to = from;
      }
    }
    return requireNonNull(set);
  }

  boolean hasAnyOf(FoundNeedles found) {
    for (NeedleSet set = this; set != null; set = set.laterGroups) {
      for (long left = set.summary & found.summaries[set.group]; left != 0; left &= left - 1) {
        if (set.common(Long.numberOfTrailingZeros(left), found) != 0) {
          return true;
        }
      }
    }
    return false;
  }

  /** Visits the bucket of each member that was found. The buckets are in the members' order. */
  void visit(FoundNeedles found, Bucket[] buckets, Pass pass) {
    for (NeedleSet set = this; set != null; set = set.laterGroups) {
      for (long left = set.summary & found.summaries[set.group]; left != 0; left &= left - 1) {
        int word = Long.numberOfTrailingZeros(left);
        for (long hits = set.common(word, found); hits != 0; hits &= hits - 1) {
          buckets[set.rankOf(word, Long.lowestOneBit(hits))].visit(pass);
        }
      }
    }
  }

  private long common(int word, FoundNeedles found) {
    return wordsAndRanks[placeOf(word)] & found.words[group * Long.SIZE + word];
  }

  private int rankOf(int word, long bit) {
    int place = placeOf(word);
    return (int) wordsAndRanks[place + 1] + Long.bitCount(wordsAndRanks[place] & (bit - 1));
  }

  private int placeOf(int word) {
    return 2 * Long.bitCount(summary & ((1L << word) - 1));
  }
}
