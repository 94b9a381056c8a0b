package braid.benchmarks.soak;

import braid.benchmarks.kafka.BraidService;
import braid.benchmarks.kafka.Broker;
import braid.topology.kafka.client.TopicNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** What a running service takes, measured from outside it. */
record Gauges(Broker broker, BraidService service) {
  static final List<String> NAMES =
      List.of("Heap MB", "Disk MB", "Live tuples MB", "Changelog MB", "Plan, status, reports MB");

  /** In the order of {@link #NAMES}. */
  double[] read() throws Exception {
    TopicNames topics = new TopicNames(service.name());
    return LongStream.of(
            service.process().liveHeapBytes(),
            diskBytes(),
            service.liveTupleBytes(),
            broker.bytesOf(Set.of(topics.changelog())),
            broker.bytesOf(Set.of(topics.plan(), topics.status(), topics.reports())))
        .mapToDouble(bytes -> bytes / 1e6)
        .toArray();
  }

  private long diskBytes() throws IOException {
    try (Stream<Path> files = Files.walk(service.dataDir())) {
      return files.mapToLong(file -> file.toFile().length()).sum();
    }
  }
}
