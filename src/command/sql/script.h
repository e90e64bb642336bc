/* What the files of `varve sql` share. They take varve's own steps on a recording engine. */
#ifndef VV_COMMAND_SQL_SCRIPT_H
#define VV_COMMAND_SQL_SCRIPT_H

#include "engine/recorder.h"
#include "engine/sql.h"
#include "model/model.h"

typedef struct {
    VvSql sql;
    VvRecording recording;
    const VvDialect *dialect;
    VvTable *table;
    const VvSettings *settings;
    unsigned styles; /* whose objects are printed; `table` may be recorded without them */
} VvScript;

/* limits.c refuses what the printed load cannot do exactly. */
VvOk vv_script_check(const VvScript *script);
/* Refuses SQL with a name that the engine would cut short or refuse. */
VvOk vv_script_check_names(const VvScript *script, const char *text);

/* scope.c adds to the table's scope what the statements of a printed load need. */
VvOk vv_script_bind(const VvScript *script, const VvTable *given);
/* The table as another database gets it, where the loads that had the former columns never ran. */
VvTable *vv_script_table_anew(const VvTable *table);

/* record.c records the plan of a load. */
VvOk vv_script_record_load(const VvScript *script);
/* Records a statement that raises if the query gives a row. Its column is `problem`. */
VvOk vv_script_record_check(const VvScript *script, VvStatement query, bool in_procedure);

#endif
