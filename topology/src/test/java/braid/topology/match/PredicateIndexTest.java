package braid.topology.match;

import static braid.topology.match.RandomConditions.ADDRESS;
import static braid.topology.match.RandomConditions.NUMBER;
import static braid.topology.match.RandomConditions.OTHER_NUMBER;
import static braid.topology.match.RandomConditions.TEXT;
import static braid.topology.match.RandomConditions.call;
import static braid.topology.match.RandomConditions.literal;
import static org.assertj.core.api.Assertions.assertThat;

import braid.compiler.expr.Expr;
import braid.compiler.function.Canonical;
import braid.compiler.function.Evaluator;
import braid.compiler.function.ExprText;
import braid.compiler.function.Functions;
import braid.compiler.function.TypeException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PredicateIndexTest {
  private static final int MANY = 10_000;

  private final List<String> failures = new ArrayList<>();
  private final PredicateIndex<String> index =
      new PredicateIndex<>((target, why) -> failures.add(target + ": " + why));

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6})
  void agreesWithDirectEvaluationWhileConditionsComeAndGo(int seed) throws TypeException {
    Random random = new Random(seed);
    RandomConditions draw = new RandomConditions(random);
    List<String> targets = new ArrayList<>();
    Map<String, Evaluator> direct = new HashMap<>();
    for (int step = 0; step < 2500; step++) {
      if (random.nextInt(seed * seed * 20) < targets.size()) {
        String gone = targets.remove(random.nextInt(targets.size()));
        index.remove(gone);
      }
      Expr written = draw.condition(random.nextInt(4));
      String target = step + ": " + ExprText.of(written, column -> "c" + column);
      targets.add(target);
      direct.put(target, Evaluator.of(written, why -> {}));
      index.add(target, step % 10 == 0 ? written : Canonical.of(written));

      Object[] row = draw.row();
      List<String> expected =
          targets.stream().filter(each -> direct.get(each).test(row)).sorted().toList();
      assertThat(match(row).stream().sorted().toList())
          .as(() -> Arrays.toString(row))
          .isEqualTo(expected);
      failures.clear();
    }
    assertThat(index.size()).isEqualTo(targets.size());
    targets.forEach(index::remove);
    assertThat(index.holdsNothing()).isTrue();
  }

  @Test
  void canonicalFormKeepsThreeValuedMeaningAndIsStable() throws TypeException {
    RandomConditions draw = new RandomConditions(new Random(7));
    for (int i = 0; i < 5000; i++) {
      Expr written = draw.condition(i % 5);
      Expr canonical = Canonical.of(written);
      assertThat(Canonical.of(canonical)).isEqualTo(canonical);
      Evaluator before = Evaluator.of(written, why -> {});
      Evaluator after = Evaluator.of(canonical, why -> {});
      for (int j = 0; j < 10; j++) {
        Object[] row = draw.row();
        assertThat(after.evaluate(row)).as(written::toString).isEqualTo(before.evaluate(row));
      }
    }
  }

  @Test
  void conditionsUnderOneKeyAreFiledAgain() throws TypeException {
    for (int i = 0; i < MANY; i++) {
      add(
          "over " + i,
          call("and", call("=", NUMBER, literal(500)), call(">=", OTHER_NUMBER, literal(i))));
    }
    assertThat(match(500L, 1L)).containsExactly("over 0", "over 1");
    assertThat(match(200L, 9999L)).isEmpty();
    assertThat(index.evaluations()).isEqualTo(2);
  }

  @Test
  void anEventMeetsOnlyTheTestsOfItsOwnFieldsAndEmoji() throws TypeException {
    for (int i = 0; i < 64; i++) {
      Expr field = call("field", RandomConditions.JSON, literal("f" + i % 8));
      add(
          "emoji " + i,
          call("any_wildcard", field, literal("*" + Character.toString(0x1F600 + i) + "*")));
    }
    assertThat(match(null, null, null, null, null, Map.of("F1", "a😀😁")))
        .containsExactly("emoji 1");
    assertThat(index.evaluations()).isEqualTo(1);
  }

  @Test
  void aRowMeetsOnlyItsOwnBand() throws TypeException {
    for (int i = 0; i < MANY; i++) {
      add(
          "band " + i,
          call(
              "and",
              call(">=", NUMBER, literal(10L * i)),
              call("<", NUMBER, literal(10L * i + 10))));
    }
    assertThat(match(50_005L)).containsExactly("band 5000");
    assertThat(index.evaluations()).isEqualTo(1);
  }

  @Test
  void aRowMeetsOnlyThePatternsWhoseTextItHas() throws TypeException {
    for (int i = 0; i < MANY; i += 4) {
      add("contains " + i, call("contains", TEXT, literal("request <" + i + ">")));
      add("ilike " + i, call("ilike", TEXT, literal("%REQUEST <" + i + ">%done")));
      add(
          "regex " + i,
          call("regexp_like", TEXT, literal("(?i)(request|reply) <" + i + "> took [0-9]+")));
    }
    assertThat(match(null, null, null, "request <44> took 7 ms, done"))
        .containsExactly("contains 44", "ilike 44", "regex 44");
    assertThat(index.evaluations()).isEqualTo(3);
  }

  @Test
  void longNeedlesAreComparedWhole() throws TypeException {
    String text = "0123456789abcdefghijklmnopqrstuvwxyz";
    List<String> sound = new ArrayList<>();
    for (int length = 1; length <= text.length(); length++) {
      for (int wrong = -1; wrong < length; wrong++) {
        char[] part = text.substring(0, length).toCharArray();
        if (wrong >= 0) {
          part[wrong] = '#';
        }
        for (String pattern : List.of("%%%s%%", "%s%%", "%%%s", "%s")) {
          String filled = pattern.formatted(new String(part));
          add(filled, call("ilike", TEXT, literal(filled)));
          if (wrong < 0 && (filled.endsWith("%") || length == text.length())) {
            sound.add(filled);
          }
        }
      }
    }
    assertThat(match(null, null, null, text.toUpperCase(Locale.ROOT))).isEqualTo(sound);
  }

  @Test
  void anAddressMeetsOnlyItsNetworks() throws TypeException {
    for (int i = 0; i < MANY; i++) {
      add(
          "net " + i,
          call("cidr_match", ADDRESS, literal("10." + i / 256 + "." + i % 256 + ".0/24")));
    }
    assertThat(match(null, null, null, null, null, null, "10.1.2.3")).containsExactly("net 258");
    assertThat(index.evaluations()).isEqualTo(1);
  }

  @Test
  void aLongListOfPatternsIsOneSearch() throws TypeException {
    List<Expr> patterns = new ArrayList<>();
    for (int i = 0; i < MANY; i++) {
      patterns.add(call("ilike", TEXT, literal("%\\tool" + i + ".exe")));
    }
    Expr any = Functions.call("or", patterns);
    add("any", any);
    add("none", call("not", any));
    add("not any", call("not", call("is_true", any)));
    assertThat(match(null, null, null, "C:\\TOOL9876.EXE")).containsExactly("any");
    assertThat(match(null, null, null, "C:\\tool1.exe.bak")).containsExactly("none", "not any");
    assertThat(match(null, null, null, null)).containsExactly("not any");
  }

  @Test
  void equalConditionsAreEvaluatedOnce() throws TypeException {
    add("a", call(">", NUMBER, literal(1)));
    add("b", call("<", literal(1), NUMBER));
    assertThat(match(2L)).containsExactly("a", "b");
    assertThat(index.evaluations()).isEqualTo(1);
  }

  @Test
  void aFailureIsReportedToEachTargetThatMetIt() throws TypeException {
    for (int i = 0; i < 5; i++) {
      add("ratio " + i, call("=", call("/", NUMBER, OTHER_NUMBER), literal(i)));
    }
    add("sound", call("=", NUMBER, literal(4)));
    assertThat(match(4L, 0L)).containsExactly("sound");
    assertThat(failures)
        .hasSize(5)
        .allMatch(failure -> failure.matches("ratio .: division by zero.*"));
    assertThat(match(4L, 2L)).containsExactly("ratio 2", "sound");
    assertThat(failures).hasSize(5);
  }

  private void add(String target, Expr condition) {
    index.add(target, Canonical.of(condition));
  }

  private List<String> match(Object... row) {
    List<String> matches = new ArrayList<>();
    index.match(row, matches);
    return matches;
  }
}
