#include <string.h>

#include "core/values/lw-condition.h"
#include "core/values/lw-declarations.h"
#include "core/values/lw-type.h"

static void
assert_refused (const char *text, LwError code)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (LwNode) node = lw_expression_parse (text, NULL, NULL, &error);

  g_test_message ("%.60s", text);
  g_assert_false (node != NULL && lw_node_check_no_writes (node, &error) &&
                  lw_node_check_no_calls (node, &error));
  g_assert_error (error, LW_ERROR, (int) code);
}

static void
test_side_effects (void)
{
  static const char *const texts[] = {
    "n++",     "--n",    "a = 1",     "a <<= 1",    "f()",       "a[i++]",      "p->f(1)",
    "(*f)(1)", "$rax=1", "a ? b=1:c", "(a, b = 1)", "v.size(1)", "'f(int)'(1)", "abs(n++)",
  };

  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    assert_refused (texts[i], LW_ERROR_SIDE_EFFECT);
  assert_refused ("$_shell(\"true\")", LW_ERROR_FAILED);
}

static void
test_limits (void)
{
  g_autofree char *deep = g_strnfill (LW_EXPRESSION_MAX_DEPTH + 1, '(');
  g_autofree char *lengthy = g_strnfill (LW_EXPRESSION_MAX_LENGTH + 1, 'a');
  g_autoptr (GString) chain = g_string_new ("x");

  assert_refused (deep, LW_ERROR_SYNTAX);
  assert_refused (lengthy, LW_ERROR_SYNTAX);
  assert_refused ("\"a\nb\"", LW_ERROR_SYNTAX);
  assert_refused ("a; quit", LW_ERROR_SYNTAX);

  assert_refused ("1,5", LW_ERROR_SYNTAX);

  for (guint i = 0; i <= LW_EXPRESSION_MAX_DEPTH; i++)
    g_string_append (chain, " + x");
  assert_refused (chain->str, LW_ERROR_SYNTAX);
}

static void
test_literals (void)
{
  static const char *const cases[][3] = {
    { "2147483648", "long", "2147483648" },
    { "0x80000000", "unsigned int", "2147483648" },
    { "1'000ull", "unsigned long long", "1000" },
    { "18446744073709551615", "__int128", "18446744073709551615" },
    { "0.1f", "float", "0.100000001" },
    { "0x1.8p1", "double", "3" },
    { "'\\377'", "char", CHAR_MIN < 0 ? "-1" : "255" },
    { "u'\\u4e16'", "char16_t", "19990" },
  };
  static const char *const bad[] = {
    "09", "1uu", "0x", "1e", "1.5.2", "1e999", "u8'é'", "'\\400'"
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (LwNode) node = lw_expression_parse (cases[i][0], NULL, NULL, NULL);
      g_autofree char *text = lw_scalar_to_string (node->number);

      g_assert_cmpstr (lw_scalar_type_get_name (node->number.type), ==, cases[i][1]);
      g_assert_cmpstr (text, ==, cases[i][2]);
    }
  for (guint i = 0; i < G_N_ELEMENTS (bad); i++)
    assert_refused (bad[i], LW_ERROR_SYNTAX);
}

/* Every finite half is encoded as it was, and the number between two goes to the even one. */
static void
test_small_floats (void)
{
  for (guint bits = 0; bits < 0x7bff; bits++)
    {
      LwScalar below = lw_scalar_new_from_bits (LW_SCALAR_HALF, bits);
      LwScalar above = lw_scalar_new_from_bits (LW_SCALAR_HALF, bits + 1);

      g_assert_cmpuint (lw_scalar_get_bits (below), ==, bits);
      g_assert_cmpuint (
          lw_scalar_get_bits (lw_scalar_new_real (LW_SCALAR_HALF, (below.real + above.real) / -2)),
          ==, 0x8000 + bits + bits % 2);
    }
  g_assert_cmpuint (lw_scalar_get_bits (lw_scalar_new_real (LW_SCALAR_HALF, 65520)), ==, 0x7c00);
  g_assert_cmpuint (lw_scalar_get_bits (lw_scalar_new_real (LW_SCALAR_E4M3, 448)), ==, 0x7e);
}

/* What cannot be given to the debugger must count as "may hold", also under a "!". */
static void
test_prefilters (void)
{
  static const char *const cases[][2] = {
    { "i == 5 && f(i)", "(i == 5)" },
    { "i == 5 || f(i)", NULL },
    { "!(i == 5 || f(i))", "(!(i == 5))" },
    { "!(i == 5 && f(i))", NULL },
    { "x == nan", NULL },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (LwNode) node = lw_condition_parse (NULL, cases[i][0], NULL);
      g_autofree char *prefilter = lw_condition_spell_prefilter (NULL, node, FALSE);

      g_assert_cmpstr (prefilter, ==, cases[i][1]);
    }
}

static void
test_specifiers (void)
{
  static const struct
  {
    const char *text, *body, *count;
    char format;
  } cases[] = {
    { "p,3", "p", "3", 0 },
    { "p , [a[1] + 2] x", "p", "a[1] + 2", 'x' },
    { "p,0x10,X", "p", "16", 'X' },
    { "a[i,j],b", "a[i,j]", NULL, 'b' },
    { "Pair<int, int>::n", "Pair<int, int>::n", NULL, 0 },
    { "',',c", "','", NULL, 'c' },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_auto (LwWatchSyntax) syntax = { 0 };

      g_assert_true (lw_watch_syntax_parse (&syntax, cases[i].text, NULL));
      g_assert_cmpstr (syntax.body, ==, cases[i].body);
      g_assert_cmpstr (syntax.count, ==, cases[i].count);
      g_assert_cmpuint ((guchar) syntax.format, ==, (guchar) cases[i].format);
    }
}

static void
test_find (void)
{
  static const char *const cases[][3] = {
    { "x = a[i + 1].b.c;", "b.", "a[i + 1].b" },
    { "x = a[index].b;", "ndex", "index" },
    { "p->next->value", "value", "p->next->value" },
    { "f(x).member", "member", NULL },
    { "x = 1.5f;", "5f", NULL },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      const char *line = cases[i][0];
      g_autofree char *found = NULL;
      gsize start;
      gsize end;

      if (lw_expression_find (line, (gsize) (strstr (line, cases[i][1]) - line), &start, &end))
        found = g_strndup (line + start, end - start);
      g_assert_cmpstr (found, ==, cases[i][2]);
    }
}

static void
test_declarations (void)
{
  static const char source[] = "namespace lab { int n, total;\n"              /* 1 */
                               "int other(float *p, int i) {\n"               /* 2 */
                               "  return p[i] + n + total; // int n; {\n"     /* 3 */
                               "}\n"                                          /* 4 */
                               "void work(float *p, std::vector<int> &v) {\n" /* 5 */
                               "  int a = 1, n = 2;\n"                        /* 6 */
                               "  if (a * n) {\n"                             /* 7 */
                               "    float a = sqrtf(total * n);\n"            /* 8 */
                               "  }\n"                                        /* 9 */
                               "  for (int i = 0; i < n; i++)\n"              /* 10 */
                               "    p[i] = a;\n"                              /* 11 */
                               "  int late;\n"                                /* 12 */
                               "} }\n";
  static const struct
  {
    const char *expression;
    int line, frame_line;
    const char *adapted;
  } cases[] = {
    { "p", 5, 8, "p" },         { "v", 5, 8, "v" },
    { "p", 3, 8, NULL },        { "n", 8, 6, "n" },
    { "n", 7, 11, "n" },        { "n", 3, 8, "::n" },
    { "total", 3, 8, "total" }, { "a", 6, 8, NULL },
    { "a", 8, 11, NULL },       { "a", 11, 6, "a" },
    { "p[i]", 11, 10, "p[i]" }, { "p[i]", 11, 6, NULL },
    { "late", 12, 6, "late" },  { "total.n", 3, 0, "::total.n" },
    { "v", 5, 0, NULL },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *adapted =
          lw_declarations_adapt (source, cases[i].expression, cases[i].line, cases[i].frame_line);

      g_test_message ("%s on line %d", cases[i].expression, cases[i].line);
      g_assert_cmpstr (adapted, ==, cases[i].adapted);
    }
}

static void
test_types (void)
{
  static const char *const cases[][2] = {
    { "const @generic float * @register", "const float *" },
    { "@generic float * @generic * const @parameter", "float ** const" },
    { "@shared float [16][32]", "float [16][32]" },
    { "@generic _ZN7physics5PhaseE *", "physics::Phase *" },
    { "_ZN7physics99PhaseE", "_ZN7physics99PhaseE" },
    { "thrust::THRUST_3_NS::device_vector<int, thrust::THRUST_3_NS::device_allocator<int> >",
      "thrust::device_vector<int>" },
    { "std::vector<std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> "
      ">, "
      "std::allocator<std::__cxx11::basic_string<char, std::char_traits<char>, "
      "std::allocator<char> > > > &",
      "std::vector<std::string> &" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *type = lw_type_as_in_source (cases[i][0]);

      g_assert_cmpstr (type, ==, cases[i][1]);
    }
  g_assert_cmpint (lw_type_get_own_space (cases[0][0]), ==, LW_SPACE_REGISTER);
  g_assert_cmpint (lw_type_get_target_space (cases[0][0]), ==, LW_SPACE_GENERIC);
  g_assert_false (lw_type_is_const (cases[0][0]));
  g_assert_true (lw_type_is_const (cases[1][0]));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/expression/side-effects", test_side_effects);
  g_test_add_func ("/expression/limits", test_limits);
  g_test_add_func ("/expression/literals", test_literals);
  g_test_add_func ("/expression/small-floats", test_small_floats);
  g_test_add_func ("/expression/prefilters", test_prefilters);
  g_test_add_func ("/expression/specifiers", test_specifiers);
  g_test_add_func ("/expression/find", test_find);
  g_test_add_func ("/expression/declarations", test_declarations);
  g_test_add_func ("/expression/types", test_types);
  return g_test_run ();
}
