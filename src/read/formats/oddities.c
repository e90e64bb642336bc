/* Rows that do not look like what they are taken for, and the notices that say so. */
#include <inttypes.h>

#include "read/formats/rows.h"

enum { FEWEST_WORDS_OF_PROSE = 3 };

static VvSlice first_filled(VvRow row) {
    VvSlice cell = {0};
    for (size_t i = 0; i < row.count && cell.text == NULL; i++) {
        cell = vv_slice_strip(row.cells[i]);
    }
    return cell;
}

/* One cell at the left, which reads like a remark and not like a key. */
static bool is_like_prose(VvRow row, size_t width) {
    const VvRowShape shape = vv_row_shape(row.cells, row.count, NULL);
    const VvSlice cell = first_filled(row);
    if (width < 2 || shape.extent != 1 || shape.numbers > 0 || cell.text == NULL) {
        return false;
    }
    size_t words = 1;
    for (size_t i = 1; i < cell.length; i++) {
        words += cell.text[i] == ' ' && cell.text[i - 1] != ' ';
    }
    return words >= FEWEST_WORDS_OF_PROSE ||
           (words > 1 && (row.count < width || g_ascii_ispunct(cell.text[0]) ||
                          memchr(cell.text, ':', cell.length) != NULL));
}

/* The group is what follows the word. */
static const GRegex *total_pattern(void) {
    static GRegex *pattern;
    if (g_once_init_enter(&pattern)) {
        g_once_init_leave(
            &pattern,
            g_regex_new(
                "^(?:(?:grand |sub-?)?tota(?:ls?|le|lt|al)|sum(?:me|ma)?|(?:ins)?gesamt\\w*|"
                "i alt|count|rows|records|trailer|trl|eof|Итого|Всего|合計|合计|总计)"
                "(?![\\w\\x80-\\xff])[\\s:.]*(.?)",
                G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL));
    }
    return pattern;
}

static bool is_like_total(VvRow row, size_t width) {
    const VvSlice cell = first_filled(row);
    g_autoptr(GMatchInfo) match = NULL;
    if (cell.text == NULL ||
        !g_regex_match_full(total_pattern(), cell.text, (gssize)cell.length, 0, 0, &match, NULL)) {
        return false;
    }
    g_autofree char *more = g_match_info_fetch(match, 1);
    return more == NULL || more[0] == '\0' ||
           vv_row_shape(row.cells, row.count, NULL).filled < width;
}

bool vv_is_like_footer(VvRow row, size_t width) {
    return is_like_total(row, width) || is_like_prose(row, width);
}

bool vv_starts_like_remark(VvSlice line) {
    VvSlice start = vv_slice_strip(line);
    if (start.text == NULL) {
        return false;
    }
    return g_regex_match_full(total_pattern(), start.text, (gssize)start.length, 0, 0, NULL,
                              NULL) ||
           vv_take_text(&start, "source:") || vv_take_text(&start, "note:") ||
           vv_take_text(&start, "* ") || vv_take_text(&start, "# ");
}

/* Whether no column has a number in the one and a word in the other. */
static bool look_alike(VvRow one, VvRow other) {
    for (size_t i = 0; i < MIN(one.count, other.count); i++) {
        const VvCellLook look = vv_cell_look(one.cells[i]);
        const VvCellLook other_look = vv_cell_look(other.cells[i]);
        if (look != other_look && look != VV_EMPTY_CELL && other_look != VV_EMPTY_CELL) {
            return false;
        }
    }
    return true;
}

bool vv_is_like_data(VvRow skipped, VvRow kept, size_t width) {
    const VvRowShape shape = vv_row_shape(skipped.cells, skipped.count, NULL);
    return skipped.count >= width && shape.extent <= width && 2 * shape.filled > width &&
           look_alike(skipped, kept) && !vv_is_like_footer(skipped, width) &&
           (width > 1 || shape.numbers > 0);
}

/* Years may be names, as in "country,2023,2024", so a word that the table knows speaks for it. */
static bool is_header_like_data(VvRow top, VvRow first, GHashTable *known_names) {
    bool has_value = false;
    for (size_t i = 0; i < top.count; i++) {
        const VvSlice cell = top.cells[i];
        const VvRowShape shape = vv_row_shape(&cell, 1, known_names);
        const bool is_value =
            shape.numbers > 0 ||
            (cell.length > 1 && memchr(cell.text + 1, '@', cell.length - 1) != NULL);
        if (!is_value && shape.known > 0) {
            return false;
        }
        has_value = has_value || is_value;
    }
    return has_value && look_alike(top, first);
}

static void review_first_row(const VvSource *source, const VvExpected *expected, VvRow first,
                             size_t width) {
    const size_t header_rows = expected->reading->header_rows;
    const VvRowShape shape = vv_row_shape(first.cells, first.count, expected->known_names);
    if (shape.known > 0 && 2 * shape.known >= shape.filled && shape.numbers == 0) {
        g_autofree char *hint =
            g_strdup_printf("if it belongs to the header, set `header: %zu` (--header %zu)",
                            header_rows + 1, header_rows + 1);
        vv_notify(source->monitor, VARVE_WARNING, hint,
                  "%s, line %" PRId64 ": the first row of data holds the names of columns",
                  source->name, first.line);
    } else if (header_rows == 0 && is_like_prose(first, width)) {
        vv_notify(source->monitor, VARVE_WARNING,
                  "if it is one, count the lines above the data in `skip_rows` (--skip-rows)",
                  "%s, line %" PRId64 ": the first row of data looks like a title", source->name,
                  first.line);
    }
}

void vv_review_top(const VvSource *source, const VvExpected *expected, VvRow top, VvRow first,
                   VvHeader *header) {
    if (expected->reading->header_rows == 1 &&
        is_header_like_data(top, first, expected->known_names)) {
        header->advice = expected->reading->names->len > 0
                             ? "if it is, set `header: 0` (--header 0)"
                             : "if the file has no header, set `header: 0` and list its `names` "
                               "(--header 0 --names id,name)";
        vv_notify(source->monitor, VARVE_WARNING, header->advice,
                  "%s, line %" PRId64 ": the header looks like data", source->name, top.line);
    }
    review_first_row(source, expected, first, header->fields->len);
}

struct VvOddities {
    atomic_bool is_kept;
    bool is_reported;
    VvPassFindings found;
};

VvOddities *vv_oddities_new(void) {
    return g_new0(VvOddities, 1);
}

void vv_oddities_keep(VvOddities *oddities, const VvPassFindings *found) {
    if (!atomic_exchange(&oddities->is_kept, true)) {
        oddities->found = *found;
    }
}

int64_t vv_oddities_last_line(const VvOddities *oddities) {
    return oddities->found.last_line;
}

static void report_skipped(const VvPart *part, const VvPassFindings *found) {
    const VvSource *source = part->source;
    const bool is_trimmed = part->reading->trims || part->reading->widths->len > 0;
    if (found->rule_line != 0) {
        vv_notify(source->monitor, VARVE_NOTE,
                  is_trimmed ? NULL : "if the cells are padded, set `trim: true` (--trim)",
                  "%s, line %" PRId64 ": skipped the dashes under the header", source->name,
                  found->rule_line);
    }
    if (found->repeats > 0) {
        g_autofree char *more = g_strdup_printf(", and %" PRId64 " more", found->repeats - 1);
        vv_notify(source->monitor, VARVE_NOTE, NULL,
                  "%s, line %" PRId64 ": skipped a row that repeats the header%s", source->name,
                  found->repeat_line, found->repeats > 1 ? more : "");
    }
    if (found->counted == found->records) {
        vv_notify(source->monitor, VARVE_NOTE, NULL, "%s: skipped the row count on its last line",
                  source->name);
    } else if (found->counted >= 0) {
        vv_notify(source->monitor, VARVE_WARNING,
                  "to refuse such a file, set `trailer: '(\\d+) row'` (--trailer)",
                  "%s has %" PRId64 " row%s, but its last line, which was skipped, counts %" PRId64,
                  source->name, found->records, found->records == 1 ? "" : "s", found->counted);
    }
}

static void report_footer(const VvPart *part, const VvPassFindings *found) {
    const int64_t rows = found->footer_rows;
    if (rows == 0 || rows > VV_MOST_FOOTER_ROWS) {
        return;
    }
    const int64_t lines = rows + part->reading->footer_lines + (found->counted >= 0);
    g_autofree char *hint = g_strdup_printf("if that is no data, set `skip_footer: %" PRId64
                                            "` (--skip-footer %" PRId64 ")",
                                            lines, lines);
    g_autofree char *which =
        rows == 1 ? g_strdup("row looks") : g_strdup_printf("%" PRId64 " rows look", rows);
    vv_notify(part->source->monitor, VARVE_WARNING, hint,
              "%s, line %" PRId64 ": the last %s like a total or a footnote", part->source->name,
              found->footer_line, which);
}

void vv_oddities_report(const VvPart *part) {
    VvOddities *oddities = part->header.oddities;
    const VvPassFindings *found = &oddities->found;
    const VvSource *source = part->source;
    if (!oddities->is_kept || oddities->is_reported) {
        return;
    }
    oddities->is_reported = true;
    report_skipped(part, found);
    if (found->swallows) {
        vv_notify(source->monitor, VARVE_WARNING,
                  "if quotes are plain text in this file, set `quote: none` (--quote none)",
                  "%s, line %" PRId64 ": a quote opens a cell whose lines look like whole records",
                  source->name, found->swallowing_line);
    }
    if (found->merged_line != 0) {
        vv_notify(source->monitor, VARVE_WARNING,
                  "unmerge them and fill each; if they are no data, set `header` or `skip_footer`",
                  "%s, line %" PRId64 ": there are merged cells among the data, of which only the "
                  "first has the value",
                  source->name, found->merged_line);
    }
    report_footer(part, found);
}
