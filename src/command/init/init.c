/* Has the files of each table examined, and writes the model file. */
#include "command/init/init.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "command/init/draft.h"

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

/* The model has the options that describe the files. */
static void append_load(GString *commands, const VvDraft *draft, VvOptions options) {
    const bool dated = is_series(draft->paths);
    g_string_append(commands, "\n  varve load");
    append_word(commands, draft->name);
    for (guint i = 0; i < (dated ? draft->paths->len : 1); i++) {
        append_word(commands, draft->paths->pdata[i]);
    }
    g_string_append(commands, dated ? " --at name" : "");
    if (vv_option_is_given(options, VV_OPT_MODEL)) {
        g_string_append(commands, " --model");
        append_word(commands, vv_option_text(options, VV_OPT_MODEL));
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
    g_autoptr(GPtrArray) drafts = vv_init_group(files, &varve->monitor, error);
    if (drafts == NULL || !examine_all(drafts, options, &varve->monitor, error)) {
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
