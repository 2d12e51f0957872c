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
  const LwInterpreter *interpreter; /* may be NULL */
  int thread;
} Memory;

typedef struct
{
  const guint8 *at;
  const guint8 *end;
} Table;

static gsize
read_memory (Memory memory, guint64 address, void *buffer, gsize size)
{
  const LwInterpreter *interpreter = memory.interpreter;

  return interpreter != NULL && interpreter->read != NULL
             ? interpreter->read (interpreter->data, address, buffer, size)
             : lw_proc_read_memory (memory.thread, address, buffer, size);
}

/* A number of @size bytes, or 0. */
static guint64
peek (Memory memory, guint64 address, gsize size)
{
  guint64 number = 0;

  return read_memory (memory, address, &number, size) == size ? number : 0;
}

static guint64
follow (Memory memory, guint64 address)
{
  return peek (memory, address, sizeof address);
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
void
lw_interpreter_recognize (LwInterpreter *self, int thread, const LwPythonSymbols *symbols)
{
  Memory memory = { self, thread };
  guint64 number = peek (memory, symbols->version, sizeof (guint32));
  g_autofree char *name = g_path_get_basename (symbols->file);
  g_autofree char *version =
      number != 0 ? g_strdup_printf ("%d.%d.", (int) (number >> 24), (guint8) (number >> 16))
                  : g_strconcat (name + strcspn (name, G_CSET_DIGITS), ".", NULL);

  self->is_present = TRUE;
  self->code_type = symbols->code_type;
  for (guint i = 0; i < G_N_ELEMENTS (lw_python_layouts); i++)
    if (g_str_has_prefix (version, lw_python_layouts[i].version) &&
        follow (memory, self->code_type + LW_PYTHON_OBJECT_TYPE) == symbols->type_type)
      self->layout = &lw_python_layouts[i];
}

static int
look_at_module (Dwfl_Module *module, void **unused, const char *path, Dwarf_Addr start, void *data)
{
  Search *search = data;
  g_autofree char *name = g_path_get_basename (path);
  gboolean is_python = g_str_has_prefix (name, "python") || g_str_has_prefix (name, "libpython");
  guint64 type = is_python ? find_symbol (module, "PyCode_Type") : 0;

  if (type == 0)
    return DWARF_CB_OK;
  lw_interpreter_recognize (search->interpreter, search->thread,
                            &(LwPythonSymbols){ path, type, find_symbol (module, "PyType_Type"),
                                                find_symbol (module, "Py_Version") });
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
read_string (const LwPythonLayout *layout, Memory memory, guint64 string)
{
  guint state = peek (memory, string + LW_PYTHON_STRING_STATE, 1);
  gsize width = (state & LW_PYTHON_STRING_IS_COMPACT) != 0 ? state >> 2 & 7 : 0;
  gsize length = MIN (peek (memory, string + LW_PYTHON_OBJECT_SIZE, sizeof length), MAX_TEXT);
  int start = (state & LW_PYTHON_STRING_IS_ASCII) != 0 ? layout->ascii_text : layout->other_text;
  g_autofree guint8 *characters = g_malloc (width * length + 1);
  GString *text;

  if (width == 0 || width > sizeof (gunichar) ||
      read_memory (memory, string + start, characters, width * length) != width * length)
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
read_line (const LwPythonLayout *layout, Memory memory, guint64 code, int offset)
{
  guint64 bytes = follow (memory, code + layout->code_lines);
  gsize size = MIN (peek (memory, bytes + LW_PYTHON_OBJECT_SIZE, sizeof size), MAX_TABLE);
  g_autofree guint8 *table = g_malloc (size + 1);
  int first_line = (int) peek (memory, code + layout->code_first_line, sizeof first_line);

  if (read_memory (memory, bytes + LW_PYTHON_BYTES_DATA, table, size) != size)
    return 0;
  return lw_python_find_line (get_minor_version (layout), table, size, first_line, offset);
}

/* 0 for a frame that is not the program's. */
static guint64
get_code (const LwInterpreter *self, Memory memory, guint64 frame)
{
  /* The low bits are a tag. */
  guint64 code = follow (memory, frame + self->layout->frame_code) & ~3UL;

  return follow (memory, code + LW_PYTHON_OBJECT_TYPE) == self->code_type &&
                 (self->layout->frame_owner == 0 || peek (memory, frame + self->layout->frame_owner,
                                                          1) < LW_PYTHON_FIRST_HIDDEN_OWNER)
             ? code
             : 0;
}

static LwHostFrame *
read_frame (const LwPythonLayout *layout, Memory memory, guint64 code, int offset)
{
  LwHostFrame *host = g_new0 (LwHostFrame, 1);
  guint64 file = code + layout->code_file;

  host->is_python = TRUE;
  host->frame.is_unknown = TRUE;
  host->frame.file = read_string (layout, memory, follow (memory, file));
  host->frame.function = read_string (layout, memory, follow (memory, file + sizeof file));
  host->frame.line = read_line (layout, memory, code, offset);
  return host;
}

/* It lists the outermost frame first. */
void
lw_interpreter_read_traceback (const LwInterpreter *self,
                               int thread,
                               guint64 traceback,
                               GPtrArray *frames)
{
  Memory memory = { self, thread };

  for (guint i = 0; self->layout != NULL && traceback != 0 && i < MAX_TRACEBACK; i++)
    {
      guint64 frame = follow (memory, traceback + TRACEBACK_FRAME);
      int offset = (int) peek (memory, traceback + TRACEBACK_OFFSET, sizeof offset);
      guint64 code = get_code (self, memory,
                               get_minor_version (self->layout) >= 11
                                   ? follow (memory, frame + FRAME_OBJECT_FRAME)
                                   : frame);

      if (code != 0)
        g_ptr_array_insert (frames, 0, read_frame (self->layout, memory, code, offset));
      g_ptr_array_set_size (frames, (int) MIN (frames->len, LW_MAX_CAPTURED_FRAMES));
      traceback = follow (memory, traceback + TRACEBACK_NEXT);
    }
}

char *
lw_python_dup_type_name (int thread, guint64 type)
{
  Memory memory = { NULL, thread };
  char name[128] = "";

  read_memory (memory, follow (memory, type + TYPE_NAME), name, sizeof name - 1);
  return *name != '\0' ? g_utf8_make_valid (name, -1) : NULL;
}

static void
add_frames (const LwInterpreter *self, Memory memory, guint64 state, GArray *frames)
{
  guint64 frame = follow (memory, state + self->layout->thread_frame);

  if (self->layout->cframe_frame >= 0)
    frame = follow (memory, frame + self->layout->cframe_frame);
  for (guint i = 0; frame != 0 && i < LW_MAX_CAPTURED_FRAMES; i++)
    {
      if (get_code (self, memory, frame) != 0)
        g_array_append_val (frames, frame);
      frame = follow (memory, frame + self->layout->frame_previous);
    }
}

/* Python keeps a thread's state under a thread-specific key, and the state names the thread. That
 * holds in all versions, whereas the interpreter's list of threads moves with each. */
GArray *
lw_interpreter_list_frames (const LwInterpreter *self, const LwStoppedThread *thread)
{
  GArray *frames = g_array_new (FALSE, FALSE, sizeof (guint64));
  Memory memory = { self, thread->id };
  guint64 words[THREAD_DESCRIPTOR_WORDS] = { 0 };

  if (self->layout == NULL || thread->thread_pointer == 0)
    return frames;
  read_memory (memory, thread->thread_pointer, words, sizeof words);
  for (guint i = 0; i < G_N_ELEMENTS (words) && frames->len == 0; i++)
    if (words[i] != 0 &&
        follow (memory, words[i] + self->layout->thread_id) == thread->thread_pointer)
      add_frames (self, memory, words[i], frames);
  return frames;
}

void
lw_interpreter_read_stack (const LwInterpreter *self,
                           const LwStoppedThread *thread,
                           GPtrArray *frames)
{
  g_autoptr (GArray) addresses = lw_interpreter_list_frames (self, thread);
  const LwPythonLayout *layout = self->layout;
  Memory memory = { self, thread->id };

  for (guint i = 0; i < addresses->len; i++)
    {
      guint64 frame = g_array_index (addresses, guint64, i);
      guint64 code = get_code (self, memory, frame);
      guint64 position = follow (memory, frame + layout->frame_position);
      guint64 offset = layout->code_instructions != 0 ? position - code - layout->code_instructions
                                                      : position * layout->index_unit;

      g_ptr_array_add (frames, read_frame (layout, memory, code, (int) offset));
    }
}
