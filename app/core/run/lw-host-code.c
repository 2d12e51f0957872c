#include "core/run/lw-host-code.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-text.h"
#include "core/gdb/lw-gdb-code.h"
#include "core/gdb/lw-gdb-symbols.h"
#include "core/run/lw-callbacks.h"

static GArray *
read_function (const LwView *view, LwJob *job, GError **error)
{
  const LwContext context = { view->context.focus, 0 };

  if (view->top_frame->file == NULL)
    {
      lw_fail (error, LW_ERROR_FAILED, _ ("The thread is in code without source. Step first."));
      return NULL;
    }
  return lw_gdb_disassemble_function (job, &context, view->top_frame->pc, error);
}

static void
call_clear (gpointer self)
{
  g_free (((LwCall *) self)->callee);
}

/* Of "call 0x1230 <_Z1fi@plt>", or of a call through a table with that as a comment. Else 0. */
static guint64
parse_target (const char *text)
{
  const char *name = strchr (text, '<');
  const char *number = name != NULL ? g_strrstr_len (text, name - text, "0x") : NULL;

  return number != NULL ? g_ascii_strtoull (number, NULL, 16) : 0;
}

static char *
dup_callee (LwJob *job, guint64 target)
{
  g_autofree char *name = target != 0 ? lw_gdb_find_function (job, target) : NULL;

  return name != NULL ? lw_gdb_dup_function_name (g_strdelimit (name, "@", '\0')) : NULL;
}

/* A function of another shared object has no line here, and is known by its name. */
static gboolean
is_passed_over (LwInferior *inferior, LwJob *job, guint64 target, const char *callee)
{
  g_auto (LwLineInfo) line = { 0 };

  if (callee == NULL ||
      !g_settings_get_boolean (lw_inferior_get_settings (inferior), "just-my-code"))
    return FALSE;
  if (!lw_gdb_find_line (job, NULL, target, &line))
    return lw_text_matches (callee, "^(std::|_[_A-Z]|operator (new|delete))");
  return lw_source_map_is_external (lw_inferior_get_source_map (inferior), line.file) &&
         !lw_function_may_call_back (callee);
}

static void
add_call (GArray *calls, LwInferior *inferior, LwJob *job, const LwInstruction *instruction)
{
  guint64 target = parse_target (instruction->text);
  g_autofree char *callee = dup_callee (job, target);

  if (!is_passed_over (inferior, job, target, callee))
    g_array_append_vals (calls, &(LwCall){ instruction->address, g_steal_pointer (&callee) }, 1);
}

GArray *
lw_host_code_list_calls (LwInferior *inferior, const LwView *view, LwJob *job, GError **error)
{
  g_autoptr (GArray) code = read_function (view, job, error);
  const LwFrame *frame = view->top_frame;
  gboolean has_begun = FALSE;
  gboolean has_called = FALSE;
  GArray *calls;

  if (code == NULL)
    return NULL;

  calls = g_array_new (FALSE, FALSE, sizeof (LwCall));
  g_array_set_clear_func (calls, call_clear);
  for (guint i = 0; i < code->len; i++)
    {
      const LwInstruction *instruction = lw_code_at (code, i);

      has_begun |= instruction->address >= frame->pc;
      /* What follows a later line is the clean-up after an exception, or a loop's next turn. */
      if (has_begun && instruction->line > frame->line && has_called)
        break;
      if (has_begun && instruction->line == frame->line &&
          g_strcmp0 (instruction->file, frame->file) == 0 &&
          lw_text_matches (instruction->text, "^((notrack|addr32|bnd) +)?(callq?|blr?)\\s"))
        {
          has_called = TRUE;
          add_call (calls, inferior, job, instruction);
        }
    }
  return calls;
}

const LwCall *
lw_calls_find (const GArray *calls, const char *choice, GError **error)
{
  g_autofree char *escaped = g_regex_escape_string (choice, -1);
  g_autofree char *pattern = g_strdup_printf ("(^|::| )%s(<.*>)?(\\(|$)", escaped);
  guint64 number;

  if (g_ascii_string_to_unsigned (choice, 10, 1, MAX (calls->len, 1), &number, NULL) &&
      calls->len > 0)
    return &g_array_index (calls, LwCall, number - 1);

  for (guint i = 0; i < calls->len; i++)
    {
      const LwCall *call = &g_array_index (calls, LwCall, i);

      if (call->callee != NULL && g_regex_match_simple (pattern, call->callee, 0, 0))
        return call;
    }
  lw_fail (error, LW_ERROR_FAILED, _ ("The rest of the line has no call “%s”."), choice);
  return NULL;
}

/* Optimised code keeps values in registers from one line to the next. */
static gboolean
check_unoptimised (const LwView *view, LwJob *job, GError **error)
{
  g_autofree char *producer = lw_gdb_dup_producer (job, &(LwContext){ view->context.focus, 0 });

  return !lw_producer_is_optimising (producer) ||
         lw_fail (error, LW_ERROR_FAILED,
                  _ ("This code is optimised, so its lines cannot be run in another order."));
}

gboolean
lw_host_code_find_line (LwInferior *inferior,
                        const LwView *view,
                        LwJob *job,
                        const char *path,
                        int line,
                        guint64 *address,
                        GError **error)
{
  g_autoptr (GArray) code = read_function (view, job, error);
  LwSourceMap *map = lw_inferior_get_source_map (inferior);
  const char *file = view->top_frame->file;
  g_autofree char *local_path = lw_source_map_resolve (map, file);
  const LwInstruction *found = NULL;

  if (code == NULL || !check_unoptimised (view, job, error))
    return FALSE;

  /* The first line is the prologue, which must not run twice. */
  line = local_path != NULL ? lw_source_map_to_program_line (map, local_path, line) : line;
  for (guint i = 0; i < code->len && line > lw_code_at (code, 0)->line; i++)
    {
      const LwInstruction *instruction = lw_code_at (code, i);

      if (instruction->line >= line && (found == NULL || instruction->line < found->line) &&
          g_strcmp0 (instruction->file, file) == 0)
        found = instruction;
    }

  if (found == NULL || !lw_source_map_matches (map, path, local_path != NULL ? local_path : file))
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("The next statement must be in the body of the function that is running."));
  *address = found->address;
  return TRUE;
}
