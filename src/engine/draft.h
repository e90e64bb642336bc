/* A DuckDB file that is built beside its target, and takes the target's name in one step. It lies
 * in the folder TARGET.scrub, which nobody else can enter before the file has its rights. What a
 * killed process leaves there goes with the next draft for that target. */
#ifndef VV_ENGINE_DRAFT_H
#define VV_ENGINE_DRAFT_H

#include "engine/engine.h"

typedef struct VvDraft VvDraft;

/* `target` need not exist, and a link stands for what it points to. Fails while another process
 * has a draft for it. */
VvDraft *vv_draft_new(const char *target, VarveError *error);
/* Removes the folder, with the file unless that was installed. */
void vv_draft_free(VvDraft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvDraft, vv_draft_free)

/* Both are absolute. There is no file at the first until it is filled, or opened for writing. */
const char *vv_draft_path(const VvDraft *draft);
const char *vv_draft_target(const VvDraft *draft);

/* Writes every object and row of an embedded warehouse into the file. Outside a transaction. */
VvOk vv_draft_fill(VvDraft *draft, VvEngine *embedded, VarveError *error);
/* The file must be closed. It gets the owner and mode of the one that it replaces, whose log goes
 * too. Whoever has that one open goes on reading it. */
VvOk vv_draft_install(VvDraft *draft, VarveError *error);

/* Whether the target or its log was written or replaced since the draft was begun. */
bool vv_draft_target_has_changed(const VvDraft *draft);
/* Whether another process has the target open for writing, which locks every reader out. */
bool vv_draft_target_is_held(const VvDraft *draft);
/* The path of the target's bytes in the draft's folder, where no lock is in the way. */
char *vv_draft_clone_target(const VvDraft *draft, bool with_log, VarveError *error);

/* By its content. A file without bytes, or one whose creation was cut off, is as good as absent. */
typedef enum { VV_FILE_ABSENT, VV_FILE_DATABASE, VV_FILE_OTHER } VvFileKind;
VvFileKind vv_file_kind(const char *path);

#endif
