package braid.topology.match;

import java.util.Arrays;
import java.util.Collection;

/**
 * Files each needle that must start a leaf, or each that must end it, under a hash of all of it. A
 * search hashes inward from that edge a word at a time, and stops once no needle goes on as the
 * text does.
 */
final class EdgeTable extends NeedleTable {
  private static final long MULTIPLIER = 0xC2B2AE3D27D4EB4FL;

  private final boolean fromEnd;

  /** The hashes of the needles' first words. */
  private KeyFilter paths = new KeyFilter(0, Long.BYTES);

  /** For each word from the edge, a bit for each of its bytes at which some needle stops. */
  private byte[] stops = {};

  EdgeTable(boolean fromEnd) {
    super(Long.BYTES);
    this.fromEnd = fromEnd;
  }

  @Override
  void scan(FoldedText text, FoundNeedles found) {
    for (int leaf = 0; leaf < text.leaves(); leaf++) {
      scan(text, text.start(leaf), text.end(leaf), found);
    }
  }

  private void scan(FoldedText text, int start, int end, FoundNeedles found) {
    long path = 0;
    for (int words = 0; words < stops.length && words * Long.BYTES <= end - start; words++) {
      long word = word(text, start, end, words);
      long lengths = 0;
      for (int left = stops[words] & 0xFF; left != 0; left &= left - 1) {
        int bytes = Integer.numberOfTrailingZeros(left) + 1;
        lengths |= filter.bit(key(path, word, bytes)) << bytes;
      }
      for (; lengths != 0; lengths &= lengths - 1) {
        int bytes = Long.numberOfTrailingZeros(lengths);
        int at = fromEnd ? end - words * Long.BYTES - bytes : start;
        check(key(path, word, bytes), text, at, found);
      }
      path = extend(path, word);
      if (!paths.mayHave(path)) {
        return;
      }
    }
  }

  @Override
  void fileOne(Watched watched) {
    FoldedText text = FoldedText.of(watched.needle.text());
    int last = watched.needle.text().length() - 1;
    int words = last / Long.BYTES;
    long path = 0;
    for (int i = 0; i < words; i++) {
      path = extend(path, word(text, FoldedText.START, text.end(0), i));
      paths.add(path);
    }
    if (words >= stops.length) {
      stops = Arrays.copyOf(stops, words + 1);
    }
    stops[words] |= (byte) (1 << (last % Long.BYTES));
    long word = word(text, FoldedText.START, text.end(0), words);
    file(watched, key(path, word, last % Long.BYTES + 1), 0);
  }

  @Override
  void fileAll(Collection<Watched> all) {
    int words = all.stream().mapToInt(each -> each.needle.text().length() / Long.BYTES).sum();
    paths = new KeyFilter(words, Long.BYTES);
    stops = new byte[0];
    all.forEach(this::fileOne);
  }

  /** Its lowest byte is the nearest to the edge. */
  private long word(FoldedText text, int start, int end, int number) {
    return fromEnd
        ? Long.reverseBytes(text.word(end - (number + 1) * Long.BYTES))
        : text.word(start + number * Long.BYTES);
  }

  /** The hash of the words that led to {@code path}, and then the first bytes of one more. */
  static long key(long path, long word, int bytes) {
    return path + (word & (-1L >>> (Long.SIZE - Byte.SIZE * bytes)));
  }

  static long extend(long path, long word) {
    return Long.rotateLeft((path + word) * MULTIPLIER, Integer.SIZE);
  }
}
