#include "cli/output/output.h"

#include <string.h>
#include <unistd.h>

#include "cli/console/console.h"
#include "cli/output/printer.h"

static bool (*const PRINT[])(Printer *) = {
    [FORMAT_TABLE] = print_table, [FORMAT_CSV] = print_csv,         [FORMAT_JSON] = print_json,
    [FORMAT_JSONL] = print_jsonl, [FORMAT_PARQUET] = print_parquet,
};

static const struct {
    const char *ending;
    Format format;
} endings[] = {
    {".txt", FORMAT_TABLE},   {".csv", FORMAT_CSV},      {".json", FORMAT_JSON},
    {".jsonl", FORMAT_JSONL}, {".ndjson", FORMAT_JSONL}, {".parquet", FORMAT_PARQUET},
};

static VvOk format_from_ending(const char *path, Format *format, VarveError *error) {
    g_autofree char *name = g_path_get_basename(path);
    const char *ending = strrchr(name, '.');
    if (ending == NULL) {
        return true;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        if (g_ascii_strcasecmp(ending, endings[i].ending) == 0) {
            *format = endings[i].format;
            return true;
        }
    }
    vv_fail(error, VARVE_USAGE, "cannot tell the format from the ending of %s", path);
    return vv_hint(error,
                   "end the name in .csv, .json, .jsonl, .parquet or .txt, or pass --format");
}

static VvOk choose_format(Output *output, VvOptions options, VarveError *error) {
    const char *path = vv_option_text(options, VV_OPT_OUTPUT);
    output->format = vv_option_choice(options, VV_OPT_FORMAT, FORMAT_TABLE);
    return vv_option_is_given(options, VV_OPT_FORMAT) || path == NULL ||
           output->kind == OUTPUT_TEXT || format_from_ending(path, &output->format, error);
}

VvOk output_open(Output *output, OutputKind kind, VvOptions options, const char *const *in_use,
                 VarveError *error) {
    output->kind = kind;
    if (!destination_open(&output->destination, vv_option_text(options, VV_OPT_OUTPUT), in_use,
                          error) ||
        !choose_format(output, options, error)) {
        return false;
    }
    if (output->format == FORMAT_PARQUET && isatty(fileno(output->destination.stream))) {
        vv_fail(error, VARVE_USAGE, "Parquet is binary and cannot be shown on a terminal");
        return vv_hint(error, "pass --output FILE.parquet, or send it to a pipe");
    }
    return true;
}

void output_clear(Output *output) {
    destination_clear(&output->destination);
}

/* A reader that has seen enough, as `head` does, is no failure. */
static VvOk finish(Output *output, bool was_written, VarveError *error) {
    return (was_written && destination_commit(&output->destination, error)) ||
           output->destination.reader_left;
}

static VarveStatus print_rows(Output *output, VarveStatus status, VarveRows *rows,
                              const TableStyle *style, VarveError *error) {
    VarveError failure = {0};
    Printer printer = {
        .rows = rows,
        .destination = &output->destination,
        .style = style,
        .stops_on_signal = output->kind != OUTPUT_REPORT,
        .error = &failure,
    };
    console_end_progress();
    bool was_written = PRINT[output->format](&printer);
    varve_rows_free(rows);
    if (finish(output, was_written, &failure)) {
        return status;
    }
    if (status != VARVE_OK) {
        console_error(&failure);
        return status;
    }
    *error = failure;
    if (output->kind == OUTPUT_REPORT) {
        vv_hint(error, "only the report is lost: the command itself succeeded");
    }
    return error->status;
}

VarveStatus output_rows(Output *output, VarveStatus status, VarveRows *rows,
                        const TableStyle *style, VarveError *error) {
    if (rows == NULL) {
        return status;
    }
    status = print_rows(output, status, rows, style, error);
    if (output->is_dry_run) {
        console_note("this was a dry run: nothing was written");
    }
    return status;
}

VarveStatus output_findings(Output *output, VarveStatus status, VarveRows *findings,
                            VarveError *error) {
    status = output_rows(output, status, findings, &(TableStyle){.needs_rows = true}, error);
    if (status == VARVE_OK) {
        console_note("no problems found");
    }
    return status;
}

VarveStatus output_text(Output *output, const char *text, VarveError *error) {
    console_end_progress();
    bool was_written = format_print_text(&output->destination, text, strlen(text), error);
    return finish(output, was_written, error) ? VARVE_OK : error->status;
}
