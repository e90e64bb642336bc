#include "cli/commands/definition.h"
#include "cli/console/console.h"
#include "web/web.h"

enum { DEFAULT_PORT = 8421, SIGNAL_CHECK_MICROSECONDS = 50000 };

static VvOk read_port(VvOptions options, int64_t *port, VarveError *error) {
    if (vv_option_parse(options, VV_OPT_PORT, port, error) && *port <= G_MAXUINT16) {
        return true;
    }
    vv_fail(error, VARVE_USAGE, "--port must be a number from 0 to %d", G_MAXUINT16);
    return vv_hint(error, "pass --port 0 for any free port");
}

static VarveStatus run(const Call *call, VarveError *error) {
    int64_t port = DEFAULT_PORT;
    WebServer *server = read_port(call->options, &port, error)
                            ? web_start(call->warehouse_options, (uint16_t)port, error)
                            : NULL;
    if (server == NULL) {
        return error->status;
    }
    g_autofree char *url = g_strdup_printf("http://127.0.0.1:%u/\n", web_port(server));
    VarveStatus status = output_text(call->output, url, error);
    console_note("open that address in a browser; Ctrl-C stops the page");
    while (status == VARVE_OK && signals_received() == 0) {
        g_usleep(SIGNAL_CHECK_MICROSECONDS);
    }
    web_stop(server);
    return status;
}

static const Flag flags[] = {
    {VV_OPT_PORT, "N", "The port on 127.0.0.1, or 0 for any free one. Default: 8421."},
    {0},
};

static const Example examples[] = {
    {"Look at the warehouse in a browser", "varve serve"},
    {0},
};

const Command serve_command = {
    .name = "serve",
    .synonyms = VV_WORDS("web", "ui", "browse", "server"),
    .arguments = "",
    .summary = "Show the history on a web page",
    .description =
        "Prints the page's address, and serves it until Ctrl-C. The page only reads, and "
        "only this machine can reach it. Loads can run meanwhile.",
    .flags = flags,
    .examples = examples,
    .prints = OUTPUT_TEXT,
    .run = run,
};
