#include "core/symbols/lw-clangd-keeper.h"

#include <glib/gi18n.h>

#include "core/base/lw-fiber.h"
#include "core/base/lw-file.h"
#include "core/base/lw-scratch.h"
#include "core/base/lw-spawn.h"
#include "core/search/lw-spot.h"
#include "core/source/lw-file-search.h"
#include "core/symbols/lw-compile-commands.h"

/* Each keeps tens of megabytes of parsed headers. */
#define MAX_OPEN_FILES 24

struct _LwClangdKeeper
{
  LwLog *log;
  gboolean is_persistent;
  LwScratch *scratch;
  LwClangd *clangd;   /* NULL if it has failed */
  GHashTable *stamps; /* of the files when it started, by path; NULL before */
  gint64 start_time;
};

/* What is done on another thread. */
typedef struct
{
  const LwClangdProject *project;
  GCancellable *cancellable;
  GPtrArray *paths;
  char *commands;
  GHashTable *stamps;

  const char *folder;
  GError *unusable; /* why the commands are guessed after all */
  GError *error;
} Survey;

static void
survey_clear (Survey *self)
{
  g_clear_pointer (&self->paths, g_ptr_array_unref);
  g_clear_pointer (&self->stamps, g_hash_table_unref);
  g_free (self->commands);
  g_clear_error (&self->unusable);
  g_clear_error (&self->error);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Survey, survey_clear)

LwClangdKeeper *
lw_clangd_keeper_new (LwLog *log, gboolean is_persistent)
{
  LwClangdKeeper *self = g_new (LwClangdKeeper, 1);

  *self = (LwClangdKeeper){ g_object_ref (log), is_persistent };
  return self;
}

void
lw_clangd_keeper_stop (LwClangdKeeper *self)
{
  if (self->clangd != NULL)
    lw_clangd_stop (self->clangd);
  g_clear_object (&self->clangd);
  g_clear_pointer (&self->stamps, g_hash_table_unref);
}

void
lw_clangd_keeper_free (LwClangdKeeper *self)
{
  lw_clangd_keeper_stop (self);
  g_clear_pointer (&self->scratch, lw_scratch_free);
  g_object_unref (self->log);
  g_free (self);
}

void
lw_clangd_keeper_note_failure (LwClangdKeeper *self, const GError *error)
{
  if (self->stamps != NULL)
    lw_log_add (self->log, LW_LOG_WARNING,
                _ ("clangd has failed, so definitions come from the debug information. %s"),
                error->message);
  g_clear_object (&self->clangd);
}

gint64
lw_clangd_keeper_get_start_time (LwClangdKeeper *self)
{
  return self->start_time;
}

static void
add_stamp (Survey *survey, const char *path)
{
  LwFileStamp stamp = lw_file_stamp_get (path);

  g_hash_table_insert (survey->stamps, g_strdup (path), g_memdup2 (&stamp, sizeof stamp));
}

static void
list_files (gpointer data)
{
  Survey *survey = data;
  const LwClangdProject *project = survey->project;

  survey->paths = project->files != NULL
                      ? g_ptr_array_new ()
                      : lw_file_search_walk (project->root, survey->cancellable, NULL);
  for (guint i = 0; project->files != NULL && project->files[i] != NULL; i++)
    g_ptr_array_add (survey->paths, (gpointer) project->files[i]);

  survey->stamps = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  for (guint i = 0; i < survey->paths->len; i++)
    if (lw_path_is_source (survey->paths->pdata[i]) || lw_path_is_header (survey->paths->pdata[i]))
      add_stamp (survey, survey->paths->pdata[i]);
  survey->commands = lw_compile_commands_find (project->root, project->program);
  if (survey->commands != NULL)
    add_stamp (survey, survey->commands);
}

static void
write_commands (gpointer data)
{
  Survey *survey = data;
  g_autoptr (JsonArray) entries = NULL;

  if (survey->commands != NULL)
    entries = lw_compile_commands_read (survey->commands, survey->folder, &survey->unusable);
  if (entries == NULL)
    entries = lw_compile_commands_guess (survey->paths, survey->project->root, survey->folder);
  g_mkdir_with_parents (survey->folder, 0700);
  lw_compile_commands_write (entries, survey->folder, &survey->error);
}

/* A source whose text clangd is given may change, since nothing else depends on it. */
static gboolean
is_current (LwClangdKeeper *self, GHashTable *stamps)
{
  GHashTable *texts = self->clangd != NULL ? lw_clangd_get_texts (self->clangd) : NULL;
  const LwFileStamp *stamp;
  GHashTableIter iter;
  const char *path;

  if (self->stamps == NULL || g_hash_table_size (self->stamps) != g_hash_table_size (stamps) ||
      (texts != NULL && g_hash_table_size (texts) > MAX_OPEN_FILES))
    return FALSE;

  g_hash_table_iter_init (&iter, stamps);
  while (g_hash_table_iter_next (&iter, (gpointer *) &path, (gpointer *) &stamp))
    {
      const LwFileStamp *before = g_hash_table_lookup (self->stamps, path);

      if (before == NULL ||
          (!lw_file_stamp_equal (*before, *stamp) &&
           (texts == NULL || !g_hash_table_contains (texts, path) || !lw_path_is_source (path))))
        return FALSE;
    }
  return TRUE;
}

static char *
choose_folder (LwClangdKeeper *self, const char *root)
{
  g_autofree char *key = g_compute_checksum_for_string (G_CHECKSUM_SHA1, root, -1);

  return self->is_persistent
             ? g_build_filename (g_get_user_cache_dir (), "lanewise", "clangd", key, NULL)
             : g_build_filename (self->scratch->path, key, NULL);
}

static gboolean
start (LwClangdKeeper *self, const char *program, Survey *survey, GError **error)
{
  g_autoptr (LwClangd) clangd = NULL;
  g_autofree char *folder = NULL;

  lw_clangd_keeper_stop (self);
  self->stamps = g_hash_table_ref (survey->stamps);
  g_clear_pointer (&self->scratch, lw_scratch_free);
  if ((self->scratch = lw_scratch_new ("lanewise-clangd-XXXXXX", error)) == NULL)
    return FALSE;

  survey->folder = folder = choose_folder (self, survey->project->root);
  lw_fiber_run_in_thread (write_commands, survey);
  if (survey->unusable != NULL)
    lw_log_add_at (self->log, LW_LOG_WARNING, survey->commands, 0,
                   _ ("“%s” cannot be used, so clangd has to guess the compiler’s flags. %s"),
                   survey->commands, survey->unusable->message);
  if (survey->error != NULL)
    {
      g_propagate_error (error, g_steal_pointer (&survey->error));
      return FALSE;
    }
  if (g_cancellable_set_error_if_cancelled (survey->cancellable, error) ||
      (clangd = lw_clangd_new (program, folder, self->scratch->path, error)) == NULL)
    return FALSE;

  self->clangd = g_object_ref (clangd);
  self->start_time = g_get_monotonic_time ();
  return lw_clangd_initialize (clangd, folder, error);
}

static void
refresh_texts (LwClangd *clangd, GHashTable *unsaved)
{
  g_autofree gpointer *paths = g_hash_table_get_keys_as_array (lw_clangd_get_texts (clangd), NULL);

  for (guint i = 0; paths[i] != NULL; i++)
    {
      g_autoptr (GRefString) text = lw_source_dup_text (unsaved, paths[i]);

      if (text != NULL)
        lw_clangd_set_text (clangd, paths[i], text);
    }
}

LwClangd *
lw_clangd_keeper_dup (LwClangdKeeper *self,
                      const LwClangdProject *project,
                      GHashTable *unsaved,
                      GCancellable *cancellable)
{
  g_autofree char *program = lw_spawn_find_program ("clangd");
  g_auto (Survey) survey = { project, cancellable };
  g_autoptr (GError) error = NULL;

  /* It would read the namesakes of another machine's files. */
  if (program == NULL || lw_path_is_far (project->root))
    return NULL;
  lw_fiber_run_in_thread (list_files, &survey);
  if (g_cancellable_is_cancelled (cancellable))
    return NULL;
  if (!is_current (self, survey.stamps) && !start (self, program, &survey, &error))
    lw_clangd_keeper_note_failure (self, error);
  if (self->clangd == NULL)
    return NULL;

  refresh_texts (self->clangd, unsaved);
  return g_object_ref (self->clangd);
}
