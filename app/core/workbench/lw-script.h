#pragma once

#include "core/workbench/lw-workbench.h"

/* Runs --script on a fiber: one command a line, each to its end before the next. A frontend derives
 * from it, and adds what it alone knows. All virtual functions but the first two may wait. */
#define LW_TYPE_SCRIPT (lw_script_get_type ())
G_DECLARE_DERIVABLE_TYPE (LwScript, lw_script, LW, SCRIPT, GObject)

struct _LwScriptClass
{
  GObjectClass parent_class;

  /* Whether the frontend has been closed, which ends the script without an error. */
  gboolean (*is_closed) (LwScript *self);
  /* Whether work is unfinished: of all that is in sight, and of the whole of @dock, if not NULL. */
  gboolean (*is_busy) (LwScript *self, const char *dock);
  /* Returns when there is no more work to wait for, and its result is shown. @has_acted
   * tells whether anything has been done since the last call. */
  void (*wait) (LwScript *self, gboolean has_acted);
  /* Brings a dock into sight. Fails if there is none of that name. */
  gboolean (*show) (LwScript *self, const char *dock, GError **error);
  /* Adds the members of a dock, or of "status". */
  void (*describe) (LwScript *self, const char *dock, JsonBuilder *builder);
  /* @argument is "" if there is none. */
  gboolean (*run_line) (LwScript *self, const char *name, const char *argument, GError **error);
};

typedef void (*LwScriptDoneFunc) (int exit_status, gpointer data);

/* @path is "-" for standard input. */
GInputStream *lw_script_open (const char *path, GError **error);
/* Takes @self. Call it before opening the target, so that a failure to open ends the script. */
void lw_script_start (LwScript *self,
                      LwWorkbench *workbench,
                      GInputStream *input,
                      const char *name,
                      LwScriptDoneFunc done,
                      gpointer data);

/* For subclasses. */
LwWorkbench *lw_script_get_workbench (LwScript *self);
gboolean lw_script_is_busy (LwScript *self);
/* FALSE once there is no point in waiting: the frontend is closed, or a command has failed. */
gboolean lw_script_can_wait (LwScript *self);
/* Lets that time pass, or less if lw_script_wake() is called meanwhile. */
void lw_script_pause (LwScript *self, guint msec);
void lw_script_wake (LwScript *self);
/* Waits for all work, and for the whole of @dock if that is not NULL. Fails with the first problem.
 */
gboolean lw_script_settle (LwScript *self, const char *dock, GError **error);
/* Has the next wait treat what is shown as out of date. */
void lw_script_note_action (LwScript *self);
JsonBuilder *lw_script_begin_answer (LwScript *self, const char *dock);
/* Takes @builder, and writes it as one line. */
void lw_script_answer (JsonBuilder *builder);

#define LW_SCRIPT_POLL_MSEC 1
