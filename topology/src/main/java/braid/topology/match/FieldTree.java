package braid.topology.match;

import braid.compiler.expr.Expr;
import braid.compiler.function.CaseFolding;
import braid.schemas.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The fields that subjects read from columns of no fixed shape. One walk over a row's values marks
 * those that it has, so the hundreds that it lacks are known to be NULL without a search.
 *
 * <p>Names ignore case, and a dot in one is a step down, as is an array. So a marked field may
 * still be NULL to its subject, but one that is not marked always is. Where the walk met a field
 * once, by plain steps through objects, it also has the field's value.
 */
final class FieldTree {
  static final int NO_FIELD = -1;

  /** Stands for a value that the walk cannot be sure of. */
  static final Object UNSURE = new Object();

  /** With fewer subjects than this, looking for each is cheaper than the walk. */
  private static final int FEWEST_WORTH_A_WALK = 6;

  /** Bounds the memory taken by events that use ids as field names. */
  private static final int MOST_SPELLINGS = 4096;

  private static final int LONGEST_SPELLING = 256;
  private static final Set<String> STEPS = Set.of("field", "json_field");

  /** Functions of one argument that keep NULL. */
  private static final Set<String> WRAPPERS =
      Set.of("cast", "try_cast", "to_number", "lower", "upper");

  /**
   * A dotted path within a column.
   *
   * @param isValue whether the expression gives just what plain steps lead to
   */
  record Path(int column, String names, boolean isValue) {
    /** What the expression is NULL without, if it reads a field. */
    static @Nullable Path of(Expr expr) {
      if (!(expr instanceof Expr.Call call)) {
        return null;
      }
      if (WRAPPERS.contains(call.function())) {
        Path inner = of(call.args().get(0));
        return inner == null ? null : new Path(inner.column, inner.names, false);
      }
      return ofSteps(call);
    }

    private static @Nullable Path ofSteps(Expr expr) {
      if (!(expr instanceof Expr.Call call)
          || !STEPS.contains(call.function())
          || !Type.VARIANT.equals(call.args().get(0).type())
          || !(call.args().get(1) instanceof Expr.Literal name)) {
        return null;
      }
      String step = String.valueOf(name.value());
      boolean isValue = call.function().equals("json_field") || !step.contains(".");
      if (call.args().get(0) instanceof Expr.Ref column) {
        return new Path(column.index(), step, isValue);
      }
      Path outer = ofSteps(call.args().get(0));
      return outer == null
          ? null
          : new Path(outer.column, outer.names + "." + step, isValue && outer.isValue);
    }
  }

  /** One path, which lasts as long as a subject reads it or a path below it. */
  final class Field {
    final int number = takeNumber();
    private final @Nullable Field parent;
    private final String name;
    private final Map<String, Field> children = new HashMap<>(2);

    /** Where the names that rows have used lead. */
    private final Map<String, Field> bySpelling = new HashMap<>(2);

    private int users;
    private @Nullable Object met = UNSURE;

    private Field(@Nullable Field parent, String name) {
      this.parent = parent;
      this.name = name;
    }

    void release() {
      subjects--;
      for (Field field = this; field != null; field = field.parent) {
        field.bySpelling.clear();
        if (--field.users == 0 && field.parent != null) {
          field.parent.children.remove(field.name);
          numbers.clear(field.number);
        }
      }
    }

    /** Of a field that the row may have: its value, or {@link #UNSURE}. */
    @Nullable Object value() {
      for (Field outer = parent; outer != null; outer = outer.parent) {
        if (outer.met == UNSURE) {
          return UNSURE;
        }
      }
      return met;
    }

    private void mark(@Nullable Object value, boolean byPlainStep) {
      met = byPlainStep && !isMarked(number) ? value : UNSURE;
      marks[number >>> 6] |= 1L << number;
      if (children.isEmpty()) {
        return;
      }
      if (value instanceof Map<?, ?> object) {
        for (Map.Entry<?, ?> entry : object.entrySet()) {
          Field field = follow((String) entry.getKey());
          if (field != nowhere) {
            field.mark(entry.getValue(), field.parent == this);
          }
        }
      } else if (value instanceof List<?> list) {
        list.forEach(element -> mark(element, false));
      }
    }

    private Field follow(String spelling) {
      Field field = bySpelling.get(spelling);
      if (field == null) {
        field = search(spelling);
        if (bySpelling.size() == MOST_SPELLINGS) {
          bySpelling.clear();
        }
        if (spelling.length() <= LONGEST_SPELLING) {
          bySpelling.put(spelling, field);
        }
      }
      return field;
    }

    private Field search(String spelling) {
      Field field = this;
      for (String step : steps(spelling)) {
        field = field.children.get(step);
        if (field == null) {
          return nowhere;
        }
      }
      return field;
    }
  }

  private final BitSet numbers = new BitSet();
  private long[] marks = {};
  private final Field nowhere = new Field(null, "");
  private final List<Field> columns = new ArrayList<>();
  private int subjects;
  private long markedIn;

  boolean mayHave(int field, Pass pass) {
    if (markedIn != pass.number) {
      markedIn = pass.number;
      mark(pass.row);
    }
    return isMarked(field);
  }

  /** The caller must release it. */
  Field acquire(Path path) {
    while (columns.size() <= path.column()) {
      columns.add(new Field(null, ""));
    }
    subjects++;
    Field field = columns.get(path.column());
    field.users++;
    for (String step : steps(path.names())) {
      Field parent = field;
      parent.bySpelling.clear();
      field = parent.children.computeIfAbsent(step, unused -> new Field(parent, step));
      field.users++;
    }
    return field;
  }

  private void mark(@Nullable Object[] row) {
    boolean walks = subjects >= FEWEST_WORTH_A_WALK;
    Arrays.fill(marks, walks ? 0 : -1);
    for (int column = 0; column < columns.size(); column++) {
      Field root = columns.get(column);
      if (walks && root.users > 0) {
        root.mark(row[column], true);
      } else {
        root.met = UNSURE;
      }
    }
  }

  private boolean isMarked(int field) {
    return ((marks[field >>> 6] >>> field) & 1) != 0;
  }

  private int takeNumber() {
    int number = numbers.nextClearBit(0);
    numbers.set(number);
    if (number / Long.SIZE == marks.length) {
      marks = Arrays.copyOf(marks, marks.length + 1);
    }
    return number;
  }

  private static String[] steps(String names) {
    return CaseFolding.fold(names).split("\\.", -1);
  }
}
