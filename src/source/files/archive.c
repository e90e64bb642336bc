/* The members of a zip or tar archive, streamed through libarchive. A member's name only labels
 * it: nothing is ever written under that name. */
#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <locale.h>
#include <unistd.h>
#include <zip.h>

#include "base/text.h"
#include "source/files/packed.h"

enum { MOST_MEMBERS = 10000, MEMBERS_SHOWN = 10, COPY_BYTES = 256 * 1024 };
enum { TAR_MAGIC_OFFSET = 257, TAR_BLOCK_BYTES = 512 };

bool vv_is_tar(VvSlice first_bytes) {
    static const char POSIX[] = "ustar";
    static const char GNU[] = "ustar  ";
    const char *magic = first_bytes.text + TAR_MAGIC_OFFSET;
    return first_bytes.length >= TAR_BLOCK_BYTES &&
           (memcmp(magic, POSIX, sizeof POSIX) == 0 || memcmp(magic, GNU, sizeof GNU) == 0);
}

/* NULL if libzip cannot read its directory. */
static zip_t *open_directory(const VvSource *source) {
    const int descriptor = fcntl(source->descriptor, F_DUPFD_CLOEXEC, 0);
    zip_t *zip = zip_fdopen(descriptor, 0, NULL);
    if (zip == NULL) {
        close(descriptor);
    }
    return zip;
}

/* It asks libzip, which reads the workbooks, and opens some that libarchive does not. */
static bool is_document(const VvSource *source) {
    static const char *const PARTS[] = {"[Content_Types].xml", "_rels/.rels", "xl/workbook.xml",
                                        "xl\\workbook.xml", "mimetype"};
    zip_t *zip = open_directory(source);
    if (zip == NULL) {
        return vv_source_has_extension(source, "xlsx") || vv_source_has_extension(source, "xlsm");
    }
    bool has_part = false;
    for (size_t i = 0; i < G_N_ELEMENTS(PARTS); i++) {
        has_part = has_part || zip_name_locate(zip, PARTS[i], ZIP_FL_NOCASE) >= 0;
    }
    zip_discard(zip);
    return has_part;
}

bool vv_is_zip_of_files(const VvSource *source, VvSlice first_bytes) {
    return vv_starts_with(first_bytes, "PK\3\4", strlen("PK\3\4")) && !is_document(source);
}

typedef struct {
    const VvArchive *given;
    struct archive *archive;
    GPtrArray *members;
    GHashTable *paths;      /* of those */
    GPtrArray *passed_over; /* the first few paths that the pattern does not match */
    VvYield declared;       /* what the members say of their sizes, against the whole file's */
    int64_t tar_bytes, tar_filled_bytes; /* the latter up to the last that is not NUL */
    int64_t entries;
    bool has_failed_below; /* and `error` says why */
    VarveError *error;
} Extraction;

static bool refuse(const Extraction *extraction) {
    return !extraction->has_failed_below &&
           vv_refuse_archive(extraction->given->source, extraction->archive, extraction->error);
}

static la_ssize_t read_tar(G_GNUC_UNUSED struct archive *archive, void *context,
                           const void **buffer) {
    Extraction *extraction = context;
    VvSlice block = {0};
    extraction->has_failed_below =
        !vv_decompressor_read(extraction->given->tar, &block, extraction->error);
    size_t filled = block.length;
    while (filled > 0 && block.text[filled - 1] == '\0') {
        filled--;
    }
    if (filled > 0) {
        extraction->tar_filled_bytes = extraction->tar_bytes + (int64_t)filled;
    }
    extraction->tar_bytes += (int64_t)block.length;
    *buffer = block.text;
    return extraction->has_failed_below ? ARCHIVE_FATAL : (la_ssize_t)block.length;
}

/* A zip file is read by its directory, which a file that is cut short lacks. */
static VvOk open_archive(Extraction *extraction) {
    struct archive *archive = extraction->archive;
    const int descriptor = extraction->given->source->descriptor;
    if (extraction->given->tar != NULL) {
        archive_read_support_format_tar(archive);
        return archive_read_open(archive, extraction, NULL, read_tar, NULL) == ARCHIVE_OK ||
               refuse(extraction);
    }
    archive_read_support_format_zip_seekable(archive);
    return (lseek(descriptor, 0, SEEK_SET) == 0 &&
            archive_read_open_fd(archive, descriptor, COPY_BYTES) == ARCHIVE_OK) ||
           refuse(extraction);
}

static bool refuse_member(const Extraction *extraction, const char *path, const char *fault) {
    g_autofree char *shown = vv_excerpt(path, -1);
    vv_fail(extraction->error, VARVE_REFUSED, "%s: the member %s %s",
            extraction->given->source->name, shown, fault);
    return vv_hint(extraction->error, "pack each file once, as a plain file and under a path "
                                      "within the archive; --member can leave out a link");
}

static bool leads_outside(const char *path) {
    return g_regex_match_simple("^([/\\\\]|[A-Za-z]:[/\\\\])|(^|[/\\\\])\\.\\.([/\\\\]|$)", path,
                                G_REGEX_RAW, 0);
}

/* Looks at the member's name and at those of its folders. */
static VvOk review_names(const Extraction *extraction, const char *path, bool *is_bookkeeping) {
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    for (char **name = names; *name != NULL; name++) {
        if (!vv_check_not_lake_log(*name, extraction->given->source->name, extraction->error)) {
            return false;
        }
        *is_bookkeeping = *is_bookkeeping || vv_name_is_bookkeeping(*name);
    }
    return true;
}

/* In any case. A pattern without a slash is for the base name. */
static bool matches(const char *pattern, const char *path) {
    const char *slash = strchr(pattern, '/') == NULL ? strrchr(path, '/') : NULL;
    const char *name = slash != NULL ? slash + 1 : path;
    g_autofree char *valid_pattern = g_utf8_make_valid(pattern, -1);
    g_autofree char *lower_pattern = vv_name_fold(valid_pattern);
    g_autofree char *lower_name = vv_name_fold(name);
    return g_str_equal(lower_pattern, lower_name) || fnmatch(lower_pattern, lower_name, 0) == 0;
}

static VvOk copy_member(Extraction *extraction, VvSource *member) {
    VvYield *yield = extraction->given->yield;
    g_autofree char *buffer = g_malloc(COPY_BYTES);
    while (vv_may_continue(member->monitor, extraction->error)) {
        const la_ssize_t length = archive_read_data(extraction->archive, buffer, COPY_BYTES);
        if (length <= 0) {
            return length == 0 || refuse(extraction);
        }
        if (extraction->given->tar == NULL) { /* whose bytes are counted as they come */
            yield->unpacked += length;
            yield->packed = MIN(archive_filter_bytes(extraction->archive, -1), yield->file->size);
        }
        if (!vv_yield_check(yield, extraction->error) ||
            !vv_source_append(member, (VvSlice){buffer, (size_t)length}, extraction->error)) {
            return false;
        }
    }
    return false;
}

/* Takes `member`. */
static VvSource *decompressed(VvSource *member, VvYield *yield, VarveError *error) {
    g_autoptr(VvSource) source = member;
    char room[VV_PROBED_BYTES];
    VvSlice first_bytes;
    if (!vv_read_first_bytes(source, room, &first_bytes, error)) {
        return NULL;
    }
    if (!vv_is_compressed(first_bytes)) {
        return g_steal_pointer(&source);
    }
    g_autoptr(VvDecompressor) bytes = vv_decompressor_new(source, yield, error);
    return bytes != NULL ? vv_decompressor_spool(bytes, error) : NULL;
}

static VvOk extract_member(Extraction *extraction, const char *path) {
    const VvSource *archive = extraction->given->source;
    g_autofree char *name = g_strconcat(archive->name, "/", path, NULL);
    g_autoptr(VvSource) member = vv_source_new_spool(name, archive->monitor, extraction->error);
    if (member == NULL || !copy_member(extraction, member)) {
        return false;
    }
    member->label = g_strconcat(archive->label, "/", path, NULL);
    member->columns = g_strdupv(archive->columns);
    vv_add_folder_columns(&member->columns, path);
    member = decompressed(member, extraction->given->yield, extraction->error);
    if (member == NULL) {
        return false;
    }
    g_ptr_array_add(extraction->members, g_steal_pointer(&member));
    return true;
}

static VvOk check_member(Extraction *extraction, struct archive_entry *entry, const char *path) {
    if (archive_entry_filetype(entry) != AE_IFREG || archive_entry_hardlink(entry) != NULL) {
        return refuse_member(extraction, path, "is a link or a device, not a file");
    }
    if (!g_hash_table_add(extraction->paths, g_strdup(path))) {
        return refuse_member(extraction, path, "is there twice");
    }
    if (archive_entry_is_encrypted(entry) != 0) {
        return vv_refuse_unsupported(extraction->given->source, "it is encrypted",
                                     extraction->error);
    }
    if (extraction->members->len == MOST_MEMBERS) {
        vv_fail(extraction->error, VARVE_REFUSED, "%s has more members than the limit of 10,000",
                extraction->given->source->name);
        return vv_hint(extraction->error, "pick fewer with --member PATTERN, or join them");
    }
    VvYield *declared = &extraction->declared;
    declared->unpacked += CLAMP(archive_entry_size(entry), 0, INT64_MAX / 2);
    return vv_yield_check(declared, extraction->error);
}

/* A zip file that does not say UTF-8 has its names in the code page of DOS. */
static char *as_utf8(const char *path) {
    char *converted = g_utf8_validate(path, -1, NULL)
                          ? NULL
                          : g_convert(path, -1, "UTF-8", "CP437", NULL, NULL, NULL);
    return converted != NULL ? converted : g_utf8_make_valid(path, -1);
}

static VvOk take_entry(Extraction *extraction, struct archive_entry *entry) {
    const char *given = archive_entry_pathname(entry);
    g_autofree char *valid = as_utf8(given != NULL ? given : "");
    if (given == NULL || leads_outside(valid)) {
        return refuse_member(extraction, valid, "has a path that is not within the archive");
    }
    const char *path = valid;
    while (g_str_has_prefix(path, "./")) {
        path += strlen("./");
    }
    bool is_bookkeeping = false;
    if (!review_names(extraction, path, &is_bookkeeping)) {
        return false;
    }
    if (archive_entry_filetype(entry) == AE_IFDIR) {
        return true;
    }
    const char *pattern = extraction->given->pattern;
    if (is_bookkeeping ? g_strcmp0(pattern, path) == 0
                       : pattern == NULL || matches(pattern, path)) {
        return check_member(extraction, entry, path) && extract_member(extraction, path);
    }
    if (extraction->passed_over->len < MEMBERS_SHOWN) {
        g_ptr_array_add(extraction->passed_over, vv_excerpt(path, -1));
    }
    return true;
}

/* libarchive takes a tar archive that stops between two members for a whole one, and leaves unread
 * what follows its end: another archive, or the checksum of its compression. */
static VvOk check_tar_end(Extraction *extraction) {
    const int64_t end_mark = archive_read_header_position(extraction->archive);
    const void *unused = NULL;
    while (read_tar(NULL, extraction, &unused) > 0) {
    }
    const VvSource *source = extraction->given->source;
    return !extraction->has_failed_below &&
           (extraction->tar_bytes >= end_mark + TAR_BLOCK_BYTES ||
            vv_refuse_damaged(source, "it is cut short", extraction->error)) &&
           (extraction->tar_filled_bytes <= end_mark ||
            vv_refuse_damaged(source, "more follows its end, as if two were joined",
                              extraction->error));
}

/* libarchive reads only the last of several zip files that were joined. Call it on the first entry,
 * whose header it has just passed. */
static VvOk check_zip_start(const Extraction *extraction, struct archive_entry *entry) {
    enum { HEADER_BYTES = 30, LENGTHS_OFFSET = 26 };
    const VvSource *source = extraction->given->source;
    guint16 lengths[2]; /* of the name and the extra fields */
    if (!vv_source_read(source, LENGTHS_OFFSET, (char *)lengths, sizeof lengths,
                        extraction->error)) {
        return false;
    }
    const int64_t end = HEADER_BYTES + GUINT16_FROM_LE(lengths[0]) + GUINT16_FROM_LE(lengths[1]);
    return archive_filter_bytes(extraction->archive, -1) <= end ||
           archive_entry_filetype(entry) == AE_IFLNK ||
           vv_refuse_damaged(source,
                             "it starts with a member that it does not list, as if two were joined",
                             extraction->error);
}

/* libarchive passes over a member that the directory gives the place of another. */
static VvOk check_zip_end(const Extraction *extraction) {
    const VvSource *source = extraction->given->source;
    zip_t *zip = open_directory(source);
    const int64_t listed = zip != NULL ? zip_get_num_entries(zip, 0) : 0;
    g_clear_pointer(&zip, zip_discard);
    return vv_source_check_unchanged(source, extraction->error) &&
           (listed <= extraction->entries ||
            vv_refuse_damaged(source, "it lists more members than it holds", extraction->error));
}

static VvOk take_entries(Extraction *extraction) {
    const VvSource *source = extraction->given->source;
    while (vv_may_continue(source->monitor, extraction->error)) {
        struct archive_entry *entry = NULL;
        const int status = archive_read_next_header(extraction->archive, &entry);
        if (status == ARCHIVE_EOF) {
            return extraction->given->tar != NULL ? check_tar_end(extraction)
                                                  : check_zip_end(extraction);
        }
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN) {
            return refuse(extraction);
        }
        const bool starts_zip = extraction->given->tar == NULL && extraction->entries == 0;
        extraction->entries++;
        if ((starts_zip && !check_zip_start(extraction, entry)) || !take_entry(extraction, entry)) {
            return false;
        }
    }
    return false;
}

static VvOk check_any_taken(const Extraction *extraction) {
    const char *name = extraction->given->source->name;
    if (extraction->members->len > 0) {
        return true;
    }
    g_autofree char *others = vv_join(extraction->passed_over, ", ");
    if (extraction->passed_over->len == 0 || extraction->given->pattern == NULL) {
        vv_fail(extraction->error, VARVE_REFUSED, "the archive %s holds no file%s%s", name,
                others[0] != '\0' ? " but " : "", others);
        return vv_hint(extraction->error,
                       "check the export; --member takes a hidden file by its whole path");
    }
    g_autofree char *pattern = vv_excerpt(extraction->given->pattern, -1);
    vv_fail(extraction->error, VARVE_REFUSED, "no member of %s matches the pattern %s", name,
            pattern);
    return vv_hint(extraction->error, "give --member a pattern for what it holds: %s%s", others,
                   extraction->passed_over->len == MEMBERS_SHOWN ? ", ..." : "");
}

static gint by_name(gconstpointer a, gconstpointer b) {
    return strcmp((*(const VvSource *const *)a)->name, (*(const VvSource *const *)b)->name);
}

VvOk vv_archive_extract(const VvArchive *archive, GPtrArray *sources, VarveError *error) {
    g_autoptr(GHashTable) paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) passed_over = vv_strings_new();
    const VvSource *file = archive->yield->file;
    Extraction extraction = {archive,       archive_read_new(), sources,
                             paths,         passed_over,        .declared = {file, file->size},
                             .error = error};
    /* libarchive gives names in the thread's locale, and none that this cannot spell. */
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t before = uselocale(utf8);
    const bool done =
        open_archive(&extraction) && take_entries(&extraction) && check_any_taken(&extraction);
    archive_read_free(extraction.archive);
    uselocale(before);
    g_clear_pointer(&utf8, freelocale);
    g_ptr_array_sort(sources, by_name);
    for (guint i = 0; i < sources->len; i++) {
        ((VvSource *)sources->pdata[i])->is_unchosen_member =
            archive->pattern == NULL && sources->len > 1;
    }
    return done;
}
