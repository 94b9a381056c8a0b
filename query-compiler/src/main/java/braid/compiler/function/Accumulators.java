package braid.compiler.function;

import static braid.schemas.type.Type.DOUBLE;

import braid.compiler.expr.AggregateCall;
import braid.schemas.type.Type;
import braid.schemas.type.Values;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Chooses the accumulator for a typed aggregate call, apart from its FILTER. */
record Accumulators(AggregateCall call, boolean appendOnly, Evaluators evaluators) {

  Supplier<Accumulator> factory() {
    if (call.args().isEmpty()) {
      return Counting.Rows::new;
    }
    Evaluator value = evaluators.of(call.args().get(0));
    if (call.distinct()) {
      Supplier<Accumulator> inner =
          call.function().equals("count") ? Counting.Rows::new : of(value);
      return () -> new Counting.Distinct(value, inner.get());
    }
    return of(value);
  }

  private Supplier<Accumulator> of(Evaluator value) {
    AggregateContext context = context(value);
    return switch (call.function()) {
      case "count" -> count(value);
      case "sum", "avg" -> sum(context);
      case "stddev_samp", "stddev_pop", "var_samp", "var_pop" -> () -> new Sums.Spread(context);
      case "bool_and", "bool_or" -> () -> new Counting.Truths(context);
      case "min", "max" -> extreme(context, call.function().equals("max"), false);
      case "first", "last" -> extreme(entries(value, 1, 0), call.function().equals("last"), true);
      case "min_by", "max_by" ->
          extreme(entries(value, 1, 1), call.function().equals("max_by"), true);
      case "collect" -> collected(entries(value, 2, 0), (Long) context.constant(1), null);
      case "string_agg" ->
          collected(entries(value, 2, 0), Long.MAX_VALUE, (String) context.constant(1));
      case "percentile", "percentile_disc", "approx_percentile" -> percentile(context);
      case "mode" -> frequencies(context, 1);
      case "top_k", "approx_top_k" -> frequencies(context, (Long) context.constant(1));
      case "histogram" -> frequencies(context, Long.MAX_VALUE);
      case "approx_count_distinct" ->
          appendOnly
              ? () -> new DistinctSketch(context)
              : () -> new CountingDistinctSketch(context);
      case "single_value" -> single(context(row -> Collections.singletonList(value.evaluate(row))));
      default -> throw new IllegalStateException("unknown aggregate " + call.function());
    };
  }

  private AggregateContext context(Evaluator argument) {
    return new AggregateContext(call, argument, evaluators.onFailure());
  }

  private AggregateContext entries(Evaluator value, int firstKey, int requiredKeys) {
    Evaluator[] keys =
        call.args().stream().skip(firstKey).map(evaluators::of).toArray(Evaluator[]::new);
    return context(Extremes.entries(value, keys, requiredKeys));
  }

  private static Supplier<Accumulator> count(Evaluator value) {
    Evaluator present = row -> value.evaluate(row) != null;
    return () -> new Counting.Filtered(present, new Counting.Rows());
  }

  private Supplier<Accumulator> sum(AggregateContext context) {
    Type type = call.args().get(0).type();
    if (type instanceof Type.Decimal) {
      return () -> new Sums.OfDecimals(context);
    }
    return DOUBLE.equals(type)
        ? () -> new Sums.OfDoubles(context)
        : () -> new Sums.OfWholes(context);
  }

  private Supplier<Accumulator> extreme(
      AggregateContext context, boolean greatest, boolean ofEntries) {
    return appendOnly
        ? () -> new Extremes.Growing(context, greatest, ofEntries)
        : () -> new Extremes.Changing(context, greatest, ofEntries);
  }

  private static Supplier<Accumulator> collected(
      AggregateContext context, long limit, @Nullable String separator) {
    return () -> new Collected(context, limit, separator);
  }

  private Supplier<Accumulator> percentile(AggregateContext context) {
    BigDecimal fraction = Values.decimal((Number) context.constant(1));
    if (!call.function().equals("approx_percentile")) {
      return () -> new Percentile(context, fraction);
    }
    AggregateContext binned =
        context(row -> PercentileSketch.binned(context.argument().evaluate(row)));
    return appendOnly
        ? () -> new PercentileSketch(context, fraction.doubleValue())
        : () -> new Percentile(binned, fraction);
  }

  private Supplier<Accumulator> frequencies(AggregateContext context, long limit) {
    if (call.args().size() > 2) {
      List<Evaluator> event = call.args().stream().skip(2).map(evaluators::of).toList();
      return () -> new SampledFrequencies(context, limit, event);
    }
    // Where any row may be removed at any time, any value may come to lead, so all are counted.
    return appendOnly && call.function().equals("approx_top_k")
        ? () -> new FrequencySketch(context, limit)
        : () -> new Frequencies(context, limit);
  }

  private static Supplier<Accumulator> single(AggregateContext context) {
    return () -> new Extremes.Single(context);
  }
}
