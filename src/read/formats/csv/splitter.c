#include "read/formats/csv/splitter.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"

/* Room for the longest record, its CRLF and the byte that is only looked ahead at. */
enum { LARGEST_BLOCK = VV_MAX_RECORD_BYTES + 3 };
enum { MASKS_AT_ONCE = 64, MARKS_AT_ONCE = MASKS_AT_ONCE * VV_MASK_BYTES };

/* A walk over the quotes and line ends of one block. */
typedef struct {
    VvBlock *block;
    VvCsvDialect dialect;
    size_t length;
    size_t stop,
        most;      /* it ends at a line that starts at `stop` or later, or with `most` records */
    size_t resume; /* bytes before this one are dealt with */
    int64_t line;
    VvRecordSpan record; /* the one that has begun */
    bool in_quotes;
    bool is_derailed; /* text follows the closing quote of a field that spans lines */
    size_t quote_start;
    int64_t quote_line;
} Walk;

static bool is_line_end(char byte) {
    return byte == '\n' || byte == '\r';
}

/* Whether each cell is spaces or an empty quotation. */
static inline bool is_blank(const char *text, const char *end, VvCsvDialect dialect) {
    for (bool starts_cell = true; text < end; text++) {
        if (starts_cell && *text == dialect.quote && text + 1 < end && text[1] == dialect.quote) {
            text++;
        } else if (*text != dialect.separator && *text != ' ' && *text != '\t') {
            return false;
        }
        starts_cell = *text == dialect.separator;
    }
    return true;
}

static void end_record(Walk *walk, size_t end) {
    VvBlock *block = walk->block;
    bool is_empty = is_blank(block->bytes + walk->record.start, block->bytes + end, walk->dialect);
    if (!is_empty) {
        /* Member by member: copying a struct whose parts were just written stalls the processor. */
        VvRecordSpan *span = vv_block_add_span(block);
        span->start = walk->record.start;
        span->length = (uint32_t)end - walk->record.start;
        span->line = walk->record.line;
        span->has_quoted_field = walk->record.has_quoted_field;
        span->spans_lines = walk->record.spans_lines;
        span->follows_blank = walk->record.follows_blank;
    }
    walk->record = (VvRecordSpan){
        .start = (uint32_t)walk->resume, .line = walk->line, .follows_blank = is_empty};
}

static void meet_line_end(Walk *walk, size_t at) {
    const char *bytes = walk->block->bytes;
    walk->resume = at + (bytes[at] == '\r' && bytes[at + 1] == '\n' ? 2 : 1);
    walk->line++;
    if (walk->in_quotes) {
        walk->record.spans_lines = true;
    } else {
        end_record(walk, at);
    }
}

static bool starts_field(const Walk *walk, size_t at) {
    const char *bytes = walk->block->bytes;
    while (at > walk->record.start && vv_csv_is_space(&walk->dialect, bytes[at - 1])) {
        at--;
    }
    return at == walk->record.start || bytes[at - 1] == walk->dialect.separator;
}

static bool is_followed_by_text(const Walk *walk, size_t at) {
    const char *bytes = walk->block->bytes;
    do {
        at++;
    } while (at < walk->length && vv_csv_is_space(&walk->dialect, bytes[at]));
    return at < walk->length && bytes[at] != walk->dialect.separator && !is_line_end(bytes[at]);
}

/* Of a run of escapes, each pair is one that is itself escaped. */
static bool is_escaped(const Walk *walk, size_t at) {
    size_t run = 0;
    while (walk->block->bytes[at - run - 1] == walk->dialect.escape) {
        run++;
    }
    return run % 2 == 1;
}

static void meet_quote(Walk *walk, size_t at) {
    const char *bytes = walk->block->bytes;
    if (!walk->in_quotes) {
        if (starts_field(walk, at)) {
            walk->in_quotes = walk->record.has_quoted_field = true;
            walk->quote_start = at;
            walk->quote_line = walk->line;
        }
    } else if (walk->dialect.escape != VV_NO_CHARACTER && is_escaped(walk, at)) {
        return;
    } else if (bytes[at + 1] == walk->dialect.quote) {
        walk->resume = at + 2;
    } else {
        walk->in_quotes = false;
        walk->is_derailed = walk->line != walk->quote_line && is_followed_by_text(walk, at);
    }
}

/* Lists where the marks are. Most masks have at most two, and taking two from each without asking
 * spares the processor a wrong guess for every record. */
static size_t list_marks(const Walk *walk, size_t base, size_t end, uint32_t *marks) {
    uint64_t masks[MASKS_AT_ONCE];
    size_t mask_count = MIN((end - base + VV_MASK_BYTES - 1) / VV_MASK_BYTES, MASKS_AT_ONCE);
    vv_markers()[0](walk->block->bytes + base, mask_count, walk->dialect.quote, masks);
    size_t count = 0;
    for (size_t i = 0; i < mask_count; i++, base += VV_MASK_BYTES) {
        uint64_t mask = vv_mask_within(masks[i], end - base);
        do {
            for (int twice = 0; twice < 2; twice++) {
                marks[count] = (uint32_t)base + (uint32_t)__builtin_ctzll(mask | UINT64_C(1) << 63);
                count += mask != 0;
                mask &= mask - 1;
            }
        } while (mask != 0);
    }
    return count;
}

/* What a quote or a CR means depends on the next byte, so the last byte waits for the next block
 * unless the file ends with it. */
static void walk_block(Walk *walk, bool is_last) {
    const char *bytes = walk->block->bytes;
    size_t end = is_last ? walk->length : walk->length - 1;
    uint32_t marks[MARKS_AT_ONCE + 1];
    for (size_t base = 0; base < end; base += MARKS_AT_ONCE) {
        size_t count = list_marks(walk, base, end, marks);
        for (size_t i = 0; i < count; i++) {
            size_t at = marks[i];
            if (at < walk->resume) {
                continue;
            }
            if (bytes[at] == walk->dialect.quote) {
                meet_quote(walk, at);
            } else {
                meet_line_end(walk, at);
            }
            if (walk->is_derailed || walk->block->span_count == walk->most ||
                walk->record.start >= walk->stop) {
                return;
            }
        }
    }
    if (is_last && !walk->in_quotes) {
        walk->resume = end;
        end_record(walk, end);
    }
}

static char *excerpt_of_line(const char *text, const char *end) {
    const char *stop = text;
    while (stop < end && !is_line_end(*stop)) {
        stop++;
    }
    return vv_excerpt(text, stop - text);
}

static bool refuse_quote(const Walk *walk, const VvSource *source, const char *what,
                         VarveError *error) {
    const char *bytes = walk->block->bytes;
    g_autofree char *shown = excerpt_of_line(bytes + walk->quote_start + 1, bytes + walk->length);
    vv_fail(error, VARVE_REFUSED, "%s, line %" PRId64 ": the quote before %s %s", source->name,
            walk->quote_line, shown, what);
    const char backslashed[] = {'\\', walk->dialect.quote, '\0'};
    if (walk->dialect.escape == VV_NO_CHARACTER &&
        g_strstr_len(bytes + walk->quote_start, (gssize)(walk->length - walk->quote_start),
                     backslashed) != NULL) {
        return vv_hint(error, VV_ESCAPE_HINT "; else close the quote, or pass --quote none");
    }
    return vv_hint(error, "if the file was cut short, fetch it again; else close the quote, and "
                          "write a quote inside a quoted field twice; or pass --quote none");
}

static bool refuse_long_record(const Walk *walk, const VvSource *source, int64_t line,
                               VarveError *error) {
    if (walk->in_quotes && walk->block->span_count == 0) {
        return refuse_quote(walk, source, "is not closed within 64 MiB, the limit for a record",
                            error);
    }
    vv_fail(error, VARVE_REFUSED, "%s, line %" PRId64 ": the record is over the limit of 64 MiB",
            source->name, line);
    return vv_hint(error, "check that the file is CSV and that its lines are ended");
}

/* A fault that follows whole records is left for the next block, which will start with it. */
static VvOk check_walk(const Walk *walk, const VvSource *source, bool is_last, VarveError *error) {
    const VvBlock *block = walk->block;
    if (block->span_count > 0) {
        return block->spans[0].length <= VV_MAX_RECORD_BYTES ||
               refuse_long_record(walk, source, block->spans[0].line, error);
    }
    if (walk->is_derailed) {
        g_autofree char *what = g_strdup_printf(
            "is not closed properly: text follows the next quote, on line %" PRId64, walk->line);
        return refuse_quote(walk, source, what, error);
    }
    if (is_last && walk->in_quotes) {
        return refuse_quote(walk, source, "is never closed", error);
    }
    if (walk->record.start == 0 && walk->length >= LARGEST_BLOCK) {
        return refuse_long_record(walk, source, walk->record.line, error);
    }
    return true;
}

static VvOk read_block(const VvCsvSplitter *splitter, VvBlock *block, size_t length,
                       VarveError *error) {
    vv_block_reset(block, length);
    memset(block->bytes + length, 0, VV_MASK_BYTES);
    block->first_line = splitter->line;
    return vv_source_read(splitter->source, splitter->offset, block->bytes, length, error);
}

VvOk vv_csv_split(VvCsvSplitter *splitter, VvBlock *block, size_t most, VarveError *error) {
    block->span_count = 0;
    block->length = 0;
    size_t wanted = splitter->block_bytes;
    int64_t stop = splitter->stop != 0 ? splitter->stop : splitter->source->size;
    while (block->span_count == 0 && splitter->offset < stop) {
        size_t left = (size_t)(splitter->source->size - splitter->offset);
        Walk walk = {.block = block,
                     .dialect = splitter->dialect,
                     .length = MIN(wanted, left),
                     .stop = (size_t)(stop - splitter->offset),
                     .most = most,
                     .line = splitter->line,
                     .record.line = splitter->line};
        if (!read_block(splitter, block, walk.length, error)) {
            return false;
        }
        walk_block(&walk, walk.length == left);
        if (!check_walk(&walk, splitter->source, walk.length == left, error)) {
            return false;
        }
        block->length = walk.record.start;
        splitter->offset += walk.record.start;
        splitter->line = walk.record.line;
        if (splitter->keeps_block_size) {
            break;
        }
        if (block->length == 0) {
            wanted = MIN(2 * wanted, LARGEST_BLOCK);
        }
    }
    return true;
}

VvOk vv_csv_block_check_text(const VvBlock *block, const VvSource *source, VarveError *error) {
    const char *bytes = block->bytes;
    size_t valid = vv_utf8_valid_length(bytes, block->length);
    if (valid == block->length) {
        return true;
    }
    int64_t line = block->first_line;
    size_t line_start = 0;
    for (size_t i = 0; i < valid; i++) {
        if (bytes[i] == '\n' || (bytes[i] == '\r' && bytes[i + 1] != '\n')) {
            line++;
            line_start = i + 1;
        }
    }
    g_autofree char *shown = excerpt_of_line(bytes + line_start, bytes + block->length);
    vv_fail(error, VARVE_REFUSED, "%s, line %" PRId64 ": byte 0x%02X is not UTF-8 text, in %s",
            source->name, line, (unsigned char)bytes[valid], shown);
    return vv_hint(error, "mend the line, or pass --encoding if the file is in another one");
}
