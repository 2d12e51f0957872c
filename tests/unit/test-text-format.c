/* A file is shown in its own letters, and saved as the same bytes. */

#include "core/base/lw-text-format.h"

#define BYTES(literal) literal, sizeof (literal) - 1

static void
test_round_trips (void)
{
  static const struct
  {
    const char *data;
    gsize size;
    const char *encoding;
    const char *text;
  } cases[] = {
    { BYTES (""), "UTF-8", "" },
    { BYTES ("5 µs\r\nx"), "UTF-8", "5 µs\nx" },
    { BYTES ("\xef\xbb\xbfx\r"), "UTF-8", "x\n" },
    { BYTES ("x\r\ny\nz\r"), "UTF-8", "x\r\ny\nz\r" },
    { BYTES ("x\u2029y"), "UTF-8", "x" LW_TEXT_SEPARATOR_ESCAPE "y" },
    { BYTES ("\xff\xfex\0\r\0\n\0"), "UTF-16LE", "x\n" },
    { BYTES ("\xfe\xff\0x"), "UTF-16BE", "x" },
    { BYTES ("\xff\xfe\0\0x\0\0\0"), "UTF-32LE", "x" },
    { BYTES ("\0\0\xfe\xff\0\0\0x"), "UTF-32BE", "x" },
    { BYTES ("\xb3\xf5\xca\xbc\xbb\xaf"), "GB18030", "初始化" },
    { BYTES ("gr\xf6\xdft \xe0 \x80"), "WINDOWS-1252", "größt à €" },
    { BYTES ("\x8d\x73\x97\xf1\x82\xf0\x8f\x89\x8a\xfa\x89\xbb"), "SHIFT_JIS", "行列を初期化" },
    { BYTES ("\xec\xe0\xf2\xf0\xe8\xf6\xe0 \xf1\xf2\xf0\xee\xea"), "WINDOWS-1251",
      "матрица строк" },
    { BYTES ("x\x81"), "ISO-8859-1", "x\xc2\x81" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      LwTextFormat format;
      g_autofree char *text = lw_text_decode (cases[i].data, cases[i].size, &format, NULL);
      g_autoptr (GBytes) saved = NULL;

      g_assert_cmpstr (text, ==, cases[i].text);
      g_assert_cmpstr (format.encoding, ==, cases[i].encoding);
      saved = lw_text_encode (text, &format, NULL);
      g_assert_cmpmem (g_bytes_get_data (saved, NULL), g_bytes_get_size (saved), cases[i].data,
                       cases[i].size);
    }
}

static void
test_not_text (void)
{
  g_assert_null (lw_text_decode (BYTES ("x\0y"), &(LwTextFormat){ 0 }, NULL));
  g_assert_null (lw_text_decode (BYTES ("\xff\xfex\0\0\0y\0"), &(LwTextFormat){ 0 }, NULL));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/text-format/round-trips", test_round_trips);
  g_test_add_func ("/text-format/not-text", test_not_text);
  return g_test_run ();
}
