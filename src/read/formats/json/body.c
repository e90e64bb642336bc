/* Decides where a JSON file has its rows: by `rows`, else as earlier loads did, else by its shape.
 */
#include <inttypes.h>

#include "base/text.h"
#include "read/formats/json/outline.h"
#include "read/formats/json/parser.h"

enum { MOST_ARRAYS_SHOWN = 10 };

typedef struct {
    const VvSource *source;
    const VvExpected *expected;
    VvJsonOutline outline;
    VvJsonBody *body;
    VvHeader *header;
    VarveError *error;
} Choice;

static const VvJsonArray *array_at(const VvJsonOutline *outline, guint index) {
    return &g_array_index(outline->arrays, VvJsonArray, index);
}

/* All but `left_out`, which may be NULL. */
static char *list_arrays(const VvJsonOutline *outline, const VvJsonArray *left_out) {
    GString *list = g_string_new("");
    for (guint i = 0; i < MIN(outline->arrays->len, MOST_ARRAYS_SHOWN); i++) {
        const VvJsonArray *array = array_at(outline, i);
        g_autofree char *shown = vv_excerpt(array->path, -1);
        if (array != left_out) {
            g_string_append_printf(list, "%s%s%s", list->len > 0 ? ", " : "", shown,
                                   array->is_empty ? " (empty)" : "");
        }
    }
    g_string_append(list, outline->arrays->len > MOST_ARRAYS_SHOWN ? ", ..." : "");
    return g_string_free(list, FALSE);
}

static char *rows_hint(const VvJsonOutline *outline) {
    g_autofree char *arrays = list_arrays(outline, NULL);
    return outline->arrays->len == 0
               ? g_strdup("it has no array of objects; if it is one row, set `rows: .` (--rows .)")
               : g_strdup_printf("name the array with the rows in `rows` (--rows): %s; or give . "
                                 "if the document is one row",
                                 arrays);
}

static bool hint_at_rows(const VvJsonOutline *outline, VarveError *error) {
    g_autofree char *hint = rows_hint(outline);
    return vv_hint(error, "%s", hint);
}

bool vv_json_refuse_path(const VvSource *source, VvJsonPlace start, const char *path,
                         VarveError *error) {
    g_auto(VvJsonOutline) outline = {0};
    if (!vv_json_outline(source, start, NULL, &outline, error)) {
        return false;
    }
    g_autofree char *shown = vv_excerpt(path, -1);
    vv_fail(error, VARVE_REFUSED, "%s, line %" PRId64 ": the document has no rows at %s",
            source->name, start.line, shown);
    return hint_at_rows(&outline, error);
}

static bool take_array(const Choice *choice, const VvJsonArray *array) {
    *choice->body = (VvJsonBody){VV_JSON_WRAPPED_ARRAY, .start = array->start};
    choice->header->rows_path = g_strdup(array->path);
    return true;
}

static bool take_itself(const Choice *choice) {
    choice->header->rows_path = g_strdup(VV_DOCUMENT_ITSELF);
    return true;
}

/* NULL unless there is exactly one. */
static const VvJsonArray *find_by_path(const VvJsonOutline *outline, const char *path) {
    const VvJsonArray *found = NULL;
    guint count = 0;
    for (guint i = 0; i < outline->arrays->len; i++) {
        if (g_ascii_strcasecmp(array_at(outline, i)->path, path) == 0) {
            found = array_at(outline, i);
            count++;
        }
    }
    return count == 1 ? found : NULL;
}

/* Counts the document's own members that are such arrays, and gives the first. */
static guint count_arrays(const VvJsonOutline *outline, bool are_empty, const VvJsonArray **first) {
    guint count = 0;
    for (guint i = outline->arrays->len; i-- > 0;) {
        const VvJsonArray *array = array_at(outline, i);
        if (!array->is_nested && array->is_empty == are_empty) {
            *first = array;
            count++;
        }
    }
    return count;
}

/* Some feeds name the array by its date. */
static bool is_named_like_known(const Choice *choice, const VvJsonArray *array) {
    g_autoptr(GRegex) digits = g_regex_new("\\d+", G_REGEX_RAW, 0, NULL);
    g_autofree char *form = g_regex_replace_literal(digits, array->path, -1, 0, "0", 0, NULL);
    bool is_alike = false;
    for (guint i = 0; !is_alike && i < choice->expected->known_rows->len; i++) {
        g_autofree char *known = g_regex_replace_literal(
            digits, choice->expected->known_rows->pdata[i], -1, 0, "0", 0, NULL);
        is_alike = g_str_equal(form, known);
    }
    return is_alike;
}

/* A full array beside the known one that may have the rows instead, or NULL. */
static const VvJsonArray *find_rival(const Choice *choice, const VvJsonArray *known) {
    for (guint i = 0; i < choice->outline.arrays->len; i++) {
        const VvJsonArray *array = array_at(&choice->outline, i);
        if (array != known && !array->is_empty &&
            (known->is_empty || is_named_like_known(choice, array))) {
            return array;
        }
    }
    return NULL;
}

/* Where only another part of this delivery has chosen, it may as well have been the wrong one. */
static VvOk take_known(const Choice *choice, const VvJsonArray *array) {
    const VvJsonArray *rival = find_rival(choice, array);
    if (rival == NULL) {
        return take_array(choice, array);
    }
    g_autofree char *own = vv_excerpt(array->path, -1);
    g_autofree char *other = vv_excerpt(rival->path, -1);
    if (choice->expected->rows_load == 0) {
        vv_fail(choice->error, VARVE_REFUSED,
                "%s has rows in the array %s, and an earlier part in %s", choice->source->name,
                other, own);
        return hint_at_rows(&choice->outline, choice->error);
    }
    vv_notify(choice->source->monitor, VARVE_WARNING,
              "see what it says; if the rows have moved there, name it in `rows` (--rows)",
              array->is_empty
                  ? "%s: the array %s, which holds the rows, is empty, but the array %s is not"
                  : "%s: the rows are taken from the array %s as before, and not from %s",
              choice->source->name, own, other);
    return take_array(choice, array);
}

/* Loads from before varve kept their arrays leave it open whether an empty one was theirs. */
static bool take_first_choice(const Choice *choice, const VvJsonArray *array) {
    const VvJsonArray *empty = NULL;
    const bool is_doubtful = !array->is_empty && count_arrays(&choice->outline, true, &empty) > 0 &&
                             vv_table_is_shaped(choice->expected->table);
    g_autofree char *shown = vv_excerpt(array->path, -1);
    g_autofree char *others = list_arrays(&choice->outline, array);
    g_autofree char *hint =
        g_strdup_printf("to take another, name it in `rows` (--rows): %s", others);
    vv_notify(choice->source->monitor, is_doubtful ? VARVE_WARNING : VARVE_NOTE,
              others[0] != '\0' ? hint : NULL,
              "%s: the rows are taken from the array %s, and will be from now on",
              choice->source->name, shown);
    return take_array(choice, array);
}

static bool refuse_without_known(const Choice *choice) {
    const GPtrArray *known = choice->expected->known_rows;
    g_autofree char *shown =
        vv_excerpt(known->pdata[g_str_equal(known->pdata[0], VV_DOCUMENT_ITSELF) ? 1 : 0], -1);
    vv_fail(choice->error, VARVE_REFUSED,
            "%s has no array %s, from which load %" PRId64 " took its rows", choice->source->name,
            shown, choice->expected->rows_load);
    g_autofree char *hint = rows_hint(&choice->outline);
    return vv_hint(choice->error, "see whether it is an error message; else %s", hint);
}

/* The one array of objects. Beside other members, an empty one is as likely a record's value. */
static const VvJsonArray *find_wrapped(const VvJsonOutline *outline) {
    const VvJsonArray *array = NULL;
    const guint count = count_arrays(outline, false, &array);
    if (count == 0) {
        return outline->members == 1 && count_arrays(outline, true, &array) == 1 ? array : NULL;
    }
    return count == 1 && (array->holds_key || !outline->holds_key) ? array : NULL;
}

static bool has_full_array(const VvJsonOutline *outline) {
    for (guint i = 0; i < outline->arrays->len; i++) {
        if (!array_at(outline, i)->is_empty) {
            return true;
        }
    }
    return false;
}

/* For an object without the key, and without one array that stands out. */
static VvOk refuse_or_take_itself(const Choice *choice) {
    const VvJsonOutline *outline = &choice->outline;
    const VvTable *table = choice->expected->table;
    const bool has_key = table->key->len > 0 && !vv_table_is_keyless(table);
    const VvJsonArray *first = NULL;
    if (count_arrays(outline, false, &first) > 1) {
        vv_fail(choice->error, VARVE_REFUSED, "%s has several arrays that could hold its rows",
                choice->source->name);
        return hint_at_rows(outline, choice->error);
    }
    if (has_key && has_full_array(outline)) {
        g_autofree char *key = vv_join(table->key, ", ");
        vv_fail(choice->error, VARVE_REFUSED, "%s is one object, and lacks the key (%s)",
                choice->source->name, key);
        return hint_at_rows(outline, choice->error);
    }
    if (has_full_array(outline)) {
        g_autofree char *hint = rows_hint(outline);
        vv_notify(choice->source->monitor, VARVE_WARNING, hint,
                  "%s is read as one row, though it holds arrays of objects", choice->source->name);
    } else if (outline->arrays->len > 0) {
        choice->header->advice =
            "if one of its empty arrays is for the rows, name it in `rows` (--rows)";
    }
    return take_itself(choice);
}

/* One that the table stores as a value was once taken for the rows by mistake. */
static const VvJsonArray *find_known(const Choice *choice, bool is_one_row) {
    const GPtrArray *known = choice->expected->known_rows;
    for (guint i = 0; i < known->len; i++) {
        const VvJsonArray *array = find_by_path(&choice->outline, known->pdata[i]);
        if (array != NULL &&
            !(is_one_row && vv_table_column(choice->expected->table, array->path) != NULL)) {
            return array;
        }
    }
    return NULL;
}

static VvOk choose_in_object(const Choice *choice) {
    const VvJsonOutline *outline = &choice->outline;
    const VvExpected *expected = choice->expected;
    /* An envelope may have an id of its own, but also has its arrays, or null in their place. */
    const bool may_be_row = expected->rows_load == 0 || !outline->has_foreign_member;
    const bool was_one_row = g_ptr_array_find_with_equal_func(
                                 expected->known_rows, VV_DOCUMENT_ITSELF, g_str_equal, NULL) &&
                             (outline->holds_key || vv_table_is_keyless(expected->table));
    const VvJsonArray *known = find_known(choice, was_one_row);
    if (known != NULL) {
        return take_known(choice, known);
    }
    const VvJsonArray *wrapped = find_wrapped(outline);
    if (may_be_row && (was_one_row || (wrapped == NULL && outline->holds_key))) {
        if (!was_one_row && has_full_array(outline)) {
            g_autofree char *hint = rows_hint(outline);
            vv_notify(choice->source->monitor, VARVE_NOTE, hint,
                      "%s is read as one row, since it holds the key", choice->source->name);
        }
        return take_itself(choice);
    }
    if (wrapped != NULL && is_named_like_known(choice, wrapped)) {
        return take_array(choice, wrapped);
    }
    if (expected->rows_load != 0) {
        return refuse_without_known(choice);
    }
    return wrapped != NULL ? take_first_choice(choice, wrapped) : refuse_or_take_itself(choice);
}

bool vv_json_is_named_lines(const VvSource *source) {
    return vv_source_has_extension(source, "jsonl") || vv_source_has_extension(source, "ndjson");
}

static VvOk choose(Choice *choice) {
    const char *path = choice->expected->reading->rows;
    if (path != NULL) {
        choice->body->shape =
            g_str_equal(path, VV_DOCUMENT_ITSELF) ? VV_JSON_SEQUENCE : VV_JSON_PAGES;
        choice->body->path = path;
        choice->header->rows_path = g_strdup(path);
        return true;
    }
    if (vv_json_is_named_lines(choice->source)) {
        return true;
    }
    return vv_json_outline(choice->source, choice->body->start, choice->expected->table,
                           &choice->outline, choice->error) &&
           (!choice->outline.is_alone || choose_in_object(choice));
}

VvOk vv_json_find_body(const VvSource *source, int64_t offset, const VvExpected *expected,
                       VvJsonBody *body, VvHeader *header, VarveError *error) {
    g_auto(VvJsonStream) stream = vv_json_stream_at(source, (VvJsonPlace){offset, 1});
    int byte = 0;
    if (!vv_json_peek(&stream, &byte, error)) {
        return false;
    }
    if (byte == '[') {
        const char *path = expected->reading->rows;
        vv_json_step(&stream);
        *body = (VvJsonBody){VV_JSON_ARRAY, .start = stream.place};
        if (path == NULL || g_str_equal(path, VV_DOCUMENT_ITSELF)) {
            return true;
        }
        g_autofree char *shown = vv_excerpt(path, -1);
        vv_fail(error, VARVE_REFUSED, "%s is an array, and so has no rows at %s", source->name,
                shown);
        return vv_hint(error, "if its objects are the rows, set `rows: .` (--rows .)");
    }
    if (byte != '{') {
        return vv_json_refuse_byte(&stream, byte, "a JSON array or object", error);
    }
    *body = (VvJsonBody){VV_JSON_SEQUENCE, .start = stream.place};
    Choice choice = {source, expected, .body = body, .header = header, .error = error};
    const bool is_chosen = choose(&choice);
    vv_json_outline_clear(&choice.outline);
    return is_chosen;
}
