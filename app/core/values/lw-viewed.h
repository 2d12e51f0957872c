#pragma once

#include "core/values/lw-cute-layout.h"
#include "core/values/lw-evaluator.h"
#include "core/values/lw-type-view.h"

/* An object, together with the type view that fits it. A view's expression is expanded into one
 * about that object, which the evaluator then treats like any other, but with no calls allowed.
 * Most functions here may wait. The caller owns any result that is not const. */
typedef struct
{
  LwTypeView *view;
  LwEvaluator evaluator;
  LwNode *object;
  GHashTable *captures;

  /*< private >*/
  LwScope scope;
  char *type;
  gboolean is_checked;
  gboolean has_read; /* an expansion has depended on the object's value */
  gboolean is_too_deep;
} LwViewed;

/* The arguments of a method, or what "i" or "node" stands for. */
typedef struct
{
  const char *const *names; /* ends with NULL */
  LwNode *const *values;
} LwViewBindings;

/* Of an object that has a shape. */
typedef struct
{
  LwStrides strides;
  LwScalarType index_type;
  char *text; /* of a CuTe layout, or else NULL */
} LwViewedShape;

/* lw-viewed.c */

/* NULL if no view fits. @type is that of a class, without typedefs. The result must not outlive
 * the evaluator's scope. */
LwViewed *lw_viewed_new (const LwEvaluator *evaluator, const LwNode *object, const char *type);
LwViewed *lw_viewed_new_for_term (const LwEvaluator *evaluator, const LwTerm *term);
/* The view that answers for the member function @name: that of the class, or else that of the first
 * base that it inherits the function from. */
LwViewed *
lw_viewed_new_for_method (const LwEvaluator *evaluator, const LwTerm *term, const char *name);
void lw_viewed_free (LwViewed *self);
/* Whether the object holds together. If that is what is wrong, the error is LW_ERROR_MEMORY. */
gboolean lw_viewed_check (LwViewed *self, GError **error);
/* These take a @part that the view has. @arguments may be NULL. */
gboolean lw_viewed_run (LwViewed *self,
                        LwViewPart part,
                        const LwViewBindings *arguments,
                        LwOperand *result,
                        GError **error);
gboolean lw_viewed_read (LwViewed *self,
                         LwViewPart part,
                         const LwViewBindings *arguments,
                         LwTerm *result,
                         GError **error);
/* FALSE for a @part that the view lacks. */
gboolean lw_viewed_test (LwViewed *self, LwViewPart part, gboolean *holds, GError **error);
/* Replaces a class in @term, which has been read, by the @part of its view, and reads that. Any
 * other term stays. */
gboolean
lw_term_convert (LwTerm *term, const LwEvaluator *evaluator, LwViewPart part, GError **error);

/* lw-viewed-expand.c */
LwNode *lw_viewed_expand (LwViewed *self,
                          const LwNode *expression,
                          const LwViewBindings *arguments,
                          GError **error);

/* lw-viewed-elements.c */
void lw_viewed_shape_clear (LwViewedShape *self);
gboolean lw_viewed_read_shape (LwViewed *self, LwViewedShape *shape, GError **error);
/* Of the elements, or of the shape. It is LW_UNKNOWN_SIZE for a list that does not tell. */
gboolean lw_viewed_read_size (LwViewed *self, LwScalar *size, GError **error);
/* The pointer or the array that holds the elements. */
LwNode *lw_viewed_get_data (LwViewed *self, GError **error);
/* The same, evaluated, for getting many elements. */
LwNode *lw_viewed_read_data (LwViewed *self, GError **error);
/* The element that lies @offset elements from the @data, which may be NULL to get that too. */
LwNode *lw_viewed_get_datum (LwViewed *self, const LwNode *data, gint64 offset, GError **error);
/* The item or the key of the element with this index, or if they are linked, at this address. */
LwNode *lw_viewed_get_item (LwViewed *self, LwViewPart part, guint64 position, GError **error);
gboolean lw_viewed_read_links (LwViewed *self, LwLinks *links, GError **error);
/* As lw_links_list(). */
GArray *lw_viewed_list_nodes (LwViewed *self, guint64 first, guint count, GError **error);

/* lw-viewed-keys.c */

/* The address of the node whose key equals @key, or 0. */
gboolean lw_viewed_find_node (LwViewed *self, const LwNode *key, guint64 *node, GError **error);

/* lw-viewed-strings.c */

/* Where the characters of a string are, how many, and of what size. */
gboolean lw_viewed_read_string (LwViewed *self, LwTerm *data, guint64 *length, GError **error);
/* The characters of a string or of a literal, as units of @unit_size bytes. */
GBytes *lw_term_dup_string (const LwTerm *term,
                            const LwEvaluator *evaluator,
                            guint unit_size,
                            GError **error);
/* Leaves @result without a type unless both @terms are strings, and one has a view. */
gboolean
lw_compare_strings (const LwEvaluator *evaluator, LwTerm *terms, LwScalar *result, GError **error);

/* lw-viewed-methods.c. Operators are methods too: "operator[]". */
gboolean lw_viewed_has_method (const LwViewed *self, const char *name, guint n_arguments);
/* As they would be typed: "size()", "at(". */
GStrv lw_viewed_list_methods (const LwViewed *self);
/* What a call gives, as an expression for the object's evaluator. @arguments, which may be NULL,
 * are nodes that have been evaluated. */
LwNode *
lw_viewed_call (LwViewed *self, const char *name, const GPtrArray *arguments, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwViewed, lw_viewed_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LwViewedShape, lw_viewed_shape_clear)
