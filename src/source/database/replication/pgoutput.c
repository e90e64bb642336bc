/* The parts of pgoutput's messages, in version 1 of its protocol. */
#include "source/database/replication/private.h"

bool vv_message_refuse(VarveError *error) {
    vv_fail(error, VARVE_FAILURE,
            "the server sent a message that pgoutput's protocol does not have");
    return vv_hint(error, "nothing was loaded; if it happens again, please report it as a bug");
}

static char *read_string(VvMessage *message) {
    const VvSlice text =
        vv_message_bytes(message, strnlen(message->rest.text, message->rest.length));
    vv_message_bytes(message, 1);
    return g_utf8_make_valid(text.text, (gssize)text.length);
}

static void clear_column(void *column) {
    g_free(((VvShapeColumn *)column)->name);
}

VvShape *vv_shape_read(VvMessage *message) {
    g_autofree char *schema = read_string(message);
    g_autofree char *name = read_string(message);
    const VvShape shape = {g_strconcat(schema, ".", name, NULL),
                           g_array_new(FALSE, FALSE, sizeof(VvShapeColumn))};
    g_array_set_clear_func(shape.columns, clear_column);
    vv_message_bytes(message, 1); /* the replica identity, which the columns' flags tell too */
    for (uint64_t count = vv_message_number(message, 2); count > 0 && !message->is_cut; count--) {
        VvShapeColumn column = {.identifies = (vv_message_number(message, 1) & 1U) != 0};
        column.name = read_string(message);
        column.type = (unsigned)vv_message_number(message, 4);
        vv_message_bytes(message, 4); /* its modifier */
        g_array_append_val(shape.columns, column);
    }
    return g_memdup2(&shape, sizeof shape);
}

void vv_shape_free(VvShape *shape) {
    g_free(shape->qualified);
    g_array_unref(shape->columns);
    g_free(shape);
}

void vv_tuple_read(VvMessage *message, VvTupleCell *cells, size_t count) {
    message->is_cut |= vv_message_number(message, 2) != count;
    for (size_t i = 0; i < count; i++) {
        const uint64_t kind = vv_message_number(message, 1);
        cells[i] = (VvTupleCell){.is_unchanged = kind == 'u'};
        if (kind == 't') {
            cells[i].text = vv_message_bytes(message, vv_message_number(message, 4));
        }
        message->is_cut |= kind != 't' && kind != 'u' && kind != 'n';
    }
}
