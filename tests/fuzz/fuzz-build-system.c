/* One object serves as CMake's presets and as each of its replies. Whatever it holds, there is a
 * preset, and every target has a command. */

#include <glib/gstdio.h>
#include <string.h>

#include "core/project/lw-build-system.h"
#include "fuzz.h"

#define REPLIES LW_OWN_BUILD_FOLDER "debug/.cmake/api/v1/reply"

static const char *const files[] = {
  "CMakeLists.txt",
  "CMakePresets.json",
  LW_OWN_BUILD_FOLDER "debug/CMakeCache.txt",
  LW_OWN_BUILD_FOLDER "debug/lanewise.cmake",
  REPLIES "/index-1.json",
};

static void
use (const char *folder)
{
  g_autoptr (GPtrArray) notes = g_ptr_array_new_with_free_func (g_free);
  LwBuildSystem *system = lw_build_system_detect (folder);
  const GPtrArray *targets = lw_build_system_get_targets (system);

  lw_build_system_reload (system, "Debug", notes);
  g_assert_true (g_path_is_absolute (lw_build_system_get_preset (system)->folder));
  for (guint i = 0; i < targets->len; i++)
    {
      g_autofree char *command = lw_build_system_dup_build (system, targets->pdata[i]);

      g_assert_true (g_shell_parse_argv (command, NULL, NULL, NULL));
    }
  lw_build_system_free (system);
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autofree char *folder = g_dir_make_tmp ("lanewise-fuzz-XXXXXX", NULL);
  g_autofree char *deepest = g_build_filename (folder, REPLIES, NULL);
  char *paths[G_N_ELEMENTS (files)];

  g_mkdir_with_parents (deepest, 0700);
  for (guint i = 0; i < G_N_ELEMENTS (files); i++)
    g_file_set_contents_full (paths[i] = g_build_filename (folder, files[i], NULL),
                              size > 0 ? (const char *) data : "", (gssize) size,
                              G_FILE_SET_CONTENTS_NONE, 0600, NULL);
  use (folder);

  for (guint i = 0; i < G_N_ELEMENTS (files); i++)
    {
      g_unlink (paths[i]);
      g_free (paths[i]);
    }
  while (g_str_has_prefix (deepest, folder) && g_rmdir (deepest) == 0)
    *strrchr (deepest, '/') = '\0';
  return 0;
}
