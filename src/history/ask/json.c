/* A stream that passes another on, with the model's json columns typed as such. */
#include <string.h>

#include "history/ask/ask.h"

static VvOk next_row(void *source, VvCell *cells, VarveError *error) {
    VarveRows *rows = source;
    if (!varve_rows_next(rows, error)) {
        return false;
    }
    for (size_t i = 0; i < varve_rows_width(rows); i++) {
        cells[i].text = varve_rows_text(rows, i, &cells[i].length);
    }
    return true;
}

static void free_rows(void *source) {
    varve_rows_free(source);
}

static bool is_json(const VvTable *table, const char *name) {
    const VvColumn *column = vv_table_column(table, name);
    if (column == NULL && g_str_has_prefix(name, "_old_")) {
        column = vv_table_column(table, name + strlen("_old_"));
    }
    return column != NULL && column->type.kind == VARVE_JSON;
}

VarveRows *vv_ask_mark_json(VarveRows *rows, const VvTable *table) {
    static const VvRowSource METHODS = {next_row, free_rows};
    if (rows == NULL) {
        return NULL;
    }
    VarveRows *marked = vv_rows_new(&METHODS, rows);
    for (size_t i = 0; i < varve_rows_width(rows); i++) {
        const char *name = varve_rows_name(rows, i);
        vv_rows_add_column(marked, name,
                           is_json(table, name) ? (VvType){.kind = VARVE_JSON}
                                                : vv_rows_full_type(rows, i));
    }
    return marked;
}
