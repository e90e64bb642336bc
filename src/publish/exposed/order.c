#include "publish/exposed/order.h"

#include "base/sql/lexer/lexer.h"
#include "base/text.h"
#include "history/ask/ask.h"
#include "publish/contracts/contracts.h"

bool vv_exposed_exists(const VvExposing *work, const char *schema, const char *name) {
    g_autofree char *spelling = vv_engine_name(work->sql.engine, name);
    for (guint i = 0; i < work->objects->len; i++) {
        const VvNamedObject *object = work->objects->pdata[i];
        if (vv_name_equal(object->name, spelling) && vv_name_equal(object->schema, schema)) {
            return true;
        }
    }
    return false;
}

static void await(VvViewNeeds *needs, const char *what) {
    if (needs->awaited == NULL) {
        needs->awaited = g_strdup(what);
    }
}

static void need_table(const VvExposing *work, VvViewNeeds *needs, const VvTable *table) {
    const char *const *written = work->exposure->tables;
    needs->reads_written |= written != NULL && g_strv_contains(written, table->name);
    if (!vv_table_has_had_load(table)) {
        await(needs, table->name);
    }
}

static bool need_stored(const VvExposing *work, VvViewNeeds *needs, const char *schema,
                        const char *name) {
    const VvTable *table = vv_model_owner(work->applied, schema, name);
    if (table == NULL) {
        table = vv_model_owner(work->exposure->wanted, schema, name);
    }
    if (table != NULL) {
        need_table(work, needs, table);
    }
    return table != NULL;
}

static int64_t published_version(const char *schema) {
    g_autofree char *folded = vv_name_fold(schema);
    return vv_schema_version(folded);
}

static bool publishes(const VvModel *model, int64_t version, const char *name) {
    const VvContract *contract = version >= 0 ? vv_model_contract(model, version) : NULL;
    return contract != NULL && vv_contract_table(contract, name) != NULL;
}

static bool need_published(const VvExposing *work, VvViewNeeds *needs, const char *schema,
                           const char *name) {
    const int64_t version = published_version(schema);
    if (publishes(work->applied, version, name)) {
        const VvReading reading = {
            .table = name, .structure = version, .at = VV_NO_TIME, .known_at = VV_KNOWN_NOW};
        g_autoptr(GPtrArray) sources = vv_contract_sources(work->applied, &reading);
        for (guint i = 0; i < sources->len; i++) {
            need_table(work, needs, sources->pdata[i]);
        }
    } else if (!publishes(work->exposure->wanted, version, name)) {
        return false;
    }
    if (!vv_exposed_exists(work, schema, name)) {
        g_autofree char *what = g_strdup_printf("the tables behind %s.%s", schema, name);
        await(needs, what);
    }
    return true;
}

static bool need_view(const VvExposing *work, VvViewNeeds *needs, const char *schema,
                      const char *name) {
    VvView *view =
        vv_name_equal(schema, VV_EXPOSED_SCHEMA) ? vv_model_view(work->applied, name) : NULL;
    if (view != NULL) {
        g_ptr_array_add(needs->views, view);
    }
    return view != NULL;
}

/* Whether the model explains the name. */
static bool need_name(const VvExposing *work, VvViewNeeds *needs, const GPtrArray *parts) {
    for (guint i = 1; i < parts->len; i++) {
        const char *schema = parts->pdata[i - 1];
        const char *name = parts->pdata[i];
        if (need_view(work, needs, schema, name) || need_stored(work, needs, schema, name) ||
            need_published(work, needs, schema, name)) {
            return true;
        }
    }
    return false;
}

static bool is_in_model(const VvModel *model, const VvNamedObject *object) {
    return vv_model_owner(model, object->schema, object->name) != NULL ||
           publishes(model, published_version(object->schema), object->name) ||
           (vv_name_equal(object->schema, VV_EXPOSED_SCHEMA) &&
            vv_model_view(model, object->name) != NULL);
}

/* The folded names behind which any table may hide, each with the SQL of its objects. */
static GHashTable *list_unknown(const VvExposing *work) {
    static const char *const ALWAYS[] = {"varve_meta", "varve_store", "query", "query_table"};
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (size_t i = 0; i < G_N_ELEMENTS(ALWAYS); i++) {
        g_hash_table_insert(names, g_strdup(ALWAYS[i]), NULL);
    }
    for (guint i = 0; i < work->objects->len; i++) {
        const VvNamedObject *object = work->objects->pdata[i];
        if (!is_in_model(work->applied, object)) {
            char *name = vv_name_fold(object->name);
            const char *namesakes = g_hash_table_lookup(names, name);
            g_hash_table_insert(
                names, name,
                g_strconcat(namesakes != NULL ? namesakes : "", "\n", object->definition, NULL));
        }
    }
    return names;
}

static void free_needs(void *data) {
    VvViewNeeds *needs = data;
    g_ptr_array_unref(needs->views);
    g_ptr_array_unref(needs->guessed);
    g_free(needs->awaited);
    g_free(needs);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvViewNeeds, free_needs)

/* Adds to `texts` the SQL of each unknown object that the name may mean, once. */
static void need_unknown(GHashTable *unknown, VvViewNeeds *needs, const GPtrArray *parts,
                         GPtrArray *texts) {
    for (guint i = 0; i < parts->len; i++) {
        g_autofree char *folded = vv_name_fold(parts->pdata[i]);
        void *sql = NULL;
        needs->reads_unknown |= g_hash_table_lookup_extended(unknown, folded, NULL, &sql);
        if (sql != NULL && !g_ptr_array_find(texts, sql, NULL)) {
            g_ptr_array_add(texts, sql);
        }
    }
}

static VvViewNeeds *read_needs(const VvExposing *work, GHashTable *unknown, VvView *view) {
    VvViewNeeds *needs = g_new0(VvViewNeeds, 1);
    needs->view = view;
    needs->views = g_ptr_array_new();
    needs->guessed = g_ptr_array_new();
    g_autoptr(GPtrArray) texts = g_ptr_array_new();
    g_ptr_array_add(texts, view->sql);
    for (guint i = 0; i < texts->len; i++) {
        g_autoptr(GPtrArray) words = vv_sql_words(texts->pdata[i]);
        VvViewNeeds behind = {.views = needs->guessed};
        for (guint j = 0; j < words->len; j++) {
            const GPtrArray *parts = ((const VvWord *)words->pdata[j])->parts;
            if (!need_name(work, i == 0 ? needs : &behind, parts)) {
                need_unknown(unknown, needs, parts, texts);
            }
        }
        g_free(behind.awaited);
    }
    return needs;
}

typedef struct {
    const VvExposing *work;
    GHashTable *unknown;
    GHashTable *placed; /* from VvView to its VvViewNeeds in `order` */
    GPtrArray *path;    /* the names of the views that are being placed, borrowed */
    GPtrArray *order;
} Ordering;

static void refuse_cycle(const Ordering *ordering, guint start) {
    g_ptr_array_remove_range(ordering->path, 0, start);
    g_autofree char *names = vv_join(ordering->path, " -> ");
    vv_fail(ordering->work->sql.error, VARVE_USAGE, "the views form a cycle: %s", names);
    vv_hint(ordering->work->sql.error, "change one of them so that it does not read the next");
}

/* Recurses once per view at most. NULL after a cycle. */
// NOLINTNEXTLINE(misc-no-recursion)
static const VvViewNeeds *place(const Ordering *ordering, VvView *view) {
    if (g_hash_table_contains(ordering->placed, view)) {
        return g_hash_table_lookup(ordering->placed, view);
    }
    guint start = 0;
    const bool is_on_path = g_ptr_array_find(ordering->path, view->name, &start);
    g_ptr_array_add(ordering->path, view->name);
    if (is_on_path) {
        refuse_cycle(ordering, start);
        return NULL;
    }
    g_autoptr(VvViewNeeds) needs = read_needs(ordering->work, ordering->unknown, view);
    for (guint i = 0; i < needs->views->len; i++) {
        const VvViewNeeds *below = place(ordering, needs->views->pdata[i]);
        if (below == NULL) {
            return NULL;
        }
        needs->reads_written |= below->reads_written;
        needs->reads_unknown |= below->reads_unknown;
        await(needs, below->awaited);
    }
    g_ptr_array_remove_index(ordering->path, ordering->path->len - 1);
    g_hash_table_insert(ordering->placed, view, needs);
    g_ptr_array_add(ordering->order, needs);
    return g_steal_pointer(&needs);
}

static bool holds_any(const GPtrArray *waiting, const VvViewNeeds *except, GPtrArray *views) {
    for (guint i = 0; i < waiting->len; i++) {
        const VvViewNeeds *other = waiting->pdata[i];
        if (other != except && g_ptr_array_find(views, other->view, NULL)) {
            return true;
        }
    }
    return false;
}

/* Also puts each view after those that it seems to read through hand-made objects. A column may
 * share such an object's name, so a cycle of guesses is no error: the first in line goes. */
static GPtrArray *heed_guesses(GPtrArray *waiting) {
    GPtrArray *order = g_ptr_array_new_with_free_func(free_needs);
    while (waiting->len > 0) {
        guint next = 0;
        for (; next < waiting->len; next++) {
            const VvViewNeeds *needs = waiting->pdata[next];
            if (!holds_any(waiting, needs, needs->views) &&
                !holds_any(waiting, needs, needs->guessed)) {
                break;
            }
        }
        g_ptr_array_add(order, g_ptr_array_steal_index(waiting, next < waiting->len ? next : 0));
    }
    return order;
}

GPtrArray *vv_exposed_order(const VvExposing *work) {
    g_autoptr(GHashTable) unknown = list_unknown(work);
    g_autoptr(GHashTable) placed = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) path = g_ptr_array_new();
    g_autoptr(GPtrArray) order = g_ptr_array_new_with_free_func(free_needs);
    const Ordering ordering = {work, unknown, placed, path, order};
    for (guint i = 0; i < work->applied->views->len; i++) {
        if (place(&ordering, work->applied->views->pdata[i]) == NULL) {
            return NULL;
        }
    }
    return heed_guesses(order);
}
