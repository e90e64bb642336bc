#include "read/csv/detect.h"

#include <inttypes.h>
#include <string.h>

#include "read/csv/sample.h"

enum { SKIPPED_BYTES = 16 * 1024, SEPARATOR_LINE_BYTES = 8 };

static const char candidates[] = {',', ';', '\t', '|'};
static const char *const candidate_names[] = {"commas", "semicolons", "tabs", "pipes"};
enum { CANDIDATES = sizeof candidates };

/* Passes over lines without reading quotes, which a title need not balance. */
static VvOk skip_to_line(VvCsvSplitter *position, int64_t line, VarveError *error) {
    const VvSource *source = position->source;
    while (position->line < line && position->offset < source->size) {
        char bytes[SKIPPED_BYTES + 1] = {0};
        size_t length = (size_t)MIN(source->size - position->offset, SKIPPED_BYTES + 1);
        if (!vv_source_read(source, position->offset, bytes, length, error)) {
            return false;
        }
        size_t at = 0;
        while (at < MIN(length, SKIPPED_BYTES) && position->line < line) {
            position->line += bytes[at] == '\n' || bytes[at] == '\r';
            at += bytes[at] == '\r' && bytes[at + 1] == '\n' ? 2 : 1;
        }
        position->offset += (int64_t)at;
    }
    return true;
}

/* Spreadsheets read a first line such as sep=; or "sep=;". Leaves *separator alone without one. */
static VvOk read_separator_line(const VvCsvSplitter *start, char *separator, VarveError *error) {
    char bytes[SEPARATOR_LINE_BYTES + 1] = {0};
    size_t length = (size_t)MIN(start->source->size - start->offset, SEPARATOR_LINE_BYTES);
    if (!vv_source_read(start->source, start->offset, bytes, length, error)) {
        return false;
    }
    bool is_quoted = bytes[0] == '"';
    const char *text = bytes + is_quoted;
    char stated = text[strlen("sep=")];
    char after = text[strlen("sep=;") + is_quoted];
    if (g_ascii_strncasecmp(text, "sep=", strlen("sep=")) == 0 && vv_csv_can_separate(stated) &&
        (after == '\r' || after == '\n' || after == stated)) {
        *separator = stated;
    }
    return true;
}

/* Positive if `a` is the better reading, 0 if nothing tells them apart. */
static int compare(const VvCsvSample *a, const VvCsvSample *b, bool prefers_tabs) {
    if (a->known != b->known) {
        return a->known > b->known ? 1 : -1;
    }
    if ((a->width > 1) != (b->width > 1)) {
        return a->width > 1 ? 1 : -1;
    }
    if (prefers_tabs && (a->separator == '\t' || b->separator == '\t')) {
        return a->separator == '\t' ? 1 : -1;
    }
    if (a->misfits != b->misfits) {
        return a->misfits < b->misfits ? 1 : -1;
    }
    return (a->title_rows < b->title_rows) - (a->title_rows > b->title_rows);
}

static bool refuse_doubtful_title(const VvSource *source, int64_t line, VarveError *error) {
    vv_fail(error, VARVE_REFUSED,
            "%s, line %" PRId64 " may be a title, or the header of a single column", source->name,
            line);
    return vv_hint(error,
                   "pass --skip-rows %" PRId64 " for a title, or --separator none for one column",
                   line);
}

static VvOk choose_separator(const VvCsvSplitter *start, const VvCsvSampling *sampling,
                             VvCsvSample *chosen, VarveError *error) {
    bool prefers_tabs = vv_source_has_extension(start->source, "tsv");
    VvCsvSample samples[CANDIDATES];
    size_t best = 0;
    for (size_t i = 0; i < CANDIDATES; i++) {
        samples[i] = vv_csv_sample(start, candidates[i], sampling);
        best = compare(&samples[i], &samples[best], prefers_tabs) > 0 ? i : best;
    }
    *chosen = samples[best];
    for (size_t i = 0; i < CANDIDATES; i++) {
        if (chosen->width <= 1 && chosen->known == 0 && samples[i].may_have_title) {
            return refuse_doubtful_title(start->source, samples[i].header_line, error);
        }
        if (chosen->width > 1 && i != best && compare(chosen, &samples[i], prefers_tabs) == 0) {
            vv_fail(error, VARVE_REFUSED, "the columns of %s may be separated by %s or by %s",
                    start->source->name, candidate_names[best], candidate_names[i]);
            return vv_hint(error, "say which with --separator, as in --separator ';'");
        }
    }
    if (chosen->width == 1) {
        *chosen = vv_csv_sample(start, prefers_tabs ? '\t' : VV_CSV_NONE, sampling);
    }
    return true;
}

VvOk vv_csv_detect(VvCsvSplitter *start, VvOptions options, VvHeader *header, VarveError *error) {
    int64_t skipped = -1;
    char stated = VV_CSV_NONE;
    if (!vv_csv_dialect_choose(options, &start->dialect, error) ||
        !vv_option_count(options, "skip-rows", &skipped, error) ||
        !read_separator_line(start, &stated, error)) {
        return false;
    }
    int64_t lines_above = CLAMP(skipped, stated != VV_CSV_NONE, start->source->size);
    if (!skip_to_line(start, lines_above + 1, error)) {
        return false;
    }
    VvCsvSampling sampling = {.known_names = header->known_names, .finds_titles = skipped < 0};
    VvCsvSample sample;
    bool is_given = vv_option(options, "separator") != NULL;
    if (is_given || stated != VV_CSV_NONE) {
        sampling.is_separator_certain = true;
        sample =
            vv_csv_sample(start, (char)(is_given ? start->dialect.separator : stated), &sampling);
    } else if (!choose_separator(start, &sampling, &sample, error)) {
        return false;
    }
    start->dialect.separator = sample.separator;
    header->title_rows = sample.title_rows;
    return skip_to_line(start, sample.header_line, error);
}
