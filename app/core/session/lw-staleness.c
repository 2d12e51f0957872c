#include "core/session/lw-staleness.h"

#include <string.h>

#include "core/base/lw-file.h"
#include "core/system/lw-python.h"

/* It is asked at every stop, and stays as it is while the process lives. */
static gint64
get_process_time (LwBackend *backend, int pid, const char *entry)
{
  g_autofree char *path = lw_machine_dup_proc_path (lw_backend_get_machine (backend), pid, entry);
  const gint64 *known = g_object_get_data (G_OBJECT (backend), path);
  gint64 time = known != NULL ? *known : lw_file_stamp_get (path).modified;

  if (known == NULL && lw_path_is_far (path))
    g_object_set_data_full (G_OBJECT (backend), path, g_memdup2 (&time, sizeof time), g_free);
  return time;
}

static gboolean
has_library_since (const LwTarget *target, int pid, gint64 time)
{
  g_autofree char *path = lw_machine_dup_proc_path (target->machine, pid, "maps");
  g_autofree char *maps = NULL;
  char *rest;

  if (!lw_file_read (path, &maps, NULL, NULL))
    return FALSE;
  for (char *line = strtok_r (maps, "\n", &rest); line != NULL; line = strtok_r (NULL, "\n", &rest))
    if (strstr (line, " r-xp ") != NULL && strchr (line, '/') != NULL)
      {
        g_autofree char *library = lw_path_dup_beside (target->path, strchr (line, '/'));

        if (lw_file_stamp_get (library).modified >= time)
          return TRUE;
      }
  return FALSE;
}

/* Whether the file is newer than the code made from it. Only the program's own sources can be, and
 * those that a frame has been in: @is_executed. */
static gboolean
is_newer (LwSession *session, const char *path, gboolean is_executed)
{
  const LwTarget *target = lw_session_get_target (session);
  const LwView *view = lw_session_get_shown_view (session);
  LwBackend *backend = lw_inferior_get_backend (lw_session_get_inferior (session));
  int pid = view != NULL && backend != NULL ? view->pid : 0;
  gint64 modified = lw_file_stamp_get (path).modified;
  gint64 built;

  if (target == NULL)
    return FALSE;
  /* Python compiles as it runs. */
  if (lw_python_is_target (target))
    return is_executed && pid > 0 && modified > get_process_time (backend, pid, "");

  /* The process keeps its program, even when a build has replaced the file. */
  built =
      pid > 0 ? get_process_time (backend, pid, "exe") : lw_file_stamp_get (target->path).modified;
  if (built == 0 || modified <= built)
    return FALSE;
  return lw_source_map_is_program_file (lw_session_get_source_map (session), path) ||
         (is_executed && (pid == 0 || !has_library_since (target, pid, modified)));
}

LwStaleness
lw_source_get_staleness (LwSession *session, const char *path, gboolean is_executed)
{
  LwLikeness likeness = lw_source_map_compare (lw_session_get_source_map (session), path);

  if (likeness == LW_LIKENESS_SAME)
    return LW_SOURCE_FRESH;
  if (is_newer (session, path, is_executed))
    return LW_SOURCE_NEWER;
  return likeness < LW_LIKENESS_UNKNOWN ? LW_SOURCE_DIFFERENT : LW_SOURCE_FRESH;
}
