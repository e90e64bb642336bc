/* Which conversions SQL makes exactly as the reader would, and for which values. */
#include <inttypes.h>

#include "history/queried/queried.h"
#include "read/layout.h"

/* The digits that every integer has room for, that one may have, and that a double holds. */
enum { SURE_INTEGER_DIGITS = 18, MOST_INTEGER_DIGITS = 19, DOUBLE_DIGITS = 15 };

/* Bounds are compared in the first. The second stands for PostgreSQL's unbounded numeric. */
static const VvType WIDEST = {VARVE_DECIMAL, 38, 0};
static const VvType UNBOUNDED = {VARVE_DECIMAL, 200, 100};

VvResultType vv_queried_type(const VvQueried *queried, size_t field) {
    VvType type = vv_rows_full_type(queried->columns, field);
    return type.kind == VARVE_DECIMAL ? vv_result_decimal(type.precision, type.scale)
                                      : (VvResultType){.type = type};
}

void vv_queried_name_field(VvScope *item, size_t field) {
    g_autofree char *column = g_strdup_printf("c%zu", field + 1);
    g_autofree char *instant = g_strdup_printf("z%zu", field + 1);
    vv_scope_name(item, "column", column);
    vv_scope_name(item, "instant", instant);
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

/* False if no value can be left to a cast. A local time needs the reader's rules for summer time,
 * and JSON its canonical form. */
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
               (from.kind == VARVE_INTEGER && to.kind == VARVE_TEXT);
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
    bool is_as_asked = from != NULL && from->kind == to.kind;
    if (slot->kind == VV_SLOT_MARKER) {
        return is_as_asked && describe_marker(item, layout, to.kind) ? "is_marker" : NULL;
    }
    if (slot->kind == VV_SLOT_ENTITY) {
        bool is_plain = put_literal(item, "entity_value", to.kind, &layout->entity);
        return is_plain && (from == NULL || is_as_asked) ? "is_entity" : NULL;
    }
    *needs_reader = from != NULL && !describe_cast(item, *from, to, layout->zone != NULL);
    return from == NULL || *needs_reader ? "is_null" : "is_cast";
}

/* False if good values need the reader too. */
static bool describe_slot(const VvQueried *queried, const VvLayout *layout, size_t index) {
    const VvSql *sql = &queried->sql;
    const VvSlot *slot = &layout->slots[index];
    int field = layout->parts[0].fields[index];
    VvScope *item = vv_scope_item(sql->scope, "slots");
    VvType from = {0};
    if (field >= 0) {
        VvResultType sent = vv_queried_type(queried, (size_t)field);
        bool is_wide = sent.is_wide_number && is_exact_number(slot->type);
        from = is_wide ? UNBOUNDED : sent.type;
        vv_scope_flag(item, "is_wide", is_wide);
        vv_queried_name_field(item, (size_t)field);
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
    if (way == NULL) {
        vv_scope_flag(sql->scope, "doubts_all", true);
    }
    if (slot->is_key && slot->kind != VV_SLOT_ENTITY && field >= 0) {
        vv_queried_name_field(vv_scope_item(sql->scope, "key_fields"), (size_t)field);
        vv_scope_flag(sql->scope, "has_key", true);
    }
    return way != NULL && !needs_reader;
}

const char *vv_queried_describe_slots(const VvQueried *queried, const VvInput *input) {
    static const char *const OFF[] = {"doubts_all",     "has_key",      "is_bounded",
                                      "loses_decimals", "may_be_local", "is_entity",
                                      "is_marker",      "is_cast",      "is_null"};
    VvScope *scope = queried->sql.scope;
    for (size_t i = 0; i < G_N_ELEMENTS(OFF); i++) {
        vv_scope_flag(scope, OFF[i], false);
    }
    vv_scope_sql(scope, "text_type",
                 vv_engine_type(queried->sql.engine, (VvType){.kind = VARVE_TEXT}).text);
    const VvLayout *layout = vv_input_layout(input);
    const char *slow_column = NULL;
    for (size_t i = 0; i < layout->slot_count; i++) {
        if (!describe_slot(queried, layout, i)) {
            slow_column = layout->slots[i].label;
        }
    }
    return slow_column;
}
