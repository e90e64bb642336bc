#include "cli/command_line.h"

#include <string.h>

#include "base/text.h"

/* A flag as typed, before the command that must accept it is known. */
typedef struct {
    const char *word;
    char *name;
    const char *value; /* NULL if none was given */
} TypedFlag;

/* Flags that the command accepts, and the list that their values go to. */
typedef struct {
    const Flag *flags;
    GPtrArray *options;
} FlagGroup;

const char *const *as_words(const GPtrArray *list) {
    return (const char *const *)list->pdata;
}

static void typed_flag_clear(void *flag) {
    g_free(((TypedFlag *)flag)->name);
}

static bool is_flag(const char *word) {
    return word[0] == '-' && word[1] != '\0' && word[1] != '.' && !g_ascii_isdigit(word[1]);
}

static const Command *first_command_with(const char *flag_name) {
    for (const Command *const *command = all_commands; *command != NULL; command++) {
        if (flag_find((*command)->flags, flag_name) != NULL ||
            flag_find(output_flags((*command)->prints), flag_name) != NULL) {
            return *command;
        }
    }
    return NULL;
}

/* A name is a switch in every command or in none, so this needs no command. */
static int value_words(const char *name) {
    const Flag *flag = flag_find(warehouse_flags, name);
    const Command *owner = first_command_with(name);
    if (owner != NULL) {
        flag = flag_find(owner->flags, name);
        flag = flag != NULL ? flag : flag_find(output_flags(owner->prints), name);
    }
    if (flag == NULL || flag->value == NULL) {
        return 0;
    }
    return strchr(flag->value, ' ') != NULL ? 2 : 1;
}

static bool is_value(const char *word) {
    return word != NULL && !g_str_has_prefix(word, "--");
}

/* Reads the flag at *cursor, and steps onto the last word of its value. */
static TypedFlag read_flag(const char *const **cursor) {
    const char *word = **cursor;
    const char *name = word + strspn(word, "-");
    const char *equals = strchr(name, '=');
    const char *next = (*cursor)[1];
    TypedFlag flag = {.word = word, .name = g_strndup(name, strcspn(name, "="))};
    if (equals != NULL) {
        flag.value = equals + 1;
    } else if (value_words(flag.name) > 0 && is_value(next)) {
        flag.value = next;
        (*cursor)++;
    }
    if (flag.value != NULL && value_words(flag.name) == 2 && is_value((*cursor)[1])) {
        (*cursor)++;
        g_autofree char *both = g_strconcat(flag.value, " ", **cursor, NULL);
        flag.value = g_intern_string(both); /* to last as long as the words do */
    }
    return flag;
}

static void split_words(CommandLine *line, const char *const *words, GArray *flags) {
    bool flags_ended = false;
    for (; *words != NULL; words++) {
        if (flags_ended || !is_flag(*words)) {
            g_ptr_array_add(line->arguments, (char *)*words);
        } else if (g_str_equal(*words, "--")) {
            flags_ended = true;
        } else if (g_str_equal(*words, "--help") || g_str_equal(*words, "-h")) {
            line->request = REQUEST_HELP;
        } else if (g_str_equal(*words, "--version")) {
            line->request = REQUEST_VERSION;
        } else {
            TypedFlag flag = read_flag(&words);
            g_array_append_val(flags, flag);
        }
    }
}

static const char *nearest_flag(const char *name, const FlagGroup *groups) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (; groups->options != NULL; groups++) {
        for (const Flag *flag = groups->flags; flag != NULL && flag->option != VV_NO_OPTION;
             flag++) {
            g_ptr_array_add(names, (char *)vv_option_name(flag->option));
        }
    }
    g_ptr_array_add(names, "help");
    g_ptr_array_add(names, "version");
    return vv_nearest(name, as_words(names));
}

static bool refuse_unknown_flag(const Command *command, const TypedFlag *typed,
                                const FlagGroup *groups, VarveError *error) {
    g_autofree char *shown = vv_excerpt(typed->word, (gssize)strcspn(typed->word, "="));
    const char *nearest = nearest_flag(typed->name, groups);
    const Command *owner = first_command_with(typed->name);
    vv_fail(error, VARVE_USAGE, "unknown flag %s", shown);
    if (nearest != NULL && (owner == NULL || g_str_equal(nearest, typed->name))) {
        return vv_hint(error, "did you mean --%s?", nearest);
    }
    if (command == NULL) {
        return vv_hint(error, "`varve help` lists the commands and flags");
    }
    if (owner != NULL) {
        return vv_hint(error, "it is a flag of `varve %s`; `varve help %s` lists those of %s",
                       owner->name, command->name, command->name);
    }
    return vv_hint(error,
                   "`varve help %s` lists the flags; put -- before an argument that starts with -",
                   command->name);
}

static VvOk check_value(const Flag *flag, const char *value, VarveError *error) {
    const char *name = vv_option_name(flag->option);
    if (flag->value == NULL && value != NULL) {
        vv_fail(error, VARVE_USAGE, "--%s takes no value", name);
        return vv_hint(error, "write --%s alone, or leave it out", name);
    }
    /* An empty value is nearly always an unset shell variable, not a wish for the default. */
    if (flag->value != NULL && (value == NULL || *value == '\0')) {
        vv_fail(error, VARVE_USAGE, "--%s needs a value", name);
        return vv_hint(error, "write --%s %s", name, flag->value);
    }
    /* Spelled as the help has it. The library checks every other type, and takes any case. */
    const char *const *choices = flag_choices(flag);
    if (value != NULL && choices != NULL && !g_strv_contains(choices, value)) {
        vv_option_refuse(flag->option, value, error);
        return vv_hint_choices(error, value, "choices", choices);
    }
    return true;
}

static VvOk add_option(GPtrArray *options, const Flag *flag, const char *value, VarveError *error) {
    if (!check_value(flag, value, error)) {
        return false;
    }
    const char *name = vv_option_name(flag->option);
    /* Letting the last one win would turn `--key a --key b` into a history keyed by b alone. */
    const char *earlier = vv_option_text(as_words(options), flag->option);
    if (earlier != NULL && value != NULL && !g_str_equal(earlier, value)) {
        vv_fail(error, VARVE_USAGE, "--%s is given twice, with different values", name);
        return vv_hint(error, "give it once: --%s %s", name, flag->value);
    }
    if (earlier == NULL) { /* the library takes each option once */
        g_ptr_array_add(options, (char *)name);
        g_ptr_array_add(options, (char *)(value != NULL ? value : "true"));
    }
    return true;
}

static VvOk accept_flag(CommandLine *line, const TypedFlag *typed, VarveError *error) {
    const Command *command = line->command;
    const FlagGroup groups[] = {
        {command != NULL ? command->flags : NULL, line->command_options},
        {output_flags(command != NULL ? command->prints : OUTPUT_ROWS), line->output_options},
        {warehouse_flags, line->warehouse_options},
        {0},
    };
    for (const FlagGroup *group = groups; group->options != NULL; group++) {
        const Flag *flag = flag_find(group->flags, typed->name);
        if (flag != NULL && strspn(typed->word, "-") == 2) {
            return add_option(group->options, flag, typed->value, error);
        }
    }
    return refuse_unknown_flag(command, typed, groups, error);
}

static VvOk check_argument_count(const CommandLine *line, VarveError *error) {
    const Command *command = line->command;
    int count = (int)line->arguments->len;
    if (count < command->min_arguments) {
        g_auto(GStrv) names = g_strsplit(command->arguments, " ", -1);
        vv_fail(error, VARVE_USAGE, "%s is missing its argument %.*s", command->name,
                (int)strcspn(names[count], "."), names[count]);
    } else if (count > command->max_arguments) {
        g_autofree char *shown = vv_excerpt(line->arguments->pdata[command->max_arguments], -1);
        vv_fail(error, VARVE_USAGE, "unexpected argument %s", shown);
    } else {
        return true;
    }
    return vv_hint(error, "the form is `varve %s%s%s`, as in: %s", command->name,
                   *command->arguments != '\0' ? " " : "", command->arguments,
                   command->examples[0].line);
}

/* Takes the command's name off the front of the arguments. */
static VvOk take_command(CommandLine *line, VarveError *error) {
    while (line->arguments->len > 0 && line->command == NULL) {
        const char *name = g_ptr_array_remove_index(line->arguments, 0);
        if (g_str_equal(name, "help")) {
            line->request = REQUEST_HELP;
            continue;
        }
        line->command = command_find(name, error);
        return line->command != NULL;
    }
    return true;
}

static GPtrArray *list_new(void) {
    return g_ptr_array_new_null_terminated(1, NULL, TRUE);
}

VvOk command_line_parse(CommandLine *line, const char *const *words, VarveError *error) {
    *line = (CommandLine){REQUEST_RUN, NULL, list_new(), list_new(), list_new(), list_new()};
    g_autoptr(GArray) flags = g_array_new(FALSE, FALSE, sizeof(TypedFlag));
    g_array_set_clear_func(flags, typed_flag_clear);
    split_words(line, words, flags);
    if (line->request == REQUEST_VERSION) {
        return true;
    }
    if (!take_command(line, error)) {
        return false;
    }
    if (line->request == REQUEST_HELP || words[0] == NULL) {
        line->request = REQUEST_HELP;
        return true;
    }
    for (guint i = 0; i < flags->len; i++) {
        if (!accept_flag(line, &g_array_index(flags, TypedFlag, i), error)) {
            return false;
        }
    }
    if (line->command == NULL) {
        vv_fail(error, VARVE_USAGE, "no command is given");
        return vv_hint(error, "`varve help` lists the commands");
    }
    return check_argument_count(line, error);
}

void command_line_clear(CommandLine *line) {
    g_ptr_array_unref(line->arguments);
    g_ptr_array_unref(line->command_options);
    g_ptr_array_unref(line->warehouse_options);
    g_ptr_array_unref(line->output_options);
}
