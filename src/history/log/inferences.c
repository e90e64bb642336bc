#include <jansson.h>

#include "history/log/log.h"
#include "read/columns/columns.h"

/* One column's state, as the loads so far leave it. */
typedef struct {
    VvVerdict spelling;
    VvType type;
    bool knows_spelling, knows_type;
    bool drops_spelling, drops_type; /* a withdrawn load had a part in it */
} Replay;

static void put_text(json_t *object, const char *name, const char *text) {
    if (text != NULL) {
        json_object_set_new(object, name, json_string(text));
    }
}

static const char *get_text(const json_t *object, const char *name) {
    return json_string_value(json_object_get(object, name));
}

static json_t *describe_column(const VvColumn *before, const VvColumn *after) {
    json_t *inferred = json_object();
    const char *was = before != NULL ? before->settled_format : NULL;
    const char *changed = g_strcmp0(was, after->settled_format) != 0 ? after->settled_format : NULL;
    put_text(inferred, "proved", after->proven_format != NULL ? after->proven_format : changed);
    if (after->leans_on_settled) {
        json_object_set_new(inferred, "leaned", json_true());
    }
    put_text(inferred, "was", json_object_size(inferred) > 0 ? was : NULL);
    const VvType type_was = before != NULL ? before->type : (VvType){.kind = VARVE_TEXT};
    if ((before != NULL ? before : after)->stored == NULL &&
        !vv_type_equal(type_was, after->type)) {
        put_text(inferred, "type_was", vv_type_text(type_was).text);
        put_text(inferred, "type", vv_type_text(after->type).text);
    }
    return inferred;
}

char *vv_inferences_between(const VvTable *before, const VvTable *after) {
    json_t *all = json_object();
    for (guint i = 0; i < after->columns->len; i++) {
        const VvColumn *column = after->columns->pdata[i];
        json_t *inferred = describe_column(vv_table_column(before, column->name), column);
        if (json_object_size(inferred) > 0) {
            json_object_set(all, column->name, inferred);
        }
        json_decref(inferred);
    }
    /* GLib frees with free, and jansson allocates with malloc. */
    char *text = json_object_size(all) > 0 ? json_dumps(all, JSON_COMPACT | JSON_SORT_KEYS) : NULL;
    json_decref(all);
    return text;
}

/* A column that steers is read as a time or a number whatever its own type. */
static VvVerdict verdict_of(const char *format) {
    return vv_verdict_recall(format, format != NULL && *format == '%' ? VARVE_DATE : VARVE_DECIMAL);
}

static void replay_spelling(Replay *replay, const json_t *inferred, bool has_say) {
    const char *was = get_text(inferred, "was");
    const char *proved = get_text(inferred, "proved");
    if (was == NULL && proved == NULL) {
        return;
    }
    /* Where a load met no spelling, `apply` had dropped it or the column was new. */
    if (!replay->knows_spelling || was == NULL) {
        replay->spelling = verdict_of(was);
        replay->knows_spelling = true;
    }
    if (has_say) {
        replay->spelling = vv_verdict_update(replay->spelling, verdict_of(proved));
    }
    replay->drops_spelling |= !has_say;
}

static void replay_type(Replay *replay, const json_t *inferred, bool has_say) {
    const char *type = get_text(inferred, has_say ? "type" : "type_was");
    if (type != NULL && (has_say || !replay->knows_type)) {
        replay->knows_type = vv_type_parse(type, &replay->type);
    }
    replay->drops_type |= type != NULL && !has_say;
}

/* An array of Replay, one for each column, after the loads before `end`. */
static Replay *replay_until(const VvTable *table, const VvLog *log, int64_t end) {
    Replay *replays = g_new0(Replay, table->columns->len);
    for (guint i = 0; i < log->entries->len && vv_log_entry(log, i)->load < end; i++) {
        const VvLogEntry *entry = vv_log_entry(log, i);
        json_t *all = entry->inferences != NULL ? json_loads(entry->inferences, 0, NULL) : NULL;
        const char *name = NULL;
        const json_t *inferred = NULL;
        json_object_foreach(all, name, inferred) {
            guint place = 0;
            if (g_ptr_array_find(table->columns, vv_table_column(table, name), &place)) {
                replay_spelling(&replays[place], inferred, vv_entry_has_say(entry));
                replay_type(&replays[place], inferred, vv_entry_has_say(entry));
            }
        }
        json_decref(all);
    }
    return replays;
}

static bool has_withdrawn_inferences(const VvLog *log) {
    for (guint i = 0; i < log->entries->len; i++) {
        const VvLogEntry *entry = vv_log_entry(log, i);
        if (entry->inferences != NULL && !vv_entry_has_say(entry)) {
            return true;
        }
    }
    return false;
}

void vv_inferences_replay(VvTable *table, const VvLog *log) {
    g_autofree Replay *replays =
        has_withdrawn_inferences(log) ? replay_until(table, log, INT64_MAX) : NULL;
    for (guint i = 0; replays != NULL && i < table->columns->len; i++) {
        VvColumn *column = table->columns->pdata[i];
        if (replays[i].drops_spelling && column->settled_format != NULL) {
            g_free(column->settled_format);
            column->settled_format = vv_verdict_text(replays[i].spelling);
        }
        if (replays[i].drops_type && column->stored == NULL && !column->type_is_declared) {
            column->type = replays[i].type;
        }
    }
}

/* The spelling that the load read the column by, if it was not its own. */
static VvVerdict leaned_on(const VvLogEntry *entry, const VvColumn *column) {
    json_t *all = entry->inferences != NULL ? json_loads(entry->inferences, 0, NULL) : NULL;
    const json_t *inferred = json_object_get(all, column->name);
    const VvVerdict verdict =
        verdict_of(json_object_get(inferred, "leaned") != NULL ? get_text(inferred, "was") : NULL);
    json_decref(all);
    return verdict;
}

int64_t vv_inferences_find_misled(const VvTable *table, const VvColumn *column, const VvLog *log,
                                  const VvLogEntry *entry) {
    guint place = 0;
    g_ptr_array_find(table->columns, column, &place);
    for (guint i = 0; column->settled_format != NULL && i < log->entries->len; i++) {
        const VvLogEntry *later = vv_log_entry(log, i);
        const VvVerdict used = later->load > entry->load && vv_entry_has_say(later)
                                   ? leaned_on(later, column)
                                   : (VvVerdict){0};
        if (used.reading != VV_UNSETTLED) {
            g_autofree Replay *replays = replay_until(table, log, later->load);
            return replays[place].spelling.reading != used.reading ? later->load : 0;
        }
    }
    return 0;
}
