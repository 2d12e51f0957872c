#include "core/recording/lw-preload.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <string.h>
#include <unistd.h>

#include "core/base/lw-error.h"
#include "core/base/lw-file-access.h"
#include "core/system/lw-asan.h"
#include "core/system/lw-elf-file.h"
#include "recorder/lw-recorder-format.h"

GBytes *
lw_preload_dup_library (void)
{
  return g_resources_lookup_data ("/org/lanewise/Lanewise/recorder/" LW_PRELOAD_NAME,
                                  G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
}

/* Another loader would complain of the library, or leave it in the environment. */
static gboolean
can_load (const char *program, GBytes *library)
{
  g_autoptr (LwElfFile) ours = lw_elf_file_new (library);
  g_autoptr (LwElfFile) file = lw_elf_file_open (program, NULL);
  LwSection loader = file != NULL ? lw_elf_file_get_named_section (file, ".interp") : (LwSection){};

  return loader.size > 0 && memmem (loader.data, loader.size, "/ld-linux", strlen ("/ld-linux")) &&
         lw_elf_file_get_header (file)->e_machine == lw_elf_file_get_header (ours)->e_machine &&
         lw_elf_file_get_header (file)->e_ident[EI_CLASS] == ELFCLASS64;
}

static gboolean
install (GBytes *library, const char *path, GError **error)
{
  if (strpbrk (lw_path_get_native (path), " :$") != NULL)
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("The recorder cannot be preloaded from “%s”. Set TMPDIR to a folder with no "
                       "blank, colon or dollar sign in its path."),
                    path);
  if (!lw_file_create (path, g_bytes_get_data (library, NULL), g_bytes_get_size (library), 0700))
    return lw_file_fail (errno, error);
  return lw_file_can_access (path, X_OK) ||
         lw_fail (error, LW_ERROR_FAILED,
                  _ ("The recorder cannot be preloaded from “%s”. Set TMPDIR to a folder that "
                     "programs may run from."),
                  path);
}

static void
set_variable (LwExec *exec, const char *name, const char *value)
{
  exec->environment = g_environ_setenv (exec->environment, name, value, TRUE);
}

/* The recorder stands first, and passes each call on to the user's own preloads. */
gboolean
lw_preload_prepare (LwExec *exec, const char *folder, GError **error)
{
  g_autoptr (GBytes) library = lw_preload_dup_library ();
  g_autofree char *path = g_build_filename (folder, LW_PRELOAD_NAME, NULL);
  const char *own = g_environ_getenv (exec->environment, "LD_PRELOAD");
  g_autofree char *original = own != NULL ? g_strconcat ("LD_PRELOAD=", own, NULL) : g_strdup ("");
  g_autofree char *preloads = g_strjoin (":", lw_path_get_native (path), own, NULL);

  if (library == NULL || !can_load (lw_exec_get_program (exec), library))
    return lw_fail (
        error, LW_ERROR_UNAVAILABLE,
        _ ("The recorder needs a 64-bit program that is linked dynamically with glibc."));
  if (!install (library, path, error))
    return FALSE;

  lw_asan_allow_preload (exec);
  set_variable (exec, "LD_PRELOAD", preloads);
  set_variable (exec, LW_RECORDER_RESTORE_VARIABLE, original);
  set_variable (exec, LW_RECORDER_FOLDER_VARIABLE, lw_path_get_native (folder));
  return TRUE;
}
