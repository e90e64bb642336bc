#include "command/report.h"

#include "history/ask/ask.h"

VvOk vv_report_add(VarveRows **report, VvEngine *engine, int64_t load, VarveError *error) {
    g_autoptr(VarveRows) row = vv_ask_log_row(engine, load, error);
    if (row == NULL) {
        return false;
    }
    size_t width = varve_rows_width(row);
    if (*report == NULL) {
        *report = vv_rows_in_memory();
        for (size_t i = 0; i < width; i++) {
            vv_rows_add_column(*report, varve_rows_name(row, i), vv_rows_full_type(row, i));
        }
    }
    g_autoptr(GPtrArray) cells = g_ptr_array_sized_new((guint)width);
    for (size_t i = 0; i < width; i++) {
        g_ptr_array_add(cells, (gpointer)varve_rows_text(row, i, NULL));
    }
    vv_rows_add(*report, (const char *const *)cells->pdata);
    return true;
}
