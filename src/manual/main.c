/* Writes the man page and the shells' completions at build time, from the commands' definitions.
 * Usage: write_manual FOLDER */
#include "cli/help.h"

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
    for (const Flag *flag = flags; flag != NULL && flag->option != VV_NO_OPTION; flag++) {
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

static void write_man(GString *out) {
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

typedef void FlagWriter(GString *out, const Command *command, const Flag *flag);

static void each_flag(GString *out, const Command *command, FlagWriter *write) {
    const Flag *lists[] = {command->flags, output_flags(command->prints), warehouse_flags,
                           program_flags};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        for (const Flag *flag = lists[i]; flag != NULL && flag->option != VV_NO_OPTION; flag++) {
            write(out, command, flag);
        }
    }
}

static void put_flag(GString *out, G_GNUC_UNUSED const Command *command, const Flag *flag) {
    g_string_append_printf(out, " --%s", vv_option_name(flag->option));
}

static void put_choices(GString *out, const Command *command, const Flag *flag) {
    if (flag_choices(flag) != NULL) {
        g_autofree char *choices = g_strjoinv(" ", (char **)flag_choices(flag));
        g_string_append_printf(out, "    *,%s,--%s,*) echo '%s' ;;\n", command->name,
                               vv_option_name(flag->option), choices);
    }
}

/* For bash and zsh. Where it offers nothing, they complete a file's name. */
static void put_offers(GString *out) {
    g_string_append(out, "# _varve_offers POSITION,COMMAND,PREVIOUS,CURRENT\n"
                         "_varve_offers() {\n    case $1 in\n    1,* | 2,help,*) echo 'help");
    for (const Command *const *command = all_commands; *command != NULL; command++) {
        g_string_append_printf(out, " %s", (*command)->name);
    }
    g_string_append(out, "' ;;\n    2,snapshot,*) echo 'create list verify' ;;\n");
    for (const Command *const *command = all_commands; *command != NULL; command++) {
        each_flag(out, *command, put_choices);
        g_string_append_printf(out, "    *,%s,*,-*) echo '", (*command)->name);
        each_flag(out, *command, put_flag);
        g_string_append(out, "' ;;\n");
    }
    g_string_append(out, "    esac\n}\n\n");
}

static void write_bash(GString *out) {
    put_offers(out);
    g_string_append(out, "_varve() {\n"
                         "    local offers\n"
                         "    offers=$(_varve_offers \"$COMP_CWORD,${COMP_WORDS[1]},$3,$2\")\n"
                         "    mapfile -t COMPREPLY < <(compgen -W \"$offers\" -- \"$2\")\n"
                         "}\n\ncomplete -o default -F _varve varve\n");
}

static void write_zsh(GString *out) {
    g_string_append(out, "#compdef varve\n\n");
    put_offers(out);
    g_string_append(
        out, "local place=\"$((CURRENT - 1)),$words[2],$words[CURRENT - 1],$words[CURRENT]\"\n"
             "compadd -- $(_varve_offers \"$place\") || _files\n");
}

static void put_fish_description(GString *out, const char *text) {
    g_autofree char *quoted = g_shell_quote(text);
    g_string_append_printf(out, " -d %s\n", quoted);
}

static void put_fish_flag(GString *out, const Command *command, const Flag *flag) {
    g_string_append_printf(out, "complete -c varve -n '__fish_seen_subcommand_from %s' -l %s%s",
                           command->name, vv_option_name(flag->option),
                           flag->value != NULL ? " -r" : "");
    if (flag_choices(flag) != NULL) {
        g_autofree char *choices = g_strjoinv(" ", (char **)flag_choices(flag));
        g_string_append_printf(out, " -f -a '%s'", choices);
    }
    put_fish_description(out, flag->help);
}

static void write_fish(GString *out) {
    for (const Command *const *command = all_commands; *command != NULL; command++) {
        g_string_append_printf(out, "complete -c varve -n __fish_use_subcommand -f -a %s",
                               (*command)->name);
        put_fish_description(out, (*command)->summary);
        each_flag(out, *command, put_fish_flag);
    }
    g_string_append(
        out, "complete -c varve -n '__fish_prev_arg_in snapshot' -f -a 'create list verify'\n");
}

static const struct {
    const char *name;
    void (*write)(GString *out);
} forms[] = {{"man", write_man}, {"bash", write_bash}, {"zsh", write_zsh}, {"fish", write_fish}};

int main(int argc, char **argv) {
    for (size_t i = 0; argc == 2 && i < G_N_ELEMENTS(forms); i++) {
        g_autoptr(GString) text = g_string_new("");
        g_autofree char *path = g_build_filename(argv[1], forms[i].name, NULL);
        g_autoptr(GError) error = NULL;
        forms[i].write(text);
        if (!g_file_set_contents(path, text->str, (gssize)text->len, &error)) {
            g_printerr("error: %s\n", error->message);
            return VARVE_FAILURE;
        }
    }
    return argc == 2 ? VARVE_OK : VARVE_USAGE;
}
