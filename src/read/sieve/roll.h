/* The prints of a table's open versions, by key id, and which of them a delivery has shown again.
 */
#ifndef VV_READ_SIEVE_ROLL_H
#define VV_READ_SIEVE_ROLL_H

#include "read/sieve/print.h"

typedef struct VvRoll VvRoll;

/* The memory that a roll of so many key ids takes, or INT64_MAX if it cannot hold them. */
int64_t vv_roll_bytes(int64_t keys);
/* NULL if there is no memory. Fill vv_roll_prints, which starts at key id 1, then index it. */
VvRoll *vv_roll_new(int64_t keys);
VvPrint *vv_roll_prints(VvRoll *roll);
/* Indexes `count` prints after the first `skipped`. For any thread. */
void vv_roll_index(VvRoll *roll, int64_t skipped, size_t count);
void vv_roll_free(VvRoll *roll);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvRoll, vv_roll_free)

/* Gives each print its key id, or 0. For any thread. */
void vv_roll_find(const VvRoll *roll, const VvPrint *prints, size_t count, uint32_t *ids);
/* Notes that a record with the print of each id but 0 has come. For one thread at a time. */
void vv_roll_tick(VvRoll *roll, const uint32_t *ids, size_t count);
/* Notes that a record with another print has this key. */
void vv_roll_note_other(VvRoll *roll, int64_t id);
/* True if a ticked key came more than once. Then those keys are struck off, so that another pass
 * keeps all their records, and the ticks start again. */
bool vv_roll_strike_doubles(VvRoll *roll);

/* Appends the ids of the open versions without a tick, each after a comma. False if they take more
 * than `most_bytes`. */
bool vv_roll_list_unticked(const VvRoll *roll, GString *list, size_t most_bytes);

#endif
