/* The steps of vv_exposed_follow. Private to src/publish. */
#ifndef VV_PUBLISH_EXPOSED_STEPS_H
#define VV_PUBLISH_EXPOSED_STEPS_H

#include "engine/sql.h"
#include "model/view.h"
#include "publish/exposed/exposed.h"

/* A table, view or routine of the warehouse. */
typedef struct {
    char *schema, *name;
    char *definition; /* NULL for a table */
} VvNamedObject;

typedef struct {
    VvEngine *engine;
    VvModel *applied;
    const VvExposure *exposure;
    bool views_changed;
    GPtrArray *removed; /* names */
    GPtrArray *objects; /* VvNamedObject, as they were before any view was made */
    VarveError *error;
} VvExposing;

/* A view with what it reads, itself or through other views. */
typedef struct {
    VvView *view;
    GPtrArray *views;   /* VvView, borrowed: those that it names */
    GPtrArray *guessed; /* those that hand-made objects name, where it may read these */
    bool reads_written; /* the table whose rows changed */
    bool reads_unknown; /* something that may in turn read any table or view */
    char *awaited;      /* what needs a load before the view can exist, or NULL */
} VvViewNeeds;

/* Brings the definitions in `applied` in line with the wanted ones, and drops what they replace. */
VvOk vv_exposed_take(VvExposing *work);
/* Refuses the removal of a view that another, the model's or one made by hand, still names. */
VvOk vv_exposed_check_removed(const VvExposing *work);

/* A VvViewNeeds for each applied view, after those that it reads. A cycle is VARVE_USAGE. */
GPtrArray *vv_exposed_order(const VvExposing *work);
bool vv_exposed_exists(const VvExposing *work, const char *schema, const char *name);
/* Whether `sql` names exposed.NAME. */
VvOk vv_exposed_is_named(const char *sql, const char *name);

/* Each works on one view's object. Those that change `is_made` save the view. */
VvOk vv_exposed_parse(const VvExposing *work, const VvView *view);
VvOk vv_exposed_make(const VvExposing *work, VvView *view);
VvOk vv_exposed_refill(const VvExposing *work, const VvView *view);
VvOk vv_exposed_drop(const VvExposing *work, VvView *view);
VvOk vv_exposed_save(const VvExposing *work, const VvView *view);

#endif
