#pragma once

#include "core/checker/lw-finding.h"
#include "core/checker/lw-program-modules.h"

/* Reads what compute-sanitizer writes: the XML of --xml --save, and its log. */

/* The sanitizer is asked for no more errors than this, and no more are read. */
#define LW_SANITIZER_MAX_ERRORS 10000
#define LW_SANITIZER_MAX_DEPTH 16
#define LW_SANITIZER_MAX_LINE_BYTES 65536

typedef struct
{
  GPtrArray *findings; /* of LwFinding: errors before warnings, and leaks last */
  guint n_read;        /* errors, warnings and leaks in them. A race counts once */
  guint n_warnings;
  guint n_leaks;
  char *damage; /* why the list was not read to its end; else NULL */

  gint64 n_errors; /* by the sanitizer's own count; -1 if it did not come to give one */
  char *complaint; /* the first thing that it says about itself or the run; may be NULL */
  char *refusal;   /* why this compute-sanitizer cannot be used at all; else NULL */

  /* Of a search, whose findings are in the order in which they happened. */
  gboolean is_partial; /* the program is still running */
  guint n_processes;
  guint n_launches;
  guint n_ignored;
  guint unseen_launch; /* the first whose kernel stores in bulk, which a search does not see */
  char *unseen_kernel; /* NULL if there is none */
  gboolean has_lost;
  guint64 range_start; /* 0 unless the range has been allocated */
} LwSanitizerOutput;

/* Each may be NULL. What comes before damage is kept. It blocks if there are @modules. */
LwSanitizerOutput *lw_sanitizer_output_new (GBytes *xml, GBytes *log, LwProgramModules *modules);
void lw_sanitizer_output_free (LwSanitizerOutput *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwSanitizerOutput, lw_sanitizer_output_free)
