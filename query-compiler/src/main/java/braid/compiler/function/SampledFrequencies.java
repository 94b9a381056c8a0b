package braid.compiler.function;

import static it.unimi.dsi.fastutil.HashCommon.murmurHash3;

import braid.schemas.binary.ByteReader;
import braid.schemas.binary.ByteWriter;
import braid.schemas.type.Footprint;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * approx_top_k over a window of time. It counts all rows, a quarter of them, a quarter of those and
 * so on, each in bounded memory, and answers from the largest sample that has few enough values.
 * Each row's draw is fixed by its event, so the answer depends only on the rows that remain.
 *
 * <p>The call's arguments are the value and the limit, then the event's time, origin and offset.
 */
final class SampledFrequencies implements Accumulator {
  private static final int FEWEST_VALUES = 8192;
  private static final int VALUES_PER_LEADER = 16;

  private final AggregateContext context;
  private final long limit;
  private final List<Evaluator> event;
  private final List<RecentCounts> samples = new ArrayList<>(2);

  SampledFrequencies(AggregateContext context, long limit, List<Evaluator> event) {
    this.context = context;
    this.limit = limit;
    this.event = event;
  }

  @Override
  public void add(@Nullable Object[] row, long times) {
    Object value = context.argument().evaluate(row);
    if (value == null || times == 0) {
      return;
    }
    long timeMs = part(0, row);
    long draw = murmurHash3(murmurHash3(DistinctSketch.hash(value) + part(1, row)) + part(2, row));
    for (int level = 0; level <= Long.numberOfTrailingZeros(draw) / 2; level++) {
      (level < samples.size() ? samples.get(level) : addSample()).add(value, timeMs, times);
    }
    while (!samples.isEmpty() && samples.get(samples.size() - 1).isEmpty()) {
      samples.remove(samples.size() - 1);
    }
  }

  @Override
  public @Nullable Object value() {
    for (RecentCounts sample : samples) {
      if (sample.isExact()) {
        return sample.top(limit);
      }
    }
    return null;
  }

  @Override
  public long heapBytes() {
    long bytes = Footprint.ENTRY;
    for (RecentCounts sample : samples) {
      bytes += sample.heapBytes();
    }
    return bytes;
  }

  @Override
  public void shelve(Shelf shelf) {
    samples.forEach(sample -> sample.shelve(shelf));
  }

  @Override
  public void write(ByteWriter out) {
    out.writeUnsigned(samples.size());
    samples.forEach(sample -> sample.write(out));
  }

  @Override
  public void read(ByteReader in) {
    for (int left = in.readInt(); left > 0; left--) {
      addSample().read(in);
    }
  }

  private RecentCounts addSample() {
    RecentCounts sample = new RecentCounts(Math.max(FEWEST_VALUES, VALUES_PER_LEADER * limit));
    samples.add(sample);
    return sample;
  }

  private long part(int number, @Nullable Object[] row) {
    return event.get(number).evaluate(row) instanceof Long part ? part : 0;
  }
}
