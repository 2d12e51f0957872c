// One rank of a job that torchrun or its like has started. The ranks do not talk to each other.

#include <cstdio>
#include <cstdlib>

__global__ void fill(int *out, int rank)
{
    int base = 1000 * rank;
    int value = base + threadIdx.x; // @value
    out[threadIdx.x] = value;       // @store
}

int main()
{
    int rank = atoi(getenv("RANK"));
    int *out, sum = 0;

    cudaMallocManaged(&out, 32 * sizeof *out);
    fill<<<1, 32>>>(out, rank); // @launch
    cudaDeviceSynchronize();
    for (int i = 0; i < 32; i++)
        sum += out[i];
    printf("rank %d: sum %d\n", rank, sum);
}
