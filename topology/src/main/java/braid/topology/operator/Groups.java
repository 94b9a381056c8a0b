package braid.topology.operator;

import static braid.topology.operator.Receiver.NO_HANDLE;

import braid.compiler.function.Accumulator;
import braid.schemas.binary.ByteReader;
import braid.schemas.binary.ByteWriter;
import braid.schemas.type.Footprint;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The groups of one aggregate. Each is either hot, on the heap, or cold: one tuple of its key and
 * accumulators, which spills like any other. When memory is short, a sweep makes cold those that
 * were not used again since the last. A group that is asked for becomes hot. A large one stays hot,
 * and shelves its values instead.
 *
 * <p>Groups that cannot be computed again are logged: each then has a durable tuple, hot or cold.
 */
final class Groups {
  private static final Accumulator[] NO_ACCUMULATORS = {};
  private static final int GROUP_BYTES = 96;
  private static final int ACCUMULATOR_BYTES = 48;

  static final class Group extends HashedKey {
    final Accumulator[] accumulators;
    long rows;
    boolean changed;
    private long valueBytes;

    /** Its values' heap when they were last shelved, or 0 if they never were. */
    private long shelvedAtBytes;

    private int handle = NO_HANDLE;
    private boolean unsaved;
    private boolean used;

    private Group(HashedKey key, Accumulator[] accumulators) {
      super(key);
      this.accumulators = accumulators;
    }

    private void write(ByteWriter out) {
      for (Accumulator accumulator : accumulators) {
        accumulator.write(out);
      }
    }
  }

  private final Operator owner;
  private final Tuples tuples;
  private final List<Supplier<Accumulator>> factories;
  private final boolean logged;
  private final Overflow overflow;
  private final Map<HashedKey, Group> hot = new LinkedHashMap<>(2);
  private final List<Group> unsaved = new ArrayList<>();

  /** The number beside each is its rows. */
  private @Nullable ColdKeys cold;

  Groups(Operator owner, List<Supplier<Accumulator>> factories, boolean logged) {
    this.owner = owner;
    this.tuples = owner.tuples;
    this.factories = factories;
    this.logged = logged;
    overflow = new Overflow(owner);
  }

  /** The key's group, which is new if it has no rows. It stays hot until the next sweep. */
  Group of(@Nullable Object[] key) {
    HashedKey hashed = new HashedKey(key);
    Group group = hot.get(hashed);
    if (group != null) {
      group.used = true;
      return group;
    }
    group = cold == null ? null : cold.take(key, this::takeBack);
    return admit(group == null ? empty(hashed) : group);
  }

  void add(Group group, @Nullable Object[] row, long times) {
    group.rows += times;
    if (group.accumulators.length > 0) {
      for (Accumulator accumulator : group.accumulators) {
        accumulator.add(row, times);
      }
      weighValues(group);
      if (group.valueBytes > Overflow.nextShelvingBytes(group.shelvedAtBytes)
          && overflow.isCrowded()) {
        shelve(group);
      }
    }
  }

  /** An instant that changed the group is over. */
  void settle(Group group, boolean exists) {
    if (!exists) {
      hot.remove(group);
      overflow.hold(-heapBytes(group));
    }
    if (logged && !group.unsaved) {
      if (unsaved.isEmpty()) {
        owner.scheduler.saveLater(owner);
      }
      group.unsaved = true;
      unsaved.add(group);
      // Bounds what a host that seldom saves keeps of groups that are gone.
      if (unsaved.size() > 2 * hot.size() + 1024) {
        save();
      }
    }
  }

  void save() {
    for (Group group : unsaved) {
      group.unsaved = false;
      tuples.disown(group.handle);
      group.handle =
          group.rows == 0 ? NO_HANDLE : tuples.own(owner.id, group.rows, group.key, group::write);
    }
    unsaved.clear();
  }

  /** Takes back a logged group after a restart. */
  void restore(int handle, long rows) {
    Group group = read(handle, rows);
    group.handle = handle;
    // The one group of an aggregate with no keys may be there already, and empty.
    Group placeholder = hot.remove(group);
    overflow.hold(placeholder == null ? 0 : -heapBytes(placeholder));
    admit(group);
  }

  /** Sweeps, if memory is short. No group may be in the middle of an instant. */
  void makeRoom() {
    if (overflow.needsSweep()) {
      save();
      hot.values().removeIf(this::goesCold);
      overflow.swept();
    }
  }

  /** A cold group is seen as a copy. */
  void forEach(Consumer<Group> action) {
    hot.values().forEach(action);
    if (cold != null) {
      cold.forEach((handle, rows) -> action.accept(read(handle, rows)));
    }
  }

  long storedBytes() {
    return overflow.shelvedBytes() + (cold == null ? 0 : cold.storedBytes());
  }

  void clear() {
    for (Group group : unsaved) {
      tuples.disown(group.handle);
      group.handle = NO_HANDLE;
    }
    unsaved.clear();
    hot.values().forEach(group -> tuples.disown(group.handle));
    hot.clear();
    overflow.clear();
    if (cold != null) {
      cold.clear();
      cold = null;
    }
  }

  private boolean goesCold(Group group) {
    if (group.used || group.key.length == 0) {
      group.used = false;
      return false;
    }
    if (group.shelvedAtBytes > 0 || group.valueBytes > Overflow.LARGEST_COLD_BYTES) {
      shelve(group);
      return false;
    }
    cold = cold == null ? new ColdKeys(tuples) : cold;
    cold.put(
        group.key, logged ? group.handle : tuples.scratch(group.key, group::write), group.rows);
    overflow.hold(-heapBytes(group));
    return true;
  }

  private void shelve(Group group) {
    for (Accumulator accumulator : group.accumulators) {
      accumulator.shelve(overflow);
    }
    weighValues(group);
    group.shelvedAtBytes = Math.max(1, group.valueBytes);
  }

  private Group takeBack(int handle, long rows) {
    Group group = read(handle, rows);
    if (logged) {
      group.handle = handle;
    } else {
      tuples.release(handle);
    }
    return group;
  }

  private Group read(int handle, long rows) {
    Group group = empty(new HashedKey(tuples.row(handle)));
    group.rows = rows;
    ByteReader stored = tuples.more(handle);
    for (Accumulator accumulator : group.accumulators) {
      accumulator.read(stored);
    }
    return group;
  }

  private Group empty(HashedKey key) {
    Accumulator[] accumulators =
        factories.isEmpty() ? NO_ACCUMULATORS : new Accumulator[factories.size()];
    for (int i = 0; i < accumulators.length; i++) {
      accumulators[i] = factories.get(i).get();
    }
    return new Group(key, accumulators);
  }

  private Group admit(Group group) {
    hot.put(group, group);
    overflow.hold(heapBytes(group));
    if (group.rows > 0) {
      weighValues(group);
    }
    return group;
  }

  private void weighValues(Group group) {
    long bytes = 0;
    for (Accumulator accumulator : group.accumulators) {
      bytes += accumulator.heapBytes();
    }
    if (bytes != group.valueBytes) {
      overflow.hold(bytes - group.valueBytes);
      group.valueBytes = bytes;
    }
  }

  private long heapBytes(Group group) {
    return GROUP_BYTES
        + (long) ACCUMULATOR_BYTES * group.accumulators.length
        + Footprint.ofRow(group.key)
        + group.valueBytes;
  }
}
