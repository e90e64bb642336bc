/* What the parts of script.h share. They run varve's templates on a recording engine. */
#ifndef VV_COMMAND_SQL_STEPS_H
#define VV_COMMAND_SQL_STEPS_H

#include "command/sql/sql.h"
#include "engine/recorder.h"
#include "engine/sql.h"

typedef struct {
    const char *name, *title;
    bool has_procedures, has_transactions;
    bool is_tsql;           /* it needs respelling, and lacks the restatement, styles and checks */
    size_t longest_name;    /* in bytes, where the engine would cut a longer one; else 0 */
    const char *work_start; /* the SQL before a work table's name; NULL for a table in the stage */
} VvScriptDialect;

typedef struct {
    VvSql sql;
    VvRecording recording;
    const VvScriptDialect *dialect;
    const VvTable *table;
    const VvSettings *settings;
} VvScript;

/* script_limits.c: refuses what the printed load cannot do exactly. */
VvOk vv_script_check(const VvScript *script);
/* Refuses SQL with a name that the engine would cut short. */
bool vv_script_check_names(const VvScript *script, const char *text);

/* script_scope.c: the table's scope, with what the templates in sql/script/ need. */
VvScope *vv_script_scope(const VvScript *script);

/* script_load.c: records the statements of a load. */
VvOk vv_script_record_load(VvScript *script);
/* Records a statement that raises if the query `name` gives a row. Its column is `problem`. */
VvOk vv_script_refuse(const VvScript *script, VvStatement name);

/* script_text.c: the length of the comment, literal, quoted name, word or byte at `sql`. */
size_t vv_script_token(const char *sql);
/* A CREATE statement that may be run again. Any other is copied. */
char *vv_script_repeatable(const VvScriptDialect *dialect, const char *statement);
/* The types, literals and operators of the shared templates, as T-SQL spells them. */
char *vv_script_respell_tsql(const char *statement);

#endif
