/* How the renderer reads a scope. Everything else uses sql.h. */
#ifndef VV_BASE_SQL_SCOPE_H
#define VV_BASE_SQL_SCOPE_H

#include "base/sql/sql.h"

typedef struct {
    char *sql;        /* already quoted; NULL for a list */
    GPtrArray *items; /* VvScope; NULL unless a list */
    bool is_flag, is_on;
} VvBound;

/* Looks in the scope, which may be NULL, and then in its parents. */
const VvBound *vv_scope_find(const VvScope *scope, const char *key);
const VvBound *vv_scope_find_own(const VvScope *scope, const char *key);
VvScope *vv_scope_of_statement(const VvStatement *statement, const VvScope *parent);

#endif
