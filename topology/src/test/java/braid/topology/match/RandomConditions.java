package braid.topology.match;

import static braid.schemas.type.Type.DOUBLE;
import static braid.schemas.type.Type.INTEGER;
import static braid.schemas.type.Type.VARCHAR;
import static braid.schemas.type.Type.VARIANT;

import braid.compiler.expr.Expr;
import braid.compiler.function.Functions;
import braid.compiler.function.TypeException;
import braid.schemas.type.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Draws conditions and rows from small domains, so that they often match and often share terms. */
final class RandomConditions {
  static final Expr NUMBER = new Expr.Ref(0, INTEGER);
  static final Expr OTHER_NUMBER = new Expr.Ref(1, INTEGER);
  static final Expr REAL = new Expr.Ref(2, DOUBLE);
  static final Expr TEXT = new Expr.Ref(3, VARCHAR);
  static final Expr OTHER_TEXT = new Expr.Ref(4, VARCHAR);
  static final Expr JSON = new Expr.Ref(5, VARIANT);
  static final Expr ADDRESS = new Expr.Ref(6, VARCHAR);

  private static final List<String> PIECES =
      List.of(
          "a",
          "b",
          "A",
          "ab",
          "k",
          "K",
          "\u212A",
          "é",
          "É",
          "µ",
          "Μ",
          "ÿ",
          "Ÿ",
          "ß",
          "×÷",
          "\u0080",
          "ı",
          "İ",
          "i",
          "ſ",
          "s",
          "😀",
          "𐐀",
          "𐐨",
          ".",
          " ",
          "?",
          "\0",
          "@[",
          "`{",
          "abababab",
          "Kabbabas");
  private static final List<String> REGEX_PIECES =
      List.of(
          "a",
          "b",
          "ab",
          "k",
          "s",
          "é",
          "abababab",
          ".",
          "\\.",
          "[ab]",
          "[]|a]",
          "\\w",
          "\\x61",
          "\\141",
          "^",
          "$",
          "a*",
          "b+",
          "k?",
          "ab{0,2}",
          "b{2}",
          "b+?",
          "(a|b)",
          "(ab|k)?",
          "(?:ab)+",
          "(a|)",
          "(?i)",
          "(?i:K)",
          "|",
          "\\Qa.\\E",
          "\\Qab\\E*",
          "a(?s)*",
          "😀?",
          "\\pL");

  private static final List<String> NAMES = List.of("x", "x", "X", "y", "x.y", "X.Y.x", "z");

  private final Random random;

  RandomConditions(Random random) {
    this.random = random;
  }

  static Expr call(String name, Expr... args) throws TypeException {
    return Functions.call(name, List.of(args));
  }

  static Expr literal(long number) {
    return new Expr.Literal(number, INTEGER);
  }

  static Expr literal(String text) {
    return new Expr.Literal(text, VARCHAR);
  }

  Object[] row() {
    Object[] row = {
      (long) random.nextInt(6),
      (long) random.nextInt(6),
      random.nextInt(12) / 2.0,
      text(PIECES, 6),
      text(PIECES, 2),
      random.nextInt(8) == 0 ? json(3) : object(2),
      pick(
          List.of(
              "10.0.0.1",
              "10.1.255.255",
              "11.0.0.0",
              "::1",
              "::ffff:10.0.0.9",
              "2001:db8::7",
              "ff02::1",
              "-"))
    };
    row[random.nextInt(row.length)] = null;
    return row;
  }

  Expr condition(int depth) throws TypeException {
    if (depth == 0) {
      return term();
    }
    Expr a = condition(random.nextInt(depth));
    Expr b = condition(depth - 1);
    return switch (random.nextInt(9)) {
      case 0, 1, 2 -> call("and", a, b);
      case 3 -> call("and", a, b, term());
      case 4, 5 -> call("or", a, b);
      case 6 -> call("not", b);
      case 7 -> call("and", a, call("not", call("is_true", b)));
      default -> call("coalesce", b, random.nextBoolean() ? Expr.FALSE : Expr.TRUE);
    };
  }

  private Expr term() throws TypeException {
    String comparison = pick(List.of("=", "=", "<>", "<", "<=", ">", ">=", "not_distinct"));
    List<String> wildcards = new ArrayList<>(PIECES);
    wildcards.addAll(List.of("%", "%", "%", "%", "_", "_"));
    return switch (random.nextInt(17)) {
      case 0, 1 -> call(comparison, numberSubject(), number());
      case 2 -> call("in", numberSubject(), number(), number(), number());
      case 3 -> call(comparison, textSubject(), literal(text(PIECES, 2)));
      case 4, 5 ->
          call(
              pick(List.of("contains", "starts_with", "ends_with")),
              textSubject(),
              literal(text(PIECES, 2)));
      case 6 -> call(pick(List.of("like", "ilike")), textSubject(), literal(text(wildcards, 4)));
      case 7 ->
          call(
              "ilike",
              textSubject(),
              literal(pick(List.of("%", "")) + text(PIECES, 2) + pick(List.of("%", ""))));
      case 8 -> call("regexp_like", textSubject(), literal(text(REGEX_PIECES, 4)));
      case 9 ->
          call(
              "cidr_match",
              ADDRESS,
              literal(
                  pick(
                      List.of(
                          "10.0.0.0/8",
                          "10.0.0.0/16",
                          "0.0.0.0/0",
                          "::/0",
                          "::/64",
                          "2001:db8::/32",
                          "::1"))));
      case 10 -> call("is_null", random.nextBoolean() ? textSubject() : numberSubject());
      case 11, 12, 13 ->
          call(
              pick(List.of("any_wildcard", "any_wildcard", "any_wildcard_cased")),
              anySubject(),
              literal(pick(List.of("*", "")) + text(PIECES, 2) + pick(List.of("*", ""))),
              literal(text(List.of("*", "*", "?", "\\", "a", "K", "2", "ab"), 4)));
      case 14 -> call("any_regexp", anySubject(), literal(text(REGEX_PIECES, 4)), literal("ks"));
      case 15 ->
          call("any_cidr", pick(List.of(ADDRESS, JSON)), literal("10.0.0.0/16"), literal("::/64"));
      default -> call(comparison, number(), call("-", NUMBER, OTHER_NUMBER));
    };
  }

  private Object json(int depth) {
    return switch (random.nextInt(depth == 0 ? 2 : 4)) {
      case 0 -> pick(List.of(1L, 2.0, 2.5, "3", "ab", true, "10.0.0.1"));
      case 1 -> text(PIECES, 3);
      case 2 -> List.of(json(depth - 1), json(depth - 1));
      default -> object(depth - 1);
    };
  }

  private Map<String, Object> object(int depth) {
    Map<String, Object> object = new LinkedHashMap<>();
    for (int left = 1 + random.nextInt(3); left > 0; left--) {
      object.put(pick(NAMES), random.nextInt(8) == 0 ? null : json(depth));
    }
    return object;
  }

  private Expr anySubject() throws TypeException {
    Expr holder = random.nextInt(4) == 0 ? call("field", JSON, literal("x")) : JSON;
    return pick(
        List.of(
            TEXT,
            JSON,
            call("field", holder, literal(pick(NAMES))),
            call("json_field", holder, literal(pick(NAMES)))));
  }

  private Expr numberSubject() throws TypeException {
    return pick(
        List.of(
            NUMBER,
            NUMBER,
            OTHER_NUMBER,
            REAL,
            call("/", NUMBER, OTHER_NUMBER),
            call("field", JSON, literal("x"))));
  }

  private Expr textSubject() throws TypeException {
    return pick(
        List.of(TEXT, TEXT, OTHER_TEXT, call("lower", TEXT), call("field", JSON, literal("x"))));
  }

  private Expr number() {
    return switch (random.nextInt(12)) {
      case 0 -> new Expr.Literal(null, Type.NULL);
      case 1, 2 ->
          new Expr.Literal(BigDecimal.valueOf(5L * random.nextInt(12), 1), new Type.Decimal(2, 1));
      default -> literal(random.nextInt(6));
    };
  }

  private String text(List<String> pieces, int most) {
    StringBuilder text = new StringBuilder();
    for (int left = random.nextInt(most + 1); left > 0; left--) {
      text.append(pick(pieces));
    }
    return text.toString();
  }

  private <E> E pick(List<E> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
