/* Puts real machine code through the decoder, the emulator and the replay, for
 * tests/harness/machine_code.py. It reads these lines, and answers with words:
 *
 *   function NAME                    starts a function
 *   code BYTES CALLEE TEXT           adds an instruction; CALLEE is - or the name that it calls
 *   decode                           for each instruction: "op CLASS N_SIDES 0 WRITTEN…", or if
 *                                    it is not known "op CLASS N_SIDES 1 KEPT…"
 *   generation NUMBER                picks the layout of bank 0
 *   reserved                         the size of the reserved shared memory, by that layout
 *   launch X Y Z GX GY GZ WORD…      sets the sizes and the arguments there
 *   thread X Y Z BX BY BZ LANE       sets the coordinates
 *   run NAME                         runs one thread: "access ADDRESS STORED…" for each global one
 *   recover NAME                     the same, and "replay INDEX ADDRESS OVERWRITTEN FOUND" for
 *                                    each place where the thread could stop behind one
 *   mbarriers NAME CUBIN             the index of each instruction that the module says uses one
 *   coverage                         "computed FORM" for all that has been, and "opcode NAME" for
 *                                    all that can be
 *
 * Unlike the product, it has memory and follows calls. Global memory is full of threes. */

#include <stdio.h>
#include <string.h>

#include "core/checker/lw-module-file.h"
#include "core/cubin/lw-kernel-info.h"
#include "core/diagnosis/lw-replay.h"
#include "core/sass/lw-opcode.h"

#define GLOBAL_BITS 0x7f /* the top of a global address, from bit 40 on */
#define MEMORY_WORD 3
#define GARBAGE 0x5eadbeef
#define MAX_STEPS 100000
/* A warp runs on for at most so many instructions after a fault. */
#define MAX_RUN_ON 12
#define LEAD 2048
/* As in tests/harness/known_addresses.py. */
#define DYNAMIC_SHARED_SIZE 512
#define SHARED_APERTURE_HIGH 0x7e01
#define LOCAL_APERTURE_HIGH 0x7e02

typedef struct
{
  LwOpcode class;
  const char *callee; /* interned */

  gboolean is_parsed;
  LwEmulatorStep step;
  const char *form; /* interned: the opcode with its modifiers */
  gboolean has_access;
  LwSassAccess access;
} Instruction;

typedef struct
{
  GArray *code;
  GArray *instructions; /* of Instruction */
} Function;

typedef struct
{
  GHashTable *functions;
  Function *last;
  const LwGpuGeneration *generation;
  guint32 bank[0x400];
  LwRegisterSnapshot thread;
  GHashTable *computed;

  gboolean recovers;
  LwRegisterSnapshot registers;
  GHashTable *memory; /* the bytes that are known, by get_key() */
  guint n_steps;
} Machine;

/* An access that a warp has run on from. */
typedef struct
{
  guint index;
  guint64 address;
  gboolean is_overwritten;
  LwSassAccess access;
} Fault;

static void
function_free (gpointer data)
{
  Function *self = data;

  g_array_unref (self->code);
  g_array_unref (self->instructions);
  g_free (self);
}

static gboolean
read_constant (guint32 key, guint32 *value, gpointer data)
{
  Machine *self = data;

  *value = key < sizeof self->bank ? self->bank[key / 4] : 0;
  return key < sizeof self->bank;
}

static const Instruction *
get_instruction (Function *function, guint index)
{
  Instruction *self = &g_array_index (function->instructions, Instruction, index);
  g_autofree char *form = NULL;

  if (!self->is_parsed)
    {
      self->is_parsed = TRUE;
      lw_emulator_step_init (&self->step, function->code, index);
      self->has_access =
          lw_sass_parse_access (lw_flow_get_text (function->code, index), &self->access);
      form = g_strconcat (self->step.op.opcode, self->step.op.modifiers, NULL);
      self->form = g_intern_string (form);
    }
  return self;
}

static const LwEmulatorStep *
get_step (Function *function, guint index)
{
  return &get_instruction (function, index)->step;
}

static void
decode (Function *function)
{
  for (guint i = 0; i < function->code->len; i++)
    {
      const LwSassOp *op = &get_step (function, i)->op;
      const char *text = lw_flow_get_text (function->code, i);
      LwSlotSet written = { 0 };
      LwSassAccess access;

      printf ("op %u %d %d", get_instruction (function, i)->class,
              lw_sass_parse_access (text, &access) + lw_sass_parse_other_access (text, &access),
              op->writes_anything);
      lw_slot_set_add_results (&written, op);
      for (int slot = 0; slot < LW_SLOT_THREAD; slot++)
        if (written.has[slot] != op->writes_anything)
          {
            g_autofree char *name = lw_slot_to_string (slot);

            printf (" %s", name);
          }
      puts ("");
    }
}

static void
set_register (Machine *self, guint32 slot, guint32 value)
{
  self->registers.known[slot] = TRUE;
  self->registers.values[slot] = value;
}

/* A generic address that is not global counts as local. */
static gpointer
get_key (const LwSassAccess *access, guint64 address)
{
  if (address >> 40 != GLOBAL_BITS)
    address =
        address % LW_APERTURE_SIZE + (access->space == LW_SPACE_SHARED ? LW_APERTURE_SIZE : 0);
  return GSIZE_TO_POINTER (address);
}

/* FALSE if the value is not known. */
static gboolean
get_stored (Machine *self, const LwSassOp *op, guint word, guint32 *value)
{
  const LwSassOperand *source = &op->operands[op->n_operands - 1];

  *value = source->kind == LW_OPERAND_REGISTER ? self->registers.values[source->value + word] : 0;
  return source->kind == LW_OPERAND_NUMBER ||
         (source->kind == LW_OPERAND_REGISTER && self->registers.known[source->value + word]);
}

static void
store (Machine *self, const LwSassOp *op, const LwSassAccess *access, guint64 address)
{
  for (guint i = 0; i < access->size; i++)
    {
      guint32 word;

      if (get_stored (self, op, i / 4, &word))
        g_hash_table_insert (self->memory, get_key (access, address + i),
                             GUINT_TO_POINTER (word >> i % 4 * 8 & 0xff));
      else
        g_hash_table_remove (self->memory, get_key (access, address + i));
    }
}

static void
load (Machine *self, const LwSassOp *op, const LwSassAccess *access, guint64 address)
{
  for (guint word = 0; word < op->n_written; word++)
    {
      gboolean is_known = TRUE;
      guint32 value = 0;

      for (guint i = 0; i < MIN (access->size, 4); i++)
        {
          gpointer byte = NULL;

          is_known &= g_hash_table_lookup_extended (
              self->memory, get_key (access, address + 4 * word + i), NULL, &byte);
          value |= GPOINTER_TO_UINT (byte) << 8 * i;
        }
      if (address >> 40 == GLOBAL_BITS || is_known)
        set_register (self, op->written[word], is_known ? value : MEMORY_WORD);
    }
}

/* From shared memory. */
static void
copy (Machine *self, const char *text, const LwSassAccess *target, guint64 to)
{
  LwSassAccess source;
  guint64 from;
  gpointer byte;

  if (!lw_sass_parse_other_access (text, &source) ||
      !lw_register_snapshot_get_address (&self->registers, &source, &from))
    return;
  for (guint i = 0; i < LW_BULK_SIZE (self->registers.values[target->size_slot]); i++)
    if (g_hash_table_lookup_extended (self->memory, get_key (&source, from + i), NULL, &byte))
      g_hash_table_insert (self->memory, get_key (target, to + i), byte);
}

static void
print_access (Machine *self, const LwSassOp *op, const LwSassAccess *access, guint64 address)
{
  printf ("access %" G_GUINT64_FORMAT, address);
  for (guint i = 0; lw_sass_is (op, " ST STG ") && 4 * i < access->size; i++)
    {
      guint32 word;

      if (get_stored (self, op, i, &word))
        printf (" %u", word);
      else
        printf (" ?");
    }
  puts ("");
}

/* What the product does with a thread that is found at @stop. */
static void
recover (Machine *self, const GArray *code, const Fault *fault, guint stop)
{
  g_autoptr (LwReplay) replay = lw_replay_new (code, fault->index, stop, LEAD, NULL, 0);
  g_autoptr (GArray) slots = lw_replay_list_slots (replay, TRUE);
  LwRegisterSnapshot at_stop = self->thread;
  guint64 found = 0;
  LwReplayResult result;

  for (guint i = 0; i < slots->len; i++)
    {
      guint32 slot = g_array_index (slots, guint32, i);
      gboolean is_known = self->registers.known[slot];

      at_stop.known[slot] = is_known || slot < LW_SLOT_P;
      at_stop.values[slot] = is_known ? self->registers.values[slot] : GARBAGE;
    }

  result = lw_replay_run (replay, &at_stop, &found);
  printf ("replay %u %" G_GUINT64_FORMAT " %d", fault->index, fault->address,
          fault->is_overwritten);
  if (result >= LW_REPLAY_WHOLE)
    printf (" %" G_GUINT64_FORMAT, result == LW_REPLAY_WHOLE ? found : 0);
  puts ("");
}

static gboolean
overwrites (const LwSassOp *op, const LwSassAccess *access)
{
  for (guint i = 0; i < op->n_written; i++)
    for (guint j = 0; j < LW_N_PARTS; j++)
      if (op->written[i] == access->slots[j])
        return TRUE;
  return op->writes_anything;
}

/* A warp stops right behind the access, or further on in straight code. */
static void
run_on (Machine *self, Function *function, GArray *faults, guint index)
{
  for (guint i = faults->len; i-- > 0;)
    {
      Fault *fault = &g_array_index (faults, Fault, i);
      gboolean is_last = index + 1 - fault->index == MAX_RUN_ON ||
                         lw_flow_get_kind (function->code, index + 1) != LW_FLOW_PLAIN;

      fault->is_overwritten |= overwrites (&get_step (function, index)->op, &fault->access);
      if (is_last || index == fault->index)
        recover (self, function->code, fault, index + 1);
      if (is_last)
        g_array_remove_index (faults, i);
    }
}

/* What the emulator leaves open, and a thread needs to go on. */
static void
complete (Machine *self, const LwSassOp *op, const char *text)
{
  for (guint i = 0; self->recovers && i < op->n_written; i++)
    if (!self->registers.known[op->written[i]])
      set_register (self, op->written[i], op->written[i] < LW_SLOT_P ? GARBAGE : 0);
  if (lw_sass_has (op, " PHASECHK "))
    set_register (self, op->operands[0].value, TRUE);
  /* The GPU's reciprocal is not the emulator's. */
  if (lw_sass_is (op, " MUFU ") && self->recovers)
    self->registers.values[op->written[0]]--;
  if (strstr (text, "SR_LMEMHIOFF") != NULL)
    set_register (self, op->operands[0].value, 0);
}

static void
execute (Machine *self, Function *function, guint index, GArray *faults)
{
  const Instruction *instruction = get_instruction (function, index);
  const LwEmulatorStep *step = &instruction->step;
  const char *text = lw_flow_get_text (function->code, index);
  const LwSassOp *op = &step->op;
  LwEmulator emulator = { &self->registers, &self->thread };
  gboolean runs = lw_emulator_test (&emulator, &op->guard) == LW_TRUTH_YES;
  Fault fault = { index, .access = instruction->access };
  gboolean accesses =
      runs && instruction->has_access &&
      lw_emulator_test (&emulator, &fault.access.condition) == LW_TRUTH_YES &&
      lw_register_snapshot_get_address (&self->registers, &fault.access, &fault.address);

  if (accesses && fault.address >> 40 == GLOBAL_BITS)
    {
      print_access (self, op, &fault.access, fault.address);
      if (self->recovers)
        g_array_append_val (faults, fault);
    }
  else if (accesses && lw_sass_is (op, " ST STL STS "))
    store (self, op, &fault.access, fault.address);
  if (accesses && fault.access.copy == LW_COPY_BULK && fault.access.kind == LW_ACCESS_WRITE)
    copy (self, text, &fault.access, fault.address);

  lw_emulator_execute (&emulator, step);
  for (guint i = 0; runs && i < op->n_written; i++)
    if (self->registers.known[op->written[i]])
      g_hash_table_add (self->computed, (gpointer) instruction->form);
  if (accesses && lw_sass_is (op, " LD LDG LDL LDS "))
    load (self, op, &fault.access, fault.address);
  if (runs)
    complete (self, op, text);
}

/* Returns FALSE once the thread has exited. A branch that is not known is not taken. */
static gboolean
call (Machine *self, Function *function, guint index)
{
  g_autoptr (GArray) faults = g_array_new (FALSE, FALSE, sizeof (Fault));
  LwEmulator emulator = { &self->registers, &self->thread };

  for (; index < function->code->len && self->n_steps++ < MAX_STEPS; index++)
    {
      const LwEmulatorStep *step = get_step (function, index);
      LwFlowKind kind = lw_flow_get_kind (function->code, index);
      int target = lw_flow_get_target (function->code, index);
      Function *callee =
          g_hash_table_lookup (self->functions, get_instruction (function, index)->callee);
      gboolean is_call = kind == LW_FLOW_CALL;

      if (kind == LW_FLOW_PLAIN)
        {
          execute (self, function, index, faults);
          run_on (self, function, faults, index);
        }
      else if (lw_emulator_test_branch (&emulator, step,
                                        is_call || lw_flow_leaves (function->code, index)) !=
               LW_TRUTH_YES)
        continue;
      else if (kind == LW_FLOW_BRANCH)
        index = (guint) target - 1;
      else if (!is_call)
        return kind == LW_FLOW_RETURN;
      else if (callee != NULL ? !call (self, callee, 0) : !call (self, function, (guint) target))
        break;
    }
  return FALSE;
}

static void
run (Machine *self, const char *name, gboolean recovers)
{
  self->recovers = recovers;
  self->n_steps = 0;
  self->registers = (LwRegisterSnapshot){ 0 };
  g_hash_table_remove_all (self->memory);
  call (self, g_hash_table_lookup (self->functions, name), 0);
}

static void
print_coverage (Machine *self)
{
  g_auto (GStrv) opcodes = lw_sass_list_computed ();
  g_autofree gpointer *forms = g_hash_table_get_keys_as_array (self->computed, NULL);

  for (guint i = 0; forms[i] != NULL; i++)
    printf ("computed %s\n", (char *) forms[i]);
  for (guint i = 0; opcodes[i] != NULL; i++)
    printf ("opcode %s\n", opcodes[i]);
  g_hash_table_remove_all (self->computed);
}

static void
add_function (Machine *self, const char *name)
{
  self->last = g_new (Function, 1);
  *self->last = (Function){ lw_code_new (), g_array_new (FALSE, FALSE, sizeof (Instruction)) };
  g_hash_table_insert (self->functions, g_strdup (name), self->last);
}

static void
add_instruction (Function *function, const char *line)
{
  g_auto (GStrv) words = g_strsplit (line, " ", 4);
  guint64 bytes = GUINT64_TO_LE (g_ascii_strtoull (words[1], NULL, 16));
  Instruction instruction = { lw_opcode_decode ((const guint8 *) &bytes),
                              g_intern_string (words[2]) };

  g_array_append_val (function->instructions, instruction);
  lw_code_append (
      function->code,
      (LwInstruction){ (guint64) function->code->len * LW_INSTRUCTION_SIZE, g_strdup (words[3]) });
}

static void
read_numbers (char **words, guint32 *numbers)
{
  for (guint i = 0; words[i] != NULL; i++)
    numbers[i] = (guint32) g_ascii_strtoull (words[i], NULL, 0);
}

static void
launch (Machine *self, char **words)
{
  const LwGpuGeneration *generation = self->generation;
  guint32 numbers[64] = { 0 };

  read_numbers (words, numbers);
  memset (self->bank, 0, sizeof self->bank);
  memcpy (self->bank + generation->block_dim / 4, numbers, 3 * sizeof *numbers);
  memcpy (self->bank + generation->grid_dim / 4, numbers + 3, 3 * sizeof *numbers);
  memcpy (self->bank + generation->parameters / 4, numbers + 6, 58 * sizeof *numbers);
  self->bank[generation->stack_base / 4] = LW_APERTURE_SIZE / 2;
  if (generation->dynamic_shared_size != LW_OFFSET_UNKNOWN)
    self->bank[generation->dynamic_shared_size / 4] = DYNAMIC_SHARED_SIZE;
  if (generation->apertures != LW_OFFSET_UNKNOWN)
    {
      self->bank[generation->apertures / 4 + 1] = SHARED_APERTURE_HIGH;
      self->bank[generation->apertures / 4 + 3] = LOCAL_APERTURE_HIGH;
    }
}

static void
print_mbarriers (const char *function, const char *path)
{
  LwModuleFile *module = lw_module_file_open (path);
  const LwCodeSection *code = lw_module_file_find_code (module, function);

  for (gsize offset = 0; offset < code->bytes.size; offset += LW_INSTRUCTION_SIZE)
    if (lw_code_section_uses_mbarrier (code, code->start + offset))
      printf ("%zu\n", offset / LW_INSTRUCTION_SIZE);
  lw_module_file_free (module);
}

static void
obey (Machine *self, const char *line)
{
  g_auto (GStrv) words = g_strsplit (line, " ", -1);

  if (g_str_equal (words[0], "function"))
    add_function (self, words[1]);
  else if (g_str_equal (words[0], "code"))
    add_instruction (self->last, line);
  else if (g_str_equal (words[0], "generation"))
    self->generation = lw_gpu_generation_find ((guint) g_ascii_strtoull (words[1], NULL, 10));
  else if (g_str_equal (words[0], "launch"))
    launch (self, words + 1);
  else if (g_str_equal (words[0], "thread"))
    read_numbers (words + 1, self->thread.values + LW_SLOT_THREAD);
  else
    {
      if (g_str_equal (words[0], "decode"))
        decode (self->last);
      else if (g_str_equal (words[0], "coverage"))
        print_coverage (self);
      else if (g_str_equal (words[0], "mbarriers"))
        print_mbarriers (words[1], strchr (strchr (line, ' ') + 1, ' ') + 1);
      else if (g_str_equal (words[0], "reserved"))
        printf ("%u\n", self->generation->reserved_shared_size);
      else
        run (self, words[1], g_str_equal (words[0], "recover"));
      puts ("end");
    }
}

int
main (void)
{
  g_autoptr (GHashTable) functions =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, function_free);
  g_autoptr (GHashTable) computed = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) memory = g_hash_table_new (NULL, NULL);
  Machine machine = { functions, .computed = computed, .memory = memory };
  char line[4096];

  machine.thread.read_constant = read_constant;
  machine.thread.data = &machine;
  memset (machine.thread.known + LW_SLOT_THREAD, TRUE, LW_N_SLOTS - LW_SLOT_THREAD);
  while (fgets (line, sizeof line, stdin) != NULL)
    obey (&machine, g_strchomp (line));
  return 0;
}
