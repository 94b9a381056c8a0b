package braid.topology.kafka.task;

import braid.compiler.plan.Declaration;
import braid.compiler.plan.Plan;
import braid.compiler.plan.Source;
import braid.compiler.shape.Revision;
import braid.schemas.binary.ByteWriter;
import braid.schemas.format.BadRecordException;
import braid.schemas.format.RawRecord;
import braid.schemas.result.Incident;
import braid.topology.engine.Output;
import braid.topology.kafka.client.DeadLetter;
import braid.topology.kafka.report.Failure;
import braid.topology.kafka.report.Fault;
import braid.topology.kafka.report.Page;
import braid.topology.quota.Usage;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * The engine's output, to topics. A record that Kafka refuses would kill the stream thread and
 * every query on it, so each is checked first, and becomes a dead letter if it cannot be written.
 */
public final class TopicOutput implements Output {
  /** Room for a batch's and a record's framing, and a header with the query's name. */
  static final int RECORD_OVERHEAD_BYTES = 1024;

  private static final int LONGEST_MESSAGE = 500;

  private final Task task;
  private final String exchange;
  private final DeadLetters deadLetters;
  private final Tallier tallier;
  private final ByteWriter scratch = new ByteWriter();

  /** By the query's key. While one is being replaced, it has one for each edition. */
  private final Map<String, List<ResultEncoder>> encoders = new HashMap<>();

  private final Map<Integer, Failure> failures;
  private final Map<Integer, Long> late;

  private final Map<String, Fault> faults = new TreeMap<>();
  private final Map<Object, Page> pages = new LinkedHashMap<>();
  private Plan plan;

  /** Goes on counting from what the task last reported. */
  public TopicOutput(
      Task task,
      Plan plan,
      Tallier tallier,
      Map<Integer, Failure> failures,
      Map<Integer, Long> late,
      List<Fault> faults) {
    this.task = task;
    this.exchange = task.instance().topics().exchange();
    this.tallier = tallier;
    this.deadLetters = new DeadLetters(task);
    this.failures = new HashMap<>(failures);
    this.late = new HashMap<>(late);
    faults.forEach(fault -> this.faults.put(fault.query(), fault));
    this.plan = plan;
    adopt(plan, Revision.NONE);
  }

  @Override
  public void result(Declaration query, long timeMs, boolean insert, @Nullable Object[] row) {
    tallier.countResult(query.key());
    ResultEncoder encoder = encoder(query);
    byte[] key = encoder.key(row);
    Headers headers = encoder.headers();
    String refusal;
    try {
      byte[] value = encoder.values().value(timeMs, insert, row, headers, scratch);
      refusal = refusal(encoder.topic(), key.length + value.length);
      if (refusal == null) {
        task.write(encoder.topic(), key, value, headers);
        return;
      }
    } catch (BadRecordException e) {
      refusal = shortened(String.valueOf(e.getMessage()));
    }
    byte[] json = encoder.values().json(timeMs, insert, row, scratch);
    deadLetters.write(DeadLetter.ofOutput(query.name(), encoder.topic(), json, refusal));
  }

  /** A record that cannot be written leaves a gap, which its dead letter can fill. */
  @Override
  public void link(Declaration query, byte[] record) {
    tallier.countResult(query.key());
    String topic = task.instance().topics().resultsOf(query);
    byte[] key = query.name().getBytes(StandardCharsets.UTF_8);
    String refusal = refusal(topic, key.length + record.length);
    if (refusal == null) {
      task.write(topic, key, record, null);
    } else {
      deadLetters.write(DeadLetter.ofOutput(query.name(), topic, record, refusal));
    }
  }

  @Override
  public void alert(Incident incident, long timeMs, boolean fires) {
    tallier.countResult(incident.alert());
    String topic = incident.topic() == null ? task.instance().topics().results() : incident.topic();
    byte[] key = ResultEncoder.key(incident.name(), incident.key());
    byte[] value = incident.toJson(timeMs, fires, task.nowMs());
    String refusal = refusal(topic, key.length + value.length);
    if (refusal == null) {
      task.write(topic, key, value, ResultEncoder.headers(incident.name()));
    } else {
      deadLetters.write(DeadLetter.ofOutput(incident.name(), topic, value, refusal));
    }
    Page page = Page.of(incident, timeMs, fires);
    // Of the events of one transaction that have equal labels, only the last is news.
    pages.put(incident.resolves() ? page.key() : page.labels(), page);
  }

  @Override
  public void deadLetter(Source source, RawRecord record, String reason) {
    if (source.isLink() && reason.equals("late")) {
      late.merge(source.id(), 1L, Long::sum);
    }
    deadLetters.write(DeadLetter.ofRecord(source.name(), record, shortened(reason)));
  }

  @Override
  public void late(Source source, int partition, long offset) {
    late.merge(source.id(), 1L, Long::sum);
    if (source.kind() != Source.Kind.COMPUTED) {
      deadLetters.late(source, partition, offset);
    }
  }

  @Override
  public void expressionFailed(int nodeId, String message) {
    failures.merge(nodeId, new Failure(1, shortened(message), task.nowMs()), Failure::plus);
  }

  @Override
  public void send(int shard, byte[] batch) {
    // Kafka Streams itself answers for the exchange's existence, and a small batch always fits.
    String refusal = batch.length < 1_000_000 ? null : refusal(exchange, batch.length);
    if (refusal == null) {
      task.sendToShard(exchange, shard, batch);
    } else {
      deadLetters.write(DeadLetter.ofOutput(null, exchange, null, refusal));
    }
  }

  /** Asks the catalog to free a query, and to give it the state {@code failed}. */
  @Override
  public void queryFailed(Declaration query, String reason) {
    editFailed(query, Fault.NONE, reason);
  }

  @Override
  public void editFailed(Declaration query, int keptEdition, String reason) {
    int version = plan.definition(query.key()).version();
    Fault fault = new Fault(query.key(), version, keptEdition, shortened(reason));
    if (faults.putIfAbsent(query.key(), fault) == null) {
      task.hurry();
    }
  }

  /** Forgets what has left the plan. It must come before the engine adopts the plan. */
  public void adopt(Plan next, Revision revision) {
    plan = next;
    revision.keys().forEach(encoders::remove);
    faults.values().removeIf(fault -> !fault.concerns(plan));
    failures.keySet().retainAll(plan.nodes().keySet());
    late.keySet().retainAll(plan.sources().keySet());
  }

  /** Writes what is still owed. It must come before each commit. */
  public void flush() {
    deadLetters.flush();
    pages.values().forEach(page -> task.report(page.key(), page));
    pages.clear();
  }

  /** Every few seconds, reports what the task has done. The role gives what only it knows. */
  public void tally(
      Supplier<Map<Integer, Long>> rows,
      Supplier<Map<String, Usage>> usage,
      LongSupplier migratedBytes) {
    if (tallier.isDue()) {
      tallier.report(plan, rows.get(), usage.get(), migratedBytes.getAsLong());
    }
  }

  /** By operator id. */
  public Map<Integer, Failure> failures() {
    return Map.copyOf(failures);
  }

  public List<Fault> faults() {
    return List.copyOf(faults.values());
  }

  /** By source id. */
  public Map<Integer, Long> lateCounts() {
    return Map.copyOf(late);
  }

  private ResultEncoder encoder(Declaration query) {
    List<ResultEncoder> known = encoders.computeIfAbsent(query.key(), key -> new ArrayList<>(1));
    for (int i = 0; i < known.size(); i++) {
      if (known.get(i).query().equals(query)) {
        return known.get(i);
      }
    }
    ResultEncoder encoder =
        new ResultEncoder(query, task.instance().topics(), task.instance().serdes());
    known.add(encoder);
    return encoder;
  }

  private @Nullable String refusal(String topic, int bytes) {
    int limit = task.instance().cluster().maxRecordBytes(topic);
    if (limit == 0) {
      return "the topic " + topic + " does not exist";
    }
    return bytes + RECORD_OVERHEAD_BYTES <= limit
        ? null
        : "%s bytes are too many for the topic %s, whose limit is %s"
            .formatted(bytes, topic, limit);
  }

  private static String shortened(String message) {
    return message.length() <= LONGEST_MESSAGE
        ? message
        : message.substring(0, message.offsetByCodePoints(LONGEST_MESSAGE, -1)) + "…";
  }
}
