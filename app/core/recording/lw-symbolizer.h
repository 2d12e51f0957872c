#pragma once

#include "core/recording/lw-host-stack.h"
#include "recorder/lw-recorder-format.h"

/* Finds the functions and lines of return addresses, in the files that the process had loaded. A
 * file that has been rebuilt since gives none. It blocks, and is for one thread at a time. */
typedef struct _LwSymbolizer LwSymbolizer;

/* Files are also looked for beside @record, which may be NULL. @started is when the recording
 * began, in nanoseconds: a file without a build ID must be older. */
LwSymbolizer *lw_symbolizer_new (const char *record, gint64 started);
void lw_symbolizer_free (LwSymbolizer *self);

/* Adds the next outer frame of an address, whose file is then not read. A name may be empty. FALSE
 * if it has too many. */
gboolean lw_symbolizer_learn (LwSymbolizer *self,
                              const LwObjectEntry *object,
                              guint64 address,
                              const char *function,
                              const char *file,
                              int line);
/* At least one LwHostFrame, innermost first. @object must outlive the symbolizer. */
const GPtrArray *
lw_symbolizer_look_up (LwSymbolizer *self, const LwObjectEntry *object, guint64 address);
