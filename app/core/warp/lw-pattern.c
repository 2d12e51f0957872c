/* Says many values in a few characters, but only if that is exactly true of each. */

#include "core/warp/lw-pattern.h"

#include <glib/gi18n.h>
#include <math.h>
#include <stdlib.h>

#include "core/base/lw-number.h"
#include "core/base/lw-rank-list.h"

/* Any two values lie on a line, and either of two is the odd one out. */
#define MIN_SAMPLES 3
/* Of this many ranks, one may be an outlier. */
#define RANKS_PER_OUTLIER 4
/* How many pairs of neighbours are tried for a line that has outliers. */
#define MAX_ANCHORS 16
/* A longer slope says less than the range does. */
#define MAX_DIGITS 10
/* An outlier is this many times as far from the median as most values are. */
#define FAR_FACTOR 20

typedef struct
{
  const LwSample *sample;
  guint place; /* the lane or the rank */
  gboolean is_outlier;
} Point;

typedef struct
{
  const char *axis;
  Point *points; /* those with a value */
  guint count;
  guint max_outliers;
  LwSampleKind kind;
  gboolean hexadecimal;
} Series;

/* What the values may be linear in. The remainders and quotients are the rows of a 2-D block, or
 * the nodes of a job. */
typedef struct
{
  const char *suffix;
  guint divisor;
  guint modulus;
} Term;

static const Term terms[] = {
  { "", 1, G_MAXINT },   { "%16", 1, 16 },      { "%8", 1, 8 },
  { "%4", 1, 4 },        { "%2", 1, 2 },        { "/16", 16, G_MAXINT },
  { "/8", 8, G_MAXINT }, { "/4", 4, G_MAXINT }, { "/2", 2, G_MAXINT },
};

static void
add_point (Series *series, const LwSample *sample, guint place)
{
  if (sample->text == NULL)
    return;
  series->kind = series->count == 0 || series->kind == sample->kind ? sample->kind : LW_SAMPLE_TEXT;
  series->points[series->count++] = (Point){ sample, place };
}

static const LwSample *
get_sample (const Series *series, guint index)
{
  return series->points[index].sample;
}

static int
get_term (const Series *series, const Term *term, guint index)
{
  return (int) (series->points[index].place / term->divisor % term->modulus);
}

/* The text that more than half have, if any does. */
static const char *
find_majority (const Series *series)
{
  const char *leader = NULL;
  int lead = 0;

  for (guint i = 0; i < series->count; i++)
    {
      if (lead == 0)
        leader = get_sample (series, i)->text;
      lead += g_str_equal (get_sample (series, i)->text, leader) ? 1 : -1;
    }
  return leader;
}

/* Like the other functions that find a pattern, it marks the points that are not part of it. */
static char *
find_constant (const Series *series)
{
  const char *text = find_majority (series);
  guint n_outliers = 0;

  for (guint i = 0; i < series->count; i++)
    {
      series->points[i].is_outlier = !g_str_equal (get_sample (series, i)->text, text);
      n_outliers += (guint) series->points[i].is_outlier;
    }
  /* Translators: every lane or rank has this value. */
  return n_outliers <= series->max_outliers ? g_strdup_printf (_ ("all %s"), text) : NULL;
}

static gboolean
can_write (const Series *series, long double number)
{
  if (series->kind == LW_SAMPLE_REAL)
    return isfinite (number) && (long double) (double) number == number;
  return fabsl (number) <= G_MAXUINT64 && truncl (number) == number;
}

static void
append_magnitude (GString *text, const Series *series, long double number, gboolean hexadecimal)
{
  g_autofree char *real = NULL;

  if (series->kind == LW_SAMPLE_REAL)
    g_string_append (text, real = lw_number_format_float (LW_NUMBER_F64, fabs ((double) number)));
  else if (hexadecimal)
    g_string_append_printf (text, "0x%" G_GINT64_MODIFIER "x", (guint64) fabsl (number));
  else
    g_string_append_printf (text, "%" G_GUINT64_FORMAT, (guint64) fabsl (number));
}

/* As a programmer would: "lane+1000", but "31-lane" and "0x400+4*lane". */
static char *
write_line (const Series *series, const Term *term, long double slope, long double offset)
{
  gboolean is_address = series->kind == LW_SAMPLE_ADDRESS;
  gboolean offset_leads = offset > 0 && (slope < 0 || is_address);
  GString *text = g_string_new (NULL);

  if (offset_leads)
    append_magnitude (text, series, offset, is_address || series->hexadecimal);
  if (slope < 0 || offset_leads)
    g_string_append_c (text, slope < 0 ? '-' : '+');

  if (fabsl (slope) == 1)
    g_string_append_printf (text, "%s%s", series->axis, term->suffix);
  else
    {
      append_magnitude (text, series, slope, series->hexadecimal);
      g_string_append_printf (text, term == terms ? "*%s%s" : "*(%s%s)", series->axis,
                              term->suffix);
    }

  if (offset != 0 && !offset_leads)
    {
      g_string_append_c (text, offset < 0 ? '-' : '+');
      append_magnitude (text, series, offset, is_address || series->hexadecimal);
    }
  return g_string_free (text, FALSE);
}

/* A program rounds the product, unless it fuses the two, and may do either in single precision. */
static gboolean
is_on_line (const LwSample *sample, int term, long double slope, long double offset)
{
  if (sample->kind != LW_SAMPLE_REAL)
    return slope * term + offset == sample->number;
  if (sample->is_single && ((float) slope * (float) term + (float) offset == sample->number ||
                            fmaf ((float) slope, (float) term, (float) offset) == sample->number ||
                            (float) (slope * term + offset) == sample->number))
    return TRUE;
  return (double) slope * term + (double) offset == sample->number ||
         fma ((double) slope, term, (double) offset) == sample->number;
}

static char *
try_line (const Series *series,
          const Term *term,
          long double slope,
          long double offset,
          guint max_outliers)
{
  guint n_outliers = 0;

  if (slope == 0 || !can_write (series, slope) || !can_write (series, offset))
    return NULL;
  for (guint i = 0; i < series->count && n_outliers <= max_outliers; i++)
    {
      series->points[i].is_outlier =
          !is_on_line (get_sample (series, i), get_term (series, term, i), slope, offset);
      n_outliers += (guint) series->points[i].is_outlier;
    }
  return n_outliers <= max_outliers ? write_line (series, term, slope, offset) : NULL;
}

static double
round_to (long double number, int decimals)
{
  return (double) (roundl (number * powl (10, decimals)) / powl (10, decimals));
}

/* Through the point at @anchor, and the next one that has another @term. Reals get the fewest
 * decimals from which a program would compute those very values. */
static char *
find_line (const Series *series, const Term *term, guint anchor, guint max_outliers)
{
  long double first = get_sample (series, anchor)->number;
  int origin = get_term (series, term, anchor);
  guint other = anchor + 1;
  char *line = NULL;
  long double slope;
  int decimals;

  while (other < series->count && get_term (series, term, other) == origin)
    other++;
  if (other == series->count)
    return NULL;

  slope = (get_sample (series, other)->number - first) / (get_term (series, term, other) - origin);
  if (series->kind != LW_SAMPLE_REAL)
    return try_line (series, term, slope, first - slope * origin, max_outliers);
  if (slope == 0 || !isfinite (slope))
    return NULL;

  decimals = MAX (-(int) floorl (log10l (fabsl (slope))) - 1, 0);
  for (int i = 0; line == NULL && i <= MAX_DIGITS; i++)
    {
      double brief = round_to (slope, decimals + i);

      line = try_line (series, term, brief, round_to (first - brief * origin, decimals + i),
                       max_outliers);
    }
  return line;
}

static char *
find_exact (const Series *series)
{
  char *pattern = series->count >= 2 ? find_constant (series) : NULL;

  if (series->kind != LW_SAMPLE_TEXT && series->count >= MIN_SAMPLES)
    for (guint i = 0; pattern == NULL && i < G_N_ELEMENTS (terms); i++)
      pattern = find_line (series, &terms[i], 0, 0);
  return pattern;
}

char *
lw_pattern_find (const LwSample samples[LW_WARP_SIZE], gboolean hexadecimal)
{
  Point points[LW_WARP_SIZE];
  Series series = { "lane", points, .hexadecimal = hexadecimal };
  g_autofree char *pattern = NULL;

  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    add_point (&series, &samples[lane], lane);
  series.max_outliers = series.count >= MIN_SAMPLES;

  pattern = find_exact (&series);
  for (guint i = 0; pattern != NULL && i < series.count; i++)
    if (points[i].is_outlier)
      /* Translators: a pattern, such as “all 7”, and the one lane that it is not true of. */
      return g_strdup_printf (_ ("%s but lane %u"), pattern, points[i].place);
  return g_steal_pointer (&pattern);
}

static char *
find_line_with_outliers (const Series *series)
{
  guint n_anchors = series->count > MIN_SAMPLES ? MIN (series->count, MAX_ANCHORS) : 0;
  char *pattern = NULL;

  for (guint i = 0; pattern == NULL && i < n_anchors; i++)
    pattern = find_line (series, terms, i * series->count / n_anchors, series->max_outliers);
  return pattern;
}

static int
compare_numbers (const void *a, const void *b)
{
  long double one = *(const long double *) a;
  long double other = *(const long double *) b;

  return (one > other) - (one < other);
}

/* Of the finite values, or with a @centre, of their distances from it. NaN if there are none. */
static long double
find_median (const Series *series, const long double *centre)
{
  g_autofree long double *numbers = g_new (long double, series->count);
  guint count = 0;

  for (guint i = 0; i < series->count; i++)
    {
      long double number = get_sample (series, i)->number;

      if (isfinite (number))
        numbers[count++] = centre != NULL ? fabsl (number - *centre) : number;
    }
  qsort (numbers, count, sizeof *numbers, compare_numbers);
  return count > 0 ? (numbers[(count - 1) / 2] + numbers[count / 2]) / 2 : NAN;
}

/* Its outliers are what is not finite, and what lies far from the rest. */
static char *
find_range (const Series *series)
{
  long double median = find_median (series, NULL);
  long double spread = series->count > MIN_SAMPLES ? find_median (series, &median) : 0;
  const LwSample *lowest = NULL;
  const LwSample *highest = NULL;

  for (guint i = 0; i < series->count; i++)
    {
      const LwSample *sample = get_sample (series, i);

      series->points[i].is_outlier =
          !isfinite (sample->number) ||
          (spread > 0 && fabsl (sample->number - median) > FAR_FACTOR * spread);
      if (series->points[i].is_outlier)
        continue;
      if (lowest == NULL || sample->number < lowest->number)
        lowest = sample;
      if (highest == NULL || sample->number > highest->number)
        highest = sample;
    }

  if (lowest == highest)
    return lowest != NULL ? g_strdup_printf (_ ("all %s"), lowest->text) : NULL;
  /* Translators: the lowest and the highest value. */
  return g_strdup_printf (_ ("%s to %s"), lowest->text, highest->text);
}

char *
lw_pattern_find_in_ranks (const LwSample *samples,
                          const guint *ranks,
                          guint count,
                          gboolean hexadecimal,
                          gboolean *is_outlier)
{
  g_autofree Point *points = g_new (Point, count);
  g_autofree guint *outliers = g_new (guint, count);
  Series series = { "rank", points, .hexadecimal = hexadecimal };
  g_autofree char *pattern = NULL;
  g_autofree char *list = NULL;
  guint n_outliers = 0;

  for (guint i = 0; i < count; i++)
    {
      add_point (&series, &samples[i], ranks[i]);
      is_outlier[i] = FALSE;
    }
  if (series.count >= MIN_SAMPLES)
    series.max_outliers = MAX (series.count / RANKS_PER_OUTLIER, 1);

  pattern = find_exact (&series);
  if (pattern == NULL && series.kind != LW_SAMPLE_TEXT)
    pattern = find_line_with_outliers (&series);
  if (pattern == NULL && series.count >= 2 &&
      (series.kind == LW_SAMPLE_INTEGER || series.kind == LW_SAMPLE_REAL))
    pattern = find_range (&series);

  for (guint i = 0; pattern != NULL && i < series.count; i++)
    if (points[i].is_outlier)
      {
        is_outlier[points[i].sample - samples] = TRUE;
        outliers[n_outliers++] = points[i].place;
      }
  if (n_outliers == 0)
    return g_steal_pointer (&pattern);

  list = lw_rank_list_describe (outliers, n_outliers);
  /* Translators: a pattern, such as “all 7”, and the ranks that it is not true of. */
  return g_strdup_printf (_ ("%s but %s"), pattern, list);
}
