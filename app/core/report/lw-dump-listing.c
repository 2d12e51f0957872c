#include "core/report/lw-dump-listing.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "core/base/lw-file-access.h"
#include "core/base/lw-text.h"
#include "recorder/lw-recorder-format.h"

#define DUMP_SUFFIX ".nvcudmp"
#define PACKED_SUFFIX ".xz"
#define STACKS_SUFFIX ".json"
/* Enough for a folder for each node, with one for each rank in it. */
#define MAX_DEPTH 2

typedef struct
{
  LwDumpListing *listing;
  GHashTable *taken; /* the set of the files that a process has */
} Lister;

static int
match_number (const char *pattern, const char *text)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, LW_REGEX_BYTES | G_REGEX_CASELESS, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  g_autofree char *digits = NULL;

  if (!g_regex_match (regex, text, 0, &match))
    return LW_NO_RANK;
  digits = g_match_info_fetch (match, 1);
  /* With two, nothing says which it is. */
  return g_match_info_next (match, NULL) ? LW_NO_RANK : (int) g_ascii_strtoll (digits, NULL, 10);
}

int
lw_rank_from_path (const char *path)
{
  g_autofree char *name = g_path_get_basename (path);
  int rank = match_number (
      "(?<![a-z])(?<!local[-_.]|node[-_.]|[tpde]p[-_.])rank[-_.=]?(\\d{1,6})(?![a-z\\d])", name);

  return rank != LW_NO_RANK ? rank : match_number ("/rank[-_.=]?(\\d{1,6})/[^/]*\\z", path);
}

static char *
remove_suffix (const char *path, const char *suffix)
{
  return g_strndup (path, strlen (path) - (g_str_has_suffix (path, suffix) ? strlen (suffix) : 0));
}

/* NULL unless there is such a file. */
static char *
find_file (const char *stem, const char *suffix)
{
  g_autofree char *path = g_strconcat (stem, suffix, NULL);

  return lw_file_test (path, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer (&path) : NULL;
}

static LwDumpedProcess *
add_process (Lister *self, const char *label)
{
  LwRank *rank = lw_dumped_rank_new (label);

  g_ptr_array_add (self->listing->ranks, rank);
  return rank->data;
}

/* The files of one process differ only in their suffixes. */
static void
add_files (Lister *self, const char *path, const char *label)
{
  gboolean is_stacks =
      g_str_has_suffix (path, STACKS_SUFFIX) && lw_file_test (path, G_FILE_TEST_EXISTS);
  g_autofree char *stem = remove_suffix (path, is_stacks ? STACKS_SUFFIX : DUMP_SUFFIX);
  g_autofree char *dump = is_stacks ? find_file (stem, DUMP_SUFFIX) : g_strdup (path);
  g_autofree char *label_stem = remove_suffix (label, STACKS_SUFFIX);
  g_autofree char *dump_label = g_strconcat (label_stem, DUMP_SUFFIX, NULL);
  LwDumpedProcess *process;

  if (!g_hash_table_add (self->taken, g_strdup (dump != NULL ? dump : path)))
    return;

  process = add_process (self, is_stacks && dump != NULL ? dump_label : label);
  process->stacks = is_stacks ? g_strdup (path) : find_file (stem, STACKS_SUFFIX);
  process->record = dump != NULL ? find_file (dump, LW_RECORDER_SUFFIX) : NULL;
  if (process->record == NULL)
    process->record = find_file (stem, LW_RECORDER_SUFFIX);
  process->dump = g_steal_pointer (&dump);
  lw_rank_at (self->listing->ranks, self->listing->ranks->len - 1)->number =
      lw_rank_from_path (path);
}

/* A dump may have any name, and one that the driver could not finish may be empty. */
static gboolean
is_dump (const char *path)
{
  g_autofree char *unpacked = remove_suffix (path, PACKED_SUFFIX);
  g_autoptr (LwElfFile) file = NULL;
  const GElf_Ehdr *header;

  if (g_str_has_suffix (unpacked, DUMP_SUFFIX))
    return g_str_equal (unpacked, path) || !lw_file_test (unpacked, G_FILE_TEST_EXISTS);
  if (!lw_file_test (path, G_FILE_TEST_IS_REGULAR) ||
      (file = lw_elf_file_open (path, NULL)) == NULL)
    return FALSE;

  header = lw_elf_file_get_header (file);
  return (header->e_type == ET_CORE && header->e_machine == EM_CUDA) ||
         (g_bytes_get_size (lw_elf_file_get_bytes (file)) == 0 &&
          lw_text_matches (path, "core_?dump[^/]*\\z"));
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return strverscmp (*(char *const *) a, *(char *const *) b);
}

/* Without the hidden ones, and with "rank-2" before "rank-10". */
static GPtrArray *
list_names (const char *folder)
{
  g_auto (GStrv) all = lw_file_list (folder);
  GPtrArray *names = g_ptr_array_new_with_free_func (g_free);

  for (char **name = all; *name != NULL; name++)
    if (**name != '.')
      g_ptr_array_add (names, g_strdup (*name));
  g_ptr_array_sort (names, compare_names);
  return names;
}

/* @prefix leads from the folder that was named to this one. */
static void
add_folder (Lister *self, const char *folder, const char *prefix, guint depth_left)
{
  g_autoptr (GPtrArray) names = list_names (folder);

  if (!lw_file_can_access (folder, R_OK | X_OK))
    {
      const char *cause = g_strerror (errno);

      add_process (self, *prefix != '\0' ? prefix : folder)->error = g_strconcat (cause, ".", NULL);
    }

  for (guint i = 0; i < names->len; i++)
    {
      g_autofree char *path = g_build_filename (folder, names->pdata[i], NULL);
      g_autofree char *label = g_build_filename (prefix, names->pdata[i], NULL);

      if (!lw_file_test (path, G_FILE_TEST_IS_DIR))
        {
          if (g_str_has_suffix (path, STACKS_SUFFIX) ? *prefix == '\0' : is_dump (path))
            add_files (self, path, label);
        }
      else if (depth_left > 0 && !lw_file_test (path, G_FILE_TEST_IS_SYMLINK))
        add_folder (self, path, label, depth_left - 1);
    }
}

static void
add_named_folder (Lister *self, const char *folder, gboolean is_capture)
{
  g_autoptr (LwCaptureSummary) capture = lw_capture_summary_read (folder, NULL);

  /* The folders in a capture are other captures. */
  add_folder (self, folder, "", capture != NULL || is_capture ? 0 : MAX_DEPTH);
  if (capture != NULL && self->listing->capture == NULL)
    {
      self->listing->capture = g_steal_pointer (&capture);
      self->listing->capture_folder = g_strdup (folder);
    }
}

gboolean
lw_path_is_of_many (const char *path)
{
  g_autofree char *name = g_path_get_basename (path);

  return g_str_equal (name, LW_SUMMARY_NAME) || lw_file_test (path, G_FILE_TEST_IS_DIR);
}

static void
add_path (Lister *self, const char *path)
{
  g_autofree char *name = g_path_get_basename (path);
  g_autofree char *folder = NULL;

  if (lw_path_is_of_many (path) && lw_file_test (path, G_FILE_TEST_EXISTS))
    {
      folder = lw_file_test (path, G_FILE_TEST_IS_DIR) ? lw_capture_find_latest (path)
                                                       : g_path_get_dirname (path);
      add_named_folder (self, folder, !g_str_equal (folder, path));
    }
  /* A shell's pattern takes in the records too. */
  else if (!g_str_has_suffix (path, LW_RECORDER_SUFFIX))
    add_files (self, path, name);
}

/* Labels that are not unique get the name of their folder. */
static void
lengthen_labels (GPtrArray *ranks)
{
  g_autoptr (GHashTable) counts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < ranks->len; i++)
    {
      const char *label = lw_rank_get_dumped (lw_rank_at (ranks, i))->label;

      g_hash_table_insert (
          counts, g_strdup (label),
          GUINT_TO_POINTER (GPOINTER_TO_UINT (g_hash_table_lookup (counts, label)) + 1));
    }

  for (guint i = 0; i < ranks->len; i++)
    {
      LwDumpedProcess *process = lw_rank_get_dumped (lw_rank_at (ranks, i));
      const char *path = process->dump != NULL ? process->dump : process->stacks;
      const char *start;

      if (path == NULL || GPOINTER_TO_UINT (g_hash_table_lookup (counts, process->label)) == 1)
        continue;
      start = g_strrstr_len (path, (gssize) (strlen (path) - strlen (process->label) - 1), "/");
      lw_text_set (&process->label, start != NULL ? start + 1 : path);
    }
}

void
lw_dump_listing_init (LwDumpListing *self, const char *const *paths)
{
  g_autoptr (GHashTable) taken = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Lister lister = { self, taken };

  *self = (LwDumpListing){ lw_rank_array_new () };
  for (; *paths != NULL; paths++)
    {
      g_autofree char *path = g_canonicalize_filename (*paths, NULL);

      add_path (&lister, path);
    }
  lengthen_labels (self->ranks);
}

void
lw_dump_listing_clear (LwDumpListing *self)
{
  g_clear_pointer (&self->ranks, g_ptr_array_unref);
  g_clear_pointer (&self->capture, lw_capture_summary_free);
  g_clear_pointer (&self->capture_folder, g_free);
}

gboolean
lw_is_dump_folder (const char *path)
{
  g_autofree char *latest = lw_capture_find_latest (path);
  g_autoptr (LwCaptureSummary) capture = lw_capture_summary_read (latest, NULL);
  g_autoptr (GPtrArray) names = list_names (path);
  gboolean has_dump = capture != NULL;

  for (guint i = 0; i < names->len; i++)
    if (capture == NULL &&
        lw_text_matches (names->pdata[i], "\\.(cu|c|cc|cpp|cxx|py)\\z|^Makefile\\z"))
      return FALSE;
  for (guint i = 0; !has_dump && i < names->len; i++)
    {
      g_autofree char *file = g_build_filename (path, names->pdata[i], NULL);

      has_dump = is_dump (file);
    }
  return has_dump;
}
