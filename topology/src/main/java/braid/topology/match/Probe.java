package braid.topology.match;

import static java.util.Objects.requireNonNull;

import braid.compiler.function.ValueEquality;
import it.unimi.dsi.fastutil.Hash;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.objects.Object2ObjectOpenCustomHashMap;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the buckets whose keys a row has, among the keys of one kind on one subject. */
final class Probe {
  private final Subject subject;
  private final Guard.Kind kind;
  private final int level;
  private final Map<Object, Bucket> buckets;

  /** These are built when a row next needs them. */
  private @Nullable IntervalTree intervals;

  private @Nullable NeedleSet needles;
  private Bucket[] byNeedle = {};
  private int needleKinds;

  Probe(Subject subject, Guard.Kind kind, int level) {
    this.subject = subject;
    this.kind = kind;
    this.level = level;
    // A sparse table ends most searches for an absent value at the first slot.
    this.buckets =
        kind == Guard.Kind.VALUE
            ? new Object2ObjectOpenCustomHashMap<>(
                2, Hash.VERY_FAST_LOAD_FACTOR, ValueEquality.STRATEGY)
            : new HashMap<>();
  }

  boolean serves(Guard.Key key) {
    return key.subject() == subject && key.kind() == kind;
  }

  void add(Object key, Condition condition) {
    if (kind == Guard.Kind.TEXT && !buckets.containsKey(key)) {
      subject.needles().file((Needle) key);
    }
    buckets.computeIfAbsent(key, unused -> new Bucket(level)).add(condition);
    intervals = null;
    needles = null;
  }

  void remove(Object key, Condition condition) {
    Bucket bucket = requireNonNull(buckets.get(key));
    bucket.remove(condition);
    if (bucket.isEmpty()) {
      if (kind == Guard.Kind.TEXT) {
        subject.needles().unfile((Needle) key);
      }
      buckets.remove(key);
      intervals = null;
      needles = null;
    }
  }

  boolean isEmpty() {
    return buckets.isEmpty();
  }

  /** The field without which a row has none of its keys. */
  int field() {
    return kind == Guard.Kind.NULL ? FieldTree.NO_FIELD : subject.fieldNumber;
  }

  void visit(Pass pass) {
    Object value = subject.value(pass);
    if (subject.failed()) {
      visitAll(pass);
    } else if (kind == Guard.Kind.NULL) {
      visitKey(value == null, pass);
    } else if (value == null) {
      return;
    } else if (kind == Guard.Kind.VALUE) {
      visitKey(value, pass);
    } else if (kind == Guard.Kind.TEXT) {
      visitNeedles(value, pass);
    } else if (kind == Guard.Kind.RANGE) {
      visitPlace(Interval.place(value), pass);
    } else {
      visitPlace(value instanceof String text ? Interval.placeOfAddress(text) : Double.NaN, pass);
    }
  }

  private void visitNeedles(Object value, Pass pass) {
    NeedleSet own = needles == null ? indexNeedles() : needles;
    // A bucket may search for more, but not for any kind that this probe has.
    own.visit(subject.needles().search(value, needleKinds, pass.number), byNeedle, pass);
  }

  private NeedleSet indexNeedles() {
    List<Needle> keys = buckets.keySet().stream().map(Needle.class::cast).toList();
    int[] numbers = keys.stream().mapToInt(subject.needles()::numberOf).toArray();
    Bucket[] inOrder = buckets.values().toArray(Bucket[]::new);
    int[] order = IntStream.range(0, numbers.length).toArray();
    IntArrays.radixSort(numbers, order);
    byNeedle = Arrays.stream(order).mapToObj(i -> inOrder[i]).toArray(Bucket[]::new);
    needleKinds = Needles.kinds(keys);
    needles = NeedleSet.of(numbers);
    return needles;
  }

  private void visitKey(Object key, Pass pass) {
    Bucket bucket = buckets.get(key);
    if (bucket != null) {
      bucket.visit(pass);
    }
  }

  private void visitPlace(double place, Pass pass) {
    if (Double.isNaN(place)) {
      visitAll(pass);
      return;
    }
    if (intervals == null) {
      intervals = new IntervalTree(buckets);
    }
    intervals.visit(place, pass);
  }

  /** Lets each condition meet a failure for itself, so that its targets hear of it. */
  private void visitAll(Pass pass) {
    for (Bucket bucket : buckets.values()) {
      bucket.visit(pass);
    }
  }
}
