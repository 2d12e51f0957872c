/* Makes a quick, repeatable test of a fuzzer: it gets its seeds, and mutations of them. */

#include <gio/gio.h>

#include "fuzz.h"

#define N_ROUNDS 4000
#define MAX_EDITS 6
#define MAX_SIZE 16384

static GPtrArray *
load_seeds (const char *name)
{
  g_autofree char *folder = g_test_build_filename (G_TEST_DIST, "fuzz", "seeds", name, NULL);
  GPtrArray *seeds = g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref);
  g_autoptr (GError) error = NULL;
  g_autoptr (GDir) entries = g_dir_open (folder, 0, &error);

  g_assert_no_error (error);
  for (const char *entry; (entry = g_dir_read_name (entries)) != NULL;)
    {
      g_autofree char *path = g_build_filename (folder, entry, NULL);
      g_autoptr (GFile) file = g_file_new_for_path (path);

      g_ptr_array_add (seeds, g_file_load_bytes (file, NULL, NULL, &error));
      g_assert_no_error (error);
    }
  return seeds;
}

static guint
below (GRand *dice, gsize limit)
{
  return limit > 0 ? (guint) g_rand_int_range (dice, 0, (gint32) limit) : 0;
}

static void
edit (GString *input, GRand *dice, GBytes *donor)
{
  const char *text = g_bytes_get_data (donor, NULL);
  guint start = below (dice, g_bytes_get_size (donor));
  guint length = below (dice, MIN (g_bytes_get_size (donor) - start, 24) + 1);
  guint place = below (dice, input->len + 1);

  switch (below (dice, 6))
    {
    case 0:
      g_string_insert_c (input, place, (char) below (dice, 256));
      break;
    case 1:
      g_string_erase (input, place, MIN (length, input->len - place));
      break;
    case 2:
      g_string_truncate (input, place);
      break;
    case 3:
      /* Repetition makes for deep nesting and long numbers. */
      for (guint n = below (dice, 200); n > 0 && length > 0; n--)
        g_string_insert_len (input, place, text + start, MIN (length, 3));
      break;
    case 4:
      /* This keeps the offsets of a binary format intact. */
      if (place < input->len)
        input->str[place] = (char) below (dice, 256);
      break;
    default:
      if (length > 0)
        g_string_insert_len (input, place, text + start, length);
    }
}

static void
feed (const char *data, gsize size)
{
  /* An exact copy lets the sanitizer see a read past the end. */
  g_autofree guint8 *copy = g_memdup2 (data, size);

  g_assert_cmpint (LLVMFuzzerTestOneInput (copy != NULL ? copy : (const guint8 *) "", size), ==, 0);
}

static int
compare_seeds (gconstpointer a, gconstpointer b)
{
  return g_bytes_compare (*(GBytes *const *) a, *(GBytes *const *) b);
}

static void
test_mutations (gconstpointer name)
{
  g_autoptr (GPtrArray) seeds = load_seeds (name);
  g_autoptr (GRand) dice = g_rand_new_with_seed (1);

  g_assert_cmpuint (seeds->len, >, 0);
  g_ptr_array_sort (seeds, compare_seeds);
  for (guint round = 0; round < N_ROUNDS; round++)
    {
      GBytes *seed = g_ptr_array_index (seeds, round % seeds->len);
      g_autoptr (GString) input =
          g_string_new_len (g_bytes_get_data (seed, NULL), (gssize) g_bytes_get_size (seed));

      for (guint n = round < seeds->len ? 0 : 1 + below (dice, MAX_EDITS); n > 0; n--)
        edit (input, dice, g_ptr_array_index (seeds, below (dice, seeds->len)));
      feed (input->str, MIN (input->len, MAX_SIZE));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_assert_cmpint (argc, ==, 2);
  g_test_add_data_func ("/mutations", argv[1], test_mutations);
  return g_test_run ();
}
