/* Finds the type view of a value, and summarizes the value by it. */

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-text.h"
#include "core/values/lw-known-type.h"
#include "core/values/lw-value-private.h"

static gboolean
may_have_view (const LwScope *scope, const char *type)
{
  g_autofree char *bare = lw_type_dup_element (type);
  g_autoptr (GPtrArray) views =
      lw_type_views_list (lw_inferior_get_type_views (scope->inferior), bare);

  return views->len > 0;
}

LwViewed *
lw_value_find_view (const LwScope *scope, const LwValue *self)
{
  g_auto (LwOperand) operand = { 0 };
  g_autoptr (LwNode) object = NULL;
  g_autofree char *real = NULL;
  g_autofree char *type = NULL;

  if ((self->kind != LW_VALUE_STRUCT && !self->has_printer && !self->has_view) ||
      self->operand.text == NULL || self->is_raw || (self->is_part && self->base_class == NULL))
    return NULL;

  lw_operand_copy (&self->operand, &operand);
  if (self->is_part)
    lw_operand_set_text (&operand, "(*(%s *) &(%s))", self->base_class, operand.text);
  else if (operand.known == NULL)
    lw_operand_set_text (&operand, "(%s)", operand.text);

  if (!may_have_view (scope, self->raw_type) &&
      (self->is_part || !may_have_view (scope, real = lw_value_dup_real_type (scope, self))))
    return NULL;

  type = operand.known != NULL                             ? g_strdup (operand.known->info.name)
         : real != NULL && !scope->context.focus.on_device ? g_steal_pointer (&real)
                                                           : lw_describe_type (scope, operand.text);
  object = lw_node_new_operand (&operand);
  return type != NULL ? lw_viewed_new (&(LwEvaluator){ scope }, object, type) : NULL;
}

gboolean
lw_operand_has_view (const LwScope *scope, const LwOperand *operand)
{
  g_auto (LwTerm) term = { 0 };
  g_autoptr (LwViewed) viewed = NULL;

  for (guint i = 0;
       operand->known != NULL && !operand->is_computed && i < operand->known->views->len; i++)
    if (((LwTypeView *) g_ptr_array_index (operand->known->views, i))->parts[LW_VIEW_WHEN] == NULL)
      return TRUE;

  lw_operand_copy (operand, &term.operand);
  lw_known_find_type (operand, &term.type);
  viewed = lw_viewed_new_for_term (&(LwEvaluator){ scope }, &term);
  return viewed != NULL;
}

gboolean
lw_value_has_view (const LwScope *scope, const LwValue *self)
{
  g_autoptr (LwViewed) viewed = lw_value_find_view (scope, self);

  return viewed != NULL;
}

static void
show_text (LwValue *self, const char *text)
{
  lw_text_set (&self->text, text);
  lw_text_set (&self->fingerprint, text);
}

/* A literal stands for its text. */
static char *
dup_piece (LwViewed *viewed, const LwNode *expression, char format, guint depth)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (LwNode) node = lw_viewed_expand (viewed, expression, NULL, &error);
  g_autoptr (LwValue) value = NULL;

  if (node != NULL && node->kind == LW_NODE_STRING && *node->text == '"')
    return g_strndup (node->text + 1, strlen (node->text) - 2);
  if (depth > LW_SUMMARY_DEPTH)
    return g_strdup ("…");

  value = lw_viewed_evaluate (viewed, g_steal_pointer (&node), format, &error);
  lw_value_summarize_within (&viewed->scope, value, depth + 1);
  return g_strdup (value->error == NULL ? value->text : "??");
}

/* A shape follows it. */
static char *
fill_summary (LwViewed *viewed, const LwValue *self, const char *extent, guint depth)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < viewed->view->summary->len; i++)
    {
      const LwViewFunction *piece = g_ptr_array_index (viewed->view->summary, i);
      g_autofree char *value =
          piece->body != NULL ? dup_piece (viewed, piece->body, self->format, depth) : NULL;

      g_string_append_printf (text, "%s%s", piece->name, value != NULL ? value : "");
    }
  if (lw_type_view_has_shape (viewed->view))
    g_string_append_printf (text, " %s", extent);
  return g_string_free (text, FALSE);
}

/* What stands before the elements. */
static char *
describe_extent (LwViewed *viewed, LwValue *self, GError **error)
{
  g_auto (LwViewedShape) shape = { 0 };
  g_autofree char *extents = NULL;
  LwScalar size;

  if (!lw_viewed_read_size (viewed, &size, error))
    return NULL;
  if (size.integer != LW_UNKNOWN_SIZE && lw_type_view_has_elements (viewed->view))
    self->length = (guint64) size.integer;
  if (!lw_type_view_has_shape (viewed->view))
    return size.integer != LW_UNKNOWN_SIZE
               ? g_strdup_printf ("size = %" G_GUINT64_FORMAT, self->length)
               : g_strdup ("");

  if (!lw_viewed_read_shape (viewed, &shape, error))
    return NULL;
  extents = lw_strides_print_shape (&shape.strides);
  return shape.text != NULL ? g_steal_pointer (&shape.text)
                            : g_strdup_printf ("shape = (%s)", extents);
}

static void
show_held (LwViewed *viewed, LwValue *self, LwValue *held, guint depth)
{
  lw_value_summarize_within (&viewed->scope, held, depth);
  /* One that holds an empty one is not empty itself. */
  lw_value_set_text (
      self, g_strdup_printf (g_strcmp0 (held->text, viewed->view->absent_text) == 0 ? "{%s}" : "%s",
                             held->text));
  lw_text_set (&self->fingerprint, held->fingerprint);
  self->error = g_steal_pointer (&held->error);
  self->length = held->length;
  self->holds_value = TRUE;
  self->view_is_paged = lw_value_is_paged (&viewed->scope, held);

  if (held->kind == LW_VALUE_NUMBER && viewed->view->parts[LW_VIEW_VALUE] != NULL)
    {
      self->kind = LW_VALUE_NUMBER;
      self->number = held->number;
      self->bits = held->bits;
      self->real = held->real;
    }
}

static gboolean
summarize (LwViewed *viewed, LwValue *self, guint depth, GError **error)
{
  const LwTypeView *view = viewed->view;
  gboolean has_elements = lw_type_view_has_elements (view);
  g_autoptr (GPtrArray) children = NULL;
  g_autoptr (LwValue) held = NULL;
  g_autofree char *text = NULL;
  gboolean is_absent;
  gboolean more = FALSE;

  if (!lw_viewed_check (viewed, error) ||
      !lw_viewed_test (viewed, LW_VIEW_ABSENT, &is_absent, error) ||
      (text = is_absent ? g_strdup (view->absent_text) : describe_extent (viewed, self, error)) ==
          NULL)
    return FALSE;

  if (!is_absent && !has_elements && (held = lw_viewed_evaluate_held (viewed, self)) != NULL)
    show_held (viewed, self, held, depth);
  if (!is_absent && (view->is_string || view->summary != NULL))
    {
      g_autofree char *extent = g_steal_pointer (&text);

      text = view->is_string ? lw_viewed_quote_string (viewed, error)
                             : fill_summary (viewed, self, extent, depth);
      if (text == NULL)
        return FALSE;
    }

  if (is_absent || view->is_string || (!has_elements && *text != '\0'))
    show_text (self, text);
  else if (held == NULL && depth >= LW_SUMMARY_DEPTH)
    show_text (self, "{…}");
  else if (held == NULL)
    {
      if ((children = lw_viewed_list_for_summary (viewed, self, &more, error)) == NULL)
        return FALSE;
      lw_value_join (&viewed->scope, self, text, children, more, depth);
    }
  return TRUE;
}

gboolean
lw_value_apply_view (const LwScope *scope, LwValue *self, guint depth)
{
  g_autoptr (LwViewed) viewed = lw_value_find_view (scope, self);
  g_autoptr (GError) error = NULL;

  if (viewed == NULL)
    return FALSE;

  g_clear_error (&self->error);
  self->kind = LW_VALUE_CONTAINER;
  self->has_view = TRUE;
  self->has_children = TRUE;
  self->view_is_paged = lw_type_view_has_elements (viewed->view);
  self->is_map = viewed->view->parts[LW_VIEW_KEY] != NULL || !self->view_is_paged;
  if (summarize (viewed, self, depth, &error))
    return TRUE;

  self->length = 0;
  if (g_error_matches (error, LW_ERROR, LW_ERROR_MEMORY))
    show_text (self, _ ("{…} (not constructed)"));
  else
    {
      show_text (self,
                 g_error_matches (error, LW_ERROR, LW_ERROR_NO_VALUE) ? "???" : error->message);
      self->error = g_steal_pointer (&error);
    }
  return TRUE;
}

GStrv
lw_value_list_methods (const LwScope *scope, const LwValue *self)
{
  g_autoptr (LwViewed) viewed = lw_value_find_view (scope, self);

  return viewed != NULL ? lw_viewed_list_methods (viewed) : NULL;
}

LwValue *
lw_value_new_raw (const LwValue *self)
{
  LwValue *raw;

  if ((!self->has_view && !self->has_printer) || self->is_raw ||
      (self->handle == NULL && self->operand.text == NULL))
    return NULL;

  raw = g_new0 (LwValue, 1);
  *raw = (LwValue){
    .name = g_strdup (lw_get_raw_view_name ()),
    .text = g_strdup ("{…}"),
    .fingerprint = g_strdup (""),
    .type = g_strdup (self->type),
    .space = self->space,
    .kind = LW_VALUE_STRUCT,
    .has_children = TRUE,
    .handle = g_strdup (self->handle),
    .raw_type = g_strdup (self->raw_type),
    .base_class = g_strdup (self->base_class),
    .owner_source = g_strdup (self->owner_source != NULL ? self->owner_source : self->source),
    .format = self->format,
    .has_printer = self->has_printer,
    .is_raw = TRUE,
  };
  lw_operand_copy (&self->operand, &raw->operand);
  return raw;
}

const char *
lw_get_raw_view_name (void)
{
  return _ ("[Raw View]");
}

gboolean
lw_value_find_strides (const LwScope *scope,
                       const LwValue *self,
                       LwStrides *strides,
                       GError **error)
{
  g_autoptr (LwViewed) viewed = lw_value_find_view (scope, self);
  g_auto (LwViewedShape) shape = { 0 };

  if (viewed == NULL || !lw_type_view_has_shape (viewed->view) ||
      !lw_type_view_has_elements (viewed->view))
    return FALSE;
  if (lw_viewed_check (viewed, error) && lw_viewed_read_shape (viewed, &shape, error))
    *strides = shape.strides;
  return TRUE;
}

gboolean
lw_find_viewed_number (const LwScope *scope, const char *object, LwNumberType *number)
{
  const LwEvaluator dry = { scope, .is_dry = TRUE };
  g_auto (LwTerm) term = { .operand.text = g_strdup (object) };
  g_autoptr (LwViewed) viewed =
      lw_term_load (&term, &dry, NULL) ? lw_viewed_new_for_term (&dry, &term) : NULL;
  const LwNode *value = viewed != NULL ? viewed->view->parts[LW_VIEW_VALUE] : NULL;

  if (value == NULL || value->kind != LW_NODE_CALL || value->operands->len != 3 ||
      g_strcmp0 (lw_node_get (value, 0)->text, "$bits") != 0)
    return FALSE;

  *number =
      lw_node_get (value, 1)->kind == LW_NODE_NAME && lw_node_get (value, 2)->kind == LW_NODE_NAME
          ? lw_find_base_type (lw_node_get (value, 2)->text)
          : LW_NUMBER_NONE;
  return TRUE;
}
