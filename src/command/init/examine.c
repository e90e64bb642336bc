/* Stages the files of one table in a scratch database, through the reader that loads use. */
#include <inttypes.h>

#include "command/init/draft.h"
#include "engine/embedded.h"
#include "history/store/store.h"
#include "model/settings/settings.h"
#include "read/read.h"

static VvOk bind_table(VvInput *input, VvTable *table, VarveError *error) {
    const VvBinding binding = {.table = table, .settings = &table->settings, .load = 1};
    return vv_input_bind(input, &binding, error);
}

static VvOk bind_columns(VvInput *input, VvDraft *draft, VarveError *error) {
    draft->table = vv_table_new(draft->name);
    if (bind_table(input, draft->table, error)) {
        return true;
    }
    /* An archive's members are one delivery, so other columns there mean another table. */
    if (error->status == VARVE_FAILURE || vv_input_part(input, 0)->source->is_unchosen_member) {
        return false;
    }
    /* Any other flaw of the files than a missing column comes again. */
    vv_error_clear(error);
    vv_table_free(draft->table);
    draft->table = vv_table_new(draft->name);
    draft->table->settings.empties_missing = draft->columns_vary = true;
    return bind_table(input, draft->table, error);
}

static VvOk refuse_bad_rows(const VvSql *sql, const VvInput *input) {
    g_autoptr(VarveRows) bad = vv_sql_all(sql, SQL(init, bad_row));
    if (!vv_rows_next(bad, sql->error)) {
        return vv_rows_ok(bad);
    }
    vv_fail(sql->error, VARVE_REFUSED, "%s, line %" PRId64 ": %s (bad rows in all: %" PRId64 ")",
            vv_input_part(input, (size_t)vv_rows_int(bad, 0))->source->name, vv_rows_int(bad, 1),
            varve_rows_text(bad, 2, NULL), vv_rows_int(bad, 3));
    return vv_input_hint_at_bad_rows(input, ", or start from one without bad rows", sql->error);
}

static VvOk stage(const VvSql *sql, VvInput *input, VvDraft *draft) {
    bool read =
        vv_sql_make(sql, SQL(init, stage, VV_SQL("input", vv_input_relation(input))), &draft->rows);
    return vv_input_check(input, sql->error) && read && refuse_bad_rows(sql, input);
}

/* The types that the first file brought need not fit the others. False if it brought none. */
static bool forget_types(VvTable *table) {
    bool had_types = false;
    for (guint i = 0; i < table->columns->len; i++) {
        VvColumn *column = table->columns->pdata[i];
        had_types |= column->type.kind != VARVE_TEXT;
        column->type = (VvType){.kind = VARVE_TEXT};
        column->type_is_declared = true;
    }
    return had_types;
}

static VvOk stage_as_text_if_needed(const VvSql *sql, VvInput *input, VvDraft *draft) {
    if (stage(sql, input, draft)) {
        return true;
    }
    if (sql->error->status != VARVE_REFUSED || !forget_types(draft->table)) {
        return false;
    }
    vv_error_clear(sql->error);
    return bind_table(input, draft->table, sql->error) && stage(sql, input, draft);
}

/* Gives the scope the list `parts`, with the number of the path that each comes from. */
static VvInput *open_paths(const VvSql *sql, const GPtrArray *paths, VvOptions read) {
    VvMonitor *monitor = vv_engine_monitor(sql->engine);
    g_autoptr(GPtrArray) files = vv_files_new();
    for (guint i = 0; i < paths->len; i++) {
        g_autoptr(GPtrArray) listed = vv_files_list(VV_WORDS(paths->pdata[i]), monitor, sql->error);
        g_autoptr(GPtrArray) opened =
            listed != NULL ? vv_files_open(listed, read, monitor, sql->error) : NULL;
        if (opened == NULL) {
            return NULL;
        }
        for (guint j = 0; j < opened->len; j++) {
            for (guint part = 0; part < ((const VvFile *)opened->pdata[j])->sources->len; part++) {
                vv_scope_int(vv_scope_item(sql->scope, "parts"), "delivery", i);
            }
        }
        g_ptr_array_extend_and_steal(files, g_steal_pointer(&opened));
    }
    g_autoptr(VvTable) unknown = vv_table_new("");
    return vv_input_open_files(sql->engine, files,
                               &(VvForeknowledge){.table = unknown, .read = read}, sql->error);
}

/* The array that all the documents have their rows in, or NULL. */
static const char *common_rows_path(const VvInput *input) {
    const char *path = vv_input_part(input, 0)->header.rows_path;
    for (size_t i = 1; i < vv_input_part_count(input); i++) {
        path = g_strcmp0(path, vv_input_part(input, i)->header.rows_path) == 0 ? path : NULL;
    }
    /* A name with digits may be another each day, and `none` is the word for no path. */
    return path != NULL && !g_regex_match_simple("^(\\.|none)$|\\d", path, G_REGEX_RAW, 0) ? path
                                                                                           : NULL;
}

static void keep_layout(VvDraft *draft, const VvInput *input, VvOptions read) {
    GStrv *kept = &draft->table->settings.read;
    const char *path = common_rows_path(input);
    *kept = g_strdupv((char **)read);
    if (path != NULL) {
        vv_options_set(kept, VV_OPT_ROWS, path);
    }
}

VvOk vv_init_examine(VvDraft *draft, VvOptions options, VvMonitor *monitor, VarveError *error) {
    g_autoptr(VvEngine) engine = vv_embedded_open_scratch(monitor, error);
    if (engine == NULL) {
        return false;
    }
    g_autoptr(VvSettings) standard = vv_settings_new();
    g_autoptr(VvSettings) given = vv_settings_override(standard, options, error);
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    const VvSql sql = {engine, scope, error};
    g_autoptr(VvInput) input =
        given != NULL ? open_paths(&sql, draft->arguments, (VvOptions)given->read) : NULL;
    if (input == NULL || !bind_columns(input, draft, error) ||
        !stage_as_text_if_needed(&sql, input, draft)) {
        return false;
    }
    keep_layout(draft, input, (VvOptions)given->read);
    draft->files = vv_input_part_count(input);
    vv_scope_list(scope, "columns");
    for (guint i = 0; i < draft->table->columns->len; i++) {
        vv_scope_add_column(scope, "columns", engine, draft->table,
                            draft->table->columns->pdata[i]);
    }
    return vv_init_suggest_types(&sql, draft) && vv_init_suggest_key(&sql, draft);
}
