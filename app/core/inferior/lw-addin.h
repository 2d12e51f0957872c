#pragma once

#include "core/inferior/lw-inferior.h"

/* How run control, the Memory Checker and fault analysis attach to an inferior, which knows none of
 * them. Every hook is optional, and addins are called in the order in which they were added. */
#define LW_TYPE_ADDIN (lw_addin_get_type ())
G_DECLARE_DERIVABLE_TYPE (LwAddin, lw_addin, LW, ADDIN, GObject)

struct _LwAddinClass
{
  GObjectClass parent_class;

  /* It has been added. */
  void (*attach) (LwAddin *self, LwInferior *inferior);
  /* A debugger has been spawned, and has been sent nothing yet. */
  void (*connect) (LwAddin *self, LwBackend *backend);
  /* Runs a program to its first stop, and shows that. One addin has this hook. May wait. */
  gboolean (*launch) (LwAddin *self, LwJob *job, GError **error);
  /* Tells a new stop's locator how the threads came to where they are. */
  void (*prepare_locator) (LwAddin *self, LwLocator *locator);
  /* Looks at the first view of a stop, before it is shown. May wait. */
  void (*examine_stop) (LwAddin *self, LwJob *job, LwStop *stop, LwView *view);
  /* Whether it is between two moves that belong together. */
  gboolean (*is_busy) (LwAddin *self);
  /* The run is over, if there was one. */
  void (*reset) (LwAddin *self);
};

/* NULL once the inferior is gone. */
LwInferior *lw_addin_get_inferior (gpointer self);

/* Takes @addin. */
void lw_inferior_add_addin (LwInferior *self, gpointer addin);
gpointer lw_inferior_find_addin (LwInferior *self, GType type);

/* For lw_inferior_read_view(): the innermost frame that has source. */
#define LW_FRAME_WITH_SOURCE (-1)
/* The top frame, or the one around it that is at the same line. */
#define LW_FRAME_OF_LINE (-2)

/* The rest is for code that moves the program, and so changes the inferior's state. */

void lw_inferior_set_state (LwInferior *self, LwState state, const char *message);
void lw_inferior_set_advice (LwInferior *self, const char *advice, gboolean needs_restart);
/* Ends the run. Breakpoints and watches are kept. */
void lw_inferior_fail (LwInferior *self, const char *message);
void lw_inferior_marks_changed (LwInferior *self);
/* Goes to a state that has no view. */
void lw_inferior_leave_view (LwInferior *self, LwState state, const char *message);
/* Takes @stop. The view is read first, so the window goes from one whole state to the next. */
void lw_inferior_show_stop (LwInferior *self, LwJob *job, LwStop *stop);
/* Reads a view without showing it. Its devices and kernels are the current view's, if there is one.
 */
LwView *lw_inferior_read_view (
    LwInferior *self, LwJob *job, const LwFocus *focus, int frame, GError **error);
/* What it shares with the others of its session. */
LwServices *lw_inferior_get_services (LwInferior *self);
/* NULL between runs. */
LwCaches *lw_inferior_get_caches (LwInferior *self);
/* Whether the debugger or its server is frozen, so that there is no point in waiting for it. */
gboolean lw_inferior_is_unresponsive (LwInferior *self);
/* Names the file that should hold the debug information on @source, or with NULL on any of the
 * program. NULL if none is missing. */
char *lw_inferior_explain_missing_part (LwInferior *self, const char *source);
