#pragma once

#include "core/recording/lw-recording.h"
#include "core/values/lw-arguments.h"

/* A call stack of the host. It is empty if it is not known. */
typedef struct
{
  GPtrArray *frames;  /* of LwFrame, innermost first */
  const LwFrame *own; /* the one to name: in the user's source, if any is; NULL if it is empty */
} LwCallSite;

/* Where the host launched a running kernel, by the recorded launches that have its name, sizes and
 * arguments and are not known to have finished. */
typedef struct
{
  LwCallSite launch;  /* as far out as all of those agree */
  LwCallSite capture; /* if they are all of one graph's node: where that got its arguments */
  GPtrArray *rivals;  /* the LwFrame of each different stack where they part; empty if they agree */
  guint n_launches;
  guint64 time;      /* at which the first was given its arguments */
  guint64 last_time; /* at which the last was launched */
  gboolean is_graph;
} LwLaunchSite;

/* @stack may be NULL. May wait. */
void lw_call_site_init (LwCallSite *self,
                        LwInferior *inferior,
                        LwRecording *recording,
                        LwHostStack *stack);
void lw_call_site_clear (LwCallSite *self);
/* A line for each of the first frames, from the user's own on: a framework has dozens before that.
 */
void lw_call_site_append (const LwCallSite *self, GString *text, const char *indent);

/* NULL without a record or @arguments, and if no launch fits. May wait. */
LwLaunchSite *
lw_launch_site_find (LwInferior *inferior, const LwKernel *kernel, const LwArguments *arguments);
void lw_launch_site_free (LwLaunchSite *self);
/* A sentence on why the stack is cut short, or NULL. */
char *lw_launch_site_dup_caveat (const LwLaunchSite *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwLaunchSite, lw_launch_site_free)
