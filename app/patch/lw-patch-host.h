#pragma once

/* The library that the driver loads through CUDA_INJECTION64_PATH. It patches each module, numbers
 * the launches, and writes down what the patch reports. It waits for the GPU only when the request
 * changes, so streams and graphs run as they would. */

#include <inttypes.h>
#include <pthread.h>
#include <sanitizer.h>
#include <stdbool.h>
#include <stdio.h>

#include "lw-patch.h"

/* The host cannot be further ahead of the GPU than this many launches. */
#define N_LAUNCHES (1 << 16)

/* Writes down a failure of the API. */
#define CHECK(call) lw_log_check (call, #call)

typedef struct Module Module;
typedef struct Function Function;
typedef struct Context Context;

struct Function
{
  Function *next;
  Module *module;
  char *name;
  CUfunction handle; /* of a kernel */
  uint64_t start;
  uint64_t size;
  bool has_bulk_stores;
  uint32_t graph;   /* the last that has launched it, as in a launch */
  uint32_t n_nodes; /* how often that has */
  unsigned id;      /* 0 until it has been written down */
};

struct Module
{
  Module *next;
  CUmodule handle; /* NULL once it is unloaded */
  char *image;     /* NULL if the driver has given none */
  bool is_written;
  bool is_shared_patched;
  size_t size;
  unsigned id;
  Function *functions;
  Function *callees; /* those that are not kernels, and have not been loaded yet */
};

struct Context
{
  Context *next;
  CUcontext handle;
  bool has_patch;
  LwPatchState *state;
  LwPatchRequest request; /* as the GPU has it */
  bool has_stale_sites;
};

typedef struct
{
  uint32_t number;
  Function *kernel;
  uint32_t grid[3];
  uint32_t block[3];
  uint32_t graph; /* the number of the first launch of its graph, or 0 */
  uint32_t node;  /* from 1, among those of its graph that have this kernel; else 0 */
  uint64_t grid_id;
  bool is_written;
} Launch;

typedef struct
{
  uint64_t size;
  uint64_t ordinal;
  uint64_t offset;
  uint64_t length;
  uint64_t n_seen;
  uint64_t allocation;
} Range;

typedef struct
{
  pthread_mutex_t lock;
  pid_t pid;
  char *folder;
  char *patch;
  FILE *out;
  LwPatchRequest request;
  Range range;
  Context *contexts;
  Module *modules;
  Launch launches[N_LAUNCHES];
  uint32_t n_launches;
  uint32_t graph; /* as in a launch, for the graph that is being launched */
  uint32_t n_counted;
  unsigned n_modules;
  unsigned n_functions;
  unsigned n_errors;
  unsigned n_transfers;
  unsigned n_counts;
  bool has_lost;
  bool is_exiting;
} Host;

extern Host lw_host;

/* These are called with the lock held, but for the thread lw_log_poll() and the exit handler
 * lw_log_finish(). */

/* lw-patch-log.c */
bool lw_log_check (SanitizerResult result, const char *call);
void lw_log_drain (bool is_due);
void lw_log_finish (void);
void *lw_log_poll (void *data);

/* lw-patch-code.c */
void lw_code_forget_context (CUcontext handle);
void lw_code_patch_module (const Sanitizer_ResourceModuleData *data);
void lw_code_forget_module (const Sanitizer_ResourceModuleData *data);
void lw_code_begin_launch (const Sanitizer_LaunchData *data,
                           Sanitizer_StreamHandle stream,
                           bool is_in_graph);

/* lw-patch-range.c */
void lw_range_note_call (Sanitizer_CallbackId id, const void *parameters);
void lw_range_note_copy (const Sanitizer_MemcpyData *data);
void lw_range_note_fill (const Sanitizer_MemsetData *data);
