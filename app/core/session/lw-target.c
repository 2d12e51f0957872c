#include "core/session/lw-target.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <string.h>
#include <unistd.h>

#include "core/base/lw-error.h"
#include "core/session/lw-elf.h"

LwTarget *
lw_target_new (LwTargetKind kind, const char *path)
{
  LwTarget *self = g_new0 (LwTarget, 1);

  self->kind = kind;
  /* A bare name that is not here is looked up as a shell would. */
  if (kind == LW_TARGET_PROGRAM && strchr (path, '/') == NULL &&
      !g_file_test (path, G_FILE_TEST_EXISTS))
    self->path = g_find_program_in_path (path);
  if (self->path == NULL)
    self->path = g_canonicalize_filename (path, NULL);
  return self;
}

/* A dump or a program, by the file's name or content. */
LwTarget *
lw_target_new_for_file (const char *path)
{
  LwElfInfo elf = { 0 };
  gboolean is_dump = g_str_has_suffix (path, ".nvcudmp") ||
                     g_str_has_suffix (path, ".nvcudmp.xz") ||
                     (lw_elf_inspect (path, &elf, NULL) && elf.is_core);

  return lw_target_new (is_dump ? LW_TARGET_DUMP : LW_TARGET_PROGRAM, path);
}

LwTarget *
lw_target_copy (const LwTarget *self)
{
  LwTarget *copy = g_memdup2 (self, sizeof *self);

  copy->path = g_strdup (self->path);
  copy->arguments = g_strdupv (self->arguments);
  copy->folder = g_strdup (self->folder);
  copy->environment = g_strdupv (self->environment);
  copy->debugger = g_strdup (self->debugger);
  copy->debugger_arguments = g_strdupv (self->debugger_arguments);
  return copy;
}

void
lw_target_free (LwTarget *self)
{
  g_free (self->path);
  g_strfreev (self->arguments);
  g_free (self->folder);
  g_strfreev (self->environment);
  g_free (self->debugger);
  g_strfreev (self->debugger_arguments);
  g_free (self);
}

char *
lw_target_dup_name (const LwTarget *self)
{
  return g_filename_display_basename (self->path);
}

static gboolean
check_dump (const char *path, const LwElfInfo *elf, GError **error)
{
  if (elf->is_xz)
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("“%s” is compressed. Unpack it with “xz -dk” first."), path);
  if (elf->is_truncated)
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("The dump “%s” is truncated. Copy or record it again."), path);
  if (!elf->is_core || !elf->is_gpu)
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("“%s” is not a GPU core dump. Run the program with "
                       "CUDA_ENABLE_COREDUMP_ON_EXCEPTION=1 to get one."),
                    path);
  return TRUE;
}

static gboolean
check_program (const char *path, const LwElfInfo *elf, GError **error)
{
  if (!elf->is_elf)
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("“%s” is not an executable program. Open the program that the compiler "
                       "made, or a script’s interpreter with the script as its argument."),
                    path);
  if (access (path, X_OK) != 0)
    return lw_fail (error, LW_ERROR_FAILED, _ ("“%s” is not executable. Allow it with “chmod +x”."),
                    path);
  if (elf->is_truncated)
    return lw_fail (error, LW_ERROR_FAILED, _ ("The program “%s” is truncated. Build it again."),
                    path);
  return TRUE;
}

/* Finds what is wrong before the debugger does: it is vague about programs, and dies of a
 * truncated dump. */
gboolean
lw_target_check (const LwTarget *self, GError **error)
{
  g_autoptr (GError) read_error = NULL;
  LwElfInfo elf;

  if (!lw_elf_inspect (self->path, &elf, &read_error))
    return lw_fail (
        error, LW_ERROR_FAILED,
        self->kind == LW_TARGET_DUMP
            ? _ ("Cannot open the dump “%s”: %s. Check the path.")
            : _ ("Cannot open the program “%s”: %s. Check the path, or build it first."),
        self->path, read_error->message);
  if (self->folder != NULL && !g_file_test (self->folder, G_FILE_TEST_IS_DIR))
    return lw_fail (error, LW_ERROR_FAILED, _ ("The working folder “%s” does not exist."),
                    self->folder);

  return self->kind == LW_TARGET_DUMP ? check_dump (self->path, &elf, error)
                                      : check_program (self->path, &elf, error);
}
