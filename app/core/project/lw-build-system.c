#include "core/project/lw-build-system-private.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-error.h"
#include "core/base/lw-file.h"
#include "core/base/lw-words.h"
#include "core/project/lw-lone-source.h"

static void
preset_free (gpointer data)
{
  LwPreset *preset = data;

  g_free (preset->name);
  g_free (preset->folder);
  g_free (preset->build_type);
  g_free (preset);
}

static void
target_free (gpointer data)
{
  LwBuildTarget *target = data;

  g_free (target->name);
  g_free (target->program);
  g_strfreev (target->sources);
  g_free (target);
}

LwBuildSystem *
lw_build_system_detect (const char *folder)
{
  static const LwBuildTool *const tools[] = { &lw_cmake, &lw_meson };

  for (guint i = 0; i < G_N_ELEMENTS (tools); i++)
    {
      g_autofree char *path = g_build_filename (folder, tools[i]->project_file, NULL);
      LwBuildSystem *self;

      if (!lw_file_test (path, G_FILE_TEST_IS_REGULAR))
        continue;
      self = g_new0 (LwBuildSystem, 1);
      self->tool = tools[i];
      self->folder = g_strdup (folder);
      self->presets = g_ptr_array_new_with_free_func (preset_free);
      self->targets = g_ptr_array_new_with_free_func (target_free);
      return self;
    }
  return NULL;
}

void
lw_build_system_free (LwBuildSystem *self)
{
  g_free (self->folder);
  g_ptr_array_unref (self->presets);
  g_ptr_array_unref (self->targets);
  g_free (self);
}

const char *
lw_build_system_get_name (LwBuildSystem *self)
{
  return self->tool->name;
}

const char *
lw_build_system_get_program (LwBuildSystem *self)
{
  return self->tool->program;
}

const GPtrArray *
lw_build_system_get_presets (LwBuildSystem *self)
{
  return self->presets;
}

const LwPreset *
lw_build_system_get_preset (LwBuildSystem *self)
{
  return self->preset;
}

const LwPreset *
lw_build_system_find_preset (LwBuildSystem *self, const char *name)
{
  for (guint i = 0; i < self->presets->len; i++)
    if (g_strcmp0 (((LwPreset *) self->presets->pdata[i])->name, name) == 0)
      return self->presets->pdata[i];
  return NULL;
}

void
lw_build_system_add_preset (LwBuildSystem *self, const LwPreset *preset)
{
  LwPreset copy = { g_strdup (preset->name), g_canonicalize_filename (preset->folder, self->folder),
                    g_strdup (preset->build_type), preset->is_own };

  g_ptr_array_add (self->presets, g_memdup2 (&copy, sizeof copy));
}

static void
read_presets (LwBuildSystem *self, const char *wanted, GPtrArray *notes)
{
  static const LwPreset own[] = {
    { (char *) "Debug", (char *) LW_OWN_BUILD_FOLDER "debug", (char *) "Debug", TRUE },
    { (char *) "Release", (char *) LW_OWN_BUILD_FOLDER "release", (char *) "RelWithDebInfo", TRUE },
  };

  g_ptr_array_set_size (self->presets, 0);
  if (self->tool->add_presets != NULL)
    self->tool->add_presets (self, notes);
  for (guint i = 0; i < G_N_ELEMENTS (own); i++)
    if (lw_build_system_find_preset (self, own[i].name) == NULL)
      lw_build_system_add_preset (self, &own[i]);

  self->preset = lw_build_system_find_preset (self, wanted);
  for (guint i = 0; self->preset == NULL && i < self->presets->len; i++)
    if (g_strcmp0 (((LwPreset *) self->presets->pdata[i])->build_type, "Debug") == 0)
      self->preset = self->presets->pdata[i];
  if (self->preset == NULL)
    self->preset = lw_build_system_find_preset (self, "Debug");
}

const GPtrArray *
lw_build_system_get_targets (LwBuildSystem *self)
{
  return self->targets;
}

const LwBuildTarget *
lw_build_system_find_target (LwBuildSystem *self, const char *name)
{
  for (guint i = 0; i < self->targets->len; i++)
    if (g_strcmp0 (((LwBuildTarget *) self->targets->pdata[i])->name, name) == 0)
      return self->targets->pdata[i];
  return NULL;
}

void
lw_build_system_add_target (LwBuildSystem *self, const LwBuildTarget *target)
{
  LwBuildTarget copy = { g_strdup (target->name),
                         g_canonicalize_filename (target->program, self->preset->folder),
                         g_new0 (char *, g_strv_length (target->sources) + 1) };

  for (guint i = 0; target->sources[i] != NULL; i++)
    copy.sources[i] = g_canonicalize_filename (target->sources[i], self->folder);
  g_ptr_array_add (self->targets, g_memdup2 (&copy, sizeof copy));
}

static int
compare_targets (gconstpointer a, gconstpointer b)
{
  return g_ascii_strcasecmp ((*(LwBuildTarget *const *) a)->name,
                             (*(LwBuildTarget *const *) b)->name);
}

void
lw_build_system_reload (LwBuildSystem *self, const char *preset, GPtrArray *notes)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *index = NULL;
  LwFileStamp stamp = { 0 };

  read_presets (self, preset, notes);
  if ((index = self->tool->find_index (self)) != NULL)
    stamp = lw_file_stamp_get (index);
  if (lw_file_stamp_equal (stamp, self->index))
    return;

  g_ptr_array_set_size (self->targets, 0);
  if (index != NULL && !self->tool->add_targets (self, index, &error))
    {
      g_ptr_array_add (notes, g_strdup (error->message));
      stamp = (LwFileStamp){ 0 };
    }
  g_ptr_array_sort (self->targets, compare_targets);
  self->index = stamp;
}

/* A build notices changes to the project's files by itself, but not those to a preset. */
gboolean
lw_build_system_is_configured (LwBuildSystem *self)
{
  return self->index.modified != 0 &&
         (self->preset->is_own || self->index.modified >= self->presets_modified);
}

char *
lw_build_system_quote_path (LwBuildSystem *self, const char *path)
{
  gsize length = strlen (self->folder);
  gboolean is_inside =
      g_str_has_prefix (path, self->folder) && path[length] == '/' && path[length + 1] != '-';

  return lw_word_quote (is_inside ? path + length + 1 : path);
}

gboolean
lw_build_system_write (LwBuildSystem *self, const char *name, const char *text, GError **error)
{
  g_autofree char *path = g_build_filename (self->preset->folder, name, NULL);
  g_autofree char *folder = g_path_get_dirname (path);

  if (!lw_file_make_folder (folder, 0777))
    return lw_fail (error, LW_ERROR_FAILED, _ ("Cannot create the folder “%s”: %s."), folder,
                    g_strerror (errno));
  return lw_file_save (path, text, strlen (text), error);
}

char *
lw_build_system_prepare_configure (LwBuildSystem *self, GError **error)
{
  return self->tool->prepare_configure (self, error);
}

char *
lw_build_system_dup_build (LwBuildSystem *self, const LwBuildTarget *target)
{
  return self->tool->dup_build (self, target);
}

char *
lw_build_system_dup_clean (LwBuildSystem *self)
{
  return self->tool->dup_clean (self);
}

const char *
lw_build_target_find_main (const LwBuildTarget *self)
{
  for (char **source = self->sources; *source != NULL; source++)
    if (lw_source_defines_main (*source))
      return *source;
  return NULL;
}
