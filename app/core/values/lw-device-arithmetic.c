/* Operands in device code with which the debugger would compute a wrong result. */

#include <glib/gi18n.h>
#include <math.h>
#include <string.h>

#include "core/base/lw-text.h"
#include "core/gdb/lw-gdb-names.h"
#include "core/memory/lw-memory.h"
#include "core/values/lw-resolver.h"
#include "core/values/lw-value-private.h"

typedef struct
{
  LwOperand *operand;
  guint64 number;
  LwTargetInfo target;
} Pointer;

/* A literal, or threadIdx.x and its kin. */
static gboolean
is_plain_number (const LwOperand *operand)
{
  g_autofree char *name = g_strndup (operand->text, strcspn (operand->text, "."));

  return g_ascii_isdigit (*name) || g_strv_contains (lw_built_in_variables, name);
}

static gboolean
type_has (const LwScope *scope, const LwOperand *operand, const char *pattern)
{
  /* What is spelled by its address is not met again, and so not worth remembering. */
  g_autofree char *type = strstr (operand->text, "(unsigned long)(0x") == NULL
                              ? g_strdup (lw_recall_device_type (scope, operand->text))
                              : lw_gdb_resolve_type (scope->job, &scope->context, operand->text);

  return type != NULL && lw_text_matches (type, pattern);
}

/* The debugger would compute in fp8, where C++ converts to float, and it takes an e4m3 from 256 up
 * for infinite or NaN. */
void
lw_resolve_device_number (const LwScope *scope, LwOperand *operand)
{
  g_autoptr (LwValue) value = NULL;
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  if (!scope->context.focus.on_device || operand->is_computed ||
      operand->access == LW_ACCESS_SPELLED || is_plain_number (operand) ||
      !type_has (scope, operand, "__nv_fp8_"))
    return;

  value = lw_value_new_for_operand (scope, operand, 0);
  if (value->kind != LW_VALUE_NUMBER)
    return;
  lw_operand_set_text (operand, "((float) %s)",
                       isfinite (value->real)
                           ? g_ascii_formatd (digits, sizeof digits, "%.17e", value->real)
                           : operand->text);
  lw_operand_mark_computed (operand);
}

static gboolean
may_be_pointer (const LwScope *scope, const LwOperand *operand)
{
  return operand->space != LW_SPACE_NONE ||
         (!is_plain_number (operand) && type_has (scope, operand, "[*[]"));
}

static gboolean
read_pointer (const LwScope *scope, Pointer *pointer)
{
  const LwOperand *operand = pointer->operand;
  g_autofree char *sum = g_strconcat (operand->text, " + 0", NULL);
  g_autoptr (LwRawValue) raw = lw_gdb_describe (scope->job, &scope->context, sum, NULL);

  if (raw == NULL || !g_str_has_prefix (raw->text, "0x"))
    return FALSE;

  pointer->number = g_ascii_strtoull (raw->text, NULL, 16);
  pointer->target.address = lw_address_new (LW_SPACE_LOCAL, pointer->number);
  if (pointer->number == 0 || pointer->target.address.offset > G_MAXUINT32)
    pointer->target.address.space = LW_SPACE_GENERIC;
  else
    lw_resolve_pointer (scope, raw->type, raw->text,
                        operand->space != LW_SPACE_NONE ? operand->space
                                                        : lw_operand_get_hidden_home (operand),
                        &pointer->target);
  return TRUE;
}

static gboolean
is_offset (const Pointer *pointer)
{
  return pointer->target.address.space != LW_SPACE_GENERIC;
}

/* Rewrites a @generic pointer in the terms of @offset, if the two lead into the same memory. */
static gboolean
convert (const LwScope *scope, const Pointer *generic, const Pointer *offset, GError **error)
{
  guint64 tag = offset->number - offset->target.address.offset;
  LwAddress address;

  if (generic->number == 0)
    return TRUE;

  /* A pointer may stand one past the end. */
  if (!lw_memory_locate (scope, generic->number, &address))
    {
      if (!lw_memory_locate (scope, generic->number - 1, &address))
        return lw_fail (error, LW_ERROR_MEMORY,
                        _ ("Cannot compare 0x%llx, which leads nowhere, with an address in %s "
                           "memory."),
                        (unsigned long long) generic->number,
                        lw_space_get_name (offset->target.address.space));
      address.offset++;
    }

  if (address.space == offset->target.address.space)
    lw_operand_set_text (generic->operand, "((__typeof__ (%s + 0)) 0x%" G_GINT64_MODIFIER "x)",
                         generic->operand->text, tag + address.offset);
  return TRUE;
}

/* To the debugger the address of a shared or local variable is an offset, while a pointer to that
 * variable holds a generic address. With @assigns, the first operand is written to. */
gboolean
lw_resolve_device_pointers (
    const LwScope *scope, LwOperand *operands, guint n_operands, gboolean assigns, GError **error)
{
  g_autofree Pointer *pointers = g_new0 (Pointer, n_operands);
  const Pointer *offset = NULL;
  guint n_candidates = 0;
  guint n_pointers = 0;

  if (!scope->context.focus.on_device)
    return TRUE;

  for (guint i = 0; i < n_operands && (n_candidates > 0 || i + 1 < n_operands); i++)
    if (may_be_pointer (scope, &operands[i]))
      pointers[n_candidates++].operand = &operands[i];
  for (guint i = 0; n_candidates > 1 && i < n_candidates; i++)
    if (read_pointer (scope, &pointers[i]))
      pointers[n_pointers++] = pointers[i];

  for (guint i = 0; i < n_pointers; i++)
    if (is_offset (&pointers[i]))
      offset = &pointers[i];
  if (offset != NULL && assigns && offset->operand != operands)
    return lw_fail (
        error, LW_ERROR_FAILED,
        _ ("The debugger knows only the offset of that in %s memory, and a pointer needs "
           "its generic address. Assign from another pointer."),
        lw_space_get_name (offset->target.address.space));

  for (guint i = 0; offset != NULL && !assigns && i < n_pointers; i++)
    if (!is_offset (&pointers[i]) && !convert (scope, &pointers[i], offset, error))
      return FALSE;
  return TRUE;
}
