/* Removes one key from a table's storage, inside a transaction. docs/erasure.md tells what is left.
 */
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

#endif
