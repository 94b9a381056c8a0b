package braid.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ChangelogTest {
  private final TupleStore store = new TupleStore();
  private final Topic topic = new Topic();

  @Test
  void writesOnlyDurableTuplesThatLiveToTheFlush() {
    store.release(Tuples.append(store, 1, 1000));
    store.forget(Tuples.append(store, 2, 1000));
    store.append(Tuples.bytes(3, 1000), 0, 1000, false);
    store.flush(topic);
    assertThat(topic.endOffset()).isZero();

    Tuples.append(store, 4, 10);
    store.flush(topic);
    assertThat(topic.writtenBytes()).isLessThan(20);
    assertThat(Tuples.durableIds(topic.restored())).containsExactly(4);
  }

  @Test
  void aFlushCostsWhatChanged() {
    int[] handles = Tuples.fill(store, 50_000, 100);
    store.flush(topic);
    long before = topic.writtenBytes();
    assertThat(before).isLessThan(50_000 * 104);

    store.flush(topic);
    assertThat(topic.writtenBytes()).isEqualTo(before);

    store.release(handles[25_000]);
    Tuples.append(store, 50_000, 100);
    store.flush(topic);
    assertThat(topic.writtenBytes() - before).isLessThan(250);
  }

  @Test
  void aTrickleIsMergedIntoFewRecords() {
    for (int id = 0; id < 10_000; id++) {
      Tuples.append(store, id, 30);
      store.flush(topic);
    }

    assertThat(topic.compactedRecords()).isLessThan(store.stats().liveBytes() / 200);
    assertThat(topic.writtenBytes()).isLessThan(10_000 * 400);
    assertThat(Tuples.durableIds(topic.restored())).hasSize(10_000);
  }

  @Test
  void stateThatIsRewrittenAtEveryFlushStaysSmall() {
    Tuples.append(store, 0, 40);
    int state = Tuples.append(store, 1, 40);
    for (int id = 2; id <= 10_000; id++) {
      store.release(state);
      state = Tuples.append(store, id, 40);
      store.migrate(100_000);
      store.flush(topic);
    }

    assertThat(topic.compactedRecords()).isLessThan(25);
    TupleStore restored = topic.restored();
    assertThat(restored.stats().allocatedBytes()).isLessThan(2_000);
    assertThat(Tuples.durableIds(restored)).containsExactly(0, 10_000);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 16_384, 16_385, 65_530, 65_535, 262_144, 262_145, 5_000_000})
  void restoresATupleOfAnySize(int length) {
    byte[] bytes = Tuples.bytes(7, length + 4);
    int handle = store.append(bytes, 4, length, true);
    store.flush(topic);

    TupleStore restored = topic.restored();
    List<byte[]> tuples = new ArrayList<>();
    restored.forEachRestored(each -> tuples.add(Tuples.read(restored, each)));
    assertThat(tuples).hasSize(1);
    assertThat(tuples.get(0)).hasSize(length).isEqualTo(Tuples.read(store, handle));

    store.release(handle);
    store.flush(topic);
    assertThat(topic.compactedRecords()).isZero();
  }

  @Test
  void aFlushCutShortLosesNothingAndItsLeftoversAreCleared() {
    int[] handles = Tuples.fill(store, 3_000, 100);
    store.flush(topic);
    long committed = topic.endOffset();
    for (int id = 0; id < handles.length; id++) {
      if (id % 5 != 0) {
        store.release(handles[id]);
      }
    }
    List<Integer> survivors = Tuples.durableIds(store);
    Tuples.append(store, 3_000, 600_000);
    Tuples.migrateFully(store);
    store.flush(topic);

    for (long cut = committed; cut < topic.endOffset(); cut++) {
      Topic torn = new Topic();
      for (Topic.Entry entry : topic.entries().subList(0, (int) cut)) {
        torn.accept(HexFormat.of().parseHex(entry.key), entry.value);
      }
      TupleStore restored = torn.restored();
      assertThat(Tuples.durableIds(restored)).containsAll(survivors);
      restored.forEachRestored(restored::release);
      restored.flush(torn);
      assertThat(torn.compactedRecords()).isZero();
    }
  }

  @Test
  void aReaderThatMissesTheTombstonesBringsNothingBack() {
    int[] handles = Tuples.fill(store, 3_000, 100);
    store.flush(topic);
    TupleStore standby = topic.restored();
    long read = topic.endOffset();
    Arrays.stream(handles).forEach(store::release);
    store.flush(topic);
    topic.compact(() -> true);
    assertThat(topic.entries()).allMatch(entry -> entry.value != null);

    TupleStore successor = topic.restored();
    Tuples.append(successor, 3_000, 100);
    successor.flush(topic);
    topic.replay(standby, read);

    assertThat(Tuples.durableIds(standby)).containsExactly(3_000);
  }

  @Test
  void whatOutlivesCompactionDoesNotGrowWithTime() {
    int state = Tuples.append(store, 0, 40);
    for (int id = 1; id <= 20_000; id++) {
      store.release(state);
      state = Tuples.append(store, id, 40);
      store.flush(topic);
    }
    topic.compact(() -> true);

    assertThat(topic.entries()).hasSize(Roster.STRIPES + 1);
    assertThat(topic.rosterBytes()).isLessThan(Roster.STRIPES * 10);
    assertThat(Tuples.durableIds(topic.restored())).containsExactly(20_000);
  }

  @ParameterizedTest
  @ValueSource(strings = {"changelog-v1.txt", "changelog-v2.txt"})
  void restoresEachFormat(String file) throws IOException {
    try (InputStream fixture = getClass().getResourceAsStream(file)) {
      for (String line : new String(fixture.readAllBytes(), UTF_8).lines().toList()) {
        String[] fields = line.replaceAll(" *#.*", "").split(" +", -1);
        if (fields.length == 2) {
          byte[] value = fields[1].equals("-") ? null : HexFormat.of().parseHex(fields[1]);
          store.restore(HexFormat.of().parseHex(fields[0]), value);
        }
      }
    }

    List<String> tuples = new ArrayList<>();
    store.forEachRestored(handle -> tuples.add(new String(Tuples.read(store, handle), UTF_8)));
    assertThat(tuples).containsExactlyInAnyOrder("ant", "cat", "eel", "fragments");
  }

  @Test
  void refusesAFutureFormat() {
    assertThatThrownBy(() -> store.restore(new byte[] {3, 0, 1}, null))
        .hasMessage(
            "the stored state has format version 3, and this Braid reads only up to version 2:"
                + " upgrade Braid");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "00", "07", "000005aa", "000101aa0001bb", "00ff7f00", "010205aa"})
  void refusesADamagedRecord(String value) {
    assertThatThrownBy(() -> store.restore(new byte[] {1, 0, 1}, HexFormat.of().parseHex(value)))
        .hasMessage("the changelog holds a record that is damaged or was not written by Braid");
    assertThat(store.stats().tuples()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"0220, 01", "020001, 01", "0200, ''", "0200, 0105"})
  void refusesADamagedRoster(String key, String value) {
    HexFormat hex = HexFormat.of();
    assertThatThrownBy(() -> store.restore(hex.parseHex(key), hex.parseHex(value)))
        .hasMessage("the changelog holds a record that is damaged or was not written by Braid")
        .hasNoCause();
  }

  @Test
  void refusesToRestoreOverChangesThatWereNeverWritten() {
    Tuples.append(store, 1, 10);
    assertThatThrownBy(() -> store.restore(new byte[] {1, 0, 1}, null))
        .hasMessage("the store was changed after its changelog was last written");
  }
}
