#include "core/workbench/lw-workbench-via.h"

#include "core/base/lw-file-access.h"
#include "core/workbench/lw-workbench-private.h"

typedef struct
{
  LwWorkbench *workbench;
  GStrv words;
} Request;

LwMachine *
lw_workbench_get_machine (LwWorkbench *self)
{
  return lw_vias_get_chosen_machine (lw_inferior_get_vias (lw_workbench_get_inferior (self)));
}

/* A project that only this machine has is opened here, and runs there. */
char *
lw_workbench_locate (LwWorkbench *self, const char *path)
{
  LwMachine *machine = lw_workbench_get_machine (self);
  g_autofree char *far = NULL;
  char *on_path;

  if (machine == NULL)
    return g_strdup (path);
  lw_file_forget_all (machine);
  if (lw_file_test (far = lw_machine_resolve_path (machine, path), G_FILE_TEST_EXISTS))
    return g_steal_pointer (&far);
  if (lw_project_is_project_path (path) && lw_file_test (path, G_FILE_TEST_EXISTS))
    return g_strdup (path);
  on_path = lw_spawn_find_program_on (machine, path);
  return on_path != NULL ? on_path : g_steal_pointer (&far);
}

static void
request_free (gpointer data)
{
  g_strfreev (((Request *) data)->words);
  g_free (data);
}

/* What is open already is looked for there. */
static void
on_connected (gpointer data)
{
  const Request *request = data;
  LwWorkbench *self = request->workbench;

  if (request->words != NULL && request->words[0] != NULL)
    lw_workbench_open_path (self, request->words[0], request->words + 1);
  else if (lw_workspace_get_project (self->workspace) != NULL)
    lw_workspace_select (self->workspace, NULL, NULL);
}

void
lw_workbench_connect (LwWorkbench *self, const char *command, char **words)
{
  LwInferior *inferior = lw_workbench_get_inferior (self);
  LwVias *vias = lw_inferior_get_vias (inferior);

  lw_vias_choose (vias, command);
  lw_inferior_connect (inferior, lw_vias_get_chosen (vias), on_connected,
                       g_memdup2 (&(Request){ self, g_strdupv (words) }, sizeof (Request)),
                       request_free);
}
