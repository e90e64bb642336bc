#include "manual/manual.h"

typedef void FlagWriter(GString *out, const Command *command, const Flag *flag);

static void each_flag(GString *out, const Command *command, FlagWriter *write) {
    const Flag *lists[] = {command->flags, output_flags(command->prints), warehouse_flags,
                           program_flags};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        for (const Flag *flag = lists[i]; flag != NULL && flag->name != NULL; flag++) {
            write(out, command, flag);
        }
    }
}

static void put_flag(GString *out, G_GNUC_UNUSED const Command *command, const Flag *flag) {
    g_string_append_printf(out, " --%s", flag->name);
}

static void put_choices(GString *out, const Command *command, const Flag *flag) {
    if (flag->choices != NULL) {
        g_autofree char *choices = g_strjoinv(" ", (char **)flag->choices);
        g_string_append_printf(out, "    *,%s,--%s,*) echo '%s' ;;\n", command->name, flag->name,
                               choices);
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

void write_bash(GString *out) {
    put_offers(out);
    g_string_append(out, "_varve() {\n"
                         "    local offers\n"
                         "    offers=$(_varve_offers \"$COMP_CWORD,${COMP_WORDS[1]},$3,$2\")\n"
                         "    mapfile -t COMPREPLY < <(compgen -W \"$offers\" -- \"$2\")\n"
                         "}\n\ncomplete -o default -F _varve varve\n");
}

void write_zsh(GString *out) {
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
                           command->name, flag->name, flag->value != NULL ? " -r" : "");
    if (flag->choices != NULL) {
        g_autofree char *choices = g_strjoinv(" ", (char **)flag->choices);
        g_string_append_printf(out, " -f -a '%s'", choices);
    }
    put_fish_description(out, flag->help);
}

void write_fish(GString *out) {
    for (const Command *const *command = all_commands; *command != NULL; command++) {
        g_string_append_printf(out, "complete -c varve -n __fish_use_subcommand -f -a %s",
                               (*command)->name);
        put_fish_description(out, (*command)->summary);
        each_flag(out, *command, put_fish_flag);
    }
    g_string_append(
        out, "complete -c varve -n '__fish_prev_arg_in snapshot' -f -a 'create list verify'\n");
}
