/* Joins the model file's contract versions to the applied ones, and checks that they fit. */
#include <inttypes.h>

#include "base/text.h"
#include "model/contract/contract.h"

/* One table of the version that is being joined. */
typedef struct {
    const VvModel *model;
    int64_t version;
    VvContractTable *table;
    VarveError *error;
} Joining;

/* Puts the file, line, version and table in front of the error. */
static bool locate(const Joining *work) {
    vv_error_prefix(work->error, "contract version %" PRId64 ", table %s", work->version,
                    work->table->name);
    if (work->table->place != NULL) {
        vv_error_prefix(work->error, "%s", work->table->place);
    }
    return false;
}

static const VvContractTable *earlier_table(const Joining *work, guint index) {
    const VvContract *contract = work->model->contracts->pdata[index];
    return contract->version < work->version ? vv_contract_table(contract, work->table->name)
                                             : NULL;
}

static const char *present_name(const VvContractTable *table, const char *name) {
    for (guint i = 0; i < table->renamed->len; i++) {
        const VvRule *rename = table->renamed->pdata[i];
        if (vv_name_equal(rename->value, name)) {
            return rename->name;
        }
    }
    return name;
}

static VvOk complete_columns(const Joining *work) {
    GPtrArray *columns = work->table->columns;
    for (guint i = work->model->contracts->len; columns->len == 0 && i-- > 0;) {
        const VvContractTable *earlier = earlier_table(work, i);
        for (guint j = 0; earlier != NULL && j < earlier->columns->len; j++) {
            g_ptr_array_add(columns,
                            g_strdup(present_name(work->table, earlier->columns->pdata[j])));
        }
    }
    if (columns->len > 0) {
        return true;
    }
    vv_fail(work->error, VARVE_USAGE, "it lists no columns, and no earlier version does");
    return vv_hint(work->error, "add them, as in columns: [id, name]");
}

/* NULL-terminated, and borrowed. */
static GPtrArray *earlier_names(const Joining *work) {
    GPtrArray *names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (guint i = 0; i < work->model->contracts->len; i++) {
        const VvContractTable *earlier = earlier_table(work, i);
        if (earlier != NULL) {
            g_ptr_array_extend(names, earlier->columns, NULL, NULL);
            g_ptr_array_extend(names, earlier->delivers, NULL, NULL);
        }
    }
    return names;
}

/* work->model does not hold the version yet. */
static VvOk check_rename(const Joining *work, const VvRule *rename) {
    VarveError *error = work->error;
    const VvContractTable *table = work->table;
    g_autoptr(GPtrArray) earlier = earlier_names(work);
    g_autoptr(GPtrArray) same = vv_model_column_names(work->model, table->name, rename->value);
    g_autofree char *old = vv_excerpt(rename->value, -1);
    g_autofree char *new = vv_excerpt(rename->name, -1);
    if (vv_names_find(earlier, rename->value) < 0) {
        vv_fail(error, VARVE_USAGE, "%s is renamed from %s, which no earlier version has", new,
                old);
        const char *nearest = earlier->len > 0
                                  ? vv_nearest(rename->value, (const char *const *)earlier->pdata)
                                  : NULL;
        return nearest != NULL ? vv_hint(error, "did you mean %s?", nearest)
                               : vv_hint(error, "write renamed: {NEW: OLD}");
    }
    if (vv_names_find(earlier, rename->name) >= 0 && vv_names_find(same, rename->name) < 0) {
        vv_fail(error, VARVE_USAGE, "%s is renamed to %s, which is another column's name", old,
                new);
        return vv_hint(error, "a name means one column in every version; choose a new one");
    }
    if (vv_column_name_is_reserved(rename->name) || vv_column_name_is_reserved(rename->value)) {
        vv_fail(error, VARVE_USAGE, "renaming %s to %s involves one of varve's own columns", old,
                new);
        return vv_hint(error, "choose another name, or use `derive`");
    }
    if (vv_names_find(table->columns, rename->name) < 0 &&
        vv_names_find(table->delivers, rename->name) < 0) {
        vv_fail(error, VARVE_USAGE, "%s is renamed to %s, which is not among its columns", old,
                new);
        return vv_hint(error, "list the new name in `columns`");
    }
    return true;
}

static VvOk check_renames(const Joining *work) {
    bool ok = true;
    for (guint i = 0; ok && i < work->table->renamed->len; i++) {
        ok = check_rename(work, work->table->renamed->pdata[i]);
    }
    return ok;
}

static VvOk check_distinct(const Joining *work, const char *setting, const GPtrArray *listed) {
    for (guint i = 0; i < listed->len; i++) {
        g_autoptr(GPtrArray) names =
            vv_model_column_names(work->model, work->table->name, listed->pdata[i]);
        for (guint j = 0; names->len > 1 && j < i; j++) {
            if (vv_names_find(names, listed->pdata[j]) >= 0) {
                vv_fail(work->error, VARVE_USAGE,
                        "%s has both %s and %s, which are names of one renamed column", setting,
                        (const char *)listed->pdata[j], (const char *)listed->pdata[i]);
                return vv_hint(work->error, "keep one of them; a new column needs a new name");
            }
        }
    }
    return true;
}

static VvOk check_rules_distinct(const Joining *work, const char *setting, const GPtrArray *rules) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < rules->len; i++) {
        const VvRule *rule = rules->pdata[i];
        if (rule->value[0] != '\0') {
            g_ptr_array_add(names, rule->name);
        }
    }
    return check_distinct(work, setting, names);
}

static VvOk check_names_distinct(const Joining *work) {
    return check_distinct(work, "columns", work->table->columns) &&
           check_distinct(work, "delivers", work->table->delivers) &&
           check_rules_distinct(work, "map", work->table->map) &&
           check_rules_distinct(work, "derive", work->table->derive);
}

static VvOk each_table(const VvModel *model, const VvContract *contract,
                       bool (*check)(const Joining *work), VarveError *error) {
    for (guint i = 0; i < contract->tables->len; i++) {
        const Joining work = {model, contract->version, contract->tables->pdata[i], error};
        if (!check(&work)) {
            return locate(&work);
        }
    }
    return true;
}

static bool hint_at_next_version(const VvModel *model, VarveError *error) {
    return vv_hint(error,
                   "an applied version cannot be edited: restore it (`varve model` prints it) and "
                   "put the change into version %" PRId64,
                   vv_model_contract(model, 0)->version + 1);
}

static char *describe_member(const VvNode *table, const char *member) {
    const VvNode *node = vv_node_get(table, member);
    return node != NULL ? vv_node_describe(node) : NULL;
}

static VvOk check_unedited(const Joining *work) {
    const VvContractTable *applied =
        vv_contract_table(vv_model_contract(work->model, work->version), work->table->name);
    if (applied == NULL) {
        vv_fail(work->error, VARVE_USAGE, "the version was applied without this table");
        return hint_at_next_version(work->model, work->error);
    }
    g_autoptr(VvNode) before = vv_contract_table_write(applied);
    g_autoptr(VvNode) after = vv_contract_table_write(work->table);
    for (const char *const *member = vv_contract_table_members; *member != NULL; member++) {
        g_autofree char *old = describe_member(before, *member);
        g_autofree char *new = describe_member(after, *member);
        if (g_strcmp0(old, new) != 0) {
            vv_fail(work->error, VARVE_USAGE, "`%s` differs from what was applied: %s -> %s",
                    *member, old != NULL ? old : "not set", new != NULL ? new : "not set");
            return hint_at_next_version(work->model, work->error);
        }
    }
    return true;
}

static VvOk check_no_table_lost(const VvModel *model, const VvContract *wanted, VarveError *error) {
    const VvContract *applied = vv_model_contract(model, wanted->version);
    for (guint i = 0; i < applied->tables->len; i++) {
        const VvContractTable *table = applied->tables->pdata[i];
        if (vv_contract_table(wanted, table->name) == NULL) {
            vv_fail(error, VARVE_USAGE,
                    "contract version %" PRId64 " was applied with table %s, which it now lacks",
                    wanted->version, table->name);
            return hint_at_next_version(model, error);
        }
    }
    return true;
}

static VvOk join(VvModel *merged, const VvContract *original, VarveError *error) {
    g_autoptr(VvModel) draft = vv_model_new();
    const VvContract *contract = vv_model_add_contract(draft, original);
    if (!each_table(merged, contract, complete_columns, error)) {
        return false;
    }
    if (vv_model_contract(merged, contract->version) != NULL) {
        return each_table(merged, contract, check_unedited, error) &&
               check_no_table_lost(merged, contract, error);
    }
    const VvContract *latest = vv_model_contract(merged, 0);
    if (latest != NULL && latest->version > contract->version) {
        vv_fail(error, VARVE_USAGE,
                "contract version %" PRId64 " is new, but version %" PRId64 " is already applied",
                contract->version, latest->version);
        return vv_hint(error, "number it %" PRId64 " and list it last", latest->version + 1);
    }
    return each_table(merged, contract, check_renames, error) &&
           each_table(merged, vv_model_add_contract(merged, contract), check_names_distinct, error);
}

VvModel *vv_contracts_merge(const VvModel *applied, const VvModel *wanted, VarveError *error) {
    g_autoptr(VvModel) merged = vv_model_new();
    for (guint i = 0; i < applied->contracts->len; i++) {
        vv_model_add_contract(merged, applied->contracts->pdata[i]);
    }
    for (guint i = 0; i < wanted->contracts->len; i++) {
        if (!join(merged, wanted->contracts->pdata[i], error)) {
            return NULL;
        }
    }
    return g_steal_pointer(&merged);
}
