package braid.store;

import java.util.function.IntConsumer;

/**
 * A queue of (time, handle, weight) in which each entry links to the one before it with the same
 * key. Entries leave only from the front, and a link to one that has left ends its chain, so
 * removal touches neither the chains nor the table of their heads.
 *
 * <p>A key is a well-mixed hash that is never 0, and the caller tells apart what shares one. Each
 * key also has an allowance, which its entries' weights use up. The queue neither retains nor
 * releases its handles. {@link #clear} it before dropping it.
 */
public final class KeyedQueue {
  public static final long NONE = -1;

  private static final int DISTANCE = HandleQueue.WIDTH;
  private static final int WEIGHT = DISTANCE + 4;

  private static final int KEY = 0;

  private static final int ALLOWANCE = 8;
  private static final int CELL_WIDTH = 12;
  private static final int EMPTY = 0;

  /** A cell has only a position's low bits, so dead ones must go before those come round again. */
  private static final int REBUILD_MASK = (1 << 30) - 1;

  private final boolean weighted;
  private final Pager pager;
  private final HandleQueue entries;
  private PagedArray cells;
  private int usedCells;

  private long largestTime = Long.MIN_VALUE;

  /** Unless it is {@code weighted}, every weight must be 1, and takes no room. */
  public KeyedQueue(TupleStore store, boolean weighted) {
    this.weighted = weighted;
    pager = store.pager();
    entries = new HandleQueue(pager, weighted ? WEIGHT + Float.BYTES : WEIGHT);
    cells = new PagedArray(pager, CELL_WIDTH);
  }

  /** The key for a hash. */
  public static int key(long hash) {
    // Mixed again, because the keys of one partition have some bits of their hash in common.
    return (int) ((hash * 0x9E3779B97F4A7C15L) >>> 32) | 1;
  }

  /**
   * Adds an entry, and returns whether its key's allowance is used up.
   *
   * @param firstAllowance what a key with no entries starts with
   */
  public boolean add(int key, long time, int handle, float weight, float firstAllowance) {
    long position = entries.end();
    if (usedCells >= cells.capacity() / 4 * 3 || (position & REBUILD_MASK) == 0) {
      rebuild();
    }
    int cell = find(cells, key);
    long head = cells.getLong(cell, KEY);
    long older = newestOf(head);
    usedCells += (int) head == EMPTY ? 1 : 0;
    float before = older == NONE ? firstAllowance : allowanceIn(cell);
    // Rounded down, since a small weight would otherwise leave a large allowance as it is.
    float allowance = Math.nextDown(before - weight);
    cells.setLong(cell, KEY, Integer.toUnsignedLong(key) | position << Integer.SIZE);
    cells.setInt(cell, ALLOWANCE, Float.floatToRawIntBits(allowance));

    int distance = older == NONE ? 0 : (int) (position - older);
    entries.add(time, handle);
    entries.setField(position, DISTANCE, time < largestTime ? ~distance : distance);
    if (weighted) {
      entries.setField(position, WEIGHT, Float.floatToRawIntBits(weight));
    }
    largestTime = Math.max(largestTime, time);
    return !(allowance > 0);
  }

  /** Does nothing for a key that has no entries. */
  public void allow(int key, float allowance) {
    if (usedCells > 0) {
      cells.setInt(find(cells, key), ALLOWANCE, Float.floatToRawIntBits(allowance));
    }
  }

  /** The position of the key's last entry, or {@link #NONE}. */
  public long newest(int key) {
    return usedCells == 0 ? NONE : newestIn(find(cells, key));
  }

  /** The position of the entry before this one with the same key, or {@link #NONE}. */
  public long older(long position) {
    int stored = entries.field(position, DISTANCE);
    int distance = stored < 0 ? ~stored : stored;
    return distance == 0 || position - distance < entries.first() ? NONE : position - distance;
  }

  /** Whether no entry before this one has a later time. */
  public boolean isInOrder(long position) {
    return entries.field(position, DISTANCE) >= 0;
  }

  public long time(long position) {
    return entries.time(position);
  }

  public int handle(long position) {
    return entries.handle(position);
  }

  public float weight(long position) {
    return weighted ? Float.intBitsToFloat(entries.field(position, WEIGHT)) : 1;
  }

  /** The position that the next entry will get. */
  public long end() {
    return entries.end();
  }

  /** Visits each key that has entries. The action must not add any. */
  public void forEachKey(IntConsumer action) {
    for (int cell = 0; cell < cells.capacity(); cell++) {
      if (newestIn(cell) != NONE) {
        action.accept(cells.getInt(cell, KEY));
      }
    }
  }

  /** Removes entries from the front, up to the first whose time is not before {@code time}. */
  public void removeBefore(long time) {
    while (!entries.isEmpty() && entries.time(entries.first()) < time) {
      entries.removeFirst();
    }
    if (entries.size() < usedCells / 8) {
      rebuild();
    }
  }

  public void clear() {
    entries.clear();
    cells.clear();
    usedCells = 0;
  }

  private long newestIn(int cell) {
    return newestOf(cells.getLong(cell, KEY));
  }

  /** {@code head} is a cell's key, and then the low bits of its newest position. */
  private long newestOf(long head) {
    long age = Integer.toUnsignedLong((int) entries.end() - (int) (head >>> Integer.SIZE));
    return (int) head == EMPTY || age > entries.size() ? NONE : entries.end() - age;
  }

  /** The key's high bits choose the cell, so that rebuilding reads and writes pages in sequence. */
  private static int home(PagedArray table, int key) {
    return (int) ((Integer.toUnsignedLong(key) * table.capacity()) >>> 32);
  }

  private float allowanceIn(int cell) {
    return Float.intBitsToFloat(cells.getInt(cell, ALLOWANCE));
  }

  /** The key's cell, or else the empty one where it belongs. */
  private static int find(PagedArray table, int key) {
    int cell = home(table, key);
    for (int found = table.getInt(cell, KEY);
        found != key && found != EMPTY;
        found = table.getInt(cell, KEY)) {
      cell = cell + 1 == table.capacity() ? 0 : cell + 1;
    }
    return cell;
  }

  /** Leaves out the keys whose entries have all gone, and leaves the table at most half full. */
  private void rebuild() {
    usedCells = 0;
    forEachKey(key -> usedCells++);
    PagedArray fresh = new PagedArray(pager, CELL_WIDTH);
    fresh.growTo(Math.multiplyExact(usedCells + 1, 2));
    for (int cell = 0; cell < cells.capacity(); cell++) {
      if (newestIn(cell) != NONE) {
        int moved = find(fresh, cells.getInt(cell, KEY));
        fresh.setLong(moved, KEY, cells.getLong(cell, KEY));
        fresh.setInt(moved, ALLOWANCE, cells.getInt(cell, ALLOWANCE));
      }
    }
    cells.clear();
    cells = fresh;
  }
}
