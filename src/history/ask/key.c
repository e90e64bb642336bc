/* A key as a user types it. Checked here, since an engine's cast would round it to another key. */
#include <string.h>

#include "base/json.h"
#include "base/text.h"
#include "base/value.h"
#include "history/ask/ask.h"

enum { DATE_LENGTH = sizeof "2024-01-02" - 1 };

static char *if_matches(const char *pattern, const char *text) {
    const bool matches =
        g_utf8_validate(text, -1, NULL) &&
        g_regex_match_simple(pattern, text, G_REGEX_CASELESS | G_REGEX_DOLLAR_ENDONLY, 0);
    return matches ? g_strdup(text) : NULL;
}

static char *exact_decimal(VvType type, const char *text) {
    g_autofree char *pattern =
        g_strdup_printf("^[+-]?(?=\\.?[0-9])0*[0-9]{0,%d}(\\.[0-9]{0,%d}0*)?$",
                        type.precision - type.scale, type.scale);
    return if_matches(pattern, text);
}

static char *exact_time(const char *text, const char *zone_name, bool is_date) {
    g_autoptr(GTimeZone) zone = vv_zone_new(is_date ? NULL : zone_name);
    VvTime time = 0;
    if (!vv_time_parse(text, strlen(text), zone, &time) || (is_date && time % VV_DAY != 0)) {
        return NULL;
    }
    return g_strndup(vv_time_text(time).text, is_date ? DATE_LENGTH : sizeof(VvTimeText));
}

static char *exact_double(const char *text) {
    g_autofree char *word = if_matches("^[+-]?(inf(inity)?|nan)$", text);
    if (word == NULL) {
        return if_matches("^[+-]?([0-9]+\\.?[0-9]*|\\.[0-9]+)(e[+-]?[0-9]+)?$", text);
    }
    if (strpbrk(word, "aA") != NULL) {
        return g_strdup("NaN");
    }
    return g_strdup(*word == '-' ? "-Infinity" : "Infinity");
}

static char *exact_boolean(const char *text) {
    g_autofree char *word = if_matches("^(true|false|t|f|yes|no|y|n|1|0)$", text);
    if (word == NULL) {
        return NULL;
    }
    return g_strdup(strchr("tTyY1", *word) != NULL ? "true" : "false");
}

static char *exact_uuid(const char *text) {
    VvUuid uuid = 0;
    return vv_uuid_parse((VvSlice){text, strlen(text)}, &uuid) ? g_strdup(vv_uuid_text(uuid).text)
                                                               : NULL;
}

/* JSON gets the spelling in which the column has it. */
static char *exact_text(const VvColumn *column, const char *text) {
    g_autoptr(GString) unified = g_string_new("");
    const bool is_unified = column->unifies_numbers &&
                            vv_json_canonical((VvSlice){text, strlen(text)}, true, unified) == NULL;
    return g_strdup(is_unified ? unified->str : text);
}

char *vv_value_as_typed(const VvTable *table, const VvColumn *column, const char *text) {
    const VvType type = column->type;
    switch (type.kind) {
    case VARVE_INTEGER:
        return g_ascii_string_to_signed(text, 10, INT64_MIN, INT64_MAX, NULL, NULL) ? g_strdup(text)
                                                                                    : NULL;
    case VARVE_DECIMAL:
        return exact_decimal(type, text);
    case VARVE_DOUBLE:
        return exact_double(text);
    case VARVE_BOOLEAN:
        return exact_boolean(text);
    case VARVE_BINARY:
        return if_matches("^([0-9a-f]{2})*$", text);
    case VARVE_UUID:
        return exact_uuid(text);
    case VARVE_DATE:
    case VARVE_TIMESTAMP:
        return exact_time(text, table->settings.time_zone, type.kind == VARVE_DATE);
    default:
        return g_utf8_validate(text, -1, NULL) ? exact_text(column, text) : NULL;
    }
}

static VvOk add_part(const VvTable *table, const VvColumn *column, const char *text,
                     GPtrArray *values, VarveError *error) {
    const bool is_null = text == NULL;
    char *value = is_null ? NULL : vv_value_as_typed(table, column, text);
    if (!is_null && value == NULL) {
        g_autofree char *shown = vv_excerpt(text, -1);
        vv_fail(error, VARVE_USAGE, "key column %s: %s is not a valid %s", column->name, shown,
                vv_type_text(column->type).text);
        return vv_hint(error, "write it as `varve show` prints it");
    }
    g_ptr_array_add(values, value);
    return true;
}

GPtrArray *vv_key_parts(const char *const *words, VvOptions options) {
    const char *null_as = vv_option_text(options, VV_OPT_NULL_AS);
    GPtrArray *parts = vv_strings_new();
    for (; *words != NULL; words++) {
        const bool is_null = g_str_equal(*words, null_as != NULL ? null_as : "");
        g_ptr_array_add(parts, is_null ? NULL : g_strdup(*words));
    }
    return parts;
}

GPtrArray *vv_key_parse(const VvTable *table, const GPtrArray *parts, VarveError *error) {
    const guint count = parts->len;
    if (count != table->key->len) {
        g_autofree char *names = vv_join(table->key, ", ");
        vv_fail(error, VARVE_USAGE, "the key of %s is (%s): it takes %u %s, not %u", table->name,
                names, table->key->len, table->key->len == 1 ? "value" : "values", count);
        vv_hint(error, "give one argument per key column, and '' for NULL");
        return NULL;
    }
    g_autoptr(GPtrArray) values = vv_strings_new();
    for (guint i = 0; i < count; i++) {
        if (!add_part(table, vv_table_column(table, table->key->pdata[i]), parts->pdata[i], values,
                      error)) {
            return NULL;
        }
    }
    return g_steal_pointer(&values);
}

VvOk vv_ask_scope_key(const VvQuestion *question) {
    const VvSql *sql = &question->sql;
    const VvTable *table = question->table;
    vv_scope_list(sql->scope, "wanted_key");
    if (question->key == NULL || question->key[0] == NULL) {
        return true;
    }
    g_autoptr(GPtrArray) parts = vv_key_parts(question->key, question->options);
    g_autoptr(GPtrArray) values = vv_key_parse(table, parts, sql->error);
    for (guint i = 0; values != NULL && i < values->len; i++) {
        VvScope *item = vv_scope_add_column(sql->scope, "wanted_key", sql->engine, table,
                                            vv_table_column(table, table->key->pdata[i]));
        vv_scope_flag(item, "is_null", values->pdata[i] == NULL);
        vv_scope_text(item, "value", values->pdata[i]);
    }
    return values != NULL;
}
