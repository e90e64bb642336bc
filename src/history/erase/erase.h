/* Removes one key from a table's storage, and keeps it out of later deliveries by its fingerprint
 * in varve_meta.erased_keys. All runs inside a transaction. docs/erasure.md tells what is left. */
#ifndef VV_HISTORY_ERASE_ERASE_H
#define VV_HISTORY_ERASE_ERASE_H

#include "history/ask/ask.h"
#include "history/log/log.h"

typedef struct {
    const VvQuestion *question; /* with the key */
    const VvLog *log;
    int64_t erased_by; /* the load that erased the key, or 0 */
    int64_t key_ids; /* how many it is stored under; withdrawn loads may have typed it otherwise */
} VvErasure;

/* Looks the key up. VARVE_USAGE if the table never had it. */
VvOk vv_erasure_find(VvErasure *erasure);
/* For a key that is stored. It is logged as log->next_load. */
VvOk vv_erase(const VvErasure *erasure);
/* Lets later loads bring the key back, and is logged likewise. */
VvOk vv_erasure_lift(const VvErasure *erasure);

/* Moves the rows of erased keys from the work table `stage` to `suppressed_rows`, and sets
 * `has_suppressed`. `sql` has the table's scope. */
VvOk vv_suppress(const VvSql *sql, const VvLog *log, int64_t *count);

#endif
