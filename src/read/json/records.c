#include "read/json/records.h"

/* What the members of a file's first object say about whether it only wraps the records. */
typedef struct {
    int64_t members, full_arrays; /* those that start with an object */
    bool has_empty_array;
    VvJsonPlace start;
} Wrapper;

static VvOk expect(VvJsonStream *stream, int wanted, const char *expected, VarveError *error) {
    int byte = 0;
    return vv_json_peek(stream, &byte, error) &&
           (byte == wanted || vv_json_refuse_byte(stream, byte, expected, error));
}

static VvOk step_over(VvJsonStream *stream, int wanted, const char *expected, VarveError *error) {
    if (!expect(stream, wanted, expected, error)) {
        return false;
    }
    vv_json_step(stream);
    return true;
}

/* Item by item, so that a fault is reported at its own line. */
static VvOk pass_array(VvJsonStream *stream, Wrapper *wrapper, VarveError *error) {
    vv_json_step(stream);
    VvJsonPlace start = stream->place;
    int byte = 0;
    if (!vv_json_peek(stream, &byte, error)) {
        return false;
    }
    if (byte == '{' || (byte == ']' && wrapper->full_arrays == 0)) {
        wrapper->start = start;
    }
    wrapper->full_arrays += byte == '{';
    wrapper->has_empty_array |= byte == ']';
    while (byte != ']') {
        if (!vv_json_pass_value(stream, NULL, error) || !vv_json_peek(stream, &byte, error)) {
            return false;
        }
        if (byte != ']' && !(step_over(stream, ',', "a comma or ]", error) &&
                             vv_json_peek(stream, &byte, error))) {
            return false;
        }
    }
    vv_json_step(stream);
    return true;
}

static VvOk pass_member(VvJsonStream *stream, Wrapper *wrapper, VarveError *error) {
    int byte = 0;
    wrapper->members++;
    return expect(stream, '"', "a name in double quotes", error) &&
           vv_json_pass_value(stream, NULL, error) && step_over(stream, ':', "a colon", error) &&
           vv_json_peek(stream, &byte, error) &&
           (byte == '[' ? pass_array(stream, wrapper, error)
                        : vv_json_pass_value(stream, NULL, error));
}

static VvOk unwrap(VvJsonStream *stream, VvJsonBody *body, VarveError *error) {
    Wrapper wrapper = {0};
    int byte = 0;
    vv_json_step(stream);
    if (!vv_json_peek(stream, &byte, error)) {
        return false;
    }
    while (byte != '}') {
        if ((wrapper.members > 0 && !step_over(stream, ',', "a comma or }", error)) ||
            !pass_member(stream, &wrapper, error) || !vv_json_peek(stream, &byte, error)) {
            return false;
        }
    }
    vv_json_step(stream);
    if (!vv_json_peek(stream, &byte, error)) {
        return false;
    }
    /* Beside other members an empty array is as likely a value of a single record. */
    bool wraps = wrapper.full_arrays == 1 || (wrapper.has_empty_array && wrapper.members == 1);
    if (wraps && byte == VV_JSON_END) {
        *body = (VvJsonBody){VV_JSON_WRAPPED_ARRAY, wrapper.start};
    }
    return true;
}

VvOk vv_json_find_body(const VvSource *source, int64_t offset, bool may_be_wrapped,
                       VvJsonBody *body, VarveError *error) {
    g_auto(VvJsonStream) stream = vv_json_stream_at(source, (VvJsonPlace){offset, 1});
    int byte = 0;
    if (!vv_json_peek(&stream, &byte, error)) {
        return false;
    }
    if (byte == '[') {
        vv_json_step(&stream);
        *body = (VvJsonBody){VV_JSON_ARRAY, stream.place};
        return true;
    }
    if (byte != '{') {
        return vv_json_refuse_byte(&stream, byte, "a JSON array or object", error);
    }
    *body = (VvJsonBody){VV_JSON_SEQUENCE, stream.place};
    return !may_be_wrapped || unwrap(&stream, body, error);
}

VvJsonRecords vv_json_records(const VvSource *source, VvJsonBody body) {
    return (VvJsonRecords){.stream = vv_json_stream_at(source, body.start), .shape = body.shape};
}

void vv_json_records_clear(VvJsonRecords *records) {
    vv_json_stream_clear(&records->stream);
}

/* What follows a wrapped array was seen when it was found. */
static VvOk check_rest(VvJsonRecords *records, VarveError *error) {
    if (records->shape != VV_JSON_ARRAY) {
        return true;
    }
    vv_json_step(&records->stream);
    return expect(&records->stream, VV_JSON_END, "nothing after the array", error);
}

VvOk vv_json_next_record(VvJsonRecords *records, GString *text, int64_t *line, VarveError *error) {
    VvJsonStream *stream = &records->stream;
    bool in_array = records->shape != VV_JSON_SEQUENCE;
    int byte = 0;
    if (!vv_json_peek(stream, &byte, error)) {
        return false;
    }
    if (byte == (in_array ? ']' : VV_JSON_END)) {
        records->has_ended = true;
        return check_rest(records, error);
    }
    if ((in_array && records->has_started && !step_over(stream, ',', "a comma or ]", error)) ||
        !expect(stream, '{', "a JSON object", error)) {
        return false;
    }
    records->has_started = true;
    *line = stream->place.line;
    return vv_json_pass_value(stream, text, error);
}
