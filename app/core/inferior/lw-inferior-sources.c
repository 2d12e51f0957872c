/* Tells the source map what the program and its libraries were compiled from. */

#include <glib/gi18n.h>

#include "core/base/lw-text.h"
#include "core/gdb/lw-gdb-sources.h"
#include "core/inferior/lw-inferior-private.h"

static void
prevent_source_mixups (LwInferior *self)
{
  LwCompiledFiles *compiled = lw_source_map_get_compiled_files (self->services->source_map);
  g_autofree char *folder = self->target->kind == LW_TARGET_PROCESS
                                ? g_strdup_printf ("/proc/%d/cwd", self->target->pid)
                                : lw_target_dup_folder (self->target);

  if (lw_compiled_files_may_have_alias (compiled, folder))
    lw_gdb_follow_source_links (self->backend);
  if (lw_compiled_files_can_be_mistaken (compiled, folder))
    lw_gdb_stop_finding_sources (self->backend);
}

static void
on_library_loaded (LwInferior *self, const char *path)
{
  g_autofree char *folder = lw_target_dup_folder (self->target);
  g_autofree char *absolute = g_canonicalize_filename (path, folder);

  if (lw_compiled_files_add_library (lw_source_map_get_compiled_files (self->services->source_map),
                                     absolute))
    prevent_source_mixups (self);
}

/* For a debugger that has just been started. @program, which may also be a dump, may be NULL. */
void
lw_inferior_follow_sources (LwInferior *self, const char *program)
{
  lw_source_map_set_program (self->services->source_map, program);
  if (self->target->core != NULL && !g_str_equal (self->target->core, self->target->path))
    on_library_loaded (self, self->target->core_program);
  prevent_source_mixups (self);
  g_signal_connect_swapped (self->backend, "library-loaded", G_CALLBACK (on_library_loaded), self);
}

char *
lw_inferior_explain_missing_part (LwInferior *self, const char *source)
{
  LwCompiledFiles *compiled = lw_source_map_get_compiled_files (self->services->source_map);
  LwObjectSources *program = lw_compiled_files_get_program (compiled);
  const GPtrArray *parts = program != NULL ? lw_object_sources_get_missing_parts (program) : NULL;
  const GPtrArray *files = source != NULL ? lw_compiled_files_list_named (compiled, source) : NULL;
  const char *part = NULL;
  g_autofree char *name = NULL;

  if (parts != NULL && parts->len > 0 &&
      (source == NULL || lw_object_sources_get_files (program)->len == 0))
    part = parts->pdata[0];
  for (guint i = 0; part == NULL && files != NULL && i < files->len; i++)
    {
      const LwCompiledFile *file = files->pdata[i];

      if (lw_source_map_matches (self->services->source_map, source, file->path) ||
          lw_source_map_matches (self->services->source_map, file->path, source))
        part = file->missing_part;
    }
  if (part == NULL)
    return NULL;

  name = lw_text_for_display (part);
  return g_strdup_printf (
      _ ("The debug information in “%s” is missing. Restore that file, or rebuild the program."),
      name);
}
