#include <inttypes.h>

#include "base/text.h"
#include "history/log/log.h"
#include "model/settings/settings.h"

typedef struct {
    VvSettings *settings;
    const VvTable *table;
    const VvInput *input;
    const char *name;
    VvMonitor *monitor;
    bool is_ended[VV_STEERING_ROLES];
    unsigned recalled;  /* a bit for each role that it has filled */
    GPtrArray *settled; /* the names of the columns that a later load, or this one, has placed */
} Recall;

/* Format 1 recorded only the roles that flags gave. */
static VvSettings *roles_of(const VvLogEntry *entry, unsigned *recalled) {
    VvSettings *roles = vv_settings_new();
    VarveError unused = {0};
    *recalled = 0;
    if (entry->roles != NULL) {
        vv_ignore(vv_roles_decode(entry->roles, roles, recalled, &unused));
        return roles;
    }
    for (int role = 0; role < VV_STEERING_ROLES; role++) {
        g_autofree char *value = vv_entry_flag(entry, vv_role_flag(role));
        if (value != NULL) {
            vv_ignore(vv_settings_take(roles, vv_role_option(role), value, &unused));
        }
    }
    return roles;
}

/* Most loads repeat the one before, and the log holds equal texts once. */
static bool tells_news(const VvLogEntry *entry, const VvLogEntry **last) {
    if (!vv_entry_has_say(entry) ||
        (*last != NULL && (*last)->roles == entry->roles && (*last)->flags == entry->flags)) {
        return false;
    }
    *last = entry;
    return true;
}

int64_t vv_steering_first_load(const VvTable *table, const VvColumn *column, const VvLog *log) {
    const VvLogEntry *last = NULL;
    for (guint i = 0; i < log->entries->len; i++) {
        const VvLogEntry *entry = vv_log_entry(log, i);
        g_autoptr(VvSettings) roles =
            tells_news(entry, &last) ? roles_of(entry, &(unsigned){0}) : NULL;
        if (roles != NULL &&
            (vv_role_of(table, roles, column) >= 0 ||
             (entry->roles == NULL && vv_role_of(table, &table->settings, column) >= 0))) {
            return entry->load;
        }
    }
    return 0;
}

static const char *own_name(const VvTable *table, const char *name) {
    const VvColumn *column = vv_table_column(table, name);
    return column != NULL ? column->name : name;
}

static void settle_columns(Recall *recall, const VvSettings *roles) {
    for (int role = 0; role < VV_STEERING_ROLES; role++) {
        const char *name = vv_role_column(roles, role);
        if (name != NULL) {
            g_ptr_array_add(recall->settled, g_strdup(own_name(recall->table, name)));
        }
    }
}

static bool is_candidate(const Recall *recall, const char *name) {
    const VvColumn *column = name != NULL ? vv_table_column(recall->table, name) : NULL;
    return column != NULL && (column->stored == NULL || column->is_withdrawn) &&
           vv_names_find(recall->settled, column->name) < 0 &&
           vv_input_names(recall->input, recall->table, column);
}

static void recall_role(Recall *recall, VvSteering role, const VvSettings *roles, int64_t load) {
    g_autofree char *column = vv_excerpt(vv_role_column(roles, role), -1);
    if (recall->is_ended[role] || vv_role_column(recall->settings, role) != NULL) {
        vv_notify(recall->monitor, VARVE_NOTE, NULL,
                  "%s: %s is no longer the %s, and is stored as data", recall->name, column,
                  vv_role_title(role));
        return;
    }
    vv_role_assign(recall->settings, role, roles);
    recall->recalled |= 1U << role;
    g_autofree char *hint =
        g_strdup_printf("to store it as data, pass --%s " VV_NO_COLUMN, vv_role_flag(role));
    vv_notify(recall->monitor, VARVE_NOTE, hint, "%s: %s is the %s, as in load %" PRId64,
              recall->name, column, vv_role_title(role), load);
}

/* Takes either the roles that the load was given, or those that it recalled itself. */
static void recall_load(Recall *recall, const VvLogEntry *entry, bool takes_given) {
    unsigned recalled = 0;
    g_autoptr(VvSettings) roles = roles_of(entry, &recalled);
    for (int role = 0; role < VV_STEERING_ROLES; role++) {
        g_autofree char *given = vv_entry_flag(entry, vv_role_flag(role));
        recall->is_ended[role] |= g_strcmp0(given, VV_NO_COLUMN) == 0;
        if (((recalled & 1U << role) == 0) != takes_given) {
            vv_role_assign(roles, role, NULL);
        } else if (is_candidate(recall, vv_role_column(roles, role))) {
            recall_role(recall, role, roles, entry->load);
        }
    }
    settle_columns(recall, roles);
}

static void recall_log(Recall *recall, const VvLog *log, VvOptions options, bool takes_given) {
    for (int role = 0; role < VV_STEERING_ROLES; role++) {
        recall->is_ended[role] =
            g_strcmp0(vv_option_text(options, vv_role_option(role)), VV_NO_COLUMN) == 0;
    }
    const VvLogEntry *last = NULL;
    for (guint i = log->entries->len; i-- > 0;) {
        if (tells_news(vv_log_entry(log, i), &last)) {
            recall_load(recall, last, takes_given);
        }
    }
}

/* What a load only recalled may go back to a withdrawn one, so what was given comes first. */
unsigned vv_steering_recall(VvSettings *settings, VvOptions options, const VvTable *table,
                            const VvLog *log, const VvInput *input, const char *name,
                            VvMonitor *monitor) {
    g_autoptr(GPtrArray) settled = vv_strings_new();
    Recall recall = {settings, table, input, name, monitor, {false}, 0, settled};
    settle_columns(&recall, settings);
    recall_log(&recall, log, options, true);
    recall_log(&recall, log, options, false);
    return recall.recalled;
}

/* The load's setting for one role, as text to compare; NULL if no column had it. */
static char *describe_role(const VvLogEntry *entry, VvSteering role, bool *was_recalled) {
    unsigned recalled = 0;
    g_autoptr(VvSettings) roles = roles_of(entry, &recalled);
    g_autoptr(VvSettings) alone = vv_settings_new();
    vv_role_assign(alone, role, roles);
    *was_recalled = (recalled & 1U << role) != 0;
    return vv_role_column(roles, role) != NULL ? vv_roles_encode(alone, 0) : NULL;
}

int64_t vv_steering_find_misled(const VvLog *log, const VvLogEntry *withdrawn, VvSteering role) {
    bool was_recalled = false;
    g_autofree char *wrong = describe_role(withdrawn, role, &was_recalled);
    bool is_given_by_another = false;
    for (guint i = 0; wrong != NULL && i < log->entries->len; i++) {
        const VvLogEntry *entry = vv_log_entry(log, i);
        g_autofree char *own =
            vv_entry_has_say(entry) ? describe_role(entry, role, &was_recalled) : NULL;
        if (own != NULL && !was_recalled) {
            is_given_by_another = g_str_equal(own, wrong);
        } else if (own != NULL && entry->load > withdrawn->load && g_str_equal(own, wrong)) {
            return is_given_by_another ? 0 : entry->load;
        }
    }
    return 0;
}
