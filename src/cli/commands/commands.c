#include "cli/commands/commands.h"

#include "base/text.h"
#include "cli/commands/definition.h"
#include "engine/dialect.h"

const Command *const all_commands[] = {
    &sync_command,     &status_command,  &syncs_command,   &load_command,
    &show_command,     &history_command, &changes_command, &log_command,
    &times_command,    &errors_command,  &tables_command,  &lineage_command,
    &serve_command,    &undo_command,    &erase_command,   &rebuild_command,
    &rename_command,   &drop_command,    &prune_command,   &maintain_command,
    &copy_command,     &verify_command,  &import_command,  &query_command,
    &init_command,     &model_command,   &apply_command,   &contracts_command,
    &snapshot_command, &objects_command, &sql_command,     NULL,
};

const Flag warehouse_flags[] = {
    {VV_OPT_DB, "PATH",
     "The warehouse: a DuckDB file, or a postgresql:// or trino:// address. Default: VARVE_DB, "
     "else `warehouse:` in the model, else "
     "warehouse.duckdb."},
    {VV_OPT_MODEL, "FILE", "The model. Default: varve.yml, if the working folder has one."},
    {VV_OPT_WAIT, "SECONDS",
     "How long to wait for a warehouse that another process holds. Default: 60."},
    {VV_OPT_MEMORY, "SIZE", "The most memory the engine may use, such as 2GB."},
    {0},
};

const Flag program_flags[] = {
    {VV_OPT_HELP, NULL, "Print help. Also -h."},
    {VV_OPT_VERSION, NULL, "Print the version."},
    {0},
};

static const Flag rows_flags[] = {
    {VV_OPT_FORMAT, "FORMAT", "Default: what the ending of --output says, else table."},
    {VV_OPT_OUTPUT, "FILE", "Write to FILE, which is replaced only once the result is complete."},
    {0},
};

static const Flag text_flags[] = {
    {VV_OPT_OUTPUT, "FILE", "Write to FILE instead of standard output."},
    {0},
};

const Flag *output_flags(OutputKind kind) {
    return kind == OUTPUT_TEXT ? text_flags : rows_flags;
}

const char *const *flag_choices(const Flag *flag) {
    static const char *const DIALECTS[] = {VV_DIALECT_NAMES, NULL}; /* which base/ cannot know */
    return flag->option == VV_OPT_DIALECT ? DIALECTS : vv_option_choices(flag->option);
}

const Flag *flag_find(const Flag *flags, const char *name) {
    for (const Flag *flag = flags; flag != NULL && flag->option != VV_NO_OPTION; flag++) {
        if (g_str_equal(vv_option_name(flag->option), name)) {
            return flag;
        }
    }
    return NULL;
}

static const char *nearest_command(const char *word) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const Command *const *command = all_commands; *command != NULL; command++) {
        if ((*command)->synonyms != NULL && g_strv_contains((*command)->synonyms, word)) {
            return (*command)->name;
        }
        g_ptr_array_add(names, (char *)(*command)->name);
    }
    g_ptr_array_add(names, "help");
    g_ptr_array_add(names, "--version");
    g_ptr_array_add(names, NULL);
    return vv_nearest(word, (const char *const *)names->pdata);
}

const Command *command_find(const char *name, VarveError *error) {
    for (const Command *const *command = all_commands; *command != NULL; command++) {
        if (g_str_equal((*command)->name, name)) {
            return *command;
        }
    }
    g_autofree char *shown = vv_excerpt(name, -1);
    const char *nearest = nearest_command(name);
    vv_fail(error, VARVE_USAGE, "unknown command %s", shown);
    if (nearest != NULL) {
        vv_hint(error, "did you mean `varve %s`?", nearest);
    } else {
        vv_hint(error, "`varve help` lists the commands");
    }
    return NULL;
}
