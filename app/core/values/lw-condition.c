/* Each spell function gives the debugger's expression for a node, or NULL unless that is sure to
 * have the value that Lanewise would find. */

#include "core/values/lw-condition.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/gdb/lw-gdb-names.h"
#include "core/memory/lw-memory.h"
#include "core/values/lw-resolver.h"
#include "core/values/lw-token.h"
#include "core/values/lw-viewed.h"

/* It does no harm that both the debugger and Lanewise call these. */
#define PURE_FUNCTIONS                                                                             \
  "strcmp strncmp strcasecmp strlen strchr strstr memcmp $_streq $_strlen $_memeq $_regex "        \
  "$_caller_is $_any_caller_is"

typedef struct
{
  const LwScope *scope; /* NULL for a guess, in which every name is a plain number or pointer */
  gboolean has_cuda;
  GString *unreliable; /* when not to believe the debugger, each followed by "||" */
} Speller;

static char *spell (Speller *self, const LwNode *node, gboolean is_promoted);

static gboolean
inspect (const Speller *self, const LwNode *node, LwTerm *term)
{
  return self->scope == NULL ||
         lw_evaluator_inspect (&(LwEvaluator){ self->scope }, node, term, NULL);
}

static gboolean
is_among (const char *word, const char *choices)
{
  return lw_word_is_among (word, strlen (word), choices);
}

static char *
spell_name (Speller *self, const char *name)
{
  if (is_among (name, "nan inf NAN INFINITY " LW_LAUNCH_NAME) ||
      (self->scope != NULL && lw_gdb_is_host_twin (self->scope->job, &self->scope->context, name)))
    return NULL;
  return lw_name_quote (name);
}

/* The debugger reads zeros from the GPU's memory. So a zero is unreliable, unless each
 * pointer on the way is as it is now, and leads to the host's memory. @pointers collects that. */
static void
note_pointer (Speller *self, const char *pointer, GString *pointers)
{
  g_autofree char *number = g_strdup_printf ("(unsigned long) %s", pointer);
  g_autofree char *value = NULL;
  LwAddress address;

  if (self->scope == NULL || !self->has_cuda)
    return;

  value = lw_gdb_evaluate (self->scope->job, &self->scope->context, number, NULL);
  if (value != NULL &&
      lw_memory_locate (self->scope, g_ascii_strtoull (value, NULL, 10), &address) &&
      address.space == LW_SPACE_HOST)
    g_string_append_printf (pointers, " || %s != %sUL", number, value);
  else
    g_string_append (pointers, " || 1");
}

static char *spell_place (Speller *self, const LwNode *node, GString *pointers);

/* What a type view's own @method, "size", "operator[]" or "operator*", starts from: the size, or
 * the pointer of @owner. */
static LwNode *
expand_view (const Speller *self, const LwNode *owner, const char *method)
{
  g_auto (LwTerm) term = { 0 };
  g_autoptr (LwViewed) viewed = NULL;
  g_autoptr (LwNode) node = NULL;
  const LwNode *part;

  if (self->scope == NULL || !inspect (self, owner, &term) || term.type.kind != LW_TYPE_KIND_CLASS)
    return NULL;

  viewed = lw_viewed_new (&(LwEvaluator){ self->scope, .is_dry = TRUE }, owner, term.type.name);
  if (viewed == NULL || lw_type_view_has_shape (viewed->view) ||
      lw_view_functions_find (viewed->view->methods, method, g_str_equal (method, "operator[]")))
    return NULL;

  part = viewed->view->parts[g_str_equal (method, "size")        ? LW_VIEW_SIZE
                             : g_str_equal (method, "operator*") ? LW_VIEW_POINTER
                                                                 : LW_VIEW_DATA];
  node = part != NULL ? lw_viewed_expand (viewed, part, NULL, NULL) : NULL;
  return viewed->has_read ? NULL : g_steal_pointer (&node);
}

static char *
spell_element (Speller *self, const LwNode *node, GString *pointers)
{
  const LwNode *index = lw_node_get (node, 1);
  g_auto (LwTerm) base = { 0 };
  g_autoptr (LwNode) held = NULL;
  g_autofree char *subscript = index != NULL ? spell (self, index, FALSE) : g_strdup ("0");

  if (subscript == NULL || !inspect (self, lw_node_get (node, 0), &base))
    return NULL;

  held = expand_view (self, lw_node_get (node, 0), index != NULL ? "operator[]" : "operator*");
  if (held != NULL && !inspect (self, held, &base))
    return NULL;

  g_free (base.operand.text);
  base.operand.text = spell_place (self, held != NULL ? held : lw_node_get (node, 0), pointers);
  if (base.operand.text == NULL || (self->scope != NULL && base.type.kind != LW_TYPE_KIND_POINTER &&
                                    base.type.kind != LW_TYPE_KIND_ARRAY))
    return NULL;

  if (base.type.kind == LW_TYPE_KIND_POINTER)
    note_pointer (self, base.operand.text, pointers);
  return g_strdup_printf ("%s[%s]", base.operand.text, subscript);
}

static char *
spell_member (Speller *self, const LwNode *node, GString *pointers)
{
  g_autofree char *owner = spell_place (self, lw_node_get (node, 0), pointers);
  g_autofree char *name = lw_name_quote (node->text);
  g_auto (LwTerm) whole = { 0 };

  if (owner == NULL || !inspect (self, lw_node_get (node, 0), &whole) ||
      (self->scope != NULL && whole.type.kind != LW_TYPE_KIND_CLASS))
    return NULL;
  return g_strconcat (owner, ".", name, NULL);
}

static char *
spell_place (Speller *self, const LwNode *node, GString *pointers)
{
  g_autofree char *text = node->kind == LW_NODE_NAME     ? spell_name (self, node->text)
                          : node->kind == LW_NODE_MEMBER ? spell_member (self, node, pointers)
                          : node->kind == LW_NODE_INDEX  ? spell_element (self, node, pointers)
                                                         : spell (self, node, FALSE);
  g_auto (LwTypeInfo) type = { 0 };

  if (text != NULL && self->scope != NULL && lw_type_info_read (&type, self->scope, text, NULL) &&
      type.is_reference)
    {
      g_autofree char *address = g_strconcat ("&", text, NULL);

      note_pointer (self, address, pointers);
    }
  return g_steal_pointer (&text);
}

/* The debugger does not promote bit fields and enums as C++ does. */
static char *
spell_variable (Speller *self, const LwNode *node, LwTerm *term, gboolean is_promoted)
{
  g_autoptr (GString) pointers = g_string_new (NULL);
  g_autofree char *text = spell_place (self, node, pointers);

  if (text != NULL && pointers->len > 0 && term->type.kind != LW_TYPE_KIND_ARRAY)
    g_string_append_printf (self->unreliable, "(%s == 0 && (0%s)) || ", text, pointers->str);
  if (text == NULL || !is_promoted || !lw_type_info_is_number (&term->type))
    return g_steal_pointer (&text);

  if (!lw_term_promote (term, self->scope, TRUE, NULL))
    return NULL;
  if (term->number.type == term->type.scalar)
    return g_steal_pointer (&text);
  return g_strdup_printf ("((%s) %s)", lw_scalar_type_get_name (term->number.type), text);
}

static gboolean
is_operation (const LwNode *node)
{
  return node->kind > LW_NODE_INDEX;
}

static char *
spell_binary (Speller *self, const LwNode *node)
{
  const LwNode *first = lw_node_get (node, 0);
  const LwNode *second = lw_node_get (node, 1);
  /* Promotion changes no value, so alone it cannot make two things equal. */
  gboolean is_promoted =
      node->kind == LW_NODE_BINARY &&
      (!is_among (node->text, "== !=") || is_operation (first) || is_operation (second));
  g_autofree char *left = spell (self, first, is_promoted);
  g_autofree char *right = spell (self, second, is_promoted);
  g_auto (LwTerm) term = { 0 };

  /* A base class can have another address than the whole. */
  if (left == NULL || right == NULL || !inspect (self, first, &term) ||
      (term.type.kind == LW_TYPE_KIND_POINTER && lw_type_info_points_to_class (&term.type) &&
       second->kind != LW_NODE_NUMBER && !is_among (node->text, "+ && ||")))
    return NULL;
  return g_strdup_printf ("(%s %s %s)", left, node->text, right);
}

/* "#" stands for the operand. The debugger's "-" loses the sign of a zero. */
static char *
spell_pattern (Speller *self, const LwNode *node)
{
  static const char *const patterns[][2] = {
    { "+", "(#)" },
    { "-", "(-1 * #)" },
    { "~", "(~#)" },
    { "!", "(!#)" },
    { "isnan", "(# != #)" },
    { "isinf", "(# - # != 0 && # == #)" },
    { "isfinite", "(# - # == 0)" },
    { "abs", "(# <= 0 ? 0 - # : #)" },
    { "fabs", "(# <= 0 ? 0 - # : #)" },
    { "fabsf", "((float) (# <= 0 ? 0 - # : #))" },
  };
  g_autofree char *operand = spell (self, lw_node_get (node, 0), *node->text != '!');
  g_auto (LwTerm) term = { 0 };
  GString *text = NULL;

  if (operand == NULL || strlen (operand) > LW_EXPRESSION_MAX_LENGTH ||
      (*node->text == 'f' && self->scope != NULL &&
       !(inspect (self, lw_node_get (node, 0), &term) &&
         lw_scalar_type_is_float (term.number.type))))
    return NULL;

  for (guint i = 0; text == NULL; i++)
    if (g_str_equal (node->text, patterns[i][0]))
      text = g_string_new (patterns[i][1]);
  g_string_replace (text, "#", operand, 0);
  return g_string_free (text, FALSE);
}

static gboolean
is_pure_call (const LwNode *node)
{
  return node->kind == LW_NODE_CALL && lw_node_get (node, 0)->kind == LW_NODE_NAME &&
         is_among (lw_node_get (node, 0)->text, PURE_FUNCTIONS);
}

static char *
spell_call (Speller *self, const LwNode *node)
{
  g_autoptr (GString) text = g_string_new (lw_node_get (node, 0)->text);

  for (guint i = 1; i < node->operands->len; i++)
    {
      const LwNode *operand = lw_node_get (node, i);
      g_autofree char *argument =
          operand->kind == LW_NODE_STRING ? g_strdup (operand->text) : spell (self, operand, FALSE);

      if (argument == NULL)
        return NULL;
      g_string_append_printf (text, "%s%s", i > 1 ? ", " : "(", argument);
    }
  return node->operands->len > 1 ? g_strconcat (text->str, ")", NULL) : NULL;
}

static char *
spell_size (Speller *self, const LwNode *call)
{
  const LwNode *method = lw_node_get (call, 0);
  g_autoptr (LwNode) size = method->kind == LW_NODE_MEMBER && call->operands->len == 1 &&
                                    g_str_equal (method->text, "size")
                                ? expand_view (self, lw_node_get (method, 0), "size")
                                : NULL;

  return size != NULL ? spell (self, size, FALSE) : NULL;
}

static gboolean
is_ordinary (LwScalarType type)
{
  return (type != LW_SCALAR_NONE && type <= LW_SCALAR_UNSIGNED_LONG_LONG &&
          (type < LW_SCALAR_CHAR16 || type > LW_SCALAR_CHAR32)) ||
         type == LW_SCALAR_FLOAT || type == LW_SCALAR_DOUBLE;
}

/* The debugger gets from a float to an unsigned long by way of a signed one. */
static char *
spell_cast (Speller *self, const LwNode *node, const LwTerm *term)
{
  g_autofree char *bare = lw_type_unqualified (node->type.name);
  LwScalarType type = self->scope != NULL ? term->type.scalar : lw_scalar_type_from_name (bare);
  g_autofree char *operand = spell (self, lw_node_get (node, 0), FALSE);
  g_auto (LwTerm) source = { 0 };

  if (operand == NULL || !inspect (self, lw_node_get (node, 0), &source))
    return NULL;
  if (term->type.kind == LW_TYPE_KIND_POINTER && node->text == NULL &&
      node->type.space == LW_SPACE_NONE && term->operand.substitute.carrier == NULL)
    return g_strdup_printf ("((%s %s) %s)", node->type.name, node->type.declarator, operand);

  if (*node->type.declarator != '\0' || term->type.kind == LW_TYPE_KIND_ENUM ||
      !is_ordinary (type) ||
      (lw_scalar_type_is_float (source.number.type) && !lw_scalar_type_is_signed (type) &&
       lw_scalar_type_get_size (type) == sizeof (guint64)))
    return NULL;
  if (type == LW_SCALAR_BOOL)
    return g_strdup_printf ("(%s != 0)", operand);
  return g_strdup_printf ("((%s) %s)", lw_scalar_type_get_name (type), operand);
}

/* The debugger gives it the type of the branch that is taken. */
static char *
spell_choice (Speller *self, const LwNode *node, const LwTerm *term)
{
  g_autofree char *condition = spell (self, lw_node_get (node, 0), FALSE);
  g_autofree char *one = spell (self, lw_node_get (node, 1), FALSE);
  g_autofree char *other = spell (self, lw_node_get (node, 2), FALSE);

  if (condition == NULL || one == NULL || other == NULL || term->type.kind != LW_TYPE_KIND_NUMBER)
    return NULL;
  return g_strdup_printf ("((%s) (%s ? %s : %s))", lw_scalar_type_get_name (term->type.scalar),
                          condition, one, other);
}

static gboolean
has_ordinary_type (const Speller *self, const LwTypeInfo *type)
{
  if (self->scope == NULL)
    return TRUE;
  if (lw_type_info_is_number (type))
    return is_ordinary (type->scalar);
  return lw_type_info_is_address (type);
}

static char *
spell (Speller *self, const LwNode *node, gboolean is_promoted)
{
  g_auto (LwTerm) term = { 0 };

  if (is_pure_call (node))
    return spell_call (self, node);
  if (!inspect (self, node, &term) || !has_ordinary_type (self, &term.type))
    return NULL;

  switch (node->kind)
    {
    case LW_NODE_NUMBER:
      if (!is_ordinary (node->number.type))
        return NULL;
      return node->number.type == LW_SCALAR_INT ? lw_scalar_to_string (node->number)
                                                : lw_scalar_spell (node->number);
    case LW_NODE_NAME:
    case LW_NODE_MEMBER:
    case LW_NODE_INDEX:
      return spell_variable (self, node, &term, is_promoted);
    case LW_NODE_UNARY:
    case LW_NODE_INTRINSIC:
      return spell_pattern (self, node);
    case LW_NODE_BINARY:
    case LW_NODE_LOGICAL:
      return spell_binary (self, node);
    case LW_NODE_CAST:
      return spell_cast (self, node, &term);
    case LW_NODE_CHOICE:
      return spell_choice (self, node, &term);
    case LW_NODE_CALL:
      return spell_size (self, node);
    default:
      return NULL;
    }
}

/* Holds wherever @node may have the truth @wanted. NULL stands for "everywhere". */
static char *
spell_test (const Speller *model, const LwNode *node, gboolean wanted)
{
  g_autoptr (GString) unreliable = g_string_new (NULL);
  g_autofree char *left = NULL;
  g_autofree char *right = NULL;
  gboolean needs_both;

  if (node->kind == LW_NODE_UNARY && *node->text == '!')
    return spell_test (model, lw_node_get (node, 0), !wanted);
  if (node->kind != LW_NODE_LOGICAL)
    {
      left = spell (&(Speller){ model->scope, model->has_cuda, unreliable }, node, FALSE);
      if (left == NULL || (unreliable->len == 0 && wanted))
        return g_steal_pointer (&left);
      return g_strdup_printf ("(%s%s%s)", unreliable->str, wanted ? "" : "!", left);
    }

  left = spell_test (model, lw_node_get (node, 0), wanted);
  right = spell_test (model, lw_node_get (node, 1), wanted);
  needs_both = (*node->text == '&') == wanted;
  if (left != NULL && right != NULL)
    return g_strdup_printf ("(%s %s %s)", left, needs_both ? "&&" : "||", right);
  return !needs_both ? NULL : left != NULL ? g_steal_pointer (&left) : g_steal_pointer (&right);
}

char *
lw_condition_spell_prefilter (const LwScope *scope, const LwNode *node, gboolean has_cuda)
{
  return spell_test (&(Speller){ scope, has_cuda }, node, TRUE);
}

LwNode *
lw_condition_parse (const LwScope *scope, const char *text, GError **error)
{
  g_autoptr (LwNode) node = scope != NULL ? lw_resolve_syntax (scope, text, error)
                                          : lw_expression_parse (text, NULL, NULL, error);

  if (node == NULL || lw_node_check_no_writes (node, NULL))
    return g_steal_pointer (&node);

  lw_fail (error, LW_ERROR_SIDE_EFFECT,
           _ ("The condition changes the program. To compare, write “==”."));
  return NULL;
}
