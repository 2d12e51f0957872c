/* The text of pointers, and the one-line summaries of aggregates. */

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-text.h"
#include "core/memory/lw-allocations.h"
#include "core/memory/lw-memory.h"
#include "core/values/lw-value-private.h"

/* More would not fit in any column, and each element of a tile is a read of the GPU. */
#define MAX_LONG_ROWS 2

typedef struct
{
  const LwScope *scope;
  GPtrArray *children;
  guint depth;
} Summary;

static LwAddress
get_target (const LwValue *pointer)
{
  return lw_address_new (pointer->operand.space != LW_SPACE_NONE
                             ? pointer->operand.space
                             : lw_type_get_target_space (pointer->raw_type),
                         pointer->bits);
}

static void
summarize_pointer (const LwScope *scope, LwValue *self)
{
  g_autofree char *string = self->bits != 0 ? lw_value_read_string (scope, self) : NULL;
  guint64 offset = get_target (self).offset;

  if (string != NULL && self->format == 's')
    lw_value_set_text (self, g_strdup (string));
  else if (self->format == 'd')
    lw_value_set_text (self, g_strdup_printf ("%" G_GUINT64_FORMAT, offset));
  else if (self->has_children || strchr (self->text, '<') == NULL) /* a function keeps its name */
    lw_value_set_text (self,
                       g_strdup_printf ("0x%" G_GINT64_MODIFIER "x%s%s", offset,
                                        string != NULL ? " " : "", string != NULL ? string : ""));
}

static void
summarize_child (LwJob *job, guint index, gpointer data)
{
  Summary *summary = data;

  lw_value_summarize_within (summary->scope, g_ptr_array_index (summary->children, index),
                             summary->depth);
}

static void
append_child (GString *text, const LwValue *parent, const LwValue *child)
{
  gboolean is_named = parent->kind == LW_VALUE_STRUCT || parent->is_map ||
                      (!parent->is_slice && parent->operand.substitute.carrier != NULL);

  /* The template arguments of a base class would crowd out the values. */
  if (is_named)
    g_string_append_printf (
        text, "%.*s = ", (int) strcspn (child->name, child->base_class != NULL ? "<" : ""),
        child->name);
  g_string_append (text, lw_value_failed_with (child, LW_ERROR_NO_VALUE) || child->error == NULL
                             ? child->text
                             : "??");
}

/* In host code a __half and the like, and fp8 anywhere, are structs around their bits. */
static gboolean
show_as_small_float (const LwScope *scope, LwValue *self, GPtrArray *members)
{
  const LwValue *bits = members->len == 1 ? g_ptr_array_index (members, 0) : NULL;
  g_autofree char *type = NULL;
  g_autofree char *name = NULL;
  LwNumberType number;

  if (bits == NULL || bits->kind != LW_VALUE_NUMBER || !g_str_equal (bits->name, "__x"))
    return FALSE;

  type = lw_value_dup_real_type (scope, self);
  name = lw_type_dup_element (type);
  number = lw_find_base_type (name);
  if (!lw_number_type_is_float (number) ||
      lw_number_type_get_size (number) != lw_number_type_get_size (bits->number))
    return FALSE;

  lw_value_set_text (self, lw_number_to_string (number, bits->bits));
  lw_text_set (&self->fingerprint, bits->fingerprint);
  return TRUE;
}

static gboolean
is_empty_base (const LwValue *member)
{
  return member->base_class != NULL && member->kind == LW_VALUE_STRUCT && !member->has_children;
}

/* Made of the children's own texts, so a summary is exactly as trustworthy as they are. */
void
lw_value_join (const LwScope *scope,
               LwValue *self,
               const char *prefix,
               GPtrArray *children,
               gboolean more,
               guint depth)
{
  Summary summary = { scope, children, depth + 1 };
  GString *text = g_string_new (prefix);
  GString *fingerprint = g_string_new (prefix);

  more |= children->len > LW_SUMMARY_ITEMS;
  g_ptr_array_set_size (children, (int) MIN (children->len, LW_SUMMARY_ITEMS));
  lw_job_for_each (scope->job, children->len, summarize_child, &summary);

  g_string_append (text, *prefix != '\0' ? " {" : "{");
  for (guint i = 0; i < children->len; i++)
    {
      const LwValue *child = g_ptr_array_index (children, i);

      g_string_append (text, i > 0 ? ", " : "");
      append_child (text, self, child);
      g_string_append_printf (fingerprint, "%s%s,", self->is_map ? child->name : "",
                              child->fingerprint);
    }

  g_string_append (text, more ? ", …}" : "}");
  lw_value_set_text (self, g_string_free (text, FALSE));
  g_free (self->fingerprint);
  self->fingerprint = g_string_free (fingerprint, FALSE);
}

static gboolean
is_long_row (const LwValue *element)
{
  return element->kind == LW_VALUE_ARRAY && element->length > LW_SUMMARY_ITEMS &&
         element->space != LW_SPACE_HOST && element->space != LW_SPACE_NONE;
}

static void
summarize_children (const LwScope *scope, LwValue *self, guint depth)
{
  gboolean more = FALSE;
  g_autoptr (GPtrArray) children =
      lw_value_list_bare_children (scope, self, 0, LW_SUMMARY_ITEMS, &more);
  gboolean is_titled = self->kind == LW_VALUE_CONTAINER && !g_str_equal (self->text, "{...}");

  for (guint i = children->len; i-- > 0;)
    if (is_empty_base (g_ptr_array_index (children, i)))
      g_ptr_array_remove_index (children, i);
  if (show_as_small_float (scope, self, children))
    return;

  if (self->kind == LW_VALUE_ARRAY && children->len > MAX_LONG_ROWS &&
      is_long_row (children->pdata[0]))
    {
      g_ptr_array_set_size (children, MAX_LONG_ROWS);
      more = TRUE;
    }

  lw_value_join (scope, self, is_titled ? self->text : "", children, more, depth);
  self->has_children = children->len > 0;
  if (self->is_slice && self->has_children)
    self->space = ((LwValue *) g_ptr_array_index (children, 0))->space;
}

gboolean
lw_value_count_rest (const LwScope *scope, const LwValue *pointer, guint64 *count, GError **error)
{
  g_autofree char *type = lw_type_without_spaces (pointer->raw_type);
  g_autofree char *cast = g_strdup_printf ("(%s) 0", type);
  g_autoptr (LwRawValue) raw = NULL;
  LwAllocationPlace place;
  guint64 size = 0;

  if (!lw_allocation_find (scope, get_target (pointer), &place))
    return lw_fail (error, LW_ERROR_NO_VALUE,
                    _ ("It points into no recorded allocation. Give a count, as in “p,8”."));
  if (place.is_freed)
    return lw_fail (error, LW_ERROR_NO_VALUE, _ ("It points into %s, which has been freed."),
                    place.name);

  raw = lw_gdb_describe_pointer (scope->job, &scope->context,
                                 pointer->operand.text != NULL ? pointer->operand.text : cast,
                                 &size, error);
  if (raw != NULL)
    *count = lw_allocation_place_get_rest (&place, pointer->bits) / MAX (size, 1);
  return raw != NULL;
}

static void
find_allocation (const LwScope *scope, LwValue *self)
{
  LwAllocationPlace place;

  if (!lw_allocation_find (scope, get_target (self), &place))
    return;
  g_free (self->allocation);
  self->allocation = lw_allocation_place_describe (&place, self->bits);
  if (scope->pointers_as_arrays && self->has_children)
    lw_value_count_rest (scope, self, &self->length, NULL);
}

void
lw_value_summarize_within (const LwScope *scope, LwValue *self, guint depth)
{
  char *string = self->kind == LW_VALUE_ARRAY ? lw_value_read_string (scope, self) : NULL;

  if (depth == 0)
    lw_value_name_dynamic_type (scope, self);
  if (depth == 0 && self->kind == LW_VALUE_POINTER && self->error == NULL)
    find_allocation (scope, self);
  if (depth < LW_SUMMARY_DEPTH && lw_value_may_be_base (scope, self))
    lw_value_take_dynamic_type (scope, self);
  if (string == NULL && lw_value_apply_view (scope, self, depth))
    return;

  if (string != NULL)
    {
      lw_value_set_text (self, string);
      g_free (self->fingerprint);
      self->fingerprint = g_strdup (string);
    }
  else if (self->kind == LW_VALUE_POINTER)
    summarize_pointer (scope, self);
  else if (self->has_children && depth < LW_SUMMARY_DEPTH)
    summarize_children (scope, self, depth);
  else if (self->kind == LW_VALUE_ARRAY && !self->is_slice && self->length == 0)
    lw_value_set_text (self,
                       g_strdup (_ ("{…} (unknown length: watch it with a count, as in “a,8”)")));
  else if (self->has_children || self->kind == LW_VALUE_STRUCT || self->kind == LW_VALUE_ARRAY)
    lw_value_set_text (self, g_strdup (self->has_children ? "{…}" : "{}"));
}

void
lw_value_summarize (const LwScope *scope, LwValue *self)
{
  lw_value_summarize_within (scope, self, 0);
}
