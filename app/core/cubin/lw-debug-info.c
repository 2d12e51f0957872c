#include "core/cubin/lw-debug-info.h"

#include <dwarf.h>

#include "core/cubin/lw-register-map.h"
#include "core/sass/lw-flow.h"

#define MAX_BLOCK_DEPTH 256

struct _LwDebugInfo
{
  LwElfFile *image;
  Dwarf *dwarf;
  GArray *functions; /* of Dwarf_Die, those that have code */
  guint last_function;

  /* Each local asks for the same, and a template library's kernel has thousands to choose from. */
  GArray *last_scopes;
  guint64 last_pc;
};

static int
add_function (Dwarf_Die *function, void *functions)
{
  if (dwarf_hasattr (function, DW_AT_low_pc))
    g_array_append_val ((GArray *) functions, *function);
  return DWARF_CB_OK;
}

LwDebugInfo *
lw_debug_info_new (LwElfFile *image)
{
  LwDebugInfo *self = g_new0 (LwDebugInfo, 1);
  Dwarf_Die root;

  self->image = lw_elf_file_ref (image);
  self->dwarf = lw_elf_file_begin_dwarf (image);
  self->functions = g_array_new (FALSE, FALSE, sizeof (Dwarf_Die));
  for (Dwarf_CU *unit = NULL;
       dwarf_get_units (self->dwarf, unit, &unit, NULL, NULL, &root, NULL) == 0;)
    dwarf_getfuncs (&root, add_function, self->functions, 0);
  return self;
}

void
lw_debug_info_free (LwDebugInfo *self)
{
  g_array_unref (self->functions);
  g_clear_pointer (&self->last_scopes, g_array_unref);
  dwarf_end (self->dwarf);
  lw_elf_file_unref (self->image);
  g_free (self);
}

static gboolean
is_inlined (const GArray *scopes, guint index)
{
  return dwarf_tag (&g_array_index (scopes, Dwarf_Die, index)) == DW_TAG_inlined_subroutine;
}

/* Where siblings overlap, the debugger takes the one that starts last. */
static gboolean
enter_scope (Dwarf_Die *scope, guint64 pc)
{
  gboolean is_found = FALSE;
  Dwarf_Addr latest = 0;
  Dwarf_Die child;

  for (int end = dwarf_child (scope, &child); !end; end = dwarf_siblingof (&child, &child))
    {
      Dwarf_Addr start = 0;

      dwarf_lowpc (&child, &start);
      if ((dwarf_tag (&child) == DW_TAG_lexical_block ||
           dwarf_tag (&child) == DW_TAG_inlined_subroutine) &&
          dwarf_haspc (&child, pc) > 0 && start >= latest)
        {
          *scope = child;
          latest = start;
          is_found = TRUE;
        }
    }
  return is_found;
}

static Dwarf_Die *
find_function (LwDebugInfo *self, guint64 pc)
{
  for (guint i = 0; i < self->functions->len; i++)
    {
      guint index = (self->last_function + i) % self->functions->len;

      if (dwarf_haspc (&g_array_index (self->functions, Dwarf_Die, index), pc) > 0)
        return &g_array_index (self->functions, Dwarf_Die, self->last_function = index);
    }
  return NULL;
}

static GArray *
find_scopes (LwDebugInfo *self, guint64 pc)
{
  GArray *scopes = g_array_new (FALSE, FALSE, sizeof (Dwarf_Die));
  Dwarf_Die *function = find_function (self, pc);
  Dwarf_Die scope;

  if (function == NULL)
    return scopes;

  scope = *function;
  do
    g_array_append_val (scopes, scope);
  while (enter_scope (&scope, pc));
  return scopes;
}

/* A new reference to the Dwarf_Dies around @pc, from the function inwards. */
static GArray *
list_scopes (LwDebugInfo *self, guint64 pc)
{
  if (self->last_scopes == NULL || self->last_pc != pc)
    {
      g_clear_pointer (&self->last_scopes, g_array_unref);
      self->last_scopes = find_scopes (self, pc);
      self->last_pc = pc;
    }
  return g_array_ref (self->last_scopes);
}

static const char *
get_string (Dwarf_Die *die, guint name)
{
  Dwarf_Attribute attribute;

  return dwarf_formstring (dwarf_attr_integrate (die, name, &attribute));
}

gboolean
lw_debug_info_find_function (LwDebugInfo *self, guint64 pc, LwFunctionInfo *function)
{
  static const guint names[] = { DW_AT_MIPS_linkage_name, DW_AT_linkage_name, DW_AT_name };
  g_autoptr (GArray) scopes = list_scopes (self, pc);

  *function = (LwFunctionInfo){ 0 };
  if (scopes->len == 0)
    return FALSE;

  dwarf_lowpc ((Dwarf_Die *) scopes->data, &function->start);
  function->block = dwarf_dieoffset (&g_array_index (scopes, Dwarf_Die, scopes->len - 1));
  for (guint i = 0; i < G_N_ELEMENTS (names) && function->linker_name == NULL; i++)
    function->linker_name = get_string ((Dwarf_Die *) scopes->data, names[i]);
  for (guint i = 0; i < scopes->len; i++)
    function->n_inlined += is_inlined (scopes, i);
  return function->linker_name != NULL;
}

static void
read_type (Dwarf_Die *die, LwVariableInfo *variable)
{
  Dwarf_Attribute attribute;
  Dwarf_Word encoding = 0;
  Dwarf_Die type;

  if (dwarf_formref_die (dwarf_attr_integrate (die, DW_AT_type, &attribute), &type) == NULL ||
      dwarf_peel_type (&type, &type) != 0 || dwarf_aggregate_size (&type, &variable->size) != 0)
    return;

  dwarf_formudata (dwarf_attr (&type, DW_AT_encoding, &attribute), &encoding);
  variable->is_float = encoding == DW_ATE_float;
  variable->is_reference = dwarf_tag (&type) == DW_TAG_reference_type ||
                           dwarf_tag (&type) == DW_TAG_rvalue_reference_type;
}

static void
read_expression (const Dwarf_Op *operations, size_t count, LwVariableInfo *variable)
{
  for (size_t i = 0; i < count; i++)
    if (operations[i].atom == DW_OP_regx || operations[i].atom == DW_OP_bregx)
      g_array_append_val (variable->registers, operations[i].number);
    else if (operations[i].atom == DW_OP_fbreg)
      variable->storage = LW_STORAGE_STACK;

  if (variable->registers->len > 0)
    variable->storage =
        count == 1 && operations->atom == DW_OP_regx ? LW_STORAGE_REGISTER : LW_STORAGE_COMPOUND;
}

static guint
to_index (guint64 address, guint64 start)
{
  return (guint) MIN ((MAX (address, start) - start) / LW_INSTRUCTION_SIZE, G_MAXUINT);
}

static void
read_location (Dwarf_Die *die, guint64 start, guint64 pc, LwVariableInfo *variable)
{
  Dwarf_Attribute attribute;
  Dwarf_Attribute *location = dwarf_attr_integrate (die, DW_AT_location, &attribute);
  Dwarf_Addr base;
  Dwarf_Addr low;
  Dwarf_Addr high;
  Dwarf_Op *operations;
  size_t count;

  for (ptrdiff_t next = 0;
       (next = dwarf_getlocations (location, next, &base, &low, &high, &operations, &count)) > 0;)
    {
      LwSpan span = { to_index (low, start), to_index (high, start),
                      count == 1 && operations->atom == DW_OP_regx ? operations->number : 0 };

      g_array_append_val (variable->spans, span);
      if (pc >= low && pc < high && variable->storage == LW_STORAGE_FIXED)
        read_expression (operations, count, variable);
    }
}

static Dwarf_Line *
find_row (LwDebugInfo *self, guint64 pc)
{
  Dwarf_Die unit;

  return dwarf_getsrc_die (dwarf_diecu (find_function (self, pc), &unit, NULL, NULL), pc);
}

int
lw_debug_info_find_line (LwDebugInfo *self, guint64 pc)
{
  int line = 0;

  dwarf_lineno (find_row (self, pc), &line);
  return line;
}

const char *
lw_debug_info_find_file (LwDebugInfo *self, guint64 pc)
{
  return dwarf_linesrc (find_row (self, pc), NULL, NULL);
}

void
lw_debug_info_add_lines (LwDebugInfo *self, GArray *code)
{
  Dwarf_Die unit;

  if (dwarf_diecu (find_function (self, lw_code_at (code, 0)->address), &unit, NULL, NULL) == NULL)
    return;
  for (guint i = 0; i < code->len; i++)
    dwarf_lineno (dwarf_getsrc_die (&unit, lw_code_at (code, i)->address),
                  &lw_code_at (code, i)->line);
}

static int
get_call_line (Dwarf_Die *inlined)
{
  Dwarf_Attribute attribute;
  Dwarf_Word line = 0;

  dwarf_formudata (dwarf_attr (inlined, DW_AT_call_line, &attribute), &line);
  return (int) line;
}

typedef struct
{
  const GArray *code;
  Dwarf_Die unit;
  int *lines;
} LineMap;

/* With a @line of 0, each instruction of @scope gets its own. */
static void
map_scope (LineMap *map, Dwarf_Die *scope, int line)
{
  guint64 start = lw_code_at (map->code, 0)->address;
  Dwarf_Addr base;
  Dwarf_Addr low;
  Dwarf_Addr high;

  for (ptrdiff_t next = 0; (next = dwarf_ranges (scope, next, &base, &low, &high)) > 0;)
    for (guint i = to_index (low, start); i < MIN (to_index (high, start), map->code->len); i++)
      map->lines[i] = line != 0 ? line : lw_code_at (map->code, i)->line;
}

static gboolean
is_stray (LineMap *map, guint index, const char *file)
{
  Dwarf_Line *line = dwarf_getsrc_die (&map->unit, lw_code_at (map->code, index)->address);

  return line != NULL && g_strcmp0 (dwarf_linesrc (line, NULL, NULL), file) != 0;
}

static const char *
get_call_file (LineMap *map, Dwarf_Die *inlined)
{
  Dwarf_Attribute attribute;
  Dwarf_Files *files;
  Dwarf_Word index;

  if (dwarf_formudata (dwarf_attr (inlined, DW_AT_call_file, &attribute), &index) != 0 ||
      dwarf_getsrcfiles (&map->unit, &files, NULL) != 0)
    return NULL;
  return dwarf_filesrc (files, index, NULL, NULL);
}

/* nvcc leaves the last instructions of some calls outside them. Their file gives them away. */
static void
map_call (LineMap *map, Dwarf_Die *call)
{
  const char *file = get_call_file (map, call);
  int line = get_call_line (call);
  Dwarf_Addr end;

  map_scope (map, call, line);
  if (file == NULL || dwarf_highpc (call, &end) != 0)
    return;

  for (guint i = to_index (end, lw_code_at (map->code, 0)->address);
       i < map->code->len && map->lines[i] > 0 && is_stray (map, i, file); i++)
    map->lines[i] = line;
}

static void
map_calls (LineMap *map, Dwarf_Die *scope, guint depth)
{
  Dwarf_Die child;

  for (int end = dwarf_child (scope, &child); !end; end = dwarf_siblingof (&child, &child))
    if (dwarf_tag (&child) == DW_TAG_inlined_subroutine)
      map_call (map, &child);
    else if (dwarf_tag (&child) == DW_TAG_lexical_block && depth < MAX_BLOCK_DEPTH)
      map_calls (map, &child, depth + 1);
}

int *
lw_debug_info_map_lines (LwDebugInfo *self, const GArray *code, guint64 pc, guint inlining)
{
  g_autoptr (GArray) scopes = list_scopes (self, pc);
  LineMap map = { code };
  guint frame = 0;

  while (inlining > 0 && ++frame < scopes->len)
    inlining -= is_inlined (scopes, frame);
  if (frame >= scopes->len ||
      dwarf_diecu ((Dwarf_Die *) scopes->data, &map.unit, NULL, NULL) == NULL)
    return NULL;

  map.lines = g_new (int, code->len);
  for (guint i = 0; i < code->len; i++)
    map.lines[i] = LW_LINE_OUTSIDE;
  map_scope (&map, &g_array_index (scopes, Dwarf_Die, frame), 0);
  map_calls (&map, &g_array_index (scopes, Dwarf_Die, frame), 0);
  return map.lines;
}

static gboolean
find_in_scope (Dwarf_Die *scope, const char *name, guint *n_hiding, Dwarf_Die *found)
{
  for (int end = dwarf_child (scope, found); !end; end = dwarf_siblingof (found, found))
    if ((dwarf_tag (found) == DW_TAG_variable || dwarf_tag (found) == DW_TAG_formal_parameter) &&
        g_strcmp0 (get_string (found, DW_AT_name), name) == 0 && (*n_hiding)-- == 0)
      return TRUE;
  return FALSE;
}

gboolean
lw_debug_info_find_variable (LwDebugInfo *self,
                             guint64 pc,
                             guint inlining,
                             const char *name,
                             guint n_hiding,
                             LwVariableInfo *variable)
{
  g_autoptr (GArray) scopes = list_scopes (self, pc);
  Dwarf_Addr start = 0;
  Dwarf_Die die;
  guint end = 0;

  while (end < scopes->len && (!is_inlined (scopes, end) || inlining-- > 0))
    end++;

  for (guint i = end; i-- > 0;)
    if (find_in_scope (&g_array_index (scopes, Dwarf_Die, i), name, &n_hiding, &die))
      {
        *variable = (LwVariableInfo){ .spans = g_array_new (FALSE, FALSE, sizeof (LwSpan)),
                                      .registers = g_array_new (FALSE, FALSE, sizeof (guint64)) };
        dwarf_lowpc ((Dwarf_Die *) scopes->data, &start);
        variable->is_parameter = dwarf_tag (&die) == DW_TAG_formal_parameter;
        variable->file = dwarf_decl_file (&die);
        dwarf_decl_line (&die, &variable->declaration);
        variable->line = end < scopes->len ? get_call_line (&g_array_index (scopes, Dwarf_Die, end))
                                           : lw_debug_info_find_line (self, pc);
        read_type (&die, variable);
        read_location (&die, start, pc, variable);
        return TRUE;
      }
    else if (is_inlined (scopes, i))
      break;
  return FALSE;
}

void
lw_variable_info_clear (LwVariableInfo *self)
{
  g_clear_pointer (&self->spans, g_array_unref);
  g_clear_pointer (&self->registers, g_array_unref);
}

GArray *
lw_debug_info_read_allocations (LwDebugInfo *self, const LwFunctionInfo *function)
{
  LwSection table = lw_elf_file_get_named_section (self->image, LW_REGISTER_MAP_SECTION);

  return lw_register_map_read (table.data, table.size, function->linker_name);
}

gboolean
lw_debug_info_unwind (LwDebugInfo *self, guint64 pc, LwUnwind *unwind)
{
  LwSection frames = lw_elf_file_get_named_section (self->image, ".debug_frame");

  return lw_unwind_step (unwind, frames.data, frames.size, pc);
}
