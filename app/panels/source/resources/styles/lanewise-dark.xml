<?xml version="1.0" encoding="UTF-8"?>
<style-scheme id="lanewise-dark" name="Lanewise Dark" version="1.0">
  <color name="fg" value="#dfe1e5"/>
  <color name="bg" value="#1e1e1e"/>
  <color name="dim" value="#858a94"/>
  <color name="comment" value="#86a389"/>
  <color name="keyword" value="#5fa8f5"/>
  <color name="qualifier" value="#cc92ec"/>
  <color name="builtin" value="#4fcdb9"/>
  <color name="function" value="#dcd6a0"/>
  <color name="number" value="#eba864"/>
  <color name="string" value="#e09a82"/>
  <color name="line" value="#282a2e"/>
  <color name="match" value="#6b5415"/>
  <color name="bracket" value="#3a4a63"/>

  <style name="text" foreground="fg" background="bg"/>
  <style name="line-numbers" foreground="dim" background="bg"/>
  <style name="current-line-number" foreground="fg" background="bg"/>
  <style name="current-line" background="line"/>
  <style name="search-match" background="match"/>
  <style name="bracket-match" background="bracket"/>
  <style name="def:error" underline="error"/>
  <style name="def:comment" foreground="comment"/>
  <style name="def:keyword" foreground="keyword"/>
  <style name="def:statement" foreground="keyword"/>
  <style name="def:type" foreground="keyword"/>
  <style name="def:boolean" foreground="keyword"/>
  <style name="def:preprocessor" foreground="qualifier"/>
  <style name="def:builtin" foreground="builtin"/>
  <style name="def:identifier" foreground="builtin"/>
  <style name="def:function" foreground="function"/>
  <style name="def:constant" foreground="number"/>
  <style name="def:string" foreground="string"/>
  <style name="def:character" foreground="string"/>
  <style name="def:heading" foreground="keyword"/>
  <style name="def:special-char" foreground="number"/>
</style-scheme>
