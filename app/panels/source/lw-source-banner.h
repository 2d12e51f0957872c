#pragma once

#include "core/session/lw-staleness.h"
#include "panels/base/lw-banner.h"
#include "panels/source/lw-document.h"

/* What the banner over a source file says, and what its buttons do. */
void lw_source_banner_add_actions (LwBanner *banner, LwDocument *document);
void lw_source_banner_update (LwBanner *banner,
                              LwDocument *document,
                              LwSession *session,
                              LwStaleness staleness);
