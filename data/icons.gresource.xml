<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/lanewise/Lanewise/icons/scalable/apps">
    <file alias="org.lanewise.Lanewise.svg">icons/org.lanewise.Lanewise.svg</file>
  </gresource>
  <gresource prefix="/org/lanewise/Lanewise/icons/scalable/actions">
    <file alias="lw-build-symbolic.svg">icons/lw-build-symbolic.svg</file>
    <file alias="lw-step-back-symbolic.svg">icons/lw-step-back-symbolic.svg</file>
    <file alias="lw-step-forward-symbolic.svg">icons/lw-step-forward-symbolic.svg</file>
    <file alias="lw-step-into-symbolic.svg">icons/lw-step-into-symbolic.svg</file>
    <file alias="lw-step-out-symbolic.svg">icons/lw-step-out-symbolic.svg</file>
    <file alias="lw-step-over-symbolic.svg">icons/lw-step-over-symbolic.svg</file>
  </gresource>
</gresources>
