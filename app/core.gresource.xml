<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/lanewise/Lanewise">
    <file>core/cubin/resources/cuobjdump</file>
    <file>core/project/resources/lanewise.cmake</file>
    <file>core/project/resources/template/Makefile</file>
    <file>core/project/resources/template/gitignore</file>
    <file>core/project/resources/template/main.cu</file>
    <file>core/report/resources/report.css</file>
    <file>core/values/resources/cuda.json</file>
    <file>core/values/resources/cutlass.json</file>
    <file>core/values/resources/frameworks.json</file>
    <file>core/values/resources/standard.json</file>
    <file>core/via/resources/probe.sh</file>
    <file>patch/lw-patch-code.c</file>
    <file>patch/lw-patch-host.c</file>
    <file>patch/lw-patch-host.h</file>
    <file>patch/lw-patch-log.c</file>
    <file>patch/lw-patch-range.c</file>
    <file>patch/lw-patch.cu</file>
    <file>patch/lw-patch.h</file>
  </gresource>
</gresources>
