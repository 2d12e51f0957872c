#include "core/cubin/lw-disassembler.h"

#include <string.h>

#include "core/base/lw-fiber.h"
#include "core/base/lw-file-access.h"
#include "core/base/lw-scratch.h"
#include "core/system/lw-gpu-generation.h"
#include "core/system/lw-tool.h"

#define WRAPPER "/org/lanewise/Lanewise/core/cubin/resources/cuobjdump"
#define MAX_SECONDS 120
#define MAX_LINE_SIZE 512
/* nvdisasm takes as long to start as for so many instructions. */
#define MIN_PART_LENGTH 16384
#define MAX_READ_AHEAD 32768
/* Past this many instructions, of earlier builds for the most part, all are forgotten. */
#define MAX_KEPT 1000000
/* From here on, an architecture has a variant with all the instructions of that very GPU. */
#define FIRST_WITH_VARIANT 90

struct _LwDisassembler
{
  GObject parent_instance;

  GHashTable *known; /* of GStrv, by the architecture and a checksum; NULL for what has failed */
  gsize n_kept;
  LwFiberLock lock;
  GCancellable *cancellable;

  GHashTable *folders; /* LwScratches with the wrapper for cuobjdump, by their machine's root */
  LwFiberLock folder_lock;
};

typedef struct
{
  const char *nvdisasm;
  guint architecture;
  LwSection code;
  GCancellable *cancellable;
  GStrv texts;
  guint first; /* the index of its first instruction in the function */
} Task;

G_DEFINE_FINAL_TYPE (LwDisassembler, lw_disassembler, G_TYPE_OBJECT)

LwDisassembler *
lw_disassembler_new (void)
{
  return g_object_new (LW_TYPE_DISASSEMBLER, NULL);
}

/* With no space after a comma, as cuda-gdb 13 writes it. */
static char *
compact (const char *start, const char *end)
{
  GString *text = g_string_new (NULL);

  for (const char *p = start; p < end; p++)
    if (*p != ' ' || (text->len > 0 && strchr (" ,", text->str[text->len - 1]) == NULL))
      g_string_append_c (text, *p);
  return g_strchomp (g_string_free (text, FALSE));
}

GStrv
lw_disassembler_parse (const char *listing, guint first, guint count)
{
  g_autoptr (GStrvBuilder) texts = g_strv_builder_new ();
  guint found = 0;

  /* A line has the offset in a C comment, the instruction, and a semicolon. */
  for (const char *line = listing; *line != '\0'; line += strcspn (line, "\n"))
    {
      g_autofree char *text = NULL;
      const char *end;
      char *start;

      line += strspn (line, " \t\n");
      if (strncmp (line, "/*", 2) != 0)
        continue;
      if (g_ascii_strtoull (line + 2, &start, 16) !=
              (guint64) (first + found++) * LW_INSTRUCTION_SIZE ||
          strncmp (start, "*/", 2) != 0)
        return NULL;

      end = start + strcspn (start, ";\n");
      text = compact (start + 2, end);
      if (*end != ';' || *text == '\0')
        return NULL;
      g_strv_builder_add (texts, text);
    }
  return found == count ? g_strv_builder_end (texts) : NULL;
}

static gpointer
read_part (gpointer data)
{
  Task *task = data;
  guint count = (guint) (task->code.size / LW_INSTRUCTION_SIZE);
  g_autoptr (LwMachine) machine = lw_path_dup_machine (task->nvdisasm);
  g_auto (LwScratchFile) file = lw_scratch_file_make (machine);
  g_autofree char *kind = g_strdup_printf ("SM%u%s", task->architecture,
                                           task->architecture >= FIRST_WITH_VARIANT ? "a" : "");
  g_autofree char *base = g_strdup_printf ("%u", task->first * LW_INSTRUCTION_SIZE);
  const char *argv[] = { task->nvdisasm,   "--binary", kind,      "--no-dataflow",
                         "--base-address", base,       file.path, NULL };
  g_autofree char *listing = NULL;

  if (file.path != NULL && lw_file_create (file.path, task->code.data, task->code.size, 0600))
    listing =
        lw_tool_read (argv, (count + 8ULL) * MAX_LINE_SIZE, MAX_SECONDS, task->cancellable, NULL);
  task->texts = listing != NULL ? lw_disassembler_parse (listing, task->first, count) : NULL;
  return NULL;
}

/* A long function is shared out among the processors. */
static void
run_in_thread (gpointer data)
{
  Task *whole = data;
  guint64 count = whole->code.size / LW_INSTRUCTION_SIZE;
  guint n_parts = (guint) CLAMP (count / MIN_PART_LENGTH, 1, g_get_num_processors ());
  g_autofree Task *parts = g_new (Task, n_parts);
  g_autofree GThread **threads = g_new (GThread *, n_parts);
  g_autoptr (GStrvBuilder) texts = g_strv_builder_new ();
  gboolean is_complete = TRUE;

  for (guint i = 0; i < n_parts; i++)
    {
      parts[i] = *whole;
      parts[i].first = (guint) (count * i / n_parts);
      parts[i].code.data += (gsize) parts[i].first * LW_INSTRUCTION_SIZE;
      parts[i].code.size = (count * (i + 1) / n_parts - parts[i].first) * LW_INSTRUCTION_SIZE;
      threads[i] = g_thread_new ("nvdisasm", read_part, &parts[i]);
    }

  for (guint i = 0; i < n_parts; i++)
    {
      g_thread_join (threads[i]);
      is_complete &= parts[i].texts != NULL;
      if (is_complete)
        g_strv_builder_addv (texts, (const char **) parts[i].texts);
      g_strfreev (parts[i].texts);
    }
  whole->texts = is_complete ? g_strv_builder_end (texts) : NULL;
}

static char *
dup_key (const char *nvdisasm, guint architecture, LwSection code)
{
  g_autofree char *checksum = g_compute_checksum_for_data (G_CHECKSUM_SHA256, code.data, code.size);

  return g_strdup_printf ("%s %u %s", checksum, architecture, nvdisasm);
}

/* Takes @key and @texts. */
static void
keep (LwDisassembler *self, char *key, LwSection code, GStrv texts)
{
  if (self->n_kept > MAX_KEPT)
    {
      g_hash_table_remove_all (self->known);
      self->n_kept = 0;
    }
  self->n_kept += code.size / LW_INSTRUCTION_SIZE;
  g_hash_table_insert (self->known, key, texts);
}

GStrv
lw_disassemble (const char *nvdisasm, guint architecture, LwSection code, GCancellable *cancellable)
{
  Task task = { nvdisasm, architecture, code, cancellable };

  run_in_thread (&task);
  return task.texts;
}

GStrv
lw_disassembler_read (LwDisassembler *self,
                      const char *nvdisasm,
                      guint architecture,
                      LwSection code)
{
  g_autofree char *key = dup_key (nvdisasm, architecture, code);
  Task task = { nvdisasm, architecture, code, self->cancellable };
  GStrv texts;

  if (g_hash_table_contains (self->known, key))
    return g_strdupv (g_hash_table_lookup (self->known, key));

  /* Another fiber may be reading the same. */
  lw_fiber_lock (&self->lock);
  if (!g_hash_table_contains (self->known, key))
    {
      lw_fiber_run_in_thread (run_in_thread, &task);
      keep (self, g_strdup (key), code, task.texts);
    }
  texts = g_strdupv (g_hash_table_lookup (self->known, key));
  lw_fiber_unlock (&self->lock);
  return texts;
}

/* An instruction that reads otherwise when it is @moved has a branch target, where the two part.
 * That is made to count from @start. */
static char *
rebase (const char *text, const char *moved, guint64 start)
{
  gsize length = 0;
  const char *number;
  char *rest;
  gint64 target;

  while (text[length] != '\0' && text[length] == moved[length])
    length++;
  number = text[length] != moved[length] ? g_strrstr_len (text, (gssize) length + 2, "0x") : NULL;
  if (number == NULL)
    return g_strdup (text);

  length = (gsize) (number - text) - (number > text && number[-1] == '-');
  target = g_ascii_strtoll (text + length, &rest, 16) - (gint64) start;
  return g_strdup_printf ("%.*s%s0x%" G_GINT64_MODIFIER "x%s", (int) length, text,
                          target < 0 ? "-" : "", (guint64) ABS (target), rest);
}

static void
run_twice_in_thread (gpointer data)
{
  Task *tasks = data;
  GThread *other = g_thread_new ("nvdisasm", read_part, &tasks[1]);

  read_part (&tasks[0]);
  g_thread_join (other);
}

void
lw_disassembler_read_ahead (LwDisassembler *self,
                            const char *nvdisasm,
                            guint architecture,
                            const GArray *functions)
{
  g_autoptr (GArray) wanted = g_array_new (FALSE, FALSE, sizeof (LwSection));
  g_autoptr (GByteArray) all = g_byte_array_new ();
  Task tasks[2];

  lw_fiber_lock (&self->lock);
  for (guint i = 0; i < functions->len; i++)
    {
      LwSection code = g_array_index (functions, LwSection, i);
      g_autofree char *key = dup_key (nvdisasm, architecture, code);

      if (g_hash_table_contains (self->known, key) ||
          (all->len + code.size) / LW_INSTRUCTION_SIZE > MAX_READ_AHEAD)
        continue;
      g_array_append_val (wanted, code);
      g_byte_array_append (all, code.data, (guint) code.size);
    }

  tasks[0] = tasks[1] =
      (Task){ nvdisasm, architecture, { all->data, all->len }, self->cancellable };
  tasks[1].first = 1;
  if (wanted->len > G_N_ELEMENTS (tasks))
    lw_fiber_run_in_thread (run_twice_in_thread, tasks);

  for (guint i = 0, index = 0; tasks[0].texts != NULL && tasks[1].texts != NULL && i < wanted->len;
       i++)
    {
      LwSection code = g_array_index (wanted, LwSection, i);
      guint64 start = (guint64) index * LW_INSTRUCTION_SIZE;
      GStrv texts = g_new0 (char *, code.size / LW_INSTRUCTION_SIZE + 1);

      for (guint j = 0; j < code.size / LW_INSTRUCTION_SIZE; j++, index++)
        texts[j] = rebase (tasks[0].texts[index], tasks[1].texts[index], start);
      keep (self, dup_key (nvdisasm, architecture, code), code, texts);
    }
  g_strfreev (tasks[0].texts);
  g_strfreev (tasks[1].texts);
  lw_fiber_unlock (&self->lock);
}

/* That of another machine is gone with its connection. */
const char *
lw_disassembler_get_wrapper_folder (LwDisassembler *self, const char *debugger)
{
  g_autoptr (GBytes) script = g_resources_lookup_data (WRAPPER, 0, NULL);
  g_autofree char *key = lw_path_dup_beside (debugger, "/");
  LwScratch *folder = g_hash_table_lookup (self->folders, key);
  g_autofree char *path = NULL;

  if (folder != NULL && lw_file_test (folder->path, G_FILE_TEST_IS_DIR))
    return folder->path;
  if (script == NULL ||
      (folder = lw_scratch_new_beside (key, "lanewise-sass-XXXXXX", NULL)) == NULL)
    return NULL;

  path = g_build_filename (folder->path, "cuobjdump", NULL);
  if (strchr (lw_path_get_native (path), ':') != NULL ||
      !lw_file_create (path, g_bytes_get_data (script, NULL), g_bytes_get_size (script), 0700))
    {
      lw_scratch_free (folder);
      return NULL;
    }
  g_hash_table_insert (self->folders, g_steal_pointer (&key), folder);
  return folder->path;
}

typedef struct
{
  const char *const *argv;
  GCancellable *cancellable;
} Preparation;

static void
prepare_in_thread (gpointer data)
{
  Preparation *self = data;

  g_free (lw_tool_read (self->argv, 0, MAX_SECONDS, self->cancellable, NULL));
}

void
lw_disassembler_prepare (LwDisassembler *self,
                         const char *search_path,
                         const char *const *arguments)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_autofree char *setting = g_strconcat ("PATH=", search_path, NULL);
  g_auto (GStrv) argv = NULL;

  g_strv_builder_add_many (builder, "env", setting, "cuobjdump", NULL);
  g_strv_builder_addv (builder, (const char **) arguments);
  argv = g_strv_builder_end (builder);

  lw_fiber_lock (&self->folder_lock);
  lw_fiber_run_in_thread (prepare_in_thread,
                          &(Preparation){ (const char *const *) argv, self->cancellable });
  lw_fiber_unlock (&self->folder_lock);
}

void
lw_disassembler_finish (LwDisassembler *self)
{
  g_cancellable_cancel (self->cancellable);
  while (self->lock.is_held || self->folder_lock.is_held)
    g_main_context_iteration (NULL, TRUE);
  g_cancellable_reset (self->cancellable);
  g_hash_table_remove_all (self->known);
}

static void
lw_disassembler_finalize (GObject *object)
{
  g_hash_table_unref (LW_DISASSEMBLER (object)->folders);
  g_hash_table_unref (LW_DISASSEMBLER (object)->known);
  g_object_unref (LW_DISASSEMBLER (object)->cancellable);

  G_OBJECT_CLASS (lw_disassembler_parent_class)->finalize (object);
}

static void
lw_disassembler_class_init (LwDisassemblerClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_disassembler_finalize;
}

static void
lw_disassembler_init (LwDisassembler *self)
{
  self->cancellable = g_cancellable_new ();
  self->folders =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) lw_scratch_free);
  self->known =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_strfreev);
}
