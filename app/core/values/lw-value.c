/* Makes a value of what the debugger says, or finds that it said nothing usable. */

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-text.h"
#include "core/gdb/lw-gdb-memory.h"
#include "core/values/lw-describe.h"
#include "core/values/lw-known-type.h"
#include "core/values/lw-resolver.h"
#include "core/values/lw-value-private.h"

void
lw_value_free (LwValue *self)
{
  g_free (self->name);
  g_free (self->source);
  g_free (self->text);
  g_free (self->fingerprint);
  g_free (self->type);
  g_clear_error (&self->error);
  lw_operand_clear (&self->operand);
  g_free (self->allocation);
  g_free (self->handle);
  g_free (self->raw_type);
  g_free (self->base_class);
  g_free (self->owner_source);
  g_free (self);
}

GPtrArray *
lw_values_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) lw_value_free);
}

gboolean
lw_value_failed_with (const LwValue *self, LwError code)
{
  return g_error_matches (self->error, LW_ERROR, (int) code);
}

void
lw_value_set_text (LwValue *self, char *text)
{
  g_free (self->text);
  self->text = text;
}

static void
set_failure (LwValue *self, const GError *error)
{
  self->error = g_error_copy (error);
  self->kind = LW_VALUE_OTHER;
  self->has_children = FALSE;
  lw_value_set_text (
      self, g_strdup (lw_value_failed_with (self, LW_ERROR_NO_VALUE) ? "???" : error->message));
}

LwValue *
lw_value_new_failure (const GError *error)
{
  LwValue *self = g_new0 (LwValue, 1);

  self->type = g_strdup ("");
  self->fingerprint = g_strdup ("");
  set_failure (self, error);
  return self;
}

gboolean
lw_raw_value_check (const LwRawValue *raw, GError **error)
{
  static const char *const guesses[] = { "<optimized out>",     "<unavailable>", "<not saved>",
                                         "<synthetic pointer>", "(cached) ",     "(possibly) " };
  const char *text = raw->text != NULL ? raw->text : "";

  for (guint i = 0; i < G_N_ELEMENTS (guesses); i++)
    if (g_str_has_prefix (text, guesses[i]))
      return lw_fail (error, LW_ERROR_NO_VALUE,
                      _ ("The debugger has no value for this variable here: it has not been set "
                         "yet, is no longer needed, or was optimised away."));

  if ((*text == '\0' && !raw->is_container) || g_str_has_prefix (text, "<error"))
    return lw_fail (error, LW_ERROR_MEMORY, _ ("Cannot read this value."));
  return TRUE;
}

static void
classify (const LwScope *scope, LwValue *self, const LwRawValue *raw)
{
  const char *text = self->text;

  if (raw->is_container)
    {
      self->kind = LW_VALUE_CONTAINER;
      self->has_children = !raw->is_string && *text != '"';
    }
  else if (g_str_equal (text, "{...}"))
    {
      self->kind = LW_VALUE_STRUCT;
      self->has_children = raw->n_children > 0;
    }
  else if (*text == '[')
    {
      self->kind = LW_VALUE_ARRAY;
      self->length = g_ascii_strtoull (text + 1, NULL, 10);
      self->has_children = self->length > 0;
      self->operand.space = lw_operand_get_hidden_home (&self->operand);
    }
  else if (g_str_has_prefix (text, "0x"))
    {
      g_autofree char *bare = lw_type_unqualified (self->type);

      self->kind = LW_VALUE_POINTER;
      self->bits = g_ascii_strtoull (text, NULL, 16);
      self->has_children = !g_str_equal (bare, "void *") && strstr (bare, ")(") == NULL;
    }
  else if (g_str_has_prefix (text, "_ZN"))
    lw_value_set_text (self, lw_name_demangle (text));
  else if (g_ascii_isdigit (text[*text == '-']) || strstr (text, "nan") != NULL ||
           strstr (text, "inf") != NULL)
    lw_value_read_number (scope, self);
}

static LwValue *
value_new (const LwScope *scope, const LwRawValue *raw, const LwOperand *operand, char format)
{
  LwValue *self = g_new0 (LwValue, 1);
  g_autoptr (GError) error = NULL;

  if (operand != NULL)
    {
      self->operand = *operand;
      self->operand.text = g_strdup (operand->text);
    }

  self->format = format;
  self->handle = g_strdup (raw->handle);
  self->is_map = raw->is_map;
  self->has_printer = raw->is_container;
  self->raw_type = g_strdup (raw->type != NULL ? raw->type : "");
  self->text = g_strdup (raw->text != NULL ? raw->text : "");
  self->fingerprint = g_strdup (self->text);
  self->type = lw_type_as_in_source (self->raw_type);
  self->space = self->operand.is_computed || self->operand.home != LW_SPACE_NONE
                    ? self->operand.home
                    : lw_type_get_own_space (self->raw_type);

  if (lw_raw_value_check (raw, &error))
    classify (scope, self, raw);
  else
    set_failure (self, error);

  if (self->operand.substitute.carrier != NULL)
    {
      g_free (self->type);
      self->type = g_strconcat (self->operand.substitute.name,
                                self->operand.points_to_substitute ? " *" : "", NULL);
    }
  return self;
}

/* Checks where it leads first. */
static LwValue *
follow_reference (const LwScope *scope, const LwRawValue *raw, const char *reference, char format)
{
  g_auto (LwOperand) target = { .text = g_strdup (reference) };
  g_autoptr (GError) error = NULL;
  g_autoptr (LwRawValue) followed = NULL;
  LwValue *self;

  if (lw_resolve_reference (scope, &target, raw->type, &error))
    followed = lw_gdb_describe (scope->job, &scope->context, target.text, &error);
  self = followed != NULL ? value_new (scope, followed, &target, format)
                          : lw_value_new_failure (error);

  g_free (self->type);
  self->type = lw_type_as_in_source (raw->type);
  return self;
}

LwValue *
lw_value_new (const LwScope *scope, const LwRawValue *raw, const LwOperand *operand, char format)
{
  if (scope->view->devices->len > 0 && operand != NULL && operand->text != NULL &&
      raw->type != NULL && lw_type_is_reference (raw->type) && lw_raw_value_check (raw, NULL))
    return follow_reference (scope, raw, operand->text, format);
  return value_new (scope, raw, operand, format);
}

/* As the debugger would. */
static LwRawValue *
describe_number (LwScalar number)
{
  LwRawValue *raw = g_new0 (LwRawValue, 1);

  raw->type = g_strdup (lw_scalar_type_get_name (number.type));
  raw->text = lw_scalar_to_string (number);
  return raw;
}

/* A number, or a class that a view will show, of a known type. NULL for any other operand. */
static LwRawValue *
describe_known (const LwScope *scope, const LwOperand *operand)
{
  LwRawValue *raw = NULL;
  LwScalar number;

  if (operand->known == NULL || operand->is_computed)
    return NULL;

  if (!operand->known->info.is_boxed && lw_known_read_number (scope, operand, &number))
    raw = describe_number (number);
  else if (lw_operand_has_view (scope, operand))
    raw = lw_raw_value_copy (&(LwRawValue){ .text = (char *) "{...}", .n_children = 1 });
  if (raw != NULL)
    lw_text_set (&raw->type, operand->known->declared);
  return raw;
}

LwValue *
lw_value_new_for_operand (const LwScope *scope, const LwOperand *operand, char format)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (LwRawValue) raw = operand->number.type != LW_SCALAR_NONE
                                   ? describe_number (operand->number)
                                   : describe_known (scope, operand);

  if (raw == NULL)
    raw = lw_describe (scope, operand->text, NULL, &error);
  return raw != NULL ? lw_value_new (scope, raw, operand, format) : lw_value_new_failure (error);
}
