/* Measures a terminal, and makes text safe to show on it. */
#include <sys/ioctl.h>
#include <unistd.h>

#include "cli/console/console.h"

enum { USUAL_WIDTH = 80 };

size_t terminal_width(FILE *stream) {
    if (!isatty(fileno(stream))) {
        return 0;
    }
    guint64 columns = 0;
    const char *wanted = g_getenv("COLUMNS");
    if (wanted != NULL && g_ascii_string_to_unsigned(wanted, 10, 1, G_MAXUINT16, &columns, NULL)) {
        return columns;
    }
    struct winsize size = {0};
    bool is_known = ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
    return is_known ? size.ws_col : USUAL_WIDTH;
}

bool terminal_is_capable(FILE *stream) {
    return isatty(fileno(stream)) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

bool terminal_wants_colour(FILE *stream) {
    const char *no_colour = g_getenv("NO_COLOR");
    return terminal_is_capable(stream) && (no_colour == NULL || *no_colour == '\0');
}

/* Line and paragraph separators, and the marks that reorder the text after them. */
static bool disturbs_layout(gunichar character) {
    return (character >= 0x2028 && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069);
}

static void append_character(GString *out, gunichar character, LineBreaks breaks) {
    if (character == '\n') {
        g_string_append(out, breaks == KEEP_LINE_BREAKS ? "\n" : "\\n");
    } else if (character == '\r') {
        g_string_append(out, "\\r");
    } else if (character == '\t') {
        g_string_append(out, "\\t");
    } else if (g_unichar_iscntrl(character)) {
        g_string_append_printf(out, "\\x%02x", character);
    } else if (disturbs_layout(character)) {
        g_string_append_printf(out, "\\u%04x", character);
    } else {
        g_string_append_unichar(out, character);
    }
}

void append_visible(GString *out, const char *text, size_t length, LineBreaks breaks) {
    const char *end = text + length;
    while (text < end) {
        if (g_ascii_isprint(*text)) {
            g_string_append_c(out, *text++);
            continue;
        }
        gunichar character = g_utf8_get_char_validated(text, end - text);
        if (g_unichar_validate(character)) {
            append_character(out, character, breaks);
            text = g_utf8_next_char(text);
        } else {
            g_string_append_printf(out, "\\x%02x", (guchar)*text++);
        }
    }
}

void append_styled(GString *out, const char *text, const char *style) {
    if (style == NULL || *text == '\0') {
        g_string_append(out, text);
    } else {
        g_string_append_printf(out, "%s%s" STYLE_END, style, text);
    }
}

static size_t character_width(const char *text) {
    if (g_ascii_isprint(*text)) {
        return 1;
    }
    gunichar character = g_utf8_get_char(text);
    if (g_unichar_iszerowidth(character)) {
        return 0;
    }
    return g_unichar_iswide(character) ? 2 : 1;
}

size_t display_width(const char *text) {
    size_t width = 0;
    for (; *text != '\0'; text = g_utf8_next_char(text)) {
        width += character_width(text);
    }
    return width;
}

char *shorten_to_width(const char *text, size_t width) {
    if (display_width(text) <= width) {
        return g_strdup(text);
    }
    const char *end = text;
    for (size_t used = 0; used + character_width(end) < width; end = g_utf8_next_char(end)) {
        used += character_width(end);
    }
    return g_strdup_printf("%.*s…", (int)(end - text), text);
}
