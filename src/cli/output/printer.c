#include "cli/output/printer.h"

#include <unistd.h>

#include "cli/console/console.h"

enum { WRITE_BYTES = 64 * 1024 };

VvOk format_print_text(Destination *destination, const char *text, size_t length,
                       VarveError *error) {
    if (!isatty(fileno(destination->stream))) {
        return destination_write(destination, text, length, error);
    }
    g_autoptr(GString) visible = g_string_new("");
    append_visible(visible, text, length, KEEP_LINE_BREAKS);
    return destination_write(destination, visible->str, visible->len, error);
}

bool printer_next(Printer *printer) {
    return (!printer->stops_on_signal || signals_check(printer->error)) &&
           varve_rows_next(printer->rows, printer->error);
}

bool printer_is_sound(const Printer *printer) {
    return printer->error->status == VARVE_OK;
}

VvOk printer_flush(Printer *printer, GString *text) {
    bool was_written =
        format_print_text(printer->destination, text->str, text->len, printer->error);
    g_string_truncate(text, 0);
    return was_written;
}

VvOk printer_flush_if_full(Printer *printer, GString *text) {
    return text->len < WRITE_BYTES || printer_flush(printer, text);
}

bool type_is_number(VarveType type) {
    return type == VARVE_INTEGER || type == VARVE_DECIMAL || type == VARVE_DOUBLE;
}
