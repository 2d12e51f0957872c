/* Tells the source map what the program and its libraries were compiled from. */

#include <glib/gi18n.h>

#include "core/base/lw-text.h"
#include "core/gdb/lw-gdb-sources.h"
#include "core/inferior/lw-inferior-private.h"
#include "core/inferior/lw-inferior-sources.h"
#include "core/recording/lw-preload.h"
#include "core/recording/lw-recording.h"
#include "core/system/lw-python.h"

/* The files of a rank are read where its program's path leads, and so once for all ranks. */
static char *
dup_folder (LwInferior *self)
{
  g_autofree char *folder = lw_target_dup_folder (self->target);

  return lw_path_dup_beside (self->target->path, lw_path_get_native (folder));
}

static void
prevent_source_mixups (LwInferior *self)
{
  LwCompiledFiles *compiled = lw_source_map_get_compiled_files (self->services->source_map);
  g_autofree char *folder = dup_folder (self);

  if (lw_compiled_files_may_have_alias (compiled, folder))
    lw_gdb_follow_source_links (self->backend);
  if (lw_compiled_files_can_be_mistaken (compiled, folder))
    lw_gdb_stop_finding_sources (self->backend);
}

static void
add_library (LwInferior *self, const char *path)
{
  if (lw_compiled_files_add_library (lw_source_map_get_compiled_files (self->services->source_map),
                                     path))
    prevent_source_mixups (self);
}

typedef struct
{
  LwInferior *inferior;
  char *path;
} Library;

static void
library_free (gpointer data)
{
  g_free (((Library *) data)->path);
  g_free (data);
}

static void
fetch_in_thread (gpointer path)
{
  lw_object_sources_free (lw_object_sources_read (path));
}

/* Each takes several round trips, and a framework has hundreds. Read a second time, it takes none.
 */
static void
fetch_library (LwJob *job, gpointer data)
{
  const Library *library = data;

  lw_fiber_run_in_thread (fetch_in_thread, library->path);
  if (!lw_job_is_cancelled (job))
    add_library (library->inferior, library->path);
}

static void
on_library_loaded (LwInferior *self, const char *path)
{
  LwCompiledFiles *compiled = lw_source_map_get_compiled_files (self->services->source_map);
  g_autofree char *folder = dup_folder (self);
  g_autofree char *absolute = lw_path_resolve (path, folder);

  if (g_str_has_suffix (path, "/" LW_PRELOAD_NAME) ||
      lw_compiled_files_has_object (compiled, absolute))
    return;
  if (!lw_path_is_far (absolute))
    add_library (self, absolute);
  else
    g_ptr_array_add (
        self->library_jobs,
        lw_job_start (self->backend, LW_PRIORITY_BACKGROUND, fetch_library,
                      g_memdup2 (&(Library){ self, g_steal_pointer (&absolute) }, sizeof (Library)),
                      library_free));
}

void
lw_inferior_await_libraries (LwInferior *self)
{
  g_autoptr (GPtrArray) jobs = g_ptr_array_ref (self->library_jobs);

  for (guint i = 0; i < jobs->len; i++)
    lw_job_wait_for (jobs->pdata[i]);
  g_ptr_array_set_size (jobs, 0);
}

/* For a debugger that has just been started. @program, which may also be a dump, may be NULL. */
void
lw_inferior_follow_sources (LwInferior *self, const char *program)
{
  self->library_jobs = g_ptr_array_new_with_free_func ((GDestroyNotify) lw_job_unref);
  lw_source_map_set_program (self->services->source_map, program);
  lw_generated_sources_reset (lw_source_map_get_generated (self->services->source_map),
                              lw_python_list_source_caches (self->target));
  if (self->target->core != NULL && !g_str_equal (self->target->core, self->target->path))
    on_library_loaded (self, self->target->core_program);
  prevent_source_mixups (self);
  g_signal_connect_swapped (self->backend, "library-loaded", G_CALLBACK (on_library_loaded), self);
}

/* Without its namespaces and template arguments, as a whole word. */
static GRegex *
make_kernel_pattern (const LwKernel *kernel)
{
  g_autofree char *name = g_strndup (kernel->name, strcspn (kernel->name, "<"));
  g_autofree char *word =
      g_regex_escape_string (strrchr (name, ':') != NULL ? strrchr (name, ':') + 1 : name, -1);
  g_autofree char *pattern = g_strdup_printf ("\\b%s\\b", word);

  return g_regex_new (pattern, LW_REGEX_BYTES, 0, NULL);
}

/* Programs give many sources one name. NULL if those that pass @filter, which may be NULL, differ.
 */
static const char *
choose_text (const GPtrArray *texts, const GRegex *filter)
{
  const char *chosen = NULL;

  for (guint i = 0; i < texts->len; i++)
    if (filter == NULL || g_regex_match (filter, texts->pdata[i], 0, NULL))
      {
        if (chosen != NULL && !g_str_equal (chosen, texts->pdata[i]))
          return NULL;
        chosen = texts->pdata[i];
      }
  return chosen;
}

static void
offer_sources (LwGeneratedSources *generated, const GPtrArray *sources, const LwKernel *kernel)
{
  g_autoptr (GHashTable) by_name =
      g_hash_table_new_full (g_str_hash, g_str_equal, NULL, (GDestroyNotify) g_ptr_array_unref);
  g_autoptr (GRegex) pattern = make_kernel_pattern (kernel);
  GHashTableIter iter;
  const char *name;
  GPtrArray *texts;

  for (guint i = 0; i < sources->len; i++)
    {
      const LwRuntimeSource *source = g_ptr_array_index (sources, i);

      if (!g_hash_table_contains (by_name, source->name))
        g_hash_table_insert (by_name, (char *) source->name, g_ptr_array_new ());
      g_ptr_array_add (g_hash_table_lookup (by_name, source->name), (char *) source->text);
    }

  g_hash_table_iter_init (&iter, by_name);
  while (g_hash_table_iter_next (&iter, (gpointer *) &name, (gpointer *) &texts))
    {
      const char *text = choose_text (texts, NULL);

      lw_generated_sources_set (generated, name,
                                text != NULL ? text : choose_text (texts, pattern));
    }
}

void
lw_inferior_find_generated_sources (LwInferior *self, LwJob *job, const LwView *view)
{
  LwSourceMap *map = self->services->source_map;
  const char *file = view->kernel != NULL ? view->frame->file : NULL;
  g_autofree char *path = lw_source_map_resolve (map, file);
  g_autoptr (LwRecording) recording = NULL;

  if (file != NULL &&
      (path == NULL || lw_generated_sources_has (lw_source_map_get_generated (map), file)))
    recording = lw_inferior_read_recording (self, NULL);
  if (recording != NULL && !lw_job_is_cancelled (job))
    offer_sources (lw_source_map_get_generated (map),
                   lw_recording_get_list (recording, LW_RECORDED_SOURCES), view->kernel);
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
