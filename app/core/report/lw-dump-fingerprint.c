#include "core/report/lw-dump-fingerprint.h"

#include "agent/lw-dump-format.h"
#include "core/base/lw-focus.h"
#include "core/base/lw-text.h"
#include "core/report/lw-dump-code.h"

#define MAX_CALLERS 64

typedef struct
{
  guint64 entry;
  LwDim3 grid_dim;
  LwDim3 block_dim;
  LwDim3 measured_grid_dim; /* a cooperative launch is listed as one block; zeros if not known */
  LwDim3 outside_block;     /* then this is the thread's block; else zeros */
} Launch;

/* All that counts of one thread. It has no padding, and ends after its last caller. */
typedef struct
{
  Launch launch;
  guint32 exception;
  guint32 is_trapped; /* it is an active lane of a warp at a breakpoint */
  guint64 predicates;
  guint64 error_pc;
  guint64 pc;
  guint64 n_callers;
  guint64 callers[MAX_CALLERS];
} Situation;

/* The sections that belong to the entries of a table of lanes, or of warps. */
typedef struct
{
  guint32 predicates;
  guint32 calls;
} Belongings;

typedef struct
{
  LwElfFile *file;
  const guint8 *bytes;
  LwDumpCode *code;
  GHashTable *launches;   /* by their device and id */
  GHashTable *belongings; /* GArrays of them, by the table's section */
  GArray *memory;         /* of GElf_Shdr */
  GHashTable *seen;       /* the set of the situations */
  GPtrArray *situations;  /* of GBytes, in the order of the file */
  gboolean has_fault;
  gboolean is_unclear;
} Reader;

/* Empty unless it has that type, and so has been checked to lie within the file. */
static GElf_Shdr
get_table (const Reader *self, guint64 index, guint32 type)
{
  GElf_Shdr table = lw_elf_file_get_section_header (self->file, index);

  return table.sh_type == type ? table : (GElf_Shdr){ 0 };
}

static guint32
get_word (const Reader *self, const GElf_Shdr *table, guint64 entry, guint offset)
{
  return lw_dump_table_get_word (self->bytes, table, entry, offset);
}

static guint64
get_address (const Reader *self, const GElf_Shdr *table, guint64 entry, guint offset)
{
  return lw_dump_table_get_address (self->bytes, table, entry, offset);
}

static LwDim3
get_dim3 (const Reader *self, const GElf_Shdr *table, guint64 entry, guint offset)
{
  return (LwDim3){ get_word (self, table, entry, offset), get_word (self, table, entry, offset + 4),
                   get_word (self, table, entry, offset + 8) };
}

static gpointer
to_launch_key (guint32 device, guint64 id)
{
  return GSIZE_TO_POINTER ((guint64) device << 56 ^ id);
}

static void
add_launches (Reader *self, const GElf_Shdr *grids)
{
  for (guint64 i = 0; i < lw_dump_table_count_entries (grids); i++)
    {
      Launch launch = { get_address (self, grids, i, GRID_FUNCTION_ENTRY),
                        get_dim3 (self, grids, i, GRID_DIM),
                        get_dim3 (self, grids, i, GRID_BLOCK_DIM) };

      g_hash_table_insert (self->launches,
                           to_launch_key (grids->sh_info, get_address (self, grids, i, GRID_ID)),
                           g_memdup2 (&launch, sizeof launch));
    }
}

/* Zeros if the dump lacks that memory. */
static LwDim3
read_dim3 (const Reader *self, guint64 address)
{
  LwDim3 value = { 0 };

  for (guint i = 0; i < self->memory->len; i++)
    {
      const GElf_Shdr *memory = &g_array_index (self->memory, GElf_Shdr, i);
      guint64 offset = address - memory->sh_addr;

      if (offset < memory->sh_size && sizeof value <= memory->sh_size - offset)
        memcpy (&value, self->bytes + memory->sh_offset + offset, sizeof value);
    }
  return value;
}

static void
measure_grid (Reader *self, const GElf_Shdr *banks)
{
  GElf_Shdr grids = get_table (self, banks->sh_link, GRID_TABLE);
  Launch *launch = g_hash_table_lookup (
      self->launches,
      to_launch_key (grids.sh_info, get_address (self, &grids, banks->sh_info, GRID_ID)));
  LwCodeSection *code = launch != NULL && lw_dim3_volume (launch->grid_dim) == 1
                            ? lw_dump_code_find (self->code, launch->entry)
                            : NULL;
  guint offset = code != NULL ? lw_cubin_get_generation (code->cubin)->grid_dim : LW_OFFSET_UNKNOWN;

  for (guint64 i = 0; offset != LW_OFFSET_UNKNOWN && i < lw_dump_table_count_entries (banks); i++)
    if (get_word (self, banks, i, BANK_NUMBER) == 0)
      launch->measured_grid_dim =
          read_dim3 (self, get_address (self, banks, i, BANK_ADDRESS) + offset);
}

/* NULL for an entry that no table of lanes or warps can have. */
static Belongings *
get_belongings (Reader *self, guint32 table, guint64 entry)
{
  GArray *all = g_hash_table_lookup (self->belongings, GUINT_TO_POINTER (table));

  if (entry > G_MAXUINT8)
    return NULL;
  if (all == NULL)
    {
      all = g_array_new (FALSE, TRUE, sizeof (Belongings));
      g_hash_table_insert (self->belongings, GUINT_TO_POINTER (table), all);
    }
  if (entry >= all->len)
    g_array_set_size (all, entry + 1);
  return &g_array_index (all, Belongings, entry);
}

static void
note_section (Reader *self, guint32 index, const GElf_Shdr *section)
{
  Belongings *owner;

  if (section->sh_type == GRID_TABLE)
    add_launches (self, section);
  else if (section->sh_type == GLOBAL_MEMORY)
    g_array_append_vals (self->memory, section, 1);
  else if ((section->sh_type == CALL_STACK || section->sh_type == PREDICATES ||
            section->sh_type == UNIFORM_PREDICATES) &&
           (owner = get_belongings (self, section->sh_link, section->sh_info)) != NULL)
    *(section->sh_type == CALL_STACK ? &owner->calls : &owner->predicates) = index;
}

/* A bit for each. */
static guint32
read_predicates (const Reader *self, const Belongings *owner, guint32 type)
{
  GElf_Shdr table = get_table (self, owner != NULL ? owner->predicates : 0, type);
  guint32 bits = 0;

  table.sh_entsize = sizeof (guint32);
  for (guint i = 0; i < MIN (lw_dump_table_count_entries (&table), 32); i++)
    bits |= (guint32) (get_word (self, &table, i, 0) != 0) << i;
  return bits;
}

static void
read_callers (Reader *self, const Belongings *lane, Situation *situation)
{
  GElf_Shdr calls = get_table (self, lane != NULL ? lane->calls : 0, CALL_STACK);

  self->is_unclear |= lw_dump_table_count_entries (&calls) > MAX_CALLERS;
  situation->n_callers = MIN (lw_dump_table_count_entries (&calls), MAX_CALLERS);
  for (guint i = 0; i < situation->n_callers; i++)
    situation->callers[i] = get_address (self, &calls, i, CALL_RETURN_ADDRESS);
}

static void
add_situation (Reader *self, const Situation *situation)
{
  g_autoptr (GBytes) bytes = g_bytes_new (situation, offsetof (Situation, callers) +
                                                         situation->n_callers * sizeof (guint64));

  self->has_fault |= situation->exception != 0;
  if (g_hash_table_contains (self->seen, bytes))
    return;
  g_hash_table_add (self->seen, bytes);
  g_ptr_array_add (self->situations, g_steal_pointer (&bytes));
}

/* FALSE if the block that has @warps belongs to no grid. */
static gboolean
read_launch (const Reader *self, const GElf_Shdr *warps, Launch *launch)
{
  GElf_Shdr blocks = get_table (self, warps->sh_link, BLOCK_TABLE);
  guint32 device = get_table (self, blocks.sh_link, SM_TABLE).sh_info;
  LwDim3 block = get_dim3 (self, &blocks, warps->sh_info, BLOCK_INDEX);
  const Launch *listed = g_hash_table_lookup (
      self->launches,
      to_launch_key (device, get_address (self, &blocks, warps->sh_info, BLOCK_GRID_ID)));

  if (listed == NULL)
    return FALSE;
  *launch = *listed;
  if (!lw_dim3_contains (launch->grid_dim, block) &&
      !lw_dim3_contains (launch->measured_grid_dim, block))
    launch->outside_block = block;
  return TRUE;
}

static void
add_lanes (Reader *self, guint32 index, const GElf_Shdr *lanes)
{
  GElf_Shdr warps = get_table (self, lanes->sh_link, WARP_TABLE);
  guint32 warp = lanes->sh_info;
  guint32 valid = get_word (self, &warps, warp, WARP_VALID_LANES);
  guint32 trapped = get_word (self, &warps, warp, WARP_IS_BROKEN) != 0
                        ? get_word (self, &warps, warp, WARP_ACTIVE_LANES)
                        : 0;
  guint64 uniform =
      read_predicates (self, get_belongings (self, lanes->sh_link, warp), UNIFORM_PREDICATES);
  Situation situation = { 0 };

  self->is_unclear |= !read_launch (self, &warps, &situation.launch);
  if (get_word (self, &warps, warp, WARP_HAS_ERROR_PC) != 0)
    situation.error_pc = get_address (self, &warps, warp, WARP_ERROR_PC);

  for (guint64 i = 0; i < lw_dump_table_count_entries (lanes); i++)
    {
      guint32 number = get_word (self, lanes, i, LANE_NUMBER);
      const Belongings *lane = get_belongings (self, index, i);

      if ((valid >> number & 1) == 0)
        continue;
      situation.exception = get_word (self, lanes, i, LANE_EXCEPTION);
      situation.is_trapped = trapped >> number & 1;
      situation.predicates = uniform << 32 | read_predicates (self, lane, PREDICATES);
      situation.pc = get_address (self, lanes, i, LANE_PC);
      read_callers (self, lane, &situation);
      add_situation (self, &situation);
    }
}

static void
append_dim3 (GString *text, LwDim3 size)
{
  g_string_append_printf (text, " %u,%u,%u", size.x, size.y, size.z);
}

/* The place of a fault is that of its instruction, whatever the predicates. */
static char *
describe_situation (Reader *self, const Situation *situation)
{
  const Launch *launch = &situation->launch;
  const LwCodeSection *kernel = lw_dump_code_find (self->code, launch->entry);
  GString *text = g_string_new (NULL);

  /* A thread outside its kernel has callers, even if the driver has not found them. */
  self->is_unclear |= kernel == NULL || (situation->n_callers == 0 &&
                                         situation->pc - kernel->start >= kernel->kernel_size);

  g_string_printf (text, "%u %u %" G_GINT64_MODIFIER "x", situation->exception,
                   situation->is_trapped, self->has_fault ? 0 : situation->predicates);
  append_dim3 (text, launch->grid_dim);
  append_dim3 (text, launch->block_dim);
  append_dim3 (text, launch->measured_grid_dim);
  append_dim3 (text, launch->outside_block);
  lw_dump_code_append_name (self->code, text, launch->entry);
  lw_dump_code_append_name (self->code, text, situation->error_pc);
  lw_dump_code_append_name (self->code, text, situation->pc);
  for (guint i = 0; i < situation->n_callers; i++)
    lw_dump_code_append_name (self->code, text, situation->callers[i]);
  return g_string_free (g_string_append_c (text, '\n'), FALSE);
}

/* Their order counts where the debugger stops at the first that it finds. */
static void
add_situations (Reader *self, GChecksum *checksum, gboolean is_ordered)
{
  g_autoptr (GPtrArray) texts = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < self->situations->len; i++)
    {
      const Situation *situation = g_bytes_get_data (self->situations->pdata[i], NULL);

      if (situation->exception != 0 || !self->has_fault)
        g_ptr_array_add (texts, describe_situation (self, situation));
      /* Only the whole GPU tells the size of such a grid. */
      else if (!lw_dim3_equal (situation->launch.outside_block, (LwDim3){ 0 }))
        self->is_unclear = TRUE;
    }

  if (!is_ordered)
    lw_texts_sort (texts);
  for (guint i = 0; i < texts->len; i++)
    if (i == 0 || !g_str_equal (texts->pdata[i], texts->pdata[i - 1]))
      g_checksum_update (checksum, texts->pdata[i], -1);
}

/* What an mbarrier lacks is in shared memory, and which one a thread waits on in its registers. */
static void
add_mbarriers (const Reader *self, GChecksum *checksum)
{
  for (gsize i = 0; i < lw_elf_file_count_sections (self->file); i++)
    {
      GElf_Shdr section = lw_elf_file_get_section_header (self->file, i);

      if (section.sh_type == SHARED_MEMORY || section.sh_type == REGISTERS ||
          section.sh_type == UNIFORM_REGISTERS)
        g_checksum_update (checksum, self->bytes + section.sh_offset, (gssize) section.sh_size);
    }
}

static void
add_facts (Reader *self, GChecksum *checksum, const LwDumpFile *facts)
{
  g_autoptr (GString) text = g_string_new (facts->exception);

  g_string_append_printf (text, " %d %d", facts->omissions, facts->omits_lanes);
  if (facts->exception != NULL)
    {
      lw_dump_code_append_name (self->code, text, facts->error_pc);
      lw_dump_code_append_name (self->code, text, facts->kernel_entry);
    }
  g_checksum_update (checksum, (const guchar *) text->str, (gssize) text->len);
}

static void
read_situations (Reader *self)
{
  gsize n_sections = lw_elf_file_count_sections (self->file);
  g_autoptr (GArray) lane_tables = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GArray) bank_tables = g_array_new (FALSE, FALSE, sizeof (GElf_Shdr));

  for (guint32 i = 0; i < n_sections; i++)
    {
      GElf_Shdr section = lw_elf_file_get_section_header (self->file, i);

      if (section.sh_type == LANE_TABLE)
        g_array_append_val (lane_tables, i);
      else if (section.sh_type == BANK_TABLE)
        g_array_append_val (bank_tables, section);
      else
        note_section (self, i, &section);
    }

  for (guint i = 0; i < bank_tables->len; i++)
    measure_grid (self, &g_array_index (bank_tables, GElf_Shdr, i));
  for (guint i = 0; i < lane_tables->len; i++)
    {
      guint32 index = g_array_index (lane_tables, guint32, i);
      GElf_Shdr lanes = get_table (self, index, LANE_TABLE);

      add_lanes (self, index, &lanes);
    }
}

char *
lw_dump_fingerprint (LwElfFile *dump, const LwDumpFile *facts)
{
  g_autoptr (LwDumpCode) code = lw_dump_code_new (dump, facts->modules);
  g_autoptr (GHashTable) launches = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  g_autoptr (GHashTable) belongings =
      g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref);
  g_autoptr (GArray) memory = g_array_new (FALSE, FALSE, sizeof (GElf_Shdr));
  g_autoptr (GPtrArray) situations =
      g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref);
  g_autoptr (GHashTable) seen = g_hash_table_new (g_bytes_hash, g_bytes_equal);
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_MD5);
  Reader reader = { dump,       g_bytes_get_data (lw_elf_file_get_bytes (dump), NULL),
                    code,       launches,
                    belongings, memory,
                    seen,       situations };

  read_situations (&reader);
  add_situations (&reader, checksum, reader.has_fault || facts->has_trap || facts->omits_lanes);
  add_facts (&reader, checksum, facts);
  if (!reader.has_fault && lw_dump_code_has_mbarriers (code))
    add_mbarriers (&reader, checksum);
  return reader.is_unclear ? NULL : g_strdup (g_checksum_get_string (checksum));
}
