package braid.compiler.bind;

import static java.util.Objects.requireNonNull;

import braid.compiler.expr.Expr;
import braid.compiler.expr.Exprs;
import braid.compiler.expr.SortKey;
import braid.compiler.function.Aggregates;
import braid.compiler.logical.Addition;
import braid.compiler.logical.Rel;
import braid.compiler.logical.Rels;
import braid.compiler.logical.Window;
import braid.schemas.type.Type;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Restates a finished tree in the algebra, where columns go by their positions. */
final class Positions {
  private final BitSet lookups;

  private Positions(BitSet lookups) {
    this.lookups = lookups;
  }

  /** Here {@code lookups} has the ids of the scans whose events are matched once. */
  static Rel of(Tree tree, BitSet lookups) {
    return new Positions(lookups).rel(tree, false);
  }

  /** Restates expressions over a row of these columns. */
  static UnaryOperator<Expr> within(List<Expr.Ref> columns) {
    Map<Integer, Integer> positions = new HashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      positions.put(columns.get(i).index(), i);
    }
    return expr ->
        Exprs.replace(
            expr, ref -> new Expr.Ref(requireNonNull(positions.get(ref.index())), ref.type()));
  }

  private Rel rel(Tree tree, boolean copied) {
    Tree.Op op = tree.op();
    List<Type> types = tree.columns().stream().map(Expr.Ref::type).toList();
    if (op instanceof Tree.Scan scan) {
      Window lookup = copied ? new Window.Now() : new Window.Once();
      return new Rel.Scan(scan.stream(), lookups.get(scan.id()) ? lookup : scan.window(), types);
    }
    if (op instanceof Tree.Named named) {
      return new Rel.Named(named.name(), types);
    }
    if (op instanceof Tree.Copy) {
      return rel(tree.input(), true);
    }
    if (op instanceof Tree.UnionAll) {
      return new Rel.UnionAll(tree.inputs().stream().map(each -> rel(each, false)).toList(), types);
    }
    // A lag needs the events before those of the instant.
    boolean lags = op instanceof Tree.Extend extend && extend.addition() instanceof Addition.Lag;
    Rel input = rel(tree.input(), copied && Lookups.passesEventsOn(op) && !lags);
    if (op instanceof Tree.Join join) {
      List<Expr.Ref> both = Trees.concat(tree.input().columns(), tree.right().columns());
      Expr condition = within(both).apply(join.condition());
      return new Rel.Join(join.kind(), input, rel(tree.right(), copied), condition);
    }
    UnaryOperator<Expr> place = within(tree.input().columns());
    if (op instanceof Tree.Filter filter) {
      return new Rel.Filter(input, place.apply(filter.condition()));
    }
    if (op instanceof Tree.Aggregate aggregate) {
      boolean inOrder = Rels.leavesInTimeOrder(input);
      return new Rel.Aggregate(
          input,
          aggregate.keys().stream().map(place).toList(),
          aggregate.calls().stream()
              .map(call -> (inOrder ? call : Aggregates.withEvent(call, List.of())).map(place))
              .toList());
    }
    if (op instanceof Tree.TopK top) {
      List<Expr> partitionBy = top.partitionBy().stream().map(place).toList();
      List<SortKey> order = Relation.map(top.order(), place);
      return new Rel.TopK(input, partitionBy, order, top.offset(), top.limit());
    }
    if (op instanceof Tree.Extend extend) {
      return new Rel.Extend(input, extend.addition().map(place));
    }
    if (op instanceof Tree.Unnest unnest) {
      Type element = types.get(types.size() - 2);
      return new Rel.Unnest(input, place.apply(unnest.array()), element, unnest.outer());
    }
    return new Rel.Project(input, op.exprs().stream().map(place).toList());
  }
}
