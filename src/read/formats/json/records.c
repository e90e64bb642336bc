/* Finds the records of a JSON file, one by one. */
#include "base/text.h"
#include "read/formats/json/parser.h"

enum { BLOCK_BYTES = 1024 * 1024 };

static VvCsvSplitter lines_of(const VvSource *source, VvJsonBody body) {
    return (VvCsvSplitter){.source = source,
                           .block_bytes = BLOCK_BYTES,
                           .offset = body.start.offset,
                           .line = body.start.line};
}

VvJsonRecords vv_json_records(const VvSource *source, VvJsonBody body) {
    return (VvJsonRecords){.stream = vv_json_stream_at(source, body.start),
                           .body = body,
                           .entered = vv_strings_new(),
                           .text = g_string_new(""),
                           .lines = lines_of(source, body),
                           .in_array =
                               body.shape == VV_JSON_ARRAY || body.shape == VV_JSON_WRAPPED_ARRAY};
}

void vv_json_records_clear(VvJsonRecords *records) {
    vv_json_stream_clear(&records->stream);
    g_clear_pointer(&records->entered, g_ptr_array_unref);
    g_string_free(records->text, TRUE);
}

/* Goes from the start of a page to the array or object at its path. */
static VvOk enter_page(VvJsonRecords *records, int *byte, VarveError *error) {
    VvJsonStream *stream = &records->stream;
    const VvJsonPlace start = stream->place;
    g_autoptr(GString) name = g_string_new("");
    if (!vv_json_step_over(stream, '{', "a JSON object", error)) {
        return false;
    }
    bool is_first = true;
    for (const char *path = records->body.path;
         vv_json_next_name(stream, is_first, name, byte, error);) {
        GPtrArray *entered = records->entered;
        if (*byte == '}' && entered->len == 0) {
            return vv_json_refuse_path(stream->source, start, records->body.path, error);
        }
        if (*byte == '}') { /* a later name may hold the dot itself */
            path -= strlen(entered->pdata[entered->len - 1]) + 1;
            g_ptr_array_remove_index(entered, entered->len - 1);
            is_first = false;
            continue;
        }
        const char *rest = vv_path_after(path, (VvSlice){name->str, name->len});
        is_first = rest != NULL && (*byte == '{' || (*byte == '[' && rest[0] == '\0'));
        if (!is_first) {
            if (!vv_json_pass_value(stream, NULL, error)) {
                return false;
            }
            continue;
        }
        g_ptr_array_add(entered, g_strdup(name->str));
        if (rest[0] == '\0') {
            return true;
        }
        path = rest + 1;
        vv_json_step(stream);
    }
    return false;
}

/* Passes what follows a page's rows. More rows under the same name must not go unnoticed. */
static VvOk leave_page(VvJsonRecords *records, VarveError *error) {
    VvJsonStream *stream = &records->stream;
    GPtrArray *entered = records->entered;
    g_autoptr(GString) name = g_string_new("");
    for (int byte = 0; entered->len > 0;) {
        if (!vv_json_next_name(stream, false, name, &byte, error)) {
            return false;
        }
        if (byte == '}') {
            g_ptr_array_remove_index(entered, entered->len - 1);
        } else if (g_ascii_strcasecmp(name->str, entered->pdata[entered->len - 1]) == 0) {
            return vv_json_refuse(stream->source, stream->place.line,
                                  "a name on the path to the rows is there twice", error);
        } else if (!vv_json_pass_value(stream, NULL, error)) {
            return false;
        }
    }
    return true;
}

static VvOk leave_array(VvJsonRecords *records, VarveError *error) {
    vv_json_step(&records->stream);
    records->in_array = records->has_item = false;
    records->has_ended = records->body.shape != VV_JSON_PAGES;
    return records->body.shape == VV_JSON_ARRAY
               ? vv_json_expect(&records->stream, VV_JSON_END, "nothing after the array", error)
               : leave_page(records, error);
}

static VvOk take_object(VvJsonRecords *records, int64_t *line, VarveError *error) {
    VvJsonStream *stream = &records->stream;
    if ((records->has_item && !vv_json_step_over(stream, ',', "a comma or ]", error)) ||
        !vv_json_expect(stream, '{', "a JSON object", error)) {
        return false;
    }
    records->has_item = records->in_array;
    *line = stream->place.line;
    return vv_json_pass_value(stream, g_string_truncate(records->text, 0), error) &&
           (records->in_array || records->entered->len == 0 || leave_page(records, error));
}

VvOk vv_json_next_record(VvJsonRecords *records, int64_t *line, VarveError *error) {
    for (int byte = 0; !records->has_ended;) {
        if (!vv_json_peek(&records->stream, &byte, error)) {
            return false;
        }
        const bool starts_page = !records->in_array && records->body.shape == VV_JSON_PAGES;
        if (records->in_array && byte == ']') {
            if (!leave_array(records, error)) {
                return false;
            }
        } else if (!records->in_array && byte == VV_JSON_END) {
            records->has_ended = true;
        } else if (starts_page && !enter_page(records, &byte, error)) {
            return false;
        } else if (!starts_page || byte == '{') {
            return take_object(records, line, error);
        } else {
            vv_json_step(&records->stream);
            records->in_array = true;
        }
    }
    return true;
}

VvOk vv_json_next_block(VvJsonRecords *records, VvBlock *block, int64_t *bytes_done,
                        VarveError *error) {
    if (records->body.shape == VV_JSON_LINES) {
        const bool is_split = vv_csv_split(&records->lines, block, SIZE_MAX, error);
        *bytes_done = records->lines.offset;
        return is_split;
    }
    const GString *text = records->text;
    vv_block_reset(block, 0);
    for (int64_t line = 0; !records->has_ended && block->length < BLOCK_BYTES;) {
        if (!vv_json_next_record(records, &line, error)) {
            return false;
        }
        if (!records->has_ended) {
            const VvRecordSpan span = {.length = (uint32_t)text->len, .line = line};
            memcpy(vv_block_add(block, span), text->str, text->len);
        }
    }
    *bytes_done = records->stream.place.offset;
    return true;
}

static bool fill_block(void *records, VvBlock *block, VvBlockPlace *place) {
    VarveError for_the_reading_to_find;
    return vv_json_next_block(records, block, &place->bytes_done, &for_the_reading_to_find);
}

bool vv_json_read_blocks(const VvSource *source, VvJsonBody body, const VvBlockReader *reader) {
    g_auto(VvJsonRecords) records = vv_json_records(source, body);
    return body.shape == VV_JSON_LINES ? vv_csv_split_all(&records.lines, reader)
                                       : vv_read_blocks_in_turn(reader, fill_block, &records);
}
