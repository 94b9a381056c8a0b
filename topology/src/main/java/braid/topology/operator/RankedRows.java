package braid.topology.operator;

import static java.util.Objects.requireNonNull;

import braid.compiler.function.SortedCounts;
import braid.schemas.binary.ByteReader;
import braid.schemas.binary.ByteWriter;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A bag of rows in their order. When memory is short, a large one moves to its owner's shelf. */
final class RankedRows implements Tier {
  private final RowOrder order;
  private final SortedCounts<RowOrder.Ranked> counts;
  private final Overflow overflow;
  private long heldBytes;
  private long shelveAtBytes = Overflow.nextShelvingBytes(0);

  RankedRows(RowOrder order, Overflow overflow) {
    this.order = order;
    counts = new SortedCounts<>(order);
    this.overflow = overflow;
  }

  @Override
  public void change(RowOrder.Ranked row, long times) {
    counts.change(row, times);
    if (counts.heapBytes() > shelveAtBytes && overflow.isCrowded()) {
      shelve();
    }
    weigh();
  }

  long count(RowOrder.Ranked row) {
    return counts.count(row);
  }

  @Override
  public long size() {
    return counts.size();
  }

  boolean isEmpty() {
    return counts.size() == 0;
  }

  @Override
  public Map.Entry<RowOrder.Ranked, Long> first() {
    return requireNonNull(counts.first());
  }

  Map.Entry<RowOrder.Ranked, Long> last() {
    return requireNonNull(counts.last());
  }

  Map.@Nullable Entry<RowOrder.Ranked, Long> above(RowOrder.Ranked row, boolean orEqual) {
    return counts.above(row, orEqual);
  }

  Map.@Nullable Entry<RowOrder.Ranked, Long> below(RowOrder.Ranked row) {
    return counts.below(row);
  }

  void forEach(Receiver receiver) {
    counts.forEach((ranked, times) -> receiver.accept(ranked.row(), times, Receiver.NO_HANDLE));
  }

  long ownersShelvedBytes() {
    return overflow.shelvedBytes();
  }

  boolean isShelved() {
    return counts.isShelved();
  }

  @Override
  public boolean isSmall() {
    return !counts.isShelved() && counts.heapBytes() <= Overflow.LARGEST_COLD_BYTES;
  }

  @Override
  public void shelve() {
    counts.shelve(overflow);
    shelveAtBytes = Overflow.nextShelvingBytes(counts.heapBytes());
    weigh();
  }

  @Override
  public void write(ByteWriter out) {
    counts.write(out);
  }

  @Override
  public void read(ByteReader in) {
    SortedCounts.read(in, order, counts::change);
    weigh();
  }

  @Override
  public void clear() {
    counts.clear();
    weigh();
  }

  private void weigh() {
    if (counts.heapBytes() != heldBytes) {
      overflow.hold(counts.heapBytes() - heldBytes);
      heldBytes = counts.heapBytes();
    }
  }
}
