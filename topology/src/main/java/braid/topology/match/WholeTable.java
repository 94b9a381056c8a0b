package braid.topology.match;

import java.util.Collection;

/** Files each needle that must be a whole leaf under a hash of it, so a leaf costs one look-up. */
final class WholeTable extends NeedleTable {
  WholeTable() {
    super(Long.BYTES);
  }

  @Override
  void scan(FoldedText text, FoundNeedles found) {
    for (int leaf = 0; leaf < text.leaves(); leaf++) {
      long key = key(text, text.start(leaf), text.end(leaf));
      if (filter.mayHave(key)) {
        check(key, text, text.start(leaf), found);
      }
    }
  }

  @Override
  void fileOne(Watched watched) {
    FoldedText text = FoldedText.of(watched.needle.text());
    file(watched, key(text, FoldedText.START, text.end(0)), 0);
  }

  @Override
  void fileAll(Collection<Watched> all) {
    all.forEach(this::fileOne);
  }

  /** Of the bytes up to the edge, and the edge. */
  private static long key(FoldedText text, int start, int edge) {
    long path = 0;
    int at = start;
    for (; at + Long.BYTES <= edge; at += Long.BYTES) {
      path = EdgeTable.extend(path, text.word(at));
    }
    return EdgeTable.key(path, text.word(at), edge - at + 1);
  }
}
