#pragma once

#include "core/search/lw-build-errors.h"
#include "panels/source/lw-document.h"
#include "panels/source/lw-source-gutter.h"

/* Marks what the last build complained of, in the text and in the margin. The widget is a strip
 * with the messages of the cursor's line. */
#define LW_TYPE_SOURCE_ERRORS (lw_source_errors_get_type ())
G_DECLARE_FINAL_TYPE (LwSourceErrors, lw_source_errors, LW, SOURCE_ERRORS, GtkBox)

LwSourceErrors *
lw_source_errors_new (LwBuildErrors *errors, LwDocument *document, LwSourceGutter *gutter);
/* Adds the member “errors”. */
void lw_source_errors_describe (LwSourceErrors *self, JsonBuilder *builder);
