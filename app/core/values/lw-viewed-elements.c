/* How many elements an object has, and where they are. */

#include <glib/gi18n.h>

#include "core/base/lw-text.h"
#include "core/gdb/lw-gdb-memory.h"
#include "core/values/lw-describe.h"
#include "core/values/lw-known-type.h"
#include "core/values/lw-resolver.h"
#include "core/values/lw-type-pattern.h"
#include "core/values/lw-viewed.h"

/* Any but null. */
#define SOME_ADDRESS 4096

void
lw_viewed_shape_clear (LwViewedShape *self)
{
  g_clear_pointer (&self->text, g_free);
}

static gboolean
fail_for_shape (GError **error)
{
  return lw_fail (error, LW_ERROR_MEMORY, _ ("The object is not constructed yet, or is damaged."));
}

static gboolean
read_integer (LwViewed *self, LwViewPart part, guint i, LwScalar *number, GError **error)
{
  g_autoptr (LwNode) index = lw_node_new_number (lw_scalar_new_integer (LW_SCALAR_LONG, i));
  LwViewBindings arguments = { (const char *[]){ "i", NULL }, &index };
  g_auto (LwTerm) term = { 0 };

  if (!lw_viewed_read (self, part, part >= LW_VIEW_EXTENT ? &arguments : NULL, &term, error))
    return FALSE;
  *number = term.number;
  return (lw_type_info_is_number (&term.type) && !lw_scalar_type_is_float (number->type)) ||
         lw_fail (error, LW_ERROR_FAILED, _ ("The type view does not fit this object."));
}

/* Makes strides in bytes into strides in elements. */
static gboolean
divide_strides (LwViewed *self, LwStrides *strides, GError **error)
{
  g_auto (LwTerm) data = { 0 };

  if (!lw_viewed_read (self, LW_VIEW_DATA, NULL, &data, error))
    return FALSE;

  for (guint i = 0; i < strides->n_modes; i++)
    if (data.target_size == 0 || strides->modes[i].stride % (gint64) data.target_size != 0)
      return lw_fail (error, LW_ERROR_FAILED, _ ("The strides are not whole elements."));
    else
      strides->modes[i].stride /= (gint64) data.target_size;
  return TRUE;
}

static gboolean
read_axes (LwViewed *self, LwViewedShape *shape, GError **error)
{
  gboolean has_strides = self->view->parts[LW_VIEW_STRIDE] != NULL;
  gboolean is_dry = self->evaluator.is_dry;
  gboolean is_column_major;
  LwScalar rank;
  gboolean ok;

  self->evaluator.is_dry = FALSE;
  ok = read_integer (self, LW_VIEW_RANK, 0, &rank, error);
  self->evaluator.is_dry = is_dry;
  if (!ok || !lw_viewed_test (self, LW_VIEW_COLUMN_MAJOR, &is_column_major, error))
    return FALSE;
  if (rank.integer < 0)
    return fail_for_shape (error);

  for (guint axis = 0; axis < rank.integer; axis++)
    {
      LwScalar extent;
      LwScalar stride = { 0 };

      if (!read_integer (self, LW_VIEW_EXTENT, axis, &extent, error) ||
          (has_strides && !read_integer (self, LW_VIEW_STRIDE, axis, &stride, error)) ||
          !lw_strides_add (&shape->strides,
                           (LwMode){ axis, (guint64) extent.integer, (gint64) stride.integer },
                           error))
        return FALSE;
      shape->index_type = MAX (shape->index_type, extent.type);
    }

  if (!has_strides)
    lw_strides_pack (&shape->strides, is_column_major);
  return !self->view->has_byte_strides || is_dry || divide_strides (self, &shape->strides, error);
}

/* A swizzled pointer changes the bits of each element's address. */
static gboolean
add_swizzle (LwViewed *self, LwStrides *strides, GError **error)
{
  g_autofree char *type = lw_captures_substitute (self->captures, self->view->swizzle);
  g_auto (LwTerm) data = { 0 };
  LwSwizzle swizzle;
  guint64 address;

  if (!lw_cute_swizzle_parse (&swizzle, type) || strides->swizzle.bits > 0)
    return lw_fail (error, LW_ERROR_FAILED, _ ("The type view does not fit this object."));
  if (self->evaluator.is_dry)
    return TRUE;
  if (!lw_viewed_read (self, LW_VIEW_DATA, NULL, &data, error) ||
      !lw_pointer_check (&data, &self->evaluator, error))
    return FALSE;

  address = lw_pointer_get_address (&data, &self->scope).offset;
  swizzle.base -= (int) g_bit_storage (data.target_size) - 1;
  if (swizzle.base < 0 || data.target_size == 0 ||
      (data.target_size & (data.target_size - 1)) != 0 || address % data.target_size != 0)
    return lw_fail (error, LW_ERROR_FAILED, _ ("The strides are not whole elements."));

  strides->swizzle = swizzle;
  strides->bias = -(gint64) (address / data.target_size);
  strides->origin -= strides->bias;
  return TRUE;
}

static gboolean
read_cute_layout (LwViewed *self, LwViewedShape *shape, GError **error)
{
  g_autofree char *type = lw_captures_substitute (self->captures, self->view->layout);
  g_auto (LwCuteLayout) layout = { 0 };
  g_auto (LwOperand) storage = { 0 };
  g_autofree char *stored = NULL;

  if (!lw_cute_layout_parse (&layout, type, NULL, error))
    return FALSE;

  if (layout.n_stored > 0 && !self->evaluator.is_dry &&
      !((self->view->parts[LW_VIEW_LAYOUT_IN] != NULL
             ? lw_viewed_run (self, LW_VIEW_LAYOUT_IN, NULL, &storage, error)
             : lw_evaluator_run (&self->evaluator, self->object, &storage, error)) &&
        (stored = lw_describe_value (&self->scope, storage.text, error)) != NULL &&
        lw_cute_layout_parse (&layout, type, stored, error)))
    return FALSE;

  *shape = (LwViewedShape){ layout.strides, layout.index_type, g_steal_pointer (&layout.text) };
  return self->view->swizzle == NULL || add_swizzle (self, &shape->strides, error);
}

gboolean
lw_viewed_read_shape (LwViewed *self, LwViewedShape *shape, GError **error)
{
  *shape = (LwViewedShape){ .index_type = LW_SCALAR_INT };
  if (!(self->view->layout != NULL ? read_cute_layout : read_axes) (self, shape, error))
    return FALSE;

  /* A tuple alone may hold any integers, as a coordinate does. */
  return self->view->parts[LW_VIEW_DATA] == NULL ||
         lw_strides_count (&shape->strides) <= G_MAXINT64 || fail_for_shape (error);
}

gboolean
lw_viewed_read_size (LwViewed *self, LwScalar *size, GError **error)
{
  g_auto (LwViewedShape) shape = { 0 };

  *size = lw_scalar_new_integer (LW_SCALAR_UNSIGNED_LONG, LW_UNKNOWN_SIZE);
  if (lw_type_view_has_shape (self->view))
    {
      if (!lw_viewed_read_shape (self, &shape, error))
        return FALSE;
      *size = lw_scalar_new_integer (shape.index_type, lw_strides_count (&shape.strides));
      return TRUE;
    }

  return self->view->parts[LW_VIEW_SIZE] == NULL ||
         (read_integer (self, LW_VIEW_SIZE, 0, size, error) &&
          ((size->integer >= 0 && size->integer <= G_MAXINT64) || fail_for_shape (error)));
}

/* The debugger reads an element much faster by its address than through the object. Only the
 * name of a built-in type is sure to mean the same in a cast. */
static void
spell_by_address (const LwScope *scope, LwTerm *data)
{
  g_autofree char *element = lw_type_dup_element (data->type.name);
  g_autofree char *plain = lw_type_without_spaces (data->type.name);
  g_autofree char *name =
      g_strconcat (g_str_has_prefix (plain, "const ") ? "const " : "", element, NULL);
  g_autofree char *number = NULL;
  LwScalarType type = lw_scalar_type_from_name (element);
  LwTargetInfo target;

  if (type == LW_SCALAR_NONE || lw_scalar_type_get_small_float (type) != LW_NUMBER_NONE ||
      !lw_text_matches (plain, "^[\\w ]+(\\*[\\w ]*|\\[\\d+\\])$") ||
      data->operand.points_to_substitute)
    return;

  lw_resolve_pointer (scope, data->pointer->type, data->pointer->text, data->operand.space,
                      &target);
  if (!target.found || !lw_space_is_concrete (target.address.space))
    return;

  number = g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", target.address.offset);
  lw_operand_clear (&data->operand);
  data->operand =
      (LwOperand){ .text = lw_gdb_spell_pointer (target.address.space, name, "*", number),
                   .space = target.address.space,
                   .is_computed = TRUE };
}

LwNode *
lw_viewed_read_data (LwViewed *self, GError **error)
{
  g_auto (LwTerm) data = { 0 };

  if (!lw_viewed_read (self, LW_VIEW_DATA, NULL, &data, error))
    return NULL;

  if (self->scope.context.focus.on_device && data.pointer != NULL)
    spell_by_address (&self->scope, &data);
  /* So that the elements, which are read side by side, do not each ask. */
  return lw_term_load (&data, &self->evaluator, error) ? lw_node_new_operand (&data.operand) : NULL;
}

/* A debugger that mixes spaces can do little with an array or a pointer inside an object. */
LwNode *
lw_viewed_get_data (LwViewed *self, GError **error)
{
  if (lw_scope_mixes_spaces (&self->scope) && !self->evaluator.is_dry)
    return lw_viewed_read_data (self, error);
  return lw_viewed_expand (self, self->view->parts[LW_VIEW_DATA], NULL, error);
}

LwNode *
lw_viewed_get_datum (LwViewed *self, const LwNode *data, gint64 offset, GError **error)
{
  return lw_node_new_operation (
      LW_NODE_INDEX, NULL,
      data != NULL ? lw_node_copy (data, TRUE) : lw_viewed_get_data (self, error),
      lw_node_new_number (lw_scalar_new_integer (LW_SCALAR_LONG, offset)));
}

/* A pointer of the type of the first node's. Not every type has a name that the debugger knows. */
static LwNode *
node_pointer_new (LwViewed *self, guint64 address, GError **error)
{
  g_autoptr (LwNode) first = lw_viewed_expand (self, self->view->parts[LW_VIEW_FIRST], NULL, error);
  g_autofree char *number = g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", address);
  gboolean on_device = self->scope.context.focus.on_device;
  g_autofree char *element = NULL;
  g_auto (LwTerm) term = { 0 };

  if (first == NULL || self->evaluator.is_dry)
    return g_steal_pointer (&first);
  if (!lw_evaluator_inspect (&self->evaluator, first, &term, error))
    return NULL;
  if (lw_known_advance (&self->evaluator, &term.operand, 0, FALSE, &term.operand))
    {
      lw_operand_set_known (&term.operand, term.operand.known, address, TRUE);
      return lw_node_new_operand (&term.operand);
    }

  element = on_device ? lw_type_dup_element (term.type.name)
                      : g_strdup_printf ("typeof (%s + 0)", term.operand.text);
  lw_operand_clear (&term.operand);
  term.operand = (LwOperand){
    .text = lw_gdb_spell_pointer (LW_SPACE_GENERIC, element, on_device ? "*" : "", number),
    .space = on_device ? LW_SPACE_GENERIC : LW_SPACE_NONE,
    .is_computed = TRUE,
  };
  return lw_node_new_operand (&term.operand);
}

LwNode *
lw_viewed_get_item (LwViewed *self, LwViewPart part, guint64 position, GError **error)
{
  gboolean is_linked = self->view->parts[LW_VIEW_FIRST] != NULL;
  g_autoptr (LwNode) argument =
      is_linked ? node_pointer_new (self, position, error)
                : lw_node_new_number (lw_scalar_new_integer (LW_SCALAR_LONG, position));
  LwViewBindings arguments = { (const char *[]){ is_linked ? "node" : "i", NULL }, &argument };

  return argument != NULL ? lw_viewed_expand (self, self->view->parts[part], &arguments, error)
                          : NULL;
}

static gboolean
read_address (LwViewed *self, LwViewPart part, guint64 *address, GError **error)
{
  g_auto (LwTerm) term = { 0 };
  LwScalar number = { 0 };
  gboolean ok = self->view->parts[part] == NULL ||
                (lw_viewed_read (self, part, NULL, &term, error) &&
                 lw_pointer_to_number (&term, &self->evaluator, &number, error));

  *address = (guint64) number.integer;
  return ok;
}

static char *
ask_for_offset (const LwScope *scope, const char *pointer, const char *member)
{
  g_autofree char *question =
      g_strdup_printf ("(long) &%s->%s - %d", pointer, member, SOME_ADDRESS);

  return lw_describe_value (scope, question, NULL);
}

gboolean
lw_viewed_read_links (LwViewed *self, LwLinks *links, GError **error)
{
  g_autoptr (LwNode) pointer = node_pointer_new (self, SOME_ADDRESS, error);
  LwScalar size;

  if (pointer == NULL || !read_address (self, LW_VIEW_FIRST, &links->first, error) ||
      !read_address (self, LW_VIEW_END, &links->end, error) ||
      !lw_viewed_read_size (self, &size, error))
    return FALSE;

  links->size = (guint64) size.integer;
  for (guint i = 0; i < LW_N_LINKS; i++)
    {
      const char *name = self->view->links[i];
      g_autofree char *offset =
          name != NULL ? lw_known_type_recall (pointer->operand.known, &self->scope, ask_for_offset,
                                               pointer->operand.text, name)
                       : NULL;

      if (name != NULL && offset == NULL)
        return lw_fail (error, LW_ERROR_FAILED, _ ("The type view does not fit this object."));
      links->offsets[i] = offset != NULL ? g_ascii_strtoll (offset, NULL, 10) : LW_NO_LINK;
    }
  return TRUE;
}

GArray *
lw_viewed_list_nodes (LwViewed *self, guint64 first, guint count, GError **error)
{
  LwLinks links;

  return lw_viewed_read_links (self, &links, error)
             ? lw_links_list (&links, &self->scope, first, count, error)
             : NULL;
}
