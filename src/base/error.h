/* Failure reporting. A function that can fail returns false or NULL and fills the caller's error:
 *
 *     vv_fail(error, VARVE_REFUSED, "%s, line %d: the key is empty", file, line);
 *     return vv_hint(error, "mend the file, or pass --bad-rows reject");
 */
#ifndef VV_BASE_ERROR_H
#define VV_BASE_ERROR_H

#include <glib.h>

#include "varve.h"

/* The result of a function that can fail. The compiler rejects a call that does not look at it. */
#define VvOk G_GNUC_WARN_UNUSED_RESULT bool

/* For a call whose failure changes nothing, such as tidying up after an earlier error. */
static inline void vv_ignore(bool ok) {
    (void)ok;
}

/* Sets the status and message, clears the hint and returns false. Arguments may point into it. */
bool vv_fail(VarveError *error, VarveStatus status, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Sets the hint. Returns false. */
bool vv_hint(VarveError *error, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Puts "PREFIX: " before the message and keeps the rest. Returns false. */
bool vv_error_prefix(VarveError *error, const char *format, ...) G_GNUC_PRINTF(2, 3);
void vv_error_clear(VarveError *error);

#endif
