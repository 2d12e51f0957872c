#pragma once

#include "core/values/lw-value.h"
#include "core/values/lw-viewed.h"

#define LW_SUMMARY_ITEMS 8
#define LW_SUMMARY_DEPTH 2

/* Functions that take a scope may wait. The caller owns any result that is not const. */

/* Without a format specifier in @text, and without a summary. */
LwValue *lw_evaluate_bare (const LwScope *scope, const char *text, char format);
/* Fails where the debugger has given words in place of a value. */
gboolean lw_raw_value_check (const LwRawValue *raw, GError **error);
/* An array that owns its values. */
GPtrArray *lw_values_new (void);
LwValue *lw_value_new_failure (const GError *error);
/* Aggregates are left without a summary. @operand may be NULL. */
LwValue *
lw_value_new (const LwScope *scope, const LwRawValue *raw, const LwOperand *operand, char format);
LwValue *lw_value_new_for_operand (const LwScope *scope, const LwOperand *operand, char format);
/* Takes @text. */
void lw_value_set_text (LwValue *self, char *text);
/* Gives a pointer or an aggregate its text. */
void lw_value_summarize (const LwScope *scope, LwValue *self);
/* The same, within the summaries of @depth others. */
void lw_value_summarize_within (const LwScope *scope, LwValue *self, guint depth);
/* Makes the text "PREFIX {a, b, …}" of the first @children, which have no summaries yet. */
void lw_value_join (const LwScope *scope,
                    LwValue *self,
                    const char *prefix,
                    GPtrArray *children,
                    gboolean more,
                    guint depth);
/* The children without their summaries. */
GPtrArray *lw_value_list_bare_children (
    const LwScope *scope, const LwValue *self, guint64 first, guint count, gboolean *more);

/* lw-value-view.c */

/* NULL if it has none. */
LwViewed *lw_value_find_view (const LwScope *scope, const LwValue *self);
/* For an operand of a known type. */
gboolean lw_operand_has_view (const LwScope *scope, const LwOperand *operand);
gboolean lw_value_has_view (const LwScope *scope, const LwValue *self);
/* Summarizes the value by its type view. FALSE if it has none. */
gboolean lw_value_apply_view (const LwScope *scope, LwValue *self, guint depth);
GStrv lw_value_list_methods (const LwScope *scope, const LwValue *self);
/* The float that the view of the class @object takes its bits for. FALSE if it has no such view. */
gboolean lw_find_viewed_number (const LwScope *scope, const char *object, LwNumberType *number);

/* lw-value-view-children.c. No value has its summary yet. */

/* Takes @node, which is NULL after an @error. */
LwValue *lw_viewed_evaluate (LwViewed *viewed, LwNode *node, char format, GError **error);
/* The one value that the object is shown as, or NULL. */
LwValue *lw_viewed_evaluate_held (LwViewed *viewed, const LwValue *self);
GPtrArray *
lw_viewed_list_for_summary (LwViewed *viewed, const LwValue *self, gboolean *more, GError **error);
GPtrArray *lw_value_list_viewed (
    const LwScope *scope, const LwValue *self, guint64 first, guint count, gboolean *more);

/* lw-value-dynamic.c */

/* Only what a pointer or a reference leads to. A variable, a member and an element have the type
 * that they are declared with, whatever is left in their memory before they are constructed. */
gboolean lw_value_may_be_base (const LwScope *scope, const LwValue *self);
/* Makes a struct that is the base of another into that other. */
void lw_value_take_dynamic_type (const LwScope *scope, LwValue *self);
/* Adds to the type of a pointer the class of what it leads to, as Visual Studio does: "B * {D}". */
void lw_value_name_dynamic_type (const LwScope *scope, LwValue *self);

/* lw-value-layout.c */

/* @name is not a typedef. Numba's base types are called "int64" and "float32", and those of the
 * registers "uint32_t". */
LwNumberType lw_find_base_type (const char *name);
/* @name is that of the innermost real type. In C, the wide characters are typedefs. */
gboolean lw_value_has_characters (const LwValue *self, const char *name);

/* lw-value-number.c */

/* For a value whose text looks like a number. An enum's can, too. */
void lw_value_read_number (const LwScope *scope, LwValue *self);

/* lw-value-string.c */

/* For the base type @name. Device code records the wide characters as integers of their size. */
const char *lw_get_literal_prefix (const char *name, LwNumberType unit);
/* As in a C++ literal. Unless it @is_wide, @c is a byte. */
void lw_append_character (GString *text, guint32 c, gboolean is_wide, char quote);
/* NULL if the pointer or array is not a string, or cannot be read. The debugger's own string is not
 * used: it may come from the wrong space, or from past the end. */
char *lw_value_read_string (const LwScope *scope, const LwValue *self);
/* Of an object whose view calls it a string. */
char *lw_viewed_quote_string (LwViewed *viewed, GError **error);
