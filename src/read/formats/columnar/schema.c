#include "read/formats/columnar/schema.h"

#include <string.h>

#include "base/text.h"

enum { WIDEST_DECIMAL = 38 };

/* A root, or a value within it. */
typedef struct {
    char *name;
    guint root;
    char *spelling;   /* of its type, by DuckDB */
    GPtrArray *steps; /* from the root: a member's name, or an item's number from 0 */
    GArray *is_item;  /* a bool for each step */
    const char *rest; /* NULL, or what is left of the way within JSON text */
    bool is_instant;
} Value;

static void free_root(void *data) {
    VvRoot *root = data;
    g_free(root->name);
    g_ptr_array_unref(root->instants);
    g_free(root);
}

GPtrArray *vv_roots_new(void) {
    return g_ptr_array_new_with_free_func(free_root);
}

VvRoot *vv_roots_add(GPtrArray *roots, const char *name) {
    const VvRoot root = {g_strdup(name), .instants = vv_strings_new()};
    g_ptr_array_add(roots, g_memdup2(&root, sizeof root));
    return roots->pdata[roots->len - 1];
}

static const VvRoot *root_at(const VvColumnar *input, guint position) {
    return input->roots->pdata[position];
}

/* The whole of a root, under that name. */
static Value *new_value(const VvColumnar *input, guint root, const char *name,
                        const char *spelling) {
    const Value value = {g_strdup(name),
                         root,
                         g_strdup(spelling),
                         vv_strings_new(),
                         g_array_new(FALSE, FALSE, sizeof(bool)),
                         .is_instant = root_at(input, root)->is_instant};
    return g_memdup2(&value, sizeof value);
}

static void free_value(Value *value) {
    g_free(value->name);
    g_free(value->spelling);
    g_ptr_array_unref(value->steps);
    g_array_unref(value->is_item);
    g_free(value);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Value, free_value)

static bool is_nested(const char *spelling) {
    return g_str_has_suffix(spelling, "]") || g_str_has_prefix(spelling, "STRUCT(") ||
           g_str_has_prefix(spelling, "MAP(") || strcmp(spelling, "VARIANT") == 0;
}

/* From DuckDB's spelling. Times of day and intervals are text. */
static VvType type_of(const char *spelling) {
    static const struct {
        const char *spelling;
        VvType type;
    } known[] = {
        {"BOOLEAN", {.kind = VARVE_BOOLEAN}},
        {"TINYINT", {.kind = VARVE_INTEGER}},
        {"SMALLINT", {.kind = VARVE_INTEGER}},
        {"INTEGER", {.kind = VARVE_INTEGER}},
        {"BIGINT", {.kind = VARVE_INTEGER}},
        {"UTINYINT", {.kind = VARVE_INTEGER}},
        {"USMALLINT", {.kind = VARVE_INTEGER}},
        {"UINTEGER", {.kind = VARVE_INTEGER}},
        {"UBIGINT", {VARVE_DECIMAL, WIDEST_DECIMAL, 0}},
        {"HUGEINT", {VARVE_DECIMAL, WIDEST_DECIMAL, 0}},
        {"UHUGEINT", {VARVE_DECIMAL, WIDEST_DECIMAL, 0}},
        {"FLOAT", {.kind = VARVE_DOUBLE}},
        {"DOUBLE", {.kind = VARVE_DOUBLE}},
        {"DATE", {.kind = VARVE_DATE}},
        {"BLOB", {.kind = VARVE_BINARY}},
        {"UUID", {.kind = VARVE_UUID}},
        {"JSON", {.kind = VARVE_JSON}},
    };
    if (is_nested(spelling)) {
        return (VvType){.kind = VARVE_JSON};
    }
    if (g_str_has_prefix(spelling, "TIMESTAMP")) {
        return (VvType){.kind = VARVE_TIMESTAMP};
    }
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++) {
        if (strcmp(spelling, known[i].spelling) == 0) {
            return known[i].type;
        }
    }
    g_autofree char *lowered = g_ascii_strdown(spelling, -1);
    VvType decimal;
    bool is_decimal = g_str_has_prefix(lowered, "decimal(") && vv_type_parse(lowered, &decimal);
    return is_decimal ? decimal : (VvType){.kind = VARVE_TEXT};
}

VvOk vv_columnar_check_digits(const VvColumnar *input, const char *name, int64_t digits) {
    if (digits <= WIDEST_DECIMAL) {
        return true;
    }
    g_autofree char *shown = vv_excerpt(name, -1);
    vv_fail(input->sql->error, VARVE_REFUSED, "%s: column %s is a decimal of more than 38 digits",
            input->source->name, shown);
    return vv_hint(input->sql->error, "export it as a narrower decimal, or as text");
}

/* There is no telling whether any row had such digits. */
void vv_columnar_warn_of_nanoseconds(const VvColumnar *input, const char *name) {
    if (input->expected->reading->cuts_finer_times) {
        return;
    }
    g_autofree char *shown = vv_excerpt(name, -1);
    vv_notify(input->source->monitor, VARVE_WARNING,
              "export it in microseconds, or as text to keep every digit; or accept that with "
              "`finer_times: cut` (--finer-times cut)",
              "%s: column %s counts nanoseconds, and any digits below the microsecond are dropped",
              input->source->name, shown);
}

char *vv_columnar_fault(const VvSource *source, VarveError *error) {
    if (!vv_may_continue(source->monitor, error) || error->status != VARVE_FAILURE ||
        strstr(error->message, "Out of Memory") != NULL) {
        return NULL;
    }
    g_autofree char *line =
        g_utf8_make_valid(error->message, (gssize)strcspn(error->message, "\n"));
    const char *after_statement = g_str_has_prefix(line, "in read/") ? strstr(line, ": ") : NULL;
    return g_strdup(after_statement != NULL ? after_statement + 2 : line);
}

static void name_by_position(VvScope *item, const char *key, guint position) {
    g_autofree char *name = g_strdup_printf("%s%u", key, position);
    vv_scope_name(item, key, name);
}

/* Appends DuckDB's spelling of each. */
static VvOk read_root_types(const VvColumnar *input, GPtrArray *spellings) {
    const VvSql *sql = input->sql;
    for (guint i = 0; i < input->roots->len; i++) {
        name_by_position(vv_scope_item(sql->scope, "given"), "root", i);
    }
    g_autoptr(VarveRows) types = vv_sql_all(sql, SQL(read, root_types));
    while (vv_rows_next(types, sql->error)) {
        g_ptr_array_add(spellings, g_strdup(varve_rows_text(types, 0, NULL)));
    }
    return vv_rows_ok(types);
}

/* For read/value. */
static void describe_way(VvScope *scope, const Value *value) {
    name_by_position(scope, "root", value->root);
    vv_scope_list(scope, "steps");
    for (guint i = 0; i < value->steps->len; i++) {
        VvScope *item = vv_scope_item(scope, "steps");
        if (g_array_index(value->is_item, bool, i)) {
            vv_scope_int(item, "step", g_ascii_strtoll(value->steps->pdata[i], NULL, 10) + 1);
        } else {
            vv_scope_text(item, "step", value->steps->pdata[i]);
        }
    }
}

/* Whether the step could name something in a value of that type. */
static bool may_step(const char *spelling, const char *step) {
    if (g_str_has_suffix(spelling, "]")) {
        return g_ascii_string_to_unsigned(step, 10, 0, G_MAXINT32, NULL, NULL);
    }
    if (g_str_has_prefix(spelling, "MAP(DATE")) {
        return vv_time_parse(step, strlen(step), NULL, &(VvTime){0});
    }
    const bool has_number_keys =
        g_str_has_prefix(spelling, "MAP(") && !g_str_has_prefix(spelling, "MAP(VARCHAR");
    return has_number_keys ? g_ascii_string_to_signed(step, 10, G_MININT64, G_MAXINT64, NULL, NULL)
                           : is_nested(spelling);
}

/* DuckDB knows a struct's members without any row. False, with the value as it was, if there is no
 * such member, or if it cannot hold the rest of the way. */
static bool take_step(const VvColumnar *input, Value *value, const char *step, bool is_last) {
    const bool is_item = g_str_has_suffix(value->spelling, "]");
    if (!may_step(value->spelling, step)) {
        return false;
    }
    g_ptr_array_add(value->steps, g_strdup(step));
    g_array_append_val(value->is_item, is_item);
    g_autoptr(VvScope) scope = vv_scope_new(input->sql->scope);
    describe_way(scope, value);
    g_autoptr(VarveRows) type =
        vv_sql_row(&(VvSql){input->sql->engine, scope, &(VarveError){0}}, SQL(read, value_type));
    const char *spelling = type != NULL ? varve_rows_text(type, 0, NULL) : NULL;
    if (spelling == NULL || !(is_last || is_nested(spelling) || g_str_equal(spelling, "JSON"))) {
        g_ptr_array_remove_index(value->steps, value->steps->len - 1);
        g_array_remove_index(value->is_item, value->is_item->len - 1);
        return false;
    }
    const GPtrArray *instants = root_at(input, value->root)->instants;
    value->is_instant = g_str_has_prefix(value->spelling, "STRUCT(") && !is_item
                            ? vv_names_find(instants, step) >= 0
                            : instants->len > 0;
    g_free(value->spelling);
    value->spelling = g_strdup(spelling);
    return true;
}

/* Steps to the shortest name that the path starts with, which may hold dots. Returns what is left
 * of the path, or NULL. */
static const char *take_name(const VvColumnar *input, Value *value, const char *path) {
    for (const char *end = path + strcspn(path, ".");; end += 1 + strcspn(end + 1, ".")) {
        g_autofree char *step = g_strndup(path, (gsize)(end - path));
        if (take_step(input, value, step, *end == '\0')) {
            return end;
        }
        if (*end == '\0') {
            return NULL;
        }
    }
}

/* Goes on from a whole root, and takes it. NULL if that has no such value. `rest` is as
 * vv_path_after leaves it. */
static Value *follow(const VvColumnar *input, Value *root, const char *rest) {
    g_autoptr(Value) value = root;
    while (rest != NULL && rest[0] != '\0' && !root_at(input, value->root)->is_always_null) {
        if (g_str_equal(value->spelling, "JSON") || g_str_equal(value->spelling, "VARIANT")) {
            value->rest = rest;
            break;
        }
        rest = take_name(input, value, rest + 1);
    }
    return rest != NULL ? g_steal_pointer(&value) : NULL;
}

/* Cells that would have to be spelled anyway are text from the start, as DuckDB spells faster. */
static bool is_worth_packing(const VvColumnar *input, const VvField *field, const char *spelling) {
    const VvTable *table = input->expected->table;
    const VvColumn *column = vv_table_column(table, field->name);
    const bool keeps_type = column != NULL && column->type.kind == field->type.kind;
    return input->packs && field->has_type && field->type.kind != VARVE_TEXT &&
           field->type.kind != VARVE_JSON && !g_str_equal(spelling, "FLOAT") &&
           (keeps_type ? vv_type_fits(field->type, column->type)
                       : vv_table_takes_type(table, field->name, field->type.kind)) &&
           vv_expected_nulls(input->expected, field->name)->len == 0;
}

/* For read/cells. Returns how they are packed. */
static VvPacking describe_cells(const VvColumnar *input, const VvField *field, const Value *value,
                                VvScope *item) {
    const char *spelling = value->spelling;
    const bool is_packed = is_worth_packing(input, field, spelling);
    const bool is_binary = field->type.kind == VARVE_BINARY;
    const bool has_zone = strcmp(spelling, "TIMESTAMP WITH TIME ZONE") == 0 ||
                          (value->is_instant && field->type.kind == VARVE_TIMESTAMP);
    const bool counts_nanoseconds = g_str_equal(spelling, "TIMESTAMP_NS");
    const VvPacking packing =
        is_packed ? (VvPacking){field->type, has_zone, counts_nanoseconds} : (VvPacking){0};
    const VvTypeText type = vv_engine_type(input->sql->engine, packing.type);
    vv_scope_sql(item, "type",
                 is_packed && (has_zone || counts_nanoseconds) ? spelling : type.text);
    vv_scope_flag(item, "is_binary", !is_packed && is_binary);
    vv_scope_flag(item, "has_zone", !is_packed && has_zone);
    vv_scope_flag(item, "is_nested", is_nested(spelling));
    vv_scope_flag(item, "is_cast", is_packed || !(is_binary || has_zone || is_nested(spelling)));
    return packing;
}

static void add_field(const VvColumnar *input, VvHeader *header, const Value *value) {
    VvScope *item = vv_scope_item(input->sql->scope, "columns");
    name_by_position(item, "column", header->fields->len);
    describe_way(item, value);
    VvField *field = vv_header_add(header, (VvSlice){value->name, strlen(value->name)});
    field->has_type = !root_at(input, value->root)->is_always_null && value->rest == NULL;
    field->type = value->rest == NULL ? type_of(value->spelling) : (VvType){.kind = VARVE_TEXT};
    const VvCellKind kind = {value->rest, describe_cells(input, field, value, item)};
    g_array_append_val(input->kinds, kind);
}

/* The values that the table's columns take. `taken` is for vv_field_makes_way. */
static GPtrArray *find_taken(const VvColumnar *input, const GPtrArray *spellings,
                             GPtrArray *taken) {
    const GPtrArray *columns = input->expected->table->columns;
    GPtrArray *values = g_ptr_array_new_with_free_func((GDestroyNotify)free_value);
    for (guint i = 0; i < columns->len; i++) {
        VvColumn *taker = columns->pdata[i];
        Value *value = NULL;
        for (guint j = 0; taker->from != NULL && value == NULL && j < input->roots->len; j++) {
            const char *name = root_at(input, j)->name;
            const char *rest = vv_path_after(taker->from, (VvSlice){name, strlen(name)});
            if (rest != NULL) {
                g_ptr_array_add(taken, taker);
                value = follow(input, new_value(input, j, taker->name, spellings->pdata[j]), rest);
            }
        }
        if (value != NULL) {
            g_ptr_array_add(values, value);
        }
    }
    return values;
}

/* What is taken from a column comes before it. */
static void fill_header(const VvColumnar *input, const GPtrArray *spellings, VvHeader *header) {
    g_autoptr(GPtrArray) taken = g_ptr_array_new();
    g_autoptr(GPtrArray) values = find_taken(input, spellings, taken);
    for (guint i = 0; i < input->roots->len; i++) {
        const char *name = root_at(input, i)->name;
        const guint before = header->fields->len;
        for (guint j = 0; j < values->len; j++) {
            if (((const Value *)values->pdata[j])->root == i) {
                add_field(input, header, values->pdata[j]);
            }
        }
        if (!vv_field_makes_way(input->source, input->expected->table, taken, name,
                                header->fields->len > before)) {
            g_autoptr(Value) whole = new_value(input, i, name, spellings->pdata[i]);
            add_field(input, header, whole);
        }
    }
}

/* `names` are for files that lack them, such as one that was made from a CSV without a header. */
static VvOk rename_roots(const VvColumnar *input) {
    const GPtrArray *names = input->expected->reading->names;
    g_autoptr(GArray) fields = g_array_new(FALSE, TRUE, sizeof(VvField));
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    for (guint i = 0; i < input->roots->len; i++) {
        g_ptr_array_add(own, ((VvRoot *)input->roots->pdata[i])->name);
    }
    bool has_all = true;
    for (guint i = 0; i < names->len; i++) {
        has_all = has_all && vv_names_find(own, names->pdata[i]) >= 0;
    }
    if (has_all) {
        return true;
    }
    for (guint i = 0; i < own->len; i++) {
        g_array_append_vals(fields, &(VvField){.name = own->pdata[i]}, 1);
    }
    const bool fits = vv_header_rename(&(VvHeader){.fields = fields, .line = 1}, input->source,
                                       input->expected->reading, input->sql->error);
    for (guint i = 0; i < own->len; i++) {
        ((VvRoot *)input->roots->pdata[i])->name = g_array_index(fields, VvField, i).name;
    }
    return fits;
}

VvOk vv_columnar_read_schema(const VvColumnar *input, VvHeader *header) {
    g_autoptr(GPtrArray) spellings = vv_strings_new();
    if (!read_root_types(input, spellings) || !rename_roots(input)) {
        return false;
    }
    fill_header(input, spellings, header);
    header->line = 1;
    header->has_empty_text = true;
    return vv_check_column_count(input->source, header->fields->len, input->sql->error);
}
