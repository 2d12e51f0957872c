#include "core/capture/lw-run-folder.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

#include "core/base/lw-file.h"
#include "core/base/lw-text.h"

#define NODE_PREFIX "node-"

gboolean
lw_cause_may_be_harmless (LwCause cause)
{
  return cause == LW_CAUSE_UNCAUGHT || cause == LW_CAUSE_EXIT || cause == LW_CAUSE_KILLED ||
         cause == LW_CAUSE_TERMINATED;
}

/* NFS remembers that a file was missing, until its folder is opened. */
gboolean
lw_shared_file_exists (const char *path)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autoptr (GDir) entries = g_dir_open (folder, 0, NULL);

  return g_file_test (path, G_FILE_TEST_EXISTS);
}

int
lw_private_file_create (const char *path)
{
  return open (path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
}

gboolean
lw_private_file_write (const char *path, const char *text, GError **error)
{
  return g_file_set_contents_full (path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, error);
}

void
lw_private_folder_remove (const char *folder)
{
  g_autoptr (GDir) entries = g_dir_open (folder, 0, NULL);

  for (const char *name; entries != NULL && (name = g_dir_read_name (entries)) != NULL;)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);

      g_unlink (path);
    }
  g_rmdir (folder);
}

gboolean
lw_state_write (const char *path, const void *state, gsize size)
{
  int fd = open (path, O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
  gboolean is_written = fd >= 0 && write (fd, state, size) == (gssize) size;

  return fd >= 0 && close (fd) == 0 && is_written;
}

gboolean
lw_state_read (const char *path, void *state, gsize size)
{
  g_autofree char *content = NULL;
  gsize length = 0;

  if (!g_file_get_contents (path, &content, &length, NULL) || length != size)
    return FALSE;
  memcpy (state, content, size);
  return TRUE;
}

char *
lw_run_folder_dup_state_path (const char *run)
{
  return g_build_filename (run, "state", NULL);
}

char *
lw_run_folder_dup_node_path (const char *run, const char *node_folder)
{
  return g_strdup_printf ("%s/" NODE_PREFIX "%s-%d", run, strrchr (node_folder, '-') + 1,
                          getpid ());
}

void
lw_run_folder_list_nodes (const char *run, GPtrArray *paths)
{
  g_autoptr (GDir) entries = g_dir_open (run, 0, NULL);

  for (const char *name; entries != NULL && (name = g_dir_read_name (entries)) != NULL;)
    if (g_str_has_prefix (name, NODE_PREFIX))
      g_ptr_array_add (paths, g_build_filename (run, name, NULL));
}

static gboolean
holds_evidence (const char *folder)
{
  g_autoptr (GDir) entries = g_dir_open (folder, 0, NULL);

  for (const char *name; entries != NULL && (name = g_dir_read_name (entries)) != NULL;)
    if (lw_text_matches (name, "\\.(json|nvcudmp|lwrec)$"))
      return TRUE;
  return FALSE;
}

guint
lw_capture_find_free (const char *folder)
{
  for (guint number = lw_capture_get_latest (folder) + 1;; number++)
    {
      g_autofree char *place = lw_capture_dup_folder (folder, number);

      if (number == 1 ? !holds_evidence (place) : !g_file_test (place, G_FILE_TEST_EXISTS))
        return number;
    }
}

static char *
dup_place (const char *run, guint number)
{
  g_autofree char *folder = g_path_get_dirname (run);

  return lw_capture_dup_folder (folder, number);
}

LwCause
lw_run_folder_find_gathering (const char *run, guint *number)
{
  for (;; ++*number)
    {
      g_autofree char *place = dup_place (run, *number);
      g_autofree char *path = g_build_filename (place, LW_SUMMARY_NAME, NULL);
      g_autoptr (LwCaptureSummary) summary =
          lw_shared_file_exists (place) && lw_shared_file_exists (path)
              ? lw_capture_summary_read (place, NULL)
              : NULL;

      if (summary == NULL)
        return LW_CAUSE_NONE;
      if (summary->cause != LW_CAUSE_NONE && summary->status < 0)
        return summary->cause;
    }
}

static char *
dup_claim_path (const char *run, guint number)
{
  return g_strdup_printf ("%s/claimed-%u", run, number);
}

gboolean
lw_run_folder_has_claimed (const char *run, guint number)
{
  g_autofree char *path = dup_claim_path (run, number);

  return g_file_test (path, G_FILE_TEST_EXISTS);
}

/* Returns 0 or an errno. */
static int
claim_place (const char *run, guint number, const char *text)
{
  g_autofree char *place = dup_place (run, number);
  g_autofree char *path = g_build_filename (place, LW_SUMMARY_NAME, NULL);
  g_autofree char *claim = dup_claim_path (run, number);
  int failure = 0;
  int fd;

  g_mkdir (place, 0700);
  fd = lw_private_file_create (path);
  if (fd < 0)
    return errno;
  lw_state_write (claim, "", 0);
  if (write (fd, text, strlen (text)) != (gssize) strlen (text))
    {
      failure = ENOSPC;
      g_unlink (path);
    }
  close (fd);
  return failure;
}

gboolean
lw_run_folder_claim (const char *run,
                     guint *number,
                     const LwCaptureSummary *summary,
                     GError **error)
{
  g_autofree char *text = lw_capture_summary_print (summary);
  int failure;

  while ((failure = claim_place (run, *number, text)) == EEXIST || failure == ENOTDIR)
    {
      g_autofree char *place = dup_place (run, *number);
      g_autoptr (LwCaptureSummary) other = lw_capture_summary_read (place, NULL);

      /* One that cannot be read is still being written. */
      if (failure == EEXIST && summary->status < 0 && (other == NULL || other->status < 0))
        return TRUE;
      ++*number;
    }
  return failure == 0 || lw_file_fail (failure, error);
}

LwCause
lw_run_folder_begin_gathering (
    const char *run, guint *number, LwCause cause, gboolean dumps_all, const char *description)
{
  g_autoptr (LwCaptureSummary) summary = lw_capture_summary_read (run, NULL);
  g_autoptr (GError) error = NULL;
  guint found;
  LwCause first;

  if (summary == NULL)
    return LW_CAUSE_NONE;
  summary->cause = cause;
  summary->dumps_all = dumps_all;
  lw_text_set (&summary->description, description);
  if (!lw_run_folder_claim (run, number, summary, &error))
    {
      g_printerr (_ ("lanewise: %s No evidence can be written: %s\n"), description, error->message);
      return LW_CAUSE_NONE;
    }
  found = *number;
  first = lw_run_folder_find_gathering (run, &found);
  return first != LW_CAUSE_NONE && found == *number ? first : cause;
}

void
lw_capture_discard (const char *folder, guint number)
{
  static const char *const suffixes[] = { ".json", LW_DUMP_SUFFIX, ".lwrec" };
  g_autofree char *place = lw_capture_dup_folder (folder, number);
  g_autofree char *summary = g_build_filename (place, LW_SUMMARY_NAME, NULL);
  g_autoptr (GDir) entries = g_dir_open (place, 0, NULL);

  for (const char *name; entries != NULL && (name = g_dir_read_name (entries)) != NULL;)
    {
      g_autofree char *path = g_build_filename (place, name, NULL);
      g_autoptr (LwCapturedProcess) process =
          g_str_has_suffix (name, *suffixes) ? lw_captured_process_read (path, NULL) : NULL;

      for (guint i = 0; process != NULL && i < G_N_ELEMENTS (suffixes); i++)
        {
          g_autofree char *file = g_strdup_printf (
              "%.*s%s", (int) (strlen (path) - strlen (*suffixes)), path, suffixes[i]);

          g_unlink (file);
        }
    }
  g_unlink (summary);
  if (number > 1)
    g_rmdir (place);
}
