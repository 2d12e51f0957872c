#pragma once

#include <limits.h>
#include <pthread.h>

#include "recorder/lw-map.h"
#include "recorder/lw-recorder-format.h"

/* The library that is preloaded into the program. It uses libc alone, never calls malloc(), keeps
 * no descriptor open and prints nothing. When anything fails it switches itself off.
 *
 * Neither the driver nor the dynamic loader is called with the lock held, since either may be
 * waiting for a thread that wants it. */

#define LW_N_ELEMENTS(array) (sizeof (array) / sizeof *(array))
#define LW_POINTER(address) ((void *) (uintptr_t) (address)) // NOLINT(performance-no-int-to-ptr)
#define LW_EXPORT __attribute__ ((visibility ("default")))
#define LW_THREAD_LOCAL __thread __attribute__ ((tls_model ("initial-exec")))

/* The oldest versions, so that the library loads into programs on older systems than its own. */
#if defined(__x86_64__)
#define LW_GLIBC_BASE "GLIBC_2.2.5"
#else
#define LW_GLIBC_BASE "GLIBC_2.17"
#endif
__asm__(".symver dladdr, dladdr@" LW_GLIBC_BASE);
__asm__(".symver dlerror, dlerror@" LW_GLIBC_BASE);
__asm__(".symver dlopen, dlopen@" LW_GLIBC_BASE);
__asm__(".symver dlvsym, dlvsym@" LW_GLIBC_BASE);

/* The spaces of the recorder's map. An item's id is that of its entry. */
typedef enum
{
  LW_SPACE_ALLOCATION =
      1, /* by address; the owner is a context, the data its size, the flags its kind */
  LW_SPACE_TENSOR,
  LW_SPACE_STREAM,     /* the owner is a context */
  LW_SPACE_MODULE,     /* the owner is a context, if it is no library */
  LW_SPACE_FUNCTION,   /* the owner is a module's id, and the data an LwSignature */
  LW_SPACE_SIGNATURE,  /* by hash */
  LW_SPACE_GRAPH,      /* the owner is its number, and the data the count of its kernels */
  LW_SPACE_NODE,       /* by handle and graph; the owner is the graph's id, the data its index */
  LW_SPACE_CAPTURE,    /* by node; the owner is its function, the data a stack's id */
  LW_SPACE_PRIMARY,    /* by device; the data is its context */
  LW_SPACE_STACK,      /* by hash */
  LW_SPACE_DEFINITION, /* by hash: objects, Python's code, and unknown calls */
  LW_SPACE_SOURCE,     /* by hash */
} LwSpace;

typedef struct
{
  LwFileHeader *header; /* mapped as far as the limit */
  size_t reserved;      /* the bytes that the disk has room for */
} LwFile;

typedef struct
{
  pthread_mutex_t lock;
  bool is_off;
  char path[PATH_MAX];
  size_t limit;
  LwFile file;
  LwMap map;

  uint64_t last_id;
  uint64_t last_launch; /* an id */
  uint64_t n_allocations;
  uint64_t n_tensors;
  uint64_t n_streams;
  uint64_t n_modules;
  uint64_t n_launches;
  uint64_t n_graphs;
  uint64_t last_stack; /* an id, or 0; one operation of PyTorch takes the same several times */
  uint64_t last_stack_hash;
  unsigned n_ended_contexts;
  int n_captures; /* that are under way */
} LwRecorder;

extern LwRecorder lw_recorder;

LW_EXPORT extern volatile uint64_t lanewise_stop_launch;
LW_EXPORT void lanewise_before_launch (uint64_t number);

/* lw-recorder.c */

/* False, without the lock, if the recorder is off. The first call creates the file, and any may
 * compact it. */
bool lw_recorder_lock (void);
void lw_recorder_unlock (void);
/* Where the file is about to be created, or "". The library for captures has its own. */
const char *lw_recorder_prepare_folder (void);
uint32_t lw_recorder_get_thread (void);
/* A copy of an item, or zeros. It takes the lock. */
LwItem lw_recorder_copy (LwSpace space, uint64_t key);

/* These need the lock. */

void lw_recorder_fail (int number);
/* Writes the @size bytes at @entry, whose kind and stack are set, and then @tail. Returns its id,
 * or 0 on failure. */
uint64_t lw_recorder_append (LwEntry *entry, size_t size, const void *tail, size_t tail_size);
/* The same in two steps. Returns where the tail goes, zeroed, or NULL. */
void *lw_recorder_begin (LwEntry *entry, size_t size, size_t tail_size);
uint64_t lw_recorder_commit (void);
/* Appends it unless an equal one has been. */
uint64_t lw_recorder_define (LwEntry *entry, size_t size, const void *tail, size_t tail_size);
/* Never NULL: after a failure it is a dummy. */
LwItem *lw_recorder_add (LwSpace space, uint64_t key);
LwItem *lw_recorder_find (LwSpace space, uint64_t key);
void lw_recorder_append_end (uint64_t subject, uint64_t stack);
/* Forgets the items of @space that @owner has, and ends their entries. */
void lw_recorder_end_owned (LwSpace space, uint64_t owner, uint64_t stack);

/* lw-file.c. These return 0 or an errno. */

int lw_file_create (LwFile *self, const char *path, size_t limit);
/* Makes sure that the first @size bytes can be written. */
int lw_file_reserve (LwFile *self, const char *path, size_t size, size_t limit);
void lw_file_close (LwFile *self, size_t limit);

/* lw-compact.c */

/* Replaces the file by one with what is alive and what is recent. Returns 0 or an errno. */
int lw_recorder_compact (LwRecorder *self);
