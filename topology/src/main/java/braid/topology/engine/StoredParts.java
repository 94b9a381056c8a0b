package braid.topology.engine;

import braid.schemas.binary.ByteReader;
import braid.schemas.binary.ByteWriter;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;

/** Parts of a shard's state, each under its owner's id, since an owner may be gone by a restart. */
final class StoredParts {
  private StoredParts() {}

  static <T> void write(Map<Integer, T> owners, BiConsumer<T, ByteWriter> part, ByteWriter out) {
    out.writeUnsigned(owners.size());
    owners.forEach(
        (id, owner) -> {
          ByteWriter own = new ByteWriter();
          part.accept(owner, own);
          out.writeUnsigned(id);
          out.writeUnsigned(own.size());
          out.writeBytes(own.array(), 0, own.size());
        });
  }

  static Map<Integer, byte[]> read(ByteReader in) {
    Map<Integer, byte[]> parts = new HashMap<>();
    for (int left = in.readInt(); left > 0; left--) {
      int id = in.readInt();
      int length = in.readInt();
      parts.put(id, Arrays.copyOfRange(in.array(), in.position(), in.position() + length));
      in.skip(length);
    }
    return parts;
  }
}
