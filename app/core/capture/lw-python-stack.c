/* A thread's frames cannot change while it stands still, whoever has the interpreter's lock. */

#include "core/capture/lw-python-stack.h"

#include <string.h>

#include "core/capture/lw-job-process.h"

/* glibc's descriptor of a thread, which has the values of the first thread-specific keys. */
#define THREAD_DESCRIPTOR_WORDS 288
#define MAX_TEXT 4096
#define MAX_TABLE (4 << 20)
#define MAX_TRACEBACK 10000
#define TYPE_NAME 24
#define TRACEBACK_NEXT 16
#define TRACEBACK_FRAME 24
#define TRACEBACK_OFFSET 32
#define FRAME_OBJECT_FRAME 24 /* since 3.11 a frame is no object, but may have one */
#define NO_LINE_3_10 (-128)

typedef struct
{
  LwInterpreter *interpreter;
  int thread;
} Search;

typedef struct
{
  const guint8 *at;
  const guint8 *end;
} Table;

/* A number of @size bytes, or 0. */
static guint64
peek (int thread, guint64 address, gsize size)
{
  guint64 number = 0;

  return lw_proc_read_memory (thread, address, &number, size) == size ? number : 0;
}

static guint64
follow (int thread, guint64 address)
{
  return peek (thread, address, sizeof address);
}

static guint64
find_symbol (Dwfl_Module *module, const char *wanted)
{
  GElf_Addr address;
  GElf_Word section;
  GElf_Sym symbol;

  for (int i = dwfl_module_getsymtab_first_global (module), count = dwfl_module_getsymtab (module);
       i < count; i++)
    if (g_strcmp0 (dwfl_module_getsym_info (module, i, &symbol, &address, &section, NULL, NULL),
                   wanted) == 0 &&
        section != SHN_UNDEF)
      return address;
  return 0;
}

/* Before 3.11 only the name of the file tells the version. */
static int
look_at_module (Dwfl_Module *module, void **unused, const char *path, Dwarf_Addr start, void *data)
{
  Search *search = data;
  g_autofree char *name = g_path_get_basename (path);
  const char *ending = g_str_has_prefix (name, "lib") ? name + strlen ("lib") : name;
  g_autofree char *version = NULL;
  guint64 type = g_str_has_prefix (ending, "python") ? find_symbol (module, "PyCode_Type") : 0;
  guint64 number;

  if (type == 0)
    return DWARF_CB_OK;
  number = peek (search->thread, find_symbol (module, "Py_Version"), sizeof (guint32));
  version = number != 0 ? g_strdup_printf ("%d.%d.", (int) (number >> 24), (guint8) (number >> 16))
                        : g_strconcat (ending + strlen ("python"), ".", NULL);

  *search->interpreter = (LwInterpreter){ TRUE, NULL, type };
  for (guint i = 0; i < G_N_ELEMENTS (lw_python_layouts); i++)
    if (g_str_has_prefix (version, lw_python_layouts[i].version) &&
        follow (search->thread, type + LW_PYTHON_OBJECT_TYPE) ==
            find_symbol (module, "PyType_Type"))
      search->interpreter->layout = &lw_python_layouts[i];
  return DWARF_CB_ABORT;
}

LwInterpreter
lw_interpreter_find (LwThreadReader *reader, int thread)
{
  LwInterpreter interpreter = { 0 };

  dwfl_getmodules (lw_thread_reader_get_session (reader), look_at_module,
                   &(Search){ &interpreter, thread }, 0);
  return interpreter;
}

static guint
take_byte (Table *table)
{
  return table->at < table->end ? *table->at++ : 0;
}

/* Six bits a byte, with the sign lowest. */
static gint64
take_signed (Table *table)
{
  guint64 number = 0;

  for (guint shift = 0, byte = 0x40; (byte & 0x40) != 0 && shift < 36; shift += 6)
    number |= (guint64) ((byte = take_byte (table)) & 0x3f) << shift;
  return (number & 1) != 0 ? -(gint64) (number >> 1) : (gint64) (number >> 1);
}

/* Only the first byte of an entry has its top bit set. It has the entry's form and length. */
static gint64
find_location (Table table, gint64 line, gint64 offset)
{
  enum
  {
    SAME_LINE = 10,
    NO_COLUMNS = 13,
    NONE = 15
  };

  while (table.at < table.end)
    {
      guint first = take_byte (&table);
      int form = (int) (first >> 3 & 15);

      if (form >= SAME_LINE && form < NONE)
        line += form >= NO_COLUMNS ? take_signed (&table) : form - SAME_LINE;
      offset -= 2 * ((first & 7) + 1);
      if (offset < 0)
        return form != NONE ? line : 0;
      while (table.at < table.end && *table.at < 0x80)
        table.at++;
    }
  return 0;
}

/* Before 3.11 an entry is a step in the code and one in the lines. */
static gint64
find_step (Table table, gint64 line, gint64 offset, gboolean is_3_10)
{
  while (table.at < table.end)
    {
      gint8 step;

      offset -= take_byte (&table);
      step = (gint8) take_byte (&table);
      if (!is_3_10 || step != NO_LINE_3_10)
        line += is_3_10 || offset >= 0 ? step : 0;
      if (offset < 0)
        return is_3_10 && step == NO_LINE_3_10 ? 0 : line;
    }
  return is_3_10 ? 0 : line;
}

int
lw_python_find_line (int minor_version, const guint8 *table, gsize size, int first_line, int offset)
{
  Table whole = { table, table + size };
  gint64 line = first_line;

  if (offset >= 0)
    line = minor_version >= 11 ? find_location (whole, line, offset)
                               : find_step (whole, line, offset, minor_version == 10);
  return line > 0 && line <= G_MAXINT ? (int) line : 0;
}

static char *
read_string (const LwPythonLayout *layout, int thread, guint64 string)
{
  guint state = peek (thread, string + LW_PYTHON_STRING_STATE, 1);
  gsize width = (state & LW_PYTHON_STRING_IS_COMPACT) != 0 ? state >> 2 & 7 : 0;
  gsize length = MIN (peek (thread, string + LW_PYTHON_OBJECT_SIZE, sizeof length), MAX_TEXT);
  int start = (state & LW_PYTHON_STRING_IS_ASCII) != 0 ? layout->ascii_text : layout->other_text;
  g_autofree guint8 *characters = g_malloc (width * length + 1);
  GString *text;

  if (width == 0 || width > sizeof (gunichar) ||
      lw_proc_read_memory (thread, string + start, characters, width * length) != width * length)
    return NULL;

  text = g_string_new (NULL);
  for (gsize i = 0; i < length; i++)
    {
      gunichar c = 0;

      memcpy (&c, characters + i * width, width);
      /* Python keeps the bytes of a path that is not UTF-8 as surrogates. */
      if (c >= 0xdc80 && c <= 0xdcff)
        g_string_append_c (text, (char) c);
      else
        g_string_append_unichar (text, c);
    }
  return g_string_free (text, FALSE);
}

static int
get_minor_version (const LwPythonLayout *layout)
{
  return (int) g_ascii_strtoll (layout->version + strlen ("3."), NULL, 10);
}

static int
read_line (const LwPythonLayout *layout, int thread, guint64 code, int offset)
{
  guint64 bytes = follow (thread, code + layout->code_lines);
  gsize size = MIN (peek (thread, bytes + LW_PYTHON_OBJECT_SIZE, sizeof size), MAX_TABLE);
  g_autofree guint8 *table = g_malloc (size + 1);
  int first_line = (int) peek (thread, code + layout->code_first_line, sizeof first_line);

  if (lw_proc_read_memory (thread, bytes + LW_PYTHON_BYTES_DATA, table, size) != size)
    return 0;
  return lw_python_find_line (get_minor_version (layout), table, size, first_line, offset);
}

/* 0 for a frame that is not the program's. */
static guint64
get_code (const LwInterpreter *self, int thread, guint64 frame)
{
  /* The low bits are a tag. */
  guint64 code = follow (thread, frame + self->layout->frame_code) & ~3UL;

  return follow (thread, code + LW_PYTHON_OBJECT_TYPE) == self->code_type &&
                 (self->layout->frame_owner == 0 || peek (thread, frame + self->layout->frame_owner,
                                                          1) < LW_PYTHON_FIRST_HIDDEN_OWNER)
             ? code
             : 0;
}

static LwHostFrame *
read_frame (const LwPythonLayout *layout, int thread, guint64 code, int offset)
{
  LwHostFrame *host = g_new0 (LwHostFrame, 1);
  guint64 file = code + layout->code_file;

  host->is_python = TRUE;
  host->frame.is_unknown = TRUE;
  host->frame.file = read_string (layout, thread, follow (thread, file));
  host->frame.function = read_string (layout, thread, follow (thread, file + sizeof file));
  host->frame.line = read_line (layout, thread, code, offset);
  return host;
}

/* It lists the outermost frame first. */
void
lw_interpreter_read_traceback (const LwInterpreter *self,
                               int thread,
                               guint64 traceback,
                               GPtrArray *frames)
{
  for (guint i = 0; self->layout != NULL && traceback != 0 && i < MAX_TRACEBACK; i++)
    {
      guint64 frame = follow (thread, traceback + TRACEBACK_FRAME);
      int offset = (int) peek (thread, traceback + TRACEBACK_OFFSET, sizeof offset);
      guint64 code = get_code (self, thread,
                               get_minor_version (self->layout) >= 11
                                   ? follow (thread, frame + FRAME_OBJECT_FRAME)
                                   : frame);

      if (code != 0)
        g_ptr_array_insert (frames, 0, read_frame (self->layout, thread, code, offset));
      g_ptr_array_set_size (frames, (int) MIN (frames->len, LW_MAX_CAPTURED_FRAMES));
      traceback = follow (thread, traceback + TRACEBACK_NEXT);
    }
}

char *
lw_python_dup_type_name (int thread, guint64 type)
{
  char name[128] = "";

  lw_proc_read_memory (thread, follow (thread, type + TYPE_NAME), name, sizeof name - 1);
  return *name != '\0' ? g_utf8_make_valid (name, -1) : NULL;
}

static void
add_frames (const LwInterpreter *self, int thread, guint64 state, GArray *frames)
{
  guint64 frame = follow (thread, state + self->layout->thread_frame);

  if (self->layout->cframe_frame >= 0)
    frame = follow (thread, frame + self->layout->cframe_frame);
  for (guint i = 0; frame != 0 && i < LW_MAX_CAPTURED_FRAMES; i++)
    {
      if (get_code (self, thread, frame) != 0)
        g_array_append_val (frames, frame);
      frame = follow (thread, frame + self->layout->frame_previous);
    }
}

/* Python keeps a thread's state under a thread-specific key, and the state names the thread. That
 * holds in all versions, whereas the interpreter's list of threads moves with each. */
GArray *
lw_interpreter_list_frames (const LwInterpreter *self, const LwStoppedThread *thread)
{
  GArray *frames = g_array_new (FALSE, FALSE, sizeof (guint64));
  guint64 words[THREAD_DESCRIPTOR_WORDS] = { 0 };

  if (self->layout == NULL || thread->thread_pointer == 0)
    return frames;
  lw_proc_read_memory (thread->id, thread->thread_pointer, words, sizeof words);
  for (guint i = 0; i < G_N_ELEMENTS (words) && frames->len == 0; i++)
    if (words[i] != 0 &&
        follow (thread->id, words[i] + self->layout->thread_id) == thread->thread_pointer)
      add_frames (self, thread->id, words[i], frames);
  return frames;
}

void
lw_interpreter_read_stack (const LwInterpreter *self,
                           const LwStoppedThread *thread,
                           GPtrArray *frames)
{
  g_autoptr (GArray) addresses = lw_interpreter_list_frames (self, thread);
  const LwPythonLayout *layout = self->layout;

  for (guint i = 0; i < addresses->len; i++)
    {
      guint64 frame = g_array_index (addresses, guint64, i);
      guint64 code = get_code (self, thread->id, frame);
      guint64 position = follow (thread->id, frame + layout->frame_position);
      guint64 offset = layout->code_instructions != 0 ? position - code - layout->code_instructions
                                                      : position * layout->index_unit;

      g_ptr_array_add (frames, read_frame (layout, thread->id, code, (int) offset));
    }
}
