#include "cli/help.h"
#include "manual/manual.h"

/* One line of roff: the macro as it is, then the text with nothing in it that roff would act on. */
static void put(GString *out, const char *macro, const char *text) {
    static const char *const escapes[][2] = {{"\\", "\\e"},   {"-", "\\-"},   {"'", "\\(aq"},
                                             {"\"", "\\(dq"}, {"`", "\\(ga"}, {"\n", "\n\\&"}};
    g_autoptr(GString) escaped = g_string_new(text);
    for (size_t i = 0; i < G_N_ELEMENTS(escapes); i++) {
        g_string_replace(escaped, escapes[i][0], escapes[i][1], 0);
    }
    g_string_append_printf(out, "%s\\&", macro);
    for (const char *at = escaped->str; *at != '\0'; at = g_utf8_next_char(at)) {
        g_string_append_printf(out, g_ascii_isprint(*at) || *at == '\n' ? "%c" : "\\[u%04X]",
                               g_utf8_get_char(at));
    }
    g_string_append_c(out, '\n');
}

static void put_flags(GString *out, const Flag *flags) {
    for (const Flag *flag = flags; flag != NULL && flag->name != NULL; flag++) {
        g_autofree char *term = help_flag_term(flag);
        g_autofree char *text = help_flag_text(flag);
        put(out, ".TP\n.B ", term);
        put(out, "", text);
    }
}

static void put_command(GString *out, const Command *command) {
    g_autofree char *usage = g_strjoin(" ", "varve", command->name, command->arguments, NULL);
    g_auto(GStrv) paragraphs = g_strsplit(command->description, "\n", -1);
    put(out, ".SS ", usage);
    for (char **paragraph = paragraphs; *paragraph != NULL; paragraph++) {
        put(out, paragraph == paragraphs ? "" : ".PP\n", *paragraph);
    }
    put_flags(out, command->flags);
    put_flags(out, output_flags(command->prints));
    for (const Example *example = command->examples; example->line != NULL; example++) {
        put(out, ".PP\n", example->purpose);
        put(out, ".RS\n.EX\n", example->line);
        g_string_append(out, ".EE\n.RE\n");
    }
}

void write_man(GString *out) {
    g_string_append_printf(out, ".TH VARVE 1 \"\" \"varve %s\"\n", varve_version());
    g_string_append(out, ".SH NAME\nvarve \\- turn repeated extracts of a table into history\n");
    put(out, ".SH SYNOPSIS\n", "varve COMMAND [ARGUMENT...] [FLAG...]");
    put(out, ".SH ", "FLAGS OF EVERY COMMAND");
    put_flags(out, warehouse_flags);
    put_flags(out, program_flags);
    put(out, ".SH ", "COMMANDS");
    for (const Command *const *command = all_commands; *command != NULL; command++) {
        put_command(out, *command);
    }
    put(out, ".SH EXIT STATUS\n", HELP_EXIT_STATUSES);
    put(out, ".SH SEE ALSO\n",
        "The manual in share/doc/varve, below the prefix of the installation.");
}
