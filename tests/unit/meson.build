unit_tests = [
  'build',
  'project',
  'vscode',
]
