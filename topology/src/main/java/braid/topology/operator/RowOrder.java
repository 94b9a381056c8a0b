package braid.topology.operator;

import braid.compiler.expr.SortKey;
import braid.compiler.function.SortedCounts;
import braid.schemas.binary.ByteReader;
import braid.schemas.binary.ByteWriter;
import braid.schemas.type.Footprint;
import braid.schemas.type.Values;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** ORDER BY, with NULL last in both directions and ties broken by the row's own columns. */
final class RowOrder implements SortedCounts.Kind<RowOrder.Ranked> {
  /**
   * A row beside its sort keys, so that they are computed once.
   *
   * @param place the first key if it is a number, and else NaN. It settles most comparisons without
   *     a load from elsewhere in memory.
   */
  @SuppressWarnings("ArrayRecordComponent") // Its row is compared by value.
  record Ranked(double place, @Nullable Object[] keys, @Nullable Object[] row) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Ranked ranked && Values.equalRows(row, ranked.row);
    }

    @Override
    public int hashCode() {
      return Keys.BY_VALUE.hashCode(row);
    }
  }

  private final Keys keys;
  private final boolean[] descending;

  RowOrder(List<SortKey> order, Consumer<String> onFailure) {
    keys = new Keys(order.stream().map(SortKey::expr).toList(), onFailure);
    descending = new boolean[order.size()];
    for (int i = 0; i < descending.length; i++) {
      descending[i] = order.get(i).descending();
    }
  }

  Ranked rank(@Nullable Object[] row) {
    return rank(keys.of(row), row);
  }

  @Override
  public void write(Ranked ranked, ByteWriter out) {
    out.writeRow(ranked.keys);
    out.writeRow(ranked.row);
  }

  @Override
  public Ranked read(ByteReader in) {
    return rank(in.readRow(), in.readRow());
  }

  @Override
  public long heapBytes(Ranked ranked) {
    return 2L * Footprint.ENTRY + Footprint.ofRow(ranked.row);
  }

  private Ranked rank(@Nullable Object[] values, @Nullable Object[] row) {
    double place =
        values.length > 0 && values[0] instanceof Number first
            ? first.doubleValue() * (descending[0] ? -1 : 1)
            : Double.NaN;
    return new Ranked(place, values, row);
  }

  @Override
  public int compare(Ranked a, Ranked b) {
    if (a.place < b.place || a.place > b.place) {
      return a.place < b.place ? -1 : 1;
    }
    for (int i = 0; i < descending.length; i++) {
      Object x = a.keys[i];
      Object y = b.keys[i];
      int order =
          descending[i] && x != null && y != null ? Values.compare(y, x) : Values.compare(x, y);
      if (order != 0) {
        return order;
      }
    }
    return Arrays.compare(a.row, b.row, Values::compare);
  }
}
