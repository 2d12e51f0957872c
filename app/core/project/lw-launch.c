#include "core/project/lw-launch.h"

#include <string.h>

#include "core/base/lw-words.h"
#include "core/project/lw-environment-file.h"
#include "core/project/lw-store.h"
#include "core/system/lw-toolkit.h"

typedef struct
{
  JsonObject *configuration;
  const char *folder;
  gboolean has_variables;
} Source;

char *
lw_launch_lookup_variable (const char *name, const char *folder)
{
  if (g_str_equal (name, "workspaceFolder") || g_str_equal (name, "workspaceRoot") ||
      g_str_equal (name, "cwd"))
    return g_strdup (folder);
  if (g_str_equal (name, "workspaceFolderBasename"))
    return g_path_get_basename (folder);
  if (g_str_equal (name, "userHome"))
    return g_strdup (g_get_home_dir ());
  if (g_str_equal (name, "pathSeparator") || g_str_equal (name, "/"))
    return g_strdup ("/");
  if (g_str_has_prefix (name, "env:"))
    return g_strdup (g_getenv (name + 4) != NULL ? g_getenv (name + 4) : "");
  return NULL;
}

/* What only looks like a variable stays as it was typed. */
static char *
expand (const Source *source, const char *text)
{
  g_autofree char *bytes = lw_bytes_from_text (text);
  GString *result = g_string_new (NULL);

  for (const char *p = bytes; *p != '\0'; p++)
    {
      const char *end =
          source->has_variables && g_str_has_prefix (p, "${") ? strchr (p, '}') : NULL;
      g_autofree char *name = end != NULL ? g_strndup (p + 2, (gsize) (end - p - 2)) : NULL;
      g_autofree char *value =
          name != NULL ? lw_launch_lookup_variable (name, source->folder) : NULL;

      if (value != NULL)
        {
          g_string_append (result, value);
          p = end;
        }
      else
        g_string_append_c (result, *p);
    }
  return g_string_free (result, FALSE);
}

static char *
expand_path (const Source *source, const char *text)
{
  g_autofree char *path = text != NULL ? expand (source, text) : NULL;

  if (path == NULL)
    return NULL;
  if (g_str_has_prefix (path, "~/"))
    return g_canonicalize_filename (path + 2, g_get_home_dir ());
  return g_canonicalize_filename (path, source->folder);
}

static char *
dup_path (const Source *source, const char *key)
{
  return expand_path (source, lw_member_get_string (source->configuration, key));
}

static GStrv
dup_words (const Source *source, const char *key)
{
  GStrv words = lw_configuration_dup_words (source->configuration, key);

  for (guint i = 0; words[i] != NULL; i++)
    {
      g_autofree char *text = words[i];

      words[i] = expand (source, text);
    }
  return words;
}

static gboolean
is_bare_name (const char *text)
{
  return strpbrk (text, "/$") == NULL;
}

/* A bare name that the project neither holds nor builds, such as python3, is looked up on PATH. */
static char *
find_program (const Source *source)
{
  const char *text = lw_member_get_string (source->configuration, "program");
  g_autofree char *path = expand_path (source, text);
  char *found = NULL;

  if (is_bare_name (text) && !g_file_test (path, G_FILE_TEST_EXISTS) &&
      lw_member_get_string (source->configuration, "build") == NULL)
    found = g_find_program_in_path (text);
  return found != NULL ? found : g_steal_pointer (&path);
}

/* A bare name is looked for where the toolkit is, too. */
static char *
find_debugger (const Source *source, const char *text)
{
  g_autofree char *name = expand (source, text);
  char *found;

  if (strchr (name, '/') != NULL)
    return expand_path (source, text);
  found = *name != '\0' ? lw_toolkit_find (name) : NULL;
  return found != NULL || *name == '\0' ? found : g_steal_pointer (&name);
}

static void
read_pairs (LwLaunch *self, const Source *source)
{
  JsonObject *variables = lw_member_get_object (source->configuration, "environment");
  JsonObject *mappings = lw_member_get_object (source->configuration, "source_mappings");
  g_autoptr (GList) names = variables != NULL ? json_object_get_members (variables) : NULL;
  g_autoptr (GList) folders = mappings != NULL ? json_object_get_members (mappings) : NULL;
  g_autoptr (GStrvBuilder) environment = g_strv_builder_new ();

  for (GList *name = names; name != NULL; name = name->next)
    {
      g_autofree char *value =
          expand (source, json_object_get_string_member (variables, name->data));
      g_autofree char *bytes = lw_bytes_from_text (name->data);
      g_autofree char *pair = g_strconcat (bytes, "=", value, NULL);

      if (lw_is_variable_name (bytes))
        g_strv_builder_add (environment, pair);
    }
  self->target->environment = g_strv_builder_end (environment);

  for (GList *from = folders; from != NULL; from = from->next)
    {
      g_ptr_array_add (self->mappings, expand (source, from->data));
      g_ptr_array_add (self->mappings,
                       expand_path (source, json_object_get_string_member (mappings, from->data)));
    }
}

LwLaunch *
lw_launch_new (JsonObject *configuration, const char *folder, gboolean is_project)
{
  const Source source = { configuration, folder, is_project };
  const char *debugger = lw_member_get_string (configuration, "debugger");
  const char *remote = lw_member_get_string (configuration, "remote");
  g_autofree char *program = find_program (&source);
  LwLaunch *self = g_new0 (LwLaunch, 1);
  LwTarget *target = self->target =
      remote != NULL ? lw_target_new_remote (remote, program) : lw_target_new_for_file (program);

  target->arguments = dup_words (&source, "arguments");
  target->folder = dup_path (&source, "folder");
  if (target->folder == NULL && is_project)
    target->folder = g_strdup (folder);
  if (debugger != NULL)
    target->debugger = find_debugger (&source, debugger);
  if (remote != NULL)
    target->server_command = lw_member_dup_bytes (configuration, "server_command");
  target->debugger_arguments = dup_words (&source, "debugger_arguments");
  target->stop_at_entry = lw_member_get_boolean (configuration, "stop_at_entry", FALSE);
  target->break_on_launch = lw_member_get_boolean (configuration, "break_on_launch", FALSE);
  target->break_on_api_error = lw_member_get_boolean (configuration, "break_on_api_error", FALSE);

  self->build = lw_member_dup_bytes (configuration, "build");
  self->environment_file = dup_path (&source, "environment_file");
  self->notes = g_ptr_array_new_with_free_func (g_free);
  self->mappings = g_ptr_array_new_with_free_func (g_free);
  read_pairs (self, &source);
  return self;
}

void
lw_launch_free (LwLaunch *self)
{
  lw_target_free (self->target);
  g_free (self->build);
  g_free (self->environment_file);
  g_ptr_array_unref (self->notes);
  g_ptr_array_unref (self->mappings);
  g_free (self);
}

char *
lw_launch_dup_debugger_command (const LwLaunch *self)
{
  char *debugger[] = { self->target->debugger, NULL };
  g_autofree char *path = lw_words_join (debugger);
  g_autofree char *arguments = lw_words_join (self->target->debugger_arguments);

  if (*path == '\0' && *arguments == '\0')
    return NULL;
  return g_strchomp (g_strjoin (" ", *path != '\0' ? path : "cuda-gdb", arguments, NULL));
}

gboolean
lw_launch_read_environment_file (LwLaunch *self, GError **error)
{
  g_autoptr (GStrvBuilder) environment = g_strv_builder_new ();
  g_autofree char *text = NULL;
  g_auto (GStrv) variables = NULL;
  gsize size;

  if (self->environment_file == NULL)
    return TRUE;
  if ((text = lw_store_read_bytes (self->environment_file, &size, error)) == NULL)
    return FALSE;
  if ((variables = lw_environment_file_parse (text, size, self->notes, error)) == NULL)
    {
      g_prefix_error (error, "%s: ", self->environment_file);
      return FALSE;
    }

  g_strv_builder_addv (environment, (const char **) variables);
  g_strv_builder_addv (environment, (const char **) self->target->environment);
  g_strfreev (self->target->environment);
  self->target->environment = g_strv_builder_end (environment);
  return TRUE;
}
