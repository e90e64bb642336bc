#include <jansson.h>

#include "base/text.h"
#include "history/log/log.h"

/* A feed that names its array by the date has a new path each day. */
enum { MOST_ROWS_PATHS = 20 };

/* Of the next `count` parts of the input, from *part on. NULL if they have none. */
static json_t *list_rows_paths(const VvInput *input, size_t *part, guint count) {
    json_t *paths = NULL;
    const char *last = NULL;
    for (; count > 0; count--) {
        const char *path = vv_input_part(input, (*part)++)->header.rows_path;
        if (path != NULL && g_strcmp0(path, last) != 0) {
            paths = paths != NULL ? paths : json_array();
            json_array_append_new(paths, json_string(path));
            last = path;
        }
    }
    return paths;
}

char *vv_parts_encode(const GPtrArray *files, const VvInput *input) {
    json_t *list = json_array();
    size_t part = 0;
    for (guint i = 0; i < files->len; i++) {
        const VvFile *file = files->pdata[i];
        const char *text = g_str_equal(file->text.text, file->bytes.text) ? NULL : file->text.text;
        json_array_append_new(list, json_pack("{s:s,s:s,s:s*,s:o*}", "name", file->label, "bytes",
                                              file->bytes.text, "text", text, "rows",
                                              list_rows_paths(input, &part, file->sources->len)));
    }
    /* GLib frees with free, and jansson allocates with malloc. */
    char *encoded = json_dumps(list, JSON_COMPACT);
    json_decref(list);
    return encoded;
}

/* Returns whether any of them is an array's. */
static bool add_rows_paths(const VvLogEntry *entry, GPtrArray *paths) {
    json_t *list = json_loads(entry->parts, 0, NULL);
    bool has_array = false;
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *rows = json_object_get(json_array_get(list, i), "rows");
        for (size_t j = 0; j < json_array_size(rows); j++) {
            const char *path = json_string_value(json_array_get(rows, j));
            if (path != NULL && !g_ptr_array_find_with_equal_func(paths, path, g_str_equal, NULL)) {
                g_ptr_array_add(paths, g_strdup(path));
                has_array = has_array || !g_str_equal(path, VV_DOCUMENT_ITSELF);
            }
        }
    }
    json_decref(list);
    return has_array;
}

GPtrArray *vv_log_rows_paths(const VvLog *log, const char *entity, int64_t *load) {
    GPtrArray *paths = vv_strings_new();
    *load = 0;
    for (guint i = log->entries->len; i-- > 0 && paths->len < MOST_ROWS_PATHS;) {
        const VvLogEntry *entry = vv_log_entry(log, i);
        if (entry->parts != NULL && strstr(entry->parts, "\"rows\":") != NULL &&
            vv_entry_has_say(entry) && vv_entry_shares_entity(entry, entity) &&
            add_rows_paths(entry, paths) && *load == 0) {
            *load = entry->load;
        }
    }
    return paths;
}

static void free_part(gpointer data) {
    VvLoggedPart *part = data;
    g_free(part->name);
    g_free(part->bytes);
    g_free(part->text);
    g_free(part);
}

static void add_part(GPtrArray *parts, const char *name, const char *bytes, const char *text) {
    const VvLoggedPart part = {g_strdup(name), g_strdup(bytes), g_strdup(text)};
    g_ptr_array_add(parts, g_memdup2(&part, sizeof part));
}

static void add_from_source(GPtrArray *parts, const VvLogEntry *entry) {
    g_autofree char *label = vv_entry_flag(entry, "source");
    if (label != NULL || entry->source == NULL) {
        add_part(parts, NULL, NULL, entry->digest);
        return;
    }
    g_auto(GStrv) names = g_strsplit(entry->source, ", ", -1);
    for (char **name = names; *name != NULL; name++) {
        add_part(parts, *name, NULL, names[1] == NULL ? entry->digest : NULL);
    }
}

GPtrArray *vv_entry_parts(const VvLogEntry *entry) {
    GPtrArray *parts = g_ptr_array_new_with_free_func(free_part);
    if (entry->parts == NULL) {
        add_from_source(parts, entry);
        return parts;
    }
    json_t *list = json_loads(entry->parts, 0, NULL);
    size_t i = 0;
    const json_t *part = NULL;
    json_array_foreach(list, i, part) {
        const char *bytes = json_string_value(json_object_get(part, "bytes"));
        const char *text = json_string_value(json_object_get(part, "text"));
        add_part(parts, json_string_value(json_object_get(part, "name")), bytes,
                 text != NULL ? text : bytes);
    }
    json_decref(list);
    return parts;
}

bool vv_part_is_file(const VvLoggedPart *part, const VvFile *file) {
    return g_strcmp0(part->bytes, file->bytes.text) == 0 ||
           g_strcmp0(part->text, file->text.text) == 0;
}

bool vv_part_has_name_of(const VvLoggedPart *part, const VvFile *file) {
    return g_strcmp0(part->name, file->label) == 0;
}
