#pragma once

#include "core/project/lw-build-system.h"
#include "core/via/lw-vias.h"

/* The id of the input that says which process to attach to. */
#define LW_PROCESS_INPUT "process"

/* What the ${…} of a configuration stand for. All but the folder may be NULL. */
typedef struct
{
  const char *folder;
  gboolean is_bare;     /* there is no project, and so there are no variables */
  const char *file;     /* the one in the editor */
  JsonObject *answers;  /* by the ids of inputs */
  JsonObject *settings; /* Visual Studio Code's */
  JsonObject *folders;  /* the paths of a workspace's folders, by their names */
  LwBuildSystem *build_system;
  const char *target; /* the one that the user has chosen last */
  LwVias *vias;
} LwLaunchContext;

/* Fills in the variables of one configuration, and notes what they depend on. Their names are
 * Visual Studio Code's. One that has no value stays as it is written. */
typedef struct
{
  const LwLaunchContext *context;
  JsonObject *configuration;
  char *root;         /* ${workspaceFolder} */
  LwMachine *machine; /* where the configuration runs */
  const LwBuildTarget *target;

  JsonObject *questions; /* the inputs that were used, by their ids */
  gboolean uses_build_system;
  gboolean uses_target;
  gboolean follows_choice; /* that is whichever target the user has chosen */
  gboolean is_incomplete;  /* a variable has no value yet */
  char *obstacle;          /* why the configuration cannot be used as things are */
  char *unknown;           /* a sentence on the first variable that means nothing */
  guint depth;
} LwVariables;

void
lw_variables_init (LwVariables *self, JsonObject *configuration, const LwLaunchContext *context);
void lw_variables_clear (LwVariables *self);
/* Text becomes bytes. */
char *lw_variables_expand (LwVariables *self, const char *text);
/* For a shell. The values go into @environment, so that they are never read as commands. */
char *lw_variables_expand_command (LwVariables *self, const char *text, GStrvBuilder *environment);
/* Notes that the configuration runs the target, and returns that. NULL if there is none yet. */
const LwBuildTarget *lw_variables_use_target (LwVariables *self);
/* Whether ${@name} is left to a shell, as opposed to being one of these variables. */
gboolean lw_is_shell_variable (const char *name);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LwVariables, lw_variables_clear)
