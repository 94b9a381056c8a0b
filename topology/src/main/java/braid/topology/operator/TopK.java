package braid.topology.operator;

import static java.util.Objects.requireNonNull;

import braid.compiler.plan.Op;
import braid.schemas.binary.ByteReader;
import braid.schemas.binary.ByteWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * ORDER BY … LIMIT. Each partition's rows lie in three tiers: those skipped by OFFSET, those shown,
 * and the rest. A change goes to its tier, and rows then move across the borders until the first
 * two are full. If the input never removes a row, the rest can never return and is not kept.
 */
final class TopK extends Operator {
  private static final int SHOWN = 1;
  private static final int REST = 2;
  private static final int PARTITION_BYTES = 540;

  private final class Partition extends Partitions.Part {
    final List<RankedRows> leaders =
        List.of(new RankedRows(order, overflow), new RankedRows(order, overflow));
    final List<Tier> tiers =
        List.of(leaders.get(0), leaders.get(SHOWN), new RunnersUp(order, overflow));

    /** Its key, while it has changes that are not balanced. */
    @Nullable Object @Nullable [] changedKey;

    Partition() {
      overflow.hold(PARTITION_BYTES);
    }

    long size(int tier) {
      return tiers.get(tier).size();
    }

    @Override
    boolean isSmall() {
      return tiers.stream().allMatch(Tier::isSmall);
    }

    @Override
    void shelve() {
      tiers.forEach(Tier::shelve);
    }

    @Override
    void write(ByteWriter out) {
      tiers.forEach(tier -> tier.write(out));
    }

    @Override
    void read(ByteReader in) {
      tiers.forEach(tier -> tier.read(in));
    }

    @Override
    void drop() {
      tiers.forEach(Tier::clear);
      overflow.hold(-PARTITION_BYTES);
    }

    void add(RowOrder.Ranked row, long times) {
      int tier = 0;
      while (tier < REST
          && (size(tier) == 0 || order.compare(row, leaders.get(tier).last().getKey()) > 0)) {
        tier++;
      }
      change(tier, row, times);
    }

    void remove(RowOrder.Ranked row, long times) {
      long left = times;
      for (int tier = 0; tier < REST && left > 0; tier++) {
        long taken = Math.min(left, leaders.get(tier).count(row));
        if (taken > 0) {
          change(tier, row, -taken);
          left -= taken;
        }
      }
      // What is not in the first tiers is in the rest, which need not be read for it.
      change(REST, row, -left);
    }

    void balance() {
      for (int tier = 0; tier < REST; tier++) {
        while (size(tier) > capacities[tier]) {
          move(leaders.get(tier).last(), tier, tier + 1, size(tier) - capacities[tier]);
        }
        for (int from = tier + 1; from <= REST; from++) {
          while (size(tier) < capacities[tier] && size(from) > 0) {
            move(tiers.get(from).first(), from, tier, capacities[tier] - size(tier));
          }
        }
      }
      if (winners != null) {
        tiers.get(REST).clear();
      }
    }

    private void move(Map.Entry<RowOrder.Ranked, Long> row, int from, int to, long most) {
      long times = Math.min(row.getValue(), most);
      change(from, row.getKey(), -times);
      change(to, row.getKey(), times);
    }

    private void change(int tier, RowOrder.Ranked row, long times) {
      tiers.get(tier).change(row, times);

      if (tier == SHOWN) {
        shown.add(row.row(), times);
      }
      if (tier != REST && winners != null) {
        kept.add(row.row(), times);
      }
    }
  }

  private final Keys partitionBy;
  private final RowOrder order;
  private final long[] capacities;

  /** The first two tiers, stored, if the input cannot be read again. */
  private final @Nullable StoredRows winners;

  private final Overflow overflow = new Overflow(this);
  private final Partitions<Partition> partitions =
      new Partitions<>(tuples, overflow, Partition::new);
  private final List<Partition> changed = new ArrayList<>();
  private final Changes shown = new Changes(meter);
  private final Changes kept = new Changes(meter);
  private final Receiver downstream = this::emit;

  TopK(Context context, Op.TopK op) {
    super(context);
    partitionBy = new Keys(op.partitionBy(), this::failed);
    order = new RowOrder(op.order(), this::failed);
    capacities = new long[] {op.offset(), op.limit()};
    winners = op.appendOnly() ? new StoredRows(tuples, id) : null;
  }

  @Override
  public void accept(@Nullable Object[] row, long times, int handle) {
    if (!meter.isHalted()) {
      change(row, times);
      scheduler.touch(this);
    }
  }

  private void change(@Nullable Object[] row, long times) {
    @Nullable Object[] key = partitionBy.of(row);
    Partition partition = partitions.of(key);
    if (times > 0) {
      partition.add(order.rank(row), times);
    } else {
      partition.remove(order.rank(row), -times);
    }
    if (partition.changedKey == null) {
      partition.changedKey = key;
      changed.add(partition);
    }
  }

  @Override
  void finish(long nowMs) {
    balance();
    StoredRows stored = winners;
    if (stored != null) {
      kept.drain((row, times, handle) -> stored.change(row, times));
    }
    shown.drain(downstream);
  }

  private void balance() {
    for (Partition partition : changed) {
      @Nullable Object[] key = requireNonNull(partition.changedKey);
      partition.changedKey = null;
      partition.balance();
      if (partition.size(0) + partition.size(SHOWN) + partition.size(REST) == 0) {
        partitions.remove(key);
      }
    }
    changed.clear();
    partitions.makeRoom();
  }

  @Override
  void restoreOwned(int handle, long count) {
    requireNonNull(winners).restore(handle, count);
  }

  @Override
  void rebuild() {
    Receiver again =
        (row, times, handle) -> {
          change(row, times);
          balance();
          shown.clear();
          kept.clear();
        };
    if (winners != null) {
      winners.forEach(again);
    } else {
      input().replay(again);
    }
  }

  @Override
  void replay(Receiver receiver) {
    partitions.forEach(partition -> partition.leaders.get(SHOWN).forEach(receiver));
  }

  @Override
  void close() {
    partitions.close();
    if (winners != null) {
      winners.clear();
    }
  }

  @Override
  public long storedBytes() {
    return partitions.storedBytes() + (winners == null ? 0 : winners.bytes());
  }
}
