/* Reads type views, and checks all that can be checked without a program. */

#include "core/values/lw-type-view.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-json.h"
#include "core/base/lw-text.h"
#include "core/values/lw-type-pattern.h"

#define FORMAT_VERSION 1
#define NAME "[A-Za-z_]\\w*"

static const char *const part_keys[LW_N_VIEW_PARTS] = {
  "when",  "baseOf", "check", "absent", "value", "pointer", "content", "size",        "data",
  "first", "end",    "key",   "item",   "rank",  "extent",  "stride",  "columnMajor", "layoutIn",
};
static const char *const link_keys[LW_N_LINKS] = { "next", "previous", "left", "right", "parent" };

/* Each key needs one of those after it. */
static const char *const needs[][4] = {
  { "baseOf", "base" },        { "absent", "absentText" }, { "absentText", "absent" },
  { "first", "next", "left" }, { "first", "item" },        { "left", "right" },
  { "next", "first" },         { "left", "first" },        { "key", "first" },
  { "item", "size", "first" }, { "size", "data", "item" }, { "data", "size", "rank", "layout" },
  { "rank", "extent" },        { "rank", "data" },         { "extent", "rank" },
  { "stride", "rank" },        { "string", "size" },       { "string", "data" },
  { "layoutIn", "layout" },    { "swizzle", "layout" },    { "swizzle", "data" },
};

typedef struct
{
  LwTypeView *view;
  GHashTable *captures;
  GString *path; /* of what is being read, as the keys of LwJsonReading's lines are */
  GError **error;
} Reader;

static void
function_free (gpointer data)
{
  LwViewFunction *self = data;

  g_free (self->name);
  g_strfreev (self->parameters);
  g_clear_pointer (&self->body, lw_node_free);
  g_free (self);
}

static LwViewFunction *
add_function (GPtrArray *functions, const char *name, gsize length)
{
  LwViewFunction *function = g_new0 (LwViewFunction, 1);

  function->name = g_strndup (name, length);
  g_ptr_array_add (functions, function);
  return function;
}

const LwViewFunction *
lw_view_functions_find (const GPtrArray *functions, const char *name, guint n_parameters)
{
  for (guint i = 0; i < functions->len; i++)
    {
      const LwViewFunction *function = g_ptr_array_index (functions, i);

      if (g_str_equal (function->name, name) &&
          g_strv_length (function->parameters) == n_parameters)
        return function;
    }
  return NULL;
}

gboolean
lw_view_function_is_field (const LwViewFunction *self)
{
  return self->body->kind == LW_NODE_NAME && g_str_equal (self->body->text, self->name);
}

const LwViewFunction *
lw_type_view_find_method (const LwTypeView *self, const char *name, guint n_parameters)
{
  const LwViewFunction *method = lw_view_functions_find (self->methods, name, n_parameters);

  return method != NULL ? method : lw_view_functions_find (self->members, name, n_parameters);
}

static void
view_clear (gpointer data)
{
  LwTypeView *self = data;

  for (guint i = 0; i < LW_N_VIEW_PARTS; i++)
    g_clear_pointer (&self->parts[i], lw_node_free);
  for (guint i = 0; i < LW_N_LINKS; i++)
    g_free (self->links[i]);
  g_strfreev (self->patterns);
  g_free (self->base);
  g_free (self->absent_text);
  g_free (self->layout);
  g_free (self->swizzle);
  g_clear_pointer (&self->summary, g_ptr_array_unref);
  g_ptr_array_unref (self->names);
  g_ptr_array_unref (self->members);
  g_ptr_array_unref (self->methods);
}

LwTypeView *
lw_type_view_ref (LwTypeView *self)
{
  return g_rc_box_acquire (self);
}

void
lw_type_view_unref (LwTypeView *self)
{
  g_rc_box_release_full (self, view_clear);
}

gboolean
lw_type_view_has_elements (const LwTypeView *self)
{
  return self->parts[LW_VIEW_DATA] != NULL || self->parts[LW_VIEW_ITEM] != NULL;
}

gboolean
lw_type_view_has_shape (const LwTypeView *self)
{
  return self->parts[LW_VIEW_RANK] != NULL || self->layout != NULL;
}

static const char *
read_text (Reader *self, JsonNode *node)
{
  const char *text = lw_json_node_get_string (node);

  if (text == NULL)
    lw_fail (self->error, LW_ERROR_SYNTAX, _ ("Text in double quotes is expected."));
  return text;
}

static gboolean
is_capture (gconstpointer data, const char *name)
{
  return *name == '$' && g_ascii_isupper (name[1]);
}

static gboolean
check_names (Reader *self, const LwNode *node)
{
  const char *name = node->type.name != NULL      ? strchr (node->type.name, '$')
                     : node->kind == LW_NODE_NAME ? node->text
                                                  : NULL;

  if (name != NULL && *name == '$' && !g_hash_table_contains (self->captures, name) &&
      !lw_is_view_function (name))
    return lw_fail (self->error, LW_ERROR_SYNTAX, _ ("The type’s pattern has no “%s”."), name);

  for (guint i = 0; i < node->operands->len; i++)
    if (!check_names (self, lw_node_get (node, i)))
      return FALSE;
  return TRUE;
}

static gboolean
parse_expression (Reader *self, const char *text, LwNode **node)
{
  *node = text != NULL ? lw_expression_parse (text, is_capture, NULL, self->error) : NULL;
  return *node != NULL && check_names (self, *node) &&
         (lw_node_check_no_writes (*node, NULL) ||
          lw_fail (self->error, LW_ERROR_SYNTAX, _ ("A view cannot change the program.")));
}

/* "{{" and "}}" are plain braces. */
static gboolean
read_summary (Reader *self, const char *text)
{
  self->view->summary = g_ptr_array_new_with_free_func (function_free);
  while (*text != '\0')
    {
      gsize length = strcspn (text, "{}");
      gboolean is_doubled = text[length] != '\0' && text[length + 1] == text[length];
      LwViewFunction *piece = add_function (self->view->summary, text, length + (gsize) is_doubled);
      g_autofree char *expression = NULL;

      text += length + 2 * (gsize) is_doubled;
      if (is_doubled || *text == '\0')
        continue;

      length = strcspn (text + 1, "{}");
      if (*text != '{' || text[length + 1] != '}')
        return lw_fail (self->error, LW_ERROR_SYNTAX,
                        _ ("The braces do not match. For a plain one, write it twice."));
      expression = g_strndup (text + 1, length);
      if (!parse_expression (self, expression, &piece->body))
        return FALSE;
      text += length + 2;
    }
  return TRUE;
}

static gboolean
read_function (Reader *self, gpointer functions, const char *key, JsonNode *node)
{
  gboolean is_method = functions == self->view->methods;
  const char *list = is_method ? strrchr (key, '(') : NULL;
  g_autofree char *parameters = NULL;
  LwViewFunction *function;

  if (is_method ? !lw_text_matches (key, "^(" NAME "|operator(\\[\\]|\\(\\)|\\*| bool))"
                                         "\\((" NAME "(, ?" NAME ")*)?\\)$")
                : !lw_text_matches (key, "^" NAME "$"))
    return lw_fail (self->error, LW_ERROR_SYNTAX,
                    is_method ? _ ("“%s” is not a method with its parameters, such as “at(i, j)”.")
                              : _ ("“%s” is not a name."),
                    key);

  function = add_function (functions, key, list != NULL ? (gsize) (list - key) : strlen (key));
  parameters = list != NULL ? g_strndup (list + 1, strlen (list + 1) - 1) : g_strdup ("");
  function->parameters = g_strsplit (parameters, ",", -1);
  for (guint i = 0; function->parameters[i] != NULL; i++)
    g_strstrip (function->parameters[i]);
  return parse_expression (self, read_text (self, node), &function->body);
}

typedef gboolean (*MemberFunc) (Reader *self, gpointer data, const char *key, JsonNode *node);

/* After a failure, the path leads to the member. */
static gboolean
read_members (Reader *self, JsonNode *node, MemberFunc func, gpointer data)
{
  JsonObject *object = lw_json_node_get_object (node);
  gsize length = self->path->len;
  JsonObjectIter iter;
  const char *key;
  JsonNode *member;

  if (object == NULL)
    return lw_fail (self->error, LW_ERROR_SYNTAX, _ ("An object in braces is expected."));

  json_object_iter_init_ordered (&iter, object);
  while (json_object_iter_next_ordered (&iter, &key, &member))
    {
      g_string_append_printf (self->path, "/%s", key);
      if (!func (self, data, key, member))
        return FALSE;
      g_string_truncate (self->path, length);
    }
  return TRUE;
}

static gboolean
read_flag (Reader *self, JsonNode *node, gboolean *flag)
{
  if (json_node_get_value_type (node) != G_TYPE_BOOLEAN)
    return lw_fail (self->error, LW_ERROR_SYNTAX, _ ("“true” or “false” is expected."));
  *flag = json_node_get_boolean (node);
  return TRUE;
}

static gboolean
read_link (Reader *self, JsonNode *node, char **link)
{
  *link = g_strdup (read_text (self, node));
  return *link != NULL &&
         (lw_text_matches (*link, "^" NAME "(\\." NAME ")*$") ||
          lw_fail (self->error, LW_ERROR_SYNTAX, _ ("“%s” is not a name."), *link));
}

/* The patterns come first, since the other keys use what they capture. */
static gboolean
read_patterns (Reader *self, gpointer data, const char *key, JsonNode *node)
{
  g_autoptr (GStrvBuilder) patterns = g_strv_builder_new ();
  JsonArray *list = g_str_equal (key, "type") ? lw_json_node_get_array (node) : NULL;
  const char *pattern = NULL;

  if (!g_str_equal (key, "type") && !g_str_equal (key, "base"))
    return TRUE;

  for (guint i = 0; i < (list != NULL ? lw_elements_count (list) : 1); i++)
    {
      pattern = read_text (self, list != NULL ? json_array_get_element (list, i) : node);
      if (pattern == NULL || !lw_type_pattern_check (pattern, self->captures, self->error))
        return FALSE;
      g_strv_builder_add (patterns, pattern);
    }

  if (g_str_equal (key, "base"))
    self->view->base = g_strdup (pattern);
  else
    self->view->patterns = g_strv_builder_end (patterns);
  return TRUE;
}

static gboolean
read_key (Reader *self, gpointer data, const char *key, JsonNode *node)
{
  LwTypeView *view = self->view;
  const struct
  {
    const char *key;
    char **text;
    gboolean *flag;
    GPtrArray *functions;
  } others[] = {
    { "absentText", .text = &view->absent_text },
    { "layout", .text = &view->layout },
    { "swizzle", .text = &view->swizzle },
    { "string", .flag = &view->is_string },
    { "terminated", .flag = &view->is_terminated },
    { "byteStrides", .flag = &view->has_byte_strides },
    { "negativeIndexes", .flag = &view->wraps_indexes },
    { "let", .functions = view->names },
    { "members", .functions = view->members },
    { "methods", .functions = view->methods },
  };

  for (guint i = 0; i < LW_N_VIEW_PARTS; i++)
    if (g_str_equal (key, part_keys[i]))
      return parse_expression (self, read_text (self, node), &view->parts[i]);
  for (guint i = 0; i < LW_N_LINKS; i++)
    if (g_str_equal (key, link_keys[i]))
      return read_link (self, node, &view->links[i]);

  for (guint i = 0; i < G_N_ELEMENTS (others); i++)
    if (!g_str_equal (key, others[i].key))
      continue;
    else if (others[i].text != NULL)
      return (*others[i].text = g_strdup (read_text (self, node))) != NULL;
    else if (others[i].flag != NULL)
      return read_flag (self, node, others[i].flag);
    else
      return read_members (self, node, read_function, others[i].functions);

  if (g_str_equal (key, "summary"))
    return read_text (self, node) != NULL && read_summary (self, json_node_get_string (node));
  return g_str_equal (key, "type") || g_str_equal (key, "base") ||
         lw_fail (self->error, LW_ERROR_SYNTAX, _ ("A view has no key “%s”."), key);
}

static gboolean
check_complete (Reader *self, JsonObject *object)
{
  if (self->view->patterns == NULL)
    return lw_fail (self->error, LW_ERROR_SYNTAX, _ ("The view needs a “type”."));

  for (guint i = 0; i < G_N_ELEMENTS (needs); i++)
    {
      gboolean is_met = !json_object_has_member (object, needs[i][0]);

      for (guint j = 1; j < G_N_ELEMENTS (needs[i]) && needs[i][j] != NULL; j++)
        is_met |= json_object_has_member (object, needs[i][j]);
      if (!is_met)
        return lw_fail (self->error, LW_ERROR_SYNTAX, _ ("A view with “%s” also needs “%s”."),
                        needs[i][0], needs[i][1]);
    }
  return TRUE;
}

static gboolean
read_view (JsonNode *node, GPtrArray *views, GString *path, GError **error)
{
  g_autoptr (GHashTable) captures = lw_captures_new ();
  Reader reader = { g_rc_box_new0 (LwTypeView), captures, path, error };

  reader.view->names = g_ptr_array_new_with_free_func (function_free);
  reader.view->members = g_ptr_array_new_with_free_func (function_free);
  reader.view->methods = g_ptr_array_new_with_free_func (function_free);
  g_ptr_array_add (views, reader.view);
  return read_members (&reader, node, read_patterns, NULL) &&
         read_members (&reader, node, read_key, NULL) &&
         check_complete (&reader, json_node_get_object (node));
}

static gboolean
read_views (JsonObject *root, GPtrArray *views, GString *path, GError **error)
{
  JsonArray *list = lw_member_get_array (root, "views");

  g_string_assign (path, "/version");
  if (lw_member_get_int (root, "version", 0) != FORMAT_VERSION)
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("This Lanewise reads views with “\"version\": %d”."),
                    FORMAT_VERSION);
  g_string_assign (path, "/views");
  if (list == NULL)
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("The file needs a list of “views”."));

  for (guint i = 0; i < lw_elements_count (list); i++)
    {
      g_string_printf (path, "/views/%u", i);
      if (!read_view (json_array_get_element (list, i), views, path, error))
        return FALSE;
    }
  return TRUE;
}

GPtrArray *
lw_type_views_parse (const char *data, gsize size, GError **error)
{
  g_autoptr (GHashTable) lines = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (JsonObject) root =
      lw_json_parse (data, size, &(LwJsonReading){ .lines = lines }, error);
  g_autoptr (GPtrArray) views =
      g_ptr_array_new_with_free_func ((GDestroyNotify) lw_type_view_unref);
  g_autoptr (GString) path = g_string_new (NULL);
  g_autoptr (GError) failure = NULL;

  if (root == NULL)
    return NULL;
  if (read_views (root, views, path, &failure))
    return g_steal_pointer (&views);

  lw_fail (error, LW_ERROR_SYNTAX, _ ("Line %d: %s"),
           MAX (GPOINTER_TO_INT (g_hash_table_lookup (lines, path->str)), 1), failure->message);
  return NULL;
}
