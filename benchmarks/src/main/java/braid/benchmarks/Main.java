package braid.benchmarks;

import braid.benchmarks.features.FeaturesBenchmark;
import braid.benchmarks.logs.LogsBenchmark;
import braid.benchmarks.shapes.ShapesBenchmark;
import braid.benchmarks.sigma.SigmaBenchmark;
import braid.benchmarks.sites.SitesBenchmark;
import braid.benchmarks.soak.SoakBenchmark;
import braid.benchmarks.social.SocialBenchmark;
import braid.benchmarks.storage.StorageBenchmark;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** Lists the benchmarks. */
@Command(
    name = "benchmarks/run",
    description = "Measures Braid beside its peers, and checks that their results agree.",
    synopsisSubcommandLabel = "NAME",
    subcommands = {
      LogsBenchmark.class,
      ShapesBenchmark.class,
      SocialBenchmark.class,
      StorageBenchmark.class,
      FeaturesBenchmark.class,
      SigmaBenchmark.class,
      SitesBenchmark.class,
      SoakBenchmark.class,
    })
public final class Main {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  private Main() {}

  public static void main(String[] args) {
    System.exit(
        new CommandLine(new Main()).setCaseInsensitiveEnumValuesAllowed(true).execute(args));
  }
}
