#include "read/formats/json/stream.h"

#include <inttypes.h>
#include <jansson.h>

#include "base/text.h"

enum { WINDOW_BYTES = 256 * 1024 };
/* A cell's record adds a level, and a wrapper's array another. */
enum { DEEPEST_RECORD = VV_JSON_DEEPEST_CELL + 1, DEEPEST_WRAPPED = VV_JSON_DEEPEST_CELL + 2 };

typedef enum { GOES_ON, ENDED, TOO_DEEP, OPEN_STRING } Outcome;

/* How far a value has come, from one window to the next. */
typedef struct {
    int depth, deepest;
    bool in_string, is_escaped;
} Progress;

VvJsonStream vv_json_stream_at(const VvSource *source, VvJsonPlace place) {
    char *window = g_malloc(WINDOW_BYTES);
    return (VvJsonStream){source, place, window, window, window};
}

void vv_json_stream_clear(VvJsonStream *stream) {
    g_clear_pointer(&stream->window, g_free);
}

bool vv_json_refuse(const VvSource *source, int64_t line, const char *problem, VarveError *error) {
    vv_fail(error, VARVE_REFUSED, "%s, line %" PRId64 ": %s", source->name, line, problem);
    return vv_hint(error, "mend the JSON there, or export it again");
}

static bool refuse_as_cut(const VvSource *source, int64_t line, const char *problem,
                          VarveError *error) {
    vv_json_refuse(source, line, problem, error);
    return vv_hint(error, "fetch the file again if it is cut short; else add the missing bracket");
}

bool vv_json_refuse_byte(const VvJsonStream *stream, int byte, const char *expected,
                         VarveError *error) {
    if (byte == VV_JSON_END) {
        g_autofree char *problem = g_strdup_printf("the JSON stops where %s must follow", expected);
        return refuse_as_cut(stream->source, stream->place.line, problem, error);
    }
    const char *stop = stream->next;
    while (stop < stream->end && *stop != '\n' && *stop != '\r') {
        stop++;
    }
    g_autofree char *shown = vv_excerpt(stream->next, stop - stream->next);
    g_autofree char *problem = g_strdup_printf("expected %s, but found %s", expected, shown);
    return vv_json_refuse(stream->source, stream->place.line, problem, error);
}

/* The window stays empty at the end of the file. */
static VvOk refill(VvJsonStream *stream, VarveError *error) {
    if (stream->next < stream->end) {
        return true;
    }
    size_t length = (size_t)MIN(stream->source->size - stream->place.offset, WINDOW_BYTES);
    stream->next = stream->window;
    stream->end = stream->window + length;
    return vv_may_continue(stream->source->monitor, error) &&
           vv_source_read(stream->source, stream->place.offset, stream->window, length, error);
}

void vv_json_step(VvJsonStream *stream) {
    stream->place.line += *stream->next++ == '\n';
    stream->place.offset++;
}

VvOk vv_json_peek(VvJsonStream *stream, int *byte, VarveError *error) {
    while (refill(stream, error)) {
        *byte = stream->next < stream->end ? (unsigned char)*stream->next : VV_JSON_END;
        if (*byte != ' ' && *byte != '\n' && *byte != '\r' && *byte != '\t') {
            return true;
        }
        vv_json_step(stream);
    }
    return false;
}

static Outcome follow_string(Progress *progress, char byte) {
    if (byte == '\n') {
        return OPEN_STRING;
    }
    progress->in_string = progress->is_escaped || byte != '"';
    progress->is_escaped = !progress->is_escaped && byte == '\\';
    return progress->in_string || progress->depth > 0 ? GOES_ON : ENDED;
}

static Outcome follow_structure(Progress *progress, char byte, int64_t *line) {
    switch (byte) {
    case '"':
        progress->in_string = true;
        return GOES_ON;
    case '{':
    case '[':
        return ++progress->depth > progress->deepest ? TOO_DEEP : GOES_ON;
    case '}':
    case ']':
        return --progress->depth > 0 ? GOES_ON : ENDED;
    default:
        *line += byte == '\n';
        return GOES_ON;
    }
}

static Outcome follow_window(VvJsonStream *stream, Progress *progress) {
    Progress now = *progress;
    int64_t line = stream->place.line;
    const char *next = stream->next;
    Outcome outcome = GOES_ON;
    for (; next < stream->end && outcome == GOES_ON; next++) {
        outcome = now.in_string ? follow_string(&now, *next) : follow_structure(&now, *next, &line);
    }
    stream->place = (VvJsonPlace){stream->place.offset + (next - stream->next), line};
    stream->next = next;
    *progress = now;
    return outcome;
}

static VvOk pass_word(VvJsonStream *stream, VarveError *error) {
    while (refill(stream, error)) {
        if (stream->next == stream->end ||
            !(g_ascii_isalnum(*stream->next) || *stream->next == '.' || *stream->next == '-' ||
              *stream->next == '+')) {
            return true;
        }
        vv_json_step(stream);
    }
    return false;
}

VvOk vv_json_pass_value(VvJsonStream *stream, GString *copy, VarveError *error) {
    if (stream->next == stream->end ||
        (*stream->next != '{' && *stream->next != '[' && *stream->next != '"')) {
        return pass_word(stream, error);
    }
    const VvSource *source = stream->source;
    VvJsonPlace start = stream->place;
    Progress progress = {.deepest = copy != NULL ? DEEPEST_RECORD : DEEPEST_WRAPPED};
    Outcome outcome = GOES_ON;
    while (outcome == GOES_ON) {
        if (!refill(stream, error)) {
            return false;
        }
        if (stream->next == stream->end) {
            return refuse_as_cut(source, start.line, "the JSON that starts here is never closed",
                                 error);
        }
        const char *from = stream->next;
        outcome = follow_window(stream, &progress);
        if (copy != NULL && stream->place.offset - start.offset > VV_MAX_RECORD_BYTES) {
            vv_json_refuse(source, start.line, "the record is beyond the limit of 64 MiB", error);
            return vv_hint(error, "check that its brackets and quotes are closed");
        }
        if (copy != NULL) {
            g_string_append_len(copy, from, stream->next - from);
        }
    }
    if (outcome == TOO_DEEP) {
        vv_json_refuse(source, stream->place.line, "JSON is nested more than 100 deep", error);
        return vv_hint(error, "check that its brackets are closed, or export it flatter");
    }
    return outcome == ENDED ||
           vv_json_refuse(source, stream->place.line, "a string is not closed on its line", error);
}

VvOk vv_json_expect(VvJsonStream *stream, int wanted, const char *expected, VarveError *error) {
    int byte = 0;
    return vv_json_peek(stream, &byte, error) &&
           (byte == wanted || vv_json_refuse_byte(stream, byte, expected, error));
}

VvOk vv_json_step_over(VvJsonStream *stream, int wanted, const char *expected, VarveError *error) {
    if (!vv_json_expect(stream, wanted, expected, error)) {
        return false;
    }
    vv_json_step(stream);
    return true;
}

VvSlice vv_json_unquote(VvSlice string, GStringChunk *arena) {
    if (memchr(string.text, '\\', string.length) == NULL) {
        return (VvSlice){string.text + 1, string.length - 2};
    }
    json_t *decoded = json_loadb(string.text, string.length, JSON_DECODE_ANY, NULL);
    if (decoded == NULL) {
        return (VvSlice){0};
    }
    size_t length = json_string_length(decoded);
    char *text = g_string_chunk_insert_len(arena, json_string_value(decoded), (gssize)length);
    json_decref(decoded);
    return (VvSlice){text, length};
}

/* One that is no text stays as it is written. */
static void unquote_name(GString *name) {
    enum { ARENA_BYTES = 64 };
    const bool has_escapes = memchr(name->str, '\\', name->len) != NULL;
    g_autoptr(GStringChunk) arena = has_escapes ? g_string_chunk_new(ARENA_BYTES) : NULL;
    const VvSlice text = vv_json_unquote((VvSlice){name->str, name->len}, arena);
    if (text.text != NULL) {
        memmove(name->str, text.text, text.length);
        g_string_truncate(name, text.length);
    }
}

VvOk vv_json_next_name(VvJsonStream *stream, bool is_first, GString *name, int *byte,
                       VarveError *error) {
    if (!vv_json_peek(stream, byte, error)) {
        return false;
    }
    if (*byte == '}') {
        vv_json_step(stream);
        return true;
    }
    if ((!is_first && !vv_json_step_over(stream, ',', "a comma or }", error)) ||
        !vv_json_expect(stream, '"', "a name in double quotes", error) ||
        !vv_json_pass_value(stream, g_string_truncate(name, 0), error) ||
        !vv_json_step_over(stream, ':', "a colon", error) || !vv_json_peek(stream, byte, error)) {
        return false;
    }
    unquote_name(name);
    return *byte != '}' || vv_json_refuse_byte(stream, *byte, "a JSON value", error);
}
