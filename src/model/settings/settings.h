/* Settings as data. One entry in a list of settings.c makes a setting readable from varve.yml and
 * options, printable, storable and comparable. */
#ifndef VV_MODEL_SETTINGS_SETTINGS_H
#define VV_MODEL_SETTINGS_SETTINGS_H

#include "model/model.h"
#include "model/node/node.h"

typedef struct VvSetting VvSetting;

/* How one sort of value passes between a node and `owner`, the structure that holds the setting. */
typedef struct {
    VvOk (*read)(const VvSetting *setting, const VvNode *node, void *owner, VarveError *error);
    VvNode *(*write)(const VvSetting *setting, const void *owner); /* NULL if it is not set */
    VvNode *(*from_flag)(const char *value, VarveError *error);    /* optional: else one scalar */
    bool (*only_adds)(const void *before, const void *after);      /* optional: needs no `apply` */
    bool compares_as_names, compares_as_sql;
    const char *unset; /* what a difference calls the lack of a value; else "not set" */
} VvValueKind;

struct VvSetting {
    const char *name;
    VvOption option; /* that overrides a delivery setting, and has its choices */
    const VvValueKind *kind;
    size_t offset;              /* of its member in the owner, for the kinds that take any member */
    const char *const *choices; /* in the order of their enum */
    unsigned first_choice;      /* the enum value of choices[0]; a lower one means "not set" */
    const char *standard;       /* the default's spelling, which is never written */
    const char *fixed_because;  /* why it cannot change after a load; NULL if it can */
    bool may_be_set_late;       /* fixed only once it has a value */
    bool is_freed_by_undo;      /* fixed only while a load stands */
    bool describes_input;       /* so a change of it needs no `apply` */
};

/* Each list ends with a NULL name. "State" is what only the catalogue holds. */
extern const VvSetting vv_table_settings[], vv_table_state[];   /* of a VvTable */
extern const VvSetting vv_delivery_settings[];                  /* of a VvSettings */
extern const VvSetting vv_read_settings[];                      /* of its `read` */
extern const VvSetting vv_model_settings[];                     /* of a VvModel */
extern const VvSetting vv_source_settings[];                    /* of a VvDatabaseSource */
extern const VvSetting vv_view_settings[], vv_view_state[];     /* of a VvView */
extern const VvSetting vv_column_settings[], vv_column_state[]; /* of a VvColumn */

/* NULL if there is none of that name. */
const VvSetting *vv_setting_find(const VvSetting *settings, const char *name);
/* Reads those of `settings` that `map` has. */
VvOk vv_settings_read(const VvSetting *settings, const VvNode *map, void *owner, VarveError *error);
/* Adds to `map` those that are not at their default. */
void vv_settings_write(const VvSetting *settings, const void *owner, VvNode *map);
/* Adds the names to a NULL-terminated array that borrows them. */
void vv_settings_list(const VvSetting *settings, GPtrArray *names);
/* The value on one line; NULL if it is not set. */
char *vv_setting_text(const VvSetting *setting, const void *owner);

/* NULL if it has none. */
static inline const char *const *vv_setting_choices(const VvSetting *setting) {
    return setting->option != VV_NO_OPTION ? vv_option_choices(setting->option) : setting->choices;
}

/* A copy of `settings`, changed by those of the options that are delivery settings or `read`. A
 * marker is COLUMN=VALUE[,VALUE...], and "none" leaves a role to no column. VARVE_USAGE for a bad
 * value. */
VvSettings *vv_settings_override(const VvSettings *settings, VvOptions options, VarveError *error);
/* The same for one option, in place. */
VvOk vv_settings_take(VvSettings *settings, VvOption option, const char *value, VarveError *error);

/* The roles and a window's bounds, as JSON. Part of the stored format. `recalled` has a bit for
 * each role that no flag or model gave, but an earlier load. */
char *vv_roles_encode(const VvSettings *settings, unsigned recalled);
VvOk vv_roles_decode(const char *text, VvSettings *settings, unsigned *recalled, VarveError *error);

#endif
