/* What replacing a file would destroy. An earlier copy has nothing that the original lacks. */
#include <inttypes.h>

#include "base/text.h"
#include "command/copy/private.h"

/* The columns of copy/events. */
enum { KIND, NUMBER, TIME, IS_DROP };

typedef struct {
    VvTime birth;
    GHashTable *times; /* of each load and snapshot, by a name such as "load 7" */
    int64_t last_drop; /* its load, or 0 */
    VvTime dropped_at;
} Past;

static void clear_past(Past *past) {
    g_clear_pointer(&past->times, g_hash_table_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Past, clear_past)

static char *event_name(const VarveRows *events) {
    return g_strdup_printf("%s %" PRId64, varve_rows_text(events, KIND, NULL),
                           vv_rows_int(events, NUMBER));
}

static VvOk read_birth(const VvSql *sql, VvTime *birth) {
    g_autoptr(VarveRows) row = vv_sql_row(sql, SQL(copy, birth));
    *birth = row != NULL ? vv_rows_time(row, 0) : VV_NO_TIME;
    return row != NULL;
}

static VvOk read_past(const VvSql *sql, Past *past) {
    past->times = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(VarveRows) events =
        read_birth(sql, &past->birth) ? vv_sql_stream(sql, SQL(copy, events)) : NULL;
    while (vv_rows_next(events, sql->error)) {
        const VvTime time = vv_rows_time(events, TIME);
        g_hash_table_insert(past->times, event_name(events), g_memdup2(&time, sizeof time));
        if (past->last_drop == 0 && vv_rows_flag(events, IS_DROP)) {
            past->last_drop = vv_rows_int(events, NUMBER);
            past->dropped_at = time;
        }
    }
    return vv_rows_ok(events);
}

/* A drop takes its table's loads out of the log. That excuses only a warehouse of the same birth.
 */
static bool has_had(const Past *past, const VarveRows *event, bool is_related) {
    g_autofree char *name = event_name(event);
    const VvTime *known = g_hash_table_lookup(past->times, name);
    const VvTime time = vv_rows_time(event, TIME);
    if (known != NULL) {
        return *known == time;
    }
    return is_related && g_str_equal(varve_rows_text(event, KIND, NULL), "load") &&
           vv_rows_int(event, NUMBER) < past->last_drop && time < past->dropped_at;
}

static VvOk weigh_warehouse(const VvSql *target, const Past *past, VvStake *stake) {
    enum { MOST_NAMES = 5 };
    VvTime birth = VV_NO_TIME;
    g_autoptr(VarveRows) events =
        read_birth(target, &birth) ? vv_sql_stream(target, SQL(copy, events)) : NULL;
    g_autoptr(GPtrArray) lacking = vv_strings_new();
    bool shares_events = false;
    while (vv_rows_next(events, target->error)) {
        if (has_had(past, events, birth == past->birth && birth != VV_NO_TIME)) {
            shares_events = true;
        } else {
            g_ptr_array_add(lacking, event_name(events));
        }
    }
    if (!vv_rows_ok(events)) {
        return false;
    }
    const bool is_related = shares_events || birth == past->birth;
    g_autofree char *names = vv_list_some(lacking, MOST_NAMES);
    if (lacking->len > 0) {
        stake->loss = g_strdup_printf(is_related ? "holds what the original lacks: %s"
                                                 : "holds another warehouse, with %s",
                                      names);
    } else if (!is_related) {
        stake->loss = g_strdup("holds another warehouse, without loads");
    }
    return true;
}

static VvOk weigh_objects(const VvSql *target, VvStake *stake) {
    enum { MOST_NAMES = 5 };
    g_autoptr(GPtrArray) objects = vv_strings_new();
    const VvStatement lists[] = {SQL(copy, objects), SQL(copy, widths)};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        g_autoptr(VarveRows) rows = vv_sql_stream(target, lists[i]);
        while (vv_rows_next(rows, target->error)) {
            g_ptr_array_add(objects, g_strjoin(".", varve_rows_text(rows, 0, NULL),
                                               varve_rows_text(rows, 1, NULL), NULL));
        }
        if (!vv_rows_ok(rows)) {
            return false;
        }
    }
    g_autofree char *names = vv_list_some(objects, MOST_NAMES);
    stake->is_empty = objects->len == 0;
    stake->loss = g_strdup_printf("holds no warehouse, but %s", names);
    return true;
}

static VvOk weigh(VvEngine *target, const Past *past, VvStake *stake, VarveError *error) {
    const VvSql sql = {target, NULL, error};
    bool is_warehouse = false;
    return vv_catalogue_exists(target, &is_warehouse, error) &&
           (is_warehouse ? weigh_warehouse(&sql, past, stake) : weigh_objects(&sql, stake));
}

static VvEngine *open_clone(const VvCopy *copy, bool with_log) {
    vv_error_clear(copy->error);
    g_autofree char *clone = vv_draft_clone_target(copy->draft, with_log, copy->error);
    return clone != NULL ? vv_copy_connect(copy, clone, VV_READ) : NULL;
}

/* A clone gets round a writer's lock, and takes the repairs that a log may need. A log that cannot
 * be replayed was written for a file that an earlier copy has replaced. */
static VvEngine *open_target(const VvCopy *copy) {
    const char *path = vv_draft_target(copy->draft);
    g_autofree char *log = g_strconcat(path, ".wal", NULL);
    const bool has_log = g_file_test(log, G_FILE_TEST_EXISTS);
    VvEngine *engine = has_log ? open_clone(copy, true) : vv_copy_connect(copy, path, VV_READ);
    return engine != NULL ? engine : open_clone(copy, !has_log);
}

VvOk vv_copy_weigh_target(const VvCopy *copy, VvStake *stake) {
    VarveError *error = copy->error;
    *stake = (VvStake){0};
    g_auto(Past) past = {0};
    if (!read_past(&(VvSql){copy->original->engine, NULL, error}, &past)) {
        return false;
    }
    g_autoptr(VvEngine) target = open_target(copy);
    if (target == NULL || !weigh(target, &past, stake, error)) {
        stake->loss = g_strdup_printf("cannot be read, and may hold anything (%s)",
                                      g_strdelimit(error->message, "\n", '\0'));
        vv_error_clear(error);
    }
    return vv_may_continue(&copy->original->varve->monitor, error);
}
