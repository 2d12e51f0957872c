/* Says 32 values in a few characters, but only if that is exactly true of each. */

#include "core/warp/lw-pattern.h"

#include <glib/gi18n.h>
#include <math.h>

#include "core/base/lw-number.h"

/* Any two values lie on a line, and either of two is the odd one out. */
#define MIN_SAMPLES 3

typedef struct
{
  const LwSample *samples;
  guint lanes[LW_WARP_SIZE]; /* those with a value */
  guint count;
  LwSampleKind kind;
  gboolean hexadecimal;
} Series;

/* What the values may be linear in. The remainders and quotients are the rows of a 2-D block. */
typedef struct
{
  const char *text;
  guint divisor;
  guint modulus;
} Term;

static const Term terms[] = {
  { "lane", 1, 32 },   { "lane%16", 1, 16 }, { "lane%8", 1, 8 },
  { "lane%4", 1, 4 },  { "lane%2", 1, 2 },   { "lane/16", 16, 32 },
  { "lane/8", 8, 32 }, { "lane/4", 4, 32 },  { "lane/2", 2, 32 },
};

static const LwSample *
get_sample (const Series *series, guint index)
{
  return &series->samples[series->lanes[index]];
}

static int
get_term (const Series *series, const Term *term, guint index)
{
  return (int) (series->lanes[index] / term->divisor % term->modulus);
}

/* All lanes agree with the one at @index, but for one at most. */
static char *
find_constant (const Series *series, guint index)
{
  const char *text = get_sample (series, index)->text;
  guint n_odd = 0;
  guint odd = 0;

  for (guint i = 0; i < series->count; i++)
    if (!g_str_equal (get_sample (series, i)->text, text))
      {
        n_odd++;
        odd = series->lanes[i];
      }

  if (n_odd == 0)
    /* Translators: every lane has this value. */
    return g_strdup_printf (_ ("all %s"), text);
  if (n_odd == 1 && series->count >= MIN_SAMPLES)
    return g_strdup_printf (_ ("all %s but lane %u"), text, odd);
  return NULL;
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
    g_string_append (text, term->text);
  else
    {
      append_magnitude (text, series, slope, series->hexadecimal);
      g_string_append_printf (text, term == terms ? "*%s" : "*(%s)", term->text);
    }

  if (offset != 0 && !offset_leads)
    {
      g_string_append_c (text, offset < 0 ? '-' : '+');
      append_magnitude (text, series, offset, is_address || series->hexadecimal);
    }
  return g_string_free (text, FALSE);
}

static char *
find_line (const Series *series, const Term *term)
{
  long double first = get_sample (series, 0)->number;
  int origin = get_term (series, term, 0);
  guint other = 1;
  long double slope;
  long double offset;

  while (other < series->count && get_term (series, term, other) == origin)
    other++;
  if (other == series->count)
    return NULL;

  slope = (get_sample (series, other)->number - first) / (get_term (series, term, other) - origin);
  offset = first - slope * origin;
  if (slope == 0 || !can_write (series, slope) || !can_write (series, offset))
    return NULL;

  for (guint i = 0; i < series->count; i++)
    if (slope * get_term (series, term, i) + offset != get_sample (series, i)->number)
      return NULL;
  return write_line (series, term, slope, offset);
}

char *
lw_pattern_find (const LwSample samples[LW_WARP_SIZE], gboolean hexadecimal)
{
  Series series = { .samples = samples, .hexadecimal = hexadecimal };
  char *pattern = NULL;

  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    if (samples[lane].text != NULL)
      {
        series.kind = series.count == 0 || series.kind == samples[lane].kind ? samples[lane].kind
                                                                             : LW_SAMPLE_TEXT;
        series.lanes[series.count++] = lane;
      }
  if (series.count < 2)
    return NULL;

  /* If the first lane is the odd one out, the second is not. */
  for (guint i = 0; pattern == NULL && i < 2; i++)
    pattern = find_constant (&series, i);

  if (series.kind != LW_SAMPLE_TEXT && series.count >= MIN_SAMPLES)
    for (guint i = 0; pattern == NULL && i < G_N_ELEMENTS (terms); i++)
      pattern = find_line (&series, &terms[i]);
  return pattern;
}
