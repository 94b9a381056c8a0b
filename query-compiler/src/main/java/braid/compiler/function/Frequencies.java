package braid.compiler.function;

import braid.schemas.binary.ByteReader;
import braid.schemas.binary.ByteWriter;
import java.util.ArrayList;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The most frequent values: mode, top_k and histogram. Ties go to the lesser value. */
final class Frequencies extends ValueAccumulator {
  private final ValueCounts counts = new ValueCounts();
  private final Ranking ranking = new Ranking();
  private final long limit;

  Frequencies(AggregateContext context, long limit) {
    super(context);
    this.limit = limit;
  }

  @Override
  void accept(Object value, long times) {
    long before = counts.add(value, times);
    ranking.recount(value, before, before + times);
  }

  @Override
  public @Nullable Object value() {
    Map<Object, Long> top = ranking.top(limit);
    if (top.isEmpty()) {
      return null;
    }
    return switch (context.call().function()) {
      case "mode" -> top.keySet().iterator().next();
      case "histogram" -> top;
      default -> new ArrayList<>(top.keySet());
    };
  }

  @Override
  public long heapBytes() {
    return counts.heapBytes() + ranking.heapBytes();
  }

  @Override
  public void shelve(Shelf shelf) {
    counts.shelve(shelf);
    ranking.shelve(shelf);
  }

  @Override
  public void write(ByteWriter out) {
    counts.write(out);
  }

  @Override
  public void read(ByteReader in) {
    SortedCounts.read(in, SortedCounts.VALUES, this::accept);
  }
}
