#pragma once

#include "core/project/lw-workspace.h"

typedef void (*LwDoneFunc) (gboolean ok, gpointer data);

/* What commands need of whoever shows their results: the window, or the command line.
 *
 * Signals:
 *   ask-inputs (JsonObject *, LwDoneFunc, gpointer)    a question: the handler has the user answer
 *                                                      the inputs, and calls the function once */
#define LW_TYPE_FRONTEND (lw_frontend_get_type ())
G_DECLARE_INTERFACE (LwFrontend, lw_frontend, LW, FRONTEND, GObject)

struct _LwFrontendInterface
{
  GTypeInterface parent_iface;

  /* Brings a dock into sight, which holds its model. */
  void (*show_dock) (LwFrontend *self, const char *id);
  /* Runs a command that the workbench does not have. */
  gboolean (*run_command) (LwFrontend *self,
                           const char *name,
                           const char *argument,
                           GError **error);
  /* Saves unsaved edits, after a question if it @may_discard them, and then calls @done once. The
   * default has none, and calls it at once. */
  void (*settle_edits) (LwFrontend *self, gboolean may_discard, LwDoneFunc done, gpointer data);
  /* Optional: a project has been opened, and @worst is the gravest thing that was logged about it.
   */
  void (*show_project) (LwFrontend *self, LwProject *project, LwLogLevel worst);
  /* Optional: the path of the file in the editor, or NULL. */
  const char *(*get_current_file) (LwFrontend *self);

  /* Questions. They are asked only if the workbench is interactive. */
  void (*ask_approval) (LwFrontend *self, LwWork work);
  void (*ask_about_failure) (LwFrontend *self, const char *path, const GError *error);
};
