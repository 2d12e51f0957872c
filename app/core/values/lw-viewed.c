/* Finds the view that fits an object, and evaluates its parts. */

#include "core/values/lw-viewed.h"

#include <glib/gi18n.h>

#include "core/base/lw-text.h"
#include "core/gdb/lw-gdb-names.h"
#include "core/memory/lw-pages.h"
#include "core/values/lw-describe.h"
#include "core/values/lw-device-variable.h"
#include "core/values/lw-known-type.h"
#include "core/values/lw-type-pattern.h"

/* A view may use the views of its members, and its own methods. */
#define MAX_DEPTH 24

void
lw_viewed_free (LwViewed *self)
{
  lw_pages_unref (self->scope.pages);
  g_clear_pointer (&self->view, lw_type_view_unref);
  g_hash_table_unref (self->scope.memo);
  g_hash_table_unref (self->captures);
  lw_node_free (self->object);
  g_free (self->type);
  g_free (self);
}

static LwNode *
expand_part (LwViewed *self, LwViewPart part, const LwViewBindings *arguments, GError **error)
{
  return lw_viewed_expand (self, self->view->parts[part], arguments, error);
}

gboolean
lw_viewed_run (LwViewed *self,
               LwViewPart part,
               const LwViewBindings *arguments,
               LwOperand *result,
               GError **error)
{
  g_autoptr (LwNode) node = expand_part (self, part, arguments, error);

  return node != NULL && lw_evaluator_run (&self->evaluator, node, result, error);
}

gboolean
lw_viewed_read (LwViewed *self,
                LwViewPart part,
                const LwViewBindings *arguments,
                LwTerm *result,
                GError **error)
{
  g_autoptr (LwNode) node = expand_part (self, part, arguments, error);

  return node != NULL && lw_evaluator_read (&self->evaluator, node, result, error);
}

gboolean
lw_viewed_test (LwViewed *self, LwViewPart part, gboolean *holds, GError **error)
{
  g_auto (LwTerm) term = { 0 };

  *holds = FALSE;
  return self->view->parts[part] == NULL || (lw_viewed_read (self, part, NULL, &term, error) &&
                                             lw_term_test (&term, &self->evaluator, holds, error));
}

/* Device code spells a template's arguments with whatever typedefs the library used, often just
 * "type". But it has each base class under its mangled name. */
static gboolean
match_base (LwViewed *self)
{
  g_auto (LwTerm) owner = { 0 };
  g_autoptr (LwNode) node = self->view->parts[LW_VIEW_BASE_OF] != NULL
                                ? expand_part (self, LW_VIEW_BASE_OF, NULL, NULL)
                                : lw_node_copy (self->object, TRUE);
  g_autofree char *base =
      node != NULL && lw_evaluator_inspect (&self->evaluator, node, &owner, NULL)
          ? lw_type_info_dup_first_base (&owner.type, &self->scope)
          : NULL;

  return base != NULL && lw_type_pattern_match (self->view->base, base, FALSE, self->captures);
}

static gboolean
has_fitting_part (LwViewed *self, LwViewPart part)
{
  g_autoptr (LwNode) zero = lw_node_new_number (lw_scalar_new_integer (LW_SCALAR_LONG, 0));
  g_autoptr (LwNode) node = NULL;
  g_auto (LwTerm) term = { 0 };

  if (part == LW_VIEW_KEY || part == LW_VIEW_ITEM)
    node = lw_viewed_get_item (self, part, 0, NULL);
  else
    node = expand_part (
        self, part,
        part >= LW_VIEW_EXTENT ? &(LwViewBindings){ (const char *[]){ "i", NULL }, &zero } : NULL,
        NULL);

  if (node == NULL || !lw_evaluator_run (&self->evaluator, node, &term.operand, NULL) ||
      !lw_term_load (&term, &self->evaluator, NULL))
    return FALSE;
  if (part != LW_VIEW_DATA && part != LW_VIEW_POINTER && part != LW_VIEW_FIRST)
    return TRUE;
  return lw_term_convert (&term, &self->evaluator, LW_VIEW_VALUE, NULL) &&
         lw_type_info_is_address (&term.type);
}

/* Whether the type has all that the view expects. Nothing is read. */
static gboolean
has_fitting_layout (LwViewed *self)
{
  g_auto (LwViewedShape) shape = { 0 };

  for (LwViewPart part = LW_VIEW_CHECK; part < LW_VIEW_LAYOUT_IN; part++)
    if (self->view->parts[part] != NULL && !has_fitting_part (self, part))
      return FALSE;

  for (guint i = 0; i < self->view->members->len; i++)
    {
      const LwViewFunction *member = g_ptr_array_index (self->view->members, i);
      g_autoptr (LwNode) node = lw_viewed_expand (self, member->body, NULL, NULL);
      g_auto (LwTerm) term = { 0 };

      if (node == NULL || !lw_evaluator_inspect (&self->evaluator, node, &term, NULL))
        return FALSE;
    }
  return self->view->layout == NULL || lw_viewed_read_shape (self, &shape, NULL);
}

/* The same, but only once for a known type, unless the object's value has played a part. */
static gboolean
recall_fitting_layout (LwViewed *self)
{
  LwKnownType *type = self->object->operand.known;

  if (type != NULL && g_ptr_array_find (type->views, self->view, NULL))
    return TRUE;
  if (!has_fitting_layout (self))
    return FALSE;
  if (type != NULL && !self->has_read)
    g_ptr_array_add (type->views, lw_type_view_ref (self->view));
  return TRUE;
}

static gboolean
fits (LwViewed *self)
{
  gboolean is_dry = self->evaluator.is_dry;
  gboolean matches = FALSE;

  for (char **pattern = self->view->patterns; *pattern != NULL && !matches; pattern++)
    {
      g_hash_table_remove_all (self->captures);
      matches = lw_type_pattern_match (*pattern, self->type, self->scope.context.focus.on_device,
                                       self->captures);
    }
  if (!matches || (self->view->base != NULL && !match_base (self)))
    return FALSE;

  self->evaluator.is_dry = FALSE;
  if (self->view->parts[LW_VIEW_WHEN] != NULL)
    lw_viewed_test (self, LW_VIEW_WHEN, &matches, NULL);
  self->evaluator.is_dry = TRUE;
  matches = matches && recall_fitting_layout (self);
  self->evaluator.is_dry = is_dry;
  return matches;
}

/* A question about a member of a GPU's variable takes a millisecond, and a view has dozens. */
static void
enter_outermost (LwViewed *self)
{
  GHashTable *types =
      self->scope.context.focus.on_device ? lw_device_block_get_types (&self->scope) : NULL;

  self->scope.is_too_deep = &self->is_too_deep;
  if (types != NULL)
    self->scope.simple_types = types;
}

LwViewed *
lw_viewed_new (const LwEvaluator *evaluator, const LwNode *object, const char *type)
{
  const LwScope *scope = evaluator->scope;
  g_autofree char *bare = lw_type_dup_element (type);
  g_autoptr (GPtrArray) views =
      lw_type_views_list (lw_inferior_get_type_views (scope->inferior), bare);
  g_autoptr (LwViewed) self = NULL;

  /* Once the limit is reached, no other branch of that recursion need try. */
  if (scope->view_depth == MAX_DEPTH)
    *scope->is_too_deep = TRUE;
  if (views->len == 0 || (scope->view_depth > 0 && *scope->is_too_deep))
    return NULL;

  self = g_new0 (LwViewed, 1);
  self->scope = *scope;
  self->scope.memo = scope->memo != NULL ? g_hash_table_ref (scope->memo) : lw_memo_new ();
  self->scope.pages = scope->pages != NULL ? lw_pages_ref (scope->pages) : lw_pages_new ();
  if (self->scope.view_depth++ == 0)
    enter_outermost (self);
  self->evaluator = (LwEvaluator){ &self->scope, LW_EFFECTS_NONE, evaluator->is_dry };
  self->object = lw_node_copy (object, TRUE);
  self->captures = lw_captures_new ();
  self->type = g_steal_pointer (&bare);
  if (object->kind == LW_NODE_OPERAND && object->operand.known == NULL)
    lw_operand_make_known (&self->object->operand, &self->scope, type);

  for (guint i = 0; i < views->len; i++)
    {
      self->view = lw_type_view_ref (g_ptr_array_index (views, i));
      self->has_read = FALSE;
      if (fits (self))
        return g_steal_pointer (&self);
      g_clear_pointer (&self->view, lw_type_view_unref);
    }
  return NULL;
}

LwViewed *
lw_viewed_new_for_term (const LwEvaluator *evaluator, const LwTerm *term)
{
  g_autoptr (LwNode) object = NULL;

  if (term->type.kind != LW_TYPE_KIND_CLASS)
    return NULL;

  object = lw_node_new_operand (&term->operand);
  return lw_viewed_new (evaluator, object, term->type.name);
}

static gboolean
may_declare (const LwScope *scope, const LwTerm *term, const char *name)
{
  g_autofree char *members = lw_recall (scope, lw_gdb_dup_interface, term->operand.text);
  g_autofree char *escaped = g_regex_escape_string (name, -1);
  g_autofree char *pattern = g_strdup_printf ("\\n.*[ *&]%s *[(<;\\[]", escaped);

  return members == NULL || g_regex_match_simple (pattern, members, LW_REGEX_BYTES, 0);
}

/* Device code does not list the functions of a class, which may hide those of its base. */
LwViewed *
lw_viewed_new_for_method (const LwEvaluator *evaluator, const LwTerm *term, const char *name)
{
  const LwScope *scope = evaluator->scope;
  LwViewed *self = lw_viewed_new_for_term (evaluator, term);
  g_autofree char *first = NULL;
  g_autofree char *base = NULL;
  g_auto (LwTerm) part = { 0 };

  if (self != NULL || term->type.kind != LW_TYPE_KIND_CLASS || scope->context.focus.on_device ||
      (first = lw_type_info_dup_first_base (&term->type, scope)) == NULL ||
      may_declare (scope, term, name))
    return self;

  base = lw_recall (scope, lw_gdb_name_type, first);
  lw_operand_copy (&term->operand, &part.operand);
  lw_operand_set_text (&part.operand, "(*(%s *) &(%s))", base, term->operand.text);
  return lw_term_load (&part, evaluator, NULL) ? lw_viewed_new_for_method (evaluator, &part, name)
                                               : NULL;
}

gboolean
lw_viewed_check (LwViewed *self, GError **error)
{
  if (self->is_checked || self->evaluator.is_dry || self->view->parts[LW_VIEW_CHECK] == NULL)
    return TRUE;

  return lw_viewed_test (self, LW_VIEW_CHECK, &self->is_checked, error) &&
         (self->is_checked || lw_fail (error, LW_ERROR_MEMORY,
                                       _ ("The object is not constructed yet, or is damaged.")));
}

gboolean
lw_term_convert (LwTerm *term, const LwEvaluator *evaluator, LwViewPart part, GError **error)
{
  g_autoptr (LwViewed) viewed = lw_viewed_new_for_term (evaluator, term);

  return viewed == NULL || viewed->view->parts[part] == NULL ||
         (lw_viewed_check (viewed, error) && lw_viewed_read (viewed, part, NULL, term, error));
}
