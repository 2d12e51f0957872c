/* Follows the call frame information of GPU code. libdw cannot: it keeps an array of all registers,
 * and NVIDIA's are numbered from 0x5000000. */

#include "core/cubin/lw-unwind.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <string.h>

#include "core/cubin/lw-cursor.h"

#define DWARF_R0 0x5000000
#define MAX_DEPTH 0x1000000

/* Where a function has put its caller's registers, as cells of its own frame. */
typedef struct
{
  guint64 address;
  guint64 frame_size;
  int cells[256];
} Row;

typedef struct
{
  const Dwarf_CIE *cie;
  LwCursor cursor;
  Row row;
  Row initial;
} Machine;

void
lw_unwind_init (LwUnwind *self, gboolean has_registers)
{
  *self = (LwUnwind){ .is_top = has_registers };
  for (int i = 0; i < (int) G_N_ELEMENTS (self->cells); i++)
    self->cells[i] = has_registers ? LW_SLOT_R + i : LW_SLOT_NONE;
}

int
lw_unwind_find (const LwUnwind *self, int cell)
{
  if (cell >= LW_CELL_STACK)
    return self->depth >= 0 ? cell + self->depth : LW_SLOT_NONE;
  if (cell >= LW_SLOT_R && cell < LW_SLOT_P)
    return self->cells[cell - LW_SLOT_R];
  return self->is_top ? cell : LW_SLOT_NONE;
}

/* LW_SLOT_NONE for any but an R register. */
static int
read_register (Machine *self)
{
  guint64 index = lw_cursor_read_uleb128 (&self->cursor) - DWARF_R0;

  return index < G_N_ELEMENTS (self->row.cells) ? LW_SLOT_R + (int) index : LW_SLOT_NONE;
}

static int
read_saved_cell (Machine *self)
{
  guint64 offset = self->row.frame_size + lw_cursor_read_uleb128 (&self->cursor) *
                                              (guint64) self->cie->data_alignment_factor;

  return offset < MAX_DEPTH ? LW_CELL_STACK + (int) offset : LW_SLOT_NONE;
}

static gboolean
apply_rule (Machine *self, guint64 operation)
{
  int slot = read_register (self);
  int cell = LW_SLOT_NONE;

  if (operation == DW_CFA_offset_extended)
    cell = read_saved_cell (self);
  else if (operation == DW_CFA_register)
    cell = read_register (self);
  else if (operation == DW_CFA_same_value)
    cell = slot;
  else if (operation == DW_CFA_restore_extended)
    cell = slot != LW_SLOT_NONE ? self->initial.cells[slot] : LW_SLOT_NONE;
  else if (operation == DW_CFA_expression || operation == DW_CFA_val_expression)
    lw_cursor_skip (&self->cursor, lw_cursor_read_uleb128 (&self->cursor));
  else if (operation != DW_CFA_undefined)
    return FALSE;

  if (slot != LW_SLOT_NONE)
    self->row.cells[slot] = cell;
  return TRUE;
}

/* Only what ptxas emits is known. */
static gboolean
run (Machine *self, const guint8 *start, const guint8 *end, guint64 pc)
{
  self->cursor = (LwCursor){ start, (gsize) (end - start) };
  while (self->cursor.left > 0 && self->row.address <= pc)
    {
      guint64 operation = lw_cursor_read (&self->cursor, 1);

      /* The step can be backwards, in 32 bits. */
      if (operation == DW_CFA_advance_loc4)
        self->row.address += (guint64) (gint32) (lw_cursor_read (&self->cursor, 4) *
                                                 self->cie->code_alignment_factor);
      else if (operation == DW_CFA_def_cfa && read_register (self) == LW_SLOT_STACK_POINTER)
        self->row.frame_size = lw_cursor_read_uleb128 (&self->cursor);
      else if (operation != DW_CFA_nop && !apply_rule (self, operation))
        return FALSE;
    }
  return !self->cursor.has_failed;
}

static gboolean
find_row (const guint8 *section, gsize size, guint64 pc, Row *row)
{
  static const unsigned char identity[EI_NIDENT] = {
    [EI_CLASS] = ELFCLASS64, [EI_DATA] = ELFDATA2LSB
  };
  Elf_Data data = { .d_buf = (gpointer) section, .d_size = size };
  Dwarf_CFI_Entry entry;
  Dwarf_CFI_Entry common;
  Machine machine = { &common.cie };
  LwCursor body = { 0 };
  Dwarf_Off cie = 0;
  Dwarf_Off next;

  /* A subroutine can lie within its kernel, so the latest start wins. */
  for (Dwarf_Off offset = 0;
       size > 0 && dwarf_next_cfi (identity, &data, false, offset, &next, &entry) == 0;
       offset = next)
    if (!dwarf_cfi_cie_p (&entry))
      {
        LwCursor cursor = { entry.fde.start, (gsize) (entry.fde.end - entry.fde.start) };
        guint64 start = lw_cursor_read (&cursor, 8);

        if (pc - start < lw_cursor_read (&cursor, 8) && start >= machine.row.address)
          {
            machine.row.address = start;
            cie = entry.fde.CIE_pointer;
            body = cursor;
          }
      }
  if (body.next == NULL || dwarf_next_cfi (identity, &data, false, cie, &next, &common) != 0 ||
      !dwarf_cfi_cie_p (&common))
    return FALSE;

  memset (machine.row.cells, LW_SLOT_NONE, sizeof machine.row.cells);
  if (!run (&machine, common.cie.initial_instructions, common.cie.initial_instructions_end, pc))
    return FALSE;
  machine.initial = machine.row;
  if (!run (&machine, body.next, body.next + body.left, pc))
    return FALSE;
  *row = machine.row;
  return TRUE;
}

gboolean
lw_unwind_step (LwUnwind *self, const guint8 *debug_frame, gsize size, guint64 pc)
{
  Row row;

  if (!find_row (debug_frame, size, pc, &row) ||
      row.frame_size >= (guint) (MAX_DEPTH - self->depth))
    return FALSE;

  for (guint i = 0; i < G_N_ELEMENTS (row.cells); i++)
    row.cells[i] = lw_unwind_find (self, row.cells[i]);
  memcpy (self->cells, row.cells, sizeof row.cells);
  self->depth += self->depth >= 0 ? (int) row.frame_size : 0;
  self->is_top = FALSE;
  return TRUE;
}
