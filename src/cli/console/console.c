#include "cli/console/console.h"

#include <string.h>

#define ERASE_LINE "\r\033[K"

enum {
    QUIET_MICROSECONDS = 300000,
    REDRAW_MICROSECONDS = 80000,
    BAR_CELLS = 24,
    ROOM_FOR_BAR = 60,
};

static GMutex lock;
static struct {
    bool is_enabled;
    bool is_drawn;
    gint64 started;
    gint64 next_draw;
} progress;

static void erase_progress(void) {
    if (progress.is_drawn) {
        (void)fputs(ERASE_LINE, stderr);
        progress.is_drawn = false;
    }
}

static void append_labelled(GString *out, const char *label, const char *style, const char *text) {
    append_styled(out, label, terminal_wants_colour(stderr) ? style : NULL);
    g_string_append_c(out, ' ');
    append_visible(out, text, strlen(text), KEEP_LINE_BREAKS);
    g_string_append_c(out, '\n');
}

static void print_message(const char *label, const char *style, const char *message,
                          const char *hint) {
    g_autoptr(GString) text = g_string_new("");
    append_labelled(text, label, style, message);
    if (hint != NULL && *hint != '\0') {
        append_labelled(text, "hint:", STYLE_CYAN, hint);
    }
    g_mutex_lock(&lock);
    erase_progress();
    (void)fputs(text->str, stderr);
    g_mutex_unlock(&lock);
}

static void on_notice(G_GNUC_UNUSED void *context, VarveNotice kind, const char *message,
                      const char *hint) {
    switch (kind) {
    case VARVE_NOTE:
        print_message("note:", STYLE_BOLD, message, hint);
        break;
    case VARVE_WARNING:
        print_message("warning:", STYLE_BOLD STYLE_YELLOW, message, hint);
        break;
    case VARVE_PASSED_OVER:
        print_message("error:", STYLE_BOLD STYLE_RED, message, hint);
        break;
    }
}

static void append_gauge(GString *line, double share, size_t width) {
    if (width >= ROOM_FOR_BAR) {
        for (int cell = 0; cell < BAR_CELLS; cell++) {
            g_string_append(line, cell < (int)(share * BAR_CELLS) ? "█" : "░");
        }
    }
    g_string_append_printf(line, " %3d%%  ", (int)(share * 100));
}

static void draw_progress(const char *task, int64_t done, int64_t total, gint64 now) {
    size_t width = terminal_width(stderr);
    g_autoptr(GString) line = g_string_new("");
    if (total > 0) {
        append_gauge(line, CLAMP((double)done / (double)total, 0.0, 1.0), width);
    }
    g_string_append_printf(line, "%ds  ", (int)((now - progress.started) / G_USEC_PER_SEC));
    append_visible(line, task, strlen(task), ON_ONE_LINE);
    /* A line that reaches the last column wraps, and could then not be erased. */
    g_autofree char *fitted = shorten_to_width(line->str, MAX(width, 2) - 1);
    (void)fprintf(stderr, ERASE_LINE "%s", fitted);
    progress.is_drawn = true;
    progress.next_draw = now + REDRAW_MICROSECONDS;
}

static void on_progress(G_GNUC_UNUSED void *context, const char *task, int64_t done,
                        int64_t total) {
    gint64 now = g_get_monotonic_time();
    g_mutex_lock(&lock);
    if (progress.is_enabled && now >= progress.next_draw) {
        draw_progress(task != NULL ? task : "", done, total, now);
    }
    g_mutex_unlock(&lock);
}

void console_follow(Varve *varve) {
    static VarveListener listener = {.notice = on_notice};
    progress.is_enabled = terminal_is_capable(stderr);
    progress.started = g_get_monotonic_time();
    progress.next_draw = progress.started + QUIET_MICROSECONDS;
    listener.progress = progress.is_enabled ? on_progress : NULL;
    varve_listen(varve, &listener);
}

void console_end_progress(void) {
    g_mutex_lock(&lock);
    erase_progress();
    progress.is_enabled = false;
    g_mutex_unlock(&lock);
}

void console_error(const VarveError *error) {
    on_notice(NULL, VARVE_PASSED_OVER, error->message, error->hint);
}

void console_note(const char *message) {
    on_notice(NULL, VARVE_NOTE, message, NULL);
}
