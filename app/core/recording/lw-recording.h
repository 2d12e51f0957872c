#pragma once

#include "core/base/lw-focus.h"
#include "core/recording/lw-host-stack.h"
#include "recorder/lw-recorder-format.h"

/* What the recorder has seen a process do: see docs/recorder.md. Get it with
 * lw_inferior_read_recording(). All that it hands out lasts as long as it does, and is only ever
 * changed by being ended. */
typedef struct _LwRecording LwRecording;

/* Each of the things below begins with this. Times only tell what came first. */
typedef struct
{
  guint64 time;
  guint64 end_time;       /* when it was freed, destroyed or replaced; 0 while it is alive */
  LwHostStack *stack;     /* may be NULL */
  LwHostStack *end_stack; /* may be NULL */
} LwLifetime;

typedef struct
{
  LwLifetime life;
  guint64 number; /* from 1, so the same in a run that goes alike; tensors are counted apart */
  guint64 address;
  guint64 size; /* as asked for; a tensor's has been rounded up by PyTorch */
  LwAllocationKind kind;
  int device; /* or -1 */
} LwMemoryBlock;

typedef struct
{
  LwLifetime life;
  guint64 number; /* 0 for one whose creation was not seen, as a default stream's is not */
  guint64 handle; /* perhaps LW_STREAM_LEGACY or LW_STREAM_PER_THREAD */
  int device;
  guint thread; /* of a per-thread stream, else 0 */
  int priority;
  gboolean is_non_blocking;
  guint64 finished_until; /* a time; see lw_recording_has_finished() */
} LwStream;

typedef struct
{
  LwLifetime life;
  guint64 number;
  guint64 handle;
  const char *source; /* its file, or the program or library that embeds it; "" if there is none */
} LwModule;

typedef struct
{
  LwLifetime life;
  guint64 handle;
  const LwModule *module; /* may be NULL */
  const char *symbol;     /* mangled */
  const LwParameterSlot
      *parameters; /* NULL before its first launch, and with a driver before 12.4 */
  guint n_parameters;
} LwGpuFunction;

typedef struct
{
  const LwGpuFunction *function; /* may be NULL */
  LwDim3 grid;
  LwDim3 block;
  guint shared_bytes;
  guint n_argument_bytes;  /* 0 if they are not known; a launch keeps only the first 512 */
  const guint8 *arguments; /* as in the kernel's parameter space */
} LwInvocation;

typedef struct _LwGraph LwGraph;

/* Its stack is where it was captured or added, or last given arguments. */
typedef struct
{
  LwLifetime life;
  const LwGraph *graph;
  guint64 captured; /* the time of that; 0 if it is not known */
  guint index;
  guint type; /* a CUgraphNodeType */
  LwInvocation invocation;
} LwGraphNode;

#define LW_NODE_KERNEL 0

/* An executable graph. An update ends it, with no stack, and begins one of the same number. */
struct _LwGraph
{
  LwLifetime life;
  guint64 number;
  guint64 handle;
  GPtrArray *nodes; /* with those that have been replaced, which have ended */
};

/* Of a kernel, or of a graph with kernels. Those that the driver refused are left out. */
typedef struct
{
  LwLifetime life;
  guint64 number;    /* from 1, as for @launch() */
  guint64 n_kernels; /* it has this many numbers: one for each kernel of a graph */
  const LwStream *stream;
  const LwGraph *graph; /* NULL for a kernel, and for a graph that is no longer in the record */
  guint thread;
  LwInvocation invocation; /* empty for a graph */
} LwKernelLaunch;

/* A file that NVRTC was given. */
typedef struct
{
  const char *name;
  const char *text;
} LwRuntimeSource;

typedef enum
{
  LW_RECORDED_ALLOCATIONS,
  LW_RECORDED_STREAMS,
  LW_RECORDED_LAUNCHES,
  LW_RECORDED_GRAPHS,
  LW_RECORDED_MODULES,
  LW_RECORDED_FUNCTIONS,
  LW_RECORDED_SOURCES,
  LW_N_RECORDED_LISTS
} LwRecordedList;

/* lw-recording.c */

/* It blocks. What follows a damaged entry is left out, and the caveat says so. */
LwRecording *lw_recording_open (const char *path, GError **error);
LwRecording *lw_recording_new (GBytes *bytes, GError **error);
LwRecording *lw_recording_ref (LwRecording *self);
void lw_recording_unref (LwRecording *self);
/* Reads the little that has been appended to its file. FALSE if that has to be opened anew. */
gboolean lw_recording_catch_up (LwRecording *self);

/* Oldest first, with those that have ended. */
const GPtrArray *lw_recording_get_list (LwRecording *self, LwRecordedList list);
/* Whether old launches, and things that ended long ago, have been dropped to bound the file. */
gboolean lw_recording_has_dropped (LwRecording *self);
/* Whether the recorder switched itself off, or the file is damaged. What is listed as alive may
 * then have been freed, so the searches for the present find nothing. */
gboolean lw_recording_is_cut_short (LwRecording *self);
/* A sentence on why the lists may be incomplete, or NULL. */
char *lw_recording_dup_caveat (LwRecording *self);

/* lw-recording-symbols.c. These may wait, so only a fiber may call them. */

/* LwHostFrames, innermost first, without CUDA's own. Empty if @stack is NULL. */
const GPtrArray *lw_recording_get_frames (LwRecording *self, LwHostStack *stack);
/* Fills in the frames of all @stacks at once, which may hold NULL and repeats. */
void lw_recording_resolve (LwRecording *self, const GPtrArray *stacks);
/* A private copy that holds its functions and lines, and so needs no binaries. */
gboolean lw_recording_save (LwRecording *self, const char *path, GError **error);

/* lw-recording-search.c. A __device__ variable, and memory from malloc() in a kernel, lie in no
 * allocation. */

/* The live allocation that holds @address, and a tensor before its segment; or NULL. */
const LwMemoryBlock *lw_recording_find_live (LwRecording *self, guint64 address);
/* The same, as it was at @time. */
const LwMemoryBlock *lw_recording_find_at (LwRecording *self, guint64 address, guint64 time);
/* The one that holds @address or else held it last, also a freed tensor in a live segment. Failing
 * that, the one that lies nearest, however far. NULL if there are none. */
const LwMemoryBlock *lw_recording_find_nearest (LwRecording *self, guint64 address);
/* 0 inside; else 1 for the bytes next to it, and so on. */
guint64 lw_memory_block_get_distance (const LwMemoryBlock *self, guint64 address);
/* Whether the host has waited for it. */
gboolean lw_recording_has_finished (LwRecording *self, const LwKernelLaunch *launch);

/* The kernels of its graph as they were then, in the order of their numbers. Else empty. */
GPtrArray *lw_kernel_launch_list_nodes (const LwKernelLaunch *self);

typedef struct
{
  const LwKernelLaunch *launch;
  const LwGraphNode *node; /* NULL unless it is a graph's */
} LwLaunchMatch;

/* What is known of a running kernel. What is NULL or 0 matches anything. */
typedef struct
{
  const char *symbol; /* mangled */
  LwDim3 grid;
  LwDim3 block;
  const guint8 *arguments; /* only the bytes of its parameters are compared */
  gsize n_argument_bytes;
} LwLaunchQuery;

/* LwLaunchMatches for the latest launches that the kernel may be, oldest first. The host runs ahead
 * of the GPU, so with several, nothing says which it is. Those that have finished are left out. */
GArray *lw_recording_match_launches (LwRecording *self, const LwLaunchQuery *query);

/* lw-recording-text.c */

/* "#3", or "tensor #12". */
char *lw_memory_block_dup_name (const LwMemoryBlock *self);
/* "4 MiB", "1,000 bytes": never rounded to look exact. */
char *lw_format_exact_size (guint64 size);
/* In English, marked for translation: "Device", "Managed". */
const char *lw_allocation_kind_get_name (LwAllocationKind kind);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwRecording, lw_recording_unref)
