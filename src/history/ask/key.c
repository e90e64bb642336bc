/* A key as a user types it. Checked here, since an engine's cast would round it to another key. */
#include <string.h>

#include "base/json.h"
#include "base/text.h"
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

/* JSON gets the spelling in which the column has it. */
static char *exact_text(const VvColumn *column, const char *text) {
    g_autoptr(GString) unified = g_string_new("");
    const bool is_unified = column->unifies_numbers &&
                            vv_json_canonical((VvSlice){text, strlen(text)}, true, unified) == NULL;
    return g_strdup(is_unified ? unified->str : text);
}

/* Text that every engine casts to the column's type without loss, or NULL if there is none. */
static char *exact_value(const VvTable *table, const VvColumn *column, const char *text) {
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
    case VARVE_DATE:
    case VARVE_TIMESTAMP:
        return exact_time(text, table->settings.time_zone, type.kind == VARVE_DATE);
    default:
        return g_utf8_validate(text, -1, NULL) ? exact_text(column, text) : NULL;
    }
}

static VvOk add_part(const VvQuestion *question, const VvColumn *column, const char *text) {
    const VvSql *sql = &question->sql;
    const bool is_null = *text == '\0';
    g_autofree char *value = is_null ? NULL : exact_value(question->table, column, text);
    if (!is_null && value == NULL) {
        g_autofree char *shown = vv_excerpt(text, -1);
        vv_fail(sql->error, VARVE_USAGE, "key column %s: %s is not a valid %s", column->name, shown,
                vv_type_text(column->type).text);
        return vv_hint(sql->error, "write it as `varve show` prints it");
    }
    VvScope *item =
        vv_scope_add_column(sql->scope, "wanted_key", sql->engine, question->table, column);
    vv_scope_flag(item, "is_null", is_null);
    vv_scope_text(item, "value", value);
    return true;
}

VvOk vv_ask_scope_key(const VvQuestion *question) {
    const VvTable *table = question->table;
    guint count = 0;
    while (question->key != NULL && question->key[count] != NULL) {
        count++;
    }
    if (count != 0 && count != table->key->len) {
        g_autofree char *names = vv_join(table->key, ", ");
        vv_fail(question->sql.error, VARVE_USAGE, "the key of %s is (%s): it takes %u %s, not %u",
                table->name, names, table->key->len, table->key->len == 1 ? "value" : "values",
                count);
        return vv_hint(question->sql.error, "give one argument per key column, and '' for NULL");
    }
    vv_scope_list(question->sql.scope, "wanted_key");
    for (guint i = 0; i < count; i++) {
        if (!add_part(question, vv_table_column(table, table->key->pdata[i]), question->key[i])) {
            return false;
        }
    }
    return true;
}
