/* A command's results, in the format and at the place that --format and --output ask for. Open it
 * before the command runs, so that a wrong flag stops a load before it writes. Print once. */
#ifndef VV_CLI_OUTPUT_H
#define VV_CLI_OUTPUT_H

#include "cli/destination.h"
#include "cli/formats/format.h"

typedef enum {
    OUTPUT_ROWS,
    OUTPUT_REPORT, /* rows about what was written; printed even after Ctrl-C */
    OUTPUT_TEXT
} OutputKind;

typedef struct {
    OutputKind kind;
    Format format;
    Destination destination;
} Output;

/* `options` holds the format and output flags; see destination_open for `in_use`. Start from a
 * zeroed struct, and clear it whatever the outcome. */
VvOk output_open(Output *output, OutputKind kind, const char *const *options,
                 const char *const *in_use, VarveError *error);
void output_clear(Output *output);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Output, output_clear)

/* Prints and frees the `rows` (may be NULL) of a call that ended with `status`, and returns the
 * command's status. The call's own error comes first. `style` may be NULL. */
VarveStatus output_rows(Output *output, VarveStatus status, VarveRows *rows,
                        const TableStyle *style, VarveError *error);
VarveStatus output_text(Output *output, const char *text, VarveError *error);

#endif
