/* One instruction of a thread that may be polling. */

#include "core/sass/lw-poll-private.h"

#include <string.h>

guint64
lw_poll_search_get_pc (const LwPollSearch *self)
{
  return self->position.pcs[self->position.depth];
}

gboolean
lw_poll_search_read (LwPollSearch *self, guint32 cell, guint32 *value)
{
  LwCellContent content = lw_poll_state_read (self->state, cell);

  self->sources |= content.sources;
  *value = content.value;
  return content.is_known;
}

static gboolean
read_operand (const LwSassOperand *operand, guint word, guint32 *value, gpointer data)
{
  LwPollSearch *self = data;
  guint32 index = 0;
  guint64 offset;

  *value = word == 0 ? operand->value : 0;
  if (operand->kind == LW_OPERAND_REGISTER)
    return operand->value + word < LW_N_SLOTS &&
           lw_poll_search_read (self, operand->value + word, value);
  if (operand->kind != LW_OPERAND_CONSTANT)
    return operand->kind == LW_OPERAND_NUMBER;

  if (operand->is_indexed && !lw_poll_search_read (self, operand->index, &index))
    return FALSE;
  offset = (guint64) (operand->value & 0xffffff) + index + word * sizeof (guint32);
  return offset < LW_SASS_BANK_SIZE && offset % sizeof (guint32) == 0 &&
         self->target->reader.read_constant (LW_SASS_CONSTANT (operand->value >> 24, offset), value,
                                             self->data);
}

static gboolean
read_number (LwPollSearch *self, const LwSassOperand *operand, guint size, guint64 *number)
{
  guint32 low;
  guint32 high = 0;

  if (!read_operand (operand, 0, &low, self) ||
      (size > sizeof low && !read_operand (operand, 1, &high, self)))
    return FALSE;
  *number = (guint64) high << 32 | low;
  return TRUE;
}

gboolean
lw_poll_search_test (LwPollSearch *self, const LwSassOperand *predicate, gboolean *holds)
{
  guint32 value;
  gboolean is_known;

  self->sources = 0;
  is_known = read_operand (predicate, 0, &value, self);
  self->stretch->tested |= self->sources;
  self->stretch->decisive |= is_known ? self->sources : 0;
  self->sources = 0;
  *holds = (value != 0) != (predicate->sign == '!');
  return is_known;
}

static void
set_result (int slot, guint32 value, gpointer data)
{
  LwPollSearch *self = data;

  for (guint i = 0; i < self->op->n_written; i++)
    if (self->op->written[i] == slot)
      self->results[i] = (LwCellContent){ value, TRUE };
}

/* Gives the instruction's register @word, which is past any predicate that it writes. */
static void
set_result_word (LwPollSearch *self, guint word, guint32 value)
{
  const LwSassOperand *result = self->op->operands + self->op->operands[0].is_predicate;

  if (result->kind == LW_OPERAND_REGISTER)
    set_result ((int) (result->value + word), value, self);
}

static void
write_results (LwPollSearch *self)
{
  for (guint i = 0; i < self->op->n_written; i++)
    {
      self->results[i].sources = self->sources;
      lw_poll_state_write (self->state, (guint32) self->op->written[i], self->results[i],
                           self->is_certain);
    }
}

/* The space is generic if the address is not known. */
static LwAddress
find_address (LwPollSearch *self, const LwSassAccess *access)
{
  guint32 parts[LW_N_PARTS] = { 0 };
  LwAddress address;

  for (guint i = 0; i < LW_N_PARTS; i++)
    if (access->slots[i] != LW_SLOT_NONE &&
        !lw_poll_search_read (self, (guint32) access->slots[i], &parts[i]))
      return (LwAddress){ LW_SPACE_GENERIC };

  address = (LwAddress){ access->space, lw_sass_access_get_address (access, parts) };
  if (address.space == LW_SPACE_GENERIC)
    address = self->target->resolve (address.offset, self->data);
  /* Above these bits is the block's own rank. */
  if (address.space == LW_SPACE_SHARED || address.space == LW_SPACE_LOCAL)
    address.offset %= LW_APERTURE_SIZE;
  return address;
}

static void
add_read (LwPollSearch *self, LwPollReadKind kind, LwAddress address, guint size)
{
  LwPollRead read = { kind, lw_poll_search_get_pc (self), address, size,
                      lw_inputs_add_source (self->inputs, lw_poll_search_get_pc (self)) };

  self->stretch->decisive |= self->sources;
  self->sources |= read.source;
  g_array_append_val (self->stretch->reads, read);
}

static gboolean
load_word (LwPollSearch *self, LwAddress address, guint size, guint32 *word)
{
  guint64 number = 0;

  if (address.space != LW_SPACE_LOCAL &&
      !self->target->reader.read_memory (address, size, &number, self->data))
    return FALSE;

  for (guint i = 0; address.space == LW_SPACE_LOCAL && i < size; i++)
    {
      guint32 byte;

      if (!lw_poll_search_read (self, LW_CELL_LOCAL + (guint32) address.offset + i, &byte))
        return FALSE;
      number |= (guint64) byte << 8 * i;
    }

  *word = (guint32) number;
  if (size < sizeof *word && lw_sass_has (self->op, " S8 S16 ") && number >> (8 * size - 1))
    *word |= G_MAXUINT32 << 8 * size;
  return TRUE;
}

static void
load (LwPollSearch *self, LwAddress address, guint size)
{
  gboolean is_volatile =
      lw_sass_has (self->op, " STRONG MMIO ") || lw_sass_is (self->op, " ATOM ATOMG ATOMS ");

  if (address.space != LW_SPACE_LOCAL)
    add_read (self, is_volatile ? LW_POLL_READ_VOLATILE : LW_POLL_READ_PLAIN, address, size);
  for (guint i = 0; address.space != LW_SPACE_GENERIC && i < size; i += sizeof (guint32))
    {
      guint32 word;

      if (load_word (self, (LwAddress){ address.space, address.offset + i },
                     MIN (size, sizeof word), &word))
        set_result_word (self, i / sizeof word, word);
    }
}

static void
store_local (LwPollSearch *self, guint32 offset, guint size)
{
  LwSources of_address = self->sources;

  for (guint i = 0; i < size; i++)
    {
      LwCellContent byte;
      guint32 word;

      self->sources = of_address;
      byte.is_known = read_operand (&self->op->operands[self->op->n_operands - 1], i / sizeof word,
                                    &word, self);
      byte.value = (guint8) (word >> 8 * (i % sizeof word));
      byte.sources = self->sources;
      lw_poll_state_write (self->state, LW_CELL_LOCAL + offset + i, byte, self->is_certain);
    }
}

/* As when a lock is taken already, or a counter is read by adding 0. */
static gboolean
leaves_memory_alone (LwPollSearch *self, LwAddress address, guint size)
{
  const LwSassOp *op = self->op;
  gboolean compares = lw_sass_has (op, " CAS ");
  guint64 operand;
  guint64 held;

  if (op->n_operands < 3 || size < sizeof (guint32) || size > sizeof (guint64) ||
      !read_number (self, &op->operands[op->n_operands - 1 - (guint) compares], size, &operand))
    return FALSE;
  if (operand == 0 && lw_sass_has (op, " ADD OR XOR "))
    return TRUE;
  if (!self->target->reader.read_memory (address, size, &held, self->data))
    return FALSE;
  if (compares)
    return held != operand;
  return lw_sass_has (op, " EXCH ") ? held == operand
                                    : lw_sass_has (op, " OR ") && (held | operand) == held;
}

/* Bit 31 of the last operand is the parity of the phase that it waits to end. */
static void
test_phase (LwPollSearch *self, LwAddress address)
{
  guint32 awaited;
  guint32 parity;

  if (address.space == LW_SPACE_SHARED &&
      read_operand (&self->op->operands[self->op->n_operands - 1], 0, &awaited, self) &&
      self->target->read_phase ((guint32) address.offset, &parity, self->data))
    self->results[0] = (LwCellContent){ parity != awaited >> 31, TRUE };
  add_read (self, LW_POLL_READ_PHASE, address, sizeof (guint64));
}

/* FALSE if other threads can see what it does. */
static gboolean
access_memory (LwPollSearch *self)
{
  gboolean tests_phase = lw_sass_has (self->op, " PHASECHK ");
  LwSassAccess access;
  LwAddress address;

  if (!(tests_phase || lw_sass_is (self->op, " LD LDG LDS LDL ST STL ATOM ATOMG ATOMS ")) ||
      !lw_sass_parse_access (self->text, &access))
    return FALSE;

  address = find_address (self, &access);
  if (tests_phase)
    test_phase (self, address);
  else if (access.kind == LW_ACCESS_WRITE && address.space == LW_SPACE_LOCAL)
    store_local (self, (guint32) address.offset, access.size);
  else if (access.kind == LW_ACCESS_READ ||
           (access.kind == LW_ACCESS_ATOMIC && address.space != LW_SPACE_GENERIC &&
            leaves_memory_alone (self, address, access.size)))
    load (self, address, access.size);
  else
    return FALSE;
  return TRUE;
}

gboolean
lw_poll_search_execute (LwPollSearch *self)
{
  const LwSassOp *op = self->op;
  LwCellContent results[G_N_ELEMENTS (op->written)] = { 0 };
  gboolean has_address = FALSE;
  gboolean is_private = TRUE;

  if (lw_sass_is (op, " NOP YIELD NANOSLEEP CCTL MEMBAR ERRBAR CGAERRBAR FENCE DEPBAR BSSY BSYNC"
                      " BREAK WARPSYNC ENDCOLLECTIVE "))
    return TRUE;
  if (op->writes_anything)
    return FALSE;

  for (guint i = 0; i < op->n_operands; i++)
    has_address |= op->operands[i].kind == LW_OPERAND_ADDRESS;

  self->results = results;
  if (has_address && !lw_sass_is (op, " QSPC "))
    is_private = access_memory (self);
  else if (op->n_written == 0)
    is_private = lw_sass_is (op, " MOV UMOV BMOV ");
  else if (lw_sass_is (op, " MOV UMOV ") && op->operands[1].kind == LW_OPERAND_OTHER &&
           g_str_has_suffix (self->text, "0x0"))
    results[0].is_known =
        self->target->read_loaded (lw_poll_search_get_pc (self), &results[0].value, self->data);
  else if (strstr (self->text, "SR_SWINHI") != NULL)
    {
      guint64 aperture = self->target->find_shared_aperture (self->data);

      results[0] = (LwCellContent){ (guint32) (aperture >> 32), aperture != 0 };
    }
  else
    {
      lw_sass_compute (op, read_operand, set_result, self);
      /* What cannot be computed depends on its operands all the same. */
      for (guint i = 1; !results[0].is_known && i < op->n_operands; i++)
        if (op->operands[i].kind == LW_OPERAND_REGISTER)
          self->sources |= lw_poll_state_get_sources (self->state, op->operands[i].value);
    }
  if (is_private)
    write_results (self);
  self->results = NULL;
  return is_private;
}
