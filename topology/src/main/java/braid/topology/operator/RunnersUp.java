package braid.topology.operator;

import static java.util.Objects.requireNonNull;

import braid.schemas.binary.ByteReader;
import braid.schemas.binary.ByteWriter;
import java.util.HashMap;
import java.util.Map;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * The rows after those that a ranking shows, of which only the first is ever asked for. So only the
 * nearest are kept in order, and a change to any other costs one comparison and a hash. When memory
 * is short all are sorted, since that is how they can be shelved.
 */
final class RunnersUp implements Tier {
  private static final int FEWEST_SORTED = 32;

  /** The rows that come after a border. */
  private final class Unsorted {
    /** Its entries keep their hashes, so a look-up reads no other row. */
    final Map<RowOrder.Ranked, Long> counts = new HashMap<>();

    RowOrder.Ranked border;
    long size;
    long bytes;
    long changes;

    Unsorted(RowOrder.Ranked border) {
      this.border = border;
    }

    void change(RowOrder.Ranked row, long times) {
      size += times;
      changes++;
      int distinct = counts.size();
      counts.merge(row, times, (a, b) -> a + b == 0 ? null : a + b);
      long more = (counts.size() - distinct) * order.heapBytes(row);
      bytes += more;
      overflow.hold(more);
    }
  }

  private final RowOrder order;
  private final Overflow overflow;
  private final RankedRows near;
  private @Nullable Unsorted far;

  /** It grows while the near rows run out too soon to pay for finding more. */
  private int nearTarget = FEWEST_SORTED;

  RunnersUp(RowOrder order, Overflow overflow) {
    this.order = order;
    this.overflow = overflow;
    near = new RankedRows(order, overflow);
  }

  @Override
  public void change(RowOrder.Ranked row, long times) {
    if (times == 0) {
      return;
    }
    if (far == null || order.compare(row, far.border) <= 0) {
      near.change(row, times);
      if (near.size() > 4L * nearTarget && !near.isShelved() && !overflow.isCrowded()) {
        unsortFarthest();
      }
    } else {
      far.change(row, times);
      if (overflow.isCrowded()) {
        sortAll();
      }
    }
  }

  @Override
  public long size() {
    return near.size() + (far == null ? 0 : far.size);
  }

  @Override
  public Map.Entry<RowOrder.Ranked, Long> first() {
    if (near.isEmpty()) {
      sortNearest(requireNonNull(far));
    }
    return near.first();
  }

  @Override
  public boolean isSmall() {
    return far == null && near.isSmall();
  }

  @Override
  public void shelve() {
    sortAll();
    near.shelve();
  }

  @Override
  public void write(ByteWriter out) {
    sortAll();
    near.write(out);
  }

  @Override
  public void read(ByteReader in) {
    near.read(in);
  }

  @Override
  public void clear() {
    dropFar();
    near.clear();
  }

  private void unsortFarthest() {
    Map.Entry<RowOrder.Ranked, Long> last = near.last();
    Unsorted rest = far == null ? new Unsorted(last.getKey()) : far;
    for (; near.size() - last.getValue() >= nearTarget; last = near.last()) {
      near.change(last.getKey(), -last.getValue());
      rest.change(last.getKey(), last.getValue());
    }
    rest.border = last.getKey();
    far = rest;
  }

  private void sortNearest(Unsorted rest) {
    boolean wasSoon = rest.changes < rest.counts.size();
    nearTarget = wasSoon ? 2 * nearTarget : Math.max(FEWEST_SORTED, nearTarget / 2);
    PriorityQueue<RowOrder.Ranked> nearest = new PriorityQueue<>(order.reversed());
    for (RowOrder.Ranked row : rest.counts.keySet()) {
      if (nearest.size() < nearTarget) {
        nearest.add(row);
      } else if (order.compare(row, nearest.element()) < 0) {
        nearest.remove();
        nearest.add(row);
      }
    }
    rest.border = nearest.element();
    for (RowOrder.Ranked row : nearest) {
      long times = requireNonNull(rest.counts.get(row));
      rest.change(row, -times);
      near.change(row, times);
    }
    rest.changes = 0;
  }

  private void sortAll() {
    Unsorted rest = far;
    dropFar();
    if (rest != null) {
      rest.counts.forEach(near::change);
    }
  }

  private void dropFar() {
    if (far != null) {
      overflow.hold(-far.bytes);
      far = null;
    }
  }
}
