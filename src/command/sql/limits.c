/* What is refused when printing, because the printed load would give another history. */
#include <string.h>

#include "base/text.h"
#include "command/sql/steps.h"

static const char *unsupported_anywhere(const VvTable *table, const VvSettings *settings) {
    if (settings->mode == VV_OVERWRITE) {
        return "the mode overwrite";
    }
    if (settings->batch_column != NULL) {
        return "a batch_column";
    }
    if (table->tracks_contract) {
        return "track: [contract]";
    }
    if (table->by_day && settings->time_zone != NULL && !g_str_equal(settings->time_zone, "UTC")) {
        return "grain: day in another time_zone than UTC";
    }
    return NULL;
}

static const char *unsupported_in_tsql(const VvTable *table, const VvSettings *settings) {
    if (settings->time_column != NULL) {
        return "a time_column";
    }
    return vv_table_has_policy(table, VV_ON_OVERWRITE) ? "on_change: overwrite" : NULL;
}

VvOk vv_script_check(const VvScript *script) {
    const VvTable *table = script->table;
    const char *setting = unsupported_anywhere(table, script->settings);
    if (setting == NULL && script->dialect->is_tsql) {
        setting = unsupported_in_tsql(table, script->settings);
    }
    if (setting == NULL && table->hash == VV_SHA512 &&
        !vv_engine_dialect(script->sql.engine)->has_sha512) {
        setting = "hash: sha512";
    }
    if (setting == NULL) {
        return true;
    }
    vv_fail(script->sql.error, VARVE_USAGE, "table %s: the SQL for %s cannot load with %s",
            table->name, script->dialect->title, setting);
    return vv_hint(script->sql.error,
                   "load this table with `varve load`, or print a model without that setting");
}

static size_t unquoted_length(const char *name, size_t length) {
    size_t quotes = 0;
    for (size_t i = 0; i < length; i++) {
        quotes += name[i] == '"';
    }
    return length - quotes / 2 - 1;
}

bool vv_script_check_names(const VvScript *script, const char *text) {
    const size_t longest = script->dialect->longest_name;
    for (const char *next = text; longest > 0 && *next != '\0'; next += vv_script_token(next)) {
        const size_t length = vv_script_token(next);
        if (*next == '"' && unquoted_length(next, length) > longest) {
            vv_fail(script->sql.error, VARVE_USAGE,
                    "table %s: the name %.*s is longer than the %zu bytes that %s keeps",
                    script->table->name, (int)length, next, longest, script->dialect->title);
            return vv_hint(script->sql.error,
                           "give the table or column a shorter name in "
                           "varve.yml; a column can keep its old one in aliases");
        }
    }
    return true;
}
