#include "base/sql/statements.h"

#include <stdbool.h>
#include <string.h>

#include "base/embedded.h"

typedef struct {
    GPtrArray *all;
    GHashTable *by_key; /* "DIALECT NAME" */
} Index;

typedef struct {
    const char *next;
    int line;
} Cursor;

static void skip_line(Cursor *cursor) {
    cursor->next += strcspn(cursor->next, "\n");
    cursor->next += *cursor->next != '\0';
    cursor->line++;
}

/* If the line starts with `label`, takes it, and appends its rest to *value. */
static bool take_field(Cursor *cursor, const char *label, char **value) {
    if (strncmp(cursor->next, label, strlen(label)) != 0) {
        return false;
    }
    const char *rest = cursor->next + strlen(label);
    g_autofree char *before = *value;
    *value =
        g_strdup_printf("%s%.*s", before != NULL ? before : "", (int)strcspn(rest, "\n"), rest);
    skip_line(cursor);
    return true;
}

static bool is_between_statements(const Cursor *cursor) {
    return *cursor->next == '\0' || strncmp(cursor->next, "-- name: ", strlen("-- name: ")) == 0;
}

static void take_head(Cursor *cursor, VvTemplate *template) {
    while (take_field(cursor, "-- dialect: ", &template->dialect) ||
           take_field(cursor, "-- makes: ", &template->makes) ||
           take_field(cursor, "-- inputs: ", &template->inputs) ||
           take_field(cursor, "--        ", &template->inputs)) {
    }
}

static void take_body(Cursor *cursor, VvTemplate *template) {
    template->line = cursor->line;
    template->start = template->end = cursor->next;
    while (!is_between_statements(cursor)) {
        const bool is_blank = *cursor->next == '\n';
        skip_line(cursor);
        template->end = is_blank ? template->end : cursor->next;
    }
}

static void index_file(Index *index, const VvEmbeddedFile *file) {
    g_autofree char *subject = g_path_get_basename(file->path);
    subject[strcspn(subject, ".")] = '\0';
    Cursor cursor = {file->text, 1};
    g_autofree char *dialect = NULL;
    while (!is_between_statements(&cursor)) {
        if (!take_field(&cursor, "-- dialect: ", &dialect)) {
            skip_line(&cursor);
        }
    }
    while (*cursor.next != '\0') {
        VvTemplate *template = g_new0(VvTemplate, 1);
        template->path = file->path;
        template->name = g_strconcat(subject, "/", NULL);
        take_field(&cursor, "-- name: ", &template->name);
        take_head(&cursor, template);
        take_body(&cursor, template);
        if (template->dialect == NULL) {
            template->dialect = g_strdup(dialect != NULL ? dialect : "any");
        }
        g_ptr_array_add(index->all, template);
        g_hash_table_insert(index->by_key,
                            g_strconcat(template->dialect, " ", template->name, NULL), template);
    }
}

/* Built once, and kept until the process ends. */
static const Index *get_index(void) {
    static Index index;
    static gsize is_built;
    if (g_once_init_enter(&is_built)) {
        index = (Index){g_ptr_array_new(), g_hash_table_new(g_str_hash, g_str_equal)};
        for (const VvEmbeddedFile *file = vv_sql_files; file->path != NULL; file++) {
            index_file(&index, file);
        }
        g_once_init_leave(&is_built, 1);
    }
    return &index;
}

static const VvTemplate *find_exactly(const char *dialect, const char *layer, const char *name) {
    g_autofree char *key = g_strconcat(dialect, layer, " ", name, NULL);
    return g_hash_table_lookup(get_index()->by_key, key);
}

const VvTemplate *vv_template_find(const char *dialect, const char *name) {
    const char *layer = dialect + strcspn(dialect, "/");
    g_autofree char *base = g_strndup(dialect, (size_t)(layer - dialect));
    const char *const order[][2] = {{base, layer}, {"any", layer}, {base, ""}, {"any", ""}};
    const VvTemplate *found = NULL;
    for (size_t i = 0; found == NULL && i < G_N_ELEMENTS(order); i++) {
        found = find_exactly(order[i][0], order[i][1], name);
    }
    return found;
}

const GPtrArray *vv_templates(void) {
    return get_index()->all;
}
