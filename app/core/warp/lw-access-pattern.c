#include "core/warp/lw-access-pattern.h"

#include <glib/gi18n.h>

#include "core/base/lw-text.h"
#include "core/values/lw-resolver.h"
#include "core/values/lw-value.h"
#include "core/warp/lw-lane-frames.h"

typedef struct
{
  LwFootprint footprint;
  char *absences[LW_WARP_SIZE]; /* why a lane is not in the footprint */
  guint n_diverged;
  guint32 unknown;     /* lanes that run along, but whose address cannot be told */
  guint max_width;     /* that the element's type could be aligned to */
  char *wider_verdict; /* at that width, if it is another */
} Findings;

struct _LwAccessPattern
{
  LwModel parent_instance;

  char *expression;
  Findings findings;
};

typedef struct
{
  LwInferior *inferior;
  LwScope scope;
  char *element; /* the expression without a format */
  LwLaneFrame frames[LW_WARP_SIZE];
  LwSpace spaces[LW_WARP_SIZE];
  Findings findings;
} Reading;

G_DEFINE_FINAL_TYPE (LwAccessPattern, lw_access_pattern, LW_TYPE_MODEL)

static void
findings_clear (Findings *self)
{
  lw_footprint_clear (&self->footprint);
  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    g_free (self->absences[lane]);
  g_free (self->wider_verdict);
  *self = (Findings){ 0 };
}

LwAccessPattern *
lw_access_pattern_new (LwInferior *inferior)
{
  return g_object_new (LW_TYPE_ACCESS_PATTERN, "inferior", inferior, NULL);
}

const char *
lw_access_pattern_get_expression (LwAccessPattern *self)
{
  return self->expression;
}

void
lw_access_pattern_set_expression (LwAccessPattern *self, const char *expression)
{
  if (!lw_text_set (&self->expression, expression))
    return;

  findings_clear (&self->findings);
  lw_model_set_notice (self, _ ("Reading…"));
  lw_model_queue_refresh (self);
  g_signal_emit_by_name (self, "changed");
}

const LwFootprint *
lw_access_pattern_get_footprint (LwAccessPattern *self)
{
  return self->findings.footprint.units != NULL ? &self->findings.footprint : NULL;
}

const char *
lw_access_pattern_get_absence (LwAccessPattern *self, guint lane)
{
  return self->findings.absences[lane];
}

char *
lw_access_pattern_dup_verdict (LwAccessPattern *self)
{
  const LwFootprint *footprint = lw_access_pattern_get_footprint (self);
  g_autofree char *verdict = footprint != NULL ? lw_footprint_dup_verdict (footprint) : NULL;

  if (verdict != NULL && self->findings.wider_verdict != NULL)
    {
      g_autofree char *plain = g_steal_pointer (&verdict);

      /* Translators: %s is a verdict such as “4-way bank conflict”. */
      verdict = g_strdup_printf (_ ("%s, if read %u bytes at a time"), plain, footprint->width);
    }
  if (verdict == NULL || self->findings.unknown == 0)
    return g_steal_pointer (&verdict);
  /* Translators: %s is a verdict such as “4 sectors”. */
  return g_strdup_printf (_ ("%s, as far as addresses are known"), verdict);
}

char *
lw_access_pattern_explain (LwAccessPattern *self)
{
  const Findings *findings = &self->findings;
  int unknown = g_bit_nth_lsf (findings->unknown, -1);
  g_autofree char *reasons = NULL;
  GString *text;

  if (lw_access_pattern_get_footprint (self) == NULL)
    return g_strdup (lw_model_get_notice (self));

  reasons = lw_footprint_explain (&findings->footprint);
  text = g_string_new (reasons);
  if (findings->wider_verdict != NULL)
    g_string_append_printf (
        g_string_append_c (text, ' '),
        _ ("The debugger cannot see whether __align__ or a vector member aligns "
           "this type further. Aligned to %u bytes, it gives: %s."),
        findings->max_width, findings->wider_verdict);
  if (findings->n_diverged > 0)
    g_string_append_printf (g_string_append_c (text, ' '),
                            ngettext ("%u diverged lane takes no part.",
                                      "%u diverged lanes take no part.", findings->n_diverged),
                            findings->n_diverged);
  if (unknown >= 0)
    g_string_append_printf (g_string_append_c (text, ' '), _ ("Lane %d is excluded: %s"), unknown,
                            findings->absences[unknown]);
  return g_string_free (text, FALSE);
}

static LwScope
get_lane_scope (const Reading *reading, guint lane)
{
  LwScope scope = reading->scope;

  scope.context =
      (LwContext){ lw_warp_get_lane_focus (&scope.view->warp, lane), reading->frames[lane].level };
  return scope;
}

static gboolean
find_address (const Reading *reading, guint lane, LwAddress *address, GError **error)
{
  LwScope scope = get_lane_scope (reading, lane);
  g_autofree char *pointer = g_strdup_printf ("&(%s)", reading->element);
  LwPlace place;

  if (scope.context.frame < 0)
    return lw_fail (error, LW_ERROR_CONTEXT, _ ("It does not have the selected frame."));
  if (!lw_evaluate_place (&scope, pointer, &place, error))
    return FALSE;

  *address = place.address;
  return lw_space_is_concrete (address->space) ||
         lw_fail (error, LW_ERROR_NO_ADDRESS, _ ("The value is not in the GPU’s memory."));
}

/* Lanes at another instruction do not access memory together with the focus lane. */
static void
read_lane (LwJob *job, guint lane, gpointer data)
{
  Reading *reading = data;
  Findings *findings = &reading->findings;
  const LwView *view = reading->scope.view;
  g_autoptr (GError) error = NULL;
  LwAddress address = { 0 };

  if (!view->warp.lanes[lane].exists)
    findings->absences[lane] = g_strdup (lw_view_get_absence (view, reading->inferior, lane));
  else if (lw_view_get_lane_role (view, lane) == LW_LANE_ROLE_DIVERGED)
    {
      findings->absences[lane] = g_strdup (_ ("diverged"));
      findings->n_diverged++;
    }
  else if (find_address (reading, lane, &address, &error))
    {
      findings->footprint.lanes |= 1U << lane;
      findings->footprint.addresses[lane] = address.offset;
      reading->spaces[lane] = address.space;
    }
  else
    {
      findings->absences[lane] = g_strdup (error->message);
      findings->unknown |= 1U << lane;
    }
}

/* The answer to "sizeof" or "alignof"; 0 if there is none. */
static guint64
ask_about (const LwScope *scope, const char *keyword, const char *subject)
{
  g_autofree char *question = g_strdup_printf ("%s (%s)", keyword, subject);
  g_autofree char *answer = lw_gdb_evaluate (scope->job, &scope->context, question, NULL);

  return answer != NULL ? g_ascii_strtoull (answer, NULL, 10) : 0;
}

/* The program may have a “float2” of its own, and so the members have to be right as well. */
static gboolean
is_cuda_vector (const LwScope *scope, const LwValue *value)
{
  g_autofree char *type = lw_value_dup_real_type (scope, value);
  g_autofree char *name = lw_type_dup_element (type);
  LwLayout layout;
  LwSubstituteType vector;

  if (value->operand.substitute.carrier != NULL || g_str_equal (name, "__half2") ||
      g_str_equal (name, "__nv_bfloat162"))
    return TRUE;
  if (value->kind != LW_VALUE_STRUCT || !lw_substitute_type_find (name, &vector))
    return FALSE;

  layout = lw_value_find_layout (scope, value);
  return layout.components == vector.length &&
         layout.element == lw_number_type_from_c_name (vector.carrier);
}

/* The compiler moves a struct in pieces as wide as its alignment, of which the debugger knows only
 * what the scalars in it need. That of a vector type is its size, unless it has three members. */
static void
find_width (const LwScope *scope, const char *element, Findings *findings)
{
  g_autoptr (LwValue) value = lw_evaluate (scope, element);
  g_autofree char *type = NULL;
  LwFootprint *footprint = &findings->footprint;
  guint64 alignment;

  findings->max_width = MIN (footprint->size & -footprint->size, LW_FOOTPRINT_MAX_WIDTH);
  footprint->width = findings->max_width;
  if ((value->kind != LW_VALUE_STRUCT && value->kind != LW_VALUE_ARRAY) ||
      is_cuda_vector (scope, value))
    return;

  type = g_strdup_printf ("typeof (%s)", value->operand.text);
  alignment = ask_about (scope, "alignof", type);
  footprint->width =
      (guint) MIN (alignment > 0 ? alignment & -alignment : LW_WORD_SIZE, findings->max_width);
}

/* Also finds out whether a wider alignment that the addresses allow would change the verdict. */
static void
analyze (Findings *findings)
{
  const LwFootprint given = findings->footprint;
  g_autofree char *verdict = NULL;

  lw_footprint_analyze (&findings->footprint);
  verdict = lw_footprint_dup_verdict (&findings->footprint);

  for (; findings->max_width > given.width; findings->max_width /= 2)
    {
      g_auto (LwFootprint) wider = given;
      g_autofree char *other = NULL;

      wider.width = findings->max_width;
      lw_footprint_analyze (&wider);
      other = lw_footprint_dup_verdict (&wider);
      if (wider.misaligned == 0 && !g_str_equal (other, verdict))
        {
          findings->wider_verdict = g_steal_pointer (&other);
          return;
        }
    }
}

static gboolean
measure_element (Reading *reading, guint lane, GError **error)
{
  LwFootprint *footprint = &reading->findings.footprint;
  LwScope scope = get_lane_scope (reading, lane);
  g_auto (LwOperand) operand = { 0 };
  guint64 size;

  if (!lw_resolve (&scope, reading->element, FALSE, &operand, error))
    return FALSE;

  size = ask_about (&scope, "sizeof", operand.text);
  if (size == 0 || size > LW_FOOTPRINT_MAX_SIZE)
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("This is %lu bytes, but an element must be 1 to %d. Specify a single "
                       "element or member."),
                    (gulong) size, LW_FOOTPRINT_MAX_SIZE);

  footprint->size = (guint) size;
  find_width (&scope, reading->element, &reading->findings);
  return TRUE;
}

/* That of lane @first, if all others agree. */
static gboolean
find_space (Reading *reading, guint first, GError **error)
{
  LwFootprint *footprint = &reading->findings.footprint;

  footprint->space = reading->spaces[first];
  for (guint lane = first; lane < LW_WARP_SIZE; lane++)
    if ((footprint->lanes >> lane & 1) && reading->spaces[lane] != footprint->space)
      return lw_fail (error, LW_ERROR_FAILED,
                      _ ("There is no single pattern: lane %u’s element is in %s memory, and lane "
                         "%u’s in %s memory."),
                      first, lw_space_get_name (footprint->space), lane,
                      lw_space_get_name (reading->spaces[lane]));
  return TRUE;
}

static gboolean
read_footprint (Reading *reading, const char *expression, GError **error)
{
  const LwScope *scope = &reading->scope;
  g_auto (LwWatchSyntax) syntax = { 0 };
  LwFrameMatcher matcher;
  int first;

  if (scope->view->kernel == NULL)
    return lw_fail (error, LW_ERROR_CONTEXT,
                    _ ("An access pattern needs the focus on a GPU thread."));
  if (!lw_watch_syntax_parse (&syntax, expression, error))
    return FALSE;

  reading->element = g_steal_pointer (&syntax.body);
  lw_frame_matcher_init (&matcher, scope->job, scope->view);
  lw_frame_matcher_match (&matcher, &scope->view->warp, reading->frames);
  lw_frame_matcher_clear (&matcher);
  lw_job_for_each (scope->job, LW_WARP_SIZE, read_lane, reading);

  first = g_bit_nth_lsf (reading->findings.footprint.lanes, -1);
  if (first < 0)
    return lw_fail (error, LW_ERROR_NO_ADDRESS,
                    _ ("%s An access pattern needs an element in memory, such as “tile[y][x]”."),
                    reading->findings.absences[scope->view->lane]);
  if (!find_space (reading, (guint) first, error) ||
      !measure_element (reading, (guint) first, error))
    return FALSE;

  analyze (&reading->findings);
  return TRUE;
}

/* An access that is merely not aligned takes one sector more. */
static gboolean
is_wasteful (const LwFootprint *footprint)
{
  if (footprint->kind == LW_FOOTPRINT_BANKS)
    return footprint->cost > 1;
  return footprint->cost >= 2 * footprint->least_cost &&
         footprint->cost > footprint->least_cost + 1;
}

char *
lw_access_find_warning (const LwScope *scope, const char *expression)
{
  Reading reading = { scope->inferior, *scope };
  const Findings *findings = &reading.findings;
  char *warning = NULL;

  if (read_footprint (&reading, expression, NULL) && findings->unknown == 0 &&
      findings->wider_verdict == NULL && is_wasteful (&findings->footprint))
    warning = lw_footprint_dup_verdict (&findings->footprint);

  g_free (reading.element);
  findings_clear (&reading.findings);
  return warning;
}

static void
lw_access_pattern_forget (LwModel *model)
{
  findings_clear (&LW_ACCESS_PATTERN (model)->findings);
}

static void
lw_access_pattern_refresh (LwModel *model, LwJob *job, LwView *view)
{
  LwAccessPattern *self = LW_ACCESS_PATTERN (model);
  Reading reading = { .inferior = lw_model_get_inferior (self) };
  g_autoptr (GError) error = NULL;

  if (self->expression == NULL)
    return;

  lw_scope_init (&reading.scope, reading.inferior, job, view);
  read_footprint (&reading, self->expression, &error);
  lw_scope_clear (&reading.scope);
  g_free (reading.element);
  if (lw_job_is_cancelled (job))
    {
      findings_clear (&reading.findings);
      return;
    }

  findings_clear (&self->findings);
  self->findings = reading.findings;
  lw_model_set_notice (self, error != NULL ? error->message : NULL);
}

static void
lw_access_pattern_finalize (GObject *object)
{
  LwAccessPattern *self = LW_ACCESS_PATTERN (object);

  g_free (self->expression);
  findings_clear (&self->findings);

  G_OBJECT_CLASS (lw_access_pattern_parent_class)->finalize (object);
}

static void
lw_access_pattern_class_init (LwAccessPatternClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_access_pattern_finalize;
  LW_MODEL_CLASS (klass)->refresh = lw_access_pattern_refresh;
  LW_MODEL_CLASS (klass)->forget = lw_access_pattern_forget;
  LW_MODEL_CLASS (klass)->needs_gpu_lists = TRUE;
}

static void
lw_access_pattern_init (LwAccessPattern *self)
{
}
