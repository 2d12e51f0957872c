#include "agent/lw-dump-scan.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "agent/lw-dump-format.h"

#define WARP_SIZE 32

/* The debugger allocates and loops by these numbers, unchecked. The bounds are far beyond any GPU
 * where a later one may have more. */
static const struct
{
  uint32_t table;
  unsigned offset;
  const char *name;
  uint32_t least;
  uint32_t most;
} bounds[] = {
  { DEVICE_TABLE, DEVICE_N_SMS, "numSMs", 1, 4096 },
  { DEVICE_TABLE, DEVICE_N_WARPS, "numWarpsPerSM", 1, 255 },
  { DEVICE_TABLE, 44, "numLanesPerWarp", WARP_SIZE, WARP_SIZE },
  { DEVICE_TABLE, 48, "numRegsPerLane", 0, 4096 },
  { DEVICE_TABLE, 52, "numPredicatesPrLane", 0, 255 },
  { DEVICE_TABLE, 64, "instructionSize", 0, 255 },
  { DEVICE_TABLE, 72, "numUniformRegsPrWarp", 0, 4096 },
  { DEVICE_TABLE, 76, "numUniformPredicatesPrWarp", 0, 255 },
  { GRID_TABLE, 72, "gridDimX", 0, INT32_MAX },
  { GRID_TABLE, 76, "gridDimY", 0, UINT16_MAX },
  { GRID_TABLE, 80, "gridDimZ", 0, UINT16_MAX },
  { GRID_TABLE, 84, "blockDimX", 0, 4096 },
  { GRID_TABLE, 88, "blockDimY", 0, 4096 },
  { GRID_TABLE, 92, "blockDimZ", 0, 4096 },
  { LANE_TABLE, LANE_NUMBER, "ln", 0, WARP_SIZE - 1 },
  { LANE_TABLE, 20, "threadIdxX", 0, 4095 },
  { LANE_TABLE, 24, "threadIdxY", 0, 4095 },
  { LANE_TABLE, 28, "threadIdxZ", 0, 4095 },
  { LANE_TABLE, 36, "callDepth", 0, 1 << 20 },
};

typedef struct
{
  const char *bytes;
  uint64_t size;
  uint64_t table; /* where the section headers are */
  uint64_t n_sections;

  LwDumpScan *result;
  /* Of uint64_t. */
  LwBuffer marks;
  LwBuffer managed;
  LwBuffer modules;
  LwBuffer explained; /* the places of the SMs' exceptions that a lane has too */
} Reader;

static void
add_number (LwBuffer *list, uint64_t number)
{
  lw_buffer_append (list, &number, sizeof number);
}

static Elf64_Shdr
get_section (const Reader *self, uint64_t index)
{
  Elf64_Shdr section = { 0 };

  if (index < self->n_sections)
    memcpy (&section, self->bytes + self->table + index * sizeof section, sizeof section);
  return section;
}

static LwDumpDamage
check_section (Reader *self, const Elf64_Shdr *section)
{
  if (section->sh_type < SHT_LOUSER)
    return LW_DUMP_IS_SOUND;
  if (section->sh_offset > self->size || section->sh_size > self->size - section->sh_offset)
    return LW_DUMP_SECTION_PAST_END;

  for (size_t i = 0; i < sizeof bounds / sizeof *bounds; i++)
    for (uint64_t entry = 0;
         bounds[i].table == section->sh_type && entry < lw_dump_table_count_entries (section);
         entry++)
      {
        uint32_t value = lw_dump_table_get_word (self->bytes, section, entry, bounds[i].offset);

        if (value >= bounds[i].least && value <= bounds[i].most)
          continue;
        (void) snprintf (self->result->bad_field, sizeof self->result->bad_field, "%s",
                         bounds[i].name);
        self->result->bad_value = value;
        return LW_DUMP_BAD_FIELD;
      }
  return LW_DUMP_IS_SOUND;
}

/* The debugger would pass over @warps that lie outside their device, and any fault with them. */
static bool
check_places (const Reader *self, const Elf64_Shdr *warps)
{
  Elf64_Shdr blocks = get_section (self, warps->sh_link);
  Elf64_Shdr sms = get_section (self, blocks.sh_link);
  Elf64_Shdr devices = get_section (self, sms.sh_link);
  bool is_sound = sms.sh_type == SM_TABLE && devices.sh_type == DEVICE_TABLE &&
                  lw_dump_table_get_word (self->bytes, &sms, blocks.sh_info, SM_NUMBER) <
                      lw_dump_table_get_word (self->bytes, &devices, sms.sh_info, DEVICE_N_SMS);

  for (uint64_t i = 0; is_sound && i < lw_dump_table_count_entries (warps); i++)
    is_sound = lw_dump_table_get_word (self->bytes, warps, i, WARP_NUMBER) <
               lw_dump_table_get_word (self->bytes, &devices, sms.sh_info, DEVICE_N_WARPS);
  return is_sound;
}

/* If one of @lanes has an exception, it explains their SM's. */
static void
note_lanes (Reader *self, const Elf64_Shdr *lanes)
{
  Elf64_Shdr warps = get_section (self, lanes->sh_link);
  Elf64_Shdr blocks = get_section (self, warps.sh_link);
  Elf64_Shdr sms = get_section (self, blocks.sh_link);
  uint32_t valid =
      warps.sh_type == WARP_TABLE
          ? lw_dump_table_get_word (self->bytes, &warps, lanes->sh_info, WARP_VALID_LANES)
          : 0;

  for (uint64_t i = 0; i < lw_dump_table_count_entries (lanes); i++)
    if (lw_dump_table_get_word (self->bytes, lanes, i, LANE_EXCEPTION) != 0 &&
        (valid >> lw_dump_table_get_word (self->bytes, lanes, i, LANE_NUMBER) & 1) != 0)
      add_number (&self->explained, lw_dump_table_locate (&sms, blocks.sh_info, SM_EXCEPTION));
}

static int
compare_numbers (const void *a, const void *b)
{
  return memcmp (a, b, sizeof (uint64_t));
}

static void
note_sms (Reader *self, const Elf64_Shdr *sms)
{
  for (uint64_t i = 0; i < lw_dump_table_count_entries (sms); i++)
    {
      uint32_t code = lw_dump_table_get_word (self->bytes, sms, i, SM_EXCEPTION);
      uint64_t mark = lw_dump_table_locate (sms, i, SM_EXCEPTION);

      if (code == 0 || bsearch (&mark, self->explained.data, self->explained.size / sizeof mark,
                                sizeof mark, compare_numbers) != NULL)
        continue;
      add_number (&self->marks, mark);
      if (self->result->error_pc != 0)
        continue;
      self->result->exception = code;
      if (lw_dump_table_get_word (self->bytes, sms, i, SM_HAS_ERROR_PC) != 0)
        self->result->error_pc = lw_dump_table_get_address (self->bytes, sms, i, SM_ERROR_PC);
    }
}

/* Whether a warp has lanes that have not exited and yet are missing. Older drivers do not tell
 * which have. */
static bool
omits_lanes (const Reader *self, const Elf64_Shdr *warps)
{
  for (uint64_t i = 0; i < lw_dump_table_count_entries (warps); i++)
    {
      uint32_t valid = lw_dump_table_get_word (self->bytes, warps, i, WARP_VALID_LANES);

      if (valid != 0 && lw_dump_table_get_word (self->bytes, warps, i, WARP_RUNNING_LANES) != 0 &&
          (valid | lw_dump_table_get_word (self->bytes, warps, i, WARP_EXITED_LANES)) != UINT32_MAX)
        return true;
    }
  return false;
}

static bool
has_trap (const Reader *self, const Elf64_Shdr *warps)
{
  for (uint64_t i = 0; i < lw_dump_table_count_entries (warps); i++)
    if (lw_dump_table_get_word (self->bytes, warps, i, WARP_IS_BROKEN) != 0)
      return true;
  return false;
}

/* The tables lie within the file. */
static LwDumpDamage
find_faults (Reader *self)
{
  uint64_t n_grids = 0;

  lw_buffer_reserve (&self->explained, 0);
  for (uint64_t i = 0; i < self->n_sections; i++)
    {
      Elf64_Shdr section = get_section (self, i);

      if (section.sh_type == WARP_TABLE && !check_places (self, &section))
        return LW_DUMP_MISPLACED_WARPS;

      if (section.sh_type == LANE_TABLE)
        note_lanes (self, &section);
      else if (section.sh_type == WARP_TABLE)
        {
          self->result->omits_lanes |= omits_lanes (self, &section);
          self->result->has_trap |= has_trap (self, &section);
        }
      else if (section.sh_type == GRID_TABLE && lw_dump_table_count_entries (&section) > 0)
        {
          n_grids += lw_dump_table_count_entries (&section);
          self->result->kernel_entry =
              n_grids == 1
                  ? lw_dump_table_get_address (self->bytes, &section, 0, GRID_FUNCTION_ENTRY)
                  : 0;
        }
    }

  qsort (self->explained.data, self->explained.size / sizeof (uint64_t), sizeof (uint64_t),
         compare_numbers);
  for (uint64_t i = 0; i < self->n_sections; i++)
    {
      Elf64_Shdr section = get_section (self, i);

      if (section.sh_type == SM_TABLE)
        note_sms (self, &section);
    }
  return LW_DUMP_IS_SOUND;
}

/* An older driver does not record its flags. Its lightweight dumps have no memory of any kind. */
static LwOmissions
find_omissions (const Reader *self)
{
  LwOmissions all = LW_OMITS_GLOBAL | LW_OMITS_SHARED | LW_OMITS_LOCAL;
  LwOmissions seen = 0;

  for (uint64_t i = 0; i < self->n_sections; i++)
    {
      Elf64_Shdr section = get_section (self, i);

      if (section.sh_type == METADATA)
        {
          section.sh_entsize = section.sh_size;
          return lw_dump_table_get_word (self->bytes, &section, 0, METADATA_FLAGS) &
                 (all | LW_OMITS_CONSTANT);
        }
      if (section.sh_type == GLOBAL_MEMORY)
        seen |= LW_OMITS_GLOBAL;
      else if (section.sh_type == SHARED_MEMORY || section.sh_type == LOCAL_MEMORY)
        seen |= LW_OMITS_SHARED | LW_OMITS_LOCAL;
    }
  return seen == 0 ? all : ~seen & LW_OMITS_GLOBAL;
}

static bool
find_sections (Reader *self)
{
  Elf64_Ehdr header;
  uint64_t count;

  if (self->size < sizeof header)
    return false;
  memcpy (&header, self->bytes, sizeof header);
  if (memcmp (header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_ident[EI_CLASS] != ELFCLASS64 ||
      header.e_shentsize != sizeof (Elf64_Shdr) || header.e_shoff > self->size)
    return false;
  if (header.e_shoff == 0)
    return true;

  self->table = header.e_shoff;
  self->n_sections = (self->size - self->table) / sizeof (Elf64_Shdr);
  /* A count too large for the header is kept in the first section. */
  count = header.e_shnum != 0 ? header.e_shnum : get_section (self, 0).sh_size;
  self->n_sections = count <= self->n_sections ? count : 0;
  return self->n_sections > 0;
}

static LwDumpDamage
scan (Reader *self)
{
  if (!find_sections (self))
    return LW_DUMP_LACKS_SECTIONS;

  for (uint64_t i = 0; i < self->n_sections; i++)
    {
      Elf64_Shdr section = get_section (self, i);
      LwDumpDamage damage = check_section (self, &section);

      if (damage != LW_DUMP_IS_SOUND)
        return damage;
      if (section.sh_type == GLOBAL_MEMORY || section.sh_type == MANAGED_MEMORY)
        self->result->state_size -= MIN (section.sh_size, self->result->state_size);
      if (section.sh_type == RELOCATED_MODULE)
        add_number (&self->modules, i);
      if (section.sh_type != MANAGED_MEMORY)
        continue;
      add_number (&self->managed, section.sh_addr);
      add_number (&self->managed, section.sh_addr + section.sh_size);
    }

  self->result->omissions = find_omissions (self);
  return find_faults (self);
}

void
lw_dump_scan (const void *bytes, size_t size, LwBuffer *out)
{
  LwDumpScan result = { size, size };
  Reader reader = { bytes, size, .result = &result };
  LwBuffer *const lists[] = { &reader.marks, &reader.managed, &reader.modules };

  result.damage = scan (&reader);
  result.n_marks = reader.marks.size / sizeof (uint64_t);
  result.n_managed = reader.managed.size / sizeof (uint64_t);
  result.n_modules = reader.modules.size / sizeof (uint64_t);
  lw_buffer_append (out, &result, sizeof result);
  for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
    {
      lw_buffer_append (out, lists[i]->data, lists[i]->size);
      lw_buffer_clear (lists[i]);
    }
  lw_buffer_clear (&reader.explained);
}

int
lw_dump_scan_file (const char *path, LwBuffer *out)
{
  int fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  struct stat status;
  void *bytes = fd >= 0 && fstat (fd, &status) == 0
                    ? mmap (NULL, (size_t) status.st_size, PROT_READ, MAP_PRIVATE, fd, 0)
                    : MAP_FAILED;
  int error = errno;

  if (fd >= 0)
    close (fd);
  if (bytes == MAP_FAILED)
    return error;
  lw_dump_scan (bytes, (size_t) status.st_size, out);
  munmap (bytes, (size_t) status.st_size);
  return 0;
}
