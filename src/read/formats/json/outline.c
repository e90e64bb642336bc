#include "read/formats/json/outline.h"

#include "base/text.h"

/* Arrays are looked for so deep, and so many are listed of those below the top. */
enum { DEEPEST_LEVEL = 8, MOST_NESTED_ARRAYS = 200 };

typedef struct {
    VvJsonStream stream;
    const VvTable *table;
    GPtrArray *key; /* the names of the columns that a record has to bring */
    GArray *arrays;
    guint nested_count;
    bool has_foreign_member;
    VarveError *error;
} Walk;

static bool is_from_folder(const VvSource *source, const VvTable *table, const char *name) {
    for (char **pair = source->columns; pair != NULL && pair[0] != NULL; pair += 2) {
        const VvColumn *column = vv_table_column(table, name);
        if (column != NULL ? vv_column_answers_to(column, pair[0]) : vv_name_equal(pair[0], name)) {
            return true;
        }
    }
    return false;
}

static GPtrArray *list_key(const VvSource *source, const VvTable *table) {
    GPtrArray *key = g_ptr_array_new();
    for (guint i = 0; table != NULL && !vv_table_is_keyless(table) && i < table->key->len; i++) {
        char *name = table->key->pdata[i];
        const bool is_entity =
            table->entity_column != NULL && vv_name_equal(table->entity_column, name);
        if (!is_entity && !is_from_folder(source, table, name)) {
            g_ptr_array_add(key, name);
        }
    }
    return key;
}

/* Takes the columns that a member gives out of `wanting`. */
static void tick_off(const Walk *walk, GPtrArray *wanting, const GString *name) {
    for (guint i = wanting->len; i-- > 0 && g_utf8_validate(name->str, -1, NULL);) {
        const VvColumn *column = vv_table_column(walk->table, wanting->pdata[i]);
        const bool is_root = column != NULL && column->from != NULL &&
                             vv_path_after(column->from, (VvSlice){name->str, name->len}) != NULL;
        if (is_root || (column != NULL ? vv_column_answers_to(column, name->str)
                                       : vv_name_equal(wanting->pdata[i], name->str))) {
            g_ptr_array_remove_index(wanting, i);
        }
    }
}

/* An object within the document. Below an array nothing is listed. */
typedef struct {
    const char *path; /* NULL for the document */
    int level;
    int64_t members;
    bool holds_key;
} Object;

// NOLINTBEGIN(misc-no-recursion): DEEPEST_LEVEL bounds it
static VvOk pass_object(Walk *walk, Object *object);

static void list_array(Walk *walk, VvJsonArray array, const char *path) {
    if (array.is_nested ? walk->nested_count++ < MOST_NESTED_ARRAYS
                        : walk->arrays->len <= VV_MAX_COLUMNS + MOST_NESTED_ARRAYS) {
        array.path = g_utf8_make_valid(path, -1);
        g_array_append_val(walk->arrays, array);
    }
}

/* Item by item, so that a fault is reported at its own line. */
static VvOk pass_array(Walk *walk, const char *path, bool is_nested) {
    VvJsonStream *stream = &walk->stream;
    vv_json_step(stream);
    const VvJsonPlace start = stream->place;
    Object first = {.level = DEEPEST_LEVEL};
    int byte = 0;
    if (!vv_json_peek(stream, &byte, walk->error) ||
        (byte != ']' && !(byte == '{' ? pass_object(walk, &first)
                                      : vv_json_pass_value(stream, NULL, walk->error)))) {
        return false;
    }
    if (byte == '{' || byte == ']') {
        list_array(walk, (VvJsonArray){NULL, start, byte == ']', is_nested, first.holds_key}, path);
    }
    while (vv_json_peek(stream, &byte, walk->error)) {
        if (byte == ']') {
            vv_json_step(stream);
            return true;
        }
        if (!vv_json_step_over(stream, ',', "a comma or ]", walk->error) ||
            !vv_json_peek(stream, &byte, walk->error) ||
            !vv_json_pass_value(stream, NULL, walk->error)) {
            return false;
        }
    }
    return false;
}

static VvOk pass_member(Walk *walk, const Object *object, const char *name, int byte) {
    if (object->level == DEEPEST_LEVEL || (byte != '[' && byte != '{')) {
        return vv_json_pass_value(&walk->stream, NULL, walk->error);
    }
    g_autofree char *path =
        object->path != NULL ? g_strconcat(object->path, ".", name, NULL) : g_strdup(name);
    return byte == '[' ? pass_array(walk, path, object->level > 0)
                       : pass_object(walk, &(Object){.path = path, .level = object->level + 1});
}

static VvOk pass_object(Walk *walk, Object *object) {
    g_autoptr(GString) name = g_string_new("");
    g_autoptr(GPtrArray) wanting = g_ptr_array_copy(walk->key, NULL, NULL);
    vv_json_step(&walk->stream);
    for (int byte = 0;
         vv_json_next_name(&walk->stream, object->members == 0, name, &byte, walk->error);
         object->members++) {
        if (byte == '}') {
            object->holds_key = walk->key->len > 0 && wanting->len == 0;
            return true;
        }
        if (object->path == NULL) {
            tick_off(walk, wanting, name);
        }
        if (object->level == 0 && (byte == 'n' || byte == '[') && !walk->has_foreign_member) {
            walk->has_foreign_member = walk->table == NULL ||
                                       !g_utf8_validate(name->str, -1, NULL) ||
                                       vv_table_column(walk->table, name->str) == NULL;
        }
        if (!pass_member(walk, object, name->str, byte)) {
            return false;
        }
    }
    return false;
}
// NOLINTEND(misc-no-recursion)

static void clear_array(void *array) {
    g_free(((VvJsonArray *)array)->path);
}

VvOk vv_json_outline(const VvSource *source, VvJsonPlace start, const VvTable *table,
                     VvJsonOutline *outline, VarveError *error) {
    g_autoptr(GPtrArray) key = list_key(source, table);
    outline->arrays = g_array_new(FALSE, FALSE, sizeof(VvJsonArray));
    g_array_set_clear_func(outline->arrays, clear_array);
    Walk walk = {vv_json_stream_at(source, start), table, key, outline->arrays, .error = error};
    Object document = {0};
    int byte = 0;
    const bool is_read = vv_json_expect(&walk.stream, '{', "a JSON object", error) &&
                         pass_object(&walk, &document) && vv_json_peek(&walk.stream, &byte, error);
    vv_json_stream_clear(&walk.stream);
    outline->members = document.members;
    outline->holds_key = document.holds_key;
    outline->has_foreign_member = walk.has_foreign_member;
    outline->is_alone = byte == VV_JSON_END;
    return is_read;
}

void vv_json_outline_clear(VvJsonOutline *outline) {
    g_clear_pointer(&outline->arrays, g_array_unref);
}
