package braid.topology.match;

import braid.compiler.function.Evaluator;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A shared part of conditions. It knows only whether it is TRUE, not FALSE from NULL. */
abstract class Term {
  /** What it is shared under, and by how many. */
  Object identity = this;

  int users;

  /** The condition that it is the whole of, if there is one. */
  @Nullable Condition condition;

  private long evaluatedIn;
  private boolean held;
  private @Nullable String failure;

  final boolean holds(Pass pass) {
    if (evaluatedIn != pass.number) {
      evaluatedIn = pass.number;
      String earlier = pass.failure;
      pass.failure = null;
      held = evaluate(pass);
      failure = pass.failure;
      pass.failure = earlier;
    }
    if (failure != null) {
      pass.failure = failure;
    }
    return held;
  }

  abstract boolean evaluate(Pass pass);

  /** A rank by which the cheaper parts of a junction are tried first. */
  abstract int cost();

  /** What a row must have for this to hold, rarest first. */
  List<Guard> guards() {
    return List.of();
  }

  /** Lets go of its parts, once nothing uses it. */
  void close(Terms terms) {}

  /** All of its parts, or any of them. */
  static final class Junction extends Term {
    private final Term[] parts;
    private final boolean any;
    private final int cost;

    Junction(List<Term> parts, boolean any) {
      this.parts = parts.stream().sorted(Comparator.comparingInt(Term::cost)).toArray(Term[]::new);
      this.any = any;
      this.cost = this.parts[this.parts.length - 1].cost() + 1;
    }

    @Override
    boolean evaluate(Pass pass) {
      for (Term part : parts) {
        if (part.holds(pass) == any) {
          return any;
        }
      }
      return !any;
    }

    @Override
    int cost() {
      return cost;
    }

    @Override
    List<Guard> guards() {
      return any ? Guard.ofAny(List.of(parts)) : Guard.ofAll(List.of(parts));
    }

    @Override
    void close(Terms terms) {
      List.of(parts).forEach(terms::release);
    }
  }

  /** Holds where another term is FALSE or NULL. */
  static final class Unless extends Term {
    private final Term part;

    Unless(Term part) {
      this.part = part;
    }

    @Override
    boolean evaluate(Pass pass) {
      return !part.holds(pass);
    }

    @Override
    int cost() {
      return part.cost();
    }

    @Override
    void close(Terms terms) {
      terms.release(part);
    }
  }

  /** A test of one subject against constants. */
  static final class OfSubject extends Term {
    private final Subject subject;
    private final Evaluator test;
    private final List<Guard> guards;
    private final int cost;

    /** {@code test} reads the subject as column 0. */
    OfSubject(Subject subject, Evaluator test, List<Guard> guards, int cost) {
      this.subject = subject;
      this.test = test;
      this.guards = guards;
      this.cost = cost;
    }

    @Override
    boolean evaluate(Pass pass) {
      return test.test(subject.asRow(pass));
    }

    @Override
    int cost() {
      return cost;
    }

    @Override
    List<Guard> guards() {
      return guards;
    }

    @Override
    void close(Terms terms) {
      terms.release(subject);
    }
  }

  /** Whether a subject has any of some needles. The subject's one search gives the answer. */
  static final class AnyNeedle extends Term {
    private static final int MOST_SOUGHT = 8;
    private static final Watched[] NONE_SOUGHT = {};
    private final Subject subject;
    private final Set<Needle> needles;
    private final int kinds;
    private final NeedleSet numbers;

    /** Those that are not filed. */
    private final Watched[] sought;

    AnyNeedle(Subject subject, Set<Needle> needles) {
      this.subject = subject;
      this.needles = needles;
      List<Watched> all = needles.stream().map(subject.needles()::watch).toList();
      numbers = NeedleSet.of(all.stream().mapToInt(each -> each.number).sorted().toArray());
      Watched[] common =
          all.stream().filter(each -> each.needle.isCommon()).toArray(Watched[]::new);
      sought = common.length == 0 || common.length > MOST_SOUGHT ? NONE_SOUGHT : common;
      List<Needle> filed = filed();
      filed.forEach(subject.needles()::file);
      kinds = Needles.kinds(filed);
    }

    @Override
    boolean evaluate(Pass pass) {
      Object value = subject.value(pass);
      if (value == null) {
        return false;
      }
      FoundNeedles found = subject.needles().search(value, kinds, pass.number);
      for (Watched each : sought) {
        subject.needles().seek(each);
      }
      return numbers.hasAnyOf(found);
    }

    @Override
    int cost() {
      return Terms.SEARCH_COST;
    }

    @Override
    List<Guard> guards() {
      return List.of(Guard.of(subject, Guard.Kind.TEXT, needles));
    }

    @Override
    void close(Terms terms) {
      filed().forEach(subject.needles()::unfile);
      needles.forEach(subject.needles()::unwatch);
      terms.release(subject);
    }

    private List<Needle> filed() {
      return needles.stream().filter(each -> sought.length == 0 || !each.isCommon()).toList();
    }
  }

  /** Any other expression. */
  static final class Opaque extends Term {
    private final Evaluator test;

    Opaque(Evaluator test) {
      this.test = test;
    }

    @Override
    boolean evaluate(Pass pass) {
      return test.test(pass.row);
    }

    @Override
    int cost() {
      return Terms.CALL_COST;
    }
  }
}
