/* The driver has overwritten the arguments of __assertfail() by the time that the thread stops.
 * They are all constants, so the instructions before the call tell them. */

#include "core/diagnosis/lw-assertion.h"

#include <string.h>

#include "core/cubin/lw-module-data.h"
#include "core/gdb/lw-gdb-fault.h"
#include "core/memory/lw-memory.h"
#include "core/sass/lw-flow.h"
#include "core/sass/lw-sass.h"

/* With -G, a wrapper lies between the driver's function and the assert. */
#define MAX_WRAPPERS 3
#define MAX_LEAD 256
#define MAX_STRING_SIZE (1 << 16)
#define ADDRESS_BANK 4

/* The registers of the calling convention. */
enum
{
  EXPRESSION = LW_SLOT_R + 4,
  FILE_NAME = LW_SLOT_R + 6,
  LINE = LW_SLOT_R + 8,
  FUNCTION = LW_SLOT_R + 10,
};

/* A register holds the address of an object as this, plus its index among those that were seen. */
#define FIRST_OBJECT 0x7a000000

typedef struct
{
  guint32 values[LW_N_SLOTS];
  guint8 known[LW_N_SLOTS];
} Registers;

typedef struct
{
  LwCubin *cubin;
  GArray *objects; /* of GElf_Sym */
  Registers before;
  Registers after;
} Call;

static guint32
add_object (Call *self, const GElf_Sym *object)
{
  g_array_append_vals (self->objects, object, 1);
  return FIRST_OBJECT + self->objects->len - 1;
}

static gboolean
read_slot (const Call *self, guint32 slot, guint32 *value)
{
  *value = slot < LW_N_SLOTS ? self->before.values[slot] : 0;
  return slot < LW_N_SLOTS && self->before.known[slot];
}

/* Both halves of an address stand for its object. */
static gboolean
read_operand (const LwSassOperand *operand, guint word, guint32 *value, gpointer data)
{
  Call *self = data;
  GElf_Sym object;

  if (operand->kind == LW_OPERAND_REGISTER)
    return read_slot (self, operand->value + word, value);
  if (operand->kind != LW_OPERAND_CONSTANT || operand->value >> 24 != ADDRESS_BANK ||
      !lw_cubin_find_addressed (
          self->cubin, ((operand->value & 0xffffff) + word * sizeof *value) & ~7U, &object))
    return FALSE;
  *value = add_object (self, &object);
  return TRUE;
}

static void
write_result (int slot, guint32 value, gpointer data)
{
  Call *self = data;

  self->after.values[slot] = value;
  self->after.known[slot] = TRUE;
}

static void
run (Call *self, const LwInstruction *instruction)
{
  const LwCodeSection *section = lw_cubin_find_code (self->cubin, instruction->address);
  GElf_Sym object;
  LwSassOp op;

  lw_sass_parse (instruction->text, &op);
  for (guint i = 0; i < op.n_written; i++)
    self->after.known[op.written[i]] = FALSE;

  if (op.writes_anything)
    memset (self->after.known, FALSE, sizeof self->after.known);
  else if (!lw_sass_is_guarded (&op) && section != NULL &&
           lw_code_section_find_operand (section, instruction->address, &object))
    for (guint i = 0; i < op.n_written; i++)
      write_result (op.written[i], add_object (self, &object), self);
  else if (!lw_sass_is_guarded (&op))
    lw_sass_compute (&op, read_operand, write_result, self);
  self->before = self->after;
}

/* From here on, there is one path to @call. */
static guint
find_start (const GArray *code, guint call)
{
  guint start = call - MIN (call, MAX_LEAD);

  for (guint i = 0; i < code->len; i++)
    {
      int target = lw_flow_get_kind (code, i) == LW_FLOW_BRANCH ? lw_flow_get_target (code, i) : -1;

      if (target > (int) start && target <= (int) call)
        start = (guint) target;
    }
  return start;
}

static char *
read_string (const Call *self, const LwScope *scope, int slot)
{
  guint index = self->before.values[slot] - FIRST_OBJECT;
  g_autofree char *text = NULL;
  const GElf_Sym *object;

  if (!self->before.known[slot] || index >= self->objects->len)
    return NULL;
  object = &g_array_index (self->objects, GElf_Sym, index);
  if (object->st_size == 0 || object->st_size > MAX_STRING_SIZE)
    return NULL;

  text = g_malloc0 (object->st_size + 1);
  if (lw_memory_read_whole (scope, (LwAddress){ LW_SPACE_GLOBAL, object->st_value },
                            (guint) object->st_size, (guint8 *) text))
    return g_utf8_make_valid (text, -1);
  return lw_cubin_dup_string (self->cubin, object);
}

static gboolean
read_call (LwAssertion *self, const LwScope *scope, guint64 return_pc)
{
  LwGpuCode *gpu_code = scope->view->caches->code;
  LwGpuModule *module =
      lw_gpu_code_find_module (gpu_code, scope->job, &scope->context.focus, return_pc);
  const GArray *code = module != NULL
                           ? lw_gpu_code_get_function (gpu_code, scope->job, &scope->context.focus,
                                                       return_pc - LW_INSTRUCTION_SIZE)
                           : NULL;
  int index = code != NULL ? lw_flow_find (code, return_pc - LW_INSTRUCTION_SIZE) : -1;
  g_autoptr (GArray) objects = g_array_new (FALSE, FALSE, sizeof (GElf_Sym));
  g_autofree Call *call = g_new0 (Call, 1);

  if (index < 0 || lw_flow_get_kind (code, (guint) index) != LW_FLOW_CALL)
    return FALSE;

  call->cubin = module->cubin;
  call->objects = objects;
  for (guint i = find_start (code, (guint) index); i < (guint) index; i++)
    run (call, lw_code_at (code, i));
  if (!call->before.known[LINE] || call->before.values[LINE] >= FIRST_OBJECT ||
      !call->before.known[FILE_NAME])
    return FALSE;

  self->expression = read_string (call, scope, EXPRESSION);
  self->file = read_string (call, scope, FILE_NAME);
  self->line = (int) call->before.values[LINE];
  self->function = read_string (call, scope, FUNCTION);
  return TRUE;
}

guint64
lw_assertion_find_return (LwJob *job, const LwFocus *thread)
{
  LwWord halves[] = { { "R20" }, { "R21" } };

  return lw_gdb_read_words (job, thread, halves, G_N_ELEMENTS (halves), NULL) &&
                 halves[0].is_known && halves[1].is_known
             ? (guint64) halves[1].value << 32 | halves[0].value
             : 0;
}

int
lw_assertion_read (LwAssertion *self, const LwScope *scope, guint64 *call)
{
  g_autoptr (GPtrArray) frames =
      lw_gdb_list_frames (scope->job, &scope->context.focus, 0, MAX_WRAPPERS, NULL);
  guint64 return_pc = lw_assertion_find_return (scope->job, &scope->context.focus);

  if (!scope->view->kernel->generation->is_known)
    return -1;

  *call = return_pc - LW_INSTRUCTION_SIZE;
  if (return_pc != 0 && read_call (self, scope, return_pc))
    return 0;

  for (guint i = 0; frames != NULL && i < frames->len; i++)
    {
      const LwFrame *frame = g_ptr_array_index (frames, i);

      *call = frame->pc - LW_INSTRUCTION_SIZE;
      if (read_call (self, scope, frame->pc))
        return frame->level;
      /* Further out are calls of other functions, with other arguments. */
      if (frame->function != NULL && !g_str_has_prefix (frame->function, "__assert"))
        break;
    }
  return -1;
}
