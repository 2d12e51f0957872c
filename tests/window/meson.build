window_tests = [
  'bad_input',
  'device_values',
  'docking',
  'projects',
  'state',
  'targets',
  'variables',
  'walk',
]
