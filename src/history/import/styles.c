/* Finds the columns that a tool added to its history, and says what they mean. */
#include "base/text.h"
#include "history/import/private.h"

/* Those left out are VV_ROLE_DERIVED. */
static const struct {
    VvStyleColumn column;
    VvRole role;
} MEANINGS[] = {
    {VV_YRES_DATE, VV_ROLE_START},
    {VV_YRES_END_DATE, VV_ROLE_END},
    {VV_YRES_IS_CURRENT, VV_ROLE_CURRENT},
    {VV_YRES_ROW_ID, VV_ROLE_ROW_ID},
    {VV_DSS_START, VV_ROLE_START},
    {VV_DSS_END, VV_ROLE_END},
    {VV_DSS_LOAD, VV_ROLE_DELIVERED},
    {VV_DSS_CURRENT, VV_ROLE_CURRENT},
    {VV_DSS_SOURCE, VV_ROLE_ORIGIN},
    {VV_DSS_SEQUENCE, VV_ROLE_POSITION},
    {VV_VAULT_FROM, VV_ROLE_START},
    {VV_VAULT_IS_DELETED, VV_ROLE_DELETED},
    {VV_VAULT_SOURCE, VV_ROLE_ORIGIN},
    {VV_ARC_START, VV_ROLE_START},
    {VV_ARC_END, VV_ROLE_END},
    {VV_ARC_DEPARTED, VV_ROLE_DEPARTED},
    {VV_ARC_UPDATE, VV_ROLE_UPDATED},
    {VV_ARC_CURRENT, VV_ROLE_CURRENT},
    {VV_DBT_VALID_FROM, VV_ROLE_START},
    {VV_DBT_VALID_TO, VV_ROLE_END},
    {VV_DBT_UPDATED_AT, VV_ROLE_DELIVERED},
    {VV_DBT_SCD_ID, VV_ROLE_SCD_ID},
    {VV_DBT_IS_DELETED, VV_ROLE_DELETED},
};

static VvRole role_of(VvStyleColumn column) {
    for (size_t i = 0; i < G_N_ELEMENTS(MEANINGS); i++) {
        if (MEANINGS[i].column == column) {
            return MEANINGS[i].role;
        }
    }
    return VV_ROLE_DERIVED;
}

static const VvColumn *in_file(const VvImport *import, const char *name) {
    const VvColumn *column = vv_table_column(import->file_table, name);
    return column != NULL && vv_input_has_column(import->input, column) ? column : NULL;
}

static char *alphanumerics(const char *name) {
    g_autofree char *folded = vv_name_fold(name);
    GString *kept = g_string_new("");
    for (const char *at = folded; *at != '\0'; at = g_utf8_next_char(at)) {
        if (g_unichar_isalnum(g_utf8_get_char(at))) {
            g_string_append_unichar(kept, g_utf8_get_char(at));
        }
    }
    return g_string_free(kept, FALSE);
}

/* The history may have had another name, so the ending is enough where only one column has it. */
static const VvColumn *named_after_table(VvImport *import, const char *ending) {
    g_autofree char *folded_ending = vv_name_fold(ending);
    g_autofree char *own_name = g_strconcat(import->table->name, ending, NULL);
    g_autofree char *own = alphanumerics(own_name);
    const VvColumn *found = NULL;
    int candidates = 0;
    for (guint i = 0; i < import->file_table->columns->len; i++) {
        const VvColumn *column = import->file_table->columns->pdata[i];
        if (g_str_has_suffix(column->folded, folded_ending) &&
            vv_input_has_column(import->input, column)) {
            g_autofree char *plain = alphanumerics(column->name);
            if (g_str_equal(plain, own)) {
                return column;
            }
            found = column;
            candidates++;
        }
    }
    import->style.guessed = candidates == 1 ? found : NULL;
    return import->style.guessed;
}

/* Under the name that the model gives it, else under the tool's. */
static const VvColumn *find_column(VvImport *import, VvStyleColumn wanted) {
    g_autofree char *name = vv_style_column_name(import->table, wanted);
    g_autofree char *usual = vv_style_column_default(import->table, wanted);
    const VvColumn *column = in_file(import, name);
    if (column != NULL) {
        return column;
    }
    if (wanted == VV_YRES_ROW_ID || wanted == VV_VAULT_KEY) {
        return named_after_table(import, wanted == VV_VAULT_KEY ? "_SK" : "_RowID");
    }
    /* A column may have been renamed because the table has one of the usual name. */
    return vv_table_column(import->table, usual) == NULL ? in_file(import, usual) : NULL;
}

static bool refuse_missing(VvImport *import, VvStyleColumn missing) {
    VarveError *error = import->sql.error;
    VvStyle style = import->request->style;
    g_autofree char *name = vv_style_column_name(import->table, missing);
    vv_fail(error, VARVE_REFUSED, "%s lacks the column %s, which a history in style %s has",
            import->name, name, vv_style_names[style]);
    for (VvStyleColumn other = 0; other < VV_STYLE_COLUMN_COUNT; other++) {
        if (role_of(other) == VV_ROLE_START && vv_style_of_column(other) != style &&
            find_column(import, other) != NULL) {
            return vv_hint(error, "its columns suggest --style %s",
                           vv_style_names[vv_style_of_column(other)]);
        }
    }
    if (vv_option_is_given((VvOptions)import->table->settings.read, VV_OPT_NAMES)) {
        return vv_hint(error, "the table's `read` names the columns; for a history with a header "
                              "of its own, pass --header 1 --names none");
    }
    return vv_hint(error, "export the table with all its columns; if this one has another name, "
                          "rename it under the table's `styles` in varve.yml");
}

/* Any column that only a tracker has rules this out: its versions must not be read as open. */
static bool is_traditional_archive(VvImport *import) {
    if (import->request->style != VV_BRAGI) {
        return false;
    }
    for (VvStyleColumn column = 0; column < VV_STYLE_COLUMN_COUNT; column++) {
        if (vv_style_of_column(column) == VV_BRAGI && column != VV_ARC_ARRIVAL &&
            column != VV_ARC_UPDATE && find_column(import, column) != NULL) {
            return false;
        }
    }
    return find_column(import, VV_ARC_ARRIVAL) != NULL;
}

static void take_column(VvImport *import, VvRole role, const VvColumn *column) {
    if (column != NULL) {
        import->style.by_role[role] = column;
        g_ptr_array_add(import->style.all, (gpointer)column);
    }
}

VvOk vv_import_find_style_columns(VvImport *import) {
    VvStyle style = import->request->style;
    import->style.ends_early = style == VV_WHERESCAPE;
    import->style.is_timeline = style == VV_VAULT;
    if (is_traditional_archive(import)) {
        take_column(import, VV_ROLE_START, find_column(import, VV_ARC_ARRIVAL));
        take_column(import, VV_ROLE_UPDATED, find_column(import, VV_ARC_UPDATE));
        return true;
    }
    for (VvStyleColumn wanted = 0; wanted < VV_STYLE_COLUMN_COUNT; wanted++) {
        if (vv_style_of_column(wanted) != style) {
            continue;
        }
        VvRole role = role_of(wanted);
        const VvColumn *column = find_column(import, wanted);
        if (column == NULL && (role == VV_ROLE_START || role == VV_ROLE_END)) {
            return refuse_missing(import, wanted);
        }
        take_column(import, role, column);
    }
    return true;
}
