#include "command/maintain/agenda.h"

#include <string.h>

#include "base/text.h"
#include "history/repair/repair.h"
#include "history/store/store.h"
#include "publish/exposed/exposed.h"

typedef struct {
    VvAgenda *agenda;
    VvSql sql;
    const VvModel *model;
    const char *const *names;
} Reading;

static bool is_asked(const Reading *reading, const char *table) {
    for (const char *const *name = reading->names; *name != NULL; name++) {
        if (vv_name_equal(*name, table)) {
            return true;
        }
    }
    return reading->names[0] == NULL;
}

static VvOk read_erasures(const Reading *reading) {
    const VvSql *sql = &reading->sql;
    bool has_purges = false;
    g_autoptr(VarveRows) rows =
        vv_catalogue_has(sql->engine, "purges", &has_purges, sql->error)
            ? vv_sql_stream(sql, SQL(maintain, unfinished, VV_FLAG("has_purges", has_purges)))
            : NULL;
    while (vv_rows_next(rows, sql->error)) {
        const char *table = varve_rows_text(rows, 1, NULL);
        if (is_asked(reading, table)) {
            const VvUnfinished erasure = {vv_rows_int(rows, 0), g_strdup(table),
                                          g_str_equal(varve_rows_text(rows, 2, NULL), "drop"),
                                          vv_rows_flag(rows, 3)};
            g_array_append_val(reading->agenda->erasures, erasure);
        }
    }
    return vv_rows_ok(rows);
}

static VvOk check_name(const Reading *reading, const char *name) {
    int64_t drop = 0;
    return vv_model_table(reading->model, name) != NULL ||
           (vv_drop_find(reading->sql.engine, name, &drop, reading->sql.error) &&
            (drop != 0 || vv_model_need_table(reading->model, name, reading->sql.error) != NULL));
}

/* Of the catalogue, an erasure touches only the messages of syncs and imported ids, and a drop
 * nearly all. A persisted view may once have read any table. */
bool vv_agenda_concerns(const VvUnfinished *erasure, const VvUpkeepTable *table) {
    if (erasure->was_purged) {
        return false;
    }
    if (table->owner != NULL) {
        return vv_name_equal(table->owner, erasure->table);
    }
    return !g_str_equal(table->schema, "varve_meta") || erasure->is_drop ||
           g_strv_contains(VV_WORDS("runs", "imported_ids"), table->name);
}

/* `owner` is NULL for a table that serves several. */
static void add_table(const Reading *reading, const char *schema, const char *name,
                      const VvTable *owner) {
    const GArray *erasures = reading->agenda->erasures;
    if (owner != NULL && !is_asked(reading, owner->name)) {
        return;
    }
    VvUpkeepTable table = {.schema = vv_engine_name(reading->sql.engine, schema),
                           .name = vv_engine_name(reading->sql.engine, name),
                           .owner = owner != NULL ? owner->name : NULL};
    for (guint i = 0; i < erasures->len; i++) {
        table.purges |= vv_agenda_concerns(&g_array_index(erasures, VvUnfinished, i), &table);
    }
    g_array_append_val(reading->agenda->tables, table);
}

/* The one with the longest stem, as "a__b__keys" also starts like a part of "a". */
static const VvTable *find_owner(const VvModel *model, const char *name) {
    const VvTable *owner = NULL;
    size_t longest = 0;
    for (guint i = 0; i < model->tables->len; i++) {
        const VvStorageName start = vv_storage_table(model->tables->pdata[i], "");
        if (g_str_has_prefix(name, start.name) && strlen(start.name) > longest) {
            owner = model->tables->pdata[i];
            longest = strlen(start.name);
        }
    }
    return owner;
}

static VvOk add_stored(const Reading *reading) {
    g_autoptr(VarveRows) rows = vv_sql_stream(&reading->sql, SQL(maintain, stored));
    while (vv_rows_next(rows, reading->sql.error)) {
        const char *schema = varve_rows_text(rows, 0, NULL);
        const char *name = varve_rows_text(rows, 1, NULL);
        add_table(reading, schema, name,
                  g_str_equal(schema, "varve_store") ? find_owner(reading->model, name) : NULL);
    }
    return vv_rows_ok(rows);
}

/* By the model, since their schemas hold others' tables too. */
static void add_persisted(const Reading *reading) {
    const VvModel *model = reading->model;
    for (guint i = 0; i < model->tables->len; i++) {
        const VvTable *table = model->tables->pdata[i];
        g_autofree char *current = g_strconcat(table->name, "_current", NULL);
        if (table->persists && vv_storage_exists(table)) {
            add_table(reading, table->schema, current, table);
        }
        g_autofree char *satellite = g_strconcat(table->name, "_vault", NULL);
        if (vv_table_persists_vault(table) && vv_storage_exists(table)) {
            add_table(reading, table->schema, satellite, table);
        }
    }
    const bool takes_views = reading->names[0] == NULL || reading->agenda->erasures->len > 0;
    for (guint i = 0; takes_views && i < model->views->len; i++) {
        const VvView *view = model->views->pdata[i];
        if (view->persists && view->is_made) {
            add_table(reading, VV_EXPOSED_SCHEMA, view->name, NULL);
        }
    }
}

static void clear_erasure(void *erasure) {
    g_free(((VvUnfinished *)erasure)->table);
}

static void clear_table(void *data) {
    VvUpkeepTable *table = data;
    g_free(table->schema);
    g_free(table->name);
}

VvOk vv_agenda_read(VvAgenda *agenda, VvEngine *engine, const VvModel *model,
                    const char *const *names, VarveError *error) {
    agenda->erasures = g_array_new(FALSE, FALSE, sizeof(VvUnfinished));
    agenda->tables = g_array_new(FALSE, FALSE, sizeof(VvUpkeepTable));
    g_array_set_clear_func(agenda->erasures, clear_erasure);
    g_array_set_clear_func(agenda->tables, clear_table);
    const Reading reading = {agenda, {engine, NULL, error}, model, names};
    for (const char *const *name = names; *name != NULL; name++) {
        if (!check_name(&reading, *name)) {
            return false;
        }
    }
    if (!read_erasures(&reading)) {
        return false;
    }
    add_persisted(&reading);
    return add_stored(&reading);
}

void vv_agenda_clear(VvAgenda *agenda) {
    g_clear_pointer(&agenda->erasures, g_array_unref);
    g_clear_pointer(&agenda->tables, g_array_unref);
}
