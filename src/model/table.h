/* What the files of src/model share about tables, beyond model.h. */
#ifndef VV_MODEL_TABLE_H
#define VV_MODEL_TABLE_H

#include "model/model.h"

/* Where a contradiction lies. Either member may be NULL; both are borrowed. */
typedef struct {
    const char *column, *setting;
} VvCulprit;

/* vv_table_check, which also says what to point at. */
VvOk vv_table_find_fault(const VvTable *table, const VvSettings *settings, VvCulprit *culprit,
                         VarveError *error);
/* True for a time, batch, sequence or marker column that is no business column, also where it had
 * that role only in earlier loads. */
bool vv_column_only_steers(const VvTable *table, const VvSettings *settings,
                           const VvColumn *column);
/* Respells the key, partition and entity as the columns of `speller` are named. */
void vv_table_respell(VvTable *table, const VvTable *speller);
/* By name or by alias. */
bool vv_column_answers_to(const VvColumn *column, const char *name);
VvColumn *vv_column_copy(const VvColumn *column);
GPtrArray *vv_columns_copy(const GPtrArray *columns);

#endif
