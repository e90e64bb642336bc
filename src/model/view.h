/* The user's own views: the top-level `views` of the model. */
#ifndef VV_MODEL_VIEW_H
#define VV_MODEL_VIEW_H

#include "model/model.h"

typedef struct {
    char *name;
    char *sql; /* without a final semicolon; NULL where varve.yml asks to remove the view */
    bool persists;
    bool is_made; /* known to the applied model alone: varve has created its object */
} VvView;

GPtrArray *vv_view_list_new(void);
/* NULL if there is none. */
VvView *vv_model_view(const VvModel *model, const char *name);
/* Appends a view without SQL. */
VvView *vv_model_add_view(VvModel *model, const char *name);

/* Everything about an applied view. Part of the stored format. */
char *vv_view_encode(const VvView *view);
/* Adds the view to `model`. */
VvOk vv_view_decode(VvModel *model, const char *text, VarveError *error);

#endif
