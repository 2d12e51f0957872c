/* What is read from the names of templates: patterns, CuTe's layouts, and short names. */

#include "core/base/lw-short-name.h"
#include "core/base/lw-signature.h"
#include "core/values/lw-cute-layout.h"
#include "core/values/lw-template-parameters.h"
#include "core/values/lw-type-pattern.h"

static void
test_patterns (void)
{
  static const struct
  {
    const char *pattern;
    const char *type;
    gboolean on_device;
    const char *captured; /* "$T|$Ts", or NULL for no match */
  } cases[] = {
    { "std::list<$T, ...>", "std::__cxx11::list<void (*)(int, int), A<x> >", FALSE,
      "void (*)(int, int)|$Ts" },
    { "m<$_<$T, ...>, $Ts...>", "m<std::pmr::a<p<int const, int> >, 1, 2>", FALSE,
      "p<int const, int>|1, 2" },
    { "m<$T, 3>", "m<int,3UL>", FALSE, "int|$Ts" },
    { "m<$Ts...>", "m<>", FALSE, "$T|" },
    { "cuda::std::span<$T, ...>", "span<float,2UL>", TRUE, "float|$Ts" },
    { "array(...", "array(int64, 1d, C) ({i8*, [1 x i64]})", TRUE, "$T|$Ts" },
    { "std::vector<...>", "vector<int>", FALSE, NULL },
    { "std::vector<...>", "mine::vector<int>", TRUE, NULL },
    { "std::vector<...>", "std::vector<int>::iterator", FALSE, NULL },
    { "std::vector<bool, ...>", "std::vector<boolean, A>", FALSE, NULL },
    { "m<$T>", "m<int, int>", FALSE, NULL },
    { "m<$T>", "map<int>", FALSE, NULL },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GHashTable) captures = lw_captures_new ();
      g_autofree char *captured =
          lw_type_pattern_match (cases[i].pattern, cases[i].type, cases[i].on_device, captures)
              ? lw_captures_substitute (captures, "$T|$Ts")
              : NULL;

      g_assert_cmpstr (captured, ==, cases[i].captured);
    }
}

/* As nvcc names and cuda-gdb prints them in device code. */
static void
test_cute_layouts (void)
{
  static const char *const cases[][3] = {
    { "Layout<tuple<_128, _8>,tuple<_1, C<128>> >", NULL, "(_128,_8):(_1,_128)" },
    { "Layout<tuple<int, _3>,tuple<_3, int64_t> >",
      "{__b_N4cute5tupleILi7EE = {first_ = 4, rest_ = {first_ = -9}}}", "(4,_3):(_3,-9)" },
    { "Layout<tuple<_16, _8>, type>", NULL, NULL },
    { "Layout<int, _1>", "{first_ = <optimized out>}", NULL },
    { "Layout<tuple<_2, _2>, _1>", NULL, NULL },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_auto (LwCuteLayout) layout = { 0 };
      gboolean ok = lw_cute_layout_parse (&layout, cases[i][0], cases[i][1], NULL);

      g_assert_cmpstr (ok ? layout.text : NULL, ==, cases[i][2]);
    }
}

static void
test_template_parameters (void)
{
  const char *source = "template <int N> void f();\n"
                       "template <class T, unsigned M = 2> struct Tile {\n"
                       "  // template <int M> void f() {\n"
                       "  template <typename U = P<int, int>, int N> __device__ void f(int n) {\n";
  g_autoptr (GHashTable) arguments =
      lw_template_arguments_find (source, "Tile<unsigned char, 4u>::f<P<int, int>, -3>");
  g_autoptr (GHashTable) of_specialisation = lw_template_arguments_find (
      "template <int N> struct A {};\ntemplate <int N> struct A<2 * N> { void f() {", "A<8>::f");
  const LwTemplateArgument *n = g_hash_table_lookup (arguments, "N");
  const LwTemplateArgument *m = g_hash_table_lookup (arguments, "M");
  g_autofree char *filled =
      lw_template_arguments_fill_in (arguments, "T(N) + *(T *) p->T + sizeof (U) + \"T\"[0] + T2");

  g_assert_cmpint ((int) n->number.integer, ==, -3);
  g_assert_true (m->number.integer == 4 && m->number.type == LW_SCALAR_UNSIGNED_INT);
  g_assert_cmpstr (
      filled, ==,
      "(unsigned char)(N) + *(unsigned char *) p->T + sizeof (P<int, int>) + \"T\"[0] + T2");
  g_assert_cmpuint (g_hash_table_size (of_specialisation), ==, 0);
}

#define LONG "cutlass::layout::ColumnMajorInterleaved<64>, cutlass::epilogue::LinearCombination"

static void
test_short_names (void)
{
  static const char *const cases[][3] = {
    { "std::vector<std::pair<int, int>>", NULL, "std::vector<std::pair<int, int>>" },
    { "gemm<float, " LONG " >", NULL,
      "gemm<float, ColumnMajorInterleaved<64>, LinearCombination>" },
    { "ns::A<B<" LONG ", " LONG ">, 2>::operator<<", NULL, "ns::A<B<…>, 2>::operator<<" },
    { "f<" LONG ", half, " LONG ">", NULL, "f<…>" },
    { "f<" LONG ", ns::half, " LONG ">", "f<" LONG ", float, " LONG ">", "f<…, half, …>" },
    { "cub::detail::transform::impl::f<" LONG ">", NULL, "…::f<…>" },
    { "cub::detail::transform::impl::f<" LONG ">", "mine::f<int>",
      "cub::detail::transform::impl::f<…>" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *name =
          lw_name_shorten (cases[i][0], (const char *[]){ cases[i][0], cases[i][1], NULL });

      g_assert_cmpstr (name, ==, cases[i][2]);
    }
}

static void
test_signatures (void)
{
  /* The signature, its name and its parameters. */
  static const char *const cases[][3] = {
    { "scale(float const*, float*, int)", "scale", "const float *|float *|int" },
    { "idle()", "idle", "" },
    { "plain", "plain", NULL },
    { "void a::copy<short, 31>(short const*, unsigned long)", "a::copy<short, 31>",
      "const short *|unsigned long" },
    { "unsigned int const* get<Pair<int, 2> >(Pair<int, 2> const&)", "get<Pair<int, 2> >",
      "const Pair<int, 2> &" },
    { "f(float const* const*, int const volatile*)", "f",
      "const float * const *|const volatile int *" },
    { "f(float (*) [4], void (*)(int, int), Box<int*>)", "f",
      "float (*) [4]|void (*)(int, int)|Box<int*>" },
    { "void (anonymous namespace)::f<(Mode)1>(If<((1)>(2))>, int)",
      "(anonymous namespace)::f<(Mode)1>", "If<((1)>(2))>|int" },
    { "void each<main::{lambda(int, int)#1}>(main::{lambda(int, int)#1})",
      "each<main::{lambda(int, int)#1}>", "main::{lambda(int, int)#1}" },
    { "Half::operator float() const", "Half::operator float", "" },
    { "auto Add::operator()<int>(int) const", "Add::operator()<int>", "int" },
    { "_INTERNAL_31441284_4_a_cu_f5a16f45::__ldg(float const*)", "__ldg", "const float *" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *name = lw_signature_dup_name (cases[i][0]);
      g_auto (GStrv) types = lw_signature_list_parameters (cases[i][0]);
      g_autofree char *joined = types != NULL ? g_strjoinv ("|", types) : NULL;

      g_assert_cmpstr (name, ==, cases[i][1]);
      g_assert_cmpstr (joined, ==, cases[i][2]);
    }
}

static void
test_long_symbols (void)
{
  g_autofree char *pointers = g_strnfill (60000, 'P');
  g_autofree char *deep = g_strconcat ("_Z1f", pointers, "i", NULL);
  g_autofree char *word = g_strnfill (2000, 'a');
  g_autofree char *symbol = g_strconcat ("_Z2000", word, "i", NULL);
  g_autofree char *name = lw_symbol_dup_name (symbol);

  g_assert_null (lw_signature_demangle (deep));
  g_assert_cmpstr (name, ==, word);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/type-names/patterns", test_patterns);
  g_test_add_func ("/type-names/cute-layouts", test_cute_layouts);
  g_test_add_func ("/type-names/template-parameters", test_template_parameters);
  g_test_add_func ("/type-names/short-names", test_short_names);
  g_test_add_func ("/type-names/signatures", test_signatures);
  g_test_add_func ("/type-names/long-symbols", test_long_symbols);
  return g_test_run ();
}
