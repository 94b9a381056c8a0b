package braid.store;

import static java.util.Objects.requireNonNull;

import java.util.PriorityQueue;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Gives back (time, handle) smallest time first, and equal times in arrival order.
 *
 * <p>It is an external merge sort that can be read while it is written. An entry that is in order
 * joins a plain queue. Stragglers gather in a batch, which becomes a sorted run when it is full or
 * holds the next entry. Queue and runs are read and written only in sequence, so they spill well.
 *
 * <p>A straggler is earlier than the queue's last entry. So the queue empties last, and among equal
 * times the order of arrival is: the queue, the runs from the oldest, the batch.
 */
public final class ReorderBuffer {
  private static final class Run implements Comparable<Run> {
    final HandleQueue entries;
    final long number;
    long firstTime;

    Run(HandleQueue entries, long number) {
      this.entries = entries;
      this.number = number;
      this.firstTime = entries.time(entries.first());
    }

    @Override
    public int compareTo(Run other) {
      int byTime = Long.compare(firstTime, other.firstTime);
      return byTime != 0 ? byTime : Long.compare(number, other.number);
    }
  }

  private final Pager pager;
  private final HandleQueue inOrder;
  private final UnsortedEntries stragglers = new UnsortedEntries();
  // Kept out of the heap, so that a run which stays ahead costs one comparison an entry.
  private @Nullable Run firstRun;
  private final PriorityQueue<Run> otherRuns = new PriorityQueue<>(1);
  private long runsMade;
  private long largestTime;
  private int size;

  /** Kept at hand, since schedulers ask for it several times in each instant. */
  private long firstTime = Long.MAX_VALUE;

  /** A buffer that stays on the heap. */
  public ReorderBuffer() {
    this(Pager.NONE);
  }

  /** A buffer that spills with the store. Empty it or {@link #clear} it before dropping it. */
  public ReorderBuffer(TupleStore store) {
    this(store.pager());
  }

  private ReorderBuffer(Pager pager) {
    this.pager = pager;
    this.inOrder = new HandleQueue(pager);
  }

  public void add(long time, int handle) {
    if (size == 0 || time >= largestTime) {
      largestTime = time;
      inOrder.add(time, handle);
    } else {
      stragglers.add(time, handle);
      if (stragglers.isFull()) {
        sortStragglers();
      }
    }
    size = Math.incrementExact(size);
    firstTime = Math.min(firstTime, time);
  }

  /** The smallest time, or {@link Long#MAX_VALUE} if the buffer is empty. */
  public long firstTime() {
    return firstTime;
  }

  /** Removes the first entry, and returns its handle. */
  public int poll() {
    long inOrderTime = inOrder.time(inOrder.first());
    if (stragglers.smallestTime() < Math.min(inOrderTime, firstRunTime())) {
      sortStragglers();
    }
    size--;
    int handle = inOrderTime <= firstRunTime() ? inOrder.removeFirst() : pollFirstRun();
    firstTime =
        size == 0
            ? Long.MAX_VALUE
            : Math.min(
                inOrder.time(inOrder.first()), Math.min(firstRunTime(), stragglers.smallestTime()));
    return handle;
  }

  public int size() {
    return size;
  }

  public boolean isEmpty() {
    return size == 0;
  }

  /** Visits every handle, in no set order. */
  public void forEach(IntConsumer action) {
    forEach(inOrder, action);
    if (firstRun != null) {
      forEach(firstRun.entries, action);
    }
    for (Run run : otherRuns) {
      forEach(run.entries, action);
    }
    for (int i = 0; i < stragglers.size(); i++) {
      action.accept(stragglers.handle(i));
    }
  }

  public void clear() {
    inOrder.clear();
    stragglers.clear();
    for (; firstRun != null; firstRun = otherRuns.poll()) {
      firstRun.entries.clear();
    }
    size = 0;
    firstTime = Long.MAX_VALUE;
  }

  private long firstRunTime() {
    return firstRun == null ? Long.MAX_VALUE : firstRun.firstTime;
  }

  private void sortStragglers() {
    HandleQueue sorted = new HandleQueue(pager);
    stragglers.drainSorted(sorted);
    if (firstRun != null) {
      otherRuns.add(firstRun);
    }
    otherRuns.add(new Run(sorted, runsMade++));
    firstRun = otherRuns.poll();
  }

  private int pollFirstRun() {
    Run run = requireNonNull(firstRun);
    int handle = run.entries.removeFirst();
    if (run.entries.isEmpty()) {
      firstRun = otherRuns.poll();
      return handle;
    }
    run.firstTime = run.entries.time(run.entries.first());
    Run second = otherRuns.peek();
    if (second != null && second.compareTo(run) < 0) {
      firstRun = otherRuns.poll();
      otherRuns.add(run);
    }
    return handle;
  }

  private static void forEach(HandleQueue queue, IntConsumer action) {
    for (long position = queue.first(); position < queue.end(); position++) {
      action.accept(queue.handle(position));
    }
  }
}
