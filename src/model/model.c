/* A model's sources, tables, views and contract versions, and the rules for the tables' names. */
#include "model/model.h"

#include <string.h>

#include "base/text.h"

static void free_rule(void *data) {
    VvRule *rule = data;
    g_free(rule->name);
    g_free(rule->value);
    g_free(rule);
}

static void free_contract_table(void *data) {
    VvContractTable *table = data;
    g_free(table->name);
    g_ptr_array_unref(table->columns);
    g_ptr_array_unref(table->delivers);
    g_ptr_array_unref(table->renamed);
    g_ptr_array_unref(table->map);
    g_ptr_array_unref(table->derive);
    g_free(table->from);
    g_free(table->where);
    g_free(table->place);
    g_free(table);
}

static void free_contract(void *data) {
    VvContract *contract = data;
    g_ptr_array_unref(contract->tables);
    g_free(contract);
}

static void free_view(void *data) {
    VvView *view = data;
    g_free(view->name);
    g_free(view->sql);
    g_free(view);
}

static void free_source(void *data) {
    VvDatabaseSource *source = data;
    g_free(source->name);
    g_free(source->url);
    g_free(source->odbc);
    g_ptr_array_unref(source->tables);
    g_free(source->prefix);
    g_free(source);
}

VvModel *vv_model_new(void) {
    VvModel *model = g_new0(VvModel, 1);
    model->tables = g_ptr_array_new_with_free_func((GDestroyNotify)vv_table_free);
    model->sources = g_ptr_array_new_with_free_func(free_source);
    model->views = g_ptr_array_new_with_free_func(free_view);
    model->contracts = g_ptr_array_new_with_free_func(free_contract);
    return model;
}

void vv_model_free(VvModel *model) {
    if (model != NULL) {
        g_free(model->warehouse);
        g_ptr_array_unref(model->sources);
        g_ptr_array_unref(model->tables);
        g_ptr_array_unref(model->views);
        g_ptr_array_unref(model->contracts);
        g_free(model);
    }
}

VvTable *vv_model_table(const VvModel *model, const char *name) {
    for (guint i = 0; name != NULL && i < model->tables->len; i++) {
        VvTable *table = model->tables->pdata[i];
        if (vv_name_equal(table->name, name)) {
            return table;
        }
    }
    return NULL;
}

VvTable *vv_model_need_table(const VvModel *model, const char *name, VarveError *error) {
    VvTable *found = vv_model_table(model, name);
    if (found != NULL) {
        return found;
    }
    g_autofree char *shown = vv_excerpt(name, -1);
    vv_fail(error, VARVE_USAGE, "there is no table %s", shown);
    if (model->tables->len == 0) {
        vv_hint(error, "there are no tables yet; `varve load TABLE FILE` makes one");
        return NULL;
    }
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(0, NULL, TRUE);
    for (guint i = 0; i < model->tables->len; i++) {
        const VvTable *table = model->tables->pdata[i];
        g_ptr_array_add(names, table->name);
    }
    const char *nearest = vv_nearest(name, (const char *const *)names->pdata);
    g_autofree char *all = vv_join(names, ", ");
    if (nearest != NULL) {
        vv_hint(error, "did you mean %s?", nearest);
    } else {
        vv_hint(error, "the tables are %s", all);
    }
    return NULL;
}

void vv_model_put_table(VvModel *model, VvTable *table) {
    VvTable *old = vv_model_table(model, table->name);
    guint place = 0;
    if (old == NULL) {
        g_ptr_array_add(model->tables, table);
    } else if (old != table && g_ptr_array_find(model->tables, old, &place)) {
        model->tables->pdata[place] = table;
        vv_table_free(old);
    }
}

#define RESERVED_SUFFIXES                                                                          \
    "", "_current", "_as_of", "_changes", "_keys", "_errors", "_latest", "_snapshots", "_yres",    \
        "_wherescape", "_vault", "_bragi", "_dbt"

static const char *const VIEW_SUFFIXES[] = {RESERVED_SUFFIXES, NULL};

const char *const *vv_table_view_suffixes(const VvTable *table) {
    static const char *const WITH_DIMENSION[] = {RESERVED_SUFFIXES, VV_DIMENSION_SUFFIX, NULL};
    return vv_table_has_style(table, VV_DIMENSION) ? WITH_DIMENSION : VIEW_SUFFIXES;
}

/* Both names are folded, and `own` is the table's, which is not that of a further view. */
static bool is_view_of(const char *name, const char *own, const VvTable *table) {
    return g_str_has_prefix(name, own) &&
           g_strv_contains(vv_table_view_suffixes(table) + 1, name + strlen(own));
}

const char *const vv_helper_prefixes[] = {VV_POINT_IN_TIME_PREFIX, VV_CHANGES_PREFIX, NULL};

static bool is_helper_of(const char *name, const VvTable *table) {
    bool is = false;
    for (const char *const *prefix = vv_helper_prefixes;
         !is && *prefix != NULL && vv_table_has_helpers(table); prefix++) {
        g_autofree char *helper = g_strconcat(*prefix, table->name, NULL);
        is = vv_name_equal(name, helper);
    }
    return is;
}

const VvTable *vv_model_owner(const VvModel *model, const char *schema, const char *name) {
    g_autofree char *folded = vv_name_fold(name);
    for (guint i = 0; i < model->tables->len; i++) {
        const VvTable *table = model->tables->pdata[i];
        g_autofree char *own = vv_name_fold(table->name);
        if ((g_str_equal(folded, own) || is_view_of(folded, own, table) ||
             is_helper_of(name, table)) &&
            vv_name_equal(table->schema, schema)) {
            return table;
        }
    }
    return NULL;
}

/* `shown` is the table that is checked: one of the two. */
static bool refuse_collision(const VvTable *table, const VvTable *owner, const char *shown,
                             VarveError *error) {
    g_autofree char *table_shown = vv_excerpt(table->name, -1);
    g_autofree char *owner_shown = vv_excerpt(owner->name, -1);
    g_autofree char *folded = vv_name_fold(table->name);
    vv_fail(error, VARVE_USAGE, "the table %s would collide with a view of the table %s",
            table_shown, owner_shown);
    return g_str_has_suffix(folded, VV_DIMENSION_SUFFIX)
               ? vv_hint(
                     error,
                     "take dimension out of the `styles` of %s, or give %s another name or schema",
                     owner_shown, table_shown)
               : vv_hint(error, "choose another name for %s, or give it another schema", shown);
}

VvOk vv_model_check_table_name(const VvModel *model, const VvTable *table, VarveError *error) {
    g_autofree char *name = vv_name_fold(table->name);
    g_autofree char *shown = vv_excerpt(table->name, -1);
    if (name[0] == '\0' || !g_utf8_validate(table->name, -1, NULL)) {
        vv_fail(error, VARVE_USAGE, "the table name %s is blank or not UTF-8", shown);
        return vv_hint(error, "give the table a name such as customer");
    }
    for (guint i = 0; i < model->tables->len; i++) {
        const VvTable *other = model->tables->pdata[i];
        g_autofree char *other_name = vv_name_fold(other->name);
        bool is_their_view = is_view_of(name, other_name, other);
        if ((is_their_view || is_view_of(other_name, name, table)) &&
            vv_name_equal(table->schema, other->schema)) {
            return is_their_view ? refuse_collision(table, other, shown, error)
                                 : refuse_collision(other, table, shown, error);
        }
    }
    return true;
}

VvDatabaseSource *vv_model_source(const VvModel *model, const char *name) {
    for (guint i = 0; name != NULL && i < model->sources->len; i++) {
        VvDatabaseSource *source = model->sources->pdata[i];
        if (vv_name_equal(source->name, name)) {
            return source;
        }
    }
    return NULL;
}

VvDatabaseSource *vv_model_add_source(VvModel *model, const char *name) {
    VvDatabaseSource *source = g_new0(VvDatabaseSource, 1);
    source->name = g_strdup(name);
    source->tables = vv_strings_new();
    g_ptr_array_add(model->sources, source);
    return source;
}

bool vv_source_selects(const VvDatabaseSource *source, const char *qualified) {
    g_autofree char *whole = vv_name_fold(qualified);
    const char *bare = strchr(whole, '.') != NULL ? strchr(whole, '.') + 1 : whole;
    bool only_leaves_out = true;
    for (guint i = source->tables->len; i-- > 0;) {
        const char *written = source->tables->pdata[i];
        const bool leaves_out = written[0] == '!';
        g_autofree char *pattern = vv_name_fold(written + leaves_out);
        if (g_pattern_match_simple(pattern, strchr(pattern, '.') != NULL ? whole : bare)) {
            return !leaves_out;
        }
        only_leaves_out = only_leaves_out && leaves_out;
    }
    return only_leaves_out;
}

VvView *vv_model_view(const VvModel *model, const char *name) {
    for (guint i = 0; i < model->views->len; i++) {
        VvView *view = model->views->pdata[i];
        if (vv_name_equal(view->name, name)) {
            return view;
        }
    }
    return NULL;
}

VvView *vv_model_add_view(VvModel *model, const char *name) {
    VvView *view = g_new0(VvView, 1);
    view->name = g_strdup(name);
    g_ptr_array_add(model->views, view);
    return view;
}

VvContract *vv_model_add_version(VvModel *model, int64_t version) {
    VvContract *contract = g_new0(VvContract, 1);
    contract->version = version;
    contract->tables = g_ptr_array_new_with_free_func(free_contract_table);
    guint place = model->contracts->len;
    while (place > 0 && ((VvContract *)model->contracts->pdata[place - 1])->version > version) {
        place--;
    }
    g_ptr_array_insert(model->contracts, (gint)place, contract);
    return contract;
}

VvContractTable *vv_contract_add_table(VvContract *contract, const char *name) {
    VvContractTable *table = g_new(VvContractTable, 1);
    *table = (VvContractTable){
        .name = g_strdup(name),
        .columns = vv_strings_new(),
        .delivers = vv_strings_new(),
        .renamed = g_ptr_array_new_with_free_func(free_rule),
        .map = g_ptr_array_new_with_free_func(free_rule),
        .derive = g_ptr_array_new_with_free_func(free_rule),
    };
    g_ptr_array_add(contract->tables, table);
    return table;
}

VvContract *vv_model_add_contract(VvModel *model, const VvContract *original) {
    VvContract *contract = vv_model_add_version(model, original->version);
    for (guint i = 0; i < original->tables->len; i++) {
        const VvContractTable *table = original->tables->pdata[i];
        VvContractTable *copy = g_new(VvContractTable, 1);
        *copy = (VvContractTable){
            .name = g_strdup(table->name),
            .columns = vv_strings_copy(table->columns),
            .delivers = vv_strings_copy(table->delivers),
            .renamed = g_ptr_array_ref(table->renamed),
            .map = g_ptr_array_ref(table->map),
            .derive = g_ptr_array_ref(table->derive),
            .from = g_strdup(table->from),
            .where = g_strdup(table->where),
            .place = g_strdup(table->place),
        };
        g_ptr_array_add(contract->tables, copy);
    }
    return contract;
}
