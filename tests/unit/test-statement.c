/* The operands and the condition of a line of source. */

#include "core/warp/lw-statement.h"

/* The line is the one with a “$”, which is not part of the text. */
static char *
take_marker (const char *marked, guint *line)
{
  GString *text = g_string_new (marked);

  *line = 0;
  for (const char *p = marked; *p != '$'; p++)
    *line += *p == '\n';
  g_string_replace (text, "$", "", 1);
  return g_string_free (text, FALSE);
}

static void
test_operands (void)
{
  static const char *const cases[][2] = {
    { "x = 1;\na = b;\n\n// c\n}\n$d += e;\nf = g;", "d; e; a; b" },
    { "$out[i * n + j] = tile[y][x];", "out[i * n + j]; i; n; j; tile[y][x]; y; x" },
    { "$float s[4] = { k };", "s; k" },
    { "$sum = f (p->a.b, v.size (), cg::g, *q, a * b);", "sum; p->a.b; v; *q; a; b" },
    { "$return n; /* m */ puts (\"z\");", "n" },
    { "$y = a[i\n  + 1];", "y; a[i + 1]; i" },
    { "$数据 = 1;", "数据" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      guint line;
      g_autofree char *text = take_marker (cases[i][0], &line);
      g_autoptr (GPtrArray) operands = lw_statement_list_operands (text, line);
      g_autofree char *found = NULL;

      g_ptr_array_add (operands, NULL);
      found = g_strjoinv ("; ", (char **) operands->pdata);
      g_assert_cmpstr (found, ==, cases[i][1]);
    }
}

static void
test_conditions (void)
{
  static const char *const cases[][2] = {
    { "if (a)\n$if (f (b) < 16) { // if (c)", "f (b) < 16" },
    { "if (a &&\n$    b)\n  c ();", "a && b" },
    { "$for (int i = g (0); i < n; i++)", "i < n" },
    { "$} while (--n);", "--n" },
    { "$if (int k = f (); k > 0)", "k > 0" },
    { "$switch (kind)", "kind" },
    { "$for (;;)", NULL },
    { "$for (int x : list)", NULL },
    { "$if (a) x (); else if (b) y ();", NULL },
    { "$if (a) x = b ? 1 : 2;", NULL },
    { "if (a)\n$  x ();", NULL },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      guint line;
      g_autofree char *text = take_marker (cases[i][0], &line);
      g_autofree char *condition = lw_statement_dup_condition (text, line);

      g_assert_cmpstr (condition, ==, cases[i][1]);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/statement/operands", test_operands);
  g_test_add_func ("/statement/conditions", test_conditions);
  return g_test_run ();
}
