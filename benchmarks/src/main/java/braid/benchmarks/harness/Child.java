package braid.benchmarks.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;

/** A process whose output goes to files. Closing it kills it. */
public final class Child implements AutoCloseable {
  /** How long anything may take before it counts as stuck. */
  public static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("patience", 300));

  private static final int POLL_MS = 20;
  private static final int ERROR_CHARS_SHOWN = 1500;

  private final String name;
  private final Path output;
  private final Path errors;
  private final Process process;
  private final long startNs;

  Child(Scratch scratch, String name, ProcessBuilder builder) throws IOException {
    this.name = name;
    output = scratch.file(name + ".out");
    errors = scratch.file(name + ".err");
    startNs = System.nanoTime();
    process = builder.redirectOutput(output.toFile()).redirectError(errors.toFile()).start();
    process.getOutputStream().close();
  }

  /** Waits for it to succeed, and returns the seconds since it was started. */
  public double await() throws IOException, InterruptedException {
    if (!process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
      close();
      throw failure("did not end in " + PATIENCE.toSeconds() + " s");
    }
    double seconds = seconds();
    if (process.exitValue() != 0) {
      throw ended();
    }
    return seconds;
  }

  /** Polls while the process lives. The goal completes the words "did not". */
  public void awaitUntil(String goal, Callable<Boolean> condition) throws Exception {
    double deadline = seconds() + PATIENCE.toSeconds();
    while (!condition.call()) {
      if (!process.isAlive()) {
        throw ended();
      }
      if (seconds() > deadline) {
        close();
        throw failure("did not " + goal + " in " + PATIENCE.toSeconds() + " s");
      }
      Thread.sleep(POLL_MS);
    }
  }

  public double seconds() {
    return (System.nanoTime() - startNs) / 1e9;
  }

  /** Of a JVM, which this makes collect its garbage. */
  public long liveHeapBytes() throws IOException {
    Process jcmd =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "jcmd").toString(),
                Long.toString(process.pid()),
                "GC.class_histogram")
            .start();
    try (BufferedReader lines = jcmd.inputReader(UTF_8)) {
      String total =
          lines
              .lines()
              .filter(line -> line.startsWith("Total"))
              .findFirst()
              .orElseThrow(() -> new IOException("jcmd did not measure " + name));
      return Long.parseLong(total.substring(total.lastIndexOf(' ') + 1));
    }
  }

  public Path output() {
    return output;
  }

  public List<String> errorLines() throws IOException {
    return Files.readAllLines(errors);
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  private IOException ended() throws IOException {
    return failure("ended with status " + process.exitValue());
  }

  private IOException failure(String what) throws IOException {
    String said = Files.readString(errors);
    return new IOException(
        name + " " + what + ": " + said.substring(0, Math.min(said.length(), ERROR_CHARS_SHOWN)));
  }
}
