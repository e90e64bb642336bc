/* What contracts ask of the stored tables and of deliveries. */
#include <inttypes.h>

#include "base/text.h"
#include "model/contract/contract.h"

/* One table of one version, as it bears on a stored table. */
typedef struct {
    const VvModel *contracts;
    int64_t version;
    const VvContractTable *stated;
    VvTable *table;
    const VvTable *applied;
    VarveError *error;
} Extending;

static bool publishes_directly(const VvModel *contracts, int64_t version,
                               const VvContractTable *stated, const char *stored) {
    g_autoptr(VvContent) content = vv_model_content(contracts, stated->name, version);
    return !content->from_is_query && vv_name_equal(content->from, stored);
}

static bool is_derived(const VvModel *contracts, const char *table, const VvContent *content,
                       const char *column) {
    g_autoptr(GPtrArray) names = vv_model_column_names(contracts, table, column);
    return vv_rules_find(content->derive, names) >= 0;
}

static GPtrArray *delivered_names(const VvModel *contracts, int64_t version,
                                  const VvContractTable *stated) {
    GPtrArray *names = vv_strings_copy(stated->delivers);
    g_autoptr(VvContent) content = vv_model_content(contracts, stated->name, version);
    for (guint i = 0; stated->delivers->len == 0 && i < stated->columns->len; i++) {
        const char *name = stated->columns->pdata[i];
        if (!vv_column_name_is_reserved(name) &&
            !is_derived(contracts, stated->name, content, name)) {
            g_ptr_array_add(names, g_strdup(name));
        }
    }
    return names;
}

/* The table of a version that describes the stored table's deliveries: the one of its name, else
 * one that publishes it and has `delivers`, else the only one that publishes it. */
static const VvContractTable *find_deliverer(const VvModel *contracts, const VvContract *contract,
                                             const char *stored) {
    const VvContractTable *found = vv_contract_table(contract, stored);
    if (found != NULL) {
        return found;
    }
    guint publishers = 0;
    for (guint i = 0; i < contract->tables->len; i++) {
        const VvContractTable *stated = contract->tables->pdata[i];
        if (publishes_directly(contracts, contract->version, stated, stored)) {
            if (stated->delivers->len > 0) {
                return stated;
            }
            found = stated;
            publishers++;
        }
    }
    return publishers == 1 ? found : NULL;
}

GPtrArray *vv_contract_delivers(const VvModel *contracts, int64_t version, const char *stored,
                                VarveError *error) {
    const VvContract *contract = vv_model_need_contract(contracts, version, error);
    if (contract == NULL) {
        return NULL;
    }
    const VvContractTable *stated = find_deliverer(contracts, contract, stored);
    if (stated == NULL) {
        vv_fail(error, VARVE_USAGE, "contract version %" PRId64 " does not say what %s delivers",
                version, stored);
        vv_hint(error, "leave --contract out, or name a version that has the table");
        return NULL;
    }
    return delivered_names(contracts, version, stated);
}

/* Follows the applied table where the wanted one no longer knows the name. */
static VvColumn *ensure_column(const Extending *work, const char *name) {
    VvColumn *column = vv_table_column(work->table, name);
    if (column != NULL) {
        return column;
    }
    const VvColumn *old = work->applied != NULL ? vv_table_column(work->applied, name) : NULL;
    if (old == NULL) {
        return vv_table_add_column(work->table, name);
    }
    column = vv_table_column(work->table, old->name);
    column = column != NULL ? column : vv_table_add_column(work->table, old->name);
    if (!vv_column_answers_to(column, name) && vv_names_find(old->contract_names, name) < 0) {
        g_ptr_array_add(column->aliases, g_strdup(name));
    }
    return column;
}

static VvOk check_one_column(const Extending *work, const VvTable *table, const VvRule *rename) {
    const VvColumn *old = table != NULL ? vv_table_column(table, rename->value) : NULL;
    const VvColumn *new = table != NULL ? vv_table_column(table, rename->name) : NULL;
    if (old == NULL || new == NULL || old == new) {
        return true;
    }
    vv_fail(work->error, VARVE_USAGE,
            "contract version %" PRId64 ", table %s: %s cannot be renamed to %s, which is another "
            "column of %s",
            work->version, work->stated->name, rename->value, rename->name, table->name);
    return vv_hint(work->error,
                   table == work->applied
                       ? "choose a new name, or use `derive`; to merge the two, make one an alias "
                         "of the other and run `varve rebuild`"
                       : "a renamed column is one column: under `tables`, keep one of its names");
}

static void add_contract_name(VvColumn *column, const char *name) {
    vv_names_add(column->contract_names, name);
}

static VvOk take_rename(const Extending *work, const VvRule *rename) {
    if (!check_one_column(work, work->applied, rename) ||
        !check_one_column(work, work->table, rename)) {
        return false;
    }
    VvColumn *column = vv_table_column(work->table, rename->name);
    column = column != NULL ? column : ensure_column(work, rename->value);
    add_contract_name(column, rename->value);
    add_contract_name(column, rename->name);
    return true;
}

/* A query's columns may come from anywhere, so there a rename concerns the stored table of the
 * same name only if that is known to hold the column. */
static bool renames_stored_column(const Extending *work, const VvContent *content,
                                  const VvRule *rename) {
    const VvContractTable *stated = work->stated;
    const bool is_namesake = vv_name_equal(stated->name, work->table->name);
    if (is_namesake && vv_names_find(stated->delivers, rename->name) >= 0) {
        return true;
    }
    if (is_derived(work->contracts, stated->name, content, rename->name)) {
        return false;
    }
    if (!content->from_is_query) {
        return vv_name_equal(content->from, work->table->name);
    }
    const VvTable *known = work->applied != NULL ? work->applied : work->table;
    const VvColumn *old = vv_table_column(known, rename->value);
    const VvColumn *new = vv_table_column(known, rename->name);
    return is_namesake && old != NULL && (new == NULL || new == old);
}

static VvOk take_renames(Extending *work, const VvContract *contract) {
    work->version = contract->version;
    for (guint i = 0; i < contract->tables->len; i++) {
        work->stated = contract->tables->pdata[i];
        g_autoptr(VvContent) content =
            vv_model_content(work->contracts, work->stated->name, work->version);
        for (guint j = 0; j < work->stated->renamed->len; j++) {
            const VvRule *rename = work->stated->renamed->pdata[j];
            if (renames_stored_column(work, content, rename) && !take_rename(work, rename)) {
                return false;
            }
        }
    }
    return true;
}

/* The table's columns that the version delivers, as a set; NULL if it delivers none. */
static GHashTable *take_delivered(const Extending *work, const VvContract *contract) {
    const char *stored = work->table->name;
    const VvContractTable *stated = find_deliverer(work->contracts, contract, stored);
    if (stated == NULL) {
        return NULL;
    }
    const bool makes_columns =
        stated->delivers->len > 0 ||
        (vv_name_equal(stated->name, stored) &&
         publishes_directly(work->contracts, contract->version, stated, stored));
    g_autoptr(GPtrArray) names = delivered_names(work->contracts, contract->version, stated);
    GHashTable *columns = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < names->len; i++) {
        VvColumn *column = makes_columns ? ensure_column(work, names->pdata[i])
                                         : vv_table_column(work->table, names->pdata[i]);
        g_hash_table_add(columns, column);
    }
    return columns;
}

static void take_deliveries(const Extending *work) {
    g_autoptr(GPtrArray) sets = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    for (guint i = 0; i < work->contracts->contracts->len; i++) {
        GHashTable *columns = take_delivered(work, work->contracts->contracts->pdata[i]);
        if (columns != NULL) {
            g_ptr_array_add(sets, columns);
        }
    }
    for (guint i = 0; i < work->table->columns->len; i++) {
        VvColumn *column = work->table->columns->pdata[i];
        guint versions = 0;
        for (guint j = 0; j < sets->len; j++) {
            versions += g_hash_table_contains(sets->pdata[j], column) ? 1 : 0;
        }
        column->varies_by_contract = versions > 0 && versions < sets->len;
    }
}

VvOk vv_table_extend(VvTable *table, const VvTable *applied, const VvModel *contracts,
                     VarveError *error) {
    Extending work = {.contracts = contracts, .table = table, .applied = applied, .error = error};
    for (guint i = 0; i < contracts->contracts->len; i++) {
        if (!take_renames(&work, contracts->contracts->pdata[i])) {
            return false;
        }
    }
    take_deliveries(&work);
    return true;
}

static bool mentions(const char *sql, const char *word) {
    g_autofree char *escaped = g_regex_escape_string(word, -1);
    g_autofree char *pattern = g_strdup_printf("(?<!\\w)%s(?!\\w)", escaped);
    return sql != NULL && g_regex_match_simple(pattern, sql, G_REGEX_CASELESS, 0);
}

static bool reads_table(const VvContent *content, const char *stored) {
    return content->from_is_query ? mentions(content->from, stored)
                                  : vv_name_equal(content->from, stored);
}

static bool rules_mention(const GPtrArray *rules, const char *word) {
    for (guint i = 0; i < rules->len; i++) {
        if (mentions(((const VvRule *)rules->pdata[i])->value, word)) {
            return true;
        }
    }
    return false;
}

static bool content_mentions(const VvContent *content, const char *word) {
    return (content->from_is_query && mentions(content->from, word)) ||
           mentions(content->where, word) || rules_mention(content->map, word) ||
           rules_mention(content->derive, word);
}

bool vv_contracts_need(const VvModel *contracts, const char *stored) {
    for (guint i = 0; i < contracts->contracts->len; i++) {
        const VvContract *contract = contracts->contracts->pdata[i];
        for (guint j = 0; j < contract->tables->len; j++) {
            const VvContractTable *stated = contract->tables->pdata[j];
            g_autoptr(VvContent) content =
                vv_model_content(contracts, stated->name, contract->version);
            if (vv_name_equal(stated->name, stored) || reads_table(content, stored)) {
                return true;
            }
        }
    }
    return false;
}

const char *vv_contracts_reader_of_version(const VvModel *contracts, const char *stored) {
    for (guint i = contracts->contracts->len; i-- > 0;) {
        const VvContract *contract = contracts->contracts->pdata[i];
        for (guint j = 0; j < contract->tables->len; j++) {
            const VvContractTable *stated = contract->tables->pdata[j];
            g_autoptr(VvContent) content = vv_model_content(contracts, stated->name, 0);
            if (reads_table(content, stored) && content_mentions(content, "_contract")) {
                return stated->name;
            }
        }
    }
    return NULL;
}
