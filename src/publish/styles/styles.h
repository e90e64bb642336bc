/* A history in the columns of another tool: the views T_S and T_latest, and `history --style`.
 * model/table/style.c names the styles and their columns; docs/reference/styles.md defines the
 * values. */
#ifndef VV_PUBLISH_STYLES_STYLES_H
#define VV_PUBLISH_STYLES_STYLES_H

#include "history/ask/ask.h"
#include "publish/lag/lag.h"

/* As vv_views_publish, for the views of the table's styles. Drops those of styles that it lost. */
VvOk vv_styles_publish(VvEngine *engine, const VvTable *applied, const VvTable *table,
                       VvLagging lagging, VarveError *error);
/* Appends what follows the table's name in those of these views. */
void vv_styles_list_suffixes(const VvTable *table, GPtrArray *suffixes);
/* For T_vault as a table: adds the rows that it lacks, and deletes only those that the history no
 * longer has. `sql` has the scope of `table`, which has the object's columns. */
VvOk vv_satellite_refresh(const VvSql *sql, const VvTable *table, VvObject object);
/* As vv_ask_history, in the style that the option "style" names, declared or not. */
VarveRows *vv_styles_history(const VvQuestion *question);

#endif
