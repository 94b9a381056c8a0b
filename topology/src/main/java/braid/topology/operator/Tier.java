package braid.topology.operator;

import braid.schemas.binary.ByteReader;
import braid.schemas.binary.ByteWriter;
import java.util.Map;

/** Some of a ranking's rows, which follow each other in its order. */
interface Tier {
  void change(RowOrder.Ranked row, long times);

  /** Counting all copies. */
  long size();

  Map.Entry<RowOrder.Ranked, Long> first();

  boolean isSmall();

  void shelve();

  void write(ByteWriter out);

  void read(ByteReader in);

  void clear();
}
