#include "recorder/lw-stack.h"

#include <errno.h>
#include <link.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "recorder/lw-cfi.h"

#define N_SITES 32768
#define PAGE 4096
#define MAX_FRAME_BYTES (64 << 20)

#if defined(__x86_64__)
#define CAN_UNWIND true
#else
#define CAN_UNWIND false
#endif

typedef enum
{
  CODE_ORDINARY,
  CODE_OURS,
  CODE_INTERPRETER,
} CodeKind;

/* What is known about a return address. */
typedef struct Site
{
  uintptr_t address;
  LwFrameRule rule;
  CodeKind kind;
  struct Site *caller; /* the last time, which usually spares the search */
} Site;

typedef struct
{
  uintptr_t pc;
  uintptr_t sp;
  uintptr_t bp;
} Registers;

/* The lock guards these. They are too large for a small thread's stack. */
static struct
{
  Site sites[N_SITES]; /* in the order in which they were met, so a stack's lie together */
  size_t n_sites;
  LwMap site_map; /* the data is a Site */
  uint64_t epoch; /* differs after an object was unloaded, and in a child */
  uint64_t addresses[LW_RECORDER_MAX_FRAMES];
  LwPythonFrame frames[LW_RECORDER_MAX_FRAMES];
  LwPythonFrameEntry frame_entries[LW_RECORDER_MAX_FRAMES];
  char path[PATH_MAX];
} cache;

/* The part of this thread's stack that is known to be readable. */
static LW_THREAD_LOCAL uintptr_t readable_start, readable_end;

static void
read_build_id (LwObjectEntry *object, const ElfW (Phdr) * segment)
{
  const char *at = LW_POINTER (object->bias + segment->p_vaddr);
  const char *end = at + segment->p_memsz;

  while (segment->p_align == 4 && at + sizeof (ElfW (Nhdr)) <= end)
    {
      const ElfW (Nhdr) *note = (const void *) at;
      const char *content = at + sizeof *note + (note->n_namesz + 3UL) / 4 * 4;

      at = content + (note->n_descsz + 3UL) / 4 * 4;
      if (note->n_type == NT_GNU_BUILD_ID && at <= end && note->n_descsz <= sizeof object->build_id)
        memcpy (object->build_id, content, object->build_id_size = note->n_descsz);
    }
}

/* The loader's name for the program is empty, and that of a library may be relative. */
static const char *
get_path (const char *name)
{
  size_t length = strlen (name);
  ssize_t size;

  if (*name == '/')
    return name;
  size = readlink (length == 0 ? "/proc/self/exe" : "/proc/self/cwd", cache.path, PATH_MAX);
  if (size <= 0 || size + length + 2 > PATH_MAX)
    return name;
  if (length > 0)
    cache.path[size++] = '/';
  memcpy (cache.path + size, name, length + 1);
  return cache.path;
}

static void
record_object (LwObjectEntry *object, const struct dl_phdr_info *info)
{
  /* One that is loaded again gets a new entry, as another may have had its place in between. */
  LwItem *item = lw_recorder_add (LW_SPACE_DEFINITION, lw_hash_mix (cache.epoch, object->start));
  const char *path;

  if (item->id != 0)
    return;
  for (int i = 0; i < info->dlpi_phnum; i++)
    if (info->dlpi_phdr[i].p_type == PT_NOTE)
      read_build_id (object, &info->dlpi_phdr[i]);
  path = get_path (info->dlpi_name);
  item->id = lw_recorder_append (&object->entry, sizeof *object, path, strlen (path) + 1);
}

static bool
holds (const LwObjectEntry *object, uintptr_t address)
{
  return address >= object->start && address < object->end;
}

static int
describe_site (struct dl_phdr_info *info, size_t size, void *data)
{
  LwObjectEntry object = { { LW_ENTRY_OBJECT }, info->dlpi_addr, UINT64_MAX };
  const uint8_t *table = NULL;
  Site *site = data;

  for (int i = 0; i < info->dlpi_phnum; i++)
    {
      const ElfW (Phdr) *segment = &info->dlpi_phdr[i];
      uintptr_t start = info->dlpi_addr + segment->p_vaddr;

      if (segment->p_type == PT_GNU_EH_FRAME)
        table = LW_POINTER (start);
      if (segment->p_type != PT_LOAD)
        continue;
      object.start = start < object.start ? start : object.start;
      object.end = start + segment->p_memsz;
    }
  if (!holds (&object, site->address))
    return 0;

  if (table != NULL)
    site->rule = lw_cfi_find_rule (table, site->address - 1);
  if (holds (&object, (uintptr_t) &cache))
    site->kind = CODE_OURS;
  else
    record_object (&object, info);
  if (holds (&object, lw_python_get_address ()))
    site->kind = CODE_INTERPRETER;
  return 1;
}

/* NULL if there is no room for it. @callee may be NULL. */
static Site *
get_site (uintptr_t address, Site *callee)
{
  LwItem *item;

  if (callee != NULL && callee->caller != NULL && callee->caller->address == address)
    return callee->caller;
  item = cache.n_sites < N_SITES ? lw_map_add (&cache.site_map, 1, address) : NULL;
  if (item == NULL)
    return NULL;
  if (item->data == 0)
    {
      cache.sites[cache.n_sites] = (Site){ address };
      item->data = (uintptr_t) &cache.sites[cache.n_sites++];
      dl_iterate_phdr (describe_site, LW_POINTER (item->data));
    }
  if (callee != NULL)
    callee->caller = LW_POINTER (item->data);
  return LW_POINTER (item->data);
}

static int
check_epoch (struct dl_phdr_info *info, size_t size, void *data)
{
  uint64_t epoch = lw_hash_mix (lw_recorder.file.header->started, info->dlpi_subs);

  if (cache.epoch != epoch || cache.n_sites > N_SITES - 2 * LW_RECORDER_MAX_FRAMES)
    {
      cache.n_sites = 0;
      lw_map_clear (&cache.site_map);
    }
  cache.epoch = epoch;
  return 1;
}

/* The kernel reads the mask before it finds that it is asked to do nothing that it knows. */
__attribute__ ((noinline)) static bool
extend_readable (uintptr_t address)
{
  for (; address >= readable_end; readable_end += PAGE)
    if (syscall (SYS_rt_sigprocmask, -1, readable_end, NULL, sizeof (uint64_t)) == 0 ||
        errno != EINVAL)
      return false;
  return true;
}

/* Frame information may be wrong, as in hand-written code and at the bottom of a fiber. */
static inline bool
read_stack (const Registers *registers, uintptr_t address, uintptr_t *value)
{
  if (address < registers->sp || address - registers->sp > MAX_FRAME_BYTES || address % 8 != 0)
    return false;
  if (address >= readable_end && !extend_readable (address))
    return false;
  *value = *(const uintptr_t *) LW_POINTER (address);
  return true;
}

static bool
find_caller (Registers *registers, LwFrameRule rule)
{
  uintptr_t base = rule.cfa_kind == LW_CFA_FROM_SP ? registers->sp : registers->bp;
  uintptr_t cfa = base + rule.cfa_offset;
  uintptr_t bp = rule.bp_kind == LW_BP_UNCHANGED ? registers->bp : 0;

  if (rule.cfa_kind == LW_CFA_UNKNOWN ||
      (rule.cfa_kind == LW_CFA_SAVED_AT_BP && !read_stack (registers, cfa, &cfa)) ||
      !read_stack (registers, cfa - 8, &registers->pc))
    return false;
  if (rule.bp_kind == LW_BP_AT_CFA || rule.bp_kind == LW_BP_AT_BP)
    read_stack (registers, (rule.bp_kind == LW_BP_AT_CFA ? cfa : registers->bp) + rule.bp_offset,
                &bp);
  registers->sp = cfa;
  registers->bp = bp;
  return registers->pc != 0;
}

__attribute__ ((noinline)) static size_t
unwind (bool ends_at_interpreter)
{
  const uintptr_t *frame = __builtin_frame_address (0);
  Registers registers = { frame[1], (uintptr_t) (frame + 2), frame[0] };
  Site *site = NULL;
  size_t count = 0;

  if (registers.sp < readable_start || registers.sp >= readable_end)
    readable_start = readable_end = registers.sp / PAGE * PAGE;
  dl_iterate_phdr (check_epoch, NULL);
  do
    {
      site = get_site (registers.pc, site);
      if (site == NULL || (site->kind == CODE_INTERPRETER && ends_at_interpreter))
        break;
      if (site->kind != CODE_OURS)
        cache.addresses[count++] = registers.pc;
    }
  while (count < LW_RECORDER_MAX_FRAMES && find_caller (&registers, site->rule));
  return count;
}

static uint64_t
record (bool is_brief)
{
  LwStackEntry stack = { { LW_ENTRY_STACK } };
  size_t address_bytes;
  size_t frame_bytes;
  const LwItem *known;
  char *tail;

  stack.n_python_frames = lw_python_list_frames (cache.frames, &stack.hash);
  if (CAN_UNWIND && (!is_brief || lw_python_get_address () == 0))
    stack.n_addresses = unwind (stack.n_python_frames > 0);
  if (stack.n_addresses + stack.n_python_frames == 0)
    return 0;
  stack.hash = lw_hash_mix (stack.hash, cache.epoch);
  for (size_t i = 0; i < stack.n_addresses; i++)
    stack.hash = lw_hash_mix (stack.hash, cache.addresses[i]);
  if (lw_recorder.last_stack != 0 && lw_recorder.last_stack_hash == stack.hash)
    return lw_recorder.last_stack;
  known = lw_recorder_find (LW_SPACE_STACK, stack.hash);
  if (known != NULL)
    {
      lw_recorder.last_stack_hash = stack.hash;
      return lw_recorder.last_stack = known->id;
    }

  for (size_t i = 0; i < stack.n_python_frames; i++)
    cache.frame_entries[i] = lw_python_record_frame (&cache.frames[i]);
  address_bytes = stack.n_addresses * sizeof *cache.addresses;
  frame_bytes = stack.n_python_frames * sizeof *cache.frame_entries;
  tail = lw_recorder_begin (&stack.entry, sizeof stack, address_bytes + frame_bytes);
  if (tail == NULL)
    return 0;
  memcpy (tail, cache.addresses, address_bytes);
  memcpy (tail + address_bytes, cache.frame_entries, frame_bytes);
  return lw_recorder_add (LW_SPACE_STACK, stack.hash)->id = lw_recorder_commit ();
}

uint64_t
lw_stack_record (void)
{
  return record (false);
}

uint64_t
lw_stack_record_briefly (void)
{
  return record (true);
}
