/* Questions about one table that has storage. Each returns a stream in key order, which the engine
 * must outlive. `options` are those of the call in varve.h, already checked for unknown names. */
#ifndef VV_HISTORY_ASK_ASK_H
#define VV_HISTORY_ASK_ASK_H

#include "base/options.h"
#include "engine/sql.h"
#include "history/ask/viewpoint.h"
#include "model/model.h"

typedef struct {
    VvSql sql; /* with the scope of vv_table_scope */
    const VvTable *table;
    VvOptions options;
    const char *const *key; /* history alone: NULL, or users' text for each key column */
} VvQuestion;

/* The table with the columns that it had at the load that the question is about; see former.h.
 * The answers below need a question that is asked of this. */
VvTable *vv_ask_known_table(const VvQuestion *question);
VvTable *vv_ask_changed_table(const VvQuestion *question);

/* Gives VV_NO_TIME if the option is absent. */
VvOk vv_ask_time(const VvQuestion *question, const char *option, VvTime *time);
/* Reads the options "at" and "known-at". Of the table it needs only the time zone. */
VvOk vv_ask_viewpoint(const VvQuestion *question, VvViewpoint *viewpoint);
VarveRows *vv_ask_show(const VvQuestion *question);
VarveRows *vv_ask_history(const VvQuestion *question);
VarveRows *vv_ask_changes(const VvQuestion *question);
/* How many keys were added, removed and changed, and how many changed in each column. */
VarveRows *vv_ask_summary(const VvQuestion *question);
/* The queries behind two of these, in no order. */
char *vv_ask_show_query(const VvQuestion *question);
char *vv_ask_changes_query(const VvQuestion *question);
/* `table` is NULL for all. `format` is the warehouse's. */
VarveRows *vv_ask_log(VvEngine *engine, int64_t format, const VvTable *table, VarveError *error);
/* Standing on the row of one load. The warehouse must be of the present format. */
VarveRows *vv_ask_log_row(VvEngine *engine, int64_t load, VarveError *error);

/* Lists question->key, converted to the key's types, as `wanted_key`. An empty text is NULL. */
VvOk vv_ask_scope_key(const VvQuestion *question);
/* The same, and vv_scope_knowledge for the option "known-at". */
VvOk vv_ask_scope_history(const VvQuestion *question);
/* Takes `rows` (NULL after a failure) and types the table's json columns, which engines hold as
 * text. */
VarveRows *vv_ask_mark_json(VarveRows *rows, const VvTable *table);

#endif
