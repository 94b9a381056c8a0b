package braid.topology.operator;

import braid.compiler.expr.Expr;
import braid.compiler.function.KeyHash;
import braid.compiler.shape.Floor;
import braid.store.KeyedQueue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A tap's events by one key. It serves every window length and every join or aggregate on that key,
 * since entries have times. An entry that no window holds may name a tuple that is gone.
 */
final class EventIndex {
  /** What an index of a tap is by. */
  record Subject(List<Expr> keys, Floor.Weight weight) {}

  final KeyedQueue entries;
  final Followers<KeyedWindow.Watch> watches = new Followers<>();
  final Crowds crowds;
  private final Tuples tuples;
  private final Keys keys;
  private final Weigher weigher;

  /** How many operators use it. */
  int users;

  EventIndex(Tuples tuples, Subject subject) {
    this.tuples = tuples;
    keys = Keys.quiet(subject.keys());
    weigher = new Weigher(subject.weight());
    entries = new KeyedQueue(tuples.store(), !subject.weight().equals(Floor.Weight.ONE));
    crowds = new Crowds(entries);
  }

  int keyOf(@Nullable Object[] event) {
    return KeyedQueue.key(keys.hash(event));
  }

  float weightOf(@Nullable Object[] event) {
    return weigher.of(event);
  }

  /** Adds an event that came before now, of which no window is told. */
  void restore(@Nullable Object[] event, int handle, long timeMs) {
    entries.add(keyOf(event), timeMs, handle, weightOf(event), 0);
  }

  void arrive(@Nullable Object[] event, int handle, long timeMs) {
    int key = keyOf(event);
    float weight = weightOf(event);
    boolean mayBeCrowded = entries.add(key, timeMs, handle, weight, crowds.lowestFloor());
    List<KeyedWindow.Watch> watching = watches.of(key);
    for (int i = 0; i < watching.size(); i++) {
      watching.get(i).arrive(event, handle, timeMs, weight);
    }
    crowds.audit(event, timeMs);
    if (mayBeCrowded) {
      crowds.check(key);
    }
  }

  void probe(RangeWindow window, @Nullable Object[] key, Index.Visitor visitor) {
    for (long at = held(window, entries.newest(KeyedQueue.key(KeyHash.ofRow(key))));
        at != KeyedQueue.NONE;
        at = held(window, entries.older(at))) {
      @Nullable Object[] row = tuples.row(entries.handle(at));
      if (keys.are(key, row) && !visitor.visit(row, 1)) {
        return;
      }
    }
  }

  /** The first entry of a chain, from this one on, that the window holds. */
  long held(RangeWindow window, long from) {
    long at = from;
    while (at != KeyedQueue.NONE && !window.holds(entries.time(at))) {
      at = entries.isInOrder(at) ? KeyedQueue.NONE : entries.older(at);
    }
    return at;
  }
}
