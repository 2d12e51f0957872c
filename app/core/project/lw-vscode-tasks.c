/* Makes one shell command of a task in Visual Studio Code's tasks.json. */

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-error.h"
#include "core/base/lw-text.h"
#include "core/project/lw-variables.h"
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

/* A variable stands in double quotes, so that its value is one word when the shell gets it. */
static void
append_variable (GString *command, const char *name, char quote)
{
  const char *opener = quote == '"' ? "" : quote == '\'' ? "'\"" : "\"";
  const char *closer = quote == '"' ? "" : quote == '\'' ? "\"'" : "\"";

  if (g_str_equal (name, "workspaceRoot"))
    name = "workspaceFolder";
  else if (g_str_equal (name, "userHome"))
    name = "HOME";
  else if (lw_text_matches (name, "^env:[A-Za-z_]\\w*$"))
    name += strlen ("env:");
  g_string_append_printf (command, "%s${%s}%s", opener, name, closer);
}

/* With @is_literal, @text becomes one word. Otherwise it is shell syntax already. */
static void
append_text (GString *command, const char *text, gboolean is_literal)
{
  gboolean wrap = is_literal && !g_regex_match_simple ("^[\\w./=:,+-]+\\z", text, 0, 0);
  char quote = wrap ? '"' : '\0';

  g_string_append (command, wrap ? "\"" : "");
  if (wrap && lw_text_matches (text, "^~(/|\\z)"))
    {
      append_variable (command, "HOME", quote);
      text++;
    }
  for (const char *p = text; *p != '\0'; p++)
    {
      const char *end = g_str_has_prefix (p, "${") ? strchr (p, '}') : NULL;
      g_autofree char *name = end != NULL ? g_strndup (p + 2, (gsize) (end - p - 2)) : NULL;

      if (name != NULL &&
          (!lw_is_shell_variable (name) || lw_text_matches (name, "^[A-Z_][A-Z_0-9]*\\z")))
        {
          append_variable (command, name, quote);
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
      append_text (g_string_append (command, "export "), pair, TRUE);
      g_string_append (command, " && ");
    }

  if (lw_member_get_string (options, "cwd") == NULL)
    return TRUE;
  append_text (g_string_append (command, "cd "), lw_member_get_string (options, "cwd"), TRUE);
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
      append_text (g_string_append_c (command, ' '), word,
                   are_literal || quoted != NULL || *word == '\0' ||
                       (strchr (word, ' ') != NULL && strchr ("\"'`", *word) == NULL));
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
  append_text (command, executable, TRUE);
  if (!append_arguments (command, shell, TRUE, error))
    return FALSE;
  g_string_append_printf (command, "%s %s", lw_member_get (shell, "args") == NULL ? " -c" : "",
                          quoted);
  return TRUE;
}

/* CMake Tools builds in the folder "build", where the entry then expects its program. */
static char *
dup_cmake_step (JsonObject *task, GError **error)
{
  static const char configure[] = "cmake -S . -B build -DCMAKE_BUILD_TYPE=Debug";
  const char *what = lw_member_get_string (task, "command");
  JsonArray *targets = lw_member_get_array (task, "targets");
  g_autoptr (GString) command = g_string_new (NULL);

  if (g_str_equal (what, "configure"))
    return g_strdup (configure);
  if (!g_str_equal (what, "build") && !g_str_equal (what, "cleanRebuild"))
    {
      fail_on_value ("command", error);
      return NULL;
    }

  g_string_printf (command, "(test -f build/CMakeCache.txt || %s) && cmake --build build%s",
                   configure, g_str_equal (what, "build") ? "" : " --clean-first");
  for (guint i = 0; i < lw_elements_count (targets); i++)
    {
      const char *target = lw_json_node_get_string (json_array_get_element (targets, i));

      if (target != NULL && !lw_text_matches (target, "^(ALL_BUILD|\\[.*|)\\z"))
        append_text (g_string_append (command, " --target "), target, TRUE);
    }
  return g_string_free (g_steal_pointer (&command), FALSE);
}

static char *
dup_step (JsonObject *task, JsonObject *options, GError **error)
{
  const char *type = lw_member_get_string (task, "type");
  gboolean is_process = type == NULL || g_str_equal (type, "process");
  g_autoptr (GString) command = g_string_new (NULL);
  g_autoptr (GString) line = g_string_new (NULL);

  if (!is_process && g_str_equal (type, "cmake"))
    return dup_cmake_step (task, error);
  if (!is_process && !g_str_equal (type, "shell") && !g_str_equal (type, "cppbuild"))
    {
      lw_fail (error, LW_ERROR_FAILED, _ ("Tasks of the type “%s” are not understood."), type);
      return NULL;
    }
  append_text (line, lw_member_get_string (task, "command"), is_process && type != NULL);
  if (!append_options (command, options, error) ||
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

typedef struct
{
  JsonObject *tasks;
  gboolean skips_cmake;
  GPtrArray *steps;
  guint count;
} Plan;

/* CMake Tools has its tasks without a word in tasks.json. */
static JsonObject *
dup_task (JsonObject *written, const char *label)
{
  JsonObject *task = lw_vscode_dup_for_linux (written);

  if (written == NULL && label != NULL && lw_text_matches (label, "^CMake: (build|configure)\\z"))
    {
      json_object_set_string_member (task, "type", "cmake");
      json_object_set_string_member (task, "command", label + strlen ("CMake: "));
    }
  return task;
}

static gboolean
add_steps (Plan *plan, const char *label, GError **error)
{
  JsonObject *written = find_task (plan->tasks, label);
  g_autoptr (JsonObject) task = dup_task (written, label);
  g_autoptr (JsonObject) options = merge_options (plan->tasks, written);
  JsonArray *dependencies = lw_member_get_array (task, "dependsOn");
  char *step;

  if (json_object_get_size (task) == 0)
    return lw_fail (error, LW_ERROR_FAILED, _ ("tasks.json has no task “%s”."),
                    label != NULL ? label : "");
  if (++plan->count > MAX_TASKS)
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("The task “%s” depends on itself, or on too many others."), label);

  if (lw_member_get_string (task, "dependsOn") != NULL &&
      !add_steps (plan, lw_member_get_string (task, "dependsOn"), error))
    return FALSE;
  for (guint i = 0; i < lw_elements_count (dependencies); i++)
    if (!add_steps (plan, lw_json_node_get_string (json_array_get_element (dependencies, i)),
                    error))
      return FALSE;

  if (plan->skips_cmake && g_strcmp0 (lw_member_get_string (task, "type"), "cmake") == 0)
    return TRUE;
  if (lw_member_get (task, "command") != NULL &&
      lw_json_node_get_string (lw_member_get (task, "command")) == NULL)
    return fail_on_value ("command", error);
  if (lw_member_get_string (task, "command") == NULL)
    return lw_member_get (task, "dependsOn") != NULL ||
           lw_fail (error, LW_ERROR_FAILED, _ ("The task “%s” has no command."), label);
  if ((step = dup_step (task, options, error)) != NULL)
    g_ptr_array_add (plan->steps, step);
  return step != NULL;
}

char *
lw_vscode_dup_task_command (JsonObject *tasks,
                            const char *label,
                            gboolean skips_cmake,
                            GError **error)
{
  g_autoptr (GPtrArray) steps = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  g_autofree char *joined = NULL;

  if (!add_steps (&(Plan){ tasks, skips_cmake, steps }, label, error))
    return NULL;
  joined = steps->len > 0 ? g_strjoinv (") && (", (char **) steps->pdata) : g_strdup ("");
  return steps->len > 1 ? g_strconcat ("(", joined, ")", NULL) : g_steal_pointer (&joined);
}

char *
lw_vscode_dup_clean_command (JsonObject *tasks)
{
  JsonArray *list = lw_member_get_array (tasks, "tasks");

  for (guint i = 0; i < lw_elements_count (list); i++)
    {
      const char *label = lw_member_get_string (lw_element_get_object (list, i), "label");

      if (label != NULL && lw_text_matches (label, "^(?i)(make:? )?clean\\z"))
        return lw_vscode_dup_task_command (tasks, label, FALSE, NULL);
    }
  return NULL;
}
