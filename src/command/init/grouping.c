/* Groups the files into tables, by their names. */
#include <string.h>

#include "base/text.h"
#include "command/init/draft.h"
#include "source/files/files.h"

static void free_draft(void *data) {
    VvDraft *draft = data;
    g_free(draft->name);
    g_free(draft->pattern);
    g_ptr_array_unref(draft->paths);
    g_ptr_array_unref(draft->arguments);
    vv_table_free(draft->table);
    g_ptr_array_unref(draft->remarks);
    g_ptr_array_unref(draft->complete);
    g_ptr_array_unref(draft->key);
    g_free(draft);
}

static VvDraft *find_or_add_draft(GPtrArray *drafts, const char *name) {
    for (guint i = 0; i < drafts->len; i++) {
        if (vv_name_equal(((VvDraft *)drafts->pdata[i])->name, name)) {
            return drafts->pdata[i];
        }
    }
    VvDraft *draft = g_new0(VvDraft, 1);
    draft->name = g_strdup(name);
    draft->paths = vv_strings_new();
    draft->arguments = vv_strings_new();
    draft->remarks = g_ptr_array_new();
    draft->complete = g_ptr_array_new();
    draft->key = g_ptr_array_new();
    g_ptr_array_add(drafts, draft);
    return draft;
}

/* shop_changes.csv beside shop.csv cannot have the name of that table's view. */
static void avoid_view_names(const GPtrArray *drafts, VvDraft *draft) {
    g_autoptr(VvModel) shorter = vv_model_new();
    for (guint i = 0; i < drafts->len; i++) {
        const VvDraft *other = drafts->pdata[i];
        if (strlen(other->name) < strlen(draft->name)) {
            vv_model_put_table(shorter, vv_table_new(other->name));
        }
    }
    g_autoptr(VvTable) table = vv_table_new(draft->name);
    VarveError collision = {0};
    if (!vv_model_check_table_name(shorter, table, &collision)) {
        g_free(draft->name);
        draft->name = g_strconcat(table->name, "_table", NULL);
    }
}

/* A part stands for the folder that was named, which is one delivery. */
static void add_file(GPtrArray *drafts, const VvListedFile *file) {
    const bool is_part = vv_file_is_part(file);
    g_autofree char *path = is_part ? vv_file_folder(file) : g_strdup(file->path);
    g_autofree char *name = vv_init_table_name(path);
    const VvDraft *draft = find_or_add_draft(drafts, name);
    if (!is_part || !g_ptr_array_find_with_equal_func(draft->paths, path, g_str_equal, NULL)) {
        g_ptr_array_add(draft->arguments, vv_file_argument(file, path));
        g_ptr_array_add(draft->paths, g_steal_pointer(&path));
    }
}

GPtrArray *vv_init_group(const char *const *arguments, VvMonitor *monitor, VarveError *error) {
    g_autoptr(GPtrArray) drafts = g_ptr_array_new_with_free_func(free_draft);
    g_autoptr(GPtrArray) files = vv_files_list(arguments, monitor, error);
    if (files == NULL) {
        return NULL;
    }
    for (guint i = 0; i < files->len; i++) {
        add_file(drafts, files->pdata[i]);
    }
    for (guint i = 0; i < drafts->len; i++) {
        avoid_view_names(drafts, drafts->pdata[i]);
    }
    return g_steal_pointer(&drafts);
}
