/* Keeps the applied model's sources in step with the file's. They shape no history, so a change
 * needs no `apply`. */
#include "base/text.h"
#include "command/session/session.h"
#include "history/store/store.h"
#include "model/document/document.h"

typedef struct {
    VvSession *session;
    VarveRows *plan;
    bool changed;
    VarveError *error;
} Saving;

static VvOk save(Saving *saving, const char *name, const char *definition, const char *what) {
    VvEngine *engine = saving->session->engine;
    g_autofree char *change = g_strdup_printf("%s source %s", what, name);
    if (saving->plan != NULL) {
        vv_rows_add(saving->plan, (const char *[]){NULL, NULL, change});
    }
    saving->changed = true;
    return vv_engine_take_turn(engine, saving->error) &&
           vv_catalogue_save(engine, "source", name, definition, saving->error);
}

static VvOk take_source(Saving *saving, const VvDatabaseSource *wanted) {
    VvModel *applied = saving->session->applied;
    const VvDatabaseSource *old = vv_model_source(applied, wanted->name);
    g_autofree char *name = g_strdup(old != NULL ? old->name : wanted->name);
    g_autofree char *before = old != NULL ? vv_source_encode(old) : NULL;
    g_autofree char *after = vv_source_encode(wanted);
    return g_strcmp0(before, after) == 0 ||
           (save(saving, name, after, old != NULL ? "changed" : "new") &&
            vv_source_decode_into(applied, name, after, saving->error));
}

static bool brings_table(const VvModel *applied, const char *source) {
    for (guint i = 0; i < applied->tables->len; i++) {
        const VvTable *table = applied->tables->pdata[i];
        if (table->brought_by != NULL && vv_name_equal(table->brought_by, source)) {
            return true;
        }
    }
    return false;
}

VvOk vv_save_sources(VvSession *session, VarveRows *plan, bool *changed, VarveError *error) {
    Saving saving = {session, plan, false, error};
    GPtrArray *applied = session->applied->sources;
    bool done = true;
    for (guint i = 0; done && i < session->wanted->sources->len; i++) {
        done = take_source(&saving, session->wanted->sources->pdata[i]);
    }
    for (guint i = applied->len; done && session->varve->model_path != NULL && i-- > 0;) {
        const char *name = ((const VvDatabaseSource *)applied->pdata[i])->name;
        if (vv_model_source(session->wanted, name) == NULL &&
            !brings_table(session->applied, name)) {
            done = save(&saving, name, "", "removed");
            g_ptr_array_remove_index(applied, i);
        }
    }
    *changed = saving.changed;
    return done;
}
