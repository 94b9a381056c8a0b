package braid.benchmarks.soak;

import braid.benchmarks.harness.Bench;
import braid.benchmarks.harness.Benchmark;
import braid.benchmarks.kafka.BraidService;
import braid.benchmarks.kafka.Broker;
import braid.benchmarks.kafka.Trial;
import braid.benchmarks.logs.Family;
import braid.benchmarks.logs.LogEvent;
import braid.benchmarks.logs.World;
import braid.benchmarks.report.Table;
import braid.benchmarks.workload.Digest;
import braid.benchmarks.workload.Events;
import braid.benchmarks.workload.Source;
import braid.benchmarks.workload.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code benchmarks/run soak}. */
@Command(
    name = "soak",
    description = "Heap, disk and changelog over a long run, with queries coming and going.")
public final class SoakBenchmark extends Benchmark {
  /** Three seconds of event time in each, so the longest windows are full within four minutes. */
  private static final int EVENTS_A_SECOND = 3_000;

  private static final int SECONDS_BETWEEN_CHANGES = 5;
  private static final int CHANGES_BETWEEN_READINGS = 3;
  private static final int PERIODS = 6;
  private static final int STANDING_OF_EACH_FAMILY = 30;

  /** Less than the state, so that some of it is on disk. */
  private static final String MEMORY = "2m";

  @Option(names = "--minutes", paramLabel = "N", description = "The default is 30.")
  @Nullable Integer minutes;

  @Override
  protected List<Part> parts(Bench bench) {
    return List.of(new Part("soak", () -> measure(bench, size(minutes, 30, 1) * 60)));
  }

  private void measure(Bench bench, int seconds) throws Exception {
    Events events =
        World.write(
            bench.scratch().file("logs.jsonl"), seed, seconds * EVENTS_A_SECOND, LogEvent::fields);
    Workload standing =
        new Workload(
            List.of(
                new Source("logs", LogEvent.COLUMNS, events.file()).with("lateness = '0 seconds'")),
            Stream.of(Family.values())
                .flatMap(family -> family.queries(seed, STANDING_OF_EACH_FAMILY).stream())
                .toList(),
            events);
    Table table =
        bench
            .report()
            .table(
                "soak",
                "The most that was seen in each period",
                Stream.concat(Stream.of("Until minute", "Queries made"), Gauges.NAMES.stream())
                    .toArray(String[]::new));
    try (Broker broker = new Broker(bench);
        BraidService service = new BraidService(bench, broker, "--memory", MEMORY)) {
      service.register(standing);
      try (Trial trial = new Trial(bench, broker, service, standing, Duration.ZERO)) {
        soak(trial, service, new Gauges(broker, service), seconds, table);
        Digest expected = bench.reference(standing).results(trial.settledMs());
        Digest served = trial.results().only(name -> !Churn.owns(name));
        bench
            .report()
            .headline("results", bench.report().compare("standing queries", served, expected));
      }
    }
  }

  private void soak(Trial trial, BraidService service, Gauges gauges, int seconds, Table table)
      throws Exception {
    Churn churn = new Churn(seed + 1);
    long startNs = System.nanoTime();
    for (int period = 1; period <= PERIODS; period++) {
      double[] most = gauges.read();
      while (System.nanoTime() - startNs < 1e9 * seconds * period / PERIODS) {
        service.apply(churn.next());
        trial.pace(EVENTS_A_SECOND * SECONDS_BETWEEN_CHANGES, EVENTS_A_SECOND);
        service.checkNoQueryFailed();
        if (churn.made() % CHANGES_BETWEEN_READINGS == 0) {
          double[] now = gauges.read();
          Arrays.setAll(most, i -> Math.max(most[i], now[i]));
        }
      }
      List<Object> row = new ArrayList<>(List.of(seconds / 60.0 * period / PERIODS, churn.made()));
      Arrays.stream(most).forEach(row::add);
      table.add(row.toArray());
    }
  }
}
