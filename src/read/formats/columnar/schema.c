#include "read/formats/parquet/schema.h"

#include <string.h>

#include "base/text.h"

/* The columns of read/parquet_schema. */
enum { NAME, CHILDREN, PRECISION, IS_ALWAYS_NULL, LOSES_NANOSECONDS, IS_INSTANT };
enum { WIDEST_DECIMAL = 38 };

/* A column of the file, or a value within it. */
typedef struct {
    char *name;
    guint root;          /* the file's column that holds it */
    char *spelling;      /* of its type, by DuckDB */
    GPtrArray *steps;    /* from there: a member's name, or an item's number from 0 */
    GArray *is_item;     /* a bool for each step */
    const char *rest;    /* NULL, or what is left of the way within JSON text */
    GPtrArray *instants; /* of a root: the names of its nodes that are in UTC */
    bool is_instant, is_always_null;
} Value;

typedef struct {
    const VvSql *sql;
    const VvSource *source;
    const VvExpected *expected;
    GPtrArray *roots; /* Value */
    GPtrArray *rests;
} Schema;

static Value *new_value(const char *name, guint root) {
    const Value value = {g_strdup(name), root, .steps = vv_strings_new(),
                         .is_item = g_array_new(FALSE, FALSE, sizeof(bool)),
                         .instants = vv_strings_new()};
    return g_memdup2(&value, sizeof value);
}

static void free_value(Value *value) {
    g_free(value->name);
    g_free(value->spelling);
    g_ptr_array_unref(value->steps);
    g_array_unref(value->is_item);

    g_ptr_array_unref(value->instants);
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

/* DuckDB would round it to a double. */
static bool refuse_wide_decimal(const VvSource *source, const char *name, VarveError *error) {
    g_autofree char *shown = vv_excerpt(name, -1);
    vv_fail(error, VARVE_REFUSED, "%s: column %s is a decimal of more than 38 digits", source->name,
            shown);
    return vv_hint(error, "export it as a narrower decimal, or as text");
}

/* DuckDB cuts them as it decodes, so there is no telling whether any row had such digits. */
static void warn_of_nanoseconds(const VvSource *source, const char *name) {
    g_autofree char *shown = vv_excerpt(name, -1);
    vv_notify(source->monitor, VARVE_WARNING,
              "export it in microseconds, or as text to keep every digit; or accept that with "
              "`finer_times: cut` (--finer-times cut)",
              "%s: column %s counts nanoseconds, and any digits below the microsecond are dropped",
              source->name, shown);
}

/* From the file's own tree, listed depth first, since DuckDB renames columns that collide. */
static VvOk read_roots(const Schema *schema) {
    const VvSql *sql = schema->sql;
    g_autoptr(VarveRows) nodes = vv_sql_row(sql, SQL(read, parquet_schema)); /* on the root */
    Value *root = NULL;
    for (int64_t descendants = 0; nodes != NULL && vv_rows_next(nodes, sql->error);
         descendants += vv_rows_int(nodes, CHILDREN)) {
        const char *name = varve_rows_text(nodes, NAME, NULL);
        if (vv_rows_int(nodes, PRECISION) > WIDEST_DECIMAL) {
            return refuse_wide_decimal(schema->source, name, sql->error);
        }
        if (vv_rows_flag(nodes, LOSES_NANOSECONDS) &&
            !schema->expected->reading->cuts_finer_times) {
            warn_of_nanoseconds(schema->source, name);
        }
        if (root == NULL || descendants == 0) {
            root = new_value(name, schema->roots->len);
            root->is_always_null = vv_rows_flag(nodes, IS_ALWAYS_NULL);
            root->is_instant = vv_rows_flag(nodes, IS_INSTANT);
            g_ptr_array_add(schema->roots, root);
            continue;
        }
        descendants--;
        if (vv_rows_flag(nodes, IS_INSTANT)) {
            g_ptr_array_add(root->instants, g_strdup(name));
        }
    }
    return nodes != NULL && vv_rows_ok(nodes) &&
           vv_check_column_count(schema->source, schema->roots->len, sql->error);
}

static void name_by_position(VvScope *item, const char *key, guint position) {
    g_autofree char *name = g_strdup_printf("%s%u", key, position);
    vv_scope_name(item, key, name);
}

static VvOk read_root_types(const Schema *schema) {
    const VvSql *sql = schema->sql;
    g_autoptr(VarveRows) types = vv_sql_all(sql, SQL(read, parquet_types));
    guint count = 0;
    for (; vv_rows_next(types, sql->error); count++) {
        if (count < schema->roots->len) {
            ((Value *)schema->roots->pdata[count])->spelling =
                g_strdup(varve_rows_text(types, 0, NULL));
            name_by_position(vv_scope_item(sql->scope, "given"), "root", count);
        }
    }
    return vv_rows_ok(types) &&
           (count == schema->roots->len ||
            vv_fail(sql->error, VARVE_FAILURE, "its schema does not match its columns"));
}

/* For read/parquet_value. */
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
static bool take_step(const Schema *schema, Value *value, const char *step, bool is_last) {
    const bool is_item = g_str_has_suffix(value->spelling, "]");
    if (!may_step(value->spelling, step)) {
        return false;
    }
    g_ptr_array_add(value->steps, g_strdup(step));
    g_array_append_val(value->is_item, is_item);
    g_autoptr(VvScope) scope = vv_scope_new(schema->sql->scope);
    describe_way(scope, value);
    g_autoptr(VarveRows) type = vv_sql_row(&(VvSql){schema->sql->engine, scope, &(VarveError){0}},
                                           SQL(read, parquet_value_type));
    const char *spelling = type != NULL ? varve_rows_text(type, 0, NULL) : NULL;
    if (spelling == NULL || !(is_last || is_nested(spelling) || g_str_equal(spelling, "JSON"))) {
        g_ptr_array_remove_index(value->steps, value->steps->len - 1);
        g_array_remove_index(value->is_item, value->is_item->len - 1);
        return false;
    }
    const GPtrArray *instants = ((const Value *)schema->roots->pdata[value->root])->instants;
    value->is_instant = g_str_has_prefix(value->spelling, "STRUCT(") && !is_item
                            ? vv_names_find(instants, step) >= 0
                            : instants->len > 0;
    g_free(value->spelling);
    value->spelling = g_strdup(spelling);
    return true;
}

/* Steps to the shortest name that the path starts with, which may hold dots. Returns what is left
 * of the path, or NULL. */
static const char *take_name(const Schema *schema, Value *value, const char *path) {
    for (const char *end = path + strcspn(path, ".");; end += 1 + strcspn(end + 1, ".")) {
        g_autofree char *step = g_strndup(path, (gsize)(end - path));
        if (take_step(schema, value, step, *end == '\0')) {
            return end;
        }
        if (*end == '\0') {
            return NULL;
        }
    }
}

/* NULL if the root has no such value. `rest` is as vv_path_after leaves it. */
static Value *follow(const Schema *schema, const Value *root, const char *name, const char *rest) {
    g_autoptr(Value) value = new_value(name, root->root);
    value->spelling = g_strdup(root->spelling);
    value->is_instant = root->is_instant;
    value->is_always_null = root->is_always_null;
    while (rest != NULL && rest[0] != '\0' && !root->is_always_null) {
        if (g_str_equal(value->spelling, "JSON") || g_str_equal(value->spelling, "VARIANT")) {
            value->rest = rest;
            break;
        }
        rest = take_name(schema, value, rest + 1);
    }
    return rest != NULL ? g_steal_pointer(&value) : NULL;
}

static void add_field(const Schema *schema, VvHeader *header, const Value *value) {
    const char *spelling = value->spelling;
    g_ptr_array_add(schema->rests, (char *)value->rest);
    VvScope *item = vv_scope_item(schema->sql->scope, "columns");
    name_by_position(item, "column", header->fields->len);
    describe_way(item, value);
    VvField *field = vv_header_add(header, (VvSlice){value->name, strlen(value->name)});
    field->has_type = !value->is_always_null && value->rest == NULL;
    field->type = value->rest == NULL ? type_of(spelling) : (VvType){.kind = VARVE_TEXT};
    bool is_binary = field->type.kind == VARVE_BINARY;
    bool has_zone = strcmp(spelling, "TIMESTAMP WITH TIME ZONE") == 0 ||
                    (value->is_instant && field->type.kind == VARVE_TIMESTAMP);
    vv_scope_flag(item, "is_binary", is_binary);
    vv_scope_flag(item, "has_zone", has_zone);
    vv_scope_flag(item, "is_nested", is_nested(spelling));
    vv_scope_flag(item, "is_plain", !is_binary && !has_zone && !is_nested(spelling));
}

/* The values that the table's columns take. `taken` is for vv_field_makes_way. */
static GPtrArray *find_taken(const Schema *schema, GPtrArray *taken) {
    const GPtrArray *columns = schema->expected->table->columns;
    GPtrArray *values = g_ptr_array_new_with_free_func((GDestroyNotify)free_value);
    for (guint i = 0; i < columns->len; i++) {
        VvColumn *taker = columns->pdata[i];
        Value *value = NULL;
        for (guint j = 0; taker->from != NULL && value == NULL && j < schema->roots->len; j++) {
            const Value *root = schema->roots->pdata[j];
            const char *rest =
                vv_path_after(taker->from, (VvSlice){root->name, strlen(root->name)});
            if (rest != NULL) {
                g_ptr_array_add(taken, taker);
                value = follow(schema, root, taker->name, rest);
            }
        }
        if (value != NULL) {
            g_ptr_array_add(values, value);
        }
    }
    return values;
}

/* What is taken from a column comes before it. */
static void fill_header(const Schema *schema, VvHeader *header) {
    g_autoptr(GPtrArray) taken = g_ptr_array_new();
    g_autoptr(GPtrArray) values = find_taken(schema, taken);
    for (guint i = 0; i < schema->roots->len; i++) {
        const Value *root = schema->roots->pdata[i];
        const guint before = header->fields->len;
        for (guint j = 0; j < values->len; j++) {
            if (((const Value *)values->pdata[j])->root == i) {
                add_field(schema, header, values->pdata[j]);
            }
        }
        if (!vv_field_makes_way(schema->source, schema->expected->table, taken, root->name,
                                header->fields->len > before)) {
            add_field(schema, header, root);
        }
    }
}

/* `names` are for files that lack them, such as one that was made from a CSV without a header. */
static VvOk rename_roots(const Schema *schema) {
    const GPtrArray *names = schema->expected->reading->names;
    g_autoptr(GArray) fields = g_array_new(FALSE, TRUE, sizeof(VvField));
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    for (guint i = 0; i < schema->roots->len; i++) {
        g_ptr_array_add(own, ((Value *)schema->roots->pdata[i])->name);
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
    const bool fits = vv_header_rename(&(VvHeader){.fields = fields, .line = 1}, schema->source,
                                       schema->expected->reading, schema->sql->error);
    for (guint i = 0; i < own->len; i++) {
        ((Value *)schema->roots->pdata[i])->name = g_array_index(fields, VvField, i).name;
    }
    return fits;
}

VvOk vv_parquet_read_schema(const VvSql *sql, const VvSource *source, const VvExpected *expected,
                            VvHeader *header, GPtrArray *rests) {
    g_autoptr(GPtrArray) roots = g_ptr_array_new_with_free_func((GDestroyNotify)free_value);
    const Schema schema = {sql, source, expected, roots, rests};
    if (!read_roots(&schema) || !read_root_types(&schema) || !rename_roots(&schema)) {
        return false;
    }
    fill_header(&schema, header);
    return true;
}
