/* Turns a record of any format into a row of the input relation, and says whether it is bad. */
#ifndef VV_READ_JUDGE_H
#define VV_READ_JUDGE_H

#include "read/layout.h"

typedef struct {
    const char *problem;   /* NULL, or the first reason why the row is bad */
    bool needs_other_rows; /* to settle a spelling that was still open when the reading began */
} VvJudgement;

/* Fills a value for each slot of the layout. Texts point into the record or into `arena`. False if
 * the record refuses the whole delivery: it cannot show its key, it belongs to another entity, or
 * the spelling of a number or date stays in doubt. */
VvOk vv_judge(const VvLayout *layout, const VvPartLayout *part, const VvRecord *record,
              GStringChunk *arena, VvValue *values, VvJudgement *judgement, VarveError *error);

#endif
