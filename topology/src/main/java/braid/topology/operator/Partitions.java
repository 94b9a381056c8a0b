package braid.topology.operator;

import static java.util.Objects.requireNonNull;

import braid.schemas.binary.ByteReader;
import braid.schemas.binary.ByteWriter;
import braid.schemas.type.Footprint;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What an operator keeps for each key, and can compute again after a restart. When memory is short,
 * a sweep moves the parts that were not used since the last one to {@link ColdKeys}.
 */
final class Partitions<P extends Partitions.Part> {
  /** One key's state, which counts its own heap in the operator's {@link Overflow}. */
  abstract static class Part {
    boolean used;

    /** Whether it is small enough to be written and read whole. */
    abstract boolean isSmall();

    /** Moves what it can of a large one to the shelf. */
    void shelve() {}

    abstract void write(ByteWriter out);

    /** Takes on what was written. It is empty until then. */
    abstract void read(ByteReader in);

    /** Gives back its heap. */
    abstract void drop();
  }

  private static final int PART_BYTES = 112;

  private final Tuples tuples;
  private final Overflow overflow;
  private final Supplier<P> factory;
  private final Map<HashedKey, P> hot = new LinkedHashMap<>(2);
  private @Nullable ColdKeys cold;

  Partitions(Tuples tuples, Overflow overflow, Supplier<P> factory) {
    this.tuples = tuples;
    this.overflow = overflow;
    this.factory = factory;
  }

  /** The key's part, which is empty if it is new. It stays on the heap until the next sweep. */
  P of(@Nullable Object[] key) {
    HashedKey hashed = new HashedKey(key);
    P part = hot.get(hashed);
    if (part != null) {
      part.used = true;
      return part;
    }
    part = cold == null ? null : cold.take(key, (handle, unused) -> takeBack(handle));
    part = part == null ? factory.get() : part;
    hot.put(hashed, part);
    overflow.hold(heapBytes(key));
    return part;
  }

  /** Forgets a key that has just been asked for. */
  void remove(@Nullable Object[] key) {
    requireNonNull(hot.remove(new HashedKey(key))).drop();
    overflow.hold(-heapBytes(key));
  }

  /** Sweeps, if memory is short. No part may be in the middle of a change. */
  void makeRoom() {
    if (overflow.needsSweep()) {
      hot.entrySet().removeIf(entry -> goesCold(entry.getKey().key, entry.getValue()));
      overflow.swept();
    }
  }

  /** A cold part is seen as a copy. */
  void forEach(Consumer<P> action) {
    hot.values().forEach(action);
    if (cold != null) {
      cold.forEach(
          (handle, unused) -> {
            P copy = read(handle);
            action.accept(copy);
            copy.drop();
          });
    }
  }

  long storedBytes() {
    return overflow.shelvedBytes() + (cold == null ? 0 : cold.storedBytes());
  }

  void close() {
    if (cold != null) {
      cold.clear();
    }
    overflow.clear();
  }

  private boolean goesCold(@Nullable Object[] key, P part) {
    if (part.used) {
      part.used = false;
      return false;
    }
    if (!part.isSmall()) {
      part.shelve();
      return false;
    }
    cold = cold == null ? new ColdKeys(tuples) : cold;
    cold.put(key, tuples.scratch(key, part::write), 0);
    part.drop();
    overflow.hold(-heapBytes(key));
    return true;
  }

  private P takeBack(int handle) {
    P part = read(handle);
    tuples.release(handle);
    return part;
  }

  private P read(int handle) {
    P part = factory.get();
    part.read(tuples.more(handle));
    return part;
  }

  private static long heapBytes(@Nullable Object[] key) {
    return PART_BYTES + Footprint.ofRow(key);
  }
}
