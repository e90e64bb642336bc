#include "read/formats/xlsx/workbook.h"

#include <string.h>

enum { MAX_ENTRY_BYTES = 16 * 1024 * 1024, ENTRY_OVERHEAD_BYTES = 64 };

/* The relationships of one part, which say where the other parts are. */
typedef struct {
    VvWorkbook *book;
    const char *folder;
    GHashTable *worksheets; /* from id to part */
    GHashTable *by_type;    /* from the last word of a type to a part */
    size_t entry_bytes;
    VarveError *error;
} Index;

/* Bounds the memory that the lists of parts and sheets take. */
static VvOk admit_entry(Index *index, size_t bytes) {
    index->entry_bytes += bytes + ENTRY_OVERHEAD_BYTES;
    return index->entry_bytes <= MAX_ENTRY_BYTES ||
           vv_package_damaged(index->book->package, index->error, "it lists too many parts");
}

static char *resolve(const Index *index, const char *target) {
    g_autofree char *path = g_canonicalize_filename(target, index->folder);
    const char *part = path + strspn(path, "/");
    char *unescaped =
        vv_package_has(index->book->package, part) ? NULL : g_uri_unescape_string(part, NULL);
    return unescaped != NULL ? unescaped : g_strdup(part);
}

static VvOk on_relationship(void *data, const char *name, const char **attributes) {
    Index *index = data;
    const char *id = vv_xml_attribute(attributes, "Id");
    const char *type = vv_xml_attribute(attributes, "Type");
    const char *target = vv_xml_attribute(attributes, "Target");
    const char *slash = type != NULL ? strrchr(type, '/') : NULL;
    if (strcmp(name, "Relationship") != 0 || id == NULL || slash == NULL || target == NULL) {
        return true;
    }
    bool is_worksheet = strcmp(slash + 1, "worksheet") == 0;
    g_hash_table_insert(is_worksheet ? index->worksheets : index->by_type,
                        g_strdup(is_worksheet ? id : slash + 1), resolve(index, target));
    return admit_entry(index, strlen(id) + strlen(type) + strlen(target) + strlen(index->folder));
}

/* `part` is "" for the package itself. */
static VvOk read_relationships(Index *index, const char *part) {
    static const VvXmlHandlers handlers = {.start = on_relationship};
    const char *slash = strrchr(part, '/');
    int folder_length = slash != NULL ? (int)(slash + 1 - part) : 0;
    g_autofree char *folder = g_strdup_printf("/%.*s", folder_length, part);
    g_autofree char *list = g_strconcat(folder + 1, "_rels/", part + folder_length, ".rels", NULL);
    index->folder = folder;
    bool is_read = vv_package_parse(index->book->package, list, &handlers, index, index->error);
    index->folder = NULL;
    return is_read;
}

static VvOk on_workbook_element(void *data, const char *name, const char **attributes) {
    Index *index = data;
    const char *from_1904 = vv_xml_attribute(attributes, "date1904");
    if (strcmp(name, "workbookPr") == 0 && from_1904 != NULL) {
        index->book->counts_from_1904 =
            strcmp(from_1904, "1") == 0 || g_ascii_strcasecmp(from_1904, "true") == 0;
    }
    const char *title = vv_xml_attribute(attributes, "name");
    const char *id = vv_xml_attribute(attributes, "id");
    if (strcmp(name, "sheet") != 0 || title == NULL || id == NULL) {
        return true;
    }
    const char *state = vv_xml_attribute(attributes, "state");
    GString *decoded = g_string_new(title);
    vv_xlsx_unescape(decoded, 0);
    VvSheet *sheet = g_new(VvSheet, 1);
    sheet->name = g_string_free(decoded, FALSE);
    sheet->part = g_strdup(g_hash_table_lookup(index->worksheets, id));
    sheet->is_hidden = state != NULL && strcmp(state, "visible") != 0;
    g_ptr_array_add(index->book->sheets, sheet);
    return admit_entry(index, strlen(title) + (sheet->part != NULL ? strlen(sheet->part) : 0));
}

static bool refuse_kind(const Index *index, const char *kind, const char *hint) {
    vv_fail(index->error, VARVE_REFUSED, "%s is %s, which varve does not read",
            vv_package_name(index->book->package), kind);
    return vv_hint(index->error, "%s", hint);
}

static char *find_main_part(Index *index) {
    const VvPackage *package = index->book->package;
    if (vv_package_has(package, "_rels/.rels") && !read_relationships(index, "")) {
        return NULL;
    }
    const char *part = g_hash_table_lookup(index->by_type, "officeDocument");
    if (part != NULL && g_str_has_suffix(part, ".bin")) {
        refuse_kind(index, "a binary workbook (.xlsb)", "save it as .xlsx or CSV");
    } else if (part != NULL) {
        return g_strdup(part);
    } else if (vv_package_has(package, "xl/workbook.xml")) {
        return g_strdup("xl/workbook.xml");
    } else if (vv_package_has(package, "mimetype") && vv_package_has(package, "content.xml")) {
        refuse_kind(index, "an OpenDocument file (.ods)", "save it as .xlsx or CSV");
    } else {
        refuse_kind(index, "a zip archive within another, or a document of another kind",
                    "unpack it, and load the files that it holds");
    }
    return NULL;
}

static VvOk read_parts(Index *index) {
    static const VvXmlHandlers handlers = {.start = on_workbook_element};
    VvWorkbook *book = index->book;
    g_autofree char *part = find_main_part(index);
    if (part == NULL || !read_relationships(index, part) ||
        !vv_package_parse(book->package, part, &handlers, index, index->error)) {
        return false;
    }
    if (book->sheets->len == 0) {
        return refuse_kind(index, "an Office document without sheets",
                           "copy its table into a spreadsheet, and save that as .xlsx or CSV");
    }
    const char *styles = g_hash_table_lookup(index->by_type, "styles");
    const char *strings = g_hash_table_lookup(index->by_type, "sharedStrings");
    if (styles != NULL && !vv_xlsx_styles_read(book->package, styles, book->styles, index->error)) {
        return false;
    }
    /* Some writers list the strings and leave them out; a cell that needs one is refused. */
    return strings == NULL || !vv_package_has(book->package, strings) ||
           vv_shared_strings_read(&book->strings, book->package, strings, index->error);
}

static void free_sheet(void *data) {
    VvSheet *sheet = data;
    g_free(sheet->name);
    g_free(sheet->part);
    g_free(sheet);
}

VvWorkbook *vv_workbook_open(const VvSource *source, VarveError *error) {
    VvPackage *package = vv_package_open(source, error);
    if (package == NULL) {
        return NULL;
    }
    g_autoptr(VvWorkbook) book = g_new0(VvWorkbook, 1);
    book->package = package;
    book->sheets = g_ptr_array_new_with_free_func(free_sheet);
    book->styles = g_array_new(FALSE, FALSE, sizeof(VvNumberFormat));
    g_autoptr(GHashTable) sheets = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) others = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Index index = {.book = book, .worksheets = sheets, .by_type = others, .error = error};
    return read_parts(&index) ? g_steal_pointer(&book) : NULL;
}

void vv_workbook_close(VvWorkbook *book) {
    vv_shared_strings_clear(&book->strings);
    g_array_unref(book->styles);
    g_ptr_array_unref(book->sheets);
    vv_package_close(book->package);
    g_free(book);
}
