/* Whatever the source, an operand starts with a name that is in it, and a goal parses or says why.
 */

#include <string.h>

#include "core/history/lw-goal.h"
#include "core/warp/lw-statement.h"
#include "fuzz.h"

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autofree char *text = g_strndup (size > 0 ? (const char *) data : "", size);
  g_autofree char *typed = g_utf8_make_valid (text, -1);
  g_autoptr (GError) error = NULL;
  g_autoptr (LwGoal) goal = lw_goal_parse (typed, &error);

  g_assert_true ((goal == NULL) != (error == NULL));
  for (guint line = 0; line < 3; line++)
    {
      g_autoptr (GPtrArray) operands = lw_statement_list_operands (text, line);
      g_autofree char *condition = lw_statement_dup_condition (text, line);

      g_assert_true (condition == NULL || g_utf8_validate (condition, -1, NULL));
      for (guint i = 0; i < operands->len; i++)
        {
          g_autofree char *root = lw_operand_dup_root (g_ptr_array_index (operands, i));

          g_assert_cmpstr (root, !=, "");
          g_assert_nonnull (strstr (text, root));
        }
    }
  return 0;
}
