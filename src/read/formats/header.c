/* What all formats share in building a header. */
#include "read/formats/formats.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"

VvField *vv_header_add(VvHeader *header, VvSlice name) {
    VvField field = {.name = g_strndup(name.text != NULL ? name.text : "", name.length)};
    g_strstrip(field.name);
    g_array_append_val(header->fields, field);
    return &g_array_index(header->fields, VvField, header->fields->len - 1);
}

VvOk vv_check_column_count(const VvSource *source, size_t count, VarveError *error) {
    if (count <= VV_MAX_COLUMNS) {
        return true;
    }
    vv_fail(error, VARVE_REFUSED, "%s has %zu columns, and the limit is 2,000", source->name,
            count);
    return vv_hint(error, source->is_query_result
                              ? "select fewer, and keep the others in a table with the same key"
                              : "check that its lines are ended, or split it into narrower tables");
}

static const char *own_name(const VvHeader *header, guint position) {
    return g_array_index(header->fields, VvField, position).name;
}

/* Names by position cannot follow columns that have moved, but the header may show it. */
static void warn_of_other_order(const VvHeader *header, const VvSource *source,
                                const GPtrArray *names) {
    for (guint i = 0; i < names->len; i++) {
        const char *own = own_name(header, i);
        const int meant = vv_name_equal(own, names->pdata[i]) ? -1 : vv_names_find(names, own);
        if (meant >= 0 && !vv_name_equal(own_name(header, (guint)meant), own)) {
            g_autofree char *shown = vv_excerpt(own, -1);
            vv_notify(source->monitor, VARVE_WARNING,
                      "if the columns have moved, undo the load and correct `names` (--names)",
                      "%s, line %" PRId64 ": the header has %s as column %u, but `names` as "
                      "column %d",
                      source->name, header->line, shown, i + 1, meant + 1);
            return;
        }
    }
}

VvOk vv_header_rename(VvHeader *header, const VvSource *source, const VvFileLayout *reading,
                      VarveError *error) {
    const GPtrArray *names = reading->names;
    const guint count = header->fields->len;
    if (names->len == 0) {
        return true;
    }
    if (names->len != count) {
        vv_fail(error, VARVE_REFUSED,
                "%s, line %" PRId64 ": it has %u column%s, but `names` lists %u", source->name,
                header->line, count, count == 1 ? "" : "s", names->len);
        return vv_hint(error, "give `names` (--names) one name for each column, in their order");
    }
    warn_of_other_order(header, source, names);
    for (guint i = 0; i < count; i++) {
        VvField *field = &g_array_index(header->fields, VvField, i);
        g_free(field->name);
        field->name = g_strstrip(g_strdup(names->pdata[i]));
    }
    return true;
}

bool vv_cell_is_among(VvSlice cell, const GPtrArray *nulls) {
    for (guint i = 0; i < nulls->len; i++) {
        const VvSlice bare = vv_slice_strip(cell);
        const char *text = nulls->pdata[i];
        if (strlen(text) == bare.length &&
            (bare.length == 0 || memcmp(text, bare.text, bare.length) == 0)) {
            return true;
        }
    }
    return false;
}

const GPtrArray *vv_expected_nulls(const VvExpected *expected, const char *name) {
    return vv_file_layout_nulls(expected->reading, vv_table_column(expected->table, name));
}

const char *vv_path_after(const char *path, VvSlice name) {
    if (name.text == NULL || strlen(path) < name.length ||
        g_ascii_strncasecmp(path, name.text, name.length) != 0) {
        return NULL;
    }
    return path[name.length] == '\0' || path[name.length] == '.' ? path + name.length : NULL;
}

bool vv_field_makes_way(const VvSource *source, const VvTable *table, GPtrArray *taken,
                        const char *name, bool is_source) {
    for (guint i = 0; i < taken->len && strchr(name, '.') != NULL; i++) {
        if (g_ascii_strcasecmp(((const VvColumn *)taken->pdata[i])->from, name) == 0) {
            return true;
        }
    }
    const VvColumn *column = taken->len > 0 ? vv_table_column(table, name) : NULL;
    if (column == NULL || !g_ptr_array_find(taken, column, NULL)) {
        return false;
    }
    if (!is_source) {
        g_autofree char *shown = vv_excerpt(name, -1);
        g_autofree char *path = vv_excerpt(column->from, -1);
        g_autofree char *hint =
            g_strdup_printf("to keep it, give another column `from: %s`", shown);
        vv_notify(source->monitor, VARVE_NOTE, hint,
                  "%s: its own %s is left out, as that column comes from %s", source->name, shown,
                  path);
    }
    return true;
}
