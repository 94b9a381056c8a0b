package braid.compiler.function;

import static java.util.Objects.requireNonNull;

import braid.schemas.binary.ByteReader;
import braid.schemas.binary.ByteWriter;
import braid.schemas.type.Footprint;
import braid.schemas.type.Values;
import it.unimi.dsi.fastutil.objects.Object2ObjectOpenCustomHashMap;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Counts the values of rows that leave in the order of their times, in bounded memory. When there
 * are too many values, it forgets those whose latest row is oldest. Those rows also leave first, so
 * whenever the rows have few enough values, it has counted them all.
 */
final class RecentCounts {
  /** A value's rows that are later than {@code afterMs}. */
  private record Seen(Object value, long count, long afterMs, long latestMs) {}

  private static final SortedCounts.Kind<Seen> BY_VALUE =
      new SortedCounts.Kind<>() {
        @Override
        public int compare(Seen a, Seen b) {
          return Values.compare(a.value, b.value);
        }

        @Override
        public void write(Seen seen, ByteWriter out) {
          out.writeValue(seen.value);
          out.writeUnsigned(seen.count);
          out.writeSigned(seen.afterMs);
          out.writeSigned(seen.latestMs);
        }

        @Override
        public Seen read(ByteReader in) {
          return new Seen(
              requireNonNull(in.readValue()), in.readUnsigned(), in.readSigned(), in.readSigned());
        }

        @Override
        public long heapBytes(Seen seen) {
          return Footprint.ENTRY + Footprint.of(seen.value);
        }
      };

  private final long mostValues;
  private final Object2ObjectOpenCustomHashMap<Object, Seen> hot =
      new Object2ObjectOpenCustomHashMap<>(2, ValueEquality.SEEDED);
  private long hotBytes;

  /** The values that were shelved, and have not come since. */
  private @Nullable SortedCounts<Seen> cold;

  /** Made when it is asked for, which it never is while there are too many values. */
  private @Nullable Ranking ranking;

  private long rows;
  private long countedRows;
  private long forgottenUpToMs = Long.MIN_VALUE;

  RecentCounts(long mostValues) {
    this.mostValues = mostValues;
  }

  void add(Object value, long timeMs, long times) {
    rows += times;
    Seen unseen = new Seen(value, 0, forgottenUpToMs, timeMs);
    Seen seen = find(unseen);
    if (timeMs > seen.afterMs) {
      long latestMs = Math.max(seen.latestMs, timeMs);
      replace(seen, new Seen(seen.value, seen.count + times, seen.afterMs, latestMs));
      if (values() > mostValues + mostValues / 4) {
        forgetOldest();
      }
    }
  }

  boolean isEmpty() {
    return rows == 0;
  }

  /** Whether the rows have few enough values, which depends on nothing that has left. */
  boolean isExact() {
    return countedRows == rows && values() <= mostValues;
  }

  List<Object> top(long limit) {
    if (ranking == null) {
      ranking = new Ranking();
      for (Seen seen : all()) {
        ranking.recount(seen.value, 0, seen.count);
      }
    }
    return List.copyOf(ranking.top(limit).keySet());
  }

  long heapBytes() {
    return 3L * Footprint.ENTRY
        + hotBytes
        + (cold == null ? 0 : cold.heapBytes())
        + (ranking == null ? 0 : ranking.heapBytes());
  }

  void shelve(Shelf shelf) {
    SortedCounts<Seen> sorted = cold == null ? new SortedCounts<>(BY_VALUE) : cold;
    hot.values().forEach(seen -> sorted.change(seen, 1));
    sorted.shelve(shelf);
    cold = sorted;
    hot.clear();
    hot.trim();
    hotBytes = 0;
    if (ranking != null) {
      ranking.shelve(shelf);
    }
  }

  void write(ByteWriter out) {
    out.writeUnsigned(rows);
    out.writeSigned(forgottenUpToMs);
    out.writeUnsigned(values());
    all().forEach(seen -> BY_VALUE.write(seen, out));
  }

  void read(ByteReader in) {
    rows = in.readUnsigned();
    forgottenUpToMs = in.readSigned();
    for (int left = in.readInt(); left > 0; left--) {
      admit(BY_VALUE.read(in));
    }
  }

  private long values() {
    return hot.size() + (cold == null ? 0 : cold.size());
  }

  private List<Seen> all() {
    List<Seen> all = new ArrayList<>(hot.values());
    if (cold != null) {
      cold.forEach((seen, once) -> all.add(seen));
    }
    return all;
  }

  /** What is known of the value, which is then hot, or else {@code unseen}. */
  private Seen find(Seen unseen) {
    Seen seen = hot.get(unseen.value);
    if (seen != null || cold == null || cold.count(unseen) == 0) {
      return seen == null ? unseen : seen;
    }
    seen = requireNonNull(cold.above(unseen, true)).getKey();
    cold.change(seen, -1);
    countedRows -= seen.count;
    admit(seen);
    return seen;
  }

  /** More than {@code mostValues} have a row as late as any that is forgotten. */
  private void forgetOldest() {
    List<Seen> all = all();
    long[] timesMs = all.stream().mapToLong(Seen::latestMs).sorted().toArray();
    forgottenUpToMs = timesMs[(int) (timesMs.length - 1 - mostValues)];
    if (cold != null) {
      cold.clear();
      cold = null;
    }
    if (ranking != null) {
      ranking.clear();
      ranking = null;
    }
    hot.clear();
    hotBytes = 0;
    countedRows = 0;
    all.stream().filter(seen -> seen.latestMs > forgottenUpToMs).forEach(this::admit);
  }

  private void admit(Seen seen) {
    hot.put(seen.value, seen);
    hotBytes += BY_VALUE.heapBytes(seen);
    countedRows += seen.count;
  }

  private void replace(Seen before, Seen after) {
    if (before.count > 0) {
      hotBytes -= BY_VALUE.heapBytes(before);
      countedRows -= before.count;
    }
    if (after.count > 0) {
      admit(after);
    } else {
      hot.remove(after.value);
    }
    if (ranking != null) {
      ranking.recount(after.value, before.count, after.count);
    }
  }
}
