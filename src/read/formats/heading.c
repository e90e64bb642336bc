/* The rows of a header: the names that they give, and their repeats among the data. */
#include "base/text.h"
#include "read/formats/rows.h"

GPtrArray *vv_heading_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
}

static size_t extent_of(VvRow row) {
    while (row.count > 0 && vv_slice_strip(row.cells[row.count - 1]).text == NULL) {
        row.count--;
    }
    return row.count;
}

static char *text_of(VvSlice cell) {
    cell = vv_slice_strip(cell);
    return g_utf8_make_valid(cell.text != NULL ? cell.text : "", (gssize)cell.length);
}

void vv_heading_add(GPtrArray *heading, VvRow row) {
    GPtrArray *texts = vv_strings_new();
    for (size_t i = 0, extent = extent_of(row); i < extent; i++) {
        g_ptr_array_add(texts, text_of(row.cells[i]));
    }
    g_ptr_array_add(heading, texts);
}

void vv_heading_add_names(GPtrArray *heading, const GPtrArray *names) {
    g_ptr_array_add(heading, vv_strings_copy(names));
}

static const char *cell_at(const GPtrArray *heading, guint row, guint column) {
    const GPtrArray *texts = heading->pdata[row];
    return column < texts->len ? texts->pdata[column] : "";
}

/* A cell that spans columns is written in the first of them. */
static const char *spanning_cell_at(const GPtrArray *heading, guint row, guint column) {
    while (column > 0 && cell_at(heading, row, column)[0] == '\0') {
        column--;
    }
    return cell_at(heading, row, column);
}

/* The folded names that come more than once. */
static GHashTable *find_repeated(const GPtrArray *names) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GHashTable *repeated = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < names->len; i++) {
        if (!g_hash_table_add(seen, vv_name_fold(names->pdata[i]))) {
            g_hash_table_add(repeated, vv_name_fold(names->pdata[i]));
        }
    }
    return repeated;
}

/* `rows_above` has, for each column, the number of rows that its name has not used yet. */
static void prefix_repeated(const GPtrArray *heading, GPtrArray *names, guint *rows_above) {
    g_autoptr(GHashTable) repeated = find_repeated(names);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *folded = vv_name_fold(names->pdata[i]);
        if (rows_above[i] == 0 || !g_hash_table_contains(repeated, folded)) {
            continue;
        }
        g_autofree char *name = names->pdata[i];
        const char *above = spanning_cell_at(heading, --rows_above[i], i);
        names->pdata[i] = g_strconcat(above, above[0] != '\0' ? " " : "", name, NULL);
    }
}

GPtrArray *vv_heading_names(const GPtrArray *heading) {
    guint width = 0;
    for (guint row = 0; row < heading->len; row++) {
        width = MAX(width, ((const GPtrArray *)heading->pdata[row])->len);
    }
    GPtrArray *names = vv_strings_new();
    g_autofree guint *rows_above = g_new0(guint, width + 1);
    for (guint column = 0; column < width; column++) {
        guint row = heading->len - 1;
        while (row > 0 && cell_at(heading, row, column)[0] == '\0') {
            row--;
        }
        rows_above[column] = row;
        g_ptr_array_add(names, g_strdup(cell_at(heading, row, column)));
    }
    for (guint round = 1; round < heading->len; round++) {
        prefix_repeated(heading, names, rows_above);
    }
    return names;
}

static bool is_same_name(VvSlice cell, const char *name) {
    cell = vv_slice_strip(cell);
    return cell.length == strlen(name) &&
           (cell.length == 0 || g_ascii_strncasecmp(cell.text, name, cell.length) == 0);
}

bool vv_heading_has(const GPtrArray *heading, VvRow row) {
    const size_t extent = extent_of(row);
    for (guint i = 0; i < heading->len; i++) {
        const GPtrArray *texts = heading->pdata[i];
        bool is_same = extent > 0 && texts->len == extent;
        for (guint column = 0; is_same && column < texts->len; column++) {
            is_same = is_same_name(row.cells[column], texts->pdata[column]);
        }
        if (is_same) {
            return true;
        }
    }
    return false;
}

/* A dash is also written for a missing value, but a rule is as long as the names above it. */
bool vv_heading_is_ruled_by(const GPtrArray *heading, VvRow row) {
    glong missing_dashes = 0;
    const GPtrArray *names = heading->pdata[heading->len - 1];
    for (guint i = 0; i < names->len; i++) {
        missing_dashes += g_utf8_strlen(names->pdata[i], -1);
    }
    for (size_t i = 0; i < row.count; i++) {
        for (size_t at = 0; at < row.cells[i].length; at++) {
            const char byte = row.cells[i].text[at];
            if (byte != '-' && byte != '+' && byte != ' ') {
                return false;
            }
            missing_dashes -= byte == '-';
        }
    }
    return names->len > 0 && missing_dashes <= 0;
}
