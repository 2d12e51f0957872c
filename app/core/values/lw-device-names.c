/* Names in device code that the debugger would miss, or take for something else. */

#include <glib/gi18n.h>
#include <string.h>

#include "core/gdb/lw-gdb-kernel.h"
#include "core/gdb/lw-gdb-memory.h"
#include "core/gdb/lw-gdb-names.h"
#include "core/gdb/lw-gdb-values.h"
#include "core/source/lw-source-lines.h"
#include "core/values/lw-describe.h"
#include "core/values/lw-live-variable.h"
#include "core/values/lw-resolver.h"
#include "core/values/lw-template-parameters.h"

static const char *
get_function (const LwScope *scope)
{
  const LwFrame *frame = scope->view->frame;

  return frame != NULL && frame->function != NULL ? frame->function : "";
}

const char *
lw_recall_device_type (const LwScope *scope, const char *text)
{
  GHashTable *types = scope->view->caches->device_types;
  g_autofree char *key =
      g_strdup_printf ("%d %s\n%s", scope->view->pid, get_function (scope), text);
  g_autofree char *type = NULL;

  if (!g_hash_table_contains (types, key))
    type = lw_describe_type (scope, text);
  if (type != NULL && strchr (type, '@') != NULL && !g_hash_table_contains (types, key))
    g_hash_table_insert (types, g_strdup (key), g_steal_pointer (&type));
  return g_hash_table_lookup (types, key);
}

/* In a dump, cuda-gdb 12.9 reads no __constant__ variable by its name. Asked until it works. */
static gboolean
reads_constant (const LwScope *scope, const char *name)
{
  LwCaches *caches = scope->view->caches;

  if (!caches->reads_constants)
    {
      g_autofree char *first = g_strdup_printf ("*(@constant char *)(unsigned long)&%s", name);
      g_autofree char *byte = lw_gdb_evaluate (scope->job, &scope->context, first, NULL);

      caches->reads_constants = byte != NULL;
    }
  return caches->reads_constants;
}

static gboolean
point_at (const char *name, const char *type, LwOperand *pointer)
{
  g_autofree char *address = g_strconcat ("&", name, NULL);
  g_autofree char *element = NULL;
  g_autofree char *bare = NULL;
  g_autofree char *declarator = NULL;
  const char *rest;

  if (type == NULL)
    return FALSE;

  element = lw_type_dup_element (type);
  bare = lw_type_unqualified (type);
  rest = g_strchug (bare + strlen (element));
  pointer->space = lw_type_get_own_space (type);

  /* A cast cannot give a space to an array of pointers. */
  if (!lw_space_is_concrete (pointer->space) || (*rest != '[' && rest[strspn (rest, "*")] != '\0'))
    return FALSE;

  declarator = g_strconcat (*rest == '[' ? "(*)" : "*", rest, NULL);
  pointer->text = lw_gdb_spell_pointer (pointer->space, element, declarator, address);
  return TRUE;
}

/* Makes @pointer lead to the GPU's variable of the name @qualified. FALSE if there is none. */
static gboolean
point_at_global (const LwScope *scope, const char *qualified, LwOperand *pointer)
{
  g_autofree char *mangled = lw_name_mangle (qualified);
  g_autofree char *type = lw_gdb_find_recorded_type (scope->job, &scope->context, mangled);

  return point_at (mangled, type, pointer);
}

/* Looks in the namespaces around the function, from the inside out. */
static gboolean
point_at_neighbour (const LwScope *scope, const char *name, LwOperand *pointer)
{
  g_autofree char *path = g_strndup (get_function (scope), strcspn (get_function (scope), "<("));

  for (char *end; (end = g_strrstr (path, "::")) != NULL;)
    {
      g_autofree char *qualified = NULL;

      *end = '\0';
      qualified = g_strconcat (path, "::", name, NULL);
      if (point_at_global (scope, qualified, pointer))
        return TRUE;
    }
  return FALSE;
}

/* Such as the value of a scoped enum. */
static void
use_linker_name (const LwScope *scope, LwOperand *name)
{
  g_autofree char *mangled = lw_name_mangle (name->text);
  g_autofree char *type = lw_gdb_resolve_type (scope->job, &scope->context, name->text);

  if (type == NULL && (type = lw_gdb_resolve_type (scope->job, &scope->context, mangled)) != NULL)
    lw_operand_set_text (name, "%s", mangled);
}

static gboolean
become_target (const LwScope *scope, LwOperand *name, LwOperand *pointer, GError **error)
{
  lw_operand_clear (name);
  *name = (LwOperand){ .text = g_steal_pointer (&pointer->text), .space = pointer->space };
  return lw_resolve_dereference (scope, name, NULL, error);
}

static gboolean
become_member (const LwScope *scope, LwOperand *name, GError **error)
{
  g_autofree char *member = g_strconcat ("this->", name->text, NULL);

  lw_operand_clear (name);
  return lw_resolve (scope, member, FALSE, name, error);
}

/* NULL outside a template, and without its source. */
static GHashTable *
get_template_arguments (const LwScope *scope)
{
  const LwFrame *frame = scope->view->frame;
  GHashTable *known = scope->view->caches->template_arguments;
  g_autofree char *key = NULL;
  g_autofree char *source = NULL;

  if (strchr (get_function (scope), '<') == NULL || frame->file == NULL)
    return NULL;

  /* Overloads have one name, and may name their parameters differently. */
  key = g_strdup_printf ("%s:%d\n%s", frame->file, frame->line, frame->function);
  if (!g_hash_table_contains (known, key))
    source = lw_source_read_lines (lw_inferior_get_source_map (scope->inferior), frame->file, 1,
                                   frame->line);
  if (source != NULL)
    g_hash_table_insert (known, g_strdup (key),
                         lw_template_arguments_find (source, frame->function));
  return g_hash_table_lookup (known, key);
}

char *
lw_fill_in_template_types (const LwScope *scope, const char *expression)
{
  GHashTable *arguments = get_template_arguments (scope);

  return arguments != NULL ? lw_template_arguments_fill_in (arguments, expression) : NULL;
}

static gboolean
become_template_argument (const LwScope *scope, LwOperand *name)
{
  GHashTable *arguments = get_template_arguments (scope);
  const LwTemplateArgument *argument =
      arguments != NULL ? g_hash_table_lookup (arguments, name->text) : NULL;

  if (argument == NULL || argument->type != NULL)
    return FALSE;
  lw_operand_set_number (name, argument->number);
  return TRUE;
}

/* The debugger looks neither into base classes nor into namespaces. It goes on to a global of the
 * same name, or to the host twin of a GPU variable, which holds zeros. */
static gboolean
respell (const LwScope *scope, LwOperand *name, GError **error)
{
  g_auto (LwOperand) pointer = { 0 };
  g_autofree char *global = NULL;
  gboolean is_qualified = strstr (name->text, "::") != NULL;
  gboolean is_nested = !is_qualified && strstr (get_function (scope), "::") != NULL;
  const char *type;
  LwSpace space;

  type = lw_recall_device_type (scope, name->text);
  space = type != NULL ? lw_type_get_own_space (type) : LW_SPACE_NONE;
  if (space == LW_SPACE_CONSTANT && !is_nested && !reads_constant (scope, name->text) &&
      point_at (name->text, type, &pointer))
    return become_target (scope, name, &pointer, error);
  if (type != NULL && !(is_nested && (space == LW_SPACE_GLOBAL || space == LW_SPACE_CONSTANT)))
    return TRUE;

  if (is_qualified && point_at_global (scope, name->text, &pointer))
    return become_target (scope, name, &pointer, error);
  if (is_qualified)
    use_linker_name (scope, name);
  if (lw_gdb_is_local (scope->job, &scope->context, name->text, &global) ||
      become_template_argument (scope, name))
    return TRUE;

  if (is_nested && lw_has_inherited_member (scope, name->text))
    return become_member (scope, name, error);
  if ((is_nested && point_at_neighbour (scope, name->text, &pointer)) ||
      (type == NULL && global != NULL && point_at_global (scope, global, &pointer)))
    return become_target (scope, name, &pointer, error);

  if (type == NULL && global != NULL &&
      lw_gdb_is_host_twin (scope->job, &scope->context, name->text))
    return lw_fail (error, LW_ERROR_NO_VALUE,
                    _ ("The debugger cannot find the GPU’s “%s” from here."), name->text);
  return TRUE;
}

static gboolean
correct_grid_dim (const LwScope *scope, LwOperand *name, GError **error)
{
  const LwKernel *kernel = lw_kernels_find (scope->view->kernels, scope->context.focus.kernel);

  if (kernel == NULL || kernel->grid_origin == LW_GRID_LISTED)
    return TRUE;
  if (kernel->grid_origin == LW_GRID_AT_LEAST)
    return lw_fail (error, LW_ERROR_NO_VALUE,
                    _ ("This debugger cannot determine the size of a cooperative launch’s grid."));

  lw_operand_clear (name);
  *name = (LwOperand){ .text = lw_gdb_spell_grid_dim (kernel), .is_computed = TRUE };
  return TRUE;
}

static gboolean
correct_local (const LwScope *scope,
               LwOperand *name,
               const LwCorrection *correction,
               GError **error)
{
  gboolean is_address = correction->kind == LW_CORRECTION_ADDRESS;
  g_auto (LwOperand) cast = { 0 };

  if (correction->kind == LW_CORRECTION_MEMBER)
    return become_member (scope, name, error);

  cast.text =
      g_strdup_printf ("((typeof (%s%s)) %s)", is_address ? "&" : "", name->text, correction->text);
  if (is_address)
    return become_target (scope, name, &cast, error);

  lw_operand_clear (name);
  *name = (LwOperand){ .text = g_steal_pointer (&cast.text),
                       .home = LW_SPACE_REGISTER,
                       .is_computed = TRUE };
  return TRUE;
}

gboolean
lw_resolve_device_name (const LwScope *scope, LwOperand *name, GError **error)
{
  g_autofree char *original = g_strdup (name->text);
  g_auto (LwCorrection) correction = { 0 };

  if (g_str_equal (original, "gridDim"))
    return correct_grid_dim (scope, name, error);
  if (g_strv_contains (lw_built_in_variables, original))
    return TRUE;
  if (!lw_variable_check_live (scope, original, 0, &correction, error))
    return FALSE;
  if (correction.kind != LW_CORRECTION_NONE)
    return correct_local (scope, name, &correction, error);
  if (scope->plain_names != NULL && g_hash_table_contains (scope->plain_names, original))
    return TRUE;
  if (!respell (scope, name, error))
    return FALSE;

  if (scope->plain_names != NULL && g_str_equal (name->text, original))
    g_hash_table_add (scope->plain_names, g_steal_pointer (&original));
  return TRUE;
}
