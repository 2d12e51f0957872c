benchmarks = [
]
