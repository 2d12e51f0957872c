/* PyTorch calls CUDA without the interpreter's lock, and Python's functions for frames need it.
 * But a thread's own frames cannot change while it is in here, so they are simply read. */

#include <dlfcn.h>
#include <string.h>

#include "recorder/lw-calls.h"
#include "recorder/lw-python-layout.h"
#include "recorder/lw-stack.h"

#define FIELD(type, object, offset) (*(type const *) ((const char *) (object) + (offset)))

#define MAX_TEXT 2048

static struct
{
  bool is_prepared;
  const LwPythonLayout *layout; /* NULL if there is no interpreter that is known */
  const void *code_type;
  int (*is_initialized) (void);
  const void *(*get_thread) (void);
  int (*get_line) (const void *code, int offset);
} python;

void
lw_python_prepare (void)
{
  const char *(*get_version) (void);

  if (__atomic_load_n (&python.is_prepared, __ATOMIC_RELAXED) ||
      __atomic_exchange_n (&python.is_prepared, true, __ATOMIC_RELAXED))
    return;
  get_version = lw_find_symbol (RTLD_DEFAULT, "Py_GetVersion");
  python.code_type = lw_find_symbol (RTLD_DEFAULT, "PyCode_Type");
  python.is_initialized = lw_find_symbol (RTLD_DEFAULT, "Py_IsInitialized");
  python.get_thread = lw_find_symbol (RTLD_DEFAULT, "PyGILState_GetThisThreadState");
  python.get_line = lw_find_symbol (RTLD_DEFAULT, "PyCode_Addr2Line");
  if (get_version == NULL || python.is_initialized == NULL || python.get_thread == NULL ||
      python.get_line == NULL || strstr (get_version (), "free-threading") != NULL)
    return;
  for (size_t i = 0; i < LW_N_ELEMENTS (lw_python_layouts); i++)
    if (strncmp (get_version (), lw_python_layouts[i].version,
                 strlen (lw_python_layouts[i].version)) == 0)
      __atomic_store_n (&python.layout, &lw_python_layouts[i], __ATOMIC_RELEASE);
}

uintptr_t
lw_python_get_address (void)
{
  return python.layout != NULL ? (uintptr_t) python.get_line : 0;
}

static const char *
get_characters (const char *string, size_t *width)
{
  uint8_t state = FIELD (uint8_t, string, LW_PYTHON_STRING_STATE);

  *width = state & LW_PYTHON_STRING_IS_COMPACT ? state >> 2 & 7 : 0;
  return string + (state & LW_PYTHON_STRING_IS_ASCII ? python.layout->ascii_text
                                                     : python.layout->other_text);
}

/* Code that has been freed leaves its address to other code, as a notebook's cells do. The products
 * do not depend on each other, so the processor makes them all at once. */
static uint64_t
hash_frame (const LwPythonLayout *layout, const LwPythonFrame *frame)
{
  const char *code = frame->code;
  const char *file = FIELD (char *, code, layout->code_file);
  size_t width;
  const char *characters = get_characters (file, &width);
  uint64_t ending[2];

  memcpy (ending, characters + width * FIELD (size_t, file, LW_PYTHON_OBJECT_SIZE) - sizeof ending,
          sizeof ending);
  return lw_hash_mix (1, (uintptr_t) code) + lw_hash_mix (6, (uint64_t) frame->offset << 8) +
         lw_hash_mix (2, FIELD (uintptr_t, code, layout->code_file + 8)) +
         lw_hash_mix (3, FIELD (uint64_t, code, LW_PYTHON_OBJECT_SIZE) << 32 |
                             FIELD (uint32_t, code, layout->code_first_line)) +
         lw_hash_mix (4, ending[0]) + lw_hash_mix (5, ending[1]);
}

size_t
lw_python_list_frames (LwPythonFrame *restrict frames, uint64_t *restrict hash)
{
  const LwPythonLayout *layout = __atomic_load_n (&python.layout, __ATOMIC_ACQUIRE);
  const void *thread = layout != NULL && python.is_initialized () ? python.get_thread () : NULL;
  const char *frame = thread != NULL ? FIELD (char *, thread, layout->thread_frame) : NULL;
  size_t count = 0;

  if (frame != NULL && layout->cframe_frame >= 0)
    frame = FIELD (char *, frame, layout->cframe_frame);
  for (; frame != NULL && count < LW_RECORDER_MAX_FRAMES;
       frame = FIELD (char *, frame, layout->frame_previous))
    {
      /* The low bits are a tag. */
      const char *code = LW_POINTER (FIELD (uintptr_t, frame, layout->frame_code) & ~3UL);
      ptrdiff_t offset;

      if ((layout->frame_owner != 0 &&
           FIELD (char, frame, layout->frame_owner) >= LW_PYTHON_FIRST_HIDDEN_OWNER) ||
          code == NULL || FIELD (void *, code, LW_PYTHON_OBJECT_TYPE) != python.code_type)
        continue;
      if (layout->code_instructions != 0)
        offset = FIELD (char *, frame, layout->frame_position) - (code + layout->code_instructions);
      else
        offset = (ptrdiff_t) FIELD (int, frame, layout->frame_position) * layout->index_unit;
      frames[count] = (LwPythonFrame){ code, (int) offset };
      *hash = lw_hash_mix (*hash, hash_frame (layout, &frames[count++]));
    }
  return count;
}

/* Writes @string as UTF-8 with a NUL, in at most MAX_TEXT bytes. Returns their end. */
static char *
write_string (char *out, const char *string)
{
  const char *end = out + MAX_TEXT - 4;
  size_t width;
  const char *characters = get_characters (string, &width);

  for (size_t i = 0; width > 0 && i < FIELD (size_t, string, LW_PYTHON_OBJECT_SIZE) && out < end;
       i++)
    {
      uint32_t c = 0;
      int n_more;

      memcpy (&c, characters + i * width, width < sizeof c ? width : sizeof c);
      n_more = (c >= 0x80) + (c >= 0x800) + (c >= 0x10000);
      /* Python keeps the bytes of a path that is not UTF-8 as surrogates. */
      if (n_more == 0 || (c >= 0xdc80 && c <= 0xdcff))
        {
          *out++ = (char) c;
          continue;
        }
      *out++ = (char) (0xff80 >> n_more | c >> 6 * n_more);
      while (n_more-- > 0)
        *out++ = (char) (0x80 | (c >> 6 * n_more & 0x3f));
    }
  *out++ = '\0';
  return out;
}

LwPythonFrameEntry
lw_python_record_frame (const LwPythonFrame *frame)
{
  static char text[2 * MAX_TEXT];
  LwEntry entry = { LW_ENTRY_PYTHON_CODE };
  char *end = write_string (text, FIELD (char *, frame->code, python.layout->code_file + 8));
  int line = python.get_line (frame->code, frame->offset);

  end = write_string (end, FIELD (char *, frame->code, python.layout->code_file));
  return (LwPythonFrameEntry){ lw_recorder_define (&entry, sizeof entry, text, end - text),
                               line > 0 ? line : 0 };
}
