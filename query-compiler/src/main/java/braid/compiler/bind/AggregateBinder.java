package braid.compiler.bind;

import braid.compiler.expr.AggregateCall;
import braid.compiler.expr.Expr;
import braid.compiler.expr.Exprs;
import braid.compiler.function.Aggregates;
import braid.compiler.function.Canonical;
import braid.compiler.syntax.Expression;
import braid.compiler.syntax.Query;
import braid.compiler.syntax.Refusal;
import braid.schemas.type.Type;
import braid.schemas.type.Values;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Binds the call of an aggregate to a column of its clause's grouping. */
final class AggregateBinder {
  private final Clause clause;
  private final ExpressionBinder inside;
  private final ExpressionBinder inFilter;

  AggregateBinder(Context context, Clause clause) {
    this.clause = clause;
    this.inside = new ExpressionBinder(context, clause.withoutAggregates("another aggregate"));
    this.inFilter = new ExpressionBinder(context, clause.withoutAggregates("FILTER"));
  }

  Expr bind(Expression.Call call) {
    Grouping grouping = clause.grouping();
    String function = call.function();
    if (grouping == null) {
      String remedy =
          clause.name().equals("WHERE") ? "; use HAVING" : "; compute it in a subquery in FROM";
      throw new Refusal(
          call.at(), "the aggregate " + function + " cannot stand in " + clause.name() + remedy);
    }
    Expression.Modifiers modifiers = call.modifiers();
    List<Expr> args = inside.bind(call.args());
    Expr filter = modifiers.filter() == null ? Expr.TRUE : inFilter.condition(modifiers.filter());
    if (grouping.readsCalls(filter) || args.stream().anyMatch(grouping::readsCalls)) {
      throw new Refusal(
          call.at(), "one aggregate cannot stand in another; compute it in a subquery in FROM");
    }
    int written = args.size();
    if (Aggregates.ordered(function) && written > 0) {
      args.addAll(modifiers.order().isEmpty() ? eventOrder(args) : statedOrder(modifiers.order()));
    } else if (!modifiers.order().isEmpty()) {
      throw new Refusal(call.at(), function + " does not depend on order; leave out ORDER BY");
    }
    AggregateCall bound =
        Context.checked(
            call.at(), () -> Aggregates.call(function, args, modifiers.distinct(), filter));
    if (Aggregates.ordered(function) && written > 1 && !takesSecond(bound, args, written)) {
      throw new Refusal(
          call.args().get(written - 1).at(),
          function
              + " does not take this argument; to choose the order, write "
              + function
              + "(x ORDER BY y)");
    }
    return grouping.addCall(Aggregates.withEvent(bound, eventOrder(args)));
  }

  /** The library would take a stray argument for an order. Only a size or separator is none. */
  private static boolean takesSecond(AggregateCall bound, List<Expr> args, int written) {
    return written == 2
        && !List.of("first", "last").contains(bound.function())
        && Canonical.of(args.get(1)) instanceof Expr.Literal given
        && bound.args().get(1) instanceof Expr.Literal taken
        && Values.equal(given.value(), taken.value());
  }

  /** In a join, the events of the inputs that the arguments read count first. */
  private List<Expr> eventOrder(List<Expr> args) {
    BitSet read = Exprs.columns(args);
    List<Expr> first = new ArrayList<>();
    List<Expr> then = new ArrayList<>();
    for (Scope.Input input : clause.scope().inputs()) {
      boolean isRead = input.fields().stream().anyMatch(field -> Tree.reads(field.value(), read));
      input.events().forEach(event -> (isRead ? first : then).addAll(event.parts()));
    }
    return Trees.concat(first, then);
  }

  private List<Expr> statedOrder(List<Query.Ordering> order) {
    List<Expr> keys = new ArrayList<>();
    for (Query.Ordering ordering : order) {
      Expr key = inside.bind(ordering.key());
      if (Exprs.columns(key).isEmpty()) {
        continue;
      }
      if (ordering.nullsFirst()) {
        keys.add(Exprs.test("not", Exprs.test("is_null", key)));
      }
      keys.add(ordering.descending() ? descending(key, ordering.key().at()) : key);
    }
    return keys;
  }

  /** Aggregates order by ascending values only. */
  private static Expr descending(Expr key, int at) {
    Type type = key.type();
    if (type.equals(Type.TIMESTAMP)) {
      return Context.call(at, "-", new Expr.Literal(0L, Type.TIMESTAMP), key);
    }
    if (List.of(Type.INTEGER, Type.BIGINT, Type.DOUBLE, Type.INTERVAL).contains(type)
        || type instanceof Type.Decimal) {
      return Context.call(at, "negate", key);
    }
    throw new Refusal(
        at,
        "inside an aggregate, DESC takes a number or a time; order ascending, and swap first and last");
  }
}
