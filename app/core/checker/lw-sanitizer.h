#pragma once

#include "core/checker/lw-sanitizer-output.h"
#include "core/system/lw-target.h"

/* One run of a program under compute-sanitizer, and the temporary files that it leaves. */
typedef struct _LwSanitizer LwSanitizer;

typedef enum
{
  LW_SANITIZER_LIST, /* runs to the end */
  LW_SANITIZER_DUMP, /* ends at the first error, with a dump */
} LwSanitizerMode;

/* The run may be freed in here, and @output is freed afterwards. */
typedef void (*LwSanitizerDoneFunc) (const LwSanitizerOutput *output, gpointer data);

/* @target is a program. It reads and writes @terminal, which may be NULL. Does not wait. The caller
 * frees the result. */
LwSanitizer *lw_sanitizer_start (const LwTarget *target,
                                 LwSanitizerMode mode,
                                 const char *terminal,
                                 LwSanitizerDoneFunc done,
                                 gpointer data,
                                 GError **error);
/* NULL if there is none. The file lasts until the run is freed. */
char *lw_sanitizer_dup_dump (LwSanitizer *self);
/* Of a run that is over. */
char *lw_sanitizer_describe_end (LwSanitizer *self);
/* A run that is still in progress is ended, without a call of its function. */
void lw_sanitizer_free (LwSanitizer *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwSanitizer, lw_sanitizer_free)
