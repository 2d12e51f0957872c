#pragma once

#include "core/checker/lw-checker.h"
#include "core/checker/lw-sanitizer.h"
#include "core/run/lw-breakpoint.h"

struct _LwChecker
{
  LwAddin parent_instance;

  LwInferior *inferior; /* owns us */
  LwCheck next;
  GPtrArray *ignored; /* the keys of findings, and then NULL */

  /* The last check. */
  LwCheck check;
  LwTarget *program;
  GListStore *findings;
  char *summary;
  guint n_listed;      /* errors or stores in the findings */
  gboolean is_clean;   /* it has found no more than leaks */
  guint64 range_start; /* in that run */

  LwSanitizer *run;
  LwFinding *wanted;        /* what the run is to take a dump of; NULL if it makes the list */
  LwSanitizer *taken;       /* the run whose dump is the inferior's target */
  LwFinding *opening;       /* what that dump should show, until it has been compared */
  LwFinding *awaited;       /* what the debugger is running to, until it stops */
  LwBreakpoint *breakpoint; /* that has been set for that; may be NULL */
};

/* lw-checker.c */
void lw_checker_emit_changed (LwChecker *self);
/* Ends whatever the inferior is doing, unless the run cannot be started. */
gboolean lw_checker_launch (LwChecker *self,
                            const LwTarget *program,
                            const LwSanitizerRequest *request,
                            LwSanitizerDoneFunc done,
                            const char *message,
                            GError **error);

/* lw-checker-debug.c */
void lw_checker_examine_stop (LwChecker *self);
void lw_checker_remove_breakpoint (LwChecker *self);
