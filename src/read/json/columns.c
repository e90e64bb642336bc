#include "read/json/columns.h"

#include <string.h>

#include "base/text.h"
#include "read/json/evidence.h"

enum { ARENA_BYTES = 4096 };

typedef struct {
    VvSlice spelling; /* the first, with its quotes */
    VvJsonEvidence evidence;
} Column;

struct VvJsonColumns {
    GArray *list;          /* Column */
    GHashTable *positions; /* from a folded name to its position plus one */
    GStringChunk *spellings;
};

typedef struct {
    VvJsonColumns *columns;
    VvHeader *header;
    GStringChunk *arena;
    size_t likely;
} Survey;

void vv_json_columns_free(VvJsonColumns *columns) {
    g_array_unref(columns->list);
    g_hash_table_unref(columns->positions);
    g_string_chunk_free(columns->spellings);
    g_free(columns);
}

static char *fold(VvSlice name) {
    g_autofree char *text = g_strndup(name.text, name.length);
    return vv_name_fold(g_strstrip(text));
}

int vv_json_column(const VvJsonColumns *columns, VvSlice name, size_t likely, GStringChunk *arena) {
    if (likely < columns->list->len) {
        VvSlice spelling = g_array_index(columns->list, Column, likely).spelling;
        if (spelling.length == name.length && memcmp(spelling.text, name.text, name.length) == 0) {
            return (int)likely;
        }
    }
    VvSlice text = vv_json_unquote(name, arena);
    if (text.text == NULL) {
        return -1;
    }
    g_autofree char *folded = fold(text);
    return GPOINTER_TO_INT(g_hash_table_lookup(columns->positions, folded)) - 1;
}

static VvOk add_column(Survey *survey, const VvJsonRecord *record, VvSlice name,
                       VarveError *error) {
    VvJsonColumns *columns = survey->columns;
    VvSlice text = vv_json_unquote(name, survey->arena);
    if (text.text == NULL) {
        return vv_json_refuse_at(record, name.text, "an escape is no character in the name", error);
    }
    if (columns->list->len == VV_MAX_COLUMNS) {
        vv_json_refuse_at(record, name.text, "the limit of 2,000 columns is passed at", error);
        return vv_hint(error, "export one object for each row, with the same names in all of them");
    }
    Column column = {.spelling.length = name.length};
    column.spelling.text =
        g_string_chunk_insert_len(columns->spellings, name.text, (gssize)name.length);
    g_array_append_val(columns->list, column);
    g_hash_table_insert(columns->positions, fold(text), GUINT_TO_POINTER(columns->list->len));
    vv_header_add(survey->header, text);
    return true;
}

static VvOk note_member(void *context, const VvJsonRecord *record, const VvJsonMember *member,
                        VarveError *error) {
    Survey *survey = context;
    GArray *list = survey->columns->list;
    int position = vv_json_column(survey->columns, member->name, survey->likely, survey->arena);
    if (position < 0) {
        position = (int)list->len;
        if (!add_column(survey, record, member->name, error)) {
            return false;
        }
    }
    survey->likely = (size_t)position + 1;
    vv_json_evidence_add(&g_array_index(list, Column, position).evidence, member);
    return true;
}

static VvOk note_records(Survey *survey, const VvSource *source, VvJsonBody body,
                         VarveError *error) {
    g_auto(VvJsonRecords) records = vv_json_records(source, body);
    g_autoptr(GString) text = g_string_new("");
    VvJsonRecord record = {.source = source};
    while (vv_json_next_record(&records, g_string_truncate(text, 0), &record.line, error)) {
        if (records.has_ended) {
            return !records.has_started || survey->columns->list->len > 0 ||
                   vv_json_refuse(source, record.line, "all JSON objects are empty", error);
        }
        record.text = (VvSlice){text->str, text->len};
        survey->likely = 0;
        g_string_chunk_clear(survey->arena);
        if (!vv_json_visit_members(&record, note_member, survey, error)) {
            return false;
        }
    }
    return false;
}

VvJsonColumns *vv_json_survey(const VvSource *source, VvJsonBody body, VvHeader *header,
                              VarveError *error) {
    VvJsonColumns *columns = g_new0(VvJsonColumns, 1);
    columns->list = g_array_new(FALSE, FALSE, sizeof(Column));
    columns->positions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    columns->spellings = g_string_chunk_new(ARENA_BYTES);
    g_autoptr(GStringChunk) arena = g_string_chunk_new(ARENA_BYTES);
    Survey survey = {.columns = columns, .header = header, .arena = arena};
    if (!note_records(&survey, source, body, error)) {
        vv_json_columns_free(columns);
        return NULL;
    }
    header->line = body.start.line;
    for (guint i = 0; i < columns->list->len; i++) {
        VvField *field = &g_array_index(header->fields, VvField, i);
        field->has_type =
            vv_json_evidence_type(&g_array_index(columns->list, Column, i).evidence, &field->type);
    }
    return columns;
}
