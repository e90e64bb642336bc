/* Keeps erased keys out of later deliveries, by their fingerprints in varve_meta.erased_keys.
 * Each function takes the scope of vv_table_scope, or a child of it. */
#ifndef VV_HISTORY_ERASE_SUPPRESS_H
#define VV_HISTORY_ERASE_SUPPRESS_H

#include "history/log/log.h"

/* Defines `secret`, and `fingerprint` over the key's columns. The first erasure gets a new secret.
 */
VvOk vv_define_fingerprint(const VvSql *sql, const VvLog *log);
/* Moves their rows from the work table `stage` to `suppressed_rows`, and sets `has_suppressed`. */
VvOk vv_suppress(const VvSql *sql, const VvLog *log, int64_t *count);

#endif
