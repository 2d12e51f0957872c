#pragma once

#include <string>

// In cents. Throws std::invalid_argument for an item that is not sold.
int price_of(std::string item);
// Takes a tenth off on the GPU. Without one, the price stays.
int discount(int cents);
