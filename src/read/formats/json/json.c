#include "read/formats/json/json.h"

#include <string.h>

#include "base/json.h"
#include "read/formats/footer.h"
#include "read/formats/json/parser.h"

enum { ARENA_BYTES = 64 * 1024, MARK_BYTES = 3 };

static const char NO_TEXT[] = "escapes NUL or half a surrogate pair, which text cannot hold";

typedef struct {
    VvSource text; /* the source, less its footer; owns nothing */
    VvJsonBody body;
    VvJsonColumns *columns;
    const GPtrArray *unchanged;
    size_t width;
} JsonFile;

typedef struct {
    const JsonFile *file;
    VvBlock own;
    const VvBlock *block; /* that one, or one that it was given */
    size_t next_span;
    GString *canonical;
    GStringChunk *arena;

    /* Of the record at hand, for each column. */
    VvSlice *cells, *as_json;
    bool *is_native, *is_given;
    const char **faults;
    size_t likely;
} JsonBatch;

static size_t mark_length(VvSlice bytes) {
    return vv_starts_with(bytes, "\xEF\xBB\xBF", MARK_BYTES) ? MARK_BYTES : 0;
}

static char next_mark(VvSlice bytes, size_t *offset) {
    while (*offset < bytes.length && g_ascii_isspace(bytes.text[*offset])) {
        ++*offset;
    }
    if (*offset == bytes.length) {
        return '\0';
    }
    return bytes.text[(*offset)++];
}

/* Two marks, since a CSV header may well start with [id]. */
static bool probe(const VvSource *source, VvSlice first_bytes) {
    size_t offset = mark_length(first_bytes);
    char first = next_mark(first_bytes, &offset);
    char second = next_mark(first_bytes, &offset);
    return (first == '[' && (second == '{' || second == ']')) ||
           (first == '{' && (second == '"' || second == '}')) ||
           vv_source_has_extension(source, "json") || vv_json_is_named_lines(source);
}

/* Records of one file start alike, with their first name. */
static VvOk review_footer(const VvSource *source, VvFooter footer, VarveError *error) {
    enum { START_BYTES = 64 };
    if (footer.last_kept < 0) {
        return true;
    }
    char kept[START_BYTES + 1] = {0};
    char skipped[START_BYTES + 1] = {0};
    const size_t length = (size_t)MIN(source->size - footer.first_skipped, START_BYTES);
    if (!vv_source_read(source, footer.last_kept, kept, length, error) ||
        !vv_source_read(source, footer.first_skipped, skipped, length, error)) {
        return false;
    }
    const char *colon = strchr(skipped, ':');
    if (colon != NULL && memcmp(kept, skipped, (size_t)(colon - skipped)) == 0) {
        vv_warn_of_skipped_data(source, vv_source_line_at(source, footer.first_skipped));
    }
    return true;
}

static void *open_file(const VvSource *source, const VvExpected *expected, VvHeader *header,
                       VarveError *error) {
    char bytes[MARK_BYTES];
    VvSlice first_bytes = {bytes, (size_t)MIN(source->size, MARK_BYTES)};
    g_autofree JsonFile *file = g_new0(JsonFile, 1);
    file->text = *source;
    file->unchanged = expected->unchanged;
    VvFooter footer;
    if (!vv_source_read(source, 0, bytes, first_bytes.length, error) ||
        !vv_footer_cut(&file->text, expected->reading, &footer, error) ||
        !review_footer(source, footer, error)) {
        return NULL;
    }
    const int64_t start = MIN((int64_t)mark_length(first_bytes), file->text.size);
    if (start == file->text.size && expected->reading->footer_lines > 0 &&
        expected->reading->trailer == NULL) {
        vv_refuse_all_footer(source, error);
        return NULL;
    }
    /* A trailer alone is JSON Lines without any rows. */
    file->body.start = (VvJsonPlace){start, 1};
    if ((start < file->text.size || expected->reading->trailer == NULL) &&
        !vv_json_find_body(&file->text, start, expected, &file->body, header, error)) {
        return NULL;
    }
    VvPassFindings found = {.counted = -1};
    file->columns =
        vv_json_infer_columns(&file->text, &file->body, expected, header, &found, error);
    vv_oddities_keep(header->oddities, &found);
    file->width = header->fields->len;
    if (file->columns != NULL &&
        !vv_trailer_check_count(source, footer.rows, found.records, error)) {
        g_clear_pointer(&file->columns, vv_json_columns_free);
    }
    return file->columns != NULL ? g_steal_pointer(&file) : NULL;
}

static void close_file(void *file) {
    vv_json_columns_free(((JsonFile *)file)->columns);
    g_free(file);
}

static void *pass_new(void *data) {
    const JsonFile *file = data;
    VvJsonRecords records = vv_json_records(&file->text, file->body);
    return g_memdup2(&records, sizeof records);
}

static void pass_free(void *pass) {
    vv_json_records_clear(pass);
    g_free(pass);
}

static void *batch_new(void *file) {
    JsonBatch *batch = g_new0(JsonBatch, 1);
    batch->file = file;
    batch->canonical = g_string_new("");
    batch->arena = g_string_chunk_new(ARENA_BYTES);
    batch->as_json = g_new(VvSlice, batch->file->width);
    batch->is_native = g_new(bool, batch->file->width);
    batch->is_given = g_new(bool, batch->file->width);
    batch->faults = g_new(const char *, batch->file->width);
    return batch;
}

static void batch_free(void *data) {
    JsonBatch *batch = data;
    vv_block_clear(&batch->own);
    g_string_free(batch->canonical, TRUE);
    g_string_chunk_free(batch->arena);
    g_free(batch->as_json);
    g_free(batch->is_native);
    g_free(batch->is_given);
    g_free((void *)batch->faults);
    g_free(batch);
}

static void give(void *data, const VvBlock *block) {
    JsonBatch *batch = data;
    g_string_chunk_clear(batch->arena);
    batch->block = block;
    batch->next_span = 0;
}

static VvOk take(void *pass, void *data, VvBatchSize *size, VarveError *error) {
    VvBlock *block = &((JsonBatch *)data)->own;
    const bool is_read = vv_json_next_block(pass, block, &size->bytes_done, error);
    give(data, block);
    size->records = block->span_count;
    return is_read;
}

static void read_string(JsonBatch *batch, size_t position, VvSlice string) {
    VvSlice text = vv_json_unquote(string, batch->arena);
    if (text.text != NULL) {
        batch->cells[position] = text;
    } else {
        batch->faults[position] = NO_TEXT;
    }
}

/* Respelled even for a text column, where indenting the file would otherwise be a change. */
static VvOk read_nested(JsonBatch *batch, size_t position, const VvJsonRecord *record,
                        VarveError *error) {
    VvSlice *cell = &batch->cells[position];
    GString *canonical = g_string_truncate(batch->canonical, 0);
    const char *problem = vv_json_canonical(*cell, false, canonical);
    if (problem == NULL) {
        cell->text =
            g_string_chunk_insert_len(batch->arena, canonical->str, (gssize)canonical->len);
        cell->length = canonical->len;
    } else if (problem == vv_json_doubled_name) {
        batch->faults[position] = problem;
    } else {
        return vv_json_refuse_at(record, cell->text, "the JSON is broken within", error);
    }
    return true;
}

/* Does nothing for a column without a field. */
static VvOk read_value(JsonBatch *batch, const VvJsonColumn *column, const VvJsonRecord *record,
                       const VvJsonMember *member, VarveError *error) {
    if (column->field < 0) {
        return true;
    }
    const size_t position = (size_t)column->field;
    if (batch->is_given[position]) {
        batch->faults[position] = "is one of two values that the object has under this name";
    }
    batch->is_given[position] = true;
    if (member->kind == VV_JSON_NULL && batch->faults[position] == NULL) {
        return true;
    }
    batch->cells[position] = batch->as_json[position] = member->value;
    batch->is_native[position] = member->kind == VV_JSON_NUMBER;
    if (member->kind == VV_JSON_STRING) {
        read_string(batch, position, member->value);
    }
    return member->kind != VV_JSON_NESTED || read_nested(batch, position, record, error);
}

/* A name twice within the member puts in doubt what is taken from it, even if it is not stored. */
static VvOk read_branches(JsonBatch *batch, const VvJsonColumn *root, const VvJsonRecord *record,
                          const VvJsonMember *member, VarveError *error) {
    const bool is_in_doubt = root->field >= 0 && batch->faults[root->field] == vv_json_doubled_name;
    for (guint i = 0; i < root->branches->len; i++) {
        const VvJsonBranch *branch = &g_array_index(root->branches, VvJsonBranch, i);
        const VvJsonColumn *column = vv_json_column(batch->file->columns, branch->column);
        VvJsonMember inner;
        if (!vv_json_reach(member, branch->rest, batch->file->unchanged, batch->arena, &inner)) {
            continue;
        }
        if (!read_value(batch, column, record, &inner, error)) {
            return false;
        }
        if (is_in_doubt && column->field >= 0) {
            batch->faults[column->field] =
                "is taken from JSON with the same name twice in one object";
        }
    }
    return true;
}

static VvOk read_member(void *context, const VvJsonRecord *record, const VvJsonMember *member,
                        VarveError *error) {
    JsonBatch *batch = context;
    const VvJsonColumns *columns = batch->file->columns;
    int found = vv_json_find_column(columns, member->name, batch->likely, batch->arena);
    if (found < 0) {
        return vv_json_refuse_at(record, member->name.text, "the file changed meanwhile at", error);
    }
    batch->likely = (size_t)found + 1;
    const VvJsonColumn *column = vv_json_column(columns, (size_t)found);
    return read_value(batch, column, record, member, error) &&
           read_branches(batch, column, record, member, error);
}

static VvOk next(void *data, VvRecord *record, VarveError *error) {
    JsonBatch *batch = data;
    const VvRecordSpan *span = &batch->block->spans[batch->next_span++];
    const VvSlice bytes = vv_span_bytes(batch->block, span);
    *record = (VvRecord){.cells = record->cells,
                         .is_native = batch->is_native,
                         .as_json = batch->as_json,
                         .faults = batch->faults,
                         .count = batch->file->width,
                         .line = span->line,
                         .raw = vv_slice_strip(bytes),
                         .bytes = bytes};
    batch->cells = record->cells;
    batch->likely = 0;
    for (size_t i = 0; i < record->count; i++) {
        batch->cells[i] = batch->as_json[i] = (VvSlice){0};
        batch->is_native[i] = batch->is_given[i] = false;
        batch->faults[i] = NULL;
    }
    VvJsonRecord object = {&batch->file->text, record->raw, record->line};
    return vv_json_visit_members(&object, read_member, batch, error);
}

VvJsonCell vv_json_cell_at(VvSlice json, const char *rest, GStringChunk *arena) {
    g_autoptr(GString) canonical = g_string_new("");
    const char *fault = vv_json_canonical(json, false, canonical);
    if (fault != NULL) {
        return (VvJsonCell){json, json, .fault = fault};
    }
    const VvJsonMember whole = {
        .value = {g_string_chunk_insert(arena, canonical->str), canonical->len},
        .kind = strchr("{[", canonical->str[0]) != NULL ? VV_JSON_NESTED : VV_JSON_NULL};
    VvJsonMember found;
    if (!vv_json_follow(&whole, rest, arena, &found) || found.kind == VV_JSON_NULL) {
        return (VvJsonCell){0};
    }
    const VvSlice text =
        found.kind == VV_JSON_STRING ? vv_json_unquote(found.value, arena) : found.value;
    return (VvJsonCell){text.text != NULL ? text : found.value, found.value,
                        found.kind == VV_JSON_NUMBER, text.text != NULL ? NULL : NO_TEXT};
}

/* A field's position says nothing: it follows the order in which the names first appear. */
static void describe(const void *data, const int *fields, size_t count, GString *terms) {
    const JsonFile *file = data;
    g_string_append(terms, "json ");
    for (size_t i = 0; i < count; i++) {
        vv_json_describe_field(file->columns, fields[i], terms);
    }
}

static bool read_blocks(void *data, const VvBlockReader *reader) {
    const JsonFile *file = data;
    return vv_json_read_blocks(&file->text, file->body, reader);
}

const VvFormat vv_json_format = {
    .probe = probe,
    .open = open_file,
    .close = close_file,
    .pass_new = pass_new,
    .pass_free = pass_free,
    .batch_new = batch_new,
    .batch_free = batch_free,
    .take = take,
    .next = next,
    .as_bytes = &(const VvByteFormat){describe, read_blocks, give},
    .has_nested_values = true,
};
