#include "core/base/lw-machine-private.h"

#include <string.h>

/* Like the mounts that they resemble, prefixes belong to the process. */
G_LOCK_DEFINE_STATIC (mounts);
static GHashTable *mounts; /* a GWeakRef by the name */

static void
weak_ref_free (gpointer data)
{
  g_weak_ref_clear (data);
  g_free (data);
}

char *
lw_path_mount (const char *name, LwMachine *machine)
{
  g_autofree char *plain =
      g_strcanon (g_strdup (name), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-", '-');
  char *unique = g_strdup (plain);
  GWeakRef *mount = g_new (GWeakRef, 1);

  g_weak_ref_init (mount, machine);
  G_LOCK (mounts);
  if (mounts == NULL)
    mounts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, weak_ref_free);
  for (guint i = 2; g_hash_table_contains (mounts, unique); i++)
    {
      g_free (unique);
      unique = g_strdup_printf ("%s-%u", plain, i);
    }
  g_hash_table_insert (mounts, g_strdup (unique), mount);
  G_UNLOCK (mounts);
  return unique;
}

void
lw_path_unmount (const char *name)
{
  G_LOCK (mounts);
  g_hash_table_remove (mounts, name);
  G_UNLOCK (mounts);
}

LwMachine *
lw_path_dup_machine (const char *path)
{
  gsize length = path != NULL && *path == '/' ? strcspn (path + 1, "/") : 0;
  g_autofree char *name = NULL;
  LwMachine *machine = NULL;
  GWeakRef *mount;

  if (length == 0 || path[length] != ':')
    return NULL;
  name = g_strndup (path + 1, length - 1);
  G_LOCK (mounts);
  if (mounts != NULL && (mount = g_hash_table_lookup (mounts, name)) != NULL)
    machine = g_weak_ref_get (mount);
  G_UNLOCK (mounts);
  return machine;
}

const char *
lw_path_get_native (const char *path)
{
  g_autoptr (LwMachine) machine = lw_path_dup_machine (path);

  if (machine == NULL)
    return path;
  path += strlen (lw_machine_get_prefix (machine));
  return *path != '\0' ? path : "/";
}

gboolean
lw_path_is_far (const char *path)
{
  return lw_path_get_native (path) != path;
}

char *
lw_path_dup_beside (const char *anchor, const char *path)
{
  g_autoptr (LwMachine) machine = lw_path_dup_machine (anchor);

  return lw_machine_dup_path (machine, path);
}

char *
lw_path_resolve (const char *path, const char *folder)
{
  g_autofree char *absolute = g_canonicalize_filename (path, lw_path_get_native (folder));

  return lw_path_dup_beside (folder, absolute);
}

char *
lw_machine_dup_path (LwMachine *self, const char *path)
{
  g_autofree char *normal = NULL;

  if (lw_machine_get_name (self) == NULL || path == NULL || *path != '/' || lw_path_is_far (path))
    return g_strdup (path);
  /* Nothing that simplifies the path may then climb out of the prefix. */
  normal = g_canonicalize_filename (path, "/");
  return g_strconcat (lw_machine_get_prefix (self), normal, NULL);
}

char *
lw_machine_resolve_path (LwMachine *self, const char *path)
{
  gboolean is_in_home = self != NULL && g_str_has_prefix (path, "~/");
  g_autofree char *folder = NULL;
  g_autofree char *absolute = NULL;

  if (*path != '/')
    folder = is_in_home ? lw_machine_dup_home_dir (self) : lw_machine_dup_current_dir (self);
  absolute = g_canonicalize_filename (is_in_home ? path + strspn (path, "~/") : path,
                                      lw_path_get_native (folder));
  return lw_machine_dup_path (self, absolute);
}

char *
lw_machine_dup_proc_path (LwMachine *self, int pid, const char *entry)
{
  return g_strdup_printf ("%s/proc/%d/%s", lw_machine_get_prefix (self), pid, entry);
}

char *
lw_machine_dup_native_text (LwMachine *self, const char *text)
{
  GString *native = g_string_new (self != NULL ? lw_path_get_native (text) : text);

  if (lw_machine_get_name (self) != NULL)
    g_string_replace (native, lw_machine_get_prefix (self), "", 0);
  return g_string_free (native, FALSE);
}
