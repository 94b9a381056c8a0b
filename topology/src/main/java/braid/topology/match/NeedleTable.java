package braid.topology.match;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Needles, each filed under a key that a search computes from the text. They come and go one at a
 * time, and once a quarter have changed, the next search files them all afresh. Until then, the
 * keys of those that have gone linger in the filters.
 */
abstract class NeedleTable {
  private static final long MULTIPLIER = 0xD6E8FEB86659FD93L;

  KeyFilter filter = new KeyFilter(0, Long.BYTES);

  private final int keyBytes;

  private final Set<Watched> members = new LinkedHashSet<>();

  /** Chains, by a hash of the key. Checking a needle costs no more than comparing a key would. */
  private @Nullable Watched[] slots = new Watched[2];

  private int changesLeft;

  /** The members, if seeking each of them costs less than a scan. */
  private Watched @Nullable [] few;

  NeedleTable(int keyBytes) {
    this.keyBytes = keyBytes;
  }

  final void add(Watched watched) {
    members.add(watched);
    listFew();
    if (--changesLeft >= 0) {
      fileOne(watched);
    }
  }

  final void remove(Watched watched) {
    members.remove(watched);
    listFew();
    if (--changesLeft >= 0) {
      unlink(watched);
    }
  }

  final void search(FoldedText text, FoundNeedles found) {
    if (few != null) {
      for (Watched each : few) {
        each.seek(text, found);
      }
      return;
    }
    if (changesLeft < 0) {
      refile();
    }
    scan(text, found);
  }

  int mostWorthSeeking() {
    return 0;
  }

  abstract void scan(FoldedText text, FoundNeedles found);

  abstract void fileOne(Watched watched);

  abstract void fileAll(Collection<Watched> all);

  final void file(Watched watched, long key, int offset) {
    watched.offset = offset;
    watched.slot = slotOf(key);
    watched.next = slots[watched.slot];
    slots[watched.slot] = watched;
    filter.add(key);
  }

  final boolean isTaken(long key) {
    return slots[slotOf(key)] != null;
  }

  /** Checks the needles of a key that the text has at {@code at}. */
  final void check(long key, FoldedText text, int at, FoundNeedles found) {
    for (Watched each = slots[slotOf(key)]; each != null; each = each.next) {
      each.check(text, at - each.offset, found);
    }
  }

  private void listFew() {
    few = members.size() <= mostWorthSeeking() ? members.toArray(Watched[]::new) : null;
  }

  private void refile() {
    changesLeft = members.size() / 4;
    filter = new KeyFilter(members.size(), keyBytes);
    slots = new Watched[Integer.highestOneBit(4 * members.size() + 2)];
    fileAll(members);
  }

  private void unlink(Watched watched) {
    if (slots[watched.slot] == watched) {
      slots[watched.slot] = watched.next;
    }
    for (Watched each = slots[watched.slot]; each != null; each = each.next) {
      if (each.next == watched) {
        each.next = watched.next;
      }
    }
  }

  private int slotOf(long key) {
    return (int) ((key * MULTIPLIER) >>> Long.numberOfLeadingZeros(slots.length - 1L));
  }
}
