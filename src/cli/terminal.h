/* What a terminal can show, and how much room text takes on it. Nothing here reads the locale. */
#ifndef VV_CLI_TERMINAL_H
#define VV_CLI_TERMINAL_H

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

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

#endif
