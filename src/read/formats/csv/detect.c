#include "read/formats/csv/detect.h"

#include <inttypes.h>
#include <string.h>

#include "read/formats/rows.h"

/* A sample ends after SAMPLE_BYTES, or within a record that passes MOST_BYTES. */
enum { SAMPLE_BYTES = 256 * 1024, MOST_BYTES = 8 * 1024 * 1024 };
enum { SKIPPED_BYTES = 16 * 1024, SEPARATOR_LINE_BYTES = 8 };

typedef struct {
    const VvExpected *expected;
    bool finds_titles;
    bool is_separator_certain;
} Sampling;

/* How the first rows look when they are read with one separator. */
typedef struct {
    char separator;
    size_t title_rows;
    int64_t header_line;
    size_t width;        /* the header's cells; 0 if it cannot be read */
    size_t known;        /* the known names among them, and the rows as wide as `names` */
    size_t misfits;      /* rows, from the header on, that are damaged or of another width */
    bool may_have_title; /* the header is one cell, yet the rows below it split evenly */
} Sample;

/* Commas and double quotes, unless the settings say otherwise. VARVE_USAGE for a bad one. */
static VvOk choose_dialect(const VvFileLayout *reading, VvCsvDialect *dialect, VarveError *error) {
    if (reading->widths->len > 0) {
        *dialect = (VvCsvDialect){.widths = reading->widths};
        return true;
    }
    VvOptions options = (VvOptions)reading->options;
    *dialect = (VvCsvDialect){.separator = ',', .quote = '"', .trims = reading->trims};
    if (!vv_file_layout_character(options, VV_OPT_SEPARATOR, &dialect->separator, error) ||
        !vv_file_layout_character(options, VV_OPT_QUOTE, &dialect->quote, error)) {
        return false;
    }
    if (dialect->separator == dialect->quote && dialect->quote != VV_NO_CHARACTER) {
        vv_fail(error, VARVE_USAGE, "one character cannot be both the separator and the quote");
        return vv_hint(error, "change --separator or --quote");
    }
    if (dialect->separator == reading->escape && reading->escape != VV_NO_CHARACTER) {
        vv_fail(error, VARVE_USAGE, "one character cannot be both the separator and the escape");
        return vv_hint(error, "change --separator or --escape");
    }
    if (reading->escape != dialect->quote && dialect->quote != VV_NO_CHARACTER) {
        dialect->escape = reading->escape;
    }
    return true;
}

/* Whether a file may name this character as its separator. */
static bool can_separate(char character) {
    return character != '"' &&
           (g_ascii_ispunct(character) || character == '\t' || character == ' ');
}

typedef struct {
    size_t count;
    VvRowShape shapes[VV_TITLE_SAMPLE_ROWS];
    size_t widths[VV_TITLE_SAMPLE_ROWS];
    int64_t lines[VV_TITLE_SAMPLE_ROWS];
    bool is_damaged[VV_TITLE_SAMPLE_ROWS];
} Rows;

static void add_rows(Rows *rows, const VvBlock *block, const VvCsvDialect *dialect,
                     GHashTable *known_names) {
    g_autofree char *spare = g_malloc(block->length);
    g_autofree VvSlice *cells = g_new(VvSlice, VV_MAX_COLUMNS);
    for (size_t i = 0; i < block->span_count; i++) {
        VvRecord record = {.cells = cells};
        vv_csv_read_fields(block, &block->spans[i], dialect, spare, VV_MAX_COLUMNS, &record);
        size_t row = rows->count++;
        rows->shapes[row] = vv_row_shape(cells, MIN(record.count, VV_MAX_COLUMNS), known_names);
        rows->shapes[row].follows_blank = block->spans[i].follows_blank;
        rows->shapes[row].is_unpadded = record.count == 1;
        rows->widths[row] = record.count;
        rows->lines[row] = record.line;
        rows->is_damaged[row] = record.damage != NULL;
    }
}

static void read_rows(VvCsvSplitter splitter, GHashTable *known_names, Rows *rows) {
    VvSource start_of_file = *splitter.source;
    start_of_file.size = MIN(start_of_file.size, splitter.offset + MOST_BYTES);
    splitter.source = &start_of_file;
    int64_t end = splitter.offset + SAMPLE_BYTES;
    g_auto(VvBlock) block = {0};
    VarveError ignored = {0};
    while (rows->count < VV_TITLE_SAMPLE_ROWS && splitter.offset < end &&
           vv_csv_split(&splitter, &block, VV_TITLE_SAMPLE_ROWS - rows->count, &ignored) &&
           block.span_count > 0) {
        add_rows(rows, &block, &splitter.dialect, known_names);
    }
}

/* "name" above "Smith, Ann" and "Jones, Bo" has the shape of a title too, so more must speak for
 * one: names, padding, a blank line, or numbers that start only below the header. */
static bool is_title_proven(const Rows *rows, size_t header) {
    size_t with_numbers = 0;
    for (size_t i = header + 1; i < rows->count; i++) {
        with_numbers += rows->shapes[i].numbers > 0;
    }
    return rows->shapes[header].known > 0 || rows->widths[0] > 1 ||
           rows->shapes[header].follows_blank || 2 * with_numbers > rows->count - header - 1;
}

static bool splits_evenly_below_first(const Rows *rows) {
    for (size_t i = 1; i < rows->count; i++) {
        if (rows->widths[i] == 1 || rows->widths[i] != rows->widths[1]) {
            return false;
        }
    }
    return rows->count > 1;
}

/* Sets the width of a header of any number of rows, and what is known in it. */
static void measure_header(const Rows *rows, const VvFileLayout *reading, Sample *sample) {
    const size_t first = sample->title_rows;
    for (size_t i = first; i < MIN(first + MAX(reading->header_rows, 1), rows->count); i++) {
        sample->width = MAX(sample->width, rows->widths[i]);
        sample->known += reading->header_rows > 0 ? rows->shapes[i].known : 0;
    }
    const size_t named = reading->names->len;
    for (size_t i = first; named > 0 && i < rows->count; i++) {
        if (rows->shapes[i].extent <= named && named <= rows->widths[i]) {
            sample->width = rows->widths[i];
            sample->known++;
        }
    }
}

/* Never fails: the sample ends at a fault, which reading the file will report. */
static Sample take_sample(const VvCsvSplitter *start, char separator, const Sampling *sampling) {
    VvCsvSplitter splitter = *start;
    splitter.dialect.separator = separator;
    Rows rows = {0};
    const VvFileLayout *reading = sampling->expected->reading;
    read_rows(splitter, sampling->expected->known_names, &rows);
    size_t header =
        sampling->finds_titles ? vv_title_rows(rows.shapes, rows.count, reading->header_rows) : 0;
    const bool may_be_one_column =
        !sampling->is_separator_certain && reading->header_rows == 1 && reading->names->len <= 1;
    bool is_doubtful = header > 0 && may_be_one_column && !is_title_proven(&rows, header);
    header = is_doubtful ? 0 : header;
    Sample sample = {
        .separator = separator,
        .title_rows = header,
        .header_line = rows.lines[header],
        .may_have_title =
            is_doubtful || (sampling->finds_titles && splits_evenly_below_first(&rows)),
    };
    measure_header(&rows, reading, &sample);
    for (size_t i = header; i < rows.count; i++) {
        sample.misfits += rows.is_damaged[i] || rows.widths[i] != sample.width;
    }
    return sample;
}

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
    if (g_ascii_strncasecmp(text, "sep=", strlen("sep=")) == 0 && can_separate(stated) &&
        (after == '\r' || after == '\n' || after == stated)) {
        *separator = stated;
    }
    return true;
}

/* Positive if `a` is the better reading, 0 if nothing tells them apart. */
static int compare(const Sample *a, const Sample *b, bool prefers_tabs) {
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

static VvOk choose_separator(const VvCsvSplitter *start, const Sampling *sampling, Sample *chosen,
                             VarveError *error) {
    bool prefers_tabs = vv_source_has_extension(start->source, "tsv");
    Sample samples[CANDIDATES];
    size_t best = 0;
    for (size_t i = 0; i < CANDIDATES; i++) {
        samples[i] = take_sample(start, candidates[i], sampling);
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
        *chosen = take_sample(start, prefers_tabs ? '\t' : VV_NO_CHARACTER, sampling);
    }
    return true;
}

VvOk vv_csv_detect(VvCsvSplitter *start, const VvExpected *expected, VvHeader *header,
                   VarveError *error) {
    const VvFileLayout *reading = expected->reading;
    VvOptions options = (VvOptions)reading->options;
    int64_t skipped = -1;
    char stated = VV_NO_CHARACTER;
    if (!choose_dialect(reading, &start->dialect, error) ||
        !vv_option_parse(options, VV_OPT_SKIP_ROWS, &skipped, error) ||
        !read_separator_line(start, &stated, error)) {
        return false;
    }
    int64_t lines_above = CLAMP(skipped, stated != VV_NO_CHARACTER, start->source->size);
    if (!skip_to_line(start, lines_above + 1, error)) {
        return false;
    }
    Sampling sampling = {.expected = expected,
                         .finds_titles = skipped < 0 && reading->header_rows > 0};
    Sample sample;
    bool is_given = vv_option_is_given(options, VV_OPT_SEPARATOR) || reading->widths->len > 0;
    if (is_given || stated != VV_NO_CHARACTER) {
        sampling.is_separator_certain = true;
        sample =
            take_sample(start, (char)(is_given ? start->dialect.separator : stated), &sampling);
    } else if (!choose_separator(start, &sampling, &sample, error)) {
        return false;
    }
    start->dialect.separator = sample.separator;
    header->title_rows = sample.title_rows;
    return skip_to_line(start, sample.header_line, error);
}
