#pragma once

#include <stdint.h>

/* The search for stores, as it runs inside the target: a patch that the Compute Sanitizer API puts
 * before each global memory access, and a library that installs it and writes down what it finds.
 * Lanewise compiles both with the user's toolkit.
 *
 * Each process appends lines to FOLDER/PID.stores. Numbers are decimal unless they are addresses,
 * offsets or bytes, which are hexadecimal.
 *
 *   lanewise-stores VERSION
 *   function ID MODULE NAME                the module's image is FOLDER/PID-MODULE.cubin
 *   launch NUMBER FUNCTION GRID BLOCK N    sizes are X Y Z; N is 0, or it is the Nth node of a
 *                                          graph that has this function
 *   store LAUNCH FUNCTION OFFSET BLOCK THREAD ADDRESS SIZE TYPE WORD BYTES
 *                                          BYTES is "-" for an atomic; FUNCTION 0 is unknown
 *   stage …                                the same to shared memory, in a kernel that stores in
 * bulk copy LAUNCHES                          the host has copied to the range, after so many
 * launches fill LAUNCHES                          or has set it unseen LAUNCH NAME the first launch
 * of a kernel whose bulk stores are missed range ADDRESS                          where the range
 * is in this run count LAUNCHES                         so far lost a store could not be kept error
 * TEXT                             some or all of the code is not searched */

#define LW_PATCH_MAGIC "lanewise-stores"
#define LW_PATCH_VERSION 1
#define LW_PATCH_SUFFIX ".stores"
/* The compiled patch, which lies beside the library. */
#define LW_PATCH_FATBIN "patch.fatbin"

/* The request is in these variables. The range is "SIZE ORDINAL OFFSET LENGTH": it lies in the
 * allocation of SIZE bytes that has ORDINAL earlier ones of that size. Without one, the search is
 * for NaNs. */
#define LW_PATCH_FOLDER_VARIABLE "LANEWISE_SEARCH_FOLDER"
#define LW_PATCH_RANGE_VARIABLE "LANEWISE_SEARCH_RANGE"
#define LW_PATCH_INFINITIES_VARIABLE "LANEWISE_SEARCH_INFINITIES"

/* How many stores are kept of one instruction. */
#define LW_PATCH_MAX_NANS 16
#define LW_PATCH_MAX_WRITES 10000

#define LW_PATCH_MAX_STORE_SIZE 32
#define LW_PATCH_N_SITES (1 << 18)
#define LW_PATCH_RING_SIZE (1 << 16)
/* A patch is given one word: the launch's number, below the state's address without these bits. */
#define LW_PATCH_STATE_SHIFT 20
#define LW_PATCH_LAUNCH_BITS 32

/* A patch is not told the type of a store. It reports a NaN for each type that the bits would be
 * one of, and Lanewise picks the right one. */
typedef enum
{
  LW_PATCH_ANY, /* a store to the range */
  LW_PATCH_HALF,
  LW_PATCH_BFLOAT16,
  LW_PATCH_FLOAT,
  LW_PATCH_DOUBLE,
  LW_PATCH_N_TYPES,
} LwPatchType;

typedef struct
{
  uint64_t pc;
  uint64_t address;
  uint64_t grid_id;
  uint32_t value[LW_PATCH_MAX_STORE_SIZE / 4];
  uint32_t launch;
  uint32_t block[3];
  uint32_t thread[3];
  uint8_t size;
  uint8_t has_value;
  uint8_t is_shared;
  uint8_t type;
  uint8_t word;      /* of the value, where the NaN is */
  uint32_t sequence; /* its index plus 1, once the rest has been written */
} LwPatchStore;

/* In the host's memory, where it outlives a kernel that faults. */
typedef struct
{
  uint32_t n_read;
  uint32_t has_lost;
  LwPatchStore stores[LW_PATCH_RING_SIZE];
} LwPatchRing;

typedef struct
{
  uint64_t start;
  uint64_t end;
  LwPatchRing *ring;
  uint32_t wants_nans;
  uint32_t wants_infinities;
} LwPatchRequest;

/* One word of one instruction, read as one type. */
typedef struct
{
  unsigned long long key;
  uint32_t count;
} LwPatchSite;

/* In the GPU's memory, one for each context. */
typedef struct
{
  LwPatchRequest request;
  uint32_t n_claimed; /* places in the ring, some of which may be given up again */
  uint32_t n_written;
  LwPatchSite sites[LW_PATCH_N_SITES];
} LwPatchState;
