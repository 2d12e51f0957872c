/* Makes one shell command of a task in Visual Studio Code's tasks.json. */

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-error.h"
#include "core/project/lw-vscode.h"

/* Also what ends a cycle of dependencies. */
#define MAX_TASKS 32

JsonObject *
lw_vscode_dup_for_linux (JsonObject *entry)
{
  JsonObject *merged = json_object_new ();

  lw_json_overlay (merged, entry);
  lw_json_overlay (merged, lw_member_get_object (entry, "linux"));
  return merged;
}

char *
lw_vscode_dup_scalar (JsonNode *node)
{
  if (node == NULL || !JSON_NODE_HOLDS_VALUE (node))
    return NULL;
  return lw_json_node_get_string (node) != NULL ? json_node_dup_string (node)
                                                : json_to_string (node, FALSE);
}

/* Variables become the shell's own, in quotes, so that their values are never read as commands. */
static gboolean
append_variable (GString *command, const char *name, char quote, GError **error)
{
  const char *opener = quote == '"' ? "" : quote == '\'' ? "'\"" : "\"";
  const char *closer = quote == '"' ? "" : quote == '\'' ? "\"'" : "\"";

  if (g_str_equal (name, "workspaceFolder") || g_str_equal (name, "workspaceRoot"))
    name = "workspaceFolder";
  else if (g_str_equal (name, "workspaceFolderBasename"))
    name = "workspaceFolder##*/";
  else if (g_str_equal (name, "userHome"))
    name = "HOME";
  else if (g_regex_match_simple ("^env:[A-Za-z_]\\w*$", name, 0, 0))
    name += strlen ("env:");
  else if (!g_regex_match_simple ("^[A-Z_][A-Z_0-9]*$", name, 0, 0))
    return lw_fail (error, LW_ERROR_FAILED, _ ("The variable ${%s} is not understood."), name);

  g_string_append_printf (command, "%s${%s}%s", opener, name, closer);
  return TRUE;
}

/* With @is_literal, @text becomes one word. Otherwise it is shell syntax already. */
static gboolean
append_text (GString *command, const char *text, gboolean is_literal, GError **error)
{
  gboolean wrap = is_literal && !g_regex_match_simple ("^[\\w./=:,+-]+\\z", text, 0, 0);
  char quote = wrap ? '"' : '\0';

  g_string_append (command, wrap ? "\"" : "");
  for (const char *p = text; *p != '\0'; p++)
    {
      const char *end = g_str_has_prefix (p, "${") ? strchr (p, '}') : NULL;
      g_autofree char *name = end != NULL ? g_strndup (p + 2, (gsize) (end - p - 2)) : NULL;

      if (name != NULL)
        {
          if (!append_variable (command, name, quote, error))
            return FALSE;
          p = end;
          continue;
        }

      if (wrap && strchr ("\"\\$`", *p) != NULL)
        g_string_append_c (command, '\\');
      else if (*p == '\\' && quote != '\'' && p[1] != '\0')
        g_string_append_c (command, *p++);
      else if (*p == quote)
        quote = '\0';
      else if (!wrap && quote == '\0' && (*p == '"' || *p == '\''))
        quote = *p;
      g_string_append_c (command, *p);
    }
  g_string_append (command, wrap ? "\"" : "");
  return TRUE;
}

static gboolean
fail_on_value (const char *key, GError **error)
{
  return lw_fail (error, LW_ERROR_FAILED, _ ("The value of “%s” is not understood."), key);
}

static gboolean
append_options (GString *command, JsonObject *options, GError **error)
{
  JsonObject *variables = lw_member_get_object (options, "env");
  g_autoptr (GList) names = variables != NULL ? json_object_get_members (variables) : NULL;

  for (GList *name = names; name != NULL; name = name->next)
    {
      g_autofree char *value = lw_vscode_dup_scalar (lw_member_get (variables, name->data));
      g_autofree char *pair = g_strconcat (name->data, "=", value, NULL);

      if (value == NULL)
        return fail_on_value (name->data, error);
      if (!append_text (g_string_append (command, "export "), pair, TRUE, error))
        return FALSE;
      g_string_append (command, " && ");
    }

  if (lw_member_get_string (options, "cwd") == NULL)
    return TRUE;
  if (!append_text (g_string_append (command, "cd "), lw_member_get_string (options, "cwd"), TRUE,
                    error))
    return FALSE;
  g_string_append (command, " && ");
  return TRUE;
}

static gboolean
append_arguments (GString *command, JsonObject *owner, gboolean are_literal, GError **error)
{
  JsonArray *arguments = lw_member_get_array (owner, "args");

  if (arguments == NULL && lw_member_get (owner, "args") != NULL)
    return fail_on_value ("args", error);

  for (guint i = 0; i < lw_elements_count (arguments); i++)
    {
      JsonNode *node = json_array_get_element (arguments, i);
      JsonNode *quoted = lw_member_get (lw_json_node_get_object (node), "value");
      g_autofree char *word = lw_vscode_dup_scalar (quoted != NULL ? quoted : node);

      if (word == NULL)
        return fail_on_value ("args", error);
      /* As in Visual Studio Code, the shell gets to expand an argument that has no space. */
      if (!append_text (g_string_append_c (command, ' '), word,
                        are_literal || quoted != NULL || *word == '\0' ||
                            (strchr (word, ' ') != NULL && strchr ("\"'`", *word) == NULL),
                        error))
        return FALSE;
    }
  return TRUE;
}

/* Gives @line to the @shell that a task names, which may be NULL. */
static gboolean
append_in_shell (GString *command, JsonObject *shell, const char *line, GError **error)
{
  const char *executable = lw_member_get_string (shell, "executable");
  g_autofree char *quoted = g_shell_quote (line);

  if (executable == NULL)
    {
      g_string_append (command, line);
      return TRUE;
    }
  if (!append_text (command, executable, TRUE, error) ||
      !append_arguments (command, shell, TRUE, error))
    return FALSE;
  g_string_append_printf (command, "%s %s", lw_member_get (shell, "args") == NULL ? " -c" : "",
                          quoted);
  return TRUE;
}

static char *
dup_step (JsonObject *task, JsonObject *options, GError **error)
{
  const char *type = lw_member_get_string (task, "type");
  gboolean is_process = type == NULL || g_str_equal (type, "process");
  g_autoptr (GString) command = g_string_new (NULL);
  g_autoptr (GString) line = g_string_new (NULL);

  if (!is_process && !g_str_equal (type, "shell") && !g_str_equal (type, "cppbuild"))
    {
      lw_fail (error, LW_ERROR_FAILED, _ ("Tasks of the type “%s” are not understood."), type);
      return NULL;
    }
  if (!append_options (command, options, error) ||
      !append_text (line, lw_member_get_string (task, "command"), is_process && type != NULL,
                    error) ||
      !append_arguments (line, task, is_process, error) ||
      !append_in_shell (command, is_process ? NULL : lw_member_get_object (options, "shell"),
                        line->str, error))
    return NULL;
  return g_string_free (g_steal_pointer (&command), FALSE);
}

static void
overlay_options (JsonObject *options, JsonObject *variables, JsonObject *owner)
{
  lw_json_overlay (options, lw_member_get_object (owner, "options"));
  lw_json_overlay (variables,
                   lw_member_get_object (lw_member_get_object (owner, "options"), "env"));
}

/* A task's options add to those of the file, and each one's for Linux add to its own. */
static JsonObject *
merge_options (JsonObject *tasks, JsonObject *task)
{
  JsonObject *owners[] = { tasks, lw_member_get_object (tasks, "linux"), task,
                           lw_member_get_object (task, "linux") };
  JsonObject *options = json_object_new ();
  JsonObject *variables = json_object_new ();

  for (guint i = 0; i < G_N_ELEMENTS (owners); i++)
    overlay_options (options, variables, owners[i]);
  json_object_set_object_member (options, "env", variables);
  return options;
}

static JsonObject *
find_task (JsonObject *tasks, const char *label)
{
  JsonArray *list = lw_member_get_array (tasks, "tasks");

  for (guint i = 0; label != NULL && i < lw_elements_count (list); i++)
    {
      JsonObject *task = lw_json_node_get_object (json_array_get_element (list, i));
      JsonObject *group = lw_member_get_object (task, "group");

      if (g_strcmp0 (lw_member_get_string (task, "label"), label) == 0 ||
          (g_str_equal (label, "${defaultBuildTask}") &&
           lw_member_get_boolean (group, "isDefault", FALSE) &&
           g_strcmp0 (lw_member_get_string (group, "kind"), "build") == 0))
        return task;
    }
  return NULL;
}

static gboolean
add_steps (GPtrArray *steps, JsonObject *tasks, const char *label, guint *count, GError **error)
{
  JsonObject *written = find_task (tasks, label);
  g_autoptr (JsonObject) task = lw_vscode_dup_for_linux (written);
  g_autoptr (JsonObject) options = merge_options (tasks, written);
  JsonArray *dependencies = lw_member_get_array (task, "dependsOn");
  char *step;

  if (written == NULL)
    return lw_fail (error, LW_ERROR_FAILED, _ ("tasks.json has no task “%s”."),
                    label != NULL ? label : "");
  if (++*count > MAX_TASKS)
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("The task “%s” depends on itself, or on too many others."), label);

  if (lw_member_get_string (task, "dependsOn") != NULL &&
      !add_steps (steps, tasks, lw_member_get_string (task, "dependsOn"), count, error))
    return FALSE;
  for (guint i = 0; i < lw_elements_count (dependencies); i++)
    if (!add_steps (steps, tasks,
                    lw_json_node_get_string (json_array_get_element (dependencies, i)), count,
                    error))
      return FALSE;

  if (lw_member_get (task, "command") != NULL &&
      lw_json_node_get_string (lw_member_get (task, "command")) == NULL)
    return fail_on_value ("command", error);
  if (lw_member_get_string (task, "command") == NULL)
    return steps->len > 0 ||
           lw_fail (error, LW_ERROR_FAILED, _ ("The task “%s” has no command."), label);
  if ((step = dup_step (task, options, error)) != NULL)
    g_ptr_array_add (steps, step);
  return step != NULL;
}

char *
lw_vscode_dup_task_command (JsonObject *tasks, const char *label, GError **error)
{
  g_autoptr (GPtrArray) steps = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  g_autofree char *joined = NULL;
  guint count = 0;

  if (!add_steps (steps, tasks, label, &count, error))
    return NULL;
  joined = g_strjoinv (") && (", (char **) steps->pdata);
  return steps->len > 1 ? g_strconcat ("(", joined, ")", NULL) : g_steal_pointer (&joined);
}
