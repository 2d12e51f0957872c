/* A dump is an ELF file whose sections are tables, laid out as the toolkit's cudacoredump.h says.
 * A table's sh_link and sh_info name the table and the entry that it belongs to. Entries only grow
 * from one driver to the next. */

#include "core/system/lw-dump-file.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "core/base/lw-error.h"
#include "core/base/lw-focus.h"

#define MANAGED_MEMORY (SHT_LOUSER + 1)
#define GLOBAL_MEMORY (SHT_LOUSER + 2)
#define LOCAL_MEMORY (SHT_LOUSER + 3)
#define SHARED_MEMORY (SHT_LOUSER + 4)
#define RELOCATED_MODULE (SHT_LOUSER + 7)
#define DEVICE_TABLE (SHT_LOUSER + 9)
#define SM_TABLE (SHT_LOUSER + 11)
#define GRID_TABLE (SHT_LOUSER + 12)
#define BLOCK_TABLE (SHT_LOUSER + 13)
#define WARP_TABLE (SHT_LOUSER + 14)
#define LANE_TABLE (SHT_LOUSER + 15)
#define METADATA (SHT_LOUSER + 22)

#define DEVICE_N_SMS 36
#define DEVICE_N_WARPS 40
#define GRID_FUNCTION_ENTRY 24
#define SM_NUMBER 0
#define SM_EXCEPTION 8
#define SM_HAS_ERROR_PC 12
#define SM_ERROR_PC 16
#define WARP_NUMBER 8
#define WARP_VALID_LANES 12
#define WARP_IS_BROKEN 20
#define WARP_RUNNING_LANES 52
#define WARP_EXITED_LANES 56
#define LANE_NUMBER 16
#define LANE_EXCEPTION 32
#define METADATA_FLAGS 24

/* The debugger allocates and loops by these numbers, unchecked. The bounds are far beyond any GPU
 * where a later one may have more. */
static const struct
{
  guint32 table;
  guint offset;
  const char *name;
  guint32 least;
  guint32 most;
} bounds[] = {
  { DEVICE_TABLE, DEVICE_N_SMS, "numSMs", 1, 4096 },
  { DEVICE_TABLE, DEVICE_N_WARPS, "numWarpsPerSM", 1, 255 },
  { DEVICE_TABLE, 44, "numLanesPerWarp", LW_WARP_SIZE, LW_WARP_SIZE },
  { DEVICE_TABLE, 48, "numRegsPerLane", 0, 4096 },
  { DEVICE_TABLE, 52, "numPredicatesPrLane", 0, 255 },
  { DEVICE_TABLE, 64, "instructionSize", 0, 255 },
  { DEVICE_TABLE, 72, "numUniformRegsPrWarp", 0, 4096 },
  { DEVICE_TABLE, 76, "numUniformPredicatesPrWarp", 0, 255 },
  { GRID_TABLE, 72, "gridDimX", 0, G_MAXINT32 },
  { GRID_TABLE, 76, "gridDimY", 0, G_MAXUINT16 },
  { GRID_TABLE, 80, "gridDimZ", 0, G_MAXUINT16 },
  { GRID_TABLE, 84, "blockDimX", 0, 4096 },
  { GRID_TABLE, 88, "blockDimY", 0, 4096 },
  { GRID_TABLE, 92, "blockDimZ", 0, 4096 },
  { LANE_TABLE, LANE_NUMBER, "ln", 0, LW_WARP_SIZE - 1 },
  { LANE_TABLE, 20, "threadIdxX", 0, 4095 },
  { LANE_TABLE, 24, "threadIdxY", 0, 4095 },
  { LANE_TABLE, 28, "threadIdxZ", 0, 4095 },
  { LANE_TABLE, 36, "callDepth", 0, 1 << 20 },
};

typedef struct
{
  LwElfFile *file;
  const guint8 *bytes;
  gsize size;
  guint64 n_sections;
} Reader;

static const char *
name_exception (guint32 code)
{
  static const char *const names[] = {
    [4] = "Warp Illegal Instruction",
    [5] = "Warp Out of range Address",
    [6] = "Warp Misaligned Address",
    [7] = "Warp Invalid Address Space",
    [8] = "Warp Invalid PC",
    [9] = "Warp Hardware Stack Overflow",
    [10] = "Device Illegal Address",
    [12] = "Warp Assert",
    [14] = "Warp Illegal Address",
    [17] = "Cluster out of range address",
    [18] = "Cluster target block not present",
    [19] = "Warp Stack Canary",
    [20] = "Warp Tensor Memory Access Check",
    [21] = "Warp Tensor Memory Leak",
    [22] = "Warp Call Requires Newer Driver",
    [23] = "Warp Misaligned PC",
    [24] = "Warp PC Overflow",
    [25] = "Warp Misaligned Register",
    [26] = "Warp Illegal Instruction Encoding",
    [27] = "Warp Illegal Instruction Parameter",
    [28] = "Warp Out of Range Register",
    [29] = "Warp Illegal Constant Address Access",
    [30] = "Warp MMU Fault",
    [31] = "Warp Barrier Arrival Mismatch",
    [32] = "Warp Shared Memory Issue",
    [33] = "Warp API Stack Error",
    [34] = "Warp Block Not Present",
    [35] = "Warp User Stack Overflow",
  };

  return code < G_N_ELEMENTS (names) && names[code] != NULL ? names[code]
                                                            : "Device Unknown Exception";
}

static GElf_Shdr
get_section (const Reader *self, guint64 index)
{
  return lw_elf_file_get_section_header (self->file, index);
}

static guint64
count_entries (const GElf_Shdr *table)
{
  return table->sh_entsize > 0 ? table->sh_size / table->sh_entsize : 0;
}

static guint64
locate (const GElf_Shdr *table, guint64 entry, guint offset)
{
  return table->sh_offset + entry * table->sh_entsize + offset;
}

/* 0 if there is no such entry, or it is older than the field. The table lies within the file. */
static guint32
get_word (const Reader *self, const GElf_Shdr *table, guint64 entry, guint offset)
{
  guint32 word = 0;

  if (entry < count_entries (table) && offset + sizeof word <= table->sh_entsize)
    memcpy (&word, self->bytes + locate (table, entry, offset), sizeof word);
  return word;
}

static guint64
get_address (const Reader *self, const GElf_Shdr *table, guint64 entry, guint offset)
{
  return (guint64) get_word (self, table, entry, offset + 4) << 32 |
         get_word (self, table, entry, offset);
}

static gboolean
check_section (const Reader *self, const GElf_Shdr *section, GError **error)
{
  if (section->sh_type < SHT_LOUSER)
    return TRUE;
  if (section->sh_offset > self->size || section->sh_size > self->size - section->sh_offset)
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("The dump is damaged: a section lies past its end. Copy or record it "
                       "again."));

  for (guint i = 0; i < G_N_ELEMENTS (bounds); i++)
    for (guint64 entry = 0; bounds[i].table == section->sh_type && entry < count_entries (section);
         entry++)
      {
        guint32 value = get_word (self, section, entry, bounds[i].offset);

        if (value < bounds[i].least || value > bounds[i].most)
          return lw_fail (error, LW_ERROR_FAILED,
                          _ ("The dump is damaged: its %s is %u, which no GPU has. Copy or record "
                             "it again."),
                          bounds[i].name, value);
      }
  return TRUE;
}

/* The debugger would pass over @warps that lie outside their device, and any fault with them. */
static gboolean
check_places (const Reader *self, const GElf_Shdr *warps, GError **error)
{
  GElf_Shdr blocks = get_section (self, warps->sh_link);
  GElf_Shdr sms = get_section (self, blocks.sh_link);
  GElf_Shdr devices = get_section (self, sms.sh_link);
  gboolean is_sound = sms.sh_type == SM_TABLE && devices.sh_type == DEVICE_TABLE &&
                      get_word (self, &sms, blocks.sh_info, SM_NUMBER) <
                          get_word (self, &devices, sms.sh_info, DEVICE_N_SMS);

  for (guint64 i = 0; is_sound && i < count_entries (warps); i++)
    is_sound = get_word (self, warps, i, WARP_NUMBER) <
               get_word (self, &devices, sms.sh_info, DEVICE_N_WARPS);
  return is_sound || lw_fail (error, LW_ERROR_FAILED,
                              _ ("The dump is damaged: it has warps where its GPU has no place for "
                                 "them. Copy or record it again."));
}

/* If one of @lanes has an exception, adds the place of their SM's to @explained. */
static void
note_lanes (const Reader *self, const GElf_Shdr *lanes, GHashTable *explained)
{
  GElf_Shdr warps = get_section (self, lanes->sh_link);
  GElf_Shdr blocks = get_section (self, warps.sh_link);
  GElf_Shdr sms = get_section (self, blocks.sh_link);
  guint32 valid =
      warps.sh_type == WARP_TABLE ? get_word (self, &warps, lanes->sh_info, WARP_VALID_LANES) : 0;

  for (guint64 i = 0; i < count_entries (lanes); i++)
    if (get_word (self, lanes, i, LANE_EXCEPTION) != 0 &&
        (valid >> get_word (self, lanes, i, LANE_NUMBER) & 1) != 0)
      g_hash_table_add (explained, GSIZE_TO_POINTER (locate (&sms, blocks.sh_info, SM_EXCEPTION)));
}

static void
note_sms (const Reader *self, const GElf_Shdr *sms, GHashTable *explained, LwDumpFile *dump)
{
  for (guint64 i = 0; i < count_entries (sms); i++)
    {
      guint32 code = get_word (self, sms, i, SM_EXCEPTION);
      guint64 mark = locate (sms, i, SM_EXCEPTION);

      if (code == 0 || g_hash_table_contains (explained, GSIZE_TO_POINTER (mark)))
        continue;
      g_array_append_val (dump->marks, mark);
      if (dump->error_pc != 0)
        continue;
      dump->exception = name_exception (code);
      if (get_word (self, sms, i, SM_HAS_ERROR_PC) != 0)
        dump->error_pc = get_address (self, sms, i, SM_ERROR_PC);
    }
}

/* Whether a warp has lanes that have not exited and yet are missing. Older drivers do not tell
 * which have. */
static gboolean
omits_lanes (const Reader *self, const GElf_Shdr *warps)
{
  for (guint64 i = 0; i < count_entries (warps); i++)
    {
      guint32 valid = get_word (self, warps, i, WARP_VALID_LANES);

      if (valid != 0 && get_word (self, warps, i, WARP_RUNNING_LANES) != 0 &&
          (valid | get_word (self, warps, i, WARP_EXITED_LANES)) != G_MAXUINT32)
        return TRUE;
    }
  return FALSE;
}

static gboolean
has_trap (const Reader *self, const GElf_Shdr *warps)
{
  for (guint64 i = 0; i < count_entries (warps); i++)
    if (get_word (self, warps, i, WARP_IS_BROKEN) != 0)
      return TRUE;
  return FALSE;
}

/* The tables lie within the file. */
static gboolean
find_faults (const Reader *self, LwDumpFile *dump, GError **error)
{
  g_autoptr (GHashTable) explained = g_hash_table_new (NULL, NULL);
  g_autoptr (GArray) sm_tables = g_array_new (FALSE, FALSE, sizeof (GElf_Shdr));
  guint64 n_grids = 0;

  for (guint64 i = 0; i < self->n_sections; i++)
    {
      GElf_Shdr section = get_section (self, i);

      if (section.sh_type == WARP_TABLE && !check_places (self, &section, error))
        return FALSE;

      if (section.sh_type == LANE_TABLE)
        note_lanes (self, &section, explained);
      else if (section.sh_type == WARP_TABLE)
        {
          dump->omits_lanes |= omits_lanes (self, &section);
          dump->has_trap |= has_trap (self, &section);
        }
      else if (section.sh_type == SM_TABLE)
        g_array_append_val (sm_tables, section);
      else if (section.sh_type == GRID_TABLE && count_entries (&section) > 0)
        {
          n_grids += count_entries (&section);
          dump->kernel_entry =
              n_grids == 1 ? get_address (self, &section, 0, GRID_FUNCTION_ENTRY) : 0;
        }
    }

  for (guint i = 0; i < sm_tables->len; i++)
    note_sms (self, &g_array_index (sm_tables, GElf_Shdr, i), explained, dump);
  return TRUE;
}

/* An older driver does not record its flags. Its lightweight dumps have no memory of any kind. */
static LwOmissions
find_omissions (const Reader *self)
{
  LwOmissions all = LW_OMITS_GLOBAL | LW_OMITS_SHARED | LW_OMITS_LOCAL;
  LwOmissions seen = 0;

  for (guint64 i = 0; i < self->n_sections; i++)
    {
      GElf_Shdr section = get_section (self, i);

      if (section.sh_type == METADATA)
        {
          section.sh_entsize = section.sh_size;
          return get_word (self, &section, 0, METADATA_FLAGS) & (all | LW_OMITS_CONSTANT);
        }
      if (section.sh_type == GLOBAL_MEMORY)
        seen |= LW_OMITS_GLOBAL;
      else if (section.sh_type == SHARED_MEMORY || section.sh_type == LOCAL_MEMORY)
        seen |= LW_OMITS_SHARED | LW_OMITS_LOCAL;
    }
  return seen == 0 ? all : ~seen & LW_OMITS_GLOBAL;
}

gboolean
lw_dump_file_parse (LwDumpFile *self, LwElfFile *file, GError **error)
{
  gsize size;
  const guint8 *bytes = g_bytes_get_data (lw_elf_file_get_bytes (file), &size);
  Reader reader = { file, bytes, size, lw_elf_file_count_sections (file) };

  *self = (LwDumpFile){ size, size, .marks = g_array_new (FALSE, FALSE, sizeof (guint64)),
                        .managed = g_array_new (FALSE, FALSE, sizeof (guint64)) };
  if (lw_elf_file_is_truncated (file) ||
      lw_elf_file_get_header (file)->e_shentsize != sizeof (GElf_Shdr))
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("The dump is damaged: its sections cannot be found. Copy or record it "
                       "again."));

  for (guint64 i = 0; i < reader.n_sections; i++)
    {
      GElf_Shdr section = get_section (&reader, i);

      if (!check_section (&reader, &section, error))
        return FALSE;
      if (section.sh_type == GLOBAL_MEMORY || section.sh_type == MANAGED_MEMORY)
        self->state_size -= MIN (section.sh_size, self->state_size);
      if (section.sh_type == MANAGED_MEMORY)
        g_array_append_vals (
            self->managed, ((guint64[]){ section.sh_addr, section.sh_addr + section.sh_size }), 2);
    }

  self->omissions = find_omissions (&reader);
  return find_faults (&reader, self, error);
}

gboolean
lw_dump_file_read (LwDumpFile *self, const char *path, GError **error)
{
  g_autoptr (LwElfFile) file = lw_elf_file_open (path, error);

  return file != NULL && lw_dump_file_parse (self, file, error);
}

LwElfFile *
lw_dump_file_open_module (LwElfFile *file, gsize section)
{
  return lw_elf_file_get_section_header (file, section).sh_type == RELOCATED_MODULE
             ? lw_elf_file_open_section (file, section)
             : NULL;
}

static gboolean
write_unmarked (const LwDumpFile *self, const char *path, int copy)
{
  static const guint32 no_exception = 0;
  int original = open (path, O_RDONLY | O_CLOEXEC);
  gssize count;

  if (original < 0)
    return FALSE;
  while ((count = sendfile (copy, original, NULL, G_MAXINT32)) > 0)
    ;
  close (original);

  for (guint i = 0; count >= 0 && i < self->marks->len; i++)
    count = pwrite (copy, &no_exception, sizeof no_exception,
                    (off_t) g_array_index (self->marks, guint64, i));
  return count >= 0;
}

int
lw_dump_file_copy_unmarked (const LwDumpFile *self, const char *path, GError **error)
{
  g_autofree char *name = g_build_filename (g_get_tmp_dir (), "lanewise-dump-XXXXXX", NULL);
  int copy = g_mkstemp_full (name, O_RDWR | O_CLOEXEC, 0600);

  if (copy >= 0 && g_unlink (name) == 0 && write_unmarked (self, path, copy))
    return copy;

  lw_fail (error, LW_ERROR_FAILED,
           _ ("It holds an exception (%s) from a warp that has exited. This debugger can open only "
              "a patched copy of such a dump, and the copy cannot be created in %s: %s."),
           self->exception, g_get_tmp_dir (), g_strerror (errno));
  if (copy >= 0)
    close (copy);
  return -1;
}

void
lw_dump_file_clear (LwDumpFile *self)
{
  g_clear_pointer (&self->marks, g_array_unref);
  g_clear_pointer (&self->managed, g_array_unref);
}
