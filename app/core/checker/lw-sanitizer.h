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

LwSanitizer *lw_sanitizer_start (const LwTarget *target,
                                 LwSanitizerMode mode,
                                 const char *terminal,
                                 LwSanitizerDoneFunc done,
                                 gpointer data,
                                 GError **error);
char *lw_sanitizer_dup_dump (LwSanitizer *self);
char *lw_sanitizer_describe_end (LwSanitizer *self);
void lw_sanitizer_free (LwSanitizer *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwSanitizer, lw_sanitizer_free)
