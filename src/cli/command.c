#include "cli/command.h"

#include "base/options.h"
#include "base/text.h"
#include "cli/console.h"

const Command *const all_commands[] = {
    &load_command,    &show_command,      &history_command,
    &changes_command, &log_command,       &errors_command,
    &tables_command,  &serve_command,     &undo_command,
    &erase_command,   &verify_command,    &import_command,
    &query_command,   &init_command,      &model_command,
    &apply_command,   &contracts_command, &snapshot_command,
    &objects_command, &sql_command,       NULL,
};

const Flag warehouse_flags[] = {
    {"db", "PATH",
     "The warehouse. Default: VARVE_DB, else `warehouse:` in the model, else "
     "warehouse.duckdb.",
     NULL},
    {"model", "FILE", "The model. Default: varve.yml, if the working folder has one.", NULL},
    {"wait", "SECONDS", "How long to wait for a warehouse that another process holds.", NULL},
    {"memory", "SIZE", "The most memory the engine may use, such as 2GB.", NULL},
    {0},
};

const Flag program_flags[] = {
    {"help", NULL, "Print help. Also -h.", NULL},
    {"version", NULL, "Print the version.", NULL},
    {0},
};

static const Flag rows_flags[] = {
    {"format", "FORMAT", "Default: what the ending of --output says, else table.", format_names},
    {"output", "FILE", "Write to FILE, which is replaced only once the result is complete.", NULL},
    {0},
};

static const Flag text_flags[] = {
    {"output", "FILE", "Write to FILE instead of standard output.", NULL},
    {0},
};

VarveStatus command_report(const Call *call, VarveStatus status, VarveRows *rows,
                           const TableStyle *style, VarveError *error) {
    const bool has_report = status == VARVE_OK || rows != NULL; /* a series may be partly refused */
    status = output_rows(call->output, status, rows, style, error);
    if (has_report && vv_option_flag(call->options, VV_OPT_DRY_RUN)) {
        console_note("this was a dry run: nothing was written");
    }
    return status;
}

const Flag *output_flags(OutputKind kind) {
    return kind == OUTPUT_TEXT ? text_flags : rows_flags;
}

const Flag *flag_find(const Flag *flags, const char *name) {
    for (const Flag *flag = flags; flag != NULL && flag->name != NULL; flag++) {
        if (g_str_equal(flag->name, name)) {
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
