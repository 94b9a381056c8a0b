package braid.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** A compacted topic's partition, in memory. */
final class Topic implements BiConsumer<byte[], byte[]> {
  static final class Entry {
    final long offset;
    final String key;
    final byte[] value;

    Entry(long offset, String key, byte[] value) {
      this.offset = offset;
      this.key = key;
      this.value = value;
    }
  }

  private List<Entry> entries = new ArrayList<>();
  private long endOffset;
  private long writtenBytes;

  @Override
  public void accept(byte[] key, byte[] value) {
    int length = key.length + (value == null ? 0 : value.length);
    assertThat(length).isLessThan(300_000);
    writtenBytes += length;
    entries.add(new Entry(endOffset++, HexFormat.of().formatHex(key), value));
  }

  List<Entry> entries() {
    return entries;
  }

  long endOffset() {
    return endOffset;
  }

  long writtenBytes() {
    return writtenBytes;
  }

  void replay(TupleStore store, long fromOffset) {
    for (Entry entry : entries) {
      if (entry.offset >= fromOffset) {
        store.restore(HexFormat.of().parseHex(entry.key), entry.value);
      }
    }
  }

  TupleStore restored() {
    TupleStore store = new TupleStore();
    replay(store, 0);
    return store;
  }

  /**
   * Removes some of what Kafka may: a record whose key comes again, and a tombstone that is the
   * first record of its key, whether or not every reader has seen it.
   */
  void compact(BooleanSupplier removes) {
    Map<String, Entry> latest = latest();
    Set<String> keysKept = new HashSet<>();
    List<Entry> kept = new ArrayList<>();
    for (Entry entry : entries) {
      boolean removable =
          entry.value != null ? latest.get(entry.key) != entry : !keysKept.contains(entry.key);
      if (!removable || !removes.getAsBoolean()) {
        kept.add(entry);
        keysKept.add(entry.key);
      }
    }
    entries = kept;
  }

  /** Of blocks, which leaves out the rosters. */
  long compactedRecords() {
    return compacted(RecordKey.VERSION).count();
  }

  long compactedBytes() {
    return bytes(compacted(RecordKey.VERSION));
  }

  long rosterBytes() {
    return bytes(compacted(Roster.VERSION));
  }

  private Stream<Entry> compacted(int version) {
    return latest().values().stream()
        .filter(entry -> entry.value != null && entry.key.startsWith("0" + version));
  }

  private static long bytes(Stream<Entry> entries) {
    return entries.mapToLong(entry -> entry.key.length() / 2L + entry.value.length).sum();
  }

  private Map<String, Entry> latest() {
    Map<String, Entry> latest = new HashMap<>();
    entries.forEach(entry -> latest.put(entry.key, entry));
    return latest;
  }
}
