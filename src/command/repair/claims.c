#include "command/repair/claims.h"

#include <inttypes.h>

#include "base/text.h"
#include "model/contract/contract.h"
#include "model/lineage/lineage.h"
#include "publish/exposed/exposed.h"
#include "publish/views/views.h"

enum { READERS_SHOWN = 10 };

static VvOk check_listing(const VvSession *session, const VvTable *table, const char *new_name,
                          VarveError *error) {
    const VvTable *listed = vv_model_table(session->wanted, table->name);
    if (listed == NULL || listed == vv_model_table(session->wanted, new_name)) {
        return true;
    }
    vv_fail(error, VARVE_REFUSED, "%s lists %s under `tables`, and would bring it back",
            session->varve->model_path, table->name);
    return vv_hint(error, new_name != NULL ? "first give it the new name there"
                                           : "first take it out of there");
}

/* Whether a sync would load the source's table into the one of the new name. */
static bool stays_with_origin(const VvSession *session, const VvTable *table,
                              const char *new_name) {
    const VvTable *listed = vv_model_table(session->wanted, new_name);
    return vv_name_equal(new_name, table->name) ||
           vv_names_find((listed != NULL ? listed : table)->aliases, table->origin) >= 0;
}

static VvOk check_source(const VvSession *session, const VvTable *table, const char *new_name,
                         VarveError *error) {
    const VvModel *model = session->varve->model_path != NULL ? session->wanted : session->applied;
    const VvDatabaseSource *source = vv_model_source(model, table->brought_by);
    if (source == NULL || !vv_source_selects(source, table->origin) ||
        (new_name != NULL && stays_with_origin(session, table, new_name))) {
        return true;
    }
    vv_fail(error, VARVE_REFUSED, "the source %s has %s, and the next sync would bring %s back",
            source->name, table->origin, table->name);
    return new_name != NULL
               ? vv_hint(error, "first add `%s: {aliases: [\"%s\"]}` under `tables` in varve.yml",
                         new_name, table->origin)
               : vv_hint(error, "first add \"!%s\" to the source's `tables` in varve.yml",
                         table->origin);
}

/* The first version of `model` that needs the table, or 0. */
static int64_t find_contract(const VvModel *model, const VvTable *table) {
    g_autoptr(VvModel) so_far = vv_model_new();
    for (guint i = 0; i < model->contracts->len; i++) {
        const VvContract *contract = vv_model_add_contract(so_far, model->contracts->pdata[i]);
        if (vv_contracts_need(so_far, table->name)) {
            return contract->version;
        }
    }
    return 0;
}

static VvOk check_contracts(const VvSession *session, const VvTable *table, VarveError *error) {
    g_autoptr(VvModel) merged = vv_contracts_merge(session->applied, session->wanted, error);
    const int64_t version = merged != NULL ? find_contract(merged, table) : 0;
    if (version == 0) {
        return merged != NULL;
    }
    vv_fail(error, VARVE_REFUSED, "contract version %" PRId64 " reads %s by that name", version,
            table->name);
    return vv_hint(error, vv_model_contract(session->applied, version) != NULL
                              ? "an applied version stays for good; the next one can publish the "
                                "table under another name with `from`, or leave it out"
                              : "first take the table out of that version in varve.yml");
}

static bool view_reads(const VvSession *session, const VvView *view, const VvTable *table) {
    return view != NULL &&
           vv_readers_sql_names(view->sql, VV_EXPOSED_SCHEMA, session->applied, table);
}

/* The model file has the say about a view that it lists. */
static void list_views(const VvSession *session, const VvTable *table, GPtrArray *readers) {
    const VvModel *models[] = {session->applied, session->wanted};
    for (size_t i = 0; i < G_N_ELEMENTS(models); i++) {
        for (guint j = 0; j < models[i]->views->len; j++) {
            const VvView *view = models[i]->views->pdata[j];
            const VvView *listed = vv_model_view(session->wanted, view->name);
            g_autofree char *name = g_strconcat(VV_EXPOSED_SCHEMA ".", view->name, NULL);
            if (view_reads(session, listed != NULL ? listed : view, table)) {
                vv_names_add(readers, name);
            }
        }
    }
}

static VvOk check_readers(const VvSession *session, const VvTable *table, VarveError *error) {
    g_autoptr(GArray) others = vv_readers_list(session->engine, session->applied, table, error);
    g_autoptr(GPtrArray) readers = vv_strings_new();
    list_views(session, table, readers);
    for (guint i = 0; others != NULL && i < others->len; i++) {
        const VvReader *reader = &g_array_index(others, VvReader, i);
        g_ptr_array_add(readers, g_strconcat(reader->schema, ".", reader->name, NULL));
    }
    if (others == NULL || readers->len == 0) {
        return others != NULL;
    }
    vv_strings_sort(readers);
    g_autofree char *names = vv_list_some(readers, READERS_SHOWN);
    vv_fail(error, VARVE_REFUSED, "%s is read by the %s %s", table->name,
            readers->len == 1 ? "view" : "views", names);
    return vv_hint(error, "first change a view in varve.yml, or set it to null there; drop one "
                          "that was made by hand");
}

/* The model file has the say about a query that is being renamed for. */
static VvOk check_derived(const VvSession *session, const VvTable *table, const char *new_name,
                          VarveError *error) {
    g_autoptr(VvModel) names = vv_lineage_overlay(session->applied, session->wanted);
    g_autoptr(GPtrArray) readers = vv_lineage_readers(names, table->name);
    if (new_name == NULL) {
        g_ptr_array_extend_and_steal(readers, vv_lineage_readers(session->applied, table->name));
    }
    if (readers->len == 0 || (new_name != NULL && vv_name_equal(new_name, table->name))) {
        return true;
    }
    vv_fail(error, VARVE_REFUSED, "%s is read by the derived table %s", table->name,
            ((const VvTable *)readers->pdata[0])->name);
    return vv_hint(error,
                   new_name != NULL
                       ? "first write the new name in that table's query in varve.yml"
                       : "first drop that table, or change its query and run `varve rebuild`");
}

VvOk vv_claims_check(const VvSession *session, const VvTable *table, const char *new_name,
                     VarveError *error) {
    return check_listing(session, table, new_name, error) &&
           check_source(session, table, new_name, error) &&
           check_derived(session, table, new_name, error) &&
           check_contracts(session, table, error) && check_readers(session, table, error);
}

VvModel *vv_claims_views(const VvSession *session, const VvTable *table) {
    VvModel *views = vv_model_new();
    for (guint i = 0; i < session->wanted->views->len; i++) {
        const VvView *listed = session->wanted->views->pdata[i];
        if (view_reads(session, vv_model_view(session->applied, listed->name), table)) {
            VvView *copy = vv_model_add_view(views, listed->name);
            copy->sql = g_strdup(listed->sql);
            copy->persists = listed->persists;
        }
    }
    return views;
}

bool vv_claims_refuse_breakage(VarveError *error) {
    error->status = error->status == VARVE_USAGE ? VARVE_REFUSED : error->status;
    return false;
}

VvOk vv_claims_follow(VvSession *session, const VvModel *views, const char *table,
                      VarveError *error) {
    g_autoptr(VarveRows) plan = vv_plan_rows_new();
    const VvWrite write = {.tables = VV_WORDS(table), .definitions_changed = true, .plan = plan};
    const VvModel *wanted = session->wanted;
    session->wanted = views;
    const bool done = vv_after_write(session, &write, error);
    session->wanted = wanted;
    while (done && vv_rows_next(plan, error)) {
        vv_notify(&session->varve->monitor, VARVE_NOTE, NULL, "%s: %s",
                  varve_rows_text(plan, 0, NULL), varve_rows_text(plan, 2, NULL));
    }
    return done || vv_claims_refuse_breakage(error);
}
