/* Names in host code for which the debugger would read the host's memory instead of the GPU's. */

#include <glib/gi18n.h>

#include "core/gdb/lw-gdb-names.h"
#include "core/gdb/lw-gdb-values.h"
#include "core/values/lw-describe.h"
#include "core/values/lw-live-variable.h"
#include "core/values/lw-resolver.h"

/* nvcc gives each __device__ and __constant__ variable a host twin, which only ever holds zeros. */
static gboolean
leave_host_twin (const LwScope *scope, LwOperand *name, GError **error)
{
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
  return lw_resolve_dereference (scope, name, NULL, error);
}

gboolean
lw_resolve_host_reference (const LwScope *scope, LwOperand *operand, GError **error)
{
  g_autofree char *type =
      scope->view->devices->len > 0 ? lw_describe_type (scope, operand->text) : NULL;

  return type == NULL || !lw_type_is_reference (type) ||
         lw_resolve_reference (scope, operand, type, error);
}

gboolean
lw_resolve_host_name (const LwScope *scope, LwOperand *name, GError **error)
{
  if (!lw_variable_check_live (scope, name->text, 0, NULL, error))
    return FALSE;
  if (lw_gdb_is_host_twin (scope->job, &scope->context, name->text))
    return leave_host_twin (scope, name, error);
  return lw_resolve_host_reference (scope, name, error);
}
