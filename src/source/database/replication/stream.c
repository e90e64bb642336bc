/* Receives a slot's transactions into a backlog, and answers the server. */
#include <errno.h>
#include <unistd.h>

#include "source/database/replication/private.h"

enum { LSN_BYTES = 8, TIME_BYTES = 8, BUFFER_BYTES = 256 * 1024, PAGE_BYTES = 8192 };
enum { PATIENCE_MILLISECONDS = 100, ANSWERS_TO_STALL = 3 };

struct VvStream {
    VvClient *client;
    VvClient *control; /* an ordinary connection */
    char *name;
    char *catalog_stamp; /* or NULL */
    FILE *backlog;
    char buffer[BUFFER_BYTES];
    GHashTable *shapes;

    VvLsn confirmed;
    VvLsn reached; /* every transaction that committed before it has been received */
    bool in_transaction, has_changes;
    GString *held_back; /* the Begin of a transaction that lay beyond a drain's end, or empty */
    int idle_answers;   /* keepalives in a row that told of no progress */
};

static bool fail_to_keep(VarveError *error) {
    vv_fail(error, VARVE_FAILURE, "cannot keep the changes in %s: %s", g_get_tmp_dir(),
            g_strerror(errno));
    return vv_hint(error, "set TMPDIR to a writable folder with room for twice the changes");
}

static VvOk open_backlog(VvStream *stream, VarveError *error) {
    const int descriptor = vv_temporary_file();
    stream->backlog = descriptor >= 0 ? fdopen(descriptor, "w+") : NULL;
    return (stream->backlog != NULL &&
            setvbuf(stream->backlog, stream->buffer, _IOFBF, sizeof stream->buffer) == 0) ||
           fail_to_keep(error);
}

/* The server would silently begin at the slot's position, if that is later. */
static VvOk check_slot(const VvStream *stream, VarveError *error) {
    VvSlotState slot = {0};
    if (!vv_slot_await(stream->control, stream->name, &slot, error)) {
        return false;
    }
    if (slot.confirmed <= stream->confirmed) {
        return true;
    }
    vv_fail(error, VARVE_FAILURE, "another reader has just moved its slot %s on", stream->name);
    return vv_hint(error, "run the command again, which takes a snapshot");
}

static VvOk start(VvStream *stream, const VvDatabaseSource *source, VvMonitor *monitor,
                  VarveError *error) {
    stream->control = vv_replication_connect(source, VV_FOR_SNAPSHOT, monitor, error);
    if (stream->control == NULL || !check_slot(stream, error) ||
        (stream->client = vv_replication_connect(source, VV_FOR_LOG, monitor, error)) == NULL) {
        return false;
    }
    const VvLsnText position = vv_lsn_text(stream->confirmed);
    g_autofree char *command =
        vv_client_render(stream->client,
                         SQL(replication, start, VV_NAME("publication", stream->name),
                             VV_TEXT("slot", stream->name), VV_SQL("position", position.text)),
                         NULL, error);
    return command != NULL && (stream->client->driver->start_copy(stream->client, command, error) ||
                               vv_replication_hint(stream->client, error));
}

VvStream *vv_stream_open(const VvDatabaseSource *source, const char *name, VvLsn position,
                         VvMonitor *monitor, VarveError *error) {
    VvStream *stream = g_new0(VvStream, 1);
    stream->name = g_strdup(name);
    stream->confirmed = stream->reached = position;
    stream->held_back = g_string_new("");
    stream->shapes = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)vv_shape_free);
    if (open_backlog(stream, error) && start(stream, source, monitor, error)) {
        return stream;
    }
    vv_stream_close(stream, false);
    return NULL;
}

void vv_stream_close(VvStream *stream, bool frees_log) {
    VarveError ignored = {0};
    if (frees_log && stream->client->driver->end_copy(stream->client, &ignored)) {
        vv_ignore(vv_client_run(stream->control,
                                SQL(replication, free_log, VV_TEXT("slot", stream->name)), NULL,
                                &ignored));
    }
    g_clear_pointer(&stream->client, vv_client_close);
    g_clear_pointer(&stream->control, vv_client_close);
    if (stream->backlog != NULL) {
        (void)fclose(stream->backlog);
    }
    g_hash_table_unref(stream->shapes);
    g_string_free(stream->held_back, TRUE);
    g_free(stream->catalog_stamp);
    g_free(stream->name);
    g_free(stream);
}

/* A status update: the positions written, flushed and applied, a clock, and a wish for an answer.
 */
static VvOk report(const VvStream *stream, bool asks, VarveError *error) {
    const guint64 position = GUINT64_TO_BE(stream->confirmed);
    char update[1 + 3 * LSN_BYTES + TIME_BYTES + 1] = {'r'};
    for (size_t i = 0; i < 3; i++) {
        memcpy(update + 1 + i * LSN_BYTES, &position, LSN_BYTES);
    }
    update[sizeof update - 1] = (char)asks;
    return stream->client->driver->send(stream->client, (VvSlice){update, sizeof update}, error);
}

void vv_stream_confirm(VvStream *stream, VvLsn position) {
    stream->confirmed = position;
    vv_ignore(report(stream, false, &(VarveError){0}));
}

static VvOk keep(VvStream *stream, VvSlice message, VarveError *error) {
    const uint32_t length = (uint32_t)message.length;
    return (fwrite_unlocked(&length, sizeof length, 1, stream->backlog) == 1 &&
            fwrite_unlocked(message.text, length, 1, stream->backlog) == 1) ||
           fail_to_keep(error);
}

/* One of pgoutput's own. */
static VvOk take_message(VvStream *stream, VvSlice bytes, VvLsn end, VarveError *error) {
    VvMessage message = {.rest = bytes};
    const uint64_t kind = vv_message_number(&message, 1);
    if (kind == 'B') {
        const VvLsn commit = vv_message_number(&message, LSN_BYTES);
        stream->reached = MAX(stream->reached, commit);
        stream->in_transaction = commit < end;
        if (commit >= end) {
            g_string_append_len(stream->held_back, bytes.text, (gssize)bytes.length);
            return true;
        }
    } else if (kind == 'C') {
        vv_message_bytes(&message, 1 + LSN_BYTES);
        const VvLsn after = vv_message_number(&message, LSN_BYTES);
        stream->reached = MAX(stream->reached, after);
        stream->in_transaction = false;
    }
    stream->has_changes |= kind == 'I' || kind == 'U' || kind == 'D' || kind == 'T';
    return message.is_cut ? vv_message_refuse(error) : kind == 'C' || keep(stream, bytes, error);
}

static VvOk take_frame(VvStream *stream, VvSlice frame, VvLsn end, VarveError *error) {
    VvMessage message = {.rest = frame};
    if (vv_message_number(&message, 1) == 'w') {
        vv_message_bytes(&message, 2 * LSN_BYTES + TIME_BYTES);
        stream->idle_answers = 0;
        return take_message(stream, message.rest, end, error);
    }
    const VvLsn sent = vv_message_number(&message, LSN_BYTES);
    vv_message_bytes(&message, TIME_BYTES);
    const bool wants_answer = vv_message_number(&message, 1) != 0;
    stream->idle_answers = sent > stream->reached ? 0 : stream->idle_answers + 1;
    stream->reached = stream->in_transaction ? stream->reached : MAX(stream->reached, sent);
    return message.is_cut ? vv_message_refuse(error)
                          : !wants_answer || report(stream, false, error);
}

/* Takes one frame, if it comes within that time. */
static VvOk receive(VvStream *stream, VvLsn end, int milliseconds, bool *is_silent,
                    VarveError *error) {
    VvSlice frame = {0};
    *is_silent = false;
    if (stream->held_back->len > 0) {
        g_autoptr(GString) begin = g_steal_pointer(&stream->held_back);
        stream->held_back = g_string_new("");
        return take_message(stream, (VvSlice){begin->str, begin->len}, end, error);
    }
    if (!vv_may_continue(stream->client->monitor, error) ||
        !stream->client->driver->receive(stream->client, milliseconds, &frame, error)) {
        return false;
    }
    *is_silent = frame.text == NULL;
    return *is_silent || take_frame(stream, frame, end, error);
}

VvOk vv_stream_listen(VvStream *stream, int milliseconds, bool *has_changes, VarveError *error) {
    const gint64 until = g_get_monotonic_time() + milliseconds * G_TIME_SPAN_MILLISECOND;
    bool done = true;
    for (gint64 left = 0; done && (left = until - g_get_monotonic_time()) > 0;) {
        bool is_silent = false;
        done = receive(stream, UINT64_MAX, (int)(left / G_TIME_SPAN_MILLISECOND) + 1, &is_silent,
                       error);
    }
    *has_changes = stream->has_changes;
    return done;
}

/* The log may be on disk up to the end of a page, in the middle of a record. Nothing that has
 * committed lies behind that, and the rest may be long in coming. */
static bool has_stalled(const VvStream *stream, VvLsn end) {
    return end % PAGE_BYTES == 0 && stream->idle_answers >= ANSWERS_TO_STALL;
}

VvOk vv_stream_drain(VvStream *stream, VvLsn *end, bool is_exact, VarveError *error) {
    stream->idle_answers = 0;
    while (stream->in_transaction || stream->reached < *end) {
        bool is_silent = false;
        if (!receive(stream, *end, PATIENCE_MILLISECONDS, &is_silent, error) ||
            (is_silent && !report(stream, true, error))) {
            return false;
        }
        if (!is_exact && !stream->in_transaction && has_stalled(stream, *end)) {
            *end = MIN(*end, stream->reached);
        }
    }
    return true;
}

VvOk vv_stream_unpack(VvStream *stream, GArray *followed, VvTime *last_at, VarveError *error) {
    FILE *backlog = stream->backlog;
    stream->has_changes = false;
    if (fseek(backlog, 0, SEEK_SET) != 0) {
        return fail_to_keep(error);
    }
    return vv_backlog_unpack(backlog, stream->shapes, followed, last_at, stream->client->monitor,
                             error) &&
           ((!ferror(backlog) && fseek(backlog, 0, SEEK_SET) == 0 &&
             ftruncate(fileno(backlog), 0) == 0) ||
            fail_to_keep(error));
}

VvOk vv_stream_check_catalog(VvStream *stream, bool *has_changed, VarveError *error) {
    g_autoptr(GPtrArray) rows =
        vv_client_ask(stream->control, SQL(replication, catalog_stamp), NULL, error);
    if (rows == NULL) {
        return false;
    }
    g_autofree char *before = stream->catalog_stamp;
    stream->catalog_stamp = g_strdup(*(GStrv)rows->pdata[0]);
    *has_changed = g_strcmp0(before, stream->catalog_stamp) != 0;
    return true;
}
