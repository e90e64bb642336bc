/* Groups the files into tables, has each examined, and writes the model file. */
#include "command/init/init.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "command/init/draft.h"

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
    draft->paths = g_ptr_array_new_null_terminated(1, NULL, TRUE);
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

static GPtrArray *group_files(const char *const *files) {
    GPtrArray *drafts = g_ptr_array_new_with_free_func(free_draft);
    for (; *files != NULL; files++) {
        g_autofree char *name = vv_init_table_name(*files);
        g_ptr_array_add(find_or_add_draft(drafts, name)->paths, (char *)*files);
    }
    for (guint i = 0; i < drafts->len; i++) {
        avoid_view_names(drafts, drafts->pdata[i]);
    }
    return drafts;
}

static bool refuse_existing(const char *path, VarveError *error) {
    vv_fail(error, VARVE_USAGE, "%s exists already, and init never overwrites", path);
    return vv_hint(error, "print the suggestion with --dry-run, or write it to another file with "
                          "--model FILE");
}

static VvOk write_new_file(const char *path, const char *text, VarveError *error) {
    FILE *file = fopen(path, "wx");
    if (file == NULL && errno == EEXIST) {
        return refuse_existing(path, error);
    }
    bool written = file != NULL && fputs(text, file) >= 0;
    if (file != NULL && fclose(file) == 0 && written) {
        return true;
    }
    vv_fail(error, VARVE_FAILURE, "cannot write %s: %s", path, g_strerror(errno));
    if (file != NULL) {
        (void)remove(path);
    }
    return vv_hint(error, "choose another place with --model FILE");
}

static void append_word(GString *command, const char *word) {
    bool is_plain = g_regex_match_simple("^[-\\w./=:+,@]+\\z", word, G_REGEX_RAW, 0);
    g_autofree char *quoted = is_plain ? g_strdup(word) : g_shell_quote(word);
    g_string_append_printf(command, " %s", quoted);
}

/* Whether --at name makes each file a delivery of its own. */
static bool is_series(const GPtrArray *paths) {
    g_autofree VvTime *times = g_new0(VvTime, paths->len);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint i = 0; i < paths->len; i++) {
        if (!vv_time_in_name(paths->pdata[i], NULL, &times[i]) ||
            !g_hash_table_add(seen, &times[i])) {
            return false;
        }
    }
    return true;
}

/* Every option of init but "dry-run" means the same to load. */
static void append_load(GString *commands, const VvDraft *draft, VvOptions options) {
    const bool dated = is_series(draft->paths);
    g_string_append(commands, "\n  varve load");
    append_word(commands, draft->name);
    for (guint i = 0; i < (dated ? draft->paths->len : 1); i++) {
        append_word(commands, draft->paths->pdata[i]);
    }
    g_string_append(commands, dated ? " --at name" : "");
    for (; options != NULL && options[0] != NULL; options += 2) {
        if (!g_str_equal(options[0], vv_option_name(VV_OPT_DRY_RUN))) {
            g_string_append_printf(commands, " --%s", options[0]);
            append_word(commands, options[1]);
        }
    }
}

static void tell_next_step(VvMonitor *monitor, const char *path, const GPtrArray *drafts,
                           VvOptions options) {
    g_autoptr(GString) commands = g_string_new("");
    for (guint i = 0; i < drafts->len; i++) {
        append_load(commands, drafts->pdata[i], options);
    }
    vv_notify(monitor, VARVE_NOTE, NULL, "wrote %s; check its keys and types, then run:%s", path,
              commands->str);
}

static VvOk examine_all(const GPtrArray *drafts, VvOptions options, VvMonitor *monitor,
                        VarveError *error) {
    for (guint i = 0; i < drafts->len; i++) {
        VvDraft *draft = drafts->pdata[i];
        if (!vv_init_examine(draft, options, monitor, error)) {
            return false;
        }
        const VvColumn *id = vv_table_column(draft->table, "id");
        if (id != NULL && draft->key->len > 0 && !g_ptr_array_find(draft->key, id, NULL)) {
            vv_notify(monitor, VARVE_WARNING,
                      "if it should be, set it as `key`; load then lists the rows at fault",
                      "%s: column %s is not the suggested key, which must be filled and unique "
                      "in each file",
                      draft->name, id->name);
        }
        if (draft->key->len == 0) {
            vv_notify(monitor, VARVE_WARNING, "if some columns identify a row, set them as `key`",
                      "found no key for %s: %s", draft->name,
                      draft->rows == 0 ? "there are no rows"
                                       : "no column, pair or triple that was tried is filled and "
                                         "unique in each file");
        }
    }
    return true;
}

char *vv_command_init(Varve *varve, const char *const *files, VvOptions options,
                      VarveError *error) {
    const char *given = vv_option_text(options, VV_OPT_MODEL);
    const char *path = given != NULL ? given : VV_DEFAULT_MODEL;
    const bool writes = !vv_option_flag(options, VV_OPT_DRY_RUN);
    if (writes && g_file_test(path, G_FILE_TEST_EXISTS)) {
        refuse_existing(path, error);
        return NULL;
    }
    g_autoptr(GPtrArray) drafts = group_files(files);
    if (!examine_all(drafts, options, &varve->monitor, error)) {
        return NULL;
    }
    g_autofree char *yaml = vv_init_yaml(drafts);
    if (writes) {
        if (!write_new_file(path, yaml, error)) {
            return NULL;
        }
        tell_next_step(&varve->monitor, path, drafts, options);
    }
    return g_steal_pointer(&yaml);
}
