#pragma once

#include <elf.h>
#include <stdint.h>
#include <string.h>

/* A dump is an ELF file whose sections are tables, laid out as the toolkit's cudacoredump.h says.
 * A table's sh_link and sh_info name the table and the entry that it belongs to. Entries only grow
 * from one driver to the next. */

#define MANAGED_MEMORY (SHT_LOUSER + 1)
#define GLOBAL_MEMORY (SHT_LOUSER + 2)
#define LOCAL_MEMORY (SHT_LOUSER + 3)
#define SHARED_MEMORY (SHT_LOUSER + 4)
#define REGISTERS (SHT_LOUSER + 5)
#define RELOCATED_MODULE (SHT_LOUSER + 7)
#define CALL_STACK (SHT_LOUSER + 8)
#define DEVICE_TABLE (SHT_LOUSER + 9)
#define SM_TABLE (SHT_LOUSER + 11)
#define GRID_TABLE (SHT_LOUSER + 12)
#define BLOCK_TABLE (SHT_LOUSER + 13)
#define WARP_TABLE (SHT_LOUSER + 14)
#define LANE_TABLE (SHT_LOUSER + 15)
#define PREDICATES (SHT_LOUSER + 17)
#define UNIFORM_REGISTERS (SHT_LOUSER + 19)
#define UNIFORM_PREDICATES (SHT_LOUSER + 20)
#define BANK_TABLE (SHT_LOUSER + 21)
#define METADATA (SHT_LOUSER + 22)

/* Offsets in an entry. */
#define DEVICE_N_SMS 36
#define DEVICE_N_WARPS 40
#define GRID_ID 0
#define GRID_FUNCTION_ENTRY 24
#define GRID_DIM 72
#define GRID_BLOCK_DIM 84
#define BANK_ADDRESS 0
#define BANK_NUMBER 12
#define SM_NUMBER 0
#define SM_EXCEPTION 8
#define SM_HAS_ERROR_PC 12
#define SM_ERROR_PC 16
#define BLOCK_GRID_ID 0
#define BLOCK_INDEX 8
#define WARP_ERROR_PC 0
#define WARP_NUMBER 8
#define WARP_VALID_LANES 12
#define WARP_ACTIVE_LANES 16
#define WARP_IS_BROKEN 20
#define WARP_HAS_ERROR_PC 24
#define WARP_RUNNING_LANES 52
#define WARP_EXITED_LANES 56
#define LANE_PC 0
#define LANE_NUMBER 16
#define LANE_EXCEPTION 32
#define CALL_RETURN_ADDRESS 8
#define METADATA_FLAGS 24

static inline uint64_t
lw_dump_table_count_entries (const Elf64_Shdr *table)
{
  return table->sh_entsize > 0 ? table->sh_size / table->sh_entsize : 0;
}

/* Where a field is in the file. */
static inline uint64_t
lw_dump_table_locate (const Elf64_Shdr *table, uint64_t entry, unsigned offset)
{
  return table->sh_offset + entry * table->sh_entsize + offset;
}

/* 0 if there is no such entry, or it is older than the field. The table lies within @dump. */
static inline uint32_t
lw_dump_table_get_word (const void *dump, const Elf64_Shdr *table, uint64_t entry, unsigned offset)
{
  uint32_t word = 0;

  if (entry < lw_dump_table_count_entries (table) && offset + sizeof word <= table->sh_entsize)
    memcpy (&word, (const char *) dump + lw_dump_table_locate (table, entry, offset), sizeof word);
  return word;
}

static inline uint64_t
lw_dump_table_get_address (const void *dump,
                           const Elf64_Shdr *table,
                           uint64_t entry,
                           unsigned offset)
{
  return (uint64_t) lw_dump_table_get_word (dump, table, entry, offset + 4) << 32 |
         lw_dump_table_get_word (dump, table, entry, offset);
}
