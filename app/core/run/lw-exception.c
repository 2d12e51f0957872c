/* C++ exceptions, as the Itanium ABI and libstdc++ lay them out on 64-bit processors. */

#include "core/run/lw-exception.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-text.h"
#include "core/gdb/lw-gdb-names.h"
#include "core/gdb/lw-gdb-symbols.h"
#include "core/gdb/lw-gdb-values.h"
#include "core/memory/lw-memory.h"

#define WORD 8
#define MAX_TEXT 1024
#define MAX_BASES 64
#define MAX_DEPTH 16

/* "GNUCC++", and a last byte that is 1 if the exception stands for another. */
#define EXCEPTION_CLASS G_GUINT64_CONSTANT (0x474e5543432b2b00)

/* From the unwinder's header, which begins with that class. */
#define OFFSET_OF_TYPE (-80)
#define OFFSET_OF_PREVIOUS (-48)
#define OFFSET_OF_HANDLER_COUNT (-40)
#define OFFSET_OF_OBJECT 32

typedef struct
{
  guint64 object;
  guint64 type; /* its std::type_info */
} Exception;

/* 0 if it cannot be read. */
static guint64
read_word (const LwScope *scope, guint64 address)
{
  guint64 word = 0;

  return lw_memory_read_whole (scope, (LwAddress){ LW_SPACE_HOST, address }, WORD, (guint8 *) &word)
             ? word
             : 0;
}

static char *
read_text (const LwScope *scope, guint64 address)
{
  char text[MAX_TEXT + 1] = { 0 };
  gsize length =
      lw_memory_read_bulk (scope, (LwAddress){ LW_SPACE_HOST, address }, MAX_TEXT, (guint8 *) text);

  if (strlen (text) < length)
    return g_strdup (text);
  return length == MAX_TEXT ? g_strconcat (text, "…", NULL) : NULL;
}

/* 0 if the processor has no such register, or the frame has lost it. */
static guint64
read_register (const LwScope *scope, int frame, const char *name)
{
  g_autofree char *expression = g_strdup_printf ("(unsigned long) $%s", name);
  g_autofree char *text =
      lw_gdb_evaluate (scope->job, &(LwContext){ scope->context.focus, frame }, expression, NULL);

  return text != NULL ? g_ascii_strtoull (text, NULL, 0) : 0;
}

/* Mangled. A star before it marks a type that is local to its file. */
static char *
read_type_name (const LwScope *scope, guint64 type)
{
  g_autofree char *name = read_text (scope, read_word (scope, type + WORD));

  return name != NULL && lw_text_matches (name, "^\\*?[\\w.$]+\\z")
             ? g_strdup (name + (*name == '*'))
             : NULL;
}

/* Moves @object on to its std::exception, if it has one. The kinds of std::type_info are told apart
 * by their own types. */
static gboolean
find_standard_base (const LwScope *scope, guint64 type, guint64 *object, guint depth)
{
  g_autofree char *name = read_type_name (scope, type);
  g_autofree char *kind = read_type_name (scope, read_word (scope, read_word (scope, type) - WORD));
  guint n_bases;

  if (g_strcmp0 (name, "St9exception") == 0)
    return TRUE;
  if (kind == NULL || depth == MAX_DEPTH)
    return FALSE;
  if (strstr (kind, "__si_class_type_info") != NULL)
    return find_standard_base (scope, read_word (scope, type + 2 * WORD), object, depth + 1);

  n_bases =
      strstr (kind, "__vmi_class_type_info") != NULL ? read_word (scope, type + 2 * WORD) >> 32 : 0;
  for (guint i = 0; i < MIN (n_bases, MAX_BASES); i++)
    {
      guint64 entry = type + (3 + 2 * i) * WORD;
      gint64 flags = (gint64) read_word (scope, entry + WORD);
      guint64 offset = (guint64) (flags >> 8);
      gboolean is_virtual = flags & 1;
      guint64 base =
          *object + (is_virtual ? read_word (scope, read_word (scope, *object) + offset) : offset);

      if (find_standard_base (scope, read_word (scope, entry), &base, depth + 1))
        {
          *object = base;
          return TRUE;
        }
    }
  return FALSE;
}

/* The what() of the standard's classes gives a member. Any other has to be called, which is done
 * only if @may_call. */
static char *
read_what (const LwScope *scope, Exception exception, gboolean may_call)
{
  g_autofree char *method = NULL;
  g_autofree char *call = NULL;
  g_autofree char *result = NULL;
  guint64 address;

  if (!find_standard_base (scope, exception.type, &exception.object, 0))
    return NULL;

  /* It follows the two destructors in the virtual table. */
  address = read_word (scope, read_word (scope, exception.object) + 2 * WORD);
  method = lw_gdb_find_function (scope->job, address);
  if (method != NULL && lw_text_matches (method, "^std::(runtime|logic)_error::what\\("))
    return read_text (scope, read_word (scope, exception.object + WORD));
  if (!may_call || address == 0)
    return NULL;

  call = g_strdup_printf ("((unsigned long (*) (unsigned long)) %" G_GUINT64_FORMAT
                          ") (%" G_GUINT64_FORMAT ")",
                          address, exception.object);
  result = lw_gdb_evaluate_with_side_effects (scope->job, &(LwContext){ scope->context.focus, 0 },
                                              call, NULL);
  return result != NULL ? read_text (scope, g_ascii_strtoull (result, NULL, 0)) : NULL;
}

/* At the start of the function that throws, they are its first two arguments. */
static Exception
read_thrown (const LwScope *scope)
{
  Exception exception = { read_register (scope, 0, "rdi"), read_register (scope, 0, "rsi") };

  return exception.type != 0
             ? exception
             : (Exception){ read_register (scope, 0, "x0"), read_register (scope, 0, "x1") };
}

/* Adds the header that @pointer leads to or near, if the runtime has begun to handle it. */
static void
add_header (const LwScope *scope, guint64 pointer, GHashTable *headers)
{
  static const int distances[] = { 0, -OFFSET_OF_OBJECT, -OFFSET_OF_TYPE,
                                   -OFFSET_OF_TYPE + 2 * WORD };

  for (guint i = 0; pointer > G_MAXUINT16 && pointer % WORD == 0 && i < G_N_ELEMENTS (distances);
       i++)
    {
      guint64 header = pointer + (guint64) distances[i];

      if ((read_word (scope, header) | 1) == (EXCEPTION_CLASS | 1) &&
          (guint32) read_word (scope, header + (guint64) OFFSET_OF_HANDLER_COUNT) != 0)
        g_hash_table_add (headers, GSIZE_TO_POINTER (header));
    }
}

static gboolean
is_throwing (const LwFrame *frame)
{
  return frame->function != NULL &&
         lw_text_matches (frame->function,
                          "^(__cxa_(re)?throw|std::rethrow_exception|_Unwind_Resume"
                          "|__gxx_personality_v0|__cxa_call_terminate)\\b");
}

/* The runtime keeps the current exception in a variable of the thread's, which has no symbol. But
 * its functions on the stack have it in registers that calls preserve. Those may also hold an older
 * one, which a handler has caught. */
static Exception
find_uncaught (const LwScope *scope)
{
  static const char *const registers[] = { "rbx", "rbp", "r12", "r13", "r14", "r15",
                                           "x19", "x20", "x21", "x22", "x23", "x24" };
  g_autoptr (GPtrArray) frames =
      lw_gdb_list_frames (scope->job, &scope->context.focus, 0, MAX_DEPTH, NULL);
  g_autoptr (GHashTable) headers = g_hash_table_new (NULL, NULL);
  g_autoptr (GList) found = NULL;
  guint64 header;

  for (guint i = 0; frames != NULL && i < frames->len; i++)
    for (guint j = 0; j < G_N_ELEMENTS (registers) && is_throwing (frames->pdata[i]); j++)
      add_header (scope, read_register (scope, (int) i, registers[j]), headers);

  found = g_hash_table_get_keys (headers);
  for (GList *link = found; link != NULL; link = link->next)
    {
      guint64 previous =
          read_word (scope, GPOINTER_TO_SIZE (link->data) + (guint64) OFFSET_OF_PREVIOUS);

      if (previous - (guint64) OFFSET_OF_TYPE != GPOINTER_TO_SIZE (link->data))
        g_hash_table_remove (headers, GSIZE_TO_POINTER (previous - (guint64) OFFSET_OF_TYPE));
    }
  if (g_hash_table_size (headers) != 1)
    return (Exception){ 0 };

  while (!g_hash_table_contains (headers, found->data))
    found = g_list_delete_link (found, found);
  header = GPOINTER_TO_SIZE (found->data);
  if (read_word (scope, header) != EXCEPTION_CLASS)
    header = read_word (scope, header + (guint64) OFFSET_OF_TYPE) - OFFSET_OF_OBJECT;
  return (Exception){ header + OFFSET_OF_OBJECT,
                      read_word (scope, header + (guint64) OFFSET_OF_TYPE) };
}

/* NULL if the program's debug information lacks the type. */
static char *
spell_object (const LwScope *scope, const char *type, guint64 object)
{
  g_autofree char *known = lw_gdb_name_type (scope->job, &scope->context, type);
  g_autofree char *definition = lw_gdb_dup_definition (scope->job, &scope->context, known);

  return definition != NULL && strstr (definition, "<incomplete type>") == NULL
             ? g_strdup_printf ("*(%s *) 0x%" G_GINT64_MODIFIER "x", type, object)
             : NULL;
}

void
lw_exception_explain_stop (const LwScope *scope, LwStop *stop)
{
  gboolean is_uncaught = stop->reason != LW_STOP_THROW;
  Exception exception = is_uncaught ? find_uncaught (scope) : read_thrown (scope);
  g_autofree char *mangled = exception.type != 0 ? read_type_name (scope, exception.type) : NULL;
  g_autofree char *type = mangled != NULL ? lw_gdb_demangle_type (scope->job, mangled) : NULL;
  g_autofree char *what = NULL;
  g_autofree char *shown = NULL;
  g_autofree char *text = NULL;

  if (type == NULL && !is_uncaught)
    lw_text_set (&stop->remark, _ ("An exception is being thrown."));
  if (type == NULL)
    return;

  what = read_what (scope, exception, is_uncaught && lw_inferior_is_live (scope->inferior));
  shown = what != NULL ? g_strdelimit (g_strchomp (lw_text_for_display (what)), "\r\n", ' ') : NULL;
  text = shown != NULL ? g_strdup_printf ("%s: “%s”", type, shown) : g_strdup (type);

  g_free (stop->remark);
  stop->remark = g_strdup_printf (
      is_uncaught ? _ ("Uncaught exception %s.") : _ ("Exception thrown: %s."), text);
  stop->result = spell_object (scope, type, exception.object);
  stop->result_name = g_strdup (_ ("Exception"));
}
