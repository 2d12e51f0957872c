window_tests = [
  'bad_input',
  'device_values',
  'docking',
  'targets',
  'variables',
]
