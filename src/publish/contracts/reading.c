/* What the model alone says about one reading of a published table. */
#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "model/lineage/lineage.h"
#include "publish/contracts/published.h"

char *vv_contract_schema(const VvContract *contract) {
    return g_strdup_printf("pub_v%" PRId64, contract->version);
}

int64_t vv_schema_version(const char *schema) {
    guint64 version = 0;
    const bool is_numbered =
        g_str_has_prefix(schema, "pub_v") &&
        g_ascii_string_to_unsigned(schema + strlen("pub_v"), 10, 1, G_MAXINT64, &version, NULL);
    return is_numbered || g_str_equal(schema, "pub") ? (int64_t)version : -1;
}

static int64_t first_version_with(const VvModel *model, const char *table) {
    for (guint i = 0; i < model->contracts->len; i++) {
        const VvContract *contract = model->contracts->pdata[i];
        if (vv_contract_table(contract, table) != NULL) {
            return contract->version;
        }
    }
    return 0;
}

static void fail_unpublished(const VvContract *contract, const char *table, VarveError *error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < contract->tables->len; i++) {
        g_ptr_array_add(names, ((VvContractTable *)contract->tables->pdata[i])->name);
    }
    g_autofree char *list = vv_join(names, ", ");
    vv_fail(error, VARVE_USAGE, "contract version %" PRId64 " has no table %s", contract->version,
            table);
    vv_hint(error, "its tables are: %s", list);
}

VvPublished *vv_published_new(const VvModel *model, const VvReading *reading, VarveError *error) {
    const VvContract *structure = vv_model_need_contract(model, reading->structure, error);
    const VvContract *rules =
        structure != NULL ? vv_model_need_contract(model, reading->rules, error) : NULL;
    if (rules == NULL) {
        return NULL;
    }
    const VvContractTable *shape = vv_contract_table(structure, reading->table);
    if (shape == NULL) {
        fail_unpublished(structure, reading->table, error);
        return NULL;
    }
    VvPublished *published = g_new(VvPublished, 1);
    *published = (VvPublished){.model = model, .reading = *reading, .shape = shape};
    published->reading.table = shape->name;
    published->reading.structure = structure->version;
    const int64_t first = first_version_with(model, shape->name);
    published->reading.rules = MAX(rules->version, first);
    published->content = vv_model_content(model, shape->name, published->reading.rules);
    if (!published->content->from_is_query) {
        published->source = vv_model_table(model, published->content->from);
    }
    return published;
}

void vv_published_free(VvPublished *published) {
    if (published != NULL) {
        vv_content_free(published->content);
        g_free(published);
    }
}

bool vv_published_same_column(const VvPublished *published, const char *a, const char *b) {
    if (vv_name_equal(a, b)) {
        return true;
    }
    const VvTable *source = published->source;
    const VvColumn *stored = source != NULL ? vv_table_column(source, a) : NULL;
    if (stored != NULL && stored == vv_table_column(source, b)) {
        return true;
    }
    g_autoptr(GPtrArray) names = vv_model_column_names(published->model, published->shape->name, a);
    return vv_names_find(names, b) >= 0;
}

static char *published_name(const VvPublished *published, const char *column) {
    const GPtrArray *columns = published->shape->columns;
    for (guint i = 0; i < columns->len; i++) {
        if (vv_published_same_column(published, column, columns->pdata[i])) {
            return columns->pdata[i];
        }
    }
    return NULL;
}

GPtrArray *vv_published_key(const VvPublished *published) {
    const VvTable *source = published->source != NULL
                                ? published->source
                                : vv_model_table(published->model, published->shape->name);
    GPtrArray *key = g_ptr_array_new();
    for (guint i = 0; source != NULL && i < source->key->len; i++) {
        char *name = published_name(published, source->key->pdata[i]);
        if (name == NULL) {
            g_ptr_array_set_size(key, 0);
            break;
        }
        g_ptr_array_add(key, name);
    }
    return key;
}

/* The `derive` entries that the structure version knows and the chosen rules do not. */
static GPtrArray *later_rules(const VvPublished *published) {
    GPtrArray *rules = g_ptr_array_new();
    for (guint i = 0; i < published->model->contracts->len; i++) {
        const VvContract *contract = published->model->contracts->pdata[i];
        const VvContractTable *table = vv_contract_table(contract, published->shape->name);
        if (table != NULL && contract->version > published->reading.rules &&
            contract->version <= published->reading.structure) {
            g_ptr_array_extend(rules, table->derive, NULL, NULL);
        }
    }
    return rules;
}

const VvRule *vv_published_later_rule(const VvPublished *published, const char *column) {
    g_autoptr(GPtrArray) rules = later_rules(published);
    for (guint i = 0; i < rules->len; i++) {
        const VvRule *rule = rules->pdata[i];
        if (*rule->value != '\0' && vv_published_same_column(published, rule->name, column)) {
            return rule;
        }
    }
    return NULL;
}

static void find_in_rules(const VvModel *model, const GPtrArray *rules, GPtrArray *tables) {
    for (guint i = 0; i < rules->len; i++) {
        vv_find_named_tables(model, ((const VvRule *)rules->pdata[i])->value, tables);
    }
}

GPtrArray *vv_published_named_tables(const VvPublished *published) {
    const VvContent *content = published->content;
    g_autoptr(GPtrArray) later = later_rules(published);
    GPtrArray *tables = g_ptr_array_new();
    if (content->from_is_query) {
        vv_find_named_tables(published->model, content->from, tables);
    }
    find_in_rules(published->model, content->map, tables);
    find_in_rules(published->model, content->derive, tables);
    find_in_rules(published->model, later, tables);
    if (content->where != NULL) {
        vv_find_named_tables(published->model, content->where, tables);
    }
    return tables;
}

static GPtrArray *sources_of(const VvPublished *published) {
    GPtrArray *tables = vv_published_named_tables(published);
    if (published->source != NULL && !g_ptr_array_find(tables, published->source, NULL)) {
        g_ptr_array_insert(tables, 0, (void *)published->source);
    }
    return tables;
}

const VvTable *vv_published_awaited_table(const VvPublished *published) {
    g_autoptr(GPtrArray) tables = sources_of(published);
    for (guint i = 0; i < tables->len; i++) {
        if (!vv_table_has_had_load(tables->pdata[i])) {
            return tables->pdata[i];
        }
    }
    return NULL;
}

GPtrArray *vv_contract_sources(const VvModel *model, const VvReading *reading) {
    VarveError unused = {0};
    g_autoptr(VvPublished) published = vv_published_new(model, reading, &unused);
    return published != NULL ? sources_of(published) : g_ptr_array_new();
}

GPtrArray *vv_contract_key(const VvModel *model, const VvReading *reading) {
    g_autoptr(VvPublished) published = vv_published_new(model, reading, &(VarveError){0});
    return published != NULL ? vv_published_key(published) : g_ptr_array_new();
}
