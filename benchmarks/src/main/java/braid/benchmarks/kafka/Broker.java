package braid.benchmarks.kafka;

import static java.util.stream.Collectors.toMap;

import braid.app.broker.EmbeddedBroker;
import braid.benchmarks.harness.Bench;
import braid.benchmarks.harness.Child;
import braid.benchmarks.harness.Peers;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;

/** A one-node cluster on loopback, in a JVM of its own. It shares the cores with what it serves. */
public final class Broker implements AutoCloseable {
  private final Child child;
  private final String address;
  private final Admin admin;
  private int names;

  public Broker(Bench bench) throws Exception {
    int port = freePort();
    child =
        Peers.start(
            bench,
            "serve",
            Broker.class,
            List.of(bench.scratch().file("kafka").toString(), Integer.toString(port)));
    child.awaitUntil("start", () -> Files.size(child.output()) > 0);
    address = "127.0.0.1:" + port;
    admin = Admin.create(settings(Map.of()));
  }

  /** Takes a directory and a port, and lives as long as its parent. */
  public static void main(String[] args) {
    System.out.println(EmbeddedBroker.start(Path.of(args[0]), Integer.parseInt(args[1])).address());
    ProcessHandle.current().parent().ifPresent(parent -> parent.onExit().join());
    Runtime.getRuntime().halt(0);
  }

  public static int freePort() throws IOException {
    try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return probe.getLocalPort();
    }
  }

  public String address() {
    return address;
  }

  /** What the topics take on its disk. */
  public long bytesOf(Set<String> topics) throws ExecutionException, InterruptedException {
    int node = admin.describeCluster().nodes().get().iterator().next().id();
    return admin.describeLogDirs(List.of(node)).allDescriptions().get().values().stream()
        .flatMap(directories -> directories.values().stream())
        .flatMap(directory -> directory.replicaInfos().entrySet().stream())
        .filter(replica -> topics.contains(replica.getKey().topic()))
        .mapToLong(replica -> replica.getValue().size())
        .sum();
  }

  Admin admin() {
    return admin;
  }

  Map<String, Object> settings(Map<String, Object> own) {
    Map<String, Object> settings = new HashMap<>(own);
    settings.put("bootstrap.servers", address);
    return settings;
  }

  /** Where each partition ends, open transactions included. */
  Map<TopicPartition, Long> ends(List<TopicPartition> partitions)
      throws ExecutionException, InterruptedException {
    Map<TopicPartition, Long> ends = new HashMap<>();
    admin
        .listOffsets(partitions.stream().collect(toMap(each -> each, each -> OffsetSpec.latest())))
        .all()
        .get()
        .forEach((partition, end) -> ends.put(partition, end.offset()));
    return ends;
  }

  /** For a service or a job. No name is the start of another. */
  String newName() {
    return "job" + ++names + "x";
  }

  /** Frees the disk of the topics whose names hold this one. */
  void deleteTopics(String name) {
    try {
      List<String> topics =
          admin.listTopics().names().get().stream().filter(topic -> topic.contains(name)).toList();
      admin.deleteTopics(topics).all().get();
    } catch (ExecutionException e) {
      throw new IllegalStateException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
    child.close();
  }
}
