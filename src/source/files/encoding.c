/* Brings text of any encoding to UTF-8, before its format is known. */
#include <errno.h>
#include <iconv.h>
#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "source/files/source.h"

enum { BLOCK_BYTES = 256 * 1024, LONGEST_CHARACTER = 4, NOWHERE = -1 };

#define UTF8 "UTF-8"
#define WINDOWS "Windows-1252"

static const char *encoding_by_mark(VvSlice first_bytes) {
    static const struct {
        const char *mark;
        size_t length;
        const char *encoding;
    } marks[] = {
        {"\xEF\xBB\xBF", 3, UTF8},       {"\xFF\xFE\0\0", 4, "UTF-32LE"},
        {"\0\0\xFE\xFF", 4, "UTF-32BE"}, {"\xFF\xFE", 2, "UTF-16LE"},
        {"\xFE\xFF", 2, "UTF-16BE"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++) {
        if (vv_starts_with(first_bytes, marks[i].mark, marks[i].length)) {
            return marks[i].encoding;
        }
    }
    return NULL;
}

/* Whatever its script, a table has separators and line ends, and no other control characters.
 * `low` is the position of a unit's low byte. */
static bool looks_like_utf16(VvSlice bytes, size_t low) {
    size_t ascii = 0;
    bool has_line_end = false;
    for (size_t i = 0; i + 1 < bytes.length; i += 2) {
        char unit = bytes.text[i + low];
        if (bytes.text[i + 1 - low] != '\0') {
            continue;
        }
        if (g_ascii_iscntrl(unit) && !g_ascii_isspace(unit) && unit != '\x1A') {
            return false;
        }
        ascii++;
        has_line_end = has_line_end || unit == '\n' || unit == '\r';
    }
    return ascii > 1 && ascii * (has_line_end ? 40 : 4) >= bytes.length;
}

static const char *utf16_without_mark(VvSlice bytes) {
    size_t zeros[2] = {0};
    for (size_t i = 0; i < bytes.length; i++) {
        zeros[i % 2] += bytes.text[i] == '\0';
    }
    size_t low = zeros[0] > zeros[1];
    if (!looks_like_utf16(bytes, low)) {
        return NULL;
    }
    return low == 0 ? "UTF-16LE" : "UTF-16BE";
}

typedef struct {
    int64_t line;
    char last;
} LineCount;

static void count_lines(LineCount *count, const char *text, size_t length) {
    for (size_t i = 0; i < length; i++) {
        count->line += text[i] == '\r' || (text[i] == '\n' && count->last != '\r');
        count->last = text[i];
    }
}

int64_t vv_source_line_at(const VvSource *source, int64_t offset) {
    VarveError for_the_reading_to_find;
    g_autofree char *buffer = g_malloc(BLOCK_BYTES);
    LineCount count = {.line = 1};
    for (int64_t done = 0; done < offset; done += BLOCK_BYTES) {
        size_t length = (size_t)MIN(offset - done, BLOCK_BYTES);
        if (vv_source_read(source, done, buffer, length, &for_the_reading_to_find)) {
            count_lines(&count, buffer, length);
        }
    }
    return count.line;
}

/* Offsets in the source, or NOWHERE. */
typedef struct {
    int64_t invalid, multibyte;
    unsigned char invalid_byte;
    bool is_cut; /* the file stops within a character */
} Utf8Check;

static void note_multibyte(Utf8Check *check, const char *valid, size_t length, int64_t offset) {
    for (size_t i = 0; check->multibyte == NOWHERE && i < length; i++) {
        if ((unsigned char)valid[i] >= 0x80U) {
            check->multibyte = offset + (int64_t)i;
        }
    }
}

/* A lone last byte is more likely a Windows-1252 letter, unless it starts a Latin one in UTF-8. */
static bool is_cut_character(const char *tail, size_t length) {
    return length < LONGEST_CHARACTER && (length > 1 || *tail == '\xC2' || *tail == '\xC3') &&
           g_utf8_get_char_validated(tail, (gssize)length) == (gunichar)-2;
}

/* Stops at the first invalid byte or, if `is_thorough`, once it has a multibyte character too. */
static VvOk check_utf8(const VvSource *source, bool is_thorough, Utf8Check *check,
                       VarveError *error) {
    g_autofree char *buffer = g_malloc(BLOCK_BYTES);
    *check = (Utf8Check){.invalid = NOWHERE, .multibyte = NOWHERE};
    for (int64_t offset = 0; offset < source->size;) {
        size_t length = (size_t)MIN(source->size - offset, BLOCK_BYTES);
        if (!vv_may_continue(source->monitor, error) ||
            !vv_source_read(source, offset, buffer, length, error)) {
            return false;
        }
        bool is_last = offset + (int64_t)length == source->size;
        size_t end = is_last ? length : length - LONGEST_CHARACTER;
        size_t at = 0;
        while (at < end) {
            size_t valid = vv_utf8_valid_length(buffer + at, length - at);
            note_multibyte(check, buffer + at, is_thorough ? valid : 0, offset + (int64_t)at);
            at += valid;
            if (at < end && check->invalid == NOWHERE) {
                check->invalid = offset + (int64_t)at;
                check->invalid_byte = (unsigned char)buffer[at];
                check->is_cut = is_cut_character(buffer + at, length - at);
            }
            if (check->invalid != NOWHERE && (!is_thorough || check->multibyte != NOWHERE)) {
                return true;
            }
            at += at < end;
        }
        offset += (int64_t)at;
    }
    return true;
}

static bool refuse_mixed(const VvSource *source, const Utf8Check *check, VarveError *error) {
    int64_t invalid_line = vv_source_line_at(source, check->invalid);
    int64_t valid_line = vv_source_line_at(source, check->multibyte);
    vv_fail(error, VARVE_REFUSED,
            "%s, line %" PRId64 ": byte 0x%02X is not UTF-8, but line %" PRId64
            " has UTF-8 letters",
            source->name, invalid_line, check->invalid_byte, valid_line);
    return vv_hint(error, "mend the line, or pass --encoding if the whole file is in another one");
}

/* A NUL or a cut character says nothing of the encoding: the format refuses them. */
static const char *utf8_or_windows(const VvSource *source, VarveError *error) {
    if (source->is_utf8) {
        return UTF8;
    }
    Utf8Check check;
    if (!check_utf8(source, false, &check, error)) {
        return NULL;
    }
    if (check.invalid == NOWHERE || check.invalid_byte == 0 || check.is_cut) {
        return UTF8;
    }
    if (!check_utf8(source, true, &check, error) ||
        (check.multibyte != NOWHERE && !refuse_mixed(source, &check, error))) {
        return NULL;
    }
    vv_notify(source->monitor, VARVE_NOTE, "pass --encoding if its letters come out wrong",
              "%s is not UTF-8 and is read as " WINDOWS, source->name);
    return WINDOWS;
}

typedef struct {
    const VvSource *source;
    const char *encoding;
    iconv_t converter;
    LineCount lines;
} Decoder;

static VvOk decode_step(void *state, VvFlow *flow, VarveError *error) {
    Decoder *decoder = state;
    char *in = (char *)flow->in;
    char *out = flow->out;
    size_t in_left = flow->in_length;
    size_t out_left = flow->out_room;
    size_t status = iconv(decoder->converter, in_left > 0 ? &in : NULL, &in_left, &out, &out_left);
    int cause = status == (size_t)-1 ? errno : 0;
    flow->taken = flow->in_length - in_left;
    flow->given = flow->out_room - out_left;
    count_lines(&decoder->lines, flow->out, flow->given);
    if (cause == EILSEQ || (cause == EINVAL && flow->taken == 0)) {
        vv_fail(error, VARVE_REFUSED, "%s, line %" PRId64 ": byte 0x%02X %s %s",
                decoder->source->name, decoder->lines.line, (unsigned char)*in,
                cause == EILSEQ ? "is not text in" : "starts an unfinished character of",
                decoder->encoding);
        return vv_hint(error, "check that the file is whole text, and pass its --encoding");
    }
    return true;
}

static VvOk convert(VvSource *source, const char *encoding, VarveError *error) {
    Decoder decoder = {source, encoding, iconv_open(UTF8, encoding), {.line = 1}};
    bool is_open = (intptr_t)decoder.converter != -1;
    bool is_done = false;
    /* A suffix such as //IGNORE would drop bytes. */
    if (is_open && encoding[0] != '\0' && strchr(encoding, '/') == NULL) {
        is_done = vv_source_filter(source, decode_step, &decoder, error);
    } else {
        g_autofree char *shown = vv_excerpt(encoding, -1);
        vv_fail(error, VARVE_USAGE, "%s is not a known encoding", shown);
        vv_hint(error, "give a name that `iconv -l` lists, such as utf-8 or windows-1250");
    }
    if (is_open) {
        iconv_close(decoder.converter);
    }
    return is_done;
}

static bool is_utf8(const char *encoding) {
    return g_ascii_strcasecmp(encoding, UTF8) == 0 || g_ascii_strcasecmp(encoding, "utf8") == 0;
}

VvOk vv_source_decode(VvSource *source, VvOptions options, VarveError *error) {
    char room[VV_PROBED_BYTES];
    VvSlice first_bytes;
    if (!vv_read_first_bytes(source, room, &first_bytes, error)) {
        return false;
    }
    if (vv_has_signature(first_bytes)) {
        return true;
    }
    const char *encoding = vv_option_text(options, VV_OPT_ENCODING);
    if (encoding != NULL && g_ascii_strcasecmp(encoding, "latin-1") == 0) {
        encoding = "latin1";
    }
    encoding = encoding != NULL ? encoding : encoding_by_mark(first_bytes);
    encoding = encoding != NULL ? encoding : utf16_without_mark(first_bytes);
    if (encoding == NULL && vv_is_binary(first_bytes)) {
        return true;
    }
    encoding = encoding != NULL ? encoding : utf8_or_windows(source, error);
    return encoding != NULL && (is_utf8(encoding) || convert(source, encoding, error));
}
