#include "core/inferior/lw-snapshot.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <unistd.h>

#include "core/base/lw-file.h"
#include "core/base/lw-scratch.h"
#include "core/base/lw-text.h"
#include "core/gdb/lw-gdb-connect.h"
#include "core/inferior/lw-inferior-private.h"

typedef struct
{
  LwInferior *inferior;
  char *path;
  int folder; /* -1 on another machine */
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

  lw_file_remove (path);
  if (recording != NULL && !lw_recording_save (recording, path, &error))
    lw_inferior_report_problem (self->inferior, _ ("The snapshot lacks its record. %s"),
                                error->message);
}

static void
announce (LwInferior *inferior, char *message)
{
  lw_log_add (lw_inferior_get_log (inferior), LW_LOG_INFO, "%s", message);
  if (inferior->state == LW_STATE_STOPPED)
    lw_inferior_set_state (inferior, LW_STATE_STOPPED, message);
  g_free (message);
}

/* The debugger splits a path at blanks. Here the folder is named through a descriptor. */
static char *
name_draft (Snapshot *self, LwScratchFile *scratch)
{
  g_autofree char *folder = self->folder >= 0
                                ? g_strdup_printf ("/proc/%d/fd/%d", getpid (), self->folder)
                                : g_path_get_dirname (self->path);
  g_autoptr (LwMachine) machine = lw_path_dup_machine (self->path);

  if (lw_text_matches (lw_path_get_native (folder), "^[\\w/.+-]*\\z"))
    return g_strdup_printf ("%s/.lanewise-%08x.nvcudmp", folder, g_random_int ());
  *scratch = lw_scratch_file_make_large (machine);
  return g_strdup (scratch->path);
}

/* An older file is replaced only by a whole one. */
static void
save (LwJob *job, gpointer data)
{
  Snapshot *self = data;
  g_auto (LwScratchFile) scratch = { 0 };
  g_autofree char *draft = name_draft (self, &scratch);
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

  lw_file_remove (draft);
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

  if (self->folder >= 0)
    close (self->folder);
  g_object_unref (self->inferior);
  g_free (self->path);
  g_free (self);
}

/* What goes wrong later comes as the inferior's "problem". */
gboolean
lw_snapshot_save (LwInferior *inferior, const char *wanted, GError **error)
{
  LwMachine *machine = lw_inferior_get_target (inferior)->machine;
  gboolean is_far = lw_machine_get_name (machine) != NULL;
  g_autofree char *path = is_far ? lw_machine_resolve_path (machine, wanted) : g_strdup (wanted);
  g_autofree char *parent = g_path_get_dirname (path);
  int folder = -1;
  Snapshot *self;

  lw_file_forget (parent);
  if (!lw_file_can_access (parent, W_OK) ||
      (!is_far && (folder = open (parent, O_PATH | O_DIRECTORY | O_CLOEXEC)) < 0))
    return lw_fail (error, LW_ERROR_FAILED, _ ("Cannot save the snapshot “%s”. %s"), path,
                    g_strerror (errno));

  self = g_new (Snapshot, 1);
  *self = (Snapshot){ g_object_ref (inferior), g_strdup (path), folder };
  lw_job_unref (lw_job_start (lw_inferior_get_backend (inferior), LW_PRIORITY_CONTROL, save, self,
                              snapshot_free));
  return TRUE;
}
