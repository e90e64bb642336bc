#include <jansson.h>

#include "history/log/log.h"

char *vv_parts_encode(const GPtrArray *files) {
    json_t *list = json_array();
    for (guint i = 0; i < files->len; i++) {
        const VvFile *file = files->pdata[i];
        g_autofree char *name = vv_file_label(file->path);
        const char *text = g_str_equal(file->text.text, file->bytes.text) ? NULL : file->text.text;
        json_array_append_new(list, json_pack("{s:s,s:s,s:s*}", "name", name, "bytes",
                                              file->bytes.text, "text", text));
    }
    /* GLib frees with free, and jansson allocates with malloc. */
    char *encoded = json_dumps(list, JSON_COMPACT);
    json_decref(list);
    return encoded;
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
    g_autofree char *name = vv_file_label(file->path);
    return g_strcmp0(part->name, name) == 0;
}
