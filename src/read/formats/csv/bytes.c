/* A CSV file's records as bytes. */
#include "read/formats/csv/csv.h"

void vv_csv_describe(const void *file, const int *fields, size_t count, GString *terms) {
    const VvCsvFile *csv = file;
    const VvCsvDialect *dialect = &csv->body.dialect;
    g_string_append_printf(terms, "csv %d %d %d %d %zu %zu ", dialect->separator, dialect->quote,
                           dialect->escape, dialect->trims, csv->width, csv->padding);
    for (guint i = 0; dialect->widths != NULL && i < dialect->widths->len; i++) {
        g_string_append_printf(terms, "%zu,", g_array_index(dialect->widths, size_t, i));
    }
    for (size_t i = 0; i < count; i++) {
        g_string_append_printf(terms, "%d ", fields[i]);
    }
}

/* Screens each block before another reader gets it. */
typedef struct {
    const VvCsvFile *file;
    const VvBlockReader *reader;
    VvPassFindings found;
} Screening;

typedef struct {
    const VvBlockReader *reader;
    void *own; /* that reader's desk */
    VvPassFindings found;
} Desk;

static void *new_desk(void *context) {
    const VvBlockReader *reader = ((const Screening *)context)->reader;
    const Desk desk = {.reader = reader, .own = reader->new_desk(reader->context)};
    return g_memdup2(&desk, sizeof desk);
}

static void free_desk(void *data) {
    Desk *desk = data;
    desk->reader->free_desk(desk->own);
    g_free(desk);
}

static bool look(void *context, void *data, VvBlock *block) {
    Desk *desk = data;
    desk->found = vv_csv_screen(((const Screening *)context)->file, block);
    return desk->reader->look(desk->reader->context, desk->own, block);
}

static bool take(void *context, void *data, const VvBlock *block, VvBlockPlace place) {
    const Desk *desk = data;
    vv_csv_add_findings(&((Screening *)context)->found, &desk->found, place.lines_before);
    return desk->reader->take(desk->reader->context, desk->own, block, place);
}

bool vv_csv_read_blocks(void *file, const VvBlockReader *reader) {
    const VvCsvFile *csv = file;
    Screening screening = {csv, reader, csv->found};
    VarveError for_the_reading_to_find;
    return vv_csv_split_all(&csv->body,
                            &(VvBlockReader){new_desk, free_desk, look, take, &screening}) &&
           vv_csv_end_pass(csv, &screening.found, &for_the_reading_to_find);
}
