#include "base/text.h"
#include "cli/commands/definition.h"

enum { CONTEXT_LINES = 3 };

static bool is_near_change(const GPtrArray *lines, guint place) {
    const guint end = MIN(lines->len, place + CONTEXT_LINES + 1);
    for (guint i = place - MIN(place, CONTEXT_LINES); i < end; i++) {
        if (*(const char *)lines->pdata[i] != ' ') {
            return true;
        }
    }
    return false;
}

static const char *mark_of(const char *change) {
    if (g_str_equal(change, "kept")) {
        return "  ";
    }
    return g_str_equal(change, "added") ? "+ " : "- ";
}

/* Prints the changed lines with a few around them, and frees `rows`. */
static VarveStatus print_diff(Output *output, VarveRows *rows, VarveError *error) {
    g_autoptr(GPtrArray) lines = vv_strings_new();
    while (varve_rows_next(rows, error)) {
        g_ptr_array_add(lines, g_strconcat(mark_of(varve_rows_text(rows, 0, NULL)),
                                           varve_rows_text(rows, 3, NULL), "\n", NULL));
    }
    varve_rows_free(rows);
    g_autoptr(GString) text = g_string_new(NULL);
    guint shown = 0;
    for (guint i = 0; i < lines->len; i++) {
        if (is_near_change(lines, i)) {
            g_string_append(text, lines->pdata[i]);
            shown++;
        } else if (i == 0 || is_near_change(lines, i - 1)) {
            g_string_append(text, "...\n");
        }
    }
    return output_text(output, shown > 0 ? text->str : "no difference\n", error);
}

static VarveStatus run(const Call *call, VarveError *error) {
    const TableStyle style = {.hidden = VV_WORDS("definition")};
    VarveRows *rows = NULL;
    VarveStatus status =
        varve_objects(call->varve, call->arguments[0], call->options, &rows, error);
    if (status == VARVE_OK && vv_option_is_given(call->options, VV_OPT_DIFF) &&
        call->output->format == FORMAT_TABLE) {
        return print_diff(call->output, rows, error);
    }
    return output_rows(call->output, status, rows, &style, error);
}

static const Flag flags[] = {
    {VV_OPT_DIFF, "A B", "Compare two versions line by line. Version 0 is empty."},
    {0},
};

static const Example examples[] = {
    {"Every table, view, index and macro, by schema", "varve objects"},
    {"The versions of one", "varve objects his.customer"},
    {"What its second version changed", "varve objects his.customer --diff 1 2"},
    {"The whole of its second version", "varve objects his.customer --diff 0 2"},
    {0},
};

const Command objects_command = {
    .name = "objects",
    .synonyms = VV_WORDS("ddl", "definitions"),
    .arguments = "[NAME]",
    .max_arguments = 1,
    .summary = "Show how the definitions of tables, views and macros changed",
    .description =
        "Each change to a definition in the warehouse is a numbered version. A change made by hand "
        "is noticed when varve next writes. NAME is SCHEMA.NAME, or a name that only one schema "
        "has.\n"
        "The table format leaves out each version's definition. The other formats have it.",
    .flags = flags,
    .examples = examples,
    .run = run,
};
