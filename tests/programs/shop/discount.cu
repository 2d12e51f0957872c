#include "shop.h"

__global__ void take_a_tenth(int *cents)
{
    int tenth = *cents / 10;
    *cents -= tenth; // @kernel
}

int discount(int cents)
{
    int *on_device;
    if (cudaMalloc(&on_device, sizeof cents) != cudaSuccess)
        return cents;
    cudaMemcpy(on_device, &cents, sizeof cents, cudaMemcpyHostToDevice);
    take_a_tenth<<<1, 1>>>(on_device);
    cudaMemcpy(&cents, on_device, sizeof cents, cudaMemcpyDeviceToHost);
    cudaFree(on_device);
    return cents;
}
