#pragma once

#include "core/gdb/lw-gdb-values.h"
#include "core/inferior/lw-scope.h"
#include "core/values/lw-expression.h"
#include "core/values/lw-operand.h"
#include "core/values/lw-strides.h"

/* Functions that take a scope may wait. The caller owns any result that is not const. */

typedef enum
{
  LW_VALUE_OTHER, /* a bool, an enum, a function, a failure */
  LW_VALUE_NUMBER,
  LW_VALUE_POINTER,
  LW_VALUE_ARRAY,
  LW_VALUE_STRUCT,
  LW_VALUE_CONTAINER,
} LwValueKind;

/* The outcome of an evaluation. It is plain data, but has children only within its own job. */
typedef struct
{
  char *name;
  char *source;      /* an expression for it, as a user would write it; NULL if there is none */
  char *text;        /* what the user sees, also on failure; never NULL */
  char *fingerprint; /* differs when the value does, whatever the format */
  char *type;        /* as in the source; never NULL */
  LwSpace space;     /* where it lives */
  GError *error;

  LwValueKind kind;
  LwNumberType number; /* of a number */
  guint64 bits;        /* of an integer or a pointer */
  double real;         /* of any number */
  guint64 length;      /* of an array, of a container that tells it, and of a pointer that is
                         expanded as an array to the end of its allocation */
  gboolean has_children;
  char *allocation; /* where a pointer leads, in words; NULL if that is not known */

  /*< private >*/
  LwOperand operand; /* its text is NULL if the debugger has no expression for the value */
  char *handle;
  char *raw_type;
  char *base_class;   /* set on the base-class part of a struct */
  char *owner_source; /* if set, what the members' sources start with: a cast to the dynamic type */
  gboolean is_part;   /* a base or an anonymous union, with the expressions of its owner */
  gboolean is_element; /* of a container, and so not a base of something larger */
  char format;
  gboolean is_slice; /* an array made by "p,3": the operand is the pointer */
  gboolean is_map;
  gboolean has_printer;
  gboolean has_view; /* a type view gives its text and its children */
  gboolean view_is_paged;
  gboolean holds_value; /* and shows as that one, as a smart pointer or an optional does */
  gboolean is_raw;      /* it is to have no view and no pretty-printer */
} LwValue;

/* The numbers that a type is made of. */
typedef struct
{
  LwNumberType element; /* LW_NUMBER_NONE if it is not made of one kind of number */
  guint components;     /* 4 for a float4 */
} LwLayout;

/* Where Memory and similar docks should look. */
typedef struct
{
  LwAddress address;
  LwNumberType element; /* and the components, as in a layout */
  guint components;
  guint64 size; /* of the variable, or of one thing pointed at; 0 if unknown */
} LwPlace;

void lw_value_free (LwValue *self);
gboolean lw_value_failed_with (const LwValue *self, LwError code);

/* lw-evaluate.c. These never return NULL: a failure is a value with an error. */

/* Never changes the program. */
LwValue *lw_evaluate (const LwScope *scope, const char *text);
/* Has each side effect exactly once. The result has no children. Invalidate the inferior
 * afterwards.
 */
LwValue *lw_evaluate_with_side_effects (const LwScope *scope, const char *text);
/* @n_hiding inner variables have the same name. */
LwValue *lw_evaluate_local (const LwScope *scope, const LwRawValue *local, int n_hiding);

/* lw-place.c */

/* The address and size of @object, which is an expression for the debugger. @home is its space,
 * if the debugger's type does not show that. */
gboolean lw_place_find (
    const LwScope *scope, const char *object, LwSpace home, LwPlace *place, GError **error);
/* What a pointer points at; else the variable itself; else, for a computed number, that address.
 * A pointer that leads nowhere gives a generic or host address that cannot be read. */
gboolean lw_evaluate_place (const LwScope *scope, const char *text, LwPlace *place, GError **error);

/* lw-value-text.c */

/* How many of the things that @pointer points at are left in its allocation. */
gboolean
lw_value_count_rest (const LwScope *scope, const LwValue *pointer, guint64 *count, GError **error);

/* lw-value-layout.c */

/* Without typedefs and qualifiers. It is empty if the debugger cannot tell. */
char *lw_value_dup_real_type (const LwScope *scope, const LwValue *self);
/* Of the value, or of what it points at. */
LwLayout lw_value_find_layout (const LwScope *scope, const LwValue *self);

/* lw-value-view.c */

/* The same value with its own members, or NULL unless a view or a pretty-printer hides those. */
LwValue *lw_value_new_raw (const LwValue *self);
const char *lw_get_raw_view_name (void);
/* FALSE unless its type view gives it a shape. Otherwise the strides, or @error. */
gboolean lw_value_find_strides (const LwScope *scope,
                                const LwValue *self,
                                LwStrides *strides,
                                GError **error);

/* lw-assign.c */

/* Sets the variable @target to the expression @text, and then every dock follows. A refusal comes
 * as the inferior's "problem". */
void lw_assign (LwInferior *inferior, const char *target, const char *text);
/* The value as an expression: without the character after a number, or the text after a pointer. */
char *lw_value_dup_editable (const LwValue *self);

/* lw-value-children.c */

/* LwValues. @first and @count apply if the value is paged, and @more tells whether others follow.
 */
GPtrArray *lw_value_list_children (
    const LwScope *scope, const LwValue *self, guint64 first, guint count, gboolean *more);
/* Whether the children have indexes, and come a page at a time. */
gboolean lw_value_is_paged (const LwScope *scope, const LwValue *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwValue, lw_value_free)
