#pragma once

#include "core/checker/lw-check.h"
#include "core/checker/lw-sanitizer-output.h"
#include "core/system/lw-target.h"

/* One run of a program under compute-sanitizer or with the patch, and the temporary files that it
 * leaves. */
typedef struct _LwSanitizer LwSanitizer;

typedef struct
{
  LwCheck check;
  gboolean takes_dump;        /* and so ends at the first error */
  const char *const *ignored; /* the keys of findings that a search leaves out; may be NULL */
  const char *terminal;       /* that the program reads and writes; may be NULL */
} LwSanitizerRequest;

/* A search may call it with partial outputs first. Otherwise the run may be freed in here. @output
 * is freed afterwards. */
typedef void (*LwSanitizerDoneFunc) (const LwSanitizerOutput *output, gpointer data);

/* @target is a program. Does not wait. The caller frees the result. */
LwSanitizer *lw_sanitizer_start (const LwTarget *target,
                                 const LwSanitizerRequest *request,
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
