#include "read/sieve/roll.h"

#include <string.h>
#include <sys/mman.h>

/* A look-up is two reads from anywhere in memory, so each is asked for this many fingerprints
 * ahead. */
enum { AHEAD = 16, WORD_BITS = 64 };
#define MOST_KEYS (INT64_C(1) << 30)

struct VvRoll {
    size_t keys;
    int64_t alive;
    VvFingerprint *fingerprints; /* by key id; the one at 0 stays empty */
    /* Open addressing. A cell is 0, or a key id in the bits of `id_mask` and in the others a part
     * of its fingerprint, which spares most looks at a wrong one. */
    uint32_t *cells;
    size_t cell_count;
    uint32_t id_mask;
    uint64_t *ticks;
    GArray *doubles; /* uint32_t */
};

static size_t cells_for(size_t keys) {
    return keys + keys / 2 + 2;
}

static size_t tick_words(size_t keys) {
    return keys / WORD_BITS + 1;
}

int64_t vv_roll_bytes(int64_t keys) {
    if (keys >= MOST_KEYS) {
        return INT64_MAX;
    }
    size_t count = (size_t)keys;
    return (int64_t)(tick_words(count) * sizeof(uint64_t) + (count + 1) * sizeof(VvFingerprint) +
                     cells_for(count) * sizeof(uint32_t));
}

VvRoll *vv_roll_new(int64_t keys, int64_t alive) {
    size_t bytes = (size_t)vv_roll_bytes(keys);
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) {
        return NULL;
    }
#ifdef MADV_HUGEPAGE
    madvise(memory, bytes, MADV_HUGEPAGE);
#endif
    VvRoll *roll = g_new0(VvRoll, 1);
    roll->keys = (size_t)keys;
    roll->alive = alive;
    roll->ticks = memory;
    roll->fingerprints = (VvFingerprint *)(roll->ticks + tick_words(roll->keys));
    roll->cells = (uint32_t *)(roll->fingerprints + roll->keys + 1);
    roll->cell_count = cells_for(roll->keys);
    roll->id_mask = (UINT32_C(1) << g_bit_storage(roll->keys)) - 1;
    roll->doubles = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    return roll;
}

VvFingerprint *vv_roll_fingerprints(VvRoll *roll) {
    return roll->fingerprints + 1;
}

void vv_roll_free(VvRoll *roll) {
    munmap(roll->ticks, (size_t)vv_roll_bytes((int64_t)roll->keys));
    g_array_unref(roll->doubles);
    g_free(roll);
}

static inline size_t home_of(const VvRoll *roll, VvFingerprint fingerprint) {
    return (size_t)((uint64_t)fingerprint.words[0] * roll->cell_count >> 32);
}

static inline size_t after(const VvRoll *roll, size_t cell) {
    return cell + 1 == roll->cell_count ? 0 : cell + 1;
}

static inline uint32_t tag_of(const VvRoll *roll, VvFingerprint fingerprint) {
    return fingerprint.words[1] & ~roll->id_mask;
}

/* Two threads may take the same cell. The fingerprint that loses it is not found, which only costs
 * the parsing of its record; locking each cell would double the time. */
void vv_roll_index(VvRoll *roll, int64_t skipped, size_t count) {
    const size_t last = (size_t)skipped + count;
    for (size_t id = (size_t)skipped + 1; id <= last; id++) {
        __builtin_prefetch(&roll->cells[home_of(roll, roll->fingerprints[MIN(id + AHEAD, last)])],
                           1);
        VvFingerprint fingerprint = roll->fingerprints[id];
        if (vv_fingerprint_is_known(fingerprint)) {
            size_t cell = home_of(roll, fingerprint);
            while (__atomic_load_n(&roll->cells[cell], __ATOMIC_RELAXED) != 0) {
                cell = after(roll, cell);
            }
            __atomic_store_n(&roll->cells[cell], tag_of(roll, fingerprint) | (uint32_t)id,
                             __ATOMIC_RELAXED);
        }
    }
}

static inline bool is_fingerprint_of(const VvRoll *roll, size_t id, VvFingerprint fingerprint) {
    return memcmp(&roll->fingerprints[id], &fingerprint, sizeof fingerprint) == 0;
}

/* Unless `is_strict`, the first id whose tag fits will do. */
static inline uint32_t probe(const VvRoll *roll, VvFingerprint fingerprint, bool is_strict) {
    for (size_t cell = home_of(roll, fingerprint); roll->cells[cell] != 0;
         cell = after(roll, cell)) {
        uint32_t id = roll->cells[cell] ^ tag_of(roll, fingerprint);
        if (id <= roll->id_mask && (!is_strict || is_fingerprint_of(roll, id, fingerprint))) {
            return id;
        }
    }
    return 0;
}

static void find_scattered(const VvRoll *roll, const VvFingerprint *fingerprints, size_t count,
                           uint32_t *ids) {
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(&roll->cells[home_of(roll, fingerprints[MIN(i + AHEAD, count - 1)])]);
        ids[i] = probe(roll, fingerprints[i], false);
    }
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(&roll->fingerprints[ids[MIN(i + AHEAD, count - 1)]]);
        if (ids[i] != 0 && !is_fingerprint_of(roll, ids[i], fingerprints[i])) {
            ids[i] = probe(roll, fingerprints[i], true);
        }
    }
}

/* Key ids follow the order of the first delivery, and most extracts keep theirs. So a fingerprint
 * is first compared with the one after the last, for as long as that mostly works. */
void vv_roll_find(const VvRoll *roll, const VvFingerprint *fingerprints, size_t count,
                  uint32_t *ids) {
    size_t expected = 0;
    size_t surprises = 0;
    size_t done = 0;
    for (; done < count && surprises < AHEAD + done / 4; done++, expected++) {
        bool is_expected =
            expected <= roll->keys && is_fingerprint_of(roll, expected, fingerprints[done]);
        ids[done] = is_expected ? (uint32_t)expected : probe(roll, fingerprints[done], true);
        surprises += !is_expected;
        expected = ids[done] != 0 ? ids[done] : expected;
    }
    find_scattered(roll, fingerprints + done, count - done, ids + done);
}

static inline bool is_ticked(const VvRoll *roll, size_t id) {
    return (roll->ticks[id / WORD_BITS] >> id % WORD_BITS & 1) != 0;
}

void vv_roll_tick(VvRoll *roll, const uint32_t *ids, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (is_ticked(roll, ids[i])) {
            g_array_append_val(roll->doubles, ids[i]);
        }
        roll->ticks[ids[i] / WORD_BITS] |= (uint64_t)(ids[i] != 0) << ids[i] % WORD_BITS;
    }
}

void vv_roll_note_other(VvRoll *roll, int64_t id) {
    if (id > 0 && (size_t)id <= roll->keys && is_ticked(roll, (size_t)id)) {
        uint32_t narrow = (uint32_t)id;
        g_array_append_val(roll->doubles, narrow);
    }
}

bool vv_roll_strike_doubles(VvRoll *roll) {
    if (roll->doubles->len == 0) {
        return false;
    }
    for (guint i = 0; i < roll->doubles->len; i++) {
        roll->fingerprints[g_array_index(roll->doubles, uint32_t, i)] = VV_FINGERPRINT_UNKNOWN;
    }
    g_array_set_size(roll->doubles, 0);
    memset(roll->ticks, 0, tick_words(roll->keys) * sizeof(uint64_t));
    return true;
}

void vv_roll_forget(VvRoll *roll, int64_t id, bool is_open) {
    if (id > 0 && (size_t)id <= roll->keys) {
        roll->alive += is_open - vv_fingerprint_has_row(roll->fingerprints[id]);
        roll->fingerprints[id] = is_open ? VV_FINGERPRINT_UNKNOWN : VV_FINGERPRINT_OF_NO_ROW;
    }
}

int64_t vv_roll_alive(const VvRoll *roll) {
    return roll->alive;
}

static void append_id(GString *list, size_t id) {
    char digits[24];
    char *start = digits + sizeof digits;
    for (; id > 0; id /= 10) {
        *--start = (char)('0' + id % 10);
    }
    *--start = ',';
    g_string_append_len(list, start, digits + sizeof digits - start);
}

bool vv_roll_list_unticked(const VvRoll *roll, GString *list, size_t most_bytes) {
    enum { GROUP_IDS = 2048 };
    size_t listed = 0;
    for (size_t word = 0; word < tick_words(roll->keys) && list->len <= most_bytes; word++) {
        for (uint64_t gaps = ~roll->ticks[word]; gaps != 0; gaps &= gaps - 1) {
            size_t id = word * WORD_BITS + (size_t)__builtin_ctzll(gaps);
            if (id <= roll->keys && vv_fingerprint_has_row(roll->fingerprints[id])) {
                append_id(list, id);
                if (++listed % GROUP_IDS == 0) {
                    g_string_append_c(list, ';');
                }
            }
        }
    }
    return list->len <= most_bytes;
}

bool vv_roll_list_ticked(const VvRoll *roll, GString *list, size_t most_bytes) {
    for (size_t id = 1; id <= roll->keys && list->len <= most_bytes; id++) {
        if (is_ticked(roll, id)) {
            append_id(list, id);
            while (id < roll->keys && is_ticked(roll, id + 1)) {
                id++;
            }
            append_id(list, id);
        }
    }
    return list->len <= most_bytes;
}
