fuzzers = [
]
