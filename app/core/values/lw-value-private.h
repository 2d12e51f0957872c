#pragma once

#include "core/values/lw-value.h"

LwValue *lw_evaluate_bare (const LwScope *scope, const char *text, char format);
gboolean lw_raw_value_check (const LwRawValue *raw, GError **error);
LwValue *lw_value_new_failure (const GError *error);
LwValue *
lw_value_new (const LwScope *scope, const LwRawValue *raw, const LwOperand *operand, char format);
LwValue *lw_value_new_for_operand (const LwScope *scope, const LwOperand *operand, char format);
void lw_value_measure (const LwScope *scope, LwValue *self);
void lw_value_set_text (LwValue *self, char *text);
void lw_value_summarize (const LwScope *scope, LwValue *self);
GPtrArray *lw_value_list_bare_children (
    const LwScope *scope, const LwValue *self, guint64 first, guint count, gboolean *more);

/* lw-value-dynamic.c */
gboolean lw_value_may_be_base (const LwScope *scope, const LwValue *self);
void lw_value_take_dynamic_type (const LwScope *scope, LwValue *self);
void lw_value_name_dynamic_type (const LwScope *scope, LwValue *self);

/* lw-value-layout.c */
LwNumberType lw_find_base_type (const char *name);
gboolean lw_value_has_characters (const LwValue *self, const char *name);

/* lw-value-number.c */
void lw_value_read_number (const LwScope *scope, LwValue *self);

/* lw-value-string.c */
const char *lw_get_literal_prefix (const char *name, LwNumberType unit);
void lw_append_character (GString *text, guint32 c, gboolean is_wide, char quote);
char *lw_value_read_string (const LwScope *scope, const LwValue *self);
char *lw_value_read_library_string (const LwScope *scope, const LwValue *self);
