#include "engine/arrow/heading.h"

typedef struct {
    char *name, *format;
} Field;

struct VvArrowHeading {
    size_t width;
    Field fields[];
};

/* JSON and uuids are strings, as DuckDB's client has them: polars warns of Arrow's extension types
 * for them, and shows a uuid as bytes. */
static char *format_of(VvType type) {
    static const char *const FORMATS[] = {
        [VARVE_TEXT] = "u",    [VARVE_INTEGER] = "l", [VARVE_DOUBLE] = "g",
        [VARVE_BOOLEAN] = "b", [VARVE_DATE] = "tdD",  [VARVE_TIMESTAMP] = "tsu:UTC",
        [VARVE_BINARY] = "z",  [VARVE_JSON] = "u",    [VARVE_UUID] = "u"};
    return type.kind == VARVE_DECIMAL ? g_strdup_printf("d:%d,%d", type.precision, type.scale)
                                      : g_strdup(FORMATS[type.kind]);
}

VvArrowHeading *vv_arrow_heading_new(const VarveRows *named, const VarveRows *typed) {
    const size_t width = varve_rows_width(typed);
    VvArrowHeading *heading = g_atomic_rc_box_alloc(sizeof *heading + width * sizeof(Field));
    heading->width = width;
    for (size_t i = 0; i < width; i++) {
        const VvType type = vv_rows_full_type(typed, i);
        heading->fields[i] = (Field){g_strdup(varve_rows_name(named, i)), format_of(type)};
    }
    return heading;
}

static void clear_heading(void *data) {
    VvArrowHeading *heading = data;
    for (size_t i = 0; i < heading->width; i++) {
        g_free(heading->fields[i].name);
        g_free(heading->fields[i].format);
    }
}

void vv_arrow_heading_release(VvArrowHeading *heading) {
    g_atomic_rc_box_release_full(heading, clear_heading);
}

/* A consumer may have moved a child out, and so each keeps the heading itself. */
static void release_schema(struct ArrowSchema *schema) {
    for (int64_t i = 0; i < schema->n_children; i++) {
        if (schema->children[i]->release != NULL) {
            schema->children[i]->release(schema->children[i]);
        }
        g_free(schema->children[i]);
    }
    g_free(schema->children);
    vv_arrow_heading_release(schema->private_data);
    schema->release = NULL;
}

void vv_arrow_heading_export(VvArrowHeading *heading, struct ArrowSchema *schema) {
    *schema = (struct ArrowSchema){.format = "+s",
                                   .name = "",
                                   .n_children = (int64_t)heading->width,
                                   .children = g_new(struct ArrowSchema *, heading->width),
                                   .release = release_schema,
                                   .private_data = g_atomic_rc_box_acquire(heading)};
    for (size_t i = 0; i < heading->width; i++) {
        const Field *field = &heading->fields[i];
        const struct ArrowSchema child = {.format = field->format,
                                          .name = field->name,
                                          .flags = ARROW_FLAG_NULLABLE,
                                          .release = release_schema,
                                          .private_data = g_atomic_rc_box_acquire(heading)};
        schema->children[i] = g_memdup2(&child, sizeof child);
    }
}
