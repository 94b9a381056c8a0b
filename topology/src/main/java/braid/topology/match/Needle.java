package braid.topology.match;

import java.util.Comparator;
import java.util.Set;

/**
 * Text to look for, perhaps only at the start or the end.
 *
 * @param text not empty, and case-folded if case is ignored
 */
record Needle(String text, boolean ignoreCase, boolean atStart, boolean atEnd) {
  /** Orders sets of alternatives by their shortest needle, which is found most often. */
  static final Comparator<Set<Needle>> LONGEST_FIRST =
      Comparator.comparingInt(
          set -> -set.stream().mapToInt(needle -> needle.text.length()).min().orElse(0));

  /** Whether it is so short that most texts have it, and so best sought only when asked about. */
  boolean isCommon() {
    return !atStart && !atEnd && text.length() < 4;
  }

  boolean isWhole() {
    return atStart && atEnd;
  }
}
