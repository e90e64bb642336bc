/* Lists the columns of a JSON file: its records' members, and what the table takes from within
 * them. */
#include <string.h>

#include "base/text.h"
#include "read/formats/json/evidence.h"

enum { ARENA_BYTES = 4096 };

typedef struct {
    VvJsonColumn read;
    const char *name;
    VvSlice spelling;      /* of a member: the first, with its quotes */
    const VvColumn *taker; /* else the table's column, with its `from` */
    bool is_seen;
    const GPtrArray *nulls;
    VvJsonEvidence evidence;
} Column;

struct VvJsonColumns {
    GArray *list;          /* Column: first those with a `taker`, then the members */
    guint takers;          /* how many of the first */
    GHashTable *positions; /* from a member's folded name to its position plus one */
    GStringChunk *texts;
};

typedef struct {
    VvJsonColumns *columns;
    const VvExpected *expected;
    GStringChunk *arena;
    size_t likely;
} Inference;

static Column *column_at(const VvJsonColumns *columns, size_t position) {
    return &g_array_index(columns->list, Column, position);
}

const VvJsonColumn *vv_json_column(const VvJsonColumns *columns, size_t position) {
    return &column_at(columns, position)->read;
}

static void clear_column(void *column) {
    g_array_unref(((Column *)column)->read.branches);
}

void vv_json_columns_free(VvJsonColumns *columns) {
    g_array_unref(columns->list);
    g_hash_table_unref(columns->positions);
    g_string_chunk_free(columns->texts);
    g_free(columns);
}

static char *fold(VvSlice name) {
    g_autofree char *text = g_strndup(name.text, name.length);
    return vv_name_fold(g_strstrip(text));
}

int vv_json_find_column(const VvJsonColumns *columns, VvSlice name, size_t likely,
                        GStringChunk *arena) {
    likely = MAX(likely, columns->takers);
    if (likely < columns->list->len) {
        VvSlice spelling = column_at(columns, likely)->spelling;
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

static Column *append_column(const Inference *inference, VvSlice name) {
    VvJsonColumns *columns = inference->columns;
    Column column = {.read = {-1, g_array_new(FALSE, FALSE, sizeof(VvJsonBranch))},
                     .name =
                         g_string_chunk_insert_len(columns->texts, name.text, (gssize)name.length)};
    column.nulls = vv_expected_nulls(inference->expected, column.name);
    g_array_append_val(columns->list, column);
    return column_at(columns, columns->list->len - 1);
}

/* Knows only the table's columns that have a `from`. */
static Inference new_inference(const VvExpected *expected) {
    VvJsonColumns *columns = g_new0(VvJsonColumns, 1);
    columns->list = g_array_new(FALSE, FALSE, sizeof(Column));
    g_array_set_clear_func(columns->list, clear_column);
    columns->positions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    columns->texts = g_string_chunk_new(ARENA_BYTES);
    const Inference inference = {columns, expected, .arena = g_string_chunk_new(ARENA_BYTES)};
    const GPtrArray *all = expected->table->columns;
    for (guint i = 0; i < all->len; i++) {
        const VvColumn *taker = all->pdata[i];
        if (taker->from != NULL) {
            append_column(&inference, (VvSlice){taker->name, strlen(taker->name)})->taker = taker;
            columns->takers++;
        }
    }
    return inference;
}

static void clear_inference(Inference *inference) {
    g_clear_pointer(&inference->columns, vv_json_columns_free);
    g_clear_pointer(&inference->arena, g_string_chunk_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Inference, clear_inference)

static VvOk add_member(const Inference *inference, const VvJsonRecord *record, VvSlice name,
                       VarveError *error) {
    VvJsonColumns *columns = inference->columns;
    VvSlice text = vv_json_unquote(name, inference->arena);
    if (text.text == NULL) {
        return vv_json_refuse_at(record, name.text, "an escape is no character in the name", error);
    }
    if (columns->list->len - columns->takers == VV_MAX_COLUMNS) {
        vv_json_refuse_at(record, name.text, "the limit of 2,000 columns is passed at", error);
        return vv_hint(error, "export one object for each row, with the same names in all of them");
    }
    Column *column = append_column(inference, text);
    column->spelling = (VvSlice){
        g_string_chunk_insert_len(columns->texts, name.text, (gssize)name.length), name.length};
    g_hash_table_insert(columns->positions, fold(text), GUINT_TO_POINTER(columns->list->len));
    for (guint i = 0; i < columns->takers; i++) {
        const VvJsonBranch branch = {vv_path_after(column_at(columns, i)->taker->from, text), i};
        if (branch.rest != NULL) {
            g_array_append_val(column->read.branches, branch);
        }
    }
    return true;
}

static void note_value(const Inference *inference, Column *column, const VvJsonMember *member) {
    column->is_seen = true;
    const GPtrArray *unchanged = inference->expected->unchanged;
    if (column->nulls->len + unchanged->len > 0) {
        const VvSlice text = member->kind == VV_JSON_STRING
                                 ? vv_json_unquote(member->value, inference->arena)
                                 : member->value;
        if (text.text != NULL &&
            (vv_cell_is_among(text, column->nulls) || vv_cell_is_among(text, unchanged))) {
            return;
        }
    }
    vv_json_add_evidence(&column->evidence, member);
}

/* NULL if a new one cannot be added. */
static inline Column *find_or_add(Inference *inference, const VvJsonRecord *record, VvSlice name,
                                  VarveError *error) {
    const VvJsonColumns *columns = inference->columns;
    int position = vv_json_find_column(columns, name, inference->likely, inference->arena);
    if (position < 0) {
        position = (int)columns->list->len;
        if (!add_member(inference, record, name, error)) {
            return NULL;
        }
    }
    inference->likely = (size_t)position + 1;
    return column_at(columns, (size_t)position);
}

static void note_with_branches(const Inference *inference, Column *column,
                               const VvJsonMember *member) {
    note_value(inference, column, member);
    for (guint i = 0; i < column->read.branches->len; i++) {
        const VvJsonBranch *branch = &g_array_index(column->read.branches, VvJsonBranch, i);
        VvJsonMember inner;
        if (vv_json_reach(member, branch->rest, inference->expected->unchanged, inference->arena,
                          &inner)) {
            note_value(inference, column_at(inference->columns, branch->column), &inner);
        }
    }
}

static VvOk note_member(void *context, const VvJsonRecord *record, const VvJsonMember *member,
                        VarveError *error) {
    Column *column = find_or_add(context, record, member->name, error);
    if (column != NULL) {
        note_with_branches(context, column, member);
    }
    return column != NULL;
}

static VvOk note_records(Inference *inference, const VvSource *source, VvJsonBody body,
                         VvPassFindings *found, VarveError *error) {
    const VvJsonColumns *columns = inference->columns;
    g_auto(VvJsonRecords) records = vv_json_records(source, body);
    VvJsonRecord record = {.source = source};
    for (; vv_json_next_record(&records, &record.line, error); found->records++) {
        if (records.has_ended) {
            found->last_line = body.shape == VV_JSON_SEQUENCE ? record.line : 0;
            return found->records == 0 || columns->list->len > columns->takers ||
                   vv_json_refuse(source, record.line, "all JSON objects are empty", error);
        }
        record.text = (VvSlice){records.text->str, records.text->len};
        inference->likely = 0;
        g_string_chunk_clear(inference->arena);
        if (!vv_json_visit_members(&record, note_member, inference, error)) {
            return false;
        }
    }
    return false;
}

/* Lines are studied on all cores, each block by itself. */
typedef struct {
    Inference *whole;
    const VvSource *source;
    VvPassFindings found;
} Lines;

typedef struct {
    Inference inference;
    /* The layout of the last record that was taken apart, which the next mostly shares. */
    size_t count;
    VvSlice leads[VV_MAX_COLUMNS + 1];
    size_t positions[VV_MAX_COLUMNS];
    VvJsonMember members[VV_MAX_COLUMNS];
} Desk;

static void *new_desk(G_GNUC_UNUSED void *context) {
    Desk *desk = g_new(Desk, 1);
    desk->inference = (Inference){0};
    return desk;
}

static void free_desk(void *desk) {
    clear_inference(&((Desk *)desk)->inference);
    g_free(desk);
}

static VvOk note_layout(void *context, const VvJsonRecord *record, const VvJsonMember *member,
                        VarveError *error) {
    Desk *desk = context;
    if (desk->count == VV_MAX_COLUMNS || !note_member(&desk->inference, record, member, error)) {
        return false;
    }
    VvSlice *lead = &desk->leads[desk->count];
    lead[1] = *lead;
    lead->length = (size_t)(member->value.text - lead->text);
    vv_skip(&lead[1], lead->length + member->value.length);
    desk->positions[desk->count++] = desk->inference.likely - 1;
    return true;
}

/* One more string where strings were seen says nothing new, nor does a null. */
static void note_matched(Desk *desk) {
    for (size_t i = 0; i < desk->count; i++) {
        Column *column = column_at(desk->inference.columns, desk->positions[i]);
        const VvJsonKind kind = desk->members[i].kind;
        if (column->read.branches->len > 0 || kind == VV_JSON_NUMBER ||
            (kind != column->evidence.kind && kind != VV_JSON_NULL)) {
            note_with_branches(&desk->inference, column, &desk->members[i]);
        }
    }
}

static bool note_block(void *context, void *data, VvBlock *block) {
    const Lines *lines = context;
    Desk *desk = data;
    clear_inference(&desk->inference);
    desk->inference = new_inference(lines->whole->expected);
    VarveError for_note_records_to_find;
    for (size_t i = 0; i < block->span_count; i++) {
        const VvJsonRecord record = {lines->source, vv_span_bytes(block, &block->spans[i]), 0};
        if (i > 0 && vv_json_match_members(record.text, desk->leads, desk->count, desk->members)) {
            note_matched(desk);
            continue;
        }
        desk->count = desk->inference.likely = 0;
        desk->leads[0] = record.text;
        if (!vv_json_visit_members(&record, note_layout, desk, &for_note_records_to_find)) {
            return false;
        }
    }
    return true;
}

static bool join_block(void *context, void *desk, const VvBlock *block, VvBlockPlace place) {
    Lines *lines = context;
    const VvJsonColumns *seen = ((const Desk *)desk)->inference.columns;
    VarveError for_note_records_to_find;
    for (guint i = 0; i < seen->list->len; i++) {
        const Column *own = column_at(seen, i);
        const VvJsonRecord name = {lines->source, own->spelling, 0};
        Column *column = i < seen->takers ? column_at(lines->whole->columns, i)
                                          : find_or_add(lines->whole, &name, own->spelling,
                                                        &for_note_records_to_find);
        if (column == NULL) {
            return false;
        }
        column->is_seen |= own->is_seen;
        vv_json_join_evidence(&column->evidence, &own->evidence);
    }
    if (block->span_count > 0) {
        lines->found.records += (int64_t)block->span_count;
        lines->found.last_line = place.lines_before + block->spans[block->span_count - 1].line;
    }
    return true;
}

/* Does what note_records does, if each line proves to be one sound object. */
static bool note_lines(Inference *inference, const VvSource *source, VvJsonBody *body,
                       VvPassFindings *found) {
    g_auto(Inference) trial = new_inference(inference->expected);
    Lines lines = {&trial, source, *found};
    const VvJsonBody as_lines = {VV_JSON_LINES, .start = body->start};
    const VvBlockReader reader = {new_desk, free_desk, note_block, join_block, &lines};
    if (!vv_json_read_blocks(source, as_lines, &reader) ||
        trial.columns->list->len == trial.columns->takers) {
        return false;
    }
    vv_json_columns_free(inference->columns);
    inference->columns = g_steal_pointer(&trial.columns);
    *body = as_lines;
    *found = lines.found;
    return true;
}

static void add_field(VvHeader *header, Column *column) {
    if (column->is_seen && column->read.field < 0) {
        column->read.field = (int)header->fields->len;
        VvField *field = vv_header_add(header, (VvSlice){column->name, strlen(column->name)});
        field->has_type = vv_json_infer_type(&column->evidence, &field->type);
    }
}

/* What is taken from a member comes before it. */
static void fill_header(const VvJsonColumns *columns, const VvSource *source, const VvTable *table,
                        VvHeader *header) {
    g_autoptr(GPtrArray) taken = g_ptr_array_new();
    for (guint i = columns->takers; i < columns->list->len; i++) {
        const GArray *branches = column_at(columns, i)->read.branches;
        for (guint j = 0; j < branches->len; j++) {
            g_ptr_array_add(
                taken,
                (void *)column_at(columns, g_array_index(branches, VvJsonBranch, j).column)->taker);
        }
    }
    for (guint i = columns->takers; i < columns->list->len; i++) {
        Column *member = column_at(columns, i);
        const GArray *branches = member->read.branches;
        for (guint j = 0; j < branches->len; j++) {
            add_field(header, column_at(columns, g_array_index(branches, VvJsonBranch, j).column));
        }
        if (!vv_field_makes_way(source, table, taken, member->name, branches->len > 0)) {
            add_field(header, member);
        }
    }
}

VvJsonColumns *vv_json_infer_columns(const VvSource *source, VvJsonBody *body,
                                     const VvExpected *expected, VvHeader *header,
                                     VvPassFindings *found, VarveError *error) {
    g_auto(Inference) inference = new_inference(expected);
    if ((body->shape != VV_JSON_SEQUENCE || !note_lines(&inference, source, body, found)) &&
        !note_records(&inference, source, *body, found, error)) {
        return NULL;
    }
    header->line = body->start.line;
    header->has_empty_text = true;
    fill_header(inference.columns, source, expected->table, header);
    return g_steal_pointer(&inference.columns);
}

void vv_json_describe_field(const VvJsonColumns *columns, int field, GString *terms) {
    for (guint i = 0; field >= 0 && i < columns->list->len; i++) {
        const Column *column = column_at(columns, i);
        if (column->read.field == field) {
            vv_describe_text(terms, column->name);
            vv_describe_text(terms, column->taker != NULL ? column->taker->from : NULL);
        }
    }
    g_string_append_c(terms, ';');
}
