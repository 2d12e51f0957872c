#include "core/gdb/lw-gdb-code.h"

#include <string.h>

#include "core/base/lw-text.h"
#include "core/gdb/lw-batch.h"

static void
add_instruction (GArray *code, const LwMiValue *fields, const LwMiValue *source)
{
  const char *file = lw_mi_get_string (source, "fullname");
  LwInstruction instruction = {
    .address = lw_mi_get_address (fields, "address"),
    .text = g_strstrip (lw_text_for_display (lw_mi_get_string (fields, "inst"))),
    .file = g_strdup (file != NULL ? file : lw_mi_get_string (source, "file")),
    .line = lw_mi_get_int (source, "line", 0),
  };

  lw_code_append (code, instruction);
}

/* Instructions come grouped by line where there are lines, and bare where there are none. */
static GArray *
disassemble_once (LwJob *job, const LwContext *context, const char *range, GError **error)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, context, LW_BATCH_READS);
  const LwMiReply *reply = lw_batch_add (batch, "-data-disassemble %s -- 4", range);
  const LwMiValue *items;
  GArray *code;

  if (!lw_batch_run_for (batch, reply, error))
    return NULL;

  code = lw_code_new ();
  items = lw_mi_get (reply->results, "asm_insns");
  for (guint i = 0; i < lw_mi_length (items); i++)
    {
      const LwMiValue *item = lw_mi_nth (items, i);
      const LwMiValue *group = lw_mi_get (item, "line_asm_insn");

      if (group == NULL)
        add_instruction (code, item, NULL);
      for (guint j = 0; j < lw_mi_length (group); j++)
        add_instruction (code, lw_mi_nth (group, j), item);
    }
  return code;
}

static guint
count_failures (const GArray *code)
{
  guint count = 0;

  for (guint i = 0; code != NULL && i < code->len; i++)
    count += g_str_has_prefix (g_array_index (code, LwInstruction, i).text, "Cannot disassemble")
                 ? 1
                 : 0;
  return count;
}

/* Some cuda-gdbs put their complaint in an instruction's place. 13.1 can do so for the first that
 * it is asked for in a function, and gets it right the next time. */
static GArray *
disassemble (LwJob *job, const LwContext *context, const char *range, GError **error)
{
  g_autoptr (GArray) first = disassemble_once (job, context, range, error);
  g_autoptr (GArray) second = NULL;

  if (count_failures (first) == 0)
    return g_steal_pointer (&first);

  second = disassemble_once (job, context, range, error);
  if (second == NULL || second->len == 0 || count_failures (second) < second->len)
    return g_steal_pointer (&second);
  lw_fail (error, LW_ERROR_FAILED, "%s", g_array_index (second, LwInstruction, 0).text);
  return NULL;
}

GArray *
lw_gdb_disassemble (
    LwJob *job, const LwContext *context, guint64 start, guint64 end, GError **error)
{
  g_autofree char *range =
      g_strdup_printf ("-s 0x%" G_GINT64_MODIFIER "x -e 0x%" G_GINT64_MODIFIER "x", start, end);

  return disassemble (job, context, range, error);
}

GArray *
lw_gdb_disassemble_function (LwJob *job, const LwContext *context, guint64 pc, GError **error)
{
  g_autofree char *range = g_strdup_printf ("-a 0x%" G_GINT64_MODIFIER "x", pc);

  return disassemble (job, context, range, error);
}

/* The file in which the debugger keeps the GPU module around @pc, or NULL. It says "f(int) + 16 in
 * section .text._Z1fi of PATH". */
char *
lw_gdb_find_module_image (LwJob *job, const LwContext *context, guint64 pc)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, context, LW_BATCH_READS);
  const LwMiReply *reply =
      lw_batch_add_console (batch, "info symbol 0x%" G_GINT64_MODIFIER "x", pc);
  const char *path =
      lw_batch_run_for (batch, reply, NULL) ? strstr (reply->console, " of /") : NULL;

  return path != NULL ? g_strndup (path + strlen (" of "), strcspn (path + strlen (" of "), "\n"))
                      : NULL;
}
