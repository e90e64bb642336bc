/* Renders a style's query, with the table's options and its names for the columns. */
#include "history/ask/ask.h"
#include "history/store/store.h"
#include "publish/styles/private.h"

/* Engines disagree about the sign of an offset given as a zone, so that becomes an interval. */
static void scope_zone(VvScope *scope, const char *name) {
    const bool is_offset = name != NULL && (name[0] == '+' || name[0] == '-');
    vv_scope_flag(scope, "has_zone_name", name != NULL && !is_offset);
    vv_scope_flag(scope, "has_offset", is_offset);
    vv_scope_text(scope, "zone", name);
    if (is_offset) {
        g_autoptr(GTimeZone) zone = vv_zone_new(name);
        g_autofree char *seconds = g_strdup_printf("%d", g_time_zone_get_offset(zone, 0));
        vv_scope_text(scope, "offset_seconds", seconds);
    }
}

static void scope_options(const VvSql *sql, const VvTable *table) {
    const VvStyleOptions *options = &table->style_options;
    vv_scope_flag(sql->scope, "restarts_row_ids", options->restarts_row_ids);
    vv_scope_flag(sql->scope, "has_imported_ids", table->has_imported_ids);
    vv_scope_flag(sql->scope, "shows_removals", options->shows_removals);
    vv_scope_flag(sql->scope, "has_open_end", options->open_end != 0);
    vv_scope_time(sql->scope, "open_end", options->open_end);
    vv_scope_list(sql->scope, "update_time");
    const VvColumn *column =
        options->updated_at != NULL ? vv_table_column(table, options->updated_at) : NULL;
    if (column != NULL && column->stored != NULL) {
        vv_scope_add_column(sql->scope, "update_time", sql->engine, table, column);
    }
}

char *vv_style_query(const VvSql *sql, const VvTable *table, VvStyle style, bool last_only) {
    const bool is_traditional = vv_table_is_traditional_archive(table);
    const bool has_pieces = table->has_imported_ids || table->style_options.shows_removals;
    for (VvStyleColumn column = 0; column < VV_STYLE_COLUMN_COUNT; column++) {
        g_autofree char *name = vv_style_column_name(table, column);
        vv_scope_name(sql->scope, vv_style_column_key(column), name);
    }
    scope_zone(sql->scope, table->settings.time_zone);
    scope_options(sql, table);
    vv_scope_flag(sql->scope, "by_day", table->by_day);
    vv_scope_name(vv_scope_item(sql->scope, "start"), "column", "_valid_from");
    const VvStatement queries[] = {
        [VV_YRES] = SQL(styles, yres),
        [VV_WHERESCAPE] = SQL(styles, wherescape),
        [VV_VAULT] = SQL(styles, vault),
        [VV_BRAGI] = SQL(styles, bragi, VV_FLAG("is_tracker", !is_traditional),
                         VV_FLAG("last_only", last_only || is_traditional)),
        [VV_DBT] = has_pieces ? SQL(styles, dbt_in_pieces) : SQL(styles, dbt),
        [VV_DIMENSION] = SQL(styles, dimension),
    };
    return vv_define_key_digest(sql) ? vv_sql_render(sql, queries[style]) : NULL;
}

char *vv_style_object_query(const VvSql *sql, const VvTable *table, VvStyle style, bool last_only) {
    if (style == VV_VAULT && vv_table_persists_vault(table) &&
        !vv_engine_dialect(sql->engine)->stores_json) {
        vv_scope_knowledge(sql, table, VV_KNOWN_NOW);
    } else {
        vv_scope_views(sql, table);
    }
    vv_scope_list(sql->scope, "wanted_key");
    return vv_style_query(sql, table, style, last_only);
}
