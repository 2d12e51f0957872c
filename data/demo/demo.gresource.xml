<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/lanewise/Lanewise/demo">
    <file>host.c</file>
    <file>lab.cu</file>
    <file compressed="true">diverge.nvcudmp</file>
  </gresource>
</gresources>
