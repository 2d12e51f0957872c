#pragma once

#include "core/project/lw-build.h"
#include "core/project/lw-workspace.h"

struct _LwWorkspace
{
  GObject parent_instance;

  LwSession *session;
  gboolean is_persistent;

  LwProject *project;
  GStrv arguments; /* from the command line, instead of the configuration's; or NULL */
  char *launcher;  /* likewise, with its ranks */
  char *ranks;
  gboolean keeps_view;

  /* What the inferior was last given. */
  char *target_path;
  LwTargetKind target_kind;
  GPtrArray *mappings;

  LwBuild *build;
  LwWork step; /* what that is doing, which is not more than a build */
  LwWork work;
  char *awaited; /* the configuration to select when the targets are known, or NULL */
  gint64 build_start;
};

/* With a @message the inferior goes idle; without, the debugger opens the target. */
void lw_workspace_hand_over (LwWorkspace *self, LwLaunch *launch, const char *message);
/* Shows the selected configuration's target, as far as that is possible without running anything
 * that the project names. */
void lw_workspace_apply (LwWorkspace *self);
/* The status bar is the run's while there is one. */
void lw_workspace_show_status (LwWorkspace *self, const char *message);
gboolean lw_workspace_is_debugging (LwWorkspace *self);
void lw_workspace_emit_changed (LwWorkspace *self);
gboolean lw_workspace_fail_unconfigured (LwWorkspace *self, GError **error);
/* By the user, or by being on the command line. @command may be NULL. */
gboolean lw_workspace_is_approved (LwWorkspace *self, const char *command);
