#pragma once

#include "core/checker/lw-finding.h"

/* Reads what compute-sanitizer writes: the XML of --xml --save, and its log. */

/* The sanitizer is asked for no more errors than this, and no more are read. */
#define LW_SANITIZER_MAX_ERRORS 10000
#define LW_SANITIZER_MAX_DEPTH 16
#define LW_SANITIZER_MAX_LINE_BYTES 65536

typedef struct
{
  GPtrArray *findings; /* of LwFinding: those of the GPU first, each by file and line */
  guint n_read;        /* errors and warnings in them */
  char *damage;        /* why the XML was not read to its end; else NULL */

  gint64 n_errors; /* by the sanitizer's own count; -1 if it did not come to give one */
  char *complaint; /* the first thing that it says about itself or the run; may be NULL */
  char *refusal;   /* why this compute-sanitizer cannot be used at all; else NULL */
} LwSanitizerOutput;

/* Either may be NULL. What comes before damage is kept. */
LwSanitizerOutput *lw_sanitizer_output_new (GBytes *xml, GBytes *log);
void lw_sanitizer_output_free (LwSanitizerOutput *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwSanitizerOutput, lw_sanitizer_output_free)
