/* What the contract versions of a model say, taken together. */
#include "model/contract/contract.h"

#include <inttypes.h>

#include "base/text.h"

const VvContract *vv_model_contract(const VvModel *model, int64_t version) {
    for (guint i = model->contracts->len; i-- > 0;) {
        const VvContract *contract = model->contracts->pdata[i];
        if (version == 0 || contract->version == version) {
            return contract;
        }
    }
    return NULL;
}

const VvContract *vv_model_need_contract(const VvModel *model, int64_t version, VarveError *error) {
    const VvContract *found = vv_model_contract(model, version);
    if (found != NULL) {
        return found;
    }
    if (model->contracts->len == 0) {
        vv_fail(error, VARVE_USAGE, "there are no contracts");
        vv_hint(error, "add `contracts` to varve.yml and run `varve apply`");
        return NULL;
    }
    g_autoptr(GString) versions = g_string_new("");
    for (guint i = 0; i < model->contracts->len; i++) {
        const VvContract *contract = model->contracts->pdata[i];
        g_string_append_printf(versions, "%s%" PRId64, i > 0 ? ", " : "", contract->version);
    }
    vv_fail(error, VARVE_USAGE, "there is no contract version %" PRId64, version);
    vv_hint(error, "the versions are %s", versions->str);
    return NULL;
}

const VvContractTable *vv_contract_table(const VvContract *contract, const char *name) {
    for (guint i = 0; i < contract->tables->len; i++) {
        const VvContractTable *table = contract->tables->pdata[i];
        if (vv_name_equal(table->name, name)) {
            return table;
        }
    }
    return NULL;
}

/* Adds both names of each rename that touches `known` to `found`, which may be the same array. */
static void follow_renames(const VvModel *model, const char *table, const GPtrArray *known,
                           GPtrArray *found) {
    for (guint i = 0; i < model->contracts->len; i++) {
        const VvContractTable *stated = vv_contract_table(model->contracts->pdata[i], table);
        for (guint j = 0; stated != NULL && j < stated->renamed->len; j++) {
            const VvRule *rename = stated->renamed->pdata[j];
            if (vv_names_find(known, rename->name) >= 0 ||
                vv_names_find(known, rename->value) >= 0) {
                vv_names_add(found, rename->value);
                vv_names_add(found, rename->name);
            }
        }
    }
}

GPtrArray *vv_model_column_names(const VvModel *model, const char *table, const char *column) {
    g_autoptr(GPtrArray) reached = vv_strings_new();
    vv_names_add(reached, column);
    for (guint before = 0; before < reached->len;) {
        before = reached->len;
        follow_renames(model, table, reached, reached);
    }
    GPtrArray *by_age = vv_strings_new();
    follow_renames(model, table, reached, by_age);
    vv_names_add(by_age, column);
    return by_age;
}

int vv_rules_find(const GPtrArray *rules, const GPtrArray *names) {
    for (guint i = 0; i < rules->len; i++) {
        if (vv_names_find(names, ((const VvRule *)rules->pdata[i])->name) >= 0) {
            return (int)i;
        }
    }
    return -1;
}

static void restate(const VvModel *model, const char *table, const GPtrArray *stated,
                    GPtrArray *rules) {
    for (guint i = 0; i < stated->len; i++) {
        VvRule *rule = stated->pdata[i];
        g_autoptr(GPtrArray) names = vv_model_column_names(model, table, rule->name);
        const int place = vv_rules_find(rules, names);
        if (place >= 0) {
            g_ptr_array_remove_index(rules, (guint)place);
        }
        if (rule->value[0] != '\0') {
            g_ptr_array_insert(rules, place, rule);
        }
    }
}

static const char *restated(const char *stated, const char *so_far) {
    if (stated == NULL) {
        return so_far;
    }
    return stated[0] != '\0' ? stated : NULL;
}

static bool is_query(const char *from) {
    return g_regex_match_simple("^(\\(|--|/\\*|(select|with|from|values)[\\s(*\"'])", from,
                                G_REGEX_CASELESS, 0);
}

VvContent *vv_model_content(const VvModel *model, const char *table, int64_t version) {
    VvContent *content = g_new0(VvContent, 1);
    content->map = g_ptr_array_new();
    content->derive = g_ptr_array_new();
    const char *own_name = table;
    for (guint i = 0; i < model->contracts->len; i++) {
        const VvContract *contract = model->contracts->pdata[i];
        const VvContractTable *stated = vv_contract_table(contract, table);
        if (stated != NULL && (version == 0 || contract->version <= version)) {
            own_name = stated->name;
            content->from = restated(stated->from, content->from);
            content->where = restated(stated->where, content->where);
            restate(model, table, stated->map, content->map);
            restate(model, table, stated->derive, content->derive);
        }
    }
    content->from_is_query = content->from != NULL && is_query(content->from);
    content->from = content->from != NULL ? content->from : own_name;
    return content;
}

void vv_content_free(VvContent *content) {
    if (content != NULL) {
        g_ptr_array_unref(content->map);
        g_ptr_array_unref(content->derive);
        g_free(content);
    }
}
