/* Reads one table that has storage: the pieces from which its views are built, and the questions
 * that users ask of it. */
#ifndef VV_HISTORY_ASK_ASK_H
#define VV_HISTORY_ASK_ASK_H

#include "base/options.h"
#include "history/store/store.h"

#define VV_KNOWN_NOW INT64_MAX

/* A place on both time axes. */
typedef struct {
    VvTime at;             /* VV_NO_TIME for the open versions */
    const char *parameter; /* if not NULL, SQL that gives the time in place of `at` */
    int64_t known_at;      /* a load, or VV_KNOWN_NOW */
} VvViewpoint;

/* Adds `key` to the table's scope, as a query for its rows as seen from there: the stored columns,
 * _key_id, _hash, _load, _source and _contract. */
VvOk vv_define_rows(const VvSql *sql, const char *key, VvViewpoint viewpoint);

/* The loads after `early`, up to `late`. */
typedef struct {
    int64_t early, late;
} VvLoadSpan;

/* The same for just the versions that these loads have touched, or with a `late` of 0 for all. */
VvOk vv_define_moved_rows(const VvSql *sql, const VvTable *table, const char *key,
                          VvViewpoint viewpoint, VvLoadSpan loads);
/* What comes before a column's name in that of its old value: "_old_", behind as many more
 * underscores as keep the result apart from `names`. */
char *vv_old_prefix(const GPtrArray *names);

/* Adds `known_at` and `looks_back` to the table's scope, and the columns that users see then:
 *   shown       every business column, under each name; items also have old_name and old_column
 *   compared    those of them that `changes` compares */
void vv_scope_knowledge(const VvSql *sql, const VvTable *table, int64_t known_at);
/* The same as known now, with the types that the views have. Answers keep JSON as it is stored,
 * which is the same on every engine. */
void vv_scope_views(const VvSql *sql, const VvTable *table);
/* Lists the compared columns as `by_value`, for ask/differs, if hashes from before and after these
 * loads cannot be compared. `table` is as known over them. */
void vv_scope_comparison(const VvSql *sql, const VvTable *table, VvLoadSpan loads);

/* An answer is a stream in key order, which the engine must outlive. */
typedef struct {
    VvSql sql; /* with the scope of vv_table_scope */
    const VvTable *table;
    VvOptions options;      /* of the call in varve.h, already checked for unknown names */
    const char *const *key; /* history alone: NULL, or users' text for each key column */
} VvQuestion;

/* The table with the columns that it had at the load that the question is about; see
 * model/table/former.c. The answers below need a question that is asked of this. */
VvTable *vv_ask_known_table(const VvQuestion *question);
VvTable *vv_ask_changed_table(const VvQuestion *question);

/* Reads the options "at" and "known-at". Of the table it needs the time zone and the horizon. */
VvOk vv_ask_viewpoint(const VvQuestion *question, VvViewpoint *viewpoint);
VarveRows *vv_ask_show(const VvQuestion *question);
VarveRows *vv_ask_history(const VvQuestion *question);
VarveRows *vv_ask_changes(const VvQuestion *question);
/* How many keys were added, removed and changed, and how many changed in each column. */
VarveRows *vv_ask_summary(const VvQuestion *question);
/* Its rows, from one row of those counts, in which `names` are the columns. */
VarveRows *vv_summary_rows(const VarveRows *counts, const GPtrArray *names);
/* The times of the table's deliveries and of its rows' own, rising. */
VarveRows *vv_ask_times(const VvQuestion *question);
/* The queries behind two of these, in no order. */
char *vv_ask_show_query(const VvQuestion *question);
char *vv_ask_changes_query(const VvQuestion *question);
/* The same for the log. `table` is NULL for all. `format` is the warehouse's. */
char *vv_ask_log_query(VvEngine *engine, int64_t format, const VvTable *table, VarveError *error);
/* The rows of one load and of its table's later ones, in no order. The warehouse must be of the
 * present format. */
VarveRows *vv_ask_log_from(VvEngine *engine, int64_t load, VarveError *error);

/* For a user's text, one that every engine casts to the column's type without loss; or NULL. */
char *vv_value_as_typed(const VvTable *table, const VvColumn *column, const char *text);
/* The parts of a key that a user gave as words, with NULL for each that is empty, or that is the
 * option "null-as" if there is one. */
GPtrArray *vv_key_parts(const char *const *words, VvOptions options);
/* vv_value_as_typed for each part that is not NULL. VARVE_USAGE if there is none, or their number
 * is wrong. */
GPtrArray *vv_key_parse(const VvTable *table, const GPtrArray *parts, VarveError *error);
/* Lists question->key, so converted, as `wanted_key`. */
VvOk vv_ask_scope_key(const VvQuestion *question);
/* The same, and vv_scope_knowledge for the option "known-at". */
VvOk vv_ask_scope_history(const VvQuestion *question);
/* Returns `rows` (NULL after a failure), and types the table's json columns, which engines hold as
 * text. */
VarveRows *vv_ask_mark_json(VarveRows *rows, const VvTable *table);

#endif
