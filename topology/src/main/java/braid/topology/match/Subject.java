package braid.topology.match;

import braid.compiler.expr.Expr;
import braid.compiler.function.Evaluator;
import org.jspecify.annotations.Nullable;

/** An expression that terms compare with constants. It is computed, and searched, once a row. */
final class Subject {
  final Expr expr;
  final int fieldNumber;
  int users;

  private final Evaluator evaluator;

  /** The field that the expression is NULL without, and whether it is no more than that field. */
  private final FieldTree.@Nullable Field field;

  private final boolean isField;

  private final @Nullable Object[] cell = new Object[1];

  private long computedIn;
  private @Nullable Object value;
  private @Nullable String failure;
  private @Nullable Needles needles;

  Subject(Expr expr, Pass pass) {
    FieldTree.Path path = FieldTree.Path.of(expr);
    this.expr = expr;
    this.field = path == null ? null : pass.fields.acquire(path);
    this.isField = path != null && path.isValue();
    this.fieldNumber = field == null ? FieldTree.NO_FIELD : field.number;
    this.evaluator = pass.evaluator(expr);
  }

  @Nullable Object value(Pass pass) {
    if (computedIn != pass.number) {
      computedIn = pass.number;
      failure = null;
      value = pass.mayHave(fieldNumber) ? compute(pass) : null;
    }
    if (failure != null) {
      pass.failure = failure;
    }
    return value;
  }

  /** The value as a row of one column, for a term to be evaluated on. */
  @Nullable Object[] asRow(Pass pass) {
    cell[0] = value(pass);
    return cell;
  }

  void close() {
    if (field != null) {
      field.release();
    }
  }

  /** Whether a call failed when the value was last computed. */
  boolean failed() {
    return failure != null;
  }

  Needles needles() {
    if (needles == null) {
      needles = new Needles();
    }
    return needles;
  }

  private @Nullable Object compute(Pass pass) {
    Object met = isField && field != null ? field.value() : FieldTree.UNSURE;
    if (met != FieldTree.UNSURE) {
      return met;
    }
    String earlier = pass.failure;
    pass.failure = null;
    Object computed = evaluator.evaluate(pass.row);
    failure = pass.failure;
    pass.failure = earlier;
    return computed;
  }
}
