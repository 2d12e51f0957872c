/* Only the high half of a pointer is followed, as no index is mistaken for that. To learn whether
 * an instruction adds a source to a result, it is emulated twice, with that source changed in
 * between. So this knows no more opcodes than it takes to see an overflow. */

#include "core/diagnosis/lw-provenance.h"

#define MAX_SOURCES (2 * LW_SASS_MAX_OPERANDS)
#define MAX_RESULTS G_N_ELEMENTS (((LwSassOp *) NULL)->written)
/* The two have bits in common, so that no logical operation passes for a sum. */
#define PROBE 0x1235
#define PROBE_CHANGE 0x7777
#define UNGUARDED 0

/* What is known of a register or a constant. */
typedef struct
{
  guint64 bases;
  guint32 value;
  guint8 is_known;
  guint8 overflow;
} Cell;

typedef struct
{
  Cell cell;
  /* After a write under a guard: which, and the bases that it has where that guard holds. */
  int guard;
  guint64 guarded_bases;
} Register;

typedef struct
{
  Register registers[LW_N_SLOTS];
} State;

typedef struct
{
  LwOperandKind kind;
  guint32 key;
  gboolean is_predicate;
  Cell cell;
} Source;

typedef struct
{
  guint32 values[MAX_RESULTS];
  gboolean known[MAX_RESULTS];
} Results;

/* One instruction, as it is emulated. */
typedef struct
{
  const LwProvenanceQuery *query;
  const LwSassOp *op;
  const State *state;
  Source sources[MAX_SOURCES];
  guint n_sources;

  gboolean is_probe;  /* the sources have made-up values */
  gboolean predicate; /* of a probe, for those that are not known */
  int changed;        /* the source that a probe changes, or -1 */
  Results results;
} Step;

static int
get_guard (const LwSassOp *op)
{
  if (op->guard.kind != LW_OPERAND_REGISTER)
    return UNGUARDED;
  return op->guard.sign == '!' ? -(int) op->guard.value : (int) op->guard.value;
}

static Cell
read_register (const State *state, guint32 slot, int guard)
{
  const Register *held = &state->registers[MIN (slot, LW_SLOT_RANK)];
  Cell cell = held->cell;

  if (guard != UNGUARDED && held->guard == guard)
    cell.bases = held->guarded_bases;
  return cell;
}

static Cell
read_constant (const LwProvenanceQuery *query, guint32 key)
{
  Cell cell = { 0 };

  if (key >= LW_SASS_BANK_SIZE)
    return cell;

  cell.is_known = (guint8) query->read_constant (key, &cell.value, query->data);
  for (guint i = 0; i < query->n_bases; i++)
    cell.bases |= (guint64) (query->bases[i] + sizeof (guint32) == key) << i;
  return cell;
}

static gboolean
is_index (const LwSassOp *op, const Source *source)
{
  for (guint i = 0; source->kind == LW_OPERAND_REGISTER && i < op->n_operands; i++)
    if (op->operands[i].is_indexed && op->operands[i].index == source->key)
      return TRUE;
  return FALSE;
}

/* -1 if it is neither a register nor a constant. */
static int
find_source (Step *step, const LwSassOperand *operand, guint word)
{
  gboolean is_register = operand->kind == LW_OPERAND_REGISTER;
  Source source = { operand->kind, operand->value + word * (is_register ? 1 : sizeof (guint32)),
                    operand->is_predicate };

  for (guint i = 0; i < step->n_sources; i++)
    if (step->sources[i].kind == source.kind && step->sources[i].key == source.key)
      return (int) i;
  if (step->n_sources == MAX_SOURCES || (!is_register && operand->kind != LW_OPERAND_CONSTANT))
    return -1;

  source.cell = is_register ? read_register (step->state, source.key, get_guard (step->op))
                            : read_constant (step->query, source.key);
  step->sources[step->n_sources] = source;
  return (int) step->n_sources++;
}

static gboolean
read_operand (const LwSassOperand *operand, guint word, guint32 *value, gpointer data)
{
  Step *step = data;
  int index = find_source (step, operand, word);
  const Source *source;

  if (index < 0)
    return FALSE;

  source = &step->sources[index];
  if (!step->is_probe || is_index (step->op, source) ||
      (source->is_predicate && source->cell.is_known))
    {
      *value = source->cell.value;
      return source->cell.is_known;
    }

  if (source->is_predicate)
    *value = (guint32) step->predicate;
  else
    *value = PROBE + 8 * (guint32) index + (index == step->changed ? PROBE_CHANGE : 0);
  return TRUE;
}

static void
write_result (int slot, guint32 value, gpointer data)
{
  Step *step = data;

  for (guint i = 0; i < step->op->n_written; i++)
    if (step->op->written[i] == slot)
      {
        step->results.values[i] = value;
        step->results.known[i] = TRUE;
      }
}

static Results
emulate (Step *step, gboolean is_probe, int changed)
{
  step->is_probe = is_probe;
  step->changed = changed;
  step->results = (Results){ 0 };
  lw_sass_compute (step->op, read_operand, write_result, step);
  return step->results;
}

/* Leaves each of the @results only the bases of the sources that are added to it. */
static void
keep_terms (Step *step, gboolean predicate, Cell *results)
{
  guint64 bases[MAX_RESULTS] = { 0 };
  Results plain;

  step->predicate = predicate;
  plain = emulate (step, TRUE, -1);
  for (guint i = 0; i < step->n_sources; i++)
    {
      Results changed = step->sources[i].cell.bases != 0 ? emulate (step, TRUE, (int) i) : plain;

      for (guint j = 0; j < step->op->n_written; j++)
        if (plain.known[j] && changed.known[j] &&
            changed.values[j] - plain.values[j] == PROBE_CHANGE)
          bases[j] |= step->sources[i].cell.bases;
    }
  for (guint j = 0; j < step->op->n_written; j++)
    results[j].bases &= bases[j];
}

/* As an int, and 0 if it is no number. */
static gint64
get_operand (Step *step, guint index)
{
  const LwSassOperand *operand = &step->op->operands[index];
  guint32 value = operand->value;

  step->is_probe = FALSE;
  if (index >= step->op->n_operands || operand->is_predicate ||
      (operand->kind != LW_OPERAND_NUMBER && !read_operand (operand, 0, &value, step)))
    return 0;
  return operand->sign == '-' ? -(gint64) (gint32) value : (gint32) value;
}

/* For an instruction whose result is known. What carries into another is half of a wider sum. */
static LwOverflow
find_overflow (Step *step)
{
  const LwSassOp *op = step->op;
  gint64 exact = 0;

  if (op->n_written != 1 || lw_sass_has (op, " X HI 64 "))
    return LW_OVERFLOW_NONE;

  if (lw_sass_is (op, " IMAD UIMAD IMUL "))
    exact = get_operand (step, 1) * get_operand (step, 2) + get_operand (step, 3);
  else if (lw_sass_is (op, " LEA ULEA "))
    exact = get_operand (step, 1) * (G_GINT64_CONSTANT (1) << (get_operand (step, 3) & 31)) +
            get_operand (step, 2);
  else if (lw_sass_is (op, " SHF USHF ") && lw_sass_has (op, " L "))
    exact = get_operand (step, 1) * (G_GINT64_CONSTANT (1) << (get_operand (step, 2) & 31));
  else if (lw_sass_is (op, " IADD3 UIADD3 IADD VIADD "))
    for (guint i = 1; i < op->n_operands; i++)
      exact += get_operand (step, i);

  return exact > G_MAXUINT32  ? LW_OVERFLOW_MORE
         : exact > G_MAXINT32 ? LW_OVERFLOW_SIGN
                              : LW_OVERFLOW_NONE;
}

static void
compute (Step *step, Cell *results)
{
  Results values = emulate (step, FALSE, -1);
  guint8 overflow = values.known[0] ? (guint8) find_overflow (step) : LW_OVERFLOW_NONE;
  guint64 bases = 0;

  for (guint i = 0; i < step->n_sources; i++)
    {
      bases |= step->sources[i].cell.bases;
      if (!step->sources[i].is_predicate)
        overflow = MAX (overflow, step->sources[i].cell.overflow);
    }
  for (guint i = 0; i < step->op->n_written; i++)
    results[i] = (Cell){ bases, values.values[i], (guint8) values.known[i], overflow };

  for (int predicate = FALSE; bases != 0 && predicate <= TRUE; predicate++)
    keep_terms (step, predicate, results);
}

/* What holds of both. */
static Cell
join (Cell a, Cell b)
{
  gboolean is_known = a.is_known && b.is_known && a.value == b.value;

  return (Cell){ a.bases & b.bases, is_known ? a.value : 0, (guint8) is_known,
                 MIN (a.overflow, b.overflow) };
}

static void
write_register (State *state, int slot, Cell cell, int guard)
{
  Register *held = &state->registers[slot];

  if (guard == UNGUARDED)
    *held = (Register){ cell };
  else if (held->guard == -guard)
    *held = (Register){ { .bases = held->guarded_bases & cell.bases } };
  else
    *held = (Register){ join (held->cell, cell), guard, cell.bases };
}

static void
run (const LwProvenanceQuery *query, const LwSassOp *op, State *state)
{
  Step step = { query, op, state };
  Cell results[MAX_RESULTS];
  int guard = get_guard (op);
  Cell condition = guard != UNGUARDED
                       ? state->registers[ABS (guard)].cell
                       : (Cell){ .value = !lw_sass_is_guarded (op), .is_known = TRUE };

  if (condition.is_known && (condition.value != 0) == (guard < 0))
    return;

  compute (&step, results);
  for (guint i = 0; i < op->n_written; i++)
    write_register (state, op->written[i], results[i], condition.is_known ? UNGUARDED : guard);
  for (guint i = 0; i < op->n_written; i++)
    for (guint slot = 0; op->written[i] >= LW_SLOT_P && slot < LW_SLOT_THREAD; slot++)
      if (ABS (state->registers[slot].guard) == op->written[i])
        state->registers[slot].guard = UNGUARDED;
}

static gboolean
is_local_call (const GArray *code, guint index)
{
  return lw_flow_get_kind (code, index) == LW_FLOW_CALL && lw_flow_get_target (code, index) > 0;
}

/* The subroutines of an optimised kernel, such as that for division, lie behind it and follow no
 * convention. This marks the registers that any of them may write. */
static void
find_clobbered (const GArray *code, guint8 *clobbered)
{
  guint first = code->len;

  for (guint i = 0; i < code->len; i++)
    if (is_local_call (code, i))
      first = MIN (first, (guint) lw_flow_get_target (code, i));

  for (guint i = first; i < code->len; i++)
    {
      LwSassOp op;

      lw_sass_parse (lw_flow_get_text (code, i), &op);
      for (guint j = 0; j < op.n_written; j++)
        clobbered[op.written[j]] = TRUE;
      if (op.writes_anything && !is_local_call (code, i) &&
          lw_flow_get_kind (code, i) != LW_FLOW_RETURN)
        for (int slot = 0; slot < LW_SLOT_THREAD; slot++)
          clobbered[slot] |= !lw_sass_call_keeps (&op, slot);
    }
}

/* For an instruction whose results are not known. @clobbered is NULL unless it is a local call. */
static void
forget (State *state, const LwSassOp *op, const guint8 *clobbered)
{
  for (int slot = 0; slot < LW_SLOT_THREAD; slot++)
    {
      gboolean is_kept = clobbered != NULL ? !clobbered[slot] : lw_sass_call_keeps (op, slot);

      state->registers[slot] = (Register){ is_kept ? state->registers[slot].cell : (Cell){ 0 } };
    }
}

/* Returns whether that has changed *@target, which may be NULL. */
static gboolean
merge (State **target, const State *state)
{
  gboolean has_changed = *target == NULL;

  if (*target == NULL)
    *target = g_memdup2 (state, sizeof *state);
  for (guint slot = 0; slot < LW_SLOT_THREAD; slot++)
    {
      Register *held = &(*target)->registers[slot];
      const Register *other = &state->registers[slot];
      Register joined = { join (held->cell, other->cell),
                          held->guard == other->guard ? held->guard : UNGUARDED,
                          held->guarded_bases & other->guarded_bases };

      has_changed |= joined.cell.bases != held->cell.bases ||
                     joined.cell.is_known != held->cell.is_known ||
                     joined.cell.overflow != held->cell.overflow || joined.guard != held->guard ||
                     joined.guarded_bases != held->guarded_bases;
      *held = joined;
    }
  return has_changed;
}

static LwProvenance
conclude (const State *state, const LwSassOp *op, const LwSassAccess *access)
{
  LwProvenance provenance = { 0 };

  for (guint i = 0; i < LW_N_PARTS; i++)
    if (access->slots[i] != LW_SLOT_NONE)
      {
        Cell cell = read_register (state, (guint32) access->slots[i], get_guard (op));

        provenance.bases |= i == LW_PART_HIGH || i == LW_PART_UNIFORM_HIGH ? cell.bases : 0;
        provenance.overflow = MAX (provenance.overflow, cell.overflow);
      }
  return provenance;
}

LwProvenance
lw_provenance_trace (const GArray *code,
                     guint index,
                     const LwSassAccess *access,
                     const LwProvenanceQuery *query)
{
  g_autoptr (GPtrArray) entries = g_ptr_array_new_with_free_func (g_free);
  g_autofree State *state = g_new0 (State, 1);
  LwProvenance provenance = { 0 };
  gboolean has_changed = TRUE;
  guint8 clobbered[LW_SLOT_THREAD] = { 0 };

  for (guint i = 0; i < code->len; i++)
    if (lw_flow_is_lost (code, i) && lw_flow_get_kind (code, i) != LW_FLOW_CALL &&
        lw_flow_leads (code, 0, i, -1))
      return provenance;

  find_clobbered (code, clobbered);

  /* The states that branches bring to each instruction. */
  g_ptr_array_set_size (entries, (int) code->len);
  for (guint i = 0; !query->is_any_thread && i < G_N_ELEMENTS (query->coordinates); i++)
    state->registers[LW_SLOT_THREAD + i].cell =
        (Cell){ .value = query->coordinates[i], .is_known = TRUE };
  merge ((State **) &entries->pdata[0], state);

  while (has_changed)
    {
      gboolean is_reached = FALSE;

      has_changed = FALSE;
      for (guint i = 0; i < code->len; i++)
        {
          int target =
              lw_flow_get_kind (code, i) == LW_FLOW_BRANCH ? lw_flow_get_target (code, i) : -1;
          State **entry = (State **) &entries->pdata[i];
          LwSassOp op;

          if (*entry != NULL && is_reached)
            merge (entry, state);
          if (*entry != NULL)
            *state = **entry;
          else if (!is_reached)
            continue;

          lw_sass_parse (lw_flow_get_text (code, i), &op);
          if (i == index)
            provenance = conclude (state, &op, access);
          if (op.writes_anything)
            forget (state, &op, is_local_call (code, i) ? clobbered : NULL);
          else
            run (query, &op, state);
          if (target >= 0)
            has_changed |= merge ((State **) &entries->pdata[target], state) && target <= (int) i;
          is_reached = !lw_flow_leaves (code, i) || lw_sass_is_guarded (&op);
        }
    }
  return provenance;
}
