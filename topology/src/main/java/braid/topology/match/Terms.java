package braid.topology.match;

import static braid.schemas.type.Type.VARIANT;

import braid.compiler.expr.Expr;
import braid.compiler.expr.Exprs;
import braid.compiler.function.Comparison;
import braid.compiler.function.Network;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Turns conditions into terms. Equal terms and subjects exist once, for as long as they are used.
 */
final class Terms {
  static final int COMPARISON_COST = 0;
  static final int SEARCH_COST = 10;
  static final int CALL_COST = 20;

  private record Search(Expr subject, Set<Needle> needles) {}

  private record Gate(Expr test) {}

  private record Verification(Expr test) {}

  private record Negation(Term term) {}

  private final Pass pass;
  private final Map<Object, Term> terms = new HashMap<>();
  private final Map<Expr, Subject> subjects = new HashMap<>();

  Terms(Pass pass) {
    this.pass = pass;
  }

  /** The term that holds where the condition is TRUE. The caller must release it. */
  Term acquire(Expr condition) {
    if (!(condition instanceof Expr.Call call)) {
      return share(condition, () -> new Term.Opaque(pass.evaluator(condition)));
    }
    Expr tested = testedForTruth(call);
    if (tested != null) {
      return acquire(tested);
    }
    if (call.function().equals("and") || call.function().equals("or")) {
      return share(call, () -> junction(call.args(), call.function().equals("or")));
    }
    if (call.function().equals("not")) {
      return negation(call);
    }
    if (LeafTest.is(call)) {
      LeafTest test = LeafTest.of(call);
      return test.others().isEmpty()
          ? search(test.subject(), test.needles())
          : share(call, () -> anyOf(test));
    }
    TextTest text = TextTest.of(call);
    if (text == null) {
      return share(call, () -> plain(call, call));
    }
    return text.isExact()
        ? search(text.subject(), text.required().get(0))
        : share(call, () -> gated(call, text.required()));
  }

  void release(Term term) {
    if (--term.users == 0) {
      terms.remove(term.identity);
      term.close(this);
    }
  }

  void release(Subject subject) {
    if (--subject.users == 0) {
      subjects.remove(subject.expr);
      subject.close();
    }
  }

  boolean isEmpty() {
    return terms.isEmpty() && subjects.isEmpty();
  }

  private Term share(Object identity, Supplier<Term> build) {
    Term term = terms.get(identity);
    if (term == null) {
      term = build.get();
      term.identity = identity;
      terms.put(identity, term);
    }
    term.users++;
    return term;
  }

  private Subject subject(Expr expr) {
    Subject subject = subjects.computeIfAbsent(expr, unused -> new Subject(expr, pass));
    subject.users++;
    return subject;
  }

  /** The {@code x} of {@code x IS TRUE} or {@code coalesce(x, FALSE)}. */
  private static @Nullable Expr testedForTruth(Expr expr) {
    if (!(expr instanceof Expr.Call call)) {
      return null;
    }
    boolean orFalse =
        call.function().equals("coalesce")
            && call.args().size() == 2
            && call.args().get(1).equals(Expr.FALSE);
    return orFalse || call.function().equals("is_true") ? call.args().get(0) : null;
  }

  /** One subject's exact text tests become one search, in an OR, or when negated in an AND. */
  private Term junction(List<Expr> operands, boolean any) {
    List<Term> parts = new ArrayList<>();
    Map<Expr, Set<Needle>> needles = new LinkedHashMap<>();
    for (Expr operand : operands) {
      Expr sought = any ? testedForTruth(operand) : negatedIn(operand);
      TextTest text = sought != null ? TextTest.of(sought) : any ? TextTest.of(operand) : null;
      if (text != null && text.isExact()) {
        needles
            .computeIfAbsent(text.subject(), unused -> new LinkedHashSet<>())
            .addAll(text.required().get(0));
      } else {
        parts.add(acquire(operand));
      }
    }
    needles.forEach(
        (subject, set) -> {
          if (any) {
            parts.add(search(subject, set));
          } else {
            parts.add(present(subject));
            parts.add(unless(search(subject, set)));
          }
        });
    return new Term.Junction(parts, any);
  }

  private static @Nullable Expr negatedIn(Expr expr) {
    return expr instanceof Expr.Call call && call.function().equals("not")
        ? call.args().get(0)
        : null;
  }

  private Term negation(Expr.Call not) {
    Expr negated = not.args().get(0);
    Expr tested = LeafTest.is(negated) ? negated : testedForTruth(negated);
    if (tested != null) {
      return unless(acquire(tested));
    }
    TextTest text = TextTest.of(negated);
    if (text != null) {
      return share(
          not,
          () ->
              new Term.Junction(List.of(present(text.subject()), unless(acquire(negated))), false));
    }
    return share(
        not,
        () ->
            negated instanceof Expr.Call call
                ? plain(not, call)
                : new Term.Opaque(pass.evaluator(not)));
  }

  private Term present(Expr subject) {
    return acquire(Exprs.test("not", Exprs.test("is_null", subject)));
  }

  /** Takes over the caller's use of {@code part}. */
  private Term unless(Term part) {
    Term term = share(new Negation(part), () -> new Term.Unless(part));
    if (term.users > 1) {
      release(part);
    }
    return term;
  }

  private Term search(Expr subject, Set<Needle> needles) {
    return share(new Search(subject, needles), () -> new Term.AnyNeedle(subject(subject), needles));
  }

  private Term anyOf(LeafTest test) {
    List<Term> parts = new ArrayList<>();
    if (!test.needles().isEmpty()) {
      parts.add(search(test.subject(), test.needles()));
    }
    test.others()
        .forEach((call, required) -> parts.add(share(new Gate(call), () -> gated(call, required))));
    return new Term.Junction(parts, true);
  }

  /** A pattern is tried only on text that has the needles it requires. */
  private Term gated(Expr.Call call, List<Set<Needle>> required) {
    List<Term> parts = new ArrayList<>();
    required.forEach(needles -> parts.add(search(call.args().get(0), needles)));
    parts.add(share(new Verification(call), () -> plain(call, call)));
    return new Term.Junction(parts, false);
  }

  /** The term for {@code whole}, which is {@code test} or its negation. */
  private Term plain(Expr.Call whole, Expr.Call test) {
    List<Expr> args = new ArrayList<>(test.args());
    if (args.isEmpty() || !args.stream().skip(1).allMatch(Expr.Literal.class::isInstance)) {
      return new Term.Opaque(pass.evaluator(whole));
    }
    Subject subject = subject(args.get(0));
    args.set(0, new Expr.Ref(0, subject.expr.type()));
    Expr onCell = new Expr.Call(test.function(), args, test.type());
    boolean cheap =
        Comparison.of(test.function()) != null || Set.of("in", "is_null").contains(test.function());
    int cost = cheap ? COMPARISON_COST : CALL_COST;
    return whole.equals(test)
        ? new Term.OfSubject(subject, pass.evaluator(onCell), guards(subject, test), cost)
        : new Term.OfSubject(subject, pass.evaluator(Exprs.test("not", onCell)), List.of(), cost);
  }

  private static List<Guard> guards(Subject subject, Expr.Call test) {
    List<Object> constants = new ArrayList<>();
    for (Expr arg : test.args().subList(1, test.args().size())) {
      if (arg instanceof Expr.Literal literal && literal.value() != null) {
        constants.add(literal.value());
      }
    }
    if (test.function().equals("is_null")) {
      return List.of(Guard.of(subject, Guard.Kind.NULL, List.of(true)));
    }
    if (constants.isEmpty()) {
      return List.of();
    }
    Comparison comparison = Comparison.of(test.function());
    if (comparison == Comparison.EQUAL || Set.of("in", "not_distinct").contains(test.function())) {
      return List.of(Guard.of(subject, Guard.Kind.VALUE, constants));
    }
    if (comparison != null
        && comparison != Comparison.UNEQUAL
        && isOnOneLine(subject.expr, constants.get(0))) {
      return List.of(
          Guard.of(subject, Guard.Kind.RANGE, List.of(Interval.of(comparison, constants.get(0)))));
    }
    return Set.of("cidr_match", "any_cidr").contains(test.function())
        ? networkGuards(subject, constants)
        : List.of();
  }

  /** Whether the subject is always a number, or always text, as the bound is. */
  private static boolean isOnOneLine(Expr subject, Object bound) {
    if (VARIANT.equals(subject.type())) {
      return bound instanceof Number
          && subject instanceof Expr.Call call
          && call.function().equals("to_number");
    }
    return bound instanceof Number || bound instanceof String;
  }

  private static List<Guard> networkGuards(Subject subject, List<Object> cidrs) {
    try {
      List<Interval> networks =
          cidrs.stream().map(cidr -> Interval.of(Network.parse((String) cidr))).distinct().toList();
      return List.of(Guard.of(subject, Guard.Kind.NETWORK, networks));
    } catch (IllegalArgumentException e) {
      return List.of(); // Unfiled, it reports its failure for every row.
    }
  }
}
