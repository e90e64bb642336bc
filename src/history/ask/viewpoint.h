/* The pieces from which every view of a table is built, stored or asked for. Each function takes
 * the scope of vv_table_scope, or a child of it. */
#ifndef VV_HISTORY_ASK_VIEWPOINT_H
#define VV_HISTORY_ASK_VIEWPOINT_H

#include "engine/sql.h"
#include "model/model.h"

#define VV_KNOWN_NOW INT64_MAX

/* A place on both time axes. */
typedef struct {
    VvTime at;             /* VV_NO_TIME for the open versions */
    const char *parameter; /* if not NULL, SQL that gives the time in place of `at` */
    int64_t known_at;      /* a load, or VV_KNOWN_NOW */
} VvViewpoint;

/* Defines `key` as a query for the table's rows as seen from there: the stored columns, _key_id,
 * _hash, _load, _source and _contract. */
VvOk vv_define_rows(const VvSql *sql, const char *key, VvViewpoint viewpoint);

/* Sets what ask/versions.sql needs, and lists the columns that users see at `known_at`:
 *   shown       every business column, under each name; items also have old_name and old_column
 *   compared    those of them that `changes` compares */
void vv_scope_knowledge(const VvSql *sql, const VvTable *table, int64_t known_at);
bool vv_is_compared(const VvTable *table, const VvColumn *column, int64_t known_at);

/* Each defines the value of its name: the hash of the key, or of the tracked columns, in plain SQL.
 */
VvOk vv_define_key_digest(const VvSql *sql);
VvOk vv_define_row_digest(const VvSql *sql);

#endif
