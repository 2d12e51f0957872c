/* Their layout is not documented, and does not matter here. With driver 580 they lie in a mapping
 * of 2 MiB; larger ones hold commands. The GPU's registers are mapped from other files, and are
 * never read. */

#include "core/capture/lw-driver-pages.h"

#include <fcntl.h>
#include <unistd.h>

#define MAX_MAPPING (2 << 20)
#define MAX_TOTAL (128 << 20)

static guint64
hash_words (guint64 hash, const guint64 *words, gssize size)
{
  for (gssize i = 0; i < size / (gssize) sizeof *words; i++)
    hash = (hash ^ hash >> 32 ^ words[i]) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
  return hash;
}

/* process_vm_readv() refuses a device's mappings. */
guint64
lw_driver_pages_hash (int pid)
{
  g_autofree char *maps_path = g_strdup_printf ("/proc/%d/maps", pid);
  g_autofree char *memory_path = g_strdup_printf ("/proc/%d/mem", pid);
  g_autofree guint64 *words = g_malloc (MAX_MAPPING);
  g_autofree char *maps = NULL;
  g_auto (GStrv) lines = NULL;
  guint64 total = 0;
  guint64 hash = 0;
  int fd;

  if (!g_file_get_contents (maps_path, &maps, NULL, NULL) ||
      (fd = open (memory_path, O_RDONLY | O_CLOEXEC)) < 0)
    return 0;

  lines = g_strsplit (maps, "\n", -1);
  for (char **line = lines; *line != NULL && total < MAX_TOTAL; line++)
    if (g_str_has_suffix (*line, " /dev/nvidiactl"))
      {
        char *at;
        guint64 start = g_ascii_strtoull (*line, &at, 16);
        guint64 size = g_ascii_strtoull (at + 1, &at, 16) - start;

        if (size > MAX_MAPPING || !g_str_has_prefix (at, " rw-s"))
          continue;
        hash = hash_words (hash, words, pread (fd, words, size, (off_t) start));
        total += size;
      }
  close (fd);
  return hash;
}
