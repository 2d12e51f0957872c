#pragma once

#include "recorder/lw-recorder.h"

/* Each call that is recorded takes integers and pointers alone, so one type of function can pass
 * any of them on. The upper half of a 32-bit argument is undefined. */
#define LW_CALL_WORDS 14

typedef struct _LwHook LwHook;

typedef struct
{
  uintptr_t arguments[LW_CALL_WORDS];
  const LwHook *hook;
  bool is_per_thread; /* a null stream is the thread's own */
  int result;
  uint64_t subject; /* what the hook keeps from before the call */
  uint64_t detail;
  uint64_t number;      /* of a launch */
  uint64_t function;    /* the handle that a launch is of */
  uint64_t last_launch; /* the id of the latest before a call that waits */
} LwCall;

#define LW_ARGUMENT(call, type, index) ((type) LW_POINTER ((call)->arguments[index]))
/* What the driver has stored through a pointer. */
#define LW_OUTPUT(call, index) (*LW_ARGUMENT (call, const uint64_t *, index))

typedef void (*LwHookFunc) (LwCall *call);

struct _LwHook
{
  const char *name;
  LwHookFunc before;
  LwHookFunc after; /* a success */
  int detail;
  LwHookFunc after_failure;
};

/* lw-interpose.c */

/* dlsym(), unchanged by the recorder. A failure leaves no error behind. */
void *lw_find_symbol (void *handle, const char *name);
void lw_hook_lookup (LwCall *call);

/* lw-driver.c */

/* What the recorder asks the driver. An old one lacks some of these, which are then NULL. */
typedef struct
{
  int (*get_context) (uint64_t *context);
  int (*get_device) (int *device);
  int (*get_primary_state) (int device, unsigned *flags, int *is_active);
  int (*get_range) (uint64_t *start, size_t *size, uint64_t address);
  int (*get_capture) (uint64_t stream,
                      int *status,
                      uint64_t *id,
                      uint64_t *graph,
                      const uint64_t **last_nodes,
                      size_t *n_last_nodes);
  int (*wait_for_stream) (uint64_t stream);
  int (*get_name[2]) (const char **name, uint64_t function); /* [1] is for a CUkernel */
  int (*get_parameter[2]) (uint64_t function, size_t index, size_t *offset, size_t *size);
  int (*get_nodes) (uint64_t graph, uint64_t *nodes, size_t *count);
  int (*get_node_type) (uint64_t node, int *type);
  int (*get_kernel_node) (uint64_t node, void *parameters);
  int (*get_child_graph) (uint64_t node, uint64_t *graph);
} LwDriver;

extern LwDriver lw_driver;

typedef struct
{
  uint64_t handle; /* or 0 */
  int device;      /* or -1 */
} LwContext;

/* Call these without the lock. */
void lw_driver_prepare (void);
LwContext lw_driver_get_context (void);
/* Whether @stream is being captured into a graph. @node is its latest there, or 0. */
bool lw_driver_is_capturing (uint64_t stream, uint64_t *node);

/* The handle of @stream, with the default ones told apart. */
uint64_t lw_call_get_stream (const LwCall *call, uint64_t stream);
/* Notes that something has happened that the lists will lack. */
void lw_hook_unknown (LwCall *call);

/* lw-hooks-memory.c. The detail of those that allocate is an LwAllocationKind. */

void lw_hook_allocate (LwCall *call);
void lw_hook_allocate_pitch (LwCall *call);
void lw_hook_allocate_node (LwCall *call);
void lw_hook_register (LwCall *call);
void lw_hook_import (LwCall *call);
void lw_hook_before_free (LwCall *call);
void lw_hook_before_free_async (LwCall *call);
void lw_hook_free (LwCall *call);
void lw_hook_unmap (LwCall *call);
void lw_hook_tensor (LwCall *call);

/* lw-hooks-context.c */

void lw_hook_create_stream (LwCall *call);
void lw_hook_before_destroy_stream (LwCall *call);
void lw_hook_destroy_stream (LwCall *call);
void lw_hook_before_wait (LwCall *call);
/* The detail is the index of the stream among the arguments, or one of these. */
#define LW_WAITS_FOR_DEVICE (-1)
#define LW_WAITS_FOR_DEFAULT_STREAM (-2)
#define LW_WAITS_FOR_CONTEXT (-3)
void lw_hook_wait (LwCall *call);
void lw_hook_retain_primary (LwCall *call);
void lw_hook_reset_primary (LwCall *call);
void lw_hook_destroy_context (LwCall *call);

/* lw-hooks-code.c */

typedef enum
{
  LW_CODE_IS_LIBRARY = 1,
  LW_CODE_IS_FILE = 2,
} LwCodeFlags;

typedef struct
{
  uint32_t count;
  uint32_t bytes;
  LwParameterSlot parameters[];
} LwSignature;

typedef struct
{
  uint64_t id;                  /* or 0 */
  const LwSignature *signature; /* or NULL; it is never freed */
} LwFunction;

/* The detail of these is of LwCodeFlags. */
void lw_hook_load (LwCall *call);
void lw_hook_get_function (LwCall *call);
void lw_hook_get_module (LwCall *call);
void lw_hook_convert_kernel (LwCall *call);
void lw_hook_unload (LwCall *call);
void lw_hook_source (LwCall *call);
/* Needs the lock. */
void lw_unload_context_modules (uint64_t context, uint64_t stack);
/* Call it without the lock. The first time, it asks the driver. */
LwFunction lw_describe_function (uint64_t handle);

/* lw-hooks-launch.c */

/* CUDA_KERNEL_NODE_PARAMS. Its first version lacks @kernel, and what follows. */
typedef struct
{
  uint64_t function;
  uint32_t grid[3];
  uint32_t block[3];
  uint32_t shared_bytes;
  void **arguments;
  void **extra;
  uint64_t kernel;
  uint64_t context;
} LwKernelParameters;

/* The detail says whether there is an argument `extra`. */
void lw_hook_before_launch (LwCall *call);
void lw_hook_before_launch_ex (LwCall *call);
void lw_hook_launch (LwCall *call);
void lw_hook_refuse_launch (LwCall *call);
/* These need the lock. The first numbers @launch, and keeps in @call what a refusal must undo. */
void lw_begin_launch (LwCall *call, LwLaunchEntry *launch, uint64_t n_kernels);
/* Appends an entry that ends with @call, and the arguments after it. */
uint64_t lw_append_kernel_call (LwEntry *entry,
                                LwKernelCall *call,
                                const LwFunction *function,
                                const LwKernelParameters *parameters);
/* Call it without the lock, once the launch is recorded. */
void lw_announce_launch (const LwCall *call, uint64_t stream);

/* lw-hooks-graph.c */

/* The detail is +1 or -1. */
void lw_hook_count_capture (LwCall *call);
/* The arguments of @node have just been taken. @function may be 0. Call it without the lock. */
void lw_note_capture (uint64_t node, uint64_t function);
void lw_hook_add_node (LwCall *call);
void lw_hook_set_node (LwCall *call);
void lw_hook_before_destroy_node (LwCall *call);
void lw_hook_before_destroy_graph (LwCall *call);
/* The detail says whether it updates an executable graph. */
void lw_hook_instantiate (LwCall *call);
/* The detail says whether the parameters are a kernel's, and not a CUgraphNodeParams. */
void lw_hook_set_executable_node (LwCall *call);
void lw_hook_before_launch_graph (LwCall *call);
void lw_hook_before_destroy_executable (LwCall *call);
