/* Gathers, while rows are validated, which settings would accept the bad ones. For any thread. */
#ifndef VV_READ_COLUMNS_ADVICE_H
#define VV_READ_COLUMNS_ADVICE_H

#include "read/columns/columns.h"

VvAdvice *vv_advice_new(size_t part_count);
void vv_advice_free(VvAdvice *advice);

/* A bad record. */
typedef struct {
    const VvLayout *layout;
    const VvPartLayout *part;
    const VvRecord *record;
} VvBadRecord;

/* For every bad record. */
void vv_advise_on_record(VvBadRecord bad);
/* For a cell that its slot could not convert, or without `fault` for one that the format found
 * faulty whatever its type. */
void vv_advise_on_cell(VvBadRecord bad, const VvSlot *slot, VvSlice cell, const char *fault);
/* Sets the hint for a record that is too broken to show its key. */
void vv_hint_at_broken(VvBadRecord bad, VarveError *error);

#endif
