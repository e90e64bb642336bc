/* A stored table as rules see it. So that a past reading never changes, it shows only the columns
 * that were there at the time, under the names that the contracts up to that reading use. */
#include "base/sql/lexer/lexer.h"
#include "base/text.h"
#include "history/ask/ask.h"
#include "history/store/store.h"
#include "model/model.h"
#include "publish/contracts/published.h"

enum { QUALIFIED = 1, BARE = 2, COINED = 4 /* by AS, before any use in that SQL */ };

/* 0 if the name is not mentioned. */
static int how_mentioned(GHashTable *mentioned, const char *name) {
    g_autofree char *folded = vv_name_fold(name);
    const int *how = g_hash_table_lookup(mentioned, folded);
    return how != NULL ? *how : 0;
}

static void mention(GHashTable *mentioned, const char *name, int how) {
    how |= how_mentioned(mentioned, name);
    g_hash_table_insert(mentioned, vv_name_fold(name), g_memdup2(&how, sizeof how));
}

static void mention_words(GHashTable *mentioned, const char *sql) {
    g_autoptr(GPtrArray) words = vv_sql_words(sql != NULL ? sql : "");
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < words->len; i++) {
        const VvWord *word = words->pdata[i];
        const bool follows_as = i > 0 && vv_word_is(words, i - 1, "as");
        for (guint part = 0; part < word->parts->len; part++) {
            const char *name = word->parts->pdata[part];
            const bool is_new = g_hash_table_add(seen, vv_name_fold(name));
            mention(mentioned, name,
                    (part > 0 ? QUALIFIED : BARE) | (is_new && follows_as ? COINED : 0));
        }
    }
}

static void mention_rules(GHashTable *mentioned, const GPtrArray *rules) {
    for (guint i = 0; i < rules->len; i++) {
        const VvRule *rule = rules->pdata[i];
        mention(mentioned, rule->name, BARE);
        mention_words(mentioned, rule->value);
    }
}

/* The folded names in the versions of the published table, up to those of the reading. */
static GHashTable *mentioned_names(const VvPublished *published) {
    GHashTable *mentioned = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    mention_words(mentioned, published->content->from_is_query ? published->content->from : NULL);
    const int64_t horizon = MAX(published->reading.structure, published->reading.rules);
    for (guint i = 0; i < published->model->contracts->len; i++) {
        const VvContract *contract = published->model->contracts->pdata[i];
        const VvContractTable *table = vv_contract_table(contract, published->shape->name);
        if (table == NULL || contract->version > horizon) {
            continue;
        }
        for (guint c = 0; c < table->columns->len; c++) {
            mention(mentioned, table->columns->pdata[c], BARE);
        }
        mention_rules(mentioned, table->map);
        mention_rules(mentioned, table->derive);
        mention_words(mentioned, table->from);
        mention_words(mentioned, table->where);
    }
    return mentioned;
}

static bool is_source(const VvPublished *published, const VvTable *table) {
    return published->source != NULL && g_str_equal(published->source->name, table->name);
}

/* May repeat a name. */
static GPtrArray *names_of(const VvPublished *published, const VvTable *table,
                           const VvColumn *column) {
    GPtrArray *names = vv_strings_copy(column->aliases);
    g_ptr_array_insert(names, 0, g_strdup(column->name));
    for (guint i = 0; i < column->contract_names->len; i++) {
        g_ptr_array_add(names, g_strdup(column->contract_names->pdata[i]));
    }
    const char *const renamers[] = {table->name, published->shape->name};
    for (int r = 0; r < (is_source(published, table) ? 2 : 1); r++) {
        for (guint i = 0, known = names->len; i < known; i++) {
            g_autoptr(GPtrArray) more =
                vv_model_column_names(published->model, renamers[r], names->pdata[i]);
            for (guint m = 0; m < more->len; m++) {
                g_ptr_array_add(names, g_strdup(more->pdata[m]));
            }
        }
    }
    return names;
}

static bool is_absent(const VvPublished *published, const VvColumn *column) {
    return column->since_load == 0 || column->since_load > published->reading.known_at;
}

/* Whether the rules mean an alias or another table's column by this name. A column that comes
 * later must not capture it. */
static bool means_another(const VvPublished *published, const VvTable *table, const char *name,
                          int how) {
    if (is_source(published, table) || (how & BARE) == 0) {
        return false;
    }
    if ((how & COINED) != 0) {
        return true;
    }
    g_autoptr(GPtrArray) sources = vv_contract_sources(published->model, &published->reading);
    for (guint i = 0; i < sources->len; i++) {
        const int64_t known_at = published->reading.known_at;
        g_autoptr(VvTable) other = vv_table_as_known(sources->pdata[i], known_at, known_at);
        const VvColumn *column = vv_table_column(other, name);
        if (!g_str_equal(other->name, table->name) && column != NULL &&
            !is_absent(published, column)) {
            return true;
        }
    }
    return false;
}

static GPtrArray *exposed_names(const VvPublished *published, const VvTable *table,
                                const VvColumn *column, GHashTable *mentioned) {
    g_autoptr(GPtrArray) names = names_of(published, table, column);
    GPtrArray *exposed = vv_strings_new();
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        const int how = how_mentioned(mentioned, name);
        const bool would_capture =
            is_absent(published, column) && means_another(published, table, name, how);
        const VvColumn *owner = vv_table_column(table, name);
        if (how != 0 && !would_capture && (owner == NULL || owner == column) &&
            vv_names_find(exposed, name) < 0) {
            g_ptr_array_add(exposed, g_strdup(name));
        }
    }
    return exposed;
}

static void note(GPtrArray *names, const char *name) {
    if (names != NULL) {
        g_ptr_array_add(names, g_strdup(name));
    }
}

/* A contract version cannot change, so it may list a column that this warehouse has never stored.
 */
static void expose_null(const VvSql *sql, const VvColumn *column, GPtrArray *names) {
    VvScope *item = vv_scope_item(sql->scope, "nulls");
    vv_scope_name(item, "name", column->name);
    vv_scope_sql(item, "type", vv_engine_type(sql->engine, column->type).text);
    note(names, column->name);
}

char *vv_stored_twin(const char *name) {
    return g_strconcat("_stored:", name, NULL);
}

static void expose_name(const VvSql *sql, const VvPublished *published, const VvTable *table,
                        const VvColumn *column, const char *name, GPtrArray *names) {
    VvScope *item = vv_scope_add_column(sql->scope, "exposed", sql->engine, table, column);
    vv_scope_name(item, "name", name);
    note(names, name);
    if (vv_scope_as_shown(item, sql->engine, table, column) && published->keeps_stored_json &&
        names != NULL) {
        g_autofree char *twin = vv_stored_twin(name);
        vv_scope_name(vv_scope_add_column(sql->scope, "exposed", sql->engine, table, column),
                      "name", twin);
        note(names, twin);
    }
}

static void expose_columns(const VvSql *sql, const VvPublished *published, const VvTable *table,
                           GPtrArray *names, GPtrArray *absent) {
    g_autoptr(GHashTable) mentioned = mentioned_names(published);
    vv_scope_list(sql->scope, "exposed");
    vv_scope_list(sql->scope, "nulls");
    bool exposes_any = false;
    for (guint i = 0; i < table->columns->len; i++) {
        const VvColumn *column = table->columns->pdata[i];
        if (column->stored == NULL && column->retired) {
            expose_null(sql, column, names);
        }
        if (column->stored == NULL) {
            continue;
        }
        g_autoptr(GPtrArray) exposed = exposed_names(published, table, column, mentioned);
        if (exposed->len == 0 && !is_absent(published, column)) {
            note(exposed, column->name);
        }
        exposes_any |= exposed->len > 0;
        for (guint n = 0; n < exposed->len; n++) {
            expose_name(sql, published, table, column, exposed->pdata[n], names);
            note(is_absent(published, column) ? absent : NULL, exposed->pdata[n]);
        }
    }
    /* Only where it is wanted, because it would take part in a NATURAL JOIN or a DISTINCT *. */
    if (!exposes_any || how_mentioned(mentioned, "_contract") != 0) {
        VvScope *item = vv_scope_item(sql->scope, "exposed");
        vv_scope_name(item, "column", "_contract");
        vv_scope_name(item, "name", "_contract");
        note(names, "_contract");
    }
}

VvOk vv_reading_define_rows(const VvSql *sql, const VvTable *table, const VvReading *reading) {
    const VvViewpoint viewpoint = {.at = reading->at,
                                   .known_at = reading->rows_known_at != 0 ? reading->rows_known_at
                                                                           : reading->known_at};
    return vv_define_moved_rows(sql, table, "rows", viewpoint, reading->moved);
}

bool vv_contract_goes_by_row(const VvModel *model, const VvReading *reading) {
    g_autoptr(VvPublished) published = vv_published_new(model, reading, &(VarveError){0});
    if (published == NULL || published->source == NULL) {
        return false;
    }
    g_autoptr(GPtrArray) named = vv_published_named_tables(published);
    g_autoptr(GHashTable) mentioned = mentioned_names(published);
    return named->len == 0 && how_mentioned(mentioned, "over") == 0;
}

char *vv_published_stored(VvEngine *engine, const VvPublished *published, const VvTable *stored,
                          GPtrArray *names, GPtrArray *absent, VarveError *error) {
    const VvReading *reading = &published->reading;
    g_autoptr(VvTable) table = vv_table_as_known(stored, reading->known_at, reading->known_at);
    if (!vv_storage_exists(table)) {
        vv_fail(error, VARVE_FAILURE, "table %s has had no load yet", table->name);
        vv_hint(error, "run `varve load %s FILE`", table->name);
        return NULL;
    }
    g_autoptr(VvScope) scope = vv_table_scope(engine, table);
    const VvSql sql = {engine, scope, error};
    expose_columns(&sql, published, table, names, absent);
    if (!vv_reading_define_rows(&sql, table, reading)) {
        return NULL;
    }
    const bool limits_entity = reading->entity != NULL && table->entity_column != NULL;
    const char *column = limits_entity ? vv_table_column(table, table->entity_column)->stored : "";
    return vv_sql_render(&sql,
                         SQL(contracts, stored, VV_FLAG("limits_entity", limits_entity),
                             VV_NAME("entity_column", column), VV_TEXT("entity", reading->entity)));
}
