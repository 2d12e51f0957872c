#include "core/inferior/lw-snapshot.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <unistd.h>

#include "core/base/lw-file.h"
#include "core/gdb/lw-gdb-connect.h"
#include "core/inferior/lw-inferior-private.h"

typedef struct
{
  LwInferior *inferior;
  char *path;
  int folder;
} Snapshot;

/* A server would write the file on its own machine. */
gboolean
lw_snapshot_is_possible (LwInferior *inferior)
{
  const LwView *view = lw_inferior_get_view (inferior);

  return view != NULL && view->kernels->len > 0 && lw_inferior_is_live (inferior) &&
         lw_inferior_get_target (inferior)->kind != LW_TARGET_REMOTE;
}

static gboolean
keep_draft (const char *draft, const char *path, GError **error)
{
  LwElfInfo elf;

  if (!lw_elf_inspect (draft, &elf, NULL) || !elf.is_core || elf.is_truncated)
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("The debugger did not write a complete dump. Check for free disk space."));
  return lw_file_replace (path, draft, error);
}

/* An older record of that name would be taken for this dump's. */
static void
save_recording (Snapshot *self, LwRecording *recording)
{
  g_autofree char *path = lw_recording_file_dup_path_beside (self->path);
  g_autoptr (GError) error = NULL;

  unlink (path);
  if (recording != NULL && !lw_recording_save (recording, path, &error))
    lw_inferior_report_problem (self->inferior, _ ("The snapshot lacks its record. %s"),
                                error->message);
}

static void
announce (LwInferior *inferior, char *message)
{
  lw_log_add (inferior->services->log, LW_LOG_INFO, "%s", message);
  if (inferior->state == LW_STATE_STOPPED)
    lw_inferior_set_state (inferior, LW_STATE_STOPPED, message);
  g_free (message);
}

/* An older file is replaced only by a whole one. The draft is named through a descriptor, because
 * the debugger splits a path at blanks. */
static void
save (LwJob *job, gpointer data)
{
  Snapshot *self = data;
  g_autofree char *draft = g_strdup_printf ("/proc/%d/fd/%d/.lanewise-%08x.nvcudmp", getpid (),
                                            self->folder, g_random_int ());
  g_autofree char *name = g_filename_display_name (self->path);
  g_autoptr (LwRecording) recording = NULL;
  g_autoptr (GError) error = NULL;

  announce (self->inferior, g_strdup_printf (_ ("Saving the snapshot “%s”…"), name));
  recording = lw_inferior_read_recording (self->inferior, NULL);
  if (lw_gdb_write_dump (job, draft, &error) && keep_draft (draft, self->path, &error))
    {
      save_recording (self, recording);
      announce (self->inferior, g_strdup_printf (_ ("Saved the snapshot “%s”."), name));
      return;
    }

  unlink (draft);
  if (lw_job_is_cancelled (job))
    return;
  announce (self->inferior, g_strdup (_ ("The snapshot was not saved.")));
  lw_inferior_report_problem (self->inferior, _ ("Cannot save the snapshot “%s”. %s"), name,
                              error->message);
}

static void
snapshot_free (gpointer data)
{
  Snapshot *self = data;

  close (self->folder);
  g_object_unref (self->inferior);
  g_free (self->path);
  g_free (self);
}

/* What goes wrong later comes as the inferior's "problem". */
gboolean
lw_snapshot_save (LwInferior *inferior, const char *path, GError **error)
{
  g_autofree char *parent = g_path_get_dirname (path);
  int folder = access (parent, W_OK) == 0 ? open (parent, O_PATH | O_DIRECTORY | O_CLOEXEC) : -1;
  Snapshot *self;

  if (folder < 0)
    return lw_fail (error, LW_ERROR_FAILED, _ ("Cannot save the snapshot “%s”. %s"), path,
                    g_strerror (errno));

  self = g_new (Snapshot, 1);
  *self = (Snapshot){ g_object_ref (inferior), g_strdup (path), folder };
  lw_job_unref (lw_job_start (lw_inferior_get_backend (inferior), LW_PRIORITY_CONTROL, save, self,
                              snapshot_free));
  return TRUE;
}
