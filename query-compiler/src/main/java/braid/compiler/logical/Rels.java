package braid.compiler.logical;

import java.util.function.Predicate;

/** What can be told about a relation from its shape. */
public final class Rels {
  private Rels() {}

  /**
   * Whether the relation never loses a row.
   *
   * @param namedIsAppendOnly the same, for the table or view with a key
   */
  public static boolean appendOnly(Rel rel, Predicate<String> namedIsAppendOnly) {
    if (rel instanceof Rel.Scan scan) {
      return scan.window() instanceof Window.Unbounded || scan.window() instanceof Window.Once;
    }
    if (rel instanceof Rel.Named named) {
      return namedIsAppendOnly.test(named.name());
    }
    if (rel instanceof Rel.Join join) {
      if (isOnce(join)) {
        return true;
      }
      if (join.kind() == JoinKind.LEFT || join.kind() == JoinKind.ANTI) {
        return false;
      }
    }
    if (rel instanceof Rel.Extend extend) {
      return settlesOnArrival(extend);
    }
    if (rel instanceof Rel.TopK
        || (rel instanceof Rel.Aggregate aggregate && !aggregate.calls().isEmpty())) {
      return false;
    }
    for (Rel input : rel.inputs()) {
      if (!appendOnly(input, namedIsAppendOnly)) {
        return false;
      }
    }
    return true;
  }

  /** Whether each row comes from one event, and leaves no later than those of later events. */
  public static boolean leavesInTimeOrder(Rel rel) {
    if (rel instanceof Rel.Scan scan) {
      return scan.window() instanceof Window.Range
          || scan.window() instanceof Window.Slide
          || scan.window() instanceof Window.Delayed;
    }
    return (rel instanceof Rel.Filter || rel instanceof Rel.Project || rel instanceof Rel.Unnest)
        && leavesInTimeOrder(rel.inputs().get(0));
  }

  /** Whether it is a {@link Window.Once} scan under filters, projections, unnests and joins. */
  public static boolean isOnce(Rel rel) {
    if (rel instanceof Rel.Scan scan) {
      return scan.window() instanceof Window.Once;
    }
    if (rel instanceof Rel.Join join) {
      return isOnce(join.left()) || isOnce(join.right());
    }
    if (rel instanceof Rel.Extend extend) {
      return extend.addition().followsEvents() && isOnce(extend.input());
    }
    return (rel instanceof Rel.Filter || rel instanceof Rel.Project || rel instanceof Rel.Unnest)
        && isOnce(rel.inputs().get(0));
  }

  /** Whether each row gets its added column once, as it appears, and keeps it. */
  public static boolean settlesOnArrival(Rel.Extend rel) {
    return isOnce(rel)
        || (rel.addition() instanceof Addition.Lag lag && lag.byEvent() && isEvents(rel.input()));
  }

  /** Whether each row appears with its event, and never leaves. */
  private static boolean isEvents(Rel rel) {
    if (rel instanceof Rel.Scan scan && scan.window() instanceof Window.Unbounded) {
      return true;
    }
    if (rel instanceof Rel.Extend extend) {
      return settlesOnArrival(extend);
    }
    boolean rowByRow =
        rel instanceof Rel.Filter
            || rel instanceof Rel.Project
            || rel instanceof Rel.Unnest
            || rel instanceof Rel.UnionAll;
    return rowByRow ? rel.inputs().stream().allMatch(Rels::isEvents) : isOnce(rel);
  }
}
