package braid.topology.kafka.task;

import static java.nio.charset.StandardCharsets.UTF_8;

import braid.compiler.plan.Plan;
import braid.compiler.stored.PlanRecords;
import braid.schemas.format.RawRecord;
import braid.topology.engine.Blueprint;
import braid.topology.kafka.cluster.Cluster;
import braid.topology.kafka.cluster.Log;

/**
 * The newest committed plan, which all tasks of an instance share. One thread keeps following the
 * plan topic, and a task that cannot wait for that thread reads ahead by itself.
 */
public final class PlanFollower {
  private final Cluster cluster;
  private final String topic;
  private final PlanRecords.Reader reader;
  private volatile Blueprint newest;
  private volatile long position;

  PlanFollower(Cluster cluster, String topic, int widthIfNew) {
    this.cluster = cluster;
    this.topic = topic;
    this.reader = new PlanRecords.Reader(widthIfNew);
    this.newest = new Blueprint(reader.plan());
  }

  public Plan current() {
    return newest.plan();
  }

  /** The current plan, ready to be adopted. */
  public Blueprint newest() {
    return newest;
  }

  /** The next offset of the plan topic. */
  public long position() {
    return position;
  }

  /** The plan once every transaction that is open now has ended. */
  public Blueprint caughtUp() {
    readTo(cluster.endOffset(topic, 0));
    return newest;
  }

  /** A plan at least as new as one that another task has already seen. */
  public Blueprint atLeast(int version) {
    if (newest.version() < version && caughtUp().version() < version) {
      throw new IllegalStateException(
          "%s has lost version %s of the plan, and ends at %s"
              .formatted(topic, version, newest.version()));
    }
    return newest;
  }

  /** The plan as of this offset, or a newer one. The instance calls this before anything else. */
  public Plan readTo(long endOffset) {
    reached(cluster.readTo(topic, 0, position, endOffset, this::add));
    return current();
  }

  /** Takes in what this log has next. */
  public void follow(Log log) {
    Log.Slice slice = log.read(topic, 0, position);
    slice.records().forEach(this::add);
    reached(slice.nextOffset());
  }

  private synchronized void add(RawRecord record) {
    if (record.offset() >= position && record.key() != null) {
      reader.add(new String(record.key(), UTF_8), record.buffer());
      position = record.offset() + 1;
    }
  }

  /** Compaction leaves old versions incomplete, so each reading builds only its last. */
  private synchronized void reached(long nextOffset) {
    position = Math.max(position, nextOffset);
    if (reader.plan().version() > newest.version()) {
      newest = newest.prepare(reader.plan());
    }
  }
}
