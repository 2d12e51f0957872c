#include "core/project/lw-launch.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-file-access.h"
#include "core/base/lw-text.h"
#include "core/base/lw-words.h"
#include "core/project/lw-environment-file.h"
#include "core/project/lw-lone-source.h"
#include "core/project/lw-store.h"
#include "core/system/lw-toolkit.h"

static const char *
get_text (LwVariables *variables, const char *key)
{
  return lw_member_get_string (variables->configuration, key);
}

static char *
expand_path (LwVariables *variables, const char *text)
{
  g_autofree char *path = text != NULL ? lw_variables_expand (variables, text) : NULL;
  g_autofree char *home = NULL;

  if (path == NULL)
    return NULL;
  if (!g_str_equal (path, "~") && !g_str_has_prefix (path, "~/"))
    return lw_path_resolve (path, variables->root);
  home = lw_machine_dup_home_dir (variables->machine);
  return lw_path_resolve (path + 1 + strspn (path + 1, "/"), home);
}

static char *
dup_path (LwVariables *variables, const char *key)
{
  return expand_path (variables, get_text (variables, key));
}

/* An answer that stands for a whole command line has several words. */
static GStrv
dup_words (LwVariables *variables, const char *key)
{
  g_auto (GStrv) written = lw_configuration_dup_words (variables->configuration, key);
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();

  for (char **word = written; *word != NULL; word++)
    {
      g_autofree char *value = lw_variables_expand (variables, *word);
      gboolean is_line =
          g_str_equal (*word, "${command:pickArgs}") ||
          (get_text (variables, key) != NULL && g_str_has_prefix (*word, "${input:"));
      g_auto (GStrv) parts = is_line ? lw_words_split (value, NULL) : NULL;

      if (parts != NULL)
        g_strv_builder_addv (words, (const char **) parts);
      else
        g_strv_builder_add (words, value);
    }
  return g_strv_builder_end (words);
}

/* The value of a variable stays within its word. NULL if there is none. */
static char *
dup_command (LwVariables *variables, const char *key)
{
  const char *text = get_text (variables, key);
  g_auto (GStrv) words =
      text != NULL && strchr (text, '$') != NULL ? lw_words_split (text, NULL) : NULL;

  for (char **word = words; word != NULL && *word != NULL; word++)
    {
      g_autofree char *written = *word;

      *word = lw_variables_expand (variables, written);
    }
  if (words != NULL)
    return lw_words_join (words);
  return text != NULL && *text != '\0' ? lw_bytes_from_text (text) : NULL;
}

static gboolean
is_bare_name (const char *text)
{
  return strpbrk (text, "/$") == NULL;
}

/* An entry of launch.json names the program where its author builds it. If that has not been done
 * here, it means the target that makes a file of the same name. */
static const LwBuildTarget *
use_namesake (LwVariables *variables, const char *path)
{
  LwBuildSystem *system = variables->context->build_system;
  const GPtrArray *targets = system != NULL ? lw_build_system_get_targets (system) : NULL;
  const LwBuildTarget *found = NULL;
  guint count = 0;

  if (system == NULL || get_text (variables, "build") != NULL ||
      get_text (variables, "process") != NULL || variables->uses_target ||
      lw_file_test (path, G_FILE_TEST_EXISTS))
    return NULL;

  for (guint i = 0; i < targets->len; i++)
    if (g_str_has_suffix (((LwBuildTarget *) targets->pdata[i])->program, strrchr (path, '/')))
      {
        found = targets->pdata[i];
        count++;
      }
  variables->uses_build_system |= !lw_build_system_is_configured (system);
  if (count != 1)
    return NULL;
  variables->target = found;
  return lw_variables_use_target (variables);
}

/* A bare name that the project neither holds nor builds, such as python3, is looked up on PATH.
 * The project's folder stands in for a program that is not known yet. */
static char *
find_program (LwVariables *variables)
{
  const char *text = get_text (variables, "program");
  g_autofree char *path = expand_path (variables, text);
  const LwBuildTarget *target =
      get_text (variables, "target") != NULL ? lw_variables_use_target (variables) : NULL;
  char *found = NULL;

  if (variables->unknown != NULL && variables->obstacle == NULL)
    variables->obstacle = g_strdup (variables->unknown);
  if (text == NULL || variables->is_incomplete)
    return lw_machine_dup_path (variables->machine,
                                text == NULL && target != NULL ? target->program : variables->root);

  if (is_bare_name (text) && !lw_file_test (path, G_FILE_TEST_EXISTS) &&
      get_text (variables, "build") == NULL)
    found = variables->machine != NULL ? lw_spawn_find_program_on (variables->machine, text)
                                       : g_find_program_in_path (text);
  if (found == NULL && (target = use_namesake (variables, path)) != NULL)
    found = lw_machine_dup_path (variables->machine, target->program);
  return found != NULL ? found : g_steal_pointer (&path);
}

/* A bare name is looked for where the toolkit is, too. */
static char *
find_debugger (LwVariables *variables, const char *text)
{
  g_autofree char *name = lw_variables_expand (variables, text);
  char *found;

  if (strchr (name, '/') != NULL)
    return expand_path (variables, text);
  found = *name != '\0' ? lw_toolkit_find_on (variables->machine, name) : NULL;
  return found != NULL || *name == '\0' ? found : g_steal_pointer (&name);
}

static void
read_environment (LwLaunch *self, LwVariables *variables)
{
  JsonObject *values = lw_member_get_object (variables->configuration, "environment");
  g_autoptr (GList) names = values != NULL ? json_object_get_members (values) : NULL;
  g_autoptr (GStrvBuilder) environment = g_strv_builder_new ();

  for (GList *name = names; name != NULL; name = name->next)
    {
      g_autofree char *value =
          lw_variables_expand (variables, json_object_get_string_member (values, name->data));
      g_autofree char *bytes = lw_bytes_from_text (name->data);
      g_autofree char *pair = g_strconcat (bytes, "=", value, NULL);

      if (lw_is_variable_name (bytes))
        g_strv_builder_add (environment, pair);
    }
  self->target->environment = g_strv_builder_end (environment);
}

/* They lead to where the project is. */
static void
read_mappings (LwLaunch *self, LwVariables *variables)
{
  JsonObject *mappings = lw_member_get_object (variables->configuration, "source_mappings");
  g_autoptr (GList) folders = mappings != NULL ? json_object_get_members (mappings) : NULL;

  for (GList *from = folders; from != NULL; from = from->next)
    {
      g_autofree char *compiled = lw_variables_expand (variables, from->data);

      g_ptr_array_add (self->mappings, g_strdup (lw_path_get_native (compiled)));
      g_ptr_array_add (self->mappings, expand_path (variables, json_object_get_string_member (
                                                                   mappings, from->data)));
    }
}

static LwTarget *
new_process_target (LwVariables *variables, const char *program)
{
  g_autofree char *text = lw_variables_expand (variables, get_text (variables, "process"));
  g_autofree char *shown = lw_text_for_display (text);
  gint64 pid;

  if (g_ascii_string_to_signed (text, 10, 1, G_MAXINT, &pid, NULL))
    return lw_target_new_for_process (variables->machine, (int) pid);
  if (variables->obstacle == NULL)
    variables->obstacle = g_strdup_printf (_ ("“%s” is not a process ID."), shown);
  return lw_target_new (LW_TARGET_PROCESS, program);
}

static LwTarget *
new_target (LwLaunch *self, LwVariables *variables)
{
  g_autofree char *program = find_program (variables);
  g_autofree char *address = NULL;

  if (lw_is_lone_source (program))
    {
      self->source = program;
      program = lw_lone_source_dup_program (self->source);
    }
  if (get_text (variables, "remote") != NULL)
    {
      address = lw_variables_expand (variables, get_text (variables, "remote"));
      return lw_target_new_remote (address, program);
    }
  return get_text (variables, "process") != NULL ? new_process_target (variables, program)
                                                 : lw_target_new_for_file (program);
}

static void
read_target (LwLaunch *self, LwVariables *variables)
{
  JsonObject *configuration = variables->configuration;
  LwTarget *target = self->target = new_target (self, variables);

  target->arguments = dup_words (variables, "arguments");
  if (target->kind == LW_TARGET_DUMP)
    lw_target_complete_dump (target, target->arguments, variables->root);
  target->input = dup_path (variables, "stdin");
  target->folder = dup_path (variables, "folder");
  if (target->folder == NULL && (!variables->context->is_bare || self->source != NULL))
    target->folder = g_strdup (variables->root);
  if (get_text (variables, "debugger") != NULL)
    target->debugger = find_debugger (variables, get_text (variables, "debugger"));
  if (target->kind == LW_TARGET_REMOTE)
    target->server_command = lw_member_dup_bytes (configuration, "server_command");
  target->launcher = dup_command (variables, "launcher");
  target->ranks = g_strdup (get_text (variables, "ranks"));
  target->debugger_arguments = dup_words (variables, "debugger_arguments");
  target->debugger_commands = dup_words (variables, "debugger_commands");
  target->stop_at_entry = lw_member_get_boolean (configuration, "stop_at_entry", FALSE);
  target->break_on_launch = lw_member_get_boolean (configuration, "break_on_launch", FALSE);
  target->break_on_api_error = lw_member_get_boolean (configuration, "break_on_api_error", FALSE);
  target->no_recorder = lw_member_get_boolean (configuration, "no_recorder", FALSE);
}

static void
read_step (LwBuildStep *step, LwVariables *variables, const char *key, GStrvBuilder *environment)
{
  step->written = lw_member_dup_bytes (variables->configuration, key);
  if (step->written != NULL)
    step->command = lw_variables_expand_command (variables, get_text (variables, key), environment);
}

/* Takes @command, which runs after what the step has. */
static void
extend_step (LwBuildStep *step, char *command)
{
  g_autofree char *first = step->command;
  g_autofree char *second = command;

  step->command =
      first != NULL ? g_strdup_printf ("(%s\n) && %s", first, second) : g_steal_pointer (&second);
}

static void
read_steps (LwLaunch *self, LwVariables *variables)
{
  LwBuildSystem *system = variables->context->build_system;
  g_autoptr (GStrvBuilder) environment = g_strv_builder_new ();

  read_step (&self->build, variables, "build", environment);
  read_step (&self->clean, variables, "clean", environment);
  self->build_environment = g_strv_builder_end (environment);
  self->build_folder = g_strdup (variables->root);

  self->uses_build_system = system != NULL && variables->uses_build_system;
  if (self->uses_build_system)
    {
      extend_step (&self->build, lw_build_system_dup_build (
                                     system, variables->uses_target ? variables->target : NULL));
      extend_step (&self->clean, lw_build_system_dup_clean (system));
      g_free (self->build_folder);
      self->build_folder = lw_machine_dup_path (variables->machine, variables->context->folder);
    }
  if (self->source != NULL)
    {
      extend_step (&self->build, lw_lone_source_dup_build (self->source));
      extend_step (&self->clean, lw_lone_source_dup_clean (self->source));
    }
}

/* From here on paths are that machine's. If it lacks the project's folder, the configuration's
 * working folder stands for that, or else the one that the command starts in. */
static void
choose_machine (LwLaunch *self, LwVariables *variables)
{
  LwVias *vias = variables->context->vias;
  g_autoptr (LwMachine) own = lw_path_dup_machine (variables->root);
  g_autofree char *root = variables->root;
  g_autofree char *folder = NULL;

  if (vias != NULL && (self->via = lw_vias_find (vias, own)) == NULL &&
      (self->via = lw_vias_get_chosen (vias)) == NULL)
    self->via = lw_vias_get (vias, self->via_command = dup_command (variables, "via"));
  variables->machine = self->via != NULL ? lw_via_get_machine (self->via) : NULL;
  variables->root = lw_machine_dup_path (variables->machine, root);
  if (self->via == NULL || !lw_machine_is_connected (variables->machine) ||
      lw_file_test (variables->root, G_FILE_TEST_IS_DIR))
    return;

  folder = dup_path (variables, "folder");
  g_free (variables->root);
  variables->root = folder != NULL && lw_file_test (folder, G_FILE_TEST_IS_DIR)
                        ? g_steal_pointer (&folder)
                        : lw_machine_dup_current_dir (variables->machine);
}

LwLaunch *
lw_launch_new (JsonObject *configuration, const LwLaunchContext *context)
{
  g_auto (LwVariables) variables = { 0 };
  LwLaunch *self = g_new0 (LwLaunch, 1);

  lw_variables_init (&variables, configuration, context);
  self->notes = g_ptr_array_new_with_free_func (g_free);
  self->mappings = g_ptr_array_new_with_free_func (g_free);
  read_mappings (self, &variables);
  self->environment_file = dup_path (&variables, "environment_file");
  choose_machine (self, &variables);
  read_target (self, &variables);
  if (self->target->machine != variables.machine && variables.obstacle == NULL)
    variables.obstacle = g_strdup_printf (
        _ ("The program of the configuration “%s” is behind a command that it does not name."),
        get_text (&variables, "name"));
  g_set_object (&self->target->machine, variables.machine);
  read_environment (self, &variables);
  read_steps (self, &variables);

  if (variables.uses_target && variables.target != NULL)
    self->target_name = g_strdup (variables.target->name);
  self->follows_choice = variables.follows_choice;
  self->questions = g_steal_pointer (&variables.questions);
  self->obstacle = g_steal_pointer (&variables.obstacle);
  self->target->caveat = g_steal_pointer (&variables.unknown);
  return self;
}

void
lw_launch_free (LwLaunch *self)
{
  lw_target_free (self->target);
  g_free (self->environment_file);
  g_ptr_array_unref (self->notes);
  g_ptr_array_unref (self->mappings);
  g_free (self->build.command);
  g_free (self->build.written);
  g_free (self->clean.command);
  g_free (self->clean.written);
  g_free (self->build_folder);
  g_strfreev (self->build_environment);
  g_free (self->source);
  g_free (self->via_command);
  json_object_unref (self->questions);
  g_free (self->target_name);
  g_free (self->obstacle);
  g_free (self);
}

static void
add_command (GPtrArray *commands, const char *command)
{
  if (command != NULL)
    g_ptr_array_add (commands, g_strdup (command));
}

void
lw_launch_list_commands (const LwLaunch *self, LwWork work, GPtrArray *commands)
{
  g_autofree char *debugger = lw_launch_dup_debugger_command (self);

  add_command (commands, self->via_command);
  if (work == LW_WORK_CLEAN || work == LW_WORK_REBUILD)
    add_command (commands, self->clean.written);
  if (work >= LW_WORK_BUILD)
    add_command (commands, self->build.written);
  if (lw_work_starts (work))
    add_command (commands, self->target->launcher);
  if (!lw_work_starts (work) || work == LW_WORK_RUN)
    return;

  add_command (commands, self->target->server_command);
  add_command (commands, debugger);
  for (char **line = self->target->debugger_commands; *line != NULL; line++)
    add_command (commands, *line);
}

char *
lw_launch_dup_debugger_command (const LwLaunch *self)
{
  char *debugger[] = { (char *) lw_path_get_native (self->target->debugger), NULL };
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
