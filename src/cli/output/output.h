/* A command's results, in the format and at the place that --format and --output ask for. Open it
 * before the command runs, so that a wrong flag stops a load before it writes. Print once. */
#ifndef VV_CLI_OUTPUT_OUTPUT_H
#define VV_CLI_OUTPUT_OUTPUT_H

#include "base/options.h"
#include "cli/output/destination.h"

/* In the order of the choices of VV_OPT_FORMAT. */
typedef enum { FORMAT_TABLE, FORMAT_CSV, FORMAT_JSON, FORMAT_JSONL, FORMAT_PARQUET } Format;

/* How a command's rows are made easier to read in the table format. The other formats print every
 * column as it is. The lists are NULL or NULL-terminated. */
typedef struct {
    const char *const *hidden;
    const char *const *minor; /* left out when empty or zero in every row */
    bool shows_changes;       /* the rows come from varve_changes with "with-old" */
    bool needs_rows;          /* without any, not even the header is printed */
    const char *empty_note;   /* said on standard error instead; may be NULL */
} TableStyle;

typedef enum {
    OUTPUT_ROWS,
    OUTPUT_REPORT, /* rows about what was written; printed even after Ctrl-C */
    OUTPUT_TEXT
} OutputKind;

typedef struct {
    OutputKind kind;
    Format format;
    bool is_dry_run; /* then a report ends with a note that nothing was written */
    Destination destination;
} Output;

/* `options` holds the format and output flags; see destination_open for `in_use`. Start with
 * only is_dry_run set, and clear it whatever the outcome. */
VvOk output_open(Output *output, OutputKind kind, VvOptions options, const char *const *in_use,
                 VarveError *error);
void output_clear(Output *output);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Output, output_clear)

/* Prints and frees the `rows` (may be NULL) of a call that ended with `status`, and returns the
 * command's status. The call's own error comes first. `style` may be NULL. */
VarveStatus output_rows(Output *output, VarveStatus status, VarveRows *rows,
                        const TableStyle *style, VarveError *error);
/* The same for what a verification found. */
VarveStatus output_findings(Output *output, VarveStatus status, VarveRows *findings,
                            VarveError *error);
VarveStatus output_text(Output *output, const char *text, VarveError *error);

#endif
