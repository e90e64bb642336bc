/* What the files of this room share. */
#ifndef VV_HISTORY_ASK_PRIVATE_H
#define VV_HISTORY_ASK_PRIVATE_H

#include "history/ask/ask.h"

/* The query of vv_define_rows. `versions`, unless NULL, is read in place of the table's. */
char *vv_render_rows(const VvSql *sql, VvViewpoint viewpoint, const char *versions);
/* Whether the column is in the list `compared` of vv_scope_knowledge. */
bool vv_is_compared(const VvTable *table, const VvColumn *column, int64_t known_at);
/* vv_old_prefix for the table's columns. */
char *vv_table_old_prefix(const VvTable *table);
/* The versions that the loads have touched, for vv_render_rows. */
VvStatement vv_moved_by_loads(const VvSql *sql, const VvTable *table, VvLoadSpan loads);
/* Whether several scans of the table are quicker than one with an OR. */
bool vv_scans_apart(const VvSql *sql, const VvTable *table);
/* Gives VV_NO_TIME if the option is absent. */
VvOk vv_ask_time(const VvQuestion *question, VvOption option, VvTime *time);
/* Streams `query`, as vv_ask_mark_json types it. */
VarveRows *vv_ask_answer(const VvQuestion *question, VvStatement query);

#endif
