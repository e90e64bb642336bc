/* Settings as data. One entry in a list of settings.c makes a setting readable from varve.yml and
 * flags, printable, storable and comparable. Private to src/model. */
#ifndef VV_MODEL_SETTING_H
#define VV_MODEL_SETTING_H

#include "model/model.h"
#include "model/node.h"

typedef struct VvSetting VvSetting;

/* How one sort of value passes between a node and `owner`, the structure that holds the setting. */
typedef struct {
    VvOk (*read)(const VvSetting *setting, const VvNode *node, void *owner, VarveError *error);
    VvNode *(*write)(const VvSetting *setting, const void *owner); /* NULL if it is not set */
    VvNode *(*from_flag)(const char *value, VarveError *error);    /* optional: else one scalar */
    bool (*only_adds)(const void *before, const void *after);      /* optional: needs no `apply` */
    bool compares_as_names;
} VvValueKind;

struct VvSetting {
    const char *name;
    const char *flag; /* delivery settings only */
    const VvValueKind *kind;
    size_t offset;              /* of its member in the owner, for the kinds that take any member */
    const char *const *choices; /* in the order of their enum */
    unsigned first_choice;      /* the enum value of choices[0]; a lower one means "not set" */
    const char *standard;       /* the default's spelling, which is never written */
    const char *fixed_because;  /* why it cannot change after a load; NULL if it can */
    bool may_be_set_late;       /* fixed only once it has a value */
    bool is_freed_by_undo;      /* fixed only while a load stands */
};

extern const VvValueKind vv_text_kind, vv_name_kind, vv_names_kind, vv_choice_kind, vv_switch_kind,
    vv_int_kind, vv_int64_kind, vv_key_kind, vv_type_kind, vv_zone_kind, vv_limit_kind,
    vv_marker_kind, vv_track_kind, vv_styles_kind, vv_checks_kind, vv_source_kind;

/* For the functions of a kind, in which `setting` and `owner` are parameters. */
#define MEMBER(type) G_STRUCT_MEMBER(type, owner, setting->offset)
/* Says that the setting cannot have this value. Returns false. */
bool vv_setting_fail(const VvSetting *setting, const VvNode *node, VarveError *error);
VvOk vv_setting_check_scalar(const VvSetting *setting, const VvNode *node, VarveError *error);
/* One value is as good as a list of one. */
VvOk vv_setting_read_strings(const VvSetting *setting, const VvNode *node, GPtrArray *strings,
                             VarveError *error);
VvNode *vv_setting_count(gint64 count);

/* Each list ends with a NULL name. "State" is what only the catalogue holds. */
extern const VvSetting vv_table_settings[], vv_table_state[];   /* of a VvTable */
extern const VvSetting vv_delivery_settings[];                  /* of a VvSettings */
extern const VvSetting vv_model_settings[];                     /* of a VvModel */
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

#endif
