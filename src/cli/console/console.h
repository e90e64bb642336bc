/* The user's terminal: what goes to standard error, what a terminal can show, and Ctrl-C. */
#ifndef VV_CLI_CONSOLE_CONSOLE_H
#define VV_CLI_CONSOLE_CONSOLE_H

#include <stdio.h>

#include "base/error.h"

/* Errors, warnings, notes and the progress bar. Thread-safe. */

/* Shows the notices and progress of `varve`. The bar appears only on a terminal, and only once the
 * work has lasted long enough to wonder about. */
void console_follow(Varve *varve);
/* Erases the bar for good. Call it before printing results. */
void console_end_progress(void);

void console_error(const VarveError *error);
void console_note(const char *message);

/* What a terminal can show, and how much room text takes on it. Nothing here reads the locale. */

#define STYLE_BOLD "\033[1m"
#define STYLE_DIM "\033[2m"
#define STYLE_RED "\033[31m"
#define STYLE_GREEN "\033[32m"
#define STYLE_YELLOW "\033[33m"
#define STYLE_CYAN "\033[36m"
#define STYLE_END "\033[0m"

/* The terminal's columns, or 0 if `stream` is not one. */
size_t terminal_width(FILE *stream);
/* Whether `stream` is a terminal that understands escape sequences. */
bool terminal_is_capable(FILE *stream);
bool terminal_wants_colour(FILE *stream);

typedef enum { ON_ONE_LINE, KEEP_LINE_BREAKS } LineBreaks;

/* Appends `text` as valid UTF-8 in which nothing can steer a terminal: control characters, stray
 * bytes and direction overrides are spelled out, as in \n, \x1b and \u202e. */
void append_visible(GString *out, const char *text, size_t length, LineBreaks breaks);
/* Appends `text`, in `style` unless that is NULL. */
void append_styled(GString *out, const char *text, const char *style);

/* These take valid UTF-8. */
size_t display_width(const char *text);
/* A copy of `text` that is at most `width` (at least 1) columns wide, ending in … if it was cut. */
char *shorten_to_width(const char *text, size_t width);

/* The first SIGINT or SIGTERM asks the running call to roll back. A second one ends the process at
 * once, which is safe too: the engine drops an open transaction. */

/* Also makes a closed pipe and a file size limit show as failed writes instead of killing. */
void signals_install(void);
/* The handle to interrupt. Pass NULL before closing it. */
void signals_watch(Varve *varve);
/* The signal that asked to stop, or 0. */
int signals_received(void);
/* False, with an error, once a signal has asked to stop. */
VvOk signals_check(VarveError *error);

#endif
