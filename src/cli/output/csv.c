/* CSV quoted as in RFC 4180, with \n line ends. NULL is an empty field and empty text is "". */
#include <string.h>

#include "cli/output/printer.h"

static bool needs_quotes(const char *text, size_t length) {
    for (size_t i = 0; i < length; i++) {
        if (text[i] == ',' || text[i] == '"' || text[i] == '\n' || text[i] == '\r') {
            return true;
        }
    }
    return length == 0;
}

static void append_field(GString *out, size_t column, const char *text, size_t length) {
    if (column > 0) {
        g_string_append_c(out, ',');
    }
    if (text == NULL) {
        return;
    }
    if (!needs_quotes(text, length)) {
        g_string_append_len(out, text, (gssize)length);
        return;
    }
    g_string_append_c(out, '"');
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '"') {
            g_string_append_c(out, '"');
        }
        g_string_append_c(out, text[i]);
    }
    g_string_append_c(out, '"');
}

VvOk print_csv(Printer *printer) {
    size_t width = varve_rows_width(printer->rows);
    g_autoptr(GString) out = g_string_new("");
    for (size_t column = 0; column < width; column++) {
        const char *name = varve_rows_name(printer->rows, column);
        append_field(out, column, name, strlen(name));
    }
    g_string_append_c(out, '\n');
    while (printer_flush_if_full(printer, out) && printer_next(printer)) {
        for (size_t column = 0; column < width; column++) {
            size_t length = 0;
            const char *text = varve_rows_text(printer->rows, column, &length);
            append_field(out, column, text, length);
        }
        g_string_append_c(out, '\n');
    }
    return printer_is_sound(printer) && printer_flush(printer, out);
}
