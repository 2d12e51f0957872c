/* Answers the translator's questions from the stopped program. */

#include <glib/gi18n.h>

#include "core/gdb/lw-gdb-memory.h"
#include "core/gdb/lw-gdb-names.h"
#include "core/gdb/lw-gdb-values.h"
#include "core/memory/lw-memory.h"
#include "core/values/lw-container.h"
#include "core/values/lw-resolver.h"

typedef struct
{
  const LwScope *scope;
  GError *trap; /* of a bad read that the expression may never get to */
} Oracle;

static gboolean
ask_is_type (gpointer data, const char *name)
{
  const LwScope *scope = ((Oracle *) data)->scope;
  g_autofree char *known = lw_gdb_name_type (scope->job, &scope->context, name);
  LwStandIn vector;
  /* The maths library has an int4 of its own, which is a plain int. */
  g_autofree char *probe = g_strdup_printf (lw_stand_in_find (name, &vector) && vector.length > 0
                                                ? "sizeof (((%s *) 0)->x)"
                                                : "sizeof (%s *)",
                                            known);
  g_autofree char *size = lw_gdb_evaluate (scope->job, &scope->context, probe, NULL);

  return size != NULL;
}

static gboolean
ask_trusts_pointers (gpointer data)
{
  return ((Oracle *) data)->scope->view->devices->len == 0;
}

static gboolean
ask_dereference (
    gpointer data, LwOperand *pointer, const char *index, gboolean conditional, GError **error)
{
  Oracle *self = data;
  g_autofree char *original = g_strdup (pointer->text);
  g_autoptr (GError) local_error = NULL;

  if (lw_resolve_dereference (self->scope, pointer, index, &local_error))
    return TRUE;

  /* "i < n && a[i]" may never get here. This has the same type, and fails only if evaluated. */
  if (conditional && g_error_matches (local_error, LW_ERROR, LW_ERROR_MEMORY))
    {
      lw_operand_set_text (pointer, "%s[1 / 0]", original);
      if (self->trap == NULL)
        self->trap = g_steal_pointer (&local_error);
      return TRUE;
    }

  g_propagate_error (error, g_steal_pointer (&local_error));
  return FALSE;
}

/* nvcc gives each __device__ and __constant__ variable a host twin, which only ever holds zeros. */
static gboolean
leave_shadow (Oracle *self, LwOperand *name, GError **error)
{
  const LwScope *scope = self->scope;
  g_autofree char *address = g_strconcat (*name->text == ':' ? "&" : "&::", name->text, NULL);
  g_autoptr (LwRawValue) twin = lw_gdb_describe (scope->job, &scope->context, address, NULL);
  LwSpace space =
      twin != NULL && twin->type != NULL ? lw_type_get_target_space (twin->type) : LW_SPACE_NONE;

  if (space != LW_SPACE_GLOBAL && space != LW_SPACE_CONSTANT)
    return lw_fail (error, LW_ERROR_NO_VALUE,
                    _ ("“%s” lives on the GPU, where the debugger cannot see it yet: its module is "
                       "not loaded, or was built without -G."),
                    name->text);

  lw_operand_set_text (name, "(%s)", address);
  name->space = space;
  return ask_dereference (self, name, NULL, FALSE, error);
}

/* The debugger follows a reference by itself, unchecked and in the host's memory. */
static gboolean
ask_member (gpointer data, LwOperand *operand, GError **error)
{
  const LwScope *scope = ((Oracle *) data)->scope;
  g_autoptr (LwRawValue) raw = NULL;

  if (scope->context.focus.on_device)
    lw_resolve_device_member (scope, operand);
  if (scope->context.focus.on_device || ask_trusts_pointers (data))
    return TRUE;

  raw = lw_gdb_describe (scope->job, &scope->context, operand->text, NULL);
  if (raw == NULL || raw->type == NULL || !lw_type_is_reference (raw->type))
    return TRUE;

  lw_operand_set_text (operand, "(&%s)", operand->text);
  *operand = (LwOperand){ .text = operand->text };
  return ask_dereference (data, operand, NULL, FALSE, error);
}

static gboolean
ask_variable (gpointer data, LwOperand *name, GError **error)
{
  const LwScope *scope = ((Oracle *) data)->scope;

  if (*name->text == '$')
    return TRUE;
  if (scope->context.focus.on_device)
    return lw_resolve_device_name (scope, name, error);
  if (lw_gdb_is_shadow (scope->job, &scope->context, name->text))
    return leave_shadow (data, name, error);
  return ask_member (data, name, error);
}

static void
ask_number (gpointer data, LwOperand *operand)
{
  lw_resolve_device_number (((Oracle *) data)->scope, operand);
}

static gboolean
ask_pointers (
    gpointer data, LwOperand *operands, guint n_operands, gboolean assigns, GError **error)
{
  return lw_resolve_device_pointers (((Oracle *) data)->scope, operands, n_operands, assigns,
                                     error);
}

static gboolean
ask_writable (gpointer data, const LwOperand *target, GError **error)
{
  return lw_check_device_write (((Oracle *) data)->scope, target, error);
}

/* "p.x" means "p->x" to the debugger. */
static gboolean
ask_owner (gpointer data, LwOperand *owner, gboolean conditional, GError **error)
{
  const LwScope *scope = ((Oracle *) data)->scope;
  g_autoptr (LwRawValue) raw = NULL;

  if (ask_trusts_pointers (data) || owner->stand_in.carrier != NULL ||
      g_strv_contains (lw_built_in_variables, owner->text))
    return TRUE;

  raw = lw_gdb_describe (scope->job, &scope->context, owner->text, NULL);
  return raw == NULL || raw->text == NULL || !g_str_has_prefix (raw->text, "0x") ||
         ask_dereference (data, owner, NULL, conditional, error);
}

static gboolean
ask_method (gpointer data, LwOperand *owner, const char *name)
{
  const LwScope *scope = ((Oracle *) data)->scope;
  g_autofree char *type = NULL;
  g_autofree char *length = NULL;

  /* "&a[i]" is asked in every lane of a warp, where a is hardly ever a container. */
  if (g_str_equal (name, "operator[]"))
    return !scope->context.focus.on_device && lw_resolve_container (scope, owner);
  if (g_str_equal (name, "data") || g_str_equal (name, "get"))
    return lw_resolve_container (scope, owner);
  if (!g_str_equal (name, "size") && !g_str_equal (name, "empty"))
    return FALSE;

  type = lw_gdb_resolve_type (scope->job, &scope->context, owner->text);
  length = type != NULL ? lw_container_dup_length (type, owner->text) : NULL;
  if (length == NULL)
    return FALSE;

  lw_operand_set_text (owner, g_str_equal (name, "size") ? "((unsigned long) %s)" : "(%s == 0)",
                       length);
  *owner = (LwOperand){ .text = owner->text, .is_computed = TRUE };
  return TRUE;
}

/* Users cast a generic pointer to the space that it leads into, which the debugger cannot do. */
static gboolean
convert_generic (
    const LwScope *scope, LwSpace wanted, const char *text, LwOperand *operand, GError **error)
{
  guint64 number = g_ascii_strtoull (text, NULL, 0);
  gboolean is_window = wanted == LW_SPACE_SHARED || wanted == LW_SPACE_LOCAL;
  LwAddress address;

  if (!is_window || lw_address_new (wanted, number).offset <= G_MAXUINT32)
    return TRUE;
  if (!lw_memory_locate (scope, number, &address) || address.space != wanted)
    return lw_fail (error, LW_ERROR_MEMORY, _ ("The address 0x%llx does not lead into %s memory."),
                    (unsigned long long) number, lw_space_get_name (wanted));

  lw_operand_set_text (operand, "0x%" G_GINT64_MODIFIER "x", address.offset);
  return TRUE;
}

/* Settles @space: a cast that names none stays in the space of what is cast. */
static gboolean
choose_cast_space (Oracle *self, LwOperand *operand, LwSpace *space, GError **error)
{
  const LwScope *scope = self->scope;
  g_autoptr (LwRawValue) raw = lw_gdb_describe (scope->job, &scope->context, operand->text,
                                                self->trap == NULL ? error : NULL);
  LwSpace origin = LW_SPACE_NONE;

  if (raw == NULL)
    return self->trap != NULL;

  if (*raw->text == '[')
    origin = lw_resolve_space (raw->type, lw_operand_get_hidden_home (operand));
  else if (g_str_has_prefix (raw->text, "0x"))
    origin = lw_resolve_space (raw->type, operand->space);
  if (origin == LW_SPACE_CONSTANT && (*space == LW_SPACE_GLOBAL || !scope->context.focus.on_device))
    origin = LW_SPACE_GLOBAL;

  if (*space == LW_SPACE_NONE)
    {
      *space = lw_space_is_concrete (origin)    ? origin
               : scope->context.focus.on_device ? LW_SPACE_GENERIC
                                                : LW_SPACE_NONE;
      return TRUE;
    }
  if (lw_space_is_concrete (origin) && origin != *space)
    return lw_fail (error, LW_ERROR_MEMORY, _ ("That is in %s memory, not in %s memory."),
                    lw_space_get_name (origin), lw_space_get_name (*space));
  return *raw->text == '[' || convert_generic (scope, *space, raw->text, operand, error);
}

static gboolean
ask_cast (gpointer data, const LwCast *cast, LwOperand *operand, GError **error)
{
  const LwScope *scope = ((Oracle *) data)->scope;
  gboolean has_gpu = scope->view->devices->len > 0;
  g_autofree char *type = lw_gdb_name_type (scope->job, &scope->context, cast->type);
  g_autofree char *pointer = NULL;
  LwSpace space = cast->space;

  if (space != LW_SPACE_NONE && !scope->context.focus.on_device &&
      (space != LW_SPACE_GLOBAL || !has_gpu))
    return lw_fail (error, LW_ERROR_CONTEXT,
                    _ ("Reading %s memory needs the focus on a GPU thread."),
                    lw_space_get_name (space));
  if (has_gpu && !choose_cast_space (data, operand, &space, error))
    return FALSE;

  pointer = lw_gdb_spell_pointer (space, type, cast->declarator, operand->text);
  lw_operand_set_text (operand, "%s", pointer);
  *operand = (LwOperand){ .text = operand->text,
                          .space = space,
                          .is_computed = TRUE,
                          .stand_in = operand->stand_in,
                          .points_to_stand_in = operand->points_to_stand_in };
  return TRUE;
}

static gboolean
springs_trap (Oracle *self, const char *expression)
{
  g_autofree char *result =
      lw_gdb_evaluate (self->scope->job, &self->scope->context, expression, NULL);

  return result == NULL;
}

/* Clear @result whatever the outcome. */
gboolean
lw_resolve (const LwScope *scope,
            const char *text,
            gboolean allow_side_effects,
            LwOperand *result,
            GError **error)
{
  static const LwOracle questions = { ask_is_type,     ask_trusts_pointers, ask_variable,
                                      ask_owner,       ask_member,          ask_cast,
                                      ask_dereference, ask_method,          ask_number,
                                      ask_pointers,    ask_writable };
  g_autofree char *line = g_strdelimit (g_strdup (text), "\r\n", ' ');
  /* A macro can hide an assignment. nvcc records no macros for device code. */
  g_autofree char *expanded = scope->context.focus.on_device
                                  ? NULL
                                  : lw_gdb_expand_macros (scope->job, &scope->context, line);
  Oracle self = { scope, NULL };
  gboolean ok = lw_expression_translate (expanded != NULL ? expanded : line, allow_side_effects,
                                         &questions, &self, result, error);

  if (ok && self.trap != NULL && (allow_side_effects || springs_trap (&self, result->text)))
    {
      g_propagate_error (error, self.trap);
      return FALSE;
    }
  g_clear_error (&self.trap);
  return ok;
}
