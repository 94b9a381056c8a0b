package braid.topology.operator;

import static java.util.Objects.requireNonNull;

import braid.compiler.logical.EventColumn;
import braid.compiler.plan.Op;
import braid.store.HandleQueue;
import braid.store.ReorderBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where the events that pass one predicate enter a stage. It keeps them, by time, for its longest
 * {@link RangeWindow}: each window is only a cursor on that one queue. A late event that would
 * break the queue's order is kept apart, as a straggler.
 */
final class Tap extends Operator {
  /** A window that holds handles of its own. */
  interface Keeper {
    /** After a restart, offers an event that came at {@code entryMs}, in the order of entry. */
    void restore(@Nullable Object[] row, int handle, long entryMs);
  }

  /** Old events are let go in batches, which no result can tell. */
  private static final long SWEEP_MS = 256;

  final HandleQueue queue = new HandleQueue(tuples.store());
  final ReorderBuffer stragglers = new ReorderBuffer(tuples.store());
  final List<RangeWindow> ranges = new ArrayList<>();
  private final List<Keeper> keepers = new ArrayList<>();

  final TupleSizes sizes = new TupleSizes();
  private final boolean byEntry;
  private List<RangeWindow> watched = List.of();
  private final Map<EventIndex.Subject, EventIndex> indexesBySubject = new LinkedHashMap<>(0);
  private List<EventIndex> indexes = List.of();
  private long keepMs;

  Tap(Context context, Op.Tap op) {
    super(context);

    byEntry = op.byEntry();
  }

  /** An event's own time, which is the first of the hidden columns that end its row. */
  static long timeOf(@Nullable Object[] event) {
    return (Long) requireNonNull(event[event.length - EventColumn.COUNT]);
  }

  @Override
  public void accept(@Nullable Object[] row, long times, int handle) {
    sizes.see(handle, tuples);
    long nowMs = scheduler.evaluatedMs();
    long timeMs = byEntry ? nowMs : timeOf(row);
    if (nowMs - timeMs < keepMs) {
      boolean inOrder = keep(handle, timeMs);
      for (int i = 0; i < indexes.size(); i++) {
        indexes.get(i).arrive(row, handle, timeMs);
      }
      for (int i = 0; i < watched.size(); i++) {
        watched.get(i).arrive(row, handle, timeMs, inOrder);
      }
    }
    emit(row, 1, handle);
  }

  /** Has a window that reads this tap filled again after a restart. */
  <W extends Operator & Keeper> void refill(W window) {
    keepers.add(window);
    window.onDisconnect(() -> keepers.remove(window));
  }

  void restore(@Nullable Object[] row, int handle, long entryMs) {
    sizes.see(handle, tuples);
    long timeMs = byEntry ? entryMs : timeOf(row);
    if (scheduler.evaluatedMs() - timeMs < keepMs) {
      keep(handle, timeMs);
      indexes.forEach(index -> index.restore(row, handle, timeMs));
    }
    keepers.forEach(keeper -> keeper.restore(row, handle, entryMs));
  }

  /** The index of its events, which is kept until {@code user} and all others have disconnected. */
  EventIndex index(EventIndex.Subject subject, Operator user) {
    EventIndex index = indexesBySubject.computeIfAbsent(subject, this::newIndex);
    index.users++;
    user.onDisconnect(() -> index.users--);
    return index;
  }

  private EventIndex newIndex(EventIndex.Subject subject) {
    EventIndex index = new EventIndex(tuples, subject);
    for (long at = queue.first(); at < queue.end(); at++) {
      index.restore(tuples.row(queue.handle(at)), queue.handle(at), queue.time(at));
    }
    stragglers.forEach(
        handle -> index.restore(tuples.row(handle), handle, timeOf(tuples.row(handle))));
    return index;
  }

  private boolean keep(int handle, long timeMs) {
    boolean inOrder = queue.isEmpty() || queue.time(queue.end() - 1) <= timeMs;
    if (inOrder) {
      queue.add(timeMs, handle);
    } else {
      stragglers.add(timeMs, handle);
    }
    tuples.retain(handle);

    sweepAfter(timeMs);
    return inOrder;
  }

  @Override
  void wake(long nowMs) {
    // Strictly older than the longest window, so every cursor has passed them.
    while (!queue.isEmpty() && nowMs - queue.time(queue.first()) > keepMs) {
      tuples.release(queue.removeFirst());
    }
    while (!stragglers.isEmpty() && nowMs - stragglers.firstTime() > keepMs) {
      tuples.release(stragglers.poll());
    }
    for (int i = 0; i < indexes.size(); i++) {
      indexes.get(i).entries.removeBefore(nowMs - keepMs);
    }
    start();
  }

  @Override
  void start() {
    if (!queue.isEmpty()) {
      sweepAfter(queue.time(queue.first()));
    }
    if (!stragglers.isEmpty()) {
      sweepAfter(stragglers.firstTime());
    }
  }

  @Override
  void replan() {
    keepMs = ranges.stream().mapToLong(RangeWindow::rangeMs).max().orElse(0);
    watched = ranges.stream().filter(range -> !range.readers.isEmpty()).toList();
    indexes.stream().filter(index -> index.users == 0).forEach(index -> index.entries.clear());
    indexesBySubject.values().removeIf(index -> index.users == 0);
    indexes = List.copyOf(indexesBySubject.values());
    start();
  }

  @Override
  void close() {
    for (long at = queue.first(); at < queue.end(); at++) {
      tuples.release(queue.handle(at));
    }
    stragglers.forEach(tuples::release);
    indexes.forEach(index -> index.entries.clear());
    queue.clear();
    stragglers.clear();
  }

  private void sweepAfter(long timeMs) {
    if (keepMs != Op.FOREVER) {
      scheduler.wakeAt(this, Instants.floor(timeMs + keepMs, SWEEP_MS) + SWEEP_MS);
    }
  }

  @Override
  public long turnover() {
    return emitted;
  }
}
