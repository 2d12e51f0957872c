#include "core/project/lw-configuration.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-error.h"
#include "core/base/lw-words.h"

const LwField lw_fields[LW_N_CONFIGURATION_FIELDS] = {
  { "name", LW_FIELD_TEXT },
  { "program", LW_FIELD_TEXT },
  { "target", LW_FIELD_TEXT },
  { "arguments", LW_FIELD_WORDS },
  { "stdin", LW_FIELD_TEXT },
  { "folder", LW_FIELD_TEXT },
  { "environment", LW_FIELD_PAIRS },
  { "environment_file", LW_FIELD_TEXT },
  { "build", LW_FIELD_TEXT },
  { "clean", LW_FIELD_TEXT },
  { "debugger", LW_FIELD_TEXT },
  { "debugger_arguments", LW_FIELD_WORDS },
  { "debugger_commands", LW_FIELD_LINES },
  { "source_mappings", LW_FIELD_PAIRS },
  { "via", LW_FIELD_TEXT },
  { "launcher", LW_FIELD_TEXT },
  { "ranks", LW_FIELD_TEXT },
  { "process", LW_FIELD_TEXT },
  { "remote", LW_FIELD_TEXT },
  { "server_command", LW_FIELD_TEXT },
  { "stop_at_entry", LW_FIELD_FLAG },
  { "break_on_launch", LW_FIELD_FLAG },
  { "break_on_api_error", LW_FIELD_FLAG },
  { "no_recorder", LW_FIELD_FLAG },
};

static gboolean
are_strings (GList *nodes)
{
  g_autoptr (GList) owned = nodes;

  for (GList *node = owned; node != NULL; node = node->next)
    if (lw_json_node_get_string (node->data) == NULL)
      return FALSE;
  return TRUE;
}

gboolean
lw_field_accepts (const LwField *field, JsonNode *value)
{
  const char *text = lw_json_node_get_string (value);
  g_auto (GStrv) words = NULL;

  switch (field->type)
    {
    case LW_FIELD_WORDS:
    case LW_FIELD_LINES:
      if (text != NULL && field->type == LW_FIELD_WORDS)
        words = lw_words_split (text, NULL);
      return words != NULL || (JSON_NODE_HOLDS_ARRAY (value) &&
                               are_strings (json_array_get_elements (json_node_get_array (value))));
    case LW_FIELD_PAIRS:
      return JSON_NODE_HOLDS_OBJECT (value) &&
             are_strings (json_object_get_values (json_node_get_object (value)));
    case LW_FIELD_FLAG:
      return json_node_get_value_type (value) == G_TYPE_BOOLEAN;
    default:
      return text != NULL;
    }
}

GStrv
lw_configuration_dup_words (JsonObject *configuration, const char *key)
{
  JsonArray *array = lw_member_get_array (configuration, key);
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();

  if (lw_member_get_string (configuration, key) != NULL)
    return lw_words_split (lw_member_get_string (configuration, key), NULL);
  for (guint i = 0; i < lw_elements_count (array); i++)
    g_strv_builder_add (words, json_array_get_string_element (array, i));
  return g_strv_builder_end (words);
}

static void
append_pair (JsonObject *pairs, const char *name, JsonNode *value, gpointer data)
{
  GString *lines = data;

  g_string_append_printf (lines, "%s%s=%s", lines->len > 0 ? "\n" : "", name,
                          json_node_get_string (value));
}

char *
lw_field_format (const LwField *field, JsonObject *configuration)
{
  g_auto (GStrv) words = NULL;
  GString *text;

  if (field->type == LW_FIELD_WORDS)
    return lw_words_join (words = lw_configuration_dup_words (configuration, field->key));
  if (field->type == LW_FIELD_LINES)
    return g_strjoinv ("\n", words = lw_configuration_dup_words (configuration, field->key));
  if (field->type == LW_FIELD_FLAG)
    return g_strdup (lw_member_get_boolean (configuration, field->key, FALSE) ? "on" : "");

  text = g_string_new (lw_member_get_string (configuration, field->key));
  if (lw_member_get_object (configuration, field->key) != NULL)
    json_object_foreach_member (lw_member_get_object (configuration, field->key), append_pair,
                                text);
  return g_string_free (text, FALSE);
}

static JsonNode *
parse_pairs (const char *text, GError **error)
{
  g_autoptr (JsonObject) pairs = json_object_new ();
  g_auto (GStrv) lines = g_strsplit_set (text, "\r\n", -1);

  for (guint i = 0; lines[i] != NULL; i++)
    {
      char *equals = strchr (g_strchug (lines[i]), '=');

      if (*lines[i] == '\0')
        continue;
      if (equals == NULL || equals == lines[i])
        {
          lw_fail (error, LW_ERROR_SYNTAX, _ ("“%s” is not of the form NAME=VALUE."), lines[i]);
          return NULL;
        }
      /* The spaces of “A = 1” are layout; that of “A= 1” is part of the value. */
      *equals = '\0';
      if (g_ascii_isspace (equals[-1]))
        g_strchug (equals + 1);
      json_object_set_string_member (pairs, g_strchomp (lines[i]), equals + 1);
    }
  return json_node_init_object (json_node_alloc (), pairs);
}

static JsonNode *
parse_words (const char *text, GError **error)
{
  g_auto (GStrv) words = lw_words_split (text, error);
  g_autoptr (JsonArray) array = json_array_new ();

  if (words == NULL)
    return NULL;
  for (guint i = 0; words[i] != NULL; i++)
    json_array_add_string_element (array, words[i]);
  return json_node_init_array (json_node_alloc (), array);
}

static JsonNode *
parse_lines (const char *text)
{
  g_auto (GStrv) lines = g_strsplit_set (text, "\r\n", -1);
  g_autoptr (JsonArray) array = json_array_new ();

  for (guint i = 0; lines[i] != NULL; i++)
    if (*g_strstrip (lines[i]) != '\0')
      json_array_add_string_element (array, lines[i]);
  return json_node_init_array (json_node_alloc (), array);
}

gboolean
lw_field_parse (const LwField *field, JsonObject *configuration, const char *text, GError **error)
{
  g_autofree char *present = lw_field_format (field, configuration);
  g_autofree char *stripped = g_strstrip (g_strdup (text));
  JsonNode *value;

  if (g_str_equal (text, present))
    return TRUE;
  if (*stripped == '\0')
    {
      json_object_remove_member (configuration, field->key);
      return TRUE;
    }

  if (field->type == LW_FIELD_WORDS)
    value = parse_words (text, error);
  else if (field->type == LW_FIELD_LINES)
    value = parse_lines (text);
  else if (field->type == LW_FIELD_PAIRS)
    value = parse_pairs (text, error);
  else if (field->type == LW_FIELD_FLAG)
    value = json_node_init_boolean (json_node_alloc (), TRUE);
  else
    value = json_node_init_string (json_node_alloc (), stripped);

  if (value != NULL)
    json_object_set_member (configuration, field->key, value);
  return value != NULL;
}

JsonObject *
lw_configurations_find (JsonArray *configurations, const char *name)
{
  for (guint i = 0; name != NULL && i < lw_elements_count (configurations); i++)
    {
      JsonObject *configuration =
          lw_json_node_get_object (json_array_get_element (configurations, i));

      if (g_strcmp0 (lw_member_get_string (configuration, "name"), name) == 0)
        return configuration;
    }
  return NULL;
}

char *
lw_configurations_make_name (JsonArray *configurations, const char *wanted)
{
  char *name = g_strdup (wanted);

  for (guint i = 2; lw_configurations_find (configurations, name) != NULL; i++)
    {
      g_free (name);
      name = g_strdup_printf ("%s %u", wanted, i);
    }
  return name;
}

gboolean
lw_configurations_check (JsonArray *configurations, GError **error)
{
  static const char *const expected[] = {
    [LW_FIELD_TEXT] = N_ ("In the configuration “%s”, “%s” must be a string."),
    [LW_FIELD_WORDS] = N_ ("In the configuration “%s”, “%s” must be a list of strings."),
    [LW_FIELD_LINES] = N_ ("In the configuration “%s”, “%s” must be a list of strings."),
    [LW_FIELD_PAIRS] = N_ ("In the configuration “%s”, “%s” must be an object of strings."),
    [LW_FIELD_FLAG] = N_ ("In the configuration “%s”, “%s” must be true or false."),
  };

  if (configurations == NULL)
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("There is no list of “configurations”."));
  if (lw_elements_count (configurations) > LW_MAX_CONFIGURATIONS)
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("There are more than %d configurations."),
                    LW_MAX_CONFIGURATIONS);

  for (guint i = 0; i < lw_elements_count (configurations); i++)
    {
      JsonObject *configuration =
          lw_json_node_get_object (json_array_get_element (configurations, i));
      const char *name = lw_member_get_string (configuration, "name");

      if (name == NULL)
        return lw_fail (error, LW_ERROR_SYNTAX, _ ("Configuration %u has no name."), i + 1);
      if (lw_configurations_find (configurations, name) != configuration)
        return lw_fail (error, LW_ERROR_SYNTAX, _ ("Two configurations are named “%s”."), name);

      for (const LwField *field = lw_fields; field < lw_fields + LW_N_CONFIGURATION_FIELDS; field++)
        {
          JsonNode *value = lw_member_get (configuration, field->key);

          if (value != NULL && !lw_field_accepts (field, value))
            return lw_fail (error, LW_ERROR_SYNTAX, _ (expected[field->type]), name, field->key);
        }
      if (lw_member_get_string (configuration, "program") == NULL &&
          lw_member_get_string (configuration, "target") == NULL &&
          lw_member_get_string (configuration, "process") == NULL)
        return lw_fail (error, LW_ERROR_SYNTAX, _ ("The configuration “%s” has no program."), name);
    }
  return TRUE;
}

gboolean
lw_is_variable_name (const char *name)
{
  return *name != '\0' && strchr (name, '=') == NULL;
}

/* Why @key has no effect, as a format for it; NULL if it has one. */
static const char *
explain_key (JsonObject *configuration, const char *key)
{
  static const char *const local_keys[] = { "arguments", "environment", "environment_file", "stdin",
                                            NULL };
  /* An import makes these, and the dialog does not show them. */
  static const char *const imported_keys[] = { "inputs", "root", NULL };
  gboolean is_remote = lw_member_get_string (configuration, "remote") != NULL;
  gboolean is_empty = lw_member_get_string (configuration, key) == NULL &&
                      lw_elements_count (lw_member_get_array (configuration, key)) == 0 &&
                      (lw_member_get_object (configuration, key) == NULL ||
                       json_object_get_size (lw_member_get_object (configuration, key)) == 0);

  if (is_remote && !is_empty && g_strv_contains (local_keys, key))
    return _ (
        "“%s” has no effect on a program that a server starts. Put it in the server’s command.");
  if (!is_remote && !is_empty && g_str_equal (key, "server_command"))
    return _ ("“%s” is not run without “remote”.");

  for (guint i = 0; i < LW_N_CONFIGURATION_FIELDS; i++)
    if (g_str_equal (key, lw_fields[i].key))
      return NULL;
  return g_strv_contains (imported_keys, key) ? NULL
                                              : _ ("The key “%s” is unknown and has no effect.");
}

static void
add_note (GPtrArray *notes, JsonObject *configuration, const char *format, const char *subject)
{
  g_autofree char *text = g_strdup_printf (format, subject);

  g_ptr_array_add (
      notes, g_strdup_printf (_ ("“%s”: %s"), lw_member_get_string (configuration, "name"), text));
}

void
lw_configurations_list_ignored (JsonArray *configurations, GPtrArray *notes)
{
  for (guint i = 0; i < lw_elements_count (configurations); i++)
    {
      JsonObject *configuration = json_array_get_object_element (configurations, i);
      JsonObject *variables = lw_member_get_object (configuration, "environment");
      g_autoptr (GList) keys = json_object_get_members (configuration);
      g_autoptr (GList) names = variables != NULL ? json_object_get_members (variables) : NULL;

      for (GList *key = keys; key != NULL; key = key->next)
        {
          const char *format = explain_key (configuration, key->data);

          if (format != NULL)
            add_note (notes, configuration, format, key->data);
        }
      for (GList *name = names; name != NULL; name = name->next)
        if (!lw_is_variable_name (name->data))
          add_note (notes, configuration,
                    _ ("The variable “%s” is ignored: a name cannot be empty or contain “=”."),
                    name->data);
    }
}
