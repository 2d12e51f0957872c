#include "core/project/lw-store.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "core/base/lw-error.h"
#include "core/base/lw-file.h"

static gboolean
fail_with_errno (int number, const char *format, const char *path, GError **error)
{
  g_set_error (error, G_FILE_ERROR, g_file_error_from_errno (number), format, path,
               g_strerror (number));
  return FALSE;
}

char *
lw_store_read_bytes (const char *path, gsize *size, GError **error)
{
  char *data = NULL;
  int number = lw_file_can_access (path, F_OK) ? 0 : errno;

  if (number == 0 && !lw_file_test (path, G_FILE_TEST_IS_REGULAR))
    number = lw_file_test (path, G_FILE_TEST_IS_DIR) ? EISDIR : EINVAL;
  if (number == 0 && lw_file_stamp_get (path).size > LW_JSON_MAX_SIZE)
    number = EFBIG;

  if (number != 0)
    fail_with_errno (number, _ ("Cannot read “%s”: %s."), path, error);
  else
    lw_file_read (path, &data, size, error);
  return data;
}

JsonObject *
lw_store_read_any (const char *path, LwJsonReading *reading, GError **error)
{
  gsize size;
  g_autofree char *data = lw_store_read_bytes (path, &size, error);
  g_autoptr (GError) cause = NULL;
  JsonObject *root = data != NULL ? lw_json_parse (data, size, reading, &cause) : NULL;

  if (cause != NULL)
    lw_fail (error, LW_ERROR_SYNTAX, _ ("“%s” is damaged. %s"), path, cause->message);
  return root;
}

JsonObject *
lw_store_read_full (const char *path, LwJsonReading *reading, GError **error)
{
  g_autoptr (JsonObject) root = lw_store_read_any (path, reading, error);
  gint64 version = lw_member_get_int (root, "version", 0);

  if (root == NULL)
    return NULL;
  if (version < 1)
    lw_fail (error, LW_ERROR_SYNTAX, _ ("“%s” is not a Lanewise file: \"version\": 1 is missing."),
             path);
  else if (version > LW_STORE_VERSION)
    lw_fail (
        error, LW_ERROR_FAILED,
        _ ("“%s” is from a newer Lanewise, and was left unchanged. Update Lanewise to use it."),
        path);
  else
    return g_steal_pointer (&root);
  return NULL;
}

JsonObject *
lw_store_read (const char *path, GError **error)
{
  return lw_store_read_full (path, NULL, error);
}

JsonObject *
lw_store_new (void)
{
  JsonObject *root = json_object_new ();

  json_object_set_int_member (root, "version", LW_STORE_VERSION);
  return root;
}

static char *
find_free_name (const char *path, const char *suffix)
{
  char *name = g_strdup_printf ("%s.%s", path, suffix);

  for (guint i = 2; lw_file_test (name, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK); i++)
    {
      g_free (name);
      name = g_strdup_printf ("%s.%s-%u", path, suffix, i);
    }
  return name;
}

gboolean
lw_store_set_aside (const char *path, const char *cause, LwLog *log, GError **error)
{
  g_autofree char *aside = find_free_name (path, "damaged");

  if (!lw_file_rename (path, aside))
    return fail_with_errno (errno, _ ("Cannot set the damaged file “%s” aside: %s."), path, error);
  lw_log_add_at (log, LW_LOG_ERROR, aside, 1, _ ("%s It was set aside as “%s”."), cause, aside);
  return TRUE;
}

static JsonObject *
read_or_new (const char *path, LwJsonReading *reading, LwLog *log, GError **error)
{
  g_autoptr (GError) cause = NULL;
  JsonObject *root = lw_store_read_full (path, reading, &cause);

  if (root != NULL)
    return root;
  if (g_error_matches (cause, LW_ERROR, LW_ERROR_SYNTAX))
    return lw_store_set_aside (path, cause->message, log, error) ? lw_store_new () : NULL;
  if (g_error_matches (cause, G_FILE_ERROR, G_FILE_ERROR_NOENT))
    return lw_store_new ();
  g_propagate_error (error, g_steal_pointer (&cause));
  return NULL;
}

JsonObject *
lw_store_read_or_new (const char *path, LwLog *log, GError **error)
{
  return read_or_new (path, NULL, log, error);
}

static gboolean
keep_comments (const char *path, LwLog *log, GError **error)
{
  g_autofree char *copy = find_free_name (path, "old");
  gsize size;
  g_autofree char *data = lw_store_read_bytes (path, &size, error);

  if (data == NULL || !lw_file_write_private (copy, data, size, error))
    return FALSE;
  lw_file_copy_access (path, copy);
  lw_log_add_at (log, LW_LOG_WARNING, copy, 1,
                 _ ("Saving drops the comments of “%s”. They are kept in “%s”."), path, copy);
  return TRUE;
}

/* What is there now decides whether the file may be replaced: another Lanewise or an editor may
 * have written it since it was read. */
gboolean
lw_store_prepare (const char *path, LwLog *log, GError **error)
{
  LwJsonReading reading = { 0 };
  g_autoptr (JsonObject) present = read_or_new (path, &reading, log, error);

  return present != NULL && (!reading.has_comments || keep_comments (path, log, error));
}

static gboolean
replace (const char *path, const char *text, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (path);

  if (!lw_file_make_folder (folder, 0700))
    return fail_with_errno (errno, _ ("Cannot create the folder “%s”: %s."), folder, error);
  return lw_file_save (path, text, strlen (text), error);
}

static JsonObject *
parse (const char *text)
{
  return text != NULL ? lw_json_parse (text, strlen (text), NULL, NULL) : NULL;
}

static char *
merge (const char *path, const char *old_text, const char *new_text)
{
  g_autoptr (JsonObject) base = parse (old_text);
  g_autoptr (JsonObject) ours = parse (new_text);
  g_autoptr (JsonObject) theirs = lw_store_read (path, NULL);
  g_autoptr (JsonObject) merged =
      ours != NULL && theirs != NULL ? lw_json_merge (base, ours, theirs) : NULL;

  return merged != NULL ? lw_json_print (merged) : g_strdup (new_text);
}

gboolean
lw_store_update (const char *path, const char *old_text, const char *new_text, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (path);
  int lock = open (folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  g_autofree char *text = NULL;
  gboolean ok;

  flock (lock, LOCK_EX);
  text = merge (path, old_text, new_text);
  ok = replace (path, text, error);
  /* A child that has been forked meanwhile shares the descriptor. */
  flock (lock, LOCK_UN);
  if (lock >= 0)
    close (lock);
  return ok;
}

gboolean
lw_store_write (const char *path, JsonObject *root, LwLog *log, GError **error)
{
  g_autofree char *text = lw_json_print (root);

  return lw_store_prepare (path, log, error) && replace (path, text, error);
}

char *
lw_store_build_state_path (const char *name)
{
  return g_build_filename (g_get_user_state_dir (), "lanewise", name, NULL);
}
