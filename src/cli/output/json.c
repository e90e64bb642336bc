/* JSON and JSON Lines, one object a line. Numbers are copied as the engine spells them: passing
 * them through a JSON library would round long decimals to doubles. */
#include <jansson.h>
#include <string.h>

#include "base/text.h"
#include "cli/output/printer.h"

static int append_dumped(const char *bytes, size_t length, void *out) {
    g_string_append_len(out, bytes, (gssize)length);
    return 0;
}

static bool is_plain(const char *text, size_t length) {
    for (size_t i = 0; i < length; i++) {
        if (!g_ascii_isprint(text[i]) || text[i] == '"' || text[i] == '\\') {
            return false;
        }
    }
    return true;
}

static void append_string(GString *out, const char *text, size_t length) {
    if (is_plain(text, length)) {
        g_string_append_c(out, '"');
        g_string_append_len(out, text, (gssize)length);
        g_string_append_c(out, '"');
        return;
    }
    json_t *string = json_stringn(text, length);
    if (string == NULL) {
        /* Not UTF-8, which JSON cannot carry. Only a file's name can be like that. */
        g_autofree char *valid = g_utf8_make_valid(text, (gssize)length);
        string = json_string(valid);
    }
    json_dump_callback(string, append_dumped, out, JSON_ENCODE_ANY);
    json_decref(string);
}

static void append_number(GString *out, const char *text, size_t length) {
    const char *digits = text + (text[0] == '-');
    if (digits[0] == '.') {
        g_string_append(out, digits > text ? "-0" : "0");
        g_string_append(out, digits);
    } else if (g_ascii_isdigit(digits[0])) {
        g_string_append_len(out, text, (gssize)length);
    } else {
        append_string(out, text, length); /* JSON has no NaN or infinity */
    }
}

static void append_document(GString *out, const char *text, size_t length) {
    json_t *document =
        json_loadb(text, length, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, NULL);
    if (document == NULL) {
        append_string(out, text, length); /* engines accept more than JSON does, such as NaN */
        return;
    }
    json_decref(document);
    /* In valid JSON these can only be space between tokens. */
    for (size_t i = 0; i < length; i++) {
        if (text[i] != '\n' && text[i] != '\r' && text[i] != '\t') {
            g_string_append_c(out, text[i]);
        }
    }
}

static void append_value(GString *out, const VarveRows *rows, size_t column) {
    size_t length = 0;
    const char *text = varve_rows_text(rows, column, &length);
    VarveType type = varve_rows_type(rows, column);
    if (text == NULL) {
        g_string_append(out, "null");
    } else if (type == VARVE_BOOLEAN) {
        g_string_append(out, text);
    } else if (type_is_number(type)) {
        append_number(out, text, length);
    } else if (type == VARVE_JSON) {
        append_document(out, text, length);
    } else {
        append_string(out, text, length);
    }
}

/* Each column's `"name":`. A query may repeat a name, and a parser would keep only one of the
 * values, so repeats become name_2, name_3. */
static GPtrArray *member_names(const VarveRows *rows) {
    GPtrArray *members = vv_strings_new();
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t column = 0; column < varve_rows_width(rows); column++) {
        char *name = g_strdup(varve_rows_name(rows, column));
        for (int repeat = 2; g_hash_table_contains(taken, name); repeat++) {
            g_free(name);
            name = g_strdup_printf("%s_%d", varve_rows_name(rows, column), repeat);
        }
        g_hash_table_add(taken, name);
        GString *member = g_string_new(column > 0 ? "," : "");
        append_string(member, name, strlen(name));
        g_ptr_array_add(members, g_string_free(g_string_append_c(member, ':'), FALSE));
    }
    return members;
}

static void append_object(GString *out, const VarveRows *rows, const GPtrArray *members) {
    g_string_append_c(out, '{');
    for (guint column = 0; column < members->len; column++) {
        g_string_append(out, members->pdata[column]);
        append_value(out, rows, column);
    }
    g_string_append_c(out, '}');
}

VvOk print_jsonl(Printer *printer) {
    g_autoptr(GPtrArray) members = member_names(printer->rows);
    g_autoptr(GString) out = g_string_new("");
    while (printer_flush_if_full(printer, out) && printer_next(printer)) {
        append_object(out, printer->rows, members);
        g_string_append_c(out, '\n');
    }
    return printer_is_sound(printer) && printer_flush(printer, out);
}

VvOk print_json(Printer *printer) {
    g_autoptr(GPtrArray) members = member_names(printer->rows);
    g_autoptr(GString) out = g_string_new("[");
    bool is_empty = true;
    while (printer_flush_if_full(printer, out) && printer_next(printer)) {
        g_string_append(out, is_empty ? "\n  " : ",\n  ");
        append_object(out, printer->rows, members);
        is_empty = false;
    }
    g_string_append(out, is_empty ? "]\n" : "\n]\n");
    return printer_is_sound(printer) && printer_flush(printer, out);
}
