#include "core/array/lw-array-statistics.h"

#include <math.h>
#include <string.h>

static gboolean
is_less (const LwArray *array, guint a, double a_value, guint b, double b_value)
{
  if (a_value == b_value && (array->type == LW_NUMBER_I64 || array->type == LW_NUMBER_U64))
    return lw_array_get_exact (array, a) < lw_array_get_exact (array, b);
  return a_value < b_value;
}

static LwArraySpan
make_span (const LwArrayStatistics *self, LwSeries series)
{
  const LwArray *array = self->array;
  LwArraySpan span = { LW_NO_INDEX, LW_NO_INDEX, LW_NO_INDEX, 0 };
  double low = INFINITY;
  double high = -INFINITY;

  for (guint i = series.first, left = series.count; left > 0 && i < array->n_known;
       i += series.step, left--)
    {
      double value = lw_array_get (array, i);

      if (span.findings == 0 && self->findings[i] != 0)
        span.notable = i;
      span.findings |= self->findings[i];
      if (!isfinite (value))
        continue;

      if (value <= low && is_less (array, i, value, span.lowest, low))
        {
          span.lowest = i;
          low = value;
        }
      if (value >= high && is_less (array, span.highest, high, i, value))
        {
          span.highest = i;
          high = value;
        }
    }
  return span;
}

GArray *
lw_array_statistics_get_spans (const LwArrayStatistics *self, LwSeries series)
{
  guint64 n_spans = MIN (series.count, LW_MAX_SPANS);
  GArray *spans;

  if (self->spans != NULL && series.count == self->array->length)
    return g_array_ref (self->spans);

  spans = g_array_sized_new (FALSE, FALSE, sizeof (LwArraySpan), (guint) n_spans);
  for (guint64 i = 0; i < n_spans; i++)
    {
      guint from = (guint) (i * series.count / n_spans);
      guint to = (guint) ((i + 1) * series.count / n_spans);
      LwArraySpan span =
          make_span (self, (LwSeries){ series.first + from * series.step, series.step, to - from });

      g_array_append_val (spans, span);
    }
  return spans;
}

static void
note (LwArrayStatistics *self, guint index, LwArraySearch search)
{
  self->findings[index] |= LW_ARRAY_SEARCH_BIT (search);
  self->counts[search]++;
}

/* Over the finite elements. Long doubles keep the sums from overflowing. */
static void
measure_floats (LwArrayStatistics *self)
{
  const LwArray *array = self->array;
  long double squares = 0;
  guint n_finite;

  for (guint i = 0; i < array->n_known; i++)
    {
      double value = lw_array_get (array, i);

      if (isfinite (value))
        self->mean += value;
      else
        note (self, i, LW_ARRAY_SEARCH_NOT_FINITE);
      self->n_nan += isnan (value) != 0;
      self->n_zero += value == 0;
    }

  n_finite = MAX (array->n_known - self->counts[LW_ARRAY_SEARCH_NOT_FINITE], 1);
  self->mean /= n_finite;
  for (guint i = 0; i < array->n_known; i++)
    if (self->findings[i] == 0)
      {
        long double distance = lw_array_get (array, i) - self->mean;

        squares += distance * distance;
      }
  self->deviation = (double) sqrtl (squares / n_finite);
}

/* Beside 64 bits no float has room for a fraction, so that of the mean is kept apart. */
static void
measure_integers (LwArrayStatistics *self)
{
  const LwArray *array = self->array;
  guint count = MAX (array->n_known, 1);
  long double squares = 0;
  long double whole;
  long double fraction;
  LwInt128 sum = 0;

  for (guint i = 0; i < array->n_known; i++)
    {
      LwInt128 value = lw_number_to_integer (
          array->type, lw_number_load (array->type, lw_array_get_bytes (array, i)));

      sum += value;
      self->n_zero += value == 0;
    }

  fraction = (long double) (sum % count) / count;
  sum /= count;
  whole = (long double) sum;
  for (guint i = 0; i < array->n_known; i++)
    {
      long double distance = lw_array_get_exact (array, i) - whole - fraction;

      squares += distance * distance;
    }
  self->mean = whole + fraction;
  self->deviation = (double) sqrtl (squares / count);
}

static void
find_changes (LwArrayStatistics *self)
{
  guint size = lw_number_type_get_size (self->array->type);
  guint count = MIN (self->array->n_known, self->previous->n_known);

  if (memcmp (self->array->bytes, self->previous->bytes, (gsize) count * size) == 0)
    return;

  for (guint i = 0; i < count; i++)
    if (memcmp (self->array->bytes + (gsize) i * size, self->previous->bytes + (gsize) i * size,
                size) != 0)
      note (self, i, LW_ARRAY_SEARCH_CHANGED);
}

/* 0 within the tolerance. A NaN agrees only with a NaN, and an infinity only with itself. */
static long double
get_error (const LwArrayStatistics *self, guint index)
{
  double value = lw_array_get (self->array, index);
  double wanted = lw_array_get (self->reference, index);
  double allowed = self->tolerance.absolute;
  long double distance;

  if (!isfinite (value) || !isfinite (wanted))
    return value == wanted || (isnan (value) && isnan (wanted)) ? 0 : INFINITY;

  if (lw_number_type_is_float (self->array->type))
    allowed += self->tolerance.relative * fabs (wanted);
  distance =
      fabsl (lw_array_get_exact (self->array, index) - lw_array_get_exact (self->reference, index));
  return distance > allowed ? distance : 0;
}

static void
find_differences (LwArrayStatistics *self)
{
  long double largest = 0;

  for (guint i = 0; i < self->array->n_known; i++)
    {
      long double error = get_error (self, i);

      if (error > 0)
        note (self, i, LW_ARRAY_SEARCH_DIFFERENT);
      if (error > largest)
        {
          largest = error;
          self->worst = i;
        }
    }
}

static void
keep_extreme (const LwArray *array, guint *extreme, guint index, int sign)
{
  if (index != LW_NO_INDEX &&
      (*extreme == LW_NO_INDEX ||
       sign * lw_array_get_exact (array, index) > sign * lw_array_get_exact (array, *extreme)))
    *extreme = index;
}

void
lw_array_statistics_run (LwArrayStatistics *self)
{
  self->findings = g_malloc0 (self->array->length);
  self->lowest = self->highest = self->worst = LW_NO_INDEX;

  if (lw_number_type_is_float (self->array->type))
    measure_floats (self);
  else
    measure_integers (self);
  if (self->previous != NULL)
    find_changes (self);
  if (self->reference != NULL)
    find_differences (self);

  self->spans = lw_array_statistics_get_spans (self, (LwSeries){ 0, 1, self->array->length });
  for (guint i = 0; i < self->spans->len; i++)
    {
      keep_extreme (self->array, &self->lowest, g_array_index (self->spans, LwArraySpan, i).lowest,
                    -1);
      keep_extreme (self->array, &self->highest,
                    g_array_index (self->spans, LwArraySpan, i).highest, 1);
    }
}

guint
lw_array_statistics_find (const LwArrayStatistics *self, LwArraySearch search, guint from)
{
  if (self->counts[search] == 0)
    return LW_NO_INDEX;

  for (guint i = from; i < self->array->length; i++)
    if (self->findings[i] & LW_ARRAY_SEARCH_BIT (search))
      return i;
  return lw_array_statistics_find (self, search, 0);
}

void
lw_array_statistics_free (LwArrayStatistics *self)
{
  g_clear_pointer (&self->array, lw_array_unref);
  g_clear_pointer (&self->previous, lw_array_unref);
  g_clear_pointer (&self->reference, lw_array_unref);
  g_clear_pointer (&self->spans, g_array_unref);
  g_free (self->findings);
  g_free (self);
}
