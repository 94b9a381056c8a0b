package braid.benchmarks.sigma;

import braid.benchmarks.workload.Json;
import braid.compiler.Compiler;
import braid.compiler.Script;
import braid.compiler.StatementException;
import braid.compiler.Topics;
import braid.compiler.function.Evaluator;
import braid.compiler.plan.Node;
import braid.compiler.plan.Op;
import braid.compiler.plan.Plan;
import braid.compiler.plan.Source;
import braid.schemas.format.BadRecordException;
import braid.schemas.format.Formats;
import braid.schemas.format.RawRecord;
import braid.schemas.format.RecordDecoder;
import braid.topology.match.PredicateIndex;
import java.io.IOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The same decoder and the same compiled conditions, with the predicate index and without it. */
final class Matchers {

  /** {@code checksum} tells which rules matched which events. */
  record Timing(int events, long matches, long checksum, double rate) {}

  private record Rule(int id, Evaluator condition) {}

  private final List<Rule> rules = new ArrayList<>();
  private final PredicateIndex<Rule> index = new PredicateIndex<>((rule, failure) -> {});
  private final RecordDecoder decoder;

  Matchers(String queries) throws StatementException {
    Plan plan =
        new Compiler(Clock.systemUTC(), Topics.NONE)
            .apply(Plan.empty(1), List.of(new Script("", queries)))
            .plan();
    for (Node node : plan.nodesInOrder()) {
      if (node.op() instanceof Op.Select select) {
        Rule rule = new Rule(node.id(), Evaluator.of(select.predicate(), failure -> {}));
        rules.add(rule);
        index.add(rule, select.predicate());
      }
    }
    Source source =
        plan.sources().values().stream()
            .filter(each -> each.kind() == Source.Kind.STREAM)
            .findFirst()
            .orElseThrow();
    BitSet all = new BitSet();
    all.set(0, source.columns().size());
    decoder = Formats.decoder(source.columns(), source.options(), all, 0);
  }

  int rules() {
    return rules.size();
  }

  /** Each event as a map, with none of Braid's code. */
  static Timing jacksonOnly(List<byte[]> events) throws IOException {
    long fields = 0;
    long startNs = System.nanoTime();
    for (byte[] event : events) {
      fields += Json.MAPPER.readValue(event, Map.class).size();
    }
    return new Timing(events.size(), 0, fields, rate(events, startNs));
  }

  Timing decodeOnly(List<byte[]> events) throws BadRecordException {
    return time(events, (row, matches) -> {});
  }

  Timing shared(List<byte[]> events) throws BadRecordException {
    return time(events, index::match);
  }

  Timing eachInTurn(List<byte[]> events) throws BadRecordException {
    return time(
        events,
        (row, matches) -> {
          for (Rule rule : rules) {
            if (rule.condition().test(row)) {
              matches.add(rule);
            }
          }
        });
  }

  private Timing time(List<byte[]> events, BiConsumer<@Nullable Object[], List<Rule>> matcher)
      throws BadRecordException {
    List<@Nullable Object[]> rows = new ArrayList<>();
    List<Rule> matched = new ArrayList<>();

    long matches = 0;
    long checksum = 0;
    long startNs = System.nanoTime();
    for (byte[] event : events) {
      rows.clear();
      matched.clear();
      decoder.decode(new RawRecord("", 0, 0, 0, null, event, 0, event.length, Map.of()), rows);
      matcher.accept(rows.get(0), matched);
      matches += matched.size();
      checksum *= 31;
      for (Rule rule : matched) {
        checksum += (long) rule.id() * rule.id();
      }
    }
    return new Timing(events.size(), matches, checksum, rate(events, startNs));
  }

  private static double rate(List<byte[]> events, long startNs) {
    return events.size() * 1e9 / (double) (System.nanoTime() - startNs);
  }
}
