/* The house styles in which a history can be shown and imported, and the names of their columns. */
#ifndef VV_MODEL_STYLE_H
#define VV_MODEL_STYLE_H

#include "model/model.h"

typedef enum { VV_YRES, VV_WHERESCAPE, VV_VAULT, VV_BRAGI, VV_DBT, VV_STYLE_COUNT } VvStyle;

typedef enum {
    VV_YRES_ROW_ID,
    VV_YRES_DATE,
    VV_YRES_END_DATE,
    VV_YRES_KEY_HASH,
    VV_YRES_ROW_HASH,
    VV_YRES_DELTA,
    VV_YRES_IS_CURRENT,
    VV_DSS_LOAD,
    VV_DSS_SEQUENCE,
    VV_DSS_SOURCE,
    VV_DSS_HASH,
    VV_DSS_START,
    VV_DSS_END,
    VV_DSS_CURRENT,
    VV_DSS_VERSION,
    VV_DSS_CREATE,
    VV_DSS_UPDATE,
    VV_VAULT_KEY,
    VV_VAULT_FROM,
    VV_VAULT_SOURCE,
    VV_VAULT_HASH,
    VV_VAULT_IS_DELETED,
    VV_ARC_ARRIVAL,
    VV_ARC_DEPARTED,
    VV_ARC_START,
    VV_ARC_END,
    VV_ARC_CURRENT,
    VV_ARC_VERSION,
    VV_ARC_UPDATE,
    VV_DBT_SCD_ID,
    VV_DBT_UPDATED_AT,
    VV_DBT_VALID_FROM,
    VV_DBT_VALID_TO,
    VV_STYLE_COLUMN_COUNT
} VvStyleColumn;

/* In the order of VvStyle; NULL-terminated. */
extern const char *const vv_style_names[];
/* VARVE_USAGE, with the choices as a hint, for an unknown name. */
VvOk vv_style_parse(const char *name, VvStyle *style, VarveError *error);
/* Whether the table's `styles` has it. */
bool vv_table_has_style(const VvTable *table, VvStyle style);
/* A delta table in which no change starts a version. */
bool vv_table_is_traditional_archive(const VvTable *table);

VvStyle vv_style_of_column(VvStyleColumn column);
/* What templates call the column, such as "dss_start". */
const char *vv_style_column_key(VvStyleColumn column);
/* The column's name for this table: as the model renames it, else the default. The caller frees
 * either. */
char *vv_style_column_name(const VvTable *table, VvStyleColumn column);
char *vv_style_column_default(const VvTable *table, VvStyleColumn column);
/* VARVE_USAGE if a column of the style has the name of a business column or of another of its own.
 */
VvOk vv_style_check(const VvTable *table, const VvSettings *settings, VvStyle style,
                    VarveError *error);

#endif
