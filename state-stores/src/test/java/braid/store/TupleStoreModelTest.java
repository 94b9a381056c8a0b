package braid.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random histories of a store, its changelog and a standby, checked against a plain list. */
class TupleStoreModelTest {
  private static final long OPEN_SEGMENTS_BYTES = 2L * Segment.MAX_BYTES;

  private static final class Tuple {
    int id;
    int length;
    int handle;
    int count = 1;
    boolean durable;
  }

  private final List<Tuple> live = new ArrayList<>();
  private final Topic topic = new Topic();
  private Map<Integer, Integer> flushedLengths = new TreeMap<>();
  private Random random;
  private Tiers tiers;
  private TupleStore store;
  private TupleStore standby;
  private long standbyOffset;
  private int nextId;

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("seeds", 12));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void agreesWithTheModel(long seed, @TempDir Path directory) {
    random = new Random(seed);
    tiers = new Tiers(new long[] {0, 300_000, 2_500_000, 1L << 30}[(int) (seed % 4)], directory);
    store = new TupleStore(tiers);
    standby = new TupleStore(tiers);
    for (int step = 0; step < 300; step++) {
      takeAStep();
      if (step % 20 == 0) {
        checkEveryTuple();
      }
    }
    checkEveryTuple();

    while (!live.isEmpty()) {
      release(live.size() - 1);
    }
    migrateFully();
    flush();
    catchUpStandby();
    assertThat(store.stats().allocatedBytes()).isZero();
    assertThat(standby.stats().allocatedBytes()).isZero();
    assertThat(topic.compactedRecords()).isZero();
    store.close();
    standby.close();
    assertThat(tiers.memoryBytes()).isZero();
    assertThat(directory).isEmptyDirectory();
  }

  private void takeAStep() {
    int times = 1 + random.nextInt(1 << random.nextInt(12));
    switch (random.nextInt(20)) {
      case 0, 1, 2, 3, 4, 5 -> append(times);
      case 6 -> repeat(times / 4, this::retain);
      case 7, 8 -> repeat(times, () -> release(0));
      case 9, 10 -> repeat(times, () -> release(random.nextInt(live.size())));
      case 11 -> repeat(times, () -> release(live.size() - 1));
      case 12 -> repeat(times / 2, this::forget);
      case 13 -> store.migrate(random.nextInt(100_000));
      case 14 -> migrateFully();
      case 15, 16, 17 -> flush();
      case 18 -> topic.compact(random.nextBoolean() ? random::nextBoolean : () -> true);
      default -> {
        switch (random.nextInt(4)) {
          case 0 -> crashAndRestore();
          case 1 -> swapWithStandby();
          default -> catchUpStandby();
        }
      }
    }
  }

  private void repeat(int times, Runnable action) {
    for (int i = 0; i < times && !live.isEmpty(); i++) {
      action.run();
    }
  }

  private void append(int times) {
    int longest = random.nextInt(3) == 0 ? 12 : 400;
    int durablePercent = new int[] {100, 100, 80, 5}[random.nextInt(4)];
    for (int i = 0; i < times; i++) {
      Tuple tuple = new Tuple();
      tuple.id = nextId++;
      tuple.length = 4 + random.nextInt(random.nextInt(300) == 0 ? 20_000 : longest);
      if (random.nextInt(5_000) == 0) {
        tuple.length = 4 + random.nextInt(700_000);
      }
      tuple.durable = random.nextInt(100) < durablePercent;
      tuple.handle =
          store.append(Tuples.bytes(tuple.id, tuple.length), 0, tuple.length, tuple.durable);
      live.add(tuple);
    }
  }

  private void retain() {
    Tuple tuple = live.get(random.nextInt(live.size()));
    store.retain(tuple.handle);
    tuple.count++;
  }

  private void release(int index) {
    Tuple tuple = live.get(index);
    store.release(tuple.handle);
    if (--tuple.count == 0) {
      live.remove(index);
    }
    assertThat(store.count(tuple.handle)).isEqualTo(tuple.count);
  }

  private void forget() {
    Tuple tuple = live.get(random.nextInt(live.size()));
    store.forget(tuple.handle);
    tuple.durable = false;
  }

  private void migrateFully() {
    Tuples.migrateFully(store);
    StoreStats stats = store.stats();
    long bound = 2 * stats.liveBytes() + OPEN_SEGMENTS_BYTES;
    assertThat(stats.allocatedBytes()).isLessThanOrEqualTo(bound);
    // The file also holds the address table, and rounds each page up to a block.
    assertThat(stats.diskBytes())
        .isLessThanOrEqualTo(bound + bound / 8 + 48 * stats.tuples() + 200_000);
  }

  private void flush() {
    store.flush(topic);
    flushedLengths = new TreeMap<>();
    for (Tuple tuple : live) {
      if (tuple.durable) {
        flushedLengths.put(tuple.id, tuple.length);
      }
    }
    assertThat(store.needsFlush()).isFalse();
    assertThat(topic.compactedBytes())
        .isLessThanOrEqualTo(store.stats().changelogBytes())
        .isLessThanOrEqualTo(changelogBound());
  }

  private long changelogBound() {
    return 2 * flushedLengths.values().stream().mapToLong(n -> n + Segment.HEADER_BYTES).sum()
        + 8192;
  }

  /** Some records may be delivered again, as when Kafka Streams resumes from an older offset. */
  private void catchUpStandby() {
    topic.replay(standby, standbyOffset - Math.max(0, random.nextInt(40) - 20));
    standbyOffset = topic.endOffset();
    standby.rewind();
    assertThat(standby.stats().tuples()).isEqualTo(flushedLengths.size());
  }

  private void crashAndRestore() {
    catchUpStandby();
    store.close();
    store = new TupleStore(tiers);
    topic.replay(store, 0);
    assertThat(store.stats().allocatedBytes()).isLessThanOrEqualTo(changelogBound());
    adoptRestoredTuples();
  }

  private void swapWithStandby() {
    flush();
    catchUpStandby();
    TupleStore promoted = standby;
    standby = store;
    store = promoted;
    adoptRestoredTuples();
  }

  private void adoptRestoredTuples() {
    live.clear();
    Map<Integer, Integer> lengths = new HashMap<>();
    store.forEachRestored(
        handle -> {
          Tuple tuple = new Tuple();
          tuple.id = Tuples.id(store, handle);
          tuple.length = Tuples.read(store, handle).length;
          tuple.handle = handle;
          tuple.durable = true;
          assertThat(lengths.put(tuple.id, tuple.length)).isNull();
          live.add(tuple);
        });
    assertThat(lengths).isEqualTo(flushedLengths);
    checkEveryTuple();
  }

  private void checkEveryTuple() {
    long liveBytes = 0;
    for (Tuple tuple : live) {
      assertThat(Tuples.id(store, tuple.handle)).isEqualTo(tuple.id);
      assertThat(Tuples.read(store, tuple.handle).length).isEqualTo(tuple.length);
      assertThat(store.count(tuple.handle)).isEqualTo(tuple.count);
      liveBytes += Segment.HEADER_BYTES + tuple.length;
    }
    assertThat(store.stats().tuples()).isEqualTo(live.size());
    assertThat(store.stats().liveBytes()).isEqualTo(liveBytes);
  }
}
