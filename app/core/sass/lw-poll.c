#include "core/sass/lw-poll.h"

#include <string.h>

/* libcu++ takes some 3,000 instructions for one try in a debug build. */
#define MAX_INSTRUCTIONS 100000
#define MAX_DEPTH 64

typedef struct
{
  guint depth;
  guint64 pcs[MAX_DEPTH + 1]; /* where the calls return to, outermost first; then the instruction */
} Position;

typedef enum
{
  READ_PLAIN,
  READ_VOLATILE, /* or atomic */
  READ_PHASE,
} ReadKind;

typedef struct
{
  ReadKind kind;
  guint64 instruction;
  LwAddress address;
  guint size;
  LwSources source;
} Read;

/* The code from where paths may meet, up to where they part or turn back. */
typedef struct
{
  Position start;
  LwMachineState *state; /* there, on all paths so far */
  gboolean is_queued;
  gboolean leads_back; /* to where the thread stands */

  /* Of the last time through. */
  GPtrArray *successors;
  GArray *reads;
  gboolean escapes;   /* some path does something that others can see, or is lost */
  LwSources tested;   /* by its conditions */
  LwSources decisive; /* for its known conditions and addresses */
} Stretch;

typedef struct
{
  const LwPollTarget *target;
  gpointer data;
  LwInputs *inputs;
  GHashTable *ops;      /* LwSassOps by their text */
  GPtrArray *stretches; /* the first starts where the thread stands */
  GQueue queue;
  guint n_instructions;

  /* The instruction at hand. */
  Stretch *stretch;
  LwMachineState *state;
  Position position;
  const char *text;
  const LwSassOp *op;
  gboolean is_certain; /* that it passes its guard */
  LwSources sources;   /* of the operands that have been read */
  LwCellContent *results;
} Search;

static void
stretch_free (gpointer data)
{
  Stretch *self = data;

  lw_machine_state_free (self->state);
  g_ptr_array_unref (self->successors);
  g_array_unref (self->reads);
  g_free (self);
}

static guint64
get_pc (const Search *self)
{
  return self->position.pcs[self->position.depth];
}

static gboolean
is_at (const Search *self, const Stretch *stretch)
{
  return stretch->start.depth == self->position.depth &&
         memcmp (stretch->start.pcs, self->position.pcs,
                 (self->position.depth + 1) * sizeof (guint64)) == 0;
}

/* Hands the state on to the stretch that starts at @pc. */
static void
pass_on (Search *self, guint64 pc)
{
  Stretch *next = NULL;
  gboolean has_changed = TRUE;

  self->position.pcs[self->position.depth] = pc;
  for (guint i = 0; next == NULL && i < self->stretches->len; i++)
    if (is_at (self, g_ptr_array_index (self->stretches, i)))
      next = g_ptr_array_index (self->stretches, i);

  if (next != NULL)
    has_changed = lw_machine_state_merge (next->state, self->state);
  else
    {
      next = g_new (Stretch, 1);
      *next = (Stretch){ self->position, lw_machine_state_copy (self->state),
                         .successors = g_ptr_array_new (),
                         .reads = g_array_new (FALSE, FALSE, sizeof (Read)) };
      g_ptr_array_add (self->stretches, next);
    }

  if (self->stretch != NULL)
    g_ptr_array_add (self->stretch->successors, next);
  if (has_changed && !next->is_queued)
    g_queue_push_tail (&self->queue, next);
  next->is_queued |= has_changed;
}

static gboolean
read_cell (Search *self, guint32 cell, guint32 *value)
{
  LwCellContent content = lw_machine_state_read (self->state, cell);

  self->sources |= content.sources;
  *value = content.value;
  return content.is_known;
}

static gboolean
read_operand (const LwSassOperand *operand, guint word, guint32 *value, gpointer data)
{
  Search *self = data;
  guint32 index = 0;
  guint64 offset;

  *value = word == 0 ? operand->value : 0;
  if (operand->kind == LW_OPERAND_REGISTER)
    return operand->value + word < LW_N_SLOTS && read_cell (self, operand->value + word, value);
  if (operand->kind != LW_OPERAND_CONSTANT)
    return operand->kind == LW_OPERAND_NUMBER;

  if (operand->is_indexed && !read_cell (self, operand->index, &index))
    return FALSE;
  offset = (guint64) (operand->value & 0xffffff) + index + word * sizeof (guint32);
  return offset < LW_SASS_BANK_SIZE && offset % sizeof (guint32) == 0 &&
         self->target->reader.read_constant (LW_SASS_CONSTANT (operand->value >> 24, offset), value,
                                             self->data);
}

static gboolean
read_number (Search *self, const LwSassOperand *operand, guint size, guint64 *number)
{
  guint32 low;
  guint32 high = 0;

  if (!read_operand (operand, 0, &low, self) ||
      (size > sizeof low && !read_operand (operand, 1, &high, self)))
    return FALSE;
  *number = (guint64) high << 32 | low;
  return TRUE;
}

static gboolean
test_predicate (Search *self, const LwSassOperand *predicate, gboolean *holds)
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
  Search *self = data;

  for (guint i = 0; i < self->op->n_written; i++)
    if (self->op->written[i] == slot)
      self->results[i] = (LwCellContent){ value, TRUE };
}

/* Gives the instruction's register @word, which is past any predicate that it writes. */
static void
set_result_word (Search *self, guint word, guint32 value)
{
  const LwSassOperand *result = self->op->operands + self->op->operands[0].is_predicate;

  if (result->kind == LW_OPERAND_REGISTER)
    set_result ((int) (result->value + word), value, self);
}

static void
write_results (Search *self)
{
  for (guint i = 0; i < self->op->n_written; i++)
    {
      self->results[i].sources = self->sources;
      lw_machine_state_write (self->state, (guint32) self->op->written[i], self->results[i],
                              self->is_certain);
    }
}

/* The space is generic if the address is not known. */
static LwAddress
find_address (Search *self, const LwSassAccess *access)
{
  guint32 parts[LW_N_PARTS] = { 0 };
  LwAddress address;

  for (guint i = 0; i < LW_N_PARTS; i++)
    if (access->slots[i] != LW_SLOT_NONE &&
        !read_cell (self, (guint32) access->slots[i], &parts[i]))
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
add_read (Search *self, ReadKind kind, LwAddress address, guint size)
{
  Read read = { kind, get_pc (self), address, size,
                lw_inputs_add_source (self->inputs, get_pc (self)) };

  self->stretch->decisive |= self->sources;
  self->sources |= read.source;
  g_array_append_val (self->stretch->reads, read);
}

static gboolean
load_word (Search *self, LwAddress address, guint size, guint32 *word)
{
  guint64 number = 0;

  if (address.space != LW_SPACE_LOCAL &&
      !self->target->reader.read_memory (address, size, &number, self->data))
    return FALSE;

  for (guint i = 0; address.space == LW_SPACE_LOCAL && i < size; i++)
    {
      guint32 byte;

      if (!read_cell (self, LW_CELL_LOCAL + (guint32) address.offset + i, &byte))
        return FALSE;
      number |= (guint64) byte << 8 * i;
    }

  *word = (guint32) number;
  if (size < sizeof *word && lw_sass_has (self->op, " S8 S16 ") && number >> (8 * size - 1))
    *word |= G_MAXUINT32 << 8 * size;
  return TRUE;
}

static void
load (Search *self, LwAddress address, guint size)
{
  gboolean is_volatile =
      lw_sass_has (self->op, " STRONG MMIO ") || lw_sass_is (self->op, " ATOM ATOMG ATOMS ");

  if (address.space != LW_SPACE_LOCAL)
    add_read (self, is_volatile ? READ_VOLATILE : READ_PLAIN, address, size);
  for (guint i = 0; address.space != LW_SPACE_GENERIC && i < size; i += sizeof (guint32))
    {
      guint32 word;

      if (load_word (self, (LwAddress){ address.space, address.offset + i },
                     MIN (size, sizeof word), &word))
        set_result_word (self, i / sizeof word, word);
    }
}

static void
store_local (Search *self, guint32 offset, guint size)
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
      lw_machine_state_write (self->state, LW_CELL_LOCAL + offset + i, byte, self->is_certain);
    }
}

/* As when a lock is taken already, or a counter is read by adding 0. */
static gboolean
leaves_memory_alone (Search *self, LwAddress address, guint size)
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
test_phase (Search *self, LwAddress address)
{
  guint32 awaited;
  guint32 parity;

  if (address.space == LW_SPACE_SHARED &&
      read_operand (&self->op->operands[self->op->n_operands - 1], 0, &awaited, self) &&
      self->target->read_phase ((guint32) address.offset, &parity, self->data))
    self->results[0] = (LwCellContent){ parity != awaited >> 31, TRUE };
  add_read (self, READ_PHASE, address, sizeof (guint64));
}

/* FALSE if other threads can see what it does. */
static gboolean
access_memory (Search *self)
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

/* FALSE if other threads can see what the instruction does, or that is not known. */
static gboolean
execute (Search *self)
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
    results[0].is_known = self->target->read_loaded (get_pc (self), &results[0].value, self->data);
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
          self->sources |= lw_machine_state_get_sources (self->state, op->operands[i].value);
    }
  if (is_private)
    write_results (self);
  self->results = NULL;
  return is_private;
}

/* These return where the stretch goes on, or 0 if it ends. */

static guint64
escape (Search *self)
{
  self->stretch->escapes = TRUE;
  return self->is_certain ? 0 : get_pc (self) + LW_INSTRUCTION_SIZE;
}

static guint64
branch (Search *self, const GArray *code, guint index)
{
  guint64 next = get_pc (self) + LW_INSTRUCTION_SIZE;
  int target = lw_flow_get_target (code, index);
  gboolean is_taken = TRUE;
  gboolean is_known = lw_flow_leaves (code, index) ||
                      (self->op->operands[0].is_predicate && lw_sass_has_only (self->op, " U ") &&
                       test_predicate (self, &self->op->operands[0], &is_taken));

  if (target < 0)
    return escape (self);
  if (is_known && !is_taken)
    return next;
  if (is_known && self->is_certain && (guint) target > index)
    return lw_code_at (code, target)->address;

  pass_on (self, lw_code_at (code, target)->address);
  if (!is_known || !self->is_certain)
    pass_on (self, next);
  return 0;
}

static guint64
call (Search *self)
{
  guint64 callee = self->target->find_callee (get_pc (self), self->data);

  if (callee == 0 || !self->is_certain || self->position.depth == MAX_DEPTH)
    return escape (self);
  self->position.pcs[self->position.depth++] += LW_INSTRUCTION_SIZE;
  return callee;
}

static guint64
leave_function (Search *self)
{
  const char *operand = strstr (self->text, " R");
  g_autofree char *name =
      operand != NULL ? g_strndup (operand + 1, strcspn (operand + 1, " ,")) : NULL;
  int slot = name != NULL ? lw_slot_parse (name) : LW_SLOT_NONE;
  guint32 value;

  if (!self->is_certain || self->position.depth == 0 || slot == LW_SLOT_NONE)
    return escape (self);

  /* Another lane may have come by another call. */
  if (read_cell (self, (guint32) slot, &value))
    self->stretch->decisive |= self->sources;
  if (read_cell (self, LW_SLOT_STACK_POINTER, &value))
    lw_machine_state_pop (self->state, value);
  return self->position.pcs[--self->position.depth];
}

static const LwSassOp *
parse (Search *self, const char *text)
{
  LwSassOp *op = g_hash_table_lookup (self->ops, text);

  if (op == NULL)
    {
      op = g_new (LwSassOp, 1);
      lw_sass_parse (text, op);
      g_hash_table_insert (self->ops, (gpointer) text, op);
    }
  return op;
}

static guint64
step (Search *self)
{
  const GArray *code = self->target->get_code (get_pc (self), self->data);
  int index = code != NULL ? lw_flow_find (code, get_pc (self)) : -1;
  guint64 next = get_pc (self) + LW_INSTRUCTION_SIZE;
  gboolean runs;

  self->is_certain = TRUE;
  if (index < 0)
    return escape (self);

  self->text = lw_flow_get_text (code, (guint) index);
  self->op = parse (self, self->text);
  self->is_certain = test_predicate (self, &self->op->guard, &runs);
  if (self->is_certain && !runs)
    return next;

  switch (lw_flow_get_kind (code, (guint) index))
    {
    case LW_FLOW_BRANCH:
      return branch (self, code, (guint) index);
    case LW_FLOW_CALL:
      return call (self);
    case LW_FLOW_RETURN:
      return leave_function (self);
    default:
      /* A trap is no way out. */
      if (lw_sass_is (self->op, " BPT "))
        return self->is_certain ? 0 : next;
      return execute (self) ? next : escape (self);
    }
}

static void
run_stretch (Search *self, Stretch *stretch)
{
  g_autoptr (LwMachineState) state = lw_machine_state_copy (stretch->state);

  stretch->is_queued = stretch->escapes = FALSE;
  stretch->tested = stretch->decisive = 0;
  g_ptr_array_set_size (stretch->successors, 0);
  g_array_set_size (stretch->reads, 0);

  self->stretch = stretch;
  self->state = state;
  self->position = stretch->start;
  for (guint64 pc; self->n_instructions++ < MAX_INSTRUCTIONS && (pc = step (self)) != 0;)
    {
      self->position.pcs[self->position.depth] = pc;
      if (is_at (self, g_ptr_array_index (self->stretches, 0)))
        {
          pass_on (self, pc);
          break;
        }
    }
  self->state = NULL;
}

static void
mark_loop (const GPtrArray *stretches)
{
  for (gboolean has_grown = TRUE; has_grown;)
    {
      has_grown = FALSE;
      for (guint i = stretches->len; i-- > 0;)
        {
          Stretch *stretch = g_ptr_array_index (stretches, i);

          for (guint j = 0; !stretch->leads_back && j < stretch->successors->len; j++)
            {
              const Stretch *next = g_ptr_array_index (stretch->successors, j);

              has_grown |= stretch->leads_back =
                  next == g_ptr_array_index (stretches, 0) || next->leads_back;
            }
        }
    }
}

static gboolean
is_same_address (LwAddress a, LwAddress b)
{
  return a.space == b.space && a.offset == b.offset;
}

/* Of the loop's @reads. Any loop may test a plain one, so that counts only in an endless loop. */
static void
choose_read (LwPoll *poll, const GArray *reads, LwSources tested, gboolean is_endless)
{
  const Read *best = NULL;

  for (guint i = 0; i < reads->len; i++)
    {
      const Read *read = &g_array_index (reads, Read, i);

      if ((read->address.space == LW_SPACE_GENERIC && read->kind != READ_PHASE) ||
          (read->source & tested) == 0 || (read->kind == READ_PLAIN && !is_endless) ||
          (best != NULL && read->kind < best->kind))
        continue;
      if (best != NULL && read->kind == best->kind)
        poll->has_others |= !is_same_address (read->address, best->address);
      else
        {
          best = read;
          poll->has_others = FALSE;
        }
    }

  if (best == NULL)
    {
      poll->kind = is_endless && reads->len == 0 ? LW_POLL_NO_MEMORY : LW_POLL_NONE;
      return;
    }
  poll->kind = best->kind == READ_PHASE ? LW_POLL_MBARRIER : LW_POLL_FLAG;
  poll->instruction = best->instruction;
  poll->address = best->address.space != LW_SPACE_GENERIC ? best->address : (LwAddress){ 0 };
  poll->size = best->size;
}

static LwPoll *
conclude (const Search *self)
{
  const Stretch *first = g_ptr_array_index (self->stretches, 0);
  g_autoptr (GArray) reads = g_array_new (FALSE, FALSE, sizeof (Read));
  LwPoll *poll = g_new0 (LwPoll, 1);
  gboolean is_endless = TRUE;
  LwSources tested = 0;
  LwSources decisive = 0;

  mark_loop (self->stretches);
  for (guint i = 0; i < self->stretches->len; i++)
    {
      const Stretch *stretch = g_ptr_array_index (self->stretches, i);

      is_endless &= !stretch->escapes;
      decisive |= stretch->decisive;
      if (!stretch->leads_back)
        continue;
      tested |= stretch->tested;
      g_array_append_vals (reads, stretch->reads->data, stretch->reads->len);
    }

  poll->instruction = first->start.pcs[first->start.depth];
  poll->inputs = lw_inputs_list (self->inputs, decisive);
  if (first->leads_back && self->n_instructions <= MAX_INSTRUCTIONS)
    choose_read (poll, reads, tested, is_endless);
  return poll;
}

LwPoll *
lw_poll_find (const LwPollTarget *target, gpointer data, guint64 pc, const GArray *callers)
{
  g_autoptr (LwInputs) inputs = lw_inputs_new (&target->reader, data);
  g_autoptr (LwMachineState) at_stop = lw_machine_state_new (inputs);
  g_autoptr (GHashTable) ops = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  g_autoptr (GPtrArray) stretches = g_ptr_array_new_with_free_func (stretch_free);
  Search self = { target, data, inputs, ops, stretches, .state = at_stop };

  for (guint i = callers->len - MIN (callers->len, MAX_DEPTH); i < callers->len; i++)
    self.position.pcs[self.position.depth++] = g_array_index (callers, guint64, i);
  pass_on (&self, pc);
  while (!g_queue_is_empty (&self.queue))
    run_stretch (&self, g_queue_pop_head (&self.queue));
  return conclude (&self);
}

void
lw_poll_free (LwPoll *self)
{
  g_array_unref (self->inputs);
  g_free (self);
}
