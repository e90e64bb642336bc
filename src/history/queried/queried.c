#include "history/queried/queried.h"

#include <inttypes.h>

#include "base/text.h"
#include "history/store/store.h"
#include "read/columns/columns.h"

static const char NAME[] = "the query";
/* The first columns of queried/summary, and the hex digits in each of its two sums. */
enum { ROUNDED, COUNT, HALF_DIGITS = 15 };
/* From so many rows on, it is worth a note that they pass through the reader. */
enum { MANY_ROWS = 10000 };
/* The digits that every integer has room for, that one may have, and that a double holds. */
enum { SURE_INTEGER_DIGITS = 18, MOST_INTEGER_DIGITS = 19, DOUBLE_DIGITS = 15 };

/* Bounds are compared in the first. The second stands for PostgreSQL's unbounded numeric. */
static const VvType WIDEST = {VARVE_DECIMAL, 38, 0};
static const VvType UNBOUNDED = {VARVE_DECIMAL, 200, 100};

static size_t width(const VvQueried *queried) {
    return varve_rows_width(queried->columns);
}

static VvResultType field_type(const VvQueried *queried, size_t field) {
    return vv_result_type(vv_rows_full_type(queried->columns, field));
}

/* The names in the work table of a field, from 0, and of the flag that its time has an offset. */
static void name_field(VvScope *item, size_t field) {
    g_autofree char *column = g_strdup_printf("c%zu", field + 1);
    g_autofree char *instant = g_strdup_printf("z%zu", field + 1);
    vv_scope_name(item, "column", column);
    vv_scope_name(item, "instant", instant);
}

static void describe_fields(const VvQueried *queried) {
    g_autoptr(VvTable) result = vv_table_new(NAME);
    for (size_t i = 0; i < width(queried); i++) {
        VvColumn *field = vv_table_add_column(result, varve_rows_name(queried->columns, i));
        field->stored = g_strdup(field->name);
        field->number = (int)i + 1;
        field->type = field_type(queried, i).type;
        VvScope *item =
            vv_scope_add_column(queried->sql.scope, "fields", queried->sql.engine, result, field);
        name_field(item, i);
        bool is_wide = field_type(queried, i).is_wide_number;
        vv_scope_flag(item, "is_wide", is_wide);
        vv_scope_flag(item, "is_cast",
                      !is_wide && field->type.kind != VARVE_JSON &&
                          field->type.kind != VARVE_DOUBLE);
    }
}

static VvOk find_columns(VvQueried *queried) {
    const VvSql *sql = &queried->sql;
    g_autofree char *text = vv_sql_render(sql, SQL(queried, describe));
    if (text != NULL) {
        queried->columns =
            vv_rows_detach(vv_engine_fetch_untrusted(sql->engine, text, sql->error), sql->error);
    }
    if (queried->columns == NULL && sql->error->status == VARVE_USAGE) {
        vv_error_prefix(sql->error, "--query");
        vv_hint(sql->error, "give one SELECT, in the SQL of the warehouse's engine");
    }
    return queried->columns != NULL;
}

static bool refuse_rounding(const VvQueried *queried, size_t field) {
    g_autofree char *name = vv_excerpt(varve_rows_name(queried->columns, field), -1);
    vv_fail(queried->sql.error, VARVE_REFUSED, "%s: column %s has times finer than a microsecond",
            NAME, name);
    return vv_hint(queried->sql.error,
                   "set `finer_times: cut` (--finer-times cut), or cast it to text in the query");
}

static VvOk summarise(VvQueried *queried, bool needs_digest) {
    vv_scope_int(vv_scope_item(queried->sql.scope, "halves"), "start", 1);
    vv_scope_int(vv_scope_item(queried->sql.scope, "halves"), "start", 1 + HALF_DIGITS);
    g_autoptr(VarveRows) row =
        vv_sql_row(&queried->sql, needs_digest ? SQL(queried, summary) : SQL(queried, count));
    if (row == NULL) {
        return false;
    }
    if (vv_rows_int(row, ROUNDED) > 0) {
        return refuse_rounding(queried, (size_t)vv_rows_int(row, ROUNDED) - 1);
    }
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_MD5);
    size_t cells = varve_rows_width(row);
    for (size_t i = COUNT; i < cells + width(queried); i++) {
        const char *text = i < cells ? varve_rows_text(row, i, NULL)
                                     : varve_rows_name(queried->columns, i - cells);
        g_checksum_update(digest, (const guchar *)(text != NULL ? text : ""), -1);
        g_checksum_update(digest, (const guchar *)"", 1);
    }
    queried->digest = needs_digest ? g_strdup(g_checksum_get_string(digest)) : NULL;
    queried->rows = vv_rows_int(row, COUNT);
    return true;
}

/* `rows` stands on a row of queried/doubtful. */
static VvOk spool_row(const VvQueried *queried, const VarveRows *rows, VvSpool *spool) {
    size_t cell = 0;
    bool done = vv_spool_skip_to(spool, vv_rows_int(rows, cell++));
    for (size_t i = 0; done && i < width(queried); i++) {
        VvSlice value = {0};
        value.text = varve_rows_text(rows, cell++, &value.length);
        g_autofree char *in_utc = NULL;
        if (varve_rows_type(queried->columns, i) == VARVE_TIMESTAMP && vv_rows_flag(rows, cell++) &&
            value.text != NULL) {
            in_utc = g_strconcat(value.text, "+00", NULL);
            value = (VvSlice){in_utc, strlen(in_utc)};
        }
        done = vv_spool_cell(spool, value);
    }
    return done;
}

/* Replaces the extract by one with these rows, which may be NULL. */
static VvOk spool_rows(VvQueried *queried, VarveRows *rows, int64_t *count) {
    VarveError *error = queried->sql.error;
    g_autoptr(VvSpool) spool =
        vv_spool_new(NULL, NULL, NULL, vv_engine_monitor(queried->sql.engine), error);
    if (spool == NULL) {
        return false;
    }
    for (size_t i = 0; i < width(queried); i++) {
        vv_spool_column(spool, varve_rows_name(queried->columns, i), field_type(queried, i));
    }
    bool done = vv_spool_end_columns(spool);
    for (*count = 0; done && vv_rows_next(rows, error); ++*count) {
        done = spool_row(queried, rows, spool);
    }
    vv_extract_free(queried->extract);
    queried->extract = vv_extract_new(NAME);
    return done && (rows == NULL || vv_rows_ok(rows)) && vv_spool_finish(spool, queried->extract);
}

VvQueried *vv_queried_run(VvEngine *engine, const char *query, VvOptions read, bool needs_digest,
                          VarveError *error) {
    g_autoptr(VvFileLayout) reading = vv_file_layout_new(read, error);
    if (reading == NULL) {
        return NULL;
    }
    g_autoptr(VvQueried) queried = g_new0(VvQueried, 1);
    queried->sql = (VvSql){engine, vv_scope_new(NULL), error};
    g_autofree char *subquery = vv_query_unended(query);
    vv_scope_sql(queried->sql.scope, "query", subquery);
    vv_scope_flag(queried->sql.scope, "cuts_finer_times", reading->cuts_finer_times);
    int64_t none = 0;
    if (!find_columns(queried) || !spool_rows(queried, NULL, &none)) {
        return NULL;
    }
    describe_fields(queried);
    if (!vv_sql_make(&queried->sql, SQL(queried, evaluate), NULL) ||
        !summarise(queried, needs_digest)) {
        return NULL;
    }
    return g_steal_pointer(&queried);
}

void vv_queried_free(VvQueried *queried) {
    vv_scope_free(queried->sql.scope);
    g_clear_pointer(&queried->columns, varve_rows_free);
    vv_extract_free(queried->extract);
    g_free(queried->digest);
    g_free(queried->relation);
    g_free(queried);
}

static void bound(VvScope *item, const char *lowest, const char *highest) {
    vv_scope_flag(item, "is_bounded", true);
    vv_scope_text(item, "lowest", lowest);
    vv_scope_text(item, "highest", highest);
}

static void bound_digits(VvScope *item, int digits) {
    g_autofree char *nines = digits > 0 ? g_strnfill((gsize)digits, '9') : g_strdup("0");
    g_autofree char *negative = g_strconcat("-", nines, NULL);
    bound(item, negative, nines);
}

static bool is_exact_number(VvType type) {
    return type.kind == VARVE_INTEGER || type.kind == VARVE_DECIMAL;
}

static void describe_number(VvScope *item, VvType from, VvType to) {
    int has = from.kind == VARVE_INTEGER ? MOST_INTEGER_DIGITS : from.precision - from.scale;
    int room = to.kind == VARVE_INTEGER ? SURE_INTEGER_DIGITS : to.precision - to.scale;
    if (has > room && !vv_type_equal(from, to)) {
        bound_digits(item, room);
    }
    int scale = to.kind == VARVE_DECIMAL ? to.scale : 0;
    vv_scope_flag(item, "loses_decimals", from.kind == VARVE_DECIMAL && from.scale > scale);
    vv_scope_int(item, "scale", scale);
}

/* Says for which values a cast converts exactly as the reader would. False if for none: a local
 * time needs the reader's rules for summer time, and JSON its canonical form. */
static bool describe_cast(VvScope *item, VvType from, VvType to, bool has_zone) {
    if (is_exact_number(from) && is_exact_number(to)) {
        describe_number(item, from, to);
    } else if (from.kind == VARVE_INTEGER && to.kind == VARVE_DOUBLE) {
        bound_digits(item, DOUBLE_DIGITS);
    } else if (from.kind == VARVE_DOUBLE && to.kind == VARVE_DOUBLE) {
        bound(item, "-1e308", "1e308");
    } else if (from.kind == VARVE_TIMESTAMP && to.kind == VARVE_TIMESTAMP) {
        bound(item, "0001-01-02 00:00:00", "9999-12-31 00:00:00");
        vv_scope_flag(item, "may_be_local", has_zone);
    } else if (from.kind == VARVE_DATE &&
               (to.kind == VARVE_DATE || (to.kind == VARVE_TIMESTAMP && !has_zone))) {
        bound(item, "0001-01-01", "9999-12-31");
    } else {
        return (from.kind == to.kind && to.kind != VARVE_JSON) ||
               ((from.kind == VARVE_INTEGER || from.kind == VARVE_UUID) && to.kind == VARVE_TEXT);
    }
    return true;
}

/* False for a value that has no plain literal. */
static bool put_literal(VvScope *scope, const char *key, VarveType kind, const VvValue *value) {
    if (value->is_null) {
        return false;
    }
    if (kind == VARVE_TEXT) {
        g_autofree char *text = g_strndup(value->bytes.text, value->bytes.length);
        vv_scope_text(scope, key, text);
    } else if (kind == VARVE_INTEGER) {
        vv_scope_int(scope, key, value->integer);
    } else if (kind == VARVE_BOOLEAN) {
        vv_scope_flag(scope, key, value->integer != 0);
    }
    return kind == VARVE_TEXT || kind == VARVE_INTEGER || kind == VARVE_BOOLEAN;
}

static bool describe_marker(VvScope *item, const VvLayout *layout, VarveType kind) {
    bool is_plain = layout->markers->len > 0;
    for (guint i = 0; is_plain && i < layout->markers->len; i++) {
        is_plain = put_literal(vv_scope_item(item, "markers"), "value", kind,
                               &g_array_index(layout->markers, VvValue, i));
    }
    vv_scope_flag(item, "is_text", kind == VARVE_TEXT);
    vv_scope_text(item, "spaces", " \t\n\f\r");
    return is_plain;
}

/* `from` is NULL where the query lacks the column. Returns the flag that picks the value's SQL, or
 * NULL if the reader has to see every row. */
static const char *describe_value(VvScope *item, const VvLayout *layout, const VvSlot *slot,
                                  const VvType *from, bool *needs_reader) {
    VvType to = slot->converter.type;
    const bool is_cleaned =
        from != NULL && (slot->null_count > 0 || (slot->trims && from->kind == VARVE_TEXT));
    bool is_as_asked = from != NULL && from->kind == to.kind && !is_cleaned;
    if (slot->kind == VV_SLOT_UNCHANGED) {
        return NULL;
    }
    if (slot->kind == VV_SLOT_MARKER) {
        return is_as_asked && describe_marker(item, layout, to.kind) ? "is_marker" : NULL;
    }
    if (slot->kind == VV_SLOT_ENTITY) {
        bool is_plain = put_literal(item, "entity_value", to.kind, &layout->entity);
        return is_plain && (from == NULL || is_as_asked) ? "is_entity" : NULL;
    }
    *needs_reader = from != NULL && (is_cleaned || to.kind != slot->type.kind ||
                                     !describe_cast(item, *from, to, layout->zone != NULL));
    return from == NULL || *needs_reader ? "is_null" : "is_cast";
}

/* What the slots need, taken together. */
typedef struct {
    bool doubts_all, has_key;
    const char *slow_column; /* the label of one whose good values need the reader too, or NULL */
} Needs;

static void describe_slot(const VvQueried *queried, const VvLayout *layout, size_t index,
                          Needs *needs) {
    const VvSql *sql = &queried->sql;
    const VvSlot *slot = &layout->slots[index];
    int field = layout->parts[0].fields[index];
    VvScope *item = vv_scope_item(sql->scope, "slots");
    VvType from = {0};
    if (field >= 0) {
        VvResultType sent = field_type(queried, (size_t)field);
        bool is_wide = sent.is_wide_number && is_exact_number(slot->type);
        from = is_wide ? UNBOUNDED : sent.type;
        vv_scope_flag(item, "is_wide", is_wide);
        name_field(item, (size_t)field);
        vv_scope_sql(item, "field_type", vv_engine_type(sql->engine, is_wide ? WIDEST : from).text);
    }
    vv_scope_name(item, "name", slot->name);
    vv_scope_sql(item, "type", vv_engine_type(sql->engine, slot->type).text);
    vv_scope_flag(item, "has_field", field >= 0);
    vv_scope_flag(item, "is_needed", slot->is_required || slot->kind == VV_SLOT_STEERING);
    bool needs_reader = false;
    const char *way = describe_value(item, layout, slot, field >= 0 ? &from : NULL, &needs_reader);
    vv_scope_flag(item, way != NULL ? way : "is_null", true);
    vv_scope_flag(item, "needs_reader", needs_reader);
    if (slot->is_key && slot->kind != VV_SLOT_ENTITY && field >= 0) {
        name_field(vv_scope_item(sql->scope, "key_fields"), (size_t)field);
        needs->has_key = true;
    }
    needs->doubts_all |= way == NULL;
    needs->slow_column = way == NULL || needs_reader ? slot->label : needs->slow_column;
}

/* Tells the scope how each column of the bound input comes from a field. */
static Needs describe_slots(const VvQueried *queried, const VvLayout *layout) {
    /* A slot that does not turn one of these on finds it here. */
    static const char *const OFF[] = {"is_bounded", "loses_decimals", "may_be_local", "is_entity",
                                      "is_marker",  "is_cast",        "is_null"};
    VvScope *scope = queried->sql.scope;
    for (size_t i = 0; i < G_N_ELEMENTS(OFF); i++) {
        vv_scope_flag(scope, OFF[i], false);
    }
    Needs needs = {.doubts_all = layout->parts[0].shortfall != NULL};
    for (size_t i = 0; i < layout->slot_count; i++) {
        describe_slot(queried, layout, i, &needs);
    }
    vv_scope_flag(scope, "doubts_all", needs.doubts_all);
    vv_scope_flag(scope, "has_key", needs.has_key);
    return needs;
}

static VvOk fetch_doubtful(VvQueried *queried, int64_t *count) {
    g_autoptr(VarveRows) rows = vv_sql_stream(&queried->sql, SQL(queried, doubtful));
    return rows != NULL && spool_rows(queried, rows, count);
}

VvOk vv_queried_fetch(VvQueried *queried) {
    vv_scope_flag(queried->sql.scope, "doubts_all", true);
    vv_scope_flag(queried->sql.scope, "has_key", false);
    vv_scope_list(queried->sql.scope, "slots");
    return fetch_doubtful(queried, &(int64_t){0});
}

static VvOk validate(VvQueried *queried, VvInput *input) {
    const VvSql *sql = &queried->sql;
    if (!vv_input_refill(input, queried->extract, sql->error)) {
        return false;
    }
    bool read =
        vv_sql_bring(sql, SQL(queried, judged, VV_SQL("reader", vv_input_relation(input))), NULL);
    return vv_input_check(input, sql->error) && read;
}

VvOk vv_queried_settle(VvQueried *queried, VvInput *input) {
    const VvSql *sql = &queried->sql;
    const char *slow_column = describe_slots(queried, vv_input_layout(input)).slow_column;
    int64_t doubtful = 0;
    if (!fetch_doubtful(queried, &doubtful)) {
        return false;
    }
    if (slow_column != NULL && doubtful >= MANY_ROWS &&
        !vv_engine_dialect(sql->engine)->is_embedded) {
        vv_notify(vv_engine_monitor(sql->engine), VARVE_NOTE,
                  "to keep them on the server, have the query return the column's own type",
                  "%" PRId64 " rows pass through varve, to convert %s", doubtful, slow_column);
    }
    if (doubtful > 0 && !validate(queried, input)) {
        return false;
    }
    const VvTypeText text = vv_engine_type(sql->engine, (VvType){.kind = VARVE_TEXT});
    queried->relation =
        vv_sql_render(sql, SQL(queried, relation, VV_FLAG("has_judged", doubtful > 0),
                               VV_SQL("text_type", text.text)));
    return queried->relation != NULL;
}
