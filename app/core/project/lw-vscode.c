#include "core/project/lw-vscode.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-text.h"
#include "core/base/lw-words.h"
#include "core/project/lw-configuration.h"

#define MAX_INPUTS 100

typedef struct
{
  const char *name;
  JsonObject *configuration;
  JsonObject *entry;
  JsonObject *tasks;
  GPtrArray *notes;
} Import;

/* Tells whether the value was understood. @key is the configuration's. */
typedef gboolean (*ImportFunc) (Import *import, const char *key, JsonNode *value);

static void note (Import *import, const char *format, ...) G_GNUC_PRINTF (2, 3);

static void
note (Import *import, const char *format, ...)
{
  g_autofree char *text = NULL;
  va_list arguments;

  va_start (arguments, format);
  text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  g_ptr_array_add (import->notes, g_strdup_printf (_ ("“%s”: %s"), import->name, text));
}

/* Takes @text. Visual Studio Code starts programs through a shell, which knows “~”. */
static char *
spell_home (char *text)
{
  g_autofree char *owned = text;

  return lw_text_matches (text, "^~(/|\\z)") ? g_strconcat ("${userHome}", text + 1, NULL)
                                             : g_steal_pointer (&owned);
}

static gboolean
import_text (Import *import, const char *key, JsonNode *value)
{
  const char *text = lw_json_node_get_string (value);

  if (text != NULL && *text != '\0')
    json_object_set_string_member (import->configuration, key, text);
  return text != NULL;
}

static gboolean
import_debugger (Import *import, const char *key, JsonNode *value)
{
  const char *path = lw_json_node_get_string (value);

  if (path == NULL || !g_str_has_suffix (path, ".exe"))
    return import_text (import, key, value);
  note (import, _ ("The debugger “%s” is for Windows, and is not used."), path);
  return TRUE;
}

static gboolean
import_flag (Import *import, const char *key, JsonNode *value)
{
  g_autofree char *text = lw_vscode_dup_scalar (value);

  if (g_strcmp0 (text, "true") == 0)
    json_object_set_boolean_member (import->configuration, key, TRUE);
  return g_strcmp0 (text, "true") == 0 || g_strcmp0 (text, "false") == 0;
}

static gboolean
import_api_errors (Import *import, const char *key, JsonNode *value)
{
  const char *text = lw_json_node_get_string (value);

  if (g_strcmp0 (text, "stop") == 0)
    json_object_set_boolean_member (import->configuration, key, TRUE);
  return text != NULL &&
         g_strv_contains ((const char *const[]){ "stop", "hide", "ignore", NULL }, text);
}

/* Of a list or a string. NULL if it is neither. */
static GStrv
dup_words (JsonNode *value)
{
  JsonArray *list = lw_json_node_get_array (value);
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();

  if (lw_json_node_get_string (value) != NULL)
    return lw_words_split (json_node_get_string (value), NULL);
  for (guint i = 0; i < lw_elements_count (list); i++)
    {
      g_autofree char *word = lw_vscode_dup_scalar (json_array_get_element (list, i));

      if (word == NULL)
        return NULL;
      g_strv_builder_add (words, word);
    }
  return list != NULL ? g_strv_builder_end (words) : NULL;
}

static void
add_word (Import *import, const char *key, const char *word)
{
  if (lw_member_get_array (import->configuration, key) == NULL)
    json_object_set_array_member (import->configuration, key, json_array_new ());
  json_array_add_string_element (lw_member_get_array (import->configuration, key), word);
}

static gboolean
import_words (Import *import, const char *key, JsonNode *value)
{
  g_auto (GStrv) words = dup_words (value);

  for (char **word = words; word != NULL && *word != NULL; word++)
    add_word (import, key, *word);
  return words != NULL;
}

static gboolean
import_arguments (Import *import, const char *key, JsonNode *value)
{
  const char *line = lw_json_node_get_string (value);
  g_auto (GStrv) words = dup_words (value);

  /* It stays a string, which says that an answer may be several words. */
  if (words != NULL && line != NULL && strstr (line, "${input:") != NULL &&
      lw_member_get (import->configuration, key) == NULL)
    return import_text (import, key, value);

  for (char **word = words; word != NULL && *word != NULL; word++)
    {
      *word = spell_home (*word);
      if (lw_text_matches (*word, "^<\\s*[^<>\\s][^<>]*\\z"))
        json_object_set_string_member (import->configuration, "stdin", g_strchug (*word + 1));
      else if (g_str_equal (*word, "<") && word[1] != NULL)
        json_object_set_string_member (import->configuration, "stdin", *++word);
      else
        {
          if (lw_text_matches (*word, "^([12&]?>|\\|$)"))
            note (import, _ ("“%s” is passed as an argument: no shell redirects the program."),
                  *word);
          add_word (import, key, *word);
        }
    }
  return words != NULL;
}

static gboolean
import_pair (Import *import, const char *key, const char *name, JsonNode *value)
{
  /* The long form of a source mapping. */
  JsonNode *path = lw_member_get (lw_json_node_get_object (value), "editorPath");
  g_autofree char *text = lw_vscode_dup_scalar (path != NULL ? path : value);

  if (name == NULL || *name == '\0')
    return FALSE;
  if (text == NULL)
    {
      note (import, _ ("The value of “%s” is not understood."), name);
      return TRUE;
    }
  if (g_str_equal (key, "environment"))
    text = spell_home (text);
  json_object_set_string_member (lw_member_ensure_object (import->configuration, key), name, text);
  return TRUE;
}

/* An object, or a list of {"name", "value"}. */
static gboolean
import_pairs (Import *import, const char *key, JsonNode *value)
{
  JsonArray *list = lw_json_node_get_array (value);
  JsonObject *object = lw_json_node_get_object (value);
  g_autoptr (GList) names = object != NULL ? json_object_get_members (object) : NULL;
  gboolean understood = list != NULL || object != NULL;

  for (GList *name = names; name != NULL; name = name->next)
    understood &= import_pair (import, key, name->data, lw_member_get (object, name->data));
  for (guint i = 0; i < lw_elements_count (list); i++)
    {
      JsonObject *pair = lw_json_node_get_object (json_array_get_element (list, i));

      understood &= import_pair (import, key, lw_member_get_string (pair, "name"),
                                 lw_member_get (pair, "value"));
    }
  return understood;
}

/* Such an entry has its target built in any case. */
static gboolean
runs_target (Import *import)
{
  const char *program = lw_member_get_string (import->entry, "program");

  return program != NULL && strstr (program, "${command:cmake.") != NULL;
}

static gboolean
import_task (Import *import, const char *key, JsonNode *value)
{
  const char *label = lw_json_node_get_string (value);
  g_autoptr (GError) error = NULL;
  g_autofree char *command = NULL;

  if (label == NULL || *label == '\0')
    return label != NULL;

  command = lw_vscode_dup_task_command (import->tasks, label, runs_target (import), &error);
  if (command == NULL)
    note (import, _ ("“preLaunchTask” is ignored, so nothing is built. %s"), error->message);
  else if (*command != '\0')
    json_object_set_string_member (import->configuration, key, command);
  return TRUE;
}

/* The key of the flag that means the same as a debugger's command, or NULL. */
static const char *
find_flag (const char *command)
{
  static const char *const flags[][2] = {
    { "set\\s+cuda\\s+break_on_launch\\s+(application|all)\\s*$", "break_on_launch" },
    { "set\\s+cuda\\s+api_failures\\s+stop", "break_on_api_error" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (flags); i++)
    if (lw_text_matches (command, flags[i][0]))
      return flags[i][1];
  return NULL;
}

/* The program's environment is not the debugger's to set. */
static gboolean
import_setenv (Import *import, const char *command)
{
  g_auto (GStrv) parts =
      g_regex_split_simple ("^\\s*set\\s+env(?:ironment)?\\s+(\\w+)\\s*[= ]\\s*", command, 0, 0);

  if (g_strv_length (parts) != 3)
    return FALSE;
  json_object_set_string_member (lw_member_ensure_object (import->configuration, "environment"),
                                 parts[1], parts[2]);
  return TRUE;
}

static gboolean
import_commands (Import *import, const char *key, JsonNode *value)
{
  JsonArray *list = lw_json_node_get_array (value);

  for (guint i = 0; i < lw_elements_count (list); i++)
    {
      JsonNode *item = json_array_get_element (list, i);
      const char *text = JSON_NODE_HOLDS_OBJECT (item)
                             ? lw_member_get_string (json_node_get_object (item), "text")
                             : lw_json_node_get_string (item);

      /* Nearly every file has these two from a template, and they are not worth a question. */
      if (text == NULL ||
          lw_text_matches (text,
                           "^(-enable-pretty-printing|-gdb-set disassembly-flavor intel|)\\z"))
        continue;
      if (find_flag (text) != NULL)
        json_object_set_boolean_member (import->configuration, find_flag (text), TRUE);
      else if (!import_setenv (import, text))
        add_word (import, key, text);
    }
  return list != NULL;
}

static const struct
{
  const char *from;
  ImportFunc func;
  const char *to;
} rules[] = {
  { "program", import_text, "program" },
  { "args", import_arguments, "arguments" },
  { "arguments", import_arguments, "arguments" },
  { "cwd", import_text, "folder" },
  { "env", import_pairs, "environment" },
  { "environment", import_pairs, "environment" },
  { "envFile", import_text, "environment_file" },
  { "debuggerPath", import_debugger, "debugger" },
  { "gdb", import_debugger, "debugger" },
  { "miDebuggerPath", import_debugger, "debugger" },
  { "miDebuggerArgs", import_words, "debugger_arguments" },
  { "miDebuggerServerAddress", import_text, "remote" },
  { "sourceFileMap", import_pairs, "source_mappings" },
  { "stopAtEntry", import_flag, "stop_at_entry" },
  { "breakOnLaunch", import_flag, "break_on_launch" },
  { "onAPIError", import_api_errors, "break_on_api_error" },
  { "preLaunchTask", import_task, "build" },
  { "setupCommands", import_commands, "debugger_commands" },
  { "initCommands", import_commands, "debugger_commands" },
  { "preRunCommands", import_commands, "debugger_commands" },
  { "processId", import_text, "process" },
};

/* Read elsewhere, or about Visual Studio Code's own window and its Python debugger. */
static const char *const settled_keys[] = { "name",
                                            "type",
                                            "request",
                                            "linux",
                                            "osx",
                                            "windows",
                                            "MIMode",
                                            "externalConsole",
                                            "console",
                                            "internalConsoleOptions",
                                            "presentation",
                                            "coreDumpPath",
                                            "pipeTransport",
                                            "logging",
                                            "logFile",
                                            "verboseLogging",
                                            "targetArchitecture",
                                            "avoidWindowsConsoleRedirection",
                                            "module",
                                            "python",
                                            "pythonPath",
                                            "pythonArgs",
                                            "justMyCode",
                                            "purpose",
                                            "redirectOutput",
                                            "subProcess",
                                            "stopOnEntry",
                                            NULL };

static void
import_member (JsonObject *entry, const char *key, JsonNode *value, gpointer data)
{
  if (JSON_NODE_HOLDS_NULL (value) || g_strv_contains (settled_keys, key))
    return;

  for (guint i = 0; i < G_N_ELEMENTS (rules); i++)
    if (g_str_equal (key, rules[i].from))
      {
        if (!rules[i].func (data, rules[i].to, value))
          note (data, _ ("The value of “%s” is not understood."), key);
        return;
      }
  note (data, _ ("“%s” is not understood."), key);
}

static gboolean
has_type (JsonObject *entry, const char *pattern)
{
  const char *type = lw_member_get_string (entry, "type");

  return type != NULL && lw_text_matches (type, pattern);
}

static gboolean
is_native (JsonObject *entry)
{
  return has_type (entry, "^(cuda-gdb|cppdbg)$");
}

static gboolean
is_attach (JsonObject *entry)
{
  return g_strcmp0 (lw_member_get_string (entry, "request"), "attach") == 0;
}

/* The interpreter is the program, and the script or module its first argument. */
static void
begin_python (Import *import)
{
  JsonObject *entry = import->entry;
  JsonNode *named =
      lw_member_get (entry, lw_member_get (entry, "python") != NULL ? "python" : "pythonPath");
  const char *module = lw_member_get_string (entry, "module");
  const char *script = lw_member_get_string (entry, "program");
  const char *python = lw_json_node_get_string (named);

  json_object_set_string_member (
      import->configuration, "program",
      python != NULL && *python != '\0' ? python : "${command:python.interpreterPath}");
  import_words (import, "arguments", lw_member_get (entry, "pythonArgs"));
  if (module != NULL)
    {
      add_word (import, "arguments", "-m");
      add_word (import, "arguments", module);
    }
  else
    {
      g_autofree char *path = spell_home (g_strdup (script));

      add_word (import, "arguments", path);
    }
  if (json_object_has_member (entry, "program"))
    json_object_remove_member (entry, "program");
}

/* Visual Studio Code puts the debugger's command line where it is named, or else last. Here that
 * is a shell, and with -s it ignores the word “sh” that then follows. */
static gboolean
import_pipe (Import *import)
{
  g_autoptr (JsonObject) pipe =
      lw_vscode_dup_for_linux (lw_member_get_object (import->entry, "pipeTransport"));
  const char *program = lw_member_get_string (pipe, "pipeProgram");
  const char *folder = lw_member_get_string (pipe, "pipeCwd");
  JsonObject *variables = lw_member_get_object (pipe, "pipeEnv");
  g_autoptr (GList) names = variables != NULL ? json_object_get_members (variables) : NULL;
  JsonNode *written = lw_member_get (pipe, "pipeArgs");
  g_auto (GStrv) arguments = written != NULL ? dup_words (written) : g_new0 (char *, 1);
  g_autoptr (GPtrArray) words = g_ptr_array_new_null_terminated (0, g_free, TRUE);
  g_autofree char *command = NULL;

  if (program == NULL || *program == '\0' || g_str_has_suffix (program, ".exe") ||
      arguments == NULL)
    return FALSE;

  if (names != NULL || (folder != NULL && *folder != '\0'))
    g_ptr_array_add (words, g_strdup ("env"));
  if (folder != NULL && *folder != '\0')
    g_ptr_array_add (words, g_strconcat ("--chdir=", folder, NULL));
  for (GList *name = names; name != NULL; name = name->next)
    {
      g_autofree char *value = lw_vscode_dup_scalar (lw_member_get (variables, name->data));

      g_ptr_array_add (words, g_strconcat (name->data, "=", value, NULL));
    }
  g_ptr_array_add (words, g_strdup (program));
  for (char **word = arguments; *word != NULL; word++)
    {
      GString *text = g_string_new (*word);

      g_string_replace (text, "${debuggerCommand}",
                        g_str_equal (*word, "${debuggerCommand}") ? "sh" : "sh -s", 0);
      g_ptr_array_add (words, g_string_free (text, FALSE));
      if (g_str_equal (*word, "${debuggerCommand}") && word[1] == NULL)
        g_ptr_array_remove_index (words, words->len - 1);
    }

  command = lw_words_join ((char **) words->pdata);
  json_object_set_string_member (import->configuration, "via", command);
  import_text (import, "debugger", lw_member_get (pipe, "debuggerPath"));
  return TRUE;
}

/* The key that makes the entry one which cannot be used; NULL if it has none. */
static const char *
find_foreign_key (JsonObject *entry)
{
  static const char *const keys[] = { "connect", "listen", "port" };

  for (guint i = 0; i < G_N_ELEMENTS (keys); i++)
    if (lw_member_get (entry, keys[i]) != NULL)
      return keys[i];
  return NULL;
}

static gboolean
check_entry (Import *import)
{
  JsonObject *entry = import->entry;
  const char *type = lw_member_get_string (entry, "type");

  if (!is_native (entry) && !has_type (entry, "^(debugpy|python)$"))
    note (import, _ ("Skipped: its type “%s” is not cuda-gdb, cppdbg or debugpy."),
          type != NULL ? type : "");
  /* Starting such a program here and now would not be what the entry means. */
  else if (find_foreign_key (entry) != NULL)
    note (import, _ ("Skipped: “%s” is not understood."), find_foreign_key (entry));
  else if (lw_member_get (entry, "pipeTransport") != NULL && !import_pipe (import))
    note (import, _ ("Skipped: “%s” is not understood."), "pipeTransport");
  else if (!is_attach (entry) && lw_member_get_string (entry, "program") == NULL &&
           (is_native (entry) || lw_member_get_string (entry, "module") == NULL))
    note (import, _ ("Skipped: it has no “program”."));
  else
    return TRUE;
  return FALSE;
}

static void
import_entry (Import *import)
{
  JsonObject *configuration = import->configuration;
  JsonObject *entry = import->entry;
  g_autofree char *clean = lw_vscode_dup_clean_command (import->tasks);

  if (!is_native (entry) && !is_attach (entry))
    begin_python (import);
  if (lw_member_get (configuration, "via") != NULL)
    json_object_remove_member (entry, "miDebuggerPath");
  json_object_foreach_member (entry, import_member, import);

  if (lw_member_get_string (entry, "coreDumpPath") != NULL)
    {
      json_object_set_array_member (configuration, "arguments", json_array_new ());
      if (lw_member_get_string (entry, "program") != NULL)
        add_word (import, "arguments", lw_member_get_string (entry, "program"));
      import_text (import, "program", lw_member_get (entry, "coreDumpPath"));
    }
  if (!is_attach (entry))
    lw_member_set_bytes (configuration, "process", NULL);
  else if (lw_member_get_string (configuration, "process") == NULL)
    json_object_set_string_member (configuration, "process", "${command:pickProcess}");
  /* A process tells its own program. */
  if (is_attach (entry) && lw_member_get (configuration, "remote") == NULL)
    lw_member_set_bytes (configuration, "program", NULL);
  if (clean != NULL && lw_member_get (configuration, "build") != NULL)
    json_object_set_string_member (configuration, "clean", clean);
}

/* An option is a string, or an object with a label and a value. */
static JsonObject *
new_input (JsonObject *written)
{
  static const char *const keys[] = { "description", "default", "password" };
  JsonArray *options = lw_member_get_array (written, "options");
  JsonArray *values = json_array_new ();
  JsonObject *input = json_object_new ();

  for (guint i = 0; i < G_N_ELEMENTS (keys); i++)
    if (lw_member_get (written, keys[i]) != NULL)
      json_object_set_member (input, keys[i], lw_json_node_copy (lw_member_get (written, keys[i])));
  for (guint i = 0; i < lw_elements_count (options); i++)
    {
      JsonNode *value = lw_member_get (lw_element_get_object (options, i), "value");
      g_autofree char *text =
          lw_vscode_dup_scalar (value != NULL ? value : json_array_get_element (options, i));

      if (text != NULL)
        json_array_add_string_element (values, text);
    }
  json_object_set_array_member (input, "options", values);
  return input;
}

/* A configuration gets those inputs of a file that it names. */
static void
import_inputs (JsonObject *configuration, JsonObject *file)
{
  JsonArray *inputs = lw_member_get_array (file, "inputs");
  g_autofree char *text = inputs != NULL ? lw_json_print (configuration) : NULL;

  for (guint i = 0; i < MIN (lw_elements_count (inputs), MAX_INPUTS); i++)
    {
      JsonObject *input = lw_element_get_object (inputs, i);
      const char *id = lw_member_get_string (input, "id");
      g_autofree char *variable = g_strconcat ("${input:", id, "}", NULL);

      if (id != NULL && strstr (text, variable) != NULL)
        json_object_set_object_member (lw_member_ensure_object (configuration, "inputs"), id,
                                       new_input (input));
    }
}

static void
add_entry (JsonArray *configurations,
           JsonObject *entry,
           JsonObject *launch,
           JsonObject *tasks,
           GPtrArray *notes)
{
  const char *wanted = lw_member_get_string (entry, "name");
  g_autofree char *name =
      lw_configurations_make_name (configurations, wanted != NULL ? wanted : "Debug");
  g_autoptr (JsonObject) configuration = json_object_new ();
  Import import = { name, configuration, entry, tasks, notes };

  if (!check_entry (&import))
    return;
  json_object_set_string_member (configuration, "name", name);
  import_entry (&import);
  import_inputs (configuration, tasks);
  import_inputs (configuration, launch);
  json_array_add_object_element (configurations, g_steal_pointer (&configuration));
}

JsonArray *
lw_vscode_import (JsonObject *launch, JsonObject *tasks, GPtrArray *notes)
{
  JsonArray *entries = lw_member_get_array (launch, "configurations");
  guint count = MIN (lw_elements_count (entries), LW_MAX_CONFIGURATIONS);
  JsonArray *configurations = json_array_new ();

  if (entries == NULL)
    g_ptr_array_add (notes, g_strdup (_ ("There is no list of “configurations”.")));
  if (lw_elements_count (lw_member_get_array (launch, "compounds")) > 0)
    g_ptr_array_add (notes, g_strdup_printf (_ ("“%s” is not understood."), "compounds"));
  if (lw_elements_count (entries) > count)
    g_ptr_array_add (notes, g_strdup_printf (_ ("There are more than %d configurations."),
                                             LW_MAX_CONFIGURATIONS));

  /* The first is selected at first, so those that launch a compiled program go first. */
  for (guint round = 0; round < 2; round++)
    for (guint i = 0; i < count; i++)
      {
        g_autoptr (JsonObject) entry = lw_vscode_dup_for_linux (lw_element_get_object (entries, i));

        if ((is_native (entry) && !is_attach (entry)) == (round == 0))
          add_entry (configurations, entry, launch, tasks, notes);
      }
  return configurations;
}
