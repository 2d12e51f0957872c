#include "core/values/lw-arguments.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-short-name.h"
#include "core/base/lw-signature.h"
#include "core/base/lw-text.h"
#include "core/cubin/lw-kernel-info.h"
#include "core/gdb/lw-gdb-fault.h"
#include "core/memory/lw-memory.h"
#include "core/values/lw-type.h"

typedef struct
{
  LwArguments *arguments;
  const LwScope *scope;
} Evaluation;

static void
argument_clear (gpointer data)
{
  LwArgument *self = data;

  g_free (self->name);
  g_free (self->type);
  g_free (self->value);
}

LwArguments *
lw_arguments_ref (LwArguments *self)
{
  return g_rc_box_acquire (self);
}

static void
arguments_clear (gpointer data)
{
  LwArguments *self = data;

  g_free (self->linker_name);
  g_array_unref (self->list);
  g_clear_pointer (&self->bytes, g_bytes_unref);
}

void
lw_arguments_unref (LwArguments *self)
{
  g_rc_box_release_full (self, arguments_clear);
}

static void
read_types (LwArguments *self)
{
  g_autofree char *signature = lw_signature_demangle (self->linker_name);
  g_auto (GStrv) types = signature != NULL ? lw_signature_list_parameters (signature) : NULL;

  for (guint i = 0; types != NULL && g_strv_length (types) == self->list->len && types[i] != NULL;
       i++)
    lw_arguments_at (self, i)->type = g_strdup (types[i]);
}

/* The debugger leaves out parameters that have no name, and the others then cannot be placed. */
static void
read_names (LwArguments *self, LwJob *job, const LwContext *kernel_frame)
{
  g_autoptr (GPtrArray) locals = lw_gdb_list_locals (job, kernel_frame, TRUE, NULL);
  g_autoptr (GPtrArray) named = g_ptr_array_new ();

  for (guint i = 0; locals != NULL && i < locals->len; i++)
    if (((LwRawValue *) g_ptr_array_index (locals, i))->is_argument)
      g_ptr_array_add (named, g_ptr_array_index (locals, i));

  for (guint i = 0; named->len == self->list->len && i < named->len; i++)
    {
      const LwRawValue *local = g_ptr_array_index (named, i);
      LwArgument *argument = lw_arguments_at (self, i);

      argument->name = g_strdup (local->name);
      if (argument->type == NULL && local->type != NULL)
        argument->type = lw_type_as_in_source (local->type);
    }
}

static void
read_bytes (LwArguments *self, const LwScope *scope)
{
  const LwArgument *last = lw_arguments_at (self, self->list->len - 1);
  guint size = last->offset + last->size - self->offset;
  g_autofree guint8 *bytes = g_malloc (size);

  if (lw_memory_read_whole (scope, (LwAddress){ LW_SPACE_PARAMETER, self->offset }, size, bytes))
    self->bytes = g_bytes_new_take (g_steal_pointer (&bytes), size);
}

/* NULL unless @pc is in a kernel's own section. */
static LwGpuModule *
find_kernel (const LwScope *scope, guint64 pc)
{
  LwGpuModule *module = pc != 0 ? lw_gpu_code_find_module (scope->view->caches->code, scope->job,
                                                           &scope->context.focus, pc)
                                : NULL;
  const LwCodeSection *code = module != NULL ? lw_cubin_find_code (module->cubin, pc) : NULL;

  return code != NULL && code->kernel_size > 0 ? module : NULL;
}

LwArguments *
lw_arguments_read (const LwScope *scope)
{
  const LwFocus *thread = &scope->context.focus;
  g_autoptr (GPtrArray) frames = lw_gdb_list_frames (scope->job, thread, 0, LW_MAX_GPU_DEPTH, NULL);
  LwGpuModule *module = NULL;
  g_autoptr (GArray) parameters = NULL;
  guint64 pc = 0;
  const char *name;
  LwArguments *self;

  if (frames == NULL || frames->len == 0)
    return NULL;

  /* Optimised code has its functions in the kernel's section, and may not unwind from them. */
  for (guint i = 0; module == NULL && i < frames->len; i++)
    module = find_kernel (scope, pc = ((LwFrame *) g_ptr_array_index (frames, i))->pc);
  /* After a fault, a warp can have run on into the driver's code. */
  if (module == NULL)
    module = find_kernel (scope, pc = lw_gdb_get_error_pc (scope->job, thread));
  if (module == NULL)
    return NULL;

  parameters = lw_code_section_list_parameters (lw_cubin_find_code (module->cubin, pc));
  name = lw_cubin_find_symbol (module->cubin, pc, &(guint64){ 0 });
  if (parameters == NULL || name == NULL)
    return NULL;

  self = g_rc_box_new0 (LwArguments);
  self->linker_name = g_strdup (name);
  self->list = g_array_new (FALSE, FALSE, sizeof (LwArgument));
  g_array_set_clear_func (self->list, argument_clear);
  for (guint i = 0; i < parameters->len; i++)
    {
      const LwKernelParameter *parameter = &g_array_index (parameters, LwKernelParameter, i);
      LwArgument argument = { i + 1, .offset = parameter->offset, .size = parameter->size };

      g_array_append_val (self->list, argument);
    }

  if (parameters->len > 0)
    {
      self->offset = lw_arguments_at (self, 0)->offset;
      read_types (self);
      read_names (self, scope->job, &(LwContext){ *thread, (int) frames->len - 1 });
      read_bytes (self, scope);
    }
  return self;
}

gboolean
lw_arguments_get_number (const LwArguments *self, guint offset, guint size, guint64 *number)
{
  const void *bytes = self->bytes != NULL && offset >= self->offset
                          ? g_bytes_get_region (self->bytes, size, offset - self->offset, 1)
                          : NULL;

  *number = 0;
  if (bytes != NULL)
    memcpy (number, bytes, size);
  return bytes != NULL;
}

gboolean
lw_arguments_have_types (const LwArguments *self)
{
  return self->list->len == 0 || lw_arguments_at (self, 0)->type != NULL;
}

const char *
lw_arguments_explain_no_types (void)
{
  return _ ("The kernel’s name does not tell the types of its arguments, so they are shown in "
            "hexadecimal.");
}

gboolean
lw_argument_is_pointer (const LwArgument *self)
{
  return self->type != NULL && self->size == sizeof (guint64) &&
         lw_text_matches (
             self->type, "[*&]( ?(const|volatile|restrict|__restrict__))*$|\\(\\*\\) ?\\[\\d*\\]$");
}

char *
lw_argument_dup_label (const LwArgument *self)
{
  return self->name != NULL ? g_strdup (self->name)
                            : g_strdup_printf (_ ("argument %u"), self->number);
}

static char *
describe_type (const LwArgument *self)
{
  return self->type != NULL
             ? g_strdup (self->type)
             : g_strdup_printf (ngettext ("%u byte", "%u bytes", self->size), self->size);
}

void
lw_arguments_append (const LwArguments *self, GString *text, const char *indent)
{
  for (guint i = 0; i < self->list->len; i++)
    {
      const LwArgument *argument = lw_arguments_at (self, i);
      g_autofree char *label = lw_argument_dup_label (argument);
      g_autofree char *type = describe_type (argument);
      g_autofree char *brief = lw_name_shorten (type, NULL);

      g_string_append_printf (text, "%s%s (%s) = %s\n", indent, label, brief,
                              argument->value != NULL ? argument->value : "???");
    }
  if (!lw_arguments_have_types (self))
    g_string_append_printf (text, "%s%s\n", indent, lw_arguments_explain_no_types ());
}

/* The debugger may know another type of that name, as from the host's code. */
static gboolean
has_other_size (const LwArgument *self, const LwScope *scope)
{
  g_autofree char *expression = g_strdup_printf ("sizeof (%s)", self->type);
  g_autoptr (LwValue) size = lw_evaluate (scope, expression);

  return size->error == NULL && size->bits != self->size;
}

/* To look up a qualified name that the kernel's module lacks, the debugger reads all of the host's
 * debug information that has its namespace. Under PyTorch that takes minutes. */
static gboolean
can_look_up_type (const LwArgument *self)
{
  return self->type != NULL && (self->name != NULL || strpbrk (self->type, ":<") == NULL);
}

static LwValue *
evaluate_as_typed (const LwArgument *self, const LwScope *scope)
{
  gboolean is_pointer = lw_argument_is_pointer (self);
  g_autofree char *expression = g_strdup_printf (
      is_pointer ? "(%s) *(@parameter unsigned long *) 0x%x" : "*(@parameter %s *) 0x%x",
      self->type, self->offset);
  g_autoptr (LwValue) value = lw_evaluate (scope, expression);

  return value->error != NULL || (!is_pointer && has_other_size (self, scope))
             ? NULL
             : g_steal_pointer (&value);
}

/* Eight bytes alone may be a pointer, and as one they can be dragged to Memory. */
static LwValue *
evaluate_as_words (const LwArgument *self, const LwScope *scope)
{
  guint unit = self->size % 4 == 0 ? 4 : self->size % 2 == 0 ? 2 : 1;
  const char *type = unit == 4 ? "int" : unit == 2 ? "short" : "char";
  g_autofree char *expression = NULL;

  if (self->size == sizeof (guint64) && (self->type == NULL || lw_argument_is_pointer (self)))
    expression = g_strdup_printf ("(void *) *(@parameter unsigned long *) 0x%x", self->offset);
  else if (self->size == unit)
    expression = g_strdup_printf ("*(@parameter unsigned %s *) 0x%x,x", type, self->offset);
  else
    expression = g_strdup_printf ("*(@parameter unsigned %s (*)[%u]) 0x%x,x", type,
                                  self->size / unit, self->offset);
  return lw_evaluate (scope, expression);
}

LwValue *
lw_argument_evaluate (const LwArgument *self, const LwScope *scope)
{
  LwValue *value = can_look_up_type (self) ? evaluate_as_typed (self, scope) : NULL;

  if (value == NULL)
    {
      value = evaluate_as_words (self, scope);
      /* Code without lines is not known to be C++. */
      if (g_strcmp0 (self->type, "bool") == 0 && value->error == NULL && value->bits <= 1)
        lw_text_set (&value->text, value->bits != 0 ? "true" : "false");
    }
  g_free (value->name);
  value->name = lw_argument_dup_label (self);
  g_free (value->type);
  value->type = describe_type (self);
  return value;
}

static void
evaluate_one (LwJob *job, guint index, gpointer data)
{
  const Evaluation *evaluation = data;
  LwArgument *argument = lw_arguments_at (evaluation->arguments, index);
  g_autoptr (LwValue) value = lw_argument_evaluate (argument, evaluation->scope);

  /* A kernel's "char *" is seldom text. */
  if (value->error == NULL)
    argument->value = value->kind == LW_VALUE_POINTER
                          ? g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", value->bits)
                          : g_strdup (value->text);
}

void
lw_arguments_evaluate (LwArguments *self, const LwScope *scope)
{
  lw_job_for_each (scope->job, self->list->len, evaluate_one, &(Evaluation){ self, scope });
}

void
lw_json_add_arguments (JsonBuilder *builder, const char *name, const LwArguments *self)
{
  json_builder_begin_array (json_builder_set_member_name (builder, name));
  for (guint i = 0; self != NULL && i < self->list->len; i++)
    {
      const LwArgument *argument = lw_arguments_at (self, i);

      lw_json_add_string (json_builder_begin_object (builder), "name", argument->name);
      lw_json_add_string (builder, "type", argument->type);
      lw_json_add_string (builder, "value", argument->value);
      lw_json_add_int (builder, "size", argument->size);
      json_builder_end_object (builder);
    }
  json_builder_end_array (builder);
}
