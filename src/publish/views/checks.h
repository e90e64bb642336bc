/* A table's `checks`: conditions that its current rows should meet. They are evaluated when the
 * errors view is read, so nothing about them is stored and no load depends on them. */
#ifndef VV_PUBLISH_VIEWS_CHECKS_H
#define VV_PUBLISH_VIEWS_CHECKS_H

#include "engine/sql.h"
#include "model/model.h"

/* Adds the list `checks` to a table's scope, after vv_scope_knowledge and once the view
 * {{timeline}} stands. A condition that the engine cannot take is VARVE_USAGE. Before the first
 * load the columns are not all known, so the list is empty. */
VvOk vv_checks_define(const VvSql *sql, const VvTable *table);
/* VARVE_USAGE for a condition that does not parse. Needs no storage. */
VvOk vv_checks_parse(VvEngine *engine, const VvTable *table, VarveError *error);
/* Warns of each check that current rows fail, and of one that cannot be evaluated. That may spoil
 * an open transaction, so commit first. */
void vv_checks_warn(VvEngine *engine, const VvTable *table);

#endif
