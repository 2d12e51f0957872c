/* The methods and operators that follow from what a view says of its type. Each gives a node, or
 * NULL with the error set. */

#include <glib/gi18n.h>
#include <string.h>

#include "core/values/lw-token.h"
#include "core/values/lw-viewed.h"

#define ANY_COUNT G_MAXUINT

typedef struct
{
  LwViewed *viewed;
  const char *name;
  LwNode *const *arguments;
  guint count;
  GError **error;
} Call;

/* What a view must have for a method. */
typedef enum
{
  HAS_DATA = 1 << 0,
  HAS_SEQUENCE = 1 << 1, /* elements with one index each */
  HAS_SHAPE = 1 << 2,
  HAS_KEYS = 1 << 3,
  HAS_POINTER = 1 << 4,
  HAS_CONTENT = 1 << 5,
  HAS_ABSENCE = 1 << 6,
} Trait;

static Trait
get_traits (const LwTypeView *view)
{
  gboolean has_shape = lw_type_view_has_shape (view);
  gboolean has_keys = view->parts[LW_VIEW_KEY] != NULL;

  return (view->parts[LW_VIEW_DATA] != NULL ? HAS_DATA : 0) |
         (lw_type_view_has_elements (view) && !has_shape && !has_keys ? HAS_SEQUENCE : 0) |
         (has_shape ? HAS_SHAPE : 0) | (has_keys ? HAS_KEYS : 0) |
         (view->parts[LW_VIEW_POINTER] != NULL ? HAS_POINTER : 0) |
         (view->parts[LW_VIEW_CONTENT] != NULL ? HAS_CONTENT : 0) |
         (view->parts[LW_VIEW_ABSENT] != NULL ? HAS_ABSENCE : 0);
}

static gboolean
is_dry (const Call *call)
{
  return call->viewed->evaluator.is_dry;
}

static LwNode *
number_new (LwScalarType type, LwInt128 value)
{
  return lw_node_new_number (lw_scalar_new_integer (type, value));
}

static LwNode *
expand_part (const Call *call, LwViewPart part)
{
  return lw_viewed_expand (call->viewed, call->viewed->view->parts[part], NULL, call->error);
}

static gboolean
read_index (const Call *call, guint number, LwInt128 *index)
{
  g_auto (LwTerm) term = { 0 };

  if (!lw_evaluator_read (&call->viewed->evaluator, call->arguments[number], &term, call->error))
    return FALSE;
  *index = term.number.integer;
  return (lw_type_info_is_number (&term.type) && !lw_scalar_type_is_float (term.number.type)) ||
         lw_fail (call->error, LW_ERROR_FAILED, _ ("An index must be an integer."));
}

static gboolean
check_index (const Call *call, LwInt128 index, guint64 length)
{
  return is_dry (call) || (index >= 0 && index < length) ||
         lw_fail (call->error, LW_ERROR_MEMORY, _ ("The index %lld is outside a length of %llu."),
                  (long long) index, (unsigned long long) length);
}

static gboolean
count_node (guint64 node, gpointer count)
{
  ++*(LwInt128 *) count;
  return TRUE;
}

static gboolean
count_elements (const Call *call, LwScalar *size)
{
  LwLinks links;

  if (!lw_viewed_read_size (call->viewed, size, call->error))
    return FALSE;
  if (size->integer != LW_UNKNOWN_SIZE || call->viewed->view->parts[LW_VIEW_FIRST] == NULL ||
      is_dry (call))
    return TRUE;

  size->integer = 0;
  return lw_viewed_read_links (call->viewed, &links, call->error) &&
         lw_links_walk (&links, &call->viewed->scope, count_node, &size->integer, call->error);
}

static LwNode *
call_size (const Call *call)
{
  LwScalar size;

  if (!count_elements (call, &size))
    return NULL;
  return *call->name == 'e' ? number_new (LW_SCALAR_BOOL, size.integer == 0)
                            : lw_node_new_number (size);
}

static LwNode *
call_data (const Call *call)
{
  return lw_node_new_operation (LW_NODE_BINARY, "+", lw_viewed_get_data (call->viewed, call->error),
                                number_new (LW_SCALAR_INT, 0));
}

/* "v[i]" of contiguous elements is unchecked, as in C++, so that "&v[n]" has a value. */
static LwNode *
call_element (const Call *call)
{
  LwViewed *viewed = call->viewed;
  gboolean has_data = viewed->view->parts[LW_VIEW_DATA] != NULL;
  g_autoptr (GArray) nodes = NULL;
  LwInt128 index = 0;
  LwScalar size = { 0 };

  if (call->count > 0 && !read_index (call, 0, &index))
    return NULL;
  if (!has_data || *call->name != 'o')
    {
      if (!count_elements (call, &size))
        return NULL;
      index = *call->name == 'b' ? MAX (size.integer - 1, 0) : index;
      if (!check_index (call, index, (guint64) size.integer))
        return NULL;
    }

  if (has_data)
    return lw_viewed_get_datum (viewed, NULL, (gint64) index, call->error);
  if (viewed->view->parts[LW_VIEW_FIRST] == NULL || is_dry (call))
    return lw_viewed_get_item (viewed, LW_VIEW_ITEM, (guint64) index, call->error);

  nodes = lw_viewed_list_nodes (viewed, (guint64) index, 1, call->error);
  return nodes != NULL ? lw_viewed_get_item (viewed, LW_VIEW_ITEM,
                                             g_array_index (nodes, guint64, 0), call->error)
                       : NULL;
}

static LwNode *
call_lookup (const Call *call)
{
  guint64 node = 0;

  if (!is_dry (call) && !lw_viewed_find_node (call->viewed, call->arguments[0], &node, call->error))
    return NULL;
  if (*call->name == 'c')
    return number_new (g_str_equal (call->name, "count") ? LW_SCALAR_UNSIGNED_LONG : LW_SCALAR_BOOL,
                       node != 0);
  if (node != 0 || is_dry (call))
    return lw_viewed_get_item (call->viewed, LW_VIEW_ITEM, node, call->error);

  lw_fail (call->error, LW_ERROR_MEMORY, _ ("No key of the map equals that one."));
  return NULL;
}

/* CuTe also takes one index for all the axes, of which the first changes fastest. */
static gboolean
read_indexes (const Call *call, const LwStrides *strides, guint64 *indexes)
{
  gboolean is_flat = call->count == 1 && call->viewed->view->layout != NULL;

  if (call->count != strides->rank && !is_flat)
    return lw_fail (call->error, LW_ERROR_FAILED,
                    _ ("This array needs one index for each of its axes, as in “a(i, j)”. The "
                       "number of axes is %u."),
                    strides->rank);

  for (guint axis = 0; axis < call->count; axis++)
    {
      guint64 length = is_flat ? lw_strides_count (strides) : lw_strides_get_extent (strides, axis);
      LwInt128 index;

      if (!read_index (call, axis, &index))
        return FALSE;
      if (call->viewed->view->wraps_indexes && index < 0 && -index <= length)
        index += length;
      if (!check_index (call, index, length))
        return FALSE;
      indexes[axis] = (guint64) index;
    }

  if (is_flat)
    lw_strides_unravel (strides, indexes[0], TRUE, indexes);
  return TRUE;
}

/* A layout alone gives the offset. */
static LwNode *
call_tensor (const Call *call)
{
  g_auto (LwViewedShape) shape = { 0 };
  guint64 indexes[LW_MAX_MODES] = { 0 };
  gint64 offset;

  if (!lw_viewed_read_shape (call->viewed, &shape, call->error) ||
      !read_indexes (call, &shape.strides, indexes))
    return NULL;

  offset = lw_strides_locate (&shape.strides, indexes);
  return call->viewed->view->parts[LW_VIEW_DATA] != NULL
             ? lw_viewed_get_datum (call->viewed, NULL, offset, call->error)
             : number_new (shape.index_type, offset);
}

static LwNode *
call_axis (const Call *call)
{
  g_auto (LwViewedShape) shape = { 0 };
  const LwStrides *strides = &shape.strides;
  LwInt128 axis;

  if (!lw_viewed_read_shape (call->viewed, &shape, call->error))
    return NULL;
  if (call->count == 0)
    return number_new (shape.text != NULL ? LW_SCALAR_INT : LW_SCALAR_UNSIGNED_LONG, strides->rank);
  if (!read_index (call, 0, &axis) || !check_index (call, axis, strides->rank))
    return NULL;

  if (!g_str_equal (call->name, "stride") || is_dry (call))
    return number_new (shape.index_type, lw_strides_get_extent (strides, (guint) axis));
  if (strides->n_modes == strides->rank && strides->swizzle.bits == 0)
    return number_new (shape.index_type, strides->modes[axis].stride);

  lw_fail (call->error, LW_ERROR_FAILED, _ ("A nested or swizzled layout has no single stride."));
  return NULL;
}

static LwNode *
call_target (const Call *call)
{
  const LwTypeView *view = call->viewed->view;
  gboolean is_absent;

  if (!lw_viewed_test (call->viewed, LW_VIEW_ABSENT, &is_absent, call->error))
    return NULL;
  if (is_absent && !is_dry (call))
    {
      lw_fail (call->error, LW_ERROR_MEMORY, _ ("It holds no value: it is %s."), view->absent_text);
      return NULL;
    }

  return view->parts[LW_VIEW_CONTENT] != NULL
             ? expand_part (call, LW_VIEW_CONTENT)
             : lw_node_new_operation (LW_NODE_INDEX, NULL, expand_part (call, LW_VIEW_POINTER),
                                      NULL);
}

static LwNode *
call_pointer (const Call *call)
{
  return expand_part (call, LW_VIEW_POINTER);
}

static LwNode *
call_presence (const Call *call)
{
  return lw_node_new_operation (LW_NODE_UNARY, "!", expand_part (call, LW_VIEW_ABSENT), NULL);
}

typedef LwNode *(*Method) (const Call *call);

static const struct
{
  const char *names;
  guint count;
  Trait traits; /* any of them */
  Method method;
} methods[] = {
  { "size empty", 0, HAS_SEQUENCE | HAS_SHAPE | HAS_KEYS, call_size },
  { "data", 0, HAS_DATA, call_data },
  { "operator[] at", 1, HAS_SEQUENCE, call_element },
  { "front back", 0, HAS_SEQUENCE, call_element },
  { "operator[] at count contains", 1, HAS_KEYS, call_lookup },
  { "operator[] operator()", ANY_COUNT, HAS_SHAPE, call_tensor },
  { "rank", 0, HAS_SHAPE, call_axis },
  { "extent size stride", 1, HAS_SHAPE, call_axis },
  { "operator*", 0, HAS_POINTER | HAS_CONTENT, call_target },
  { "get", 0, HAS_POINTER, call_pointer },
};

static Method
find_method (const LwTypeView *view, const char *name, guint count)
{
  if (g_str_equal (name, "operator bool"))
    return get_traits (view) & HAS_ABSENCE   ? call_presence
           : get_traits (view) & HAS_POINTER ? call_pointer
                                             : NULL;

  for (guint i = 0; i < G_N_ELEMENTS (methods); i++)
    if ((methods[i].count == count || methods[i].count == ANY_COUNT) &&
        (methods[i].traits & get_traits (view)) != 0 &&
        lw_word_is_among (name, strlen (name), methods[i].names))
      return methods[i].method;
  return NULL;
}

gboolean
lw_viewed_has_method (const LwViewed *self, const char *name, guint n_arguments)
{
  return lw_type_view_find_method (self->view, name, n_arguments) != NULL ||
         find_method (self->view, name, n_arguments) != NULL;
}

static void
add_call (GStrvBuilder *calls, const char *name, guint count)
{
  g_autofree char *call = g_strconcat (name, count > 0 ? "(" : "()", NULL);

  if (!g_str_has_prefix (name, "operator"))
    g_strv_builder_add (calls, call);
}

GStrv
lw_viewed_list_methods (const LwViewed *self)
{
  g_autoptr (GStrvBuilder) calls = g_strv_builder_new ();
  const GPtrArray *lists[] = { self->view->members, self->view->methods };

  for (guint i = 0; i < G_N_ELEMENTS (lists); i++)
    for (guint j = 0; j < lists[i]->len; j++)
      {
        const LwViewFunction *function = g_ptr_array_index (lists[i], j);

        if (!lw_view_function_is_field (function))
          add_call (calls, function->name, g_strv_length (function->parameters));
      }

  for (guint i = 0; i < G_N_ELEMENTS (methods); i++)
    {
      g_auto (GStrv) names = g_strsplit (methods[i].names, " ", -1);

      for (guint j = 0; names[j] != NULL && (methods[i].traits & get_traits (self->view)) != 0; j++)
        add_call (calls, names[j], methods[i].count);
    }
  return g_strv_builder_end (calls);
}

LwNode *
lw_viewed_call (LwViewed *self, const char *name, const GPtrArray *arguments, GError **error)
{
  Call call = { self, name, arguments != NULL ? (LwNode **) arguments->pdata : NULL,
                arguments != NULL ? arguments->len : 0, error };
  const LwViewFunction *function = lw_type_view_find_method (self->view, name, call.count);

  if (!lw_viewed_check (self, error))
    return NULL;
  if (function == NULL)
    return find_method (self->view, name, call.count) (&call);
  return lw_viewed_expand (
      self, function->body,
      &(LwViewBindings){ (const char *const *) function->parameters, call.arguments }, error);
}
