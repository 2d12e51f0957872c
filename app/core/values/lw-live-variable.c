#include "core/values/lw-live-variable.h"

#include <glib/gi18n.h>
#include <math.h>
#include <string.h>

#include "core/base/lw-number.h"
#include "core/base/lw-text.h"
#include "core/gdb/lw-gdb-location.h"
#include "core/gdb/lw-gdb-symbols.h"
#include "core/gdb/lw-gdb-values.h"
#include "core/values/lw-device-variable.h"

void
lw_correction_clear (LwCorrection *self)
{
  g_clear_pointer (&self->text, g_free);
}

static gboolean
fail_for (LwLoss loss, const char *name, GError **error)
{
  switch (loss)
    {
    case LW_LOSS_STORE:
      return lw_fail (error, LW_ERROR_NO_VALUE,
                      _ ("The compiler has removed an assignment to “%s” that is never read."),
                      name);
    case LW_LOSS_CALL:
      return lw_fail (
          error, LW_ERROR_NO_VALUE,
          _ ("“%s” was in a register that was not preserved across the call from this frame."),
          name);
    case LW_LOSS_DRIVER:
      return lw_fail (error, LW_ERROR_NO_VALUE,
                      _ ("“%s” was in a register, and the thread may be inside the driver’s code "
                         "for assert, printf or malloc, which overwrites that register."),
                      name);
    case LW_LOSS_FAULT:
      return lw_fail (
          error, LW_ERROR_NO_VALUE,
          _ ("“%s” had no value at the fault, or the warp kept running and overwrote it."), name);
    case LW_LOSS_STACK:
      return lw_fail (error, LW_ERROR_NO_VALUE,
                      _ ("The debug information does not give the location of “%s” in this frame."),
                      name);
    case LW_LOSS_GENERATION:
      return lw_fail (error, LW_ERROR_NO_VALUE,
                      _ ("Lanewise does not know this GPU generation, and cannot tell whether a "
                         "register holds “%s”."),
                      name);
    case LW_LOSS_DEAD:
    case LW_LOSS_NONE:
    default:
      return lw_fail (error, LW_ERROR_NO_VALUE,
                      _ ("No register is known to hold “%s” here: it has not been set yet, or is "
                         "no longer needed."),
                      name);
    }
}

/* On x86-64 and on 64-bit Arm. */
static gboolean
survives_calls (GStrv registers)
{
  for (guint i = 0; registers[i] != NULL; i++)
    if (!lw_text_matches (registers[i],
                          "^(r[sbi]p|rbx|r1[2-5]|sp|pc|x(19|2[0-9])|[vd]([89]|1[0-5]))$"))
      return FALSE;
  return TRUE;
}

static guint64
find_return_address (const LwScope *scope)
{
  g_autoptr (GPtrArray) frames = NULL;

  if (scope->context.frame == scope->view->context.frame &&
      lw_focus_equal (&scope->context.focus, &scope->view->context.focus))
    return scope->view->frame->pc;

  frames = lw_gdb_list_frames (scope->job, &scope->context.focus, scope->context.frame, 1, NULL);
  return frames != NULL && frames->len > 0 ? ((LwFrame *) frames->pdata[0])->pc : 0;
}

/* The debugger takes every register for unchanged that no callee has saved. A compiler that knows
 * the callee to leave one alone says so with a range that goes on after the call. GCC also ends the
 * others before the call does, so its word for a whole scope holds too. */
static gboolean
check_on_host (const LwScope *scope, const char *name, guint n_hiding, GError **error)
{
  guint64 pc = find_return_address (scope);
  g_auto (LwSymbolLocation) location = { 0 };
  g_autofree char *producer = NULL;

  lw_gdb_find_location (scope->job, &scope->context, name, n_hiding, pc - 1, &location);
  if (location.is_member && !g_str_equal (name, "this"))
    return check_on_host (scope, "this", 0, error);
  if (survives_calls (location.registers) || location.end > pc ||
      !lw_gdb_is_in_call (scope->job, &scope->context))
    return TRUE;

  producer = location.end == 0 ? lw_gdb_dup_producer (scope->job, &scope->context) : NULL;
  return (producer != NULL && g_str_has_prefix (producer, "GNU ")) ||
         fail_for (LW_LOSS_CALL, name, error);
}

static char *
spell_cell (int cell)
{
  g_autofree char *name = cell < LW_CELL_STACK ? lw_slot_to_string (cell) : NULL;

  if (name != NULL)
    return g_strconcat ("$", name, NULL);
  return g_strdup_printf ("*(@local unsigned int *) (unsigned long) ($R1 + %d)",
                          cell - LW_CELL_STACK);
}

/* The debugger has no way to take bits for a real number, and no literal for some of those. */
static char *
spell_real (double real)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  const char *sign = signbit (real) ? "-1.0" : "1.0";

  if (isnan (real))
    return g_strdup ("(0.0 / 0.0)");
  if (isinf (real))
    return g_strdup_printf ("(%s / 0.0)", sign);
  return g_strdup_printf ("(%s * %s)", sign,
                          g_ascii_formatd (digits, sizeof digits, "%.17e", fabs (real)));
}

static char *
spell_bits (const LwResidence *residence, guint64 bits)
{
  guint size = residence->size;

  if (residence->is_float)
    return spell_real (lw_number_to_double (size == 4 ? LW_NUMBER_F32 : LW_NUMBER_F64, bits));
  return g_strdup_printf ("(unsigned %s) 0x%" G_GINT64_MODIFIER "x",
                          size == 1   ? "char"
                          : size == 2 ? "short"
                          : size == 4 ? "int"
                                      : "long",
                          bits);
}

static gboolean
read_number (const LwScope *scope, int frame, const char *expression, guint64 *bits, GError **error)
{
  g_autofree char *text =
      lw_gdb_evaluate (scope->job, &(LwContext){ scope->context.focus, frame }, expression, error);

  *bits = text != NULL ? g_ascii_strtoull (text, NULL, 0) : 0;
  return text != NULL;
}

static gboolean
read_cells (const LwScope *scope,
            const LwResidence *residence,
            LwCorrection *correction,
            GError **error)
{
  g_autofree char *low = spell_cell (residence->cells[0]);
  g_autofree char *high = residence->size > 4 ? spell_cell (residence->cells[1]) : g_strdup ("0");
  g_autofree char *both =
      g_strdup_printf ("(unsigned long) (unsigned int) %s << 32 | (unsigned int) %s", high, low);
  guint64 bits;

  if (!read_number (scope, 0, both, &bits, error))
    return FALSE;
  *correction = (LwCorrection){
    residence->is_reference ? LW_CORRECTION_ADDRESS : LW_CORRECTION_NUMBER,
    spell_bits (residence, bits),
  };
  return TRUE;
}

/* A variable on the stack is as far from where the debugger looks as its stack pointer is. */
static gboolean
move_on_stack (const LwScope *scope,
               const char *name,
               const LwResidence *residence,
               LwCorrection *correction,
               GError **error)
{
  guint64 real;
  guint64 believed;

  if (!read_number (scope, 0, "$R1", &real, error) ||
      !read_number (scope, scope->context.frame, "$R1", &believed, error))
    return FALSE;

  real += (guint) residence->depth;
  if (real != believed && residence->is_reference)
    return fail_for (LW_LOSS_STACK, name, error);
  if (real != believed)
    *correction = (LwCorrection){
      LW_CORRECTION_ADDRESS,
      g_strdup_printf ("((unsigned long) &%s + %" G_GINT64_FORMAT ")", name,
                       (gint64) (real - believed)),
    };
  return TRUE;
}

static gboolean
check_on_device (const LwScope *scope,
                 const char *name,
                 guint n_hiding,
                 LwCorrection *correction,
                 GError **error)
{
  LwResidence residence = lw_device_variable_find (scope, name, n_hiding);

  if (residence.loss != LW_LOSS_NONE)
    return lw_job_check (scope->job, error) && fail_for (residence.loss, name, error);
  if (residence.kind == LW_RESIDENCE_CELLS)
    return read_cells (scope, &residence, correction, error);
  if (residence.kind == LW_RESIDENCE_STACK)
    return move_on_stack (scope, name, &residence, correction, error);
  if (residence.kind == LW_RESIDENCE_MEMBER)
    correction->kind = LW_CORRECTION_MEMBER;
  return TRUE;
}

gboolean
lw_variable_check_live (const LwScope *scope,
                        const char *name,
                        guint n_hiding,
                        LwCorrection *correction,
                        GError **error)
{
  if (*name == '$' || strstr (name, "::") != NULL)
    return TRUE;
  if (scope->context.focus.on_device)
    return check_on_device (scope, name, n_hiding, correction, error);
  return scope->context.frame == 0 || check_on_host (scope, name, n_hiding, error);
}
