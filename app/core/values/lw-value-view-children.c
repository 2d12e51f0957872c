/* The children of values that have a type view. */

#include <string.h>

#include "core/base/lw-text.h"
#include "core/values/lw-value-private.h"

typedef struct
{
  LwViewed *viewed;
  const LwValue *parent;
  guint64 first;
  guint offset; /* where the elements start among the children */
  const GArray *nodes;
  const LwStrides *strides;
  const LwNode *data;
  GPtrArray *children;
} Page;

LwValue *
lw_viewed_evaluate (LwViewed *viewed, LwNode *node, char format, GError **error)
{
  g_autoptr (LwNode) owned = node;
  g_auto (LwOperand) operand = { 0 };

  if (owned == NULL || !lw_evaluator_run (&viewed->evaluator, owned, &operand, error))
    return lw_value_new_failure (*error);
  return lw_value_new_for_operand (&viewed->scope, &operand, format);
}

static LwValue *
evaluate_own (LwViewed *viewed, const LwNode *expression, char format)
{
  g_autoptr (GError) error = NULL;

  return lw_viewed_evaluate (viewed, lw_viewed_expand (viewed, expression, NULL, &error), format,
                             &error);
}

/* An expression for @parent, as a user would write it, between two texts. */
static char *
spell_source (const char *prefix, const LwValue *parent, const char *suffix)
{
  g_autofree char *wrapped =
      parent->source != NULL && !parent->is_part ? lw_expression_wrap (parent->source) : NULL;

  return wrapped != NULL ? g_strconcat (prefix, wrapped, suffix, NULL) : NULL;
}

LwValue *
lw_viewed_evaluate_held (LwViewed *viewed, const LwValue *self)
{
  LwNode *const *parts = viewed->view->parts;
  LwViewPart part = parts[LW_VIEW_CONTENT] != NULL   ? LW_VIEW_CONTENT
                    : parts[LW_VIEW_POINTER] != NULL ? LW_VIEW_POINTER
                                                     : LW_VIEW_VALUE;
  LwValue *held = parts[part] != NULL ? evaluate_own (viewed, parts[part], self->format) : NULL;

  if (held != NULL)
    {
      held->name = g_strdup (self->name);
      held->source = spell_source (part == LW_VIEW_CONTENT ? "*" : "", self, "");
    }
  return held;
}

static void
name_entry (const Page *page, LwValue *child, guint64 node)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (LwValue) key = lw_viewed_evaluate (
      page->viewed, lw_viewed_get_item (page->viewed, LW_VIEW_KEY, node, &error), 0, &error);

  lw_value_summarize (&page->viewed->scope, key);
  child->name = g_strdup_printf ("[%s]", key->error == NULL ? key->text : "??");

  /* Only where the key's text reads back as that key. */
  if (key->error == NULL &&
      lw_text_matches (key->text, "^(-?\\d+|0x[[:xdigit:]]+|\\w*\"[^\\\\]*\")$") &&
      key->kind != LW_VALUE_ARRAY)
    child->source = spell_source ("", page->parent, child->name);
}

static void
read_element (LwJob *job, guint i, gpointer data)
{
  const Page *page = data;
  guint64 position =
      page->nodes != NULL ? g_array_index (page->nodes, guint64, i) : page->first + i;
  g_autoptr (GError) error = NULL;
  g_autofree char *indexes = NULL;
  g_autofree char *suffix = NULL;
  guint64 coordinates[LW_MAX_MODES];
  LwValue *child;
  gint64 offset;

  if (page->strides != NULL)
    lw_strides_unravel (page->strides, position, FALSE, coordinates);
  offset =
      page->strides != NULL ? lw_strides_locate (page->strides, coordinates) : (gint64) position;
  child = lw_viewed_evaluate (
      page->viewed,
      page->data != NULL ? lw_viewed_get_datum (page->viewed, page->data, offset, &error)
                         : lw_viewed_get_item (page->viewed, LW_VIEW_ITEM, position, &error),
      page->parent->format, &error);
  child->is_element = TRUE;
  page->children->pdata[page->offset + i] = child;

  if (page->viewed->view->parts[LW_VIEW_KEY] != NULL)
    {
      name_entry (page, child, position);
      return;
    }
  indexes = page->strides != NULL ? lw_strides_print_indexes (page->strides, coordinates)
                                  : g_strdup_printf ("%" G_GUINT64_FORMAT, page->first + i);
  suffix = g_strdup_printf (page->strides != NULL ? "(%s)" : "[%s]", indexes);
  child->name = g_strdup_printf ("[%s]", indexes);
  child->source = spell_source ("", page->parent, suffix);
}

static gboolean
is_in_host_memory (LwViewed *viewed)
{
  g_auto (LwOperand) data = { 0 };

  return lw_viewed_run (viewed, LW_VIEW_DATA, NULL, &data, NULL) &&
         lw_known_is_readable (&viewed->scope, &data, 0, 1);
}

/* As an array, whose page is read in one go. */
static gboolean
list_contiguous (Page *page, guint64 length, guint count, gboolean *more, GError **error)
{
  g_auto (LwOperand) data = { 0 };
  LwValue array = { .source = page->parent->is_part ? NULL : page->parent->source,
                    .type = strchr (page->parent->type, '<'),
                    .kind = LW_VALUE_ARRAY,
                    .length = length,
                    .format = page->parent->format,
                    .is_slice = TRUE };

  if (!lw_viewed_run (page->viewed, LW_VIEW_DATA, NULL, &data, error))
    return FALSE;

  array.operand = data;
  g_ptr_array_extend_and_steal (
      page->children,
      lw_value_list_bare_children (&page->viewed->scope, &array, page->first, count, more));
  return TRUE;
}

static gboolean
list_elements (Page *page, guint count, gboolean *more, GError **error)
{
  LwViewed *viewed = page->viewed;
  g_auto (LwViewedShape) shape = { 0 };
  g_autoptr (GArray) nodes = NULL;
  g_autoptr (LwNode) data = NULL;
  LwScalar size;

  if (!lw_viewed_read_size (viewed, &size, error))
    return FALSE;

  if (lw_type_view_has_shape (viewed->view))
    {
      if (!lw_viewed_read_shape (viewed, &shape, error))
        return FALSE;
      page->strides = &shape.strides;
    }
  else if (viewed->view->parts[LW_VIEW_DATA] != NULL && !is_in_host_memory (viewed))
    return list_contiguous (page, (guint64) size.integer, count, more, error);
  else if (viewed->view->parts[LW_VIEW_FIRST] != NULL)
    {
      if ((page->nodes = nodes = lw_viewed_list_nodes (viewed, page->first, count + 1, error)) ==
          NULL)
        return FALSE;
      size.integer = page->first + nodes->len;
    }

  *more = page->first + count < size.integer;
  count = (guint) CLAMP (size.integer - page->first, 0, count);
  if (count > 0 && viewed->view->parts[LW_VIEW_DATA] != NULL &&
      (page->data = data = lw_viewed_read_data (viewed, error)) == NULL)
    return FALSE;

  page->offset = page->children->len;
  g_ptr_array_set_size (page->children, (int) (page->offset + count));
  lw_job_for_each (viewed->scope.job, count, read_element, page);
  page->strides = NULL;
  return TRUE;
}

static void
add_members (LwViewed *viewed, const LwValue *parent, GPtrArray *children)
{
  for (guint i = 0; i < viewed->view->members->len; i++)
    {
      const LwViewFunction *member = g_ptr_array_index (viewed->view->members, i);
      g_autofree char *suffix =
          g_strdup_printf (lw_view_function_is_field (member) ? ".%s" : ".%s()", member->name);
      LwValue *child = evaluate_own (viewed, member->body, parent->format);

      child->name = g_strdup (member->name);
      child->source = spell_source ("", parent, suffix);
      g_ptr_array_add (children, child);
    }
}

GPtrArray *
lw_value_list_viewed (
    const LwScope *scope, const LwValue *self, guint64 first, guint count, gboolean *more)
{
  g_autoptr (LwViewed) viewed = lw_value_find_view (scope, self);
  Page page = { viewed, self, first, .children = lw_values_new () };
  g_autoptr (LwValue) held = NULL;
  g_autoptr (GError) error = NULL;
  gboolean is_absent;

  if (viewed == NULL || !lw_viewed_check (viewed, NULL) ||
      !lw_viewed_test (viewed, LW_VIEW_ABSENT, &is_absent, NULL) || is_absent)
    return page.children;

  if (first == 0)
    add_members (viewed, self, page.children);

  if (lw_type_view_has_elements (viewed->view) && !list_elements (&page, count, more, &error))
    {
      LwValue *failure = lw_value_new_failure (error);

      failure->name = g_strdup ("");
      g_ptr_array_add (page.children, failure);
    }
  else if (!lw_type_view_has_elements (viewed->view) &&
           (held = lw_viewed_evaluate_held (viewed, self)) != NULL)
    {
      lw_value_summarize (&viewed->scope, held);
      if (held->has_children)
        g_ptr_array_extend_and_steal (
            page.children, lw_value_list_bare_children (&viewed->scope, held, first, count, more));
    }
  return page.children;
}

GPtrArray *
lw_viewed_list_for_summary (LwViewed *viewed, const LwValue *self, gboolean *more, GError **error)
{
  g_autoptr (GPtrArray) children = lw_values_new ();

  *more = FALSE;
  if (!lw_type_view_has_elements (viewed->view))
    add_members (viewed, self, children);
  else if (!list_elements (&(Page){ viewed, self, .children = children }, LW_SUMMARY_ITEMS, more,
                           error))
    return NULL;
  return g_steal_pointer (&children);
}
