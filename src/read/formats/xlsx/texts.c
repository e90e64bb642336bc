#include "read/formats/xlsx/texts.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { ESCAPE_BYTES = sizeof "_x0000_" - 1 };

static bool fail(VarveError *error) {
    vv_fail(error, VARVE_FAILURE, "cannot unpack a workbook into %s: %s", g_get_tmp_dir(),
            g_strerror(errno));
    return vv_hint(error, "set TMPDIR to a writable folder with room for the sheet");
}

static VvOk create(VvMapped *mapped, VarveError *error) {
    int descriptor = vv_temporary_file();
    if (descriptor < 0) {
        return fail(error);
    }
    mapped->file = fdopen(descriptor, "w+");
    if (mapped->file == NULL) {
        fail(error);
        close(descriptor);
    }
    return mapped->file != NULL;
}

VvOk vv_mapped_append(VvMapped *mapped, const void *bytes, size_t length, VarveError *error) {
    if (mapped->file == NULL && !create(mapped, error)) {
        return false;
    }
    mapped->length += length;
    return fwrite(bytes, 1, length, mapped->file) == length || fail(error);
}

VvOk vv_mapped_map(VvMapped *mapped, VarveError *error) {
    if (mapped->length == 0) {
        return true;
    }
    if (fflush(mapped->file) != 0) {
        return fail(error);
    }
    void *bytes = mmap(NULL, mapped->length, PROT_READ, MAP_SHARED, fileno(mapped->file), 0);
    if (bytes == MAP_FAILED) {
        return fail(error);
    }
    mapped->bytes = bytes;
    fclose(g_steal_pointer(&mapped->file));
    return true;
}

void vv_mapped_clear(VvMapped *mapped) {
    if (mapped->bytes != NULL) {
        munmap(mapped->bytes, mapped->length);
    }
    if (mapped->file != NULL) {
        fclose(mapped->file);
    }
    *mapped = (VvMapped){0};
}

/* The UTF-16 unit of the escape at `text`, or 0 if there is none. */
static gunichar2 escaped_unit(const char *text) {
    if (text[0] != '_' || text[1] != 'x') {
        return 0;
    }
    int unit = 0;
    for (int i = 2; i < ESCAPE_BYTES - 1; i++) {
        if (!g_ascii_isxdigit(text[i])) {
            return 0;
        }
        unit = unit * 16 + g_ascii_xdigit_value(text[i]);
    }
    return text[ESCAPE_BYTES - 1] == '_' ? (gunichar2)unit : 0;
}

/* Returns the bytes that the escaped character takes, or 0 if there is none. */
static size_t read_escape(const char *text, gunichar *character) {
    gunichar2 units[2] = {escaped_unit(text), 0};
    if (units[0] == 0) {
        return 0;
    }
    glong count = g_unichar_type(units[0]) == G_UNICODE_SURROGATE ? 2 : 1;
    units[1] = escaped_unit(text + ESCAPE_BYTES);
    g_autofree gunichar *decoded = g_utf16_to_ucs4(units, count, NULL, NULL, NULL);
    *character = decoded != NULL ? decoded[0] : 0;
    return decoded != NULL ? (size_t)count * ESCAPE_BYTES : 0;
}

void vv_xlsx_unescape(GString *text, size_t start) {
    char *out = strstr(text->str + start, "_x");
    if (out == NULL) {
        return;
    }
    for (const char *in = out; *in != '\0';) {
        gunichar character = 0;
        size_t length = read_escape(in, &character);
        if (length > 0) {
            out += g_unichar_to_utf8(character, out);
            in += length;
        } else {
            *out++ = *in++;
        }
    }
    g_string_truncate(text, (size_t)(out - text->str));
}

void vv_rich_text_start(VvRichText *rich, const char *name) {
    if (strcmp(name, "t") == 0) {
        rich->in_run = !rich->in_phonetic_guide;
        rich->run_start = rich->text->len;
    } else if (strcmp(name, "rPh") == 0) {
        rich->in_phonetic_guide = true;
    }
}

void vv_rich_text_end(VvRichText *rich, const char *name) {
    if (rich->in_run) {
        rich->in_run = false;
        vv_xlsx_unescape(rich->text, MIN(rich->run_start, rich->text->len));
    } else if (strcmp(name, "rPh") == 0) {
        rich->in_phonetic_guide = false;
    }
}

typedef struct {
    VvSharedStrings *strings;
    const VvPackage *package;
    VvRichText rich;
    VarveError *error;
} Reader;

static VvOk on_start(void *data, const char *name, G_GNUC_UNUSED const char **attributes) {
    vv_rich_text_start(&((Reader *)data)->rich, name);
    return true;
}

static VvOk on_end(void *data, const char *name) {
    Reader *reader = data;
    vv_rich_text_end(&reader->rich, name);
    if (strcmp(name, "si") != 0) {
        return true;
    }
    GString *text = reader->rich.text;
    VvMapped *texts = &reader->strings->texts;
    bool is_kept =
        vv_mapped_append(texts, text->str, text->len, reader->error) &&
        vv_mapped_append(&reader->strings->ends, &texts->length, sizeof(size_t), reader->error);
    g_string_truncate(text, 0);
    return is_kept;
}

static VvOk on_text(void *data, VvSlice text) {
    Reader *reader = data;
    if (!reader->rich.in_run) {
        return true;
    }
    if (reader->rich.text->len + text.length > VV_MAX_RECORD_BYTES) {
        vv_fail(reader->error, VARVE_REFUSED, "%s has a cell beyond the limit of 64 MiB a record",
                vv_package_name(reader->package));
        return vv_hint(reader->error, "shorten the cell");
    }
    g_string_append_len(reader->rich.text, text.text, (gssize)text.length);
    return true;
}

VvOk vv_shared_strings_read(VvSharedStrings *strings, VvPackage *package, const char *part,
                            VarveError *error) {
    static const VvXmlHandlers handlers = {on_start, on_end, on_text};
    g_autoptr(GString) text = g_string_new(NULL);
    Reader reader = {strings, package, {.text = text}, error};
    return vv_package_parse(package, part, &handlers, &reader, error) &&
           vv_mapped_map(&strings->texts, error) && vv_mapped_map(&strings->ends, error);
}

bool vv_shared_string(const VvSharedStrings *strings, guint index, VvSlice *text) {
    if (index >= strings->ends.length / sizeof(size_t)) {
        return false;
    }
    const size_t *ends = (const size_t *)strings->ends.bytes;
    size_t start = index > 0 ? ends[index - 1] : 0;
    size_t length = ends[index] - start;
    *text = (VvSlice){length > 0 ? strings->texts.bytes + start : NULL, length};
    return true;
}

void vv_shared_strings_clear(VvSharedStrings *strings) {
    vv_mapped_clear(&strings->texts);
    vv_mapped_clear(&strings->ends);
}
