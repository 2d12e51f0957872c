/* Members of structs in device code, where the debugger's picture of a class has gaps. */

#include <string.h>

#include "core/gdb/lw-gdb-names.h"
#include "core/gdb/lw-gdb-values.h"
#include "core/values/lw-describe.h"
#include "core/values/lw-resolver.h"

#define MAX_BASE_DEPTH 8
/* Any but null, which a cast leaves alone. */
#define SOME_ADDRESS 4096

static GStrv
list_bases (const LwScope *scope, const char *owner)
{
  g_autofree char *definition = lw_recall (scope, lw_gdb_dup_definition, owner);

  return lw_definition_list_base_members (definition);
}

/* nvcc describes a base class as an ordinary member, which the debugger does not look into. Returns
 * the part of @owner that has the member @name, or NULL. */
static char *
find_holder (const LwScope *scope, const char *owner, const char *name, guint depth)
{
  g_autofree char *member = g_strconcat (owner, ".", name, NULL);
  g_autofree char *type = lw_recall (scope, lw_gdb_dup_definition, member);
  g_auto (GStrv) bases = NULL;
  char *holder = NULL;

  if (type != NULL)
    return g_strdup (owner);
  if (depth == MAX_BASE_DEPTH)
    return NULL;

  bases = list_bases (scope, owner);
  for (guint i = 0; holder == NULL && bases[i] != NULL; i++)
    {
      g_autofree char *base = g_strconcat (owner, ".", bases[i], NULL);

      holder = find_holder (scope, base, name, depth + 1);
    }
  return holder;
}

void
lw_resolve_fetched_member (LwOperand *member, const char *owner, const char *name, LwSpace space)
{
  lw_operand_set_text (member, "((%s)@1)[0].%s", owner, name);
  member->access = LW_ACCESS_FETCHED;
  if (member->home == LW_SPACE_NONE)
    member->home = space;
}

void
lw_resolve_device_member (const LwScope *scope, LwOperand *member)
{
  g_autofree char *owner = g_strdup (member->text);
  char *name = strrchr (owner, '.');
  g_autofree char *holder = NULL;
  g_autofree char *type = NULL;
  g_autofree char *whole = NULL;
  LwSpace space;

  if (name == NULL || strpbrk (name, "])") != NULL)
    return;
  *name++ = '\0';
  if (g_strv_contains (lw_built_in_variables, owner))
    return;

  holder = find_holder (scope, owner, name, 0);
  if (holder != NULL)
    lw_operand_set_text (member, "%s.%s", holder, name);
  if (member->access != LW_ACCESS_NATIVE)
    return;

  type = lw_describe_value_type (scope, member->text);
  whole = type != NULL || holder != NULL ? lw_describe_value_type (scope, owner) : NULL;
  if (whole == NULL || lw_type_is_reference (whole))
    return;

  space = lw_type_get_own_space (whole);
  if (lw_space_is_gpu_memory (space) &&
      (type == NULL || (*type != '\0' && lw_type_get_own_space (type) != space)))
    {
      g_autofree char *path = g_strdup (member->text + strlen (owner) + 1);

      lw_resolve_fetched_member (member, owner, path, space);
    }
}

gboolean
lw_has_inherited_member (const LwScope *scope, const char *name)
{
  g_autofree char *holder = find_holder (scope, "(*this)", name, 0);

  return holder != NULL;
}

/* The path from @owner to its part of the class @base, or NULL. Device code records no namespaces.
 */
static char *
find_base (const LwScope *scope, const char *owner, const char *base, guint depth)
{
  g_autofree char *type = lw_gdb_resolve_type (scope->job, &scope->context, owner);
  g_autofree char *name = lw_type_unqualified (type != NULL ? type : "");
  g_auto (GStrv) bases = NULL;
  char *path = NULL;

  if (g_str_equal (name, base))
    return g_strdup (owner);
  if (depth == MAX_BASE_DEPTH)
    return NULL;

  bases = list_bases (scope, owner);
  for (guint i = 0; path == NULL && bases[i] != NULL; i++)
    {
      g_autofree char *part = g_strconcat (owner, ".", bases[i], NULL);

      path = find_base (scope, part, base, depth + 1);
    }
  return path;
}

gboolean
lw_find_base_offset (const LwScope *scope, const char *derived, const char *base, gint64 *offset)
{
  g_autofree char *object = g_strdup_printf ("(*(%s *) %d)", derived, SOME_ADDRESS);
  g_autofree char *part = scope->context.focus.on_device
                              ? find_base (scope, object, base, 0)
                              : g_strdup_printf ("*(%s *) &%s", base, object);
  g_autofree char *question = g_strdup_printf ("(long) &%s - %d", part ? part : "", SOME_ADDRESS);
  g_autofree char *answer =
      part != NULL ? lw_gdb_evaluate (scope->job, &scope->context, question, NULL) : NULL;

  *offset = answer != NULL ? g_ascii_strtoll (answer, NULL, 10) : 0;
  return answer != NULL;
}
