/* Groups the files into tables, by their names. */
#include <string.h>

#include "base/text.h"
#include "command/init/draft.h"
#include "source/files/files.h"

static void free_draft(void *data) {
    VvDraft *draft = data;
    g_free(draft->name);
    g_ptr_array_unref(draft->paths);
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

/* Whether a folder's files are parts of one table: they lie in name=value folders, or are named
 * alike but for a number that is no date, as part-00000.csv is. */
static bool are_parts(const GPtrArray *files) {
    g_autofree char *first = vv_init_table_name(((const VvListedFile *)files->pdata[0])->path);
    const size_t stem = strcspn(first, "0123456789");
    bool are_numbered = true;
    for (guint i = 0; i < files->len; i++) {
        const VvListedFile *file = files->pdata[i];
        g_autofree char *name = vv_init_table_name(file->path);
        if (file->folders > 1) {
            return true;
        }
        are_numbered = are_numbered && file->folders == 1 && strncmp(name, first, stem) == 0 &&
                       g_ascii_isdigit(name[stem]);
    }
    return are_numbered;
}

static void add_path(GPtrArray *drafts, const char *path) {
    g_autofree char *name = vv_init_table_name(path);
    g_ptr_array_add(find_or_add_draft(drafts, name)->paths, g_strdup(path));
}

GPtrArray *vv_init_group(const char *const *arguments, VvMonitor *monitor, VarveError *error) {
    g_autoptr(GPtrArray) drafts = g_ptr_array_new_with_free_func(free_draft);
    for (; *arguments != NULL; arguments++) {
        g_autoptr(GPtrArray) files = vv_files_list(VV_WORDS(*arguments), monitor, error);
        if (files == NULL) {
            return NULL;
        }
        const bool is_one = are_parts(files);
        for (guint i = 0; i < (is_one ? 1 : files->len); i++) {
            add_path(drafts, is_one ? *arguments : ((const VvListedFile *)files->pdata[i])->path);
        }
    }
    for (guint i = 0; i < drafts->len; i++) {
        avoid_view_names(drafts, drafts->pdata[i]);
    }
    return g_steal_pointer(&drafts);
}
