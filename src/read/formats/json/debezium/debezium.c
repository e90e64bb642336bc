#include "read/formats/json/debezium/debezium.h"

#include <errno.h>
#include <unistd.h>

#include "read/formats/json/debezium/private.h"
#include "read/formats/json/json.h"

enum { WRITTEN_BYTES = 256 * 1024, ARENA_BYTES = 4096 };

typedef struct {
    VvSource *rows;       /* the unwrapped ones */
    VvFileLayout reading; /* of those; owns nothing */
    void *json;
    size_t width; /* less the event's own member */
} File;

typedef struct {
    const File *file;
    void *json;
    VvSlice *cells;
    GStringChunk *arena;
} Batch;

/* Unwrapping */

typedef struct {
    const VvSource *source;
    VvUnwrapper *unwrapper;
    GString *lines;
    int descriptor;
    int64_t written;
    VarveError *error;
} Writing;

static bool fail_to_write(const Writing *writing) {
    vv_fail(writing->error, VARVE_FAILURE, "cannot keep the events of %s in %s: %s",
            writing->source->name, g_get_tmp_dir(), g_strerror(errno));
    return vv_hint(writing->error, "set TMPDIR to a writable folder with room for them");
}

static VvOk flush(Writing *writing) {
    if (!vv_write_all(writing->descriptor, writing->lines->str, writing->lines->len)) {
        return fail_to_write(writing);
    }
    writing->written += (int64_t)writing->lines->len;
    g_string_truncate(writing->lines, 0);
    return vv_may_continue(writing->source->monitor, writing->error);
}

static VvOk unwrap(Writing *writing, VvSlice text, int64_t line) {
    const VvJsonRecord record = {writing->source, vv_slice_strip(text), line};
    return vv_unwrap(writing->unwrapper, &record, writing->lines, writing->error) &&
           (writing->lines->len < WRITTEN_BYTES || flush(writing));
}

/* A broken event then spoils only its own line. */
static VvOk unwrap_lines(Writing *writing, VvJsonPlace start) {
    g_auto(VvJsonRecords) records =
        vv_json_records(writing->source, (VvJsonBody){VV_JSON_LINES, .start = start});
    g_auto(VvBlock) block = {0};
    bool done = true;
    do {
        done = vv_json_next_block(&records, &block, &(int64_t){0}, writing->error);
        for (size_t i = 0; done && i < block.span_count; i++) {
            done = unwrap(writing, vv_span_bytes(&block, &block.spans[i]), block.spans[i].line);
        }
    } while (done && block.span_count > 0);
    return done;
}

static VvOk pass_null(VvJsonStream *stream, VarveError *error) {
    bool is_null = true;
    for (const char *letter = "null"; is_null && *letter != '\0'; letter++) {
        is_null = vv_json_step_over(stream, *letter, "an event or null", error);
    }
    return is_null;
}

static VvOk unwrap_value(Writing *writing, VvJsonStream *stream, int byte, GString *text) {
    const int64_t line = stream->place.line;
    if (byte != '{') {
        return pass_null(stream, writing->error);
    }
    return vv_json_pass_value(stream, g_string_truncate(text, 0), writing->error) &&
           unwrap(writing, (VvSlice){text->str, text->len}, line);
}

/* Events that are indented, that share a line, or that stand in arrays. */
static VvOk unwrap_values(Writing *writing, VvJsonPlace start) {
    g_auto(VvJsonStream) stream = vv_json_stream_at(writing->source, start);
    g_autoptr(GString) text = g_string_new("");
    bool in_array = false;
    for (int byte = 0; vv_json_peek(&stream, &byte, writing->error);) {
        if (byte == VV_JSON_END && !in_array) {
            return true;
        }
        if (in_array ? byte == ',' || byte == ']' : byte == '[') {
            in_array = byte != ']';
            vv_json_step(&stream);
        } else if (!unwrap_value(writing, &stream, byte, text)) {
            return false;
        }
    }
    return false;
}

/* By the first event. One that is broken says nothing against it. */
static bool has_lines(const VvSource *source, VvJsonPlace start) {
    g_auto(VvJsonStream) stream = vv_json_stream_at(source, start);
    VarveError ignored = {0};
    int byte = 0;
    while (vv_json_peek(&stream, &byte, &ignored) && byte == 'n' && pass_null(&stream, &ignored)) {
    }
    const int64_t line = stream.place.line;
    if (byte != '{' || !vv_json_pass_value(&stream, NULL, &ignored)) {
        return byte != '[';
    }
    return stream.place.line == line && vv_json_peek(&stream, &byte, &ignored) &&
           (byte == VV_JSON_END || stream.place.line > line);
}

static VvOk find_start(const VvSource *source, VvJsonPlace *start, VarveError *error) {
    char room[VV_PROBED_BYTES];
    VvSlice first;
    if (!vv_read_first_bytes(source, room, &first, error)) {
        return false;
    }
    if (vv_is_binary(first)) {
        vv_fail(error, VARVE_REFUSED, "%s is not text, so it holds no events in JSON",
                source->name);
        return vv_hint(error, "have them written with Kafka Connect's JsonConverter; for a plain "
                              "extract, pass --envelope none");
    }
    *start = (VvJsonPlace){vv_take_text(&first, "\xEF\xBB\xBF") ? first.text - room : 0, 1};
    first = vv_slice_strip(first);
    if (first.text == NULL || memchr(first.text, '{', first.length) != NULL ||
        vv_take_byte(&first, '[') || vv_take_text(&first, "null")) {
        return true;
    }
    vv_fail(error, VARVE_REFUSED, "%s holds no events in JSON, which `envelope` expects",
            source->name);
    return vv_hint(error, "for a plain extract, pass --envelope none");
}

static VvOk write_rows(Writing *writing) {
    VvJsonPlace start = {0};
    if (writing->descriptor < 0) {
        return fail_to_write(writing);
    }
    if (!find_start(writing->source, &start, writing->error) ||
        !(has_lines(writing->source, start) ? unwrap_lines : unwrap_values)(writing, start)) {
        return false;
    }
    g_string_append(writing->lines, writing->written == 0 && writing->lines->len == 0 ? "[]" : "");
    return vv_unwrapper_finish(writing->unwrapper, writing->error) && flush(writing) &&
           vv_source_check_unchanged(writing->source, writing->error);
}

static VvSource *unwrap_file(const VvSource *source, const VvExpected *expected, VvSchemas *schemas,
                             VarveError *error) {
    g_autoptr(VvUnwrapper) unwrapper = vv_unwrapper_new(expected, schemas);
    g_autoptr(GString) lines = g_string_new("");
    Writing writing = {source, unwrapper, lines, vv_temporary_file(), 0, error};
    VvSource *rows = write_rows(&writing)
                         ? vv_source_of(writing.descriptor, source->name, source->monitor, error)
                         : NULL;
    if (writing.descriptor >= 0) {
        close(writing.descriptor);
    }
    return rows;
}

/* Reading */

static void close_file(void *data) {
    File *file = data;
    if (file->json != NULL) {
        vv_json_format.close(file->json);
    }
    g_clear_pointer(&file->rows, vv_source_close);
    g_free(file);
}

static void describe_fields(File *file, const VvSchemas *schemas, VvHeader *header) {
    if (header->fields->len > 0) {
        g_array_remove_index(header->fields, 0);
    }
    file->width = header->fields->len;
    for (guint i = 0; i < header->fields->len; i++) {
        VvField *field = &g_array_index(header->fields, VvField, i);
        field->has_type |= vv_schemas_type(schemas, field->name, &field->type);
    }
    g_clear_pointer(&header->rows_path, g_free);
}

static void *open_file(const VvSource *source, const VvExpected *expected, VvHeader *header,
                       VarveError *error) {
    VvSchemas *schemas = vv_schemas_new();
    File *file = g_new0(File, 1);
    file->rows = unwrap_file(source, expected, schemas, error);
    file->reading = (VvFileLayout){.nulls = expected->reading->nulls};
    if (file->rows != NULL) {
        file->reading.rows = VV_DOCUMENT_ITSELF;
        VvExpected of_rows = *expected;
        of_rows.reading = &file->reading;
        file->json = vv_json_format.open(file->rows, &of_rows, header, error);
    }
    if (file->json != NULL) {
        describe_fields(file, schemas, header);
    } else {
        g_clear_pointer(&file, close_file);
    }
    vv_schemas_free(schemas);
    return file;
}

static void *pass_new(void *file) {
    return vv_json_format.pass_new(((File *)file)->json);
}

static void pass_free(void *pass) {
    vv_json_format.pass_free(pass);
}

static void *batch_new(void *data) {
    const File *file = data;
    const Batch batch = {file, vv_json_format.batch_new(file->json),
                         g_new0(VvSlice, file->width + 1), g_string_chunk_new(ARENA_BYTES)};
    return g_memdup2(&batch, sizeof batch);
}

static void batch_free(void *data) {
    Batch *batch = data;
    vv_json_format.batch_free(batch->json);
    g_free(batch->cells);
    g_string_chunk_free(batch->arena);
    g_free(batch);
}

static VvOk take(void *pass, void *data, VvBatchSize *size, VarveError *error) {
    Batch *batch = data;
    g_string_chunk_clear(batch->arena);
    return vv_json_format.take(pass, batch->json, size, error);
}

/* Gives the record its event and line, and for the errors view its row alone. */
static void read_event(const Batch *batch, VvSlice text, VvRecord *record) {
    record->event = vv_event_take(&text, 0, NULL);
    record->line = g_ascii_strtoll(vv_take_digits(&text).text, NULL, 10);
    if (vv_take_byte(&text, ' ')) {
        const size_t length =
            (size_t)((const char *)memchr(text.text, '\n', text.length) - text.text);
        record->event.fault = g_string_chunk_insert_len(batch->arena, text.text, (gssize)length);
        record->raw = (VvSlice){text.text + length + 1, text.length - length - 1};
        return;
    }
    const char *comma = memchr(record->raw.text, ',', record->raw.length);
    if (comma != NULL) {
        vv_skip(&record->raw, (size_t)(comma - record->raw.text));
        char *row =
            g_string_chunk_insert_len(batch->arena, record->raw.text, (gssize)record->raw.length);
        row[0] = '{';
        record->raw.text = row;
    }
}

static VvOk next(void *data, VvRecord *record, VarveError *error) {
    const Batch *batch = data;
    VvRecord row = {.cells = batch->cells};
    if (!vv_json_format.next(batch->json, &row, error)) {
        return false;
    }
    memcpy(record->cells, row.cells + 1, batch->file->width * sizeof(VvSlice));
    *record = (VvRecord){.cells = record->cells,
                         .is_native = row.is_native + 1,
                         .as_json = row.as_json + 1,
                         .faults = row.faults + 1,
                         .count = batch->file->width,
                         .raw = row.raw};
    read_event(batch, row.cells[0], record);
    return true;
}

const VvFormat vv_debezium_format = {
    .open = open_file,
    .close = close_file,
    .pass_new = pass_new,
    .pass_free = pass_free,
    .batch_new = batch_new,
    .batch_free = batch_free,
    .take = take,
    .next = next,
    .has_nested_values = true,
};
