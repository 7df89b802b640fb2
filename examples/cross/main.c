#include <stdio.h>

#include "primes.h"

int main(void) {
  printf("the primes up to %d multiply to %d\n", primes[5], _mlir_ciface_primorial());
  return 0;
}
