#include "core/capture/lw-own-program.h"

#include <link.h>

#include "core/base/lw-file.h"
#include "core/base/lw-machine.h"
#include "core/capture/lw-dump-pipes.h"

#define PROGRAM_NAME "lanewise"
#define LOADER_NAME "ld.so"

typedef struct
{
  const char *folder;
  guint64 reserve;
  GError **error;
} Copying;

GStrv
lw_own_program_dup_command (void)
{
  GStrv words = lw_machine_dup_agent_command (NULL);
  g_autofree char *running = words[0];

  words[0] = lw_file_canonicalize (running);
  return words;
}

static gboolean
copy_file (const Copying *self, const char *path, const char *name)
{
  g_autofree char *target = g_build_filename (self->folder, name, NULL);
  g_autofree char *content = NULL;
  gsize size;

  return g_file_get_contents (path, &content, &size, self->error) &&
         lw_disk_check_room (self->folder, size, self->reserve, self->error) &&
         g_file_set_contents_full (target, content, (gssize) size, G_FILE_SET_CONTENTS_NONE, 0700,
                                   self->error);
}

static int
copy_library (struct dl_phdr_info *info, size_t size, void *copying)
{
  g_autofree char *name = g_path_get_basename (info->dlpi_name);

  return g_path_is_absolute (info->dlpi_name) &&
         !copy_file (copying, info->dlpi_name, g_str_has_prefix (name, "ld-") ? LOADER_NAME : name);
}

gboolean
lw_own_program_copy (const char *folder, GError **error)
{
  g_auto (GStrv) words = lw_machine_dup_agent_command (NULL);
  Copying copying = { folder, lw_disk_get_free (folder) / 2, error };

  return copy_file (&copying, words[g_strv_length (words) - 1], PROGRAM_NAME) &&
         dl_iterate_phdr (copy_library, &copying) == 0;
}

GStrv
lw_own_program_dup_copy_command (const char *folder)
{
  g_autofree char *loader = g_build_filename (folder, LOADER_NAME, NULL);
  g_autofree char *program = g_build_filename (folder, PROGRAM_NAME, NULL);

  return g_strdupv ((char **) (const char *[]){ loader, "--library-path", folder, program, NULL });
}
