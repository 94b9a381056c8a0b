package braid.topology.operator;

import braid.schemas.type.Values;
import org.jspecify.annotations.Nullable;

/**
 * A key of a large map. It is hashed once, and the map's entries keep the hash, so a change to one
 * entry reads the values of no other.
 */
class HashedKey {
  final @Nullable Object[] key;
  private final int hash;

  HashedKey(@Nullable Object[] key) {
    this.key = key;
    hash = Keys.BY_VALUE.hashCode(key);
  }

  HashedKey(HashedKey other) {
    key = other.key;
    hash = other.hash;
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof HashedKey hashed && Values.equalRows(key, hashed.key);
  }

  @Override
  public final int hashCode() {
    return hash;
  }
}
