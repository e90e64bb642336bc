/* What is refused when printing, because the printed load would give another history. */
#include <string.h>

#include "base/sql/lexer/lexer.h"
#include "command/sql/script.h"

static const char *unsupported_anywhere(const VvTable *table, const VvSettings *settings) {
    if (settings->mode == VV_WINDOW || vv_table_appends(table)) {
        return vv_table_appends(table) ? "the mode append" : "the mode window";
    }
    if (vv_settings_unwrap(settings) || vv_settings_may_fill(settings)) {
        return vv_settings_unwrap(settings) ? "an envelope" : "`unchanged`";
    }
    if (settings->batch_column != NULL && vv_settings_limit_effects(settings)) {
        return "max_changes or max_adds with a batch_column";
    }
    const VvColumn *sequence =
        settings->sequence != NULL ? vv_table_column(table, settings->sequence) : NULL;
    if (sequence != NULL && vv_is_time(sequence->type.kind)) {
        return "a sequence of times";
    }
    if (settings->mode == VV_DELTA && settings->time_column != NULL &&
        vv_settings_limit_effects(settings)) {
        return "max_changes or max_adds on a delta with a time_column";
    }
    if (table->erased_columns->len > 0) {
        return "an erased column";
    }
    if (table->tracks_contract) {
        return "track: [contract]";
    }
    if (table->by_day && settings->time_zone != NULL && !g_str_equal(settings->time_zone, "UTC")) {
        return "grain: day in another time_zone than UTC";
    }
    return NULL;
}

/* A wipe cannot be taken back by hand, and it would end a horizon, which is in the definition. */
static const char *unsupported_overwrite(const VvScript *script) {
    const VvSettings *settings = script->settings;
    if (!script->dialect->script.has_transactions) {
        return "the mode overwrite";
    }
    if (settings->time_column != NULL || settings->batch_column != NULL) {
        return "the mode overwrite and a time_column or batch_column";
    }
    return script->table->horizon.rewritten_by != 0 ? "the mode overwrite after a prune or rebuild"
                                                    : NULL;
}

VvOk vv_script_check(const VvScript *script) {
    const VvTable *table = script->table;
    const char *setting = unsupported_anywhere(table, script->settings);
    if (setting == NULL && script->settings->mode == VV_OVERWRITE) {
        setting = unsupported_overwrite(script);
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

/* UTF-16 takes two units for just those characters for which UTF-8 takes four bytes. */
static size_t name_length(const VvDialect *dialect, const char *name) {
    if (!dialect->counts_utf16) {
        return strlen(name);
    }
    size_t units = 0;
    for (; *name != '\0'; name = g_utf8_next_char(name)) {
        units += g_utf8_get_char(name) > 0xFFFF ? 2 : 1;
    }
    return units;
}

VvOk vv_script_check_names(const VvScript *script, const char *text) {
    const size_t longest = script->dialect->longest_name;
    for (VvToken token = vv_sql_token(text, VV_SYNTAX_STANDARD);
         longest > 0 && token.kind != VV_TOKEN_END;
         token = vv_sql_token(vv_token_end(token), VV_SYNTAX_STANDARD)) {
        g_autofree char *name = token.kind == VV_TOKEN_QUOTED_NAME ? vv_token_name(token) : NULL;
        if (name != NULL && name_length(script->dialect, name) > longest) {
            vv_fail(script->sql.error, VARVE_USAGE,
                    "table %s: the name %.*s is longer than the %zu %s that %s keeps",
                    script->table->name, (int)token.length, token.start, longest,
                    script->dialect->counts_utf16 ? "characters" : "bytes", script->dialect->title);
            return vv_hint(script->sql.error,
                           "give the table, its schema or the column a shorter name in "
                           "varve.yml; a column can keep its old one in aliases");
        }
    }
    return true;
}
