package braid.topology.match;

import static java.util.Objects.requireNonNull;

import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All the needles that terms look for in one subject. Most are filed, in a table for each kind. A
 * table is searched at most once for a row, however many needles it has, and only if one of them is
 * asked about. The shortest would be found all the time, so a term seeks those for itself.
 */
final class Needles {
  private static final int STARTS = 0;
  private static final int ENDS = 1;
  private static final int WHOLE = 2;
  private static final int GRAMS = 3;

  private final Map<Needle, Watched> byNeedle = new HashMap<>();
  private final @Nullable NeedleTable[] tables = new NeedleTable[GRAMS + 4];
  private final FoundNeedles found = new FoundNeedles();
  private final FoldedText text = new FoldedText();
  private final BitSet numbers = new BitSet();

  private long searchedIn;
  private int kindsSearched;

  /** One bit, which stands for the needle's table. */
  private static int kind(Needle needle) {
    if (needle.atStart() || needle.atEnd()) {
      return 1 << (needle.isWhole() ? WHOLE : needle.atStart() ? STARTS : ENDS);
    }
    return gramLength(needle) << GRAMS;
  }

  static int kinds(Collection<Needle> needles) {
    return needles.stream().mapToInt(Needles::kind).reduce(0, (a, b) -> a | b);
  }

  /** It keeps its number until all who watch it have stopped. */
  Watched watch(Needle needle) {
    Watched watched = byNeedle.get(needle);
    if (watched == null) {
      watched = new Watched(needle, numbers.nextClearBit(0));
      numbers.set(watched.number);
      found.makeRoomFor(watched.number);
      byNeedle.put(needle, watched);
    }
    watched.watchers++;
    return watched;
  }

  void unwatch(Needle needle) {
    Watched watched = watched(needle);
    if (--watched.watchers == 0) {
      byNeedle.remove(needle);
      numbers.clear(watched.number);
    }
  }

  /** Has each search for its kind find a watched needle, until all who filed it have stopped. */
  void file(Needle needle) {
    Watched watched = watched(needle);
    if (watched.filers++ == 0) {
      table(needle).add(watched);
    }
  }

  void unfile(Needle needle) {
    Watched watched = watched(needle);
    if (--watched.filers == 0) {
      table(needle).remove(watched);
    }
  }

  int numberOf(Needle needle) {
    return watched(needle).number;
  }

  /** Adds a needle that need not be filed to what the last search found, if it is there. */
  void seek(Watched watched) {
    watched.seek(text, found);
  }

  /**
   * The filed needles of these kinds in the value's leaves, among any found earlier in the same
   * pass.
   */
  FoundNeedles search(Object value, int kinds, long passNumber) {
    if (searchedIn != passNumber) {
      searchedIn = passNumber;
      kindsSearched = 0;
      text.read(value);
      found.clear();
    }
    for (int left = kinds & ~kindsSearched; left != 0; left &= left - 1) {
      requireNonNull(tables[Integer.numberOfTrailingZeros(left)]).search(text, found);
    }
    kindsSearched |= kinds;
    return found;
  }

  private Watched watched(Needle needle) {
    return requireNonNull(byNeedle.get(needle));
  }

  private NeedleTable table(Needle needle) {
    int number = Integer.numberOfTrailingZeros(kind(needle));
    NeedleTable table = tables[number];
    if (table == null) {
      table =
          switch (number) {
            case STARTS, ENDS -> new EdgeTable(number == ENDS);
            case WHOLE -> new WholeTable();
            default -> new GramTable(gramLength(needle));
          };
      tables[number] = table;
    }
    return table;
  }

  private static int gramLength(Needle needle) {
    return Integer.highestOneBit(Math.min(needle.text().length(), Long.BYTES));
  }
}
