#include "core/base/lw-far-files.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/lw-machine-private.h"
#include "core/base/lw-scratch.h"

#define BLOCK_SIZE 65536
#define MAX_BLOCKS_AT_ONCE 64
#define MAX_PATHS_AT_ONCE 4096
/* A larger file would take more than 16 MB to keep track of. */
#define MAX_FILE_SIZE (G_GINT64_CONSTANT (1) << 40)

typedef struct
{
  LwFileStatus status;
  char *real;
  gboolean is_stale;

  char *copy;     /* NULL until something is read */
  guint8 *blocks; /* whether each is in the copy */
} Entry;

struct _LwFarFiles
{
  LwMachine *machine;
  GMutex lock; /* never held while the machine is asked */
  GHashTable *entries;
  LwScratch *folder;
  guint n_copies;
};

static void
drop_copy (Entry *entry)
{
  if (entry->copy != NULL)
    unlink (entry->copy);
  g_clear_pointer (&entry->copy, g_free);
  g_clear_pointer (&entry->blocks, g_free);
}

static void
entry_free (gpointer data)
{
  Entry *entry = data;

  drop_copy (entry);
  g_free (entry->real);
  g_free (entry);
}

LwFarFiles *
lw_far_files_new (LwMachine *machine)
{
  LwFarFiles *self = g_new0 (LwFarFiles, 1);

  self->machine = machine;
  g_mutex_init (&self->lock);
  self->entries = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, entry_free);
  return self;
}

void
lw_far_files_free (LwFarFiles *self)
{
  g_hash_table_unref (self->entries);
  g_clear_pointer (&self->folder, lw_scratch_free);
  g_mutex_clear (&self->lock);
  g_free (self);
}

gboolean
lw_far_files_is_volatile (LwFarFiles *self, const char *path)
{
  return g_str_has_prefix (path, "/proc/") ||
         (lw_machine_is_connected (self->machine) &&
          g_str_has_prefix (path, lw_machine_get_scratch (self->machine)));
}

static void
store (LwFarFiles *self, const char *path, const LwFileStatus *status, const char *real)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  Entry *entry = g_hash_table_lookup (self->entries, path);

  if (entry == NULL)
    g_hash_table_insert (self->entries, g_strdup (path), entry = g_new0 (Entry, 1));
  if (entry->status.modified != status->modified || entry->status.size != status->size ||
      entry->status.inode != status->inode)
    drop_copy (entry);
  g_free (entry->real);
  entry->real = g_strdup (*real == '/' ? real : path);
  entry->status = *status;
  entry->is_stale = FALSE;
}

/* Without a connection, what was known stays. */
static void
ask (LwFarFiles *self, const GPtrArray *paths)
{
  for (guint first = 0; first < paths->len; first += MAX_PATHS_AT_ONCE)
    {
      guint end = MIN (paths->len, first + MAX_PATHS_AT_ONCE);
      g_auto (LwMessage) request = { LW_REQUEST_STAT };
      g_auto (LwMessage) reply = { 0 };
      LwFileStatus status;

      for (guint i = first; i < end; i++)
        lw_buffer_append_string (&request.data, paths->pdata[i]);
      lw_machine_ask (self->machine, &request, &reply);
      for (guint i = first; i < end && reply.data.size > sizeof status; i++)
        {
          const char *real = reply.data.data + sizeof status;

          memcpy (&status, reply.data.data, sizeof status);
          store (self, paths->pdata[i], &status, real);
          lw_buffer_take (&reply.data, MIN (sizeof status + strlen (real) + 1, reply.data.size));
        }
    }
}

/* Those that are stale come along, as they are likely to be wanted again. */
void
lw_far_files_prefetch (LwFarFiles *self, const GPtrArray *paths)
{
  g_autoptr (GPtrArray) wanted = g_ptr_array_new_with_free_func (g_free);
  gboolean has_stale = FALSE;
  GHashTableIter iter;
  const char *path;
  Entry *entry;

  if (!lw_machine_is_connected (self->machine))
    return;

  g_mutex_lock (&self->lock);
  for (guint i = 0; i < paths->len; i++)
    if ((entry = g_hash_table_lookup (self->entries, paths->pdata[i])) == NULL)
      g_ptr_array_add (wanted, g_strdup (paths->pdata[i]));
    else
      has_stale |= entry->is_stale;
  g_hash_table_iter_init (&iter, self->entries);
  while (has_stale && g_hash_table_iter_next (&iter, (gpointer *) &path, (gpointer *) &entry))
    if (entry->is_stale)
      g_ptr_array_add (wanted, g_strdup (path));
  g_mutex_unlock (&self->lock);
  ask (self, wanted);
}

void
lw_far_files_refresh (LwFarFiles *self, const char *path)
{
  ask (self, &(GPtrArray){ (gpointer *) &path, 1 });
}

char *
lw_far_files_query (LwFarFiles *self, const char *path, LwFileStatus *status)
{
  const GPtrArray one = { (gpointer *) &path, 1 };
  g_autoptr (GMutexLocker) locker = NULL;
  const Entry *entry;

  (lw_far_files_is_volatile (self, path) ? ask : lw_far_files_prefetch) (self, &one);
  locker = g_mutex_locker_new (&self->lock);
  entry = g_hash_table_lookup (self->entries, path);
  *status = entry != NULL ? entry->status : (LwFileStatus){ ENOTCONN };
  return g_strdup (entry != NULL ? entry->real : path);
}

/* Several paths may lead to one file. */
void
lw_far_files_forget (LwFarFiles *self, const char *path)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  GHashTableIter iter;
  const char *known;
  Entry *entry;

  g_hash_table_iter_init (&iter, self->entries);
  while (g_hash_table_iter_next (&iter, (gpointer *) &known, (gpointer *) &entry))
    entry->is_stale |= path == NULL || g_str_equal (known, path) || g_str_equal (entry->real, path);
}

/* These are called with the lock held, and are FALSE with errno set. */

static gboolean
make_copy (LwFarFiles *self, Entry *entry)
{
  g_autofree char *path = NULL;
  gboolean is_made;
  int fd;

  errno = entry->status.error;
  if (errno == 0 && !S_ISREG (entry->status.mode))
    errno = S_ISDIR (entry->status.mode) ? EISDIR : EINVAL;
  if (errno == 0 && (entry->status.size < 0 || entry->status.size > MAX_FILE_SIZE))
    errno = EFBIG;
  if (errno != 0 || entry->copy != NULL)
    return errno == 0;

  if (self->folder == NULL &&
      (self->folder = lw_scratch_new ("lanewise-files-XXXXXX", NULL)) == NULL)
    return FALSE;
  path = g_strdup_printf ("%s/%u", self->folder->path, ++self->n_copies);
  if ((fd = open (path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600)) < 0)
    return FALSE;
  is_made = ftruncate (fd, entry->status.size) == 0;
  close (fd);
  if (is_made)
    {
      entry->copy = g_steal_pointer (&path);
      entry->blocks = g_malloc0 ((gsize) entry->status.size / BLOCK_SIZE + 1);
    }
  return is_made;
}

static gboolean
fill_blocks (LwFarFiles *self, const char *path, Entry *entry, gint64 first, gint64 count)
{
  gint64 size = MIN (count * BLOCK_SIZE, entry->status.size - first * BLOCK_SIZE);
  g_auto (LwMessage) request = { LW_REQUEST_READ, { first * BLOCK_SIZE, size } };
  g_auto (LwMessage) reply = { 0 };
  g_autofree char *copy = g_strdup (entry->copy);
  gboolean is_done;
  int fd;

  lw_buffer_append_string (&request.data, path);
  g_mutex_unlock (&self->lock);
  is_done = lw_machine_ask (self->machine, &request, &reply);
  g_mutex_lock (&self->lock);
  if (!is_done)
    return FALSE;

  /* Parts of two versions must never meet. */
  errno = ESTALE;
  entry->is_stale |= reply.numbers[0] != entry->status.modified || reply.data.size != (gsize) size;
  if (g_strcmp0 (copy, entry->copy) != 0 || reply.numbers[0] != entry->status.modified ||
      reply.data.size != (gsize) size || (fd = open (copy, O_WRONLY | O_CLOEXEC)) < 0)
    return FALSE;
  errno = ENOSPC;
  if ((is_done = pwrite (fd, reply.data.data, (gsize) size, first * BLOCK_SIZE) == size))
    memset (entry->blocks + first, TRUE, (gsize) count);
  close (fd);
  return is_done;
}

char *
lw_far_files_fetch (LwFarFiles *self, const char *path, guint64 offset, guint64 size)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  Entry *entry = g_hash_table_lookup (self->entries, path);
  gint64 end;

  errno = ENOTCONN;
  if (entry == NULL || !make_copy (self, entry))
    return NULL;

  offset = MIN (offset, (guint64) entry->status.size);
  size = MIN (size, (guint64) entry->status.size - offset);
  end = size > 0 ? (gint64) (offset + size - 1) / BLOCK_SIZE + 1 : 0;
  for (gint64 block = (gint64) offset / BLOCK_SIZE, count; block < end; block += MAX (count, 1))
    {
      for (count = 0;
           count < MIN (MAX_BLOCKS_AT_ONCE, end - block) && !entry->blocks[block + count];)
        count++;
      if (count > 0 && !fill_blocks (self, path, entry, block, count))
        return NULL;
    }
  return g_strdup (entry->copy);
}
