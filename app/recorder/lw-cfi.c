/* backtrace() reads this information anew for each frame of each call, which takes ten times the
 * recorder's budget. Only what compilers emit for ordinary functions is understood. */

#include "recorder/lw-cfi.h"

#include <dwarf.h>
#include <stdbool.h>
#include <string.h>

#define REGISTER_BP 6
#define REGISTER_SP 7
#define REGISTER_RETURN 16
#define MAX_REMEMBERED 8

typedef struct
{
  const uint8_t *at;
  const uint8_t *end;
} Cursor;

typedef struct
{
  uint64_t cfa_register;
  int64_t cfa_offset;
  bool is_cfa_saved;
  LwBpKind bp_kind;
  int64_t bp_offset;
  bool has_caller;
} Row;

typedef struct
{
  uint64_t code_factor;
  int64_t data_factor;
  uint64_t distance; /* from the row's first instruction to the one that is wanted */
  bool is_reached;
  Row row;
  Row initial;
  Row remembered[MAX_REMEMBERED];
  int n_remembered;
} Machine;

static uint64_t
read_unsigned (Cursor *cursor, size_t size)
{
  uint64_t value = 0;

  memcpy (&value, cursor->at, size);
  cursor->at += size;
  return value;
}

static uint64_t
read_leb (Cursor *cursor, bool is_signed)
{
  uint64_t value = 0;
  unsigned shift = 0;
  uint8_t byte;

  do
    {
      byte = *cursor->at++;
      value |= (uint64_t) (byte & 0x7f) << shift;
      shift += 7;
    }
  while ((byte & 0x80) && shift < 64);
  return is_signed && (byte & 0x40) && shift < 64 ? value | UINT64_MAX << shift : value;
}

static size_t
get_encoded_size (uint8_t encoding)
{
  return (encoding & 7) == DW_EH_PE_udata4 ? 4 : (encoding & 7) == DW_EH_PE_udata2 ? 2 : 8;
}

static Cursor
open_record (const uint8_t *start)
{
  Cursor cursor = { start };
  uint64_t length = read_unsigned (&cursor, 4);

  cursor.end = cursor.at + length;
  return cursor;
}

static void
advance (Machine *self, uint64_t delta)
{
  self->is_reached = delta * self->code_factor > self->distance;
  self->distance -= delta * self->code_factor;
}

static void
set_register (Machine *self, uint64_t number, LwBpKind kind, int64_t offset)
{
  if (number == REGISTER_RETURN)
    self->row.has_caller = kind == LW_BP_AT_CFA && offset == -8;
  if (number != REGISTER_BP)
    return;
  self->row.bp_kind = kind;
  self->row.bp_offset = offset;
}

static void
restore_register (Machine *self, uint64_t number)
{
  if (number == REGISTER_RETURN)
    self->row.has_caller = self->initial.has_caller;
  else
    set_register (self, number, self->initial.bp_kind, self->initial.bp_offset);
}

/* Passes an expression. True if it is rbp + @offset, and then a dereference if @is_read. */
static bool
read_expression (Cursor *cursor, bool is_read, int64_t *offset)
{
  uint64_t length = read_leb (cursor, false);
  Cursor expression = { cursor->at };

  cursor->at += length;
  if (length < 2 || *expression.at++ != DW_OP_breg0 + REGISTER_BP)
    return false;
  *offset = (int64_t) read_leb (&expression, true);
  return (!is_read || *expression.at++ == DW_OP_deref) && expression.at == cursor->at;
}

static bool
execute_register_rule (Machine *self, Cursor *cursor, uint8_t opcode)
{
  uint64_t number = read_leb (cursor, false);
  LwBpKind kind = LW_BP_LOST;
  int64_t offset = 0;

  switch (opcode)
    {
    case DW_CFA_offset_extended:
    case DW_CFA_offset_extended_sf:
      kind = LW_BP_AT_CFA;
      offset = (int64_t) read_leb (cursor, opcode != DW_CFA_offset_extended) * self->data_factor;
      break;
    case DW_CFA_restore_extended:
      restore_register (self, number);
      return true;
    case DW_CFA_same_value:
      kind = LW_BP_UNCHANGED;
      break;
    case DW_CFA_register:
      read_leb (cursor, false);
      break;
    case DW_CFA_expression:
      kind = read_expression (cursor, false, &offset) ? LW_BP_AT_BP : LW_BP_LOST;
      break;
    case DW_CFA_undefined:
      break;
    default:
      return false;
    }
  set_register (self, number, kind, offset);
  return true;
}

static bool
execute_extended (Machine *self, Cursor *cursor, uint8_t opcode)
{
  Row *row = &self->row;

  switch (opcode)
    {
    case DW_CFA_nop:
      return true;
    case DW_CFA_advance_loc1:
    case DW_CFA_advance_loc2:
    case DW_CFA_advance_loc4:
      advance (self, read_unsigned (cursor, 1 << (opcode - DW_CFA_advance_loc1)));
      return true;
    case DW_CFA_remember_state:
      if (self->n_remembered == MAX_REMEMBERED)
        return false;
      self->remembered[self->n_remembered++] = *row;
      return true;
    case DW_CFA_restore_state:
      if (self->n_remembered == 0)
        return false;
      *row = self->remembered[--self->n_remembered];
      return true;
    case DW_CFA_def_cfa:
    case DW_CFA_def_cfa_register:
      row->cfa_register = read_leb (cursor, false);
      row->is_cfa_saved = false;
      if (opcode == DW_CFA_def_cfa)
        row->cfa_offset = (int64_t) read_leb (cursor, false);
      return true;
    case DW_CFA_def_cfa_offset:
      row->cfa_offset = (int64_t) read_leb (cursor, false);
      return true;
    case DW_CFA_def_cfa_expression:
      row->is_cfa_saved = read_expression (cursor, true, &row->cfa_offset);
      row->cfa_register = row->is_cfa_saved ? REGISTER_BP : UINT64_MAX;
      return true;
    case DW_CFA_GNU_args_size:
      read_leb (cursor, false);
      return true;
    default:
      return execute_register_rule (self, cursor, opcode);
    }
}

static bool
execute (Machine *self, Cursor *cursor)
{
  while (cursor->at < cursor->end && !self->is_reached)
    {
      uint8_t opcode = *cursor->at++;
      uint8_t operand = opcode & 0x3f;

      if (opcode - operand == DW_CFA_advance_loc)
        advance (self, operand);
      else if (opcode - operand == DW_CFA_offset)
        set_register (self, operand, LW_BP_AT_CFA,
                      (int64_t) read_leb (cursor, false) * self->data_factor);
      else if (opcode - operand == DW_CFA_restore)
        restore_register (self, operand);
      else if (!execute_extended (self, cursor, opcode))
        return false;
    }
  return true;
}

/* Runs the instructions that the functions of a CIE share. Returns the size of their addresses, or
 * 0 on failure, as for a signal's frame. */
static size_t
run_common (Machine *self, const uint8_t *start)
{
  Cursor cursor = open_record (start);
  const char *augmentation = (const char *) cursor.at + 5;
  size_t address_size = 8;
  Cursor data;

  if (*augmentation != 'z' || augmentation[strspn (augmentation, "zPLR")] != '\0')
    return 0;
  cursor.at += 5 + strlen (augmentation) + 1;
  self->code_factor = read_leb (&cursor, false);
  self->data_factor = (int64_t) read_leb (&cursor, true);
  read_leb (&cursor, false);
  data = cursor;
  cursor.at += read_leb (&data, false) + 1;

  for (const char *letter = augmentation + 1; *letter != '\0'; letter++)
    {
      size_t size = get_encoded_size (*data.at++);

      if (*letter == 'P')
        data.at += size;
      else if (*letter == 'R')
        address_size = size;
    }
  if (!execute (self, &cursor))
    return 0;
  self->initial = self->row;
  return address_size;
}

/* The FDE of the last function that starts at or before @pc, or NULL. */
static const uint8_t *
find_description (const uint8_t *table, uintptr_t pc, uintptr_t *start)
{
  static const uint8_t usual[] = { 1, DW_EH_PE_pcrel | DW_EH_PE_sdata4, DW_EH_PE_udata4,
                                   DW_EH_PE_datarel | DW_EH_PE_sdata4 };
  const int32_t (*rows)[2] = (const int32_t (*)[2]) (table + 12);
  uint32_t low = 0;
  uint32_t high;

  if (memcmp (table, usual, sizeof usual) != 0)
    return NULL;
  for (high = *(const uint32_t *) (table + 8); low < high;)
    {
      uint32_t middle = low + (high - low) / 2;

      if ((uintptr_t) (table + rows[middle][0]) <= pc)
        low = middle + 1;
      else
        high = middle;
    }
  if (low == 0)
    return NULL;
  *start = (uintptr_t) (table + rows[low - 1][0]);
  return table + rows[low - 1][1];
}

LwFrameRule
lw_cfi_find_rule (const uint8_t *table, uintptr_t pc)
{
  uintptr_t start = 0;
  const uint8_t *description = find_description (table, pc, &start);
  Machine machine = { .distance = pc - start };
  const Row *row = &machine.row;
  LwFrameRule rule = { 0 };
  size_t address_size;
  uint64_t length;
  Cursor cursor;

  if (description == NULL)
    return rule;
  cursor = open_record (description);
  address_size = run_common (&machine, description + 4 - read_unsigned (&cursor, 4));
  cursor.at += address_size;
  if (pc - start >= read_unsigned (&cursor, address_size))
    return rule;
  length = read_leb (&cursor, false);
  cursor.at += length;
  if (!execute (&machine, &cursor) || !row->has_caller)
    return rule;

  rule = (LwFrameRule){ (int32_t) row->cfa_offset, (int16_t) row->bp_offset };
  rule.bp_kind = rule.bp_offset == row->bp_offset ? row->bp_kind : LW_BP_LOST;
  if (row->cfa_register == REGISTER_SP)
    rule.cfa_kind = LW_CFA_FROM_SP;
  else if (row->cfa_register == REGISTER_BP)
    rule.cfa_kind = row->is_cfa_saved ? LW_CFA_SAVED_AT_BP : LW_CFA_FROM_BP;
  return rule;
}
