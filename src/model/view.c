#include "model/view.h"

#include "base/text.h"

static void free_view(void *data) {
    VvView *view = data;
    g_free(view->name);
    g_free(view->sql);
    g_free(view);
}

GPtrArray *vv_view_list_new(void) {
    return g_ptr_array_new_with_free_func(free_view);
}

VvView *vv_model_view(const VvModel *model, const char *name) {
    for (guint i = 0; i < model->views->len; i++) {
        VvView *view = model->views->pdata[i];
        if (vv_name_equal(view->name, name)) {
            return view;
        }
    }
    return NULL;
}

VvView *vv_model_add_view(VvModel *model, const char *name) {
    VvView *view = g_new0(VvView, 1);
    view->name = g_strdup(name);
    g_ptr_array_add(model->views, view);
    return view;
}
