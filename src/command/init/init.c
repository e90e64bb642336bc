/* Has the files of each table examined, or a database, and writes the model file. */
#include "command/init/init.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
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
    g_autofree char *quoted = vv_shell_word(word);
    g_string_append_printf(command, " %s", quoted);
}

static void append_model(GString *command, VvOptions options) {
    if (vv_option_is_given(options, VV_OPT_MODEL)) {
        g_string_append(command, " --model");
        append_word(command, vv_option_text(options, VV_OPT_MODEL));
    }
}

static void append_sync(GString *commands, VvOptions options) {
    g_string_append(commands, "\n  varve sync");
    append_model(commands, options);
}

/* The model has the options that describe the files. */
static void append_load(GString *commands, const VvDraft *draft, VvOptions options) {
    const bool dated = vv_init_is_series(draft->paths);
    g_string_append(commands, "\n  varve load");
    append_word(commands, draft->name);
    for (guint i = 0; i < (dated ? draft->paths->len : 1); i++) {
        append_word(commands, draft->paths->pdata[i]);
    }
    g_string_append(commands, dated ? " --at name" : "");
    append_model(commands, options);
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

/* Each gives the YAML, and appends what to do once it is written. */
static char *suggest_for_files(const char *const *files, const char *path, VvOptions options,
                               VvMonitor *monitor, GString *next, VarveError *error) {
    g_autoptr(GPtrArray) drafts = vv_init_group(files, monitor, error);
    if (drafts == NULL || !examine_all(drafts, options, monitor, error)) {
        return NULL;
    }
    bool has_source = false;
    g_string_append(next, "check its keys and types, then run:");
    for (guint i = 0; i < drafts->len; i++) {
        VvDraft *draft = drafts->pdata[i];
        draft->pattern = vv_init_pattern(draft->paths, path, monitor);
        has_source = has_source || draft->pattern != NULL;
        if (draft->pattern == NULL) {
            append_load(next, draft, options);
        }
    }
    if (has_source) {
        append_sync(next, options);
    }
    return vv_init_yaml(drafts);
}

static char *suggest_for_database(const char *connection, VvOptions options, VvMonitor *monitor,
                                  GString *next, VarveError *error) {
    g_autoptr(VvSourceDraft) draft = vv_init_source(connection, monitor, error);
    if (draft == NULL) {
        return NULL;
    }
    g_string_append_printf(next,
                           "it brings %u table%s. Read it through, then run:", draft->tables->len,
                           draft->tables->len == 1 ? "" : "s");
    for (guint i = 0; i < draft->variables->len; i++) {
        g_string_append_printf(next, "\n  export %s=...", (const char *)draft->variables->pdata[i]);
    }
    append_sync(next, options);
    return vv_init_source_yaml(draft);
}

/* The arguments are not shown, since one may hold a password. */
static VvOk check_alone(const char *const *arguments, VarveError *error) {
    for (size_t i = 0; arguments[1] != NULL && arguments[i] != NULL; i++) {
        if (vv_init_is_connection(arguments[i])) {
            vv_fail(error, VARVE_USAGE, "init takes either files or one database");
            return vv_hint(error, "put a connection string in quotes; for more, run init with "
                                  "--dry-run for each, and join what it prints");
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
    if (!check_alone(files, error)) {
        return NULL;
    }
    VvMonitor *monitor = &varve->monitor;
    g_autoptr(GString) next = g_string_new("");
    g_autofree char *yaml = vv_init_is_connection(files[0])
                                ? suggest_for_database(files[0], options, monitor, next, error)
                                : suggest_for_files(files, path, options, monitor, next, error);
    if (yaml != NULL && writes) {
        if (!write_new_file(path, yaml, error)) {
            return NULL;
        }
        vv_notify(monitor, VARVE_NOTE, NULL, "wrote %s; %s", path, next->str);
    }
    return g_steal_pointer(&yaml);
}
