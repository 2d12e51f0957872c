#include "core/values/lw-value-record.h"

#include <glib/gi18n.h>

void
lw_value_record (const LwValue *self, LwRecordedValue *recorded)
{
  lw_recorded_text_set (&recorded->name, self->name);
  lw_recorded_text_set (&recorded->type, self->type);
  lw_recorded_text_set (&recorded->text, self->text);
  lw_recorded_text_set (&recorded->fingerprint, self->fingerprint);
  lw_recorded_text_set (&recorded->explanation, self->error != NULL ? self->error->message : NULL);
  recorded->real = self->real;
  recorded->bits = self->bits;
  recorded->kind = (guint8) self->kind;
  recorded->number = (guint8) self->number;
  recorded->space = (guint8) self->space;
  recorded->is_failure = self->error != NULL;
  recorded->has_no_value = lw_value_failed_with (self, LW_ERROR_NO_VALUE) != FALSE;
  recorded->has_children = self->has_children != FALSE;
}

LwRecordedValue *
lw_value_record_in (const LwValue *self, GArray *values)
{
  g_array_set_size (values, values->len + 1);
  lw_value_record (self, lw_recorded_value_at (values, values->len - 1));
  return lw_recorded_value_at (values, values->len - 1);
}

static char *
dup_or_empty (const char *text)
{
  return g_strdup (text != NULL ? text : "");
}

LwValue *
lw_value_recall (const LwRecordedValue *recorded)
{
  const LwRecordedValue missing = {
    .text = (char *) lw_describe_not_recorded (),
    .explanation = _ ("This was not read at that stop, so it was not recorded."),
    .is_failure = TRUE,
  };
  const LwRecordedValue *from = recorded != NULL ? recorded : &missing;
  LwValue *self = g_new (LwValue, 1);

  *self = (LwValue){
    .name = g_strdup (from->name),
    .text = dup_or_empty (from->text),
    .fingerprint = dup_or_empty (from->fingerprint),
    .type = dup_or_empty (from->type),
    .space = from->space,
    .kind = from->kind,
    .number = from->number,
    .bits = from->bits,
    .real = from->real,
    .has_children = from->has_children,
  };
  if (from->is_failure)
    lw_fail (&self->error, from->has_no_value ? LW_ERROR_NO_VALUE : LW_ERROR_FAILED, "%s",
             from->explanation != NULL ? from->explanation : self->text);
  return self;
}
