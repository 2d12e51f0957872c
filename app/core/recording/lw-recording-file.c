#include "core/recording/lw-recording-file.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-error.h"
#include "core/base/lw-fiber.h"
#include "core/base/lw-file-access.h"
#include "core/base/lw-scratch.h"
#include "core/base/lw-text.h"
#include "core/recording/lw-preload.h"

#define DUMP_SUFFIX ".nvcudmp"

struct _LwRecordingFile
{
  char *reason; /* why there is none */
  LwScratch *scratch;
  char *path;
  LwFiberLock lock;
  LwRecording *recording;
  GError *error;
  GBytes *far_header; /* when it was last read */
};

LwRecordingFile *
lw_recording_file_new_missing (const char *reason)
{
  LwRecordingFile *self = g_rc_box_new0 (LwRecordingFile);

  self->reason = g_strdup (reason);
  return self;
}

LwRecordingFile *
lw_recording_file_new_for_run (LwMachine *machine, LwExec *exec)
{
  g_autofree char *root = lw_machine_dup_path (machine, "/");
  LwRecordingFile *self = g_rc_box_new0 (LwRecordingFile);
  g_autoptr (GError) error = NULL;

  self->scratch = lw_scratch_new_beside (root, "lanewise-record-XXXXXX", &error);
  if (self->scratch == NULL || !lw_preload_prepare (exec, self->scratch->path, &error))
    self->reason = g_strdup_printf (_ ("This run is not recorded. %s"), error->message);
  return self;
}

char *
lw_recording_file_dup_path_beside (const char *dump)
{
  gsize length = strlen (dump) - (g_str_has_suffix (dump, DUMP_SUFFIX) ? strlen (DUMP_SUFFIX) : 0);

  return g_strdup_printf ("%.*s" LW_RECORDER_SUFFIX, (int) length, dump);
}

LwRecordingFile *
lw_recording_file_new_for_dump (const char *dump)
{
  LwRecordingFile *self = g_rc_box_new0 (LwRecordingFile);
  g_autofree char *longer = g_strconcat (dump, LW_RECORDER_SUFFIX, NULL);

  self->path = lw_file_test (longer, G_FILE_TEST_EXISTS) ? g_steal_pointer (&longer)
                                                         : lw_recording_file_dup_path_beside (dump);
  return self;
}

LwRecordingFile *
lw_recording_file_ref (LwRecordingFile *self)
{
  return g_rc_box_acquire (self);
}

static void
recording_file_clear (gpointer data)
{
  LwRecordingFile *self = data;

  g_clear_pointer (&self->recording, lw_recording_unref);
  g_clear_pointer (&self->scratch, lw_scratch_free);
  g_clear_error (&self->error);
  g_clear_pointer (&self->far_header, g_bytes_unref);
  g_free (self->path);
  g_free (self->reason);
}

void
lw_recording_file_unref (LwRecordingFile *self)
{
  g_rc_box_release_full (self, recording_file_clear);
}

static void
open_recording (gpointer data)
{
  LwRecordingFile *self = data;

  self->recording = lw_recording_open (self->path, &self->error);
}

static void
explain_failure (LwRecordingFile *self, GError **error)
{
  g_autofree char *name = g_path_get_basename (self->path);

  if (self->error != NULL)
    lw_fail (error, LW_ERROR_FAILED, _ ("Cannot read the record “%s”. %s"), name,
             self->error->message);
  else if (self->scratch != NULL)
    lw_fail (error, LW_ERROR_UNAVAILABLE, _ ("No call of CUDA has been recorded in this process."));
  else
    lw_fail (error, LW_ERROR_UNAVAILABLE,
             _ ("There is no record “%s” beside this dump. Save Snapshot writes one."), name);
}

LwRecording *
lw_recording_file_read (LwRecordingFile *self, int pid, GError **error)
{
  g_autofree char *path = NULL;
  LwRecording *recording = NULL;

  if (self->reason != NULL)
    {
      lw_fail (error, LW_ERROR_UNAVAILABLE, "%s", self->reason);
      return NULL;
    }

  lw_fiber_lock (&self->lock);
  path = self->scratch != NULL
             ? g_strdup_printf ("%s/%d" LW_RECORDER_SUFFIX, self->scratch->path, pid)
             : g_strdup (self->path);
  if (lw_text_set (&self->path, path) || self->recording == NULL ||
      (self->scratch != NULL && !lw_recording_catch_up (self->recording)))
    {
      g_clear_pointer (&self->recording, lw_recording_unref);
      g_clear_error (&self->error);
      if (lw_file_test (path, G_FILE_TEST_EXISTS))
        lw_fiber_run_in_thread (open_recording, self);
    }
  if (self->recording != NULL)
    recording = lw_recording_ref (self->recording);
  else
    explain_failure (self, error);
  lw_fiber_unlock (&self->lock);
  return recording;
}

char *
lw_recording_file_dup_far_path (LwRecordingFile *self, int pid)
{
  return self->reason == NULL && self->scratch != NULL && lw_path_is_far (self->scratch->path)
             ? g_strdup_printf ("%s/%d" LW_RECORDER_SUFFIX, self->scratch->path, pid)
             : NULL;
}

LwRecording *
lw_recording_file_read_far (LwRecordingFile *self, int pid, GBytes *header, GError **error)
{
  g_autofree char *path = lw_recording_file_dup_far_path (self, pid);
  g_autoptr (GBytes) present = header != NULL ? g_bytes_ref (header) : g_bytes_new (NULL, 0);
  LwRecording *recording;

  if (g_strcmp0 (path, self->path) != 0 || self->far_header == NULL || self->lock.is_held ||
      !g_bytes_equal (present, self->far_header))
    {
      recording = lw_recording_file_read (self, pid, error);
      g_clear_pointer (&self->far_header, g_bytes_unref);
      self->far_header = g_steal_pointer (&present);
      return recording;
    }
  if (self->recording == NULL)
    explain_failure (self, error);
  return self->recording != NULL ? lw_recording_ref (self->recording) : NULL;
}
