#pragma once

#include <stdint.h>

/* The file that the recorder writes, and the variables that set it up. docs/recorder.md describes
 * both. Numbers are little-endian, and no structure has padding. */

#define LW_RECORDER_MAGIC "LWRECORD"
#define LW_RECORDER_VERSION 1
#define LW_RECORDER_SUFFIX ".lwrec"
#define LW_RECORDER_MIN_LIMIT (256 << 10)
#define LW_RECORDER_MAX_LIMIT (32 << 20)
#define LW_RECORDER_MAX_ARGUMENT_BYTES 32768
#define LW_RECORDER_MAX_PARAMETERS 256
#define LW_RECORDER_MAX_FRAMES 64

/* An absolute path. Each process that uses CUDA writes PID.lwrec there. */
#define LW_RECORDER_FOLDER_VARIABLE "LANEWISE_RECORDER_FOLDER"
/* The most bytes that a file may take. */
#define LW_RECORDER_LIMIT_VARIABLE "LANEWISE_RECORDER_LIMIT"
/* If it is set, the recorder takes itself out of the environment. It holds "LD_PRELOAD=…" as the
 * program is to see it, or nothing. */
#define LW_RECORDER_RESTORE_VARIABLE "LANEWISE_RECORDER_RESTORE"
/* The number of a launch. Just before it, the recorder calls a function for a breakpoint to stand
 * on. A debugger may also set the variable, a uint64_t. */
#define LW_RECORDER_STOP_VARIABLE "LANEWISE_STOP_LAUNCH"
#define LW_RECORDER_STOP_SYMBOL "lanewise_stop_launch"
#define LW_RECORDER_STOP_FUNCTION "lanewise_before_launch"

typedef struct
{
  char magic[8];
  uint32_t version;
  uint32_t pid;
  uint64_t length;     /* of this header and the entries that are complete */
  uint64_t started;    /* in nanoseconds since 1970 */
  uint32_t generation; /* how often old entries have been dropped */
  uint32_t failure;    /* the errno that switched the recorder off, or 0 */
} LwFileHeader;

typedef enum
{
  LW_ENTRY_OBJECT = 1,
  LW_ENTRY_PYTHON_CODE, /* the function's name and the file's, each with a NUL */
  LW_ENTRY_STACK,
  LW_ENTRY_ALLOCATION,
  LW_ENTRY_STREAM,
  LW_ENTRY_MODULE,
  LW_ENTRY_FUNCTION,
  LW_ENTRY_PARAMETERS,
  LW_ENTRY_LAUNCH,
  LW_ENTRY_GRAPH,
  LW_ENTRY_NODE,
  LW_ENTRY_END,
  LW_ENTRY_WAIT,
  LW_ENTRY_UNKNOWN_CALL, /* its name */
  LW_ENTRY_SOURCE,       /* the name and the text of a file that NVRTC was given, each with a NUL */
  LW_ENTRY_FRAME,
} LwEntryKind;

/* Entries refer to earlier ones by their ids, which only grow. 0 is none. */
typedef struct
{
  uint32_t kind;
  uint32_t size; /* of the whole entry, a multiple of 8 */
  uint64_t id;
  uint64_t stack;
} LwEntry;

/* A program or a shared library. Its path follows. */
typedef struct
{
  LwEntry entry;
  uint64_t bias;
  uint64_t start;
  uint64_t end;
  uint32_t build_id_size;
  uint8_t build_id[36];
} LwObjectEntry;

typedef struct
{
  uint64_t code;
  uint64_t line;
} LwPythonFrameEntry;

/* Return addresses follow, and then Python's frames, both innermost first. */
typedef struct
{
  LwEntry entry;
  uint64_t hash;
  uint32_t n_addresses;
  uint32_t n_python_frames;
} LwStackEntry;

typedef enum
{
  LW_ALLOCATION_DEVICE,
  LW_ALLOCATION_MANAGED,
  LW_ALLOCATION_ASYNC,
  LW_ALLOCATION_POOL,
  LW_ALLOCATION_MAPPED,
  LW_ALLOCATION_HOST,
  LW_ALLOCATION_REGISTERED,
  LW_ALLOCATION_IMPORTED,
  LW_ALLOCATION_GRAPH,
  LW_ALLOCATION_TENSOR, /* a block that PyTorch's allocator has cut from one of the others */
  LW_N_ALLOCATION_KINDS
} LwAllocationKind;

typedef struct
{
  LwEntry entry;
  uint64_t number; /* tensors are counted apart */
  uint64_t address;
  uint64_t size;
  uint32_t kind;
  int32_t device; /* -1 if there is none */
} LwAllocationEntry;

/* The handles of the default streams. */
#define LW_STREAM_LEGACY 1
#define LW_STREAM_PER_THREAD 2

typedef struct
{
  LwEntry entry;
  uint64_t number;
  uint64_t handle;
  uint32_t flags;
  int32_t priority;
  int32_t device;
  uint32_t reserved;
} LwStreamEntry;

/* The path of its file follows, or of the object that embeds it. It may be empty. */
typedef struct
{
  LwEntry entry;
  uint64_t number;
  uint64_t handle;
} LwModuleEntry;

/* Its mangled name follows. */
typedef struct
{
  LwEntry entry;
  uint64_t module;
  uint64_t handle;
} LwFunctionEntry;

typedef struct
{
  uint16_t offset;
  uint16_t size;
} LwParameterSlot;

/* LwParameterSlots follow. */
typedef struct
{
  LwEntry entry;
  uint64_t function;
  uint64_t count;
} LwParametersEntry;

typedef struct
{
  uint64_t function;
  uint32_t grid[3];
  uint32_t block[3];
  uint32_t shared_bytes;
  uint32_t argument_bytes; /* that follow the entry, laid out as the kernel gets them */
} LwKernelCall;

/* Written before the driver is called. An LwEndEntry says that the driver refused, and gives its
 * numbers back. */
typedef struct
{
  LwEntry entry;
  uint64_t number;
  uint64_t n_kernels; /* how many numbers it takes */
  uint64_t stream;    /* the handle */
  uint64_t graph;
  int32_t device;
  uint32_t thread;
  LwKernelCall call; /* empty for a graph */
} LwLaunchEntry;

/* An executable graph. An update ends it, and begins another with the same number. */
typedef struct
{
  LwEntry entry;
  uint64_t number;
  uint64_t handle;
} LwGraphEntry;

typedef struct
{
  LwEntry entry; /* the stack is that of the capture */
  uint64_t graph;
  uint64_t captured; /* when its arguments were taken, among the ids; 0 if that is unknown */
  uint32_t index;    /* a later node with the same one replaces it */
  uint32_t type;     /* a CUgraphNodeType */
  LwKernelCall call;
} LwNodeEntry;

/* Something was freed, destroyed, unloaded or refused. */
typedef struct
{
  LwEntry entry;
  uint64_t subject;
} LwEndEntry;

/* The host has waited for the launches up to the id @until, and they have finished. */
typedef struct
{
  LwEntry entry;
  uint64_t until;
  uint64_t stream; /* the handle, or 0 for all of the device's */
  int32_t device;
  uint32_t thread;
} LwWaitEntry;

/* Lanewise adds these to a snapshot's copy: one for each frame of a return address, innermost
 * first. The function's name and the file's follow, each with a NUL. */
typedef struct
{
  LwEntry entry;
  uint64_t object;
  uint64_t address;
  uint64_t line;
} LwFrameEntry;
