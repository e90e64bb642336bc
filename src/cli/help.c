#include "cli/help.h"

#include <string.h>

enum { PAGE_WIDTH = 80, COMMAND_COLUMN = 12, FLAG_COLUMN = 28 };

static const Example first_steps[] = {
    {"Start a history, then add the next extract",
     "varve load customer monday.csv --key id --at 2024-01-01\n"
     "  varve load customer friday.csv --at 2024-01-05"},
    {"See what the latest load changed", "varve changes customer"},
    {"Look at the table as it was", "varve show customer --at 2024-01-03"},
    {0},
};

/* Appends `text` from column `indent` on, breaking lines between words. */
static void append_wrapped(GString *page, const char *text, int indent) {
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    glong column = indent;
    for (char **word = words; *word != NULL; word++) {
        glong length = g_utf8_strlen(*word, -1);
        if (column > indent && column + 1 + length > PAGE_WIDTH) {
            g_string_append_printf(page, "\n%*s", indent, "");
            column = indent;
        }
        const char *gap = column > indent ? " " : "";
        g_string_append_printf(page, "%s%s", gap, *word);
        column += (glong)strlen(gap) + length;
    }
    g_string_append_c(page, '\n');
}

static void append_paragraphs(GString *page, const char *text) {
    g_auto(GStrv) paragraphs = g_strsplit(text, "\n", -1);
    for (char **paragraph = paragraphs; *paragraph != NULL; paragraph++) {
        g_string_append_c(page, '\n');
        append_wrapped(page, *paragraph, 0);
    }
}

static void append_entry(GString *page, const char *term, const char *text, int column) {
    g_string_append_printf(page, "  %-*s ", column - 3, term);
    append_wrapped(page, text, column);
}

char *help_flag_term(const Flag *flag) {
    return g_strjoin("", "--", vv_option_name(flag->option), " ", flag->value, NULL);
}

char *help_flag_text(const Flag *flag) {
    if (flag_choices(flag) == NULL) {
        return g_strdup(flag->help);
    }
    g_autofree char *choices = g_strjoinv(", ", (char **)flag_choices(flag));
    return g_strdup_printf("One of: %s. %s", choices, flag->help);
}

static void append_flags(GString *page, const Flag *flags) {
    for (const Flag *flag = flags; flag != NULL && flag->option != VV_NO_OPTION; flag++) {
        g_autofree char *term = help_flag_term(flag);
        g_autofree char *text = help_flag_text(flag);
        append_entry(page, term, text, FLAG_COLUMN);
    }
}

static void append_examples(GString *page, const Example *examples) {
    g_string_append(page, "\nExamples:");
    for (const Example *example = examples; example->line != NULL; example++) {
        g_string_append_printf(page, "\n  # %s\n  %s\n", example->purpose, example->line);
    }
}

static void append_general_page(GString *page) {
    g_string_append(page, "varve turns repeated extracts of a table into history.\n\n"
                          "Usage: varve COMMAND [ARGUMENT...] [FLAG...]\n\nCommands:\n");
    for (const Command *const *command = all_commands; *command != NULL; command++) {
        append_entry(page, (*command)->name, (*command)->summary, COMMAND_COLUMN);
    }
    g_string_append(page, "\nFlags of every command:\n");
    append_flags(page, warehouse_flags);
    append_flags(page, program_flags);
    append_examples(page, first_steps);
    append_paragraphs(page, "Exit status: " HELP_EXIT_STATUSES "\n"
                            "`varve help COMMAND` gives a command's own flags and examples.");
}

static void append_command_page(GString *page, const Command *command) {
    g_string_append_printf(page, "%s.\n\nUsage: varve %s %s%s[FLAG...]\n", command->summary,
                           command->name, command->arguments,
                           *command->arguments != '\0' ? " " : "");
    append_paragraphs(page, command->description);
    append_examples(page, command->examples);
    g_string_append(page, "\nFlags:\n");
    append_flags(page, command->flags);
    append_flags(page, output_flags(command->prints));
    g_string_append(page, "\nFlags of every command (see `varve help`):");
    for (const Flag *flag = warehouse_flags; flag->option != VV_NO_OPTION; flag++) {
        g_string_append_printf(page, " --%s", vv_option_name(flag->option));
    }
    g_string_append_c(page, '\n');
}

char *help_page(const Command *command) {
    GString *page = g_string_new("");
    if (command == NULL) {
        append_general_page(page);
    } else {
        append_command_page(page, command);
    }
    return g_string_free(page, FALSE);
}
