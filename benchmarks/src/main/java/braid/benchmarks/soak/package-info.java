/** A long run on a broker, with queries coming and going, to see that nothing grows. */
@NullMarked
package braid.benchmarks.soak;

import org.jspecify.annotations.NullMarked;
