/* Walks through a JSON file, window by window, and finds where its values end. */
#include <inttypes.h>

#include "base/text.h"
#include "read/formats/json/parser.h"

/* A cell may nest 100 deep. Its record adds a level, and a wrapper's array another. */
enum { WINDOW_BYTES = 256 * 1024, DEEPEST_RECORD = 101, DEEPEST_WRAPPED = 102 };
enum { END_OF_FILE = -1 };

typedef enum { GOES_ON, ENDED, TOO_DEEP, OPEN_STRING } Outcome;

/* How far a value has come, from one window to the next. */
typedef struct {
    int depth, deepest;
    bool in_string, is_escaped;
} Progress;

static VvJsonStream stream_at(const VvSource *source, VvJsonPlace place) {
    char *window = g_malloc(WINDOW_BYTES);
    return (VvJsonStream){source, place, window, window, window};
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

/* Refuses a `byte` from vv_json_peek that is not what has to follow. */
static bool refuse_byte(const VvJsonStream *stream, int byte, const char *expected,
                        VarveError *error) {
    if (byte == END_OF_FILE) {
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

/* Steps over the byte that vv_json_peek gave. */
static void step(VvJsonStream *stream) {
    stream->place.line += *stream->next++ == '\n';
    stream->place.offset++;
}

/* Skips spaces, and gives the byte that follows them or END_OF_FILE. */
static VvOk peek(VvJsonStream *stream, int *byte, VarveError *error) {
    while (refill(stream, error)) {
        *byte = stream->next < stream->end ? (unsigned char)*stream->next : END_OF_FILE;
        if (*byte != ' ' && *byte != '\n' && *byte != '\r' && *byte != '\t') {
            return true;
        }
        step(stream);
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
        step(stream);
    }
    return false;
}

/* Steps over the value that starts at that byte. Unless `copy` is NULL the value is a record: it is
 * appended there, and has to keep the limit of a record's size. */
static VvOk pass_value(VvJsonStream *stream, GString *copy, VarveError *error) {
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

/* What the members of a file's first object say about whether it only wraps the records. */
typedef struct {
    int64_t members, full_arrays; /* those that start with an object */
    bool has_empty_array;
    VvJsonPlace start;
} Wrapper;

static VvOk expect(VvJsonStream *stream, int wanted, const char *expected, VarveError *error) {
    int byte = 0;
    return peek(stream, &byte, error) &&
           (byte == wanted || refuse_byte(stream, byte, expected, error));
}

static VvOk step_over(VvJsonStream *stream, int wanted, const char *expected, VarveError *error) {
    if (!expect(stream, wanted, expected, error)) {
        return false;
    }
    step(stream);
    return true;
}

/* Item by item, so that a fault is reported at its own line. */
static VvOk pass_array(VvJsonStream *stream, Wrapper *wrapper, VarveError *error) {
    step(stream);
    VvJsonPlace start = stream->place;
    int byte = 0;
    if (!peek(stream, &byte, error)) {
        return false;
    }
    if (byte == '{' || (byte == ']' && wrapper->full_arrays == 0)) {
        wrapper->start = start;
    }
    wrapper->full_arrays += byte == '{';
    wrapper->has_empty_array |= byte == ']';
    while (byte != ']') {
        if (!pass_value(stream, NULL, error) || !peek(stream, &byte, error)) {
            return false;
        }
        if (byte != ']' &&
            !(step_over(stream, ',', "a comma or ]", error) && peek(stream, &byte, error))) {
            return false;
        }
    }
    step(stream);
    return true;
}

static VvOk pass_member(VvJsonStream *stream, Wrapper *wrapper, VarveError *error) {
    int byte = 0;
    wrapper->members++;
    return expect(stream, '"', "a name in double quotes", error) &&
           pass_value(stream, NULL, error) && step_over(stream, ':', "a colon", error) &&
           peek(stream, &byte, error) &&
           (byte == '[' ? pass_array(stream, wrapper, error) : pass_value(stream, NULL, error));
}

static VvOk unwrap(VvJsonStream *stream, VvJsonBody *body, VarveError *error) {
    Wrapper wrapper = {0};
    int byte = 0;
    step(stream);
    if (!peek(stream, &byte, error)) {
        return false;
    }
    while (byte != '}') {
        if ((wrapper.members > 0 && !step_over(stream, ',', "a comma or }", error)) ||
            !pass_member(stream, &wrapper, error) || !peek(stream, &byte, error)) {
            return false;
        }
    }
    step(stream);
    if (!peek(stream, &byte, error)) {
        return false;
    }
    /* Beside other members an empty array is as likely a value of a single record. */
    bool wraps = wrapper.full_arrays == 1 || (wrapper.has_empty_array && wrapper.members == 1);
    if (wraps && byte == END_OF_FILE) {
        *body = (VvJsonBody){VV_JSON_WRAPPED_ARRAY, wrapper.start};
    }
    return true;
}

VvOk vv_json_find_body(const VvSource *source, int64_t offset, bool may_be_wrapped,
                       VvJsonBody *body, VarveError *error) {
    VvJsonStream stream = stream_at(source, (VvJsonPlace){offset, 1});
    G_GNUC_UNUSED g_autofree char *window = stream.window;
    int byte = 0;
    if (!peek(&stream, &byte, error)) {
        return false;
    }
    if (byte == '[') {
        step(&stream);
        *body = (VvJsonBody){VV_JSON_ARRAY, stream.place};
        return true;
    }
    if (byte != '{') {
        return refuse_byte(&stream, byte, "a JSON array or object", error);
    }
    *body = (VvJsonBody){VV_JSON_SEQUENCE, stream.place};
    return !may_be_wrapped || unwrap(&stream, body, error);
}

VvJsonRecords vv_json_records(const VvSource *source, VvJsonBody body) {
    return (VvJsonRecords){.stream = stream_at(source, body.start), .shape = body.shape};
}

void vv_json_records_clear(VvJsonRecords *records) {
    g_clear_pointer(&records->stream.window, g_free);
}

/* What follows a wrapped array was seen when it was found. */
static VvOk check_rest(VvJsonRecords *records, VarveError *error) {
    if (records->shape != VV_JSON_ARRAY) {
        return true;
    }
    step(&records->stream);
    return expect(&records->stream, END_OF_FILE, "nothing after the array", error);
}

VvOk vv_json_next_record(VvJsonRecords *records, GString *text, int64_t *line, VarveError *error) {
    VvJsonStream *stream = &records->stream;
    bool in_array = records->shape != VV_JSON_SEQUENCE;
    int byte = 0;
    if (!peek(stream, &byte, error)) {
        return false;
    }
    if (byte == (in_array ? ']' : END_OF_FILE)) {
        records->has_ended = true;
        return check_rest(records, error);
    }
    if ((in_array && records->has_started && !step_over(stream, ',', "a comma or ]", error)) ||
        !expect(stream, '{', "a JSON object", error)) {
        return false;
    }
    records->has_started = true;
    *line = stream->place.line;
    return pass_value(stream, text, error);
}
