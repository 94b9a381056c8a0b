package braid.topology.match;

import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.Collection;
import java.util.function.LongToIntFunction;

/**
 * Files each needle that may stand anywhere under one gram: a stretch of it, of fixed length, as a
 * long. A search slides that window over the text and tests one bit for each place.
 *
 * <p>It does the job of an Aho-Corasick automaton, but no step waits for a load from the step
 * before, and its size does not grow with the needles' length. It also passes over most places:
 * wherever a gram of 8 stands, one of its four pieces of 5 starts at a multiple of 4.
 */
final class GramTable extends NeedleTable {
  private final int gramLength;
  private final int stride;
  private final long gramMask;
  private KeyFilter pieces = filter;

  GramTable(int gramLength) {
    super(gramLength);
    this.gramLength = gramLength;
    stride = Math.max(1, gramLength / 2);
    gramMask = -1L >>> (Long.SIZE - Byte.SIZE * gramLength);
  }

  @Override
  int mostWorthSeeking() {
    return Long.BYTES / stride;
  }

  @Override
  void scan(FoldedText text, FoundNeedles found) {
    int end = text.end() - gramLength;
    for (int from = FoldedText.START; from < end; from += Long.SIZE * stride) {
      int steps =
          Math.min(Long.SIZE, (end - from + stride - 1) >>> Integer.numberOfTrailingZeros(stride));
      long hits = pieces.bits(text.bytes(), from + stride - 1, steps, stride);
      for (; hits != 0; hits &= hits - 1) {
        checkGrams(text, from + Long.numberOfTrailingZeros(hits) * stride, found);
      }
    }
  }

  @Override
  void fileOne(Watched watched) {
    fileByCheapest(watched, gram -> isTaken(gram) ? 1 : 0);
  }

  /** What many needles have in common, such as {@code \windows}, most texts have too. */
  @Override
  void fileAll(Collection<Watched> all) {
    pieces = new KeyFilter(all.size() * stride, gramLength - stride + 1);
    Long2IntOpenHashMap uses = new Long2IntOpenHashMap();
    for (Watched watched : all) {
      FoldedText text = FoldedText.of(watched.needle.text());
      for (int at = FoldedText.START; at + gramLength < text.end(); at++) {
        uses.addTo(gram(text, at), 1);
      }
    }
    all.forEach(
        watched -> fileByCheapest(watched, gram -> uses.get(gram) + (isTaken(gram) ? 1 : 0)));
  }

  private void checkGrams(FoldedText text, int from, FoundNeedles found) {
    long hits = stride == 1 ? 1 : filter.bits(text.bytes(), from, stride, 1);
    for (; hits != 0; hits &= hits - 1) {
      int at = from + Long.numberOfTrailingZeros(hits);
      check(gram(text, at), text, at, found);
    }
  }

  private void fileByCheapest(Watched watched, LongToIntFunction cost) {
    FoldedText text = FoldedText.of(watched.needle.text());
    int best = 0;
    int lowest = Integer.MAX_VALUE;
    for (int at = text.end(0) - gramLength; at >= FoldedText.START; at--) {
      int own = cost.applyAsInt(gram(text, at));
      if (own < lowest) {
        lowest = own;
        best = at;
      }
    }
    for (int i = 0; i < stride; i++) {
      pieces.add(text.word(best + i));
    }
    file(watched, gram(text, best), best - FoldedText.START);
  }

  private long gram(FoldedText text, int at) {
    return text.word(at) & gramMask;
  }
}
