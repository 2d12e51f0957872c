<?xml version="1.0" encoding="UTF-8"?>
<style-scheme id="lanewise-light" name="Lanewise Light" version="1.0">
  <color name="fg" value="#24292f"/>
  <color name="bg" value="#ffffff"/>
  <color name="dim" value="#6e7781"/>
  <color name="comment" value="#5f7a62"/>
  <color name="keyword" value="#0b57b8"/>
  <color name="qualifier" value="#8a35b5"/>
  <color name="builtin" value="#0a7468"/>
  <color name="function" value="#795e26"/>
  <color name="number" value="#a84b00"/>
  <color name="string" value="#a31515"/>
  <color name="line" value="#f3f4f6"/>
  <color name="match" value="#ffe08a"/>
  <color name="bracket" value="#d8e4f5"/>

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
