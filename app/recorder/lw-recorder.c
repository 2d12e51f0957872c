#include "recorder/lw-recorder.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define PREFETCHED_BYTES 512

LwRecorder lw_recorder = { PTHREAD_MUTEX_INITIALIZER };
volatile uint64_t lanewise_stop_launch;

static struct
{
  bool is_read;
  char folder[PATH_MAX - 32];
  size_t limit;
} settings;

static LW_THREAD_LOCAL uint32_t thread_id;
/* More than 1 if a signal handler forks while this thread has the lock. */
static LW_THREAD_LOCAL volatile int lock_depth;

/* Programs such as shells define getenv() and its like themselves. */
static char **
find_variable (const char *name)
{
  size_t length = strlen (name);

  for (char **variable = environ; variable != NULL && *variable != NULL; variable++)
    if (strncmp (*variable, name, length) == 0 && (*variable)[length] == '=')
      return variable;
  return NULL;
}

static char *
get_variable (const char *name)
{
  char **variable = find_variable (name);

  return variable != NULL ? *variable + strlen (name) + 1 : NULL;
}

static uint64_t
get_number (const char *name)
{
  uint64_t number = 0;

  for (const char *digit = get_variable (name); digit != NULL && *digit >= '0' && *digit <= '9';
       digit++)
    number = 10 * number + (*digit - '0');
  return number;
}

static void
remove_variable (const char *name)
{
  for (char **variable = find_variable (name); variable != NULL && *variable != NULL; variable++)
    variable[0] = variable[1];
}

static void
restore_environment (void)
{
  char *original = get_variable (LW_RECORDER_RESTORE_VARIABLE);
  char **preload = find_variable ("LD_PRELOAD");

  if (original == NULL)
    return;
  if (*original != '\0' && preload != NULL)
    *preload = original;
  else
    remove_variable ("LD_PRELOAD");
  remove_variable (LW_RECORDER_RESTORE_VARIABLE);
  remove_variable (LW_RECORDER_FOLDER_VARIABLE);
  remove_variable (LW_RECORDER_LIMIT_VARIABLE);
  remove_variable (LW_RECORDER_STOP_VARIABLE);
}

/* A fork takes it too. Whoever has it may be in dl_iterate_phdr(), whose own lock would then stay
 * taken in the child. */
static void
take_lock (void)
{
  if (lock_depth++ == 0)
    pthread_mutex_lock (&lw_recorder.lock);
}

/* The child gets a file of its own. */
static void
on_fork_child (void)
{
  lw_file_close (&lw_recorder.file, lw_recorder.limit);
  lw_map_clear (&lw_recorder.map);
  lw_recorder = (LwRecorder){ PTHREAD_MUTEX_INITIALIZER };
  thread_id = 0;
  lock_depth--;
}

/* Another library's constructor may use CUDA before this one has run. */
__attribute__ ((constructor)) static void
read_settings (void)
{
  const char *folder = get_variable (LW_RECORDER_FOLDER_VARIABLE);

  if (settings.is_read)
    return;
  settings.is_read = true;
  if (folder != NULL && *folder == '/' && strlen (folder) < sizeof settings.folder)
    memcpy (settings.folder, folder, strlen (folder));
  lanewise_stop_launch = get_number (LW_RECORDER_STOP_VARIABLE);
  settings.limit = get_number (LW_RECORDER_LIMIT_VARIABLE);
  if (settings.limit < LW_RECORDER_MIN_LIMIT || settings.limit > LW_RECORDER_MAX_LIMIT)
    settings.limit = LW_RECORDER_MAX_LIMIT;
  restore_environment ();
  pthread_atfork (take_lock, lw_recorder_unlock, on_fork_child);
}

__attribute__ ((weak)) const char *
lw_recorder_prepare_folder (void)
{
  return settings.folder;
}

static int
create_file (LwRecorder *self)
{
  const char *folder;
  struct timespec now;
  int number;

  read_settings ();
  folder = lw_recorder_prepare_folder ();
  if (*folder == '\0')
    return ENOENT;
  self->limit = settings.limit;
  (void) snprintf (self->path, sizeof self->path, "%s/%d" LW_RECORDER_SUFFIX, folder, getpid ());
  number = lw_file_create (&self->file, self->path, self->limit);
  if (number != 0)
    return number;

  clock_gettime (CLOCK_REALTIME, &now);
  *self->file.header =
      (LwFileHeader){ LW_RECORDER_MAGIC, LW_RECORDER_VERSION, getpid (), sizeof (LwFileHeader),
                      now.tv_sec * UINT64_C (1000000000) + now.tv_nsec };
  return 0;
}

bool
lw_recorder_lock (void)
{
  LwRecorder *self = &lw_recorder;
  int number = 0;

  take_lock ();
  /* The last quarter is for what is written before the lock is next taken. */
  if (!self->is_off && self->file.header == NULL)
    number = create_file (self);
  else if (!self->is_off && self->file.header->length > self->limit / 4 * 3)
    number = lw_recorder_compact (self);
  if (number != 0)
    lw_recorder_fail (number);
  if (!self->is_off)
    return true;
  lw_recorder_unlock ();
  return false;
}

void
lw_recorder_unlock (void)
{
  if (lock_depth == 1)
    pthread_mutex_unlock (&lw_recorder.lock);
  lock_depth--;
}

uint32_t
lw_recorder_get_thread (void)
{
  if (thread_id == 0)
    thread_id = syscall (SYS_gettid);
  return thread_id;
}

LwItem
lw_recorder_copy (LwSpace space, uint64_t key)
{
  LwItem copy = { 0 };
  const LwItem *item;

  if (!lw_recorder_lock ())
    return copy;
  item = lw_recorder_find (space, key);
  if (item != NULL)
    copy = *item;
  lw_recorder_unlock ();
  return copy;
}

void
lw_recorder_fail (int number)
{
  __atomic_store_n (&lw_recorder.is_off, true, __ATOMIC_RELAXED);
  if (lw_recorder.file.header != NULL)
    lw_recorder.file.header->failure = number;
}

static LwEntry *
get_next_entry (void)
{
  return (LwEntry *) ((char *) lw_recorder.file.header + lw_recorder.file.header->length);
}

void *
lw_recorder_begin (LwEntry *entry, size_t size, size_t tail_size)
{
  LwRecorder *self = &lw_recorder;
  size_t whole = (size + tail_size + 7) / 8 * 8;
  int number;

  if (self->is_off)
    return NULL;
  number =
      lw_file_reserve (&self->file, self->path, self->file.header->length + whole, self->limit);
  if (number != 0)
    {
      lw_recorder_fail (number);
      return NULL;
    }
  entry->size = whole;
  entry->id = ++self->last_id;
  return (char *) memcpy (get_next_entry (), entry, size) + size;
}

uint64_t
lw_recorder_commit (void)
{
  LwFileHeader *header = lw_recorder.file.header;

  __atomic_store_n (&header->length, header->length + get_next_entry ()->size, __ATOMIC_RELEASE);
  /* The next unlock would otherwise wait for these lines. */
  for (size_t ahead = 0; ahead < PREFETCHED_BYTES; ahead += 64)
    __builtin_prefetch ((char *) get_next_entry () + ahead, 1);
  return lw_recorder.last_id;
}

uint64_t
lw_recorder_append (LwEntry *entry, size_t size, const void *tail, size_t tail_size)
{
  void *room = lw_recorder_begin (entry, size, tail_size);

  if (room == NULL)
    return 0;
  if (tail_size > 0)
    memcpy (room, tail, tail_size);
  return lw_recorder_commit ();
}

uint64_t
lw_recorder_define (LwEntry *entry, size_t size, const void *tail, size_t tail_size)
{
  uint64_t hash = lw_hash_bytes (lw_hash_bytes (0, entry, size), tail, tail_size);
  LwItem *item = lw_recorder_add (LW_SPACE_DEFINITION, hash);

  if (item->id == 0)
    item->id = lw_recorder_append (entry, size, tail, tail_size);
  return item->id;
}

LwItem *
lw_recorder_add (LwSpace space, uint64_t key)
{
  static LwItem dummy;
  LwItem *item = lw_map_add (&lw_recorder.map, space, key);

  if (item != NULL)
    return item;
  lw_recorder_fail (ENOMEM);
  return &dummy;
}

LwItem *
lw_recorder_find (LwSpace space, uint64_t key)
{
  return lw_map_find (&lw_recorder.map, space, key);
}

void
lw_recorder_append_end (uint64_t subject, uint64_t stack)
{
  LwEndEntry end = { { LW_ENTRY_END, .stack = stack }, subject };

  if (subject != 0)
    lw_recorder_append (&end.entry, sizeof end, NULL, 0);
}

void
lw_recorder_end_owned (LwSpace space, uint64_t owner, uint64_t stack)
{
  LwMap *map = &lw_recorder.map;

  for (size_t i = 0; i < map->capacity; i++)
    while (map->items[i].space == space && map->items[i].owner == owner)
      {
        lw_recorder_append_end (map->items[i].id, stack);
        lw_map_remove (map, &map->items[i]);
      }
}
