#pragma once

#include "core/values/lw-value.h"

LwValue *lw_evaluate_bare (const LwScope *scope, const char *text, char format);
LwValue *lw_value_new_failure (const GError *error);
LwValue *
lw_value_new (const LwScope *scope, const LwRawValue *raw, const LwOperand *operand, char format);
LwValue *lw_value_new_for_operand (const LwScope *scope, const LwOperand *operand, char format);
void lw_value_measure (const LwScope *scope, LwValue *self);
void lw_value_set_text (LwValue *self, char *text);
void lw_value_summarize (const LwScope *scope, LwValue *self);
char *lw_value_format_number (const LwValue *self, gboolean hexadecimal);
GPtrArray *lw_value_list_bare_children (
    const LwScope *scope, const LwValue *self, guint64 first, guint count, gboolean *more);

/* lw-value-string.c */
void lw_append_character (GString *text, guint8 c, char quote);
char *lw_value_read_string (const LwScope *scope, const LwValue *self);
char *lw_value_read_library_string (const LwScope *scope, const LwValue *self);
