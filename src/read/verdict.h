/* What is known of the spelling in one column, and its form in VvColumn.settled_format. */
#ifndef VV_READ_VERDICT_H
#define VV_READ_VERDICT_H

#include "model/spelling.h"

typedef struct {
    VvConvention reading;
    /* If not 0, the reading holds only for ambiguous cells with this separator: dates with points
     * say nothing about dates with slashes, nor does a presumed 1.234 about 1,234. */
    char mark;
    gunichar currency; /* or 0 */
} VvVerdict;

/* Knows nothing if `settled_format` is NULL or of another type. */
VvVerdict vv_verdict_recall(const char *settled_format, VarveType kind);
/* What is known once a delivery has shown `proven`. */
VvVerdict vv_verdict_update(VvVerdict known, VvVerdict proven);
/* NULL if it knows nothing. The caller frees the text. */
char *vv_verdict_text(VvVerdict verdict);

#endif
