/* The model as text: varve.yml for people, JSON for the catalogue. */
#ifndef VV_MODEL_DOCUMENT_DOCUMENT_H
#define VV_MODEL_DOCUMENT_DOCUMENT_H

#include "model/model.h"

/* Anything wrong is VARVE_USAGE, with the file, the line and a hint. */
VvModel *vv_model_read_file(const char *path, VarveError *error);
VvModel *vv_model_parse(const char *text, size_t length, const char *path, VarveError *error);
/* A varve.yml that, read back and applied, changes nothing. */
char *vv_model_to_yaml(const VvModel *model);

/* Everything about an applied table. Equal tables give equal text. Part of the stored format. */
char *vv_table_encode(const VvTable *table);
VvTable *vv_table_decode(const char *text, VarveError *error);
/* The same for a source, less its name and its password. */
char *vv_source_encode(const VvDatabaseSource *source);
/* Adds the source to `model`, in place of one of that name. */
VvOk vv_source_decode_into(VvModel *model, const char *name, const char *text, VarveError *error);
/* The same for a view. */
char *vv_view_encode(const VvView *view);
/* Adds the view to `model`. */
VvOk vv_view_decode(VvModel *model, const char *text, VarveError *error);

#endif
