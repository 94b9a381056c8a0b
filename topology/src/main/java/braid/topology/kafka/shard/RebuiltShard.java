package braid.topology.kafka.shard;

import braid.compiler.plan.Declaration;
import braid.compiler.plan.Plan;
import braid.compiler.plan.Source;
import braid.schemas.format.RawRecord;
import braid.schemas.result.Incident;
import braid.store.TupleStore;
import braid.topology.engine.Blueprint;
import braid.topology.engine.Output;
import braid.topology.engine.Shard;
import braid.topology.kafka.task.Instance;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A shard that was made before its task could write. Its output waits until the task can. */
final class RebuiltShard implements Output {
  private final Plan plan;
  private final List<Consumer<Output>> waiting = new ArrayList<>();
  private final Shard shard;
  private @Nullable Output output;

  RebuiltShard(Instance instance, int partition, TupleStore restored) {
    Blueprint blueprint = instance.plans().caughtUp();
    plan = blueprint.plan();
    shard = new Shard(partition, blueprint, restored, this);
  }

  Plan plan() {
    return plan;
  }

  Shard connect(Output to) {
    output = to;
    waiting.forEach(this::pass);
    waiting.clear();
    return shard;
  }

  @Override
  public void result(Declaration query, long timeMs, boolean insert, @Nullable Object[] row) {
    pass(to -> to.result(query, timeMs, insert, row));
  }

  @Override
  public void link(Declaration query, byte[] record) {
    pass(to -> to.link(query, record));
  }

  @Override
  public void alert(Incident incident, long timeMs, boolean fires) {
    pass(to -> to.alert(incident, timeMs, fires));
  }

  @Override
  public void deadLetter(Source source, RawRecord record, String reason) {
    pass(to -> to.deadLetter(source, record, reason));
  }

  @Override
  public void late(Source source, int partition, long offset) {
    pass(to -> to.late(source, partition, offset));
  }

  @Override
  public void expressionFailed(int nodeId, String message) {
    pass(to -> to.expressionFailed(nodeId, message));
  }

  @Override
  public void queryFailed(Declaration query, String reason) {
    pass(to -> to.queryFailed(query, reason));
  }

  @Override
  public void editFailed(Declaration query, int keptEdition, String reason) {
    pass(to -> to.editFailed(query, keptEdition, reason));
  }

  @Override
  public void send(int shard, byte[] batch) {
    pass(to -> to.send(shard, batch));
  }

  private void pass(Consumer<Output> call) {
    if (output == null) {
      waiting.add(call);
    } else {
      call.accept(output);
    }
  }
}
