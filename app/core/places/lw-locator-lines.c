/* The line that a thread is shown on. */

#include "core/places/lw-locator-private.h"

#include "core/base/lw-signature.h"
#include "core/base/lw-text.h"
#include "core/gdb/lw-gdb-stack.h"
#include "core/gdb/lw-gdb-symbols.h"
#include "core/sass/lw-flow.h"
#include "core/system/lw-toolkit.h"

#define MAX_FRAMES 64
#define MAX_JOIN_LENGTH 64

typedef struct
{
  LwLocator *locator;
  GPtrArray *sets;
} Search;

static LwFrame *
get_frame (const GPtrArray *frames, guint index)
{
  return g_ptr_array_index (frames, index);
}

static LwSourceLine
make_line (const char *file, int line)
{
  g_autofree char *label = lw_text_location (file, line);

  return (LwSourceLine){ g_intern_string (file), line, g_intern_string (label) };
}

static LwSourceLine
remember (GHashTable *table, LwJob *job, guint64 address, LwSourceLine line)
{
  if (!lw_job_is_cancelled (job))
    g_hash_table_insert (table, g_memdup2 (&address, sizeof address),
                         g_memdup2 (&line, sizeof line));
  return line;
}

/* As the debugger has it. */
static LwSourceLine
get_line (LwLocator *self, LwJob *job, guint64 address)
{
  const LwSourceLine *known = g_hash_table_lookup (self->lines, &address);
  g_auto (LwLineInfo) info = { 0 };
  g_autofree char *function = NULL;

  if (known != NULL)
    return *known;
  if (lw_gdb_find_line (job, NULL, address, &info))
    return remember (self->lines, job, address, make_line (info.file, info.line));

  function = lw_gdb_find_function (job, address);
  return remember (self->lines, job, address,
                   (LwSourceLine){ .label = g_intern_string (function) });
}

static gboolean
is_near_wait (const LwCodeSection *section, guint64 pc)
{
  for (guint64 address = pc - 2 * LW_INSTRUCTION_SIZE; address <= pc + LW_INSTRUCTION_SIZE;
       address += LW_INSTRUCTION_SIZE)
    {
      LwOpcode opcode = lw_code_section_get_opcode (section, address);

      if (opcode == LW_OPCODE_MBARRIER || opcode == LW_OPCODE_WARP_SYNC)
        return TRUE;
    }
  return FALSE;
}

gboolean
lw_function_is_wait_helper (const char *name)
{
  return name != NULL &&
         lw_text_matches (name, "(?i)^[^<(]*(wait|acquire|spin|poll)[^:<(]*($|[<(])");
}

static gboolean
is_shown (const GArray *calls, guint index, gboolean waits)
{
  const LwInlineCall *call = &g_array_index (calls, LwInlineCall, index);
  g_autofree char *name =
      waits && call->function != NULL ? lw_symbol_dup_name (call->function) : NULL;

  return lw_toolkit_is_user_source (call->file) && !lw_function_is_wait_helper (name);
}

/* The innermost line of the user's that an instruction was inlined into. FALSE if that is its own.
 */
static gboolean
find_inlining (LwLocator *self, LwJob *job, guint64 address, LwSourceLine *line)
{
  LwCodeSection *section = lw_locator_look_at (self, job, address).section;
  g_autoptr (GArray) calls =
      section != NULL ? lw_code_section_list_inline_calls (section, address) : NULL;

  for (guint i = 0; calls != NULL && i < calls->len; i++)
    if (is_shown (calls, i, is_near_wait (section, address)))
      {
        const LwInlineCall *call = &g_array_index (calls, LwInlineCall, i);

        if (i > 0)
          *line = make_line (call->file, call->line);
        return i > 0;
      }
  return FALSE;
}

/* Whether a line of @file may have to give way to one that calls it. */
static gboolean
may_be_passed_over (LwLocator *self, LwJob *job, guint64 address, const char *file)
{
  const LwCodeSection *section = lw_locator_look_at (self, job, address).section;

  return file != NULL && (!lw_toolkit_is_user_source (file) ||
                          (section != NULL && is_near_wait (section, address)));
}

LwSourceLine
lw_locator_find_line (LwLocator *self, LwJob *job, guint64 address)
{
  LwSourceLine line = get_line (self, job, address);

  if (may_be_passed_over (self, job, address, line.file))
    find_inlining (self, job, address, &line);
  return line;
}

GPtrArray *
lw_locator_list_inlined (LwLocator *self, LwJob *job, guint64 address)
{
  LwCodeSection *section = lw_locator_look_at (self, job, address).section;
  g_autoptr (GArray) calls =
      section != NULL ? lw_code_section_list_inline_calls (section, address) : NULL;
  GPtrArray *frames = lw_frames_new ();

  for (guint i = 0; calls != NULL && i < calls->len; i++)
    {
      const LwInlineCall *call = &g_array_index (calls, LwInlineCall, i);
      g_autofree char *name = call->function != NULL ? lw_symbol_dup_name (call->function) : NULL;
      LwFrame *frame = lw_frames_add (frames, name, call->file, call->line);

      frame->pc = frame->place = address;
    }
  return frames;
}

GPtrArray *
lw_locator_list_frames (LwLocator *self, LwJob *job, guint64 address)
{
  GPtrArray *frames = lw_locator_list_inlined (self, job, address);
  g_autofree char *signature = lw_gdb_find_function (job, address);

  if (frames->len == 0)
    {
      LwSourceLine line = get_line (self, job, address);

      lw_frames_add (frames, NULL, line.file, line.line)->pc = address;
    }
  if (signature != NULL && get_frame (frames, frames->len - 1)->function == NULL)
    get_frame (frames, frames->len - 1)->function = lw_signature_dup_name (signature);
  return frames;
}

const char *
lw_locator_find_kernel_file (LwLocator *self, LwJob *job, const LwFocus *thread)
{
  g_autoptr (GPtrArray) frames = lw_gdb_list_frames (job, thread, 0, LW_MAX_GPU_DEPTH, NULL);
  const LwCodeSection *section =
      frames != NULL && frames->len > 0
          ? lw_locator_look_at (self, job, get_frame (frames, frames->len - 1)->pc).section
          : NULL;

  return section != NULL ? get_line (self, job, section->start).file : NULL;
}

static gboolean
continues_line (LwLocator *self, LwJob *job, guint64 address)
{
  return get_line (self, job, address).label ==
         get_line (self, job, address - LW_INSTRUCTION_SIZE).label;
}

/* 0 unless the instruction always branches. */
static guint64
follow_branch (LwLocator *self, LwJob *job, const LwFocus *thread, guint64 address)
{
  const GArray *code = lw_gpu_code_get_function (self->code, job, thread, address);
  int index = code != NULL ? lw_flow_find (code, address) : -1;
  int target = index >= 0 && lw_flow_get_kind (code, (guint) index) == LW_FLOW_BRANCH &&
                       !lw_flow_is_conditional (code, (guint) index)
                   ? lw_flow_get_target (code, (guint) index)
                   : -1;

  return target >= 0 ? lw_code_at (code, target)->address : 0;
}

/* The compiler gives the place where the paths of an "if" meet the line of the last of them. This
 * finds the first instruction after it, and after the ends of any that end with it. */
static guint64
skip_join (LwLocator *self, LwJob *job, const LwFocus *thread, guint64 address)
{
  for (guint i = 0; i < MAX_JOIN_LENGTH; i++)
    {
      LwOpcode opcode = lw_locator_look_at (self, job, address).opcode;
      guint64 next = 0;

      if (opcode == LW_OPCODE_RECONVERGE || opcode == LW_OPCODE_NOTHING)
        next = address + LW_INSTRUCTION_SIZE;
      else if (opcode == LW_OPCODE_BRANCH && continues_line (self, job, address))
        next = follow_branch (self, job, thread, address);
      if (next == 0)
        break;
      address = next;
    }
  return address;
}

/* The line table has no row where only the inlining call changes, so the retries of all waits
 * behind a function's end seem to belong to the first. */
guint64
lw_locator_find_origin (LwLocator *self, LwJob *job, const LwFocus *thread, guint64 pc)
{
  LwCodeSection *section = lw_locator_look_at (self, job, pc).section;
  g_autoptr (GArray) calls = section != NULL && is_near_wait (section, pc)
                                 ? lw_code_section_list_inline_calls (section, pc)
                                 : NULL;
  const GArray *code = calls != NULL && calls->len > 1
                           ? lw_gpu_code_get_function (self->code, job, thread, pc)
                           : NULL;
  int index = code != NULL ? lw_flow_find (code, pc) : -1;
  int origin = index >= 0 ? lw_flow_find_origin (code, (guint) index) : -1;

  /* A cluster's wait has no row at all. */
  if (lw_locator_look_at (self, job, pc).opcode == LW_OPCODE_CLUSTER_BARRIER &&
      get_line (self, job, pc).file == NULL)
    return pc - LW_INSTRUCTION_SIZE;
  return origin >= 0 && get_line (self, job, pc).label ==
                            get_line (self, job, lw_code_at (code, origin)->address).label
             ? lw_code_at (code, origin)->address
             : pc;
}

/* The instruction whose line a thread is shown on. */
static guint64
find_address (LwLocator *self, LwJob *job, const LwFocus *thread, guint64 pc, const LwWait *wait)
{
  if (pc == self->assert_pc)
    return self->assert_call;
  if (wait->address != 0)
    return wait->address;
  if (pc != self->breakpoint_pc &&
      lw_locator_look_at (self, job, pc).opcode == LW_OPCODE_RECONVERGE &&
      continues_line (self, job, pc))
    return skip_join (self, job, thread, pc);
  return pc != self->breakpoint_pc ? lw_locator_find_origin (self, job, thread, pc) : pc;
}

static void
set_line (LwFrame *frame, LwSourceLine line)
{
  g_autofree char *tail = g_strconcat ("/", line.file, NULL);

  /* The frame has the whole path, and the line table only what the compiler was given. */
  if (frame->file == NULL || !g_str_has_suffix (frame->file, tail))
    lw_text_set (&frame->file, line.file);
  frame->line = line.line;
}

/* A warp can run on from a barrier into an inlined call. The frame that holds the barrier is then
 * the one that stands nearest to it, and those above have not begun. */
static void
move_top_frames (GPtrArray *frames, LwSourceLine line)
{
  g_autofree char *name = g_path_get_basename (line.file);
  int least = G_MAXINT;
  guint holder = 0;

  for (guint i = 0; i < frames->len && get_frame (frames, i)->pc == get_frame (frames, 0)->pc; i++)
    {
      const LwFrame *frame = get_frame (frames, i);

      if (frame->file != NULL && g_str_has_suffix (frame->file, name) &&
          ABS (frame->line - line.line) < least)
        {
          least = ABS (frame->line - line.line);
          holder = i;
        }
    }

  set_line (get_frame (frames, holder), line);
  for (guint i = 0; i < holder; i++)
    set_line (get_frame (frames, i), make_line (get_frame (frames, holder)->file, line.line));
}

static void
correct_frames (LwLocator *self, LwJob *job, const LwThreadSet *set, GPtrArray *frames)
{
  for (guint i = 0; i < frames->len; i++)
    {
      LwFrame *frame = get_frame (frames, i);
      gboolean is_top = frame->level == 0;
      guint64 address = is_top ? find_address (self, job, &set->first, set->pc, &set->wait)
                               : frame->pc - LW_INSTRUCTION_SIZE;
      LwSourceLine line;

      frame->place = address;
      if (is_top && address != set->pc)
        {
          line = lw_locator_find_line (self, job, address);
          if (line.file != NULL)
            move_top_frames (frames, line);
        }
      /* Whoever has stepped into a library, or has a breakpoint there, wants to see it. */
      else if (may_be_passed_over (self, job, address, frame->file) &&
               !(is_top &&
                 (set->pc == self->breakpoint_pc || lw_locator_has_moved (self, &set->first))) &&
               find_inlining (self, job, address, &line))
        set_line (frame, line);
    }
}

void
lw_locator_correct_frames (
    LwLocator *self, LwJob *job, const LwWarp *warp, guint lane, GPtrArray *frames)
{
  LwThreadSet set = { lw_warp_get_lane_focus (warp, lane), .pc = warp->lanes[lane].pc,
                      .wait = warp->lanes[lane].wait };

  correct_frames (self, job, &set, frames);
}

static void
find_set_line (LwJob *job, guint index, gpointer data)
{
  const Search *search = data;
  LwThreadSet *set = g_ptr_array_index (search->sets, index);
  guint64 address = find_address (search->locator, job, &set->first, set->pc, &set->wait);

  set->source = address == search->locator->breakpoint_pc
                    ? get_line (search->locator, job, address)
                    : lw_locator_find_line (search->locator, job, address);
}

static guint64
get_key (const LwThreadSet *set)
{
  /* Instructions are aligned, and the PC of a thread that waits tells at which barrier. */
  return set->pc | (set->wait.address != 0);
}

/* Only a stack tells where in the user's code a thread is that runs a library's. In the kernel
 * itself, one stack stands for all at that PC. */
static void
find_caller (LwJob *job, guint index, gpointer data)
{
  LwLocator *self = ((const Search *) data)->locator;
  LwThreadSet *set = g_ptr_array_index (((const Search *) data)->sets, index);
  guint64 key = get_key (set);
  const LwSourceLine *known = g_hash_table_lookup (self->own_lines, &key);
  g_autoptr (GPtrArray) frames = NULL;

  if (known != NULL)
    {
      set->source = *known;
      return;
    }

  frames = lw_gdb_list_frames (job, &set->first, 0, MAX_FRAMES, NULL);
  if (frames == NULL || frames->len == 0)
    return;

  correct_frames (self, job, set, frames);
  for (guint i = 0; i < frames->len && !lw_toolkit_is_user_source (set->source.file); i++)
    if (get_frame (frames, i)->file != NULL &&
        (set->source.file == NULL || lw_toolkit_is_user_source (get_frame (frames, i)->file)))
      set->source = make_line (get_frame (frames, i)->file, get_frame (frames, i)->line);
  if (get_frame (frames, frames->len - 1)->pc == get_frame (frames, 0)->pc &&
      frames->len < MAX_FRAMES)
    remember (self->own_lines, job, key, set->source);
}

void
lw_locator_find_lines (LwLocator *self, LwJob *job, GArray *sets, LwCallers callers)
{
  g_autoptr (GHashTable) firsts = g_hash_table_new (NULL, NULL);
  g_autoptr (GPtrArray) distinct = g_ptr_array_new ();
  g_autoptr (GPtrArray) in_library = g_ptr_array_new ();

  for (guint i = 0; i < sets->len; i++)
    {
      LwThreadSet *set = &g_array_index (sets, LwThreadSet, i);

      if (set->pc != 0 && !g_hash_table_contains (firsts, GSIZE_TO_POINTER (get_key (set))))
        {
          g_hash_table_insert (firsts, GSIZE_TO_POINTER (get_key (set)), set);
          g_ptr_array_add (distinct, set);
        }
    }
  lw_job_for_each (job, distinct->len, find_set_line, &(Search){ self, distinct });

  for (guint i = 0; i < sets->len; i++)
    {
      LwThreadSet *set = &g_array_index (sets, LwThreadSet, i);
      const LwThreadSet *first = g_hash_table_lookup (firsts, GSIZE_TO_POINTER (get_key (set)));

      if (first == NULL)
        continue;
      set->source = first->source;
      if (callers != LW_CALLERS_NONE && !lw_toolkit_is_user_source (set->source.file) &&
          (callers == LW_CALLERS_ALL || set->source.file != NULL || set->wait.address != 0))
        g_ptr_array_add (in_library, set);
    }
  lw_job_for_each (job, in_library->len, find_caller, &(Search){ self, in_library });
}
