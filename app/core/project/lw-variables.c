#include "core/project/lw-variables.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-spawn.h"
#include "core/base/lw-text.h"
#include "core/base/lw-words.h"

/* Of settings that name settings. */
#define MAX_DEPTH 2
#define MAX_NAME_LENGTH 200
/* The kernel's limit for one argument. */
#define MAX_LENGTH (128 << 10)

typedef char *(*LookUpFunc) (LwVariables *self, const char *name);

static char *block (LwVariables *self, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Returns no value. */
static char *
block (LwVariables *self, const char *format, ...)
{
  va_list arguments;

  self->is_incomplete = TRUE;
  va_start (arguments, format);
  if (self->obstacle == NULL)
    self->obstacle = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  return NULL;
}

static void
note_unknown (LwVariables *self, const char *prefix, const char *name)
{
  g_autofree char *text = lw_bytes_to_text (name);

  if (self->unknown == NULL)
    self->unknown =
        g_strdup_printf (_ ("The configuration “%s” uses the unknown variable ${%s%s}."),
                         lw_member_get_string (self->configuration, "name"), prefix, text);
}

/* No program could make sense of such a variable, so none is started with it. */
static char *
refuse (LwVariables *self, const char *prefix, const char *name)
{
  g_clear_pointer (&self->unknown, g_free);
  note_unknown (self, prefix, name);
  return block (self, "%s", self->unknown);
}

static char *
dup_relative (const char *path, const char *folder)
{
  g_autoptr (GFile) parent = g_file_new_for_path (folder);
  g_autoptr (GFile) file = g_file_new_for_path (path);
  char *relative = g_file_get_relative_path (parent, file);

  return relative != NULL ? relative : g_strdup (g_file_equal (parent, file) ? "." : path);
}

static char *
look_up_file (LwVariables *self, const char *name)
{
  const char *path = self->context->file;
  g_autofree char *folder = path != NULL ? g_path_get_dirname (path) : NULL;
  const char *base = path != NULL ? strrchr (path, '/') + 1 : "";
  const char *dot = *base != '\0' ? strrchr (base + 1, '.') : NULL;

  if (path == NULL)
    return block (self, _ ("The configuration “%s” uses ${%s}. Open the file to debug first."),
                  lw_member_get_string (self->configuration, "name"), name);
  if (g_str_equal (name, "fileBasename"))
    return g_strdup (base);
  if (g_str_equal (name, "fileBasenameNoExtension"))
    return g_strndup (base, dot != NULL ? (gsize) (dot - base) : strlen (base));
  if (g_str_equal (name, "fileExtname"))
    return g_strdup (dot != NULL ? dot : "");
  if (g_str_equal (name, "fileDirnameBasename"))
    return g_path_get_basename (folder);
  if (g_str_has_suffix (name, "Dirname"))
    path = folder;
  return g_str_has_prefix (name, "relative") ? dup_relative (path, self->root) : g_strdup (path);
}

static char *
look_up_place (LwVariables *self, const char *name)
{
  if (g_str_equal (name, "userHome"))
    return lw_machine_dup_home_dir (self->machine);
  if (g_str_equal (name, "pathSeparator") || g_str_equal (name, "/"))
    return g_strdup ("/");
  if (g_str_has_suffix (name, "name") || g_str_has_suffix (name, "Name"))
    return g_path_get_basename (self->root);
  return g_strdup (self->root);
}

static char *
look_up_folder (LwVariables *self, const char *name)
{
  g_autofree char *own = g_path_get_basename (self->root);
  char *path = lw_member_dup_bytes (self->context->folders, name);

  if (path != NULL)
    return path;
  return g_str_equal (name, own) ? g_strdup (self->root) : refuse (self, "workspaceFolder:", name);
}

static char *
look_up_environment (LwVariables *self, const char *name)
{
  const char *value = lw_machine_getenv (self->machine, name);

  return g_strdup (value != NULL ? value : "");
}

static char *
dup_setting (LwVariables *self, const char *name)
{
  JsonNode *node = lw_member_get (self->context->settings, name);
  const char *text = lw_json_node_get_string (node);
  char *value;

  if (text == NULL || self->depth == MAX_DEPTH)
    return NULL;
  self->depth++;
  value = lw_variables_expand (self, text);
  self->depth--;
  return value;
}

/* The settings' interpreter, a virtual environment, or the system's. */
static char *
find_python (LwVariables *self)
{
  const char *environments[] = { lw_machine_getenv (self->machine, "VIRTUAL_ENV"), ".venv",
                                 "venv" };
  g_autofree char *named = dup_setting (self, "python.defaultInterpreterPath");
  g_autofree char *path = named != NULL ? g_canonicalize_filename (named, self->root) : NULL;
  char *found = NULL;

  if (named != NULL)
    found = lw_spawn_find_program_on (self->machine, strchr (named, '/') != NULL ? path : named);
  for (guint i = 0; found == NULL && i < G_N_ELEMENTS (environments); i++)
    if (environments[i] != NULL)
      {
        g_autofree char *folder = g_canonicalize_filename (environments[i], self->root);
        g_autofree char *python = g_build_filename (folder, "bin", "python", NULL);

        found = lw_spawn_find_program_on (self->machine, python);
      }
  if (found == NULL)
    found = lw_spawn_find_program_on (self->machine, "python3");
  return found != NULL ? found
                       : block (self, _ ("No Python interpreter was found. Put python3 on PATH."));
}

static char *
look_up_setting (LwVariables *self, const char *name)
{
  char *value = dup_setting (self, name);

  if (value == NULL && lw_text_matches (name, "^python\\.(pythonPath|defaultInterpreterPath)$"))
    return find_python (self);
  return value != NULL ? value : refuse (self, "config:", name);
}

static char *
ask (LwVariables *self, const char *id, JsonObject *input)
{
  JsonArray *options = lw_member_get_array (input, "options");
  const char *answer = lw_json_node_get_string (lw_member_get (self->context->answers, id));

  json_object_set_object_member (self->questions, id, json_object_ref (input));
  if (answer == NULL)
    answer = lw_json_node_get_string (lw_member_get (input, "default"));
  if (answer == NULL && lw_elements_count (options) > 0)
    answer = lw_json_node_get_string (json_array_get_element (options, 0));
  if (answer != NULL)
    return lw_bytes_from_text (answer);
  return block (self,
                _ ("The input “%s” has no value. In a script, give it one with “input %s VALUE”."),
                id, id);
}

static char *
look_up_input (LwVariables *self, const char *id)
{
  JsonObject *input =
      lw_member_get_object (lw_member_get_object (self->configuration, "inputs"), id);

  return input != NULL ? ask (self, id, input) : refuse (self, "input:", id);
}

const LwBuildTarget *
lw_variables_use_target (LwVariables *self)
{
  LwBuildSystem *system = self->context->build_system;
  const char *name = lw_member_get_string (self->configuration, "target");

  self->uses_build_system = self->uses_target = TRUE;
  if (system == NULL)
    block (self,
           _ ("The configuration “%s” runs a target, but the project has no CMakeLists.txt or "
              "meson.build."),
           lw_member_get_string (self->configuration, "name"));
  else if (self->target == NULL && name != NULL)
    block (self, _ ("The project has no executable target “%s”."), name);
  else if (self->target == NULL)
    block (self, _ ("The project has no executable target."));
  return self->target;
}

/* @name is that of a command of CMake Tools, such as "getLaunchTargetDirectory". */
static char *
look_up_cmake (LwVariables *self, const char *name)
{
  LwBuildSystem *system = self->context->build_system;
  const LwPreset *preset = system != NULL ? lw_build_system_get_preset (system) : NULL;
  const LwBuildTarget *target;

  if (lw_text_matches (name,
                       "^((getL|l)aunchTarget(Path|Directory|Filename|Name)|buildTargetName)$"))
    {
      self->follows_choice |=
          !self->uses_target && lw_member_get (self->configuration, "target") == NULL;
      if ((target = lw_variables_use_target (self)) == NULL)
        return NULL;
      if (g_str_has_suffix (name, "Directory"))
        return g_path_get_dirname (target->program);
      if (g_str_has_suffix (name, "Filename"))
        return g_path_get_basename (target->program);
      return g_strdup (g_str_has_suffix (name, "Path") ? target->program : target->name);
    }

  if (g_str_has_prefix (name, "activeFolder"))
    return look_up_place (self, name);
  if (preset == NULL ||
      !lw_text_matches (name, "^(buildDirectory|buildType|active(Configure|Build)PresetName)$"))
    return refuse (self, "command:cmake.", name);

  self->uses_build_system = TRUE;
  if (g_str_equal (name, "buildType"))
    return g_strdup (preset->build_type != NULL ? preset->build_type : "Debug");
  return g_strdup (g_str_equal (name, "buildDirectory") ? preset->folder : preset->name);
}

static char *
look_up_command (LwVariables *self, const char *name)
{
  g_autoptr (JsonObject) input = json_object_new ();

  if (g_str_has_prefix (name, "cmake."))
    return look_up_cmake (self, name + strlen ("cmake."));
  if (g_str_equal (name, "python.interpreterPath"))
    return find_python (self);
  if (lw_text_matches (name, "^(\\w+\\.)?pick(My|Native|Remote)?Process$"))
    {
      /* The question comes before the connection, so there is no list to choose from. */
      if (self->machine != NULL)
        json_object_set_string_member (input, "description", _ ("The ID of the process there"));
      return ask (self, self->machine != NULL ? "pid" : LW_PROCESS_INPUT, input);
    }
  if (!g_str_equal (name, "pickArgs"))
    return refuse (self, "command:", name);

  json_object_set_string_member (input, "description", _ ("Arguments"));
  json_object_set_string_member (input, "default", "");
  return ask (self, "arguments", input);
}

/* @name loses the prefix that chooses the function. NULL for a name that is none of ours. */
static LookUpFunc
classify (const char **name)
{
  static const struct
  {
    const char *prefix;
    LookUpFunc func;
  } families[] = {
    { "env:", look_up_environment },
    { "config:", look_up_setting },
    { "input:", look_up_input },
    { "command:", look_up_command },
    { "workspaceFolder:", look_up_folder },
    { "workspaceRoot:", look_up_folder },
  };

  for (guint i = 0; i < G_N_ELEMENTS (families); i++)
    if (g_str_has_prefix (*name, families[i].prefix))
      {
        *name += strlen (families[i].prefix);
        return families[i].func;
      }
  if (lw_text_matches (*name, "^(file(Basename(NoExtension)?|Extname|Dirname(Basename)?)?"
                              "|relativeFile(Dirname)?)\\z"))
    return look_up_file;
  if (lw_text_matches (*name, "^(workspace(Folder(Basename)?|Root(FolderName)?)|fileWorkspaceFolder"
                              "|cwd|userHome|pathSeparator|/)\\z"))
    return look_up_place;
  return NULL;
}

gboolean
lw_is_shell_variable (const char *name)
{
  return classify (&name) == NULL;
}

/* A command may have a variable of its own that is called "file". */
static gboolean
is_assigned (const char *command, const char *name)
{
  return g_str_equal (name, "file") &&
         lw_text_matches (command, "(^|[\\s;(])(for file |read (-r )?file|file=)");
}

/* With an @environment, the result is for a shell. */
static char *
substitute (LwVariables *self, const char *text, GStrvBuilder *environment)
{
  g_autofree char *bytes = lw_bytes_from_text (text);
  GString *result = g_string_new (NULL);

  for (const char *p = bytes; *p != '\0'; p++)
    {
      const char *end = !self->context->is_bare && p[0] == '$' && p[1] == '{'
                            ? memchr (p, '}', strnlen (p, MAX_NAME_LENGTH))
                            : NULL;
      g_autofree char *whole = end != NULL ? g_strndup (p + 2, (gsize) (end - p - 2)) : NULL;
      const char *name = whole;
      gboolean is_ours = name != NULL && result->len < MAX_LENGTH &&
                         (environment == NULL || !is_assigned (bytes, name));
      LookUpFunc look_up = is_ours ? classify (&name) : NULL;
      g_autofree char *value = look_up != NULL ? look_up (self, name) : NULL;
      g_autofree char *variable = NULL;

      if (look_up == NULL && is_ours && environment == NULL)
        note_unknown (self, "", name);
      if (value == NULL)
        {
          g_string_append_c (result, *p);
          continue;
        }

      p = end;
      if (environment == NULL)
        {
          g_string_append (result, value);
          continue;
        }
      g_strcanon (whole, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '_');
      variable = g_strdup_printf ("LANEWISE_%s=%s", whole, value);
      g_strv_builder_add (environment, variable);
      g_string_append_printf (result, "${LANEWISE_%s}", whole);
    }
  return g_string_free (result, FALSE);
}

char *
lw_variables_expand (LwVariables *self, const char *text)
{
  return substitute (self, text, NULL);
}

char *
lw_variables_expand_command (LwVariables *self, const char *text, GStrvBuilder *environment)
{
  return substitute (self, text, environment);
}

void
lw_variables_init (LwVariables *self, JsonObject *configuration, const LwLaunchContext *context)
{
  LwBuildSystem *system = context->build_system;
  const GPtrArray *targets = system != NULL ? lw_build_system_get_targets (system) : NULL;
  const char *own = lw_member_get_string (configuration, "target");
  g_autofree char *root = lw_member_dup_bytes (configuration, "root");

  *self = (LwVariables){ context, configuration,
                         g_canonicalize_filename (root != NULL ? root : ".", context->folder),
                         .questions = json_object_new () };
  if (targets == NULL || targets->len == 0)
    return;
  self->target = lw_build_system_find_target (system, own != NULL ? own : context->target);
  if (self->target == NULL && own == NULL)
    self->target = targets->pdata[0];
}

void
lw_variables_clear (LwVariables *self)
{
  g_free (self->root);
  g_clear_pointer (&self->questions, json_object_unref);
  g_free (self->obstacle);
  g_free (self->unknown);
}
