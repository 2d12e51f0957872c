#pragma once

#include <json-glib/json-glib.h>

#include "core/values/lw-expression.h"
#include "core/values/lw-links.h"

/* How to show the objects of some types, and what their accessors give. It is data, read from JSON;
 * docs/type-views.md describes each key. */

#define LW_TYPE_VIEWS_FILE_NAME "lanewise-views.json"

/* The keys whose value is an expression. */
typedef enum
{
  LW_VIEW_WHEN,
  LW_VIEW_BASE_OF,
  LW_VIEW_CHECK,
  LW_VIEW_ABSENT,
  LW_VIEW_VALUE,
  LW_VIEW_POINTER,
  LW_VIEW_CONTENT,
  LW_VIEW_SIZE,
  LW_VIEW_DATA,
  LW_VIEW_FIRST,
  LW_VIEW_END,
  LW_VIEW_KEY,
  LW_VIEW_ITEM,
  LW_VIEW_RANK,
  LW_VIEW_EXTENT,
  LW_VIEW_STRIDE,
  LW_VIEW_COLUMN_MAJOR,
  LW_VIEW_LAYOUT_IN,
  LW_N_VIEW_PARTS,
} LwViewPart;

/* A member, a method or a name from "let". */
typedef struct
{
  char *name;
  GStrv parameters;
  LwNode *body;
} LwViewFunction;

typedef struct
{
  GStrv patterns;
  char *base; /* a pattern. This and the other texts may be NULL */
  LwNode *parts[LW_N_VIEW_PARTS];
  char *links[LW_N_LINKS];
  char *absent_text;
  char *layout;  /* a type */
  char *swizzle; /* a type */
  gboolean is_string;
  gboolean is_terminated;
  gboolean has_byte_strides;
  gboolean wraps_indexes;
  GPtrArray *summary; /* of LwViewFunctions: a text as the name, then any expression; or NULL */
  GPtrArray *names;
  GPtrArray *members;
  GPtrArray *methods;
} LwTypeView;

/* lw-type-view.c */

/* The LwTypeViews of a file. An error names the line. */
GPtrArray *lw_type_views_parse (const char *data, gsize size, GError **error);
LwTypeView *lw_type_view_ref (LwTypeView *self);
void lw_type_view_unref (LwTypeView *self);
/* Among the names, members or methods of a view. */
const LwViewFunction *
lw_view_functions_find (const GPtrArray *functions, const char *name, guint n_parameters);
/* Whether it is just the object's own member of the same name. */
gboolean lw_view_function_is_field (const LwViewFunction *self);
/* A member counts as a method without parameters. */
const LwViewFunction *
lw_type_view_find_method (const LwTypeView *self, const char *name, guint n_parameters);
gboolean lw_type_view_has_elements (const LwTypeView *self);
/* Whether it has a shape, with or without elements. */
gboolean lw_type_view_has_shape (const LwTypeView *self);

/* lw-type-views.c */

/* The built-in views, and those of the project. */
#define LW_TYPE_TYPE_VIEWS (lw_type_views_get_type ())
G_DECLARE_FINAL_TYPE (LwTypeViews, lw_type_views, LW, TYPE_VIEWS, GObject)

/* Replaces the project's views with those of the file @path, which may be NULL or missing. After a
 * failure there are none. */
gboolean lw_type_views_load (LwTypeViews *self, const char *path, GError **error);
/* New references to the views that may match @type, the project's first. */
GPtrArray *lw_type_views_list (LwTypeViews *self, const char *type);
