package braid.compiler.function;

import static java.util.Objects.requireNonNull;

import braid.schemas.binary.ByteReader;
import braid.schemas.binary.ByteWriter;
import braid.schemas.type.Footprint;
import braid.schemas.type.Values;
import java.util.LinkedHashMap;
import java.util.Map;

/** Values in the order of their counts, most frequent first. Ties go to the lesser value. */
final class Ranking {
  private record Tally(Object value, long count) {}

  private static final SortedCounts.Kind<Tally> MOST_FREQUENT_FIRST =
      new SortedCounts.Kind<>() {
        @Override
        public int compare(Tally a, Tally b) {
          return a.count == b.count
              ? Values.compare(a.value, b.value)
              : Long.compare(b.count, a.count);
        }

        @Override
        public void write(Tally tally, ByteWriter out) {
          out.writeValue(tally.value);
          out.writeUnsigned(tally.count);
        }

        @Override
        public Tally read(ByteReader in) {
          return new Tally(requireNonNull(in.readValue()), in.readUnsigned());
        }

        @Override
        public long heapBytes(Tally tally) {
          return 3 * Footprint.ENTRY / 2 + Footprint.of(tally.value);
        }
      };

  private final SortedCounts<Tally> tallies = new SortedCounts<>(MOST_FREQUENT_FIRST);

  void recount(Object value, long before, long after) {
    if (after > 0) {
      tallies.change(new Tally(value, after), 1);
    }
    if (before > 0) {
      tallies.change(new Tally(value, before), -1);
    }
  }

  Map<Object, Long> top(long limit) {
    Map<Object, Long> top = new LinkedHashMap<>();
    Tally tally = null;
    for (long left = Math.min(limit, tallies.size()); left > 0; left--) {
      tally = requireNonNull(tallies.above(tally, false)).getKey();
      top.put(tally.value(), tally.count());
    }
    return top;
  }

  long heapBytes() {
    return Footprint.ENTRY + tallies.heapBytes();
  }

  void clear() {
    tallies.clear();
  }

  void shelve(Shelf shelf) {
    tallies.shelve(shelf);
  }
}
