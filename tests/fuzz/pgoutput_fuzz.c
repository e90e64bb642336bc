/* A backlog of PostgreSQL's log, for the table 1 with the columns id and v. */
#include "fuzz.h"
#include "source/database/replication/private.h"

enum { LONGEST_MESSAGE = 255 };

/* The input gives each message's length in one byte. */
static GString *frame_messages(const uint8_t *data, size_t size) {
    GString *backlog = g_string_sized_new(LONGEST_MESSAGE);
    for (size_t at = 0; at < size; at += 1 + (size_t)data[at]) {
        const uint32_t length = (uint32_t)MIN(data[at], size - at - 1);
        g_string_append_len(backlog, (const char *)&length, sizeof length);
        g_string_append_len(backlog, (const char *)data + at + 1, length);
    }
    return backlog;
}

static VvExtract *new_shape(VvTable *table) {
    VvExtract *shape = vv_extract_new("t");
    for (const char *const *name = VV_WORDS("id", "v"); *name != NULL; name++) {
        const VvResultField field = {g_strdup(*name), {.type = {VARVE_TEXT}}};
        g_array_append_val(shape->fields, field);
        vv_table_add_column(table, *name);
    }
    g_ptr_array_add(table->key, g_strdup("id"));
    return shape;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static VvMonitor monitor;
    g_autoptr(GString) bytes = frame_messages(data, size);
    g_autoptr(VvTable) table = vv_table_new("t");
    g_autoptr(VvExtract) shape = new_shape(table);
    g_autoptr(GHashTable) shapes =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)vv_shape_free);
    g_autoptr(GArray) followed = g_array_new(FALSE, FALSE, sizeof(VvFollowed));
    g_array_append_vals(followed, &(VvFollowed){.oid = "1", .table = table, .shape = shape}, 1);
    FILE *backlog = fmemopen(bytes->str, bytes->len + 1, "r");
    VarveError error = {0};
    REQUIRE(vv_backlog_unpack(backlog, shapes, followed, &(VvTime){0}, &monitor, &error) ||
            *error.message != '\0');
    g_clear_pointer(&g_array_index(followed, VvFollowed, 0).changes, vv_extract_free);
    REQUIRE(fclose(backlog) == 0);
    return 0;
}
