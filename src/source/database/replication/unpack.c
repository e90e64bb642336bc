/* Turns a backlog of pgoutput's messages into a spool of events for each table. All of a table's
 * rows get the columns that it has now, whichever it had when they were written. */
#include "base/pg_types.h"
#include "base/text.h"
#include "source/database/replication/private.h"
#include "source/event/event.h"

/* From 1970 to PostgreSQL's own epoch, the year 2000. */
#define EPOCH (INT64_C(10957) * VV_DAY)

enum { OID_BYTES = 4, LSN_BYTES = 8, TIME_BYTES = 8, ROOM_FOR_CELL = 16 };

typedef struct {
    int place; /* among the columns of the shape, or -1 */
    bool is_key, is_boolean;
} Field;

/* The unpacking of one table. */
typedef struct {
    VvFollowed *followed;
    VvSpool *spool; /* from its first change on */
    Field *fields;
    size_t count;
    bool *is_unchanged;
    size_t width;   /* of the shape */
    bool is_mapped; /* to the last shape */
    bool is_own;    /* under that shape's name */
} Strand;

typedef struct {
    GHashTable *shapes;
    GHashTable *strands; /* by oid */
    VvMonitor *monitor;
    VarveError *error;
    GArray *old, *fresh; /* VvTupleCell */
    GString *event;
    VvTime last_at, committed_at;
    bool is_dated; /* the transaction at hand has become last_at */
} Unpacking;

static void free_strand(void *data) {
    Strand *strand = data;
    g_clear_pointer(&strand->spool, vv_spool_free);
    g_free(strand->fields);
    g_free(strand->is_unchanged);
    g_free(strand);
}

static const VvResultField *field_at(const Strand *strand, size_t index) {
    return &g_array_index(strand->followed->shape->fields, VvResultField, index);
}

/* By its name, or by another that the history's column has. */
static int find_place(const VvShape *shape, const VvColumn *column, const char *name) {
    int place = -1;
    for (guint i = 0; i < shape->columns->len; i++) {
        const char *own = g_array_index(shape->columns, VvShapeColumn, i).name;
        if (g_str_equal(own, name)) {
            return (int)i;
        }
        place = column != NULL && vv_column_answers_to(column, own) ? (int)i : place;
    }
    return place;
}

static void map_fields(Strand *strand, const VvShape *shape) {
    VvFollowed *followed = strand->followed;
    strand->is_mapped = true;
    strand->width = shape->columns->len;
    strand->is_own = followed->only_as == NULL || g_str_equal(followed->only_as, shape->qualified);
    for (size_t i = 0; strand->is_own && i < strand->count; i++) {
        const VvResultField *now = field_at(strand, i);
        const VvColumn *column = vv_table_column(followed->table, now->name);
        const int place = find_place(shape, column, now->name);
        const VvShapeColumn *then =
            place >= 0 ? &g_array_index(shape->columns, VvShapeColumn, place) : NULL;
        strand->fields[i] = (Field){
            .place = place,
            .is_key = column != NULL && vv_table_is_key(followed->table, column),
            /* The log tells of a domain only its own oid. */
            .is_boolean = now->type.type.kind == VARVE_BOOLEAN ||
                          (then != NULL && vv_pg_type(then->type, -1).kind == VARVE_BOOLEAN)};
        if (strand->fields[i].is_key && (then == NULL || !then->identifies)) {
            followed->gap = "its rows were known by another key for a while";
        }
    }
}

/* NULL if its changes are not wanted. */
static Strand *find_strand(const Unpacking *unpacking, VvMessage *message) {
    void *oid = GUINT_TO_POINTER((guint)vv_message_number(message, OID_BYTES));
    Strand *strand = g_hash_table_lookup(unpacking->strands, oid);
    if (strand != NULL && !strand->is_mapped) {
        const VvShape *shape = g_hash_table_lookup(unpacking->shapes, oid);
        message->is_cut |= shape == NULL;
        if (shape != NULL) {
            map_fields(strand, shape);
        }
    }
    return strand != NULL && strand->is_own && strand->followed->gap == NULL ? strand : NULL;
}

static void take_relation(const Unpacking *unpacking, VvMessage *message) {
    void *oid = GUINT_TO_POINTER((guint)vv_message_number(message, OID_BYTES));
    Strand *strand = g_hash_table_lookup(unpacking->strands, oid);
    g_hash_table_insert(unpacking->shapes, oid, vv_shape_read(message));
    if (strand != NULL) {
        strand->is_mapped = false;
    }
}

static VvOk start_spool(const Unpacking *unpacking, Strand *strand) {
    strand->spool =
        vv_spool_new(strand->followed->table, NULL, NULL, unpacking->monitor, unpacking->error);
    if (strand->spool == NULL) {
        return false;
    }
    for (size_t i = 0; i < strand->count; i++) {
        vv_spool_column(strand->spool, field_at(strand, i)->name, field_at(strand, i)->type);
    }
    vv_spool_add_events(strand->spool);
    return vv_spool_end_columns(strand->spool);
}

static VvSlice plain_cell(const Field *field, VvSlice text) {
    if (field->is_boolean && text.length == 1 && (text.text[0] == 't' || text.text[0] == 'f')) {
        return text.text[0] == 't' ? (VvSlice){"true", 4} : (VvSlice){"false", 5};
    }
    return text;
}

/* `cells` is NULL for a truncation. A removal has only its key. */
static VvOk write_event(Unpacking *unpacking, Strand *strand, VvEventKind kind,
                        const VvTupleCell *cells) {
    if (!unpacking->is_dated) {
        unpacking->last_at = MAX(unpacking->committed_at, unpacking->last_at + 1);
        unpacking->is_dated = true;
    }
    VvEvent event = {.kind = kind, .at = unpacking->last_at};
    const bool removes = kind == VV_REMOVAL || kind == VV_DEPARTURE;
    bool done = strand->spool != NULL || start_spool(unpacking, strand);
    for (size_t i = 0; done && i < strand->count; i++) {
        const Field *field = &strand->fields[i];
        const bool is_given = cells != NULL && field->place >= 0 && (field->is_key || !removes);
        const VvTupleCell cell = is_given ? cells[field->place] : (VvTupleCell){0};
        strand->is_unchanged[i] = cell.is_unchanged;
        event.is_unchanged = cell.is_unchanged ? strand->is_unchanged : event.is_unchanged;
        done = vv_spool_cell(strand->spool, plain_cell(field, cell.text));
    }
    GString *text = g_string_truncate(unpacking->event, 0);
    vv_event_write(&event, strand->count, text);
    return done && vv_spool_cell(strand->spool, (VvSlice){text->str, text->len});
}

static VvTupleCell *read_tuple(GArray *room, const Strand *strand, VvMessage *message) {
    g_array_set_size(room, (guint)MAX(room->len, strand->width));
    vv_tuple_read(message, (VvTupleCell *)room->data, strand->width);
    return (VvTupleCell *)room->data;
}

/* Takes what the old row has of the unchanged values. Returns whether the key is another. */
static bool complete_from_old(const Strand *strand, const VvTupleCell *old, VvTupleCell *fresh) {
    bool changes_key = false;
    for (size_t i = 0; i < strand->count; i++) {
        const int place = strand->fields[i].place;
        if (place < 0) {
            continue;
        }
        const VvSlice was = old[place].text;
        fresh[place] = fresh[place].is_unchanged && was.text != NULL ? old[place] : fresh[place];
        changes_key |= strand->fields[i].is_key && !vv_slice_equal(was, fresh[place].text);
    }
    return changes_key;
}

/* Sets the table's gap if no history can take the row. Returns whether any value is unchanged. */
static bool review(const Strand *strand, const VvTupleCell *row) {
    bool has_unchanged = false;
    size_t bytes = ROOM_FOR_CELL * (strand->count + 2);
    for (size_t i = 0; i < strand->count; i++) {
        const Field *field = &strand->fields[i];
        const VvTupleCell cell = field->place >= 0 ? row[field->place] : (VvTupleCell){0};
        has_unchanged |= cell.is_unchanged;
        bytes += cell.text.length;
        if (cell.is_unchanged && field->is_key) {
            strand->followed->gap = "the log lacks a long key";
        }
    }
    if (bytes > VV_MAX_RECORD_BYTES) {
        strand->followed->gap = "a row was over the limit of 64 MiB";
    }
    return has_unchanged;
}

/* An insert, update or delete: an old row after K or O, a new one after N, or both. */
static VvOk take_change(Unpacking *unpacking, uint64_t kind, VvMessage *message) {
    Strand *strand = find_strand(unpacking, message);
    if (strand == NULL) {
        return true;
    }
    const bool has_old = vv_message_number(message, 1) != 'N';
    const VvTupleCell *old = has_old ? read_tuple(unpacking->old, strand, message) : NULL;
    if (kind == 'D') {
        message->is_cut |= !has_old;
        return message->is_cut || write_event(unpacking, strand, VV_REMOVAL, old);
    }
    vv_message_bytes(message, has_old ? 1 : 0);
    VvTupleCell *fresh = read_tuple(unpacking->fresh, strand, message);
    const bool changes_key = has_old && complete_from_old(strand, old, fresh);
    const bool moves = review(strand, fresh) && changes_key;
    return message->is_cut || strand->followed->gap != NULL ||
           ((!changes_key ||
             write_event(unpacking, strand, moves ? VV_DEPARTURE : VV_REMOVAL, old)) &&
            write_event(unpacking, strand, moves ? VV_ARRIVAL : VV_UPDATE, fresh));
}

static VvOk take_truncation(Unpacking *unpacking, VvMessage *message) {
    uint64_t count = vv_message_number(message, OID_BYTES);
    bool done = true;
    for (vv_message_bytes(message, 1); done && count > 0 && !message->is_cut; count--) {
        Strand *strand = find_strand(unpacking, message);
        done = strand == NULL || write_event(unpacking, strand, VV_TRUNCATION, NULL);
    }
    return done;
}

/* Types and origins tell nothing that a history keeps. */
static VvOk take_message(Unpacking *unpacking, VvMessage message) {
    const uint64_t kind = vv_message_number(&message, 1);
    bool done = true;
    if (kind == 'B') {
        vv_message_bytes(&message, LSN_BYTES);
        unpacking->committed_at = EPOCH + (int64_t)vv_message_number(&message, TIME_BYTES);
        unpacking->is_dated = false;
    } else if (kind == 'R') {
        take_relation(unpacking, &message);
    } else if (kind == 'I' || kind == 'U' || kind == 'D') {
        done = take_change(unpacking, kind, &message);
    } else if (kind == 'T') {
        done = take_truncation(unpacking, &message);
    } else {
        message.is_cut = kind != 'Y' && kind != 'O';
    }
    return done && (!message.is_cut || vv_message_refuse(unpacking->error));
}

static VvOk take_messages(Unpacking *unpacking, FILE *backlog) {
    g_autoptr(GString) bytes = g_string_new("");
    for (uint32_t length = 0; fread_unlocked(&length, sizeof length, 1, backlog) == 1;) {
        g_string_set_size(bytes, length);
        const bool is_whole = fread_unlocked(bytes->str, length, 1, backlog) == 1;
        if (!take_message(unpacking, (VvMessage){{bytes->str, length}, !is_whole})) {
            return false;
        }
    }
    return true;
}

static void add_strand(const Unpacking *unpacking, VvFollowed *followed) {
    const size_t count = followed->shape->fields->len;
    const Strand strand = {.followed = followed,
                           .fields = g_new0(Field, count),
                           .count = count,
                           .is_unchanged = g_new0(bool, count)};
    g_hash_table_insert(unpacking->strands,
                        GUINT_TO_POINTER((guint)g_ascii_strtoull(followed->oid, NULL, 10)),
                        g_memdup2(&strand, sizeof strand));
}

static VvOk finish_strands(const Unpacking *unpacking) {
    GHashTableIter next;
    g_hash_table_iter_init(&next, unpacking->strands);
    for (void *data = NULL; g_hash_table_iter_next(&next, NULL, &data);) {
        const Strand *strand = data;
        VvFollowed *followed = strand->followed;
        if (strand->spool != NULL) {
            followed->changes = vv_extract_new(followed->shape->name);
            followed->changes->label = g_strdup(followed->shape->label);
            followed->changes->full_label = g_strdup(followed->shape->full_label);
            if (!vv_spool_finish(strand->spool, followed->changes)) {
                return false;
            }
        }
    }
    return true;
}

VvOk vv_backlog_unpack(FILE *backlog, GHashTable *shapes, GArray *followed, VvTime *last_at,
                       VvMonitor *monitor, VarveError *error) {
    g_autoptr(GHashTable) strands = g_hash_table_new_full(NULL, NULL, NULL, free_strand);
    g_autoptr(GArray) old = g_array_new(FALSE, TRUE, sizeof(VvTupleCell));
    g_autoptr(GArray) fresh = g_array_new(FALSE, TRUE, sizeof(VvTupleCell));
    g_autoptr(GString) event = g_string_new("");
    Unpacking unpacking = {shapes, strands, monitor, error, old, fresh, event, .last_at = *last_at};
    for (guint i = 0; i < followed->len; i++) {
        add_strand(&unpacking, &g_array_index(followed, VvFollowed, i));
    }
    const bool done = take_messages(&unpacking, backlog) && finish_strands(&unpacking);
    *last_at = unpacking.last_at;
    return done;
}
