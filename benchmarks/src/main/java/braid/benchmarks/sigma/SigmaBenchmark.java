package braid.benchmarks.sigma;

import static java.nio.charset.StandardCharsets.UTF_8;

import braid.benchmarks.harness.Bench;
import braid.benchmarks.harness.Benchmark;
import braid.benchmarks.harness.Braid;
import braid.benchmarks.harness.Child;
import braid.benchmarks.report.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code benchmarks/run sigma}. */
@Command(
    name = "sigma",
    description = "All of a set of Sigma rules, beside only decoding and beside each rule in turn.")
public final class SigmaBenchmark extends Benchmark {
  private static final int EVENTS_TRIED_IN_TURN = 1_000;

  /** The kinds of work take turns, so that a busy spell of the machine slows them all. */
  private static final int ROUNDS = 9;

  @Parameters(index = "0", paramLabel = "RULES", description = "A folder of rules, or a .tar.gz.")
  Path rules = Path.of("");

  @Parameters(index = "1", paramLabel = "EVENTS", description = "Flat JSON lines, to be varied.")
  Path samples = Path.of("");

  @Option(names = "--events", paramLabel = "N", description = "The default is 200,000.")
  @Nullable Integer events;

  @Override
  protected List<Part> parts(Bench bench) {
    return Stream.of("windows", "none")
        .map(mapping -> new Part(mapping, () -> measure(bench, mapping)))
        .toList();
  }

  private void measure(Bench bench, String mapping) throws Exception {
    int count = size(events, 200_000, 1_000);
    Path input = new VariedEvents(samples, seed).write(bench.scratch().file("events.jsonl"), count);
    Child sigma = bench.braid().start(List.of("sigma", folder(bench), "--mapping", mapping));
    sigma.await();

    List<byte[]> lines;
    try (Stream<String> text = Files.lines(input)) {
      lines = text.map(line -> line.getBytes(UTF_8)).toList();
    }
    List<byte[]> few = lines.subList(0, Math.min(count, quick ? 30 : EVENTS_TRIED_IN_TURN));
    Matchers matchers = new Matchers(Files.readString(sigma.output()));
    List<Matchers.Timing> decodings = new ArrayList<>();
    List<Matchers.Timing> matchings = new ArrayList<>();
    List<Matchers.Timing> jacksons = new ArrayList<>();
    for (int round = 0; round < ROUNDS; round++) {
      decodings.add(matchers.decodeOnly(lines));
      matchings.add(matchers.shared(lines));
      jacksons.add(Matchers.jacksonOnly(lines));
    }
    Matchers.Timing decoding = median(decodings);
    Matchers.Timing shared = median(matchings);
    matchers.eachInTurn(few); // Warms it up.
    Matchers.Timing inTurn = matchers.eachInTurn(few);
    if (inTurn.checksum() != matchers.shared(few).checksum()) {
      bench.report().problem(mapping + ": the shared plan and each rule in turn match differently");
    }
    Braid.Run run =
        bench
            .braid()
            .run(
                List.of("run", sigma.output().toString(), "--input=events=" + input, "--threads=1"),
                count);
    try (Stream<String> results = Files.lines(run.output())) {
      if (results.count() != shared.matches()) {
        bench.report().problem(mapping + ": braid run gave another number of results");
      }
    }

    Table table =
        bench
            .report()
            .table(
                mapping,
                matchers.rules() + " Sigma rules under the mapping " + mapping + ", on one thread",
                "work",
                "events",
                "matches",
                "events/s",
                "of decoding",
                "times each in turn");
    Matchers.Timing whole = new Matchers.Timing(count, shared.matches(), 0, (double) run.rate());
    add(table, "decode only", decoding, decoding, inTurn);
    add(table, "decode only, with Jackson's ObjectMapper", median(jacksons), decoding, inTurn);
    add(table, "decode, and match all rules", shared, decoding, inTurn);
    add(table, "decode, and try each rule in turn", inTurn, decoding, inTurn);
    add(table, "braid run, cold, with results written", whole, decoding, inTurn);
  }

  private static Matchers.Timing median(List<Matchers.Timing> rounds) {
    rounds.sort(Comparator.comparingDouble(Matchers.Timing::rate));
    return rounds.get(rounds.size() / 2);
  }

  private static void add(
      Table table,
      String work,
      Matchers.Timing own,
      Matchers.Timing decoding,
      Matchers.Timing inTurn) {
    table.add(
        work,
        own.events(),
        own.matches(),
        Math.round(own.rate()),
        own.rate() / decoding.rate(),
        own.rate() / inTurn.rate());
  }

  private String folder(Bench bench) throws IOException, InterruptedException {
    if (!rules.toString().endsWith(".tar.gz")) {
      return rules.toString();
    }
    String folder = Files.createDirectory(bench.scratch().file("rules")).toString();
    if (new ProcessBuilder("tar", "-xzf", rules.toString(), "-C", folder)
            .inheritIO()
            .start()
            .waitFor()
        != 0) {
      throw new IOException("cannot unpack " + rules);
    }
    return folder;
  }
}
