package braid.compiler.function;

import static braid.schemas.type.Type.BOOLEAN;

import braid.compiler.expr.AggregateCall;
import braid.compiler.expr.Expr;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Types calls of aggregate functions, and makes their accumulators. */
public final class Aggregates {
  /** Each function's canonical name, followed by its aliases. */
  private static final List<String> SPELLINGS =
      List.of(
          "count",
          "count_if countif",
          "count_distinct",
          "sum",
          "avg mean",
          "min any_value",
          "max",
          "min_by arg_min",
          "max_by arg_max",
          "first first_value earliest_by_offset",
          "last last_value latest_by_offset",
          "collect collect_list array_agg",
          "collect_set",
          "string_agg listagg",
          "percentile percentile_cont",
          "percentile_disc",
          "median",
          "stddev_samp stddev stddev_sample",
          "stddev_pop",
          "var_samp variance",
          "var_pop",
          "bool_and every",
          "bool_or",
          "mode",
          "top_k",
          "histogram",
          "approx_count_distinct approx_distinct",
          "approx_percentile",
          "approx_top_k",
          "single_value");

  private static final Map<String, String> CANONICAL_NAMES = new TreeMap<>();

  static {
    for (String spellings : SPELLINGS) {
      String[] names = spellings.split(" ", -1);
      for (String name : names) {
        CANONICAL_NAMES.put(name, names[0]);
      }
    }
  }

  private Aggregates() {}

  public static boolean exists(String name) {
    return !canonical(name).isEmpty();
  }

  /** Every name and alias, in order. */
  public static Set<String> names() {
    return Collections.unmodifiableSet(CANONICAL_NAMES.keySet());
  }

  /** Whether the function takes, after the user's arguments, what orders its rows. */
  public static boolean ordered(String name) {
    return Set.of("first", "last", "collect", "string_agg").contains(canonical(name));
  }

  /** Checks the arguments and adds the casts that they need. {@code count(*)} has none. */
  public static AggregateCall call(String name, List<Expr> args, boolean distinct, Expr filter)
      throws TypeException {
    if (!exists(name)) {
      throw new TypeException("there is no aggregate named " + name);
    }
    return new AggregateTyping(canonical(name), args, distinct, Functions.coerce(filter, BOOLEAN))
        .call();
  }

  /**
   * The call with its row's event, by time, origin and offset, if it can use that to keep less. It
   * can only where rows leave in the order of their times.
   */
  public static AggregateCall withEvent(AggregateCall call, List<Expr> event) {
    if (!call.function().equals("approx_top_k") || call.distinct()) {
      return call;
    }
    List<Expr> args = Stream.concat(call.args().stream().limit(2), event.stream()).toList();
    return new AggregateCall(call.function(), args, false, call.filter(), call.type());
  }

  /** Whether the state is of bounded size, and so can be logged. */
  public static boolean isSmall(AggregateCall call, boolean appendOnly) {
    return switch (call.function()) {
      case "count",
          "sum",
          "avg",
          "stddev_samp",
          "stddev_pop",
          "var_samp",
          "var_pop",
          "bool_and",
          "bool_or" ->
          !call.distinct();
      case "min",
          "max",
          "min_by",
          "max_by",
          "first",
          "last",
          "approx_count_distinct",
          "approx_percentile",
          "approx_top_k" ->
          appendOnly && !call.distinct();
      default -> false;
    };
  }

  /**
   * Makes one accumulator for each group. They share evaluators, so all belong to one thread.
   *
   * @param appendOnly whether no row is ever removed
   */
  public static Supplier<Accumulator> factory(
      AggregateCall call, boolean appendOnly, Consumer<String> onFailure) {
    Supplier<Accumulator> plain =
        new Accumulators(call, appendOnly, new Evaluators(onFailure)).factory();
    if (call.filter().equals(Expr.TRUE)) {
      return plain;
    }
    Evaluator filter = Evaluator.of(call.filter(), onFailure);
    return () -> new Counting.Filtered(filter, plain.get());
  }

  private static String canonical(String name) {
    return CANONICAL_NAMES.getOrDefault(name.toLowerCase(Locale.ROOT), "");
  }
}
