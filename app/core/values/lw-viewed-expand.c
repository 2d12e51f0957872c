/* Turns an expression of a view into one about its object. Each function gives a node, or NULL with
 * the error set. */

#include <glib/gi18n.h>
#include <string.h>

#include "core/gdb/lw-gdb-names.h"
#include "core/values/lw-describe.h"
#include "core/values/lw-known-type.h"
#include "core/values/lw-resolver.h"
#include "core/values/lw-token.h"
#include "core/values/lw-type-pattern.h"
#include "core/values/lw-viewed.h"

/* Names from "let" may use each other, even in a circle. */
#define MAX_NODES 4096

typedef struct
{
  LwViewed *viewed;
  const LwViewBindings *arguments;
  guint n_nodes;
  guint depth;
  GError **error;
} Expander;

static LwNode *expand (Expander *self, const LwNode *node);

static LwNode *
fail_to_fit (Expander *self)
{
  lw_fail (self->error, LW_ERROR_FAILED, _ ("The type view does not fit this object."));
  return NULL;
}

static gboolean
is_constant (const LwNode *node)
{
  gboolean is_so = node->kind != LW_NODE_OPERAND && node->kind != LW_NODE_NAME;

  for (guint i = 0; is_so && node->kind != LW_NODE_SIZEOF && i < node->operands->len; i++)
    is_so = is_constant (lw_node_get (node, i));
  return is_so;
}

/* Takes @node. What decides a type is evaluated even where only types are wanted. */
static gboolean
evaluate (Expander *self, LwNode *node, gint64 *value)
{
  g_autoptr (LwNode) owned = node;
  LwEvaluator evaluator = self->viewed->evaluator;
  g_auto (LwTerm) term = { 0 };

  evaluator.is_dry = FALSE;
  if (owned == NULL || !lw_evaluator_read (&evaluator, owned, &term, self->error))
    return FALSE;
  self->viewed->has_read |= !is_constant (owned);
  *value = (gint64) term.number.integer;
  return (lw_type_info_is_number (&term.type) && !lw_scalar_type_is_float (term.number.type)) ||
         fail_to_fit (self) != NULL;
}

static LwNode *
integer_new (gint64 value)
{
  return lw_node_new_number (lw_scalar_new_integer (LW_SCALAR_LONG, value));
}

/* The template arguments that @name stands for, and which of them is meant. For a pack, whose name
 * ends in "s", that is number "i". */
static GStrv
find_capture (Expander *self, const char *name, guint *index)
{
  GStrv arguments = name != NULL ? g_hash_table_lookup (self->viewed->captures, name) : NULL;
  g_autoptr (LwNode) i = lw_node_new (LW_NODE_NAME, "i");
  gint64 number = 0;

  if (arguments != NULL && index == NULL)
    return arguments;
  if (arguments != NULL && g_str_has_suffix (name, "s") &&
      !evaluate (self, expand (self, i), &number))
    return NULL;
  if (arguments == NULL || number < 0 || number >= g_strv_length (arguments))
    return (GStrv) fail_to_fit (self);

  *index = (guint) number;
  return arguments;
}

/* In device code the name may be a typedef of the library, which means something else here. */
static gboolean
is_unambiguous (const LwScope *scope, const char *name)
{
  g_autofree char *bare = lw_type_unqualified (name);
  g_autofree char *real = NULL;
  g_autofree char *plain = NULL;

  if (!scope->context.focus.on_device || lw_scalar_type_from_name (bare) != LW_SCALAR_NONE ||
      lw_type_find_builtin (bare) != NULL)
    return TRUE;

  real = lw_describe_type (scope, bare);
  plain = lw_type_unqualified (real != NULL ? real : "");
  return strchr (bare, '<') == NULL && g_str_equal (plain, bare);
}

/* Fills in a "$T". With "int [3]" for it, "$T *" is "int (*)[3]". */
static gboolean
expand_type (Expander *self, LwTypeName *type)
{
  const char *name = type->name != NULL ? strchr (type->name, '$') : NULL;
  g_autofree char *outer = NULL;
  g_autofree char *bare = NULL;
  g_autofree char *element = NULL;
  const char *inner;
  GStrv arguments;
  guint index;
  int lead;

  if (name == NULL)
    return TRUE;
  if ((arguments = find_capture (self, name, &index)) == NULL)
    return FALSE;

  bare = lw_type_unqualified (arguments[index]);
  element = lw_type_dup_element (bare);
  inner = g_strchug (bare + strlen (element));
  outer = g_steal_pointer (&type->declarator);
  lead = (int) strspn (inner, "(* ");
  type->declarator = *inner == '[' && *outer != '\0'
                         ? g_strdup_printf ("(%s)%s", outer, inner)
                         : g_strdup_printf ("%.*s%s%s", lead, inner, outer, inner + lead);
  g_free (type->name);
  type->name = g_strconcat (lw_type_is_const (arguments[index]) && *inner == '\0' ? "const " : "",
                            element, NULL);
  return (strchr (inner, '&') == NULL && is_unambiguous (&self->viewed->scope, element)) ||
         fail_to_fit (self) != NULL;
}

static LwNode *
expand_capture (Expander *self, const char *name)
{
  guint index;
  GStrv arguments = find_capture (self, name, &index);
  LwScalar number;

  if (arguments == NULL)
    return NULL;
  return lw_type_argument_to_number (arguments[index], &number) ? lw_node_new_number (number)
                                                                : fail_to_fit (self);
}

static LwNode *
member_new (Expander *self, const char *name)
{
  return lw_node_new_operation (LW_NODE_MEMBER, name, lw_node_copy (self->viewed->object, TRUE),
                                NULL);
}

static guint
count_nodes (const LwNode *node)
{
  guint count = 1;

  for (guint i = 0; i < node->operands->len; i++)
    count += count_nodes (lw_node_get (node, i));
  return count;
}

/* No name leads to a variable of the program. */
static LwNode *
expand_name (Expander *self, const char *name)
{
  const LwViewFunction *let = lw_view_functions_find (self->viewed->view->names, name, 0);

  for (guint i = 0; self->arguments != NULL && self->arguments->names[i] != NULL; i++)
    if (g_str_equal (self->arguments->names[i], name))
      {
        self->n_nodes += count_nodes (self->arguments->values[i]);
        return lw_node_copy (self->arguments->values[i], TRUE);
      }

  if (let != NULL)
    return expand (self, let->body);
  if (*name == '$')
    return expand_capture (self, name);
  if (g_str_equal (name, "this"))
    return lw_node_new_operation (LW_NODE_ADDRESS, NULL, lw_node_copy (self->viewed->object, TRUE),
                                  NULL);
  if (g_strv_contains (lw_built_in_variables, name) ||
      lw_word_is_among (name, strlen (name), "clusterDim clusterIdx"))
    return lw_node_new (LW_NODE_NAME, name);
  return member_new (self, name);
}

static char *
ask_for_namesakes (const LwScope *scope, const char *owner, const char *name)
{
  g_auto (GStrv) paths = lw_list_namesakes (scope, owner, name);

  return g_strjoinv ("\n", paths);
}

/* Takes @owner. The bases of device code are members, and each of those may lose its space. */
static LwNode *
follow_path (LwNode *owner, const char *path)
{
  g_auto (GStrv) names = g_strsplit (path, ".", -1);

  for (guint i = 0; names[i] != NULL; i++)
    owner = lw_node_new_operation (LW_NODE_MEMBER, names[i], owner, NULL);
  return owner;
}

/* $member (owner, name, index [, count]) */
static LwNode *
expand_inherited (Expander *self, const LwNode *call)
{
  g_autoptr (LwNode) owner = expand (self, lw_node_get (call, 1));
  g_auto (LwTerm) term = { 0 };
  g_autofree char *lines = NULL;
  g_auto (GStrv) paths = NULL;
  gint64 index;
  gint64 count;

  if (owner == NULL ||
      !lw_evaluator_inspect (&self->viewed->evaluator, owner, &term, self->error) ||
      !evaluate (self, expand (self, lw_node_get (call, 3)), &index))
    return NULL;

  lines = lw_known_type_recall (term.operand.known, &self->viewed->scope, ask_for_namesakes,
                                term.operand.text, lw_node_get (call, 2)->text);
  paths = g_strsplit (lines, "\n", -1);
  count = g_strv_length (paths);
  if (lw_node_get (call, 4) != NULL &&
      !evaluate (self, expand (self, lw_node_get (call, 4)), &count))
    return NULL;
  if (count != g_strv_length (paths) || index >= count || index < -count)
    return fail_to_fit (self);
  return follow_path (g_steal_pointer (&owner), paths[index < 0 ? index + count : index]);
}

static LwNode *
cast_new (const char *name, const char *declarator, LwNode *operand)
{
  LwNode *cast = lw_node_new_operation (LW_NODE_CAST, NULL, operand, NULL);

  cast->type = (LwTypeName){ g_strdup (name), g_strdup (declarator) };
  return cast;
}

static char *
ask_for_alignment (const LwScope *scope, const char *subject, const char *type)
{
  g_autofree char *known = lw_recall (scope, lw_gdb_name_type, type);
  g_autofree char *question = g_strdup_printf ("alignof (%s)", known);

  return lw_describe_value (scope, question, NULL);
}

/* $after (pointer, type) */
static LwNode *
expand_after (Expander *self, const LwNode *call)
{
  g_autoptr (LwNode) pointer = expand (self, lw_node_get (call, 1));
  g_auto (LwTypeName) type = { g_strdup (lw_node_get (call, 2)->text), g_strdup ("*") };
  g_autofree char *answer = NULL;
  LwNode *target;
  guint64 alignment;
  gint64 size;

  if (pointer == NULL || !expand_type (self, &type))
    return NULL;

  target = lw_node_new_operation (LW_NODE_INDEX, NULL, lw_node_copy (pointer, TRUE), NULL);
  if (!evaluate (self, lw_node_new_operation (LW_NODE_SIZEOF, NULL, target, NULL), &size))
    return NULL;
  answer = lw_known_type_recall (self->viewed->object->operand.known, &self->viewed->scope,
                                 ask_for_alignment, NULL,
                                 strstr (type.declarator, "**") != NULL ? "void *" : type.name);
  alignment = answer != NULL ? g_ascii_strtoull (answer, NULL, 10) : 0;
  if (alignment == 0)
    return fail_to_fit (self);

  target = lw_node_new_operation (
      LW_NODE_BINARY, "+", cast_new ("char", "*", g_steal_pointer (&pointer)),
      integer_new ((gint64) (((guint64) size + alignment - 1) / alignment * alignment)));
  return lw_node_new_operation (LW_NODE_INDEX, NULL, cast_new (type.name, type.declarator, target),
                                NULL);
}

/* $bits (bits, type) */
static LwNode *
expand_bits (Expander *self, const LwNode *call)
{
  LwScalarType type = lw_scalar_type_from_name (lw_node_get (call, 2)->text);
  LwNode *bits = expand (self, lw_node_get (call, 1));
  LwNode *copy;

  if (bits == NULL)
    return NULL;
  copy = lw_node_new_operation (LW_NODE_CALL, NULL, lw_node_new (LW_NODE_NAME, "$bits"), bits);
  lw_node_add (copy, lw_scalar_type_is_float (type)
                         ? lw_node_new_number (lw_scalar_new_real (type, 0))
                         : integer_new (0));
  return copy;
}

/* $count (pack) and $before (pack) */
static LwNode *
expand_count (Expander *self, const char *pack, gboolean counts_all)
{
  guint index = 0;
  GStrv arguments = find_capture (self, pack, counts_all ? NULL : &index);
  guint count = 0;

  if (arguments == NULL)
    return NULL;
  for (guint i = 0; i < index; i++)
    count += g_str_equal (arguments[i], arguments[index]);
  return integer_new (counts_all ? g_strv_length (arguments) : count);
}

/* Takes @copy, which is one of @node so far as the operand @first. */
static LwNode *
expand_operands (Expander *self, LwNode *copy, const LwNode *node, guint first)
{
  g_autoptr (LwNode) result = copy;

  for (guint i = first; i < node->operands->len; i++)
    {
      LwNode *operand = expand (self, lw_node_get (node, i));

      if (operand == NULL)
        return NULL;
      lw_node_add (result, operand);
    }
  return expand_type (self, &result->type) ? g_steal_pointer (&result) : NULL;
}

static gboolean
has_name_at (const LwNode *call, guint index)
{
  return lw_node_get (call, index) != NULL && lw_node_get (call, index)->kind == LW_NODE_NAME;
}

/* A view's own method is put in the place of its call. */
static LwNode *
expand_method (Expander *self, const LwViewFunction *method, const LwNode *call)
{
  g_autoptr (LwNode) values = expand_operands (self, lw_node_new (LW_NODE_CALL, NULL), call, 1);
  const LwViewBindings *outer = self->arguments;
  LwViewBindings inner = { (const char *const *) method->parameters };
  LwNode *result;

  if (values == NULL)
    return NULL;

  inner.values = (LwNode **) values->operands->pdata;
  self->arguments = &inner;
  result = expand (self, method->body);
  self->arguments = outer;
  return result;
}

static LwNode *
expand_call (Expander *self, const LwNode *call)
{
  const char *name = lw_node_get (call, 0)->text;
  guint count = call->operands->len - 1;
  const LwViewFunction *method = lw_type_view_find_method (self->viewed->view, name, count);
  LwNode *copy;
  gint64 value;

  if (method != NULL)
    return expand_method (self, method, call);
  if (g_str_equal (name, "$member") && (count == 3 || count == 4) && has_name_at (call, 2))
    return expand_inherited (self, call);
  if (g_str_equal (name, "$after") && count == 2 && has_name_at (call, 2))
    return expand_after (self, call);
  if (lw_word_is_among (name, strlen (name), "$count $before") && has_name_at (call, 1))
    return expand_count (self, lw_node_get (call, 1)->text, g_str_equal (name, "$count"));

  if (g_str_equal (name, "$now") && count == 1)
    return evaluate (self, expand (self, lw_node_get (call, 1)), &value) ? integer_new (value)
                                                                         : NULL;
  if (g_str_equal (name, "$bits") && count == 2 && has_name_at (call, 2))
    return expand_bits (self, call);

  copy = lw_node_new_operation (LW_NODE_CALL, NULL,
                                lw_is_view_function (name) || lw_is_extremum (name)
                                    ? lw_node_new (LW_NODE_NAME, name)
                                    : member_new (self, name),
                                NULL);
  return expand_operands (self, copy, call, 1);
}

/* As with "if constexpr", the other branch of a constant choice need not make sense. */
static LwNode *
expand_choice (Expander *self, const LwNode *node)
{
  LwNode *condition = expand (self, lw_node_get (node, 0));
  gint64 holds;

  if (condition != NULL && !is_constant (condition))
    return expand_operands (self, lw_node_new_operation (LW_NODE_CHOICE, NULL, condition, NULL),
                            node, 1);
  return evaluate (self, condition, &holds) ? expand (self, lw_node_get (node, holds ? 1 : 2))
                                            : NULL;
}

static LwNode *
expand_by_kind (Expander *self, const LwNode *node)
{
  if (node->kind == LW_NODE_NAME)
    return expand_name (self, node->text);
  if (node->kind == LW_NODE_CHOICE)
    return expand_choice (self, node);
  if (node->kind == LW_NODE_CALL && has_name_at (node, 0))
    return expand_call (self, node);

  /* An object in registers has no address. */
  if (node->kind == LW_NODE_INDEX && node->operands->len == 1 && has_name_at (node, 0) &&
      g_str_equal (lw_node_get (node, 0)->text, "this"))
    return lw_node_copy (self->viewed->object, TRUE);

  /* The parser takes "sizeof ($T)" for the size of a value. */
  if (node->kind == LW_NODE_SIZEOF && has_name_at (node, 0) && *lw_node_get (node, 0)->text == '$')
    {
      g_autoptr (LwNode) size = lw_node_new (LW_NODE_SIZEOF, NULL);

      size->type = (LwTypeName){ g_strdup (lw_node_get (node, 0)->text), g_strdup ("") };
      return expand_type (self, &size->type) ? g_steal_pointer (&size) : NULL;
    }
  return expand_operands (self, lw_node_copy (node, FALSE), node, 0);
}

static LwNode *
expand (Expander *self, const LwNode *node)
{
  LwNode *result;

  if (++self->n_nodes > MAX_NODES || self->depth == LW_EXPRESSION_MAX_DEPTH)
    return fail_to_fit (self);

  self->depth++;
  result = expand_by_kind (self, node);
  self->depth--;
  return result;
}

LwNode *
lw_viewed_expand (LwViewed *self,
                  const LwNode *expression,
                  const LwViewBindings *arguments,
                  GError **error)
{
  return expand (&(Expander){ self, arguments, .error = error }, expression);
}
