package braid.benchmarks.kafka;

import braid.benchmarks.harness.Bench;
import braid.benchmarks.harness.Child;
import braid.benchmarks.workload.Source;
import braid.benchmarks.workload.Workload;
import braid.schemas.command.Command;
import braid.topology.kafka.client.ServiceClient;
import braid.topology.kafka.client.Status;
import java.io.IOException;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** {@code braid serve}, with its defaults unless options are given. */
public final class BraidService implements Contestant {
  private final Broker broker;
  private final String name;
  private final Path dataDir;
  private final Child process;
  private final ServiceClient client;
  private final double startSeconds;

  /** Returns once it takes commands. */
  public BraidService(Bench bench, Broker broker, String... options) throws Exception {
    this.broker = broker;
    name = broker.newName();
    dataDir = bench.scratch().file(name);
    int port = Broker.freePort();
    List<String> command =
        new ArrayList<>(List.of("serve", "--topics", Contestant.inputTopic(name, ".*")));
    command.addAll(
        List.of("--data-dir", dataDir.toString(), "--http-port", Integer.toString(port)));
    command.addAll(clientOptions());
    command.addAll(List.of(options));
    process = bench.braid().start(command);
    try {
      process.awaitUntil("get ready", () -> isReady(port));
      startSeconds = process.seconds();
      client = ServiceClient.connect(name, Map.of("bootstrap.servers", broker.address()));
    } catch (Exception e) {
      process.close();
      throw e;
    }
  }

  /** What tells a command where the service is. */
  public List<String> clientOptions() {
    return List.of("--bootstrap-server", broker.address(), "--name", name);
  }

  public Path dataDir() {
    return dataDir;
  }

  /** As the shards last reported. */
  public long liveTupleBytes() {
    return client.shards().stream().mapToLong(shard -> shard.store().liveBytes()).sum();
  }

  public double startSeconds() {
    return startSeconds;
  }

  /** The workload on this service's topics. Pauses in feeding it never move its clocks. */
  public Workload onTopics(Workload workload) {
    List<Source> sources =
        workload.sources().stream()
            .map(
                source ->
                    source.with(
                        "topic = '%s', partitions = %s, idle = 'never'"
                            .formatted(Contestant.inputTopic(name, source.name()), PARTITIONS)))
            .toList();
    return new Workload(sources, workload.statements(), workload.events());
  }

  /** Returns the seconds until its queries are running. */
  public double register(Workload workload) throws IOException {
    return apply(onTopics(workload).script());
  }

  /** Returns the seconds until the statements have taken effect. */
  public double apply(String statements) throws IOException {
    long startNs = System.nanoTime();
    Status verdict =
        client.apply(List.of(new Command.Script("benchmark.cql", statements)), Child.PATIENCE);
    if (verdict.state() != Status.State.RUNNING) {
      throw new IOException("the statements were rejected: " + verdict.error());
    }
    return (System.nanoTime() - startNs) / 1e9;
  }

  /** A query that has failed does no more work, which would flatter the figures. */
  public void checkNoQueryFailed() throws IOException {
    for (Status status : client.status().values()) {
      if (status.state() == Status.State.FAILED) {
        throw new IOException("a query failed: " + status);
      }
    }
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Child process() {
    return process;
  }

  @Override
  public boolean hasEvaluated(long timeMs) {
    return client.shards().stream()
        .flatMap(shard -> shard.clocks().stream())
        .allMatch(clock -> clock.evaluatedMs() >= timeMs);
  }

  @Override
  public void close() {
    client.close();
    process.close();
    broker.deleteTopics(name);
  }

  private static boolean isReady(int port) {
    try {
      URI.create("http://127.0.0.1:" + port + "/health/ready")
          .toURL()
          .openConnection(Proxy.NO_PROXY)
          .getInputStream()
          .close();
      return true;
    } catch (IOException notYet) {
      return false;
    }
  }
}
