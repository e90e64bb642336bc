#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "cli/command_line.h"
#include "cli/console/console.h"
#include "cli/help.h"

enum { EXIT_BY_SIGNAL = 128 };

/* If one were closed, the warehouse would take its number and get our messages written into it. */
static bool reserve_standard_streams(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (fcntl(stream, F_GETFD) < 0 && open("/dev/null", O_RDONLY) != stream) {
            return false;
        }
    }
    return true;
}

/* All parts of a delivery are open at once, and a folder or an archive may have thousands. */
static void allow_many_files(void) {
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }
}

static VarveStatus print_information(const CommandLine *line, VarveError *error) {
    g_autofree char *text = line->request == REQUEST_VERSION
                                ? g_strdup_printf("varve %s\n", varve_version())
                                : help_page(line->command);
    g_auto(Output) output = {0};
    if (!output_open(&output, OUTPUT_TEXT, NULL, NULL, error)) {
        return error->status;
    }
    return output_text(&output, text, error);
}

/* The paths that --output must not replace. Any argument may be an extract, which cannot be had
 * again. */
static GPtrArray *paths_in_use(const CommandLine *line) {
    const char *const *options = as_words(line->warehouse_options);
    const char *settings[] = {vv_option_text(options, VV_OPT_DB), g_getenv("VARVE_DB"),
                              vv_option_text(options, VV_OPT_MODEL)};
    GPtrArray *paths = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        if (settings[i] != NULL) {
            g_ptr_array_add(paths, (char *)settings[i]);
        }
    }
    if (g_file_test(VV_DEFAULT_MODEL, G_FILE_TEST_EXISTS)) {
        g_ptr_array_add(paths, VV_DEFAULT_MODEL);
    }
    for (guint i = 1; line->command->prints == OUTPUT_REPORT && i < line->arguments->len; i++) {
        g_ptr_array_add(paths, line->arguments->pdata[i]);
    }
    return paths;
}

static VarveStatus run_command(const CommandLine *line, VarveError *error) {
    const Command *command = line->command;
    g_autoptr(GPtrArray) in_use = paths_in_use(line);
    g_auto(Output)
        output = {.is_dry_run = vv_option_flag(as_words(line->command_options), VV_OPT_DRY_RUN)};
    Call call = {NULL, as_words(line->arguments), as_words(line->command_options), &output,
                 as_words(line->warehouse_options)};
    if (!output_open(&output, command->prints, as_words(line->output_options), as_words(in_use),
                     error) ||
        varve_open(as_words(line->warehouse_options), &call.varve, error) != VARVE_OK) {
        return error->status;
    }
    console_follow(call.varve);
    signals_watch(call.varve);
    VarveStatus status = signals_check(error) ? command->run(&call, error) : error->status;
    signals_watch(NULL);
    varve_close(call.varve);
    console_end_progress();
    return status;
}

static VarveStatus run(const char *const *words, VarveError *error) {
    g_auto(CommandLine) line = {0};
    if (!command_line_parse(&line, words, error)) {
        return error->status;
    }
    return line.request == REQUEST_RUN ? run_command(&line, error)
                                       : print_information(&line, error);
}

/* The locale is never set, so numbers and messages are the same on every machine. */
int main(int argc, char **argv) {
    if (argc < 1 || !reserve_standard_streams()) {
        return VARVE_FAILURE;
    }
    allow_many_files();
    signals_install();
    VarveError error = {0};
    VarveStatus status = run((const char *const *)argv + 1, &error);
    if (status == VARVE_OK) {
        return 0; /* also after a signal that came too late to stop anything */
    }
    console_error(&error);
    if (signals_received() != 0) {
        /* Flushing at exit could wait for ever on a pipe that nobody reads. */
        close(STDOUT_FILENO);
        return EXIT_BY_SIGNAL + signals_received();
    }
    return (int)status;
}
