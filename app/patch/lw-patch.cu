/* Runs before each global memory access of the target. The API has no patch for TMA, so in code
 * that stores with that, NaNs are caught on their way to shared memory. */

#include <sanitizer_patching.h>

#include "lw-patch.h"

#define MAX_PROBES 64

struct Access
{
  LwPatchState *state;
  uint32_t launch;
  uint64_t pc;
  uint64_t address;
  uint32_t size;
  const void *value;
  bool is_shared;
};

template <typename T>
static __device__ __forceinline__ T
reload (T &place)
{
  return *(volatile T *) &place;
}

static __device__ __forceinline__ LwPatchSite *
find_site (LwPatchState *state, unsigned long long key)
{
  uint32_t hash = (key * 0x9e3779b97f4a7c15) >> 40;

#pragma unroll 1
  for (uint32_t i = 0; i < MAX_PROBES; i++)
    {
      LwPatchSite *site = &state->sites[(hash + i) % LW_PATCH_N_SITES];
      unsigned long long found = site->key;

      if (found == 0)
        found = atomicCAS (&site->key, 0, key);
      if (found == 0 || found == key)
        return site;
    }
  return nullptr;
}

/* The index of a free place in the ring, unless the host has fallen behind. */
static __device__ __forceinline__ bool
reserve (LwPatchState *state, uint32_t *index)
{
  uint32_t claim = atomicAdd (&state->n_claimed, 1);

  if ((int32_t) (claim - reload (state->request.ring->n_read)) >= LW_PATCH_RING_SIZE)
    {
      atomicSub (&state->n_claimed, 1);
      return false;
    }
  *index = atomicAdd (&state->n_written, 1);
  return true;
}

static __device__ __forceinline__ uint32_t
get_word (const Access &access, uint32_t word)
{
  return access.size >= 4   ? ((const uint32_t *) access.value)[word]
         : access.size == 2 ? *(const uint16_t *) access.value
                            : *(const uint8_t *) access.value;
}

static __device__ __forceinline__ void
report (const Access &access, uint32_t type, uint32_t word)
{
  LwPatchRing *ring = access.state->request.ring;
  LwPatchSite *site = find_site (access.state, access.pc << 4 | type << 4 | word);
  uint32_t limit = type == LW_PATCH_ANY ? LW_PATCH_MAX_WRITES : LW_PATCH_MAX_NANS;
  LwPatchStore *store;
  uint32_t index;

  /* A count that is out of date is too low, so the plain read errs on the safe side. */
  if (site != nullptr && (site->count >= limit || reload (site->count) >= limit ||
                          atomicAdd (&site->count, 1) >= limit))
    return;
  if (site == nullptr || !reserve (access.state, &index))
    {
      ring->has_lost = 1;
      return;
    }

  store = &ring->stores[index % LW_PATCH_RING_SIZE];
  store->pc = access.pc;
  store->address = access.address;
  asm("mov.u64 %0, %%gridid;" : "=l"(store->grid_id));
  store->launch = access.launch;
  store->block[0] = blockIdx.x;
  store->block[1] = blockIdx.y;
  store->block[2] = blockIdx.z;
  store->thread[0] = threadIdx.x;
  store->thread[1] = threadIdx.y;
  store->thread[2] = threadIdx.z;
  store->size = access.size;
  store->has_value = access.value != nullptr;
  store->is_shared = access.is_shared;
  store->type = type;
  store->word = word;
#pragma unroll 1
  for (uint32_t i = 0; access.value != nullptr && 4 * i < access.size; i++)
    store->value[i] = get_word (access, i);
  __threadfence_system ();
  *(volatile uint32_t *) &store->sequence = index + 1;
}

/* A bit for each LwPatchType of which this word of the value holds what is searched for. The
 * magnitude of a NaN is above that of an infinity. */
static __device__ __forceinline__ uint32_t
match_types (const Access &access, uint32_t word)
{
  uint32_t slack = access.state->request.wants_infinities;
  uint32_t bits = get_word (access, word);
  uint32_t larger_half = max (bits & 0x7fff, bits >> 16 & 0x7fff) + slack;
  uint32_t types = (larger_half > 0x7c00) << LW_PATCH_HALF | (larger_half > 0x7f80)
                                                                 << LW_PATCH_BFLOAT16;

  if (types == 0 || access.size < 4)
    return types;
  types |= ((bits & 0x7fffffff) + slack > 0x7f800000) << LW_PATCH_FLOAT;
  if (word % 2 == 1)
    types |= (((uint64_t) (bits & 0x7fffffff) << 32 | get_word (access, word - 1)) + slack >
              0x7ff0000000000000)
             << LW_PATCH_DOUBLE;
  return types;
}

static __device__ __forceinline__ LwPatchState *
get_state (void *data)
{
  return (LwPatchState *) ((uint64_t) data >> LW_PATCH_LAUNCH_BITS << LW_PATCH_STATE_SHIFT);
}

/* Out of line, so that the usual case has few registers to save. */
static __device__ __noinline__ void
examine (
    void *data, uint64_t pc, uint64_t address, uint32_t size, const void *value, bool is_shared)
{
  Access access = { get_state (data), (uint32_t) (uint64_t) data,          pc,
                    address,          min (size, LW_PATCH_MAX_STORE_SIZE), value,
                    is_shared };

  if (!access.state->request.wants_nans)
    {
      report (access, LW_PATCH_ANY, 0);
      return;
    }

#pragma unroll 1
  for (uint32_t word = 0; 4 * word < access.size; word++)
#pragma unroll 1
    for (uint32_t types = match_types (access, word); types != 0; types &= types - 1)
      report (access, __ffs (types) - 1, word);
}

/* Every type's NaNs and infinities have the exponent of a half's in some 16 bits. */
static __device__ __forceinline__ bool
may_be_special (const void *value, uint32_t size)
{
  bool is_so = size == 2 && (*(const uint16_t *) value & 0x7c00) == 0x7c00;

#pragma unroll 1
  for (uint32_t i = 0; i < size / 4; i++)
    is_so |= ((((const uint32_t *) value)[i] & 0x7c007c00) + 0x04000400 & 0x80008000) != 0;
  return is_so;
}

extern "C" __device__ __noinline__ SanitizerPatchResult
lanewise_on_access (
    void *data, uint64_t pc, void *address, uint32_t size, uint32_t flags, const void *value)
{
  if ((flags & SANITIZER_MEMORY_DEVICE_FLAG_WRITE) == 0 || data == nullptr)
    return SANITIZER_PATCH_SUCCESS;

  const LwPatchRequest &request = get_state (data)->request;

  if ((flags & SANITIZER_MEMORY_DEVICE_FLAG_READ) != 0)
    value = nullptr;
  if (request.wants_nans
          ? value != nullptr && may_be_special (value, size)
          : (uint64_t) address < request.end && (uint64_t) address + size > request.start)
    examine (data, pc, (uint64_t) address, size, value, false);
  return SANITIZER_PATCH_SUCCESS;
}

extern "C" __device__ __noinline__ SanitizerPatchResult
lanewise_on_shared_access (
    void *data, uint64_t pc, void *address, uint32_t size, uint32_t flags, const void *value)
{
  if ((flags & SANITIZER_MEMORY_DEVICE_FLAG_READ) == 0 && data != nullptr && value != nullptr &&
      may_be_special (value, size))
    examine (data, pc, (uint64_t) address, size, value, true);
  return SANITIZER_PATCH_SUCCESS;
}
