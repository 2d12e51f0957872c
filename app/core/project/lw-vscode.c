#include "core/project/lw-vscode.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/project/lw-launch.h"

typedef struct
{
  const char *name;
  JsonObject *configuration;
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

static void
note_variables (Import *import, const char *text)
{
  for (const char *end; (text = strstr (text, "${")) != NULL && (end = strchr (text, '}')) != NULL;
       text = end)
    {
      g_autofree char *name = g_strndup (text + 2, (gsize) (end - text - 2));
      g_autofree char *value = lw_launch_lookup_variable (name, "/");

      if (value == NULL)
        note (import, _ ("The variable ${%s} is not understood, and is kept as written."), name);
    }
}

static gboolean
import_text (Import *import, const char *key, JsonNode *value)
{
  const char *text = lw_json_node_get_string (value);

  if (text != NULL && *text != '\0')
    {
      note_variables (import, text);
      json_object_set_string_member (import->configuration, key, text);
    }
  return text != NULL;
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

static gboolean
import_words (Import *import, const char *key, JsonNode *value)
{
  JsonArray *list = lw_json_node_get_array (value);
  g_autoptr (JsonArray) array = json_array_new ();
  g_auto (GStrv) words = NULL;

  for (guint i = 0; i < lw_elements_count (list); i++)
    {
      g_autofree char *word = lw_vscode_dup_scalar (json_array_get_element (list, i));

      if (word == NULL)
        return FALSE;
      json_array_add_string_element (array, word);
    }

  if (list != NULL)
    json_object_set_array_member (import->configuration, key, g_steal_pointer (&array));
  else if (lw_field_accepts (&(LwField){ .type = LW_FIELD_WORDS }, value))
    json_object_set_member (import->configuration, key, json_node_copy (value));
  else
    return FALSE;

  words = lw_configuration_dup_words (import->configuration, key);
  for (guint i = 0; words[i] != NULL; i++)
    {
      note_variables (import, words[i]);
      if (g_regex_match_simple ("^([12&]?>|<|\\|$)", words[i], 0, 0))
        note (import, _ ("“%s” is passed as an argument: no shell redirects the program."),
              words[i]);
    }
  return TRUE;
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
  note_variables (import, text);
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

static gboolean
import_task (Import *import, const char *key, JsonNode *value)
{
  const char *label = lw_json_node_get_string (value);
  g_autoptr (GError) error = NULL;
  g_autofree char *command = NULL;

  if (label == NULL || *label == '\0')
    return label != NULL;

  command = lw_vscode_dup_task_command (import->tasks, label, &error);
  if (command != NULL)
    json_object_set_string_member (import->configuration, key, command);
  else
    note (import, _ ("“preLaunchTask” is ignored, so nothing is built. %s"), error->message);
  return TRUE;
}

/* Lanewise parses the debugger's answers, so it keeps the settings to itself. */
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

      if (text != NULL && strstr (text, "enable-pretty-printing") == NULL)
        note (import, _ ("The debugger command “%s” of “%s” is not run."), text, key);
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
  { "args", import_words, "arguments" },
  { "cwd", import_text, "folder" },
  { "env", import_pairs, "environment" },
  { "environment", import_pairs, "environment" },
  { "envFile", import_text, "environment_file" },
  { "debuggerPath", import_text, "debugger" },
  { "miDebuggerPath", import_text, "debugger" },
  { "miDebuggerArgs", import_words, "debugger_arguments" },
  { "miDebuggerServerAddress", import_text, "remote" },
  { "sourceFileMap", import_pairs, "source_mappings" },
  { "stopAtEntry", import_flag, "stop_at_entry" },
  { "breakOnLaunch", import_flag, "break_on_launch" },
  { "onAPIError", import_api_errors, "break_on_api_error" },
  { "preLaunchTask", import_task, "build" },
  { "setupCommands", import_commands, "setupCommands" },
  { "initCommands", import_commands, "initCommands" },
};

/* Read elsewhere, or about Visual Studio Code's own window. */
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
import_entry (Import *import, JsonObject *entry)
{
  const char *type = lw_member_get_string (entry, "type");
  const char *request = lw_member_get_string (entry, "request");

  if (g_strcmp0 (type, "cuda-gdb") != 0 && g_strcmp0 (type, "cppdbg") != 0)
    note (import, _ ("Skipped: its type “%s” is neither cuda-gdb nor cppdbg."),
          type != NULL ? type : "");
  else if (request != NULL && !g_str_equal (request, "launch"))
    note (import, _ ("Skipped: its request is “%s”. To attach, use the Debug menu."), request);
  /* Starting such a program here and now would not be what the entry means. */
  else if (lw_member_get (entry, "pipeTransport") != NULL)
    note (import, _ ("Skipped: “%s” is not understood."), "pipeTransport");
  else if (lw_member_get_string (entry, "program") == NULL)
    note (import, _ ("Skipped: it has no “program”."));
  else
    {
      json_object_foreach_member (entry, import_member, import);
      import_text (import, "program", lw_member_get (entry, "coreDumpPath"));
      return TRUE;
    }
  return FALSE;
}

JsonArray *
lw_vscode_import (JsonObject *launch, JsonObject *tasks, GPtrArray *notes)
{
  JsonArray *entries = lw_member_get_array (launch, "configurations");
  JsonArray *configurations = json_array_new ();

  if (entries == NULL)
    g_ptr_array_add (notes, g_strdup (_ ("There is no list of “configurations”.")));
  if (lw_elements_count (lw_member_get_array (launch, "compounds")) > 0)
    g_ptr_array_add (notes, g_strdup_printf (_ ("“%s” is not understood."), "compounds"));

  if (lw_elements_count (entries) > LW_MAX_CONFIGURATIONS)
    g_ptr_array_add (notes, g_strdup_printf (_ ("There are more than %d configurations."),
                                             LW_MAX_CONFIGURATIONS));

  for (guint i = 0; i < MIN (lw_elements_count (entries), LW_MAX_CONFIGURATIONS); i++)
    {
      g_autoptr (JsonObject) entry =
          lw_vscode_dup_for_linux (lw_json_node_get_object (json_array_get_element (entries, i)));
      const char *wanted = lw_member_get_string (entry, "name");
      g_autofree char *name =
          lw_configurations_make_name (configurations, wanted != NULL ? wanted : "Debug");
      g_autoptr (JsonObject) configuration = json_object_new ();

      json_object_set_string_member (configuration, "name", name);
      if (import_entry (&(Import){ name, configuration, tasks, notes }, entry))
        json_array_add_object_element (configurations, g_steal_pointer (&configuration));
    }
  return configurations;
}
