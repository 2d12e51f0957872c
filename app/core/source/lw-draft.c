/* Where the unsaved text of a source file is kept. Each Lanewise that has the file open has a draft
 * of its own, and holds one byte of a lock file for it until it exits. */

#include "core/source/lw-draft.h"

#include <errno.h>
#include <fcntl.h>

#define MAX_DRAFTS 16

static int
open_lock_file (void)
{
  g_autofree char *folder = g_build_filename (g_get_user_state_dir (), "lanewise", NULL);
  g_autofree char *path = g_build_filename (folder, "drafts.lock", NULL);

  g_mkdir_with_parents (folder, 0700);
  return open (path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
}

/* Without locks, every draft counts as free. */
static gboolean
claim (const char *draft)
{
  static int fd = -1; /* closing it would release every lock */
  g_autofree char *name = g_path_get_basename (draft);
  struct flock lock = { .l_type = F_WRLCK, .l_start = g_str_hash (name), .l_len = 1 };

  if (fd < 0)
    fd = open_lock_file ();
  return fd < 0 || fcntl (fd, F_SETLK, &lock) == 0 || (errno != EAGAIN && errno != EACCES);
}

static char *
claim_first (const char *first, gboolean must_exist)
{
  for (guint i = 1; i <= MAX_DRAFTS; i++)
    {
      g_autofree char *draft = i > 1 ? g_strdup_printf ("%s-%u", first, i) : g_strdup (first);

      if ((!must_exist || g_file_test (draft, G_FILE_TEST_EXISTS)) && claim (draft))
        return g_steal_pointer (&draft);
    }
  return NULL;
}

char *
lw_draft_claim_path (const char *source_path)
{
  g_autofree char *key = g_compute_checksum_for_string (G_CHECKSUM_SHA256, source_path, -1);
  g_autofree char *first =
      g_build_filename (g_get_user_state_dir (), "lanewise", "drafts-1", key, NULL);
  char *left_behind = claim_first (first, TRUE);

  return left_behind != NULL ? left_behind : claim_first (first, FALSE);
}
