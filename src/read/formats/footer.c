#include "read/formats/footer.h"

#include <inttypes.h>

#include "base/text.h"

/* Of a longer line, a pattern sees only the start. */
enum { WINDOW_BYTES = 64 * 1024, MOST_LINE_BYTES = 4096, NONE = -1 };

static const char PADDING[] = " \t,;|";

static bool is_padding(char byte) {
    return byte != '\0' && strchr(PADDING, byte) != NULL;
}

/* A spreadsheet pads a line with separators, and may quote it. */
static char *as_written_first(const char *line) {
    size_t length = strlen(line);
    while (length > 0 && (is_padding(line[length - 1]) || line[length - 1] == '"')) {
        length--;
    }
    g_autoptr(GString) bare = g_string_new_len(line, (gssize)length);
    g_string_replace(bare, "\"", "", 0);
    return g_strdup(bare->str);
}

static char *line_of(VvSlice text) {
    return g_utf8_make_valid(text.text != NULL ? text.text : "",
                             (gssize)MIN(text.length, MOST_LINE_BYTES));
}

/* With or without marks between its thousands. */
static int64_t parse_count(const char *text) {
    g_autoptr(GString) digits = g_string_new("");
    for (; *text != '\0'; text++) {
        if (strchr(" ,.'", *text) == NULL) {
            g_string_append_c(digits, *text);
        }
    }
    gint64 count = 0;
    return g_ascii_string_to_signed(digits->str, 10, 0, INT64_MAX, &count, NULL) ? count : NONE;
}

static bool refuse_trailer(const VvSource *source, const char *text, int64_t line,
                           const char *fault, VarveError *error) {
    g_autofree char *shown = vv_excerpt(text, -1);
    g_autofree char *place = line > 0 ? g_strdup_printf(", line %" PRId64, line) : g_strdup("");
    vv_fail(error, VARVE_REFUSED, "%s%s: the last line, %s, %s", source->name, place, shown, fault);
    return vv_hint(error, "if the file is cut short, fetch it again; else correct `trailer`, or "
                          "pass --trailer none for this one");
}

VvOk vv_trailer_read(const VvSource *source, const GRegex *trailer, VvSlice text, int64_t line,
                     int64_t *rows, VarveError *error) {
    g_autofree char *whole = line_of(text);
    g_autofree char *bare = as_written_first(whole);
    const char *subject = g_regex_match(trailer, whole, 0, NULL) ? whole : bare;
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(trailer, subject, 0, &match)) {
        return refuse_trailer(source, whole, line, "does not match the trailer", error);
    }
    g_autofree char *count = g_match_info_fetch(match, 1);
    const bool has_count = count != NULL && count[0] != '\0';
    *rows = has_count ? parse_count(count) : NONE;
    return !has_count || *rows != NONE ||
           refuse_trailer(source, whole, line, "has no row count in the trailer's first group",
                          error);
}

VvOk vv_trailer_check_count(const VvSource *source, int64_t expected, int64_t rows,
                            VarveError *error) {
    if (expected == NONE || expected == rows) {
        return true;
    }
    vv_fail(error, VARVE_REFUSED, "%s has %" PRId64 " row%s, but its trailer counts %" PRId64,
            source->name, rows, rows == 1 ? "" : "s", expected);
    return vv_hint(error, "get the whole extract again; if the trailer counts other lines too, "
                          "write `trailer` (--trailer) without a group");
}

int64_t vv_row_count_in(VvSlice text) {
    g_autofree char *whole = line_of(text);
    g_autofree char *bare = g_strstrip(as_written_first(whole));
    if (!g_regex_match_simple("^\\(\\d+ row(s|\\(s\\))?( affected)?\\)$", bare, 0, 0)) {
        return NONE;
    }
    bare[strcspn(bare, " ")] = '\0';
    return parse_count(bare + 1);
}

bool vv_refuse_all_footer(const VvSource *source, VarveError *error) {
    vv_fail(error, VARVE_REFUSED, "%s has too few lines for its header and footer", source->name);
    return vv_hint(error, "if the file is cut short, fetch it again; else correct `skip_footer` "
                          "(--skip-footer)");
}

void vv_warn_of_skipped_data(const VvSource *source, int64_t line) {
    vv_notify(source->monitor, VARVE_WARNING,
              "if it is, undo the load; the file is cut short, or `skip_footer` (--skip-footer) is "
              "too high",
              "%s, line %" PRId64
              ": the footer that was skipped starts with a row that looks like data",
              source->name, line);
}

/* Reads a text from its end. */
typedef struct {
    const VvSource *text;
    int64_t offset; /* all from here on is passed */
    int64_t window_offset;
    char window[WINDOW_BYTES];
} Backwards;

typedef struct {
    int64_t start, end; /* NONE if there is no such line */
} Line;

static Backwards *start_at_end(const VvSource *text) {
    Backwards *reader = g_new(Backwards, 1);
    reader->text = text;
    reader->offset = reader->window_offset = text->size;
    return reader;
}

static VvOk look_back(Backwards *reader, char *byte, VarveError *error) {
    if (reader->offset == reader->window_offset) {
        const int64_t length = MIN(reader->offset, WINDOW_BYTES);
        reader->window_offset -= length;
        if (!vv_may_continue(reader->text->monitor, error) ||
            !vv_source_read(reader->text, reader->window_offset, reader->window, (size_t)length,
                            error)) {
            return false;
        }
    }
    *byte = reader->window[reader->offset - reader->window_offset - 1];
    return true;
}

/* Passes the next line up that is not blank. */
static VvOk pass_line(Backwards *reader, Line *line, VarveError *error) {
    bool is_filled = false;
    int64_t end = reader->offset;
    for (char byte = 0; reader->offset > 0; reader->offset--) {
        if (!look_back(reader, &byte, error)) {
            return false;
        }
        const bool is_line_end = byte == '\n' || byte == '\r';
        if (is_line_end && is_filled) {
            break;
        }
        end = is_line_end ? reader->offset - 1 : end;
        is_filled = is_filled || !(is_line_end || is_padding(byte) || byte == '"');
    }
    *line = is_filled ? (Line){reader->offset, end} : (Line){NONE, NONE};
    return true;
}

static VvOk read_line(const VvSource *text, Line line, char *room, VvSlice *bytes,
                      VarveError *error) {
    *bytes = (VvSlice){room, (size_t)MIN(line.end - line.start, MOST_LINE_BYTES)};
    if (!vv_source_read(text, MAX(line.start, 0), room, bytes->length, error)) {
        return false;
    }
    vv_take_text(bytes, "\xEF\xBB\xBF");
    return true;
}

/* Counting the lines takes a pass, so that waits for a refusal. */
static VvOk read_trailer(const VvSource *text, const GRegex *trailer, Line line, int64_t *rows,
                         VarveError *error) {
    char room[MOST_LINE_BYTES];
    VvSlice bytes;
    return read_line(text, line, room, &bytes, error) &&
           (vv_trailer_read(text, trailer, bytes, 0, rows, error) ||
            vv_trailer_read(text, trailer, bytes, vv_source_line_at(text, line.start), rows,
                            error));
}

VvOk vv_footer_cut(VvSource *text, const VvFileLayout *reading, VvFooter *footer,
                   VarveError *error) {
    *footer = (VvFooter){NONE, NONE, NONE};
    if (reading->footer_lines == 0) {
        return true;
    }
    g_autofree Backwards *reader = start_at_end(text);
    Line line = {0};
    for (int64_t i = 0; i < reading->footer_lines; i++) {
        if (!pass_line(reader, &line, error) ||
            (i == 0 && reading->trailer != NULL &&
             !read_trailer(text, reading->trailer, line, &footer->rows, error))) {
            return false;
        }
        if (line.start == NONE) {
            return vv_refuse_all_footer(text, error);
        }
    }
    text->size = line.start;
    if (reading->footer_lines == (reading->trailer != NULL)) {
        return true;
    }
    const bool is_read = pass_line(reader, &line, error);
    footer->first_skipped = text->size;
    footer->last_kept = line.start;
    return is_read;
}

VvOk vv_footer_cut_row_count(VvSource *text, int64_t from, int64_t *rows, VarveError *error) {
    g_autofree Backwards *reader = start_at_end(text);
    Line line;
    char room[MOST_LINE_BYTES];
    VvSlice bytes;
    if (!pass_line(reader, &line, error) || !read_line(text, line, room, &bytes, error)) {
        return false;
    }
    *rows = line.start >= from ? vv_row_count_in(bytes) : NONE;
    text->size = *rows != NONE ? line.start : text->size;
    return true;
}
