#include "read/formats/xlsx/package.h"

#include <errno.h>
#include <expat.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>
#include <zip.h>

#define MAX_UNPACKED_BYTES (UINT64_C(4) << 30)
/* Expat holds a whole tag, and all open ones, in memory. */
enum { CHUNK_BYTES = 256 * 1024, MAX_TAG_BYTES = 8 * 1024 * 1024, MAX_DEPTH = 100 };

struct VvPackage {
    const VvSource *source;
    zip_t *archive;
};

typedef struct {
    XML_Parser parser;
    const VvXmlHandlers *handlers;
    void *state;
    VvMonitor *monitor;
    int depth;
    size_t bytes_without_event;
    bool is_stopped;
    const char *fault; /* why it stopped, unless a handler asked */
} Parse;

bool vv_package_damaged(const VvPackage *package, VarveError *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *valid = g_utf8_make_valid(reason, -1);
    vv_fail(error, VARVE_REFUSED, "%s is not a sound workbook: %s", package->source->name, valid);
    return vv_hint(error, "fetch it again, or open it in a spreadsheet and save it as .xlsx");
}

/* The declared sizes are binding: `feed` refuses a part that outgrows its own. */
static VvOk check_unpacked_size(const VvPackage *package, VarveError *error) {
    zip_uint64_t room = MAX_UNPACKED_BYTES;
    zip_int64_t count = zip_get_num_entries(package->archive, 0);
    for (zip_int64_t i = 0; i < count; i++) {
        zip_stat_t entry;
        if (zip_stat_index(package->archive, (zip_uint64_t)i, 0, &entry) != 0) {
            return vv_package_damaged(package, error, "%s", zip_strerror(package->archive));
        }
        if (entry.size > room) {
            vv_fail(error, VARVE_REFUSED, "%s unpacks to more than the limit of 4 GiB",
                    package->source->name);
            return vv_hint(error, "export the sheet as CSV, which has no such limit");
        }
        room -= entry.size;
    }
    return true;
}

VvPackage *vv_package_open(const VvSource *source, VarveError *error) {
    int descriptor = fcntl(source->descriptor, F_DUPFD_CLOEXEC, 0);
    if (descriptor < 0) {
        vv_fail(error, VARVE_FAILURE, "cannot read %s: %s", source->name, g_strerror(errno));
        return NULL;
    }
    g_autoptr(VvPackage) package = g_new0(VvPackage, 1);
    package->source = source;
    int cause = 0;
    package->archive = zip_fdopen(descriptor, 0, &cause);
    if (package->archive == NULL) {
        close(descriptor);
        vv_package_damaged(package, error, "its zip archive is cut short or damaged");
        return NULL;
    }
    return check_unpacked_size(package, error) ? g_steal_pointer(&package) : NULL;
}

void vv_package_close(VvPackage *package) {
    if (package->archive != NULL) {
        zip_discard(package->archive);
    }
    g_free(package);
}

const char *vv_package_name(const VvPackage *package) {
    return package->source->name;
}

/* Part names ignore case, and some Windows programs write them with backslashes. */
static zip_int64_t locate(const VvPackage *package, const char *part) {
    zip_int64_t index = zip_name_locate(package->archive, part, ZIP_FL_NOCASE);
    if (index >= 0) {
        return index;
    }
    g_autofree char *backslashed = g_strdelimit(g_strdup(part), "/", '\\');
    return zip_name_locate(package->archive, backslashed, ZIP_FL_NOCASE);
}

bool vv_package_has(const VvPackage *package, const char *part) {
    return locate(package, part) >= 0;
}

static const char *local_name(const char *name) {
    for (const char *at = name; *at != '\0'; at++) {
        if (*at == ':') {
            return at + 1;
        }
    }
    return name;
}

const char *vv_xml_attribute(const char **attributes, const char *name) {
    for (; *attributes != NULL; attributes += 2) {
        const char *local = local_name(*attributes);
        if (local[0] == name[0] && strcmp(local, name) == 0 &&
            strncmp(*attributes, "xmlns:", strlen("xmlns:")) != 0) {
            return attributes[1];
        }
    }
    return NULL;
}

bool vv_xml_count(const char *text, guint *count) {
    if (text == NULL || *text == '\0') {
        return false;
    }
    int64_t number = 0;
    for (; g_ascii_isdigit(*text) && number <= INT32_MAX; text++) {
        number = number * 10 + (*text - '0');
    }
    *count = (guint)number;
    return *text == '\0' && number <= INT32_MAX;
}

static void stop(Parse *parse, const char *fault) {
    if (!parse->is_stopped) {
        parse->is_stopped = true;
        parse->fault = fault;
        XML_StopParser(parse->parser, XML_FALSE);
    }
}

static void on_start(void *data, const char *name, const char **attributes) {
    Parse *parse = data;
    parse->bytes_without_event = 0;
    if (++parse->depth > MAX_DEPTH) {
        stop(parse, "its elements are nested more than 100 deep");
    }
    if (!parse->is_stopped && !parse->handlers->start(parse->state, local_name(name), attributes)) {
        stop(parse, NULL);
    }
}

static void on_end(void *data, const char *name) {
    Parse *parse = data;
    parse->depth--;
    if (!parse->is_stopped && parse->handlers->end != NULL &&
        !parse->handlers->end(parse->state, local_name(name))) {
        stop(parse, NULL);
    }
}

static void on_text(void *data, const char *text, int length) {
    Parse *parse = data;
    parse->bytes_without_event = 0;
    if (!parse->is_stopped && parse->handlers->text != NULL &&
        !parse->handlers->text(parse->state, (VvSlice){text, (size_t)length})) {
        stop(parse, NULL);
    }
}

/* Entities can only be declared in a DTD, and no spreadsheet writes one. */
static void on_doctype(void *data, G_GNUC_UNUSED const char *name,
                       G_GNUC_UNUSED const char *system_id, G_GNUC_UNUSED const char *public_id,
                       G_GNUC_UNUSED int has_internal_subset) {
    stop(data, "it has a DTD, which a workbook may not");
}

/* Returns NULL at the end of the part or when a handler stops, else what is wrong. */
static const char *feed(Parse *parse, zip_file_t *file, zip_uint64_t declared_bytes) {
    int64_t total = (int64_t)declared_bytes;
    for (zip_int64_t length = 1; length > 0;) {
        if (atomic_load(&parse->monitor->interrupted)) {
            return "interrupted";
        }
        vv_progress(parse->monitor, "reading the workbook", total - (int64_t)declared_bytes, total);
        void *buffer = XML_GetBuffer(parse->parser, CHUNK_BYTES);
        if (buffer == NULL) {
            return XML_ErrorString(XML_GetErrorCode(parse->parser));
        }
        length = zip_fread(file, buffer, CHUNK_BYTES);
        if (length < 0) {
            return zip_file_strerror(file);
        }
        if ((zip_uint64_t)length > declared_bytes) {
            return "it unpacks to more than the archive declares";
        }
        declared_bytes -= (zip_uint64_t)length;
        parse->bytes_without_event += (size_t)length;
        if (parse->bytes_without_event > MAX_TAG_BYTES) {
            return "it has a tag longer than 8 MiB";
        }
        if (XML_ParseBuffer(parse->parser, (int)length, length == 0) != XML_STATUS_OK) {
            return parse->is_stopped ? parse->fault
                                     : XML_ErrorString(XML_GetErrorCode(parse->parser));
        }
    }
    return NULL;
}

static bool is_unsupported(int fault) {
    return fault == ZIP_ER_COMPNOTSUPP || fault == ZIP_ER_ENCRNOTSUPP || fault == ZIP_ER_NOPASSWD;
}

VvOk vv_package_parse(VvPackage *package, const char *part, const VvXmlHandlers *handlers,
                      void *state, VarveError *error) {
    zip_int64_t index = locate(package, part);
    zip_stat_t entry;
    if (index < 0 || zip_stat_index(package->archive, (zip_uint64_t)index, 0, &entry) != 0) {
        return vv_package_damaged(package, error, "%s is missing", part);
    }
    zip_file_t *file = zip_fopen_index(package->archive, (zip_uint64_t)index, 0);
    if (file == NULL && is_unsupported(zip_error_code_zip(zip_get_error(package->archive)))) {
        vv_fail(error, VARVE_REFUSED, "%s is packed in an unsupported way: %s",
                package->source->name, zip_strerror(package->archive));
        return vv_hint(error, "open it in a spreadsheet, and save it as .xlsx without a password");
    }
    if (file == NULL) {
        return vv_package_damaged(package, error, "%s: %s", part, zip_strerror(package->archive));
    }
    Parse parse = {.parser = XML_ParserCreate(NULL),
                   .handlers = handlers,
                   .state = state,
                   .monitor = package->source->monitor};
    XML_SetUserData(parse.parser, &parse);
    XML_SetElementHandler(parse.parser, on_start, on_end);
    XML_SetCharacterDataHandler(parse.parser, on_text);
    XML_SetStartDoctypeDeclHandler(parse.parser, on_doctype);
    const char *fault = feed(&parse, file, entry.size);
    if (fault != NULL && vv_may_continue(parse.monitor, error)) {
        vv_package_damaged(package, error, "%s: %s", part, fault);
    }
    XML_ParserFree(parse.parser);
    zip_fclose(file);
    return fault == NULL && !parse.is_stopped;
}
