/* The house styles' columns, and the names that a table gives them. */
#include "base/text.h"
#include "model/table/table.h"

static const struct {
    VvStyle style;
    const char *key;
    const char *name; /* one that starts with "_" follows the table's name */
} COLUMNS[VV_STYLE_COLUMN_COUNT] = {
    [VV_YRES_ROW_ID] = {VV_YRES, "yres_row_id", "_RowID"},
    [VV_YRES_DATE] = {VV_YRES, "yres_date", "ETL_Date"},
    [VV_YRES_END_DATE] = {VV_YRES, "yres_end_date", "ETL_EndDate"},
    [VV_YRES_KEY_HASH] = {VV_YRES, "yres_key_hash", "KeyHash"},
    [VV_YRES_ROW_HASH] = {VV_YRES, "yres_row_hash", "RowHash"},
    [VV_YRES_DELTA] = {VV_YRES, "yres_delta", "Delta"},
    [VV_YRES_IS_CURRENT] = {VV_YRES, "yres_is_current", "IsCurrent"},
    [VV_DSS_LOAD] = {VV_WHERESCAPE, "dss_load", "dss_load_datetime"},
    [VV_DSS_SEQUENCE] = {VV_WHERESCAPE, "dss_sequence", "dss_sequence_no"},
    [VV_DSS_SOURCE] = {VV_WHERESCAPE, "dss_source", "dss_record_source"},
    [VV_DSS_HASH] = {VV_WHERESCAPE, "dss_hash", "dss_change_hash"},
    [VV_DSS_START] = {VV_WHERESCAPE, "dss_start", "dss_start_datetime"},
    [VV_DSS_END] = {VV_WHERESCAPE, "dss_end", "dss_end_datetime"},
    [VV_DSS_CURRENT] = {VV_WHERESCAPE, "dss_current", "dss_current_flag"},
    [VV_DSS_VERSION] = {VV_WHERESCAPE, "dss_version", "dss_version"},
    [VV_DSS_CREATE] = {VV_WHERESCAPE, "dss_create", "dss_create_datetime"},
    [VV_DSS_UPDATE] = {VV_WHERESCAPE, "dss_update", "dss_update_datetime"},
    [VV_VAULT_KEY] = {VV_VAULT, "vault_key", "_SK"},
    [VV_VAULT_FROM] = {VV_VAULT, "vault_from", "FlexRowEffectiveFromDate"},
    [VV_VAULT_SOURCE] = {VV_VAULT, "vault_source", "FlexRowRecordSource"},
    [VV_VAULT_HASH] = {VV_VAULT, "vault_hash", "FlexRowHashSat"},
    [VV_VAULT_IS_DELETED] = {VV_VAULT, "vault_is_deleted", "FlexRowIsDeleted"},
    [VV_ARC_ARRIVAL] = {VV_BRAGI, "arc_arrival", "arc_arrival_date"},
    [VV_ARC_DEPARTED] = {VV_BRAGI, "arc_departed", "arc_departed_date"},
    [VV_ARC_START] = {VV_BRAGI, "arc_start", "arc_start_date"},
    [VV_ARC_END] = {VV_BRAGI, "arc_end", "arc_end_date"},
    [VV_ARC_CURRENT] = {VV_BRAGI, "arc_current", "arc_current_flag"},
    [VV_ARC_VERSION] = {VV_BRAGI, "arc_version", "arc_version"},
    [VV_ARC_UPDATE] = {VV_BRAGI, "arc_update", "arc_update_time"},
    [VV_DBT_SCD_ID] = {VV_DBT, "dbt_scd_id", "dbt_scd_id"},
    [VV_DBT_UPDATED_AT] = {VV_DBT, "dbt_updated_at", "dbt_updated_at"},
    [VV_DBT_VALID_FROM] = {VV_DBT, "dbt_valid_from", "dbt_valid_from"},
    [VV_DBT_VALID_TO] = {VV_DBT, "dbt_valid_to", "dbt_valid_to"},
    [VV_DBT_IS_DELETED] = {VV_DBT, "dbt_is_deleted", "dbt_is_deleted"},
    [VV_DIMENSION_KEY] = {VV_DIMENSION, "dimension_key", "_sk"},
    [VV_DIMENSION_FROM] = {VV_DIMENSION, "dimension_from", "valid_from"},
    [VV_DIMENSION_TO] = {VV_DIMENSION, "dimension_to", "valid_to"},
    [VV_DIMENSION_IS_CURRENT] = {VV_DIMENSION, "dimension_is_current", "is_current"},
};

VvOk vv_style_parse(const char *name, VvStyle *style, VarveError *error) {
    const int found = vv_choice_find(vv_style_names, name);
    if (found >= 0) {
        *style = (VvStyle)found;
        return true;
    }
    g_autofree char *shown = vv_excerpt(name, -1);
    vv_fail(error, VARVE_USAGE, "there is no style %s", shown);
    return vv_hint_choices(error, name, "styles", vv_style_names);
}

bool vv_table_has_style(const VvTable *table, VvStyle style) {
    return (table->styles & (1U << style)) != 0;
}

bool vv_table_lists_keys(const VvTable *table) {
    return vv_table_has_style(table, VV_YRES) && table->style_options.lists_keys;
}

bool vv_table_persists_vault(const VvTable *table) {
    return vv_table_has_style(table, VV_VAULT) && table->style_options.persists_vault;
}

bool vv_table_has_helpers(const VvTable *table) {
    return vv_table_has_style(table, VV_BRAGI) && table->style_options.has_helpers;
}

bool vv_table_is_traditional_archive(const VvTable *table) {
    for (guint i = 0; i < table->columns->len; i++) {
        const VvColumn *column = table->columns->pdata[i];
        if (column->on_change == VV_ON_VERSION && !vv_table_is_key(table, column)) {
            return false;
        }
    }
    return table->settings.mode == VV_DELTA && table->on_change != VV_ON_VERSION &&
           !table->tracks_source && !table->tracks_contract;
}

VvStyle vv_style_of_column(VvStyleColumn column) {
    return COLUMNS[column].style;
}

const char *vv_style_column_key(VvStyleColumn column) {
    return COLUMNS[column].key;
}

char *vv_style_column_default(const VvTable *table, VvStyleColumn column) {
    const char *name = COLUMNS[column].name;
    if (name[0] != '_') {
        return g_strdup(name);
    }
    GString *full = g_string_new("");
    for (const char *at = table->name; *at != '\0'; at = g_utf8_find_next_char(at, NULL)) {
        const gunichar letter = g_utf8_get_char_validated(at, -1);
        if (g_unichar_validate(letter) && (column != VV_YRES_ROW_ID || g_unichar_isalnum(letter))) {
            g_string_append_unichar(full, letter);
        }
    }
    return g_string_free(g_string_append(full, name), FALSE);
}

char *vv_style_column_name(const VvTable *table, VvStyleColumn column) {
    const GPtrArray *renames = table->style_renames;
    return column < renames->len && renames->pdata[column] != NULL
               ? g_strdup(renames->pdata[column])
               : vv_style_column_default(table, column);
}

char *vv_column_json_member(const VvColumn *column) {
    return g_strdelimit(g_strdup(column->name), ".", '_');
}

static bool is_business_column(const VvTable *table, const VvSettings *settings, const char *name) {
    const VvColumn *column = vv_table_column(table, name);
    if (column == NULL) {
        return vv_names_find(table->key, name) >= 0;
    }
    return vv_name_equal(column->name, name) &&
           (column->stored != NULL ||
            (column->since_load == 0 && !vv_column_only_steers(table, settings, column)));
}

static bool is_shown(const VvTable *table, VvStyle style, VvStyleColumn column) {
    const bool is_tracker_only =
        style == VV_BRAGI && column != VV_ARC_ARRIVAL && column != VV_ARC_UPDATE;
    return COLUMNS[column].style == style &&
           (column != VV_DBT_IS_DELETED || table->style_options.shows_removals) &&
           !(is_tracker_only && vv_table_is_traditional_archive(table));
}

static bool refuse_name(const VvTable *table, VvStyleColumn column, const char *other,
                        VarveError *error) {
    const char *style = vv_style_names[COLUMNS[column].style];
    g_autofree char *name = vv_style_column_name(table, column);
    g_autofree char *standard = vv_style_column_default(table, column);
    g_autofree char *shown_table = vv_excerpt(table->name, -1);
    g_autofree char *shown = vv_excerpt(name, -1);
    vv_fail(error, VARVE_USAGE, "table %s: the %s column %s has the name of %s", shown_table, style,
            shown, other);
    return vv_hint(error, "rename it in varve.yml, as in styles: {%s: {%s: another_name}}", style,
                   standard);
}

/* A version's start cannot stand in for a time column: a full delivery may start it later. */
static VvOk check_updated_at(const VvTable *table, VarveError *error) {
    const char *name = table->style_options.updated_at;
    const VvColumn *column = name != NULL ? vv_table_column(table, name) : NULL;
    if (name == NULL ||
        (column != NULL && vv_is_time(column->type.kind) &&
         (column->retired || !vv_column_only_steers(table, &table->settings, column)))) {
        return true;
    }
    g_autofree char *shown_table = vv_excerpt(table->name, -1);
    g_autofree char *shown = vv_excerpt(name, -1);
    vv_fail(error, VARVE_USAGE, "table %s: dbt's updated_at, %s, is no stored timestamp or date",
            shown_table, shown);
    return vv_hint(error, "list it as columns: {%s: {type: timestamp, on_change: version}}", shown);
}

VvOk vv_style_check(const VvTable *table, const VvSettings *settings, VvStyle style,
                    VarveError *error) {
    g_autoptr(GPtrArray) names = vv_strings_new();
    for (VvStyleColumn column = 0; column < VV_STYLE_COLUMN_COUNT; column++) {
        if (!is_shown(table, style, column)) {
            continue;
        }
        g_autofree char *name = vv_style_column_name(table, column);
        if (is_business_column(table, settings, name)) {
            return refuse_name(table, column, "a business column", error);
        }
        if (vv_names_find(names, name) >= 0) {
            return refuse_name(table, column, "another column of that style", error);
        }
        g_ptr_array_add(names, g_steal_pointer(&name));
    }
    return style != VV_DBT || check_updated_at(table, error);
}
