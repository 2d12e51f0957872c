/* The members, elements and targets of values, a page at a time. */

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-text.h"
#include "core/gdb/lw-gdb-names.h"
#include "core/values/lw-resolver.h"
#include "core/values/lw-value-private.h"

/* Asked for any child of an array, the debugger makes them all. Longer ones are cut into slices. */
#define SHORT_ARRAY 256
#define MAX_MEMBERS 4096
/* A pretty-printer gets to an element by visiting all before it. */
#define MAX_WALK 10000

typedef struct
{
  const LwScope *scope;
  const LwValue *parent;
  guint64 first;
  GPtrArray *children;
} Listing;

static char *
extend (const char *parent, const char *suffix)
{
  g_autofree char *wrapped = parent != NULL ? lw_expression_wrap (parent) : NULL;

  return wrapped != NULL ? g_strconcat (wrapped, suffix, NULL) : NULL;
}

static gboolean
is_vector (const LwValue *self)
{
  return self->kind == LW_VALUE_ARRAY && !self->is_slice &&
         self->operand.substitute.carrier != NULL;
}

static void
add_failure (GPtrArray *children, const GError *error)
{
  LwValue *failure = lw_value_new_failure (error);

  failure->name = g_strdup ("");
  g_ptr_array_add (children, failure);
}

static void
name_element (const LwValue *parent, LwValue *child, guint64 index)
{
  g_autofree char *suffix = is_vector (parent) ? g_strdup_printf (".%c", "xyzw"[index % 4])
                                               : g_strdup_printf ("[%" G_GUINT64_FORMAT "]", index);

  child->name = g_strdup (suffix + is_vector (parent));
  child->source = extend (parent->source, suffix);
}

static LwValue *
read_target (const LwScope *scope, const LwValue *pointer, const char *index)
{
  g_auto (LwOperand) operand = pointer->operand;
  g_autoptr (GError) error = NULL;

  if (pointer->operand.text != NULL)
    operand.text = g_strdup_printf ("(%s)", pointer->operand.text);
  else
    {
      g_autofree char *type = lw_type_without_spaces (pointer->raw_type);

      operand.text = g_strdup_printf ("((%s) 0x%" G_GINT64_MODIFIER "x)", type, pointer->bits);
      operand.space = lw_type_get_target_space (pointer->raw_type);
    }

  if (!lw_resolve_dereference (scope, &operand, index, &error))
    return lw_value_new_failure (error);
  return lw_value_new_for_operand (scope, &operand, pointer->format);
}

static void
read_element (LwJob *job, guint i, gpointer data)
{
  Listing *listing = data;
  g_autofree char *index = g_strdup_printf ("%" G_GUINT64_FORMAT, listing->first + i);

  listing->children->pdata[i] = read_target (listing->scope, listing->parent, index);
}

/* If so, the debugger has read the part from some other memory. */
static gboolean
has_lost_space (const LwValue *whole, const LwRawValue *part)
{
  LwSpace space = lw_type_get_own_space (whole->raw_type);

  return whole->operand.text != NULL && whole->operand.access == LW_ACCESS_NATIVE &&
         lw_space_is_gpu_memory (space) && part->type != NULL &&
         lw_type_get_own_space (part->type) != space;
}

/* The elements from @offset of the array @handle, each of which is like @array with an index. */
static gboolean
list_by_handle (
    Listing *listing, const char *handle, guint64 offset, guint count, const LwOperand *array)
{
  const LwScope *scope = listing->scope;
  g_autoptr (GPtrArray) raws =
      lw_gdb_list_children (scope->job, &scope->context, handle, offset, count, NULL, NULL);

  if (raws == NULL || raws->len != count ||
      (handle == listing->parent->handle &&
       has_lost_space (listing->parent, g_ptr_array_index (raws, 0))))
    return FALSE;

  for (guint i = 0; i < count; i++)
    {
      g_auto (LwOperand) operand = { .home = array->home, .access = array->access };

      if (array->text != NULL)
        lw_operand_set_text (&operand, "(%s)[%" G_GUINT64_FORMAT "]", array->text, offset + i);
      if (!is_vector (listing->parent))
        operand.substitute = array->substitute;
      listing->children->pdata[i] =
          lw_value_new (scope, g_ptr_array_index (raws, i), &operand, listing->parent->format);
    }
  return TRUE;
}

/* Reads the page in one go, if all of it is there. */
static gboolean
list_by_slice (Listing *listing, guint count)
{
  const LwScope *scope = listing->scope;
  g_auto (LwOperand) array = listing->parent->operand;
  g_autofree char *expression = NULL;
  g_autoptr (LwRawValue) slice = NULL;

  if (array.text == NULL)
    return FALSE;

  array.text = g_strdup_printf ("(%s)", array.text);
  expression = lw_resolve_slice (scope, &array, listing->first, count);
  slice =
      expression != NULL ? lw_gdb_describe (scope->job, &scope->context, expression, NULL) : NULL;
  return slice != NULL && slice->handle != NULL &&
         list_by_handle (listing, slice->handle, 0, count, &array);
}

/* When it lists elements that have pretty-printers, the debugger also prints all that they hold. */
static gboolean
is_quicker_one_by_one (const LwValue *array)
{
  return array->operand.text != NULL && array->type != NULL &&
         strstr (array->type, "std::") != NULL;
}

static void
list_elements (Listing *listing, guint count, gboolean *more)
{
  const LwValue *parent = listing->parent;
  guint64 length =
      parent->kind == LW_VALUE_POINTER && parent->length == 0 ? G_MAXINT64 : parent->length;
  gboolean by_handle = parent->kind == LW_VALUE_ARRAY && !parent->is_slice &&
                       (parent->operand.text == NULL || is_vector (parent) ||
                        (length <= SHORT_ARRAY && parent->operand.access == LW_ACCESS_NATIVE));

  count = listing->first < length ? (guint) MIN (count, length - listing->first) : 0;
  *more = listing->first + count < length;
  g_ptr_array_set_size (listing->children, (int) count);

  if (count == 0)
    return;

  if (is_quicker_one_by_one (parent) ||
      !(by_handle
            ? list_by_handle (listing, parent->handle, listing->first, count, &parent->operand)
            : list_by_slice (listing, count)))
    lw_job_for_each (listing->scope->job, count, read_element, listing);
  for (guint i = 0; i < count; i++)
    name_element (parent, g_ptr_array_index (listing->children, i), listing->first + i);
}

/* A base that a class has twice is named through the base that it lies in. */
static void
tell_from_twin (const LwScope *scope, const LwValue *parent, LwValue *base)
{
  g_autofree char *cast = g_strdup_printf ("(%s *) &(%s)", base->base_class, base->operand.text);
  g_autoptr (GError) error = NULL;
  g_autofree char *address = lw_gdb_evaluate (scope->job, &scope->context, cast, &error);
  g_autofree char *source = NULL;

  if (address != NULL || strstr (error->message, "ambiguous") == NULL)
    return;

  lw_operand_set_text (&base->operand, "(*(%s *) &(%s))", parent->base_class, base->operand.text);
  source = g_steal_pointer (&base->source);
  if (source != NULL)
    base->source = g_strdup_printf ("*(%s *) &(%s)", parent->base_class, source);
}

/* GCC puts two underscores before what a lambda captures. */
static gboolean
is_capture (const LwValue *parent, const char *name)
{
  return g_str_has_prefix (name, "__") && name[strlen ("__")] != '\0' &&
         lw_text_matches (parent->raw_type, "^(const )?(struct \\{\\.\\.\\.\\}|<lambda)");
}

static LwValue *
member_new (Listing *listing, const LwRawValue *raw)
{
  const LwValue *parent = listing->parent;
  g_autofree char *type = lw_type_unqualified (raw->type);
  gboolean is_base = g_str_equal (raw->name, type);
  gboolean is_part = is_base || *raw->name == '<'; /* or an anonymous union */
  g_autofree char *suffix = parent->base_class != NULL
                                ? g_strdup_printf (".%s::%s", parent->base_class, raw->name)
                                : g_strconcat (".", raw->name, NULL);
  g_autofree char *name = lw_name_quote (suffix + 1);
  g_autofree char *quoted = g_strconcat (".", name, NULL);
  g_auto (LwOperand) operand = { .text = is_part ? g_strdup (parent->operand.text)
                                                 : extend (parent->operand.text, quoted),
                                 .home = parent->operand.home,
                                 .access = parent->operand.access };
  const char *owner = parent->owner_source != NULL ? parent->owner_source : parent->source;
  LwValue *member;

  if (!is_part && has_lost_space (parent, raw))
    {
      lw_resolve_fetched_member (&operand, parent->operand.text, name, parent->space);
      member = lw_value_new_for_operand (listing->scope, &operand, parent->format);
    }
  else
    member = lw_value_new (listing->scope, raw, &operand, parent->format);

  member->name = g_strdup (g_str_has_prefix (raw->name, LW_BASE_MEMBER_PREFIX) ? member->type
                           : is_capture (parent, raw->name) ? raw->name + strlen ("__")
                                                            : raw->name);
  member->source = is_part ? g_strdup (owner) : extend (owner, suffix);
  member->is_part = is_part;
  member->base_class =
      is_base ? lw_gdb_name_type (listing->scope->job, &listing->scope->context, raw->name) : NULL;
  if (is_base && parent->base_class != NULL && operand.text != NULL &&
      operand.access == LW_ACCESS_NATIVE && !listing->scope->context.focus.on_device)
    tell_from_twin (listing->scope, parent, member);
  return member;
}

static void
list_members (Listing *listing, const char *handle)
{
  const LwScope *scope = listing->scope;
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) raws =
      lw_gdb_list_children (scope->job, &scope->context, handle, 0, MAX_MEMBERS, NULL, &error);

  if (raws == NULL)
    add_failure (listing->children, error);

  for (guint i = 0; raws != NULL && i < raws->len; i++)
    {
      const LwRawValue *raw = g_ptr_array_index (raws, i);

      /* The typeless ones are "public", "private" and "protected". */
      if (raw->type == NULL)
        list_members (listing, raw->handle);
      else if (!g_str_has_prefix (raw->name, "_vptr"))
        g_ptr_array_add (listing->children, member_new (listing, raw));
    }
}

/* The debugger has not been asked about every value, and may have a pretty-printer for it. */
static void
list_own_members (Listing *listing)
{
  const LwScope *scope = listing->scope;
  const LwValue *parent = listing->parent;
  g_autoptr (GError) error = NULL;
  g_autoptr (LwRawValue) raw =
      parent->handle == NULL
          ? lw_gdb_describe (scope->job, &scope->context, parent->operand.text, &error)
          : NULL;
  const char *handle = raw != NULL ? raw->handle : parent->handle;

  if (handle != NULL && (raw != NULL ? raw->is_container : parent->has_printer))
    lw_gdb_show_raw (scope->job, &scope->context, handle);
  if (handle != NULL)
    list_members (listing, handle);
  else if (error != NULL)
    add_failure (listing->children, error);
}

static void
list_contents (Listing *listing, guint count, gboolean *more)
{
  const LwScope *scope = listing->scope;
  guint stride = listing->parent->is_map ? 2 : 1;
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) raws = NULL;

  if (listing->first > MAX_WALK)
    lw_fail (&error, LW_ERROR_FAILED,
             _ ("The debugger is too slow to read this container past element %d."), MAX_WALK);
  else
    raws = lw_gdb_list_children (scope->job, &scope->context, listing->parent->handle,
                                 listing->first * stride, count * stride, more, &error);
  if (raws == NULL)
    add_failure (listing->children, error);

  for (guint i = 0; raws != NULL && i + stride <= raws->len; i += stride)
    {
      const LwRawValue *raw = g_ptr_array_index (raws, i);
      const LwRawValue *element = g_ptr_array_index (raws, i + stride - 1);
      LwValue *child;

      /* A pretty-printer that fails hands out its complaint as if that were an element. */
      if (g_str_has_prefix (raw->name, "<error") || g_str_has_prefix (element->name, "<error"))
        {
          lw_fail (&error, LW_ERROR_MEMORY,
                   _ ("Cannot read the elements. The container may not be constructed yet."));
          add_failure (listing->children, error);
          *more = FALSE;
          break;
        }

      child = lw_value_new (scope, element, NULL, listing->parent->format);
      if (listing->parent->is_map)
        {
          g_autoptr (LwValue) key = lw_value_new (scope, raw, NULL, 0);

          lw_value_summarize (scope, key);
          child->name = g_strdup_printf ("[%s]", key->text);
        }
      else
        child->name = g_strdup (raw->name);
      g_ptr_array_add (listing->children, child);
    }
}

/* A pointer to a struct shows the members at once, as in Visual Studio. */
static void
list_target (Listing *listing)
{
  const LwValue *pointer = listing->parent;
  g_autoptr (LwValue) target = read_target (listing->scope, pointer, NULL);
  g_autofree char *wrapped = pointer->source != NULL ? lw_expression_wrap (pointer->source) : NULL;

  target->source = wrapped != NULL ? g_strconcat ("*", wrapped, NULL) : NULL;
  target->name = g_strconcat ("*",
                              pointer->name != NULL && *pointer->name != '[' &&
                                      strpbrk (pointer->name, " (,") == NULL
                                  ? pointer->name
                                  : "",
                              NULL);
  lw_value_take_dynamic_type (listing->scope, target);
  if (target->kind == LW_VALUE_STRUCT && target->has_children &&
      !lw_value_has_view (listing->scope, target))
    list_own_members (&(Listing){ listing->scope, target, 0, listing->children });
  else
    g_ptr_array_add (listing->children, g_steal_pointer (&target));
}

gboolean
lw_value_is_paged (const LwScope *scope, const LwValue *self)
{
  if (self->has_view)
    return self->view_is_paged;
  return self->kind == LW_VALUE_ARRAY || self->kind == LW_VALUE_CONTAINER ||
         (self->kind == LW_VALUE_POINTER && scope->pointers_as_arrays);
}

GPtrArray *
lw_value_list_bare_children (
    const LwScope *scope, const LwValue *self, guint64 first, guint count, gboolean *more)
{
  Listing listing = { scope, self, first };

  *more = FALSE;
  if (self->has_view)
    return lw_value_list_viewed (scope, self, first, count, more);

  listing.children = lw_values_new ();
  if (self->kind == LW_VALUE_CONTAINER)
    list_contents (&listing, count, more);
  else if (lw_value_is_paged (scope, self))
    list_elements (&listing, count, more);
  else if (self->kind == LW_VALUE_STRUCT)
    list_own_members (&listing);
  else if (self->kind == LW_VALUE_POINTER)
    list_target (&listing);
  return listing.children;
}

static void
summarize_child (LwJob *job, guint index, gpointer data)
{
  Listing *listing = data;

  lw_value_summarize (listing->scope, g_ptr_array_index (listing->children, index));
}

GPtrArray *
lw_value_list_children (
    const LwScope *scope, const LwValue *self, guint64 first, guint count, gboolean *more)
{
  Listing listing = { scope, self, first,
                      lw_value_list_bare_children (scope, self, first, count, more) };

  lw_job_for_each (scope->job, listing.children->len, summarize_child, &listing);
  return listing.children;
}
